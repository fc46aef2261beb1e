#include "renderer/render.h"

#include "core/error.h"
#include "renderer/color/views.h"
#include "renderer/labels.h"
#include "renderer/shared_light.h"
#include "renderer/unshared_light.h"

namespace echolux {
namespace {

/// From here on nearly every patch is a probe, and sharing would leave only its bias.
constexpr double most_shared_effort = 4096;

void check(const RenderOptions& options) {
    const auto require = [](std::string_view name, double value, Bounds bounds) {
        if (!bounds.holds(value)) reject("{} must be from {} to {}, but is {}", name, bounds.low, bounds.high, value);
    };
    require("noise_mm", options.noise_mm, noise_targets_mm);
    require("spp", options.paths_per_pixel.value_or(1), path_counts);
    require("rgb_spp", options.rgb_paths_per_pixel, {0, max_rgb_paths_per_pixel});
    for (const auto& [lens, grid] : options.camera_arrays) {
        require_light_field_size(lens.pixel_count(), grid);
        if (lens.distortion != Lens{}.distortion)
            reject("a light field needs a lens without distortion, or one disparity could not describe all its views");
        if (!(grid.baseline_m > 0 && grid.focus_m > 0))
            reject("a light field needs a baseline and a focus to be rendered");
    }
}

LightDraft render_light(const Stage& stage, const RenderOptions& options, RandomKey key,
                        const ProgressListener& listener) {
    const Budget budget(options);
    return options.unbiased || budget.effort() > most_shared_effort
               ? render_unshared_light(stage, budget, key, listener)
               : render_shared_light(stage, budget, key, listener);
}

/// Everything but the impulse response.
Transient render_looks(const Scenery& scenery, const RenderOptions& options, const ProgressListener& listener) {
    const Scene& scene = scenery.scene;
    Transient transient{.lens = scene.view.lens,
                        .world_from_camera = scenery.world_from_camera,
                        .emitters = {scene.beams.begin(), scene.beams.end()},
                        .scene_id = scene.id,
                        .world_up = scene.up,
                        .report = {.seed = options.seed, .unbiased = options.unbiased, .has_impulse_response = false},
                        .labels = render_labels(scenery),
                        .light = Light::none(scene.view.lens.width, scene.view.lens.height)};
    for (const Object& object : scene.objects) {
        transient.objects.push_back({object.nyu40_class, object.motion.moved_from_placed(0) * object.world_from_box()});
    }
    if (options.rgb_paths_per_pixel > 0) transient.rgb = render_color(scenery, options, listener);
    for (const auto& [lens, grid] : options.camera_arrays) {
        Scene through_lens = scene;
        through_lens.view.lens = lens;
        transient.light_fields.push_back(lens == scene.view.lens
                                             ? render_light_field(scenery, grid, options, listener)
                                             : render_light_field(Scenery(through_lens, 0), grid, options, listener));
    }
    return transient;
}

Transient render_reference_instant(const Scene& scene, const RenderOptions& options, const ProgressListener& listener) {
    const RandomKey key(options.seed);
    const Stage stage(scene, 0, Budget(options).effort(), key);
    Transient transient = render_looks(stage, options, listener);
    LightDraft draft = render_light(stage, options, key, listener);
    const NoiseSurvey noise = survey_noise(draft);
    transient.report = {
        noise.error_mm, noise.lost_energy_share, scene.limits.max_path_m, draft.paths / scene.view.lens.pixel_count(),
        options.seed,   options.unbiased};
    transient.light = std::move(draft.light);
    return transient;
}

}  // namespace

Transient render(const Scene& scene, const RenderOptions& options, const ProgressListener& listener) {
    check(options);
    if (!options.impulse_response) return render_looks(Scenery(scene, 0), options, listener);
    Transient transient = render_reference_instant(scene, options, listener);
    if (!scene.moves()) return transient;

    std::vector<double> times_s = options.slice_times_s;
    std::ranges::sort(times_s);
    times_s.erase(std::unique(times_s.begin(), times_s.end()), times_s.end());
    for (const double time_s : times_s) {
        if (time_s == 0) {
            transient.slices.push_back({0, transient.light, {scene.view.lens.width, scene.view.lens.height}});
            continue;
        }
        const RandomKey key(options.seed);
        const Stage stage(scene, time_s, Budget(options).effort(), key);
        transient.slices.push_back(
            {time_s, render_light(stage, options, key, listener).light, render_flow(stage, time_s)});
    }
    return transient;
}

std::vector<std::string> shortfalls(const RenderReport& report, const RenderOptions& options) {
    constexpr double tolerated_noise_ratio = 2, tolerated_lost_share = 0.05;
    std::vector<std::string> sentences;
    if (!options.paths_per_pixel && report.noise_mm[0] > tolerated_noise_ratio * options.noise_mm) {
        sentences.push_back(fmt::format(
            "the render's noise is {:.3g} mm, not the {:g} mm asked for; set max_bounces, or ask for more paths by spp",
            report.noise_mm[0], options.noise_mm));
    }
    if (report.lost_energy_share > tolerated_lost_share) {
        sentences.push_back(fmt::format(
            "{:.0f}% of the light arrives after {:g} m of path, and is left out; raise the scene's render.max_path_m",
            100 * report.lost_energy_share, report.max_path_m));
    }
    return sentences;
}

std::vector<std::complex<double>> trace_exact_phasors(const Scene& scene, std::span<const Pixel> pixels,
                                                      std::span<const double> frequencies_hz, double paths_per_pixel,
                                                      uint64_t seed) {
    const RenderOptions options{.seed = seed, .paths_per_pixel = paths_per_pixel};
    check(options);
    for (const auto [x, y] : pixels) {
        if (x < 0 || y < 0 || x >= scene.view.lens.width || y >= scene.view.lens.height)
            reject("the pixel ({}, {}) is outside the image", x, y);
    }
    const Budget budget(options);
    return sum_unshared_paths(Stage(scene, 0, budget.effort(), RandomKey(seed)), budget, RandomKey(seed), pixels,
                              frequencies_hz);
}

}  // namespace echolux
