#include "renderer/emitters.h"

#include <bit>

#include "core/parallel.h"

namespace echolux {

Source::Source(const Beam& beam, const Transform& stage_from_camera)
    : beam_(&beam),
      camera_from_stage_(stage_from_camera.inverse()),
      position_(stage_from_camera.point(beam.offset_m).as<float>()),
      axis_(stage_from_camera.z_axis.as<float>()),
      edge_cosine_(std::min(std::cos(radians(beam.cone_deg / 2)), 1 - 1e-6)) {}

LitPoints::LitPoints(const Tracer& tracer, std::span<const Source> sources, size_t least_count, RandomKey key) {
    constexpr size_t block = 1024;
    points_.resize(std::bit_ceil(std::max(least_count, block)));
    parallel_for(size() / block, [&](size_t index) {
        const Image<float> numbers = sobol_points(key, index * block, block, 3);
        for (size_t i = 0; i < block; ++i) {
            const Source& source = sources[static_cast<size_t>(numbers.at(i, 2) * sources.size())];
            const SurfacePoint surface =
                tracer.trace({source.position(), source.direction(Spin::from(numbers.at(i, 0), numbers.at(i, 1)))});
            if (!surface || surface.scatterer().is_specular()) continue;
            const Arrival arrival = source.shine_on(surface.position);
            points_[index * block + i] = {surface, arrival, density(source, sources.size(), surface, arrival)};
        }
    });
}

}  // namespace echolux
