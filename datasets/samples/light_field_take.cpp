#include "datasets/samples/light_field_take.h"

#include "camera_models/disparity/disparity.h"
#include "core/error.h"
#include "core/parallel.h"
#include "datasets/augment/colour.h"

namespace echolux {
namespace {

void clip_at_white(const Views& from, Views& to) {
    parallel_for(from.grid.count(), [&](int view) {
        const float* values = &from.rgb.row(0, view)->x;
        std::transform(values, values + 3 * from.rgb.pixel_count(), &to.rgb.row(0, view)->x,
                       [](float value) { return std::min(value, 1.0F); });
    });
}

std::shared_ptr<Views> clipped(const Views& views) {
    const auto copy = std::make_shared<Views>(
        Views{views.grid, Image<Vec3>::unset(views.rgb.width(), views.rgb.height(), views.rgb.planes())});
    clip_at_white(views, *copy);
    return copy;
}

/// Shares the views' memory.
Array to_array(const std::shared_ptr<Views>& views) {
    struct Owner {
        std::shared_ptr<Views> views;
        std::span<Vec3> values() const { return views->rgb.values(); }
    };
    const auto& [grid, rgb] = *views;
    return {Owner{views}, {size_t(grid.rows), size_t(grid.columns), size_t(rgb.height()), size_t(rgb.width()), 3}};
}

}  // namespace

LightFieldTake::LightFieldTake(const Sampler& sampler, const SampleViews& views, SampleName name)
    : Take(sampler, views, name),
      field_(*views.own->light_field),
      grid_{camera().light_field->grid.rows, camera().light_field->grid.columns, field_.views.grid.baseline_m,
            field_.views.grid.focus_m},
      settings_(camera().settings.draw(key().with("camera settings"))),
      truth_(framing().apply(views.own->truth)) {
    if (const std::optional<TextureOptions>& options = sampler.augmentation().texture) {
        if (field_.z_m.empty())
            reject("texture needs the depth of every view, which pictures lack; use an augmentation without it");
        texture_.emplace(field_, framing(), truth_, *options, key().with("texture"));
        const Image<float> scale = texture_->apply(plane_of(grid_.centre()), {}, truth_.rgb.values());
        std::ranges::transform(truth_.labels.albedo.values(), scale.values(), truth_.labels.albedo.row(0),
                               std::multiplies());
    }
    recolour(recolouring(), truth_.rgb.values());
}

int LightFieldTake::plane_of(int view) const {
    const Vec2 step = grid_.step(view);
    const Vec3 unflipped = framing().mirror(Vec3{step.x, step.y, 0});
    const ViewGrid& rendered = field_.views.grid;
    return rendered.centre() + static_cast<int>(unflipped.y) * rendered.columns + static_cast<int>(unflipped.x);
}

const Views& LightFieldTake::scene_views() {
    if (scene_views_) return *scene_views_;
    const Transform exposed = Transform::scaling(Vec3d{1, 1, 1} * jitter().exposure_scale) * recolouring();
    const bool is_as_rendered = grid_ == field_.views.grid && framing().changes_nothing() && !texture_;
    if (is_as_rendered && exposed == Transform{}) return field_.views;
    scene_views_ =
        std::make_shared<Views>(Views{grid_, Image<Vec3>::unset(framing().width, framing().height, grid_.count())});
    parallel_for(grid_.count(), [&](int view) {
        const std::span<Vec3> pixels = scene_views_->rgb.plane(view);
        framing().copy(field_.views.rgb.plane(plane_of(view)), pixels);
        if (texture_) texture_->apply(plane_of(view), grid_.step(view), pixels);
        recolour(exposed, pixels);
    });
    return *scene_views_;
}

const LensletImager& LightFieldTake::imager() {
    if (!imager_) imager_ = sampler().imager(grid_, framing().width, framing().height);
    return *imager_;
}

Array LightFieldTake::lenslet_raw() {
    const auto expose = [&]<typename T>(std::span<T> RawOutput::* values) {
        auto raw = Image<T>::unset(imager().width(), imager().height());
        RawOutput out;
        out.*values = raw.values();
        imager().expose(scene_views(), settings_, key().with("camera"), out);
        return Array::of_image(std::move(raw));
    };
    return camera().has_adc() ? expose(&RawOutput::counts) : expose(&RawOutput::noisy);
}

const Views& LightFieldTake::camera_views() {
    if (camera_views_) return *camera_views_;
    if (!camera().light_field->lenslets) return *(camera_views_ = clipped(scene_views()));
    const Array& raw = field("lenslet_raw");
    camera_views_ = std::make_shared<Views>(imager().decode(
        camera().has_adc() ? RawFrame{.counts = raw.values<int16_t>()} : RawFrame{.values = raw.values<float>()},
        settings_));
    clip_at_white(*camera_views_, *camera_views_);
    return *camera_views_;
}

Array LightFieldTake::clean_views() { return to_array(clipped(scene_views())); }

Array LightFieldTake::decoded_views() {
    camera_views();
    return to_array(camera_views_);
}

Array LightFieldTake::disparity_px() {
    if (!field_.given_disparity_px.empty()) return Array::of_image(framing().apply(field_.given_disparity_px.values()));
    auto disparity = Image<float>::unset(framing().width, framing().height);
    std::ranges::transform(field("z_m").values<float>(), disparity.row(0),
                           [&](float z_m) { return z_m > 0 ? grid_.disparity_px(z_m, truth_.lens.fx_px) : 0; });
    return Array::of_image(std::move(disparity));
}

Array LightFieldTake::views_disparity_px() const {
    if (field_.z_m.empty()) reject("the field views_disparity_px needs the depth of every view, which pictures lack");
    auto disparity = Image<float>::unset(framing().width, framing().height, grid_.count());
    parallel_for(grid_.count(), [&](int view) {
        framing().copy(field_.z_m.plane(plane_of(view)), disparity.plane(view));
        for (float& value : disparity.plane(view))
            value = grid_.disparity_px(value > 0 ? value : INFINITY, truth_.lens.fx_px);
    });
    Shape shape{size_t(grid_.rows), size_t(grid_.columns), size_t(disparity.height()), size_t(disparity.width())};
    return {std::move(disparity), std::move(shape)};
}

Array LightFieldTake::decoded_disparity_px() {
    return Array::of_image(estimate_disparity(camera_views(), camera().light_field->decoder));
}

const FocusPlanes& LightFieldTake::focus_planes() {
    if (focus_planes_) return *focus_planes_;
    std::optional<DisparityRange> scene;
    const std::span<const float> disparities = field("disparity_px").values<float>();
    const std::span<const uint8_t> valid = field("valid").values<uint8_t>();
    for (size_t pixel = 0; pixel < disparities.size(); ++pixel) {
        if (valid[pixel] == 0) continue;
        const double value = disparities[pixel];
        const auto [low_px, high_px] = scene.value_or(DisparityRange{value, value});
        scene = {std::min(low_px, value), std::max(high_px, value)};
    }
    return focus_planes_.emplace(
        echolux::focus_planes(camera().light_field->focal_stack, camera_views(), truth_.lens.fx_px, scene));
}

Array LightFieldTake::focal_stack() { return Array::of_planes(refocus(camera_views(), focus_planes().disparity_px)); }

}  // namespace echolux
