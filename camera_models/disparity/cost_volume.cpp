#include "camera_models/disparity/cost_volume.h"

#include "camera_models/disparity/costs.h"
#include "camera_models/disparity/phase_shift.h"
#include "core/error.h"
#include "core/parallel.h"

namespace echolux {
namespace {

constexpr int block_px = 8;
constexpr size_t max_volume_cells = size_t{1} << 30;

/// Moves pictures of interleaved colours by less than a pixel, into planes. It softens them, or else plain surfaces
/// would match best at whole pixels, where nothing rings.
struct Mover {
    Image<float> halfway, planes;

    Mover(int width, int height)
        : halfway(Image<float>::unset(width, height, 3)), planes(Image<float>::unset(width, height, 3)) {}

    void move(const float* picture, double right_px, double down_px) {
        const size_t width = planes.width(), height = planes.height();
        float *between = halfway.row(0), *output = planes.row(0);
        shift_and_transpose({3 * width, height, {&picture, 1}, {&between, 1}, {&down_px, 1}, 1, false, true});
        shift_and_transpose({3 * height, width, {&between, 1}, {&output, 1}, {&right_px, 1}, 1, false, true});
    }
};

float gain_for(std::span<const float> values) {
    double roots = 0;
    for (const float value : values) roots += value > 0 && std::isfinite(value) ? std::sqrt(value) : 0;
    return roots > 0 ? std::pow(0.5 * values.size() / roots, 2) : 1;
}

/// The mean size of the second difference across three neighbouring views, in a block and at a whole disparity.
float unevenness(const Image<float>& views, Vec2 step, int left, int top, int disparity_px) {
    const int width = views.width() / 3;
    float sum = 0;
    for (int pixel = 0; pixel < block_px * block_px; ++pixel) {
        const auto grey = [&](int view) {
            const int x = left + pixel % block_px - (view - 1) * disparity_px * static_cast<int>(step.x);
            const int y = top + pixel / block_px - (view - 1) * disparity_px * static_cast<int>(step.y);
            const float* rgb = views.row(std::clamp(y, 0, views.height() - 1), view) + 3 * std::clamp(x, 0, width - 1);
            return rgb[0] + rgb[1] + rgb[2];
        };
        sum += std::abs(grey(0) - 2 * grey(1) + grey(2));
    }
    return sum / (3 * block_px * block_px);
}

/// In the evenest quarter of the blocks, nothing but noise changes from view to view.
float measure_noise(const Image<float>& three_views, Vec2 step) {
    constexpr int most_blocks_per_side = 16, reach_px = 4;
    const int width = three_views.width() / 3, height = three_views.height(),
              spacing_px = std::max(block_px, std::max(width, height) / most_blocks_per_side);
    std::vector<float> blocks;
    for (int top = 0; top < height; top += spacing_px) {
        for (int left = 0; left < width; left += spacing_px) {
            float least = INFINITY;
            for (int disparity_px = -reach_px; disparity_px <= reach_px; ++disparity_px)
                least = std::min(least, unevenness(three_views, step, left, top, disparity_px));
            blocks.push_back(least);
        }
    }
    const auto quartile = blocks.begin() + blocks.size() / 4;
    std::ranges::nth_element(blocks, quartile);
    // A normal variable's mean size is 0.8 of its deviation, and the second difference has 6 times the variance.
    return *quartile / (0.8 * std::sqrt(6));
}

/// One call of `Matcher::costs`.
struct Search {
    LabelRange labels;
    float tolerance;
    std::vector<CostWeights> blends;  ///< each sums to one view's share
    Image<float> reference;           ///< described rows
    std::vector<Image<float>> volumes;

    /// Labels a whole pixel apart move a view by whole pixels, so one phase shift serves them all.
    void match(const float* view, Vec2 step, int first_label, Mover& mover) {
        const int width = mover.planes.width(), height = mover.planes.height();
        const double disparity_px = static_cast<double>(labels.first + first_label) / labels.per_px;
        const double right_px = disparity_px * step.x, down_px = disparity_px * step.y;
        mover.move(view, right_px - std::round(right_px), down_px - std::round(down_px));
        std::vector<float> target(description_size(width));
        std::vector<float*> totals(blends.size());
        for (int y = 0; y < height; ++y) {
            describe_row(mover.planes, y, tolerance, target.data());
            int offset_px = std::lround(right_px), row = y + std::lround(down_px);
            for (int label = first_label; label < labels.count;
                 label += labels.per_px, offset_px += step.x, row += step.y) {
                if (row < 0 || row >= height) continue;
                for (size_t blend = 0; blend < blends.size(); ++blend) totals[blend] = volumes[blend].row(row, label);
                subtract_likeness({reference.row(row), target.data(), width, offset_px, tolerance, blends}, totals);
            }
        }
    }
};

}  // namespace

std::vector<int> matching_group(const ViewGrid& grid, int group, int reach) {
    std::vector<int> views;
    for (int view = 0; view < grid.count(); ++view) {
        Vec2 step = grid.step(view);
        for (int turn = 0; turn < group; ++turn) step = {step.y, -step.x};
        if (step.x > 0 && step.y >= 0 && std::max(step.x, step.y) <= reach) views.push_back(view);
    }
    return views;
}

Matcher::Matcher(const ViewsRef& views) : views_(views), gain_(gain_for(views.view(views.grid.centre()))) {
    if (views.grid.count() < 3) reject("disparity needs at least three views in a row or a column");
    const int centre = views.grid.centre();
    const Image<float> middle = encoded(std::array{centre - 1, centre, centre + 1});
    noise_ = measure_noise(middle, views.grid.step(centre + 1));
    Mover mover(views.width, views.height);
    mover.move(middle.row(0, 1), 0, 0);
    guide_ = std::move(mover.planes);
}

Image<float> Matcher::encoded(std::span<const int> views) const {
    auto roots = Image<float>::unset(3 * views_.width, views_.height, views.size());
    parallel_for(views.size(),
                 [&](size_t index) { take_roots(views_.view(views[index]), gain_, roots.row(0, index)); });
    return roots;
}

std::vector<Image<float>> Matcher::costs(std::span<const int> views, LabelRange labels,
                                         std::span<const CostWeights> blends) const {
    if (labels.count * guide_.pixel_count() > max_volume_cells) {
        reject(
            "{} disparities at {}x{} pixels are too many; give the decoder a narrower disparity_px or fewer "
            "labels_per_px",
            labels.count, views_.width, views_.height);
    }
    const float tolerance = std::max(0.008F, 4 * noise_);
    const int width = guide_.width(), height = guide_.height();
    Search search{labels, tolerance, {}, Image<float>(description_size(width), height)};
    parallel_for(height, [&](size_t y) { describe_row(guide_, y, tolerance, search.reference.row(y)); });
    for (const auto& [sad, grad, census, zncc] : blends) {
        const float share = 1 / ((sad + grad + census + zncc) * views.size());
        search.blends.push_back({sad * share, grad * share, census * share, zncc * share});
        search.volumes.push_back(Image<float>::unset(width, height, labels.count));
    }
    const Image<float> targets = encoded(views);
    parallel_for(std::min(labels.per_px, labels.count), [&](size_t first_label) {
        for (Image<float>& volume : search.volumes) {
            for (int label = first_label; label < labels.count; label += labels.per_px)
                std::ranges::fill(volume.plane(label), 1);
        }
        Mover mover(width, height);
        for (size_t index = 0; index < views.size(); ++index)
            search.match(targets.row(0, index), views_.grid.step(views[index]), first_label, mover);
    });
    return std::move(search.volumes);
}

}  // namespace echolux
