#include "camera_models/tof/reductions.h"
#include "core/error.h"
#include "core/histogram.h"
#include "core/parallel.h"

namespace echolux {
namespace {

constexpr int fine_bins_per_bin = 8;

/// The light's pixels whose centres each zone sees.
std::vector<std::vector<uint32_t>> pixels_of_zones(const Spad& spad, const Lens& zone_lens, const Lens& light_lens) {
    for (const double x : spad.column_edges) {
        for (const double y : spad.row_edges) {
            const Vec2 at = light_lens.project(zone_lens.ray(x, y));
            if (at.x < -1.5 || at.y < -1.5 || at.x > light_lens.width + 0.5 || at.y > light_lens.height + 0.5) {
                reject("the camera's zones reach outside the rendered field; render the scene with this camera");
            }
        }
    }
    const auto slot = [](const std::vector<double>& edges, double place) {
        const ptrdiff_t after = std::ranges::upper_bound(edges, place) - edges.begin();
        return after == std::ssize(edges) ? -1 : after - 1;
    };
    std::vector<std::vector<uint32_t>> pixels(zone_lens.pixel_count());
    for (int y = 0; y < light_lens.height; ++y) {
        for (int x = 0; x < light_lens.width; ++x) {
            const Vec2 at = zone_lens.project(light_lens.ray(x, y));
            const ptrdiff_t column = slot(spad.column_edges, at.x), row = slot(spad.row_edges, at.y);
            if (column >= 0 && row >= 0) pixels[row * zone_lens.width + column].push_back(y * light_lens.width + x);
        }
    }
    if (std::ranges::any_of(pixels, &std::vector<uint32_t>::empty)) {
        reject("the transient has fewer pixels than the camera has zones; render the scene with this camera");
    }
    return pixels;
}

/// The pulses repeat, so a histogram also counts light that left whole periods earlier or later. Gives the paths that
/// its bins stand for, for each pulse that has light there.
std::vector<Binning> windows_on_pulses(const Spad& spad, const Light& light, Binning own, int bins) {
    constexpr int most_pulses = 1000;
    const double period_m = speed_of_light_m_s / spad.pulse_rate_hz;
    const double first = std::ceil(-(own.start_m + bins * own.width_m) / period_m),
                 last = (last_arrival_m(light) - own.start_m) / period_m;
    if (last - first > most_pulses)
        reject(
            "the scene's light outlasts {} of the camera's pulses; lower code.pulse_rate_hz, or the scene's "
            "render.max_path_m",
            most_pulses);
    std::vector<Binning> windows;
    for (int count = 0; first + count <= last; ++count)
        windows.push_back({own.width_m, own.start_m + (first + count) * period_m});
    return windows;
}

}  // namespace

void reduce_to_zones(const Spad& spad, const Lens& zone_lens, const Light& light, const Lens& light_lens,
                     std::span<const SignalSum> sums) {
    const std::vector<std::vector<uint32_t>> zones = pixels_of_zones(spad, zone_lens, light_lens);
    const Image<float> ambient = light.ambient_response();
    // Light before the first bin and after the last still reaches them with its pulse's flanks.
    const double lead_bins = std::ceil(spad.arrived.x.back());
    const int lead = static_cast<int>(lead_bins) * fine_bins_per_bin;
    const int fine_bins = lead + (spad.bins + static_cast<int>(1 - spad.arrived.x.front())) * fine_bins_per_bin;
    const Binning binning{spad.bin_width_m() / fine_bins_per_bin, -(spad.zero_bin + lead_bins) * spad.bin_width_m()};
    std::vector<float> shares;  // at index i, of a fine bin that begins i - fine_bins before a bin's centre
    for (int ahead = -fine_bins; ahead <= lead + spad.bins * fine_bins_per_bin; ++ahead) {
        shares.push_back(spad.pulse_share((ahead - 0.5) / fine_bins_per_bin));
    }

    const std::vector<Binning> windows = windows_on_pulses(spad, light, binning, fine_bins);
    parallel_for(zones.size() * sums.size(), [&](size_t job) {
        const size_t zone = job % zones.size();
        const auto& [weights, signal] = sums[job / zones.size()];
        std::vector<float> fine(fine_bins);
        double ambient_sum = 0, total = 0;
        for (const uint32_t pixel : zones[zone]) {
            for (const Binning window : windows) add_histogram(light, pixel, window, fine, weights);
            ambient_sum += weights[direct_layer] * ambient[pixel];
        }
        const auto pixels = static_cast<double>(zones[zone].size());
        for (int bin = 0; bin < spad.bins; ++bin) {
            const float* share = &shares[fine_bins + lead + bin * fine_bins_per_bin];
            double value = 0, rise = 0;
            for (int index = 0; index < fine_bins; ++index) {
                value += fine[index] * share[-index];
                rise += fine[index] * (share[-index - 1] - share[-index + 1]);
            }
            signal->plane(pair_plane(bin))[zone] = value / pixels;
            signal->plane(pair_plane(bin) + 1)[zone] = rise / (2 * binning.width_m * pixels);
            total += value;
        }
        signal->plane(ambient_plane)[zone] = ambient_sum / pixels;
        signal->plane(total_plane)[zone] = total / pixels;
    });
}

}  // namespace echolux
