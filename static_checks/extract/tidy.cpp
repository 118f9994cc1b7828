// Brings a signature that is right nearer to the one that a person would write.
#include <algorithm>
#include <functional>

#include "index/syntax/lists.h"
#include "index/syntax/macros.h"
#include "static_checks/extract/assignments.h"
#include "static_checks/extract/extract.h"
#include "static_checks/questions.h"
#include "static_checks/surroundings/macro_variants.h"
#include "static_checks/timing.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

class SignatureTidier {
 public:
  SignatureTidier(Extraction& extraction, const Evidence& evidence)
      : extraction_(extraction),
        fragment_(extraction.fragment),
        statements_(fragment_.statements()),
        body_(extraction.body()),
        evidence_(evidence) {}

  void run() {
    std::vector<ExtractedParameter>& parameters = extraction_.parameters;
    for (ExtractedParameter& one : parameters) {
      if (one.passing == Passing::Reference && isOnlyLogged(one.local))
        one.passing = Passing::ConstReference;
      if (one.passing == Passing::ConstReference && canBeCopied(one)) one.passing = Passing::Value;
    }
    std::erase_if(parameters, [&](const ExtractedParameter& one) { return becomesScratch(one); });
    const auto isOutput = [&](const ExtractedParameter& one) {
      return one.passing == Passing::Reference || one.local == extraction_.updated;
    };
    if (std::ranges::count_if(parameters, isOutput) == 1 && canReturnSomething() &&
        becomesResult(*findIf(parameters, isOutput)))
      std::erase_if(parameters, [&](const ExtractedParameter& one) {
        return one.local == extraction_.updated || contains(extraction_.results, one.local);
      });
  }

 private:
  bool isInside(const LocalUse* use) const { return fragment_.text.contains(use->offset); }

  std::vector<const LocalUse*> usesInside(LocalId id) const {
    std::vector<const LocalUse*> uses = body_.usesOf(id);
    std::erase_if(uses, [&](const LocalUse* use) { return !isInside(use); });
    return uses;
  }

  /// True for a string that counts as changed only because a disabled logging macro is given it.
  bool isOnlyLogged(LocalId id) const {
    const Local& local = body_.local(id);
    return local.type.isLibraryValue && local.type.text.ends_with("string") &&
           !contains(extraction_.split, id) && extraction_.movingReturns.empty() &&
           allOf(usesInside(id), [&](const LocalUse* use) {
             return use->isUnseen ? isShownByLog(use->offset) : !use->mutates && !use->asksType;
           });
  }

  bool isShownByLog(Offset offset) const {
    const SourceText& text = body_.text;
    const auto macros = macrosAround(body_.function.file, offset, evidence_.facts);
    if (macros.empty()) return false;
    const Token& macro = text.tokenAt(macros.back()->span.begin);
    if (!isDiagnosticMacro(macro.text) ||
        !onlyShowsStrings(macro.text, evidence_.catalogue, evidence_.sources))
      return false;
    const std::size_t at = text.indexAt(offset);
    if (text[at + 1] == ".")
      return isOneOf(text[at + 2].text, {"size", "length", "empty", "c_str"});
    const TokenRange list = TokenView(text).inside(text.indexAt(macro.end()));
    return contains(itemsIn(text, list, ListOf::MacroArguments), TokenRange{at, at + 1}) ||
           isOneOf(text[at - 1].text, {"<<", "==", "!="}) ||
           isOneOf(text[at + 1].text, {"==", "!="});
  }

  /// `int n` does for `const int& n` if nothing can change the number before its last use.
  bool canBeCopied(const ExtractedParameter& parameter) const {
    const Local& local = body_.local(parameter.local);
    const std::vector<const LocalUse*> uses = usesInside(parameter.local);
    if (!local.type.isScalar || local.type.isVolatile || uses.empty() ||
        anyOf(uses, [](const LocalUse* use) {
          return !use->isValueRead || use->addressGoesTo != kNoLocal || use->asksType;
        }))
      return false;
    const bool isOwn = !local.traits.isReference && !local.traits.isBinding;
    if (isOwn && local.type.isConst) return true;
    if (local.traits.isStatic || evidence_.symbol(body_.function.symbol).traits.isTemplate ||
        !body_.directives().empty() || !(isReadAtOnce(*uses[0]) || (isOwn && parameter.hasValue)))
      return false;
    // Another object, such as a lambda, may run code that no name shows.
    const auto isPlain = [&](const LocalUse& use) {
      const SpelledType& type = body_.local(use.local).type;
      return type.isScalar || (type.isLibraryValue && type.endsQuietly);
    };
    const Statement* last = findIf(
        statements_, [&](const Statement& one) { return uses.back()->offset < one.span.end; });
    const StatementTiming timing(body_, statements_, evidence_);
    return allOf(body_.usesIn({fragment_.text.begin, last->span.end}), isPlain) &&
           allOf(uses, [&](const LocalUse* use) { return timing.isBeforeAllWrites(use->offset); });
  }

  /// The copy reads the variable at the call, which may have no value unless the lines do that too.
  bool isReadAtOnce(const LocalUse& use) const {
    const Statement& first = statements_.front();
    return first.span.contains(use.offset) &&
           !anyOf(body_.text.tokensIn({first.span.begin, use.offset}), [&](const Token& token) {
             return isOneOf(token.text, {"&&", "||", "?", "[", "{", ";", "sizeof", "do"}) ||
                    (token == ")" && first.kind == StatementKind::Compound);
           });
  }

  /// True for a variable that the new function could have a second of, unnoticed.
  bool isSelfContained(const ExtractedParameter& parameter) const {
    const Local& local = body_.local(parameter.local);
    return !parameter.isAliased && !parameter.isDeduced && !local.type.isConst &&
           !local.type.isDependent && !local.traits.hasAttributes && !local.traits.isBinding &&
           !local.traits.isFromMacro && !local.declaration.empty() &&
           fragment_.frame().body.contains(local.offset) && local.offset < fragment_.text.begin &&
           allOf(
               body_.usesOf(parameter.local),
               [&](const LocalUse* use) {
                 return !use->isUnseen && !use->asksType &&
                        (use->offset < fragment_.text.begin ||
                         !isInLambda(body_.function, use->offset));
               });
  }

  /// True if the lines never read the value that the number had before them.
  bool isSetFirst(LocalId id) const {
    const std::vector<AssignedRegion> regions = regionsAssigning(id, body_);
    const auto followsAssignment = [&](const LocalUse* use) {
      return use->isOverwritten || anyOf(regions, [&](const AssignedRegion& one) {
               return fragment_.text.contains(one.assignment) && one.code.contains(use->offset);
             });
    };
    return body_.local(id).type.isScalar && allOf(usesInside(id), followsAssignment);
  }

  /// True if other code may read a value that the lines have given it.
  bool isValueNeeded(LocalId id) const {
    const std::vector<AssignedRegion> regions = regionsAssigning(id, body_);
    const auto mayFollow = [&](const LocalUse* use) {
      return use->offset >= fragment_.text.end || anyOf(body_.facts.repeated, [&](Span loop) {
               return loop.contains(fragment_.text) && loop.contains(use->offset) &&
                      !loop.contains(body_.local(id).offset);
             });
    };
    return anyOf(body_.usesOf(id), [&](const LocalUse* use) {
      return !isInside(use) && !use->isOverwritten && mayFollow(use) &&
             !anyOf(regions, [&](const AssignedRegion& one) {
               const bool avoidsLines =
                   one.code.end <= fragment_.text.begin || one.assignment >= fragment_.text.end;
               return avoidsLines && one.code.contains(use->offset);
             });
    });
  }

  /// Its declaration can go, or move, without a trace.
  bool isDeclaredQuietly(LocalId id) const {
    const Local& local = body_.local(id);
    const auto isBoundToPlace = [&](const Token& token) {
      return namesItsPlace(token.text) ||
             (token != "NULL" &&
              !macrosAround(body_.function.file, token.offset, evidence_.facts).empty());
    };
    return local.traits.startsQuietly && local.type.endsQuietly &&
           !anyOf(body_.text.tokensIn(local.declaration), isBoundToPlace) &&
           body_.declaredBy(local.declaration).size() == 1 &&
           body_.usesIn(local.declaration).empty() &&
           anyOf(body_.facts.blocks, [&](const Block& block) {
             return block.isBraced && anyOf(block.statements, [&](const Statement& one) {
                      return one.span == local.declaration;
                    });
           });
  }

  /// Such a declaration moves as it is, with its comment.
  bool hasComment(LocalId id) const {
    const Span declaration = body_.local(id).declaration;
    return !body_.text
                .commentsIn({body_.text.leadingCommentStart(declaration.begin),
                             body_.text.nextLineStart(declaration.end - 1)})
                .empty();
  }

  void redeclare(LocalId id, bool isOnlyOne) {
    if (isOnlyOne && hasComment(id))
      return extraction_.copiedIn.push_back({body_.local(id).declaration, false});
    const Offset first = usesInside(id).front()->offset;
    const Statement* statement = findIf(statements_, [&](const Statement& one) {
      return one.span.begin == first && isAssignmentTo(id, one, body_);
    });
    extraction_.redeclared.push_back(
        {id, statement != nullptr ? statement->span : Span(), isOnlyOne});
  }

  /// The `i` of `for (i = 0; ...)`, which the caller declared long before, becomes a local.
  bool becomesScratch(const ExtractedParameter& parameter) {
    const LocalId id = parameter.local;
    if (!isSelfContained(parameter) || !isSetFirst(id) || isValueNeeded(id) ||
        allOf(usesInside(id), std::mem_fn(&LocalUse::isOverwritten)))
      return false;
    const bool isOnlyOne = usesInside(id).size() == body_.usesOf(id).size();
    const auto isReadOutside = [&](const LocalUse* use) {
      return !isInside(use) && !use->isOverwritten;
    };
    if (isOnlyOne ? !isDeclaredQuietly(id) : !anyOf(body_.usesOf(id), isReadOutside)) return false;
    redeclare(id, isOnlyOne);
    if (extraction_.updated == id) extraction_.updated = kNoLocal;
    return true;
  }

  bool canReturnSomething() const {
    return extraction_.exit == Exit::None && extraction_.results.empty() &&
           fragment_.fallsThrough() && extraction_.hoisted.empty();
  }

  /// True if the call could declare the variable, as nothing before it can tell.
  bool canBeDeclaredByCall(LocalId id) const {
    const Local& local = body_.local(id);
    const Span between{local.declaration.end, fragment_.text.begin};
    const auto statements = std::span(fragment_.block->statements);
    const auto endsLoudly = [&](const Local& other) {
      return between.contains(other.offset) && (!other.type.endsQuietly || other.traits.hasCleanup);
    };
    const auto isDeclaration = [&](const Statement& one) { return one.span == local.declaration; };
    const auto isLabel = [](const Statement& one) { return one.kind == StatementKind::Label; };
    return isDeclaredQuietly(id) && anyOf(statements, isDeclaration) &&
           !anyOf(statements, isLabel) && !anyOf(body_.facts.locals, endsLoudly) &&
           isInside(body_.usesOf(id).front()) && !isInside(body_.usesOf(id).back()) &&
           !contains(body_.text.tokensIn(between), local.name) &&
           !anyOf(body_.directives(),
                  [&](const Directive& line) { return between.contains(line.span()); });
  }

  /// `int n; f(n);` becomes `int n = f();`, and `n = f(n);` becomes `n = f();`.
  bool becomesResult(const ExtractedParameter& parameter) {
    const LocalId id = parameter.local;
    const Local& local = body_.local(id);
    if (!isSelfContained(parameter) || local.type.isArray) return false;
    const bool isSet = isSetFirst(id) && alwaysAssigns(id, statements_, body_);
    const bool isMovable = local.type.isScalar
                               ? !local.traits.isIndeterminate
                               : local.type.isLibraryValue && local.type.isAssignable;
    if (canBeDeclaredByCall(id) && (isSet || isMovable)) {
      isSet ? redeclare(id, true) : extraction_.copiedIn.push_back({local.declaration, false});
      extraction_.updated = kNoLocal;
      extraction_.results = {id};
      return true;
    }
    // A handler would see the old value after a throw.
    if (!isSet || anyOf(body_.facts.tried, [&](Span one) { return one.contains(fragment_.text); }))
      return false;
    redeclare(id, false);
    extraction_.updated = id;
    return true;
  }

  Extraction& extraction_;
  const Fragment& fragment_;
  std::span<const Statement> statements_;
  const FunctionBody& body_;
  const Evidence& evidence_;
};

}  // namespace

Extraction tidied(Extraction extraction, const Evidence& evidence) {
  SignatureTidier(extraction, evidence).run();
  return extraction;
}

}  // namespace rehome
