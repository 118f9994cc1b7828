#include "index/syntax/expressions.h"
#include "static_checks/move/checks/checks.h"
#include "static_checks/questions.h"
#include "support/collections.h"

namespace rehome {
namespace {

/// A call in a template needs no refusal here, because the verifier sees its instantiations.
bool isInTemplate(const std::string& file, Offset offset, const Evidence& evidence) {
  return anyOf(evidence.facts.functions(), [&](const FunctionFacts* function) {
    return function->extent.contains(offset) && function->file == file &&
           evidence.facts.symbol(function->symbol).traits.isTemplate;
  });
}

/// False where the tokens alone show that a word with the method's name means something else.
bool mayNameMethod(const Move& move, const SourceText& text, std::size_t index) {
  const bool afterDot = followsMemberAccess(text, index);
  if (afterDot && move.asked.method->parent == 0) return false;
  const auto& parameters = move.found.declaration->parameters;
  switch (nameFormAt(text, index)) {
    case NameForm::CallWithoutArguments: return parameters.empty() || parameters[0].hasDefault;
    case NameForm::CallWithArguments: return !parameters.empty();
    case NameForm::MaybeFunction: return true;
    case NameForm::Other: break;
  }
  return !afterDot && !move.asked.method->isInstanceMember();
}

}  // namespace

void checkUnseenCallers(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  if (move.keepsForwarder()) return;
  const std::string& name = move.asked.method->name;
  for (const std::string& file : evidence.catalogue.skipped()) {
    if (const std::uint32_t line = evidence.sources.lineMentioning(file, name))
      verdict.refuse(RefusalCode::CallerUnseen, file, line, "in a file that cannot be analysed");
  }
  for (const CatalogueFile* file : evidence.catalogue.filesMentioning(name)) {
    const bool seesMethod = anyOf(
        evidence.facts.declarationsOf(move.asked.method->id),
        [&](const FunctionFacts* one) { return evidence.graph.reaches(file->path, one->file); });
    const bool parsed = evidence.facts.file(file->path) != nullptr;
    if (!seesMethod && (!parsed || isCppSource(file->path))) continue;
    if (!mayHaveAccess(*file, *move.asked.method, evidence)) continue;
    const SourceText& text = evidence.text(file->path);
    const auto suspect = [&](Offset offset, std::string why) {
      if (mayNameMethod(move, text, text.indexAt(offset)))
        verdict.refuse(RefusalCode::CallerUnseen, file->path, text.lineOf(offset), std::move(why));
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
