find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NB_SUPPRESS_WARNINGS
    exchange.cpp
    layers.cpp
    light_field.cpp
    module.cpp
    recipes.cpp
    samples.cpp
    transients.cpp
)
target_link_libraries(_core PRIVATE echolux_datasets)
target_compile_options(nanobind-static PRIVATE -w)

if(SKBUILD)
    install(TARGETS _core DESTINATION echolux)
    install(TARGETS echolux DESTINATION ${SKBUILD_SCRIPTS_DIR})
else()
    # Links to the sources make build/python a package that can be imported as it is.
    set(package ${CMAKE_CURRENT_BINARY_DIR}/echolux)
    set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
    file(MAKE_DIRECTORY ${package}/torch)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/echolux echolux/*.py)
    foreach(name IN LISTS sources)
        file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/echolux/${name} ${package}/${name} SYMBOLIC)
    endforeach()
endif()
