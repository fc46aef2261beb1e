#include "datasets/recipes/recipe.h"

#include <numbers>
#include <set>

#include "camera_models/config_values.h"
#include "core/error.h"
#include "core/presets.h"
#include "datasets/folders.h"
#include "datasets/recipes/store.h"
#include "datasets/render_for_cameras.h"
#include "datasets/samples/fields.h"
#include "scenes/files.h"
#include "scenes/object_reader.h"

namespace echolux {
namespace fs = std::filesystem;
namespace {

constexpr int max_scenes = 1'000'000, max_views = 1000, max_scene_samples = 1'000'000;
constexpr size_t max_cameras = 64;

/// Only what is safe in a file name is kept.
std::string plain_name(std::string text) {
    const auto is_odd = [](unsigned char letter) { return letter < 128 && std::isalnum(letter) == 0 && letter != '_'; };
    std::ranges::replace_if(text, is_odd, '-');
    return text.erase(0, text.find_first_not_of('-'));
}

std::string read_name(const Config& where, const std::string& name) {
    if (name.empty() || name.size() > 64 || plain_name(name) != name)
        where.fail("a name takes up to 64 letters, digits, - and _");
    return name;
}

/// A setting holds the settings themselves, or names a preset or a file.
Config named_or_inline(std::string_view kind, const Config& setting) {
    return setting.is_map() ? setting : load_preset_or_file(kind, setting);
}

std::vector<LibraryModel> read_models(const Config& setting) {
    return load_for(setting, [](const fs::path& folder) {
        if (!is_directory(folder)) reject("{}: is not a folder", folder.string());
        const std::vector<fs::path> files = files_under(folder, model_extensions);
        if (files.empty()) reject("{}: holds no model file", folder.string());
        return load_model_library(folder, files);
    });
}

std::shared_ptr<const RoomSettings> read_room_settings(const Config& config, std::span<const Camera> cameras) {
    auto settings = std::make_shared<RoomSettings>();
    settings->cone_deg = std::max(settings->cone_deg, cone_for_cameras_deg(cameras));
    if (const auto kinds = config.find("kinds")) {
        for (const Config& kind : kinds->one_or_more()) settings->kinds.push_back(&kind.row_of(room_kinds()));
    }
    if (const auto folder = config.find("models")) settings->models = read_models(*folder);
    settings->moving = config.flag_or("moving", false);
    settings->frames = config.integer_or("frames", 1, 1, max_views);
    settings->frame_interval_s = config.number_or("frame_interval_s", settings->frame_interval_s, {0, 10, true});
    return settings;
}

void plan_rooms(const Config& config, Recipe& recipe) {
    constexpr std::string_view generators[] = {"rooms"};
    config["generator"].choice(generators);
    const int count = config["count"].integer(1, max_scenes), views = config.integer_or("views", 1, 1, max_views);
    const std::shared_ptr<const RoomSettings> settings = read_room_settings(config, recipe.cameras);
    const std::string name =
        read_name(config.section("name"), config.text_or("name", settings->moving ? "moving" : "room"));
    if (recipe.scenes.size() + count > max_scenes)
        config.fail(fmt::format("a recipe is limited to {} scenes", max_scenes));
    if (1.0 * views * settings->frames * recipe.samples_per_view > max_scene_samples)
        config.fail(fmt::format("views times frames times samples_per_view is limited to {}", max_scene_samples));
    const RandomKey key = RandomKey(recipe.seed).with(name);
    const uint64_t hash = RandomKey(0).with(config.without("count").to_yaml()).bits();
    // Steps of the golden ratio fill [0, 1) evenly at every count, so that even a few rooms split as asked.
    const double first_draw = Random(key.with("split")).uniform(0, 1);
    for (int index = 0; index < count; ++index) {
        recipe.scenes.push_back({.name = fmt::format("{}-{:06}", name, index),
                                 .key = key.with(index),
                                 .settings = hash,
                                 .room = settings,
                                 .views = views,
                                 .split_draw = std::fmod(first_draw + index * std::numbers::phi, 1)});
    }
}

void plan_files(const Config& files, Recipe& recipe) {
    constexpr std::string_view scene_extensions[] = {".yaml", ".yml", ".xml"};
    for (const Config& entry : files.one_or_more()) {
        const fs::path path = find_file(entry.path());
        if (!exists(path)) entry.fail(fmt::format("{}: there is no such file or folder", path.string()));
        const std::vector<fs::path> found =
            is_directory(path) ? files_under(path, scene_extensions) : std::vector{path};
        if (found.empty()) entry.fail(fmt::format("{}: holds no scene file", path.string()));
        for (const fs::path& file : found) {
            // Collections often call every file scene.xml, so its folder is part of the name.
            fs::path shown = is_directory(path) ? file.lexically_relative(path) : file.filename();
            if (lower_case(shown.stem().string()) == "scene" && !shown.has_parent_path())
                shown = canonical(file).parent_path().filename() / shown;
            const std::string name = plain_name(shown.replace_extension().string());
            recipe.scenes.push_back({.name = name, .key = RandomKey(recipe.seed).with(name), .file = file});
        }
    }
}

void plan_scenes(const Config& config, Recipe& recipe) {
    std::set<std::string> names;
    for (const Config& source : config.one_or_more()) {
        const size_t first = recipe.scenes.size();
        const std::optional<Config> files = source.find("files");
        if (files) plan_files(*files, recipe);
        if (!files || source.find("generator")) plan_rooms(source, recipe);
        for (const PlannedScene& scene : std::span(recipe.scenes).subspan(first)) {
            if (names.insert(lower_case(scene.name)).second) continue;
            source.fail(fmt::format("two scenes are called {}; {}", scene.name,
                                    scene.room ? "give each generator its own name" : "rename one file"));
        }
    }
}

void read_cameras(const Config& config, Recipe& recipe) {
    for (const Config& camera : config.one_or_more()) {
        if (recipe.cameras.size() == max_cameras)
            camera.fail(fmt::format("a recipe is limited to {} cameras", max_cameras));
        const std::string name = camera.is_map() ? fmt::format("camera{}", recipe.cameras.size())
                                                 : plain_name(camera.path().stem().string());
        if (std::ranges::count(recipe.camera_names, name) > 0)
            camera.fail(fmt::format("two cameras are called {}", name));
        recipe.cameras.push_back(Camera::from_config(named_or_inline("cameras", camera)));
        recipe.camera_names.push_back(name);
    }
}

bool gives(const Camera& camera, const std::string& field) {
    return field == "default" || field == "record" || has_field(camera, find_field(field));
}

void read_fields(const Config& config, Recipe& recipe) {
    for (const Config& field : config.one_or_more()) {
        recipe.fields.push_back(lower_case(field.text()));
        try {
            const auto can_give = [&](const Camera& camera) { return gives(camera, recipe.fields.back()); };
            if (std::ranges::none_of(recipe.cameras, can_give))
                Sampler(recipe.cameras[0]).fields({&recipe.fields.back(), 1});
        } catch (const InputError& error) {
            field.fail(error.what());
        }
    }
}

RenderOptions read_render(const Config& config, bool wants_rgb) {
    RenderOptions options;
    options.noise_mm = config.number_or("noise_mm", options.noise_mm, noise_targets_mm);
    if (const auto paths = config.find("spp")) {
        if (config.find("noise_mm")) paths->fail("give either this or noise_mm, not both");
        options.paths_per_pixel = paths->number(path_counts);
    }
    options.impulse_response = config.flag_or("impulse_response", true);
    options.unbiased = config.flag_or("unbiased", false);
    options.rgb_paths_per_pixel = config.integer_or("rgb_spp", wants_rgb ? default_rgb_paths_per_pixel : 0,
                                                    wants_rgb ? 1 : 0, max_rgb_paths_per_pixel);
    return options;
}

/// Found out now, and not after each scene has been rendered in vain.
void reject_fields_that_need_light(const Config& setting, const Recipe& recipe) {
    for (const Camera& camera : recipe.cameras) {
        for (const Field* field : Sampler(camera).fields(recipe.fields_of(camera))) {
            if (field->needs == Needs::tof_signal)
                setting.fail(fmt::format("the field {} needs it; list only colour and labels in fields", field->name));
        }
    }
}

/// In order of name, so that the order in which they are written moves no scene.
std::vector<std::pair<std::string, double>> read_splits(const Config& config) {
    std::vector<std::pair<std::string, double>> splits;
    double total = 0;
    for (const auto& [name, setting] : config.entries()) {
        if (Store::is_reserved(lower_case(name))) setting.fail("the output folder uses this name for itself");
        const double share = setting.number(zero_to_one);
        if (share > 0) splits.emplace_back(read_name(setting, lower_case(name)), share);
        total += share;
    }
    if (config.entries().empty()) return {{"train", 1}};
    if (std::abs(total - 1) > 0.011) config.fail(fmt::format("the shares must sum to 1, but sum to {:g}", total));
    for (auto& [name, share] : splits) share /= total;
    std::ranges::sort(splits);
    return splits;
}

RandomKey hash_of_sampling(const Recipe& recipe, const Config& config) {
    RandomKey key = RandomKey(recipe.seed)
                        .with(recipe.samples_per_view)
                        .with(recipe.augmentation.yaml)
                        .with(config.section("render").to_yaml());
    for (size_t index = 0; index < recipe.cameras.size(); ++index)
        key = key.with(recipe.camera_names[index]).with(recipe.cameras[index].yaml);
    for (const std::string& field : recipe.fields) key = key.with(field);
    for (const auto& [name, share] : recipe.splits) key = key.with(fmt::format("{} {}", name, share));
    return key;
}

}  // namespace

std::string PlannedScene::transient_name(int index) const {
    if (!room) return name;
    return fmt::format("{}-v{:03}{}", name, index / frames(),
                       frames() > 1 ? fmt::format("-f{:03}", index % frames()) : "");
}

Recipe Recipe::load(std::string_view name, std::optional<uint64_t> seed) {
    const Config config = load_preset_or_file("recipes", name);
    require_kind(config, "recipes");
    const std::optional<Config> own_seed = config.find("seed");
    Recipe recipe{.seed = seed.value_or(own_seed ? own_seed->count() : 0)};
    recipe.yaml = fmt::format("seed: {}\n{}", recipe.seed, config.without("seed").to_yaml());
    read_cameras(config["camera"], recipe);
    if (const auto augment = find_unless_none(config, "augment"))
        recipe.augmentation = Augmentation::from_config(named_or_inline("augmentations", *augment));
    if (const auto fields = config.find("fields")) read_fields(*fields, recipe);
    recipe.samples_per_view = config.integer_or("samples_per_view", 1, 0, 100'000);
    recipe.render = read_render(config.section("render"), std::ranges::count(recipe.fields, "rgb") > 0);
    if (!recipe.render.impulse_response && recipe.samples_per_view > 0)
        reject_fields_that_need_light(config.section("render")["impulse_response"], recipe);
    if (const auto bounces = config.section("render").find("max_bounces"))
        recipe.max_bounces = bounces->integer(1, RenderLimits::no_bounce_limit);
    recipe.splits = read_splits(config.section("split"));
    plan_scenes(config["scenes"], recipe);
    config.reject_unread();
    const RandomKey sampling = hash_of_sampling(recipe, config);
    for (PlannedScene& scene : recipe.scenes) scene.settings = sampling.with(scene.settings).bits();
    return recipe;
}

std::vector<std::string> Recipe::fields_of(const Camera& camera) const {
    if (fields.empty()) return {};
    std::vector<std::string> own;
    std::ranges::copy_if(fields, std::back_inserter(own),
                         [&](const std::string& field) { return gives(camera, field); });
    own.emplace_back("record");
    return own;
}

const std::string& Recipe::split_of(const PlannedScene& planned, const Scene& scene) const {
    double draw =
        planned.room ? planned.split_draw : Random(RandomKey(seed).with("split").with(scene.id)).uniform(0, 1);
    for (const auto& [name, share] : splits) {
        draw -= share;
        if (draw < 0) return name;
    }
    return splits.back().first;
}

}  // namespace echolux
