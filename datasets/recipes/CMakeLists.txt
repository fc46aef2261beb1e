target_sources(echolux_datasets PRIVATE
    generate.cpp
    recipe.cpp
    records.cpp
    scene_maker.cpp
    store.cpp
    verify.cpp
)
target_link_libraries(echolux_datasets PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> PkgConfig::deflate)
