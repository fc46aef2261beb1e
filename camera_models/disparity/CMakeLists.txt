target_sources(echolux_camera_models PRIVATE
    cost_volume.cpp
    costs.cpp
    disparity.cpp
    filters.cpp
    focal_stack.cpp
    options.cpp
    phase_shift.cpp
)
