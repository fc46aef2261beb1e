find_package(GTest REQUIRED)
include(GoogleTest)

# The tests' own code is light and their headers are heavy, so they compile with little optimisation.
function(echolux_test NAME)
    cmake_parse_arguments(PARSE_ARGV 1 TEST "" "" "SOURCES;LIBRARIES")
    add_executable(${NAME} ${TEST_SOURCES})
    target_link_libraries(${NAME} PRIVATE ${TEST_LIBRARIES} GTest::gtest_main)
    target_compile_options(${NAME} PRIVATE -O1)
    set_target_properties(${NAME} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    gtest_discover_tests(${NAME} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

add_subdirectory(core)
add_subdirectory(scenes)
add_subdirectory(renderer)
add_subdirectory(camera_models)
add_subdirectory(datasets)
add_subdirectory(fuzz)

# test_install.py builds the example against the installed package. This target gives clang-tidy its flags.
add_executable(make_dataset EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/cpp/make_dataset.cpp)
target_link_libraries(make_dataset PRIVATE echolux_datasets)
