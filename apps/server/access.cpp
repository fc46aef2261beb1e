#include "apps/server/access.h"

#include "core/error.h"
#include "core/text.h"

namespace echolux {
namespace {

constexpr size_t shortest_token = 16;
constexpr std::string_view scheme = "bearer ";

/// Takes the same time wherever the two differ.
bool same_secret(std::string_view given, std::string_view secret) {
    size_t difference = given.size() ^ secret.size();
    for (size_t index = 0; index < given.size(); ++index)
        difference |= static_cast<unsigned char>(given[index] ^ secret[index % secret.size()]);
    return difference == 0;
}

std::string without_port(const std::string& host) {
    return host.ends_with(']') ? host : host.substr(0, host.rfind(':'));
}

}  // namespace

Access::Access(const std::string& address, std::string token) : token_(std::move(token)) {
    token_.erase(token_.find_last_not_of(" \r\n") + 1);  // as a secret read from a file ends
    if (token_.empty() && !is_loopback(address)) {
        reject("--host: {} is not a loopback address, so set ECHOLUX_TOKEN to a secret that clients must present",
               address);
    }
    if (!token_.empty() && token_.size() < shortest_token)
        reject("ECHOLUX_TOKEN must have at least {} characters", shortest_token);
}

std::optional<Response> Access::refusal(const Request& request, bool is_public) const {
    if (token_.empty()) {
        if (is_loopback(without_port(request.host))) return std::nullopt;
        return Response::error(403, "without a token, the Host header must name loopback");
    }
    const std::string_view given = request.authorization;
    if (is_public || (lower_case(given).starts_with(scheme) && same_secret(given.substr(scheme.size()), token_)))
        return std::nullopt;
    return Response::error(401, "the token is missing or wrong; send \"Authorization: Bearer TOKEN\"");
}

}  // namespace echolux
