// JSON-RPC 2.0 on stdin and stdout: the loop that both servers share. It has one thread, so that
// jobs can be forked safely.
#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>

#include "cli/console.h"
#include "cli/servers/framing.h"
#include "cli/servers/job_queue.h"
#include "support/os/streams.h"

namespace rehome {

enum class RpcCode : std::int32_t {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  InternalError = -32603,
  // MCP's own
  UnsupportedVersion = -32022,
  // LSP's own
  NotInitialized = -32002,
  Cancelled = -32800,
  ContentModified = -32801,
  RequestFailed = -32803,
};

/// A handler throws it to answer with an error.
struct RpcError : std::runtime_error {
  RpcError(RpcCode code, const std::string& message, Json data = {})
      : std::runtime_error(message), code(code), data(std::move(data)) {}

  RpcCode code;
  Json data;
};

struct RpcCall {
  Json id;  ///< Null for a notification.
  std::string method;
  Json params;  ///< An object.

  bool isRequest() const { return !id.is_null(); }
};

/// The value at a path such as "/workspace/applyEdit", or null.
const Json& jsonAt(const Json& value, const std::string& path);

class Rpc {
 public:
  Rpc(Framing framing, Console& console);

  /// Serves until `stop`, or until the input has ended and no job is left. `handle` answers a
  /// request at once or from a job. `onEnd` learns that the input has ended.
  void serve(const std::function<void(const RpcCall&)>& handle, const std::function<void()>& onEnd);
  void stop() { isStopped_ = true; }
  /// Jobs of different queues run at the same time.
  JobQueue& newQueue() { return queues_.emplace_back(); }

  void respond(const Json& id, const Json& result);
  void fail(const Json& id, const RpcError& error);
  void notify(const std::string& method, const Json& params);
  /// `onReply` gets the whole response, with its `result` or its `error`.
  void request(const std::string& method, const Json& params,
               std::function<void(const Json&)> onReply);
  /// Turns what the step throws into the request's answer, or into a warning if there is no id.
  void guarded(const Json& id, const std::function<void()>& step);

 private:
  void receive(const std::string& text, const std::function<void(const RpcCall&)>& handle);
  void receiveReply(const Json& reply);
  void send(Json message);

  Framing framing_;
  Console& console_;
  ProtocolStreams streams_ = takeStandardStreams();
  std::list<JobQueue> queues_;
  std::map<Json, std::function<void(const Json&)>> awaited_;
  std::uint64_t requestsSent_ = 0;
  bool isStopped_ = false;
};

}  // namespace rehome
