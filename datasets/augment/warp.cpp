#include "datasets/augment/warp.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "datasets/augment/warp.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once for each instruction set.
#include "datasets/augment/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace echolux::HWY_NAMESPACE {
namespace {

constexpr float nearest_z_m = 0.01F;
/// Added to the cosine of incidence: indirect light does not vanish at a grazing angle as direct light does.
constexpr float grazing_floor = 0.02F;

struct Body {
    int32_t object;
    LaneTransform now_from_reference;
    Vec3 emitter_m;  ///< where the emitter now is, as the unmoved body sees it
};

class Lander {
public:
    Lander(const Surfels& surfels, std::span<const Pose> poses, Vec3d emitter_m, const Lens& lens, WarpMap& map)
        : surfels_(surfels), rays_(pixel_rays(surfels.lens)), emitter_m_(emitter_m.as<float>()), map_(map) {
        for (const auto& [object, pose] : poses) {
            bodies_.push_back(
                {static_cast<int32_t>(object), LaneTransform(pose), pose.inverse().point(emitter_m).as<float>()});
        }
        std::ranges::copy(lens.to_numbers(), lens_.begin());
        for (const double x_px : {-1, lens.width}) {
            for (const double y_px : {-1, lens.height}) {
                const Vec3d corner = lens.ray(x_px, y_px);
                widest_r2_ = std::max<float>(widest_r2_, 1.05 * (1 / square(corner.z) - 1));
            }
        }
    }

    void land_row(int y) {
        for_each_vector(surfels_.lens.width, [&](auto d, int x) HWY_ATTR { land(d, x, y); });
    }

private:
    template <typename D>
    struct Projection {
        hn::Vec<D> x_px, y_px;
        hn::Mask<D> in_field;
    };

    template <typename D>
    HWY_INLINE Projection<D> project(D d, const Points<D>& point) const {
        const auto [width, height, fx, fy, cx, cy, k1, k2, p1, p2, k3] = lens_;
        const auto all = [&](float value) HWY_ATTR { return hn::Set(d, value); };
        const auto inverse_z = hn::Div(all(1), point.z);
        const auto x = hn::Mul(point.x, inverse_z), y = hn::Mul(point.y, inverse_z);
        const auto r2 = hn::MulAdd(x, x, hn::Mul(y, y));
        const auto radial = hn::MulAdd(r2, hn::MulAdd(r2, hn::MulAdd(r2, all(k3), all(k2)), all(k1)), all(1));
        const auto scale = hn::MulAdd(x, all(2 * p2), hn::MulAdd(y, all(2 * p1), radial));
        const auto x_px = hn::MulAdd(hn::MulAdd(x, scale, hn::Mul(r2, all(p2))), all(fx), all(cx));
        const auto y_px = hn::MulAdd(hn::MulAdd(y, scale, hn::Mul(r2, all(p1))), all(fy), all(cy));
        const auto within = [&](auto at_px, float size_px) HWY_ATTR {
            return hn::And(hn::Gt(at_px, all(-0.5F)), hn::Lt(at_px, all(size_px - 0.5F)));
        };
        const auto ahead = hn::And(hn::Gt(point.z, all(nearest_z_m)), hn::Lt(r2, all(widest_r2_)));
        return {x_px, y_px, hn::And(ahead, hn::And(within(x_px, width), within(y_px, height)))};
    }

    template <typename D>
    HWY_INLINE Points<D> normals(D d, int x, int y) const {
        const auto bits = stream(hn::RebindToSigned<D>(), surfels_.normal.row(y) + x);
        const auto top_ten = [&](auto word) HWY_ATTR { return hn::ConvertTo(d, hn::ShiftRight<22>(word)); };
        return {top_ten(bits), top_ten(hn::ShiftLeft<10>(bits)), top_ten(hn::ShiftLeft<20>(bits))};
    }

    template <typename D>
    HWY_INLINE void land(D d, int x, int y) {
        const hn::RebindToSigned<D> di;
        const auto old_range_m = stream(d, surfels_.range_m.row(y) + x);
        const Points<D> point = Points<D>::load(*rays_, x, y).times(old_range_m);
        Points<D> moved = bodies_[0].now_from_reference.point(point), emitter = Points<D>::all(bodies_[0].emitter_m);
        const auto objects = stream(di, reinterpret_cast<const int32_t*>(surfels_.object.row(y)) + x);
        for (const Body& body : std::span(bodies_).subspan(1)) {
            const auto lanes = hn::RebindMask(d, hn::Eq(objects, hn::Set(di, body.object)));
            if (hn::AllFalse(d, lanes)) continue;
            moved = moved.unless(lanes, body.now_from_reference.point(point));
            emitter = emitter.unless(lanes, Points<D>::all(body.emitter_m));
        }

        // A surface's radiance follows its irradiance, which is the cosine of incidence over the distance squared.
        const Points<D> normal = normals(d, x, y);
        const Points<D> old_leg = Points<D>::all(emitter_m_).minus(point), new_leg = emitter.minus(point);
        const auto old_leg_m = old_leg.length(), new_leg_m = new_leg.length(), new_range_m = moved.length();
        const auto facing = [&](const Points<D>& leg, auto leg_m) HWY_ATTR {
            const auto floor = hn::Set(d, grazing_floor * Surfels::normal_scale);
            return hn::MulAdd(leg_m, floor, hn::ZeroIfNegative(normal.dot(leg)));
        };
        const auto cubed = [](auto value) HWY_ATTR { return hn::Mul(value, hn::Mul(value, value)); };
        const auto gain = hn::Div(hn::Mul(facing(new_leg, new_leg_m), cubed(old_leg_m)),
                                  hn::Mul(facing(old_leg, old_leg_m), cubed(new_leg_m)));
        const auto extra_path_m = hn::Add(hn::Sub(new_range_m, old_range_m), hn::Sub(new_leg_m, old_leg_m));

        const auto [x_px, y_px, in_field] = project(d, moved);
        const auto column = hn::Round(x_px), row = hn::Round(y_px);
        const hn::Vec<D> values[] = {new_range_m, hn::Add(hn::Iota(d, x), hn::Sub(column, x_px)),
                                     hn::Add(hn::Set(d, y), hn::Sub(row, y_px)), extra_path_m, gain};
        const auto pixel =
            hn::Add(hn::Mul(hn::ConvertTo(di, row), hn::Set(di, map_.width())), hn::ConvertTo(di, column));
        for_each_distinct(d, hn::Sub(pixel, hn::Iota(di, 0)), in_field, [&](int32_t start, auto lanes) HWY_ATTR {
            const auto nearer = hn::And(lanes, hn::Lt(new_range_m, stream(d, map_[WarpMap::range_m] + start)));
            for (int plane = 0; plane < WarpMap::plane_count; ++plane) {
                hn::BlendedStore(values[plane], nearer, d, map_[static_cast<WarpMap::Plane>(plane)] + start);
            }
        });
    }

    const Surfels& surfels_;
    std::shared_ptr<const PixelRays> rays_;
    Vec3 emitter_m_;
    WarpMap& map_;
    std::vector<Body> bodies_;
    std::array<float, 11> lens_{};
    float widest_r2_ = 0;  ///< beyond the corners, distortion may fold points back into the image
};

WarpMap land_all(const Surfels& surfels, std::span<const Pose> poses, Vec3d emitter_m, const Lens& lens) {
    WarpMap map(lens.width, lens.height);
    Lander lander(surfels, poses, emitter_m, lens, map);
    for (int y = 0; y < surfels.lens.height; ++y) lander.land_row(y);
    return map;
}

void find_row_gaps(const WarpMap& map, int y, std::vector<int>& columns) {
    const float* range_m = map[WarpMap::range_m] + y * map.width();
    const int down = y > 0 && y + 1 < map.height() ? map.width() : 0;
    for_each_vector(map.width(), [&](auto d, int x) HWY_ATTR {
        const auto own = hn::LoadU(d, range_m + x);
        const auto sides = [&](int step) HWY_ATTR {
            return hn::Max(hn::LoadU(d, range_m + x - step), hn::LoadU(d, range_m + x + step));
        };
        const auto nearest = hn::Min(hn::Min(sides(1), sides(down)), hn::Min(sides(down - 1), sides(down + 1)));
        const auto gaps =
            hn::Or(hn::Gt(own, hn::Mul(nearest, hn::Set(d, crack_depth))), hn::Eq(own, hn::Set(d, WarpMap::empty)));
        const auto lanes = hn::Iota(hn::RebindToSigned<decltype(d)>(), x);
        if (!hn::AllFalse(d, gaps))
            for_each_distinct(d, lanes, gaps, [&](int column, auto) { columns.push_back(column); });
    });
}

void warp_all(const WarpMap& map, const Image<float>& source, std::span<const int> planes, Image<float>& warped) {
    const int right = source.width() > 1 ? 1 : 0, down = source.height() > 1 ? source.width() : 0;
    const auto pixels = static_cast<int>(source.pixel_count());
    for_each_vector(map.width() * map.height(), [&](auto d, int at) HWY_ATTR {
        const hn::RebindToSigned<decltype(d)> di;
        const auto split = [&](WarpMap::Plane plane, int size_px) HWY_ATTR {
            const auto place = hn::Clamp(stream(d, map[plane] + at), hn::Zero(d), hn::Set(d, size_px - 1));
            const auto whole = hn::Min(hn::ConvertTo(di, place), hn::Set(di, std::max(size_px - 2, 0)));
            return std::pair(whole, hn::Sub(place, hn::ConvertTo(d, whole)));
        };
        const auto across = split(WarpMap::source_x_px, source.width()),
                   along = split(WarpMap::source_y_px, source.height());
        const auto interpolate = [&](auto load) HWY_ATTR {
            const auto between = [](auto a, auto b, auto share)
                                     HWY_ATTR { return hn::MulAdd(hn::Sub(b, a), share, a); };
            return between(between(load(0), load(right), across.second),
                           between(load(down), load(down + right), across.second), along.second);
        };
        const auto corner = hn::Add(hn::Mul(along.first, hn::Set(di, source.width())), across.first);
        const auto every_lane = hn::FirstN(d, hn::Lanes(d));
        for_each_distinct(d, hn::Sub(corner, hn::Iota(di, 0)), every_lane, [&](int32_t start, auto lanes) HWY_ATTR {
            const bool fits = start >= 0 && start + down + right + static_cast<int>(hn::Lanes(d)) <= pixels;
            for (const int plane : planes) {
                const float* values = source.row(0, plane);
                const auto value =
                    fits ? interpolate([&](int step) HWY_ATTR { return stream(d, values + start + step); })
                         : interpolate([&](int step) HWY_ATTR { return hn::GatherIndex(d, values + step, corner); });
                hn::BlendedStore(value, lanes, d, warped.row(0, plane) + at);
            }
        });
    });
}

}  // namespace
}  // namespace echolux::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace echolux {

HWY_EXPORT(land_all);
HWY_EXPORT(find_row_gaps);
HWY_EXPORT(warp_all);

WarpMap land_surfels(const Surfels& surfels, std::span<const Pose> poses, Vec3d emitter_m, const Lens& lens) {
    return HWY_DYNAMIC_DISPATCH(land_all)(surfels, poses, emitter_m, lens);
}

void find_gaps(const WarpMap& map, int y, std::vector<int>& columns) {
    columns.clear();
    HWY_DYNAMIC_DISPATCH(find_row_gaps)(map, y, columns);
}

void warp_planes(const WarpMap& map, const Image<float>& source, std::span<const int> planes, Image<float>& warped) {
    HWY_DYNAMIC_DISPATCH(warp_all)(map, source, planes, warped);
}

}  // namespace echolux
#endif
