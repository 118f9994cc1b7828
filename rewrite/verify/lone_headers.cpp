#include "rewrite/verify/lone_headers.h"

#include <fmt/core.h>

#include <utility>

#include "index/syntax/directives.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

/// True if verifying the header's home unit already shows that it compiles alone: that unit begins
/// by including it. A new body might still need a type that only the unit completes.
bool isShownToStandAlone(const ChangedFile& header, const Change& change, const Index& index) {
  const auto addsBody = [&](Span span) {
    return hasSubstring(header.after.slice(span).str(), "{");
  };
  const Unit& home = *index.units().homeOf(header.path);
  const auto& edges = index.graph().includesOf(*index.catalogue().file(home.file));
  if (anyOf(header.edited, addsBody) || contains(home.flags.options, "-Xclang") || edges.empty() ||
      edges.front().to != index.catalogue().file(header.path))
    return false;
  const auto* changed =
      findIf(change, [&](const ChangedFile& one) { return one.path == home.file; });
  const SourceText text(changed != nullptr ? changed->after.str()
                                           : std::string(index.sources().text(home.file).bytes()));
  const auto directives = directivesOf(text);
  if (directives.empty() || !text.tokens().front().startsDirective) return false;
  const auto opening = includesOf({directives.front()});
  return !opening.empty() && opening.front().name == edges.front().include->name;
}

}  // namespace

LoneHeaders::LoneHeaders(const Change& change, const Index& index) {
  for (const ChangedFile& file : change) {
    if (!isHeader(file.path) || (!file.isNew() && isShownToStandAlone(file, change, index)))
      continue;
    const Unit& home = *index.units().homeOf(file.isNew() ? file.sibling : file.path);
    areNew_.push_back(file.isNew());
    requests_.push_back(
        {.unit = &units_.emplace_back(Unit{file.path, home.flags}), .toleratedErrors = 0});
  }
}

Refusals LoneHeaders::refusals(const Comparison& comparison, EditParser& parser) const {
  Refusals refusals;
  const auto refuse = [&](std::size_t header) {
    for (Refusal& refusal : comparison.newErrors({}, parsed_[header].errors)) {
      refusal.subject += fmt::format(" (in {} on its own)", units_[header].file);
      refusals.push_back(std::move(refusal));
    }
  };
  std::vector<std::size_t> failing;
  std::vector<ThoroughRequest> asBefore;
  for (std::size_t i = 0; i < parsed_.size(); ++i) {
    if (parsed_[i].errors.empty()) continue;
    if (!areNew_[i]) {
      failing.push_back(i);
      asBefore.push_back({.unit = &units_[i], .errorsOnly = true});
    } else if (parsed_[i].errors.front().file == units_[i].file) {
      refuse(i);  // An error in a file that the new header includes is not the edit's fault.
    }
  }
  parser.parse("Reading", asBefore, {}, [&](std::size_t job, const ThoroughParse& before) {
    if (before.meanings.errors.empty()) refuse(failing[job]);
    return EditParser::Next::GoOn;
  });
  return refusals;
}

const Meanings* LoneHeaders::meaningsOf(const std::string& header, const Meanings& ofHome) const {
  for (std::size_t i = 0; i < units_.size(); ++i) {
    if (units_[i].file == header) return parsed_.at(i).errors.empty() ? &parsed_[i] : nullptr;
  }
  return isHeader(header) ? &ofHome : nullptr;
}

}  // namespace rehome
