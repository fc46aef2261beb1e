#include "camera_models/camera.h"

#include "camera_models/files/camera_file.h"
#include "core/presets.h"

namespace echolux {
namespace {

void read_itof(const Config& config, Camera& camera) {
    camera.coding = read_coding(config, camera.settings.middle().delay_s, camera.channels);
    const double interval_s = config.number_or("interval_s", 0, {0, 100});
    for (size_t k = 0; k < camera.channels.size(); ++k) {
        camera.channels[k].time_s = (k - (camera.channels.size() - 1) / 2.0) * interval_s;
    }
    if (const auto optics = find_unless_none(config, "optics")) {
        camera.aperture_m = optics->number_or("aperture_m", 0, zero_to_one);
        camera.focus_m =
            camera.aperture_m > 0 ? (*optics)["focus_m"].number(positive) : optics->number_or("focus_m", 1);
    }
}

void read_spad(const Config& config, Camera& camera) {
    camera.lens = Lens::from_config(config["lens"]);
    camera.spad = Spad::from_config(config, *camera.lens, camera.settings.middle().delay_s);
    camera.channels.assign(camera.spad->bins, {.frequency_hz = camera.spad->pulse_rate_hz});
    camera.coding.two_taps = false;
}

struct CameraKind {
    std::string_view name;
    void (*read)(const Config&, Camera&);
};
constexpr CameraKind camera_kinds[] = {{"itof", read_itof}, {"spad", read_spad}};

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

Camera read_camera(const CameraFile& file) {
    const Config& settings = file.settings();
    const CameraKind& kind = settings["type"].row_of(camera_kinds);
    Camera camera{.settings = SettingRanges::from_config(settings)};
    settings.text_or("description", "");
    if (const auto lens = find_unless_none(settings, "lens")) camera.lens = Lens::from_config(*lens);
    if (const auto emitter = find_unless_none(settings, "emitter")) camera.emitter = read_emitter(*emitter);
    kind.read(settings, camera);
    if (const auto sensor = find_unless_none(settings, "sensor"))
        camera.sensor = Sensor::from_config(*sensor, camera.coding.two_taps);
    if (const auto maps = find_unless_none(settings, "maps")) read_maps(*maps, camera);
    camera.decoder = DecoderOptions::from_config(settings.section("decoder"), camera);
    settings.reject_unread();
    camera.yaml = file.to_yaml();
    return camera;
}

}  // namespace

Camera Camera::load(std::string_view name, const std::filesystem::path& folder) {
    return from_config(load_preset_or_file("cameras", name, folder));
}

Camera Camera::from_config(const Config& config) { return read_camera(CameraFile::extending(config)); }

Camera Camera::changed(std::string_view changes_yaml) const {
    return read_camera(
        CameraFile({Config::parse(yaml, "the base camera"), Config::parse(changes_yaml, "the changed camera")}));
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
