#pragma once

#include <filesystem>
#include <functional>
#include <span>

#include "camera_models/files/raw_frames.h"
#include "core/error.h"

namespace echolux {

/// The frames of several files, one after another. Only one file is open at a time.
class Predictions {
public:
    using Opener = std::function<Frames(const std::filesystem::path& file)>;

    /// If there are any files, they must hold a frame for each sample.
    Predictions(std::span<const std::filesystem::path> files, Opener open, size_t samples)
        : files_(files), open_(std::move(open)) {
        size_t count = 0;
        for (const std::filesystem::path& file : files) count += open_(file).count;
        if (!files.empty() && count != samples)
            reject("there are {} predictions for {} samples; give NaN for a sample that has none", count, samples);
    }

    /// It must be of the truth's size.
    Image<float> next(const Image<float>& truth) {
        while (frame_ == frames_.count) frames_ = open_(files_[file_++]), frame_ = 0;
        if (frames_.width != truth.width() || frames_.height != truth.height()) {
            reject("{}: its images are {}x{}, but the dataset's are {}x{}", files_[file_ - 1].string(), frames_.width,
                   frames_.height, truth.width(), truth.height());
        }
        auto image = Image<float>::unset(truth.width(), truth.height());
        frames_.read(frame_++, image.values());
        return image;
    }

private:
    std::span<const std::filesystem::path> files_;
    Opener open_;
    size_t file_ = 0, frame_ = 0;
    Frames frames_;
};

}  // namespace echolux
