# Only the sanitize preset can link it; scripts/fuzz builds and runs it.
add_executable(fuzz_readers EXCLUDE_FROM_ALL readers.cpp ${PROJECT_SOURCE_DIR}/apps/server/query.cpp)
target_link_libraries(fuzz_readers PRIVATE echolux_datasets)
target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer -static-libasan)
target_compile_definitions(fuzz_readers PRIVATE ECHOLUX_TESTS_FOLDER="${PROJECT_SOURCE_DIR}/tests")
