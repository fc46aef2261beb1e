#include "datasets/dataset_writer.h"

#include <fmt/ranges.h>

#include "core/error.h"
#include "datasets/samples/fields.h"

namespace echolux {
namespace {

struct ChannelColumn {
    const char *name, *unit, *description;
    double Channel::* value;
};

constexpr ChannelColumn channel_columns[] = {
    {"channels/frequency_hz", "Hz", "Each channel's modulation frequency", &Channel::frequency_hz},
    {"channels/phase_rad", "rad", "Each channel's phase step", &Channel::phase_rad},
    {"channels/time_s", "s", "The middle of each channel's exposure, from the reference instant", &Channel::time_s},
};

}  // namespace

DatasetWriter::DatasetWriter(OutputFile& output, const Camera& camera, size_t samples)
    : output_(output), camera_(camera), samples_(samples), file_(Hdf5File::create(output.temporary_path())) {
    file_.set_format(dataset_format);
    file_.set_checked_text("/", "camera", camera.yaml);
    if (camera.channels.empty()) return;
    for (const ChannelColumn& column : channel_columns) {
        std::vector<float> values;
        values.reserve(camera.channels.size());
        for (const Channel& channel : camera.channels) values.push_back(channel.*column.value);
        file_.write<float>(column.name, {values.size()}, values);
        label(column.name, column.unit, column.description);
    }
}

void DatasetWriter::label(const std::string& name, const std::string& unit, const std::string& description) {
    file_.set_text(name, "unit", unit);
    file_.set_text(name, "description", description);
}

void DatasetWriter::write(const FieldList& fields, std::span<const Item> items) {
    std::vector<Hdf5File::Piece> pieces;
    for (const auto& [index, sample] : items) {
        for (size_t f = 0; f < fields.size(); ++f) {
            const std::string name(fields[f]->name);
            if (f == shapes_.size()) {
                Shape shape = shapes_.emplace_back(sample[f].shape());
                shape.insert(shape.begin(), samples_);
                file_.create_array(name, sample[f].scalar(), shape, true);
                label(name, unit_of(*fields[f], camera_), description_of(*fields[f], camera_));
            }
            if (sample[f].shape() != shapes_[f]) {
                reject(
                    "{} is {} in sample {}, but {} in others; transients of different sizes need a camera with a lens",
                    name, fmt::join(sample[f].shape(), "x"), index, fmt::join(shapes_[f], "x"));
            }
            pieces.push_back({name, sample[f].bytes(), index});
        }
    }
    file_.write_pieces(pieces);
}

void DatasetWriter::commit() {
    file_.close();
    output_.commit();
}

}  // namespace echolux
