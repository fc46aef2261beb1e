#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "camera_models/camera.h"
#include "core/config.h"
#include "core/progress.h"
#include "core/transient.h"
#include "datasets/array.h"
#include "datasets/cache.h"

namespace echolux {

namespace nb = nanobind;

/// Python's Transient: it never changes, and it keeps the views that cameras have made of it.
struct HeldTransient {
    static constexpr size_t view_cache_bytes = size_t{256} << 20;

    explicit HeldTransient(Transient made) : transient(std::make_shared<const Transient>(std::move(made))) {}

    std::shared_ptr<const Transient> transient;
    std::shared_ptr<Cache> views = std::make_shared<Cache>(view_cache_bytes);
};

/// As `echolux._arguments.source_of` makes it: a name or settings as text, which of the two, and the folder that
/// paths are relative to.
using SettingsSource = std::tuple<std::string, bool, std::filesystem::path>;

/// A sample's fields `lens` and `emitter`.
using LensNumbers = std::array<double, 11>;
using EmitterNumbers = std::array<double, 4>;

/// What a decoder works with: the lens and emitter that a sample recorded, or else the camera's own.
std::pair<Lens, Emitter> optics_of(const Camera& camera, const std::optional<LensNumbers>& lens,
                                   const std::optional<EmitterNumbers>& emitter);

template <typename T, size_t Axes>
using Input = nb::ndarray<const T, nb::ndim<Axes>, nb::c_contig, nb::device::cpu>;

inline Image<float> to_image(const Input<float, 2>& array) {
    auto image = Image<float>::unset(array.shape(1), array.shape(0));
    std::copy_n(array.data(), array.size(), image.row(0));
    return image;
}

/// Shares the array's memory.
nb::object to_numpy(const Array& array);

/// Runs long work while other Python threads go on.
template <typename Work>
auto without_gil(Work work) {
    const nb::gil_scoped_release released;
    return work();
}

/// A listener that lets Ctrl-C stop work that runs without the GIL.
ProgressListener interruptible();

void bind_transients(nb::module_& module);
void bind_samples(nb::module_& module);
void bind_recipes(nb::module_& module);
void bind_exchange(nb::module_& module);
void bind_layers(nb::module_& module);
void bind_light_field(nb::module_& module);

}  // namespace echolux
