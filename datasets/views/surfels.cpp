#include "datasets/views/surfels.h"

#include "core/parallel.h"
#include "scenes/classes.h"

namespace echolux {
namespace {

constexpr int longest_shadow_px = 48;
constexpr double smallest_movable_share = 0.002, largest_movable_share = 0.3;

int32_t pack_normal(Vec3 normal) {
    const auto bits = [](float value) {
        return static_cast<uint32_t>(static_cast<int>(value * Surfels::normal_scale)) & 1023;
    };
    return static_cast<int32_t>(bits(normal.x) << 22 | bits(normal.y) << 12 | bits(normal.z) << 2);
}

/// Within one object, a slanted surface must not pass for an outline.
bool stands_before(const Surfels& surfels, size_t near, size_t far) {
    return surfels.range_m[near] < (surfels.object[near] == surfels.object[far] ? 0.85F : 0.97F) * surfels.range_m[far];
}

void adopt(const Surfels& from, size_t source, Surfels& to, size_t pixel) {
    to.range_m[pixel] = from.range_m[source];
    to.normal[pixel] = from.normal[source];
    to.object[pixel] = from.object[source];
}

/// A shadow's caster lies from it towards the emitter's side of the image.
void attach_shadows(Surfels& surfels, const Image<uint8_t>& shadow, Vec3d emitter_m) {
    const double reach_m = std::max(std::abs(emitter_m.x), std::abs(emitter_m.y));
    if (reach_m == 0) return;
    const int width = shadow.width(), height = shadow.height();
    parallel_for(height, [&](int y) {
        for (int x = 0; x < width; ++x) {
            for (int step = 1; shadow.at(x, y) != 0 && step <= longest_shadow_px; ++step) {
                const long u = x + std::lround(step * emitter_m.x / reach_m),
                           v = y + std::lround(step * emitter_m.y / reach_m);
                if (u < 0 || u >= width || v < 0 || v >= height) break;
                if (shadow.at(u, v) != 0) continue;
                if (stands_before(surfels, v * width + u, y * width + x))
                    adopt(surfels, v * width + u, surfels, y * width + x);
                break;
            }
        }
    });
}

void grow_outlines(const Surfels& plain, int y, Surfels& grown) {
    const int width = plain.lens.width, top = std::max(y - 1, 0), bottom = std::min(y + 1, plain.lens.height - 1);
    std::vector<float> nearest_in_column(width + 2, Surfels::sky_range_m);
    for (int v = top; v <= bottom; ++v) {
        const float* range_m = plain.range_m.row(v);
        for (int x = 0; x < width; ++x) nearest_in_column[x + 1] = std::min(nearest_in_column[x + 1], range_m[x]);
    }
    for (int x = 0; x < width; ++x) {
        const size_t pixel = y * width + x;
        const float nearest_m = std::min({nearest_in_column[x], nearest_in_column[x + 1], nearest_in_column[x + 2]});
        if (nearest_m >= 0.97F * plain.range_m[pixel]) continue;
        for (int v = top; v <= bottom; ++v) {
            for (int u = std::max(x - 1, 0); u <= std::min(x + 1, width - 1); ++u) {
                const size_t other = v * width + u;
                if (stands_before(plain, other, pixel) && plain.range_m[other] < grown.range_m[pixel]) {
                    adopt(plain, other, grown, pixel);
                }
            }
        }
    }
}

}  // namespace

Surfels Surfels::exact(const Lens& lens, const Labels& labels) {
    Surfels surfels{lens, labels.range_m, Image<int32_t>::unset(lens.width, lens.height), labels.object};
    parallel_for(lens.height, [&](size_t y) {
        for (size_t pixel = y * lens.width; pixel < (y + 1) * lens.width; ++pixel) {
            if (surfels.range_m[pixel] == 0) surfels.range_m[pixel] = sky_range_m;
            surfels.normal[pixel] = pack_normal(labels.normal[pixel]);
        }
    });
    return surfels;
}

Surfels Surfels::with_outlines(const Lens& lens, const Labels& labels, Vec3d emitter_m) {
    Surfels plain = exact(lens, labels);
    attach_shadows(plain, labels.emitter_shadow, emitter_m);
    Surfels grown = plain;
    parallel_for(lens.height, [&](int y) { grow_outlines(plain, y, grown); });
    return grown;
}

std::vector<Silhouette> find_movable_objects(const Labels& labels, const std::vector<ObjectLabel>& objects) {
    std::vector<Silhouette> silhouettes(objects.size());
    const Image<uint32_t>& image = labels.object;
    for (int y = 0; y < image.height(); ++y) {
        const uint32_t* row = image.row(y);
        for (int start = 0, end = 0; start < image.width(); start = end) {
            const uint32_t object = row[start];
            while (end < image.width() && row[end] == object) ++end;
            if (object == 0 || object > objects.size()) continue;
            Silhouette& seen = silhouettes[object - 1];
            seen = {object,
                    seen.pixels + end - start,
                    std::min(seen.left, start),
                    std::min(seen.top, y),
                    std::max(seen.right, end - 1),
                    y};
        }
    }
    std::erase_if(silhouettes, [&](const Silhouette& seen) {
        const double share = static_cast<double>(seen.pixels) / static_cast<double>(image.pixel_count());
        if (share < smallest_movable_share || share > largest_movable_share) return true;
        const uint8_t kind = objects[seen.object - 1].nyu40_class;
        return kind == nyu40("wall") || kind == nyu40("floor") || kind == nyu40("ceiling");
    });
    return silhouettes;
}

}  // namespace echolux
