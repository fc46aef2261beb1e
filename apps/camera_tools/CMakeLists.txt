target_sources(echolux PRIVATE analyze.cpp calibrate.cpp evaluate.cpp reports.cpp)
