#include "static_checks/surroundings/unseen_callers.h"
#include <fmt/core.h>
#include <utility>
#include "index/project/unparsed_files.h"
#include "index/syntax/expressions.h"
#include "static_checks/questions.h"
#include "static_checks/surroundings/macro_variants.h"
#include "static_checks/unparsed_code.h"
#include "support/collections.h"

namespace rehome {
namespace {

/// A call in a template needs no refusal here, because the verifier sees its instantiations.
bool isInTemplate(const std::string& file, Offset offset, const Evidence& evidence) {
  return anyOf(evidence.facts.functionsAt({file, offset}), [&](const FunctionFacts* function) {
    return evidence.facts.symbol(function->symbol).traits.isTemplate;
  });
}

/// False where the tokens alone show that a word with the method's name means something else.
bool mayNameMethod(const Symbol& method, const FunctionFacts& declaration, const SourceText& text,
                   std::size_t index) {
  const bool afterDot = followsMemberAccess(text, index);
  if (afterDot && method.parent == 0) return false;
  const auto& parameters = declaration.parameters;
  switch (nameFormAt(text, index)) {
    case NameForm::CallWithoutArguments: return parameters.empty() || parameters[0].hasDefault;
    case NameForm::CallWithArguments: return !parameters.empty();
    case NameForm::MaybeFunction: return true;
    case NameForm::Other: break;
  }
  return !afterDot && !method.isInstanceMember();
}

bool definesFunction(const CatalogueFile& file, const std::string& name) {
  return anyOf(file.outline.functions,
               [&](const FunctionOutline& one) { return one.name == name; });
}

/// True for a file that may be a piece of its includer's code, and so use its objects: one without
/// an include guard, or one that is included under an #if.
bool mayContinueIncluder(const CatalogueFile& file, const Evidence& evidence) {
  return (!file.outline.isGuarded && !isCppSource(file.path)) ||
         anyOf(evidence.graph.includersOf(file),
               [](const IncludeGraph::Edge& edge) { return edge.include->isConditional; });
}

/// True if the file includes a declaration of the method, or may rely on an includer for it.
bool seesMethod(const CatalogueFile& file, const Symbol& method, const Evidence& evidence) {
  const bool namesClass = method.parent != 0 && file.mentions(evidence.symbol(method.parent).name);
  const bool mayRely =
      namesClass || (mayContinueIncluder(file, evidence) && !definesFunction(file, method.name));
  return anyOf(evidence.facts.declarationsOf(method.id), [&](const FunctionFacts* one) {
    return evidence.reach().mayInclude(file.path, one->file) ||
           (mayRely && evidence.reach().mayMeet(file.path, one->file));
  });
}

void findCallersIn(const CatalogueFile& file, const FunctionFacts& declaration,
                   const std::vector<Region>& harmless, const Evidence& evidence,
                   Refusals& refusals) {
  const Symbol& method = evidence.symbol(declaration.symbol);
  // A kernel may expand the header's macros and instantiate its templates, unseen by the verifier.
  const bool servesUnparsed =
      isEditable(file.role) && evidence.reach().mayMeetUnparsed(file.path, method.file);
  const bool sees = servesUnparsed || seesMethod(file, method, evidence);
  const bool parsed = evidence.facts.file(file.path) != nullptr;
  // A source for another platform can declare an external function for itself.
  const bool mayRedeclare = !parsed && method.parent == 0 && !method.traits.isInternal &&
                            isEditable(file.role) && isCppSource(file.path) &&
                            !definesFunction(file, method.name);
  if (!sees && !mayRedeclare && (!parsed || isCppSource(file.path))) return;
  if (!mayHaveAccess(file, method, evidence)) return;
  const SourceText& text = evidence.text(file.path);
  const auto suspect = [&](Offset offset, std::string why, std::string advice = "") {
    const auto holdsIt = [&](const Region& one) { return one.contains({file.path, offset}); };
    if (mayNameMethod(method, declaration, text, text.indexAt(offset)) && !anyOf(harmless, holdsIt))
      addOnce(refusals, {RefusalCode::CallerUnseen, file.path, text.lineOf(offset), std::move(why),
                         std::move(advice)});
  };
  for (const Token& token : text.tokens()) {
    if (!parsed && token == method.name)
      suspect(token.offset, "in a file that the compilation database does not cover");
  }
  for (const BlindSpot& spot : evidence.facts.blindSpots(file.path)) {
    if (text.tokenAt(spot.offset) != method.name) continue;
    if (spot.cause == Blindness::Inactive && sees)
      suspect(spot.offset, "in an inactive #if branch");
    if (spot.cause == Blindness::MacroBody && sees) suspect(spot.offset, "in a macro's body");
    if (spot.cause == Blindness::MacroArgument) {
      const auto macros = macrosAround(file.path, spot.offset, evidence.facts);
      suspect(
          spot.offset, "in a macro argument that this configuration discards",
          macros.empty() ? "" : adviceToEnable(text.tokenAt(macros[0]->span.begin).text, evidence));
    }
    if (spot.cause == Blindness::Unresolved && sees &&
        (servesUnparsed || !isInTemplate(file.path, spot.offset, evidence))) {
      suspect(spot.offset, "not resolved by the parse");
    }
  }
}

}  // namespace

bool mayBeCalledBack(const Symbol& method, const Evidence& evidence) {
  return anyOf(evidence.catalogue.filesMentioning(method.name), [&](const CatalogueFile* file) {
    return anyOf(evidence.facts.blindSpots(file->path), [&](const BlindSpot& spot) {
      return spot.cause == Blindness::Unresolved &&
             evidence.text(file->path).tokenAt(spot.offset) == method.name &&
             isInTemplate(file->path, spot.offset, evidence);
    });
  });
}

std::string adviceToEnable(std::string_view macro, const Evidence& evidence) {
  const auto followsAssert = [](const MacroVariant& one) {
    return contains(one.conditions, "NDEBUG") || contains(one.line.macroBody(), "assert");
  };
  // tinyxml2's assertions, for one, need TINYXML2_DEBUG, whatever NDEBUG is.
  const auto hasOwnSwitch = [](const MacroVariant& one) {
    return anyOf(one.conditions, [](std::string_view word) {
      return word != "NDEBUG" && hasSubstring(word, "DEBUG");
    });
  };
  const auto variants = variantsOfMacro(macro, evidence.catalogue, evidence.sources);
  if (macro == "assert" || (anyOf(variants, followsAssert) && !anyOf(variants, hasOwnSwitch)))
    return "Add --extra-arg=-UNDEBUG, so that the assertions are read and rewritten too.";
  return fmt::format("Give -p a second build too, in which {} is enabled.", macro);
}

Refusals unseenCallersOf(const FunctionFacts& declaration, const std::vector<Region>& harmless,
                         const Evidence& evidence) {
  const Symbol& method = evidence.symbol(declaration.symbol);
  Refusals refusals;
  for (const UnparsedMention& mention : unparsedMentionsOf(method, evidence.reach()))
    refusals.push_back(refusalFor(mention));
  for (const CatalogueFile* file : evidence.catalogue.filesMentioning(method.name))
    findCallersIn(*file, declaration, harmless, evidence, refusals);
  return refusals;
}

}  // namespace rehome
