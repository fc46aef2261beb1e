// Times the camera's stages on one transient, for benchmarks/camera.py.
//   camera_stages TRANSIENT CAMERA
// Each line of output is a stage and its median time in seconds. Every stage allocates its own results.
#include <fmt/core.h>

#include "benchmarks/time_stage.h"
#include "camera_models/decoders/decoder.h"
#include "camera_models/tof/shot.h"
#include "core/transient_file.h"

namespace echolux {
namespace {

void run(const Transient& transient, std::string_view name) {
    constexpr int runs = 31;
    const Lens& lens = transient.lens;
    const auto capture = [&](const Camera& camera, const Signal& signal) {
        const int channels = camera.channels.size();
        auto values = Image<float>::unset(lens.width, lens.height, camera.has_adc() ? 0 : channels);
        auto counts = Image<int16_t>::unset(lens.width, lens.height, camera.has_adc() ? channels : 0);
        Shot(camera, lens, RandomKey(0)).expose(signal, {.noisy = values.values(), .counts = counts.values()});
        return std::pair(std::move(values), std::move(counts));
    };
    time_stage("new_camera", runs, [&] {
        const Camera camera = Camera::load(name);
        capture(camera, reduce_light(camera, transient.light, lens));
    });
    const Camera camera = Camera::load(name);
    const Signal signal = reduce_light(camera, transient.light, lens);
    const auto raw = capture(camera, signal);
    const Decoder decoder(camera, lens, transient.emitters[0]);
    time_stage("load", runs, [&] { Camera::load(name); });
    time_stage("reduce", runs, [&] { reduce_light(camera, transient.light, lens); });
    time_stage("noise", runs, [&] { capture(camera, signal); });
    time_stage("decode", runs, [&] {
        decoder.decode({raw.first.values(), raw.second.values()},
                       Image<float>::unset(lens.width, lens.height).values());
    });
}

}  // namespace
}  // namespace echolux

int main(int count, char** arguments) try {
    const std::vector<std::string> words(arguments + 1, arguments + count);
    echolux::run(echolux::load_transient(words.at(0)), words.at(1));
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
