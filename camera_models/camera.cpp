#include "camera_models/camera.h"

#include "camera_models/files/camera_file.h"
#include "camera_models/lenslet/light_field_camera.h"
#include "core/error.h"
#include "core/presets.h"

namespace echolux {
namespace {

constexpr size_t max_frame_values = size_t{1} << 28;

void read_itof(const Config& config, Camera& camera) {
    camera.coding = read_coding(config, camera.settings.middle().delay_s, camera.channels);
    const double interval_s = config.number_or("interval_s", 0, {0, 100});
    for (size_t k = 0; k < camera.channels.size(); ++k) {
        camera.channels[k].time_s = (k - (camera.channels.size() - 1) / 2.0) * interval_s + 0.0;  // never -0
    }
    if (const auto optics = find_unless_none(config, "optics")) {
        constexpr Bounds focus_m{1e-3, 1e9};
        camera.aperture_m = optics->number_or("aperture_m", 0, zero_to_one);
        camera.focus_m =
            camera.aperture_m > 0 ? (*optics)["focus_m"].number(focus_m) : optics->number_or("focus_m", 1, focus_m);
    }
}

void read_spad(const Config& config, Camera& camera) {
    camera.lens = Lens::from_config(config["lens"]);
    camera.spad = Spad::from_config(config, *camera.lens, camera.settings.middle().delay_s);
    camera.channels.assign(camera.spad->bins, {.frequency_hz = camera.spad->pulse_rate_hz});
    camera.coding.two_taps = false;
}

std::optional<Emitter> read_emitter(const Config& emitter) {
    if (!emitter.find("offset_m") && !emitter.find("cone_deg")) return std::nullopt;
    return Emitter{emitter.vector_or("offset_m", {}, {-100, 100}), emitter.number_or("cone_deg", 360, {0, 360, true})};
}

void read_maps(const Config& maps, Camera& camera) {
    const auto read = [&](std::string_view key, Bounds bounds) {
        const auto setting = find_unless_none(maps, key);
        Image<float> map = setting ? read_pixel_map(*setting, bounds) : Image<float>();
        if (setting && camera.lens && (map.width() != camera.lens->width || map.height() != camera.lens->height)) {
            setting->fail("is not of the lens's size; set it to none, or measure it again");
        }
        return map;
    };
    camera.vignetting_map = read("vignetting", {0, 1000});
    camera.delay_map_m = read("delay_m", {-1000, 1000});
}

template <void (*ReadChannels)(const Config&, Camera&)>
void read_time_of_flight(const Config& config, Camera& camera) {
    if (config.has("vignetting"))
        config["vignetting"].fail("is for light-field cameras; give optics.falloff_power or maps.vignetting");
    camera.settings = SettingRanges::from_config(config);
    if (const auto emitter = find_unless_none(config, "emitter")) camera.emitter = read_emitter(*emitter);
    ReadChannels(config, camera);
    if (camera.lens && camera.lens->pixel_count() * camera.channels.size() > max_frame_values)
        config["lens"]["size"].fail(fmt::format("pixels times channels is limited to {}", max_frame_values));
    if (const auto sensor = find_unless_none(config, "sensor"))
        camera.sensor = Sensor::from_config(*sensor, camera.coding.two_taps);
    if (const auto maps = find_unless_none(config, "maps")) read_maps(*maps, camera);
    camera.decoder = DecoderOptions::from_config(config.section("decoder"), camera);
}

void read_light_field(const Config& config, Camera& camera) {
    for (const std::string_view key : {"code", "maps"}) {
        if (config.has(key)) config[key].fail("is for time-of-flight cameras");
    }
    camera.light_field = std::make_shared<const LightFieldCamera>(LightFieldCamera::from_config(config));
    camera.settings = SettingRanges::from_light_field_config(config);
    const auto sensor = find_unless_none(config, "sensor");
    if (!sensor) return;
    camera.sensor = Sensor::from_config(*sensor, false);
    if (!find_unless_none(*sensor, "white_dn")) sensor->fail("needs white_dn, the counts that a white scene gives");
    if (!camera.sensor->noise_table.empty())
        (*sensor)["noise_table_dn"].fail("is for time-of-flight cameras; give gain_dn_e and read_noise_e");
    if (camera.sensor->adc && camera.settings.high.offset_dn >= camera.sensor->adc->high_dn)
        (*sensor)["adc"].fail("ends below the black level, offset_dn");
}

struct CameraKind {
    std::string_view name;
    void (*read)(const Config&, Camera&);
};
constexpr CameraKind camera_kinds[] = {{"itof", read_time_of_flight<read_itof>},
                                       {"spad", read_time_of_flight<read_spad>},
                                       {"light_field", read_light_field}};

Camera read_camera(const CameraFile& file) {
    const Config& settings = file.settings();
    const CameraKind& kind = settings["type"].row_of(camera_kinds);
    Camera camera;
    settings.text_or("description", "");
    if (const auto lens = find_unless_none(settings, "lens")) camera.lens = Lens::from_config(*lens);
    kind.read(settings, camera);
    settings.reject_unread();
    camera.yaml = file.to_yaml();
    camera.source_files = file.source_files();
    return camera;
}

}  // namespace

Camera Camera::load(std::string_view name, const std::filesystem::path& folder) {
    return from_config(load_preset_or_file("cameras", name, folder));
}

Camera Camera::from_config(const Config& config) {
    require_kind(config, "cameras");
    return read_camera(CameraFile::extending(config));
}

Camera Camera::changed(std::string_view changes_yaml) const {
    return read_camera(
        CameraFile({Config::parse(yaml, "the base camera"), Config::parse(changes_yaml, "the changed camera")}));
}

void Camera::require_time_of_flight(std::string_view task) const {
    if (light_field) reject("{} needs a time-of-flight camera, but this one is of type light_field", task);
}

std::optional<Lens> Camera::render_lens() const {
    if (!spad || !lens) return lens;
    constexpr int least_side_px = 96;
    const int scale = std::max(1, least_side_px / std::max(lens->width, lens->height));
    const auto centre = [&](double centre_px) { return (centre_px + 0.5) * scale - 0.5; };
    return Lens{lens->width * scale, lens->height * scale, lens->fx_px * scale, lens->fy_px * scale,
                centre(lens->cx_px), centre(lens->cy_px),  lens->distortion};
}

}  // namespace echolux
