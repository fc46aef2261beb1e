#include "datasets/exchange/hci_files.h"

#include <bit>
#include <map>
#include <sstream>

#include "core/error.h"
#include "core/input_file.h"
#include "core/numbers.h"
#include "core/text.h"
#include "datasets/exchange/bytes.h"

namespace echolux {
namespace {

constexpr size_t max_parameter_bytes = size_t{1} << 20, max_pfm_bytes = size_t{1} << 30;
constexpr Bounds lengths_mm{1e-6, 1e9}, coordinates{-1e6, 1e6};
constexpr double sensor_size_mm = 35;
/// Blender's camera looks along its -z, with y up.
constexpr Transform blender_from_camera{{1, 0, 0}, {0, -1, 0}, {0, 0, -1}, {}};

/// The benchmark's keys are unique across its sections, so those are passed over, as is any line that sets nothing.
class ParameterFile {
public:
    explicit ParameterFile(const std::filesystem::path& path) : path_(path.string()) {
        std::istringstream lines(read_text(path, max_parameter_bytes));
        size_t number = 1;
        for (std::string whole; std::getline(lines, whole); ++number) {
            const std::string_view line = trim(std::string_view(whole).substr(0, whole.find_first_of("#;")));
            const std::string_view key = line.substr(0, line.find_first_of("=: \t"));
            entries_.emplace(lower_case(key), Entry{number, std::string(trim(line.substr(key.size()), "=: \t\"'"))});
        }
    }

    bool has(const std::string& key) const { return entries_.contains(key); }
    const std::string& text(const std::string& key) const { return entry(key).text; }
    double number(const std::string& key, Bounds bounds) const { return parse_number(place(key), text(key), bounds); }
    int count(const std::string& key, double most) const { return parse_integer(place(key), text(key), {1, most}); }

private:
    struct Entry {
        size_t line;
        std::string text;
    };

    const Entry& entry(const std::string& key) const {
        const auto [first, end] = entries_.equal_range(key);
        if (first == end) reject("{}: has no line \"{} = ...\"", path_, key);
        if (std::next(first) != end) reject("{}:{}: {} is set twice", path_, std::next(first)->second.line, key);
        return first->second;
    }
    std::string place(const std::string& key) const { return fmt::format("{}:{}: {}", path_, entry(key).line, key); }

    std::string path_;
    std::multimap<std::string, Entry> entries_;
};

Lens read_lens(const ParameterFile& file) {
    const int width = file.count("image_resolution_x_px", max_image_side_px);
    const int height = file.count("image_resolution_y_px", max_image_side_px);
    const double focal_px = file.number("focal_length_mm", lengths_mm) * std::max(width, height) /
                            file.number("sensor_size_mm", lengths_mm);
    const auto center_px = [&](const std::string& key, int side_px) {
        return file.has(key) ? file.number(key, coordinates) : (side_px - 1) / 2.0;
    };
    return {width, height, focal_px, focal_px, center_px("center_x_px", width), center_px("center_y_px", height)};
}

/// Blender turns about x, then y, then z. A file gives all of the pose, or none of it.
Transform read_pose(const ParameterFile& file) {
    const std::array keys{"center_cam_x_m",    "center_cam_y_m",    "center_cam_z_m",
                          "center_cam_rx_rad", "center_cam_ry_rad", "center_cam_rz_rad"};
    std::array<double, 6> values{};
    if (std::ranges::any_of(keys, [&](const char* key) { return file.has(key); }))
        std::ranges::transform(keys, values.begin(), [&](const char* key) { return file.number(key, coordinates); });
    const auto [x_m, y_m, z_m, rx_rad, ry_rad, rz_rad] = values;
    return Transform::translation({x_m, y_m, z_m}) * Transform::rotation({0, 0, rz_rad}) *
           Transform::rotation({0, ry_rad, 0}) * Transform::rotation({rx_rad, 0, 0}) * blender_from_camera;
}

Vec3d blender_angles_rad(const Transform& world_from_camera) {
    const Transform turn = world_from_camera * blender_from_camera;
    const double z_rad = std::atan2(turn.x_axis.y, turn.x_axis.x);
    const Transform rest = Transform::rotation({0, 0, -z_rad}) * turn;
    return {std::atan2(-rest.z_axis.y, rest.y_axis.y), std::atan2(-rest.x_axis.z, rest.x_axis.x), z_rad};
}

}  // namespace

HciParameters HciParameters::load(const std::filesystem::path& path) {
    const ParameterFile file(path);
    HciParameters parameters{.lens = read_lens(file), .world_from_camera = read_pose(file)};
    const bool is_focused_at_infinity = lower_case(file.text("focus_distance_m")).starts_with("inf");
    parameters.grid = {file.count("num_cams_y", max_views_per_side + 1),
                       file.count("num_cams_x", max_views_per_side + 1), file.number("baseline_mm", lengths_mm) / 1000,
                       is_focused_at_infinity ? INFINITY : file.number("focus_distance_m", {1e-3})};
    if (file.has("disp_min") || file.has("disp_max")) {
        const double low_px = file.number("disp_min", {-max_disparity_px, max_disparity_px});
        parameters.range = {low_px, file.number("disp_max", {low_px, max_disparity_px})};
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
    const std::string bytes = read_bytes(path, max_pfm_bytes);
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
