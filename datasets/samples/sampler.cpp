#include "datasets/samples/sampler.h"

#include <bit>

#include "core/error.h"
#include "datasets/samples/fields.h"
#include "datasets/samples/light_field_take.h"
#include "datasets/samples/record_fields.h"
#include "datasets/samples/tof_take.h"

namespace echolux {
namespace {

/// A camera's default is those of these that it has.
constexpr std::string_view usual_fields[] = {"raw",
                                             "raw_clean",
                                             "raw_direct",
                                             "views",
                                             "views_clean",
                                             "lenslet_raw",
                                             "white",
                                             "lenslet_centres_px",
                                             "disparity_px",
                                             "focal_stack",
                                             "focal_stack_disparity_px",
                                             "focal_stack_focus_m",
                                             "range_m",
                                             "z_m",
                                             "valid",
                                             "decoded_z_m"};
/// A guess, for the cache alone.
constexpr size_t decoder_bytes_per_pixel = 64;

bool needs_direct_light(const Field* field) { return field->reads == Reads::direct; }

}  // namespace

Sampler::Sampler(Camera camera, Augmentation augmentation)
    : camera_(std::make_shared<const Camera>(std::move(camera))), camera_key_(RandomKey(0).with(camera_->yaml)) {
    *this = with(std::make_shared<const Augmentation>(std::move(augmentation)));
}

Sampler Sampler::with(std::shared_ptr<const Augmentation> augmentation) const {
    if (camera_->spad && (augmentation->texture || augmentation->motion || augmentation->foreground_probability > 0)) {
        reject("a SPAD camera pools light into zones, so its augmentation can have no texture, motion or foreground");
    }
    if (camera_->light_field && augmentation->foreground_probability > 0)
        reject("a light-field camera's augmentation can have no foreground");
    Sampler changed = *this;
    changed.augmentation_ = std::move(augmentation);
    return changed;
}

FieldList Sampler::fields(std::span<const std::string> names) const {
    if (names.empty()) return fields(std::array{std::string("default")});
    FieldList chosen;
    const auto add = [&](const Field* field) {
        if (std::ranges::count(chosen, field) == 0) chosen.push_back(field);
    };
    for (const std::string& name : names) {
        const std::string lower = lower_case(name);
        if (lower == "default") {
            for (const std::string_view usual : usual_fields) {
                if (has_field(camera(), find_field(usual))) add(&find_field(usual));
            }
        }
        if (lower == "default" || lower == "record") {
            std::ranges::for_each(record_fields_of(*this), add);
        } else if (const Field& field = find_field(name); has_field(camera(), field)) {
            add(&field);
        } else {
            reject("the field {} needs a {}", field.name,
                   field.needs == Needs::lenslets      ? "camera with lenslets"
                   : field.needs == Needs::light_field ? "light-field camera"
                                                       : "time-of-flight camera");
        }
    }
    return chosen;
}

SharedView Sampler::view(Cache& cache, RandomKey name, const FieldList& fields,
                         const std::function<std::shared_ptr<const Transient>()>& load) const {
    if (camera_->light_field) {
        return cache.get(name.with(camera_key_.bits()), [&] { return PreparedView(load(), *camera_); });
    }
    const bool texture = augmentation_->texture.has_value();
    const ViewNeeds needs{.signal = std::ranges::count(fields, Needs::tof_signal, &Field::needs) > 0,
                          .direct = texture || std::ranges::any_of(fields, needs_direct_light),
                          .texture = texture,
                          .motion = augmentation_->motion || augmentation_->foreground_probability > 0};
    const RandomKey key =
        name.with(camera_key_.bits()).with(needs.signal).with(needs.direct).with(needs.texture).with(needs.motion);
    return cache.get(key, [&] { return PreparedView(*load(), *camera_, needs); });
}

std::shared_ptr<const Decoder> Sampler::decoder(const Lens& lens, const Emitter& emitter) const {
    RandomKey key = with_lens(camera_key_.with("decoder"), lens);
    for (const double metres : {emitter.offset_m.x, emitter.offset_m.y, emitter.offset_m.z})
        key = key.with(std::bit_cast<uint64_t>(metres));
    return table_cache().get(
        key, [&] { return Decoder(*camera_, lens, emitter); },
        [&](const Decoder& /*decoder*/) { return decoder_bytes_per_pixel * lens.pixel_count(); });
}

std::shared_ptr<const LensletImager> Sampler::imager(const ViewGrid& grid, int view_width, int view_height) const {
    const RandomKey key = camera_key_.with("imager")
                              .with(view_width)
                              .with(view_height)
                              .with(std::bit_cast<uint64_t>(grid.baseline_m))
                              .with(std::bit_cast<uint64_t>(grid.focus_m));
    return table_cache().get(key, [&] { return LensletImager(*camera_, grid, view_width, view_height); });
}

Sample Sampler::sample(const SampleViews& views, SampleName name, const FieldList& fields) const {
    const auto make = [&](Take&& take) {
        Sample sample;
        for (const Field* field : fields) sample.push_back(take.field(field->name));
        return sample;
    };
    return camera_->light_field ? make(LightFieldTake(*this, views, name)) : make(TofTake(*this, views, name, fields));
}

}  // namespace echolux
