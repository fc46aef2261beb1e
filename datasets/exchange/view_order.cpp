#include "datasets/exchange/view_order.h"

#include <algorithm>
#include <cmath>

#include "core/colour.h"
#include "core/constants.h"
#include "core/error.h"

namespace echolux {
namespace {

constexpr std::string_view remedy = "number them row by row from the top left camera";

/// A step to the next view changes a picture by its gradient along the step, times the disparity. If that explains the
/// views far better with the axes reversed or swapped, they are numbered in another order.
void check_axes(const std::filesystem::path& folder, const Views& views) {
    if (std::min(views.grid.rows, views.grid.columns) < 3) return;
    constexpr int window_px = 8;
    const int centre = views.grid.centre(), columns = views.grid.columns;
    const auto grey = [&](int x, int y, int view) { return luminance(views.rgb.at(x, y, view)); };
    double windows = 0;
    std::array<double, 3> explained{};  // as numbered, with one axis reversed, with the axes swapped
    for (int top = 1; top + window_px < views.rgb.height(); top += window_px) {
        for (int left = 1; left + window_px < views.rgb.width(); left += window_px) {
            double along_x = 0, along_y = 0, across = 0, contrast = 1e-12, changed = 1e-12;
            for (int pixel = 0; pixel < square(window_px); ++pixel) {
                const int x = left + pixel % window_px, y = top + pixel / window_px;
                const float gx = grey(x + 1, y, centre) - grey(x - 1, y, centre),
                            gy = grey(x, y + 1, centre) - grey(x, y - 1, centre);
                const float right = grey(x, y, centre + 1) - grey(x, y, centre - 1);
                const float down = grey(x, y, centre + columns) - grey(x, y, centre - columns);
                along_x += gx * right, along_y += gy * down, across += gy * right + gx * down;
                contrast += gx * gx + gy * gy, changed += right * right + down * down;
            }
            const std::array fits{along_x + along_y, along_x - along_y, across};
            for (size_t order = 0; order < fits.size(); ++order)
                explained[order] += square(fits[order]) / (contrast * changed);
            windows += 1;
        }
    }
    const size_t best = std::ranges::max_element(explained) - explained.begin();
    if (windows >= 16 && explained[best] > 2 * explained[0] && explained[best] > 0.3 * windows) {
        reject("{}: the views' {}; {}", folder.string(),
               best == 1 ? "rows or columns run backwards" : "rows and columns are swapped", remedy);
    }
}

/// A few lines of pixels in the middle row of views, or a few columns in the middle column.
class Band {
public:
    static constexpr int lines = 4, margin_px = 13;

    /// How a place in the centre view is seen by the views before it, and by those after it.
    struct Match {
        float disparity_px = 0;
        bool is_clear = false, is_hidden_before = false, is_hidden_after = false;
    };

    Band(const Views& views, bool is_vertical, int first_line)
        : reach_(std::min((is_vertical ? views.grid.rows : views.grid.columns) / 2, 4)),
          grey_(is_vertical ? views.rgb.height() : views.rgb.width(), lines, 2 * reach_ + 1) {
        for (int step = -reach_; step <= reach_; ++step) {
            const int view = views.grid.centre() + step * (is_vertical ? views.grid.columns : 1);
            for (int line = 0; line < lines; ++line) {
                for (int at = 0; at < grey_.width(); ++at) {
                    const Vec3 rgb = is_vertical ? views.rgb.at(first_line + line, at, view)
                                                 : views.rgb.at(at, first_line + line, view);
                    grey_.at(at, line, step + reach_) = std::sqrt(luminance(rgb));
                }
            }
        }
    }

    /// For each place along the band. None within the margins is clear.
    std::vector<Match> matches() const {
        std::vector<Match> found(grey_.width());
        std::vector<Costs> before, after;
        for (int label = 0; label < labels; ++label) {
            before.push_back(costs(disparity_px(label), -1));
            after.push_back(costs(disparity_px(label), 1));
        }
        for (int at = margin_px; at < grey_.width() - margin_px; ++at) {
            int best = 0;
            float least = INFINITY, mean = 0, least_of_both = INFINITY;
            for (int label = 0; label < labels; ++label) {
                const float of_one_side = std::min(before[label][at], after[label][at]);
                if (of_one_side < least) least = of_one_side, best = label;
                mean += of_one_side / labels;
                least_of_both = std::min(least_of_both, before[label][at] + after[label][at]);
            }
            const float noise = least + 0.0005F * reach_;  // a plain surface matches exactly
            const bool is_hidden = least_of_both > 5 * noise, is_worse_after = after[best][at] > before[best][at];
            found[at] = {disparity_px(best), mean > 4 * noise, is_hidden && !is_worse_after,
                         is_hidden && is_worse_after};
        }
        return found;
    }

private:
    using Costs = std::vector<float>;
    static constexpr int labels = 25;

    static constexpr float disparity_px(int label) { return 0.25F * label - 3; }

    Costs costs(float disparity, int side) const {
        Costs sums(grey_.width());
        for (int step = side; std::abs(step) <= reach_; step += side) {
            const int shift = std::floor(-disparity * step);
            const float share = -disparity * step - shift;
            for (int line = 0; line < lines; ++line) {
                const float *centre = grey_.row(line, reach_), *other = grey_.row(line, reach_ + step);
                for (int at = margin_px; at < grey_.width() - margin_px; ++at)
                    sums[at] += std::abs(other[at + shift] * (1 - share) + other[at + shift + 1] * share - centre[at]);
            }
        }
        return sums;
    }

    int reach_;
    Image<float> grey_;  ///< a plane for each view
};

struct Votes {
    double as_numbered = 0, reversed = 0;

    bool show_reversal() const {
        return reversed > 2 * as_numbered && reversed - as_numbered > 3 * std::sqrt(reversed + as_numbered);
    }
};

/// A place that the views on one side cannot see lies beside what hides it, and that is the nearer of the two.
void vote_on_occlusions(std::span<const Band::Match> matches, Votes& votes) {
    constexpr int beside_px = 6;
    for (int at = beside_px; at < std::ssize(matches) - beside_px; ++at) {
        const Band::Match& here = matches[at];
        if (!here.is_clear || !(here.is_hidden_before || here.is_hidden_after)) continue;
        const int towards = here.is_hidden_after ? beside_px : -beside_px;
        const Band::Match &ahead = matches[at + towards], &behind = matches[at - towards];
        if (!ahead.is_clear || !behind.is_clear) continue;
        const float ahead_px = ahead.disparity_px - here.disparity_px,
                    behind_px = behind.disparity_px - here.disparity_px;
        votes.as_numbered += ahead_px >= 0.5F && std::abs(behind_px) <= 0.25F;
        votes.reversed += behind_px <= -0.5F && std::abs(ahead_px) <= 0.25F;
    }
}

/// With both axes reversed, the parallax is that of a scene whose near and far have changed places. Only the truth
/// shows that, or else which surface hides which.
void check_direction(const std::filesystem::path& folder, const Views& views, const Image<float>& true_px) {
    constexpr int most_bands = 32;
    Votes votes;
    for (const bool is_vertical : {false, true}) {
        if ((is_vertical ? views.grid.rows : views.grid.columns) < 3) continue;
        const int side_px = is_vertical ? views.rgb.width() : views.rgb.height();
        for (int line = 0; line + Band::lines <= side_px; line += std::max(Band::lines, side_px / most_bands)) {
            const std::vector<Band::Match> matches = Band(views, is_vertical, line).matches();
            if (true_px.empty()) vote_on_occlusions(matches, votes);
            for (int at = 0; at < std::ssize(matches) && !true_px.empty(); ++at) {
                const float truth = is_vertical ? true_px.at(line, at) : true_px.at(at, line);
                votes.as_numbered += matches[at].is_clear && std::abs(matches[at].disparity_px - truth) < 0.25F;
                votes.reversed += matches[at].is_clear && std::abs(matches[at].disparity_px + truth) < 0.25F;
            }
        }
    }
    if (!votes.show_reversal()) return;
    reject("{}: the views run backwards along both axes, since {}; {}", folder.string(),
           true_px.empty() ? "their far surfaces would hide the near ones"
                           : "their disparity is the negative of the truth",
           remedy);
}

}  // namespace

void check_view_order(const std::filesystem::path& folder, const Views& views, const Image<float>& true_disparity_px) {
    check_axes(folder, views);
    check_direction(folder, views, true_disparity_px);
}

}  // namespace echolux
