#include "static_checks/extract/assignments.h"

#include <algorithm>

#include "index/syntax/declarations.h"
#include "index/syntax/lists.h"
#include "support/collections.h"

namespace rehome {
namespace {

/// A macro that is empty here may be `if (enabled)` in another configuration.
bool followsMacro(Offset offset, const FunctionBody& body) {
  const Offset end = body.text.tokenBefore(offset).end();
  return anyOf(body.macrosAt({end - 1, end}),
               [&](const MacroUse* macro) { return macro->span.end == end; });
}

/// The end of `name = value;`, if that begins at the offset and is seen in every configuration.
std::optional<Offset> endOfAssignmentAt(Offset offset, LocalId id, const FunctionBody& body) {
  const SourceText& text = body.text;
  const std::size_t name = text.indexAt(offset);
  const Span whole{offset, text[endOfDeclaration(text, name)].end()};
  const auto uses = body.usesIn(whole);
  const auto isOpen = [&](const Directive& line) { return line.span().begin < whole.end; };
  const bool isPlain = !uses.empty() && uses.front().local == id && uses.front().offset == offset &&
                       uses.front().isOverwritten &&
                       std::ranges::count(uses, id, &LocalUse::local) == 1 &&
                       !anyOf(body.directives(), isOpen) && !followsMacro(offset, body);
  return isPlain ? std::optional(whole.end) : std::nullopt;
}

/// True for a `switch` with a `default`, in which each label leads to an assignment before a
/// `break`.
bool assignsInEachCase(LocalId id, const Statement& choice, const FunctionBody& body) {
  if (body.text.tokenAt(choice.span.begin) != "switch") return false;
  const Block* cases = findIf(body.facts.blocks, [&](const Block& one) {
    return one.isBraced && one.span.end == choice.span.end && choice.span.contains(one.span);
  });
  if (cases == nullptr) return false;
  bool hasDefault = false;
  bool isAssigned = true;
  for (const Statement& one : cases->statements) {
    if (one.kind == StatementKind::Label) {
      hasDefault |= body.text.tokenAt(one.span.begin) == "default";
      isAssigned = false;
      continue;
    }
    // A label inside a statement would lead past the assignment, and a `break` around it.
    if (anyOf(body.facts.jumps, [&](const Jump& jump) {
          return one.span.contains(jump.span.begin) &&
                 (jump.kind == JumpKind::Case || (jump.kind == JumpKind::Break && !isAssigned));
        }))
      return false;
    isAssigned |= alwaysAssigns(id, std::span(&one, 1), body);
  }
  return hasDefault && isAssigned;
}

}  // namespace

bool isAssignmentTo(LocalId id, const Statement& statement, const FunctionBody& body) {
  return statement.kind == StatementKind::Expression &&
         endOfAssignmentAt(statement.span.begin, id, body) == statement.span.end &&
         separatorsIn(body.text, rangeOf(statement.span, body.text), ListOf::Expressions).empty();
}

bool alwaysAssigns(LocalId id, std::span<const Statement> statements, const FunctionBody& body) {
  const auto isAssigning = [&](const Block* one) {
    return alwaysAssigns(id, one->statements, body);
  };
  return body.gotos().empty() && anyOf(statements, [&](const Statement& one) {
           if (followsMacro(one.span.begin, body)) return false;
           const std::vector<const Block*> branches = body.branchesOf(one);
           const bool hasElse =
               !branches.empty() && body.text.tokenBefore(branches.back()->span.begin) == "else";
           return isAssignmentTo(id, one, body) || body.text.tokenAt(one.span.begin) == "throw" ||
                  (hasElse && allOf(branches, isAssigning)) || assignsInEachCase(id, one, body);
         });
}

std::vector<AssignedRegion> regionsAssigning(LocalId id, const FunctionBody& body) {
  std::vector<AssignedRegion> regions;
  if (!body.gotos().empty()) return regions;
  const auto add = [&](Offset assignment, Span code) {
    for (const Jump& jump : body.facts.jumps) {
      if (jump.kind == JumpKind::Case && code.contains(jump.span.begin) && jump.target < code.begin)
        code.end = jump.span.begin;
    }
    regions.push_back({assignment, code});
  };
  for (const Block& block : body.facts.blocks) {
    for (const Statement& statement : block.statements) {
      const std::size_t first = body.text.indexAt(statement.span.begin);
      const bool isFor = body.text[first] == "for";
      if ((!isFor && statement.kind != StatementKind::Expression) ||
          followsMacro(statement.span.begin, body))
        continue;
      const Offset start = body.text[isFor ? first + 2 : first].offset;
      const auto end = endOfAssignmentAt(start, id, body);
      if (end && isFor) add(start, {*end, statement.span.end});
      if (end) add(start, {*end, block.span.end});
    }
  }
  return regions;
}

}  // namespace rehome
