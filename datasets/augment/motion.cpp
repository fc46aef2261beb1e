#include "datasets/augment/motion.h"

#include "core/error.h"
#include "datasets/views/pixel_rays.h"
#include "scenes/motion.h"

namespace echolux {
namespace {

constexpr int survey_step_px = 8, max_blur_steps = 32;
/// Between the instants that blur an exposure. Interpolation itself blurs by about a pixel.
constexpr double step_px = 1.5, step_rad = 0.4;

Transform moved_from_placed(const Movement& movement, double time_s) {
    return Motion::steady(movement.pivot_m, movement.velocity_m_s, movement.spin_rad_s).moved_from_placed(time_s);
}

std::vector<uint32_t> choose_objects(const PreparedView& view, const MotionOptions& options, Random random) {
    for (const uint32_t object : options.object_ids) {
        const size_t count = view.truth.objects.size();
        if (object > count) reject("the augmentation moves object {}, but the scene has only {}", object, count);
    }
    if (!options.object_ids.empty()) return options.object_ids;
    const auto [fewest, most] = options.object_count;
    const size_t count = static_cast<size_t>(fewest) + random.below(static_cast<uint32_t>(most - fewest) + 1);
    std::vector<Silhouette> left = view.movable;
    std::vector<uint32_t> chosen;
    while (chosen.size() < count && !left.empty()) {
        const auto pick = left.begin() + random.below(left.size());
        chosen.push_back(pick->object);
        left.erase(pick);
    }
    return chosen;
}

}  // namespace

Vec3d random_direction(Random& random) {
    const double z = random.uniform(-1, 1), angle_rad = random.uniform(0, two_pi), radius = std::sqrt(1 - z * z);
    return {radius * std::cos(angle_rad), radius * std::sin(angle_rad), z};
}

Vec3d centre_of(const Truth& truth, uint32_t object) {
    return truth.world_from_camera.inverse().point(truth.objects[object - 1].world_from_box.origin);
}

Movement Movement::draw(const MovementOptions& options, Random random) {
    const Vec3d heading = random_direction(random), axis = random_direction(random);
    return {.velocity_m_s = options.velocity_m_s + heading * options.speed_m_s.draw(random),
            .spin_rad_s = (options.spin_deg_s + axis * options.turn_deg_s.draw(random)) * radians(1)};
}

SceneMotion SceneMotion::draw(const PreparedView& view, const MotionOptions& options, RandomKey key) {
    SceneMotion motion{Movement::draw(options.camera, Random(key.with("camera")))};
    for (const uint32_t object : choose_objects(view, options, Random(key.with("objects")))) {
        Movement& movement = motion.objects.emplace_back(Movement::draw(options.object, Random(key.with(object))));
        movement.object = object;
        movement.pivot_m = centre_of(view.truth, object);
    }
    return motion;
}

bool SceneMotion::is_still() const { return camera.is_still() && std::ranges::all_of(objects, &Movement::is_still); }

std::vector<Pose> SceneMotion::poses_at(double time_s) const {
    const Transform camera_from_reference = moved_from_placed(camera, time_s).inverse();
    std::vector<Pose> poses{{0, camera_from_reference}};
    for (const Movement& movement : objects) {
        poses.push_back({movement.object, camera_from_reference * moved_from_placed(movement, time_s)});
    }
    return poses;
}

int SceneMotion::blur_steps(const Surfels& surfels, double exposure_s, double frequency_hz) const {
    const std::vector<Pose> poses = poses_at(exposure_s);
    const auto rays = pixel_rays(surfels.lens);
    float sideways_rad2 = 0, along_m = 0;
    for (int y = 0; y < surfels.lens.height; y += survey_step_px) {
        for (int x = 0; x < surfels.lens.width; x += survey_step_px) {
            const size_t pixel = y * surfels.lens.width + x;
            if (surfels.object[pixel] == 0) continue;
            const auto own = std::ranges::find(poses, surfels.object[pixel], &Pose::object);
            const Vec3 ray = (*rays)[pixel], point_m = ray * surfels.range_m[pixel];
            const Vec3 shift_m = (own == poses.end() ? poses[0] : *own).now_from_reference.point(point_m) - point_m;
            sideways_rad2 = std::max(sideways_rad2, length_squared(cross(ray, shift_m)) / length_squared(point_m));
            along_m = std::max(along_m, std::abs(dot(ray, shift_m)));
        }
    }
    const double steps = std::max(std::sqrt(sideways_rad2) * surfels.lens.fx_px / step_px,
                                  2 * along_m * wavenumber_rad_m(frequency_hz) / step_rad);
    return static_cast<int>(std::clamp<double>(std::ceil(steps), 1, max_blur_steps));
}

}  // namespace echolux
