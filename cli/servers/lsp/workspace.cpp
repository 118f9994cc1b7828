#include "cli/servers/lsp/workspace.h"

#include <filesystem>

#include "cli/servers/rpc.h"
#include "cli/servers/server_settings.h"
#include "index/project/project_files.h"
#include "support/collections.h"
#include "support/net/file_uri.h"
#include "support/text.h"

namespace rehome {
namespace {

bool liesIn(const Path& path, const Path& folder) {
  return !relativeIfUnder(path, folder).starts_with('/');
}

/// An editor hides a byte order mark.
bool isUnsaved(const Buffer& buffer) {
  const auto saved = tryReadFile(buffer.root / buffer.file);
  return !saved || withoutByteOrderMark(*saved) != withoutByteOrderMark(buffer.text->bytes());
}

EditorAbilities abilitiesOf(const Json& greeting) {
  const auto at = [&](const std::string& path) {
    return jsonAt(greeting, "/capabilities/" + path);
  };
  const Json encodings = at("general/positionEncodings");
  const auto* first =
      findIf(encodings, [](const Json& one) { return one == "utf-8" || one == "utf-16"; });
  const Json operations = at("workspace/workspaceEdit/resourceOperations");
  // Helix freezes while it resolves an action, and drops the error.
  const bool waitsWell = jsonAt(greeting, "/clientInfo/name") != "helix";
  return {
      .columns = first != nullptr && *first == "utf-8" ? ColumnUnit::Utf8 : ColumnUnit::Utf16,
      .hasActionKinds = !at("textDocument/codeAction/codeActionLiteralSupport").is_null(),
      .resolvesEdits = waitsWell && at("textDocument/codeAction/dataSupport") == true &&
                       contains(at("textDocument/codeAction/resolveSupport/properties"), "edit"),
      // Neovim takes versioned edits without saying so.
      .hasVersionedEdits =
          at("workspace/workspaceEdit/documentChanges") == true || !operations.empty(),
      .createsFiles = contains(operations, "create"),
      .showsProgress = at("window/workDoneProgress") == true};
}

}  // namespace

void Workspace::greet(const Json& greeting) {
  abilities_ = abilitiesOf(greeting);
  for (const Json& folder : jsonAt(greeting, "/workspaceFolders"))
    addFolder(jsonAt(folder, "/uri"));
  if (roots_.empty()) addFolder(jsonAt(greeting, "/rootUri"));
  if (roots_.empty()) roots_.push_back(findRoot(realPath(".")));
}

void Workspace::addFolder(const Json& uri) {
  if (const auto path = uri.is_string() ? pathOfUri(uri) : std::nullopt; path && isFolder(*path))
    roots_.push_back(findRoot(realPath(*path)));
}

void Workspace::changeFolders(const Json& event) {
  // A removed folder stays known, since its buffers may stay open.
  for (const Json& folder : event.at("added")) addFolder(folder.at("uri"));
}

Buffer* Workspace::open(const Json& document) {
  const std::string uri = document.at("uri");
  const auto named = pathOfUri(uri);
  if (!named) return nullptr;
  const Path path = realPath(*named);
  const Path* deepest = nullptr;
  for (const Path& root : roots_) {
    if (liesIn(path, root) && (deepest == nullptr || liesIn(root, *deepest))) deepest = &root;
  }
  if (deepest == nullptr) return nullptr;
  std::filesystem::current_path(*deepest);
  const Path root = findRootFor(path);
  Buffer buffer{.uri = uri,
                .root = root,
                .file = relativeIfUnder(path, root),
                .version = document.at("version"),
                .text = std::make_shared<const SourceText>(document.at("text").get<std::string>())};
  if (isUnsaved(buffer)) ++revision_;
  return &(buffers_[uri] = std::move(buffer));
}

void Workspace::change(Buffer& buffer, std::int64_t version, const Json& changes) {
  std::string text(buffer.text->bytes());
  for (const Json& change : changes) {
    const Span span = change.contains("range")
                          ? Positions(text, abilities_.columns).spanOf(change["range"])
                          : Span{0, Offset(text.size())};
    text.replace(span.begin, span.size(), change.at("text").get_ref<const std::string&>());
  }
  buffer.version = version;
  buffer.text = std::make_shared<const SourceText>(std::move(text));
  buffer.areMenusCurrent = false;
  buffer.retries.clear();
  ++revision_;
}

void Workspace::close(const std::string& uri) {
  const auto closed = buffers_.extract(uri);
  if (closed && isUnsaved(closed.mapped())) ++revision_;
}

Buffer* Workspace::find(const std::string& uri) { return lookUp(buffers_, uri); }

Buffer& Workspace::require(const std::string& uri) {
  Buffer* buffer = find(uri);
  if (buffer == nullptr) throw RpcError(RpcCode::RequestFailed, uri + " is not open");
  return *buffer;
}

const Buffer* Workspace::find(const Path& root, const std::string& file) const {
  const auto* entry = findIf(
      buffers_, [&](const auto& one) { return one.second.root / one.second.file == root / file; });
  return entry != nullptr ? &entry->second : nullptr;
}

Settings Workspace::enter(const Path& root, const Reporter& reporter) const {
  std::filesystem::current_path(root);
  Settings settings = settingsForJob(root, flags_, reporter);
  for (const auto& [uri, open] : buffers_) {
    const Path path = open.root / open.file;
    if (liesIn(path, root) && isUnsaved(open))
      settings.index.overlay.texts[relativeIfUnder(path, root)] = open.text->bytes();
  }
  return settings;
}

}  // namespace rehome
