#include "renderer/unshared_light.h"

#include <utility>

#include "core/parallel.h"
#include "renderer/patches.h"
#include "renderer/subpixels.h"

namespace echolux {
namespace {

/// One patch's part of its pixel's paths.
struct Gathering {
    std::vector<Launch> launches;
    int paths;
    RandomKey key;
};

/// Appends each patch's returns, then calls `gather(gathering, index of the return that carries its indirect light)`.
template <typename Gather>
void for_each_patch(const Stage& stage, const PixelLight& pixel, double paths, RandomKey key, Returns& returns,
                    Gather gather) {
    returns.start_pixel();
    const float response = pixel.response();
    key = key.with(pixel.y * max_image_side_px + pixel.x);
    for (const Patch& patch : pixel.patches) {
        const size_t carrier = append_returns(stage, patch, returns);
        const int half_of_paths = std::max(1, static_cast<int>(std::lrint(paths * patch.response() / response / 2)));
        Gathering gathering{{}, 2 * half_of_paths, key.with(&patch - pixel.patches.data())};
        for (const Glimpse* glimpse : patch.glimpses) {
            Launch& launch = gathering.launches.emplace_back(
                launch_from(*glimpse, patch.lobe, returns.path_m[carrier] - glimpse->flight.optical_m));
            launch.weight = glimpse->response(patch.lobe) * pixel.ray_weight * patch.glimpses.size() / patch.response();
        }
        gather(gathering, carrier);
    }
}

void append(LightDraft& draft, const LightDraft& more) {
    Links& links = draft.light.links;
    for (const uint32_t first : std::span(more.light.links.first).subspan(1))
        links.first.push_back(links.probe.size() + first);
    for (const uint32_t probe : more.light.links.probe) links.probe.push_back(draft.probes.size() + probe);
    links.weight.resize(links.probe.size(), Links::whole);
    draft.light.returns.append(more.light.returns);
    draft.light.probes.append(more.light.probes);
    draft.light.height += more.light.height;
    draft.sharp.insert(draft.sharp.end(), more.sharp.begin(), more.sharp.end());
    draft.probes.insert(draft.probes.end(), more.probes.begin(), more.probes.end());
    draft.lost_sharp_energy += more.lost_sharp_energy;
    draft.paths += more.paths;
}

/// Every `stride`-th row of the image.
LightDraft render_rows(const Stage& stage, const Image<uint16_t>& rays, int stride, double paths, RandomKey key,
                       const ProgressListener& listener) {
    const ExcessBins bins(stage);
    std::vector<LightDraft> rows((rays.height() + stride - 1) / stride);
    Progress progress(listener, stride == 1 ? "light" : "trial", rows.size() * rays.width());
    parallel_for(rows.size(), [&](size_t index) {
        LightDraft& row = rows[index];
        Light& light = row.light;
        light.height = 1;
        ProbeRecorder recorder(stage, bins);
        sample_pixels(stage, row_of_pixels(rays, index * stride), key.with("pixels"), [&](const PixelLight& pixel) {
            for_each_patch(stage, pixel, paths, key.with("paths"), light.returns,
                           [&](const Gathering& gathering, size_t carrier) {
                               light.links.first.resize(carrier + 1, light.links.probe.size());
                               light.links.probe.push_back(row.probes.size());
                               row.probes.push_back(
                                   recorder.record(gathering.launches, gathering.paths, gathering.key, light.probes));
                               row.paths += gathering.paths;
                           });
            row.sharp.push_back(pixel.sharp);
            row.lost_sharp_energy += pixel.lost_energy;
            progress.advance();
        });
        light.links.first.resize(light.returns.size() + 1, light.links.probe.size());
        light.probes.code.shrink_to_fit();
    });
    LightDraft draft{.light = {.width = rays.width(), .probes = {stage.scene.limits.bin_width_m}}};
    size_t codes = 0;
    for (const LightDraft& row : rows) codes += row.light.probes.code.size();
    draft.light.probes.code.reserve(codes);
    for (LightDraft& row : rows) append(draft, std::exchange(row, {}));
    return draft;
}

}  // namespace

LightDraft render_unshared_light(const Stage& stage, const Budget& budget, RandomKey key,
                                 const ProgressListener& listener) {
    const Image<uint16_t> rays = plan_subpixels(stage, budget.effort(), key.with("survey"));
    const auto paths_from_trial = [&] {
        constexpr int trial_rows = 16;
        const double paths = std::max(64.0, 256 * budget.effort());
        const LightDraft trial =
            render_rows(stage, rays, std::max(2, rays.height() / trial_rows), paths, key.with("trial"), listener);
        return budget.paths_after_trial(paths, survey_noise(trial).relative_error(), 0.5);
    };
    const std::optional<double> asked_paths = budget.paths(1);
    return render_rows(stage, rays, 1, asked_paths ? *asked_paths : paths_from_trial(), key, listener);
}

std::vector<std::complex<double>> sum_unshared_paths(const Stage& stage, const Budget& budget, RandomKey key,
                                                     std::span<const Pixel> pixels,
                                                     std::span<const double> frequencies_hz) {
    const Image<uint16_t> rays = plan_subpixels(stage, budget.effort(), key.with("survey"));
    std::vector<std::complex<double>> phasors(pixels.size() * frequencies_hz.size());
    parallel_for(pixels.size(), [&](size_t index) {
        const auto add = [&](double path_m, double energy) {
            for (size_t f = 0; f < frequencies_hz.size(); ++f) {
                const auto phase_rad = static_cast<float>(wavenumber_rad_m(frequencies_hz[f]) * path_m);
                phasors[index * frequencies_hz.size() + f] +=
                    energy * std::complex<double>(std::cos(phase_rad), std::sin(phase_rad));
            }
        };
        const auto [x, y] = pixels[index];
        sample_pixels(
            stage, std::array{PixelRequest{x, y, rays.at(x, y)}}, key.with("pixels"), [&](const PixelLight& pixel) {
                for (const Glimpse& glimpse : pixel.own_glimpses) {
                    for (const Arrival& arrival : pixel.glimpses->arrivals(glimpse)) {
                        const double path_m = glimpse.flight.optical_m + arrival.path_m;
                        if (path_m <= stage.scene.limits.max_path_m)
                            add(path_m, pixel.ray_weight * glimpse.radiance(arrival, Lobes::both));
                    }
                }
                Returns returns;
                Gatherer gatherer(stage);
                for_each_patch(stage, pixel, budget.paths(1).value_or(0), key.with("paths"), returns,
                               [&](const Gathering& gathering, size_t carrier) {
                                   gatherer.gather(gathering.launches, gathering.paths, gathering.key,
                                                   [&](std::span<const Deposit> deposits) {
                                                       for (const Deposit& deposit : deposits)
                                                           add(returns.path_m[carrier] + deposit.excess_m,
                                                               returns.response[carrier] * deposit.irradiance);
                                                   });
                               });
            });
    });
    return phasors;
}

}  // namespace echolux
