#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "scenes/import/assets.h"

namespace echolux {

/// An element of a Mitsuba 3 scene, with `$name` defaults filled in, includes spliced in and references followed.
/// A plugin has a `type`, and its children are its properties and the plugins nested in it.
class MitsubaNode {
public:
    std::string tag, type, name;
    std::vector<const MitsubaNode*> children;

    /// The property of that name. Asking marks it as understood.
    const MitsubaNode* find(std::string_view property) const;
    /// The nested plugins of one family, such as "bsdf".
    std::vector<const MitsubaNode*> nested(std::string_view family) const;
    /// The properties that were never asked for.
    std::vector<std::string> unread() const;

    const std::string& attribute(const std::string& key) const;
    std::vector<double> numbers(const std::string& key = "value") const;
    /// From `value` with one or three numbers, or from `x`, `y` and `z`.
    Vec3d vector(double fallback = 0) const;

    double number_or(std::string_view property, double fallback) const;
    std::string text_or(std::string_view property, const std::string& fallback) const;
    bool flag(std::string_view property, bool fallback = false) const;
    Vec3d vector_or(std::string_view property, Vec3d fallback) const;
    Transform transform(std::string_view property = "to_world") const;
    std::filesystem::path filename() const;

    /// The element that a reference stands for, or else this one.
    const MitsubaNode* original() const { return original_; }

    /// Throws an InputError, as "file:line: cause".
    [[noreturn]] void fail(std::string_view cause) const;

private:
    friend class MitsubaDocument;

    double number(const std::string& key) const;
    Vec3d point(const std::string& key) const;
    Transform step() const;

    std::map<std::string, std::string> attributes_;
    std::filesystem::path folder_;
    std::string place_;
    const MitsubaNode* original_ = nullptr;
    size_t size_ = 1;  ///< in elements, with all below it and all that they refer to
    int height_ = 1;   ///< in levels, likewise
    mutable bool read_ = false;
};

class MitsubaDocument {
public:
    MitsubaDocument(const std::filesystem::path& path, Assets& assets);

    const MitsubaNode& scene() const { return nodes_.front(); }

private:
    class FileReader;

    std::deque<MitsubaNode> nodes_;
    std::map<std::string, std::string> defaults_;
    std::map<std::string, const MitsubaNode*> by_id_;
    size_t files_ = 0, tags_ = 0, text_bytes_ = 0, elements_ = 0;  ///< so far, against their limits
};

/// The nearest of our materials to a BSDF.
Material read_mitsuba_material(const MitsubaNode& bsdf, Assets& assets);

/// An rgb, float or spectrum property as linear RGB.
Vec3 read_mitsuba_color(const MitsubaNode& plugin, std::string_view property, float fallback, Assets& assets);

/// Warns that a plugin is left out, or is replaced by `stand_in`.
void warn_unsupported(const MitsubaNode& plugin, Assets& assets, std::string_view stand_in = {});

/// Warns of each property of a plugin that nothing has read.
void warn_unread(const MitsubaNode& plugin, Assets& assets);

}  // namespace echolux
