target_sources(echolux_scenes PRIVATE
    block.cpp
    floor_plan.cpp
    layout.cpp
    model_library.cpp
    room.cpp
    room_kinds.cpp
    scene_text.cpp
    viewpoints.cpp
)
