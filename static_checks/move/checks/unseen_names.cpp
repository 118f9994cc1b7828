#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>
#include "index/syntax/capture_list.h"
#include "index/syntax/declarations.h"
#include "index/syntax/expressions.h"
#include "index/syntax/macros.h"
#include "static_checks/move/assertions.h"
#include "static_checks/move/checks/checks.h"
#include "static_checks/questions.h"
#include "static_checks/surroundings/configurations.h"
#include "static_checks/surroundings/macro_variants.h"
#include "static_checks/surroundings/unseen_callers.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

/// Among a class's members, false only for the forms that surely use the name: `Name x`, `Name& x`,
/// `Name::x`, `Name<T>`, `= name`, and a whole argument or parameter.
bool mayDeclareMemberAt(TokenView tokens, std::size_t name) {
  const Token& before = tokens[name - 1];
  const Token& after = tokens[name + 1];
  if (isOneOf(before.text, {"class", "struct", "union", "enum"})) return true;
  const bool isType =
      (after.isName() && !looksLikeMacro(after.text) && !after.text.starts_with("__")) ||
      isOneOf(after.text, {"const", "&", "&&", "*", "::", "<", ">"});
  const bool isOperand = isOneOf(before.text, {"=", ".", "->", "[", "<", "+", "-", "/", "|"});
  const bool isArgument =
      isOneOf(before.text, {"(", ","}) && after == ")" && tokens[name + 2] != "(";
  return !isType && !isOperand && !isArgument;
}

class UnseenNameCheck {
 public:
  UnseenNameCheck(const Move& move, const FunctionFacts& part, const Evidence& evidence,
                  MoveVerdict& verdict)
      : move_(move),
        part_(part),
        evidence_(evidence),
        facts_(evidence.facts),
        verdict_(verdict),
        text_(evidence.text(part.file)) {}

  void run() {
    checkBlindSpots();
    for (const MacroUse& macro : facts_.file(part_.file)->macros) {
      if (part_.extent.contains(macro.span) && !move_.isDropped(macro.span.begin))
        checkOtherExpansions(macro);
    }
    checkInactiveMembers();
    if (!move_.isToNamespace() ||
        namespaceOf(*move_.asked.method, facts_) == move_.asked.target->scope)
      return;
    for (const std::string& file : {part_.file, move_.asked.target->file}) {
      if (const auto name = nameDeclaredElsewhere(part_, file, evidence_))
        refuse(part_.nameOffset, *name);
    }
  }

 private:
  /// One refusal stands for all the names in a branch, or in a macro's arguments.
  void refuse(Offset offset, std::string_view name) {
    const auto macros = macrosAround(part_.file, offset, facts_);
    const auto directives = directivesOf(text_);
    Offset start = macros.empty() ? offset : macros.front()->span.begin;
    std::string advice;
    for (const Directive& line : directives) {
      if (part_.extent.contains(line.span()) && line.span().end < offset)
        start = line.closes() ? start : line.span().begin;
    }
    if (const auto tested = macrosTestedAt(directives, {offset, offset});
        part_.extent.contains(start) && text_.tokenAt(start) == "#" && !tested.empty()) {
      advice =
          fmt::format("Give -p a second build too, in which {} is set otherwise.", tested.back());
    } else if (!macros.empty()) {
      const std::string_view macro = text_.tokenAt(macros.front()->span.begin).text;
      advice = adviceToEnable(macro, evidence_);
    }
    if (reported_.insert(start).second)
      addOnce(verdict_.refusals, {RefusalCode::UnseenName, part_.file, text_.lineOf(offset),
                                  std::string(name), advice});
  }

  /// True for a member that the name finds in the target just as in the host.
  bool keepsMeaning(std::string_view name) const {
    const auto isSame = [&](const Symbol* member) {
      if (const Move* callee = move_.moveOf(member->id)) return move_.callsUnchanged(*callee);
      if (move_.carries(*member)) return !move_.decided.isStatic || !member->isInstanceMember();
      return move_.staysInHierarchy() &&
             canAccess(*member, move_.asked.target->id, move_.asked.target->id, facts_) &&
             contains(membersNamed(move_.asked.target->id, name, facts_), member);
    };
    const auto members = membersNamed(move_.asked.host->id, name, facts_);
    return !members.empty() && allOf(members, isSame);
  }

  /// An unresolved name may stay as it is, unless the move gives it another meaning or none.
  void checkBlindSpots() {
    std::set<Offset> rewritten;
    for (const AssertedName& one : assertedNamesIn(move_, part_, evidence_))
      rewritten.insert(one.use.name.begin);
    for (const BlindSpot& spot : facts_.blindSpots(part_.file)) {
      if (!part_.extent.contains(spot.offset) || move_.isDropped(spot.offset) ||
          rewritten.contains(spot.offset))
        continue;
      const std::string_view name = text_.tokenAt(spot.offset).text;
      const std::size_t index = text_.indexAt(spot.offset);
      const bool onThis = followsThisArrow(text_, index);
      const bool isUncompiled = spot.cause != Blindness::Unresolved;
      if (!onThis && isMemberOrQualifiedAt(text_, index)) {
        if (isUncompiled && isHiddenInHost(name)) refuse(spot.offset, name);
      } else if (keepsMeaning(name)) {
        continue;
      } else if (onThis || changesMeaning(name) ||
                 (isUncompiled && leavesNamespace() && !hasVariableNamed(part_, name) &&
                  !looksLikeMacro(name))) {
        refuse(spot.offset, name);
      }
    }
    for (const Token& token : text_.tokensIn(part_.body)) {
      const auto isThere = [&](const Use& use) { return use.name.begin == token.offset; };
      if (token == "this" && !anyOf(part_.uses, isThere) && !isInCaptureList(token.offset) &&
          !(text_.tokenAt(token.end()) == "->" &&
            keepsMeaning(text_[text_.indexAt(token.end()) + 1].text)))
        refuse(token.offset, "this");
    }
  }

  /// `LOG(x)` may expand to nothing in this build, and name a member in another.
  void checkOtherExpansions(const MacroUse& macro) {
    const OtherExpansions other =
        otherExpansionsOf(facts_.symbol(macro.symbol), evidence_.catalogue, evidence_.sources);
    for (const std::string_view name : other.names) {
      if (name == "this" || changesMeaning(name) || isDeclaredForOneSide(name))
        refuse(macro.span.begin, name);
    }
    for (const std::string_view name : other.members) {
      if (isHiddenInHost(name)) refuse(macro.span.begin, name);
    }
    if (!other.pastes) return;
    const auto arguments = text_.tokensIn(macro.span);
    for (const Symbol* side : {move_.asked.host, move_.asked.target}) {
      for (const std::string_view name : memberNamesOf(*side)) {
        if (other.mayPaste(name, arguments)) refuse(macro.span.begin, name);
      }
    }
    if (move_.decided.route.hasReceiver() && !rootName().empty() &&
        other.mayPaste(rootName(), arguments))
      refuse(macro.span.begin, rootName());
  }

  /// A name that finds a global here may find a member of either class in another configuration.
  void checkInactiveMembers() {
    for (const Use& use : part_.uses) {
      const Symbol& used = facts_.symbol(use.symbol);
      if (use.symbol == 0 || (used.parent != 0 && !move_.staysInHierarchy()) ||
          use.traits.isImplicit || used.id == move_.asked.method->id ||
          move_.isDropped(use.name.begin))
        continue;
      if ((used.parent != 0
               ? mayDeclareInactive(*evidence_.catalogued(*move_.asked.target), used.name)
               : mayFindInactiveMember(used.name)) &&
          !isMemberOrQualifiedAt(text_, text_.indexAt(use.name.begin)))
        refuse(use.name.begin, used.name);
    }
  }

  /// True if the name, unqualified, would find something else in the target, or nothing.
  bool changesMeaning(std::string_view name) const {
    return (move_.decided.route.hasReceiver() && name == rootName()) ||
           (!hasVariableNamed(part_, name) &&
            (isMemberOf(*move_.asked.host, name) || isMemberOf(*move_.asked.target, name) ||
             mayFindInactiveMember(name)));
  }

  std::string_view rootName() const {
    const std::string_view via = move_.decided.route.via;
    return via.substr(0, via.size() - std::min(via.size(), move_.decided.route.tail.size()));
  }

  bool leavesNamespace() const {
    return !isWithinScope(move_.asked.target->scope, part_.enclosingNamespace);
  }

  /// True if a namespace that the body leaves or enters declares the name.
  bool isDeclaredForOneSide(std::string_view name) const {
    const std::string before = namespaceOf(*move_.asked.method, facts_);
    const std::string after = namespaceOf(*move_.asked.target, facts_);
    const auto isForOneSide = [&](std::string_view scope) {
      return isWithinScope(before, scope) != isWithinScope(after, scope);
    };
    if (before == after || hasVariableNamed(part_, name)) return false;
    return anyOf(facts_.functions(),
                 [&](const FunctionFacts* code) {
                   const Symbol& declared = facts_.symbol(code->symbol);
                   return declared.name == name && isForOneSide(declared.scope);
                 }) ||
           anyOf(evidence_.catalogue.functions(),
                 [&](const CatalogueFunction& one) {
                   return one.outline->name == name && isForOneSide(scopeOf(one.name));
                 }) ||
           anyOf(evidence_.catalogue.classes(), [&](const CatalogueClass& one) {
             return lastName(one.name) == name && isForOneSide(scopeOf(one.name));
           });
  }

  /// True for `total` in `other.total` or `Host::total`, if the target may not name it.
  bool isHiddenInHost(std::string_view name) const {
    const auto isHidden = [&](const Symbol* member) {
      return !canAccess(*member, move_.asked.target->id, 0, facts_);
    };
    return anyOf(membersNamed(move_.asked.host->id, name, facts_), isHidden);
  }

  std::vector<std::string_view> memberNamesOf(const Symbol& owner) const {
    std::vector<std::string_view> names;
    const ClassFacts* known = facts_.classFacts(owner.id);
    if (known == nullptr) return names;
    for (const SymbolId id : known->members) names.emplace_back(facts_.symbol(id).name);
    for (const InheritedMember& member : known->inherited) names.emplace_back(member.name);
    std::erase_if(names, [&](std::string_view name) { return name.empty() || name == owner.name; });
    return names;
  }

  bool isMemberOf(const Symbol& owner, std::string_view name) const {
    return contains(memberNamesOf(owner), name);
  }

  bool mayFindInactiveMember(std::string_view name) const {
    return isInactiveMemberOf(*move_.asked.host, name) ||
           isInactiveMemberOf(*move_.asked.target, name);
  }

  /// True if the class, or a base, may have such a member only in another configuration.
  bool isInactiveMemberOf(const Symbol& owner, std::string_view name) const {
    const CatalogueClass* catalogued = evidence_.catalogued(owner);
    if (catalogued == nullptr || isMemberOf(owner, name)) return false;
    const auto declares = [&](const CatalogueClass* one) { return mayDeclareInactive(*one, name); };
    return declares(catalogued) || anyOf(catalogued->ancestors(), declares);
  }

  bool mayDeclareInactive(const CatalogueClass& owner, std::string_view name) const {
    const CatalogueFile& file = *owner.file;
    if (name == lastName(owner.name) || !file.mentions(name)) return false;
    const SourceText& text = evidence_.text(file.path);
    const ClassFacts* known = facts_.classFacts(facts_.classAt(file.path, owner.outline->offset));
    const auto mayDeclare = [&](Offset offset) {
      const auto isInBody = [&](const FunctionOutline& one) { return one.body.contains(offset); };
      return known != nullptr && known->extent.contains(offset) &&
             !anyOf(file.outline.functions, isInBody) &&
             mayDeclareMemberAt(text, text.indexAt(offset));
    };
    return anyOf(facts_.blindSpots(file.path), [&](const BlindSpot& spot) {
      return spot.cause == Blindness::Inactive && text.tokenAt(spot.offset) == name &&
             (owner.member(name) != nullptr || mayDeclare(spot.offset));
    });
  }

  bool isInCaptureList(Offset offset) const {
    return isOneOf(text_.tokenBefore(offset).text, {"[", ","}) &&
           anyOf(part_.lambdas, [&](Span lambda) {
             return captureListAt(text_, text_.indexAt(lambda.begin)).whole.contains(offset);
           });
  }

  const Move& move_;
  const FunctionFacts& part_;
  const Evidence& evidence_;
  const FactBase& facts_;
  MoveVerdict& verdict_;
  const SourceText& text_;
  std::set<Offset> reported_;
};

}  // namespace

void checkUnseenNames(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  for (const FunctionFacts* part : move.parts())
    UnseenNameCheck(move, *part, evidence, verdict).run();
}

}  // namespace rehome
