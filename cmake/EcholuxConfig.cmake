# find_package(Echolux) reads this file, and then has the target Echolux::Echolux.
enable_language(C)  # to find HDF5
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/EcholuxTargets.cmake)
