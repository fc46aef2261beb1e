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

constexpr size_t most_layers = 16, most_table_values = 500'000;

bool rises_evenly(const std::vector<double>& column) {
    const double step = (column.back() - column.front()) / (column.size() - 1.0);
    const auto is_uneven = [&](double before, double after) { return std::abs(after - before - step) > 0.1 * step; };
    return column.size() > 2 && step > 0 && std::ranges::adjacent_find(column, is_uneven) == column.end();
}

/// Every number in a code's table is a sample, so the numbers of its rows or columns must not pass for some.
void reject_axes(const Config& name, const NumberTable& table) {
    const size_t count = table.columns.size();
    if (table.find("time_s") || table.find("delay_s") || (count > 1 && rises_evenly(table.columns[0]))) {
        name.fail(
            "leave out the column of times or row numbers: the rows are taken as evenly spaced. "
            "`calibrate --sweep` reads sweeps");
    }
    size_t counted = 0;
    while (counted < count && table.columns[counted][0] == counted) ++counted;
    if (table.names.empty() && count > 2 && counted == count)
        name.fail("its first row, 0, 1, 2, could be a header; leave it out, or put a header of words above it");
}

std::string columns_yaml(const Config& name) {
    const NumberTable table = NumberTable::load(name.path());
    if (table.rows() * table.columns.size() > most_table_values)
        name.fail(fmt::format("a code's table is limited to {} numbers", most_table_values));
    reject_axes(name, table);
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

Config with_files_read(Config config, std::vector<std::filesystem::path>& files) {
    for (const auto& [section, key, to_yaml] : file_settings) {
        const auto block = config.find(section);
        if (!block) continue;
        const auto name = block->has(key) ? find_unless_none(*block, key) : std::nullopt;
        if (!name || name->is_list() || name->is_map()) continue;
        files.push_back(name->path());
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
        const Config base = load_preset_or_file("cameras", *parent);
        const auto is_base = [&](const Config& layer) {
            std::error_code no_file;
            return equivalent(layer.file(), base.file(), no_file);
        };
        if (std::ranges::any_of(layers, is_base)) parent->fail("the cameras extend each other in a circle");
        if (layers.size() == most_layers) parent->fail(fmt::format("a chain is limited to {} cameras", most_layers));
        require_kind(base, "cameras");
        layers.insert(layers.begin(), base);
    }
    return layers;
}

Config merge(const std::vector<Config>& layers) {
    Config merged = layers[0];
    for (const Config& layer : std::span(layers).subspan(1)) merged = layer.over(without_replaced(merged, layer));
    return merged.without("extends").without("provenance");
}

bool lies_under(std::string_view key, std::string_view block) {
    return key.starts_with(block) && (key.size() == block.size() || key[block.size()] == '.');
}

}  // namespace

CameraFile CameraFile::extending(const Config& file) { return CameraFile(load_layers(file)); }

CameraFile::CameraFile(std::vector<Config> layers)
    : layers_(std::move(layers)), settings_(with_files_read(merge(layers_), source_files_)) {
    for (const Config& layer : layers_) {
        if (!layer.file().empty()) source_files_.push_back(layer.file());
    }
}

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
        if (!bounds.holds(value))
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
