find_package(Eigen3 REQUIRED NO_MODULE)
find_package(yaml-cpp REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

add_library(echolux_camera_models STATIC
    analysis.cpp
    camera.cpp
    config_values.cpp
    describe.cpp
    numerics.cpp
    settings.cpp
    wall.cpp
    calibration/flat_field.cpp
    calibration/lenslet_grid.cpp
    calibration/photon_transfer.cpp
    calibration/repeated_frames.cpp
    calibration/series.cpp
    calibration/sweep.cpp
    calibration/white_image.cpp
    decoders/decoder.cpp
    decoders/geometry.cpp
    decoders/kde.cpp
    decoders/kinect_phasors.cpp
    decoders/lf2.cpp
    decoders/lookup.cpp
    decoders/phase.cpp
    decoders/pulsed.cpp
    files/camera_file.cpp
    files/raw_frames.cpp
    files/sensor_images.cpp
    files/table.cpp
    lenslet/interleave.cpp
    lenslet/lattice.cpp
    lenslet/lenslet_imager.cpp
    lenslet/light_field_camera.cpp
    lenslet/rearrange.cpp
    lenslet/vignetting.cpp
    sensor/readout.cpp
    sensor/sensor.cpp
    tof/code.cpp
    tof/correlation.cpp
    tof/optics.cpp
    tof/pixels.cpp
    tof/rows.cpp
    tof/shot.cpp
    tof/signal.cpp
    tof/spad.cpp
    tof/tables.cpp
    tof/waveforms.cpp
    tof/zones.cpp
)
target_link_libraries(echolux_camera_models PUBLIC echolux_core
    PRIVATE Eigen3::Eigen PkgConfig::stb $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

add_subdirectory(disparity)
