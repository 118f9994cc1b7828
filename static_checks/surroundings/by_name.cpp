#include "static_checks/surroundings/by_name.h"

#include <fmt/core.h>

#include <algorithm>

#include "index/syntax/declarations.h"
#include "index/syntax/expressions.h"
#include "index/syntax/quoted_names.h"
#include "index/syntax/written_name.h"
#include "static_checks/questions.h"
#include "static_checks/surroundings/decorations.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

/// The label above a member if it is more than an access, such as `private slots:`.
std::string specialLabelAbove(const Symbol& member, const Evidence& evidence) {
  const ClassFacts* owner = evidence.facts.classFacts(member.parent);
  if (owner == nullptr || evidence.symbol(member.parent).file != member.file) return "";
  const SourceText& text = evidence.text(member.file);
  const TokenRange label = accessLabelAbove(text, text.indexAt(member.offset));
  if (label.empty() || isPlainAccessLabel(text, label)) return "";
  return std::string(text.slice(TokenView(text).spanOf(label)));
}

bool isInFunctionBody(const Place& place, const Evidence& evidence) {
  return anyOf(evidence.facts.functionsAt(place), [&](const FunctionFacts* function) {
    return function->body.contains(place.offset);
  });
}

/// The mentions of a name that no parse resolved. In a file that none read, that is all of them.
std::vector<BlindSpot> unresolvedMentions(const std::string& name, const std::string& file,
                                          const Evidence& evidence) {
  const SourceText& text = evidence.text(file);
  std::vector<BlindSpot> spots = evidence.facts.blindSpots(file);
  std::erase_if(spots, [&](const BlindSpot& spot) { return text.tokenAt(spot.offset) != name; });
  if (evidence.facts.file(file) != nullptr) return spots;
  for (const Token& token : text.tokens()) {
    if (token == name) spots.push_back({token.offset});
  }
  return spots;
}

/// For a file that no parse read: false for `&Cart::size`, and where there is no template.
bool mayBeDependent(const SourceText& text, std::size_t name, const Evidence& evidence) {
  const auto scopes = writtenNameAt(text, name).scopes;
  return contains(text.tokens(), "template") &&
         (scopes.empty() || evidence.catalogue.classesNamed(scopes.back()).empty());
}

/// `Q_PROPERTY(int size READ size)` in the member's class or a derived one, a tool's own macro of
/// that sort, or one of Qt's that can name a member of any class.
std::string whyListedInMacro(const Symbol& member, const Evidence& evidence) {
  const auto isInItsClass = [&](const Place& place) {
    return !isInFunctionBody(place, evidence) &&
           anyOf(evidence.facts.classes(), [&](const ClassFacts* one) {
             return one->extent.contains(place.offset) &&
                    evidence.symbol(one->symbol).file == place.file &&
                    evidence.facts.isSameOrDerived(one->symbol, member.parent);
           });
  };
  for (const CatalogueFile* file : evidence.catalogue.filesMentioning(member.name)) {
    const FileFacts* facts = evidence.facts.file(file->path);
    if (facts == nullptr && !file->mentions("Q_OBJECT") && !file->mentions("Q_GADGET")) continue;
    const SourceText& text = evidence.text(file->path);
    for (const BlindSpot& spot : unresolvedMentions(member.name, file->path, evidence)) {
      const std::string_view macro = outermostCalleeAround(text, text.indexAt(spot.offset));
      const bool isListed =
          isOneOf(macro, {"Q_PRIVATE_SLOT", "Q_PRIVATE_PROPERTY"}) ||
          (macro == "Q_PROPERTY" && facts == nullptr &&
           evidence.graph.reaches(file->path, member.file)) ||
          (spot.cause == Blindness::MacroArgument && isInItsClass({file->path, spot.offset}));
      if (isListed)
        return fmt::format("{} at {}:{} names it", macro, file->path, text.lineOf(spot.offset));
    }
  }
  return "";
}

}  // namespace

std::string whyRegisteredByName(const Symbol& symbol, const Evidence& evidence) {
  if (const std::string label = specialLabelAbove(symbol, evidence); !label.empty())
    return fmt::format("it is declared under `{}`, where it is found by its name", label);
  for (const Decoration& one : decorationsOf(symbol.id, evidence)) {
    if (one.hasAny({Trait::Annotates, Trait::EntryPoint}))
      return fmt::format("it is marked with {}, so it may be found by its name", one.name);
  }
  return symbol.parent != 0 ? whyListedInMacro(symbol, evidence) : "";
}

std::string whyNamedByString(const Symbol& function, const Evidence& evidence) {
  const FunctionFacts* definition = evidence.facts.definitionOf(function.id);
  for (const CatalogueFile& file : evidence.catalogue.files()) {
    if (!std::ranges::binary_search(file.outline.quotedNames, function.name)) continue;
    const SourceText& text = evidence.text(file.path);
    for (const Token& token : text.tokens()) {
      const std::string name = nameQuotedBy(token);
      if (name.empty() || !endsWithName(function.qualifiedName(), name)) continue;
      // A function that spells its own name, as for a log, does not call itself by it.
      if (definition != nullptr && definition->file == file.path &&
          definition->body.contains(token.offset))
        continue;
      return fmt::format("the string {} at {}:{} may name it", token.text, file.path,
                         text.lineOf(token.offset));
    }
  }
  return "";
}

std::vector<Place> memberDetectionsOf(const std::string& name, const Evidence& evidence) {
  std::vector<Place> places;
  for (const CatalogueFile* file : evidence.catalogue.filesMentioning(name)) {
    const SourceText& text = evidence.text(file->path);
    const bool isParsed = evidence.facts.file(file->path) != nullptr;
    for (const BlindSpot& spot : unresolvedMentions(name, file->path, evidence)) {
      const Place place{file->path, spot.offset};
      const std::size_t index = text.indexAt(spot.offset);
      // A macro such as HAS_MEMBER(name) may expand to such a test.
      const bool isGenerated = spot.cause == Blindness::MacroArgument &&
                               isWholeArgument(text, index) && !isInFunctionBody(place, evidence);
      if (isGenerated ||
          (isMemberDetection(text, index) && (isParsed || mayBeDependent(text, index, evidence))))
        places.push_back(place);
    }
  }
  return places;
}

std::vector<Place> callDetectionsOf(const std::string& name, const Evidence& evidence) {
  std::vector<Place> places;
  for (const CatalogueFile* file : evidence.catalogue.filesMentioning(name)) {
    const SourceText& text = evidence.text(file->path);
    for (const BlindSpot& spot : unresolvedMentions(name, file->path, evidence)) {
      if (isCallDetection(text, text.indexAt(spot.offset)))
        places.push_back({file->path, spot.offset});
    }
  }
  return places;
}

bool isFoundByTheLanguage(std::string_view name) {
  return isOneOf(
      name, {"begin", "end", "cbegin", "cend", "rbegin", "rend", "swap", "iter_swap", "iter_move",
             "await_ready", "await_suspend", "await_resume", "await_transform"});
}

bool isFoundByRanges(std::string_view name, const Symbol& owner, const Evidence& evidence) {
  return isOneOf(name, {"size", "empty", "data"}) &&
         !membersNamed(owner.id, "begin", evidence.facts).empty();
}

}  // namespace rehome
