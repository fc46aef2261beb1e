target_sources(echolux_datasets PRIVATE
    flow.cpp
    gravity.cpp
    label_fields.cpp
    masks.cpp
)
