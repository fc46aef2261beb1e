#pragma once

#include <string_view>

#include "datasets/array.h"
#include "datasets/truth.h"

namespace echolux {

struct Camera;

/// One sample in the making, as its fields see it. Each part is computed when it is first asked for.
class Draft {
public:
    virtual ~Draft() = default;

    virtual const Camera& camera() const = 0;
    virtual const Truth& truth() = 0;
    /// The truth of the set's next transient, cropped and flipped like this one. Null if there is none of this size.
    virtual const Truth* next_truth() = 0;
    /// Any other field of this sample.
    virtual const Array& field(std::string_view name) = 0;
};

/// What a camera must be or measure to have a field.
enum class Needs : uint8_t { nothing, tof_camera, tof_signal, light_field, lenslets };

/// Direct light is reduced apart from the rest only if a field reads it, itself or through `raw_direct`.
enum class Reads : uint8_t { usual, direct };

/// One array of a sample. The dataset writer, the server, Python and the docs all read this declaration.
struct Field {
    std::string_view name;
    std::string_view axes;  ///< of one sample, such as "H,W,3"
    std::string_view unit;
    std::string_view description;
    /// May throw an InputError that says what the transient or the camera lacks.
    Array (*make)(Draft& draft);
    Needs needs = Needs::nothing;
    Reads reads = Reads::usual;
};

}  // namespace echolux
