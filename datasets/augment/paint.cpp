#include "datasets/augment/paint.h"

#include "core/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "datasets/augment/paint.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which compiles this file once for each instruction set.
#include "datasets/augment/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace echolux::HWY_NAMESPACE {
namespace {

/// From 0 to 255, at the level of detail whose texels are about as large as the footprint.
template <typename D, typename V>
HWY_INLINE V look_up(D d, const Tile& tile, V u, V v, V footprint_texels) {
    const hn::RebindToSigned<D> di;
    const auto exponent = hn::Sub(hn::ShiftRight<23>(hn::BitCast(di, footprint_texels)), hn::Set(di, 127));
    const auto level = hn::Clamp(exponent, hn::Zero(di), hn::Set(di, Tile::levels - 1));
    const V shrink = hn::BitCast(d, hn::ShiftLeft<23>(hn::Sub(hn::Set(di, 127), level)));
    const auto side = hn::ConvertTo(di, hn::Mul(shrink, hn::Set(d, Tile::side)));
    const V x = hn::MulSub(u, shrink, hn::Set(d, 0.5F)), y = hn::MulSub(v, shrink, hn::Set(d, 0.5F));
    const auto wrap = [&](V at)
                          HWY_ATTR { return hn::And(hn::ConvertTo(di, hn::Floor(at)), hn::Sub(side, hn::Set(di, 1))); };
    const auto word = hn::GatherIndex(di, tile.words.data(), hn::Add(hn::Mul(hn::Add(side, wrap(y)), side), wrap(x)));

    const auto byte = [&](int shift) HWY_ATTR {
        return hn::ConvertTo(d, hn::And(hn::ShiftRightSame(word, shift), hn::Set(di, 255)));
    };
    const auto between = [](V a, V b, V at)
                             HWY_ATTR { return hn::MulAdd(hn::Sub(b, a), hn::Sub(at, hn::Floor(at)), a); };
    return between(between(byte(0), byte(8), x), between(byte(16), byte(24), x), y);
}

struct Painter : Subject {
    std::span<const Coat> coats;
    std::vector<LaneTransform> texels_from_camera;

    template <typename D>
    HWY_INLINE hn::Vec<D> scale_of(D d, size_t object, int x, int y) const {
        const Coat& coat = coats[object];
        if (coat.tile == nullptr) return hn::Set(d, coat.dark_scale);
        const Points<D> ray = Points<D>::load(rays, x, y);
        const auto range_m = stream(d, labels.range_m.row(y) + x);
        Points<D> normal;
        hn::LoadInterleaved3(d, &labels.normal.at(x, y).x, normal.x, normal.y, normal.z);

        const LaneTransform& frame = texels_from_camera[object];
        const Points<D> at = frame.point(ray.times(range_m)), facing = frame.direction(normal);
        const auto faces_x = hn::Gt(hn::Abs(facing.x), hn::Max(hn::Abs(facing.y), hn::Abs(facing.z)));
        const auto faces_y = hn::AndNot(faces_x, hn::Gt(hn::Abs(facing.y), hn::Abs(facing.z)));
        const auto slant = hn::Max(hn::Abs(normal.dot(ray)), hn::Set(d, 0.2F));
        const float texels_per_px_m = 1.4F * length(frame.rows[0]) * footprint_rad;  // 1.4 rounds the level
        const auto shade =
            look_up(d, *coat.tile, hn::IfThenElse(faces_x, at.z, at.x), hn::IfThenElse(faces_y, at.z, at.y),
                    hn::Div(hn::Mul(range_m, hn::Set(d, texels_per_px_m)), slant));
        return hn::MulAdd(shade, hn::Set(d, (coat.light_scale - coat.dark_scale) / 255), hn::Set(d, coat.dark_scale));
    }

    void paint_row(int y, const float* diffuse_share, float* gain) const {
        for_each_vector(labels.range_m.width(), [&](auto d, int x) HWY_ATTR {
            const hn::RebindToSigned<decltype(d)> di;
            const auto one = hn::Set(d, 1);
            const auto objects = stream(di, reinterpret_cast<const int32_t*>(labels.object.row(y)) + x);
            auto scale = one;
            for_each_distinct(d, objects, hn::Eq(one, one), [&](uint32_t object, auto lanes) HWY_ATTR {
                if (object < coats.size()) scale = hn::IfThenElse(lanes, scale_of(d, object, x, y), scale);
            });
            const auto albedo = hn::Clamp(stream(d, labels.albedo.row(y) + x), hn::Set(d, 1e-3F), one);
            scale = hn::Min(scale, hn::Div(one, albedo));
            const auto share = diffuse_share == nullptr ? one : stream(d, diffuse_share + x);
            hn::StoreU(hn::MulAdd(share, hn::Sub(scale, one), one), d, gain + x);
        });
    }
};

Image<float> paint_view(const Subject& subject, const Image<float>& diffuse_share, std::span<const Coat> coats) {
    Painter painter{subject, coats};
    for (const Coat& coat : coats) painter.texels_from_camera.emplace_back(coat.texels_from_camera);
    auto gain = Image<float>::unset(subject.labels.range_m.width(), subject.labels.range_m.height());
    parallel_for(gain.height(), [&](int y) {
        painter.paint_row(y, diffuse_share.empty() ? nullptr : diffuse_share.row(y), gain.row(y));
    });
    return gain;
}

}  // namespace
}  // namespace echolux::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace echolux {

HWY_EXPORT(paint_view);

Image<float> paint(const Subject& subject, const Image<float>& diffuse_share, std::span<const Coat> coats) {
    return HWY_DYNAMIC_DISPATCH(paint_view)(subject, diffuse_share, coats);
}

}  // namespace echolux
#endif
