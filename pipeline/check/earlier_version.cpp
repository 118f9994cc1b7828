#include "pipeline/check/earlier_version.h"

#include <utility>

namespace rehome {

EarlierVersion::EarlierVersion(Settings settings, const ChangeBase& base, const Sources& after)
    : settings_(std::move(settings)),
      changedFiles_(base.changed),
      changes_(base.changed, Sources(after.root(), base.overlay), after) {
  settings_.index.overlay = base.overlay;
  settings_.llm = {};
}

Session& EarlierVersion::session() {
  // It has no reporter, because faults in the old code are not worth a warning.
  if (!session_) session_.emplace(settings_, Reporter());
  return *session_;
}

const CatalogueFunction* EarlierVersion::formerly(const FunctionFacts& now) {
  const auto place = changes_.formerly({now.file, now.nameOffset});
  return place ? session().catalogue().functionAt(place->file, place->offset) : nullptr;
}

}  // namespace rehome
