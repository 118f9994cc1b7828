#include "index/syntax/expressions.h"
#include "index/syntax/written_name.h"
#include "static_checks/move/checks/checks.h"
#include "static_checks/questions.h"
#include "static_checks/unparsed_code.h"
#include "support/collections.h"
#include "support/names.h"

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

void checkCallersIn(const CatalogueFile& file, const Move& move, const Evidence& evidence,
                    MoveVerdict& verdict) {
  const Symbol& method = *move.asked.method;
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
  const auto suspect = [&](Offset offset, std::string why) {
    if (mayNameMethod(move, text, text.indexAt(offset)))
      verdict.refuse(RefusalCode::CallerUnseen, file.path, text.lineOf(offset), std::move(why));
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
    if (spot.cause == Blindness::MacroArgument)
      suspect(spot.offset, "in a macro argument that this configuration discards");
    if (spot.cause == Blindness::Unresolved && sees &&
        (servesUnparsed || !isInTemplate(file.path, spot.offset, evidence))) {
      suspect(spot.offset, "not resolved by the parse");
    }
  }
}

/// True if no parse shows what the token means.
bool isUnseen(const std::string& file, const Token& token, const Evidence& evidence) {
  return evidence.facts.file(file) == nullptr ||
         anyOf(evidence.facts.blindSpots(file), [&](const BlindSpot& spot) {
           return spot.offset == token.offset && spot.cause != Blindness::Unresolved;
         });
}

/// In the methods of the target and of its heirs, the new member hides every outer function of its
/// name. A forwarder does not help there.
void checkUnseenHiding(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  const std::string& name = move.asked.name;
  const CatalogueClass* target = evidence.catalogued(*move.asked.target);
  if (target == nullptr || target->member(name) != nullptr) return;
  for (const CatalogueFunction* user : evidence.catalogue.functionsMentioning(name)) {
    const CatalogueClass* owner = user->owner;
    if (owner == nullptr || owner->member(name) != nullptr ||
        (!isWithinScope(owner->name, target->name) && !owner->derivesFrom(*target)))
      continue;
    const SourceText& text = evidence.text(user->file->path);
    for (const Token& token : text.tokensIn(user->outline->body)) {
      if (token != name || !isUnseen(user->file->path, token, evidence)) continue;
      const WrittenName written = writtenNameAtOffset(text, token.offset);
      if (!written.access && !written.isQualified())
        verdict.refuse(RefusalCode::Hides, user->file->path, text.lineOf(token.offset), name);
    }
  }
  // The free function that moves is the one that unparsed code calls.
  if (move.asked.method->parent == 0 && name == move.asked.method->name) return;
  const auto namingTarget =
      unparsedMentionsOf(move.asked.target->name, target->file->path, evidence.reach());
  for (const UnparsedMention& use :
       unparsedMentionsOf(name, target->file->path, evidence.reach())) {
    const auto isInSameFile = [&](const UnparsedMention& other) { return other.file == use.file; };
    if (use.line != 0 && use.isUnqualified && anyOf(namingTarget, isInSameFile))
      verdict.refuse(RefusalCode::Hides, use.file, use.line, name);
  }
}

/// A caller that does not see a template's body links against an explicit instantiation. That stays
/// with the forwarder, so nothing would provide the new method's.
void checkInstantiatedElsewhere(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  const Symbol& method = *move.asked.method;
  const std::string& body = move.found.definition->file;
  const auto lacksBody = [&](const Reference& call) {
    const std::string& caller = call.from->file;
    return (isCppSource(caller) || isCppSource(body)) &&
           !evidence.reach().includersOf(body).contains(caller);
  };
  if (method.traits.isTemplate && anyOf(evidence.facts.referencesTo(method.id), lacksBody))
    verdict.refuse(RefusalCode::Template, method.file, method.line, method.qualifiedName());
}

}  // namespace

void checkUnseenCallers(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  checkUnseenHiding(move, evidence, verdict);
  if (move.keepsForwarder()) return checkInstantiatedElsewhere(move, evidence, verdict);
  const Symbol& method = *move.asked.method;
  for (const UnparsedMention& mention : unparsedMentionsOf(method, evidence.reach()))
    verdict.refusals.push_back(refusalFor(mention));
  for (const CatalogueFile* file : evidence.catalogue.filesMentioning(method.name))
    checkCallersIn(*file, move, evidence, verdict);
}

}  // namespace rehome
