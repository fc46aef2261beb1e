# What `cmake --install` lays down: the program, and the libraries as the package Echolux.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(headers ${CMAKE_INSTALL_INCLUDEDIR}/echolux)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Echolux)

install(TARGETS echolux)
install(DIRECTORY core scenes renderer camera_models datasets DESTINATION ${headers}
    FILES_MATCHING PATTERN *.h PATTERN bundled EXCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/echolux)

add_library(echolux_all INTERFACE)
target_link_libraries(echolux_all INTERFACE echolux_datasets)
set_target_properties(echolux_all PROPERTIES EXPORT_NAME Echolux)
install(TARGETS echolux_all echolux_stb echolux_core echolux_scenes echolux_renderer echolux_camera_models echolux_datasets
    EXPORT Echolux INCLUDES DESTINATION ${headers})
install(EXPORT Echolux NAMESPACE Echolux:: FILE EcholuxTargets.cmake DESTINATION ${package})

write_basic_package_version_file(EcholuxConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/EcholuxConfig.cmake cmake/dependencies.cmake ${PROJECT_BINARY_DIR}/EcholuxConfigVersion.cmake
    DESTINATION ${package})
