#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/config.h"
#include "core/random.h"

namespace echolux {

/// A number that is drawn evenly between two limits, which may be equal.
struct Spread {
    double low = 0, high = 0;

    double draw(Random& random) const { return random.uniform(low, high); }
};

enum class TilePattern { plain, noise, stripes, checks, spots };

struct TextureOptions {
    Spread albedo_scale{0.2, 1};
    std::vector<TilePattern> patterns;
    std::vector<std::filesystem::path> pictures;
    Spread size_m{0.5, 3};  ///< after which a pattern or a picture repeats
};

struct ColourOptions {
    Spread hue_deg, saturation{1, 1}, channel_gain{1, 1};
};

/// A rigid movement in the camera frame: a fixed part, and a part in a random direction.
struct MovementOptions {
    Vec3d velocity_m_s, spin_deg_s;
    Spread speed_m_s, turn_deg_s;
};

struct MotionOptions {
    static constexpr int max_objects = 8;

    MovementOptions camera, object;
    Spread object_count;
    std::vector<uint32_t> object_ids;  ///< in place of a random choice
};

/// What varies from one sample of a transient to the next, besides noise. docs/augmentation.md describes its file.
struct Augmentation {
    /// A preset's name, or a YAML file relative to `folder`.
    static Augmentation load(std::string_view name, const std::filesystem::path& folder = {});
    static Augmentation from_config(const Config& config);

    std::string yaml;  ///< empty for none
    std::optional<TextureOptions> texture;
    std::optional<MotionOptions> motion;
    std::optional<ColourOptions> colour;
    double foreground_probability = 0;
    Spread exposure_scale{1, 1}, ambient_scale{1, 1}, extra_ambient_w_m2;
    std::optional<std::array<int, 2>> crop_size_px;
    bool crop_centred = false;
    double flip_x_probability = 0, flip_y_probability = 0;
};

}  // namespace echolux
