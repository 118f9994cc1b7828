#include "cli/servers/lsp/lsp_server.h"

#include <map>
#include <utility>

#include "cli/formats/wording.h"
#include "cli/servers/lsp/actions.h"
#include "cli/servers/lsp/diagnostics.h"
#include "cli/servers/lsp/orders.h"
#include "cli/servers/lsp/progress.h"
#include "cli/servers/server_settings.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

class LspServer {
 public:
  LspServer(const Arguments& arguments, Console& console)
      : kinds_(arguments.kinds), editor_(withAbsolutePaths(arguments.flags), console) {}

  bool run() {
    rpc_.serve([this](const RpcCall& call) { handle(call); }, [this] { rpc_.stop(); });
    return phase_ == Phase::ShutDown;
  }

 private:
  enum class Phase : std::uint8_t { Starting, Serving, ShutDown };
  using Handler = void (LspServer::*)(const RpcCall&);

  void handle(const RpcCall& call) {
    static const std::map<std::string_view, Handler> requests{
        {"shutdown", &LspServer::shutDown},
        {"textDocument/codeAction", &LspServer::offerActions},
        {"codeAction/resolve", &LspServer::resolve},
        {"workspace/executeCommand", &LspServer::execute}};
    static const std::map<std::string_view, Handler> notifications{
        {"textDocument/didOpen", &LspServer::open},
        {"textDocument/didChange", &LspServer::change},
        {"textDocument/didSave", &LspServer::save},
        {"textDocument/didClose", &LspServer::close},
        {"workspace/didChangeWorkspaceFolders", &LspServer::changeFolders},
        {"$/cancelRequest", &LspServer::cancelRequest},
        {"window/workDoneProgress/cancel", &LspServer::cancelProgress}};
    if (call.method == "exit") return rpc_.stop();
    if (call.method == "initialize" && call.isRequest()) return initialize(call);
    const Handler* handler = lookUp(call.isRequest() ? requests : notifications, call.method);
    if (phase_ == Phase::Serving && handler != nullptr) return (this->**handler)(call);
    if (!call.isRequest()) return;
    if (phase_ == Phase::Starting)
      throw RpcError(RpcCode::NotInitialized, "initialize comes first");
    if (phase_ == Phase::ShutDown)
      throw RpcError(RpcCode::InvalidRequest, "the server is shut down");
    throw RpcError(RpcCode::MethodNotFound, "rehome has no method " + call.method);
  }

  void initialize(const RpcCall& call) {
    constexpr int kWholeTexts = 1;
    if (phase_ != Phase::Starting) throw RpcError(RpcCode::InvalidRequest, "initialize came twice");
    workspace_.greet(call.params);
    phase_ = Phase::Serving;
    const Json kinds{"quickfix", "refactor.move", "refactor.extract", "refactor.inline"};
    const Json capabilities{
        {"positionEncoding", abilities().columns == ColumnUnit::Utf8 ? "utf-8" : "utf-16"},
        {"textDocumentSync", {{"openClose", true}, {"change", kWholeTexts}, {"save", true}}},
        {"codeActionProvider", abilities().hasActionKinds
                                   ? Json{{"resolveProvider", true}, {"codeActionKinds", kinds}}
                                   : Json(true)},
        {"executeCommandProvider", {{"commands", {kEditCommand, kChooseCommand, kDismissCommand}}}},
        {"workspace",
         {{"workspaceFolders", {{"supported", true}, {"changeNotifications", true}}}}}};
    rpc_.respond(call.id, {{"capabilities", capabilities},
                           {"serverInfo", {{"name", "rehome"}, {"version", REHOME_VERSION}}}});
  }

  void shutDown(const RpcCall& call) {
    diagnoses_.cancelAll();
    menus_.cancelAll();
    orders_.cancelAll();
    phase_ = Phase::ShutDown;
    rpc_.respond(call.id, nullptr);
  }

  void changeFolders(const RpcCall& call) {
    for (const Buffer* adopted : workspace_.changeFolders(call.params.at("event")))
      diagnose(*adopted);
  }

  void cancelRequest(const RpcCall& call) {
    menus_.cancel(compactJson(call.params.at("id")));
    orders_.cancel(call.params.at("id"));
  }

  void cancelProgress(const RpcCall& call) {
    for (JobQueue* queue : {&diagnoses_, &edits_})
      queue->cancel(progressKeyOf(call.params.at("token")));
  }

  // Buffers and their diagnostics

  Buffer* bufferOf(const RpcCall& call) {
    return workspace_.find(call.params.at("textDocument").at("uri"));
  }

  void open(const RpcCall& call) { diagnose(workspace_.open(call.params.at("textDocument"))); }

  void change(const RpcCall& call) {
    Buffer* buffer = bufferOf(call);
    const Json& changes = call.params.at("contentChanges");
    if (buffer == nullptr || changes.empty()) return;
    const auto earlier = buffer->text;
    workspace_.change(*buffer, call.params.at("textDocument").at("version"), changes);
    if (moveMarks(*buffer, earlier->bytes())) editor_.publishDiagnostics(*buffer);
  }

  void save(const RpcCall& call) {
    const Buffer* saved = bufferOf(call);
    if (saved == nullptr) return;
    diagnose(*saved);
    diagnoseOthersThan(saved);
  }

  /// What one buffer shows may rest on another's text.
  void diagnoseOthersThan(const Buffer* changed) {
    for (const auto& [uri, other] : workspace_.buffers()) {
      if (&other != changed && other.hasHadMarks) diagnose(other);
    }
  }

  void close(const RpcCall& call) {
    const std::string uri = call.params.at("textDocument").at("uri");
    diagnoses_.cancel(uri);
    const std::uint64_t revision = workspace_.revision();
    workspace_.close(uri);
    if (workspace_.revision() != revision) diagnoseOthersThan(nullptr);
    rpc_.notify("textDocument/publishDiagnostics", {{"uri", uri}, {"diagnostics", Json::array()}});
  }

  void diagnose(const Buffer& buffer) {
    if (buffer.root.empty()) return;
    const std::string uri = buffer.uri;
    diagnoses_.cancel(uri);
    Job job{.keys = {uri}};
    job.work = [this, uri](const Reporter& ofJob) {
      const Reporter reporter = editor_.reporterFor(ofJob);
      const Buffer& buffer = workspace_.require(uri);
      Settings settings = workspace_.enter(buffer.root, reporter);
      settings.index.workers.yields = true;
      settings.index.editedSource = buffer.file;
      Session session(settings, reporter);
      Json found = findMarks(buffer, kinds_, workspace_, session);
      found.update(menusOf(buffer, session));
      if (session.index().foundNoDatabase()) found["doubt"] = kFlagsAreGuessed;
      return found;
    };
    job.onResult = [this, uri](const Json& found) {
      lastFault_.clear();
      // Code that is being written has errors at many a save, and clangd shows them.
      if (found.contains("doubt") && !std::exchange(hasToldOfDoubt_, true))
        editor_.tell(MessageType::Warning, "rehome: " + found["doubt"].get<std::string>());
      Buffer& buffer = workspace_.require(uri);
      takeMenus(buffer, found);
      takeMarks(buffer, found);
      editor_.publishDiagnostics(buffer);
    };
    job.onError = [this, uri](const Error& error) {
      // Each file and each save would meet the same fault.
      if (std::exchange(lastFault_, error.what()) != error.what())
        editor_.tell(MessageType::Error, "rehome: " + sentencesOf(error));
      Buffer& buffer = workspace_.require(uri);
      buffer.marks.clear();
      editor_.publishDiagnostics(buffer);
    };
    diagnoses_.add(editor_.shown(std::move(job), "Reading " + printablePath(buffer.file)));
  }

  // Code actions

  static Json menusOf(const Buffer& buffer, Session& session) {
    return {{"menus", findMenus(buffer, session)}, {"version", buffer.version}};
  }

  static void takeMenus(Buffer& buffer, const Json& found) {
    buffer.menus = found["menus"];
    buffer.areMenusCurrent = found["version"] == buffer.version;
  }

  void offerActions(const RpcCall& call) {
    const Buffer* buffer = bufferOf(call);
    if (buffer == nullptr || buffer->root.empty()) return rpc_.respond(call.id, Json::array());
    const Json listed = listActions(*buffer, call.params, abilities());
    if (!lacksMenu(*buffer, call.params, abilities())) return rpc_.respond(call.id, listed);
    Job job = editor_.jobFor(call);
    job.work = [this, buffer = *buffer](const Reporter& reporter) {
      Session session(workspace_.enter(buffer.root, reporter), reporter);
      return menusOf(buffer, session);
    };
    job.onResult = [this, call, version = buffer->version](const Json& found) {
      Buffer* now = bufferOf(call);
      if (now != nullptr) takeMenus(*now, found);
      if (now == nullptr || now->version != version)
        return rpc_.fail(call.id, {RpcCode::ContentModified, "the buffer has changed"});
      rpc_.respond(call.id, listActions(*now, call.params, abilities()));
    };
    // The diagnostics have told of the fault, and each move of the cursor need not.
    job.onError = [this, id = call.id, listed](const Error&) { rpc_.respond(id, listed); };
    menus_.add(std::move(job));
  }

  void resolve(const RpcCall& call) { orders_.resolve(call); }
  void execute(const RpcCall& call) { orders_.execute(call); }

  const EditorAbilities& abilities() const { return workspace_.abilities(); }

  std::vector<std::string> kinds_;
  Phase phase_ = Phase::Starting;
  std::string lastFault_;
  bool hasToldOfDoubt_ = false;
  Editor editor_;
  Rpc& rpc_ = editor_.rpc;
  Workspace& workspace_ = editor_.workspace;
  JobQueue& diagnoses_ = rpc_.newQueue();
  JobQueue& menus_ = rpc_.newQueue();
  JobQueue& edits_ = rpc_.newQueue();
  Orders orders_{editor_, edits_};
};

}  // namespace

bool serveLsp(const Arguments& arguments, Console& console) {
  return LspServer(arguments, console).run();
}

}  // namespace rehome
