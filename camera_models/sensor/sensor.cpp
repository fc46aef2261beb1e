#include "camera_models/sensor/readout.h"

namespace echolux {
namespace {

Adc read_adc(const Config& config, bool is_signed) {
    constexpr int lowest = std::numeric_limits<int16_t>::min(), highest = std::numeric_limits<int16_t>::max();
    const int levels = 1 << config["bits"].integer(2, is_signed ? 16 : 15);  // counts are stored as int16
    Adc adc{is_signed ? -levels / 2.0F : 0, (is_signed ? levels / 2 : levels) - 1.0F};
    if (const auto range = config.find("range_dn")) {
        adc.low_dn = range->items(2)[0].integer(lowest, highest - 1);
        adc.high_dn = range->items(2)[1].integer(static_cast<int>(adc.low_dn) + 1, highest);
    }
    adc.significant_bits = config.integer_or("significant_bits", 16, 2, 16);
    if (const auto code = find_unless_none(config, "saturated_dn")) adc.saturated_dn = code->integer(lowest, highest);
    return adc;
}

}  // namespace

Sensor Sensor::from_config(const Config& sensor, bool is_signed) {
    Sensor result{.shot_noise = sensor.flag_or("shot_noise", true)};
    if (const auto table = find_unless_none(sensor, "noise_table_dn")) {
        result.noise_table = Curve::from_config(*table, {0, 1e9});
    }
    if (const auto adc = find_unless_none(sensor, "adc")) result.adc = read_adc(*adc, is_signed);
    return result;
}

}  // namespace echolux
