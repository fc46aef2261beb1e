add_library(echolux_datasets STATIC
    augment/augmentation.cpp
    augment/colour.cpp
    augment/cutout.cpp
    augment/framing.cpp
    augment/light_field_texture.cpp
    augment/motion.cpp
    augment/motion_labels.cpp
    augment/paint.cpp
    augment/plate.cpp
    augment/tableau.cpp
    augment/texture.cpp
    augment/textured_view.cpp
    augment/tiles.cpp
    augment/warp.cpp
    augment/warp_gaps.cpp
    cache.cpp
    dataset_reader.cpp
    dataset_writer.cpp
    decode.cpp
    decode_light_field.cpp
    dense_histogram.cpp
    describe_file.cpp
    export.cpp
    figures/canvas.cpp
    figures/colours.cpp
    figures/figure.cpp
    figures/light_field_panels.cpp
    file_kinds.cpp
    folders.cpp
    preview.cpp
    render_for_cameras.cpp
    samples/fields.cpp
    samples/light_field_fields.cpp
    samples/light_field_take.cpp
    samples/record_fields.cpp
    samples/sampler.cpp
    samples/take.cpp
    samples/tof_fields.cpp
    samples/tof_take.cpp
    samples/transient_set.cpp
    simulate.cpp
    stored_light_field.cpp
    views/light_field_source.cpp
    views/pixel_rays.cpp
    views/prepared_view.cpp
    views/resampler.cpp
    views/surfels.cpp
)
target_link_libraries(echolux_datasets PUBLIC echolux_camera_models echolux_renderer
    PRIVATE OpenEXR::OpenEXR PkgConfig::cairo)
echolux_embed_bytes(echolux_datasets echolux_font ${ECHOLUX_FONT})

add_subdirectory(evaluation)
add_subdirectory(exchange)
add_subdirectory(labels)
add_subdirectory(recipes)
