#include "datasets/samples/sampler.h"

#include <bit>

#include "core/error.h"
#include "datasets/labels/label_fields.h"
#include "datasets/samples/fields.h"
#include "datasets/samples/record_fields.h"
#include "datasets/samples/take.h"

namespace echolux {
namespace {

constexpr std::string_view usual_fields[] = {"raw", "raw_clean", "raw_direct", "range_m",
                                             "z_m", "valid",     "decoded_z_m"};
/// A guess, for the cache alone.
constexpr size_t decoder_bytes_per_pixel = 64;

/// Any label may be made from it.
bool needs_direct_light(const Field* field) {
    return field->name.starts_with("raw_direct") || std::ranges::count(label_fields(), field->name, &Field::name) > 0;
}

}  // namespace

Sampler::Sampler(Camera camera, Augmentation augmentation)
    : camera_(std::make_shared<const Camera>(std::move(camera))), camera_key_(RandomKey(0).with(camera_->yaml)) {
    *this = with(std::make_shared<const Augmentation>(std::move(augmentation)));
}

Sampler Sampler::with(std::shared_ptr<const Augmentation> augmentation) const {
    if (camera_->spad && (augmentation->texture || augmentation->motion || augmentation->foreground_probability > 0)) {
        reject("a SPAD camera pools light into zones, so its augmentation can have no texture, motion or foreground");
    }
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
            for (const std::string_view usual : usual_fields) add(&find_field(usual));
        }
        if (lower == "default" || lower == "record") {
            std::ranges::for_each(record_fields_of(*this), add);
        } else {
            add(&find_field(name));
        }
    }
    return chosen;
}

SharedView Sampler::view(Cache& cache, RandomKey name, const FieldList& fields,
                         const std::function<std::shared_ptr<const Transient>()>& load) const {
    const bool texture = augmentation_->texture.has_value();
    const ViewNeeds needs{.direct = texture || std::ranges::any_of(fields, needs_direct_light),
                          .texture = texture,
                          .motion = augmentation_->motion || augmentation_->foreground_probability > 0};
    const RandomKey key = name.with(camera_key_.bits()).with(needs.direct).with(needs.texture).with(needs.motion);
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

Sample Sampler::sample(const SampleViews& views, SampleName name, const FieldList& fields) const {
    Take take(*this, views, name, fields);
    Sample sample;
    for (const Field* field : fields) sample.push_back(take.field(field->name));
    return sample;
}

}  // namespace echolux
