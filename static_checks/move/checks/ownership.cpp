#include <fmt/core.h>

#include <functional>
#include <set>
#include <utility>

#include "index/catalogue/outline.h"
#include "index/syntax/declaration_parts.h"
#include "index/syntax/expressions.h"
#include "static_checks/move/checks/checks.h"
#include "static_checks/move/dependencies.h"
#include "static_checks/move/moved_fields.h"
#include "static_checks/questions.h"
#include "static_checks/surroundings/macro_variants.h"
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

/// A `this` that no `->` follows, or a call of `operator=` by its name.
bool isWholeThis(const Token& token, const SourceText& text) {
  const Token& next = text.tokenAt(token.end());
  return (token == "this" && next != "->") || (token == "operator" && next == "=");
}

class OwnershipCheck {
 public:
  OwnershipCheck(const Move& move, const Symbol& targetField, const Evidence& evidence,
                 MoveVerdict& verdict)
      : host_(*move.asked.host),
        target_(*move.asked.target),
        targetField_(targetField),
        evidence_(evidence),
        facts_(evidence.facts),
        verdict_(verdict) {}

  void run() {
    if (facts_.classFacts(host_.id) == nullptr || facts_.classFacts(target_.id) == nullptr)
      return refuse(targetField_, "a macro writes one of the classes");
    if (targetField_.type.holding != Holding::Value) checkAllocation();
    checkIdentity();
    checkCopying(host_);
    if (targetField_.type.holding == Holding::Value) checkCopying(target_);
    checkLayout();
  }

  /// A new class has no objects or users yet, so only the host's can notice.
  bool runForNewTarget() {
    checkComparison(host_);
    // The bytes of an object that is not plain data mean nothing, so its address is only handed on.
    const auto isHarmless = [&](const LayoutUse& use) {
      const bool mayServeBytes =
          use.kind == LayoutUse::Kind::Address || use.kind == LayoutUse::Kind::IdlePacking;
      return use.kind == LayoutUse::Kind::Global || use.kind == LayoutUse::Kind::Size ||
             (mayServeBytes && !host_.traits.isPlainData);
    };
    const std::vector<LayoutUse> uses = facts_.layoutUsesOf(host_.id);
    if (const LayoutUse* use = findIf(uses, std::not_fn(isHarmless))) refuseUse(*use, host_);
    bool asksSize =
        anyOf(uses, [](const LayoutUse& use) { return use.kind == LayoutUse::Kind::Size; });
    asksSize |= !membersNamed(host_.id, "operator new", facts_).empty();
    for (const Place& query : writtenQueriesOf(host_)) {
      const bool isSize = evidence_.text(query.file).tokenAt(query.offset) == "sizeof";
      asksSize |= isSize;
      if (!isSize && allOf(uses, isHarmless)) refuseQuery(query, host_);
    }
    return asksSize;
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

  void refuseUse(const LayoutUse& use, const Symbol& owner) {
    const bool isCast = use.kind == LayoutUse::Kind::Cast || use.kind == LayoutUse::Kind::Address;
    refuse(
        use.file, use.line,
        fmt::format("this depends on the layout of {}{}", owner.name,
                    isCast ? ": through a `void*` or another type, code can read its bytes" : ""));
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

  /// The moved field has to stay with its host. So no code may replace the target, and a copy of
  /// one host's target must not become another's.
  void checkIdentity() {
    checkUsesOfTargetField();
    for (const FunctionFacts* code : facts_.functions()) checkUsesOfThis(*code);
    for (const CatalogueClass* part : classesOfTarget()) {
      for (const CatalogueFunction* method : part->functions) checkUnreadUsesOfThis(*method);
    }
    if (!mayBeCopiedOut_) return;
    for (const FunctionFacts* code : facts_.functions()) {
      if (code->traits.dropsConst && contains(code->overwrites, target_.id) &&
          !contains(code->overwrites, host_.id))
        refuse(code->file, code->line, "it may be replaced as a whole here");
    }
    const std::string cause = "it may start as a copy of another host's";
    for (const FunctionFacts* declaration : facts_.declarationsOf(targetField_.id)) {
      if (!isMadeAfresh(*declaration, {targetField_.offset, declaration->extent.end}))
        refuse(targetField_, cause);
    }
    for (const Reference& reference : facts_.referencesTo(targetField_.id)) {
      const auto initialiser = initialiserAt(reference, evidence_);
      if (initialiser && !isMadeAfresh(*reference.from, initialiser->arguments))
        refuse(reference.from->file, reference.use->name, cause);
    }
  }

  /// Harmless are its initialiser, its deletion, a test for null, a member access and a read.
  void checkUsesOfTargetField() {
    for (const Reference& reference : facts_.referencesTo(targetField_.id)) {
      const Use& use = *reference.use;
      const SourceText& text = evidence_.text(reference.from->file);
      const bool isDeleted = facts_.symbol(reference.from->symbol).kind == SymbolKind::Destructor &&
                             text.tokenBefore(use.begin) == "delete";
      const bool namesMember = use.role == Role::MemberAccess && text.tokenAt(use.name.end) != "=";
      if (initialiserAt(reference, evidence_) || isDeleted || namesMember ||
          use.role == Role::NullTest)
        continue;
      mayBeCopiedOut_ = true;
      if (use.traits.mutates || use.traits.mutatesPointee) refuseReplacement(*reference.from, use);
    }
    if (const auto unseen = unseenUseOf(targetField_, targetField_.name, {}, evidence_))
      refuse(unseen->file, unseen->span, "this may be a use that no parse resolves");
  }

  /// A member access is harmless if the target's methods use their `this` just as harmlessly, and
  /// if the member is not `operator=` or the destructor.
  void checkUsesOfThis(const FunctionFacts& code) {
    for (const Use& use : code.uses) {
      if (use.receiver != Receiver::None && isClassOfTarget(use.objectClass)) {
        const Symbol& member = facts_.symbol(use.symbol);
        if (member.name == "operator=" || member.kind == SymbolKind::Destructor)
          refuseReplacement(code, use);
      }
      if (use.subject != Subject::This || use.role == Role::MemberAccess ||
          !isClassOfTarget(code.owner))
        continue;
      mayBeCopiedOut_ = true;
      const SourceText& text = evidence_.text(code.file);
      const bool mayWrite = use.traits.mutatesPointee || code.traits.dropsConst;
      if (mayWrite && !isSafelyReturned(text, use.name.begin)) refuseReplacement(code, use);
    }
  }

  /// The same for a `this` in an inactive branch, in a macro's other definition, or in a file that
  /// no parse has read.
  void checkUnreadUsesOfThis(const CatalogueFunction& method) {
    const std::string& file = method.file->path;
    const SourceText& text = evidence_.text(file);
    for (const Token& token : text.tokensIn(method.outline->body)) {
      if (isWholeThis(token, text)) {
        mayBeCopiedOut_ = true;
        const bool isCaptured =
            text.tokenBefore(token.offset) == "[" || text.tokenAt(token.end()) == "]";
        if (isCaptured || isSafelyReturned(text, token.offset) || isRead(file, token.offset))
          continue;
      } else if (!mayExpandToWholeThis(token)) {
        continue;
      }
      refuse(file, token.span(), "it may be replaced as a whole here");
    }
  }

  bool mayExpandToWholeThis(const Token& name) const {
    if (!looksLikeMacro(name.text)) return false;
    const auto variants = variantsOfMacro(name.text, evidence_.catalogue, evidence_.sources);
    return variants.size() > 1 && anyOf(variants, [&](const MacroVariant& variant) {
             return anyOf(variant.line.macroBody(), [&](const Token& token) {
               return isWholeThis(token, evidence_.text(variant.file));
             });
           });
  }

  bool isRead(const std::string& file, Offset offset) const {
    return anyOf(facts_.functions(), [&](const FunctionFacts* code) {
      return code->extent.contains(offset) && code->file == file &&
             anyOf(code->uses, [&](const Use& use) { return use.name.begin == offset; });
    });
  }

  /// `return *this;` is harmless unless some code could go on with `target.self() = other`.
  bool isSafelyReturned(const SourceText& text, Offset self) const {
    const Token& before = text.tokenBefore(self);
    return (before == "*" ? text.tokenBefore(before.offset) : before) == "return" &&
           text.tokenAt(text.tokenAt(self).end()) == ";" &&
           !anyOf(facts_.functions(), [&](const FunctionFacts* code) {
             return contains(code->overwrites, target_.id) && !contains(code->overwrites, host_.id);
           });
  }

  /// True for a class whose methods may run on the target: its own, a base, or behind a pointer a
  /// derived one.
  bool isClassOfTarget(SymbolId id) const {
    return facts_.isSameOrDerived(target_.id, id) ||
           (targetField_.type.isPointerLike() && facts_.isSameOrDerived(id, target_.id));
  }

  std::vector<const CatalogueClass*> classesOfTarget() const {
    const CatalogueClass* target = evidence_.catalogued(target_);
    if (target == nullptr) return {};
    std::vector<const CatalogueClass*> classes = target->ancestors();
    classes.push_back(target);
    for (const CatalogueClass& other : evidence_.catalogue.classes()) {
      if (targetField_.type.isPointerLike() && other.derivesFrom(*target))
        classes.push_back(&other);
    }
    return classes;
  }

  /// True if the initialiser has only numbers and text to go by, so that it cannot copy a target.
  bool isMadeAfresh(const FunctionFacts& code, Span initialiser) const {
    const auto isPlain = [&](const TypeFacts& type) {
      const auto words = lex(type.spelling);
      return !contains(words, target_.name) && !contains(words, "<") &&
             ((type.isScalar && type.classId == 0) || contains(words, "string") ||
              contains(words, "string_view"));
    };
    return allOf(code.uses, [&](const Use& use) {
      if (!initialiser.contains(use.name.begin)) return true;
      if (use.subject == Subject::This) return false;
      if (use.subject == Subject::Parameter) return isPlain(code.parameters[use.parameter].type);
      const Symbol& used = facts_.symbol(use.symbol);
      const bool givesValue = used.kind == SymbolKind::Field || used.kind == SymbolKind::Variable ||
                              (used.isFunction() && !used.traits.isSystem);
      return !givesValue || isPlain(used.type);
    });
  }

  void refuseReplacement(const FunctionFacts& code, const Use& use) {
    refuse(code.file, use.name, "it may be replaced as a whole here");
  }

  /// A hand-written copy would miss the moved field, and a defaulted comparison would gain or lose
  /// it.
  void checkCopying(const Symbol& owner) {
    for (const SymbolId id : facts_.classFacts(owner.id)->members) {
      const Symbol& member = facts_.symbol(id);
      if (copiesOrMoves(member, owner) && givenBodyOf(id, evidence_).empty())
        refuse(member, owner.name + " copies its fields by hand");
    }
    checkComparison(owner);
  }

  void checkComparison(const Symbol& owner) {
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
        if (use.kind != LayoutUse::Kind::Aggregate && use.kind != LayoutUse::Kind::Global)
          refuseUse(use, *owner);
      }
      for (const Place& query : writtenQueriesOf(*owner)) refuseQuery(query, *owner);
    }
  }

  /// The class, those that derive from it or hold it, and the aliases of them all.
  std::set<std::string> namesOfTypesHolding(const Symbol& owner) const {
    std::set<std::string> names{owner.name};
    std::set<SymbolId> holders{owner.id};
    for (std::size_t known = 0; std::exchange(known, holders.size()) != holders.size();) {
      for (const ClassFacts* one : facts_.classes()) {
        if (anyOf(one->ancestors, [&](SymbolId id) { return holders.contains(id); }))
          holders.insert(one->symbol);
      }
      for (const FunctionFacts* code : facts_.functions()) {
        const Symbol& declared = facts_.symbol(code->symbol);
        if (declared.type.holding != Holding::Value || !holders.contains(declared.type.classId))
          continue;
        if (declared.kind == SymbolKind::Alias) names.insert(declared.name);
        if (declared.kind == SymbolKind::Field && declared.parent != 0)
          holders.insert(declared.parent);
      }
    }
    for (const SymbolId id : holders) names.insert(facts_.symbol(id).name);
    return names;
  }

  /// An inactive branch, a file that is not built and the operand of `alignas` leave no facts.
  std::vector<Place> writtenQueriesOf(const Symbol& owner) const {
    std::vector<Place> places;
    for (const std::string& name : namesOfTypesHolding(owner)) {
      for (const CatalogueFile* file : evidence_.catalogue.filesMentioning(name)) {
        const SourceText& text = evidence_.text(file->path);
        for (const TokenRange query : layoutQueriesIn(text)) {
          const auto inside = TokenView(text).in(query);
          if (contains(inside, name) || contains(inside, targetField_.name) ||
              (contains(inside, "this") && isOwnFile(owner, *file)))
            places.push_back({file->path, text[query.begin].offset});
        }
      }
    }
    return places;
  }

  void refuseQuery(const Place& query, const Symbol& owner) {
    refuse(query.file, evidence_.text(query.file).lineOf(query.offset),
           "this depends on the layout of " + owner.name);
  }

  bool isOwnFile(const Symbol& owner, const CatalogueFile& file) const {
    const CatalogueClass* known = evidence_.catalogued(owner);
    return known == nullptr || contains(known->files(), file.path);
  }

  const Symbol& host_;
  const Symbol& target_;
  const Symbol& targetField_;
  const Evidence& evidence_;
  const FactBase& facts_;
  MoveVerdict& verdict_;
  bool mayBeCopiedOut_ = false;  ///< Some code uses the target as a whole.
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

bool checkLayoutOfHost(const Move& move, const Symbol& targetField, const Evidence& evidence,
                       MoveVerdict& verdict) {
  return OwnershipCheck(move, targetField, evidence, verdict).runForNewTarget();
}

void checkOwnership(const Move& move, const Symbol& targetField, const Evidence& evidence,
                    MoveVerdict& verdict) {
  OwnershipCheck(move, targetField, evidence, verdict).run();
}

}  // namespace rehome
