cmake_minimum_required(VERSION 3.22)
project(Echolux VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()

option(ECHOLUX_PYTHON "Build the Python package into build/python; needs nanobind" OFF)
option(ECHOLUX_TESTS "Build the tests and benchmarks" OFF)
option(ECHOLUX_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# Designated initialisers leave members at their defaults on purpose, and images are indexed with int.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -Wno-sign-compare -fno-math-errno
                    $<$<BOOL:${ECHOLUX_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    # It suspects every reference that a temporary returns, such as a table's row from a Config.
    add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-dangling-reference>)
endif()

# A conda environment that was not made for Echolux must not mix its fmt or HDF5 with the system's other libraries.
if(DEFINED ENV{CONDA_PREFIX} AND NOT EXISTS $ENV{CONDA_PREFIX}/include/embree4)
    list(APPEND CMAKE_IGNORE_PREFIX_PATH $ENV{CONDA_PREFIX})
endif()
include(cmake/dependencies.cmake)
include(cmake/compiled_in.cmake)
include(cmake/embed.cmake)

add_subdirectory(core)
add_subdirectory(scenes)
add_subdirectory(renderer)
add_subdirectory(camera_models)
add_subdirectory(datasets)
add_subdirectory(apps)

if(ECHOLUX_PYTHON OR SKBUILD)
    add_subdirectory(python)
endif()
if(NOT SKBUILD)
    include(cmake/install.cmake)
endif()
if(ECHOLUX_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(benchmarks)
endif()
