#include "apps/server/serve_command.h"

#include <fmt/core.h>

#include "apps/sampler_options.h"
#include "apps/server/service.h"
#include "apps/terminal.h"

namespace echolux {
namespace {

/// Has Ctrl-C and SIGTERM stop a server, for as long as it lives.
struct GentleStop {
    explicit GentleStop(HttpServer& server) {
        stop_gently_with([&server] { server.stop(); });
    }
    ~GentleStop() { stop_gently_with({}); }
};

void serve_command(CommandLine& line) {
    std::vector<std::filesystem::path> transients;
    HttpOptions options;
    int cache_mb = default_cache_bytes >> 20;
    uint64_t seed = 0;
    line.required("DIR", &transients, "Folders of transients, or transient files");
    SamplerOptions choice(line);
    line.optional("--host", &options.address, "The address to listen on; any but loopback needs ECHOLUX_TOKEN");
    line.optional("--port", &options.port, "0 takes any free port", {0, 65535});
    line.optional("--cache-mb", &cache_mb, "Memory for the views used last", non_negative);
    line.optional("--queue", &options.queue, "Requests that may wait or run; more get status 503", {1, 4096});
    line.optional("--timeout-s", &options.timeout_s, "For sending a request, for the queue, and for taking an answer",
                  {1e-3, 86400});
    line.seed(seed);
    line.parse();

    const char* token = std::getenv("ECHOLUX_TOKEN");
    const Access access(options.address, token == nullptr ? "" : token);
    const Sampler sampler = choice.load();
    const TransientSet set(transients, static_cast<size_t>(cache_mb) << 20);
    set.sample(sampler, {}, sampler.fields({}));  // a camera that does not suit the set fails now
    const Service service(set, sampler, seed, access);

    options.headers = {{"Echolux-Fingerprint", service.fingerprint()},
                       {"Cache-Control", "no-store"},
                       {"Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'"},
                       {"X-Content-Type-Options", "nosniff"}};
    HttpServer server(options,
                      [&](const Request& request, const HttpUse& use) { return service.handle(request, use); });
    const GentleStop stop(server);
    fmt::print("Serving {} transient{} at {}\n", set.size(), set.size() == 1 ? "" : "s", server.url());
    std::fflush(stdout);
    server.run();
}

}  // namespace

std::vector<Command> server_commands() {
    return {{"serve", "Serve fresh samples over HTTP, with a page to explore them", serve_command}};
}

}  // namespace echolux
