#include "pipeline/session.h"

namespace rehome {

Session::Session(Settings settings, const Reporter& reporter)
    : settings_(std::move(settings)), index_(settings_.index, reporter) {
  if (settings_.llm.spec == "off") return;
  KnownNames names{
      [this](std::string_view name) { return !catalogue().classesNamed(name).empty(); },
      [this](std::string_view name) { return !catalogue().filesMentioning(name).empty(); }};
  advisor_ = std::make_unique<Advisor>(settings_.llm, std::move(names), index_.store(), reporter);
}

Embedder& Session::embedder() {
  if (!embedder_)
    embedder_ = makeEmbedder(settings_.embedder, catalogue(), index_.store(), reporter());
  return *embedder_;
}

MoveMethodDetector& Session::detector() {
  if (!detector_) {
    classes_ =
        std::make_unique<ClassIndex>(catalogue(), embedder(), index_.store(), index_.cacheFolder());
    detector_ = std::make_unique<MoveMethodDetector>(embedder(), *classes_);
  }
  return *detector_;
}

}  // namespace rehome
