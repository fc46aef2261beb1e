target_sources(echolux PRIVATE commands.cpp)
