#include "core/transient.h"

#include <numeric>

#include "core/constants.h"
#include "core/error.h"

namespace echolux {
namespace {

constexpr double bins_per_wavelength = 5.5;
constexpr float top_code = 255;

template <typename Column>
void extend(Column& column, const Column& more) {
    column.insert(column.end(), more.begin(), more.end());
}

}  // namespace

NormalCode encode_normal(Vec3 normal) {
    const auto code = [](float part) { return static_cast<int8_t>(std::lrint(127 * part)); };
    return {code(normal.x), code(normal.y), code(normal.z)};
}

void Returns::append(const Row& row) {
    path_m.push_back(row.path_m);
    spread_m.push_back(row.spread_m);
    energy.push_back(row.energy);
    response.push_back(row.response);
    range_m.push_back(row.range_m);
    normal.push_back(encode_normal(row.normal));
    object.push_back(row.object);
    bounces.push_back(row.bounces);
    diffuse.push_back(row.is_diffuse ? 1 : 0);
    first.back() = size();
}

void Returns::append(const Returns& others) {
    const size_t offset = size();
    for (const uint32_t end : std::span(others.first).subspan(1)) first.push_back(offset + end);
    for (const auto column :
         {&Returns::path_m, &Returns::spread_m, &Returns::energy, &Returns::response, &Returns::range_m})
        extend(this->*column, others.*column);
    extend(normal, others.normal);
    extend(object, others.object);
    extend(bounces, others.bounces);
    extend(diffuse, others.diffuse);
}

void Probes::append(std::span<const float> irradiance, int start_bin) {
    const float peak = irradiance.empty() ? 0 : *std::ranges::max_element(irradiance);
    const float step = peak / square(top_code - 1);  // a code of headroom for the carry
    const size_t begin = code.size();
    // Each bin's rounding error is carried into the next. That moves it to frequencies above any camera's.
    float carried = 0;
    size_t end = begin;
    for (size_t bin = 0; step > 0 && bin < irradiance.size(); ++bin) {
        const float wanted = irradiance[bin] / step + carried;
        const int rounded = irradiance[bin] > 0 && wanted > 0.25F ? static_cast<int>(std::lrint(std::sqrt(wanted))) : 0;
        carried = wanted - static_cast<float>(square(rounded));
        if (rounded == 0 && code.size() == begin) {
            ++start_bin;
            continue;
        }
        code.push_back(static_cast<uint8_t>(rounded));
        if (rounded > 0) end = code.size();
    }
    code.resize(end);
    if (end > UINT32_MAX) reject("the indirect light passes 4 GB; widen bin_width_m or render fewer pixels");
    first.push_back(end);
    first_bin.push_back(end > begin ? start_bin : 0);
    scale.push_back(step);
}

void Probes::append(const Probes& others) {
    const size_t offset = code.size();
    if (offset + others.code.size() > UINT32_MAX) {
        reject("the indirect light passes 4 GB; widen bin_width_m or render fewer pixels");
    }
    for (size_t histogram = 1; histogram < others.first.size(); ++histogram) {
        first.push_back(offset + others.first[histogram]);
    }
    extend(first_bin, others.first_bin);
    extend(scale, others.scale);
    extend(code, others.code);
}

double Probes::bandwidth_hz() const { return speed_of_light_m_s / (bins_per_wavelength * bin_width_m); }

Image<float> Light::ambient_response() const {
    auto image = Image<float>::unset(width, height);
    const float* response = returns.response.data();
    for (size_t pixel = 0; pixel < image.pixel_count(); ++pixel) {
        image[pixel] = std::accumulate(response + returns.first[pixel], response + returns.first[pixel + 1], 0.0F);
    }
    return image;
}

std::vector<Transient::Blend> Transient::slices_at(double time_s) const {
    constexpr double same_instant_s = 1e-7;
    const auto after = std::ranges::lower_bound(slices, time_s - same_instant_s, {}, &TimeSlice::time_s);
    if (after != slices.end() && after->time_s <= time_s + same_instant_s) return {{&*after, 1}};
    if (after == slices.begin() || after == slices.end()) {
        reject(
            "the camera takes a channel at {:g} s, but the moving scene was rendered from {:g} to {:g} s; render it "
            "with this camera",
            time_s, slices.empty() ? 0 : slices.front().time_s, slices.empty() ? 0 : slices.back().time_s);
    }
    const TimeSlice& before = *(after - 1);
    const auto late = static_cast<float>((time_s - before.time_s) / (after->time_s - before.time_s));
    return {{&before, 1 - late}, {&*after, late}};
}

const Light& Transient::impulse_response() const {
    if (!report.has_impulse_response)
        reject("only colour was rendered, with no impulse response; render the scene with a time-of-flight camera");
    return light;
}

void Transient::require_bandwidth(double frequency_hz) const {
    if (light.probes.code.empty() || frequency_hz <= light.probes.bandwidth_hz()) return;
    const double needed_m = speed_of_light_m_s / (bins_per_wavelength * frequency_hz);
    reject(
        "the camera reaches {:.0f} MHz, but the transient's bins of {:g} m hold only {:.0f} MHz; render it again "
        "with \"render: {{bin_width_m: {:g}}}\" in the scene",
        frequency_hz / 1e6, light.probes.bin_width_m, light.probes.bandwidth_hz() / 1e6,
        std::floor(needed_m * 1e4) / 1e4);
}

}  // namespace echolux
