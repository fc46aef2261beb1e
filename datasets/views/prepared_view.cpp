#include "datasets/views/prepared_view.h"

#include "core/error.h"
#include "datasets/cache.h"
#include "datasets/views/light_field_source.h"
#include "datasets/views/pixel_rays.h"
#include "datasets/views/resampler.h"

namespace echolux {
namespace {

constexpr double largest_share_outside = 0.1;

Emitter combine(const std::vector<Emitter>& emitters) {
    if (emitters.size() <= 1) return emitters.empty() ? Emitter{} : emitters[0];
    Emitter all{.cone_deg = 0};
    for (const Emitter& emitter : emitters) {
        all.offset_m += emitter.offset_m * emitter.share;
        all.cone_deg = std::max(all.cone_deg, emitter.cone_deg);
    }
    return all;
}

int rendered_margin_px(const Lens& rendered, const Lens& lens) {
    const int margin_px = motion_margin_px(lens);
    const auto is_rendered = [&](Vec3d ray) { return sees(rendered, ray); };
    return std::ranges::all_of(border_rays(with_margin(lens, margin_px)), is_rendered) ? margin_px : 0;
}

Image<float> find_diffuse_share(const Light& light) {
    const Returns& returns = light.returns;
    auto share = Image<float>::unset(light.width, light.height);
    parallel_for(light.height, [&](size_t y) {
        for (size_t pixel = y * light.width; pixel < (y + 1) * light.width; ++pixel) {
            float diffuse = 0, all = 0;
            for (size_t r = returns.first[pixel]; r < returns.first[pixel + 1]; ++r) {
                const float weight = returns.energy[r] + 1e-6F * returns.response[r];  // which decides in shadow
                all += weight;
                if (returns.bounces[r] == 1 && returns.diffuse[r] != 0) diffuse += weight;
            }
            share[pixel] = all > 0 ? diffuse / all : 1;
        }
    });
    return share;
}

void add_scaled(Image<float>& sum, const Image<float>& part, float weight) {
    if (sum.empty()) sum = Image<float>(part.width(), part.height(), part.planes());
    for (size_t index = 0; index < part.values().size(); ++index) sum[index] += weight * part[index];
}

size_t light_bytes(const Light& light) {
    constexpr size_t per_return = 33, per_link = 5, per_pixel = 12;
    return per_return * light.returns.size() + per_link * light.links.probe.size() + light.probes.code.size() +
           per_pixel * light.returns.first.size();
}

Truth truth_of(const Transient& transient, const Lens& lens, Labels labels, Image<Vec3> rgb) {
    return {lens,
            transient.world_from_camera,
            combine(transient.emitters),
            transient.scene_id,
            transient.world_up,
            transient.objects,
            std::move(labels),
            std::move(rgb)};
}

/// Brings the parts of a transient into a view's lens.
class Reducer {
public:
    Reducer(const Transient& transient, const Camera& camera, ViewNeeds needs, const Lens& lens)
        : transient_(transient), camera_(camera), needs_(needs) {
        if (lens == transient.lens) return;
        resampler_ = Resampler::between(transient.lens, lens);
        if (resampler_->share_outside() > largest_share_outside) {
            reject("{:.0f}% of the camera's pixels lie outside the rendered field; render the scene with this camera",
                   100 * resampler_->share_outside());
        }
    }

    template <typename T>
    Image<T> blend(Image<T> image) const {
        if (!resampler_ || image.empty()) return image;
        return resampler_->blend(image);
    }

    Labels labels() const { return resampler_ ? resampler_->labels(transient_.labels) : transient_.labels; }

    ViewLight reduce(const Light& light) const {
        ViewLight reduced;
        if (needs_.texture) {
            reduced.layers = reduce_light_by_layer(camera_, light, transient_.lens);
        } else {
            reduced.total = reduce_light(camera_, light, transient_.lens);
            if (needs_.direct && &light == &transient_.light) {
                reduced.layers[direct_layer] = reduce_light(camera_, light, transient_.lens, direct_light);
            }
        }
        if (camera_.spad) return reduced;  // it has pooled the light into its zones
        reduced.total = blend(std::move(reduced.total));
        for (Signal& layer : reduced.layers) layer = blend(std::move(layer));
        return reduced;
    }

    PreparedView::Instant instant(double time_s) const {
        PreparedView::Instant instant{time_s, {}, {transient_.lens.width, transient_.lens.height}};
        for (const auto [slice, weight] : transient_.slices_at(time_s)) {
            const ViewLight light = reduce(slice->light);
            add_scaled(instant.light.total, light.total, weight);
            for (int layer = 0; layer < layer_count; ++layer) {
                add_scaled(instant.light.layers[layer], light.layers[layer], weight);
            }
            for (size_t pixel = 0; pixel < slice->flow_px.pixel_count(); ++pixel) {
                instant.flow_px[pixel].x += weight * slice->flow_px[pixel].x;
                instant.flow_px[pixel].y += weight * slice->flow_px[pixel].y;
            }
        }
        if (resampler_) instant.flow_px = resampler_->flow(instant.flow_px);
        return instant;
    }

private:
    const Transient& transient_;
    const Camera& camera_;
    ViewNeeds needs_;
    std::shared_ptr<const Resampler> resampler_;
};

}  // namespace

size_t label_bytes(const Labels& labels) {
    const auto& [range_m, normal, albedo, object, emitter_shadow, specular] = labels;
    return memory_of(range_m, normal, albedo, object, emitter_shadow, specular);
}

size_t transient_bytes(const Transient& transient) {
    size_t total = light_bytes(transient.light) + label_bytes(transient.labels) + memory_of(transient.rgb);
    for (const TimeSlice& slice : transient.slices) total += light_bytes(slice.light);
    for (const LightField& field : transient.light_fields) {
        total += label_bytes(field.labels) + memory_of(field.views.rgb, field.given_disparity_px, field.z_m,
                                                       field.normal, field.object, field.base_share);
    }
    return total;
}

size_t ViewLight::bytes() const { return memory_of(total, layers[0], layers[1], layers[2]); }

PreparedView::PreparedView(const Transient& transient, const Camera& camera, ViewNeeds needs)
    : lens(camera.lens.value_or(transient.lens)) {
    const Light& rendered = needs.signal ? transient.impulse_response() : transient.light;
    transient.require_bandwidth(camera.bandwidth_hz());
    const bool rendered_moving = !transient.slices.empty() && std::ranges::any_of(camera.channels, &Channel::time_s);
    if (needs.motion && !rendered_moving) margin_px = rendered_margin_px(transient.lens, lens);

    const Lens wide_lens = with_margin(lens, margin_px);
    const Reducer reducer(transient, camera, needs, wide_lens);
    truth = truth_of(transient, wide_lens, reducer.labels(), reducer.blend(transient.rgb));
    light = reducer.reduce(rendered);
    if (needs.texture) diffuse_share = reducer.blend(find_diffuse_share(rendered));
    if (needs.motion) {
        surfels = Surfels::with_outlines(wide_lens, truth.labels, truth.emitter.offset_m);
        movable = find_movable_objects(truth.labels, truth.objects);
    }
    for (const Channel& channel : camera.channels) {
        if (rendered_moving && instant_at(channel.time_s) == nullptr)
            instants.push_back(reducer.instant(channel.time_s));
    }
}

PreparedView::PreparedView(const std::shared_ptr<const Transient>& transient, const Camera& camera)
    : light_field(transient, &light_field_for(*transient, camera)), kept_bytes(transient_bytes(*transient)) {
    lens = light_field->lens;
    auto centre = Image<Vec3>::unset(lens.width, lens.height);
    std::ranges::copy(light_field->views.rgb.plane(light_field->views.grid.centre()), centre.row(0));
    truth = truth_of(*transient, lens, light_field->labels, std::move(centre));
}

const PreparedView::Instant* PreparedView::instant_at(double time_s) const {
    const auto instant = std::ranges::find(instants, time_s, &Instant::time_s);
    return instant == instants.end() ? nullptr : &*instant;
}

size_t PreparedView::bytes() const {
    size_t total = kept_bytes + light.bytes() + label_bytes(truth.labels) + memory_of(truth.rgb) +
                   memory_of(diffuse_share, surfels.range_m, surfels.normal, surfels.object);
    for (const Instant& instant : instants) total += instant.light.bytes() + memory_of(instant.flow_px);
    return total;
}

}  // namespace echolux
