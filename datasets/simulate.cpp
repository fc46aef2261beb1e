#include "datasets/simulate.h"

#include <map>

#include "core/parallel.h"
#include "datasets/dataset_writer.h"

namespace echolux {
namespace {

/// For one thread. Small samples take less time than waking the others.
size_t samples_worth_a_batch(const Sample& sample) {
    constexpr size_t enough_bytes = 1 << 20, most_samples = 16;
    size_t bytes = 1;
    for (const Array& array : sample) bytes += array.bytes().size();
    return std::clamp<size_t>(enough_bytes / bytes, 1, most_samples);
}

}  // namespace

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

    // Each transient is loaded once. Samples are made a batch at a time but written in order, so that the file's bytes
    // do not depend on the number of threads. A light field fills the cores by itself, and several would fill the
    // memory.
    const size_t lanes = sampler.camera().light_field ? 1 : thread_count(), total = set.size() * samples;
    Progress progress(listener, "simulating", total);
    std::map<size_t, SampleViews> views;  // by position in the set
    for (size_t first = 0, end = 0, batch_size = lanes; first < total; first = end) {
        const size_t lowest = first / samples;
        end = std::min({first + batch_size, (lowest + lanes) * samples, total});
        views.erase(views.begin(), views.lower_bound(lowest));
        for (size_t position = lowest; position * samples < end; ++position) views.try_emplace(position);
        parallel_for(views.size(), [&](size_t slot) {
            SampleViews& of_one = views.at(lowest + slot);
            if (!of_one.own) of_one = set.views(sampler, lowest + slot, fields);
        });

        std::vector<DatasetWriter::Item> batch(end - first);
        parallel_for(batch.size(), [&](size_t slot) {
            const size_t position = (first + slot) / samples, index = position + (first + slot) % samples * set.size();
            batch[slot] = {index, sampler.sample(views.at(position), {options.seed, options.epoch, index}, fields)};
        });
        writer.write(fields, batch);
        progress.advance(batch.size());
        batch_size = lanes * samples_worth_a_batch(batch[0].sample);
    }
    writer.commit();
}

}  // namespace echolux
