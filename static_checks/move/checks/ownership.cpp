#include <fmt/core.h>

#include "index/syntax/declaration_parts.h"
#include "index/syntax/expressions.h"
#include "static_checks/move/checks/checks.h"
#include "static_checks/move/dependencies.h"
#include "static_checks/move/moved_fields.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

bool copiesOrMoves(const Symbol& member, const Symbol& owner) {
  const bool isSpecial = member.kind == SymbolKind::Constructor || member.name == "operator=";
  return isSpecial && member.parameterTypes.size() == 1 &&
         anyOf(lex(member.parameterTypes[0]), [&](const Token& token) {
           return token == owner.name &&
                  isOneOf(trim(member.parameterTypes[0].substr(token.end())), {"", "&", "&&"});
         });
}

/// "default" or "delete", if the function is declared so.
std::string_view givenBodyOf(SymbolId function, const Evidence& evidence) {
  for (const FunctionFacts* part : evidence.facts.declarationsOf(function)) {
    const SourceText& text = evidence.text(part->file);
    const std::string_view body = defaultOrDeleteAfter(text, text.indexAt(part->nameOffset));
    if (!body.empty()) return body;
  }
  return "";
}

class OwnershipCheck {
 public:
  OwnershipCheck(const Move& move, const Symbol& targetField, const Evidence& evidence,
                 MoveVerdict& verdict)
      : move_(move),
        host_(*move.asked.host),
        target_(*move.asked.target),
        targetField_(targetField),
        evidence_(evidence),
        facts_(evidence.facts),
        verdict_(verdict) {}

  void run() {
    if (facts_.classFacts(host_.id) == nullptr || facts_.classFacts(target_.id) == nullptr)
      return refuse(targetField_, "a macro writes one of the classes");
    if (targetField_.type.holding != Holding::Value) checkAllocation();
    checkUsesOfTargetField();
    checkCopying(host_);
    if (targetField_.type.holding == Holding::Value) checkCopying(target_);
    checkLayout();
  }

 private:
  void refuse(const std::string& file, std::uint32_t line, const std::string& cause) {
    verdict_.refuse(
        RefusalCode::FieldStays, file, line,
        fmt::format("no field can move into {}, because {}", targetField_.qualifiedName(), cause));
  }

  void refuse(const Symbol& place, const std::string& cause) {
    refuse(place.file, place.line, cause);
  }

  void refuse(const std::string& file, Span span, const std::string& cause) {
    refuse(file, evidence_.text(file).lineOf(span.begin), cause);
  }

  bool allocates(const std::string& file, Span span) const {
    const auto tokens = evidence_.text(file).tokensIn(span);
    return (contains(tokens, "new") || contains(tokens, "make_unique")) && !contains(tokens, "?") &&
           !contains(tokens, "nothrow");
  }

  void checkAllocation() {
    const bool isUnique = targetField_.type.holding == Holding::SmartPointer &&
                          hasSubstring(targetField_.type.spelling, "unique_ptr");
    const auto references = facts_.referencesTo(targetField_.id);
    const bool isDeleted =
        targetField_.type.holding == Holding::Pointer &&
        anyOf(references, [&](const Reference& one) {
          return facts_.symbol(one.from->symbol).kind == SymbolKind::Destructor &&
                 evidence_.text(one.from->file).tokenBefore(one.use->begin) == "delete";
        });
    const auto& declarations = facts_.declarationsOf(targetField_.id);
    const bool hasDefault =
        !declarations.empty() && allocates(targetField_.file, declarations.front()->extent);
    const auto makesItsOwn = [&](const FunctionFacts* constructor) {
      for (const Reference& reference : references) {
        const auto initialiser =
            reference.from == constructor ? initialiserAt(reference, evidence_) : std::nullopt;
        if (initialiser) return allocates(constructor->file, initialiser->arguments);
      }
      return hasDefault;
    };
    const auto constructors = constructorsOf(host_, evidence_);
    if ((!isUnique && !isDeleted) || (constructors.empty() && !hasDefault) ||
        !allOf(constructors, makesItsOwn))
      return refuse(targetField_,
                    fmt::format("a {} may share its {}, or have none", host_.name, target_.name));
    const auto& members = facts_.classFacts(host_.id)->members;
    const bool hasDestructor = anyOf(
        members, [&](SymbolId id) { return facts_.symbol(id).kind == SymbolKind::Destructor; });
    const bool declaresMove = anyOf(members, [&](SymbolId id) {
      return copiesOrMoves(facts_.symbol(id), host_) && givenBodyOf(id, evidence_) == "default";
    });
    if (isUnique && (!hasDestructor || declaresMove))
      verdict_.assume(fmt::format("no {} is used after it has been moved from", host_.name));
  }

  void checkUsesOfTargetField() {
    bool isCopiedOut = false;
    for (const Reference& reference : facts_.referencesTo(targetField_.id)) {
      const Use& use = *reference.use;
      const bool ends = facts_.symbol(reference.from->symbol).kind == SymbolKind::Destructor;
      const bool assigns = evidence_.text(reference.from->file).tokenAt(use.name.end) == "=";
      if (initialiserAt(reference, evidence_) || ends || use.role == Role::NullTest ||
          (use.role == Role::MemberAccess && !assigns))
        continue;
      isCopiedOut = true;
      if (use.traits.mutates || use.traits.mutatesPointee)
        refuse(reference.from->file, use.name, "it may be replaced as a whole here");
    }
    if (const auto unseen = unseenUseOf(targetField_, targetField_.name, {}, evidence_))
      refuse(unseen->file, unseen->span, "this may be a use that no parse resolves");
    // `return *this` is harmless unless some code could go on with `target.self() = other`.
    const bool isEverOverwritten = anyOf(facts_.functions(), [&](const FunctionFacts* code) {
      return contains(code->overwrites, target_.id) && !contains(code->overwrites, host_.id);
    });
    for (const FunctionFacts* code : facts_.functions()) {
      if (isCopiedOut && mayInitialiseFromTarget(*code))
        refuse(code->file, code->line, "it may start as a copy of another host's");
      for (const Use& use : code->uses) {
        if (code->owner != target_.id || use.subject != Subject::This ||
            use.role == Role::MemberAccess)
          continue;
        const SourceText& text = evidence_.text(code->file);
        const bool isReturned = text.tokenBefore(use.outer.begin) == "return";
        if (use.traits.mutatesPointee && (!isReturned || isEverOverwritten))
          refuse(code->file, use.name, "it may be replaced as a whole here");
      }
    }
  }

  /// True for a constructor of the host, or the field's own initialiser, that has an existing
  /// target at hand.
  bool mayInitialiseFromTarget(const FunctionFacts& code) const {
    const bool constructs =
        code.owner == host_.id && facts_.symbol(code.symbol).kind == SymbolKind::Constructor;
    if (!constructs && code.symbol != targetField_.id) return false;
    const auto takesTarget = [&](const Parameter& one) { return one.type.classId == target_.id; };
    const auto givesTarget = [&](const Use& use) {
      const Symbol& used = facts_.symbol(use.symbol);
      const bool isOwn = used.id == targetField_.id && use.receiver != Receiver::Object;
      return !isOwn && !code.body.contains(use.name) && used.kind != SymbolKind::Alias &&
             used.type.classId == target_.id;
    };
    return anyOf(code.parameters, takesTarget) || anyOf(code.uses, givesTarget);
  }

  /// A hand-written copy would miss the moved field, and a defaulted comparison would gain or lose
  /// it.
  void checkCopying(const Symbol& owner) {
    for (const SymbolId id : facts_.classFacts(owner.id)->members) {
      const Symbol& member = facts_.symbol(id);
      if (copiesOrMoves(member, owner) && givenBodyOf(id, evidence_).empty())
        refuse(member, owner.name + " copies its fields by hand");
    }
    for (const FunctionFacts* code : facts_.functions()) {
      const Symbol& function = facts_.symbol(code->symbol);
      if (isOneOf(function.name, {"operator==", "operator<=>"}) && !code->parameters.empty() &&
          code->parameters.front().type.classId == owner.id &&
          givenBodyOf(function.id, evidence_) == "default")
        refuse(function, owner.name + " compares all of its fields");
    }
  }

  void checkLayout() {
    const bool isAggregate = allOf(facts_.classFacts(host_.id)->members, [&](SymbolId id) {
      const Symbol& member = facts_.symbol(id);
      return member.kind != SymbolKind::Constructor &&
             (member.kind != SymbolKind::Field || member.access == Access::Public);
    });
    if (isAggregate)
      refuse(host_, host_.name + " is an aggregate, whose fields are set by their order");
    for (const Symbol* owner : {&host_, &target_}) {
      for (const LayoutUse& use : facts_.layoutUsesOf(owner->id)) {
        // The field goes last and has an initialiser, so `Point{1, 2}` keeps its meaning.
        if (use.kind != LayoutUse::Kind::Aggregate)
          refuse(use.file, use.line, "this depends on the layout of " + owner->name);
      }
      checkUnparsedQueries(*owner);
    }
  }

  /// An inactive branch, or a file that is not built, leaves no facts.
  void checkUnparsedQueries(const Symbol& owner) {
    for (const CatalogueFile* file : evidence_.catalogue.filesMentioning(owner.name)) {
      const SourceText& text = evidence_.text(file->path);
      for (const TokenRange query : layoutQueriesIn(text)) {
        const auto inside = TokenView(text).in(query);
        if (contains(inside, owner.name) || contains(inside, targetField_.name) ||
            (contains(inside, "this") && isOwnFile(owner, *file)))
          refuse(file->path, text[query.begin].span(),
                 "this depends on the layout of " + owner.name);
      }
    }
  }

  bool isOwnFile(const Symbol& owner, const CatalogueFile& file) const {
    const CatalogueClass* known = evidence_.catalogued(owner);
    return known == nullptr || contains(known->files(), file.path);
  }

  const Move& move_;
  const Symbol& host_;
  const Symbol& target_;
  const Symbol& targetField_;
  const Evidence& evidence_;
  const FactBase& facts_;
  MoveVerdict& verdict_;
};

}  // namespace

std::vector<const FunctionFacts*> constructorsOf(const Symbol& owner, const Evidence& evidence) {
  std::vector<const FunctionFacts*> constructors;
  for (const SymbolId id : evidence.facts.classFacts(owner.id)->members) {
    const Symbol& member = evidence.symbol(id);
    const auto& declarations = evidence.facts.declarationsOf(id);
    if (member.kind != SymbolKind::Constructor || copiesOrMoves(member, owner) ||
        declarations.empty() || givenBodyOf(id, evidence) == "delete")
      continue;
    const FunctionFacts* body = evidence.facts.definitionOf(id);
    const bool delegates = body != nullptr && anyOf(body->uses, [&](const Use& use) {
                             return use.symbol == owner.id && use.name.begin > body->nameOffset &&
                                    use.name.end < body->body.begin &&
                                    evidence.text(body->file).tokenBefore(use.name.begin) == ":";
                           });
    if (!delegates) constructors.push_back(body != nullptr ? body : declarations.front());
  }
  return constructors;
}

void checkOwnership(const Move& move, const Symbol& targetField, const Evidence& evidence,
                    MoveVerdict& verdict) {
  OwnershipCheck(move, targetField, evidence, verdict).run();
}

}  // namespace rehome
