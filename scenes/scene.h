#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/lens.h"
#include "scenes/beam.h"
#include "scenes/material.h"
#include "scenes/motion.h"
#include "scenes/shapes.h"

namespace echolux {

struct Part {
    Surface surface;
    Material material;
};

Extent extent_of(std::span<const Part> parts);

/// One thing in the world: what a label names and what moves as a whole.
struct Object {
    std::vector<Part> parts;
    Transform world_from_object;  ///< a sphere allows only even scaling
    Motion motion;
    uint8_t nyu40_class = 0;

    /// Takes the cube from -1 to 1 to the tightest box along the object's own axes, before any motion.
    Transform world_from_box() const;
};

/// The light that the colour image sees, besides glowing materials. The depth camera sees none of it.
struct Lighting {
    struct PointLight {
        Vec3 position_m, intensity;
    };

    std::vector<PointLight> points;
    Vec3 environment;  ///< radiance from far away
    /// Multiplies it, if there is one. Latitude and longitude, with +y on the top row and -z in the middle.
    std::shared_ptr<const Image<Vec3>> environment_map;
};

struct View {
    Lens lens;
    Transform world_from_camera;
    Motion motion;
};

struct RenderLimits {
    static constexpr int no_bounce_limit = 250;  ///< roulette has ended every path long before

    int max_bounces = no_bounce_limit;
    double max_path_m = 60;
    double bin_width_m = 0.05;
};

struct Scene {
    std::string id;  ///< the same for all views of it
    View view;
    Vec3d up{0, 1, 0};
    std::vector<Beam> beams{Beam{}};
    RenderLimits limits;
    std::vector<Object> objects;
    Lighting lighting;
    std::vector<std::filesystem::path> source_files;
    std::vector<std::string> warnings;  ///< what its files hold that we cannot represent, and suspect units

    bool moves() const;
};

/// A hash of the objects' shapes and places. Views, materials and lights leave it unchanged.
std::string geometry_id(const std::vector<Object>& objects);

/// A hash of everything in the scene that a render depends on, wherever its files lie and however they are spelt.
uint64_t fingerprint(const Scene& scene);

}  // namespace echolux
