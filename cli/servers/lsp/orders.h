// What happens once the user has chosen a code action. actions.h describes an order.
#pragma once

#include <functional>
#include <set>

#include "cli/servers/lsp/editor.h"

namespace rehome {

class Orders {
 public:
  Orders(Editor& editor, JobQueue& jobs) : editor_(editor), jobs_(jobs) {}

  /// `codeAction/resolve`: the answer holds the edit.
  void resolve(const RpcCall& call);
  /// `workspace/executeCommand`: an edit is sent by `workspace/applyEdit`.
  void execute(const RpcCall& call);
  void cancel(const Json& id);
  void cancelAll();

 private:
  void dismiss(const RpcCall& call, const Json& order);
  void chooseClass(const RpcCall& call, const Json& order);
  void moveToChosen(const RpcCall& call, Json order, const Json& target);
  void planAndSend(const RpcCall& call, const Json& order);
  /// Answers the call itself, unless the edit is verified and the buffers are still as they were.
  void plan(const RpcCall& call, const Json& given, const std::function<void(const Json&)>& onEdit);
  /// An order names lines, which hold only for the version that it was listed for.
  const Buffer& bufferOf(const Json& order);
  /// Editors do not show this error, so the user is told too.
  RpcError tellOfStaleness();

  Editor& editor_;
  JobQueue& jobs_;
  std::set<Json> choosing_;  ///< The requests that wait for the user to choose a class.
};

}  // namespace rehome
