#include "cli/servers/lsp/editor.h"

#include <fmt/core.h>

#include <utility>

#include "cli/servers/lsp/diagnostics.h"
#include "cli/servers/lsp/progress.h"
#include "support/text.h"

namespace rehome {

void Editor::tell(MessageType type, const std::string& message) {
  rpc.notify("window/showMessage", {{"type", type}, {"message", message}});
}

void Editor::refuse(const Json& id, const std::string& message) {
  tell(MessageType::Error, message);
  rpc.fail(id, {RpcCode::RequestFailed, message});
}

void Editor::publishDiagnostics(const Buffer& buffer) {
  const Positions positions(buffer.text->bytes(), workspace.abilities().columns);
  Json diagnostics = Json::array();
  for (const Mark& mark : buffer.marks) diagnostics.push_back(diagnosticOf(mark, positions));
  rpc.notify("textDocument/publishDiagnostics",
             {{"uri", buffer.uri}, {"version", buffer.version}, {"diagnostics", diagnostics}});
}

Job Editor::jobFor(const RpcCall& request) {
  return {
      .keys = {compactJson(request.id)},
      .onError = [this, id = request.id](const Error& error) { refuse(id, sentencesOf(error)); },
      .onCancel = [this, id = request.id] { rpc.fail(id, {RpcCode::Cancelled, "cancelled"}); }};
}

Job Editor::shown(Job job, const std::string& title, const Json& token) {
  if (!token.is_null())
    return withShownProgress(std::move(job), rpc, title, token, TokenMaker::Editor);
  if (!workspace.abilities().showsProgress) return job;
  return withShownProgress(std::move(job), rpc, title, fmt::format("rehome/{}", ++tokensMade_),
                           TokenMaker::Server);
}

Reporter Editor::reporterFor(const Reporter& ofJob) {
  Reporter reporter = console.reporter();
  reporter.progress = ofJob.progress;
  return reporter;
}

std::string sentencesOf(const Error& error) {
  return printable(fmt::format("{}. {}", error.what(), error.remedy()));
}

}  // namespace rehome
