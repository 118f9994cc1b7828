#include "cli/servers/rpc.h"

#include <fmt/core.h>

#include <utility>
#include <vector>

#include "support/collections.h"
#include "support/json_text.h"
#include "support/text.h"

namespace rehome {

const Json& jsonAt(const Json& value, const std::string& path) {
  static const Json absent;
  const Json::json_pointer pointer(path);
  return value.contains(pointer) ? value.at(pointer) : absent;
}

Rpc::Rpc(Framing framing, Console& console) : framing_(framing), console_(console) {}

void Rpc::serve(const std::function<void(const RpcCall&)>& handle,
                const std::function<void()>& onEnd) {
  MessageCutter cutter(framing_);
  bool hasInput = true;
  const auto isIdle = [&] { return allOf(queues_, std::mem_fn(&JobQueue::isIdle)); };
  while (!isStopped_ && (hasInput || !isIdle())) {
    std::vector<int> sources;
    for (JobQueue& queue : queues_) {
      queue.startNext();
      sources.push_back(queue.output());
    }
    sources.push_back(hasInput ? streams_.input.get() : -1);
    const std::vector<bool> ready =
        waitForInput(sources, isIdle() && hasInput ? std::nullopt : std::optional(kWorkerTick));
    std::size_t source = 0;
    for (JobQueue& queue : queues_) guarded({}, [&] { queue.attend(ready[source++]); });
    if (!ready.back()) continue;
    std::string bytes;
    hasInput = readAvailable(streams_.input.get(), bytes);
    cutter.add(hasInput ? bytes : "\n");
    for (auto text = cutter.next(); text && !isStopped_; text = cutter.next())
      receive(*text, handle);
    if (!hasInput) onEnd();
  }
  for (JobQueue& queue : queues_) queue.cancelAll();
}

void Rpc::receive(const std::string& text, const std::function<void(const RpcCall&)>& handle) {
  // A buffer's text may hold any byte, and losing its message would leave the server with an old
  // one.
  const Json message = Json::parse(withValidCharacters(withoutDeepNesting(text)), nullptr,
                                   /*allow_exceptions=*/false);
  if (message.is_discarded()) return fail({}, {RpcCode::ParseError, "the message is no JSON"});
  const Json& id = jsonAt(message, "/id");
  const Json& method = jsonAt(message, "/method");
  const Json& params = jsonAt(message, "/params");
  if (method.is_null() && (message.contains("result") || message.contains("error")))
    return receiveReply(message);
  const bool hasId = id.is_string() || id.is_number();
  if (!method.is_string() || jsonAt(message, "/jsonrpc") != "2.0" ||
      hasId != message.contains("id")) {
    return fail(hasId ? id : Json(),
                {RpcCode::InvalidRequest, "the message is no request of JSON-RPC 2.0"});
  }
  guarded(id, [&] {
    if (!params.is_null() && !params.is_object())
      throw RpcError(RpcCode::InvalidParams, "the parameters are no object");
    handle({id, method, params.is_null() ? Json::object() : params});
  });
}

void Rpc::receiveReply(const Json& reply) {
  if (const auto awaited = awaited_.extract(jsonAt(reply, "/id")))
    guarded({}, [&] { awaited.mapped()(reply); });
}

void Rpc::guarded(const Json& id, const std::function<void()>& step) {
  const auto report = [&](const RpcError& error) {
    id.is_null() ? console_.note(fmt::format("passed over a message: {}", error.what()))
                 : fail(id, error);
  };
  try {
    step();
  } catch (const RpcError& error) {
    report(error);
  } catch (const Json::exception& error) {
    report({RpcCode::InvalidParams,
            fmt::format("a parameter is missing or of the wrong type: {}", error.what())});
  } catch (const std::exception& fault) {
    report({RpcCode::InternalError, fault.what()});
  }
}

void Rpc::respond(const Json& id, const Json& result) { send({{"id", id}, {"result", result}}); }

void Rpc::fail(const Json& id, const RpcError& error) {
  Json content{{"code", error.code}, {"message", error.what()}};
  if (!error.data.is_null()) content["data"] = error.data;
  send({{"id", id}, {"error", content}});
}

void Rpc::notify(const std::string& method, const Json& params) {
  send({{"method", method}, {"params", params}});
}

void Rpc::request(const std::string& method, const Json& params,
                  std::function<void(const Json&)> onReply) {
  awaited_[++requestsSent_] = std::move(onReply);
  send({{"id", requestsSent_}, {"method", method}, {"params", params}});
}

void Rpc::send(Json message) {
  message["jsonrpc"] = "2.0";
  if (!writeAll(streams_.output.get(), framed(compactJson(message), framing_))) stop();
}

}  // namespace rehome
