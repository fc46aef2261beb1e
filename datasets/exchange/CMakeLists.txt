target_sources(echolux_datasets PRIVATE
    export_formats.cpp
    flat_export.cpp
    hci_files.cpp
    import_transient.cpp
    light_field_export.cpp
    view_folder.cpp
    view_order.cpp
)
target_link_libraries(echolux_datasets PRIVATE PkgConfig::png)
