#pragma once

#include <memory>
#include <string>
#include <vector>

#include "detect/move/move.h"
#include "pipeline/edits/snapshot.h"
#include "pipeline/settings.h"

namespace rehome {

/// One project under one set of settings. What costs time is made when it is first needed.
class Session {
 public:
  Session(Settings settings, const Reporter& reporter);

  const Settings& settings() const { return settings_; }
  const Reporter& reporter() const { return index_.reporter(); }
  Index& index() { return index_; }
  const Catalogue& catalogue() const { return index_.catalogue(); }
  ProjectSnapshot snapshot() const { return snapshot_.withUnparsedFiles(index_.units()); }
  Evidence evidence(const FactBase& facts) const {
    return {facts, catalogue(), index_.graph(), index_.sources(), index_.units()};
  }

  KnownNames knownNames() const;

  Embedder& embedder();
  ClassIndex& classes();
  MoveMethodDetector& detector();
  /// Null while the language model is off.
  Advisor* advisor() { return advisor_.get(); }
  /// Starts the model afresh, with its counts at zero. Throws Error for a bad spec.
  void setLlm(LlmSettings llm);

  /// While this is on, an edit takes its first plan, and leaves all its parses to `verify`.
  void setDrafting(bool isOn) { isDrafting_ = isOn; }
  bool isDrafting() const { return isDrafting_; }

 private:
  Settings settings_;
  Index index_;
  ProjectSnapshot snapshot_{index_};
  std::unique_ptr<Advisor> advisor_;
  std::unique_ptr<Embedder> embedder_;
  std::unique_ptr<ClassIndex> classes_;
  std::unique_ptr<MoveMethodDetector> detector_;
  bool isDrafting_ = false;
};

}  // namespace rehome
