#include "rewrite/verify/type_sizes.h"

#include <fmt/core.h>

#include <map>
#include <optional>

#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

/// Such as "without -mabi=ilp32". Empty if all units that see the file are parsed as it is built.
std::string departureFromBuild(const ChangedFile& file, const Units& units) {
  const std::string& known = file.isNew() ? file.sibling : file.path;
  std::vector<const Unit*> users = units.including(known);
  if (const Unit* home = units.homeOf(known)) users.push_back(home);
  for (const Unit* unit : users) {
    if (!unit->missedTarget.empty()) return "for this machine instead of " + unit->missedTarget;
    if (!unit->ignoredFlags.empty()) return "without " + join(unit->ignoredFlags, " ");
  }
  return "";
}

/// How many functions each qualified name stands for.
std::map<std::string, int> overloadCounts(const SourceText& text) {
  const FileOutline outline = outlineOf(text);
  std::map<std::string, int> declared;
  for (const ClassOutline& known : outline.classes) {
    for (const MemberOutline& member : known.members) ++declared[known.name + "::" + member.name];
  }
  std::map<std::string, int> defined;
  for (const FunctionOutline& function : outline.functions)
    ++defined[function.scope + "::" + function.name];
  declared.merge(defined);
  return declared;
}

std::string newOverloadIn(const SourceText& before, const SourceText& after) {
  const auto counts = overloadCounts(before);
  for (const auto& [name, count] : overloadCounts(after)) {
    if (count > 1 && count > valueAt(counts, name)) return name;
  }
  return "";
}

std::ptrdiff_t occurrencesOf(std::string_view word, const SourceText& text) {
  return std::ranges::count(text.tokens(), word, &Token::text);
}

}  // namespace

Refusals dependenceOnTypeSizes(const Change& change, const Units& units) {
  Refusals refusals;
  std::ptrdiff_t newLongs = 0;
  std::optional<Refusal> spelledOut;
  for (const ChangedFile& file : change) {
    const std::string departure = departureFromBuild(file, units);
    if (departure.empty()) continue;
    const auto refusal = [&](const std::string& hazard, std::string_view remedy) {
      return Refusal{RefusalCode::ParseErrors, file.path, 0,
                     fmt::format("it is read {}, and {}", departure, hazard),
                     fmt::format("{}, or follow the warning about the build's flags.", remedy)};
    };
    const SourceText before(file.before);
    const SourceText after(file.after.str());
    if (const std::string name = newOverloadIn(before, after); !name.empty()) {
      refusals.push_back(refusal(fmt::format("the overloads of {} may then differ", name),
                                 "Choose another name with --name"));
    }
    newLongs += occurrencesOf("long", after) - occurrencesOf("long", before);
    if (occurrencesOf("auto", before) > 0)
      spelledOut = refusal("an `auto` may then be no `long`", "Write the type in place of `auto`");
  }
  if (newLongs > 0 && spelledOut) refusals.push_back(*spelledOut);
  return refusals;
}

}  // namespace rehome
