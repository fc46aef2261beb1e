#include "datasets/exchange/export_formats.h"

#include <fmt/ranges.h>
#include <png.h>

#include "core/config.h"
#include "core/error.h"
#include "core/input_file.h"
#include "core/output_file.h"
#include "core/parallel.h"
#include "datasets/exchange/bytes.h"
#include "datasets/exchange/light_field_export.h"
#include "datasets/folders.h"

namespace echolux {

namespace {

std::string point_cloud(const DatasetReader& dataset, size_t sample, const std::string& z_field) {
    const Lens lens = dataset.lens(sample);
    const Transform world_from_camera = dataset.world_from_camera(sample);
    const Image<float> z_m = dataset.image(z_field, sample);
    std::vector<Vec3> points;
    for (int y = 0; y < lens.height; ++y) {
        for (int x = 0; x < lens.width; ++x) {
            const Vec3d ray = lens.ray(x, y);
            if (z_m.at(x, y) > 0) points.push_back(world_from_camera.point(ray * (z_m.at(x, y) / ray.z)).as<float>());
        }
    }
    return fmt::format(
        "ply\nformat binary_little_endian 1.0\ncomment {} in metres, in the world frame\nelement vertex {}\n"
        "property float x\nproperty float y\nproperty float z\nend_header\n{}",
        z_field, points.size(), bytes_of(std::span(points)));
}

std::string encode_png(uint32_t width, uint32_t height, uint32_t format, const void* pixels) {
    png_image image{
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = format, .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::string bytes(size, 0);
    if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels, 0, nullptr) == 0)
        throw std::runtime_error(image.message);
    return bytes.substr(0, size);
}

std::string depth_png(const DatasetReader& dataset, size_t sample, const std::string& z_field) {
    const Image<float> z_m = dataset.image(z_field, sample);
    std::vector<uint16_t> z_mm(z_m.pixel_count());
    std::ranges::transform(z_m.values(), z_mm.begin(),
                           [](float z) { return z > 0 && z < 65.535F ? std::lround(z * 1000) : 0; });
    return encode_png(z_m.width(), z_m.height(), PNG_FORMAT_LINEAR_Y, z_mm.data());
}

std::string matrix_text(std::span<const double> entries, size_t columns) {
    std::string text;
    for (size_t at = 0; at < entries.size(); at += columns)
        text += fmt::format("{:.9g}\n", fmt::join(entries.subspan(at, columns), " "));
    return text;
}

/// Middlebury's format, in which 1e10 marks what is unknown.
std::string flow_file(const DatasetReader& dataset, size_t sample) {
    Image<float> flow = dataset.image("flow_px", sample);
    const Image<float> valid = dataset.image("flow_valid", sample);
    for (size_t index = 0; index < flow.values().size(); ++index) {
        if (valid[index / 2] == 0) flow[index] = 1e10F;
    }
    const std::vector<int32_t> size{valid.width(), valid.height()};
    return fmt::format("PIEH{}{}", bytes_of(std::span(size)), bytes_of(flow.values()));
}

using Encoder = std::string (*)(const DatasetReader&, size_t sample, const std::string& z_field);

/// A file for the true depth of each sample and one for the decoded, or a single file if the output is named as one.
void export_depths(const ExportRequest& request, const DatasetReader& dataset, std::string_view extension,
                   Encoder encode) {
    if (!dataset.has("decoded_z_m")) require_fields(dataset, {"z_m"});
    if (extension_of(request.output) == extension) {
        if (!request.sample && dataset.size() > 1)
            reject("{}: holds one sample; choose it with --sample, or name a folder", request.output.string());
        return for_each_sample(request, dataset, [&](size_t sample) {
            OutputFile(request.output).write(encode(dataset, sample, dataset.has("z_m") ? "z_m" : "decoded_z_m"));
        });
    }
    make_folder(request.output);
    for_each_sample(request, dataset, [&](size_t sample) {
        const auto path = [&](std::string_view ending) {
            return request.output / fmt::format("frame-{:06}.{}", sample, ending);
        };
        for (const auto& [field, name] : {std::pair{"z_m", "depth"}, {"decoded_z_m", "decoded"}}) {
            if (dataset.has(field))
                OutputFile(path(fmt::format("{}{}", name, extension))).write(encode(dataset, sample, field));
        }
        if (extension != ".png") return;
        OutputFile(path("pose.txt")).write(matrix_text(dataset.world_from_camera(sample).matrix(), 4));
        OutputFile(path("intrinsics.txt")).write(matrix_text(dataset.lens(sample).intrinsics(), 3));
        if (dataset.has("flow_px") && dataset.has("flow_valid"))
            OutputFile(path("flow.flo")).write(flow_file(dataset, sample));
    });
}

constexpr ExportFormat formats[] = {
    {"flat", "", export_flat},
    {"hci", "", export_hci},
    {"pfm", ".pfm", export_pfm},
    {"ddff", "", export_ddff},
    {"ply", ".ply",
     [](const ExportRequest& request) { export_depths(request, DatasetReader(request.input), ".ply", point_cloud); }},
    {"depth-png", ".png",
     [](const ExportRequest& request) { export_depths(request, DatasetReader(request.input), ".png", depth_png); }},
};

}  // namespace

std::span<const ExportFormat> dataset_export_formats() { return formats; }

std::string png_bytes(int width, int height, std::span<const uint8_t> srgb) {
    return encode_png(width, height, PNG_FORMAT_RGB, srgb.data());
}

void for_each_sample(const ExportRequest& request, const DatasetReader& dataset,
                     const std::function<void(size_t sample)>& write) {
    if (request.sample && *request.sample >= dataset.size()) {
        dataset.file().fail(fmt::format("has {} samples, which count from 0, so there is no sample {}", dataset.size(),
                                        *request.sample));
    }
    const size_t count = request.sample ? 1 : dataset.size();
    Progress progress(request.progress, "exporting", count);
    const size_t at_once = dataset.has("view_grid") ? 1 : count;
    for (size_t first = 0; first < count; first += at_once) {
        parallel_for(at_once, [&](size_t slot) {
            write(request.sample.value_or(first + slot));
            progress.advance();
        });
    }
}

void require_fields(const DatasetReader& dataset, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
        if (!dataset.has(name))
            dataset.file().fail(fmt::format("lacks the field {}; simulate it with --fields {}", name,
                                            fmt::join(std::span(names), ",")));
    }
}

}  // namespace echolux
