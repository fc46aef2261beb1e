#pragma once

#include "apps/server/access.h"
#include "apps/server/explorer.h"

namespace echolux {

/// What the server answers, as docs/server.md lists it. It keeps no state but its caches.
class Service {
public:
    /// `set` must outlive it. `seed` is for requests that give none.
    Service(const TransientSet& set, const Sampler& sampler, uint64_t seed, Access access);

    const std::string& fingerprint() const { return fingerprint_; }
    Reply handle(const Request& request, const HttpUse& use) const;

private:
    Job samples(const Query& query, const std::vector<std::string>& indices, bool stacked) const;
    std::string describe() const;
    Response metrics(const HttpUse& use) const;

    const TransientSet& set_;
    Sampler sampler_;
    uint64_t seed_;
    Access access_;
    Explorer explorer_;
    std::string fingerprint_, info_;
};

}  // namespace echolux
