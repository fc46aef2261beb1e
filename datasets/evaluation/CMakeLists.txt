target_sources(echolux_datasets PRIVATE evaluate.cpp regions.cpp scores.cpp)
