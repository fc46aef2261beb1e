#include "camera_models/lenslet/lenslet_imager.h"

#include <stdexcept>

#include "camera_models/lenslet/interleave.h"
#include "camera_models/lenslet/rearrange.h"
#include "camera_models/sensor/mosaic_readout.h"
#include "core/parallel.h"

namespace echolux {
namespace {

/// Dividing by less would fill the gaps between micro-images with noise, which demosaicing then spreads.
constexpr float least_white = 0.03F;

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
    Image<float> response(width(), 2);
    for (int y = 0; y < 2; ++y) {
        for (int x = 0; x < width(); ++x) response.at(x, y) = mosaic_.response[mosaic_.channel(x, y)];
    }
    if (stage.vignetting) {
        interleave(lattice_, *stage.vignetting, [&](int x, int y, std::span<const float> shares) {
            std::transform(shares.begin(), shares.end(), &response.at(x, y % 2), &gain_.at(x, y), std::multiplies());
        });
    } else {
        parallel_for(height(), [&](int y) { std::copy_n(response.row(y % 2), width(), gain_.row(y)); });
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
    const RandomKey noise_key = key.with("lenslet noise");
    interleave(lattice_, mosaic_, views, [&](int x, int y, std::span<const float> light) {
        MosaicReadout readout{sensor_ ? *sensor_ : noiseless, static_cast<float>(settings.offset_dn)};
        for (int turn = 0; turn < 2; ++turn) {
            const int channel = mosaic_.channel(x + turn, y);
            readout.gain_dn_e[turn] = settings.gain_dn_e * mosaic_.gain[channel];
            readout.white_e[turn] = settings.white_dn / readout.gain_dn_e[turn];
            readout.read_noise_e[turn] = settings.read_noise_e * mosaic_.read_noise[channel];
        }
        const size_t first = static_cast<size_t>(y) * width() + x, count = light.size();
        read_out(readout, light, gain_.values().subspan(first, count), noise_key, first, out.part(first, count));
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
    const LensletImage image{.raw = raw,
                             .white = white.empty() ? gain_.values() : white,
                             .black_dn = black_dn,
                             .white_scale = white.empty() ? white_dn : 1,
                             .white_black_dn = white.empty() ? 0 : black_dn,
                             .least_white_dn = least_white * white_dn,
                             .ceiling = ceiling};
    Views views{grid_, Image<Vec3>::unset(view_width_, view_height_, grid_.count())};
    rearrange(lattice_, mosaic_, image, views);
    return views;
}

}  // namespace echolux
