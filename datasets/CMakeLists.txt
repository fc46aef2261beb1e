pkg_check_modules(cairo REQUIRED IMPORTED_TARGET cairo)

add_library(echolux_datasets STATIC
    figures/canvas.cpp
    figures/colours.cpp
    figures/figure.cpp
)
target_link_libraries(echolux_datasets PUBLIC echolux_core echolux_scenes PRIVATE PkgConfig::cairo)

add_subdirectory(evaluation)
add_subdirectory(exchange)
add_subdirectory(labels)
add_subdirectory(recipes)
