target_sources(echolux_datasets PRIVATE
    disparity_scores.cpp
    evaluate.cpp
    evaluate_disparity.cpp
    regions.cpp
    scores.cpp
)
