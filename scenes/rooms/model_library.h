#pragma once

#include <filesystem>
#include <vector>

#include "scenes/furniture/catalogue.h"

namespace echolux {

/// A user's model, which has y up and faces +z, in any unit.
struct LibraryModel {
    std::filesystem::path path;
    std::string_view stands_for;  ///< a kind of furniture
    Extent extent;
    bool has_flat_top = false;

    /// The even scale at which it is about that size.
    double scale_for(Vec3d size_m) const;
};

/// Tells what each model is from the words in its path below `folder`. One with no known word is an ornament.
std::vector<LibraryModel> load_model_library(const std::filesystem::path& folder,
                                             std::span<const std::filesystem::path> files);

}  // namespace echolux
