add_library(echolux_renderer STATIC
    blend_weights.cpp
    caustics.cpp
    color/color_path.cpp
    color/facet_light.cpp
    color/lamps.cpp
    color/pooling.cpp
    color/shading.cpp
    color/sights.cpp
    color/views.cpp
    emitters.cpp
    gather.cpp
    glimpses.cpp
    irradiance_cells.cpp
    labels.cpp
    materials.cpp
    noise.cpp
    patches.cpp
    probe_layout.cpp
    probe_recorder.cpp
    probe_spacing.cpp
    render.cpp
    routes.cpp
    scattering.cpp
    shared_light.cpp
    sobol.cpp
    subpixels.cpp
    tracer.cpp
    unshared_light.cpp
)
target_link_libraries(echolux_renderer PUBLIC echolux_scenes PRIVATE embree)
# Or GCC notes, wherever a complex float is passed, that version 4.4 changed how.
target_compile_options(echolux_renderer PRIVATE -Wno-psabi)
