#include "camera_models/tof/shot.h"

#include <stdexcept>

#include "camera_models/tof/optics.h"
#include "camera_models/tof/pixels.h"
#include "camera_models/tof/rows.h"
#include "core/parallel.h"

namespace echolux {
namespace {

constexpr double dark_current_doubling_k = 8;

Settings jittered(const Camera& camera, Settings settings, Jitter jitter) {
    settings.ambient_w_m2 = settings.ambient_w_m2 * jitter.ambient_scale + jitter.extra_ambient_w_m2;
    settings.exposure_s *= jitter.exposure_scale;
    if (!camera.sensor) {  // with no electrons to count, a longer exposure is simply more light
        settings.power_w_sr *= jitter.exposure_scale;
        settings.ambient_w_m2 *= jitter.exposure_scale;
    }
    return settings;
}

/// How one channel turns a signal into electrons.
struct ChannelPlan {
    int channel;
    std::vector<Coding::Term> terms;
    CorrelationRow::Weights output, both_taps;
    RandomKey noise;
};

/// A second camera's light has the same code, but slides past the demodulation at the two clocks' difference.
double interference(const Camera& camera, const Settings& settings, RandomKey key, int channel) {
    if (settings.interference_power == 0) return 0;
    if (camera.spad) return settings.interference_power * camera.spad->bin_width_s * camera.spad->pulse_rate_hz;
    const Correlation& code = camera.coding.correlations[channel];
    const double start = Random(key.with("interference").with(std::llround(code.frequency_hz()))).uniform();
    const auto path_m = [&](double exposures) {
        const double time_s = camera.channels[channel].time_s + exposures * settings.exposure_s;
        return (start + settings.interference_detuning_hz * time_s) * code.period_m();
    };
    return settings.interference_power *
           std::lerp(code.mean(), code.mean_over(path_m(-0.5), path_m(0.5)), settings.contrast);
}

ChannelPlan plan_channel(const Camera& camera, const Settings& settings, RandomKey key, int channel) {
    const double electrons = camera.sensor ? settings.electrons_per_radiance() : 1;
    const double emitted = electrons * settings.power_w_sr, ambient = electrons * settings.ambient_w_m2;
    const double dark = dark_charge_e(settings);
    const Correlation* code = camera.spad ? nullptr : &camera.coding.correlations[channel];
    const double open_share =
        camera.spad ? camera.spad->bin_width_s * camera.spad->pulse_rate_hz : code->ambient_weight();

    ChannelPlan plan{channel, camera.coding.terms_of(channel), {}, {}, key.with("noise").with(channel)};
    for (Coding::Term& term : plan.terms) term.weight *= emitted * settings.contrast;
    plan.output.total = emitted * ((code ? code->mean() : 0) + interference(camera, settings, key, channel));
    plan.output.ambient = ambient * open_share;
    plan.output.constant = camera.spad ? dark * open_share : camera.coding.two_taps ? 0 : dark;
    plan.both_taps.total = emitted * camera.coding.light_share * (1 + settings.interference_power);
    plan.both_taps.ambient = ambient;
    plan.both_taps.constant = 2 * dark;
    return plan;
}

/// One row of a signal, whose pairs of planes are delayed when first asked for.
class DelayedRow {
public:
    DelayedRow(const Coding& coding, const Signal& signal, int y, std::span<const float> extra_path_m)
        : coding_(coding),
          signal_(signal),
          y_(y),
          extra_path_m_(extra_path_m),
          delayed_(Image<float>::unset(extra_path_m.size(), signal.planes())),
          is_ready_(signal.planes()) {}

    std::array<const float*, 2> pair(int wave) {
        const int plane = pair_plane(wave);
        const std::array stored{signal_.row(y_, plane), signal_.row(y_, plane + 1)};
        if (extra_path_m_.empty()) return stored;
        const std::array delayed{delayed_.row(plane), delayed_.row(plane + 1)};
        if (!is_ready_[plane]) delay_pair(coding_.wave_frequency_hz(wave), extra_path_m_, stored, delayed);
        is_ready_[plane] = true;
        return {delayed[0], delayed[1]};
    }

private:
    const Coding& coding_;
    const Signal& signal_;
    int y_;
    std::span<const float> extra_path_m_;
    Image<float> delayed_;
    std::vector<bool> is_ready_;
};

/// `photons` has a row for each bin.
void pile_up_columns(Image<float>& photons, double pulses) {
    std::vector<float> histogram(photons.height());
    for (int x = 0; x < photons.width(); ++x) {
        for (int bin = 0; bin < photons.height(); ++bin) histogram[bin] = photons.at(x, bin);
        pile_up(histogram, pulses);
        for (int bin = 0; bin < photons.height(); ++bin) photons.at(x, bin) = histogram[bin];
    }
}

}  // namespace

double dark_charge_e(const Settings& settings) {
    return settings.dark_current_e_s * settings.exposure_s *
           std::exp2(settings.sensor_rise_k / dark_current_doubling_k);
}

Shot::Shot(const Camera& camera, const Lens& lens, RandomKey key, Jitter jitter)
    : Shot(camera, lens, key, jittered(camera, camera.settings.draw(key.with("camera settings")), jitter)) {}

Shot::Shot(const Camera& camera, const Lens& lens, RandomKey key, const Settings& settings)
    : camera_(camera), lens_(lens), key_(key), settings_(settings) {
    require_maps_fit(camera, lens);
}

void Shot::expose(const Signal& signal, const RawOutput& out, const SignalChange& change,
                  std::optional<int> channel) const {
    if (signal.width() != lens_.width || signal.height() != lens_.height || (channel && camera_.spad)) {
        throw std::logic_error("a signal is exposed in the shot's lens, and a SPAD's all at once");
    }
    if (!spreads_light(settings_)) return expose_pixels(signal, out, change, channel);
    const std::vector<int> planes = planes_of_channel(camera_, channel);
    Signal spread = Signal::unset(signal.width(), signal.height(), signal.planes());
    for (const int plane : planes) std::ranges::copy(signal.plane(plane), spread.row(0, plane));
    change_signal(camera_, change, spread, channel);
    spread_light(settings_, planes, spread);
    expose_pixels(spread, out, {}, channel);
}

void Shot::expose_pixels(const Signal& signal, const RawOutput& out, const SignalChange& change,
                         std::optional<int> channel) const {
    std::vector<ChannelPlan> plans;
    for (int k = 0; k < std::ssize(camera_.channels); ++k) {
        if (k == channel.value_or(k)) plans.push_back(plan_channel(camera_, settings_, key_, k));
    }
    static const Sensor ideal{.shot_noise = false};
    const bool counts_electrons = camera_.sensor.has_value(), two_taps = counts_electrons && camera_.coding.two_taps;
    const Readout readout{camera_.sensor ? *camera_.sensor : ideal, static_cast<float>(settings_.read_noise_e),
                          static_cast<float>(settings_.full_well_e),
                          static_cast<float>(settings_.gain_dn_e * (1 + settings_.tap_mismatch / 2)),
                          static_cast<float>(settings_.gain_dn_e * (1 - settings_.tap_mismatch / 2))};
    const size_t width = lens_.width;

    parallel_for(lens_.height, [&](size_t y) {
        const PixelRow pixels(camera_, settings_, lens_, y, change);
        DelayedRow row(camera_.coding, signal, y, pixels.extra_path_m);
        auto tap_a = Image<float>::unset(width, plans.size()),
             tap_b = Image<float>::unset(two_taps ? width : 0, plans.size());
        const auto charges = [](Image<float>& tap, size_t index) { return std::span(tap.row(index), tap.width()); };
        std::vector<CorrelationRow::Term> terms;
        for (size_t index = 0; index < plans.size(); ++index) {
            const ChannelPlan& plan = plans[index];
            terms.clear();
            for (const Coding::Term& term : plan.terms) terms.push_back({row.pair(term.wave), term.weight});
            correlate_row({signal.row(y, total_plane), signal.row(y, ambient_plane), pixels.gain.data(),
                           pixels.ambient_gain.data(), terms, plan.output, plan.both_taps, counts_electrons},
                          charges(tap_a, index), charges(tap_b, index));
        }
        if (counts_electrons && camera_.spad && camera_.spad->pile_up) {
            pile_up_columns(tap_a, camera_.spad->pulses(settings_.exposure_s));
        }
        for (size_t index = 0; index < plans.size(); ++index) {
            read_out(readout, {charges(tap_a, index), charges(tap_b, index), pixels.offset_dn}, plans[index].noise,
                     y * width, out.part(plans[index].channel * lens_.pixel_count() + y * width, width));
        }
    });
}

}  // namespace echolux
