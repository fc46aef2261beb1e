#include "datasets/augment/augmentation.h"

#include "camera_models/config_values.h"
#include "core/lens.h"
#include "core/presets.h"
#include "datasets/folders.h"

namespace echolux {
namespace {

constexpr std::string_view pattern_names[] = {"plain", "noise", "stripes", "checks", "spots"};
constexpr std::string_view picture_extensions[] = {".png", ".jpg", ".jpeg", ".tga", ".bmp"};
constexpr Bounds speeds_m_s{0, 100}, velocities_m_s{-100, 100}, turns_deg_s{0, 3600}, spins_deg_s{-3600, 3600};

/// One number, or [low, high].
Spread spread_or(const Config& parent, std::string_view key, Spread fallback, Bounds bounds) {
    const std::optional<Config> value = parent.find(key);
    if (!value) return fallback;
    const auto [low, high] = value->range(bounds);
    return {low, high};
}

std::vector<Config> values_if_any(const Config& parent, std::string_view key) {
    const std::optional<Config> value = parent.find(key);
    return value ? value->one_or_more() : std::vector<Config>{};
}

std::optional<TextureOptions> read_texture(const Config& config) {
    TextureOptions texture;
    texture.albedo_scale = spread_or(config, "albedo_scale", texture.albedo_scale, {0, 10});
    texture.size_m = spread_or(config, "size_m", texture.size_m, {0.001, 1000});
    for (const Config& name : values_if_any(config, "patterns")) {
        texture.patterns.push_back(static_cast<TilePattern>(name.choice(pattern_names)));
    }
    if (const std::optional<Config> folder = config.find("images")) {
        if (!is_directory(folder->path())) folder->fail(folder->path().string() + " is not a folder");
        texture.pictures = files_under(folder->path(), picture_extensions);
        if (texture.pictures.empty()) folder->fail("the folder holds no PNG, JPEG, TGA or BMP picture");
    }
    if (texture.patterns.empty() && texture.pictures.empty()) texture.patterns = {TilePattern::plain};
    if (texture.albedo_scale.low == 1 && texture.albedo_scale.high == 1) return std::nullopt;
    return texture;
}

ColourOptions read_colour(const Config& config) {
    return {spread_or(config, "hue_deg", {}, {-180, 180}), spread_or(config, "saturation", {1, 1}, {0, 10}),
            spread_or(config, "channel_gain", {1, 1}, {0, 10})};
}

MovementOptions read_movement(const Config& motion, const std::string& who) {
    return {motion.vector_or(who + "_velocity_m_s", {}, velocities_m_s),
            motion.vector_or(who + "_spin_deg_s", {}, spins_deg_s),
            spread_or(motion, who + "_speed_m_s", {}, speeds_m_s),
            spread_or(motion, who + "_turn_deg_s", {}, turns_deg_s)};
}

MotionOptions read_motion(const Config& config) {
    MotionOptions motion{read_movement(config, "camera"), read_movement(config, "object")};
    const MovementOptions& object = motion.object;
    const bool objects_move = object.velocity_m_s != Vec3d{} || object.spin_deg_s != Vec3d{} ||
                              object.speed_m_s.high > 0 || object.turn_deg_s.high > 0;
    const Spread one_if_any = objects_move ? Spread{1, 1} : Spread{};
    motion.object_count = spread_or(config, "objects", one_if_any, {0, MotionOptions::max_objects});
    const auto [fewest, most] = motion.object_count;
    if (fewest != std::floor(fewest) || most != std::floor(most)) config["objects"].fail("must be whole numbers");

    for (const Config& id : values_if_any(config, "object_ids")) {
        if (config.find("objects")) id.fail("give either this or \"objects\", not both");
        if (motion.object_ids.size() == MotionOptions::max_objects) id.fail("at most 8 objects can move");
        motion.object_ids.push_back(id.integer(1, INT32_MAX));
    }
    return motion;
}

}  // namespace

Augmentation Augmentation::load(std::string_view name, const std::filesystem::path& folder) {
    return from_config(load_preset_or_file("augmentations", name, folder));
}

Augmentation Augmentation::from_config(const Config& config) {
    require_kind(config, "augmentations");
    Augmentation made{.yaml = config.to_yaml()};
    if (const auto texture = find_unless_none(config, "texture")) made.texture = read_texture(*texture);
    if (const auto motion = find_unless_none(config, "motion")) made.motion = read_motion(*motion);
    for (const char* spelling : {"colour", "color"}) {
        const std::optional<Config> colour = find_unless_none(config, spelling);
        if (colour && made.colour) colour->fail("is set twice");
        if (colour) made.colour = read_colour(*colour);
    }
    if (const auto foreground = find_unless_none(config, "foreground"))
        made.foreground_probability = foreground->number_or("probability", 1, zero_to_one);

    const Config jitter = config.section("jitter");
    made.exposure_scale = spread_or(jitter, "exposure_scale", made.exposure_scale, {0, 1000, true});
    made.ambient_scale = spread_or(jitter, "ambient_scale", made.ambient_scale, {0, 1e6});
    made.extra_ambient_w_m2 = spread_or(jitter, "extra_ambient_w_m2", {}, {0, 1e6});

    if (const auto crop = find_unless_none(config, "crop")) {
        const std::vector<Config> size = (*crop)["size"].items(2);
        made.crop_size_px = {size[0].integer(1, max_image_side_px), size[1].integer(1, max_image_side_px)};
        made.crop_centred = crop->flag_or("center", false);
    }
    made.flip_x_probability = config.section("flip").number_or("horizontal", 0, zero_to_one);
    made.flip_y_probability = config.section("flip").number_or("vertical", 0, zero_to_one);
    config.reject_unread();
    return made;
}

}  // namespace echolux
