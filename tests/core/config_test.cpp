#include "core/config.h"

#include "core/lens.h"
#include "core/random.h"
#include "tests/support/helpers.h"

namespace echolux::test {
namespace {

Config parse(const std::string& yaml) { return Config::parse(yaml, "a.yaml"); }

TEST(Config, MisspeltKeyNamesFileLineAndTheClosestKey) {
    const Config config = parse("sensor:\n  gain: 2\n  exposure_ms: 1\n");
    EXPECT_EQ(config["sensor"].number_or("exposure_s", 7), 7);
    EXPECT_EQ(config["sensor"]["gain"].number(), 2);
    EXPECT_TRUE(is_rejected([&] { config.reject_unread(); },
                            "a.yaml:3:3: exposure_ms: unknown setting; did you mean exposure_s?"));
    EXPECT_TRUE(
        is_rejected([] { parse("\nsise: 1")["size"]; }, "a.yaml:2:1: sise: unknown setting; did you mean size?"));
}

TEST(Config, NumbersAreReadWholeOrRefused) {
    for (const char* text : {"80e6", "80000000", "+8.0E+7", "'80e6'"}) EXPECT_EQ(parse(text).number(), 80e6);
    for (const char* text : {"0,5", "80 MHz", ".nan", "inf", "1e999", "0x10"}) {
        EXPECT_TRUE(is_rejected([&] { parse(text).number(); }, "expected a number")) << text;
    }
    EXPECT_TRUE(is_rejected([] { parse("a: 0")["a"].number(positive); }, "a: must be above 0"));
    EXPECT_TRUE(is_rejected([] { parse("2.5").integer(0, 9); }, "whole number"));
    EXPECT_TRUE(is_rejected([] { parse("[0,5, 1, 2]").vector(); }, "a list of 3"));
}

TEST(Config, AmbiguousFilesAreRefused) {
    EXPECT_TRUE(is_rejected([] { parse("a: 1\nA: 2"); }, "a.yaml:2:1: A is set twice"));
    EXPECT_TRUE(is_rejected([] { parse("a: 1\n---\na: 2"); }, "a second YAML document"));
    EXPECT_TRUE(is_rejected([] { parse("a: [1"); }, "not valid YAML"));
    EXPECT_TRUE(is_rejected([] { parse("&a [*a]"); }, "within its own anchor"));
}

TEST(Config, LetterCaseByteOrderMarkAndMergeKeysAreUnderstood) {
    const Config config = parse(
        "\xEF\xBB\xBF"
        "Base: &b {x: 1, y: 2}\r\n\r\nnext: {<<: *b, y: 3}\r\n");
    EXPECT_EQ(config["base"]["x"].number(), 1);
    EXPECT_EQ(config["next"]["x"].number(), 1);
    EXPECT_EQ(config["next"]["y"].number(), 3);
    EXPECT_EQ(parse("a: &a {x: 1}\nb: &b {x: 2, y: 2}\nc: {<<: [*a, *b]}")["c"].to_yaml(), "x: 1\ny: 2\n");
}

TEST(Config, OverlayMergesMapsAndReplacesLists) {
    const Config merged = parse(parse("a: {x: 5}\nl: [1]").over(parse("a: {x: 1, y: 2}\nl: [2, 3]")).to_yaml());
    EXPECT_EQ(merged["a"]["x"].number(), 5);
    EXPECT_EQ(merged["a"]["y"].number(), 2);
    EXPECT_EQ(merged["l"].items().size(), 1);
}

TEST(Lens, FieldRunsEdgeToEdge) {
    const Vec3d edge = Lens::from_config(parse("{size: [8, 4], fov_x_deg: 70}")).ray(-0.5, 1.5);
    EXPECT_NEAR(degrees(std::atan2(edge.x, edge.z)), -35, 1e-9);
    EXPECT_NEAR(edge.y, 0, 1e-12);
}

TEST(Lens, RaysProjectBackThroughBrownDistortion) {
    const Lens lens{512, 424, 365, 366, 257, 203, {0.09, -0.27, 0.002, -0.001, 0.09}};
    // By hand at (0.5, 0): radial 1 + 0.09/4 - 0.27/16 + 0.09/64, and tangential (3 p2, p1) / 4.
    EXPECT_NEAR(lens.project({1, 0, 2}).x, 257 + 365 * (0.5 * 1.00703125 - 0.00075), 1e-3);
    EXPECT_NEAR(lens.project({1, 0, 2}).y, 203 + 366 * 0.0005, 1e-3);
    Random random(RandomKey(1));
    for (int trial = 0; trial < 200; ++trial) {
        const double x = random.uniform(0, 511), y = random.uniform(0, 423);
        const Vec2 back = lens.project(lens.ray(x, y));
        EXPECT_LT(std::hypot(back.x - x, back.y - y), 1e-3);
    }
    EXPECT_TRUE(
        is_rejected([] { Lens::from_config(parse("{size: [9, 9], fov_x_deg: 90, distortion: {k1: -1}}")); }, "folds"));
}

TEST(Transform, CameraFrameIsOpenCvs) {
    const Transform world_from_camera = Transform::look_at({0, 1, 4}, {0, 1, 0}, {0, 1, 0});
    EXPECT_LT(length(world_from_camera.point(Vec3d{1, 1, 1}) - Vec3d{1, 0, 3}), 1e-12);
    const Transform skewed = Transform::rotation({0, 0, pi / 2}) * Transform::scaling({2, -3, 4}) * world_from_camera;
    EXPECT_LT(length(skewed.point(Vec3d{1, 1, 1}) - Vec3d{0, 2, 12}), 1e-12);
    EXPECT_LT(length(skewed.inverse().point(Vec3d{0, 2, 12}) - Vec3d{1, 1, 1}), 1e-12);
}

}  // namespace
}  // namespace echolux::test
