#include "core/error.h"
#include "datasets/exchange/import_transient.h"
#include "python/bindings.h"

namespace echolux {
namespace {

HeldTransient from_dense(const LensNumbers& numbers, const Input<float, 3>& energy, double bin_width_m,
                         double first_bin_m, const Input<float, 2>& range_m) {
    const Lens lens = Lens::from_numbers(numbers);
    if (energy.shape(0) != lens.height || energy.shape(1) != lens.width)
        reject("the histograms and the lens differ in size");
    const auto read = [&](size_t pixel, std::span<float> bins) {
        std::copy_n(energy.data() + pixel * bins.size(), bins.size(), bins.begin());
    };
    return without_gil([&] {
        return HeldTransient(
            transient_from_histograms(lens, {bin_width_m, first_bin_m, energy.shape(2), read}, to_image(range_m)));
    });
}

/// Entry n adds `energy[n]` to the bin whose index in the dense [row, column, bin] array is `places[n]`; they rise.
HeldTransient from_sparse(const LensNumbers& numbers, const Input<uint64_t, 1>& places, const Input<float, 1>& energy,
                          size_t bin_count, double bin_width_m, const Input<float, 2>& range_m) {
    const std::span<const uint64_t> all(places.data(), places.size());
    if (energy.size() != all.size() || !std::ranges::is_sorted(all))
        reject("each energy needs a place, and the places must rise");
    const auto read = [&](size_t pixel, std::span<float> bins) {
        for (auto at = std::ranges::lower_bound(all, pixel * bin_count);
             at != all.end() && *at < (pixel + 1) * bin_count; ++at) {
            bins[*at % bin_count] += energy.data()[at - all.begin()];
        }
    };
    return without_gil([&] {
        return HeldTransient(transient_from_histograms(Lens::from_numbers(numbers), {bin_width_m, 0, bin_count, read},
                                                       to_image(range_m)));
    });
}

HeldTransient from_range(const LensNumbers& numbers, const Input<float, 2>& range_m, const Input<float, 2>& albedo) {
    return without_gil([&] {
        return HeldTransient(transient_from_range(Lens::from_numbers(numbers), to_image(range_m), to_image(albedo)));
    });
}

}  // namespace

void bind_exchange(nb::module_& module) {
    module.def("from_dense", from_dense);
    module.def("from_sparse", from_sparse);
    module.def("from_range", from_range);
}

}  // namespace echolux
