#include "datasets/samples/sampler.h"
#include "renderer/render.h"
#include "scenes/scene_file.h"
#include "tests/support/helpers.h"

namespace echolux {
namespace {

/// Its width leaves a remainder for every length of vector.
constexpr const char* ball_before_wall = R"(
view: {size: [53, 40], fov_x_deg: 70, position_m: [0, 0, 0], look_at_m: [0, 0, 1]}
objects:
  - {quad: [[-9, -9, 2], [9, -9, 4], [9, 9, 4], [-9, 9, 2]], material: {type: diffuse, albedo: 0.7}}
  - {sphere: {center_m: [0.2, 0, 1.5], radius_m: 0.4}, material: {type: diffuse, albedo: 0.5}}
)";

TEST(Augmentation, AgreesOnEveryInstructionSet) {
    auto transient = std::make_shared<const Transient>(
        render(read_scene(Config::parse(ball_before_wall, "scene")), {.paths_per_pixel = 2}));
    const Camera camera = Camera::from_config(
        Config::parse("{type: itof, frequencies_hz: [50e6], phases: 4, interval_s: 0.05}", "camera"));
    const Sampler sampler(camera, Augmentation::load("default"));
    const FieldList fields = sampler.fields(std::array{std::string("raw_clean")});
    Cache cache(1 << 20);
    const SampleViews views{sampler.view(cache, RandomKey(0), fields, [&] { return transient; })};

    for (uint64_t index = 0; index < 6; ++index) {
        const Array best = sampler.sample(views, {.index = index}, fields)[0];
        test::for_each_simd_target([&] {
            const Array other = sampler.sample(views, {.index = index}, fields)[0];
            const std::span<const float> a = best.values<float>(), b = other.values<float>();
            size_t differing = 0;  // rounding may land a surfel on the next pixel
            for (size_t i = 0; i < a.size(); ++i) differing += std::abs(a[i] - b[i]) < 1e-5 ? 0 : 1;
            EXPECT_LE(differing, a.size() / 1000);
        });
    }
}

TEST(Cache, DropsWhatWasUsedLongestAgo) {
    Cache cache(10);
    std::string made;
    const auto use = [&](char name, size_t bytes) {
        const auto make = [&] { return (made += name).back(); };
        EXPECT_EQ(*cache.get(RandomKey(name), make, [&](char /*value*/) { return bytes; }), name);
        EXPECT_LE(cache.use().bytes, 10);
    };
    for (const char name : std::string("abacab")) use(name, 5);
    EXPECT_EQ(made, "abcb");
    use('x', 11);  // too large to keep, so it displaces nothing
    for (const char name : std::string("ab")) use(name, 5);
    EXPECT_EQ(made, "abcbx");
}

}  // namespace
}  // namespace echolux
