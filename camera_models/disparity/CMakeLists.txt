# Only KissFFT's C++ header is used.
find_path(kissfft_folder kissfft.hh PATH_SUFFIXES kissfft REQUIRED)

target_sources(echolux_camera_models PRIVATE
    cost_volume.cpp
    costs.cpp
    disparity.cpp
    filters.cpp
    focal_stack.cpp
    options.cpp
    phase_shift.cpp
)
target_include_directories(echolux_camera_models SYSTEM PRIVATE ${kissfft_folder})
