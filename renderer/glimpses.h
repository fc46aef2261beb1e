#pragma once

#include "renderer/stage.h"

namespace echolux {

/// A scattering surface that a camera ray sees, straight or by way of mirrors and glass.
struct Glimpse {
    uint32_t ray;
    SurfacePoint surface;
    Flight flight;  ///< from the lens; its share is of radiance
    uint32_t first_arrival = 0, end_arrival = 0;

    /// The radiance that one lobe sends to the lens for each W/m^2 that comes evenly from all sides, 1/sr.
    float response(Lobes lobe) const {
        return flight.share * surface.scatterer().albedo(surface.incidence(), lobe).of(surface.infrared) / pi_f;
    }
    float radiance(const Arrival& arrival, Lobes lobes) const {
        return flight.share * arrival.irradiance *
               surface.reflect_from(arrival.to_light, lobes).reflectance.of(surface.infrared);
    }
};

/// What a batch of camera rays sees, and the sharp light that reaches it.
class Glimpses {
public:
    explicit Glimpses(const Stage& stage) : stage_(stage) {}

    /// Each ray has a key of its own, so that what it finds does not depend on its batch.
    void look(std::span<const Ray> rays, std::span<const RandomKey> keys);

    /// In the order of their rays.
    std::span<const Glimpse> all() const { return glimpses_; }
    std::span<const Arrival> arrivals(const Glimpse& glimpse) const {
        return std::span(arrivals_).subspan(glimpse.first_arrival, glimpse.end_arrival - glimpse.first_arrival);
    }

private:
    void add_specular_arrivals(const Glimpse& glimpse, RandomKey key);

    const Stage& stage_;
    std::vector<Glimpse> glimpses_;
    std::vector<Arrival> arrivals_;
    std::vector<SurfacePoint> hits_;
    std::vector<Ray> shadow_rays_;
    std::vector<uint8_t> blocked_;
};

}  // namespace echolux
