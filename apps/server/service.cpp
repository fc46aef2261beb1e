#include "apps/server/service.h"

#include <nlohmann/json.hpp>

#include "apps/server/safetensors.h"
#include "core/error.h"
#include "core/parallel.h"
#include "core/presets.h"
#include "datasets/samples/fields.h"

namespace echolux {
namespace {

constexpr std::string_view samples_path = "/v1/samples/";
constexpr size_t max_batch = 256, max_batch_bytes = size_t{256} << 20;

/// The first sample tells how large the others will be.
std::vector<Sample> make_samples(const TransientSet& set, const Sampler& sampler, std::span<const SampleName> names,
                                 const FieldList& fields) {
    std::vector<Sample> samples(names.size());
    samples[0] = set.sample(sampler, names[0], fields);
    const size_t bytes = Response{.arrays = samples[0]}.bytes() * names.size();
    if (names.size() > 1 && bytes > max_batch_bytes) {
        reject("the batch would take {} MB, and the limit is {} MB; ask for fewer samples or fields", bytes >> 20,
               max_batch_bytes >> 20);
    }
    parallel_for(names.size() - 1,
                 [&](size_t other) { samples[other + 1] = set.sample(sampler, names[other + 1], fields); });
    return samples;
}

}  // namespace

Service::Service(const TransientSet& set, const Sampler& sampler, uint64_t seed, Access access)
    : set_(set),
      sampler_(sampler),
      seed_(seed),
      access_(std::move(access)),
      explorer_(set, sampler),
      fingerprint_(set.fingerprint(sampler)),
      info_(describe()) {}

Reply Service::handle(const Request& request, const HttpUse& use) const {
    const Query query(request.target);
    const std::string& path = query.path();
    const std::optional<Response> page = Explorer::page(path);
    if (auto refusal = access_.refusal(request, page || path == "/healthz")) return std::move(*refusal);

    if (page) return *page;
    if (path == "/healthz") return Response{.text = "ok\n"};
    if (path == "/metrics") return metrics(use);
    if (path == "/v1/info") return Response{.content_type = "application/json", .text = info_};
    if (path.starts_with(samples_path)) {
        query.allow({"seed", "epoch", "fields"});
        return samples(query, {path.substr(samples_path.size())}, false);
    }
    if (path == "/v1/batch") {
        query.allow({"indices", "seed", "epoch", "fields"});
        return samples(query, query.list("indices"), true);
    }
    if (Job job = explorer_.job(query)) return job;
    return Response::error(404, "there is no such path; see /v1/info, /v1/samples/INDEX and /v1/batch?indices=0,1");
}

Job Service::samples(const Query& query, const std::vector<std::string>& indices, bool stacked) const {
    if (indices.empty() || indices.size() > max_batch)
        reject("indices: expected from 1 to {} numbers, with commas between them", max_batch);
    std::vector<SampleName> names;
    names.reserve(indices.size());
    for (const std::string& index : indices) {
        names.push_back({query.count("seed", seed_), query.count("epoch", 0), parse_count("index", index)});
    }
    return [this, names, stacked, fields = sampler_.fields(query.list("fields"))] {
        const std::vector<Sample> made = make_samples(set_, sampler_, names, fields);
        std::vector<Tensor> tensors;
        for (size_t f = 0; f < fields.size(); ++f) {
            tensors.push_back({fields[f]->name, {}, stacked});
            for (const Sample& sample : made) tensors.back().pieces.push_back(sample[f]);
        }
        return safetensors(std::move(tensors));
    };
}

std::string Service::describe() const {
    const Camera& camera = sampler_.camera();
    nlohmann::ordered_json info{{"version", ECHOLUX_VERSION},
                                {"fingerprint", fingerprint_},
                                {"transients", set_.size()},
                                {"seed", seed_},
                                {"camera", camera.yaml},
                                {"augmentation", sampler_.augmentation().yaml},
                                {"camera_presets", preset_names("cameras")}};
    for (const std::filesystem::path& file : set_.files()) info["names"].push_back(file.stem().string());
    for (const Channel& channel : camera.channels) {
        info["channels"].push_back(
            {{"frequency_hz", channel.frequency_hz}, {"phase_rad", channel.phase_rad}, {"time_s", channel.time_s}});
    }
    for (const Field* field : sampler_.fields({})) info["default_fields"].push_back(field->name);
    for (const Field* field : all_fields()) {
        if (!has_field(camera, *field)) continue;
        info["fields"][std::string(field->name)] = {
            {"shape", field->axes}, {"unit", unit_of(*field, camera)}, {"description", description_of(*field, camera)}};
    }
    return info.dump(1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Response Service::metrics(const HttpUse& use) const {
    std::string text;
    const auto declare = [&](std::string_view name, std::string_view help) {
        text += fmt::format("# HELP echolux_{0} {1}\n# TYPE echolux_{0} {2}\n", name, help,
                            name.ends_with("_total") ? "counter" : "gauge");
    };
    const auto add = [&](std::string_view name, std::string_view help, auto value) {
        declare(name, help);
        text += fmt::format("echolux_{} {}\n", name, value);
    };
    declare("responses_total", "Responses, by status.");
    for (const auto& [status, count] : use.responses)
        text += fmt::format("echolux_responses_total{{status=\"{}\"}} {}\n", status, count);
    add("connections", "Open connections.", use.connections);
    add("jobs", "Requests waiting for a worker or being worked on.", use.jobs);
    add("job_seconds_total", "Time that requests spent waiting and being worked on.", use.job_seconds);
    add("unsent_bytes", "Responses that clients have yet to take.", use.unsent_bytes);
    add("sent_bytes_total", "Bytes of complete responses.", use.sent_bytes);
    const CacheUse cache = set_.cache_use();
    add("cache_bytes", "Memory that cached views take.", cache.bytes);
    add("cache_capacity_bytes", "The cap on that memory.", cache.capacity_bytes);
    add("cache_hits_total", "Views found in the cache.", cache.hits);
    add("cache_misses_total", "Views that had to be loaded.", cache.misses);
    return {.content_type = "text/plain; version=0.0.4", .text = text};
}

}  // namespace echolux
