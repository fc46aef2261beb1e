target_sources(echolux_scenes PRIVATE
    assets.cpp
    bare_obj.cpp
    mitsuba.cpp
    mitsuba_material.cpp
    mitsuba_xml.cpp
    model.cpp
    model_checks.cpp
    model_material.cpp
    ply.cpp
)
target_link_libraries(echolux_scenes PRIVATE assimp::assimp pugixml::pugixml)
