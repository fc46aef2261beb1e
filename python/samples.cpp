#include "core/error.h"
#include "datasets/dataset_reader.h"
#include "datasets/folders.h"
#include "datasets/samples/fields.h"
#include "datasets/samples/transient_set.h"
#include "python/bindings.h"

namespace echolux {
namespace {

using namespace nb::literals;
using std::filesystem::path;
using Names = std::vector<std::string>;

nb::dict to_dict(const FieldList& fields, const Sample& sample) {
    nb::dict named;
    for (size_t f = 0; f < fields.size(); ++f)
        named[nb::str(fields[f]->name.data(), fields[f]->name.size())] = to_numpy(sample[f]);
    return named;
}

Sampler load_camera(const SettingsSource& source) {
    const auto& [text, is_settings, folder] = source;
    return Sampler(is_settings ? Camera::from_config(Config::parse(text, "camera", folder))
                               : Camera::load(text, folder));
}

Augmentation load_augmentation(const SettingsSource& source) {
    const auto& [text, is_settings, folder] = source;
    return is_settings ? Augmentation::from_config(Config::parse(text, "augmentation", folder))
                       : Augmentation::load(text, folder);
}

nb::dict capture(const Sampler& sampler, const HeldTransient& held, uint64_t seed, uint64_t epoch, uint64_t index,
                 const Names& names, const HeldTransient* foreground) {
    const FieldList fields = sampler.fields(names);
    const auto view_of = [&](const HeldTransient& of) {
        return sampler.view(*of.views, RandomKey(0), fields, [&] { return of.transient; });
    };
    return to_dict(fields, without_gil([&] {
                       SampleViews views{view_of(held)};
                       if (foreground != nullptr)
                           views.any_other = [&](Random& /*random*/) { return view_of(*foreground); };
                       return sampler.sample(views, {seed, epoch, index}, fields);
                   }));
}

using RawImages = nb::ndarray<nb::ro, nb::ndim<3>, nb::c_contig, nb::device::cpu>;

nb::object decode(const Sampler& sampler, const RawImages& raw, const std::optional<LensNumbers>& recorded_lens,
                  const std::optional<EmitterNumbers>& recorded_emitter) {
    const Camera& camera = sampler.camera();
    const auto [lens, emitter] = optics_of(camera, recorded_lens, recorded_emitter);
    if (raw.shape(0) != camera.channels.size() || raw.shape(1) != lens.height || raw.shape(2) != lens.width) {
        reject("expected raw frames of shape ({}, {}, {}), but found ({}, {}, {})", camera.channels.size(), lens.height,
               lens.width, raw.shape(0), raw.shape(1), raw.shape(2));
    }
    RawFrame frame;
    if (raw.dtype() == nb::dtype<int16_t>()) {
        frame.counts = {static_cast<const int16_t*>(raw.data()), raw.size()};
    } else if (raw.dtype() == nb::dtype<float>()) {
        frame.values = {static_cast<const float*>(raw.data()), raw.size()};
    } else {
        reject("raw frames must be int16 or float32");
    }
    auto z_m = Image<float>::unset(lens.width, lens.height);
    {
        const nb::gil_scoped_release released;
        sampler.decoder(lens, emitter)->decode(frame, z_m.values());
    }
    return to_numpy(Array::of_image(std::move(z_m)));
}

void bind_sampler(nb::module_& module) {
    nb::class_<Augmentation>(module, "Augmentation")
        .def(nb::new_(&load_augmentation))
        .def_ro("yaml", &Augmentation::yaml);
    nb::class_<Sampler>(module, "Sampler")
        .def(nb::new_(&load_camera))
        .def("augmented",
             [](const Sampler& sampler, const Augmentation& how) {
                 return sampler.with(std::make_shared<const Augmentation>(how));
             })
        .def("capture", capture, "transient"_a, "seed"_a, "epoch"_a, "index"_a, "fields"_a, "foreground"_a.none())
        .def("decode", decode, "raw"_a, "lens"_a.none(), "emitter"_a.none())
        .def_prop_ro("yaml", [](const Sampler& sampler) { return sampler.camera().yaml; })
        .def_prop_ro("channels", [](const Sampler& sampler) {
            std::vector<std::tuple<double, double, double>> rows;
            for (const auto [frequency_hz, phase_rad, time_s] : sampler.camera().channels)
                rows.emplace_back(frequency_hz, phase_rad, time_s);
            return rows;
        });
}

void bind_files(nb::module_& module) {
    nb::class_<TransientSet>(module, "TransientSet")
        .def(nb::init<const std::vector<path>&, size_t>(), nb::call_guard<nb::gil_scoped_release>())
        .def("sample",
             [](const TransientSet& set, const Sampler& sampler, uint64_t seed, uint64_t epoch, uint64_t index,
                const Names& names) {
                 const FieldList fields = sampler.fields(names);
                 return to_dict(fields, without_gil([&] { return set.sample(sampler, {seed, epoch, index}, fields); }));
             })
        .def_prop_ro("cached_bytes", [](const TransientSet& set) { return set.cache_use().bytes; });
    nb::class_<DatasetReader>(module, "DatasetReader")
        .def(nb::init<const path&>())
        .def("__len__", &DatasetReader::size)
        .def_prop_ro("fields", &DatasetReader::fields)
        .def("read", [](const DatasetReader& reader, const std::string& field, size_t sample) {
            return to_numpy(without_gil([&] { return reader.read(field, sample); }));
        });
    module.def("list_files", [](const std::vector<path>& paths) { return list_sources(paths); });
    module.def("is_dataset",
               [](const path& file) { return !is_directory(file) && Hdf5File::open(file).format() == dataset_format; });
}

}  // namespace

std::pair<Lens, Emitter> optics_of(const Camera& camera, const std::optional<LensNumbers>& lens,
                                   const std::optional<EmitterNumbers>& emitter) {
    const std::optional<Lens> chosen = lens ? Lens::from_numbers(*lens) : camera.lens;
    if (!chosen) reject("the camera has no lens, so pass the sample's `lens` field");
    return {*chosen, emitter ? emitter_from(*emitter) : camera.emitter.value_or(Emitter{})};
}

void bind_samples(nb::module_& module) {
    bind_sampler(module);
    bind_files(module);
    module.def("fields", [] {
        std::vector<std::tuple<std::string, std::string, std::string, std::string>> rows;
        for (const Field* field : all_fields())
            rows.emplace_back(field->name, field->axes, field->unit, field->description);
        return rows;
    });
}

}  // namespace echolux
