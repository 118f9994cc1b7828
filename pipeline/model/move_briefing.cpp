#include "pipeline/model/move_briefing.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <tuple>

#include "pipeline/model/compact_source.h"
#include "retrieval/summary.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/os/files.h"
#include "support/text.h"
#include "support/token_budget.h"

namespace rehome {
namespace {

/// "a, b and 3 more".
std::string fewOf(std::vector<std::string> names, std::size_t most) {
  const std::size_t rest = names.size() - std::min(most, names.size());
  keepFirst(names, most);
  return join(names, ", ") + (rest > 0 ? fmt::format(" and {} more", rest) : "");
}

/// The comment above it is cut on its own, so that it cannot crowd out the code.
std::string definitionText(const FunctionFacts& definition, const Evidence& evidence) {
  constexpr std::size_t kCommentTokens = 50;
  constexpr std::size_t kCodeTokens = 500;
  const SourceText& text = evidence.text(definition.file);
  const Offset start = definition.extent.begin;
  const std::string comment = withoutLayout(text.slice({text.leadingCommentStart(start), start}));
  return fitToTokens(comment, kCommentTokens) + '\n' +
         fitToTokens(withoutLayout(text.slice(definition.extent)), kCodeTokens);
}

/// Names without types: a line then shows what a class is about, where declarations take a page.
std::string lineAbout(const CatalogueClass& known) {
  constexpr std::size_t kMostFields = 6;
  constexpr std::size_t kMostMethods = 16;
  std::vector<std::string> fields;
  std::vector<std::string> methods;
  for (const MemberOutline& member : known.outline->members) {
    std::vector<std::string>& names = member.isMethod ? methods : fields;
    const bool isSpecial = member.name == lastName(known.name) || member.name.starts_with('~') ||
                           member.name.starts_with("operator");
    if (!isSpecial && !contains(names, member.name)) names.push_back(member.name);
  }
  std::vector<std::string> parts;
  if (const std::string gist = gistOf(known.outline->comment); !gist.empty()) parts.push_back(gist);
  if (!fields.empty()) parts.push_back(fmt::format("Fields: {}.", fewOf(fields, kMostFields)));
  if (!methods.empty()) parts.push_back(fmt::format("Methods: {}.", fewOf(methods, kMostMethods)));
  return join(parts, " ");
}

std::string describeUses(const Candidate& candidate) {
  constexpr std::size_t kMostMembers = 6;
  constexpr std::size_t kMostClasses = 4;
  // A target's own count leaves out the field through which it is reached.
  std::vector<std::string> own;
  std::vector<const ScoredTarget*> used;
  for (const ScoredTarget& scored : candidate.targets) {
    if (scored.hostMembers.size() > own.size()) own = scored.hostMembers;
    if (!scored.targetMembers.empty()) used.push_back(&scored);
  }
  const std::string_view home =
      candidate.host != nullptr ? lastName(candidate.host->name) : "its file";
  std::string text = own.empty() ? fmt::format("Uses nothing of {}.", home)
                                 : fmt::format("Uses of {}: {}.", home, fewOf(own, kMostMembers));
  std::ranges::stable_sort(used, std::greater(),
                           [](const ScoredTarget* one) { return one->targetMembers.size(); });
  keepFirst(used, kMostClasses);
  for (const ScoredTarget* scored : used) {
    const Route& route = scored->target.route;
    const std::string through = route.kind == RouteKind::Field ? ", through " + route.via : "";
    text += fmt::format(" Uses of {}{}: {}.", lastName(scored->target.known->name), through,
                        fewOf(scored->targetMembers, kMostMembers));
  }
  return text;
}

/// Such as "Called by Parser (parse, skip), src/main.cpp (run)."
std::string describeCallers(const Candidate& candidate, const Evidence& evidence) {
  constexpr std::size_t kMostPlaces = 5;
  constexpr std::size_t kMostInAPlace = 2;
  const CatalogueFunction* function =
      evidence.catalogue.functionAt(candidate.definition->file, candidate.definition->nameOffset);
  std::map<std::string, std::vector<std::string>> byPlace;
  for (const CatalogueFunction* caller :
       callersOf(*candidate.method, function, evidence).functions) {
    const std::string place =
        caller->owner != nullptr ? std::string(lastName(caller->owner->name)) : caller->file->path;
    if (!contains(byPlace[place], caller->outline->name))
      byPlace[place].push_back(caller->outline->name);
  }
  if (byPlace.empty()) return "No caller was found.";
  std::vector<std::pair<std::string, std::vector<std::string>>> places(byPlace.begin(),
                                                                       byPlace.end());
  std::ranges::stable_sort(places, std::greater(),
                           [](const auto& one) { return one.second.size(); });
  std::vector<std::string> parts;
  parts.reserve(places.size());
  for (const auto& [place, names] : places)
    parts.push_back(fmt::format("{} ({})", place, fewOf(names, kMostInAPlace)));
  return fmt::format("Called by {}.", fewOf(parts, kMostPlaces));
}

std::string evidenceFor(const Candidate& candidate, const Evidence& evidence) {
  constexpr double kNotableResemblance = 0.3;
  constexpr std::size_t kGuesses = 3;
  const Symbol& method = *candidate.method;
  std::string text =
      fmt::format("{}{}, in {}. {} {}",
                  method.parent == 0                ? "Free"
                  : method.access == Access::Public ? "Public"
                                                    : "Not public",
                  method.traits.isStatic || method.traits.isInternal ? ", static" : "",
                  fileNameOf(candidate.definition->file), describeUses(candidate),
                  describeCallers(candidate, evidence));
  const ScoredTarget& alike = *std::ranges::max_element(
      candidate.targets, {}, [](const ScoredTarget& one) { return one.resemblance.cosine; });
  const std::string_view alikeClass = lastName(alike.target.known->name);
  if (alike.resemblance.cosine > kNotableResemblance &&
      !isOneOf(alike.resemblance.function->outline->name, {"operator", alikeClass})) {
    text +=
        fmt::format(" Resembles {}::{}.", alikeClass, alike.resemblance.function->outline->name);
  }
  std::vector<std::string_view> guesses;
  guesses.reserve(candidate.targets.size());
  for (const ScoredTarget& scored : candidate.targets)
    guesses.push_back(lastName(scored.target.known->name));
  keepFirst(guesses, kGuesses);
  return text + fmt::format(" Guesses: {}.", join(guesses, ", "));
}

std::size_t foldersInCommon(std::string_view a, std::string_view b) {
  const auto end = std::ranges::mismatch(a, b).in1;
  return std::size_t(std::count(a.begin(), end, '/'));
}

/// Adds classes that no candidate leads to: those that the host's file names, and then the nearest.
void addFurtherClasses(const Candidate& any, const Evidence& evidence, Classes& classes) {
  constexpr std::size_t kEnoughClasses = 200;
  const CatalogueFile& file = *evidence.catalogue.file(any.definition->file);
  std::vector<std::tuple<bool, std::size_t, std::size_t, const CatalogueClass*>> ranked;
  for (const CatalogueClass& known : evidence.catalogue.classes()) {
    if (known.file->role != FileRole::Own) continue;
    ranked.emplace_back(file.mentions(lastName(known.name)),
                        foldersInCommon(file.path, known.file->path), known.functions.size(),
                        &known);
  }
  std::ranges::sort(ranked, std::greater());
  for (const auto& [isNamed, folders, size, known] : ranked) {
    if (classes.size() >= kEnoughClasses) break;
    if (!contains(classes, known) && !isImpossibleTarget(*known, any.host, evidence))
      classes.push_back(known);
  }
}

std::string parameterListOf(const FunctionFacts& definition) {
  std::vector<std::string> types;
  types.reserve(definition.parameters.size());
  for (const Parameter& parameter : definition.parameters) types.push_back(parameter.type.spelling);
  return fmt::format("({})", join(types, ", "));
}

// A class whose header is excluded may still have methods elsewhere; its text must not be sent.
bool hasOwnHost(const Candidate& candidate) {
  return candidate.host != nullptr && candidate.host->file->role == FileRole::Own;
}

std::string hostTextOf(const Candidate& candidate) {
  constexpr std::size_t kHostTokens = 900;
  if (!hasOwnHost(candidate)) return "// The functions of this file.";
  return fmt::format("// {}\n{}", candidate.host->file->path,
                     withoutLayout(summarise(*candidate.host, {}, kHostTokens)));
}

}  // namespace

MoveBriefing briefMoves(std::span<const Candidate* const> candidates, const Evidence& evidence) {
  const Candidate& first = *candidates.front();
  MoveBriefing result{{.host = hostNameOf(first), .hostSource = hostTextOf(first)}};
  auto& [briefing, classes] = result;
  for (const Candidate* candidate : candidates) {
    BriefedCandidate briefed{.name = candidate->method->name,
                             .evidence = evidenceFor(*candidate, evidence),
                             .source = definitionText(*candidate->definition, evidence),
                             .parameters = parameterListOf(*candidate->definition)};
    briefed.isOverloaded =
        candidate->host != nullptr && candidate->host->membersNamed(briefed.name).size() > 1;
    for (const ScoredTarget& scored : candidate->targets) {
      const CatalogueClass* known = scored.target.known;
      if (!contains(classes, known)) classes.push_back(known);
      briefed.nearClasses.push_back(
          std::size_t(std::ranges::find(classes, known) - classes.begin()));
    }
    briefing.candidates.push_back(std::move(briefed));
  }
  const std::size_t retrieved = classes.size();
  addFurtherClasses(first, evidence, classes);
  for (const CatalogueClass* known : classes) {
    const std::string_view folder = folderOf(known->file->path);
    briefing.classes.push_back({known->name, std::string(folder.empty() ? "." : folder),
                                briefing.classes.size() < retrieved ? lineAbout(*known) : ""});
  }
  numberNamesakes(briefing.candidates);
  numberNamesakes(briefing.classes);
  return result;
}

std::string hostNameOf(const Candidate& candidate) {
  return hasOwnHost(candidate) ? candidate.host->name : candidate.definition->file;
}

}  // namespace rehome
