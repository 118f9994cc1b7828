#include <fmt/core.h>

#include <set>

#include "index/syntax/capture_list.h"
#include "index/syntax/declarations.h"
#include "index/syntax/directives.h"
#include "index/syntax/expressions.h"
#include "static_checks/move/checks/checks.h"
#include "static_checks/questions.h"
#include "static_checks/surroundings/macro_variants.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

/// True for `__builtin_LINE` and its like, or a macro for one. `__LINE__` is fixed where it stands.
bool asksForPlaceOfCall(const Region& code, const Evidence& evidence) {
  return anyOf(evidence.text(code.file).tokensIn(code.span), [&](const Token& token) {
    if (namesItsPlace(token.text)) return token.text.starts_with("__builtin");
    return anyOf(macrosAround(code.file, token.offset, evidence.facts), [&](const MacroUse* macro) {
      return macro->describesPlace && macro->span.begin == token.offset;
    });
  });
}

/// True if a default argument learns where the function is called, itself or through what it calls.
bool hasPlaceDefault(SymbolId function, const Evidence& evidence) {
  std::set seen{function};
  for (std::vector pending{function}; !pending.empty();) {
    const SymbolId next = pending.back();
    pending.pop_back();
    for (const FunctionFacts* part : evidence.facts.declarationsOf(next)) {
      for (const Parameter& parameter : part->parameters) {
        if (!parameter.hasDefault) continue;
        if (asksForPlaceOfCall({part->file, parameter.span}, evidence)) return true;
        for (const Use& use : part->uses) {
          if (parameter.span.contains(use.name.begin) && seen.insert(use.symbol).second)
            pending.push_back(use.symbol);
        }
      }
    }
  }
  return false;
}

class BodyCheck {
 public:
  BodyCheck(const Move& move, const FunctionFacts& part, const Evidence& evidence,
            MoveVerdict& verdict)
      : move_(move),
        part_(part),
        evidence_(evidence),
        verdict_(verdict),
        text_(evidence.text(part.file)) {}

  void run() {
    checkDirectives();
    checkSelfDescription();
    checkBlindSpots();
    checkMacroVariants();
    checkInactiveMembers();
    for (const Use& use : part_.uses) checkUse(use);
    for (const Span lambda : part_.lambdas) checkLambda(lambda);
  }

 private:
  void refuse(RefusalCode code, Offset offset, std::string subject) {
    verdict_.refuse(code, part_.file, text_.lineOf(offset), std::move(subject));
  }

  bool isRewritten(const Use& use) const {
    return move_.receiverAt(use) != nullptr || move_.equivalentOf(use) != nullptr ||
           use.isOnThis() || use.subject == Subject::This;
  }

  void checkDirectives() {
    const auto directives = directivesOf(text_);
    const int depth = conditionalDepthAt(directives, part_.extent.begin);
    for (const Directive& line : directives) {
      if (!part_.extent.contains(line.span().begin)) continue;
      const bool conditional = line.opens() || line.continues() || line.closes();
      const bool escapes = line.depth < depth || (line.continues() && line.depth == depth);
      if (!part_.body.contains(line.span()) || (conditional ? escapes : line.name() != "pragma")) {
        refuse(RefusalCode::Directive, line.span().begin, fmt::format("#{}", line.name()));
      }
    }
    if (conditionalDepthAt(directives, part_.extent.end) != depth)
      refuse(RefusalCode::Directive, part_.extent.end, "#if");
    // A declaration under an #if would leave it, unless the host or the target is under it too.
    const Symbol& target = *move_.asked.target;
    const int hostDepth = move_.asked.host->file == part_.file
                              ? conditionalDepthAt(directives, move_.asked.host->offset)
                              : 0;
    const int targetDepth =
        target.file == part_.file ? conditionalDepthAt(directives, target.offset) : 0;
    if (&part_ == move_.found.declaration && depth > std::max(hostDepth, targetDepth)) {
      refuse(RefusalCode::Directive, part_.nameOffset, "an #if that the target is not under");
    }
  }

  /// `__func__`, `__LINE__` and source_location would give other values, which only diagnostics
  /// may.
  void checkSelfDescription() {
    const auto isExcused = [&](Offset offset) {
      return anyOf(macrosAround(part_.file, offset, evidence_.facts),
                   [&](const MacroUse* macro) {
                     return isDiagnosticMacro(text_.tokenAt(macro->span.begin).text);
                   }) ||
             anyOf(part_.uses, [&](const Use& use) {
               const std::size_t open = text_.indexAt(use.name.end);
               return use.traits.isCalled && isDiagnosticMacro(text_.slice(use.name)) &&
                      use.name.end < offset && offset < text_[text_.partner(open)].offset;
             });
    };
    for (const Token& token : text_.tokensIn(part_.extent)) {
      if (namesItsPlace(token.text) && !isExcused(token.offset))
        refuse(RefusalCode::DescribesItself, token.offset, std::string(token.text));
    }
    for (const Use& use : part_.uses) {
      const Symbol& callee = evidence_.symbol(use.symbol);
      const bool asksForPlace = anyOf(callee.parameterTypes, [](const std::string& type) {
        return hasSubstring(type, "source_location");
      });
      if (asksForPlace && !isDiagnosticMacro(callee.name) && !isExcused(use.name.begin)) {
        refuse(RefusalCode::DescribesItself, use.name.begin, callee.name + "'s source_location");
      } else if (!asksForPlace && hasPlaceDefault(use.symbol, evidence_) &&
                 !isDiagnosticMacro(text_.slice(use.name)) && !isExcused(use.name.begin)) {
        refuse(RefusalCode::DescribesItself, use.name.begin, callee.name + "'s default argument");
      }
    }
    for (const MacroUse& macro : evidence_.facts.file(part_.file)->macros) {
      if (macro.describesPlace && part_.extent.contains(macro.span) &&
          !isExcused(macro.span.begin)) {
        refuse(RefusalCode::DescribesItself, macro.span.begin,
               std::string(text_.tokenAt(macro.span.begin).text));
      }
    }
  }

  void checkUse(const Use& use) {
    if (!isRewritten(use) || move_.isDropped(use.name.begin)) return;
    const auto macros = macrosAround(part_.file, use.name.begin, evidence_.facts);
    if (use.traits.inMacroBody) {
      return refuse(
          RefusalCode::InMacro, use.name.begin,
          std::string(
              text_.tokenAt(macros.empty() ? use.name.begin : macros.back()->span.begin).text));
    }
    for (const MacroUse* macro : macros) {
      const std::string name(text_.tokenAt(macro->span.begin).text);
      if (!isDiagnosticMacro(name) &&
          (macro->stringifies ||
           anyVariantStringifies(name, evidence_.catalogue, evidence_.sources)))
        refuse(RefusalCode::InMacro, use.name.begin, name);
    }
  }

  std::string_view rootName() const {
    const std::string_view via = move_.decided.route.via;
    return via.substr(0, via.size() - std::min(via.size(), move_.decided.route.tail.size()));
  }

  bool isMemberOf(const Symbol& owner, std::string_view name) const {
    const ClassFacts* facts = evidence_.facts.classFacts(owner.id);
    return facts != nullptr && name != owner.name &&
           (anyOf(facts->members, [&](SymbolId id) { return evidence_.symbol(id).name == name; }) ||
            anyOf(facts->inherited,
                  [&](const InheritedMember& member) { return member.name == name; }));
  }

  /// True if the class, or a base, has such a member only in another configuration.
  bool isInactiveMemberOf(const Symbol& owner, std::string_view name) const {
    const CatalogueClass* catalogued = evidence_.catalogued(owner);
    if (catalogued == nullptr || isMemberOf(owner, name)) return false;
    const auto declares = [&](const CatalogueClass* one) {
      const std::string& file = one->file->path;
      return one->member(name) != nullptr && name != lastName(one->name) &&
             anyOf(evidence_.facts.blindSpots(file), [&](const BlindSpot& spot) {
               return spot.cause == Blindness::Inactive &&
                      evidence_.text(file).tokenAt(spot.offset) == name;
             });
    };
    return declares(catalogued) || anyOf(catalogued->ancestors(), declares);
  }

  bool mayFindInactiveMember(std::string_view name) const {
    return isInactiveMemberOf(*move_.asked.host, name) ||
           isInactiveMemberOf(*move_.asked.target, name);
  }

  /// A name that finds a global here may find a member of either class in another configuration.
  void checkInactiveMembers() {
    for (const Use& use : part_.uses) {
      const Symbol& used = evidence_.symbol(use.symbol);
      if (use.symbol == 0 || used.parent != 0 || use.traits.isImplicit ||
          used.id == move_.asked.method->id || move_.isDropped(use.name.begin))
        continue;
      if (mayFindInactiveMember(used.name) &&
          !isMemberOrQualifiedAt(text_, text_.indexAt(use.name.begin)))
        refuse(RefusalCode::UnseenName, use.name.begin, used.name);
    }
  }

  bool isLocal(std::string_view name) const {
    return contains(part_.locals, name) ||
           anyOf(part_.parameters, [&](const Parameter& one) { return one.name == name; });
  }

  /// True if the name, unqualified, would find something else in the target, or nothing.
  bool changesMeaning(std::string_view name) const {
    return (move_.decided.route.hasReceiver() && name == rootName()) ||
           (!isLocal(name) &&
            (isMemberOf(*move_.asked.host, name) || isMemberOf(*move_.asked.target, name) ||
             mayFindInactiveMember(name)));
  }

  /// `LOG(x)` may expand to nothing in this build, and name a member in another.
  void checkMacroVariants() {
    for (const MacroUse& macro : evidence_.facts.file(part_.file)->macros) {
      if (!part_.extent.contains(macro.span) || move_.isDropped(macro.span.begin)) continue;
      for (const std::string_view name : namesInOtherVariants(
               evidence_.symbol(macro.symbol), evidence_.catalogue, evidence_.sources)) {
        if (name == "this" || changesMeaning(name))
          refuse(RefusalCode::UnseenName, macro.span.begin, std::string(name));
      }
    }
  }

  /// An unresolved name may stay as it is, unless the move gives it another meaning or none.
  void checkBlindSpots() {
    for (const BlindSpot& spot : evidence_.facts.blindSpots(part_.file)) {
      if (!part_.extent.contains(spot.offset) || move_.isDropped(spot.offset)) continue;
      const std::string_view name = text_.tokenAt(spot.offset).text;
      const std::size_t index = text_.indexAt(spot.offset);
      const bool onThis = followsThisArrow(text_, index);
      if (!onThis && isMemberOrQualifiedAt(text_, index)) continue;
      const bool changes = onThis || changesMeaning(name);
      const bool leavesNamespace =
          !isWithinScope(move_.asked.target->scope, part_.enclosingNamespace);
      const bool uncompiled = spot.cause != Blindness::Unresolved && !isLocal(name) &&
                              leavesNamespace && !looksLikeMacro(name);
      if (changes || uncompiled) refuse(RefusalCode::UnseenName, spot.offset, std::string(name));
    }
    for (const Token& token : text_.tokensIn(part_.body)) {
      const auto isThere = [&](const Use& use) { return use.name.begin == token.offset; };
      if (token == "this" && !anyOf(part_.uses, isThere) && !isInCaptureList(token.offset)) {
        refuse(RefusalCode::UnseenName, token.offset, "this");
      }
    }
  }

  bool isInCaptureList(Offset offset) const {
    return isOneOf(text_.tokenBefore(offset).text, {"[", ","}) &&
           anyOf(part_.lambdas, [&](Span lambda) {
             return captureListAt(text_, text_.indexAt(lambda.begin)).whole.contains(offset);
           });
  }

  /// A lambda that copied the receiver would capture `this`, and so share it.
  void checkLambda(Span lambda) {
    const bool usesReceiver = anyOf(part_.uses, [&](const Use& use) {
      return lambda.contains(use.name) && use.subject == Subject::Parameter &&
             move_.decided.route.isReceiver(use, evidence_.facts);
    });
    if (!usesReceiver || move_.decided.route.type.isPointerLike() ||
        !move_.decided.route.tail.empty())
      return;
    if (capturesCopyOf(text_, text_.indexAt(lambda.begin), move_.decided.route.via))
      refuse(RefusalCode::Capture, lambda.begin, move_.decided.route.via);
  }

  const Move& move_;
  const FunctionFacts& part_;
  const Evidence& evidence_;
  MoveVerdict& verdict_;
  const SourceText& text_;
};

/// A static function in a header has separate state in each unit, but a member has one copy.
void checkPerFileState(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  const FunctionFacts& definition = *move.found.definition;
  if (!move.asked.method->traits.isInternal || isCppSource(definition.file)) return;
  if (definition.traits.hasLocalStatic)
    verdict.refuse(RefusalCode::PerFileState, definition.file, definition.line,
                   "copy of the local statics");
  for (const Use& use : definition.uses) {
    const Symbol& used = evidence.symbol(use.symbol);
    if (used.kind == SymbolKind::Variable && used.traits.isInternal && !used.traits.isConst) {
      verdict.refuse(RefusalCode::PerFileState, used.file, used.line, used.name);
    }
  }
}

}  // namespace

void checkBody(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  for (const FunctionFacts* part : move.parts()) BodyCheck(move, *part, evidence, verdict).run();
  checkPerFileState(move, evidence, verdict);
}

}  // namespace rehome
