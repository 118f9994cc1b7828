#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/check/change_set.h"
#include "pipeline/check/function_changes.h"
#include "pipeline/session.h"

namespace rehome {

/// The project before a change. It is read only when a finding has to be compared with it.
class EarlierVersion {
 public:
  EarlierVersion(Settings settings, const ChangeBase& base, const Sources& after);

  const FunctionChanges& changes() const { return changes_; }
  const std::vector<std::string>& changedFiles() const { return changedFiles_; }
  Session& session();
  /// What an edited function was, even under another name. Null if it is new.
  const CatalogueFunction* formerly(const FunctionFacts& now);

 private:
  Settings settings_;
  std::vector<std::string> changedFiles_;
  FunctionChanges changes_;
  std::optional<Session> session_;
};

inline bool defines(const FunctionFacts& facts, const CatalogueFunction& function) {
  return facts.nameOffset == function.outline->offset && facts.file == function.file->path;
}

}  // namespace rehome
