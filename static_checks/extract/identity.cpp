#include "static_checks/extract/identity.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "support/collections.h"

namespace rehome {
namespace {

/// True if a pointer to the variable may reach anything but other locals of the span.
bool addressLeaves(LocalId id, Span span, const FunctionBody& body) {
  std::set<LocalId> seen{id};
  for (std::vector pending{id}; !pending.empty();) {
    const LocalId reached = pending.back();
    pending.pop_back();
    for (const LocalUse* use : body.usesOf(reached)) {
      if (use->isUnseen && body.isAsserted(use->offset)) continue;
      for (const LocalId next : {use->addressGoesTo, reached != id ? use->valueGoesTo : kNoLocal}) {
        if (next == kNoLocal || !seen.insert(next).second) continue;
        if (next == kAnywhere || !span.contains(body.local(next).offset)) return true;
        pending.push_back(next);
      }
    }
  }
  return false;
}

bool isHarmlessStatic(LocalId id, Span span, const FunctionBody& body) {
  const Local& local = body.local(id);
  const bool isFixed =
      local.traits.isConstant || (local.type.isConst && local.traits.startsQuietly);
  return isFixed && !local.type.hasMutablePart &&
         !addressLeaves(id, {span.begin, std::max(span.end, local.scope.end)}, body);
}

}  // namespace

std::vector<OwnEntity> ownEntitiesIn(Span span, const FunctionBody& body) {
  std::vector<OwnEntity> entities;
  for (const LocalId id : body.localsIn(span)) {
    const Local& local = body.local(id);
    // A template tells two local types apart, however alike they are.
    if (local.kind == LocalKind::Type) entities.push_back({local.offset, "local type"});
    if (local.traits.isStatic && !isHarmlessStatic(id, span, body))
      entities.push_back({local.offset, fmt::format("static `{}`", local.name)});
  }
  const Span* lambda = findIf(body.function.lambdas, [&](Span one) { return span.contains(one); });
  // A variable may take the lambda to later statements.
  const auto mayConcernIt = [&](Offset test) {
    return span.contains(test) ||
           (test >= span.end && anyOf(body.facts.locals, [&](const Local& local) {
              return span.contains(local.offset) && local.scope.contains(test) &&
                     local.type.text.empty();
            }));
  };
  if (lambda != nullptr && anyOf(body.facts.closureTests, mayConcernIt))
    entities.push_back({lambda->begin, "lambda, which a template or a pointer can tell apart"});
  return entities;
}

}  // namespace rehome
