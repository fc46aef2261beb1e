#include <fmt/core.h>

#include <complex>

#include "camera_models/analysis.h"
#include "camera_models/lenslet/lenslet_imager.h"
#include "core/parallel.h"
#include "tests/camera_models/support.h"

namespace echolux::test {
namespace {

const std::string bare = "type: light_field\nviews: {baseline_m: 1e-3, focus_m: 1}\n";

/// `light` takes a pixel of the views and the view's step from the centre.
Views views_of(const ViewGrid& grid, int width, int height, const std::function<Vec3(Point, Vec2)>& light) {
    Views views{grid, {width, height, grid.count()}};
    for (int view = 0; view < grid.count(); ++view) {
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < width; ++x) views.rgb.at(x, y, view) = light({1.0 * x, 1.0 * y}, grid.step(view));
        }
    }
    return views;
}

Views plain_views(int width, int height, Vec3 colour) {
    return views_of({}, width, height, [=](Point, Vec2) { return colour; });
}

struct Trip {
    Trip(const Camera& camera, const Views& views, uint64_t seed = 0)
        : settings(camera.settings.middle()),
          imager(camera, views.grid, views.rgb.width(), views.rgb.height()),
          clean(imager.width(), imager.height()),
          raw(clean) {
        imager.expose(views, settings, RandomKey(seed), {.clean = clean.values(), .noisy = raw.values()});
    }
    Views decode(const Image<float>& image) const { return imager.decode({image.values()}, settings); }

    Settings settings;
    LensletImager imager;
    Image<float> clean, raw;
};

/// None where two are equally near.
std::optional<Point> nearest(const std::vector<Vec2>& centres, int x, int y) {
    const auto distance = [&](Vec2 at) { return square(at.x - x) + square(at.y - y); };
    std::array<Vec2, 2> two;
    std::ranges::partial_sort_copy(centres, two, {}, distance, distance);
    if (distance(two[1]) - distance(two[0]) < 0.05) return std::nullopt;
    return Point{two[0].x, two[0].y};
}

float largest_difference(const Views& a, const Views& b) {
    float largest = 0;
    for (size_t index = 0; index < a.rgb.values().size(); ++index)
        largest = std::max(largest, max_magnitude(a.rgb[index] - b.rgb[index]));
    return largest;
}

TEST(Lenslets, AMonochromeSquareGridReturnsTheViewsExactly) {
    for_each_simd_target([] {
        for (const auto& [pitch, rows, columns] :
             {std::array{9, 9, 9}, {10, 9, 9}, {7, 1, 5}, {5, 3, 1}, {19, 17, 17}}) {
            Random random{RandomKey(pitch)};
            const Views views =
                views_of({rows, columns}, 37, 18, [&](Point, Vec2) { return Vec3{1, 1, 1} * random.uniform(); });
            const Trip trip(
                camera_from(fmt::format("type: light_field\nviews: {{grid: [1, 3], baseline_m: 1, focus_m: 1}}\n"
                                        "lenslets: {{layout: square, pitch_px: {}}}",
                                        pitch)),
                views);
            EXPECT_EQ(trip.raw.width(), 37 * pitch);
            EXPECT_TRUE(trip.decode(trip.raw) == views) << pitch;
        }
    });
}

// Every interpolation on the way is exact for light that is linear in place and direction.
TEST(Lenslets, APixelSeesItsNearestLensletsPlaceFromItsOwnDirectionThroughItsFilter) {
    const auto light = [](Point at, Vec2 step) {
        return Vec3(1 + 0.02 * at.x + 0.03 * step.x, 2 + 0.01 * at.y - 0.05 * step.y, 3 - 0.02 * at.x + 0.04 * step.y);
    };
    const Views views = views_of({}, 36, 20, light);
    Random random{RandomKey(1)};
    for_each_simd_target([&] {
        for (const std::string pattern : {"rggb", "grbg", "gbrg", "bggr"}) {
            const std::string lenslets = fmt::format(
                "lenslets: {{layout: {}, pitch_px: {}, rotation_rad: {}, row_scale: {}, offset_px: [{}, 1.3]}}\n",
                pattern[0] == 'r' ? "square" : "hexagonal", random.uniform(17, 20), random.uniform(-0.3, 0.3),
                random.uniform(0.97, 1.03), random.uniform(-5, 5));
            SCOPED_TRACE(lenslets);
            const Camera camera = camera_from(fmt::format("{}{}bayer: {{pattern: {}}}", bare, lenslets, pattern));
            const Trip trip(camera, views);
            const Lattice lattice(LensletArray::from_config(Config::parse(lenslets, "")["lenslets"]), 36, 20);
            const std::vector<Vec2> centres = trip.imager.centres_px();
            for (int trial = 0; trial < 2000; ++trial) {
                const int x = 60 + random.below(trip.raw.width() - 120), y = 60 + random.below(trip.raw.height() - 120);
                const std::optional<Point> centre = nearest(centres, x, y);
                if (!centre) continue;
                const Vec3 seen = light(lattice.view_from_sensor(*centre), Vec2(std::clamp(x - centre->x, -5.0, 5.0),
                                                                                std::clamp(y - centre->y, -5.0, 5.0)));
                const char filter = pattern[y % 2 * 2 + x % 2];
                ASSERT_NEAR(trip.raw.at(x, y), filter == 'r' ? seen.x : filter == 'g' ? seen.y : seen.z, 1e-4);
            }
            const Views decoded = trip.decode(trip.raw);
            for (int trial = 0; trial < 2000; ++trial) {
                const int x = 3 + random.below(30), y = 3 + random.below(14), view = random.below(81);
                const Vec2 step = views.grid.step(view);
                const bool is_inner = std::max(std::abs(step.x), std::abs(step.y)) < 3;
                ASSERT_LT(max_magnitude(decoded.rgb.at(x, y, view) - views.rgb.at(x, y, view)),
                          is_inner ? 1e-4 : 0.015);
            }
        }
    });
}

TEST(Lenslets, DecodedViewsKeepTheTrueDisparity) {
    constexpr double disparity_px = 0.3, wave_rad_px = two_pi / 12;
    const Views views = views_of({}, 32, 32, [](Point at, Vec2 step) {
        const float across = std::cos(wave_rad_px * (at.x + disparity_px * step.x));
        const float down = std::cos(wave_rad_px * (at.y + disparity_px * step.y));
        return Vec3{0.9, 1, 0.7} * (0.5F + 0.2F * (across + down));
    });
    for (const auto& [name, pitch_px] : {std::pair{"lytro-illum", 14.29}, {"lytro-f01", 9.93}}) {
        const Trip trip(Camera::load(name), views);
        const Views decoded = trip.decode(trip.clean);
        for (int view = 0; view < 81; ++view) {
            const Vec2 step = views.grid.step(view);
            // Near a micro-image's rim, demosaicing reaches into the next one.
            const double from_rim_px = pitch_px / 2 - std::hypot(step.x, step.y);
            if (from_rim_px < 1) continue;
            const double tolerance_px = from_rim_px > 2 ? 0.02 : 0.1;
            std::complex<double> across, down;
            for (int y = 4; y < 28; ++y) {
                for (int x = 4; x < 28; ++x) {
                    across += std::polar(1.0, -wave_rad_px * x) * static_cast<double>(decoded.rgb.at(x, y, view).y);
                    down += std::polar(1.0, -wave_rad_px * y) * static_cast<double>(decoded.rgb.at(x, y, view).y);
                }
            }
            EXPECT_NEAR(std::arg(across) / wave_rad_px, disparity_px * step.x, tolerance_px) << name << " " << view;
            EXPECT_NEAR(std::arg(down) / wave_rad_px, disparity_px * step.y, tolerance_px) << name << " " << view;
            EXPECT_NEAR(std::abs(across) / (24 * 12), 0.2, 0.02) << name << " " << view;
        }
    }
}

TEST(Lenslets, TheWhiteImageIsADomeThatBecomesACatsEyeOffTheAxis) {
    const Camera camera = camera_from(bare +
                                      "lenslets: {layout: square, pitch_px: 21}\n"
                                      "vignetting: {dome_radius: 0.5, aperture_radius: 0.5, edge_width: 0.1, "
                                      "barrel_radius: 0.6, barrel_shift: 0.4, corner_gain: 0.64}");
    const Trip trip(camera, plain_views(41, 41, {1, 1, 1}));
    const Image<float> white = trip.imager.white(trip.settings);
    constexpr int middle = 430, corner = 10;
    for (int radius = 0; radius < 9; ++radius)
        EXPECT_NEAR(white.at(middle + radius, middle), 1 / (1 + square(radius / 10.5)), 0.005);
    EXPECT_EQ(white.at(middle + 9, middle + 9), 0);
    EXPECT_NEAR(white.at(corner, corner), 0.65, 0.005);
    EXPECT_NEAR(white.at(corner + 5, corner + 5), 0.65 / (1 + 50 / square(10.5)), 0.005);
    EXPECT_EQ(white.at(corner - 5, corner - 5), 0);
    for (size_t pixel = 0; pixel < white.pixel_count(); ++pixel) ASSERT_NEAR(trip.raw[pixel], white[pixel], 1e-5);
}

TEST(Lenslets, DivisionByTheWhiteImageUndoesVignettingAndColourCastAndHighlightsStayWhite) {
    const Camera camera = camera_from("extends: lytro-illum\nvignetting: {aperture_radius: none, barrel_radius: none}");
    const Views views = plain_views(9, 7, {0.8, 0.5, 0.1});
    const Trip trip(camera, views);
    EXPECT_LT(largest_difference(trip.decode(trip.clean), views), 1e-4);
    const Image<float> white = trip.imager.white(trip.settings);
    EXPECT_LT(largest_difference(trip.imager.decode({trip.clean.values()}, trip.settings, white.values()), views),
              1e-4);
    const Trip blinded(camera, plain_views(9, 7, {3, 3, 3}));
    EXPECT_LT(largest_difference(blinded.decode(blinded.raw), plain_views(9, 7, Vec3{1, 1, 1} * (959 / 800.0F))), 1e-4);
}

TEST(Lenslets, EachBayerChannelHasItsOwnNoiseCurve) {
    const Camera camera = camera_from(bare + R"(
lenslets: {layout: hexagonal, pitch_px: 9.5}
bayer: {pattern: gbrg, response: [0.5, 1, 0.9, 0.7], gain: [2, 1, 1.5, 3], read_noise: [1, 2, 3, 4]}
sensor: {white_dn: 800, gain_dn_e: 0.5, read_noise_e: 3, offset_dn: 64, adc: {bits: 10}})");
    const struct {
        int x, y;
        double response, gain_dn_e, read_noise_e;
    } channels[] = {{0, 1, 0.5, 1, 3}, {1, 1, 1, 0.5, 6}, {0, 0, 0.9, 0.75, 9}, {1, 0, 0.7, 1.5, 12}};
    for (const float level : {0.02F, 0.7F}) {
        const Trip trip(camera, plain_views(40, 40, {level, level, level}));
        for (const auto& channel : channels) {
            std::vector<float> values;
            for (int y = channel.y; y < 380; y += 2) {
                for (int x = channel.x; x < 380; x += 2) values.push_back(trip.raw.at(x, y));
            }
            const double signal_dn = 800 * channel.response * level;
            const double variance =
                channel.gain_dn_e * signal_dn + square(channel.gain_dn_e * channel.read_noise_e) + 1 / 12.0;
            EXPECT_NEAR(Moments(values).mean, 64 + signal_dn, 4 * std::sqrt(variance / values.size()));
            EXPECT_NEAR(Moments(values).variance / variance, 1, 4 * std::sqrt(2.0 / values.size()));
        }
    }
}

TEST(Lenslets, NoiseHasThePoissonSkewWithMuchReadNoiseOrNone) {
    for_each_simd_target([] {
        for (const double read_e : {0.0, 1.0, 2.0}) {
            const Camera camera = camera_from(
                fmt::format("{}lenslets: {{layout: square, pitch_px: 9}}\nsensor: {{white_dn: 8, read_noise_e: {}}}",
                            bare, read_e));
            const Trip trip(camera, plain_views(60, 60, {1, 1, 1}));
            const double count = trip.raw.pixel_count(), variance = 8 + read_e * read_e;
            double cubes = 0;
            for (const double value : trip.raw.values()) cubes += square(value - 8) * (value - 8);
            EXPECT_NEAR(Moments(trip.raw.values()).variance / variance, 1, 0.012);
            EXPECT_NEAR(cubes / count, 8, 4 * std::sqrt(17 * std::pow(variance, 3) / count));
        }
    });
}

TEST(Lenslets, TheRawImageDependsOnTheSeedAndNotOnTheThreads) {
    const Camera camera = Camera::load("lytro-f01");
    const Views views = plain_views(40, 20, {0.2, 0.4, 0.6});
    const Trip trip(camera, views);
    limit_threads(1);
    const Trip alone(camera, views);
    const Views decoded = alone.decode(alone.raw);
    limit_threads(0);
    EXPECT_TRUE(alone.raw == trip.raw && decoded == trip.decode(trip.raw));
    EXPECT_FALSE(Trip(camera, views, 1).raw == trip.raw);
}

TEST(LightFieldCameras, HaveTheDevicesSensors) {
    EXPECT_NE(describe(Camera::load("lytro-illum")).find("7728x5368"), std::string::npos);
    EXPECT_NE(describe(Camera::load("lytro-f01")).find("3280x3280"), std::string::npos);
    EXPECT_NE(describe(Camera::load("hci")).find("-8.61 at infinity"), std::string::npos);
    EXPECT_FALSE(camera_from("extends: lytro-illum\nlenslets: none").has_adc());
}

TEST(LightFieldCameras, NameTheCauseOfAMistake) {
    const std::pair<std::string, std::string> mistakes[] = {
        {"extends: hci\nviews: {grid: [8, 9]}", "must be odd"},
        {"extends: hci\nsensor: {white_dn: 100}", "needs lenslets"},
        {"extends: lytro-f01\nviews: {grid: [13, 13]}", "do not fit"},
        {"extends: lytro-f01\nsensor: {exposure_s: 0.01}", "exposure_s: unknown setting"},
        {"extends: lytro-f01\nsensor: {white_dn: none}", "needs white_dn"},
        {"extends: lytro-f01\nsensor: {adc: {bits: 7}}", "below the black level"},
        {"extends: kinect2\nvignetting: 0.5", "for light-field cameras"},
        {"extends: kinect2\nsensor: {white_dn: 100}", "white_dn: unknown setting"}};
    for (const auto& mistake : mistakes) EXPECT_TRUE(is_rejected([&] { camera_from(mistake.first); }, mistake.second));
    const Camera camera = Camera::load("lytro-illum");
    EXPECT_TRUE(is_rejected([&] { LensletImager(camera, {}, 2000, 2000); }, "the limit is"));
    EXPECT_TRUE(is_rejected([&] { LensletImager(camera, {}, 3, 20); }, "too small"));
    EXPECT_TRUE(is_rejected([&] { Decoder(camera, narrow_lens(), {}); }, "time-of-flight"));
    EXPECT_TRUE(is_rejected([&] { Analyzer(camera, 10); }, "time-of-flight"));
}

}  // namespace
}  // namespace echolux::test
