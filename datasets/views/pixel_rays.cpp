#include "datasets/views/pixel_rays.h"

#include "core/parallel.h"
#include "datasets/cache.h"

namespace echolux {

std::shared_ptr<const PixelRays> pixel_rays(const Lens& lens) {
    return table_cache().get(with_lens(RandomKey(0).with("rays"), lens), [&] {
        auto planes = Image<float>::unset(lens.width, lens.height, 3);
        parallel_for(lens.height, [&](int y) {
            for (int x = 0; x < lens.width; ++x) {
                const Vec3d ray = lens.ray(x, y);
                planes.at(x, y, 0) = ray.x;
                planes.at(x, y, 1) = ray.y;
                planes.at(x, y, 2) = ray.z;
            }
        });
        return PixelRays{std::move(planes)};
    });
}

Lens with_margin(Lens lens, int margin_px) {
    lens.width += 2 * margin_px;
    lens.height += 2 * margin_px;
    lens.cx_px += margin_px;
    lens.cy_px += margin_px;
    return lens;
}

int motion_margin_px(const Lens& lens) { return (lens.width + 63) / 64; }

std::vector<Vec3d> border_rays(const Lens& lens) {
    constexpr int steps = 64;
    std::vector<Vec3d> rays;
    for (int step = 0; step <= steps; ++step) {
        const double x_px = 1.0 * lens.width * step / steps - 0.5, y_px = 1.0 * lens.height * step / steps - 0.5;
        rays.insert(rays.end(), {lens.ray(x_px, -0.5), lens.ray(x_px, lens.height - 0.5), lens.ray(-0.5, y_px),
                                 lens.ray(lens.width - 0.5, y_px)});
    }
    return rays;
}

}  // namespace echolux
