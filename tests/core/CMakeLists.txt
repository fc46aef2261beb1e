echolux_test(core_tests LIBRARIES echolux_core SOURCES
    config_test.cpp
    transient_test.cpp
)
