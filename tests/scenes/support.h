#pragma once

#include "scenes/scene_file.h"
#include "tests/support/helpers.h"

namespace echolux::test {

inline const std::string view_line =
    "view: {size: [64, 48], fov_x_deg: 90, position_m: [0, 1, 4], look_at_m: [0, 1, 0]}\n";

/// A scene file whose one object is on line 2, with these settings.
inline Scene scene_with(const std::string& object, const std::filesystem::path& folder = {}) {
    return read_scene(Config::parse(view_line + "objects: [{" + object + "}]\n", "scene.yaml", folder));
}

inline const Mesh& mesh_of(const Part& part) { return *std::get<0>(part.surface); }

inline Extent world_extent(const Object& object) {
    Extent extent;
    for (const Part& part : object.parts) {
        for (const Vec3 position : mesh_of(part).positions_m)
            extent.include(object.world_from_object.point(position.as<double>()));
    }
    return extent;
}

/// By the divergence theorem; negative if the faces point inwards.
inline double volume_m3(const Mesh& mesh) {
    double volume = 0;
    for (const auto& [a, b, c] : mesh.triangles)
        volume += dot(mesh.positions_m[a], cross(mesh.positions_m[b], mesh.positions_m[c])) / 6.0;
    return volume;
}

template <typename T>
testing::AssertionResult is_near(Vector3<T> found, Vec3d wanted, double tolerance = 1e-5) {
    if (length(found.template as<double>() - wanted) < tolerance) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "found " << found.x << ", " << found.y << ", " << found.z;
}

/// A TGA picture of one row, from bytes in the order blue, green, red, opacity.
inline std::string tga(const std::vector<uint8_t>& texels) {
    std::string header(18, 0);
    header[2] = 2;
    header[12] = static_cast<char>(texels.size() / 4);
    header[14] = 1;
    header[16] = 32;
    return header + std::string(texels.begin(), texels.end());
}

}  // namespace echolux::test
