// Highway includes this once for each instruction set, so the guard toggles.
#if defined(ECHOLUX_AUGMENT_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ECHOLUX_AUGMENT_VECTORS_INL_H
#undef ECHOLUX_AUGMENT_VECTORS_INL_H
#else
#define ECHOLUX_AUGMENT_VECTORS_INL_H
#endif

#include <hwy/highway.h>

#include "datasets/views/pixel_rays.h"

HWY_BEFORE_NAMESPACE();
namespace echolux::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Calls `work(d, x)` for whole vectors of floats, and then with one lane for what is left.
template <typename Work>
HWY_INLINE void for_each_vector(int count, Work work) {
    const hn::ScalableTag<float> d;
    const int lanes = hn::Lanes(d);
    int x = 0;
    for (; x + lanes <= count; x += lanes) work(d, x);
    for (; x < count; ++x) work(hn::CappedTag<float, 1>(), x);
}

/// Loads a vector and asks for the memory well after it. Our kernels walk more planes at once than the processor's
/// own prefetcher follows.
template <typename D, typename T>
HWY_INLINE hn::Vec<D> stream(D d, const T* values) {
    __builtin_prefetch(values + 256);
    return hn::LoadU(d, values);
}

/// Calls `work(key, lanes)` for each distinct key among the chosen lanes. Neighbouring pixels mostly share one, so
/// this replaces a gather or a scatter by about one plain load or store.
template <typename D, typename Keys, typename Work>
HWY_INLINE void for_each_distinct(D d, Keys keys, hn::Mask<D> chosen, Work work) {
    const hn::RebindToSigned<D> di;
    int32_t values[hn::MaxLanes(di)];
    hn::StoreU(keys, di, values);
    while (!hn::AllFalse(d, chosen)) {
        const int32_t key = values[hn::FindFirstTrue(d, chosen)];
        const auto lanes = hn::And(chosen, hn::RebindMask(d, hn::Eq(keys, hn::Set(di, key))));
        work(key, lanes);
        chosen = hn::AndNot(lanes, chosen);
    }
}

/// A point or a direction in each lane.
template <typename D>
struct Points {
    hn::Vec<D> x, y, z;

    static HWY_INLINE Points all(Vec3 v) { return {hn::Set(D(), v.x), hn::Set(D(), v.y), hn::Set(D(), v.z)}; }
    static HWY_INLINE Points load(const PixelRays& rays, int x, int y) {
        const auto plane = [&](int index) HWY_ATTR { return stream(D(), rays.planes.row(y, index) + x); };
        return {plane(0), plane(1), plane(2)};
    }

    HWY_INLINE Points times(hn::Vec<D> scale) const {
        return {hn::Mul(x, scale), hn::Mul(y, scale), hn::Mul(z, scale)};
    }
    HWY_INLINE Points minus(const Points& b) const { return {hn::Sub(x, b.x), hn::Sub(y, b.y), hn::Sub(z, b.z)}; }
    HWY_INLINE hn::Vec<D> dot(const Points& b) const { return hn::MulAdd(x, b.x, hn::MulAdd(y, b.y, hn::Mul(z, b.z))); }
    HWY_INLINE hn::Vec<D> length() const { return hn::Sqrt(dot(*this)); }
    HWY_INLINE Points unless(hn::Mask<D> lanes, const Points& b) const {
        return {hn::IfThenElse(lanes, b.x, x), hn::IfThenElse(lanes, b.y, y), hn::IfThenElse(lanes, b.z, z)};
    }
};

/// A Transform in single precision.
struct LaneTransform {
    Vec3 rows[3], origin;

    explicit LaneTransform(const Transform& t)
        : rows{Vec3d{t.x_axis.x, t.y_axis.x, t.z_axis.x}.as<float>(),
               Vec3d{t.x_axis.y, t.y_axis.y, t.z_axis.y}.as<float>(),
               Vec3d{t.x_axis.z, t.y_axis.z, t.z_axis.z}.as<float>()},
          origin(t.origin.as<float>()) {}

    template <typename D>
    HWY_INLINE Points<D> direction(const Points<D>& v) const {
        return {v.dot(Points<D>::all(rows[0])), v.dot(Points<D>::all(rows[1])), v.dot(Points<D>::all(rows[2]))};
    }
    template <typename D>
    HWY_INLINE Points<D> point(const Points<D>& p) const {
        return direction(p).minus(Points<D>::all(-origin));
    }
};

}  // namespace echolux::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
