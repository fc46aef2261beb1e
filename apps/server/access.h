#pragma once

#include <optional>

#include "apps/server/http.h"

namespace echolux {

/// Who may ask. With a token, whoever presents it. Without one, only clients that call the server by a loopback name:
/// that keeps out a web page whose own name has been pointed at this machine.
class Access {
public:
    /// Throws an InputError if an address that others can reach has no token.
    Access(const std::string& address, std::string token);

    /// `is_public` is for what tells nothing about the data, and so needs no token.
    std::optional<Response> refusal(const Request& request, bool is_public) const;

private:
    std::string token_;
};

}  // namespace echolux
