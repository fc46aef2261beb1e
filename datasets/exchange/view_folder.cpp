#include "datasets/exchange/view_folder.h"

#include <map>
#include <set>

#include "core/colour.h"
#include "core/config.h"
#include "core/error.h"
#include "core/parallel.h"
#include "core/picture_file.h"
#include "datasets/exchange/hci_files.h"
#include "datasets/exchange/view_order.h"
#include "datasets/folders.h"
#include "scenes/files.h"

namespace echolux {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view picture_extensions[] = {".png", ".jpg", ".jpeg", ".bmp", ".tga", ".ppm", ".pgm"};
constexpr std::string_view digits = "0123456789";

struct Picture {
    std::vector<double> numbers;  ///< in its name
    fs::path path;
};

/// Pictures by what their names begin with, each series in the order of its numbers.
std::map<std::string, std::vector<Picture>> numbered_series(const fs::path& folder) {
    std::map<std::string, std::vector<Picture>> series;
    for (const fs::path& path : files_in(folder, picture_extensions)) {
        const std::string name = lower_case(path.stem().string());
        Picture picture{.path = path};
        for (size_t at = name.find_first_of(digits); at != std::string::npos;) {
            const size_t end = name.find_first_not_of(digits, at);
            picture.numbers.push_back(std::strtod(name.substr(at, end - at).c_str(), nullptr));
            at = name.find_first_of(digits, end);
        }
        if (!picture.numbers.empty()) series[name.substr(0, name.find_first_of(digits))].push_back(picture);
    }
    for (auto& [start, pictures] : series) std::ranges::stable_sort(pictures, {}, &Picture::numbers);
    return series;
}

/// The benchmark's own series, or else the longest.
std::vector<Picture> find_views(const fs::path& folder) {
    const auto series = numbered_series(folder);
    if (const auto hci = series.find("input_cam"); hci != series.end()) return hci->second;
    const auto longest = std::ranges::max_element(series, {}, [](const auto& entry) { return entry.second.size(); });
    if (longest == series.end() || longest->second.size() < 3)
        reject("{}: holds no numbered views, such as input_Cam000.png or NAME_ROW_COLUMN.png", folder.string());
    for (const auto& [start, pictures] : series) {
        if (start != longest->first && pictures.size() == longest->second.size()) {
            reject("{}: holds two series of pictures, from {} and from {}; give the views a folder of their own",
                   folder.string(), longest->second[0].path.filename().string(), pictures[0].path.filename().string());
        }
    }
    return longest->second;
}

/// The rows and columns that the names tell. One running number makes a square, unless parameters.cfg says otherwise.
ViewGrid grid_of(const fs::path& folder, const std::vector<Picture>& pictures, const std::optional<ViewGrid>& stated) {
    std::vector<std::pair<size_t, int>> counters;  // the place in the name, and how many values it runs through
    for (size_t place = 0; place < pictures[0].numbers.size() && counters.size() < 2; ++place) {
        std::set<double> values;
        for (const Picture& picture : pictures) {
            if (place < picture.numbers.size()) values.insert(picture.numbers[place]);
        }
        if (values.size() > 1) counters.emplace_back(place, values.size());
        const auto gap = std::ranges::adjacent_find(values, [](double a, double b) { return b != a + 1; });
        if (gap != values.end()) reject("{}: the views' numbers skip {}", folder.string(), *gap + 1);
    }
    const auto twin = std::ranges::adjacent_find(pictures, [&](const Picture& a, const Picture& b) {
        return std::ranges::all_of(counters, [&](const auto& counter) {
            const size_t place = counter.first;
            return place >= std::min(a.numbers.size(), b.numbers.size()) || a.numbers[place] == b.numbers[place];
        });
    });
    if (twin != pictures.end()) {
        reject("{}: {} and {} stand for the same view; a folder holds one light field", folder.string(),
               twin[0].path.filename().string(), twin[1].path.filename().string());
    }
    const int side = static_cast<int>(std::ceil(std::sqrt(pictures.size())));
    const ViewGrid grid =
        stated.value_or(counters.size() == 2 ? ViewGrid{counters[0].second, counters[1].second} : ViewGrid{side, side});
    if (std::max(grid.rows, grid.columns) > max_views_per_side + 1)
        reject("{}: has more than {} views a side", folder.string(), max_views_per_side);
    if (grid.count() != pictures.size()) {
        reject(
            "{}: has {} views, but {} rows of {} need {}; a grid that is not square needs names like NAME_ROW_COLUMN "
            "or a parameters.cfg",
            folder.string(), pictures.size(), grid.rows, grid.columns, grid.count());
    }
    return grid;
}

std::pair<int, int> picture_size(const fs::path& path) {
    const PictureFile picture(path);
    return {picture.width(), picture.height()};
}

void load_view(const fs::path& path, std::span<Vec3> pixels) {
    static const std::vector<float> linear_from_code = [] {
        std::vector<float> table(1 << 16);
        for (size_t code = 0; code < table.size(); ++code) table[code] = linear_from_srgb(code / 65535.0F);
        return table;
    }();
    const auto codes = PictureFile(path).rgb16();
    if (codes.pixel_count() != pixels.size()) reject("{}: has changed meanwhile", path.string());
    std::ranges::transform(codes.values(), pixels.begin(), [](const std::array<uint16_t, 3>& code) {
        return Vec3{linear_from_code[code[0]], linear_from_code[code[1]], linear_from_code[code[2]]};
    });
}

/// An even grid has no centre view, so its last row or column is left out.
Views load_views(const fs::path& folder, const std::vector<Picture>& pictures, const ViewGrid& stored) {
    ViewGrid grid = stored;
    grid.rows -= 1 - grid.rows % 2;
    grid.columns -= 1 - grid.columns % 2;
    if (grid.count() == 1) reject("{}: a light field needs at least three views in a row or a column", folder.string());
    const auto size = picture_size(pictures[0].path);
    const auto [width, height] = size;
    if (std::max(width, height) > max_image_side_px)
        reject("{}: views are limited to {} pixels a side", folder.string(), max_image_side_px);
    require_light_field_size(static_cast<size_t>(width) * height, grid);
    for (const Picture& picture : pictures) {
        if (picture_size(picture.path) != size)
            reject("{}: is not of the first view's size, {}x{}", picture.path.string(), width, height);
    }
    Views views{grid, Image<Vec3>::unset(width, height, grid.count())};
    parallel_for(grid.count(), [&](size_t view) {
        load_view(pictures[view / grid.columns * stored.columns + view % grid.columns].path, views.rgb.plane(view));
    });
    return views;
}

fs::path parameters_path(const fs::path& folder) { return find_file(folder / "parameters.cfg"); }

}  // namespace

fs::path truth_path(const fs::path& folder) { return find_file(folder / "gt_disp_lowres.pfm"); }

bool is_view_folder(const fs::path& path) {
    std::error_code absent;
    return is_directory(path, absent) &&
           std::ranges::any_of(numbered_series(path), [](const auto& series) { return series.second.size() >= 3; });
}

std::vector<fs::path> view_folder_files(const fs::path& folder) {
    std::vector<fs::path> files;
    for (const Picture& picture : find_views(folder)) files.push_back(picture.path);
    for (const fs::path& extra : {parameters_path(folder), truth_path(folder)}) {
        if (exists(extra)) files.push_back(extra);
    }
    return files;
}

ViewFolder read_view_folder(const fs::path& folder) {
    const std::vector<Picture> pictures = find_views(folder);
    ViewFolder result;
    std::optional<ViewGrid> stated;
    if (exists(parameters_path(folder))) {
        const HciParameters parameters = HciParameters::load(parameters_path(folder));
        result = {
            .lens = parameters.lens, .world_from_camera = parameters.world_from_camera, .range = parameters.range};
        stated = parameters.grid;
    }
    result.views = load_views(folder, pictures, grid_of(folder, pictures, stated));

    const auto require_size = [&](const fs::path& path, int width, int height) {
        if (width == result.views.rgb.width() && height == result.views.rgb.height()) return;
        reject("{}: is for {}x{} pixels, but the views have {}x{}", path.string(), width, height,
               result.views.rgb.width(), result.views.rgb.height());
    };
    if (result.lens) require_size(parameters_path(folder), result.lens->width, result.lens->height);
    if (exists(truth_path(folder))) {
        result.disparity_px = load_pfm(truth_path(folder));
        require_size(truth_path(folder), result.disparity_px.width(), result.disparity_px.height());
    }
    check_view_order(folder, result.views, result.disparity_px);
    return result;
}

}  // namespace echolux
