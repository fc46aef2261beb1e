#include "datasets/stored_light_field.h"

namespace echolux {

ViewGrid stored_grid(const DatasetReader& dataset, size_t sample) {
    if (!dataset.has("view_grid")) dataset.file().fail("holds no light fields: it has no field view_grid");
    const auto numbers = dataset.numbers<4>("view_grid", sample);
    return dataset.file().checked([&] { return ViewGrid::from_numbers(numbers); });
}

Image<float> true_disparity_px(const DatasetReader& dataset, size_t sample) {
    Image<float> disparity_px = dataset.image("disparity_px", sample);
    // A disparity of 0 is also that of the plane of focus, so only these tell where there is no surface.
    if (!dataset.has("valid") && !dataset.has("z_m"))
        dataset.file().fail("lacks the field valid, which says where disparity_px holds");
    const Image<float> valid = dataset.image(dataset.has("valid") ? "valid" : "z_m", sample);
    std::ranges::transform(disparity_px.values(), valid.values(), disparity_px.row(0),
                           [](float value, float is_valid) { return is_valid > 0 ? value : NAN; });
    return disparity_px;
}

StoredViews::StoredViews(const DatasetReader& dataset, size_t sample)
    : grid_(stored_grid(dataset, sample)),
      values_(dataset.read(dataset.has("views") ? "views" : "views_clean", sample)) {
    const Shape& shape = values_.shape();
    if (values_.scalar() != Scalar::f32 || shape[0] != grid_.rows || shape[1] != grid_.columns)
        dataset.file().fail("its views are not float32 pictures on its view_grid");
}

ViewsRef StoredViews::views() const {
    return {grid_, static_cast<int>(values_.shape()[3]), static_cast<int>(values_.shape()[2]),
            values_.values<float>().data()};
}

}  // namespace echolux
