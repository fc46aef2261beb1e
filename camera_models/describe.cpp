#include <fmt/ranges.h>

#include "camera_models/camera.h"
#include "camera_models/files/camera_file.h"
#include "camera_models/lenslet/light_field_camera.h"

namespace echolux {
namespace {

std::string summarise(const Config& value) {
    constexpr size_t longest = 44;
    if (value.is_empty()) return "";
    if (value.is_map()) return fmt::format("a map of {} pixels", summarise(value["size"]));
    if (!value.is_list()) return value.text();
    std::vector<std::string> parts;
    for (const Config& item : value.items()) parts.push_back(summarise(item));
    const std::string text = fmt::format("[{}]", fmt::join(parts, ", "));
    return text.size() <= longest ? text : fmt::format("a list of {}", parts.size());
}

std::string source_of(const Config& provenance, std::string key) {
    for (;; key.resize(key.rfind('.'))) {
        if (const auto source = provenance.find(key)) return source->text();
        if (key.find('.') == std::string::npos) return "no source given";
    }
}

std::string describe_channels(const Camera& camera) {
    if (camera.spad) {
        return fmt::format("{} bins of {:.1f} mm of range\n", camera.spad->bins, camera.spad->bin_width_m() * 500);
    }
    std::string text = "channel  frequency_hz  phase_deg     time_s\n";
    for (size_t k = 0; k < camera.channels.size(); ++k) {
        const Channel& channel = camera.channels[k];
        text += fmt::format("{:7}  {:12.0f}  {:9.1f}  {:9.6f}\n", k, channel.frequency_hz, degrees(channel.phase_rad),
                            channel.time_s);
    }
    return text;
}

std::string describe_raw(const Camera& camera) {
    return camera.sensor ? fmt::format("Raw values are {} counts.\n\n", camera.has_adc() ? "int16" : "float32")
                         : "It has no sensor, so raw values are radiances with no noise.\n\n";
}

std::string describe_time_of_flight(const Camera& camera) {
    return fmt::format("{}\nThe {} decoder reaches {:.2f} m of range. ", describe_channels(camera), camera.decoder.type,
                       camera.decoder.max_range_m) +
           describe_raw(camera);
}

std::string describe_light_field(const Camera& camera, const LightFieldCamera& light_field) {
    const ViewGrid& grid = light_field.grid;
    std::string text = fmt::format("{}x{} views, {:g} mm apart, of ", grid.rows, grid.columns, grid.baseline_m * 1e3);
    if (const auto& lens = camera.lens) {
        const auto at = [&](double z_m) { return grid.disparity_px(z_m, lens->fx_px); };
        text += fmt::format("{}x{} pixels.\nDisparity is {:.3g} px at 0.5 m, {:.3g} at 2 m and {:.3g} at infinity.\n",
                            lens->width, lens->height, at(0.5), at(2), at(INFINITY));
    } else {
        text += "the size that it is given.\n";
    }
    if (!light_field.lenslets) return text + "It is an ideal array of cameras.\n\n";
    if (camera.lens) {
        const Lattice lattice(light_field.lenslets->array, camera.lens->width, camera.lens->height);
        text += fmt::format("{} lenslets cover {}x{} pixels. ", lattice.centres().size(), lattice.width(),
                            lattice.height());
    }
    return text + describe_raw(camera);
}

}  // namespace

std::string describe(const Camera& camera) {
    const Config config = Config::parse(camera.yaml, "the camera");
    std::string text =
        config.text_or("description", camera.light_field ? "A light-field camera" : "A time-of-flight camera") + "\n\n";
    text += camera.light_field ? describe_light_field(camera, *camera.light_field) : describe_time_of_flight(camera);
    for (const auto& [key, value] : list_values(config.without("provenance").without("description").without("type"))) {
        text += fmt::format("{:<30} {:<26} {}\n", key, summarise(value), source_of(config.section("provenance"), key));
    }
    return text;
}

}  // namespace echolux
