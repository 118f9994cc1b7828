#include "static_checks/surroundings/unseen_callers.h"
#include "index/syntax/declarations.h"
#include "index/syntax/expressions.h"
#include "index/syntax/written_name.h"
#include "static_checks/move/checks/checks.h"
#include "static_checks/move/hierarchy.h"
#include "static_checks/questions.h"
#include "static_checks/unparsed_code.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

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

/// A free function may take over any unqualified call of its name, and no parse shows those of
/// another configuration.
void checkUnseenOverloading(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  const std::string& name = move.asked.name;
  for (const CatalogueFunction* user : evidence.catalogue.functionsMentioning(name)) {
    const std::string& file = user->file->path;
    if ((user->owner != nullptr && user->owner->member(name) != nullptr) ||
        !evidence.reach().mayInclude(file, move.asked.target->file) ||
        move.asked.method->parent == 0)
      continue;
    const SourceText& text = evidence.text(file);
    for (const Token& token : text.tokensIn(user->outline->body)) {
      if (token == name && isUnseen(file, token, evidence) &&
          !isMemberOrQualifiedAt(text, text.indexAt(token.offset)))
        verdict.refuse(RefusalCode::Hides, file, text.lineOf(token.offset), name);
    }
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
    verdict.refuse(RefusalCode::Template, method.file, method.line,
                   method.qualifiedName() + " is instantiated in another file");
}

}  // namespace

void checkUnseenCallers(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  move.isToNamespace() ? checkUnseenOverloading(move, evidence, verdict)
                       : checkUnseenHiding(move, evidence, verdict);
  if (move.keepsForwarder()) return checkInstantiatedElsewhere(move, evidence, verdict);
  const Symbol& method = *move.asked.method;
  // An inherited method serves every call that it did, unless an overload stays and hides it.
  if (move.staysInHierarchy() && movesUp(move, evidence.facts) && move.asked.name == method.name &&
      membersNamed(method.parent, method.name, evidence.facts).size() == 1)
    return;
  std::vector<Region> harmless;
  for (const Move& caller : move.group->moves) {
    if (caller.decided.hasRoute && caller.callsUnchanged(move))
      harmless.push_back({caller.found.definition->file, caller.found.definition->body});
  }
  for (const Refusal& refusal : unseenCallersOf(*move.found.declaration, harmless, evidence))
    addOnce(verdict.refusals, refusal);
}

}  // namespace rehome
