#pragma once

#include "apps/command_line.h"
#include "datasets/samples/sampler.h"

namespace echolux {

inline constexpr const char* camera_help = "A camera preset's name, or a camera file";

/// `--camera` and `--augment`.
class SamplerOptions {
public:
    explicit SamplerOptions(CommandLine& line) {
        line.required("--camera", &camera_, camera_help);
        line.optional("--augment", &augmentation_, "An augmentation preset's name, or an augmentation file");
    }

    Sampler load() const {
        return Sampler(Camera::load(camera_),
                       augmentation_.empty() ? Augmentation{} : Augmentation::load(augmentation_));
    }
    /// What an output must not replace.
    std::vector<std::filesystem::path> files(const Sampler& sampler) const {
        const std::optional<TextureOptions>& texture = sampler.augmentation().texture;
        std::vector<std::filesystem::path> inputs = texture ? texture->pictures : std::vector<std::filesystem::path>{};
        inputs.insert(inputs.end(), {camera_, augmentation_});
        return inputs;
    }

private:
    std::string camera_, augmentation_;
};

}  // namespace echolux
