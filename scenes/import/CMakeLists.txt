target_sources(echolux_scenes PRIVATE
    assets.cpp
    bare_obj.cpp
    mitsuba.cpp
    mitsuba_material.cpp
    mitsuba_xml.cpp
    model.cpp
    model_material.cpp
)
target_link_libraries(echolux_scenes PRIVATE assimp::assimp pugixml::pugixml)
