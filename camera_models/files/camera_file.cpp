#include "camera_models/files/camera_file.h"

#include <fmt/ranges.h>
#include <yaml-cpp/binary.h>

#include <cstring>

#include "camera_models/config_values.h"
#include "camera_models/files/raw_frames.h"
#include "camera_models/files/table.h"
#include "core/presets.h"

namespace echolux {
namespace {

constexpr size_t most_layers = 16;
constexpr size_t most_map_pixels = size_t{1200} * 1200;  // two such maps fit in the largest YAML file

std::string columns_yaml(const Config& name) {
    NumberTable table = NumberTable::load(name.path());
    for (const std::string_view axis : {"time_s", "delay_s"}) {
        if (table.find(axis))
            name.fail(fmt::format(
                "leave out the column {}: the rows are taken as evenly spaced. `calibrate --sweep` reads sweeps",
                axis));
    }
    std::vector<std::string> rows;
    rows.reserve(table.columns.size());
    for (const std::vector<double>& column : table.columns)
        rows.push_back(fmt::format("[{}]", fmt::join(column, ", ")));
    return fmt::format("[{}]", fmt::join(rows, ", "));
}

std::string image_yaml(const Config& name) {
    const Frames frames = open_images(name.path(), std::array<std::string, 1>{"map"});
    if (frames.count != 1 || frames.frame_size() > most_map_pixels)
        name.fail(fmt::format("expected one image of at most {} pixels", most_map_pixels));
    Image<float> map(frames.width, frames.height);
    frames.read(0, map.values());
    return pixel_map_yaml(map);
}

struct FileSetting {
    std::string_view section, key;
    std::string (*to_yaml)(const Config& name);
};
constexpr FileSetting file_settings[] = {{"code", "light", columns_yaml},        {"code", "demodulation", columns_yaml},
                                         {"code", "correlations", columns_yaml}, {"code", "pulse", columns_yaml},
                                         {"maps", "vignetting", image_yaml},     {"maps", "delay_m", image_yaml},
                                         {"vignetting", "maps", image_yaml}};

Config with_files_read(Config config) {
    for (const auto& [section, key, to_yaml] : file_settings) {
        const auto block = config.find(section);
        if (!block) continue;
        const auto name = block->has(key) ? find_unless_none(*block, key) : std::nullopt;
        if (!name || name->is_list() || name->is_map()) continue;
        config = Config::parse(fmt::format("{}: {{{}: {}}}", section, key, to_yaml(*name)), name->path().string())
                     .over(config);
    }
    return config;
}

/// What a file inherits no longer, because it contradicts what the file says.
Config without_replaced(Config base, const Config& file) {
    for (const std::string_view block : {"code", "decoder"}) {
        if (file.has(block) && file[block].has("type")) base = base.without(block);
    }
    if (file.has("lens")) base = base.without("lens");
    if (file.has("lenslets") && !find_unless_none(file, "lenslets"))
        base = base.without("vignetting").without("bayer").without("sensor");
    if (file.has("vignetting") && base.has("vignetting") &&
        (file["vignetting"].has("maps") || base["vignetting"].has("maps")))
        base = base.without("vignetting");
    if (file.has("phases") || file.has("phases_deg")) base = base.without("phases").without("phases_deg");
    for (const std::string_view key : {"frequencies_hz", "phases", "phases_deg", "code"}) {
        if (file.has(key)) base = base.without("decoder");
    }
    return base;
}

std::vector<Config> load_layers(const Config& file) {
    std::vector<Config> layers{file};
    while (const auto parent = layers.front().find("extends")) {
        if (layers.size() == most_layers) parent->fail("the cameras extend each other in a circle");
        const std::string& name = parent->text();
        const std::vector<std::string_view> presets = preset_names("cameras");
        const bool is_file = std::ranges::count(presets, lower_case(name)) == 0 &&
                             (parent->path().has_extension() || exists(parent->path()));
        if (!is_file) parent->choice(presets);
        layers.insert(layers.begin(), load_preset_or_file("cameras", is_file ? parent->path().string() : name));
    }
    return layers;
}

Config merge(const std::vector<Config>& layers) {
    Config merged = layers[0];
    for (const Config& layer : std::span(layers).subspan(1)) merged = layer.over(without_replaced(merged, layer));
    return with_files_read(merged.without("extends").without("provenance"));
}

bool lies_under(std::string_view key, std::string_view block) {
    return key.starts_with(block) && (key.size() == block.size() || key[block.size()] == '.');
}

}  // namespace

CameraFile CameraFile::extending(const Config& file) { return CameraFile(load_layers(file)); }

CameraFile::CameraFile(std::vector<Config> layers) : layers_(std::move(layers)), settings_(merge(layers_)) {}

std::string CameraFile::to_yaml() const {
    const auto values = list_values(settings_);
    Config sources = Config::parse("{}", "");
    for (const Config& layer : layers_) {
        const auto changes = list_values(layer.without("provenance"));
        for (const auto& [key, source] : sources.entries()) {
            const auto concerns = [&, key = lower_case(key)](const auto& value) {
                return lies_under(value.first, key);
            };
            if (std::ranges::any_of(changes, concerns) || std::ranges::none_of(values, concerns))
                sources = sources.without(key);
        }
        for (const auto& [key, source] : layer.section("provenance").entries()) source.text();
        if (layer.has("provenance") && layer["provenance"].is_map()) sources = layer["provenance"].over(sources);
    }
    std::string yaml = settings_.to_yaml();
    if (sources.entries().empty()) return yaml;
    yaml += "provenance:\n  ";
    for (const char letter : sources.to_yaml()) yaml += letter == '\n' ? "\n  " : std::string(1, letter);
    return yaml.substr(0, yaml.size() - 2);
}

std::vector<std::pair<std::string, Config>> list_values(const Config& config) {
    std::vector<std::pair<std::string, Config>> values;
    for (const auto& [key, value] : config.entries()) {
        if (!value.is_map() || value.has("float32_base64")) {
            values.emplace_back(lower_case(key), value);
            continue;
        }
        for (const auto& [inner, leaf] : list_values(value)) values.emplace_back(lower_case(key) + "." + inner, leaf);
    }
    return values;
}

Image<float> read_pixel_map(const Config& map, Bounds bounds) {
    const std::vector<Config> size = map["size"].items(2);
    const int width = size[0].integer(1, max_image_side_px), height = size[1].integer(1, max_image_side_px);
    const std::vector<unsigned char> bytes = YAML::DecodeBase64(map["float32_base64"].text());
    if (bytes.size() != sizeof(float) * width * height)
        map["float32_base64"].fail("does not hold one number for each pixel");
    Image<float> image(width, height);
    std::memcpy(image.row(0), bytes.data(), bytes.size());
    for (const float value : image.values()) {
        if (std::isnan(value) || value < bounds.low || value > bounds.high)
            map.fail(fmt::format("holds {}, but its values must lie from {} to {}", value, bounds.low, bounds.high));
    }
    return image;
}

std::string pixel_map_yaml(const Image<float>& map) {
    return fmt::format(
        "{{size: [{}, {}], float32_base64: \"{}\"}}", map.width(), map.height(),
        YAML::EncodeBase64(reinterpret_cast<const unsigned char*>(map.row(0)), map.values().size_bytes()));
}

}  // namespace echolux
