echolux_test(camera_models_tests LIBRARIES echolux_camera_models SOURCES
    calibration_test.cpp
    decoder_test.cpp
    lenslet_test.cpp
    sensor_test.cpp
    signal_test.cpp
)
