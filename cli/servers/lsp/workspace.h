// What the editor has told the server: what it can do, its folders, and its open buffers.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "cli/options.h"
#include "cli/servers/lsp/positions.h"
#include "index/syntax/source_text.h"
#include "support/hash.h"
#include "support/os/platform.h"

namespace rehome {

struct EditorAbilities {
  ColumnUnit columns = ColumnUnit::Utf16;
  bool hasActionKinds = false;  ///< Else a code action is a bare command.
  bool resolvesEdits = false;   ///< Else an edit reaches it through a command.
  bool hasVersionedEdits = false;
  bool createsFiles = false;
  bool showsProgress = false;
};

/// A suggestion at its place in a buffer.
struct Mark {
  Span name;    ///< What is underlined.
  Span extent;  ///< Where its actions are offered.
  Json suggestion;
};

struct Buffer {
  std::string uri;
  Path root;         ///< Empty for a file outside the editor's folders, such as a system's header.
  std::string file;  ///< From the root.
  std::int64_t version = 0;
  std::shared_ptr<const SourceText> text;

  std::vector<Mark> marks;
  bool hasHadMarks = false;
  /// For each function, by `menuKeyOf`: the edits that are offered in it.
  Json menus = Json::object();
  bool areMenusCurrent = false;
  /// For the origin of an order that was refused: the same edit with each remedy.
  std::map<std::string, Json> retries;

  /// Unlike the version, this tells two texts apart even if the file was closed between them.
  std::string fingerprint() const { return toHex(hashOf(text->bytes())); }
};

/// One file of an edit that went to the editor.
struct SentFile {
  Path path;
  Hash after = 0;
  std::optional<FileStamp> onDisk = stampOf(path);  ///< As it was then.
};

class Workspace {
 public:
  explicit Workspace(FlagValues flags) : flags_(std::move(flags)) {}

  /// From the parameters of `initialize`.
  void greet(const Json& greeting);
  /// Gives the buffers that are served from now on.
  std::vector<const Buffer*> changeFolders(const Json& event);
  const EditorAbilities& abilities() const { return abilities_; }

  Buffer& open(const Json& document);
  void change(Buffer& buffer, std::int64_t version, const Json& changes);
  void close(const std::string& uri);
  /// Null unless it is open.
  Buffer* find(const std::string& uri);
  /// Throws RpcError unless it is open.
  Buffer& require(const std::string& uri);
  const Buffer* findFile(const Path& path) const;
  std::map<std::string, Buffer>& buffers() { return buffers_; }
  /// Rises whenever the text that an edit would be planned on changes.
  std::uint64_t revision() const { return revision_; }

  // An editor applies an edit to a file that is not open here in a buffer that it does not tell of.
  // Until that is saved, the server does not know the file's text.

  void noteSent(std::vector<SentFile> files) { lastSent_ = std::move(files); }
  /// The editor says so, or one of its buffers gets the text that was sent.
  void noteApplied();
  std::vector<Path> unknownFiles() const;

  /// For a job's own process: enters the root, and gives settings by which the unsaved
  /// buffers stand in for their files. Throws Error.
  Settings enter(const Path& root, const Reporter& reporter) const;

 private:
  void addFolder(const Json& uri);
  void locate(Buffer& buffer) const;

  FlagValues flags_;
  EditorAbilities abilities_;
  std::vector<Path> roots_;
  std::map<std::string, Buffer> buffers_;
  std::uint64_t revision_ = 0;
  std::vector<SentFile> lastSent_;
  std::map<Path, SentFile> appliedUnseen_;
};

}  // namespace rehome
