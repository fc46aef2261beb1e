find_package(nlohmann_json REQUIRED)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)

target_sources(echolux_datasets PRIVATE
    generate.cpp
    recipe.cpp
    records.cpp
    scene_maker.cpp
    store.cpp
    verify.cpp
)
target_link_libraries(echolux_datasets PRIVATE nlohmann_json::nlohmann_json PkgConfig::deflate)
