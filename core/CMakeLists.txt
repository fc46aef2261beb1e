echolux_embed(${PROJECT_SOURCE_DIR}/configs *.yaml ${CMAKE_CURRENT_BINARY_DIR}/presets.inc)
echolux_embed(${PROJECT_SOURCE_DIR}/scenes/bundled *.yaml ${CMAKE_CURRENT_BINARY_DIR}/scenes.inc scenes/)

add_library(echolux_core STATIC
    config.cpp
    config_yaml.cpp
    geometry.cpp
    hdf5_chunks.cpp
    hdf5_file.cpp
    histogram.cpp
    image.cpp
    lens.cpp
    light_field.cpp
    light_field_file.cpp
    output_file.cpp
    parallel.cpp
    phasors.cpp
    presets.cpp
    progress.cpp
    transient.cpp
    transient_file.cpp
)
target_include_directories(echolux_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_features(echolux_core PUBLIC cxx_std_20)
target_compile_definitions(echolux_core PUBLIC ECHOLUX_VERSION="${PROJECT_VERSION}"
    # Kernels are built for AVX-512, AVX2, NEON and plain C++. They keep arrays of vectors, which SVE lacks.
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
target_link_libraries(echolux_core PUBLIC fmt::fmt hwy::hwy PRIVATE HDF5::HDF5 TBB::tbb PkgConfig::deflate yaml-cpp::yaml-cpp)
