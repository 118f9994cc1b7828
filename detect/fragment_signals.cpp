#include "detect/fragment_signals.h"

#include <cmath>

#include "detect/dependencies.h"
#include "support/collections.h"

namespace rehome {
namespace {

using Is = FragmentSignal;

// Of statements at one level. A longer run would be too long a function itself.
constexpr std::size_t kLongestRun = 40;

/// A run that grows by one statement at a time.
class GrowingRun {
 public:
  GrowingRun(const FunctionBody& body, const Dependencies& dependencies)
      : body_(body), dependencies_(dependencies), counts_(dependencies.entities.size()) {}

  void clear() {
    for (const std::uint32_t entity : held_) counts_[entity] = 0;
    held_.clear();
    changed_.clear();
    shared_ = own_ = {};
  }

  /// Returns the share of the statement's variables that the run had already, or 1 if it has none.
  float add(const Statement& statement) {
    const float tie = tieTo(statement, 1);
    for (const Reliant& occurrence : dependencies_.in(statement.span)) {
      const Dependee& entity = dependencies_.entities[occurrence.entity];
      const auto sort = std::size_t(entity.sort);
      if (counts_[occurrence.entity]++ == 0) {
        held_.push_back(occurrence.entity);
        ++shared_.at(sort);
      }
      if (counts_[occurrence.entity] < entity.occurrences) continue;
      --shared_.at(sort);
      ++own_.at(sort);
    }
    for (const LocalUse& use : body_.usesIn(statement.span)) {
      if (use.mutates && body_.local(use.local).type.isScalar && !contains(changed_, use.local))
        changed_.push_back(use.local);
    }
    return tie;
  }

  /// The share of the statement's variables and words that the run has too.
  float tieTo(const Statement& statement, float withoutAny = 0) const {
    float all = 0;
    float known = 0;
    for (const Reliant& occurrence : dependencies_.in(statement.span)) {
      const Reliance sort = dependencies_.entities[occurrence.entity].sort;
      if (sort != Reliance::Variable && sort != Reliance::Word) continue;
      ++all;
      known += float(counts_[occurrence.entity] > 0);
    }
    return all == 0 ? withoutAny : known / all;
  }

  /// The share of the statement's variables and words that the run has nowhere else.
  float loosenessOf(const Statement& statement) {
    const auto occurrences = dependencies_.in(statement.span);
    for (const Reliant& one : occurrences) --counts_[one.entity];
    const float tie = tieTo(statement);
    for (const Reliant& one : occurrences) ++counts_[one.entity];
    return 1 - tie;
  }

  float distance(Reliance sort) const {
    const auto both = float(shared_.at(std::size_t(sort)));
    const auto onlyHere = float(own_.at(std::size_t(sort)));
    const float onlyThere = float(dependencies_.distinct.at(std::size_t(sort))) - both - onlyHere;
    return both == 0 ? 1 : 1 - ((both / (both + onlyHere) + both / (both + onlyThere)) / 2);
  }

  bool holdsAny(Reliance sort) const {
    return shared_.at(std::size_t(sort)) + own_.at(std::size_t(sort)) > 0;
  }

  void countLocals(Span span, MeasuredRun& run) const {
    const auto add = [&](Is signal, bool holds) {
      run.signals[std::size_t(signal)] += float(holds);
    };
    for (const std::uint32_t id : held_) {
      const Dependee& entity = dependencies_.entities[id];
      if (entity.local == kNoLocal) continue;
      const Local& local = body_.local(entity.local);
      const bool isUsedLater = entity.last >= span.end;
      if (span.contains(local.offset)) {
        add(Is::Outputs, isUsedLater);
        add(Is::OwnLocals, !isUsedLater);
        add(Is::IdleDeclarations,
            isUsedLater && counts_[id] == 1 && local.declaration.end != span.end);
      } else {
        add(Is::Inputs, true);
        add(Is::ChangedInputs, isUsedLater && contains(changed_, entity.local));
        add(Is::StrandedDeclarations, !local.declaration.empty() &&
                                          run.block->span.contains(local.offset) &&
                                          counts_[id] + 1 == entity.occurrences);
      }
    }
  }

 private:
  const FunctionBody& body_;
  const Dependencies& dependencies_;
  std::vector<std::uint32_t> counts_;
  std::vector<std::uint32_t> held_;
  std::vector<LocalId> changed_;
  std::array<int, kSortsOfReliance> shared_{};
  std::array<int, kSortsOfReliance> own_{};
};

bool isLeft(const FunctionBody& body, Span span) {
  const auto& jumps = body.facts.jumps;
  const auto begin = [](const Jump& jump) { return jump.span.begin; };
  return std::any_of(std::ranges::lower_bound(jumps, span.begin, {}, begin),
                     std::ranges::lower_bound(jumps, span.end, {}, begin),
                     [&](const Jump& jump) { return !span.contains(jump.target); });
}

/// What a statement looks like. Functions tend to begin with checks and to end with their work, and
/// their callers to be made of other calls.
struct Look {
  bool calls = false;  ///< One of the project's functions.
  bool asserts = false;
  bool guards = false;
  bool loops = false;
  bool assigns = false;
  bool declares = false;
};

std::vector<Look> looksOf(const Block& block, const FunctionBody& body,
                          const std::vector<Offset>& calls) {
  std::vector<Look> looks;
  for (const Statement& statement : block.statements) {
    const Token& first = body.text.tokenAt(statement.span.begin);
    const auto call = std::ranges::lower_bound(calls, statement.span.begin);
    const bool isSimple = statement.kind != StatementKind::Compound;
    looks.push_back({.calls = isSimple && call != calls.end() && *call < statement.span.end,
                     .asserts = body.isAsserted(first.offset),
                     .guards = first == "if" && statement.size <= 3 &&
                               (isLeft(body, statement.span) ||
                                contains(body.text.tokensIn(statement.span), "throw")),
                     .loops = isOneOf(first.text, {"for", "while", "do"}),
                     .assigns = statement.kind == StatementKind::Expression &&
                                contains(body.text.tokensIn(statement.span), "="),
                     .declares = statement.kind == StatementKind::Declaration});
  }
  return looks;
}

void fillLooks(MeasuredRun& run, std::span<const Look> looks) {
  const auto set = [&](Is signal, auto value) { run.signals[std::size_t(signal)] = float(value); };
  const Look previous = run.first > 0 ? looks[run.first - 1] : Look();
  const Look next = run.last + 1 < looks.size() ? looks[run.last + 1] : Look();
  const auto own = looks.subspan(run.first, run.last + 1 - run.first);
  set(Is::FirstIsCall, own.front().calls);
  set(Is::LastIsCall, own.back().calls);
  set(Is::PreviousIsCall, previous.calls);
  set(Is::NextIsCall, next.calls);
  set(Is::FirstAsserts, int(own.front().asserts) - int(previous.asserts));
  set(Is::NextAsserts, int(next.asserts) - int(own.back().asserts));
  set(Is::FirstGuards, own.front().guards);
  set(Is::LastIsLoop, own.back().loops);
  set(Is::NextIsLoop, next.loops);
  set(Is::PreviousDeclares, previous.declares);
  set(Is::NextDeclares, next.declares);
  set(Is::LastAssigns, own.back().assigns);
  set(Is::Length, std::log(own.size()));
  set(Is::CallShare, double(std::ranges::count_if(own, &Look::calls)) / double(own.size()));
}

void fillSignals(MeasuredRun& run, GrowingRun& growing, const FunctionBody& body,
                 std::uint32_t whole) {
  const auto& all = run.block->statements;
  const Statement& first = all[run.first];
  const Statement& last = all[run.last];
  const Span span{first.span.begin, last.span.end};
  const auto set = [&](Is signal, auto value) { run.signals[std::size_t(signal)] = float(value); };
  growing.countLocals(span, run);
  set(Is::VariableDistance, growing.distance(Reliance::Variable));
  set(Is::TypeDistance, growing.distance(Reliance::Type));
  set(Is::NamespaceDistance, growing.distance(Reliance::Namespace));
  set(Is::WordDistance, growing.distance(Reliance::Word));
  set(Is::UsesNoField, !growing.holdsAny(Reliance::Field));
  set(Is::FieldDistance, growing.distance(Reliance::Field));
  set(Is::OwnShare,
      run[Is::OwnLocals] / (1 + run[Is::OwnLocals] + run[Is::Inputs] + run[Is::Outputs]));
  set(Is::Size, std::log(run.size));
  set(Is::Share, double(run.size) / whole);
  set(Is::LeavesLittle, whole - run.size < 3);
  set(Is::ManyOutputs, run[Is::Outputs] > 1);
  for (const Is count : {Is::Inputs, Is::ChangedInputs, Is::Outputs, Is::OwnLocals,
                         Is::StrandedDeclarations, Is::IdleDeclarations})
    set(count, std::log1p(run[count]));
  const bool returns = !last.fallsThrough && !body.facts.frames[run.block->frame].result.isVoid();
  set(Is::Exits, !returns && isLeft(body, span));
  set(Is::ReturnsAlways, returns);
  const bool starts = run.first == 0 || all[run.first - 1].kind == StatementKind::Label;
  const bool ends = run.last + 1 == all.size() || all[run.last + 1].kind == StatementKind::Jump;
  set(Is::FillsBlock, starts && ends && run.block != &body.facts.blocks.front());
  set(Is::StartsBlock, starts);
  set(Is::EndsBlock, ends);
  set(Is::StartsWithDeclaration, first.kind == StatementKind::Declaration);
  set(Is::EndsWithDeclaration, last.kind == StatementKind::Declaration);
  set(Is::IsOneStatement, run.first == run.last);
  if (run.first > 0) set(Is::TiedToPrevious, growing.tieTo(all[run.first - 1]));
  if (run.last + 1 < all.size()) set(Is::TiedToNext, growing.tieTo(all[run.last + 1]));
  if (run.first == run.last) return;
  set(Is::LooseFirst, growing.loosenessOf(first));
  set(Is::LooseLast, growing.loosenessOf(last));
}

}  // namespace

std::string_view nameOf(FragmentSignal signal) {
  constexpr std::array<std::string_view, std::size_t(Is::Count)> kNames{"variable_distance",
                                                                        "type_distance",
                                                                        "namespace_distance",
                                                                        "word_distance",
                                                                        "size",
                                                                        "share",
                                                                        "leaves_little",
                                                                        "inputs",
                                                                        "changed_inputs",
                                                                        "outputs",
                                                                        "many_outputs",
                                                                        "own_locals",
                                                                        "stranded_declarations",
                                                                        "idle_declarations",
                                                                        "exits",
                                                                        "returns_always",
                                                                        "fills_block",
                                                                        "starts_block",
                                                                        "ends_block",
                                                                        "starts_with_declaration",
                                                                        "ends_with_declaration",
                                                                        "is_one_statement",
                                                                        "tied_to_previous",
                                                                        "tied_to_next",
                                                                        "loose_first",
                                                                        "loose_last",
                                                                        "weakest_seam",
                                                                        "first_is_call",
                                                                        "last_is_call",
                                                                        "previous_is_call",
                                                                        "next_is_call",
                                                                        "first_asserts",
                                                                        "next_asserts",
                                                                        "first_guards",
                                                                        "last_is_loop",
                                                                        "next_is_loop",
                                                                        "previous_declares",
                                                                        "next_declares",
                                                                        "last_assigns",
                                                                        "length",
                                                                        "call_share",
                                                                        "uses_no_field",
                                                                        "field_distance",
                                                                        "own_share"};
  return kNames.at(std::size_t(signal));
}

double MeasuredRun::distance() const {
  return (double((*this)[Is::VariableDistance]) + (*this)[Is::TypeDistance] +
          (*this)[Is::NamespaceDistance]) /
         3;
}

std::uint32_t sizeOf(const BodyFacts& body) {
  std::uint32_t size = 0;
  for (const Statement& statement : body.blocks.front().statements) size += statement.size;
  return size;
}

std::vector<MeasuredRun> measureRuns(const FunctionBody& body, std::size_t leastSize,
                                     const Evidence& evidence) {
  const Dependencies dependencies(body, evidence);
  GrowingRun growing(body, dependencies);
  const std::uint32_t whole = sizeOf(body.facts);
  std::vector<Offset> calls;
  for (const Call& call : body.function.calls) {
    const Use& use = body.function.uses[call.use];
    if (use.receiver != Receiver::Object) calls.push_back(use.name.begin);
  }
  sortUnique(calls);
  std::vector<MeasuredRun> runs;
  for (const Block& block : body.facts.blocks) {
    const auto& all = block.statements;
    const std::vector<Look> looks = looksOf(block, body, calls);
    for (std::uint32_t first = 0; first < all.size(); ++first) {
      if (all[first].size == 0) continue;
      growing.clear();
      std::uint32_t size = 0;
      float weakestSeam = 0;
      for (std::uint32_t last = first; last < std::min(all.size(), first + kLongestRun) &&
                                       all[last].kind != StatementKind::Label;
           ++last) {
        const float tie = growing.add(all[last]);
        if (last > first) weakestSeam = std::max(weakestSeam, 1 - tie);
        size += all[last].size;
        if (size < leastSize || size >= whole || all[last].size == 0) continue;
        MeasuredRun& run = runs.emplace_back(MeasuredRun{&block, first, last, size});
        run.signals[std::size_t(Is::WeakestSeam)] = weakestSeam;
        fillSignals(run, growing, body, whole);
        fillLooks(run, looks);
      }
    }
  }
  return runs;
}

}  // namespace rehome
