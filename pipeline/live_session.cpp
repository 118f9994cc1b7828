#include "pipeline/live_session.h"

#include <set>

#include "support/collections.h"

namespace rehome {
namespace {

void addContent(const Path& root, const std::string& path, std::map<std::string, Hash>& contents) {
  if (const auto bytes = tryReadFile(root / path))
    contents.emplace(relativeIfUnder(root / path, root), hashOf(*bytes));
}

}  // namespace

LiveSession::LiveSession(Path root, std::function<Settings()> readSettings, Reporter reporter)
    : root_(std::move(root)),
      readSettings_(std::move(readSettings)),
      reporter_(std::move(reporter)) {}

Session& LiveSession::current() {
  if (!session_) {
    contents_ = readContents();  // First, so that an edit made meanwhile is noticed next time.
    session_.emplace(readSettings_(), reporter_);
    addContent(root_, session_->index().database().file, contents_);
  }
  return *session_;
}

std::size_t LiveSession::refresh() {
  if (!session_) return 0;
  auto present = readContents();
  addContent(root_, session_->index().database().file, present);
  std::set<std::string> changed;
  for (const auto& [one, other] : {std::pair(&present, &contents_), {&contents_, &present}}) {
    for (const auto& [path, content] : *one) {
      const Hash* counterpart = lookUp(*other, path);
      if (counterpart == nullptr || *counterpart != content) changed.insert(path);
    }
  }
  if (!changed.empty()) close();
  return changed.size();
}

void LiveSession::close() {
  earlierUsage_ = llmUsage();
  session_.reset();
}

LlmUsage LiveSession::llmUsage() {
  const bool asks = session_ && session_->advisor() != nullptr;
  return asks ? earlierUsage_ + session_->advisor()->usage() : earlierUsage_;
}

std::map<std::string, Hash> LiveSession::readContents() const {
  std::map<std::string, Hash> contents;
  for (const std::string& path : listSourceFiles(root_, {})) addContent(root_, path, contents);
  for (const char* path : {".rehome.toml", "compile_flags.txt", "compile_commands.json",
                           "build/compile_commands.json"}) {
    addContent(root_, path, contents);
  }
  return contents;
}

}  // namespace rehome
