add_library(echolux_scenes STATIC
    beam.cpp
    files.cpp
    fingerprint.cpp
    material.cpp
    object_reader.cpp
    motion.cpp
    scene.cpp
    scene_file.cpp
    shapes.cpp
    texture.cpp
)
target_link_libraries(echolux_scenes PUBLIC echolux_core)

add_subdirectory(furniture)
add_subdirectory(import)
add_subdirectory(rooms)
