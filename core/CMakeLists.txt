echolux_embed(${PROJECT_SOURCE_DIR}/configs *.yaml ${CMAKE_CURRENT_BINARY_DIR}/presets.inc)
echolux_embed(${PROJECT_SOURCE_DIR}/scenes/bundled *.yaml ${CMAKE_CURRENT_BINARY_DIR}/scenes.inc scenes/)

add_library(echolux_core STATIC
    config.cpp
    config_yaml.cpp
    geometry.cpp
    hdf5_chunks.cpp
    hdf5_file.cpp
    hdf5_heap.cpp
    histogram.cpp
    image.cpp
    input_file.cpp
    lens.cpp
    light_field.cpp
    light_field_file.cpp
    numbers.cpp
    output_file.cpp
    parallel.cpp
    phasors.cpp
    picture_file.cpp
    placement.cpp
    presets.cpp
    progress.cpp
    text.cpp
    transient.cpp
    transient_file.cpp
)
target_include_directories(echolux_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_features(echolux_core PUBLIC cxx_std_20)
# Kernels are built once for each of AVX-512, AVX2, NEON and the baseline. They keep arrays of vectors, which SVE lacks.
set(unused_targets HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)
if(hwy_VERSION VERSION_GREATER_EQUAL 1.3)
    string(APPEND unused_targets |HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2)
endif()
target_compile_definitions(echolux_core PUBLIC ECHOLUX_VERSION="${PROJECT_VERSION}" "HWY_DISABLED_TARGETS=(${unused_targets})"
    # Keeps fmt::format in <fmt/core.h>, which in older versions is far quicker to compile than <fmt/format.h>.
    $<$<VERSION_GREATER_EQUAL:${fmt_VERSION},12>:FMT_DEPRECATED_HEAVY_CORE>
    # Newer versions of HDF5 change the arguments of some calls, unless asked not to.
    PRIVATE H5_USE_110_API)
target_link_libraries(echolux_core PUBLIC fmt::fmt hwy::hwy PRIVATE echolux_stb HDF5::HDF5 TBB::tbb PkgConfig::deflate PkgConfig::isal yaml-cpp::yaml-cpp)
