echolux_test(scenes_tests LIBRARIES echolux_scenes SOURCES
    import_test.cpp
    rooms_test.cpp
    scene_file_test.cpp
)
