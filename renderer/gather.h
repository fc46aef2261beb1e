#pragma once

#include <functional>

#include "renderer/stage.h"

namespace echolux {

class IrradianceCells;

/// A point that the camera sees, where paths for its indirect light start.
struct Launch {
    SurfacePoint surface;
    Lobes lobe;
    int bounces;     ///< from the lens, this surface included
    float index;     ///< of the medium around it
    float range_m;   ///< optical, to the lens
    float origin_m;  ///< the path from the emitter that counts as no excess
    float weight = 1;
};

/// The surfaces that so many rays meet, sent out as a launch's lobe would send its paths.
std::vector<SurfacePoint> feel_around(const Stage& stage, const Launch& launch, int rays, RandomKey key);

/// The light of one path, as the even irradiance that would make the launch's lobe as bright.
struct Deposit {
    float excess_m, irradiance;
    bool is_later;  ///< it met two or more other surfaces
    bool is_second_half;
};

/// Traces the indirect light that reaches given points: a path tracer with next-event estimation and Russian roulette,
/// which also connects each rough surface on a path to points lit by the emitters and weighs the two ways against each
/// other. Paths advance together, a batch at a time, so that rays go to Embree in packets. One for each thread.
class Gatherer {
public:
    /// With `cells`, paths end where they can take their later light from one.
    explicit Gatherer(const Stage& stage, const IrradianceCells* cells = nullptr) : stage_(stage), cells_(cells) {}

    /// The paths take the launches in turn, and their deposits sum to the launches' weighted mean irradiance.
    /// Returns the irradiance that came too late for max_path_m.
    float gather(std::span<const Launch> launches, int paths, RandomKey key,
                 const std::function<void(std::span<const Deposit>)>& receive);

private:
    struct Path {
        const Launch* launch;
        Flight flight;       ///< its share is the throughput before roulette
        float scale;         ///< turns radiance into the launch's deposit
        float survival = 1;  ///< the chance of having come this far
        float density = 0;   ///< of its last direction; 0 after a mirror or glass
        int sample;          ///< the column of its Sobol numbers
        int scatterings = 0;
        Lobes lobes = Lobes::both;  ///< of the surface that it has reached, those whose light is still to find

        float weight() const { return scale * flight.share / survival; }
    };
    /// Light from a lit point, if nothing blocks the ray.
    struct Connection {
        Deposit deposit;
        Ray ray;
    };
    /// The numbers of one batch.
    struct Draws {
        Image<float> points;
        std::array<Image<float>, 2> turns;
        Random random;
        int first, paths;
        size_t first_lit_point;

        Spin spin(int sample, int scatterings);
        bool is_second_half(int sample) const { return 2 * (first + sample) >= paths; }
    };

    void start_paths(std::span<const Launch> launches, size_t first_launch, Draws& draws);
    void connect(const Path& path, const SurfacePoint& surface, float color, int lit_point, const Draws& draws);
    void choose_connections(Draws& draws);
    void reach_surfaces(Draws& draws);
    void light(const Path& path, const SurfacePoint& point, Draws& draws);
    void take_from_cells(Draws& draws);
    std::optional<Ray> scatter(Path& path, const SurfacePoint& point, Draws& draws);
    void settle_shadows();
    Deposit deposit(const Launch& launch, float path_m, float irradiance, int bounces, bool is_second_half) const;

    const Stage& stage_;
    const IrradianceCells* cells_;
    std::vector<Path> paths_;
    std::vector<Connection> connections_;
    std::vector<Ray> rays_, shadow_rays_, sight_lines_;
    std::vector<SurfacePoint> hits_;
    std::vector<Deposit> deposits_, in_doubt_;
    std::vector<uint8_t> blocked_;
};

}  // namespace echolux
