// Renders the bundled room into room.h5, and writes four noisy frames of it to train.h5.
#include <core/transient_file.h>
#include <datasets/render_for_cameras.h>
#include <datasets/simulate.h>
#include <scenes/scene_file.h>

int main() {
    using namespace echolux;
    const Camera camera = Camera::load("monitor-160x120");
    Scene scene = load_scene("living-room");
    RenderOptions options{.paths_per_pixel = 8};
    fit_to_cameras({&camera, 1}, false, scene, options);
    OutputFile transient("room.h5"), dataset("train.h5");
    save_transient(render(scene, options), transient);
    const std::filesystem::path files[] = {"room.h5"};
    simulate(TransientSet(files), Sampler(camera), {.samples_per_transient = 4}, dataset);
}
