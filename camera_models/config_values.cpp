#include "camera_models/config_values.h"

#include "camera_models/numerics.h"

namespace echolux {

std::optional<Config> find_unless_none(const Config& config, std::string_view key) {
    std::optional<Config> value = config.find(key);
    if (!value || value->is_word("none")) return std::nullopt;
    if (value->is_empty()) value->fail("the value is missing; none switches it off, and {} gives a block its defaults");
    return value;
}

std::vector<double> read_numbers(const Config& config, Bounds bounds) {
    std::vector<double> numbers;
    for (const Config& item : config.one_or_more()) numbers.push_back(item.number(bounds));
    return numbers;
}

std::vector<std::vector<double>> read_rows(const Config& config, Bounds bounds) {
    const std::vector<Config> items = config.items();
    if (items.empty() || !items[0].is_list()) return {read_numbers(config, bounds)};
    std::vector<std::vector<double>> rows;
    rows.reserve(items.size());
    for (const Config& item : items) rows.push_back(read_numbers(item, bounds));
    return rows;
}

Curve Curve::from_config(const Config& points, Bounds y_bounds) {
    Curve curve;
    for (const Config& point : points.items()) {
        const double x = point.items(2)[0].number({-1e12, 1e12});
        if (!curve.empty() && x <= curve.x.back()) point.fail("the first numbers of the pairs must ascend");
        curve.x.push_back(x);
        curve.y.push_back(point.items(2)[1].number(y_bounds));
    }
    return curve;
}

double Curve::at(double place) const { return interpolate(x, y, place); }

}  // namespace echolux
