// The constants that the layers of echolux.torch take from a camera.
#include <nanobind/stl/complex.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string_view.h>

#include "camera_models/decoders/kinds.h"
#include "camera_models/tof/pixels.h"
#include "camera_models/tof/shot.h"
#include "core/error.h"
#include "datasets/samples/sampler.h"
#include "python/bindings.h"

namespace echolux {
namespace {

using namespace nb::literals;

const Camera& itof_camera(const Sampler& sampler) {
    if (sampler.camera().coding.correlations.empty()) reject("this layer needs a camera of type itof");
    return sampler.camera();
}

nb::dict decoder_constants(const Sampler& sampler, const std::optional<LensNumbers>& recorded_lens,
                           const std::optional<EmitterNumbers>& recorded_emitter) {
    const Camera& camera = itof_camera(sampler);
    const auto [lens, emitter] = optics_of(camera, recorded_lens, recorded_emitter);
    require_maps_fit(camera, lens);
    Image<float> geometry(lens.width, lens.height, 3);
    for (int y = 0; y < lens.height; ++y) {
        for (int x = 0; x < lens.width; ++x) {
            const Vec3d ray = lens.ray(x, y);
            geometry.row(y, 0)[x] = ray.z;
            geometry.row(y, 1)[x] = dot(ray, emitter.offset_m);
            geometry.row(y, 2)[x] = camera.delay_map_m.empty() ? 0 : camera.delay_map_m.at(x, y);
        }
    }
    nb::list frequencies;
    for (const auto& [hz, channel_weights] : Demodulator(camera.coding).frequencies)
        frequencies.append(nb::make_tuple(hz, channel_weights));
    const RawLevels levels(camera);
    const DecoderOptions& options = camera.decoder;

    nb::dict named;
    named["geometry"] = to_numpy(Array::of_planes(std::move(geometry)));
    named["baseline_m2"] = length_squared(emitter.offset_m);
    named["frequencies"] = frequencies;
    named["levels_dn"] = std::tuple(levels.offset_dn, levels.floor_dn, levels.ceiling_dn, levels.saturated_dn);
    named["type"] = options.type;
    named["max_range_m"] = options.max_range_m;
    named["z_limits_m"] = std::pair(options.min_z_m, options.max_z_m);
    named["min_amplitude_dn"] = options.min_amplitude_dn;
    named["filters"] = std::pair(options.bilateral_filter, options.edge_filter);
    return named;
}

nb::dict exposure_constants(const Sampler& sampler) {
    const Camera& camera = itof_camera(sampler);
    if (!camera.sensor || !camera.sensor->shot_noise || !camera.sensor->noise_table.empty())
        reject("this layer needs a camera whose sensor has shot noise and no noise table");
    const Config code = Config::parse(camera.yaml, "camera").section("code");
    const Settings settings = camera.settings.middle();

    nb::dict named;
    named["bandwidth_hz"] = code.number_or("bandwidth_hz", INFINITY);
    named["peak_to_mean_limit"] = code.number_or("peak_to_mean_limit", INFINITY);
    named["two_taps"] = camera.coding.two_taps;
    named["electrons_per_radiance"] = settings.electrons_per_radiance();
    named["dark_e"] = dark_charge_e(settings);
    named["read_noise_e"] = settings.read_noise_e;
    named["full_well_e"] = settings.full_well_e;
    named["gain_dn_e"] = settings.gain_dn_e;
    named["tap_mismatch"] = settings.tap_mismatch;
    named["offset_dn"] = settings.offset_dn;
    return named;
}

}  // namespace

void bind_layers(nb::module_& module) {
    module.attr("speed_of_light_m_s") = speed_of_light_m_s;
    module.def("decoder_constants", decoder_constants, "camera"_a, "lens"_a.none(), "emitter"_a.none());
    module.def("exposure_constants", exposure_constants);
    module.def("changed_camera",
               [](const Sampler& sampler, std::string_view changes) { return sampler.camera().changed(changes).yaml; });
}

}  // namespace echolux
