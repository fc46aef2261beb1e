#include "datasets/recipes/scene_maker.h"

#include "core/error.h"
#include "core/transient_file.h"
#include "datasets/render_for_cameras.h"
#include "datasets/simulate.h"
#include "datasets/views/light_field_source.h"
#include "scenes/scene_file.h"

namespace echolux {
namespace fs = std::filesystem;
namespace {

/// Whether a render holds nearly all of a camera's field, at no less than half of its resolution.
bool covers(const Lens& rendered, const Lens& wanted) {
    constexpr int steps = 32;
    constexpr double enough = 0.92;  // a sample allows a tenth of its pixels to be missing
    int inside = 0;
    for (int row = 0; row < steps; ++row) {
        for (int column = 0; column < steps; ++column) {
            const Vec2 at = rendered.project(
                wanted.ray((column + 0.5) * wanted.width / steps - 0.5, (row + 0.5) * wanted.height / steps - 0.5));
            inside +=
                at.x >= -0.5 && at.y >= -0.5 && at.x <= rendered.width - 0.5 && at.y <= rendered.height - 0.5 ? 1 : 0;
        }
    }
    return inside >= enough * steps * steps && 2 * rendered.fx_px >= wanted.fx_px;
}

/// Seeds stay exact in any JSON reader.
uint64_t seed_from(RandomKey key) { return key.bits() >> 16; }

}  // namespace

SceneMaker::SceneMaker(const Recipe& recipe, const PlannedScene& planned, const Store& store)
    : recipe_(recipe),
      planned_(planned),
      store_(store),
      room_(planned.room ? std::make_optional<Room>(*planned.room, planned.key) : std::nullopt),
      first_(load(0)),
      split_(recipe.split_of(planned, first_)) {}

Scene SceneMaker::load(int index) const {
    Scene scene = room_ ? read_scene(Config::parse(planned_.scene_file(*room_, index), planned_.transient_name(index)))
                        : load_scene(planned_.file);
    scene.limits.max_bounces = recipe_.max_bounces.value_or(scene.limits.max_bounces);
    return scene;
}

RenderOptions SceneMaker::options_for(int index) const {
    RenderOptions options = recipe_.render;
    options.seed = seed_from(planned_.key.with("render").with(index));
    return options;
}

/// The name holds a hash of the scene and the render's settings, and none of the cameras.
std::string SceneMaker::path_of(const Scene& scene, int index) const {
    const RenderOptions options = options_for(index);
    const std::string settings =
        fmt::format("{} {} {} {} {}", options.seed, options.noise_mm, options.paths_per_pixel.value_or(0),
                    options.unbiased, options.rgb_paths_per_pixel);
    return Store::transient_path(split_, planned_.transient_name(index),
                                 RandomKey(fingerprint(scene)).with(settings).bits());
}

bool SceneMaker::is_done() const {
    const std::optional<SceneRecord> record = store_.current_record(planned_);
    // The views of a room show the same things, so a change to any of those shows in the first.
    return record && !record->transients.empty() && record->transients[0].path == path_of(first_, 0) &&
           store_.has_all_files(*record);
}

bool SceneMaker::can_reuse(const std::string& transient) const {
    if (!store_.recall(transient)) return false;
    try {
        const Transient stored = load_transient(store_.folder() / transient);
        return std::ranges::all_of(recipe_.cameras, [&](const Camera& camera) {
            if (camera.light_field) return !light_field_for(stored, camera).views.rgb.empty();
            if (recipe_.render.impulse_response) stored.impulse_response();
            stored.require_bandwidth(camera.bandwidth_hz());
            for (const Channel& channel : camera.channels) {
                if (!stored.slices.empty()) stored.slices_at(channel.time_s);
            }
            const std::optional<Lens> lens = camera.render_lens();
            return !lens || covers(stored.lens, *lens);
        });
    } catch (const NewerFile&) {
        throw;
    } catch (const InputError&) {
        return false;  // damaged, or too coarse or too short in time for a camera
    }
}

std::vector<FileRecord> SceneMaker::simulate_all(const SceneRecord& record, const ProgressListener& listener) const {
    constexpr size_t cache_bytes = size_t{512} << 20;
    std::vector<fs::path> transients;
    transients.reserve(record.transients.size());
    for (const FileRecord& file : record.transients) transients.push_back(store_.folder() / file.path);
    std::vector<FileRecord> datasets;
    for (size_t index = 0; record.samples > 0 && index < recipe_.cameras.size(); ++index) {
        const std::string suffix = recipe_.cameras.size() > 1 ? "." + recipe_.camera_names[index] : "";
        const std::string path = fmt::format("{}/{}{}.h5", split_, planned_.name, suffix);
        create_directories(store_.folder() / split_);
        OutputFile output(store_.folder() / path);
        simulate(TransientSet(transients, cache_bytes), Sampler(recipe_.cameras[index], recipe_.augmentation),
                 {.seed = record.seed,
                  .samples_per_transient = recipe_.samples_per_view,
                  .fields = recipe_.fields_of(recipe_.cameras[index])},
                 output, listener);
        datasets.push_back(FileRecord::measure(store_.folder(), path));
    }
    return datasets;
}

int SceneMaker::make(const ProgressListener& listener, const std::function<void(const std::string&)>& warn) const {
    const int count = planned_.transient_count();
    store_.withdraw(planned_.name);
    SceneRecord record{.name = planned_.name,
                       .scene_id = first_.id,
                       .split = split_,
                       .settings = fmt::format("{:016x}", planned_.settings),
                       .seed = seed_from(planned_.key.with("samples")),
                       .samples = static_cast<uint64_t>(count) * recipe_.samples_per_view};
    int rendered = 0;
    for (int index = 0; index < count; ++index) {
        Scene scene = index == 0 ? first_ : load(index);
        const std::string path = path_of(scene, index);
        if (!can_reuse(path)) {
            create_directories((store_.folder() / path).parent_path());
            OutputFile output(store_.folder() / path);
            RenderOptions options = options_for(index);
            fit_to_cameras(recipe_.cameras, recipe_.augmentation.motion.has_value(), scene, options);
            const Transient transient = render(scene, options, listener);
            save_transient(transient, output);
            for (const std::string& shortfall : shortfalls(transient.report, options))
                warn(fmt::format("{}: {}", planned_.transient_name(index), shortfall));
            ++rendered;
        }
        record.transients.push_back(FileRecord::measure(store_.folder(), path));
    }
    record.datasets = simulate_all(record, listener);
    record.write(store_.record_path(planned_.name));
    return rendered;
}

}  // namespace echolux
