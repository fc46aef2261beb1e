#include "scenes/rooms/model_library.h"

#include <regex>

#include "core/config.h"
#include "core/error.h"
#include "core/parallel.h"
#include "scenes/import/assets.h"

namespace echolux {
namespace {

struct Keyword {
    std::string_view furniture, word, other_word;
};

/// The first row whose words are all in a name decides, so the particular come before the general.
// clang-format off
constexpr Keyword keywords[] = {
    {"table_lamp", "lamp", "table"}, {"table_lamp", "lamp", "desk"}, {"floor_lamp", "lamp"},
    {"night_stand", "night"}, {"night_stand", "bedside"}, {"armchair", "armchair"}, {"stool", "stool"},
    {"office_chair", "chair", "office"}, {"chair", "chair"}, {"sofa", "sofa"}, {"sofa", "couch"}, {"desk", "desk"},
    {"coffee_table", "table", "coffee"}, {"coffee_table", "table", "low"}, {"side_table", "table", "side"},
    {"side_table", "table", "small"}, {"table", "table"}, {"wardrobe", "wardrobe"}, {"dresser", "dresser"},
    {"cabinet", "cabinet"}, {"cabinet", "cupboard"}, {"bookshelf", "book", "shelf"},
    {"bookshelf", "book", "shelve"}, {"bookshelf", "bookcase"}, {"wall_shelf", "shelf"}, {"wall_shelf", "shelve"},
    {"books", "book"}, {"refrigerator", "fridge"}, {"refrigerator", "refrigerator"},
    {"vase", "picture", "standing"}, {"picture", "picture"}, {"picture", "painting"}, {"rug", "rug"},
    {"television", "television"}, {"monitor", "monitor"}, {"small_plant", "cactus"}, {"plant", "plant"},
    {"bed", "bed"}, {"pillow", "pillow"}, {"person", "person"}, {"person", "human"}};
/// Often written as one word with a keyword.
constexpr std::string_view companions[] = {
    "stand", "floor", "wall", "bar", "dining", "kitchen", "end", "bunk", "single", "double", "house", "pot", "frame"};
// clang-format on

bool is_known(std::string_view word) {
    const auto is = [&](std::string_view known) {
        return !known.empty() && word.starts_with(known) &&
               (word == known || word.substr(known.size()) == "s" || word.substr(known.size()) == "es");
    };
    return std::ranges::any_of(companions, is) ||
           std::ranges::any_of(keywords, [&](const Keyword& row) { return is(row.word) || is(row.other_word); });
}

/// The words of a name that are known, or are two known ones run together. So a vegetable is no table.
std::string known_words(const std::string& name) {
    static const std::regex one_word("[A-Z]?[a-z]+|[A-Z]+(?![a-z])");
    std::string kept;
    for (std::sregex_iterator match(name.begin(), name.end(), one_word), end; match != end; ++match) {
        const std::string word = lower_case(match->str());
        for (size_t cut = 1; cut <= word.size(); ++cut) {
            if (is_known(word.substr(0, cut)) && (cut == word.size() || is_known(word.substr(cut)))) kept += word + ' ';
        }
    }
    return kept;
}

std::string_view classify(const std::filesystem::path& relative) {
    for (const std::string& name :
         {known_words(relative.stem().string()), known_words(relative.parent_path().string())}) {
        for (const auto& [furniture, word, other_word] : keywords) {
            if (name.find(word) != std::string::npos && name.find(other_word) != std::string::npos) return furniture;
        }
    }
    return "vase";
}

/// Whether level faces at its very top cover most of its footprint.
bool has_flat_top(const std::vector<Part>& parts, const Extent& extent) {
    const auto is_at_top = [&](Vec3 point) { return extent.high.y - point.y < 1e-3 * extent.size().y; };
    double area = 0;
    for (const Part& part : parts) {
        const Mesh& mesh = *std::get<0>(part.surface);
        for (const auto& [first, second, third] : mesh.triangles) {
            const Vec3 a = mesh.positions_m[first], b = mesh.positions_m[second], c = mesh.positions_m[third];
            if (is_at_top(a) && is_at_top(b) && is_at_top(c)) area += length(cross(b - a, c - a)) / 2;
        }
    }
    return area > 0.7 * extent.size().x * extent.size().z;
}

}  // namespace

double LibraryModel::scale_for(Vec3d size_m) const {
    constexpr double leeway = 1.15, thin = 0.3;
    double scale = max_magnitude(size_m) / max_magnitude(extent.size());
    for (const auto axis : {&Vec3d::x, &Vec3d::y, &Vec3d::z}) {
        const bool matters = size_m.*axis > thin * max_magnitude(size_m);  // a rug's thickness does not
        if (matters) scale = std::min(scale, leeway * size_m.*axis / (extent.size().*axis));
    }
    return scale;
}

std::vector<LibraryModel> load_model_library(const std::filesystem::path& folder,
                                             std::span<const std::filesystem::path> files) {
    std::vector<LibraryModel> models(files.size());
    parallel_for(files.size(), [&](size_t index) {
        Assets assets;
        const std::vector<Part>& parts = assets.model({files[index], ModelRequest::Normals::flat, false});
        if (parts.empty()) reject("{}: has no triangle with an area", files[index].string());
        const Extent extent = extent_of(parts);
        models[index] = {absolute(files[index]), classify(files[index].lexically_relative(folder)), extent,
                         has_flat_top(parts, extent)};
    });
    return models;
}

}  // namespace echolux
