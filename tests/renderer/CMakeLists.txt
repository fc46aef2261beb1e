echolux_test(renderer_tests LIBRARIES echolux_renderer SOURCES
    accuracy_test.cpp
    color_and_motion_test.cpp
    scattering_test.cpp
    transport_test.cpp
)
