#include "camera_models/files/raw_frames.h"
#include "core/presets.h"
#include "tests/camera_models/support.h"

namespace echolux::test {
namespace {

/// The largest error over a row of pixels on the axis, whose ranges run from `near_m` to `far_m`.
double worst_error_m(const Camera& camera, double near_m, double far_m) {
    const Lens lens = narrow_lens(997, 1);
    const auto range_m = [&](int x) { return std::lerp(near_m, far_m, x / (lens.width - 1.0)); };
    const Light light =
        light_of_returns(lens.width, 1, [&](int x, int) { return SingleReturn{2 * range_m(x), 0.03, 0.1}; });
    const Image<float> z_m = decode(camera, lens, take(camera, lens, light).clean);
    double worst = 0;
    for (int x = 0; x < lens.width; ++x) worst = std::max(worst, std::abs(z_m[x] - range_m(x)));
    return worst;
}

TEST(Kinect2, DecodesADirectWallWithinAMillimetreOnEverySimdTarget) {
    const std::string small = "extends: kinect2\nlens: {size: [51, 42], focal_px: 365, center_px: [200, 150]}\n";
    for (const Camera& camera : {camera_from(small), camera_from(small + "decoder: {type: kde}")}) {
        const Lens lens = camera.lens.value_or(Lens{});
        for_each_simd_target([&] {
            for (const double wall_m : {0.6, 1.25, 1.875, 3.0, 4.4}) {
                const Light light = FlatWall{wall_m}.light(lens, camera.emitter.value_or(Emitter{}));
                const Image<float> z_m = decode(camera, lens, take(camera, lens, light).clean);
                for (const float z : z_m.values()) ASSERT_NEAR(z, wall_m, 1e-3) << camera.decoder.type;
            }
        });
    }
    const Camera camera = Camera::load("kinect2");
    const Lens lens = camera.lens.value_or(Lens{});
    for (const double wall_m : {0.6, 1.0, 2.0, 3.0, 4.4}) {
        const Light light = FlatWall{wall_m}.light(lens, camera.emitter.value_or(Emitter{}));
        const Image<float> z_m = decode(camera, lens, take(camera, lens, light).clean);
        const auto [nearest, farthest] = std::ranges::minmax(z_m.values());
        EXPECT_LT(std::max(farthest - wall_m, wall_m - nearest), 1e-3) << wall_m;
        RecordProperty(fmt::format("worst_mm_at_{}", wall_m),
                       fmt::format("{:.3f}", 1e3 * std::max(farthest - wall_m, wall_m - nearest)));
    }
}

TEST(Kinect2, HasAboutTwoMillimetresOfNoiseAtTwoMetres) {
    const Camera camera = Camera::load("kinect2");
    const Lens lens = camera.lens.value_or(Lens{});
    const Light light = FlatWall{2, 0.5}.light(lens, camera.emitter.value_or(Emitter{}));
    const auto noise_m = [&](const Camera& variant) {
        return std::sqrt(Moments(decode(variant, lens, take(variant, lens, light).raw).values()).variance);
    };
    EXPECT_NEAR(noise_m(camera), 2e-3, 0.25e-3);
    EXPECT_LT(noise_m(camera_from("extends: kinect2\nsensor: {shot_noise: false}")), 0.5 * noise_m(camera));
    RecordProperty("noise_mm", fmt::format("{:.2f}", 1e3 * noise_m(camera)));
}

TEST(Kinect2, AgreesWithLibfreenect2) {
    if (data_folder().empty()) GTEST_SKIP() << "ECHOLUX_DATA is not set";
    const Camera camera = Camera::load("kinect2");
    const std::filesystem::path path = data_folder() / "kinect2/decoded-by-libfreenect2.h5";
    Image<float> raw(512, 424, 9), theirs(512, 424);
    open_raw_frames(path, camera).read(0, raw.values());
    open_images(path, std::array<std::string, 1>{"libfreenect2_z_m"}).read(0, theirs.values());
    for_each_simd_target([&] {
        const Image<float> ours = decode(camera, camera.lens.value_or(Lens{}), raw);
        double same_validity = 0, both = 0, close = 0;
        for (size_t pixel = 0; pixel < ours.pixel_count(); ++pixel) {
            same_validity += (ours[pixel] > 0) == (theirs[pixel] > 0);
            if (ours[pixel] == 0 || theirs[pixel] == 0) continue;
            ++both;
            close += std::abs(ours[pixel] - theirs[pixel] * speed_of_light_m_s / 3e8) < 1e-3;
        }
        EXPECT_GT(same_validity / ours.pixel_count(), 0.9995);
        EXPECT_GT(close / both, 0.999);
        RecordProperty("agreement", fmt::format("{:.5f} {:.5f}", same_validity / ours.pixel_count(), close / both));
    });
}

TEST(Kinect2, KdeUnwrapsADarkFarWallThatLf2Loses) {
    const std::string yaml = "extends: kinect2\nlens: {size: [64, 64], fov_x_deg: 10}\ndecoder: {max_z_m: 18, type: ";
    const auto share_right = [&](const Camera& camera) {
        const Lens lens = camera.lens.value_or(Lens{});
        const Image<float> z_m = decode(camera, lens, take(camera, lens, FlatWall{11, 0.25}.light(lens, {})).raw);
        return std::ranges::count_if(z_m.values(), [](float z) { return std::abs(z - 11) < 0.25; }) / 4096.0;
    };
    EXPECT_GT(share_right(camera_from(yaml + "kde}")), std::max(0.9, share_right(camera_from(yaml + "lf2}")) + 0.2));
}

TEST(Decoders, RecoverEveryRangeOfTheirCodesOnEverySimdTarget) {
    const std::string kinect = "type: itof\nfrequencies_hz: [80e6, 16e6, 120e6]\nphases: 3\ndelay_s: 3e-9\n";
    const std::tuple<std::string, std::string_view, double> cases[] = {
        {kinect, "phase", 18.7},
        {kinect + "decoder: {type: lookup}", "lookup", 18.7},
        {"type: itof\nfrequencies_hz: 20e6\nphases_deg: [0, 90]", "phase", 7.49},
        {"type: itof\nfrequencies_hz: 20e6\nphases_deg: [10, 80, 200]\ntaps: 1\nambient_w_m2: 1", "phase", 7.49},
        {"type: itof\nfrequencies_hz: [80.1675e6, 16.0544e6, 120.444e6]\nphases: 3", "phase", 18.6},
        {"type: itof\nfrequencies_hz: [20e6, 60.0002e6]\nphases: 4\ndecoder: {type: lookup}", "lookup", 7.49},
        {"type: itof\nfrequencies_hz: [100e6, 101e6]\nphases: 4", "phase", 149},
        {"extends: phasor", "phase", 5.1},
        {"extends: phasor\ndecoder: {type: lookup}", "lookup", 5.1},
        {"extends: square\ndecoder: {type: lookup}", "lookup", 9.99},
        {"extends: multi-frequency", "lookup", 9.99},
        {"extends: hamiltonian3", "lookup", 9.99},
        {"extends: hamiltonian4", "lookup", 9.99},
        {"extends: hamiltonian5\ntaps: 2", "lookup", 9.99},
        {"extends: two-gate", "two-gate", 9.9},
        {"extends: two-gate\ndecoder: {type: lookup}", "lookup", 9.9},
    };
    for_each_simd_target([&] {
        for (const auto& [yaml, decoder, far_m] : cases) {
            const Camera camera = camera_from(yaml);
            EXPECT_EQ(camera.decoder.type, decoder) << yaml;
            EXPECT_LT(worst_error_m(camera, 0.05, far_m), 1e-3) << yaml;
        }
    });
}

TEST(Decoders, PhaseShiftingWigglesOnSquareWavesAsTheirHarmonicsPredict) {
    const auto wiggle_rad = [](int phases) {
        const Camera camera =
            camera_from(fmt::format("type: itof\nfrequencies_hz: 20e6\ncode: {{type: square}}\nphases: {}", phases));
        return 2 * worst_error_m(camera, 0.5, 7) * wavenumber_rad_m(20e6);
    };
    EXPECT_NEAR(wiggle_rad(4), 71e-3, 1e-3);
    EXPECT_NEAR(wiggle_rad(3), 19.5e-3, 0.3e-3);
    EXPECT_NEAR(wiggle_rad(5), 4.1e-3, 0.2e-3);
}

TEST(Decoders, GiveUpOnDarkAndSaturatedPixels) {
    for (const std::string_view name : preset_names("cameras")) {
        if (load_preset_or_file("cameras", name).text_or("type", "itof") != "itof") continue;
        const Camera camera = camera_from(
            fmt::format("extends: {}\nsensor: {{full_well_e: 1e4, adc: {{bits: 15, saturated_dn: 32767}}}}", name));
        const Lens lens = narrow_lens();
        const Image<float> dark = decode(camera, lens, take(camera, lens, uniform_light(lens, 4, 0)).clean);
        const Image<float> blinded = decode(camera, lens, take(camera, lens, uniform_light(lens, 4, 1e3)).raw);
        EXPECT_EQ(std::ranges::count(dark.values(), 0), lens.pixel_count()) << name;
        EXPECT_EQ(std::ranges::count(blinded.values(), 0), lens.pixel_count()) << name;
    }
}

TEST(Decoders, FindASpadsPeakThroughPileUp) {
    const Camera camera = camera_from(R"(
        type: spad
        lens: {size: [2, 2], fov_x_deg: 0.1}
        code: {bins: 100, bin_width_s: 1e-10, zero_bin: 5, pulse_rate_hz: 1e7, pulse: [0.02, 0.31, 1, 0.82, 0.45, 0.24]}
        ambient_w_m2: 0.01
        sensor: {exposure_s: 0.01})");
    const Lens zones = camera.lens.value_or(Lens{}), lens = camera.render_lens().value_or(Lens{});
    for (const double range_m : {0.3, 0.305, 0.71, 1.2}) {
        const Frame frame = take(camera, lens, uniform_light(lens, 2 * range_m, 0.2, 0.1));
        EXPECT_NEAR(decode(camera, zones, frame.raw)[0], range_m, 1.2e-3);
    }
    EXPECT_EQ(decode(camera, zones, take(camera, lens, uniform_light(lens, 1, 0, 10)).raw)[0], 0);
}

}  // namespace
}  // namespace echolux::test
