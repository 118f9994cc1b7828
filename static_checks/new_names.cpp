#include "static_checks/new_names.h"

#include <fmt/core.h>

#include "static_checks/surroundings/by_name.h"
#include "static_checks/surroundings/macro_variants.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome {

std::optional<Refusal> whyNameIsMacro(const std::string& name, const std::string& file,
                                      const Evidence& evidence) {
  for (const MacroVariant& macro : variantsOfMacro(name, evidence.catalogue, evidence.sources)) {
    if (evidence.reach().mayMeet(macro.file, file))
      return refusalAt(RefusalCode::NameInUse, {macro.file, macro.line.span().begin},
                       evidence.sources, fmt::format("`{}` is a macro here", name));
  }
  return std::nullopt;
}

std::optional<Refusal> whyNameIsTaken(const std::string& name, const FunctionFacts& function,
                                      const Evidence& evidence) {
  const SourceText& text = evidence.text(function.file);
  const auto taken = [&](std::string_view by) {
    return Refusal{RefusalCode::NameInUse, function.file, function.line,
                   fmt::format("`{}` is already {}", name, by)};
  };
  const auto places = text.placesOf(name);
  if (anyOf(places, [&](Offset place) { return function.extent.contains(place); }))
    return taken("used in this function");
  if (const CatalogueClass* owner = evidence.catalogued(evidence.symbol(function.owner))) {
    const auto has = [&](const CatalogueClass* one) { return one->member(name) != nullptr; };
    if (has(owner) || anyOf(owner->ancestors(), has) || lastName(owner->name) == name)
      return taken("a member of " + owner->name);
  }
  const ClassFacts* facts = evidence.facts.classFacts(function.owner);
  if (facts != nullptr &&
      anyOf(facts->inherited, [&](const InheritedMember& one) { return one.name == name; }))
    return taken("a member of a base class");
  for (const Symbol* one : evidence.facts.symbolsNamed(name)) {
    if (one->parent == 0 &&
        (one->kind == SymbolKind::Macro || isWithinScope(function.enclosingNamespace, one->scope)))
      return taken(fmt::format("declared at {}:{}", one->file, one->line));
  }
  // A header's function must be the only one of its name in the whole program.
  const auto isNamesake = [&](const CatalogueFunction& one) {
    return one.name == qualify(function.enclosingNamespace, name);
  };
  if (isHeader(function.file) && function.owner == 0 && evidence.catalogue.namesakes(name) > 0 &&
      anyOf(evidence.catalogue.functions(), isNamesake))
    return taken("a function in another file");
  if (!places.empty() &&
      anyOf(evidence.facts.file(function.file)->blindSpots,
            [&](const BlindSpot& spot) { return text.tokenAt(spot.offset) == name; }))
    return taken("used in code that the parse does not resolve");
  const auto detections =
      function.owner != 0 ? memberDetectionsOf(name, evidence) : callDetectionsOf(name, evidence);
  if (!detections.empty()) return taken("looked for by a template in " + detections.front().file);
  return whyNameIsMacro(name, function.file, evidence);
}

std::optional<Refusal> whyHeaderCannotTake(const std::string& name, const std::string& header,
                                           const Evidence& evidence) {
  // A namesake anywhere in the program could break the one-definition rule, even in a file that
  // does not include the header.
  const bool isDefinedSomewhere =
      evidence.catalogue.namesakes(name) > 0 || !evidence.catalogue.classesNamed(name).empty();
  for (const CatalogueFile* file : evidence.catalogue.filesMentioning(name)) {
    if (isDefinedSomewhere || evidence.reach().mayInclude(file->path, header))
      return Refusal{RefusalCode::NameInUse, file->path,
                     evidence.sources.lineMentioning(file->path, name),
                     fmt::format("`{}` is already used here", name)};
  }
  return std::nullopt;
}

}  // namespace rehome
