#include "core/error.h"
#include "core/parallel.h"
#include "datasets/memory.h"
#include "python/bindings.h"

namespace echolux {
namespace {

nb::dlpack::dtype dtype_of(Scalar scalar) {
    using enum nb::dlpack::dtype_code;
    const char kind = name_of(scalar)[0];
    return {static_cast<uint8_t>(kind == 'f'   ? Float
                                 : kind == 'i' ? Int
                                               : UInt),
            static_cast<uint8_t>(8 * size_of(scalar)), 1};
}

}  // namespace

nb::object to_numpy(const Array& array) {
    const nb::capsule owner(new Array(array), [](void* held) noexcept { delete static_cast<Array*>(held); });
    return nb::ndarray<nb::numpy>(array.bytes().data(), array.shape().size(), array.shape().data(), owner, nullptr,
                                  dtype_of(array.scalar()))
        .cast();
}

ProgressListener interruptible() {
    return [](std::string_view /*stage*/, double /*fraction*/) {
        const nb::gil_scoped_acquire gil;
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
    };
}

}  // namespace echolux

NB_MODULE(_core, module) {
    using namespace echolux;
    reuse_freed_memory();
    nb::set_leak_warnings(false);  // data loaders and daemon threads hold objects until the process ends
    const nb::exception<InputError> input_error(module, "InputError", PyExc_ValueError);
    // A message may quote a damaged file, and %s replaces the bytes that are not UTF-8.
    nb::register_exception_translator(
        [](const std::exception_ptr& thrown, void* type) {
            try {
                std::rethrow_exception(thrown);
            } catch (const InputError& error) {
                PyErr_Format(static_cast<PyObject*>(type), "%s", error.what());
            }
        },
        input_error.ptr());
    module.attr("version") = ECHOLUX_VERSION;
    module.def("set_threads", limit_threads, nb::arg("count"),
               "Caps the threads of all later work. 0 means one for each core.");
    bind_transients(module);
    bind_samples(module);
    bind_recipes(module);
    bind_exchange(module);
    bind_layers(module);
    bind_light_field(module);
}
