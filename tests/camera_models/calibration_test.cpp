#include "camera_models/calibration/calibration.h"

#include <fmt/ranges.h>

#include "camera_models/analysis.h"
#include "core/presets.h"
#include "tests/camera_models/support.h"

namespace echolux::test {
namespace {

const std::string base_yaml = R"(
type: itof
frequencies_hz: [20e6, 60e6]
phases: 4
lens: {size: [48, 36], fov_x_deg: 60}
emitter: {offset_m: [0.03, 0, 0], power_w_sr: 20}
sensor: {adc: {bits: 16}})";

/// What the base does not know: harmonics, delays, vignetting, power, contrast and the sensor's figures.
const std::string hidden_yaml = R"(
code: {type: square, duty: 0.4, bandwidth_hz: 250e6}
contrast: 0.7
delay_s: 1.7e-9
emitter: {power_w_sr: 33}
optics: {falloff_power: 3}
pattern: {delay_s: 30e-12, smooth_delay_s: 100e-12, gain: 0.02}
sensor: {gain_dn_e: 0.04, read_noise_e: 60, full_well_e: 5e5})";

/// Each row is the mean of a patch of pixels on the axis.
NumberTable simulate_sweep(const Camera& camera, bool by_distance) {
    const Camera patch = camera.changed("pattern: none");
    const Lens lens = narrow_lens(10, 10);
    NumberTable table{"sweep.csv", {by_distance ? "distance_m" : "delay_s"}, {{}}};
    table.names.resize(1 + camera.channels.size(), "channel");
    table.columns.resize(table.names.size());
    for (int row = 0; row < 250; ++row) {
        const double path_m = 3 + 0.07 * row;
        table.columns[0].push_back(by_distance ? path_m / 2 : path_m / speed_of_light_m_s);
        const Frame frame =
            take(patch, lens, uniform_light(lens, path_m, by_distance ? 0.5 / square(path_m) : 0.05), row);
        for (int k = 0; k < frame.raw.planes(); ++k) table.columns[1 + k].push_back(Moments(frame.raw.plane(k)).mean);
    }
    return table;
}

/// At no path and no phase, all the light of a camera with full contrast is in one tap.
NumberTable simulate_photon_transfer(const Camera& camera) {
    const Camera one_tap = camera.changed("code: {type: impulse-sinusoid}\ncontrast: 1\ndelay_s: 0\npattern: none");
    const Lens lens = narrow_lens(200, 100);
    NumberTable table{"transfer.csv", {"mean_dn", "var_dn2"}, {{}, {}}};
    for (int row = 0; row < 30; ++row) {
        const Moments found(take(one_tap, lens, uniform_light(lens, 0, 2.5e-4 * row * row), row).raw.plane(0));
        table.columns[0].push_back(found.mean);
        table.columns[1].push_back(found.variance);
    }
    return table;
}

Frames simulate_wall(const Camera& camera, const WallFacts& facts, FlatWall wall) {
    return {40, static_cast<int>(camera.channels.size()), facts.lens.width, facts.lens.height,
            [=](size_t frame, std::span<float> values) {
                std::ranges::copy(take(camera, facts.lens, wall.light(facts.lens, facts.emitter), frame).raw.values(),
                                  values.begin());
            }};
}

TEST(Calibration, PredictsAHiddenCamerasDepthAndNoise) {
    const Camera base = camera_from(base_yaml);
    WallFacts facts{base.lens.value_or(Lens{}), base.emitter.value_or(Emitter{}), {48, 36}, 0.6};
    const Lens& lens = facts.lens;
    std::ranges::fill(facts.z_m.values(), 1.5);
    for (const bool by_distance : {false, true}) {
        const Camera hidden = base.changed(hidden_yaml + (by_distance ? "\nfrequencies_hz: [20.07e6, 60.21e6]" : ""));
        Camera found = calibrate_noise(base, simulate_photon_transfer(hidden)).camera;
        found = calibrate_sweep(found, simulate_sweep(hidden, by_distance)).camera;
        found = camera_from(
            calibrate_flat_field(found, "wall", simulate_wall(hidden, facts, {1.5, 0.6}), facts).camera.yaml);
        EXPECT_NEAR(found.channels[7].frequency_hz / hidden.channels[7].frequency_hz, 1, 3e-5);
        EXPECT_NEAR(found.settings.low.gain_dn_e, 0.04, 0.0004);
        EXPECT_NEAR(found.settings.low.full_well_e, 5e5, 4e4);

        double worst_mm = 0, worst_noise = 0;
        for (const double wall_m : {1.1, 2.3, 3.7, 5.2}) {
            const Light light = FlatWall{wall_m, 0.4}.light(lens, facts.emitter);
            // Both go through the base's decoder, which knows none of the errors.
            const auto depths = [&](const Camera& camera) {
                return decode(base, lens, take(camera, lens, light).clean);
            };
            const Image<float> real_m = depths(hidden), predicted_m = depths(found);
            const Image<float> corrected_m = decode(found, lens, take(hidden, lens, light).clean);
            for (size_t pixel = 0; pixel < lens.pixel_count(); ++pixel) {
                worst_mm = std::max({worst_mm, 1e3 * std::abs(predicted_m[pixel] - real_m[pixel]),
                                     1e3 * std::abs(corrected_m[pixel] - wall_m)});
            }
            const auto noise_m = [&](const Camera& camera, const Image<float>& clean_m, uint64_t first_seed) {
                std::vector<float> errors_m;
                for (uint64_t seed = first_seed; seed < first_seed + 20; ++seed) {
                    std::ranges::transform(decode(base, lens, take(camera, lens, light, seed).raw).values(),
                                           clean_m.values(), std::back_inserter(errors_m), std::minus());
                }
                return std::sqrt(Moments(errors_m).variance);
            };
            worst_noise =
                std::max(worst_noise, std::abs(noise_m(found, predicted_m, 100) / noise_m(hidden, real_m, 200) - 1));
        }
        EXPECT_LT(worst_mm, 1);
        EXPECT_LT(worst_noise, 0.05);
        RecordProperty(by_distance ? "distance_sweep" : "delay_sweep",
                       fmt::format("{:.2f} mm, {:.1f}%", worst_mm, 100 * worst_noise));
    }
}

TEST(Calibration, FitsATiltedWallOfUnknownPlace) {
    const Camera base = camera_from(base_yaml + "\nambient_w_m2: 0.1").changed("sensor: {gain_dn_e: 0.04}");
    const WallFacts facts{base.lens.value_or(Lens{}), base.emitter.value_or(Emitter{})};
    const Frames frames =
        simulate_wall(base.changed("optics: {falloff_power: 4}"), facts, {1.2, 0.3, normalized(Vec3d{0.2, -0.1, 1})});
    const Camera found = calibrate_flat_field(base, "wall", frames, facts).camera;
    for (const int x : {0, 20, 47}) {
        EXPECT_NEAR(found.vignetting_map.at(x, 3), std::pow(facts.lens.ray(x, 3).z, 4), 0.01);
        EXPECT_NEAR(found.delay_map_m.at(x, 3), 0, 2e-3);
    }
}

TEST(Calibration, KeepsASweepsOffsetAndHarmonicsButNotItsNoise) {
    const auto shape = [](double turns) {
        return 300 + 1000 * std::cos(two_pi * turns + 0.4) + 40 * std::sin(5 * two_pi * turns);
    };
    NumberTable table{"sweep.csv", {"delay_s", "a"}, {{}, {}}};
    Random random(RandomKey(4));
    for (int row = 0; row < 100; ++row) {
        table.columns[0].push_back(random.uniform(0, 120e-9));
        table.columns[1].push_back(shape(table.columns[0].back() * 20e6) + random.normal());
    }
    const Coding coding =
        calibrate_sweep(camera_from("type: itof\nfrequencies_hz: 20e6\nphases: 1"), table).camera.coding;
    EXPECT_EQ(coding.wave_frequencies_hz, (std::vector{20e6, 100e6}));
    const Correlation& code = coding.correlations[0];
    for (const double turns : {0.3, 0.55, 7.8})
        EXPECT_NEAR(code.at(turns * code.period_m()) / code.at(0) * shape(0), shape(turns), 1.5);
}

TEST(Calibration, FindsTheGainAndReadNoiseOfARealSensor) {
    if (data_folder().empty()) GTEST_SKIP() << "ECHOLUX_DATA is not set";
    const NumberTable table = NumberTable::load(data_folder() / "emva1288-ptc/ccd12_photon_transfer.csv");
    const Settings found = calibrate_noise(Camera::load("kinect2"), table).camera.settings.low;
    EXPECT_NEAR(found.gain_dn_e / 0.280, 1, 0.02);
    EXPECT_NEAR(found.read_noise_e / 10.9, 1, 0.05);
    RecordProperty("real_sensor", fmt::format("{} DN/e-, {} e-", found.gain_dn_e, found.read_noise_e));
}

TEST(Calibration, ReproducesATableOfNoiseSamples) {
    NumberTable table{"noise.txt"};
    Random random(RandomKey(6));
    for (int level = -500; level <= 500; ++level) {
        for (double& sample : table.columns.emplace_back(200))
            sample = 500 + level + (2 + std::abs(level) / 100.0) * random.normal();
    }
    const Camera camera = calibrate_noise(camera_from("type: itof\nfrequencies_hz: 20e6\nphases: 4"), table).camera;
    const Lens lens = narrow_lens(200, 100);
    const Frame frame = take(camera, lens, uniform_light(lens, 0, 400 / Settings{}.electrons_per_radiance()));
    for (const auto& [channel, sigma] : {std::pair{0, 6.0}, {1, 2.0}, {2, 6.0}}) {
        EXPECT_NEAR(std::sqrt(Moments(frame.raw.plane(channel)).variance) / sigma, 1, 0.05);
    }
}

/// ToFSim's setting: 10^source and 10^ambient photons a second, of which 1e-4 return in 0.1 s, at any range.
struct TofSim {
    Camera camera;
    int source, ambient;

    double electrons(int exponent) const { return std::pow(10, exponent) * 1e-5 / camera.channels.size(); }

    Conditions conditions(double range_m) const {
        const Settings settings = camera.settings.middle();
        const double unit = pi / settings.electrons_per_radiance();
        const double albedo = electrons(source) * unit * square(range_m) / settings.power_w_sr;
        return {range_m, albedo, electrons(ambient) * unit / albedo, settings.exposure_s};
    }

    /// ToFSim clips each noisy reading to the range from no light to all the light, so the test does too.
    double circular_error_mm() const {
        const Lens lens = narrow_lens(50, 2000);
        const Light light = light_of_returns(50, 2000, [&](int x, int) {
            const double unit = camera.settings.middle().electrons_per_radiance();
            return SingleReturn{0.4 * x, electrons(source) / unit, electrons(ambient) / unit};
        });
        Image<float> raw = take(camera.changed("emitter: {power_w_sr: 1}\nambient_w_m2: 1"), lens, light).raw;
        for (float& value : raw.values()) value = std::clamp<double>(value, 0, electrons(source) + electrons(ambient));
        const Image<float> z_m = decode(camera, lens, raw);
        double sum = 0;
        for (int pixel = 0; pixel < 100'000; ++pixel)
            sum += std::abs(std::remainder(z_m[pixel] - 0.2 * (pixel % 50), 10));
        return sum / 100;
    }

    double analysed_mm(double Performance::* member, double shift_m = 0) const {
        const Analyzer analyzer(camera, 1024);
        double sum = 0;
        for (int step = 1; step <= 50; ++step)
            sum += analyzer.measure(conditions(0.2 * step + shift_m), RandomKey(step)).*member;
        return 1e3 * sum / 50;
    }
};

TEST(Analysis, ReproducesTofSimsErrorsAndTheirBounds) {
    constexpr double off_corners_m = -0.01;  // at a code's corner there is no slope to bound
    const std::pair<std::string, std::array<double, 4>> references[] = {
        {"sinusoid", {58.4, 77.4, 378.8, 96.4}},         {"square", {37.2, 49.3, 236.8, 61.2}},
        {"multi-frequency", {15.15, 19.9, 490.5, 24.8}}, {"hamiltonian3", {19.7, 31.1, 139.7, 39.0}},
        {"hamiltonian4", {11.6, 17.5, 87.9, 21.7}},      {"hamiltonian5", {5.01, 7.55, 44.3, 9.58}},
        {"impulse-sinusoid", {29.2, 38.5, 182.9, 47.3}}};
    for (const auto& [preset, reference_mm] : references) {
        const Camera camera = Camera::load(preset);
        const TofSim bright{camera, 9, 9};
        const std::array found_mm{TofSim{camera, 9, 6}.circular_error_mm(), bright.circular_error_mm(),
                                  TofSim{camera, 8, 8}.circular_error_mm(),
                                  bright.analysed_mm(&Performance::bound_m, off_corners_m)};
        for (size_t column = 0; column < 4; ++column)
            EXPECT_NEAR(found_mm[column] / reference_mm[column], 1, 0.03) << preset << " " << column;
        EXPECT_NEAR(bright.analysed_mm(&Performance::mean_error_m) / reference_mm[1], 1, 0.03) << preset;
        const double precision_mm = bright.analysed_mm(&Performance::precision_m, off_corners_m);
        EXPECT_NEAR(precision_mm / found_mm[3], 1, 0.1) << preset;
        RecordProperty(preset, fmt::format("{:.4g}, precision {:.4g}", fmt::join(found_mm, ", "), precision_mm));
    }
}

TEST(Analysis, CountsSaturationAndWrongUnwrapping) {
    const Analyzer analyzer(Camera::load("azure-kinect"), 1000);
    const auto measure = [&](double range_m, double albedo) {
        return analyzer.measure({range_m, albedo, 0.01, 125e-6}, RandomKey(0));
    };
    EXPECT_EQ(measure(0.2, 1).saturated_share, 1);
    EXPECT_EQ(measure(0.2, 1).undecoded_share, 1);
    EXPECT_EQ(measure(9, 1).wrongly_unwrapped_share, 1);
    const Performance good = measure(1.5, 0.5);
    EXPECT_EQ(good.saturated_share + good.undecoded_share + good.wrongly_unwrapped_share, 0);
    EXPECT_NEAR(good.precision_m / good.bound_m, 1, 0.1);
}

TEST(CameraFiles, EveryPresetNamesItsSourcesAndReloadsFromItsResolvedText) {
    for (const std::string_view name : preset_names("cameras")) {
        const Camera camera = Camera::load(name);
        EXPECT_EQ(describe(camera).find("no source given"), std::string::npos) << describe(camera);
        EXPECT_EQ(camera_from(camera.yaml).yaml, camera.yaml);
    }
    const std::string changed =
        describe(camera_from("extends: kinect2\nlens: {size: [8, 8], fov_x_deg: 9}\nfrequencies_hz: 5e7"));
    EXPECT_EQ(changed.find("factory"), std::string::npos) << changed;
    EXPECT_NE(changed.find("The phase decoder reaches 3.00 m"), std::string::npos) << changed;
}

TEST(CameraFiles, CarryTheTablesThatTheyName) {
    const Scratch scratch;
    scratch.write("light.csv", "light\n0,5\n0,5\n0\n0\n");
    scratch.write(
        "base.yaml",
        "type: itof\nfrequencies_hz: 2e7\nphases: 4\ncode: {type: waveforms, light: light.csv, demodulation: [1, 0]}");
    const Camera camera = camera_from(Camera::load(scratch.write("top.yaml", "extends: base.yaml").string()).yaml);
    EXPECT_NEAR(camera.coding.correlations[0].at(0), 1, 1e-3);
    EXPECT_TRUE(
        is_rejected([&] { Camera::load(scratch.write("loop.yaml", "extends: loop.yaml").string()); }, "circle"));
}

TEST(CameraFiles, NameTheCauseOfAMistake) {
    const std::pair<std::string, std::string> mistakes[] = {
        {"extends: kinect2\nsensor: {exposure_ms: 1}",
         "camera.yaml:2:10: exposure_ms: unknown setting; did you mean exposure_s?"},
        {"extends: kinect", "did you mean kinect2?"},
        {"extends: kinect2\ncontrast: [0.9, 0.5]", "[lowest, highest]"},
        {"extends: kinect2\ncode: {type: hamiltonian, order: 4}", "set phases: 4"},
        {"extends: deeptof\ndecoder: {type: lf2}", "80, 16 and 120 MHz"},
        {"type: itof\nfrequencies_hz: [80, 16]\nphases: 3", "at least 1000"},
        {"type: itof\nfrequencies_hz: 2e7", "phases is missing"}};
    for (const auto& mistake : mistakes) EXPECT_TRUE(is_rejected([&] { camera_from(mistake.first); }, mistake.second));
}

}  // namespace
}  // namespace echolux::test
