target_sources(echolux_datasets PRIVATE disparity_scores.cpp evaluate.cpp regions.cpp scores.cpp)
