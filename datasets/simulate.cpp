#include "datasets/simulate.h"

#include "core/parallel.h"
#include "datasets/dataset_writer.h"

namespace echolux {

void simulate(const TransientSet& set, const Sampler& sampler, const SimulationOptions& options, OutputFile& output,
              const ProgressListener& listener) {
    std::vector<std::string> names = options.fields;
    if (!names.empty()) names.emplace_back("record");
    const FieldList fields = sampler.fields(names);

    const size_t samples = options.samples_per_transient;
    DatasetWriter writer(output, sampler.camera(), set.size() * samples);
    writer.file().set_attribute("/", "seed", options.seed);
    writer.file().set_attribute("/", "epoch", options.epoch);
    writer.file().set_text("/", "augmentation", sampler.augmentation().yaml);

    // Each transient is loaded once. Its samples are made a few at a time but written in order, so that the file's
    // bytes do not depend on the number of threads.
    // A light field fills the cores by itself, and one for each would fill the memory.
    const size_t at_once = sampler.camera().light_field ? 1 : thread_count();
    Progress progress(listener, "simulating", set.size() * samples);
    for (size_t position = 0; position < set.size(); ++position) {
        const SampleViews views = set.views(sampler, position, fields);
        for (size_t first = 0; first < samples; first += at_once) {
            const auto index = [&](size_t slot) { return position + (first + slot) * set.size(); };
            std::vector<Sample> batch(std::min(at_once, samples - first));
            parallel_for(batch.size(), [&](size_t slot) {
                batch[slot] = sampler.sample(views, {options.seed, options.epoch, index(slot)}, fields);
            });
            for (size_t slot = 0; slot < batch.size(); ++slot) writer.write(index(slot), fields, batch[slot]);
            progress.advance(batch.size());
        }
    }
    writer.commit();
}

}  // namespace echolux
