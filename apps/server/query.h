#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/numbers.h"

namespace echolux {

/// A request's path and parameters. Anything wrong with them throws an InputError.
class Query {
public:
    explicit Query(std::string_view target);

    const std::string& path() const { return path_; }
    /// Refuses any other parameter, so that a misspelt one is not passed over.
    void allow(std::initializer_list<std::string_view> names) const;

    bool has(const std::string& name) const { return values_.contains(name); }
    /// Empty if it is not given.
    std::string text(const std::string& name) const { return has(name) ? values_.at(name) : ""; }
    /// Split at commas.
    std::vector<std::string> list(const std::string& name) const;
    uint64_t count(const std::string& name, uint64_t fallback, Bounds bounds = {}) const;
    double number(const std::string& name, double fallback, Bounds bounds) const;

private:
    std::string path_;
    std::map<std::string, std::string> values_;
};

}  // namespace echolux
