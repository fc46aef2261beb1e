#include "datasets/exchange/hci_files.h"

#include <INIReader.h>

#include <bit>
#include <charconv>
#include <sstream>

#include "core/config.h"
#include "core/error.h"
#include "core/input_file.h"
#include "datasets/exchange/bytes.h"
#include "scenes/files.h"

namespace echolux {
namespace {

constexpr double sensor_size_mm = 35;
/// Blender's camera looks along its -z, with y up.
constexpr Transform blender_from_camera{{1, 0, 0}, {0, -1, 0}, {0, 0, -1}, {}};

std::string read_text(const std::filesystem::path& path) { return read_bytes(path, size_t{1} << 30); }

/// INI would take an indented line to continue the one before.
INIReader parse_unindented(const std::string& text) {
    std::istringstream lines(text);
    std::string flush;
    for (std::string line; std::getline(lines >> std::ws, line);) flush += line.substr(0, line.find('#')) + '\n';
    return INIReader(flush.data(), flush.size());
}

class IniFile {
public:
    explicit IniFile(const std::filesystem::path& path)
        : path_(path.string()), ini_(parse_unindented(read_text(path))) {}

    bool has(const char* section, const std::string& key) const { return ini_.HasValue(section, key); }

    double number(const char* section, const std::string& key, Bounds bounds = {}) const {
        if (!has(section, key)) reject("{}: has no line \"{} = ...\" under [{}]", path_, key, section);
        const std::string text = ini_.Get(section, key, "");
        if (text.find('\n') != std::string::npos) reject("{}: {} is given twice", path_, key);
        double value = NAN;
        const char* end = text.data() + text.size();
        if (std::from_chars(text.data() + text.starts_with('+'), end, value).ptr != end || std::isnan(value))
            reject("{}: {} is \"{}\"; expected a plain number, with a decimal point", path_, key, text);
        if (value < bounds.low || value > bounds.high || (bounds.excludes_low && value == bounds.low))
            reject("{}: {} cannot be {}", path_, key, text);
        return value;
    }
    double number_or(const char* section, const std::string& key, double fallback) const {
        return has(section, key) ? number(section, key) : fallback;
    }
    int count(const char* section, const std::string& key, double most) const {
        const double value = number(section, key, {1});
        if (value > most || value != std::floor(value))
            reject("{}: {} must be a whole number up to {}", path_, key, most);
        return static_cast<int>(value);
    }

private:
    std::string path_;
    INIReader ini_;
};

Lens read_lens(const IniFile& file) {
    const int width = file.count("intrinsics", "image_resolution_x_px", max_image_side_px);
    const int height = file.count("intrinsics", "image_resolution_y_px", max_image_side_px);
    const double focal_px = file.number("intrinsics", "focal_length_mm", positive) * std::max(width, height) /
                            file.number("intrinsics", "sensor_size_mm", positive);
    return {width,
            height,
            focal_px,
            focal_px,
            file.number_or("intrinsics", "center_x_px", (width - 1) / 2.0),
            file.number_or("intrinsics", "center_y_px", (height - 1) / 2.0)};
}

/// Blender turns about x, then y, then z.
Transform read_pose(const IniFile& file) {
    const auto part = [&](std::string_view name) {
        return file.number_or("extrinsics", fmt::format("center_cam_{}", name), 0);
    };
    return Transform::translation({part("x_m"), part("y_m"), part("z_m")}) *
           Transform::rotation({0, 0, part("rz_rad")}) * Transform::rotation({0, part("ry_rad"), 0}) *
           Transform::rotation({part("rx_rad"), 0, 0}) * blender_from_camera;
}

Vec3d blender_angles_rad(const Transform& world_from_camera) {
    const Transform turn = world_from_camera * blender_from_camera;
    const double z_rad = std::atan2(turn.x_axis.y, turn.x_axis.x);
    const Transform rest = Transform::rotation({0, 0, -z_rad}) * turn;
    return {std::atan2(-rest.z_axis.y, rest.y_axis.y), std::atan2(-rest.x_axis.z, rest.x_axis.x), z_rad};
}

}  // namespace

HciParameters HciParameters::load(const std::filesystem::path& path) {
    const IniFile file(path);
    HciParameters parameters{.lens = read_lens(file), .world_from_camera = read_pose(file)};
    parameters.grid = {file.count("extrinsics", "num_cams_y", max_views_per_side + 1),
                       file.count("extrinsics", "num_cams_x", max_views_per_side + 1),
                       file.number("extrinsics", "baseline_mm", positive) / 1000,
                       file.number("extrinsics", "focus_distance_m", {0, INFINITY, true})};
    if (file.has("meta", "disp_min") || file.has("meta", "disp_max")) {
        const double low_px = file.number("meta", "disp_min", {-max_disparity_px, max_disparity_px});
        parameters.range = {low_px, file.number("meta", "disp_max", {low_px, max_disparity_px})};
    }
    return parameters;
}

std::string HciParameters::to_text(std::string_view scene) const {
    const Vec3d position_m = world_from_camera.origin, angles_rad = blender_angles_rad(world_from_camera);
    const auto [low_px, high_px] = range.value_or(DisparityRange{});
    return fmt::format(
               "[intrinsics]\nfocal_length_mm = {}\nimage_resolution_x_px = {}\nimage_resolution_y_px = {}\n"
               "sensor_size_mm = {}\nfstop = 100\ncenter_x_px = {}\ncenter_y_px = {}\n\n",
               lens.fx_px * sensor_size_mm / std::max(lens.width, lens.height), lens.width, lens.height, sensor_size_mm,
               lens.cx_px, lens.cy_px) +
           fmt::format(
               "[extrinsics]\nnum_cams_x = {}\nnum_cams_y = {}\nbaseline_mm = {}\nfocus_distance_m = {}\n"
               "center_cam_x_m = {}\ncenter_cam_y_m = {}\ncenter_cam_z_m = {}\n"
               "center_cam_rx_rad = {}\ncenter_cam_ry_rad = {}\ncenter_cam_rz_rad = {}\n\n",
               grid.columns, grid.rows, 1000 * grid.baseline_m, grid.focus_m, position_m.x, position_m.y, position_m.z,
               angles_rad.x, angles_rad.y, angles_rad.z) +
           fmt::format(
               "[meta]\nscene = {0}\ncategory = additional\ndate = none\nversion = {1}\nauthors = Echolux\n"
               "contact = none\ndisp_min = {2:.1f}\ndisp_max = {3:.1f}\nfrustum_disp_min = {2:.1f}\n"
               "frustum_disp_max = {3:.1f}\ndepth_map_scale = 1\n",
               scene, ECHOLUX_VERSION, low_px, high_px);
}

Image<float> load_pfm(const std::filesystem::path& path) {
    const std::string bytes = read_text(path);
    std::istringstream header(bytes.substr(0, 4096));
    const auto next = [&](auto& value) {
        for (std::string comment; (header >> std::ws).peek() == '#';) std::getline(header, comment);
        return !(header >> value).fail();
    };
    std::string magic;
    int width = 0, height = 0;
    float scale = 0;
    if (!next(magic) || magic != "Pf" || !next(width) || !next(height) || !next(scale) || std::min(width, height) < 1 ||
        scale == 0)
        reject("{}: is not a grey PFM file, which begins with Pf, its size and its scale", path.string());
    header.ignore(4096, '\n');
    if (!header.good() || bytes.size() - header.tellg() < sizeof(float) * width * height)
        reject("{}: is cut short of its {}x{} pixels", path.string(), width, height);

    const char* stored = bytes.data() + header.tellg();
    auto image = Image<float>::unset(width, height);
    for (int y = height - 1; y >= 0; --y) {
        for (int x = 0; x < width; ++x, stored += sizeof(float)) {
            std::array<char, 4> word{stored[0], stored[1], stored[2], stored[3]};
            if (scale > 0) std::ranges::reverse(word);  // big-endian
            image.at(x, y) = std::bit_cast<float>(word) * std::abs(scale);
        }
    }
    return image;
}

std::string pfm_bytes(const Image<float>& image, int plane) {
    std::string bytes = fmt::format("Pf\n{} {}\n-1\n", image.width(), image.height());
    for (int y = image.height() - 1; y >= 0; --y) bytes += bytes_of(std::span(image.row(y, plane), image.width()));
    return bytes;
}

}  // namespace echolux
