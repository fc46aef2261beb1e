#include "renderer/color/views.h"

#include "core/light_field_file.h"
#include "core/parallel.h"
#include "renderer/color/color_path.h"
#include "renderer/color/pooling.h"
#include "renderer/labels.h"

namespace echolux {
namespace {

/// A pixel on which fewer of the shared spots fall than this share of its due traces its own paths.
constexpr float least_coverage = 0.75F;

/// What has fallen on one pixel.
struct Catch {
    Vec3 radiance;
    float weight = 0;
    Vec2 base_luminance;  ///< from the object on the pixel's centre, and from others
};

/// Drops every spot that the view sees on the four pixels around it. The result has a border of one pixel.
Image<Catch> splat(const Rig& rig, const Shading& shading, int view, const Image<uint32_t>& objects) {
    const int width = rig.lens.width, height = rig.lens.height;
    const Vec2 step = rig.grid.step(view);
    const GlossNodes nodes(rig.grid);
    std::vector<std::pair<int, float>> blend;
    for (int node = 0; node < nodes.count(); ++node) {
        if (const float weight = nodes.weight(node, step); weight > 0) blend.emplace_back(node, weight);
    }
    Image<Catch> film(width + 2, height + 2);
    for (const Shading::Row& row : shading.rows) {
        for (const Shading::Facet& facet : row.facets) {
            const std::span<const Shading::Part> parts = row.parts_of(facet);
            const Vec3 light = facet.kind == 0
                                   ? Vec3{1, 1, 1}
                                   : parts[Shading::lamp_light].radiance + parts[Shading::bounced_light].radiance;
            Vec3 rest = facet.glow;
            if (parts.size() > Shading::first_gloss) {
                for (const auto& [node, weight] : blend) rest += parts[Shading::first_gloss + node].radiance * weight;
            }
            // A surface that is nearly edge on where it was sampled has too few spots to stand for much more.
            const float area = std::clamp(
                1 + facet.stretch.x * (step.x - row.step.x) + facet.stretch.y * (step.y - row.step.y), 0.0F, 2.0F);

            for (const Shading::Spot& spot : std::span(row.spots).subspan(facet.first_spot, facet.spot_count)) {
                if (spot.hidden_from >= 0 && row.view_sets[spot.hidden_from][view]) continue;
                const Vec2 at_px = spot.image.in_view(step);
                const float x = at_px.x + 1, y = at_px.y + 1;
                if (!(x >= 0 && y >= 0 && x < width + 1 && y < height + 1)) continue;
                const int left = static_cast<int>(x), top = static_cast<int>(y);
                const Vec3 base = spot.color * light, radiance = base + rest;
                const float base_luminance = facet.kind != 0 && facet.object != 0 ? luminance(base) : 0;
                for (int tap = 0; tap < 4; ++tap) {
                    const int column = left + tap % 2, line = top + tap / 2;
                    const float weight = spot.share * area * (1 - std::abs(x - column)) * (1 - std::abs(y - line));
                    Catch& pixel = film.at(column, line);
                    pixel.radiance += radiance * weight;
                    pixel.weight += weight;
                    const bool is_own = objects.at(column, line) == facet.object;
                    pixel.base_luminance.x += is_own ? base_luminance * weight : 0;
                    pixel.base_luminance.y += is_own ? 0 : base_luminance * weight;
                }
            }
        }
    }
    return film;
}

class ViewRenderer {
public:
    ViewRenderer(const Scenery& scenery, const ViewGrid& grid, double paths_per_pixel, const RenderOptions& options,
                 const ProgressListener& listener)
        : rig_(scenery, grid),
          lamps_(scenery),
          paths_(std::max<int>(1, std::lround(paths_per_pixel))),
          key_(RandomKey(options.seed).with("colour")) {
        if (options.unbiased) return;
        shading_ = shade_surfaces(rig_, lamps_, paths_per_pixel, key_.with("shared"), listener);
        pool_light(rig_.lens, shading_, listener);
    }

    /// Fills one plane of each of the field's images.
    void render(int view, LightField& field, Progress& progress) const {
        const Lens& lens = rig_.lens;
        const Image<uint32_t> objects = label(view, field);
        const Image<Catch> film = splat(rig_, shading_, view, objects);
        parallel_for(lens.height, [&](int y) {
            for (int x = 0; x < lens.width; ++x) {
                Catch pixel = film.at(x + 1, y + 1);
                if (pixel.weight < least_coverage * Shading::rays_per_pixel)
                    pixel = trace_pixel(view, x, y, objects.at(x + 1, y + 1));
                const auto share = [&](float part) {
                    return static_cast<uint8_t>(std::lround(255 * part / (luminance(pixel.radiance) + 1e-30F)));
                };
                field.views.rgb.at(x, y, view) = pixel.radiance / pixel.weight;
                field.base_share.at(x, y, view) = {share(pixel.base_luminance.x), share(pixel.base_luminance.y)};
            }
            progress.advance();
        });
    }

private:
    /// Returns the objects with a border of one pixel.
    Image<uint32_t> label(int view, LightField& field) const {
        const Lens& lens = rig_.lens;
        Image<uint32_t> objects(lens.width + 2, lens.height + 2);
        parallel_for(lens.height, [&](int y) {
            std::vector<Ray> rays(lens.width);
            for (int x = 0; x < lens.width; ++x) rays[x] = rig_.ray(rig_.grid.step(view), {1.0F * x, 1.0F * y});
            std::vector<SurfacePoint> points;
            rig_.scenery.tracer.trace(rays, points);
            for (int x = 0; x < lens.width; ++x) {
                if (!points[x]) continue;
                field.z_m.at(x, y, view) = dot(points[x].position, rig_.forward);
                field.normal.at(x, y, view) = encode_normal(rig_.scenery.camera_from_stage.direction(points[x].normal));
                field.object.at(x, y, view) = objects.at(x + 1, y + 1) = points[x].prop->object;
            }
        });
        return objects;
    }

    /// Plain path tracing. All views draw the same numbers, which keeps their noise alike.
    Catch trace_pixel(int view, int x, int y, uint32_t object) const {
        const RandomKey key = key_.with(y).with(x);
        const Image<float> points = sobol_points(key, 0, paths_, sobol_dimensions);
        const auto tent = [](float u) { return u < 0.5F ? std::sqrt(2 * u) - 1 : 1 - std::sqrt(2 - 2 * u); };
        Catch pixel{.weight = static_cast<float>(paths_)};
        for (int path = 0; path < paths_; ++path) {
            Random random(key.with(path));
            PathNumbers numbers(points, path, random);
            const Vec2 place = numbers.pair();
            const Ray ray = rig_.ray(rig_.grid.step(view), {x + tent(place.x), y + tent(place.y)});
            const SurfacePoint point = rig_.scenery.tracer.trace(ray);
            const Vec3 radiance = trace_color(rig_.scenery, lamps_, ray, point, {}, numbers);
            pixel.radiance += radiance;
            if (!point || !point.scatterer().has(Lobes::base)) continue;
            (point.prop->object == object ? pixel.base_luminance.x : pixel.base_luminance.y) += luminance(radiance);
        }
        return pixel;
    }

    Rig rig_;
    Lamps lamps_;
    int paths_;
    RandomKey key_;
    Shading shading_;
};

LightField render_views(const Scenery& scenery, const ViewGrid& grid, double paths_per_pixel,
                        const RenderOptions& options, const ProgressListener& listener) {
    const ViewRenderer renderer(scenery, grid, paths_per_pixel, options, listener);
    const Lens& lens = scenery.scene.view.lens;
    LightField field{.lens = lens,
                     .views = {grid, Image<Vec3>::unset(lens.width, lens.height, grid.count())},
                     .z_m = {lens.width, lens.height, grid.count()},
                     .normal = {lens.width, lens.height, grid.count()},
                     .object = {lens.width, lens.height, grid.count()},
                     .base_share = {lens.width, lens.height, grid.count()}};
    Progress progress(listener, "views", static_cast<size_t>(grid.count()) * lens.height);
    // A view that shares nothing fills the cores by itself, and a cancelled render would wait for any other under way.
    const int at_once = options.unbiased ? 1 : grid.count();
    for (int first = 0; first < grid.count(); first += at_once)
        parallel_for(at_once, [&](int slot) { renderer.render(first + slot, field, progress); });
    return field;
}

/// As a photographer would expose: the typical surface is mid grey, unless over a tenth of the picture would then
/// come near white.
float radiance_of_white(std::span<const Vec3> picture) {
    std::vector<float> levels;
    for (const Vec3 pixel : picture) {
        if (max_magnitude(pixel) > 0) levels.push_back(max_magnitude(pixel));
    }
    if (levels.empty()) return 1;
    std::ranges::sort(levels);
    return std::max(levels[levels.size() / 2] / 0.3F, levels[levels.size() * 9 / 10] / 0.9F);
}

}  // namespace

Image<Vec3> render_color(const Scenery& scenery, const RenderOptions& options, const ProgressListener& listener) {
    return render_views(scenery, {1, 1, 0, INFINITY}, options.rgb_paths_per_pixel, options, listener).views.rgb;
}

LightField render_light_field(const Scenery& scenery, const ViewGrid& grid, const RenderOptions& options,
                              const ProgressListener& listener) {
    LightField field =
        render_views(scenery, grid, options.paths_per_pixel.value_or(default_rgb_paths_per_pixel), options, listener);
    field.labels = render_labels(scenery);
    field.radiance_of_white = radiance_of_white(field.views.rgb.plane(grid.centre()));
    parallel_for(grid.count(), [&](int view) {
        for (Vec3& pixel : field.views.rgb.plane(view)) pixel = pixel / field.radiance_of_white;
    });
    round_as_stored(field);
    return field;
}

}  // namespace echolux
