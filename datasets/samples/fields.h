#pragma once

#include <string>
#include <vector>

#include "datasets/field.h"

namespace echolux {

/// Stands for the unit of the camera's output, in a field's declaration.
inline constexpr std::string_view raw_unit = "raw";

std::span<const Field> tof_fields();
std::span<const Field> light_field_fields();

/// Every field that a sample can have.
const std::vector<const Field*>& all_fields();

/// Throws an InputError that lists the choices. Letter case does not matter.
const Field& find_field(std::string_view name);

bool has_field(const Camera& camera, const Field& field);

/// The field's unit, and its description, for this camera.
std::string unit_of(const Field& field, const Camera& camera);
std::string description_of(const Field& field, const Camera& camera);

/// A Markdown table of all fields.
std::string describe_fields();

}  // namespace echolux
