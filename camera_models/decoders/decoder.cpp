#include "camera_models/decoders/decoder.h"

#include <fmt/core.h>

#include <stdexcept>

#include "camera_models/decoders/kinds.h"
#include "camera_models/tof/pixels.h"
#include "core/parallel.h"

namespace echolux {
namespace {

constexpr int most_wraps = 1000;
/// libfreenect2 takes c as 3e8 m/s, so its limits stand this much nearer.
constexpr double libfreenect2_scale = speed_of_light_m_s / 3e8;

bool has_sinusoids(const Camera& camera) { return !camera.spad && Demodulator(camera.coding).is_determined; }

bool has_kinect_channels(const Camera& camera) {
    constexpr double frequencies_hz[] = {80e6, 16e6, 120e6};
    if (camera.channels.size() != 9 || !has_sinusoids(camera)) return false;
    for (size_t k = 0; k < 9; ++k) {
        if (std::abs(camera.channels[k].frequency_hz / frequencies_hz[k / 3] - 1) > 1e-6) return false;
    }
    return true;
}

bool has_two_gates(const Camera& camera) {
    const auto& gates = camera.coding.gates;
    const auto holds_pulse = [&](size_t k) {
        return gates[k].close_s - gates[k].open_s >= 0.999999 * camera.coding.pulse_s;
    };
    return (gates.size() == 2 || gates.size() == 3) && gates.size() == camera.channels.size() &&
           !camera.coding.two_taps && gates[0].close_s == gates[1].open_s && holds_pulse(0) && holds_pulse(1) &&
           (gates.size() == 2 || gates[2].open_s > gates[1].close_s || gates[2].close_s <= gates[0].open_s);
}

template <PathFinder (*MakeFinder)(const Camera&)>
Decoder::Function by_pixel(const Camera& camera, FrameGeometry geometry) {
    return decode_by_pixel(std::move(geometry), MakeFinder(camera));
}

double farthest_range_m(const Camera& camera) {
    return most_wraps * speed_of_light_m_s /
           (2 * std::ranges::max(camera.channels, {}, &Channel::frequency_hz).frequency_hz);
}

void read_amplitude_key(const Config& decoder, const Camera& /*camera*/, DecoderOptions& options) {
    options.min_amplitude_dn = decoder.number_or("min_amplitude_dn", 0, {0, 1e18});
}

void read_unwrapping_keys(const Config& decoder, const Camera& camera, DecoderOptions& options) {
    read_amplitude_key(decoder, camera, options);
    options.max_range_m = decoder.number_or("max_range_m", options.max_range_m, {1e-3, farthest_range_m(camera)});
}

void read_kinect_keys(const Config& decoder, const Camera& /*camera*/, DecoderOptions& options) {
    options.min_amplitude_dn = kinect_least_amplitude_dn;
    options.bilateral_filter = decoder.flag_or("bilateral_filter", true);
}

void read_lf2_keys(const Config& decoder, const Camera& camera, DecoderOptions& options) {
    read_kinect_keys(decoder, camera, options);
    options.edge_filter = decoder.flag_or("edge_filter", true);
}

struct DecoderKind {
    std::string_view name;
    Decoder::Function (*make)(const Camera&, FrameGeometry);
    void (*read_keys)(const Config& decoder, const Camera&, DecoderOptions&);
    bool (*accepts)(const Camera&);
    std::string_view needs;  ///< what `accepts` asks for, in words
    double min_z_m = 0, max_z_m = 1e9;
};

constexpr std::string_view kinect_channels = "three phases at each of 80, 16 and 120 MHz, in that order";
constexpr DecoderKind kinds[] = {
    {"phase", by_pixel<make_phase_finder>, read_unwrapping_keys, has_sinusoids,
     "at least three phases at each frequency, or two with two taps"},
    {"lookup", by_pixel<make_lookup_finder>, read_unwrapping_keys, [](const Camera& camera) { return !camera.spad; },
     "type: itof"},
    {"two-gate", by_pixel<make_two_gate_finder>, read_amplitude_key, has_two_gates,
     "one tap, two adjoining gates no shorter than the pulse, and at most one more, apart from them, for ambient "
     "light"},
    {"peak", by_pixel<make_peak_finder>, read_amplitude_key,
     [](const Camera& camera) { return camera.spad.has_value(); }, "type: spad"},
    {"lf2", make_lf2_decoder, read_lf2_keys, has_kinect_channels, kinect_channels, 0.5 * libfreenect2_scale,
     4.5 * libfreenect2_scale},
    {"kde", make_kde_decoder, read_kinect_keys, has_kinect_channels, kinect_channels, 0.5 * libfreenect2_scale,
     18.75 * libfreenect2_scale},
};

const DecoderKind& kind_named(std::string_view name) { return *std::ranges::find(kinds, name, &DecoderKind::name); }

std::string_view usual_decoder(const Camera& camera) {
    if (camera.spad) return "peak";
    if (has_two_gates(camera)) return "two-gate";
    const Coding& coding = camera.coding;
    return coding.stepped && !coding.measured && coding.gates.empty() && has_sinusoids(camera) ? "phase" : "lookup";
}

/// Half the first path at which all the frequencies come back into step, to within a fiftieth of a turn.
double unambiguous_range_m(const Camera& camera) {
    if (camera.spad) return (camera.spad->bins - camera.spad->zero_bin) * camera.spad->bin_width_m() / 2;
    const double lowest_hz = std::ranges::min(camera.channels, {}, &Channel::frequency_hz).frequency_hz;
    const auto mismatch = [&](int periods) {
        double worst = 0;
        for (const Channel& channel : camera.channels) {
            const double cycles = periods * channel.frequency_hz / lowest_hz;
            const bool has_only_begun_to_drift = channel.frequency_hz != lowest_hz && std::lround(cycles) == periods;
            worst = std::max(worst, has_only_begun_to_drift ? 1 : std::abs(std::remainder(cycles, 1)));
        }
        return worst;
    };
    int periods = 1;
    while (periods < most_wraps && mismatch(periods) > std::min(0.02, mismatch(periods + 1)) + 1e-9) {
        ++periods;
    }
    return std::min(periods * speed_of_light_m_s / (2 * lowest_hz), farthest_range_m(camera));
}

}  // namespace

DecoderOptions DecoderOptions::from_config(const Config& decoder, const Camera& camera) {
    const auto type = decoder.find("type");
    const DecoderKind& kind = type ? type->row_of(kinds) : kind_named(usual_decoder(camera));
    if (!kind.accepts(camera)) decoder["type"].fail(fmt::format("{} needs {}", kind.name, kind.needs));
    DecoderOptions options{.type = kind.name, .max_range_m = unambiguous_range_m(camera)};
    options.min_z_m = decoder.number_or("min_z_m", kind.min_z_m, {0, 1e9});
    options.max_z_m = decoder.number_or("max_z_m", kind.max_z_m, {options.min_z_m, 1e9, true});
    kind.read_keys(decoder, camera, options);
    return options;
}

Decoder::Function decode_by_pixel(FrameGeometry geometry, PathFinder find_paths) {
    return [geometry = std::move(geometry), find_paths = std::move(find_paths)](const RawFrame& raw,
                                                                                std::span<float> z_m) {
        parallel_for(geometry.height(), [&](size_t y) {
            const std::span<float> row = z_m.subspan(y * geometry.width(), geometry.width());
            find_paths(geometry.read_row(raw, y), row);
            geometry.z_from_paths(y, row);
            geometry.apply_limits(row);
        });
    };
}

Decoder::Decoder(const Camera& camera, const Lens& lens, const Emitter& emitter)
    : pixels_(lens.pixel_count()), channels_(camera.channels.size()) {
    camera.require_time_of_flight("decoding raw channels");
    require_maps_fit(camera, lens);
    decode_ = kind_named(camera.decoder.type).make(camera, FrameGeometry(camera, lens, emitter));
}

void Decoder::decode(const RawFrame& raw, std::span<float> z_m) const {
    if (std::max(raw.values.size(), raw.counts.size()) != pixels_ * channels_ || z_m.size() != pixels_) {
        throw std::logic_error("the frame is not of the decoder's size");
    }
    decode_(raw, z_m);
}

}  // namespace echolux
