#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/config.h"
#include "core/image.h"

namespace echolux {

/// A camera file laid over those that it extends, with the tables and maps that they name written out in place.
class CameraFile {
public:
    /// Follows `extends`.
    static CameraFile extending(const Config& file);
    /// Each is laid over the one before.
    explicit CameraFile(std::vector<Config> layers);

    const Config& settings() const { return settings_; }
    /// The camera files, tables and maps.
    const std::vector<std::filesystem::path>& source_files() const { return source_files_; }
    /// With `provenance` for the values that still stand. It counts as reading every setting.
    std::string to_yaml() const;

private:
    std::vector<Config> layers_;
    std::vector<std::filesystem::path> source_files_;
    Config settings_;
};

/// Each value under its dotted key, such as "sensor.adc.bits". A map of pixels counts as one value.
std::vector<std::pair<std::string, Config>> list_values(const Config& config);

/// Two such maps fit in the largest YAML file.
inline constexpr size_t most_map_pixels = size_t{2048} * 2048;

/// A value for each pixel, as a camera file holds it.
Image<float> read_pixel_map(const Config& map, Bounds bounds);
std::string pixel_map_yaml(const Image<float>& map);

}  // namespace echolux
