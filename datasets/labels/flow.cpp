// Optical flow from one transient of a scene to the next, from the poses of the camera and of each object's box.
#include <optional>

#include "datasets/labels/makers.h"

namespace echolux::label {
namespace {

/// A box's place without its size. A flat box takes its third axis from the other two.
Transform rigid(Transform box) {
    for (int turn = 0; turn < 3; ++turn) {
        box = {box.y_axis, box.z_axis, box.x_axis, box.origin};
        if (box.z_axis == Vec3d{}) box.z_axis = cross(box.x_axis, box.y_axis);
    }
    return {normalized(box.x_axis), normalized(box.y_axis), normalized(box.z_axis), box.origin};
}

/// Follows each pixel's point into the next frame.
class Tracker {
public:
    struct Arrival {
        Vec3 point_m;  ///< in the next camera's frame
        Vec2 at_px;
    };

    explicit Tracker(Draft& draft) : now_(draft.truth()), next_(draft.next_truth()), points_(points_of(draft)) {
        if (next_ == nullptr || next_->scene_id != now_.scene_id || next_->objects.size() != now_.objects.size())
            return;
        const Transform next_from_world = next_->world_from_camera.inverse();
        next_from_now_.push_back(next_from_world * now_.world_from_camera);
        for (size_t index = 0; index < now_.objects.size(); ++index) {
            const Transform &before = now_.objects[index].world_from_box, &after = next_->objects[index].world_from_box;
            const Transform moved = before == after ? Transform{} : rigid(after) * rigid(before).inverse();
            next_from_now_.push_back(next_from_world * moved * now_.world_from_camera);
        }
    }

    std::optional<Arrival> follow(size_t pixel) const {
        if (next_from_now_.empty() || points_[pixel] == Vec3{}) return std::nullopt;
        const Vec3d point_m = movement_of(pixel).point(points_[pixel].as<double>());
        if (!(point_m.z > 0)) return std::nullopt;
        const Vec2 at_px = next_->lens.project(point_m);
        // Far outside its field, a distorting lens folds points back into the image.
        if (!(length(next_->lens.ray(at_px.x, at_px.y) - normalized(point_m)) < 1e-3)) return std::nullopt;
        return Arrival{point_m.as<float>(), at_px};
    }

    bool is_seen_next(size_t pixel, const Arrival& arrival) const {
        const Lens& lens = next_->lens;
        const float x = std::round(arrival.at_px.x), y = std::round(arrival.at_px.y);
        if (x < 0 || y < 0 || x >= lens.width || y >= lens.height) return false;
        const Vec3 seen_m = lens.ray(x, y).as<float>() * next_->labels.range_m.at(x, y);
        const Vec3 normal = movement_of(pixel).direction(now_.labels.normal[pixel]);
        return next_->labels.object.at(x, y) == now_.labels.object[pixel] &&
               std::abs(dot(seen_m - arrival.point_m, normal)) < surface_slack_m(length(arrival.point_m), lens.fx_px);
    }

private:
    const Transform& movement_of(size_t pixel) const {
        const uint32_t object = now_.labels.object[pixel];
        return next_from_now_[object < next_from_now_.size() ? object : 0];
    }

    const Truth& now_;
    const Truth* next_;
    std::span<const Vec3> points_;
    std::vector<Transform> next_from_now_;  ///< for what stays still, then for each object; none without a next frame
};

}  // namespace

Array flow(Draft& draft) {
    const Tracker tracker(draft);
    const Lens& lens = draft.truth().lens;
    return per_pixel(lens, [&](size_t pixel) {
        const std::optional<Tracker::Arrival> arrival = tracker.follow(pixel);
        const int x = pixel % lens.width, y = pixel / lens.width;
        return arrival ? Vec2{arrival->at_px.x - x, arrival->at_px.y - y} : Vec2{};
    });
}

Array flow_valid(Draft& draft) {
    const Tracker tracker(draft);
    return per_pixel(draft.truth().lens, [&](size_t pixel) -> uint8_t { return tracker.follow(pixel).has_value(); });
}

Array flow_occluded(Draft& draft) {
    const Tracker tracker(draft);
    return per_pixel(draft.truth().lens, [&](size_t pixel) -> uint8_t {
        const std::optional<Tracker::Arrival> arrival = tracker.follow(pixel);
        return arrival && !tracker.is_seen_next(pixel, *arrival);
    });
}

}  // namespace echolux::label
