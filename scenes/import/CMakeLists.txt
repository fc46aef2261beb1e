find_package(assimp REQUIRED)

target_sources(echolux_scenes PRIVATE model.cpp)
target_link_libraries(echolux_scenes PRIVATE assimp::assimp)
