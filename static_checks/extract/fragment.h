// A run of statements in a function, and the questions that checks and detectors ask about it.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "index/body_facts.h"
#include "index/syntax/directives.h"
#include "static_checks/evidence.h"
#include "static_checks/refusal.h"
#include "support/place.h"

namespace rehome {

/// One function's declaration facts and statement facts, with its text. It is cheap to copy, and a
/// question about a span costs no more in a long function than in a short one.
class FunctionBody {
 public:
  FunctionBody(const FunctionFacts& function, const BodyFacts& facts, const Evidence& evidence);

  const FunctionFacts& function;
  const BodyFacts& facts;
  const SourceText& text;

  const Local& local(LocalId id) const { return facts.locals[id]; }
  const std::vector<const LocalUse*>& usesOf(LocalId id) const;
  std::span<const LocalUse* const> usesOf(LocalId id, Span span) const;
  /// Those that hand out its address.
  const std::vector<const LocalUse*>& escapesOf(LocalId id) const;
  std::span<const LocalUse> usesIn(Span span) const;

  // These are in the order of the facts.
  std::vector<LocalId> localsIn(Span span) const;
  /// Those whose initialiser shares a byte with the span.
  std::vector<LocalId> localsInitialisedIn(Span span) const;
  /// Aliases, types, template parameters, and variables whose type depends on a template's.
  const std::vector<LocalId>& specialLocals() const;
  /// Those of `function.uses` whose names begin in the span.
  std::vector<const Use*> namesIn(Span span) const;
  std::vector<const Jump*> jumpsIn(Span span) const;
  /// The gotos and the case labels that stand in the span, or whose targets do.
  std::vector<const Jump*> labelJumpsAt(Span span) const;
  const std::vector<const Jump*>& gotos() const;
  /// Those that share a byte with the span.
  std::vector<const Block*> blocksAt(Span span) const;
  std::vector<Span> loopsAt(Span span) const;
  std::vector<const MacroUse*> macrosAt(Span span) const;

  /// Those that stand directly in the function's body.
  std::span<const Statement> statements() const { return facts.blocks.front().statements; }
  /// The directives inside the function.
  const std::vector<Directive>& directives() const;
  const std::vector<const MacroUse*>& macros() const;
  /// True inside the arguments of assert and its like.
  bool isAsserted(Offset offset) const;
  /// The literal that begins at the offset, or null.
  const Literal* literalAt(Offset offset) const;
  /// Those of an `if` and its `else`s. None for another statement, or if a macro writes a part.
  std::vector<const Block*> branchesOf(const Statement& statement) const;
  /// The locals that one statement declares.
  std::vector<LocalId> declaredBy(Span statement) const;

 private:
  struct Tables;

  std::shared_ptr<const Tables> tables_;
};

/// Every function of the facts whose statements were read.
std::vector<FunctionBody> bodiesIn(const Evidence& evidence);

/// The one function that holds the place, if its statements were read.
std::optional<FunctionBody> bodyAt(const Place& place, const Evidence& evidence);

struct Fragment {
  const FunctionBody* body = nullptr;
  const Block* block = nullptr;
  std::size_t first = 0;
  std::size_t last = 0;  ///< Inclusive.
  Span text;             ///< With the comments and directives that go along.

  std::span<const Statement> statements() const {
    return std::span(block->statements).subspan(first, last + 1 - first);
  }
  Span span() const { return {statements().front().span.begin, statements().back().span.end}; }
  const Frame& frame() const { return body->facts.frames[block->frame]; }
  bool endsBlock() const { return last + 1 == block->statements.size(); }
  /// The same in every configuration: no directive and no empty macro stands after it.
  bool nothingFollows() const;
  /// Of the first token after it.
  Offset nextOffset() const { return body->text.tokenAt(text.end).offset; }
  bool isInLambda() const { return frame().body.begin != body->function.body.begin; }
  bool fallsThrough() const;
  LineRange lines() const;
  /// The jumps that leave it, but for goto.
  std::vector<const Jump*> exits() const;
  /// The same fragment from or to another of its statements.
  Fragment narrowed(std::size_t newFirst, std::size_t newLast) const;
  Refusal refusal(RefusalCode code, Offset offset, std::string subject) const;
};

/// These statements, with the comment above the first and the one after the last.
Fragment fragmentOf(const FunctionBody& body, const Block& block, std::size_t first,
                    std::size_t last);

/// The statements that fill the span exactly.
std::optional<Fragment> fragmentFilling(Span code, const FunctionBody& body);

/// The statements that fill these lines, or why the lines are not such a run.
std::variant<Fragment, Refusal> fragmentAt(const std::string& file, LineRange lines,
                                           const std::vector<FunctionBody>& bodies,
                                           const Evidence& evidence);

}  // namespace rehome
