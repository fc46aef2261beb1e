pkg_check_modules(png REQUIRED IMPORTED_TARGET libpng)

target_sources(echolux_datasets PRIVATE
    export_formats.cpp
    flat_export.cpp
    import_transient.cpp
)
target_link_libraries(echolux_datasets PRIVATE PkgConfig::png)
