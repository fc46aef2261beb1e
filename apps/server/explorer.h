#pragma once

#include <optional>

#include "apps/server/http.h"
#include "apps/server/query.h"
#include "datasets/samples/transient_set.h"

namespace echolux {

/// The front page, and the requests that it makes.
class Explorer {
public:
    Explorer(const TransientSet& set, Sampler served) : set_(set), served_(std::move(served)) {}

    /// One of the page's own files, which are built into the program.
    static std::optional<Response> page(std::string_view path);
    /// Empty if the path is not one of the explorer's.
    Job job(const Query& query) const;

private:
    /// The served camera, or a preset. Never a file.
    Sampler camera(const Query& query) const;
    size_t view(const Query& query) const;

    Response frame(const Query& query) const;
    Response flight(const Query& query) const;
    Response impulse_response(const Query& query) const;

    const TransientSet& set_;
    Sampler served_;
};

}  // namespace echolux
