#include "camera_models/config_values.h"

#include "camera_models/numerics.h"

namespace echolux {

std::optional<Config> find_unless_none(const Config& config, std::string_view key) {
    std::optional<Config> value = config.find(key);
    if (value && !value->is_map() && !value->is_list() && lower_case(value->text()) == "none") return std::nullopt;
    return value;
}

std::vector<double> read_numbers(const Config& config, Bounds bounds) {
    if (!config.is_list()) return {config.number(bounds)};
    std::vector<double> numbers;
    for (const Config& item : config.items()) numbers.push_back(item.number(bounds));
    if (numbers.empty()) config.fail("the list is empty");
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
        const double x = point.items(2)[0].number();
        if (!curve.empty() && x <= curve.x.back()) point.fail("the first numbers of the pairs must ascend");
        curve.x.push_back(x);
        curve.y.push_back(point.items(2)[1].number(y_bounds));
    }
    return curve;
}

double Curve::at(double place) const { return interpolate(x, y, place); }

}  // namespace echolux
