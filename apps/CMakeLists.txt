add_executable(echolux
    command_line.cpp
    data_commands.cpp
    main.cpp
    outputs.cpp
    terminal.cpp
)
target_link_libraries(echolux PRIVATE echolux_datasets CLI11::CLI11)
# Parsing arguments needs no speed, and CLI11 takes long to optimise.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_subdirectory(camera_tools)
add_subdirectory(recipe_tools)
add_subdirectory(server)
