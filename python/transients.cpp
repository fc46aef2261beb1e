#include "core/transient_file.h"
#include "datasets/dense_histogram.h"
#include "datasets/render_for_cameras.h"
#include "datasets/samples/sampler.h"
#include "datasets/views/light_field_source.h"
#include "python/bindings.h"
#include "scenes/scene_file.h"

namespace echolux {
namespace {

using namespace nb::literals;
using std::filesystem::path;

void warn(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
        if (PyErr_WarnFormat(PyExc_UserWarning, 2, "%s", warning.c_str()) != 0) throw nb::python_error();
    }
}

HeldTransient render_scene(const SettingsSource& source, const std::vector<Sampler>& samplers, uint64_t seed,
                           double noise_mm, std::optional<double> paths_per_pixel, bool unbiased, bool rgb,
                           bool margin) {
    Scene scene = without_gil([&] {
        const auto& [text, is_settings, folder] = source;
        return is_settings ? read_scene(Config::parse(text, "scene", folder)) : load_scene(text);
    });
    warn(scene.warnings);
    RenderOptions options{.seed = seed,
                          .noise_mm = noise_mm,
                          .paths_per_pixel = paths_per_pixel,
                          .unbiased = unbiased,
                          .rgb_paths_per_pixel = rgb ? default_rgb_paths_per_pixel : 0};
    HeldTransient held = without_gil([&] {
        std::vector<Camera> cameras;
        cameras.reserve(samplers.size());
        for (const Sampler& sampler : samplers) cameras.push_back(sampler.camera());
        fit_to_cameras(cameras, margin, scene, options);
        return HeldTransient(render(scene, options, interruptible()));
    });
    warn(shortfalls(held.transient->report, options));
    return held;
}

nb::object histogram(const HeldTransient& held, double bin_width_m, std::optional<int> bins) {
    return to_numpy(without_gil([&] {
        const Light& light = held.transient->impulse_response();
        const DenseHistogram dense(light, bin_width_m, bins);
        auto rows = Image<float>::unset(dense.bins(), light.width, light.height);
        Progress progress(interruptible(), "histogram", light.height);
        for (int y = 0; y < light.height; ++y, progress.advance()) dense.fill_row(y, rows.plane(y));
        return Array::of_planes(std::move(rows));
    }));
}

/// A read-only view, which keeps the transient alive.
template <typename T>
auto label(Image<T> Labels::* member) {
    return [member](const HeldTransient& held) {
        const Image<T>& image = held.transient->labels.*member;
        const size_t shape[] = {static_cast<size_t>(image.height()), static_cast<size_t>(image.width())};
        return nb::ndarray<nb::numpy, const T>(image.row(0), 2, shape, nb::find(held));
    };
}

}  // namespace

void bind_transients(nb::module_& module) {
    nb::class_<HeldTransient>(module, "Transient", "One rendered view: every pixel's impulse response, and the truth.")
        .def("histogram", histogram, "bin_width_m"_a = 0.015, "bins"_a = nb::none(),
             "The light as [row, column, bin], in even bins of path from 0; by default as many as it needs.")
        .def(
            "save",
            [](const HeldTransient& held, const path& file) {
                OutputFile output(file);
                save_transient(*held.transient, output);
            },
            "path"_a, nb::call_guard<nb::gil_scoped_release>())
        .def_prop_ro("range_m", label(&Labels::range_m))
        .def_prop_ro("albedo", label(&Labels::albedo))
        .def_prop_ro("instance", label(&Labels::object))
        .def_prop_ro("intrinsics",
                     [](const HeldTransient& held) { return to_numpy({held.transient->lens.intrinsics(), {3, 3}}); })
        .def_prop_ro("world_from_camera", [](const HeldTransient& held) {
            return to_numpy({held.transient->world_from_camera.matrix(), {4, 4}});
        });
    module.def(
        "load", [](const path& file) { return HeldTransient(load_source(file)); }, "path"_a,
        nb::call_guard<nb::gil_scoped_release>(), "Reads a transient file, or a folder of views.");
    module.def("render", render_scene, "scene"_a, "cameras"_a, "seed"_a, "noise_mm"_a, "spp"_a.none(), "unbiased"_a,
               "rgb"_a, "margin"_a);
}

}  // namespace echolux
