// What a fragment takes from the rest of its function, and in which way.
#include <fmt/core.h>

#include <set>

#include "index/project/project_files.h"
#include "static_checks/extract/extract.h"
#include "support/collections.h"

namespace rehome {
namespace {

class InputPlanner {
 public:
  explicit InputPlanner(Extraction& extraction)
      : extraction_(extraction), body_(extraction.body()), span_(extraction.fragment.text) {}

  void decide() {
    std::set<LocalId> used;
    for (const LocalUse& use : body_.usesIn(span_)) {
      if (!isInHoisted(use.offset)) used.insert(use.local);
    }
    for (const LocalId id : extraction_.split) used.insert(id);
    for (const LocalId id : body_.specialLocals()) {
      if (isImported(body_.local(id))) used.insert(id);
    }
    // Backwards, as a declaration that is copied may need earlier ones.
    for (auto next = used.end(); next != used.begin();) {
      const LocalId id = *--next;
      const Local& local = body_.local(id);
      const bool stays = !span_.contains(local.offset) || isInHoisted(local.offset) ||
                         contains(extraction_.split, id);
      if (!stays || local.kind == LocalKind::TemplateParameter) continue;
      if (local.kind == LocalKind::Variable && local.name.empty()) {
        extraction_.refuse(RefusalCode::LocalDeclaration, local.offset, "the anonymous union");
      } else if (local.kind == LocalKind::Type || local.type.isVariableLength ||
                 local.traits.isBitField) {
        extraction_.refuse(RefusalCode::LocalDeclaration, local.offset,
                           fmt::format("`{}`", local.name));
      } else if (local.kind != LocalKind::Variable || isCopied(id)) {
        copyIn(id, used);
      } else {
        addParameter(id);
      }
    }
    std::ranges::reverse(extraction_.copiedIn);
    chooseUpdated();
    // What is read comes before what is written.
    std::ranges::sort(extraction_.parameters, {}, [&](const ExtractedParameter& one) {
      const Local& local = body_.local(one.local);
      return std::tuple(local.traits.isPack, span_.contains(local.offset), local.offset);
    });
  }

 private:
  bool isInHoisted(Offset offset) const {
    return anyOf(extraction_.hoisted, [&](Span statement) { return statement.contains(offset); });
  }

  /// True for a `using` that the fragment may rely on. The facts record no uses of those.
  bool isImported(const Local& local) const {
    return local.scope.contains(span_.begin) &&
           (local.kind == LocalKind::UsingDirective ||
            (local.kind == LocalKind::Alias && contains(body_.text.tokensIn(span_), local.name)));
  }

  template <class Predicate>
  bool anyUseInside(LocalId id, Predicate predicate) const {
    return anyOf(body_.usesOf(id, span_), [&](const LocalUse* use) { return predicate(*use); });
  }

  bool isMoving(Offset offset) const {
    return span_.contains(offset) || anyOf(extraction_.copiedIn, [&](const SharedDeclaration& one) {
             return !one.isStillNeeded && one.statement.contains(offset);
           });
  }

  bool isNeededByCaller(LocalId id) const {
    return !allOf(body_.usesOf(id), [&](const LocalUse* use) { return isMoving(use->offset); });
  }

  /// True if the program could tell a copy of the constant from the original by its address.
  bool needsIdentity(LocalId id) const {
    const auto escapes = [](const LocalUse& use) {
      return use.addressGoesTo != kNoLocal && !use.isUnseen;
    };
    const auto escapesFromLines = [&](const LocalUse& use) {
      return escapes(use) && (use.addressGoesTo == kAnywhere ||
                              !span_.contains(body_.local(use.addressGoesTo).offset));
    };
    if (body_.local(id).traits.isStatic && !isNeededByCaller(id)) return false;
    return anyUseInside(id, escapesFromLines) ||
           (anyUseInside(id,
                         [](const LocalUse& use) {
                           return !use.isPlainRead && !use.needsConstant && !use.isUnseen;
                         }) &&
            anyOf(body_.usesOf(id), [&](const LocalUse* use) {
              return !span_.contains(use->offset) && escapes(*use);
            }));
  }

  bool isCopied(LocalId id) const {
    const Local& local = body_.local(id);
    const auto isInCopy = [&](const LocalUse* use) {
      return anyOf(extraction_.copiedIn, [&](const SharedDeclaration& one) {
        return one.statement.contains(use->offset);
      });
    };
    if (!local.traits.isConstant || local.declaration.empty() || span_.contains(local.offset))
      return false;
    if (anyOf(body_.usesOf(id), isInCopy) ||
        anyUseInside(id, [](const LocalUse& use) { return use.needsConstant; }))
      return true;
    if (anyUseInside(
            id, [](const LocalUse& use) { return use.addressGoesTo != kNoLocal && !use.isUnseen; }))
      return false;
    return (extraction_.options.isCautious && !needsIdentity(id)) ||
           (!extraction_.options.isShared && !isNeededByCaller(id) &&
            body_.declaredBy(local.declaration).size() == 1);
  }

  void copyIn(LocalId id, std::set<LocalId>& used) {
    const Local& local = body_.local(id);
    if (local.declaration.empty() || local.traits.isFromMacro || needsIdentity(id))
      return extraction_.refuse(RefusalCode::LocalDeclaration, local.offset,
                                fmt::format("`{}`", local.name));
    if (anyOf(extraction_.copiedIn,
              [&](const SharedDeclaration& one) { return one.statement == local.declaration; }))
      return;
    const bool isNeeded =
        body_.usesOf(id).empty() || anyOf(body_.declaredBy(local.declaration),
                                          [&](LocalId one) { return isNeededByCaller(one); });
    extraction_.copiedIn.push_back({local.declaration, isNeeded});
    for (const LocalUse& use : body_.usesIn(local.declaration)) used.insert(use.local);
  }

  /// True for a capture of any form, as `n` in `[n = 0]`, of the lambda that holds the fragment.
  /// The lambda's parameters and its own variables end with its body.
  bool isCaptured(const Local& local) const {
    return extraction_.fragment.isInLambda() &&
           local.scope.end > extraction_.fragment.frame().body.end;
  }

  /// True if the code at the offset can run again after the fragment, with the same variable.
  bool comesRound(Offset offset, const Local& local) const {
    return anyOf(body_.loopsAt(span_),
                 [&](Span loop) {
                   const bool isRenewed = loop.contains(local.offset) && !local.declaration.empty();
                   return loop.contains(span_) && loop.contains(offset) && !isRenewed &&
                          !(extraction_.fragment.isInLambda() && !isCaptured(local) &&
                            loop.contains(local.offset) &&
                            loop.end == extraction_.fragment.frame().body.end);
                 }) ||
           anyOf(body_.gotos(), [&](const Jump* jump) { return jump->target < span_.begin; });
  }

  bool isAliased(LocalId id) const {
    const Local& local = body_.local(id);
    // The fragment may call its own lambda again, which then changes the capture.
    const bool changesInLambda =
        isCaptured(local) && anyOf(body_.usesOf(id), [&](const LocalUse* use) {
          return use->mutates && extraction_.fragment.frame().body.contains(use->offset);
        });
    return changesInLambda || local.traits.isReference || local.traits.isStatic ||
           local.type.isVolatile || local.traits.hasCleanup ||
           contains(extraction_.options.aliased, id) ||
           anyOf(body_.escapesOf(id), [&](const LocalUse* use) {
             return !(use->isUnseen && body_.isAsserted(use->offset)) &&
                    (use->offset < span_.end || comesRound(use->offset, local));
           });
  }

  bool isReadLater(LocalId id) const {
    const auto& uses = body_.usesOf(id);
    return contains(extraction_.options.neededAfter, id) ||
           (!uses.empty() && uses.back()->offset >= span_.end) ||
           anyOf(uses,
                 [&](const LocalUse* use) { return comesRound(use->offset, body_.local(id)); });
  }

  bool hasValue(LocalId id) const {
    if (contains(extraction_.split, id)) return false;
    if (!body_.local(id).traits.isIndeterminate) return true;
    return anyOf(body_.usesOf(id), [&](const LocalUse* use) {
      return use->isOverwritten && use->offset < span_.begin &&
             anyOf(
                 body_.facts.blocks,
                 [&](const Block& block) {
                   return block.span.contains(span_) &&
                          !anyOf(block.statements,
                                 [](const Statement& one) {
                                   return one.kind == StatementKind::Label;
                                 }) &&
                          anyOf(block.statements, [&](const Statement& one) {
                            return one.span.begin == use->offset;
                          });
                 });
    });
  }

  bool isChanged(LocalId id) const {
    return contains(extraction_.split, id) ||
           anyOf(extraction_.movingReturns,
                 [&](const Jump* jump) { return jump->returned == id; }) ||
           anyUseInside(id, [&](const LocalUse& use) {
             return use.mutates && !(use.isUnseen && body_.isAsserted(use.offset));
           });
  }

  Passing passingOf(LocalId id) const {
    const Local& local = body_.local(id);
    // Another unit may instantiate it for a bit-field, which a const reference would silently copy.
    const bool mayBeBitField =
        local.traits.isBinding && local.type.isDependent && isHeader(body_.function.file);
    const bool isExact =
        extraction_.options.isCautious || mayBeBitField ||
        anyUseInside(id, [](const LocalUse& use) {
          return use.asksType || (use.asksConstness && use.isConstHere && !use.isPlainRead);
        });
    const bool isConst = !contains(extraction_.split, id) &&
                         (local.type.isConst ||
                          anyUseInside(id, [](const LocalUse& use) { return use.isConstHere; }));
    const bool isChanging = !isConst && isChanged(id);
    if (local.type.isCheap && !isAliased(id) && hasValue(id) && !(isChanging && isReadLater(id)))
      return isConst && isExact ? Passing::ConstValue : Passing::Value;
    // A use that the parse skipped, as in a disabled assertion, may need a non-const object.
    const bool isUnknown =
        !local.type.isCheap && anyUseInside(id, [](const LocalUse& use) { return use.isUnseen; });
    return isConst || !(isChanging || isExact || isUnknown) ? Passing::ConstReference
                                                            : Passing::Reference;
  }

  void addParameter(LocalId id) {
    const Local& local = body_.local(id);
    ExtractedParameter parameter{.local = id,
                                 .passing = passingOf(id),
                                 .isAliased = isAliased(id),
                                 .hasValue = hasValue(id)};
    const bool isByValue = parameter.passing <= Passing::ConstValue;
    if (anyUseInside(id, [](const LocalUse& use) { return use.asksType; }) &&
        (isByValue == local.traits.isReference || local.traits.isRvalueReference ||
         local.traits.isBinding))
      extraction_.refuse(RefusalCode::DescribesItself, local.offset,
                         fmt::format("decltype({})", local.name));
    if (local.traits.hasAttributes &&
        anyUseInside(id, [](const LocalUse& use) { return use.asksAlignment; }))
      extraction_.refuse(RefusalCode::DescribesItself, local.offset,
                         fmt::format("the alignment of `{}`", local.name));
    if (local.traits.isComputedEarly && local.type.isConst &&
        anyUseInside(id, [](const LocalUse& use) { return use.needsConstant; }))
      extraction_.refuse(RefusalCode::LocalDeclaration, local.offset,
                         fmt::format("`{}`", local.name));
    const bool isSeen = contains(extraction_.split, id) ||
                        anyUseInside(id, [](const LocalUse& use) { return !use.isUnseen; });
    const auto isLeftOut = [&](const LocalUse& use) {
      return body_.isAsserted(use.offset) ||
             (use.isUnseen &&
              (anyOf(body_.facts.inactive, [&](Span span) { return span.contains(use.offset); }) ||
               !body_.macrosAt({use.offset, use.offset + 1}).empty()));
    };
    parameter.mayBeUnused = !contains(extraction_.split, id) &&
                            !anyUseInside(id, std::not_fn(isLeftOut)) &&
                            (!isSeen || extraction_.options.standard >= 17);
    extraction_.parameters.push_back(parameter);
  }

  /// Prefers `n = f(n);` to a reference if only one scalar changes. Not in a try block, whose
  /// handler would see the old value after a throw.
  void chooseUpdated() {
    auto& parameters = extraction_.parameters;
    const auto isChangedNumber = [&](const ExtractedParameter& one) {
      return one.passing == Passing::Reference && body_.local(one.local).type.isScalar &&
             !isAliased(one.local);
    };
    if (std::ranges::count_if(parameters, isChangedNumber) != 1 || extraction_.exit != Exit::None ||
        !extraction_.results.empty() || extraction_.options.isCautious ||
        !extraction_.fragment.fallsThrough() ||
        anyOf(body_.facts.tried, [&](Span tried) { return tried.contains(span_); }))
      return;
    ExtractedParameter& parameter = *findIf(parameters, isChangedNumber);
    const Local& local = body_.local(parameter.local);
    const bool isOutsideLambda = extraction_.fragment.isInLambda() &&
                                 !extraction_.fragment.frame().body.contains(local.offset);
    if (!hasValue(parameter.local) || span_.contains(local.offset) || local.type.text.empty() ||
        isOutsideLambda)
      return;
    parameter.passing = Passing::Value;
    extraction_.updated = parameter.local;
  }

  Extraction& extraction_;
  const FunctionBody& body_;
  Span span_;
};

}  // namespace

void decideInputs(Extraction& extraction) { InputPlanner(extraction).decide(); }

}  // namespace rehome
