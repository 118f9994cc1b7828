// What a fragment declares that the statements after it still need.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "static_checks/extract/assignments.h"
#include "static_checks/extract/extract.h"
#include "support/collections.h"

namespace rehome {
namespace {

class OutputPlanner {
 public:
  explicit OutputPlanner(Extraction& extraction)
      : extraction_(extraction),
        fragment_(extraction.fragment),
        body_(extraction.body()),
        span_(fragment_.text),
        isFollowed_(isFollowed()) {}

  std::optional<std::size_t> decide() {
    std::vector<LocalId> outputs;
    for (const LocalId id : body_.localsIn(span_)) {
      const Local& local = body_.local(id);
      checkStatic(local);
      if (local.scope.end <= span_.end || local.declaration.empty()) continue;
      if (local.kind != LocalKind::Variable ||
          (local.traits.isConstant && !isPinned(id) && !isGuard(id) && !isKnownByAddress(id))) {
        decideDeclaration(id);
      } else if (isUsedAfter(id) || isPinned(id) || isGuard(id)) {
        checkUnconditional(local);
        outputs.push_back(id);
      }
    }
    chooseResults(outputs);
    std::optional<std::size_t> first;
    for (const LocalId id : outputs) {
      if (contains(extraction_.results, id) || keepWithCaller(id)) continue;
      const Local& local = body_.local(id);
      first = firstAfterLeading(local);
      if (first) continue;
      extraction_.refuse(RefusalCode::Lifetime, local.offset,
                         fmt::format("`{}` would end with the new function, but {}", local.name,
                                     whyItMustLiveOn(id)));
    }
    return extraction_.refusals.empty() ? first : std::nullopt;
  }

 private:
  /// True if anything that could notice runs between the fragment and the end of its block.
  bool isFollowed() const {
    if (fragment_.nothingFollows() || !fragment_.fallsThrough()) return false;
    const Offset next = fragment_.nextOffset();
    return !anyOf(body_.jumpsIn({next, next + 1}), [](const Jump* jump) {
      return jump->kind != JumpKind::Goto && jump->kind != JumpKind::Case &&
             (jump->value.empty() || jump->isLiteral);
    });
  }

  bool isUsedAfter(LocalId id) const {
    return contains(extraction_.options.neededAfter, id) ||
           (!body_.usesOf(id).empty() && body_.usesOf(id).back()->offset >= span_.end);
  }

  bool ownsAnObject(const Local& local) const {
    return !local.traits.isStatic && (!local.traits.isReference || local.traits.keepsTemporary);
  }

  /// True if later statements could tell that the variable has ended, as they can for a lock.
  bool isGuard(LocalId id) const {
    const Local& local = body_.local(id);
    return isFollowed_ && (ownsAnObject(local) || local.traits.hasCleanup) &&
           (!local.type.endsQuietly || mayTakeOverMemory(id));
  }

  /// True if the variable may come to own memory that others already point into, as `batch` does
  /// in `batch.swap(queue)`.
  bool mayTakeOverMemory(LocalId id) const {
    const Local& local = body_.local(id);
    if (!local.type.ownsMemory) return false;
    const bool isChanged = anyOf(body_.usesOf(id), [&](const LocalUse* use) {
      return use->mutates && span_.contains(use->offset);
    });
    const Span exposed{local.declaration.begin, isChanged ? span_.end : local.declaration.end};
    return anyOf(body_.facts.transfers, [&](const Transfer& transfer) {
      const bool isInternal = transfer.source != kNoLocal && isFresh(transfer.source);
      return exposed.contains(transfer.offset) && !isInternal &&
             (transfer.likelihood == Likelihood::Certain || hasBorrower());
    });
  }

  /// True for an object that the fragment declares and that nothing points into.
  bool isFresh(LocalId id) const {
    const Local& local = body_.local(id);
    return span_.contains(local.offset) && !local.traits.isReference && !local.traits.isStatic &&
           !anyOf(body_.usesOf(id),
                  [](const LocalUse* use) { return use->addressGoesTo != kNoLocal; }) &&
           !anyOf(body_.facts.transfers, [&](const Transfer& transfer) {
             return span_.contains(transfer.offset) && transfer.source == kNoLocal;
           });
  }

  /// True if a pointer, a reference or a view from before the fragment's end is used after it.
  bool hasBorrower() const {
    for (LocalId id = 0; id < body_.facts.locals.size(); ++id) {
      const Local& local = body_.local(id);
      if (local.traits.borrows && local.offset < span_.end && isUsedAfter(id)) return true;
    }
    return false;
  }

  /// True if something that outlives the fragment may point into the variable.
  bool isPinned(LocalId id) const {
    const Local& local = body_.local(id);
    if (!isFollowed_ || !ownsAnObject(local)) return false;
    std::set<LocalId> seen{id};
    for (std::vector pending{id}; !pending.empty();) {
      const LocalId reached = pending.back();
      pending.pop_back();
      for (const LocalUse* use : body_.usesOf(reached)) {
        if (use->offset >= span_.end || (use->isUnseen && body_.isAsserted(use->offset))) continue;
        for (const LocalId next :
             {use->addressGoesTo, reached != id ? use->valueGoesTo : kNoLocal}) {
          if (next == kNoLocal || !seen.insert(next).second) continue;
          if (next == kAnywhere || !span_.contains(body_.local(next).offset) || isUsedAfter(next) ||
              body_.local(next).traits.isStatic ||
              (body_.local(next).scope.end > span_.end && isGuard(next)))
            return true;
          pending.push_back(next);
        }
      }
    }
    return false;
  }

  /// True for a static whose address the fragment hands out, and which later statements use too.
  bool isKnownByAddress(LocalId id) const {
    return body_.local(id).traits.isStatic && isUsedAfter(id) &&
           anyOf(body_.usesOf(id), [&](const LocalUse* use) {
             return span_.contains(use->offset) && use->addressGoesTo != kNoLocal && !use->isUnseen;
           });
  }

  void checkStatic(const Local& local) {
    const auto isGeneric = [](const Local& one) {
      return one.kind == LocalKind::TemplateParameter ||
             (one.type.isDependent && one.type.text.empty());
    };
    if (local.traits.isStatic && !local.traits.isConstant && anyOf(body_.facts.locals, isGeneric)) {
      extraction_.refuse(RefusalCode::Lifetime, local.offset,
                         fmt::format("each instantiation has its own static `{}`", local.name));
    }
  }

  void checkUnconditional(const Local& local) {
    int depth = 0;
    for (const Directive& line : body_.directives()) {
      if (span_.contains(line.span().begin) && line.span().begin < local.offset)
        depth += int(line.opens()) - int(line.closes());
    }
    if (depth > 0)
      extraction_.refuse(RefusalCode::Conditional, local.offset,
                         fmt::format("only some configurations declare `{}`", local.name));
  }

  /// A constant, an alias or a type.
  void decideDeclaration(LocalId id) {
    const Local& local = body_.local(id);
    const Span rest{span_.end, local.scope.end};
    const bool isNeeded =
        isUsedAfter(id) || (local.kind == LocalKind::UsingDirective && isFollowed_) ||
        (local.kind == LocalKind::Alias && contains(body_.text.tokensIn(rest), local.name));
    if (!isNeeded) return;
    if (local.kind == LocalKind::Type)
      return extraction_.refuse(RefusalCode::LocalDeclaration, local.offset,
                                fmt::format("`{}`", local.name));
    auto& copies = extraction_.copiedOut;
    if (anyOf(copies,
              [&](const SharedDeclaration& one) { return one.statement == local.declaration; }))
      return;
    const bool isUsedInside = local.kind != LocalKind::Variable ||
                              anyOf(body_.declaredBy(local.declaration), [&](LocalId one) {
                                return anyOf(body_.usesOf(one), [&](const LocalUse* use) {
                                  return span_.contains(use->offset);
                                });
                              });
    copies.push_back({local.declaration, isUsedInside});
  }

  bool canReturn(LocalId id) const {
    const auto& [kind, name, offset, declaration, scope, type, initialiser, value, traits] =
        body_.local(id);
    const bool survivesAMove = type.isLibraryValue || type.isMovable ||
                               ((type.isPlainData || type.endsQuietly) && !type.mayKeepItsAddress);
    const bool isNameable =
        !type.text.empty() || (traits.isAuto && extraction_.options.standard >= 14);
    return extraction_.exit == Exit::None && isUsedAfter(id) && !isPinned(id) && isNameable &&
           (traits.isReference ? !traits.isRvalueReference : survivesAMove && !type.isArray) &&
           !traits.isStatic && !traits.isBinding && !traits.keepsTemporary && !traits.isFromMacro &&
           !traits.hasAttributes && !type.isVolatile &&
           !(traits.isIndeterminate && !type.isDependent && !isAssigned(id));
  }

  bool isAssigned(LocalId id) const {
    return alwaysAssigns(id, fragment_.statements(), body_) ||
           anyOf(body_.usesOf(id), [&](const LocalUse* use) {
             return use->isOverwritten && anyOf(fragment_.statements(), [&](const Statement& one) {
                      return one.span.begin == use->offset;
                    });
           });
  }

  bool canBeBinding(LocalId id) const {
    const Local& local = body_.local(id);
    const auto isSpecial = [&](const LocalUse* use) {
      return use->offset >= span_.end && anyOf(body_.function.lambdas, [&](Span lambda) {
               return lambda.begin >= span_.end && lambda.contains(use->offset);
             });
    };
    const auto isReturned = [&](const Jump& jump) { return jump.returned == id; };
    return !local.traits.isReference && !local.type.text.empty() && local.type.endsQuietly &&
           (local.type.isPlainData || local.type.isAssignable) &&
           (local.type.isPlainData || !anyOf(body_.facts.jumps, isReturned)) &&
           !anyOf(body_.usesOf(id), isSpecial);
  }

  void chooseResults(const std::vector<LocalId>& outputs) {
    constexpr std::size_t kLargestTuple = 4;
    std::vector<LocalId>& results = extraction_.results;
    std::ranges::copy_if(outputs, std::back_inserter(results),
                         [&](LocalId id) { return canReturn(id); });
    const bool makesTuple = results.size() <= kLargestTuple && extraction_.options.standard >= 17 &&
                            allOf(results, [&](LocalId id) { return canBeBinding(id); });
    if (extraction_.options.isCautious || (results.size() > 1 && !makesTuple)) {
      // What the caller declares and the function assigns cannot be const.
      const auto isConst = [&](LocalId id) { return body_.local(id).type.isConst; };
      const bool keepsConst =
          !extraction_.options.isCautious && std::ranges::count_if(results, isConst) == 1;
      std::erase_if(results, [&](LocalId id) {
        return canHoist(id) || (canSplit(id) && !(keepsConst && isConst(id)));
      });
      std::ranges::stable_partition(results, [&](LocalId id) { return !canSplit(id); });
      keepFirst(results, 1);
    }
    // The call declares the result last, which would change the order of the destructors.
    const auto isLaterGuard = [&](LocalId id) {
      return id > results.front() && !body_.local(id).type.endsQuietly;
    };
    if (!results.empty() && !body_.local(results.front()).type.endsQuietly &&
        anyOf(outputs, isLaterGuard))
      results.clear();
    // One declaration cannot both stay and go.
    std::erase_if(results, [&, all = results](LocalId id) {
      return anyOf(body_.declaredBy(body_.local(id).declaration), [&](LocalId other) {
        return contains(outputs, other) && !contains(all, other);
      });
    });
  }

  /// True if its initialiser would give the same before the fragment.
  bool readsOnlyFixedValues(const Local& local) const {
    return allOf(body_.usesIn(local.declaration), [&](const LocalUse& read) {
      const Local& source = body_.local(read.local);
      return !span_.contains(source.offset) && !source.traits.isStatic &&
             !source.traits.isIndeterminate && body_.escapesOf(read.local).empty() &&
             !anyOf(body_.usesOf(read.local, span_),
                    [](const LocalUse* use) { return use->mutates; });
    });
  }

  bool canHoist(LocalId id) const {
    return allOf(body_.declaredBy(body_.local(id).declaration), [&](LocalId one) {
      const Local& local = body_.local(one);
      // An exit or an exception before a guard's declaration must not run its destructor.
      const bool mayStartEarly = local.type.endsQuietly || local.traits.isStatic ||
                                 local.declaration == fragment_.statements().front().span ||
                                 (local.type.isLibraryValue && local.type.isAssignable &&
                                  local.initialiser == Initialiser::None);
      return !local.traits.isReference && mayStartEarly &&
             (local.traits.startsQuietly ||
              (local.traits.startsFromLocals && readsOnlyFixedValues(local)));
    });
  }

  bool canSplit(LocalId id) const {
    return allOf(body_.declaredBy(body_.local(id).declaration), [&](LocalId one) {
      const auto& [kind, name, offset, declaration, scope, type, initialiser, value, traits] =
          body_.local(one);
      const bool isInMacro = !body_.macrosAt({offset, offset + 1}).empty();
      return type.isAssignable && !traits.hasAttributes && !traits.isComputedEarly &&
             !type.text.empty() && !traits.isReference && !traits.isStatic && !traits.isBinding &&
             !traits.keepsTemporary && !isInMacro &&
             (initialiser != Initialiser::None || traits.startsQuietly) &&
             !anyOf(body_.usesOf(one),
                    [](const LocalUse* use) { return use->asksType || use->needsConstant; });
    });
  }

  bool keepWithCaller(LocalId id) {
    const Span statement = body_.local(id).declaration;
    if (contains(extraction_.hoisted, statement) || contains(extraction_.split, id)) return true;
    if (canHoist(id)) {
      extraction_.hoisted.push_back(statement);
    } else if (canSplit(id)) {
      append(extraction_.split, body_.declaredBy(statement));
    } else {
      return false;
    }
    return true;
  }

  /// The statement after the declaration, if only declarations come before and some statement
  /// after.
  std::optional<std::size_t> firstAfterLeading(const Local& local) const {
    for (std::size_t i = fragment_.first; i < fragment_.last; ++i) {
      const Statement& statement = fragment_.block->statements[i];
      if (statement.kind != StatementKind::Declaration) break;
      if (statement.span.contains(local.offset)) return i + 1;
    }
    return std::nullopt;
  }

  std::string_view whyItMustLiveOn(LocalId id) const {
    const Local& local = body_.local(id);
    if (isUsedAfter(id) || local.traits.isBinding)
      return "it is used afterwards, and cannot be handed back";
    if (!local.type.endsQuietly) return "its destructor has effects";
    return isPinned(id) ? "something may still point into it"
                        : "it may own memory that others point into";
  }

  Extraction& extraction_;
  const Fragment& fragment_;
  const FunctionBody& body_;
  Span span_;
  bool isFollowed_;
};

}  // namespace

std::optional<std::size_t> decideOutputs(Extraction& extraction) {
  return OutputPlanner(extraction).decide();
}

}  // namespace rehome
