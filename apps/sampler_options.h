#pragma once

#include "apps/command_line.h"
#include "datasets/samples/sampler.h"

namespace echolux {

/// `--camera` and `--augment`.
class SamplerOptions {
public:
    explicit SamplerOptions(CommandLine& line) {
        line.required("--camera", &camera_, "A camera file, or a preset; \"echolux info presets\" lists them");
        line.optional("--augment", &augmentation_, "An augmentation file, or a preset");
    }

    Sampler load() const {
        return Sampler(Camera::load(camera_),
                       same_word(augmentation_, "none") ? Augmentation{} : Augmentation::load(augmentation_));
    }
    /// What an output must not replace.
    std::vector<std::filesystem::path> files(const Sampler& sampler) const {
        const std::optional<TextureOptions>& texture = sampler.augmentation().texture;
        std::vector<std::filesystem::path> inputs = texture ? texture->pictures : std::vector<std::filesystem::path>{};
        std::ranges::copy(sampler.camera().source_files, std::back_inserter(inputs));
        inputs.emplace_back(augmentation_);
        return inputs;
    }

private:
    std::string camera_, augmentation_ = "none";
};

}  // namespace echolux
