#include "renderer/probe_recorder.h"

namespace echolux {

ExcessBins::ExcessBins(const Stage& stage) : width_m(stage.scene.limits.bin_width_m) {
    float head_start_m = 0;
    for (const Source& source : stage.sources)
        head_start_m = std::max(head_start_m, stage.straight_path_m(source.position()));
    lowest = -4 - static_cast<int>(head_start_m / width_m);
    bins.resize(static_cast<size_t>(stage.scene.limits.max_path_m / width_m) - 2 * lowest);
    for (size_t index = 0; index < bins.size(); ++index) {
        Bin& bin = bins[index];
        bin = {Spectrum::delay((lowest + static_cast<int>(index)) * width_m), 0};
        for (int f = 0; f < Spectrum::frequencies; ++f) {
            // Light in phase with the direct return adds brightness, not range; multipath turns the sum a little.
            const float across = 0.9F * square(bin.delay.phasors[f].imag()) + 0.05F;
            bin.sensitivity +=
                across * square(Spectrum::mm_per_rad(f) / Spectrum::default_error_mm[f]) / Spectrum::frequencies;
        }
    }
}

ProbeRecorder::ProbeRecorder(const Stage& stage, const ExcessBins& bins, const IrradianceCells* cells)
    : gatherer_(stage, cells), bins_(bins) {
    for (std::vector<double>& histogram : histograms_) histogram.resize(bins.bins.size());
}

ProbeSummary ProbeRecorder::record(std::span<const Launch> launches, int paths, RandomKey key, Probes& probes) {
    constexpr float stratified_share = 0.3F;  // of its variance that two-bounce light keeps under Sobol points
    ProbeSummary summary;
    std::array<size_t, 2> ends{};
    summary.lost = gatherer_.gather(launches, paths, key, [&](std::span<const Deposit> deposits) {
        Estimate batch;
        for (const auto& [excess_m, irradiance, is_later, is_second_half] : deposits) {
            const float position = std::clamp(excess_m / bins_.width_m - bins_.lowest, 0.0F, bins_.bins.size() - 2.0F);
            const auto bin = static_cast<size_t>(position);
            const int layer = is_later ? 1 : 0;
            histograms_[layer][bin] += irradiance * (bin + 1 - position);
            histograms_[layer][bin + 1] += irradiance * (position - bin);
            ends[layer] = std::max(ends[layer], bin + 2);

            const ExcessBins::Bin& nearest = bins_.bins[position - bin < 0.5F ? bin : bin + 1];
            batch.add(nearest.delay, irradiance, is_second_half);
            summary.variance += paths * square(irradiance) * nearest.sensitivity * (is_later ? 1 : stratified_share);
        }
        summary.irradiance.add(batch, 1);
    });
    for (const int layer : {0, 1}) {
        const std::span<double> filled = std::span(histograms_[layer]).first(ends[layer]);
        used_.assign(filled.begin(), filled.end());
        probes.append(used_, bins_.lowest);
        std::ranges::fill(filled, 0);
    }
    return summary;
}

}  // namespace echolux
