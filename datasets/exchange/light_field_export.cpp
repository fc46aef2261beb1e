#include "datasets/exchange/light_field_export.h"

#include <fmt/format.h>

#include "camera_models/disparity/disparity.h"
#include "core/colour.h"
#include "core/error.h"
#include "core/output_file.h"
#include "core/parallel.h"
#include "datasets/exchange/export_formats.h"
#include "datasets/exchange/hci_files.h"
#include "datasets/folders.h"
#include "datasets/stored_light_field.h"

namespace echolux {
namespace fs = std::filesystem;
namespace {

/// DDFF's loader takes disparities outside this range for missing ones.
constexpr float ddff_low_px = 0.0202F, ddff_high_px = 0.2825F;

std::string view_png(const ViewsRef& views, int view) {
    std::vector<uint8_t> codes(views.view(view).size());
    std::ranges::transform(views.view(view), codes.begin(),
                           [](float value) { return std::lround(255 * srgb_from_linear(value)); });
    return png_bytes(views.width, views.height, codes);
}

/// The benchmark knows no missing truth, so a ray that meets nothing gets the disparity of infinity.
std::optional<DisparityRange> write_truth(const DatasetReader& dataset, size_t sample, float infinity_px,
                                          const fs::path& folder) {
    if (!dataset.has("disparity_px")) return std::nullopt;
    Image<float> disparity_px = true_disparity_px(dataset, sample);
    const auto is_missing = [](float value) { return std::isnan(value); };
    if (std::ranges::all_of(disparity_px.values(), is_missing)) return std::nullopt;
    std::ranges::replace_if(disparity_px.values(), is_missing, infinity_px);
    OutputFile(folder / "gt_disp_lowres.pfm").write(pfm_bytes(disparity_px));
    if (dataset.has("views_disparity_px")) {
        const Image<float> all_px = dataset.image("views_disparity_px", sample);
        for (int view = 0; view < all_px.planes(); ++view)
            OutputFile(folder / fmt::format("gt_disp_lowres_Cam{:03}.pfm", view)).write(pfm_bytes(all_px, view));
    }
    // Rounded outwards to a tenth and widened by one, as the benchmark's are.
    const auto [low_px, high_px] = std::ranges::minmax(disparity_px.values());
    return DisparityRange{std::floor(10 * low_px - 1) / 10, std::ceil(10 * high_px + 1) / 10};
}

void write_hci_folder(const DatasetReader& dataset, size_t sample, const fs::path& folder) {
    const StoredViews stored(dataset, sample);
    const ViewsRef views = stored.views();
    make_folder(folder);
    parallel_for(views.grid.count(), [&](int view) {
        OutputFile(folder / fmt::format("input_Cam{:03}.png", view)).write(view_png(views, view));
    });
    const Lens lens = dataset.lens(sample);
    const bool is_metric = views.grid.baseline_m > 0;
    const auto range =
        write_truth(dataset, sample, is_metric ? views.grid.disparity_px(INFINITY, lens.fx_px) : NAN, folder);
    if (!is_metric) return;
    if (range && dataset.has("z_m"))
        OutputFile(folder / "gt_depth_lowres.pfm").write(pfm_bytes(dataset.image("z_m", sample)));
    const HciParameters parameters{views.grid, lens, dataset.world_from_camera(sample),
                                   range ? *range : measure_disparity_range(views)};
    OutputFile(folder / "parameters.cfg").write(parameters.to_text(folder.filename().string()));
}

class DdffWriter {
public:
    explicit DdffWriter(const ExportRequest& request)
        : request_(request), output_(request.output), file_(Hdf5File::create(output_.temporary_path())) {}

    void write_split(const std::string& split, std::span<const fs::path> paths) {
        size_t count = 0, index = 0;
        for (const fs::path& path : paths) {
            const DatasetReader dataset(path);
            require_fields(dataset, {"focal_stack", "disparity_px", "valid"});
            Shape shape = dataset.file().shape("focal_stack");
            if (!shape_.empty() && !std::equal(shape.begin() + 1, shape.end(), shape_.begin() + 1))
                dataset.file().fail("its focal stacks differ in size from the others");
            shape_ = std::move(shape);
            count += request_.sample ? 1 : dataset.size();
        }
        file_.create_array("stack_" + split, Scalar::f32, {count, shape_[1], shape_[2], shape_[3], 3}, count > 0);
        file_.create_array("disp_" + split, Scalar::f32, {count, shape_[2], shape_[3]}, count > 0);
        for (const fs::path& path : paths) {
            const DatasetReader dataset(path);
            for_each_sample(request_, dataset, [&](size_t sample) {
                write(dataset, sample, split, index + (request_.sample ? 0 : sample));
            });
            index += dataset.size();
        }
    }

    void commit() {
        file_.close();
        output_.commit();
        if (outside_ > 0 && request_.warn) {
            request_.warn(
                fmt::format("{:.3g}% of the disparities lie outside {} to {} px, where DDFF's loader ignores them",
                            100.0 * outside_ / known_, ddff_low_px, ddff_high_px));
        }
    }

private:
    void write(const DatasetReader& dataset, size_t sample, const std::string& split, size_t index) {
        const ViewGrid grid = stored_grid(dataset, sample);
        if (grid.baseline_m == 0) dataset.file().fail("has no baseline, and DDFF counts disparity from infinity");
        const float infinity_px = grid.disparity_px(INFINITY, dataset.lens(sample).fx_px);
        Image<float> disparity_px = true_disparity_px(dataset, sample), stack = dataset.image("focal_stack", sample);
        for (float& value : disparity_px.values()) value = std::isnan(value) ? 0 : value - infinity_px;
        known_ += std::ranges::count_if(disparity_px.values(), [](float value) { return value != 0; });
        outside_ += std::ranges::count_if(disparity_px.values(), [](float value) {
            return value != 0 && (value < ddff_low_px || value > ddff_high_px);
        });
        parallel_for(stack.planes(), [&](int plane) {
            for (float& value : stack.plane(plane)) value = request_.stack_white * srgb_from_linear(value);
        });
        file_.write_bytes("stack_" + split, std::as_bytes(stack.values()), index);
        file_.write_bytes("disp_" + split, std::as_bytes(disparity_px.values()), index);
    }

    const ExportRequest& request_;
    OutputFile output_;
    Hdf5File file_;
    Shape shape_;  ///< of a dataset's stacks
    size_t known_ = 0, outside_ = 0;
};

}  // namespace

void export_hci(const ExportRequest& request) {
    const DatasetReader dataset(request.input);
    if (!dataset.has("views_clean")) require_fields(dataset, {"views"});
    for_each_sample(request, dataset, [&](size_t sample) {
        write_hci_folder(dataset, sample, request.output / fmt::format("frame-{:06}", sample));
    });
}

void export_pfm(const ExportRequest& request) {
    const DatasetReader dataset(request.input);
    require_fields(dataset, {"decoded_disparity_px"});
    if (!request.sample && dataset.size() > 1)
        reject("{}: holds one sample; choose it with --sample", request.output.string());
    for_each_sample(request, dataset, [&](size_t sample) {
        OutputFile(request.output).write(pfm_bytes(dataset.image("decoded_disparity_px", sample)));
    });
}

void export_ddff(const ExportRequest& request) {
    const auto files = [](const fs::path& path) { return list_hdf5_files({&path, 1}); };
    const bool is_split = is_directory(request.input / "train");
    const std::vector<fs::path> train = files(is_split ? request.input / "train" : request.input);
    const std::vector<fs::path> val =
        is_split && is_directory(request.input / "val") ? files(request.input / "val") : std::vector<fs::path>();
    if (request.sample && is_directory(request.input)) reject("--sample needs one dataset file, not a folder");
    reject_overwriting(request.output, train);
    reject_overwriting(request.output, val);
    DdffWriter writer(request);
    writer.write_split("train", train);
    writer.write_split("val", val);
    writer.commit();
}

}  // namespace echolux
