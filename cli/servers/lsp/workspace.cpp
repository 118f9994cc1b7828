#include "cli/servers/lsp/workspace.h"

#include <fmt/core.h>

#include <filesystem>
#include <utility>

#include "cli/servers/rpc.h"
#include "cli/servers/server_settings.h"
#include "index/project/project_files.h"
#include "support/collections.h"
#include "support/net/file_uri.h"
#include "support/text.h"

namespace rehome {
namespace {

/// An editor hides a byte order mark.
bool isUnsaved(const Buffer& buffer) {
  if (buffer.root.empty()) return false;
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

std::vector<const Buffer*> Workspace::changeFolders(const Json& event) {
  // A removed folder stays known, since its buffers may stay open.
  for (const Json& folder : event.at("added")) addFolder(folder.at("uri"));
  std::vector<const Buffer*> adopted;
  for (auto& [uri, buffer] : buffers_) {
    if (!buffer.root.empty()) continue;
    locate(buffer);
    if (!buffer.root.empty()) adopted.push_back(&buffer);
  }
  return adopted;
}

void Workspace::locate(Buffer& buffer) const {
  const auto named = pathOfUri(buffer.uri);
  if (!named) return;
  const Path path = realPath(*named);
  const Path* deepest = nullptr;
  for (const Path& root : roots_) {
    if (liesUnder(path.native(), root.native()) &&
        (deepest == nullptr || liesUnder(root.native(), deepest->native())))
      deepest = &root;
  }
  if (deepest == nullptr) return;
  std::filesystem::current_path(*deepest);
  buffer.root = findRootFor(path);
  buffer.file = relativeIfUnder(path, buffer.root);
}

Buffer& Workspace::open(const Json& document) {
  Buffer buffer{.uri = document.at("uri"),
                .version = document.at("version"),
                .text = std::make_shared<const SourceText>(document.at("text").get<std::string>())};
  locate(buffer);
  if (isUnsaved(buffer)) ++revision_;
  appliedUnseen_.erase(buffer.root / buffer.file);
  Buffer& kept = buffers_[buffer.uri];
  return kept = std::move(buffer);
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
  if (!buffer.root.empty()) ++revision_;
  if (anyOf(lastSent_, [&](const SentFile& sent) {
        return sent.path == buffer.root / buffer.file &&
               sent.after == hashOf(withoutByteOrderMark(buffer.text->bytes()));
      }))
    noteApplied();
}

void Workspace::noteApplied() {
  for (const SentFile& sent : std::exchange(lastSent_, {})) {
    if (findFile(sent.path) == nullptr) appliedUnseen_.insert_or_assign(sent.path, sent);
  }
}

std::vector<Path> Workspace::unknownFiles() const {
  std::vector<Path> unknown;
  for (const auto& [path, sent] : appliedUnseen_) {
    // The editor creates a new file empty.
    const auto now = stampOf(path);
    if (now && (sent.onDisk ? now == sent.onDisk : now->size == 0)) unknown.push_back(path);
  }
  return unknown;
}

void Workspace::close(const std::string& uri) {
  const auto closed = buffers_.extract(uri);
  if (closed && isUnsaved(closed.mapped())) ++revision_;
}

Buffer* Workspace::find(const std::string& uri) { return lookUp(buffers_, uri); }

Buffer& Workspace::require(const std::string& uri) {
  Buffer* buffer = find(uri);
  if (buffer == nullptr || buffer->root.empty())
    throw RpcError(RpcCode::RequestFailed, uri + " is no open file of a project");
  return *buffer;
}

const Buffer* Workspace::findFile(const Path& path) const {
  const auto* entry =
      findIf(buffers_, [&](const auto& one) { return one.second.root / one.second.file == path; });
  return entry != nullptr ? &entry->second : nullptr;
}

Settings Workspace::enter(const Path& root, const Reporter& reporter) const {
  std::filesystem::current_path(root);
  Settings settings = settingsForJob(root, flags_, reporter);
  for (const auto& [uri, open] : buffers_) {
    const Path path = open.root / open.file;
    if (open.root.empty() || !liesUnder(path.native(), root.native())) continue;
    if (const Buffer* first = findFile(path); first != &open)
      throw Error(fmt::format("one file is open twice, as {} and {}", first->uri, uri),
                  "Close one.");
    if (isUnsaved(open))
      settings.index.overlay.texts[relativeIfUnder(path, root)] = open.text->bytes();
  }
  return settings;
}

}  // namespace rehome
