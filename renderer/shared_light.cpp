#include "renderer/shared_light.h"

#include <bit>
#include <numeric>

#include "core/parallel.h"
#include "renderer/irradiance_cells.h"
#include "renderer/patches.h"
#include "renderer/probe_layout.h"
#include "renderer/subpixels.h"

namespace echolux {
namespace {

constexpr double trial_paths_per_probe = 256, most_trial_paths = 6e5;  // in a default render
constexpr double cell_paths_per_trial_path = 1.5;
constexpr double convergence = 0.57;  // Sobol points make error fall a little faster than the root of their number
constexpr int least_paths = 16, most_paths = 1 << 24;

/// Fills in the draft's returns, and gives the patches that need indirect light.
Sites render_sharp_light(const Stage& stage, double effort, RandomKey key, const ProgressListener& listener,
                         LightDraft& draft) {
    const Image<uint16_t> rays = plan_subpixels(stage, effort, key.with("survey"));
    struct Row {
        Returns returns;
        Sites sites;
        double lost_energy = 0;
    };
    std::vector<Row> rows(rays.height());
    Progress progress(listener, "direct light", rows.size());
    parallel_for(rows.size(), [&](size_t y) {
        Row& row = rows[y];
        sample_pixels(stage, row_of_pixels(rays, y), key, [&](const PixelLight& pixel) {
            row.returns.start_pixel();
            const float response = pixel.response();
            for (const Patch& patch : pixel.patches) {
                const auto index = static_cast<uint32_t>(append_returns(stage, patch, row.returns));
                const Glimpse& central = patch.central();
                if (central.flight.bounces >= stage.scene.limits.max_bounces) continue;
                row.sites.all.push_back(
                    {index, launch_from(central, patch.lobe, stage.straight_path_m(central.surface.position)),
                     patch.position_sum / patch.response(), normalized(patch.normal_sum), patch.response() / response,
                     pixel.sharp.value.total / response});
            }
            row.sites.first.push_back(row.sites.all.size());
            row.lost_energy += pixel.lost_energy;
            draft.sharp[y * rays.width() + pixel.x] = pixel.sharp;
        });
        progress.advance();
    });

    Sites sites;
    sites.all.reserve(std::transform_reduce(rows.begin(), rows.end(), size_t{0}, std::plus(),
                                            [](const Row& row) { return row.sites.all.size(); }));
    for (Row& row : rows) {
        for (Site& site : row.sites.all) site.return_index += draft.light.returns.size();
        for (const uint32_t first : std::span(row.sites.first).subspan(1))
            sites.first.push_back(sites.all.size() + first);
        sites.all.insert(sites.all.end(), row.sites.all.begin(), row.sites.all.end());
        draft.light.returns.append(row.returns);
        draft.lost_sharp_energy += row.lost_energy;
        row = {};
    }
    return sites;
}

/// Shares out paths for the least mean error. A probe's error falls as the root of its paths, so they go as
/// (its effect on the image)^(2/3), rounded to the counts at which Sobol points are well stratified.
std::vector<int> allot_paths(std::span<const float> effects, double total_paths) {
    std::vector<double> claims(effects.size());
    std::ranges::transform(effects, claims.begin(), [](float effect) { return std::pow(effect, 2.0 / 3); });
    const double total_claim = std::accumulate(claims.begin(), claims.end(), 0.0);
    std::vector<int> paths(effects.size(), least_paths);
    for (size_t probe = 0; total_claim > 0 && probe < paths.size(); ++probe) {
        const double wanted = std::clamp<double>(total_paths * claims[probe] / total_claim, least_paths, most_paths);
        const double step = std::bit_floor(static_cast<unsigned>(wanted)) / 2.0;
        paths[probe] = static_cast<int>(std::round(wanted / step) * step);
    }
    return paths;
}

void gather_probes(const Stage& stage, const IrradianceCells& cells, std::span<const Launch> launches,
                   std::span<const int> paths, RandomKey key, Progress progress, LightDraft& draft) {
    constexpr size_t probes_per_task = 16;
    const ExcessBins bins(stage);
    std::vector<Probes> blocks((launches.size() + probes_per_task - 1) / probes_per_task);
    draft.probes.resize(launches.size());
    parallel_for(blocks.size(), [&](size_t block) {
        ProbeRecorder recorder(stage, bins, &cells);
        for (size_t probe = block * probes_per_task; probe < std::min(launches.size(), (block + 1) * probes_per_task);
             ++probe) {
            draft.probes[probe] =
                recorder.record(launches.subspan(probe, 1), paths[probe], key.with(probe), blocks[block]);
            progress.advance(paths[probe]);
        }
    });
    draft.light.probes = {stage.scene.limits.bin_width_m};
    for (const Probes& block : blocks) draft.light.probes.append(block);
}

/// Each probe's summed weight in the links, and the variance around it: a trial is too short to trust a probe's own.
std::vector<float> smoothed_deviations(const LightDraft& draft) {
    const Links& links = draft.light.links;
    std::vector<float> sums(draft.probes.size()), weights(draft.probes.size());
    for (size_t r = 0; r + 1 < links.first.size(); ++r) {
        float around = 0;
        for (size_t link = links.first[r]; link < links.first[r + 1]; ++link)
            around += links.weight[link] * draft.probes[links.probe[link]].variance / Links::whole;
        for (size_t link = links.first[r]; link < links.first[r + 1]; ++link) {
            sums[links.probe[link]] += links.weight[link] * around;
            weights[links.probe[link]] += links.weight[link];
        }
    }
    for (size_t probe = 0; probe < sums.size(); ++probe) sums[probe] = std::sqrt(sums[probe] / weights[probe]);
    return sums;
}

/// The sites of a few pixels, picked at random.
using Spots = std::vector<std::pair<size_t, std::vector<Site>>>;

Spots pick_spots(const Sites& sites, RandomKey key) {
    constexpr size_t spot_count = 384;
    Random random(key);
    Spots spots(std::min(spot_count, sites.first.size() - 1));
    for (auto& [pixel, own] : spots) {
        pixel = random.below(sites.first.size() - 1);
        own.assign(sites.all.begin() + sites.first[pixel], sites.all.begin() + sites.first[pixel + 1]);
    }
    return spots;
}

std::vector<SpotCheck> check_spots(const Stage& stage, const IrradianceCells& cells, const Spots& spots,
                                   double total_paths, RandomKey key) {
    const ExcessBins bins(stage);
    std::vector<SpotCheck> checks(spots.size());
    parallel_for(spots.size(), [&](size_t spot) {
        ProbeRecorder recorder(stage, bins, &cells);
        Probes unused;
        checks[spot].pixel = spots[spot].first;
        for (const Site& site : spots[spot].second) {
            const auto paths = std::bit_ceil(static_cast<unsigned>(
                std::clamp<double>(site.share * total_paths / spots.size(), least_paths, most_paths)));
            const ProbeSummary fresh =
                recorder.record({&site.launch, 1}, paths, key.with(spot).with(site.return_index), unused);
            checks[spot].irradiance_by_return.emplace_back(site.return_index, fresh.irradiance);
        }
    });
    return checks;
}

std::vector<float> pixels_served(const Links& links, size_t probes) {
    std::vector<float> served(probes);
    for (size_t link = 0; link < links.probe.size(); ++link)
        served[links.probe[link]] += 1.0F * links.weight[link] / Links::whole;
    return served;
}

}  // namespace

LightDraft render_shared_light(const Stage& stage, const Budget& budget, RandomKey key,
                               const ProgressListener& listener) {
    const Lens& lens = stage.scene.view.lens;
    LightDraft draft{.light = {lens.width, lens.height}, .sharp = std::vector<Estimate>(lens.pixel_count())};
    Spots spots;
    ProbeLayout layout = [&] {
        const Sites sites = render_sharp_light(stage, budget.effort(), key.with("pixels"), listener, draft);
        spots = pick_spots(sites, key.with("spots"));
        return lay_out_probes(stage, sites, draft.light.returns.size(), budget.effort(), key.with("layout"));
    }();
    draft.light.links = std::move(layout.links);

    const std::vector<float> served = pixels_served(draft.light.links, layout.probes.size());
    const std::optional<double> asked_paths = budget.paths(lens.pixel_count());
    const double trial_paths =
        asked_paths ? *asked_paths / 12
                    : budget.effort() * std::min(most_trial_paths, trial_paths_per_probe * served.size());
    const IrradianceCells cells(stage, layout.probes, served, cell_paths_per_trial_path * trial_paths, budget.effort(),
                                key.with("cells"), listener);
    const auto gather = [&](const char* name, std::span<const float> effects, double total_paths) {
        const std::vector<int> paths = allot_paths(effects, total_paths);
        draft.paths = std::accumulate(paths.begin(), paths.end(), 0.0);
        gather_probes(stage, cells, layout.probes, paths, key.with(name),
                      {listener, name, static_cast<size_t>(draft.paths)}, draft);
    };

    // A short trial shows where the error is and how large. Its paths are dropped, so that what it decides adds no
    // bias.
    gather("trial", served, trial_paths);
    const NoiseSurvey trial = survey_noise(draft);
    std::vector<float> effects = smoothed_deviations(draft);
    for (size_t probe = 0; probe < effects.size(); ++probe) effects[probe] *= trial.leverage[probe];
    // A probe's noise is the same over all its pixels and cannot be averaged away, so easy scenes get more than enough.
    const double needed_paths =
        std::max(budget.paths_after_trial(draft.paths, trial.relative_error(), convergence), 4 * trial_paths);
    gather("indirect light", effects, asked_paths ? *asked_paths - cells.paths() : needed_paths);
    draft.spot_checks = check_spots(stage, cells, spots, draft.paths / 12, key.with("checks"));
    draft.paths += cells.paths();
    return draft;
}

}  // namespace echolux
