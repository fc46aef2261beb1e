#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>
#include <sstream>

#include "apps/server/http.h"
#include "core/error.h"
#include "core/parallel.h"

namespace echolux {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using asio::awaitable;
using asio::use_awaitable;
using asio::ip::tcp;
using Clock = std::chrono::steady_clock;
using Head = http::request<http::empty_body>;

constexpr size_t max_connections = 512, max_unsent_bytes = size_t{1} << 30, max_request_bytes = 16384;
constexpr double slowest_client_bytes_s = 1e6, shutdown_grace_s = 5, accept_pause_s = 0.05;

Clock::duration seconds(double count) {
    return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(count));
}

asio::ip::address parse_address(std::string host, beast::error_code& error) {
    if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
    return asio::ip::make_address(beast::iequals(host, "localhost") ? "127.0.0.1" : host, error);
}

template <typename Work>
auto or_error(int bad_input_status, const Work& work) -> decltype(work()) {
    try {
        return work();
    } catch (const InputError& error) {
        return Response::error(bad_input_status, error.what());
    } catch (const std::exception& error) {
        return Response::error(500, error.what());
    }
}

Response refusal(const beast::error_code& error) {
    if (error == http::error::header_limit)
        return Response::error(431, fmt::format("a request is limited to {} bytes", max_request_bytes));
    if (error == http::error::unexpected_body || error == http::error::body_limit)
        return Response::error(413, "a request takes no body; only GET and HEAD are served");
    return Response::error(400, "the request is malformed: " + error.message());
}

/// Adds to a count for as long as it lives.
class Counted {
public:
    Counted(size_t& count, size_t amount) : count_(count), amount_(amount) { count_ += amount_; }
    ~Counted() { count_ -= amount_; }
    Counted(const Counted&) = delete;
    Counted& operator=(const Counted&) = delete;

private:
    size_t& count_;
    size_t amount_;
};

}  // namespace

class HttpServer::Core {
public:
    Core(HttpOptions options, Handler handler) : options_(std::move(options)), handler_(std::move(handler)) {
        beast::error_code error;
        const tcp::endpoint endpoint(parse_address(options_.address, error), options_.port);
        if (error) reject("--host: expected a numeric address, such as 127.0.0.1, but found \"{}\"", options_.address);
        try {
            acceptor_ = tcp::acceptor(io_, endpoint);
        } catch (const beast::system_error& failure) {
            reject("cannot listen on {} port {}: {}", options_.address, options_.port, failure.code().message());
        }
    }

    std::string url() const { return (std::ostringstream() << "http://" << acceptor_.local_endpoint()).str(); }

    void run() {
        asio::co_spawn(io_, accept(), asio::detached);
        while (acceptor_.is_open()) io_.run_one();
        io_.run_for(seconds(shutdown_grace_s));
        for (const auto& [stream, idle] : streams_) stream->close();
        io_.run();
    }

    void stop() {
        asio::post(io_, [this] {
            acceptor_.close();
            for (const auto& [stream, idle] : streams_) {
                if (idle) stream->close();
            }
        });
    }

private:
    awaitable<void> accept() {
        while (acceptor_.is_open()) {
            try {
                // Past the limit, or out of descriptors, new connections wait in the kernel's backlog.
                if (streams_.size() < max_connections) {
                    tcp::socket socket = co_await acceptor_.async_accept(use_awaitable);
                    asio::co_spawn(io_, converse(std::move(socket)), asio::detached);
                    continue;
                }
            } catch (const beast::system_error&) {
                if (!acceptor_.is_open()) break;
            }
            asio::steady_timer pause(io_, seconds(accept_pause_s));
            co_await pause.async_wait(use_awaitable);
        }
    }

    /// A time-out or a vanished client throws, which ends this and closes the connection.
    awaitable<void> converse(tcp::socket socket) {
        socket.set_option(tcp::no_delay(true));
        beast::tcp_stream stream(std::move(socket));
        const auto forget = [this](beast::tcp_stream* gone) { streams_.erase(gone); };
        const std::unique_ptr<beast::tcp_stream, decltype(forget)> listed(&stream, forget);
        beast::flat_buffer buffer;
        for (bool stay = true; stay && acceptor_.is_open();) {
            http::request_parser<http::empty_body> parser;
            parser.header_limit(max_request_bytes);
            beast::error_code error;
            streams_[&stream] = true;
            stream.expires_after(seconds(options_.timeout_s));
            co_await http::async_read(stream, buffer, parser, asio::redirect_error(use_awaitable, error));
            if (error && (!parser.got_some() || !stream.socket().is_open())) co_return;
            streams_[&stream] = false;

            Response response = error ? refusal(error) : Response{};
            if (!error) response = co_await answer(parser.get());
            stay = !error && parser.keep_alive() && acceptor_.is_open();
            co_await send(stream, response, stay, parser.get().method() != http::verb::head);
        }
    }

    Reply reply_to(const Head& head) {
        if (head.method() != http::verb::get && head.method() != http::verb::head)
            return Response::error(405, "only GET and HEAD are served");
        const auto header = [&](http::field name) { return std::string(head[name]); };
        use_.connections = streams_.size();
        return or_error(400, [&] {
            return handler_({std::string(head.target()), header(http::field::host), header(http::field::authorization)},
                            use_);
        });
    }

    awaitable<Response> answer(const Head& head) {
        Reply reply = reply_to(head);
        if (Response* ready = std::get_if<Response>(&reply)) co_return std::move(*ready);
        if (use_.jobs >= options_.queue || use_.unsent_bytes > max_unsent_bytes)
            co_return Response::error(503, "the queue is full");
        const Counted job(use_.jobs, 1);
        const Clock::time_point start = Clock::now();
        Response response = co_await asio::co_spawn(
            workers_, work(std::get<Job>(reply), start + seconds(options_.timeout_s)), use_awaitable);
        use_.job_seconds += std::chrono::duration<double>(Clock::now() - start).count();
        co_return response;
    }

    static awaitable<Response> work(const Job& job, Clock::time_point deadline) {
        if (Clock::now() > deadline) co_return Response::error(503, "the request timed out in the queue");
        co_return or_error(422, job);
    }

    std::string head_of(const Response& response, bool stay) const {
        http::response<http::empty_body> head;
        head.result(response.status);
        for (const auto& [name, value] : options_.headers) head.set(name, value);
        head.set(http::field::content_type, response.content_type);
        if (response.status == 401) head.set(http::field::www_authenticate, "Bearer");
        if (response.status == 405) head.set(http::field::allow, "GET, HEAD");
        if (response.status == 503) head.set(http::field::retry_after, "1");
        head.content_length(response.bytes());
        head.keep_alive(stay);
        return (std::ostringstream() << head.base()).str();
    }

    awaitable<void> send(beast::tcp_stream& stream, const Response& response, bool stay, bool with_body) {
        ++use_.responses[response.status];
        const Counted unsent(use_.unsent_bytes, response.bytes());
        const std::string head = head_of(response, stay) + (with_body ? response.text : "");
        std::vector<asio::const_buffer> buffers(1, asio::buffer(head));
        for (const Array& array : response.arrays) {
            if (with_body) buffers.emplace_back(array.bytes().data(), array.bytes().size());
        }
        stream.expires_after(seconds(options_.timeout_s + response.bytes() / slowest_client_bytes_s));
        // By default Asio writes 64 KB at a time.
        const auto all_at_once = [](const beast::error_code& error, size_t /*sent*/) { return error ? 0 : SIZE_MAX; };
        const size_t sent = co_await asio::async_write(stream, buffers, all_at_once, use_awaitable);
        use_.sent_bytes += sent;
    }

    HttpOptions options_;
    Handler handler_;
    HttpUse use_;
    std::map<beast::tcp_stream*, bool> streams_;  ///< and whether each is waiting for a request
    asio::io_context io_{1};
    tcp::acceptor acceptor_{io_};
    asio::thread_pool workers_{static_cast<size_t>(thread_count())};
};

HttpServer::HttpServer(HttpOptions options, Handler handler)
    : core_(std::make_unique<Core>(std::move(options), std::move(handler))) {}

HttpServer::~HttpServer() = default;

std::string HttpServer::url() const { return core_->url(); }

void HttpServer::run() { core_->run(); }

void HttpServer::stop() { core_->stop(); }

bool is_loopback(const std::string& host) {
    beast::error_code error;
    return parse_address(host, error).is_loopback() && !error;
}

}  // namespace echolux
