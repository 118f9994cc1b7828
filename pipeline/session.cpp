#include "pipeline/session.h"

namespace rehome {

Session::Session(Settings settings, const Reporter& reporter)
    : settings_(std::move(settings)), index_(settings_.index, reporter) {
  setLlm(settings_.llm);
}

void Session::setLlm(LlmSettings llm) {
  advisor_ = llm.spec == "off"
                 ? nullptr
                 : std::make_unique<Advisor>(llm, knownNames(), index_.store(), reporter());
  settings_.llm = std::move(llm);
}

KnownNames Session::knownNames() const {
  return {[this](std::string_view name) { return !catalogue().classesNamed(name).empty(); },
          [this](std::string_view name) { return !catalogue().filesMentioning(name).empty(); }};
}

Embedder& Session::embedder() {
  if (!embedder_)
    embedder_ = makeEmbedder(settings_.embedder, catalogue(), index_.store(), reporter());
  return *embedder_;
}

ClassIndex& Session::classes() {
  if (!classes_) {
    classes_ =
        std::make_unique<ClassIndex>(catalogue(), embedder(), index_.store(), index_.cacheFolder());
  }
  return *classes_;
}

MoveMethodDetector& Session::detector() {
  if (!detector_)
    detector_ =
        std::make_unique<MoveMethodDetector>(index_, embedder(), classes(), settings_.model);
  return *detector_;
}

}  // namespace rehome
