target_sources(echolux_datasets PRIVATE evaluate.cpp regions.cpp scores.cpp)
target_link_libraries(echolux_datasets PUBLIC echolux_camera_models)
