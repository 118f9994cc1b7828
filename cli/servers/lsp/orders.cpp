#include "cli/servers/lsp/orders.h"

#include <utility>

#include "cli/servers/lsp/actions.h"
#include "cli/servers/lsp/edits.h"
#include "pipeline/feedback.h"
#include "pipeline/lookup/destinations.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {

void Orders::resolve(const RpcCall& call) {
  if (!call.params.contains("data")) return editor_.rpc.respond(call.id, call.params);
  plan(call, call.params["data"], [this, call](const Json& edit) {
    Json action = call.params;
    action["edit"] = edit;
    editor_.rpc.respond(call.id, action);
  });
}

void Orders::execute(const RpcCall& call) {
  const std::string command = call.params.at("command");
  const Json& order = call.params.at("arguments").at(0);
  if (command == kEditCommand) return planAndSend(call, order);
  if (command == kChooseCommand) return chooseClass(call, order);
  if (command == kDismissCommand) return dismiss(call, order);
  throw RpcError(RpcCode::InvalidParams, "rehome has no command " + command);
}

void Orders::cancel(const Json& id) {
  jobs_.cancel(compactJson(id));
  if (choosing_.erase(id) > 0) editor_.rpc.fail(id, {RpcCode::Cancelled, "cancelled"});
}

void Orders::cancelAll() {
  jobs_.cancelAll();
  for (const Json& id : std::set(choosing_)) cancel(id);
}

void Orders::dismiss(const RpcCall& call, const Json& order) {
  const Buffer& buffer = editor_.workspace.require(order.at("uri"));
  const Mark* mark =
      findIf(buffer.marks, [&](const Mark& one) { return one.suggestion["id"] == order.at("id"); });
  if (mark == nullptr) throw tellOfStaleness();
  const std::string key = mark->suggestion["dismissal"];
  try {
    Feedback(buffer.root).dismiss({key});
  } catch (const Error& error) {
    return editor_.refuse(call.id, sentencesOf(error));
  }
  const auto isDismissed = [&](const Mark& one) { return one.suggestion["dismissal"] == key; };
  for (auto& [uri, other] : editor_.workspace.buffers()) {
    if (other.root == buffer.root && std::erase_if(other.marks, isDismissed) > 0)
      editor_.publishDiagnostics(other);
  }
  editor_.rpc.respond(call.id, nullptr);
}

void Orders::chooseClass(const RpcCall& call, const Json& order) {
  const std::string place = order.at("arguments").at("methods");
  Job job = editor_.jobFor(call);
  job.work = [this, place, buffer = bufferOf(order)](const Reporter& ofJob) {
    const Reporter reporter = editor_.reporterFor(ofJob);
    Session session(editor_.workspace.enter(buffer.root, reporter), reporter);
    Json choices = Json::array();
    for (const std::string& name : furtherClassesFor(place, session))
      choices.push_back({{"title", name}});
    if (choices.empty()) throw Error("found no other class", "Name one on the command line.");
    return choices;
  };
  job.onResult = [this, call, order](const Json& choices) {
    choosing_.insert(call.id);
    const auto onChoice = [this, call, order](const Json& reply) {
      if (choosing_.erase(call.id) == 0) return;
      editor_.rpc.guarded(call.id,
                          [&] { moveToChosen(call, order, jsonAt(reply, "/result/title")); });
    };
    editor_.rpc.request(
        "window/showMessageRequest",
        {{"type", MessageType::Info}, {"message", "Move it to:"}, {"actions", choices}}, onChoice);
  };
  jobs_.add(std::move(job));
}

void Orders::moveToChosen(const RpcCall& call, Json order, const Json& target) {
  if (!target.is_string()) return editor_.rpc.respond(call.id, nullptr);
  order["arguments"]["to"] = target;
  order["title"] = replaceAll(order.value("title", ""), kUnchosenClass, target.get<std::string>());
  planAndSend(call, order);
}

void Orders::planAndSend(const RpcCall& call, const Json& order) {
  const auto onApplied = [this, id = call.id](const Json& reply) {
    if (jsonAt(reply, "/result/applied") == true) {
      editor_.workspace.noteApplied();
      return editor_.rpc.respond(id, nullptr);
    }
    const Json& reason = jsonAt(reply, "/result/failureReason");
    editor_.refuse(id, "The editor did not apply the edit. " +
                           (reason.is_string() ? oneLine(reason.get<std::string>()) : ""));
  };
  plan(call, order, [this, onApplied, label = order.value("title", "rehome")](const Json& edit) {
    editor_.rpc.request("workspace/applyEdit", {{"label", label}, {"edit", edit}}, onApplied);
  });
}

void Orders::plan(const RpcCall& call, const Json& given,
                  const std::function<void(const Json&)>& onEdit) {
  const Buffer& buffer = bufferOf(given);
  const Json order{{"title", given.value("title", "the edit")},
                   {"origin", given.value("origin", "")},
                   {"tool", given.at("tool").get<std::string>()},
                   {"arguments", given.at("arguments")}};
  Job job = editor_.jobFor(call);
  job.work = [this, order, root = buffer.root](const Reporter& ofJob) {
    ofJob.progress("Planning", 0, 1);
    return planOrder(order, root, editor_.workspace, editor_.reporterFor(ofJob), editor_.console);
  };
  job.onResult = [this, order, onEdit, id = call.id, uri = buffer.uri, root = buffer.root,
                  revision = editor_.workspace.revision()](const Json& planned) {
    if (revision != editor_.workspace.revision()) return editor_.rpc.fail(id, tellOfStaleness());
    if (planned.contains("refusal")) {
      if (Buffer* open = editor_.workspace.find(uri))
        open->retries[order["origin"]] = planned["retries"];
      return editor_.refuse(id, planned["refusal"]);
    }
    if (!planned["notes"].get<std::string>().empty())
      editor_.tell(MessageType::Info, planned["notes"]);
    std::vector<SentFile> sent;
    for (const auto& [file, after] : planned["files"].items()) sent.push_back({root / file, after});
    editor_.workspace.noteSent(std::move(sent));
    onEdit(planned["edit"]);
  };
  jobs_.add(editor_.shown(std::move(job), order["title"], jsonAt(call.params, "/workDoneToken")));
}

const Buffer& Orders::bufferOf(const Json& order) {
  const Buffer& buffer = editor_.workspace.require(order.at("uri"));
  if (order.contains("text") && order["text"] != buffer.fingerprint()) throw tellOfStaleness();
  return buffer;
}

RpcError Orders::tellOfStaleness() {
  const std::string message = "A buffer has changed meanwhile, so nothing was done. Try again.";
  editor_.tell(MessageType::Warning, message);
  return {RpcCode::ContentModified, message};
}

}  // namespace rehome
