#pragma once

#include "camera_models/disparity/views_ref.h"
#include "datasets/dataset_reader.h"

namespace echolux {

ViewGrid stored_grid(const DatasetReader& dataset, size_t sample);

/// The field `disparity_px`, with NaN where there is no truth.
Image<float> true_disparity_px(const DatasetReader& dataset, size_t sample);

/// A sample's `views` or, without them, its `views_clean`.
class StoredViews {
public:
    StoredViews(const DatasetReader& dataset, size_t sample);

    ViewsRef views() const;

private:
    ViewGrid grid_;
    Array values_;
};

}  // namespace echolux
