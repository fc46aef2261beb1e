target_sources(echolux_scenes PRIVATE
    catalogue.cpp
    finishes.cpp
    fittings.cpp
    motifs.cpp
    props.cpp
    seating.cpp
    storage.cpp
    workshop.cpp
)
