#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "datasets/array.h"

namespace echolux {

struct Request {
    std::string target, host, authorization;
};

struct Response {
    int status = 200;
    std::string content_type = "text/plain; charset=utf-8";
    std::string text;
    std::vector<Array> arrays;  ///< their bytes follow the text, and are not copied

    static Response error(int status, const std::string& message) { return {.status = status, .text = message + "\n"}; }
    size_t bytes() const {
        size_t total = text.size();
        for (const Array& array : arrays) total += array.bytes().size();
        return total;
    }
};

/// Work that waits in the queue for a worker thread.
using Job = std::function<Response()>;
using Reply = std::variant<Response, Job>;

struct HttpOptions {
    std::string address = "127.0.0.1";
    int port = 8470;
    int queue = 64;  ///< jobs waiting or running
    double timeout_s = 30;
    std::map<std::string, std::string> headers;  ///< of every response
};

struct HttpUse {
    size_t connections = 0, jobs = 0, unsent_bytes = 0, sent_bytes = 0;
    double job_seconds = 0;
    std::map<int, size_t> responses;  ///< by status
};

/// Serves GET and HEAD. One thread looks after every connection, so slow clients hold up no worker. An InputError
/// from the handler is status 400, and one from a job is 422.
class HttpServer {
public:
    /// It runs on the connections' thread, so it must be quick.
    using Handler = std::function<Reply(const Request& request, const HttpUse& use)>;

    /// Starts to listen. Throws an InputError if it cannot.
    HttpServer(HttpOptions options, Handler handler);
    ~HttpServer();

    std::string url() const;
    /// Returns once it has been stopped and has finished the answers under way.
    void run();
    /// Any thread may call it.
    void stop();

private:
    class Core;
    std::unique_ptr<Core> core_;
};

/// Whether a name or a numeric address, with or without brackets, is this machine's loopback.
bool is_loopback(const std::string& host);

}  // namespace echolux
