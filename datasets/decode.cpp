#include "datasets/decode.h"

#include "camera_models/files/raw_frames.h"
#include "core/error.h"
#include "core/transient_file.h"
#include "datasets/dataset_reader.h"
#include "datasets/dataset_writer.h"
#include "datasets/file_kinds.h"
#include "datasets/samples/fields.h"
#include "datasets/samples/record_fields.h"

namespace echolux {
namespace {

/// A camera's measured maps belong to its own pixels, which a crop or a flip has moved.
void reject_reframed(const DatasetReader& dataset, size_t sample, const Camera& camera) {
    if (camera.delay_map_m.empty() || !dataset.has("drawn_framing")) return;
    const Array framing = dataset.read("drawn_framing", sample);
    if (std::ranges::any_of(framing.bytes(), [](std::byte part) { return part != std::byte{}; })) {
        dataset.file().fail("is cropped or flipped, so the camera's delay map does not fit; use its own decoded_z_m");
    }
}

}  // namespace

void decode_file(const std::filesystem::path& input, Camera camera, OutputFile& output,
                 const ProgressListener& listener) {
    const Sampler sampler(std::move(camera));
    const std::optional<Lens>& own_lens = sampler.camera().lens;
    std::optional<DatasetReader> dataset;
    const std::string format = format_of(input);
    if (format == transient_format) reject("{}: is an {}; make raw frames of it with simulate", input.string(), format);
    if (format == dataset_format) dataset.emplace(input);
    const Frames frames = open_raw_frames(input, sampler.camera());
    if (!dataset && !own_lens) reject("{}: records no lens, so the camera needs one", input.string());

    const FieldList fields{&find_field("decoded_z_m"), &find_field("lens"), &find_field("emitter")};
    DatasetWriter writer(output, sampler.camera(), frames.count);
    Progress progress(listener, "decoding", frames.count);
    std::vector<float> raw(frames.frame_size());
    for (size_t index = 0; index < frames.count; ++index) {
        const Lens lens = dataset ? dataset->lens(index) : own_lens.value_or(Lens{});
        const Emitter emitter = dataset ? dataset->emitter(index) : sampler.camera().emitter.value_or(Emitter{});
        if (dataset) reject_reframed(*dataset, index, sampler.camera());
        if (lens.width != frames.width || lens.height != frames.height) {
            reject("{}: has frames of {}x{} pixels, but the lens has {}x{}", input.string(), frames.width,
                   frames.height, lens.width, lens.height);
        }
        frames.read(index, raw);
        auto z_m = Image<float>::unset(lens.width, lens.height);
        sampler.decoder(lens, emitter)->decode({.values = raw}, z_m.values());
        writer.write(index, fields, {Array::of_image(std::move(z_m)), to_array(lens), to_array(emitter)});
        progress.advance();
    }
    writer.commit();
}

}  // namespace echolux
