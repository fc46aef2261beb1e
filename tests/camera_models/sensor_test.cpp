#include <numeric>

#include "core/parallel.h"
#include "tests/camera_models/support.h"

namespace echolux::test {
namespace {

constexpr size_t draws = 200'000;
const std::string four_phases = "type: itof\nfrequencies_hz: 20e6\nphases: 4\n";
const double unit_electrons = Settings{}.electrons_per_radiance();
const Lens big = narrow_lens(400, 250);

std::vector<float> read_constant(const Readout& readout, float tap_a_e, std::optional<float> tap_b_e = {},
                                 size_t count = draws) {
    const std::vector<float> a(count, tap_a_e), b(tap_b_e ? count : 0, tap_b_e.value_or(0));
    std::vector<float> values(count);
    read_out(readout, {a, b}, RandomKey(1).with(std::llround(100 * tap_a_e)), 0, {.noisy = values});
    return values;
}

double correlation(std::span<const float> a, std::span<const float> b) {
    const Moments first(a), second(b);
    double sum = 0;
    for (size_t index = 0; index < a.size(); ++index) sum += (a[index] - first.mean) * (b[index] - second.mean);
    return sum / a.size() / std::sqrt(first.variance * second.variance);
}

TEST(Readout, HasPoissonMeanAndVarianceFromOneElectronToFullWellOnEverySimdTarget) {
    const Sensor sensor;
    for_each_simd_target([&] {
        for (const float mean : {0.1F, 1.0F, 5.0F, 11.9F, 12.0F, 40.0F, 400.0F, 700.0F, 3e4F, 98500.0F}) {
            for (const float read_e : {0, 3}) {
                const Moments found(read_constant({sensor, read_e, 1e5F, 0.5F, 0.5F}, mean, mean / 4));
                const double variance_e2 = 1.25 * mean + square(read_e);
                EXPECT_NEAR(2 * found.mean, 0.75 * mean, 4.5 * std::sqrt(variance_e2 / draws)) << mean;
                EXPECT_NEAR(4 * found.variance / variance_e2, 1, 4.5 * std::sqrt((2 + 1 / variance_e2) / draws))
                    << mean;
            }
        }
    });
}

TEST(Readout, CountsFollowPoissonsLaw) {
    for (const double mean : {2.0, 13.0, 100.0}) {
        const std::vector<float> values = read_constant({Sensor{}}, mean);
        double chi_square = 0, cells = 0;
        for (int count = 0; count < 200; ++count) {
            const double expected = draws * std::exp(count * std::log(mean) - mean - std::lgamma(count + 1));
            if (expected < 20) continue;
            chi_square += square(std::ranges::count(values, count) - expected) / expected;
            ++cells;
        }
        EXPECT_LT(chi_square, cells + 4 * std::sqrt(2 * cells)) << mean;
    }
}

TEST(Readout, NormalDrawsHaveTheRightTails) {
    std::vector<float> values(4'000'000);
    draw_normals(RandomKey(5), 0, values);
    for (const double limit : {-4.0, -3.0, -1.0, 0.0, 0.5, 2.0, 3.5}) {
        const double share = std::erfc(-limit / std::numbers::sqrt2) / 2;
        EXPECT_NEAR(std::ranges::count_if(values, [&](float z) { return z < limit; }), share * values.size(),
                    4 * std::sqrt(share * (1 - share) * values.size()));
    }
}

TEST(Readout, ClipsEachTapBeforeSubtracting) {
    const Sensor quiet{.shot_noise = false};
    EXPECT_EQ(read_constant({quiet, 0, 1000}, 5000, 400, 1)[0], 600);
    EXPECT_EQ(read_constant({quiet, 0, 1000}, 5000, 3000, 1)[0], 0);
}

TEST(Readout, CompandsAsTheKinectDoes) {
    Sensor sensor = Camera::load("kinect2").sensor.value_or(Sensor{});
    sensor.shot_noise = false;
    for (const auto& [level, count] :
         {std::pair{255.4F, 255}, {258.7F, 258}, {-259.2F, -260}, {1030, 1032}, {16330, 16320}, {-16400, 32767}}) {
        EXPECT_EQ(read_constant({sensor}, 2e4F + level, 2e4F, 1)[0], count);
    }
    EXPECT_EQ(read_constant({sensor, 0, 1e4F}, 2e4F, 2e4F, 1)[0], 32767);
}

TEST(Shot, NoiseFollowsAllTheLightNotTheDifference) {
    const Camera camera =
        camera_from(four_phases + "ambient_w_m2: 2\nsensor: {read_noise_e: 10, dark_current_e_s: 3e5}");
    const Frame frame = take(camera, big, uniform_light(big, 0, 1000 / unit_electrons, 250 / unit_electrons));
    for (int k = 0; k < 4; ++k) {
        const Moments found(frame.raw.plane(k));
        EXPECT_NEAR(found.mean, 1000 * std::cos(k * pi / 2), 0.7);
        EXPECT_NEAR(found.variance / (1000 + 500 + 2 * 300 + 100), 1, 0.02);
    }
}

TEST(Shot, NoiseIsIndependentBetweenPixelsChannelsAndSamples) {
    const Camera camera = camera_from(four_phases + "sensor: {read_noise_e: 1}");
    for (const double electrons : {4.0, 4000.0}) {
        const Light light = uniform_light(big, 1, electrons / unit_electrons);
        const Image<float> raw = take(camera, big, light, 0).raw, next = take(camera, big, light, 1).raw;
        const std::span<const float> first = raw.plane(0);
        const double limit = 4.5 / std::sqrt(first.size());
        for (const size_t lag : {1, 2, 16, 256, 400, 401}) {
            EXPECT_NEAR(correlation(first.subspan(lag), first.first(first.size() - lag)), 0, limit) << lag;
        }
        for (int k = 1; k < 4; ++k) EXPECT_NEAR(correlation(first, raw.plane(k)), 0, limit);
        EXPECT_NEAR(correlation(first, next.plane(0)), 0, limit);
    }
}

TEST(Shot, IsTheSameForAnyThreadsAnyOrderOfChannelsAndEverySimdTarget) {
    const Camera camera = camera_from(
        "extends: kinect2\nlens: {size: [101, 60], fov_x_deg: 70}\noptics: {scattering: 0.02}\npattern: {delay_s: "
        "1e-11, gain: 0.01}");
    const Lens lens = camera.lens.value_or(Lens{});
    const Light light = light_of_returns(
        101, 60, [](int x, int y) { return SingleReturn{2 + 0.05 * x, std::pow(10, -y / 15.0), 0.1}; });
    const Frame frame = take(camera, lens, light);
    const Image<float> z_m = decode(camera, lens, frame.raw);
    limit_threads(1);
    EXPECT_EQ(take(camera, lens, light).raw, frame.raw);
    EXPECT_EQ(decode(camera, lens, frame.raw), z_m);
    limit_threads(0);

    std::vector<int16_t> counts(frame.raw.values().size());
    for (int k = 8; k >= 0; --k)
        Shot(camera, lens, RandomKey(0)).expose(reduce_light(camera, light, lens), {.counts = counts}, {}, k);
    EXPECT_TRUE(std::ranges::equal(counts, frame.raw.values()));

    for_each_simd_target([&] {
        const Frame other = take(camera, lens, light);
        size_t different = 0;
        for (size_t index = 0; index < counts.size(); ++index) {
            ASSERT_NEAR(other.clean[index], frame.clean[index],
                        1e-5 * 6000 * light.returns.energy[index % lens.pixel_count()] + 1e-3);
            different += other.raw[index] != frame.raw[index];
        }
        EXPECT_LT(different, counts.size() / 500);
    });
}

TEST(Artefacts, TapMismatchLetsAmbientLightThrough) {
    const Lens lens = narrow_lens();
    const Camera camera = camera_from(four_phases + "ambient_w_m2: 1\nsensor: {tap_mismatch: 0.02, offset_dn: 7}");
    EXPECT_NEAR(take(camera, lens, uniform_light(lens, 0, 0, 1e4 / unit_electrons)).clean[0], 7 + 0.02 * 5000, 0.01);
}

TEST(Artefacts, DriftAndPatternsMoveTheDepth) {
    const Light light = uniform_light(big, 4, 1);
    const auto depths = [&](const std::string& yaml, uint64_t seed = 0) {
        const Camera camera = camera_from(four_phases + yaml);
        return decode(camera, big, take(camera, big, light, seed).raw);
    };
    const double m_per_s = speed_of_light_m_s / 2;
    EXPECT_NEAR(
        depths(
            "temperature: {sensor_rise_k: 10, sensor_drift_s_k: 3e-12, emitter_rise_k: 20, emitter_drift_s_k: 1e-12}")
            [0],
        2 + 50e-12 * m_per_s, 1e-5);
    for (const std::string pattern : {"pattern: {delay_s: 1e-10", "pattern: {smooth_delay_s: 1e-10"}) {
        const Image<float> z_m = depths(pattern + "}");
        EXPECT_NEAR(Moments(z_m.values()).mean, 2, 3e-4);
        EXPECT_NEAR(std::sqrt(Moments(z_m.values()).variance) / (1e-10 * m_per_s), 1, 0.01);
        EXPECT_EQ(depths(pattern + "}", 1), z_m);
        EXPECT_NE(depths(pattern + ", seed: 1}"), z_m);
    }
    const Image<float> raw =
        take(camera_from(four_phases + "pattern: {gain: 0.03}"), big, uniform_light(big, 0, 1)).raw;
    EXPECT_NEAR(std::sqrt(Moments(raw.plane(0)).variance), 0.03, 3e-4);
}

TEST(Artefacts, BlurScatteringAndDefocusKeepEnergyAndHaveTheirWidths) {
    const Lens lens = Lens::from_fov(81, 81, 10);
    const Light point =
        light_of_returns(81, 81, [](int x, int y) { return SingleReturn{2, x == 40 && y == 40 ? 1.0 : 0}; });
    const std::string flat_code = "type: itof\nfrequencies_hz: 1e3\nphases: 1\noptics: ";
    const std::pair<std::string, double> cases[] = {
        {"{blur_px: 0.4}", 0.16},
        {"{blur_px: 3}", 9},
        {"{scattering: 0.1, scattering_radius_px: 4}", 1.6},
        {"{scattering: 0.1}", 0.1 * (81 * 81 - 1) / 12},
        {"{aperture_m: 0.03, focus_m: 2}", square(0.03 * lens.fx_px * 0.5 / 4)},
        {"{aperture_m: 0.03, focus_m: 1}", 0}};
    for (const auto& [optics, variance_px2] : cases) {
        const Image<float> raw = take(camera_from(flat_code + optics), lens, point).raw;
        double energy = 0, spread = 0;
        for (int pixel = 0; pixel < 81 * 81; ++pixel)
            energy += raw[pixel], spread += raw[pixel] * square(pixel % 81 - 40);
        EXPECT_NEAR(energy, 1, 1e-3) << optics;
        EXPECT_NEAR(spread, variance_px2, 0.01 * variance_px2) << optics;
    }
}

TEST(Artefacts, ASecondCameraBeatsAsASincAndAddsShotNoise) {
    const Light light = uniform_light(big, 0, 1000 / unit_electrons);
    for (const double detuning_hz : {0.0, 500.0, 1000.0}) {
        const Frame frame =
            take(camera_from(four_phases +
                             fmt::format("sensor: {{}}\ninterference: {{power: 0.5, detuning_hz: {}}}", detuning_hz)),
                 big, light);
        const double half_sweep_rad = pi * detuning_hz * 1e-3 + 1e-9;
        EXPECT_NEAR(std::hypot(frame.clean.at(0, 0, 0) - 1000, frame.clean.at(0, 0, 1)),
                    500 * std::sin(half_sweep_rad) / half_sweep_rad, 0.01);
        EXPECT_NEAR(Moments(frame.raw.plane(1)).variance / 1500, 1, 0.02);
    }
}

TEST(Artefacts, ASpadSeesOnlyEachPulsesFirstPhoton) {
    const Camera camera = camera_from(
        "type: spad\nlens: {size: [1, 1], fov_x_deg: 1}\nambient_w_m2: 1\nsensor: {}\n"
        "code: {bins: 50, bin_width_s: 1e-9, pulse_rate_hz: 1e6}");
    const Lens lens = Lens::from_fov(2, 2, 1);
    const Image<float> counts =
        take(camera, lens, uniform_light(lens, 1, 0, 1e5 / unit_electrons)).clean;  // 0.1 a bin and pulse
    for (const int bin : {0, 7, 49}) EXPECT_NEAR(counts[bin], 1000 * -std::expm1(-0.1) * std::exp(-0.1 * bin), 1e-3);
}

TEST(Settings, RangesAreDrawnForEachSampleAndRecorded) {
    const Camera camera = camera_from(four_phases + "emitter: {power_w_sr: [1, 3]}\ndelay_s: [0, 2e-9]");
    ASSERT_EQ(camera.settings.drawn_names(), (std::vector<std::string>{"delay_s", "emitter.power_w_sr"}));
    const Lens lens = narrow_lens(1, 1);
    std::vector<float> powers;
    for (uint64_t seed = 0; seed < 500; ++seed) {
        const std::vector<double> drawn = camera.settings.drawn_values(Shot(camera, lens, RandomKey(seed)).settings());
        ASSERT_NEAR(take(camera, lens, uniform_light(lens, 0, 1), seed).raw[1],
                    -drawn[1] * std::sin(two_pi * 20e6 * drawn[0]), 1e-5);
        powers.push_back(drawn[1]);
    }
    EXPECT_NEAR(Moments(powers).mean, 2, 0.1);
    EXPECT_NEAR(Moments(powers).variance, 1.0 / 3, 0.05);
}

}  // namespace
}  // namespace echolux::test
