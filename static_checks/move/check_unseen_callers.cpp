#include "static_checks/move/checks.h"
#include "static_checks/questions.h"
#include "support/collections.h"

namespace rehome {
namespace {

/// Verification follows a template into its instantiations.
bool isInTemplate(const std::string& file, Offset offset, const Evidence& evidence) {
  return anyOf(evidence.facts.functions(), [&](const FunctionFacts* function) {
    return function->extent.contains(offset) && function->file == file &&
           evidence.facts.symbol(function->symbol).traits.isTemplate;
  });
}

/// False where the text alone shows that it is something else.
bool mayNameMethod(const Move& move, const SourceText& text, std::size_t index) {
  const bool afterDot = isOneOf(text[index - 1].text, {".", "->"});
  if (afterDot && move.method->parent == 0) return false;
  if (text[index + 1] != "(") {
    const bool calledInParentheses = text[index + 1] == ")" && text[index + 2] == "(";
    return calledInParentheses || text[index + 1] == "<" || text[index - 1] == "::" ||
           text[index - 1] == "&" || (!afterDot && !move.method->isInstanceMember());
  }
  const auto& parameters = move.declaration->parameters;
  const bool noArguments = text[index + 2] == ")";
  return noArguments ? parameters.empty() || parameters[0].hasDefault : !parameters.empty();
}

}  // namespace

void checkUnseenCallers(Move& move, const Evidence& evidence) {
  const std::string& name = move.method->name;
  for (const std::string& file : evidence.catalogue.skipped()) {
    if (const std::uint32_t line = evidence.sources.lineMentioning(file, name))
      move.refuse(RefusalCode::CallerUnseen, file, line, "in a file that cannot be analysed");
  }
  for (const CatalogueFile* file : evidence.catalogue.filesMentioning(name)) {
    const bool seesMethod = anyOf(
        evidence.facts.declarationsOf(move.method->id),
        [&](const FunctionFacts* one) { return evidence.graph.reaches(file->path, one->file); });
    const bool parsed = evidence.facts.file(file->path) != nullptr;
    if (!seesMethod && (!parsed || isCppSource(file->path))) continue;
    if (!mayHaveAccess(*file, *move.method, evidence)) continue;
    const SourceText& text = evidence.text(file->path);
    const auto suspect = [&](Offset offset, std::string why) {
      if (mayNameMethod(move, text, text.indexAt(offset)))
        move.refuse(RefusalCode::CallerUnseen, file->path, text.lineOf(offset), std::move(why));
    };
    for (const Token& token : text.tokens()) {
      if (!parsed && token == name)
        suspect(token.offset, "in a file that the compilation database does not cover");
    }
    for (const BlindSpot& spot : evidence.facts.blindSpots(file->path)) {
      if (text.tokenAt(spot.offset) != name) continue;
      if (spot.cause == Blindness::Inactive && seesMethod)
        suspect(spot.offset, "in an inactive #if branch");
      if (spot.cause == Blindness::MacroBody && seesMethod)
        suspect(spot.offset, "in a macro's body");
      if (spot.cause == Blindness::MacroArgument)
        suspect(spot.offset, "in a macro argument that this configuration discards");
      if (spot.cause == Blindness::Unresolved && seesMethod &&
          !isInTemplate(file->path, spot.offset, evidence)) {
        suspect(spot.offset, "not resolved by the parse");
      }
    }
  }
}

}  // namespace rehome
