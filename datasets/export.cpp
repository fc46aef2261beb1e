#include "datasets/export.h"

#include <ImfChannelList.h>
#include <ImfDoubleAttribute.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <ImfThreading.h>

#include <fstream>

#include "core/config.h"
#include "core/error.h"
#include "core/hdf5_file.h"
#include "core/input_file.h"
#include "core/parallel.h"
#include "core/transient_file.h"
#include "datasets/dense_histogram.h"
#include "datasets/exchange/export_formats.h"

namespace echolux {
namespace {

constexpr int max_exr_channels = 10'000;

void write_histogram(const ExportRequest& request) {
    OutputFile output(request.output);
    const Transient transient = load_transient(request.input);
    const DenseHistogram dense(transient.impulse_response(), request.bin_width_m, request.bins);
    const size_t width = transient.lens.width, height = transient.lens.height;

    Hdf5File file = Hdf5File::create(output.temporary_path());
    file.set_format(histogram_format);
    file.set_attribute("/", "lens", transient.lens.to_numbers());
    file.set_attribute("/", "bin_width_m", request.bin_width_m);
    file.write<float>("range_m", {height, width}, transient.labels.range_m.values());
    file.set_text("range_m", "unit", "m");
    file.create_array("histogram", Scalar::f32, {height, width, dense.bins()}, true);
    file.set_text("histogram", "unit", "1/m^2");
    Progress progress(request.progress, "exporting", height);
    std::vector<float> row(width * dense.bins());
    for (size_t y = 0; y < height; ++y) {
        dense.fill_row(y, row);
        file.write_bytes("histogram", std::as_bytes(std::span(row)), y);
        progress.advance();
    }
    file.close();
    output.commit();
}

void write_exr_stream(const ExportRequest& request, const Transient& transient, Imf::OStream& stream) {
    const DenseHistogram dense(transient.impulse_response(), request.bin_width_m, request.bins);
    if (dense.bins() > max_exr_channels) {
        reject("{} bins are too many for OpenEXR; widen them or keep to {}", dense.bins(), max_exr_channels);
    }
    Imf::Header header(transient.lens.width, transient.lens.height);
    header.compression() = Imf::ZIPS_COMPRESSION;
    header.zipCompressionLevel() = 1;
    header.insert("bin_width_m", Imf::DoubleAttribute(request.bin_width_m));

    // OpenEXR packs each row as a task of its own pool.
    Imf::setGlobalThreadCount(thread_count());
    const int width = transient.lens.width, height = transient.lens.height, band_rows = 4 * thread_count();
    const auto name_of_bin = [](size_t bin) { return fmt::format("t{:04}", bin); };
    for (size_t bin = 0; bin < dense.bins(); ++bin)
        header.channels().insert(name_of_bin(bin), Imf::Channel(Imf::FLOAT));
    header.channels().insert("range_m", Imf::Channel(Imf::FLOAT));

    auto band = Image<float>::unset(dense.bins(), width, std::min(band_rows, height));
    Imf::OutputFile file(stream, header);
    Progress progress(request.progress, "exporting", height);
    for (int top = 0; top < height; top += band_rows) {
        const int rows = std::min(band_rows, height - top);
        parallel_for(rows, [&](int row) { dense.fill_row(top + row, band.plane(row)); });
        Imf::FrameBuffer slices;
        slices.insert("range_m", Imf::Slice::Make(Imf::FLOAT, transient.labels.range_m.row(0), header.dataWindow()));
        for (size_t bin = 0; bin < dense.bins(); ++bin) {
            slices.insert(name_of_bin(bin), Imf::Slice::Make(Imf::FLOAT, &band[bin], {0, top}, width, rows,
                                                             dense.bins() * sizeof(float)));
        }
        file.setFrameBuffer(slices);
        file.writePixels(rows);
        progress.advance(rows);
    }
}

void write_exr(const ExportRequest& request) {
    OutputFile output(request.output);
    // A stream of our own, since OpenEXR hides a failure to finish a file that it opened.
    std::ofstream file(output.temporary_path(), std::ios::binary);
    Imf::StdOFStream stream(file, request.output.c_str());
    write_exr_stream(request, load_transient(request.input), stream);
    file.close();
    if (!file) throw std::system_error(errno, std::generic_category(), request.output.string());
    output.commit();
}

}  // namespace

void export_file(const ExportRequest& request, std::string_view format) {
    std::vector<ExportFormat> formats{{"histogram", ".h5", write_histogram}, {"exr", ".exr", write_exr}};
    formats.insert(formats.end(), dataset_export_formats().begin(), dataset_export_formats().end());
    reject_overwriting(request.output, {&request.input, 1});

    const std::string extension = extension_of(request.output);
    std::vector<std::string_view> names;
    for (const ExportFormat& known : formats) {
        names.push_back(known.name);
        const bool implied = !extension.empty() && known.extension == extension;
        if (format.empty() ? implied : known.name == lower_case(format)) return known.write(request);
    }
    if (format.empty())
        reject("{}: its name does not tell the format, so give --format; {}", request.output.string(),
               suggest("", names));
    reject("there is no format \"{}\"; {}", format, suggest(format, names));
}

}  // namespace echolux
