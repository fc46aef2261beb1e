target_sources(echolux_scenes PRIVATE
    catalogue.cpp
    finishes.cpp
    fittings.cpp
    patterns.cpp
    props.cpp
    seating.cpp
    storage.cpp
    workshop.cpp
)
