#pragma once

#include <optional>
#include <vector>

#include "core/config.h"

namespace echolux {

/// A setting that is there and is not `none`, the word that switches off what a camera inherits.
std::optional<Config> find_unless_none(const Config& config, std::string_view key);

/// A list of numbers, or one number alone.
std::vector<double> read_numbers(const Config& config, Bounds bounds = {});

/// A list of such lists, or one list alone.
std::vector<std::vector<double>> read_rows(const Config& config, Bounds bounds = {});

/// A list of [x, y] whose x ascend.
struct Curve {
    static Curve from_config(const Config& points, Bounds y_bounds);

    std::vector<double> x, y;

    bool empty() const { return x.empty(); }
    double at(double place) const;
};

}  // namespace echolux
