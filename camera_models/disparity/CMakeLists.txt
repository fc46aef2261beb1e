target_sources(echolux_camera_models PRIVATE
    options.cpp
)
