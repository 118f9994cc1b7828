#include "tests/harness/mock_server.h"

#include <httplib.h>

#include <condition_variable>
#include <mutex>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <thread>

#include "support/text.h"

namespace rehome {

using Json = nlohmann::json;

std::string MockRequest::header(const std::string& name) const {
  return headers.contains(name) ? headers.at(name) : "";
}

std::string MockRequest::at(const std::string& pointer) const {
  const Json json = Json::parse(body);
  const Json::json_pointer place(pointer);
  if (!json.contains(place)) return "";
  return json[place].is_string() ? json[place].get<std::string>() : json[place].dump();
}

std::vector<std::string> MockRequest::offeredNames() const {
  const std::string replies = "/response_format/json_schema/schema/properties";
  return Json::parse(at(replies + "/moves/items/properties/method/enum") +
                     at(replies + "/edits/items/properties/candidate/enum"));
}

bool MockRequest::isScreening() const { return hasSubstring(body, "# Playlist"); }

struct MockServer::State {
  void serve(const httplib::Request& in, httplib::Response& out) {
    MockRequest request{.method = in.method, .target = in.target, .body = in.body};
    for (const auto& [name, value] : in.headers) request.headers[toLower(name)] = value;
    std::unique_lock lock(mutex);
    requests.push_back(request);
    const MockReply reply = handler(request);
    if (reply.stalls) stopped.wait(lock, [this] { return isStopping; });

    out.status = reply.status;
    for (const auto& [name, value] : reply.headers) out.set_header(name, value);
    if (!reply.breaksOff) return out.set_content(reply.body, "application/json");
    out.set_content_provider(reply.body.size(), "application/json",
                             [body = reply.body](std::size_t, std::size_t, auto& sink) {
                               sink.write(body.data(), body.size() / 2);
                               return false;
                             });
  }

  std::function<MockReply(const MockRequest&)> handler;
  httplib::Server server;
  int port = 0;
  std::thread listener;
  std::mutex mutex;
  std::condition_variable stopped;
  bool isStopping = false;
  std::vector<MockRequest> requests;
};

MockServer::MockServer(std::function<MockReply(const MockRequest&)> handler)
    : state_(std::make_unique<State>()) {
  state_->handler = std::move(handler);
  httplib::Server& server = state_->server;
  const httplib::Server::Handler serve = [this](const auto& in, auto& out) {
    state_->serve(in, out);
  };
  server.Get(".*", serve).Post(".*", serve).set_tcp_nodelay(true);
  state_->port = server.bind_to_any_port("127.0.0.1");
  if (state_->port < 0) throw std::runtime_error("the mock server found no free loopback port");
  state_->listener = std::thread([&server] { server.listen_after_bind(); });
  // A server that is not running yet would miss the request to stop.
  while (!server.is_running()) std::this_thread::yield();
}

MockServer::MockServer(std::vector<MockReply> replies)
    : MockServer([replies = std::move(replies), next = std::size_t{0}](const MockRequest&) mutable {
        return replies.at(std::min(next++, replies.size() - 1));
      }) {}

MockServer::~MockServer() {
  {
    const std::scoped_lock lock(state_->mutex);
    state_->isStopping = true;
  }
  state_->stopped.notify_all();
  state_->server.stop();
  state_->listener.join();
}

std::string MockServer::url() const { return "http://127.0.0.1:" + std::to_string(state_->port); }

std::vector<MockRequest> MockServer::requests() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->requests;
}

std::string moving(const std::vector<MockPick>& picks) {
  Json moves = Json::array();
  for (const auto& [method, target, accept, reason] : picks)
    moves.push_back(
        {{"method", method}, {"target", target}, {"accept", accept}, {"reason", reason}});
  return Json{{"moves", moves}}.dump();
}

std::string editing(const std::vector<MockPick>& picks) {
  Json edits = Json::array();
  for (const auto& [candidate, name, accept, reason] : picks)
    edits.push_back(
        {{"candidate", candidate}, {"name", name}, {"accept", accept}, {"reason", reason}});
  return Json{{"edits", edits}}.dump();
}

std::string passingScreening() {
  return moving({{"bytesPerSecond", "AudioFormat"}, {"enqueue", "Track", 0.05}});
}

MockReply chatReply(const std::string& content, const std::string& finishReason) {
  const Json choice = {{"message", {{"role", "assistant"}, {"content", content}}},
                       {"finish_reason", finishReason}};
  const Json usage = {{"prompt_tokens", 100}, {"completion_tokens", 10}};
  return {.body = Json{{"choices", Json::array({choice})}, {"usage", usage}}.dump()};
}

std::string batchReplies(const std::string& requests,
                         const std::function<MockReply(const MockRequest&)>& handler) {
  std::string replies;
  for (const std::string_view line : split(requests, "\n")) {
    if (line.empty()) continue;
    const Json request = Json::parse(line);
    const MockReply reply = handler({.body = request["body"].dump()});
    const Json response = {{"status_code", reply.status}, {"body", Json::parse(reply.body)}};
    replies += Json{{"custom_id", request["custom_id"]}, {"response", response}, {"error", nullptr}}
                   .dump() +
               '\n';
  }
  return replies;
}

MockReply errorReply(int status, const std::string& message) {
  return {.status = status,
          .body = Json{{"error", {{"message", message}}}}.dump(),
          .headers = {{"Retry-After", "0"}}};
}

}  // namespace rehome
