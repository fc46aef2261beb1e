echolux_embed(${CMAKE_CURRENT_SOURCE_DIR}/page * ${CMAKE_CURRENT_BINARY_DIR}/page.inc)

target_sources(echolux PRIVATE
    access.cpp
    explorer.cpp
    http_server.cpp
    query.cpp
    safetensors.cpp
    serve_command.cpp
    service.cpp
)
target_include_directories(echolux PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(echolux PRIVATE Boost::headers nlohmann_json::nlohmann_json)
# Their time goes to system calls, and their libraries take long to optimise.
set_source_files_properties(http_server.cpp service.cpp TARGET_DIRECTORY echolux PROPERTIES COMPILE_OPTIONS -O0)
