#pragma once

#include "core/progress.h"
#include "renderer/gather.h"

namespace echolux {

/// The indirect light on the surfaces that the probes see, averaged over small cells. A path that reaches a cell takes
/// its later light from there and ends, so each long path serves thousands of short ones. That light is most of a
/// path's variance, and is seen only from afar, where a cell's blur does not show.
class IrradianceCells {
public:
    static constexpr int arrivals_per_draw = 8, draws = 8;

    /// The light of half a cell's paths, as equal shares at the quantiles of its excess path.
    struct Half {
        float irradiance = 0;
        std::array<std::array<float, arrivals_per_draw>, draws> excess_m{};  ///< each draw spans all the quantiles
    };
    struct Cell {
        SurfacePoint anchor;         ///< the cell serves only points that see this, so no light leaks through a wall
        std::array<Half, 2> halves;  ///< independent, so that the estimate of noise counts theirs too
    };

    /// Spends about that many paths where the probes look, each probe counting by its importance. Cells shrink as
    /// `effort` grows.
    IrradianceCells(const Stage& stage, std::span<const Launch> probes, std::span<const float> importance, double paths,
                    double effort, RandomKey key, const ProgressListener& listener);

    /// The cell for a path from a launch that has just reached `point`, if there is one.
    const Cell* find(const Launch& launch, const Flight& flight, const SurfacePoint& point) const;
    size_t paths() const { return paths_; }

private:
    bool can_serve(int bounces, const Flight& flight, const SurfacePoint& point) const;
    uint64_t address(const SurfacePoint& point) const;
    size_t slot_of(uint64_t address) const;
    Cell fill(Gatherer& gatherer, std::span<const SurfacePoint> seeds, RandomKey key) const;

    const Stage& stage_;
    float size_m_ = 0;
    size_t paths_ = 0, paths_per_seed_ = 0;
    std::vector<Cell> cells_;
    /// Open addressing, since a lookup is made for every path and chained buckets would miss the cache twice.
    struct Slot {
        uint64_t address = 0;
        int cell = -1;
    };
    std::vector<Slot> slots_;
};

}  // namespace echolux
