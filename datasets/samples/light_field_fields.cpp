#include "datasets/samples/fields.h"
#include "datasets/samples/light_field_take.h"

namespace echolux {
namespace {

LightFieldTake& take(Draft& draft) { return take_of<LightFieldTake>(draft); }

Array list(const std::vector<float>& values) { return {values, {values.size()}}; }

Array centres(Draft& draft) {
    std::vector<Vec2> centres_px = take(draft).imager().centres_px();
    Shape shape{centres_px.size(), 2};
    return {std::move(centres_px), std::move(shape)};
}

constexpr Field fields[] = {
    {"views", "R,C,H,W,3", "linear sRGB",
     "The camera's views, from the top left one: decoded from `lenslet_raw`, if it has lenslets. 1 is white",
     [](Draft& draft) { return take(draft).decoded_views(); }, Needs::light_field},
    {"views_clean", "R,C,H,W,3", "linear sRGB", "What an ideal array of cameras would see",
     [](Draft& draft) { return take(draft).clean_views(); }, Needs::light_field},
    {"disparity_px", "H,W", "px",
     "True disparity d: the centre view's (x, y) is at (x, y) - d (columns right, rows down) in another view",
     [](Draft& draft) { return take(draft).disparity_px(); }, Needs::light_field},
    {"views_disparity_px", "R,C,H,W", "px", "The same for every view; that of infinity where a ray meets nothing",
     [](Draft& draft) { return take(draft).views_disparity_px(); }, Needs::light_field},
    {"decoded_disparity_px", "H,W", "px", "The classical decoder on `views`",
     [](Draft& draft) { return take(draft).decoded_disparity_px(); }, Needs::light_field},
    {"focal_stack", "S,H,W,3", "linear sRGB", "`views` refocused, nearest first",
     [](Draft& draft) { return take(draft).focal_stack(); }, Needs::light_field},
    {"focal_stack_disparity_px", "S", "px", "The disparity that is sharp in each slice",
     [](Draft& draft) { return list(take(draft).focus_planes().disparity_px); }, Needs::light_field},
    {"focal_stack_focus_m", "S", "m", "The same as z; 0 where the baseline is unknown",
     [](Draft& draft) { return list(take(draft).focus_planes().focus_m); }, Needs::light_field},
    {"view_grid", "4", "1, 1, m, m",
     "Rows, columns, baseline B and focus F: d = B fx (1 / z - 1 / F). B is 0 if unknown",
     [](Draft& draft) { return Array(take(draft).grid().to_numbers(), {4}); }, Needs::light_field},
    {"lenslet_raw", "Y,X", raw_unit, "The sensor's image: vignetted, mosaicked and noisy",
     [](Draft& draft) { return take(draft).lenslet_raw(); }, Needs::lenslets},
    {"white", "Y,X", raw_unit, "The same of a white scene, without noise",
     [](Draft& draft) { return Array::of_image(take(draft).imager().white(take(draft).settings())); }, Needs::lenslets},
    {"lenslet_centres_px", "L,2", "px", "The true x and y of each micro-image's centre, row by row", centres,
     Needs::lenslets},
};

}  // namespace

std::span<const Field> light_field_fields() { return fields; }

}  // namespace echolux
