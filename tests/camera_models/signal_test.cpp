#include <numeric>

#include "tests/camera_models/support.h"

namespace echolux::test {
namespace {

const std::string ten_metres = "type: itof\nfrequencies_hz: 14989622.9\n";

/// Each pixel has two returns, and probes with one echo in each histogram.
struct Echoes {
    struct Arrival {
        int layer;
        double path_m, energy;
    };
    Lens lens = narrow_lens(19, 2);
    Light light = uniform_light(narrow_lens(38, 2), 0, 0);
    std::vector<std::vector<Arrival>> arrivals{lens.pixel_count()};

    Echoes() {
        Random random(RandomKey(2));
        light.width = lens.width;
        light.returns.first.resize(lens.pixel_count() + 1);
        for (uint32_t& first : light.returns.first) first *= 2;
        for (int probe = 0; probe < 3; ++probe) {
            light.probes.append(std::array{0.5F}, 7 + 31 * probe);
            light.probes.append(std::array{0.25F}, 90 + 11 * probe);
        }
        for (size_t r = 0; r < light.returns.size(); ++r) {
            const double path_m = light.returns.path_m[r] = random.uniform(1, 25);
            const double response = light.returns.response[r] = random.uniform(0.1, 0.2);
            const int bounces = light.returns.bounces[r] = 1 + (r % 5 == 0), probe = r % 3;
            light.links.probe.push_back(probe);
            light.links.weight.push_back(Links::whole);
            light.links.first[r + 1] = r + 1;
            arrivals[r / 2].push_back({layer_of(bounces), path_m, light.returns.energy[r] = random.uniform(0.2, 0.5)});
            arrivals[r / 2].push_back({layer_of(bounces + 1), path_m + 0.05 * (7 + 31 * probe), 0.5 * response});
            arrivals[r / 2].push_back({later_layer, path_m + 0.05 * (90 + 11 * probe), 0.25 * response});
        }
    }

    /// Against `code(channel, path)` summed over the arrivals, with the layers weighted and every path lengthened.
    void expect_sums(const Camera& camera, const std::function<double(int, double)>& code, float extra_m,
                     double tolerance) const {
        constexpr LayerWeights weights{0.9F, 0.6F, 0.3F};
        const std::vector<float> extra_path_m(lens.pixel_count(), extra_m), gain(lens.pixel_count(), 0.5F);
        Signal changed = mix_layers(reduce_light_by_layer(camera, light, lens), weights);
        change_signal(camera, {extra_path_m, gain}, changed);
        Image<float> fused(lens.width, lens.height, camera.channels.size()), staged = fused;
        const Shot shot(camera, lens, RandomKey(0));
        shot.expose(reduce_light(camera, light, lens, weights), {fused.values()}, {extra_path_m, gain});
        shot.expose(changed, {staged.values()});
        for (int k = 0; k < fused.planes(); ++k) {
            for (size_t pixel = 0; pixel < lens.pixel_count(); ++pixel) {
                double sum = 0;
                for (const auto& [layer, path_m, energy] : arrivals[pixel])
                    sum += 0.5 * weights[layer] * energy * code(k, path_m + extra_m);
                ASSERT_NEAR(fused.plane(k)[pixel], sum, tolerance);
                ASSERT_NEAR(staged.plane(k)[pixel], sum, tolerance);
            }
        }
    }
};

double correlation_at(const std::string& yaml, int channel, double turns) {
    return camera_from(ten_metres + yaml).coding.correlations[channel].at(20 * turns);
}

TEST(Signal, AnIdealCameraSumsCosinesOnEverySimdTarget) {
    const double frequencies_hz[] = {80e6, 16e6, 120e6, 30e6, 50e6};
    const Camera camera =
        camera_from("type: itof\nfrequencies_hz: [80e6, 16e6, 120e6, 30e6, 50e6]\nphases: 3\ninterval_s: 0.002");
    EXPECT_DOUBLE_EQ(camera.channels[0].time_s, -0.014);
    const auto cosine = [&](int k, double path_m) {
        return std::cos(wavenumber_rad_m(frequencies_hz[k / 3]) * path_m + two_pi * (k % 3) / 3);
    };
    for_each_simd_target([&] { Echoes().expect_sums(camera, cosine, 0.7F, 1e-4); });
}

TEST(Signal, ASharpCodeSumsTrianglesOnEverySimdTarget) {
    const Camera camera = camera_from(ten_metres + "phases: 4\ncode: {type: square}");
    ASSERT_TRUE(camera.coding.is_sharp());
    const auto triangle = [](int k, double path_m) {
        return 1 - 4 * std::abs(std::remainder(path_m / 20 + k / 4.0, 1));
    };
    for_each_simd_target([&] { Echoes().expect_sums(camera, triangle, 0.02F, 5e-4); });
}

TEST(Signal, ASpadsZoneIsTheMeanOfItsPixels) {
    const Camera camera = camera_from(
        "type: spad\nlens: {size: [3, 1], fov_x_deg: 14}\nzones: {widths: [5, 4, 5]}\n"
        "code: {bins: 64, bin_width_s: 1e-10, zero_bin: 3, pulse_rate_hz: 1e6, pulse_fwhm_s: 3e-10}");
    const Lens lens = Lens::from_fov(14, 6, 14);
    const Light light =
        light_of_returns(14, 6, [](int x, int) { return SingleReturn{x < 5 ? 0.6 : 1.2, x < 9 ? 1.0 : 0.5}; });
    const Image<float> histograms = take(camera, lens, light).raw;
    for (const auto& [zone, path_m, energy] : {std::tuple{0, 0.6, 1.0}, {1, 1.2, 1.0}, {2, 1.2, 0.5}}) {
        double sum = 0, moment = 0;
        for (int bin = 0; bin < 64; ++bin)
            sum += histograms.at(zone, 0, bin), moment += bin * histograms.at(zone, 0, bin);
        EXPECT_NEAR(sum, energy, 1e-4);
        EXPECT_NEAR(moment / sum, 3 + path_m / (1e-10 * speed_of_light_m_s), 0.126);
    }
    EXPECT_TRUE(is_rejected([&] { take(camera, Lens::from_fov(14, 6, 8), light); }, "outside the rendered field"));
}

TEST(Signal, ASpadCountsLightFromEarlierPulses) {
    const Camera camera = camera_from(
        "type: spad\nlens: {size: [1, 1], fov_x_deg: 1}\n"
        "code: {bins: 125, bin_width_s: 1e-10, zero_bin: 3, pulse_rate_hz: 80e6, pulse_fwhm_s: 3e-10}");
    const double bin_m = 1e-10 * speed_of_light_m_s;
    // The bins fill the period, so light that leaves at one end comes in at the other, and none is lost.
    for (const double delay_bins : {40.3, 121.4, 122.2, 125 + 40.3, 7 * 125 + 122.2}) {
        const Light light = light_of_returns(1, 1, [&](int, int) { return SingleReturn{delay_bins * bin_m, 1}; });
        const Image<float> histogram = take(camera, Lens::from_fov(1, 1, 1), light).raw;
        double sum = 0, moment = 0;
        for (int bin = 0; bin < 125; ++bin)
            sum += histogram[bin], moment += std::remainder(bin - 3 - delay_bins, 125) * histogram[bin];
        EXPECT_NEAR(sum, 1, 1e-4) << delay_bins;
        EXPECT_NEAR(moment, 0, 0.126) << delay_bins;
    }
    const Light distant = light_of_returns(1, 1, [](int, int) { return SingleReturn{4000, 1}; });
    EXPECT_TRUE(is_rejected([&] { take(camera, Lens::from_fov(1, 1, 1), distant); }, "outlasts 1000"));
}

TEST(Codes, MatchTheirClosedForms) {
    for (const double x : {0.0, 0.13, 0.4, 0.77}) {
        const double cosine = std::cos(two_pi * x);
        EXPECT_NEAR(correlation_at("phases: 4\ntaps: 1\ncode: {type: sinusoid}", 0, x), 0.5 + cosine / 4, 1e-6);
        EXPECT_NEAR(correlation_at("phases: 4\ntaps: 1", 0, x), 0.5 + cosine / 2, 1e-6);
        EXPECT_NEAR(correlation_at("phases: 4\ncode: {type: impulse-sinusoid, peak_to_mean_limit: 2}", 0, x),
                    2 / pi * cosine, 1e-6);
        EXPECT_NEAR(correlation_at("phases: 4\ncode: {type: sinusoid, bandwidth_hz: 14989622.9}", 0, x), cosine / 4,
                    1e-6);
        EXPECT_NEAR(correlation_at("phases: 4\ncode: {type: correlations, correlations: [3, 2, 1, 2]}", 0, x),
                    2 + cosine, 1e-6);
        EXPECT_NEAR(correlation_at("code: {type: harmonics, harmonics: [[0, 1], [1, 0, 0, 0, 2]]}", 1, x),
                    1 + 2 * std::sin(2 * two_pi * x), 1e-6);
        EXPECT_NEAR(
            correlation_at("phases: 4\ncode: {type: waveforms, light: [7, 7, 0, 0], demodulation: [1, 0]}", 1, x),
            correlation_at("phases: 4\ncode: {type: square}", 1, x), 1e-4);
    }
    EXPECT_NEAR(correlation_at("phases: 4\ntaps: 1\ncode: {type: square, duty: 0.2}", 0, 0.2), 0.75, 1e-4);
}

TEST(Codes, HamiltonianCyclesVisitEachCornerOnceAlongEdges) {
    for (const auto& [order, slots] : {std::pair{3, 6}, {4, 12}, {5, 30}}) {
        const Camera camera = Camera::load(fmt::format("hamiltonian{}", order));
        std::vector<unsigned> words(slots);
        for (int k = 0; k < order; ++k) {
            EXPECT_NEAR(camera.coding.correlations[k].ambient_weight(), 0.5, 1e-9);
            for (int slot = 0; slot < slots; ++slot) {
                const double value = camera.coding.correlations[k].at(20.0 * slot / slots);
                ASSERT_NEAR(value, std::round(value), 2e-3);
                words[slot] |= std::lround(value) << k;
            }
        }
        for (int slot = 0; slot < slots; ++slot) {
            EXPECT_EQ(std::popcount(words[slot] ^ words[(slot + 1) % slots]), 1);
            EXPECT_EQ(std::ranges::count(words, words[slot]), 1);
            EXPECT_GT(words[slot] % ((1 << order) - 1), 0);
        }
    }
}

TEST(Codes, ACapOnPeakPowerWidensThePulseOrDimsIt) {
    const std::string capped = "taps: 1\ncode: {type: hamiltonian, order: 3, peak_to_mean_limit: 3";
    EXPECT_NEAR(camera_from(ten_metres + capped + "}").coding.correlations[0].mean(), 0.5, 1e-9);
    EXPECT_NEAR(correlation_at(capped + "}", 0, 2.0 / 6), 0.5, 1e-3);
    EXPECT_NEAR(camera_from(ten_metres + capped + ", over_limit: dim}").coding.correlations[0].mean(), 0.25, 1e-9);
}

}  // namespace
}  // namespace echolux::test
