// Decoders for pulses: two gates, and the peak of a SPAD's histogram.
#include <numeric>

#include "camera_models/decoders/kinds.h"

namespace echolux {
namespace {

class PeakFinder {
public:
    explicit PeakFinder(const Camera& camera)
        : spad_(camera.spad.value_or(Spad{})),
          settings_(camera.settings.middle()),
          counts_photons_(camera.sensor),
          least_height_(camera.decoder.min_amplitude_dn / settings_.gain_dn_e) {
        int width = 1;
        while (width < spad_.bins && spad_.pulse_share(width) > spad_.pulse_share(0) / 2) ++width;
        reach_ = 2 * width;
        templates_ = Image<float>(2 * reach_ + 1, reach_ * steps_per_bin + 1);
        for (int step = 0; step < templates_.height(); ++step) {
            for (int bin = -reach_; bin <= reach_; ++bin)
                templates_.at(bin + reach_, step) = spad_.pulse_share(bin - shift_bins(step));
        }
    }

    void operator()(const Image<float>& channels, std::span<float> path_m) const {
        std::vector<float> photons(spad_.bins);
        for (size_t x = 0; x < path_m.size(); ++x) {
            for (int bin = 0; bin < spad_.bins; ++bin) photons[bin] = channels.at(x, bin) / settings_.gain_dn_e;
            path_m[x] = std::isfinite(std::reduce(photons.begin(), photons.end())) ? find_path_m(photons) : 0;
        }
    }

private:
    static constexpr int steps_per_bin = 16;

    double shift_bins(double step) const { return step / steps_per_bin - reach_ / 2.0; }

    /// Fits the pulse's own shape around the highest bin, so that a lopsided pulse leaves no bias.
    double find_path_m(std::vector<float>& photons) const {
        if (counts_photons_ && spad_.pile_up) undo_pile_up(photons, spad_.pulses(settings_.exposure_s));
        const double background = quantile(photons, 0.5);
        const int peak = std::ranges::max_element(photons) - photons.begin();
        const double noise = counts_photons_ ? std::sqrt(std::max(background, 0.0) + 1) : 0;
        if (photons[peak] - background <= std::max(5 * noise, least_height_)) return 0;
        std::vector<double> scores;
        for (int step = 0; step < templates_.height(); ++step) {
            double match = 0, norm = 1e-30;
            for (int bin = std::max(peak - reach_, 0); bin <= std::min(peak + reach_, spad_.bins - 1); ++bin) {
                const double share = templates_.at(bin - peak + reach_, step);
                match += share * (photons[bin] - background);
                norm += square(share);
            }
            scores.push_back(match / std::sqrt(norm));
        }
        const auto best = std::max_element(scores.begin() + 1, scores.end() - 1);
        const double bend = 2 * best[0] - best[-1] - best[1];
        const double step =
            (best - scores.begin()) + (bend > 0 ? std::clamp((best[1] - best[-1]) / (2 * bend), -1.0, 1.0) : 0);
        return (peak + shift_bins(step) - spad_.zero_bin) * spad_.bin_width_m();
    }

    Spad spad_;
    Settings settings_;
    bool counts_photons_;
    double least_height_;
    int reach_ = 0;
    Image<float> templates_;  ///< a row for each shift of the pulse
};

}  // namespace

PathFinder make_peak_finder(const Camera& camera) { return PeakFinder(camera); }

PathFinder make_two_gate_finder(const Camera& camera) {
    const std::vector<Coding::Gate>& gates = camera.coding.gates;
    std::array<float, 2> ambient_shares{};
    for (size_t k = 0; k < 2 && gates.size() == 3; ++k) {
        ambient_shares[k] = (gates[k].close_s - gates[k].open_s) / (gates[2].close_s - gates[2].open_s);
    }
    const float pulse_m = camera.coding.pulse_s * speed_of_light_m_s, least = camera.decoder.min_amplitude_dn;
    const float start_m = (gates[0].close_s - camera.settings.middle().delay_s) * speed_of_light_m_s - pulse_m;
    return [=](const Image<float>& channels, std::span<float> path_m) {
        for (size_t x = 0; x < path_m.size(); ++x) {
            const float ambient = channels.at(x, channels.height() - 1);
            const float early = channels.at(x, 0) - ambient_shares[0] * ambient,
                        late = channels.at(x, 1) - ambient_shares[1] * ambient;
            // A pulse that misses the first gate could have come at any later time.
            const bool straddles = early > 1e-4F * late && late > -early / 2 && early + late > least;
            path_m[x] = straddles ? start_m + pulse_m * late / (early + late) : 0;
        }
    };
}

}  // namespace echolux
