#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "camera_models/decoders/decoder.h"
#include "datasets/augment/augmentation.h"
#include "datasets/cache.h"
#include "datasets/field.h"
#include "datasets/views/prepared_view.h"

namespace echolux {

class LensletImager;

struct SampleName {
    uint64_t seed = 0, epoch = 0, index = 0;

    RandomKey key() const { return RandomKey(seed).with("sample").with(epoch).with(index); }
};

using FieldList = std::vector<const Field*>;
/// One array for each field that was asked for, in the same order.
using Sample = std::vector<Array>;

/// A camera and an augmentation: all that decides how samples of a transient look. Copies are cheap.
class Sampler {
public:
    explicit Sampler(Camera camera, Augmentation augmentation = {});
    Sampler with(std::shared_ptr<const Augmentation> augmentation) const;

    const Camera& camera() const { return *camera_; }
    const Augmentation& augmentation() const { return *augmentation_; }
    /// A hash of the camera's file.
    RandomKey camera_key() const { return camera_key_; }

    /// The fields of these names. "record" stands for the small ones that say how a sample was taken, and "default",
    /// or no name at all, for those and the usual images.
    FieldList fields(std::span<const std::string> names) const;

    /// Both are cached.
    std::shared_ptr<const Decoder> decoder(const Lens& lens, const Emitter& emitter) const;
    std::shared_ptr<const LensletImager> imager(const ViewGrid& grid, int view_width, int view_height) const;

    /// The view in `cache` for the transient that `name` stands for, or else one made from what `load` gives.
    SharedView view(Cache& cache, RandomKey name, const FieldList& fields,
                    const std::function<std::shared_ptr<const Transient>()>& load) const;

    /// The one function that makes a sample: the command line, Python and the server all end up here.
    Sample sample(const SampleViews& views, SampleName name, const FieldList& fields) const;

private:
    std::shared_ptr<const Camera> camera_;
    std::shared_ptr<const Augmentation> augmentation_;
    RandomKey camera_key_;
};

}  // namespace echolux
