#pragma once

#include "core/output_file.h"
#include "core/progress.h"
#include "datasets/samples/transient_set.h"

namespace echolux {

struct SimulationOptions {
    uint64_t seed = 0, epoch = 0;
    int samples_per_transient = 1;
    std::vector<std::string> fields;  ///< as `Sampler::fields` reads them
};

/// Writes and commits a dataset file, whose item i is the set's sample i.
void simulate(const TransientSet& set, const Sampler& sampler, const SimulationOptions& options, OutputFile& output,
              const ProgressListener& listener = {});

}  // namespace echolux
