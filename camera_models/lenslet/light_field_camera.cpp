#include "camera_models/lenslet/light_field_camera.h"

#include "camera_models/camera.h"
#include "camera_models/config_values.h"
#include "core/error.h"

namespace echolux {
namespace {

ViewGrid read_grid(const Config& views) {
    ViewGrid grid{.baseline_m = views["baseline_m"].number({0, 100, true})};
    if (const auto size = views.find("grid")) {
        grid.rows = size->items(2)[0].integer(1, max_views_per_side);
        grid.columns = size->items(2)[1].integer(1, max_views_per_side);
        if (grid.rows % 2 == 0 || grid.columns % 2 == 0) size->fail("both must be odd, so that there is a centre view");
    }
    constexpr std::string_view infinite[] = {"infinity", "inf", ".inf"};
    const Config focus = views["focus_m"];
    grid.focus_m = std::ranges::count(infinite, lower_case(focus.text())) > 0 ? INFINITY : focus.number({1e-3, 1e9});
    return grid;
}

void read_channels(const Config& block, std::string_view key, Bounds bounds, std::array<float, 4>& values) {
    const auto list = find_unless_none(block, key);
    if (!list) return;
    std::ranges::transform(list->items(4), values.begin(), [&](const Config& item) { return item.number(bounds); });
}

Mosaic read_mosaic(const Config& camera) {
    Mosaic mosaic;
    const auto bayer = find_unless_none(camera, "bayer");
    if (!bayer) return mosaic;
    constexpr std::string_view patterns[] = {"rggb", "grbg", "gbrg", "bggr"};
    const int red = (*bayer)["pattern"].choice(patterns);
    mosaic = {.is_bayer = true, .red_x = red % 2, .red_y = red / 2};
    read_channels(*bayer, "response", {0.01, 100}, mosaic.response);
    read_channels(*bayer, "gain", {0.01, 100}, mosaic.gain);
    read_channels(*bayer, "read_noise", {0, 100}, mosaic.read_noise);
    return mosaic;
}

}  // namespace

LightFieldCamera LightFieldCamera::from_config(const Config& camera) {
    LightFieldCamera result{.grid = read_grid(camera["views"]),
                            .focal_stack = FocalStackOptions::from_config(camera.section("focal_stack")),
                            .decoder = MatchingOptions::from_config(camera.section("decoder"))};
    if (const auto lenslets = find_unless_none(camera, "lenslets")) {
        LensletStage stage{.array = LensletArray::from_config(*lenslets), .mosaic = read_mosaic(camera)};
        require_views_fit(result.grid, stage.array);
        if (const auto vignetting = find_unless_none(camera, "vignetting"))
            stage.vignetting = Vignetting::from_config(*vignetting);
        result.lenslets = std::move(stage);
    } else {
        for (const std::string_view key : {"vignetting", "bayer", "sensor"}) {
            if (const auto block = find_unless_none(camera, key))
                block->fail("needs lenslets; without them the camera is an ideal array");
        }
    }
    return result;
}

const LensletStage& stage_of(const Camera& camera) {
    if (camera.light_field) {
        if (const std::optional<LensletStage>& stage = camera.light_field->lenslets) return *stage;
    }
    reject("lenslet images need a camera with lenslets, such as lytro-illum");
}

void require_views_fit(const ViewGrid& grid, const LensletArray& array) {
    if (std::max(grid.rows, grid.columns) > array.pitch_px + 1) {
        reject("{}x{} views, a pixel apart, do not fit under lenslets with a pitch_px of {:g}", grid.rows, grid.columns,
               array.pitch_px);
    }
}

}  // namespace echolux
