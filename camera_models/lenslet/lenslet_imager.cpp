#include "camera_models/lenslet/lenslet_imager.h"

#include <stdexcept>

#include "camera_models/lenslet/interleave.h"
#include "camera_models/lenslet/rearrange.h"
#include "core/parallel.h"

namespace echolux {
namespace {

/// Dividing by less would fill the gaps between micro-images with noise, which demosaicing then spreads.
constexpr float least_white = 0.03F;

const LensletStage& stage_of(const Camera& camera) {
    if (!camera.light_field || !camera.light_field->lenslets) throw std::logic_error("the camera has no lenslets");
    return *camera.light_field->lenslets;
}

/// A value of each channel, spread over the sensor's first two rows.
class ChannelRows {
public:
    template <typename OfChannel>
    ChannelRows(const Mosaic& mosaic, int width, OfChannel of_channel) : values_(Image<float>::unset(width, 2)) {
        for (int y = 0; y < 2; ++y) {
            for (int x = 0; x < width; ++x) values_.at(x, y) = of_channel(mosaic.channel(x, y));
        }
    }
    std::span<const float> run(int x, int y, size_t count) const { return {&values_.at(x, y & 1), count}; }

private:
    Image<float> values_;
};

/// How a run of counts becomes light, in which 1 is white.
struct Normaliser {
    float black_dn, white_scale, white_offset_dn, least_white_dn, ceiling;

    template <typename Raw>
    void apply(const Raw* __restrict raw, const float* __restrict white, std::span<float> values) const {
        const Normaliser levels = *this;  // which the stores cannot alias
        for (size_t index = 0; index < values.size(); ++index) {
            const float white_dn = white[index] * levels.white_scale - levels.white_offset_dn;
            values[index] =
                std::min((raw[index] - levels.black_dn) / std::max(white_dn, levels.least_white_dn), levels.ceiling);
        }
    }
};

}  // namespace

LensletImager::LensletImager(const Camera& camera, const ViewGrid& grid, int view_width, int view_height)
    : grid_(grid),
      view_width_(view_width),
      view_height_(view_height),
      mosaic_(stage_of(camera).mosaic),
      sensor_(camera.sensor),
      lattice_(stage_of(camera).array, view_width, view_height) {
    const LensletStage& stage = stage_of(camera);
    require_views_fit(grid, stage.array);
    gain_ = Image<float>::unset(width(), height());
    const ChannelRows response(mosaic_, width(), [&](int channel) { return mosaic_.response[channel]; });
    if (stage.vignetting) {
        interleave(lattice_, *stage.vignetting, [&](int x, int y, std::span<float> values) {
            std::ranges::transform(values, response.run(x, y, values.size()), &gain_.at(x, y), std::multiplies());
        });
    } else {
        parallel_for(height(), [&](int y) { std::ranges::copy(response.run(0, y, width()), gain_.row(y)); });
    }
}

std::vector<Vec2> LensletImager::centres_px() const {
    const std::vector<Point> centres = lattice_.centres();
    std::vector<Vec2> result(centres.size());
    std::ranges::transform(centres, result.begin(), [](Point at) { return Vec2(at.x, at.y); });
    return result;
}

Image<float> LensletImager::white(const Settings& settings) const {
    auto image = Image<float>::unset(width(), height());
    parallel_for(height(), [&](int y) {
        const float white_dn = settings.white_dn, black_dn = settings.offset_dn;
        std::transform(gain_.row(y), gain_.row(y + 1), image.row(y),
                       [=](float gain) { return gain * white_dn + black_dn; });
    });
    return image;
}

void LensletImager::expose(const Views& views, const Settings& settings, RandomKey key, const RawOutput& out) const {
    if (views.rgb.width() != view_width_ || views.rgb.height() != view_height_ || views.grid.rows != grid_.rows ||
        views.grid.columns != grid_.columns || views.rgb.planes() != grid_.count()) {
        throw std::logic_error("the views are not of the imager's size");
    }
    const Sensor noiseless{.shot_noise = false};
    const float gain_dn_e = settings.gain_dn_e;
    const Readout readout{.sensor = sensor_ ? *sensor_ : noiseless,
                          .read_noise_e = static_cast<float>(settings.read_noise_e),
                          .gain_a_dn_e = gain_dn_e,
                          .gain_b_dn_e = gain_dn_e};
    const ChannelRows white_e(mosaic_, width(),
                              [&](int k) { return settings.white_dn / (gain_dn_e * mosaic_.gain[k]); });
    const ChannelRows gain(mosaic_, width(), [&](int k) { return mosaic_.gain[k]; });
    const ChannelRows read_noise(mosaic_, width(), [&](int k) { return mosaic_.read_noise[k]; });
    const std::vector<float> black_dn(width(), settings.offset_dn);
    const RandomKey noise_key = key.with("lenslet noise");
    interleave(lattice_, mosaic_, views, [&](int x, int y, std::span<float> light) {
        const size_t first = static_cast<size_t>(y) * width() + x, count = light.size();
        const float *share = &gain_[first], *electrons = white_e.run(x, y, count).data();
        for (size_t index = 0; index < count; ++index) light[index] *= share[index] * electrons[index];
        const Charges charges{.tap_a_e = light,
                              .offset_dn = std::span(black_dn).first(count),
                              .gain = gain.run(x, y, count),
                              .read_noise = read_noise.run(x, y, count)};
        read_out(readout, charges, noise_key, first, out.part(first, count));
    });
}

Views LensletImager::decode(const RawFrame& raw, const Settings& settings, std::span<const float> white) const {
    if (std::max(raw.values.size(), raw.counts.size()) != pixel_count() ||
        (!white.empty() && white.size() != pixel_count())) {
        throw std::logic_error("the image is not of the sensor's size");
    }
    const float black_dn = settings.offset_dn, white_dn = settings.white_dn;
    // Where the brightest pixel saturates, all are cut off, so that highlights stay white and alike in all views.
    const float ceiling = sensor_ && sensor_->adc
                              ? (sensor_->adc->high_dn - black_dn) / (white_dn * std::ranges::max(mosaic_.response))
                              : std::numeric_limits<float>::max();
    const Normaliser normaliser{black_dn, white.empty() ? white_dn : 1, white.empty() ? 0 : black_dn,
                                least_white * white_dn, ceiling};
    if (white.empty()) white = gain_.values();
    Views views{grid_, Image<Vec3>::unset(view_width_, view_height_, grid_.count())};
    const auto source = [&](int x, int y, std::span<float> values) {
        const size_t first = static_cast<size_t>(y) * width() + x;
        if (raw.counts.empty()) return normaliser.apply(&raw.values[first], &white[first], values);
        normaliser.apply(&raw.counts[first], &white[first], values);
    };
    rearrange(lattice_, mosaic_, source, ceiling, views);
    return views;
}

}  // namespace echolux
