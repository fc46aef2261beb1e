#include "renderer/scattering.h"

#include <numeric>
#include <set>

#include "renderer/blend_weights.h"
#include "renderer/specular.h"
#include "tests/renderer/rendering.h"

namespace echolux::test {
namespace {

const Vec3 normal = normalized(Vec3{1, 2, -2});

Incidence seen_from(float cosine) { return {normal, Frame(normal).from_local(at_height(Spin::from(0.3F, 0), cosine))}; }

/// Calls `check(scatterer, incidence)` for every material, at a few roughnesses and angles.
template <typename Check>
void for_each_material(bool is_specular, Check check) {
    for (const MaterialKind& kind : material_kinds) {
        for (const float roughness : {0.15F, 0.6F}) {
            const Scatterer scatterer({.type = kind.type, .roughness = roughness});
            if (scatterer.is_specular() != is_specular) continue;
            for (const float cosine : {0.95F, 0.3F}) {
                SCOPED_TRACE(fmt::format("{}, roughness {}, cosine {}", kind.name, roughness, cosine));
                check(scatterer, seen_from(cosine));
            }
        }
    }
}

/// Calls `visit(direction, solid angle)` on an even grid over the hemisphere.
template <typename Visit>
void over_hemisphere(int steps, Visit visit) {
    const Frame frame(normal);
    for (int i = 0; i < steps; ++i) {
        for (int j = 0; j < steps; ++j) {
            const float turn = (i + 0.5F) / steps, angle_rad = (j + 0.5F) / steps * pi_f / 2;
            visit(frame.from_local(at_height(Spin::from(turn, 0), std::cos(angle_rad))),
                  square(pi / steps) * std::sin(angle_rad));
        }
    }
}

/// How many standard deviations the statistic is above its mean (Wilson and Hilferty), with sparse cells pooled.
double chi_square_z(const std::vector<double>& observed, const std::vector<double>& expected) {
    double statistic = 0, cells = 0, pooled_observed = 0, pooled_expected = 0;
    for (size_t cell = 0; cell < expected.size(); ++cell) {
        pooled_observed += observed[cell];
        pooled_expected += expected[cell];
        if (pooled_expected < 10) continue;
        statistic += square(pooled_observed - pooled_expected) / pooled_expected;
        ++cells;
        pooled_observed = pooled_expected = 0;
    }
    const double variance = 2 / (9 * (cells - 1));
    return (std::cbrt(statistic / (cells - 1)) - 1 + variance) / std::sqrt(variance);
}

TEST(Scattering, SamplersFollowTheirDensities) {
    constexpr int side = 12, samples = 100'000;
    const auto cell_of = [](Vec3 direction) {
        const Vec3 local = Frame(normal).to_local(direction);
        if (local.z <= 0) return side * side;
        const auto step = [](double fraction) { return std::min(static_cast<int>(fraction * side), side - 1); };
        return step(std::atan2(local.y, local.x) / two_pi + 0.5) * side +
               step(std::acos(std::min(local.z, 1.0F)) / (pi / 2));
    };
    for_each_material(false, [&](const Scatterer& scatterer, Incidence at) {
        std::vector<double> observed(side * side + 1), expected(side * side + 1);
        Random random(RandomKey(7));
        for (int i = 0; i < samples; ++i) ++observed[cell_of(scatterer.sample(at, Spin::draw(random)).to_light)];
        expected.back() = samples;
        over_hemisphere(20 * side, [&](Vec3 direction, double sr) {
            const double hits = samples * sr * scatterer.evaluate(at, direction).density;
            expected[cell_of(direction)] += hits;
            expected.back() -= hits;
        });
        EXPECT_LT(chi_square_z(observed, expected), 3.7);
    });
}

TEST(Scattering, NoSurfaceMakesEnergyAndWhitePlasticKeepsItAll) {
    for_each_material(false, [](const Scatterer& scatterer, Incidence at) {
        double reflected = 0, tabulated = 0;
        over_hemisphere(240, [&](Vec3 direction, double sr) {
            reflected += sr * scatterer.evaluate(at, direction).reflectance.of(1.0F);
        });
        for (const Lobes lobe : {Lobes::base, Lobes::gloss})
            tabulated += scatterer.has(lobe) ? scatterer.albedo(at, lobe).of(1.0F) : 0;
        EXPECT_NEAR(tabulated, reflected, 0.006);
        EXPECT_LT(reflected, 1.003);
        // Rough facets lose the light that would bounce among them.
        EXPECT_GT(reflected, scatterer.has(Lobes::base) ? 0.997 : scatterer.roughness() < 0.2F ? 0.88 : 0.55);
    });
}

TEST(Scattering, LightAndViewerCanSwapPlaces) {
    for_each_material(false, [](const Scatterer& scatterer, Incidence at) {
        Random random(RandomKey(2));
        for (int i = 0; i < 50; ++i) {
            const Vec3 light = Frame(normal).from_local(cosine_direction(Spin::draw(random)));
            const float forward = scatterer.evaluate(at, light).reflectance.of(0.4F) / dot(normal, light);
            const float backward =
                scatterer.evaluate({normal, light}, at.to_viewer).reflectance.of(0.4F) / dot(normal, at.to_viewer);
            EXPECT_NEAR(forward / backward, 1, 1e-3);
        }
    });
}

TEST(Scattering, GlossPeaksAtTheMirrorDirectionAndARetroreflectorAtTheSource) {
    // Head on, GGX gives D / 4 = 1 / (4 pi alpha^2), and a coat of index 1.5 reflects 4% of that.
    const Scatterer plastic({.type = MaterialType::plastic, .roughness = 0.1F});
    EXPECT_NEAR(plastic.evaluate({normal, normal}, normal, Lobes::gloss).reflectance.of(0.5F), 0.04 / (0.04 * pi),
                1e-4);
    const Incidence at = seen_from(0.6F);
    const auto back_over_forward = [&](MaterialType type) {
        const Scatterer scatterer({.type = type, .roughness = 0.05F});
        return scatterer.evaluate(at, at.to_viewer).reflectance.of(1.0F) /
               scatterer.evaluate(at, reflect(-at.to_viewer, normal)).reflectance.of(1.0F);
    };
    EXPECT_LT(back_over_forward(MaterialType::metal), 1e-4);
    EXPECT_GT(back_over_forward(MaterialType::retroreflector), 1e4);
}

TEST(Scattering, SmoothSurfacesKeepAllEnergyAndAreSampledByShare) {
    for_each_material(true, [](const Scatterer& scatterer, Incidence at) {
        const auto [reflected, transmitted] = scatterer.branches(at, 1);
        EXPECT_NEAR(reflected.share.of(1.0F) + (transmitted ? transmitted->share.of(1.0F) : 0), 1, 1e-6);
        const Prop prop{.scatterer = &scatterer};
        const SurfacePoint point{.prop = &prop, .face_normal = normal, .normal = normal, .to_viewer = at.to_viewer};
        constexpr int samples = 20'000;
        Random random(RandomKey(4));
        std::vector<double> observed(2);
        for (int i = 0; i < samples; ++i) {
            const auto [branch, weight] = choose_branch(point, 1, random.uniform());
            ++observed[branch.kind == SpecularBranch::Kind::reflected ? 0 : 1];
            ASSERT_NEAR(weight.of(1.0F), 1, 1e-5);
        }
        const double share = reflected.share.of(1.0F);
        if (transmitted) {
            EXPECT_LT(chi_square_z(observed, {samples * share, samples * (1 - share)}), 3.7);
        }
    });
}

TEST(Scattering, GlassObeysSnellAndFresnel) {
    const Scatterer glass({.type = MaterialType::glass}), pane({.type = MaterialType::thin_glass});
    EXPECT_NEAR(glass.branches({normal, normal}, 1).reflected.share.white, 0.04, 1e-6);
    EXPECT_NEAR(pane.branches({normal, normal}, 1).reflected.share.white, 0.08 / 1.04, 1e-6);
    // At Brewster's angle only one polarisation reflects, and the two branches are perpendicular.
    const auto [reflected, transmitted] = glass.branches(seen_from(std::cos(std::atan(1.5F))), 1);
    EXPECT_NEAR(reflected.share.white, square(1.25 / 3.25) / 2, 1e-5);
    EXPECT_NEAR(dot(reflected.travel, transmitted.value_or(reflected).travel), 0, 1e-5);
    EXPECT_FALSE(glass.branches(seen_from(0.74F), 1.5F).transmitted);  // the critical cosine is 0.745
    EXPECT_TRUE(glass.branches(seen_from(0.75F), 1.5F).transmitted);
}

TEST(Sobol, AlignedRunsAreStratifiedAndTheSameOnEverySimdTarget) {
    const Image<float> points = sobol_points(RandomKey(9), 512, 256, sobol_dimensions);
    for_each_simd_target([&] { EXPECT_TRUE(sobol_points(RandomKey(9), 512, 256, sobol_dimensions) == points); });
    const auto cells_hit = [&](int first, int columns, int second, int rows) {
        std::set<std::pair<int, int>> cells;
        for (int i = 0; i < 256; ++i) cells.emplace(points.at(i, first) * columns, points.at(i, second) * rows);
        return cells.size();
    };
    for (int columns = 1; columns <= 256; columns *= 2) EXPECT_EQ(cells_hit(0, columns, 1, 256 / columns), 256);
    for (int first = 0; first < sobol_dimensions; ++first) {
        EXPECT_EQ(cells_hit(first, 256, 0, 1), 256);
        for (int second = 0; second < first; ++second) EXPECT_EQ(cells_hit(first, 4, second, 4), 16);
    }
}

TEST(Sobol, EachPointIsUniformOverKeys) {
    std::vector<double> observed(256);
    for (int key = 0; key < 25'600; ++key) {
        const Image<float> point = sobol_points(RandomKey(key), 5, 1, 2);
        ++observed[static_cast<int>(point.at(0, 0) * 16) * 16 + static_cast<int>(point.at(0, 1) * 16)];
    }
    EXPECT_LT(chi_square_z(observed, std::vector<double>(256, 100)), 3.7);
}

TEST(BlendWeights, SumToAWholeAndBalanceAroundThePatch) {
    Random random(RandomKey(3));
    for (int trial = 0; trial < 200; ++trial) {
        std::vector<ProbeOffset> offsets(1 + random.below(max_blended));
        for (ProbeOffset& offset : offsets)
            offset.place = Vec3d{random.uniform(-2, 2), random.uniform(-2, 2), 0}.as<float>();
        const auto weights = blend_weights(offsets);
        EXPECT_EQ(std::accumulate(weights.begin(), weights.begin() + offsets.size(), 0), Links::whole);
    }
    const auto weights = blend_weights(std::array{ProbeOffset{{-0.25F, 0, 0}}, ProbeOffset{{0.75F, 0, 0}}});
    EXPECT_NEAR(weights[0], 0.75 * Links::whole, 8);
}

}  // namespace
}  // namespace echolux::test
