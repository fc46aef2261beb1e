// Prints phasors at chosen pixels, for the renderer's benchmark. Standard input lists the pixels as "x y".
//   pixel_phasors stored TRANSIENT FREQUENCY_HZ...
//   pixel_phasors exact SCENE PATHS SEED FREQUENCY_HZ...
// Each line of output is one pixel: the real and the imaginary part at each frequency.
#include <fmt/core.h>

#include <iostream>

#include "core/phasors.h"
#include "core/transient_file.h"
#include "renderer/render.h"
#include "scenes/scene_file.h"

namespace echolux {
namespace {

std::vector<std::complex<double>> stored_phasors(const Transient& transient, std::span<const Pixel> pixels,
                                                 std::span<const double> frequencies_hz) {
    const LayerPhasors layers = reduce_to_phasors(transient.light, frequencies_hz);
    std::vector<std::complex<double>> phasors;
    for (const auto [x, y] : pixels) {
        for (size_t f = 0; f < frequencies_hz.size(); ++f) phasors.push_back(total_phasor(layers, f, x, y));
    }
    return phasors;
}

void run(const std::vector<std::string>& arguments) {
    const bool is_exact = arguments.at(0) == "exact";
    std::vector<double> frequencies_hz;
    for (size_t index = is_exact ? 4 : 2; index < arguments.size(); ++index)
        frequencies_hz.push_back(std::stod(arguments[index]));
    std::vector<Pixel> pixels;
    for (Pixel pixel{}; std::cin >> pixel.x >> pixel.y;) pixels.push_back(pixel);

    const std::vector<std::complex<double>> phasors =
        is_exact ? trace_exact_phasors(load_scene(arguments.at(1)), pixels, frequencies_hz, std::stod(arguments.at(2)),
                                       std::stoull(arguments.at(3)))
                 : stored_phasors(load_transient(arguments.at(1)), pixels, frequencies_hz);
    for (size_t index = 0; index < phasors.size(); ++index) {
        fmt::print("{} {}{}", phasors[index].real(), phasors[index].imag(),
                   (index + 1) % frequencies_hz.size() == 0 ? '\n' : ' ');
    }
}

}  // namespace
}  // namespace echolux

int main(int count, char** arguments) try {
    echolux::run({arguments + 1, arguments + count});
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
