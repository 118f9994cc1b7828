#include "pipeline/edits/previews.h"

#include <fmt/core.h>

#include <vector>

#include "index/cache/versions.h"
#include "support/archive.h"
#include "support/error.h"

namespace rehome {
namespace {

constexpr std::string_view kPreviewPrefix = "plan-";

struct KeptFile {
  std::string path;
  std::string before;
  std::string after;
  std::string sibling;
};

struct KeptPreview {
  std::string description;
  std::vector<KeptFile> files;
  std::vector<std::string> assumptions;
  ProjectSnapshot::Record snapshot;
};

/// What another version of rehome verified does not count.
std::string previewKey(std::string_view id) {
  return fmt::format("{} {}", id, toHex(programVersion()));
}

}  // namespace

std::string keepPreview(const VerifiedEdit& edit, Session& session) {
  constexpr std::size_t kDigits = 12;
  KeptPreview kept{.description = edit.description(),
                   .assumptions = edit.assumptions(),
                   .snapshot = edit.snapshot().record()};
  for (const ChangedFile& file : edit.change())
    kept.files.push_back({file.path, file.before, file.after.str(), file.sibling});
  const std::string bytes = encode(kept);
  std::string id = std::string(kPreviewPrefix) + toHex(hashOf(bytes)).substr(0, kDigits);
  session.index().store().save(Store::Table::Suggestions, previewKey(id), bytes);
  return id;
}

bool isPreviewId(std::string_view id) { return id.starts_with(kPreviewPrefix); }

VerifiedEdit recallPreview(std::string_view id, Session& session) {
  Index& index = session.index();
  const auto kept = decode<KeptPreview>(
      index.store().load(Store::Table::Suggestions, previewKey(id)).value_or(""));
  if (!kept) {
    throw Error(fmt::format("no preview has the id '{}'", id),
                "Make the preview again, and copy the id from its result.");
  }
  Change change;
  for (const KeptFile& file : kept->files)
    change.push_back({file.path, file.before, file.after, {}, file.sibling});
  return {kept->description,
          std::move(change),
          {},
          kept->assumptions,
          ProjectSnapshot(index.root(), kept->snapshot)};
}

}  // namespace rehome
