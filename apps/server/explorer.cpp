#include "apps/server/explorer.h"

#include "apps/server/safetensors.h"
#include "core/error.h"
#include "core/presets.h"
#include "datasets/dense_histogram.h"
#include "datasets/figures/colours.h"
#include "datasets/views/resampler.h"

namespace echolux {
namespace {

struct PageFile {
    std::string_view name, text;
};

const std::initializer_list<PageFile> page_files = {
#include "page.inc"
};

constexpr int response_bins = 400, most_slices = 96;
constexpr size_t most_flight_values = size_t{24} << 20;

Augmentation read_controls(const Query& query) {
    Augmentation controls;
    const auto fixed = [&](const std::string& name, double fallback, Bounds bounds) {
        return Spread{query.number(name, fallback, bounds), query.number(name, fallback, bounds)};
    };
    controls.exposure_scale = fixed("exposure_scale", 1, {1e-3, 1e3});
    controls.extra_ambient_w_m2 = fixed("ambient_w_m2", 0, {0, 1e3});
    if (const double strength = query.number("texture", 0, zero_to_one); strength > 0) {
        controls.texture = {{1 - strength, 1},
                            {TilePattern::noise, TilePattern::stripes, TilePattern::checks, TilePattern::spots}};
    }
    const MotionOptions motion{
        .camera = {{query.number("sideways_m_s", 0, {-20, 20}), 0, query.number("forward_m_s", 0, {-20, 20})},
                   {0, query.number("turn_deg_s", 0, {-720, 720}), 0}},
        .object = {.speed_m_s = fixed("object_m_s", 0, {0, 20})},
        .object_count = {3, 3}};
    if (motion.camera.velocity_m_s != Vec3d{} || motion.camera.spin_deg_s != Vec3d{} ||
        motion.object.speed_m_s.high > 0)
        controls.motion = motion;
    return controls;
}

Tensor numbers(std::string_view name, std::vector<float> values) {
    const size_t count = values.size();
    return {name, {Array(std::move(values), {count})}};
}

/// Of the views, only the middle row is sent.
Response light_field_frame(const TransientSet& set, const Sampler& sampler, SampleName name) {
    const FieldList fields =
        sampler.fields(std::array<std::string, 4>{"views", "disparity_px", "valid", "decoded_disparity_px"});
    const Sample sample = set.sample(sampler, name, fields);
    const Shape row_shape(sample[0].shape().begin() + 1, sample[0].shape().end());
    std::vector<uint8_t> row(element_count(row_shape));
    std::ranges::transform(sample[0].values<float>().subspan(sample[0].shape()[0] / 2 * row.size(), row.size()),
                           row.begin(), [](float value) { return std::lround(255 * srgb_from_linear(value)); });
    std::vector<Tensor> tensors{{"views", {Array(std::move(row), row_shape)}}};
    for (size_t f = 1; f < fields.size(); ++f) tensors.push_back({fields[f]->name, {sample[f]}});
    return safetensors(std::move(tensors));
}

}  // namespace

std::optional<Response> Explorer::page(std::string_view path) {
    for (const auto& [name, text] : page_files) {
        if (path != (name == "index.html" ? "/" : fmt::format("/{}", name))) continue;
        const char* kind = name.ends_with(".js") ? "javascript" : name.ends_with(".css") ? "css" : "html";
        return Response{.content_type = fmt::format("text/{}; charset=utf-8", kind), .text = std::string(text)};
    }
    return std::nullopt;
}

Job Explorer::job(const Query& query) const {
    if (query.path() == "/explorer/frame") return [this, query] { return frame(query); };
    if (query.path() == "/explorer/flight") return [this, query] { return flight(query); };
    if (query.path() == "/explorer/response") return [this, query] { return impulse_response(query); };
    return {};
}

Sampler Explorer::camera(const Query& query) const {
    const std::string name = query.text("camera");
    if (name.empty()) return served_;
    const std::vector<std::string_view> presets = preset_names("cameras");
    if (std::ranges::count(presets, name) == 0)
        reject("there is no camera preset \"{}\"; {}", name, suggest(name, presets));
    return Sampler(Camera::load(name));
}

size_t Explorer::view(const Query& query) const {
    return query.count("view", 0, {0, static_cast<double>(set_.size() - 1)});
}

Response Explorer::frame(const Query& query) const {
    query.allow({"view", "camera", "seed", "exposure_scale", "ambient_w_m2", "texture", "sideways_m_s", "forward_m_s",
                 "turn_deg_s", "object_m_s"});
    const Sampler sampler = camera(query).with(std::make_shared<const Augmentation>(read_controls(query)));
    const SampleName name{.seed = query.count("seed", 0), .index = view(query)};
    if (sampler.camera().light_field) return light_field_frame(set_, sampler, name);
    const FieldList fields = sampler.fields(std::array<std::string, 3>{"raw", "z_m", "decoded_z_m"});
    const Sample sample = set_.sample(sampler, name, fields);
    std::vector<float> frequency_hz, phase_rad;
    for (const Channel& channel : sampler.camera().channels) {
        frequency_hz.push_back(channel.frequency_hz);
        phase_rad.push_back(channel.phase_rad);
    }
    std::vector<Tensor> tensors{numbers("frequency_hz", frequency_hz), numbers("phase_rad", phase_rad)};
    for (size_t f = 0; f < fields.size(); ++f) tensors.push_back({fields[f]->name, {sample[f]}});
    return safetensors(std::move(tensors));
}

Response Explorer::flight(const Query& query) const {
    query.allow({"view"});
    const std::shared_ptr<const Transient> transient = set_.cached_transient(view(query));
    if (!transient->report.has_impulse_response) return safetensors({numbers("start_and_step_m", {0, 0})});
    const int count = std::clamp<int>(most_flight_values / transient->lens.pixel_count(), 1, most_slices);
    const Binning binning = flight_binning(transient->impulse_response(), count);
    const Image<float> slices = time_slices(transient->impulse_response(), binning, count);
    // A fourth root shows the faint echoes beside the direct light, in a byte.
    const double brightest = std::ranges::max(slices.values()) + 1e-30;
    auto shades = Image<uint8_t>::unset(slices.width(), slices.height(), count);
    std::ranges::transform(slices.values(), shades.values().begin(),
                           [&](float light) { return 255 * std::sqrt(std::sqrt(light / brightest)); });
    return safetensors(
        {{"slices", {Array::of_planes(std::move(shades))}},
         numbers("start_and_step_m", {static_cast<float>(binning.start_m), static_cast<float>(binning.width_m)})});
}

Response Explorer::impulse_response(const Query& query) const {
    query.allow({"view", "camera", "x", "y"});
    const std::shared_ptr<const Transient> transient = set_.cached_transient(view(query));
    const Lens& rendered = transient->lens;
    const Lens lens = query.has("camera") ? camera(query).camera().lens.value_or(rendered) : rendered;
    const Vec3d ray = lens.ray(query.count("x", 0, {0, lens.width - 1.0}), query.count("y", 0, {0, lens.height - 1.0}));
    if (!sees(rendered, ray)) reject("that pixel lies outside the rendered field");

    const Binning flight = flight_binning(transient->impulse_response(), 1);
    const Binning binning{1.5 * (flight.start_m + flight.width_m) / response_bins};
    const Image<float> layers = layered_response(
        transient->impulse_response(), nearest_pixel(rendered, rendered.project(ray)), binning, response_bins);
    return safetensors(
        {{"layers", {Array::of_image(layers)}}, numbers("step_m", {static_cast<float>(binning.width_m)})});
}

}  // namespace echolux
