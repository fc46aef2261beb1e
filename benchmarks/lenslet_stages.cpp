// Times the lenslet round trip, for benchmarks/lenslet.py.
//   lenslet_stages CAMERA FOLDER
// It reads `views` from the folder, and leaves `white`, `clean`, `raw` and `decoded` there, all as bare numbers. Each
// line of output is a stage and its median time in seconds. Every stage allocates its own results.
#include <fmt/core.h>

#include <fstream>

#include "benchmarks/time_stage.h"
#include "camera_models/lenslet/lenslet_imager.h"

namespace echolux {
namespace {

template <typename T>
void save(const Image<T>& image, const std::filesystem::path& path) {
    std::ofstream(path, std::ios::binary)
        .write(reinterpret_cast<const char*>(image.row(0)), image.values().size_bytes());
}

void run(const Camera& camera, const std::filesystem::path& folder) {
    constexpr int runs = 5;
    const ViewGrid& grid = camera.light_field->grid;
    const Lens lens = camera.lens.value_or(Lens{});
    Views views{grid, {lens.width, lens.height, grid.count()}};
    std::ifstream(folder / "views", std::ios::binary)
        .read(reinterpret_cast<char*>(views.rgb.row(0)), views.rgb.values().size_bytes());
    const Settings settings = camera.settings.middle();
    const LensletImager imager(camera, grid, lens.width, lens.height);
    const auto expose = [&] {
        auto raw = Image<int16_t>::unset(imager.width(), imager.height());
        imager.expose(views, settings, RandomKey(0), {.counts = raw.values()});
        return raw;
    };
    const Image<int16_t> raw = expose();
    const auto decode = [&] { return imager.decode({.counts = raw.values()}, settings); };
    time_stage("setup", runs, [&] { const LensletImager other(camera, grid, lens.width, lens.height); });
    time_stage("expose", runs, expose);
    time_stage("decode", runs, decode);

    auto clean = Image<float>::unset(imager.width(), imager.height());
    imager.expose(views, settings, RandomKey(0), {.clean = clean.values()});
    save(imager.white(settings), folder / "white");
    save(clean, folder / "clean");
    save(raw, folder / "raw");
    save(decode().rgb, folder / "decoded");
}

}  // namespace
}  // namespace echolux

int main(int count, char** arguments) try {
    const std::vector<std::string> words(arguments + 1, arguments + count);
    echolux::run(echolux::Camera::load(words.at(0)), words.at(1));
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
