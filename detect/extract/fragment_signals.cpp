#include "detect/extract/fragment_signals.h"

#include <fmt/core.h>

#include <cmath>

#include "detect/extract/dependencies.h"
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
    const float tie = tieTo(statement.span, 1);
    for (const EntityUse& occurrence : dependencies_.in(statement.span)) {
      const Entity& entity = dependencies_.entities[occurrence.entity];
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
      if (use.mutates && !contains(changed_, use.local)) changed_.push_back(use.local);
    }
    return tie;
  }

  /// The share of that text's variables and words that the run has too.
  float tieTo(Span span, float withoutAny = 0) const {
    float all = 0;
    float known = 0;
    for (const EntityUse& occurrence : dependencies_.in(span)) {
      const EntityKind sort = dependencies_.entities[occurrence.entity].sort;
      if (sort != EntityKind::Variable && sort != EntityKind::Word) continue;
      ++all;
      known += float(counts_[occurrence.entity] > 0);
    }
    return all == 0 ? withoutAny : known / all;
  }

  /// The share of the statement's variables and words that the run has nowhere else.
  float loosenessOf(const Statement& statement) {
    const auto occurrences = dependencies_.in(statement.span);
    for (const EntityUse& one : occurrences) --counts_[one.entity];
    const float tie = tieTo(statement.span);
    for (const EntityUse& one : occurrences) ++counts_[one.entity];
    return 1 - tie;
  }

  float distance(EntityKind sort) const {
    const auto both = float(shared_.at(std::size_t(sort)));
    const auto onlyHere = float(own_.at(std::size_t(sort)));
    const float onlyThere = float(dependencies_.distinct.at(std::size_t(sort))) - both - onlyHere;
    return both == 0 ? 1 : 1 - ((both / (both + onlyHere) + both / (both + onlyThere)) / 2);
  }

  bool holdsAny(EntityKind sort) const {
    return shared_.at(std::size_t(sort)) + own_.at(std::size_t(sort)) > 0;
  }

  void countLocals(Span span, MeasuredRun& run) const {
    const auto add = [&](Is signal, auto value) { run[signal] += float(value); };
    const auto& all = run.block->statements;
    const Span first = all[run.first].span;
    const Span last = all[run.last].span;
    const Span previous = run.first > 0 ? all[run.first - 1].span : Span();
    const Span next = run.last + 1 < all.size() ? all[run.last + 1].span : Span();
    for (const std::uint32_t id : held_) {
      const Entity& entity = dependencies_.entities[id];
      if (entity.local == kNoLocal) continue;
      const Local& local = body_.local(entity.local);
      const auto& uses = body_.usesOf(entity.local);
      const bool isUsedLater = entity.last >= span.end;
      const bool isChanged = contains(changed_, entity.local);
      if (!span.contains(local.offset)) {
        const auto use = std::ranges::lower_bound(uses, span.begin, {}, &LocalUse::offset);
        add(Is::Inputs, true);
        add(Is::ChangedInputs, isUsedLater && isChanged && local.type.isScalar);
        add(Is::ChangedObjects, isChanged && !local.type.isScalar);
        add(Is::OverwrittenInputs, use != uses.end() && (*use)->isOverwritten);
        add(Is::ParameterInputs, local.offset < body_.function.body.begin);
        add(Is::SoleInputs, counts_[id] == uses.size());
        add(Is::RareInputs, counts_[id] == 1);
        add(Is::InputsFromPrevious, previous.contains(local.offset));
        add(Is::StrandedDeclarations, !local.declaration.empty() &&
                                          run.block->span.contains(local.offset) &&
                                          counts_[id] + 1 == entity.occurrences);
      } else if (isUsedLater) {
        const auto use = std::ranges::lower_bound(uses, span.end, {}, &LocalUse::offset);
        add(Is::Outputs, true);
        add(Is::IdleDeclarations, counts_[id] == 1 && local.declaration.end != span.end);
        add(Is::OutputFromFirst, first.contains(local.offset));
        add(Is::OutputFromLast, last.contains(local.offset));
        add(Is::OutputGoesToNext, use != uses.end() && next.contains((*use)->offset));
        add(Is::OutputUses, counts_[id] - 1);
      } else {
        add(Is::OwnLocals, true);
        add(Is::FirstDeclaresOwn, local.declaration == first);
        add(Is::LastUsesOwn, local.offset < last.begin && last.contains(entity.last));
        run[Is::OwnReach] =
            std::max(run[Is::OwnReach], float(entity.last - local.offset) / float(span.size()));
      }
    }
  }

 private:
  const FunctionBody& body_;
  const Dependencies& dependencies_;
  std::vector<std::uint32_t> counts_;
  std::vector<std::uint32_t> held_;
  std::vector<LocalId> changed_;
  std::array<int, kEntityKinds> shared_{};
  std::array<int, kEntityKinds> own_{};
};

bool isLeft(const FunctionBody& body, Span span) {
  const auto& jumps = body.facts.jumps;
  const auto begin = [](const Jump& jump) { return jump.span.begin; };
  return std::any_of(std::ranges::lower_bound(jumps, span.begin, {}, begin),
                     std::ranges::lower_bound(jumps, span.end, {}, begin),
                     [&](const Jump& jump) { return !span.contains(jump.target); });
}

void fillSignals(MeasuredRun& run, GrowingRun& growing, const FunctionBody& body,
                 std::uint32_t whole) {
  const auto& all = run.block->statements;
  const Statement& first = all[run.first];
  const Statement& last = all[run.last];
  const Span span = run.span();
  const auto set = [&](Is signal, auto value) { run[signal] = float(value); };
  growing.countLocals(span, run);
  set(Is::VariableDistance, growing.distance(EntityKind::Variable));
  set(Is::TypeDistance, growing.distance(EntityKind::Type));
  set(Is::NamespaceDistance, growing.distance(EntityKind::Namespace));
  set(Is::WordDistance, growing.distance(EntityKind::Word));
  set(Is::UsesNoField, !growing.holdsAny(EntityKind::Field));
  set(Is::FieldDistance, growing.distance(EntityKind::Field));
  set(Is::OwnShare,
      run[Is::OwnLocals] / (1 + run[Is::OwnLocals] + run[Is::Inputs] + run[Is::Outputs]));
  set(Is::Size, std::log(run.size));
  set(Is::SizeSquared, std::pow(std::log(run.size / 8.0), 2));
  set(Is::RestSize, std::log(whole - run.size));
  set(Is::Length, std::log(run.last + 1 - run.first));
  set(Is::Share, double(run.size) / whole);
  set(Is::LeavesLittle, whole - run.size < 3);
  set(Is::ManyOutputs, run[Is::Outputs] > 1);
  for (const Is count :
       {Is::Inputs, Is::ChangedInputs, Is::Outputs, Is::OwnLocals, Is::StrandedDeclarations,
        Is::IdleDeclarations, Is::ChangedObjects, Is::OverwrittenInputs, Is::ParameterInputs,
        Is::SoleInputs, Is::RareInputs, Is::InputsFromPrevious, Is::OutputFromFirst,
        Is::OutputFromLast, Is::OutputGoesToNext, Is::OutputUses, Is::FirstDeclaresOwn,
        Is::LastUsesOwn})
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
  if (run.first > 0) set(Is::TiedToPrevious, growing.tieTo(all[run.first - 1].span));
  if (run.last + 1 < all.size()) set(Is::TiedToNext, growing.tieTo(all[run.last + 1].span));
  if (run.first == run.last) return;
  set(Is::LooseFirst, growing.loosenessOf(first));
  set(Is::LooseLast, growing.loosenessOf(last));
}

/// Where a block stands in its function.
struct BlockSetting {
  Span header;  ///< The condition of its branch or loop, if it has one.
  std::size_t depth = 0;
  std::uint32_t size = 0;
};

BlockSetting settingOf(const Block& block, std::size_t depth, const SourceText& text) {
  BlockSetting setting{.depth = depth};
  for (const Statement& statement : block.statements) setting.size += statement.size;
  const std::size_t close = text.indexAt(block.span.begin) - 1;
  if (depth > 0 && text[close] == ")")
    setting.header = {text[partnerOf(text.tokens(), close, close)].offset, block.span.begin};
  return setting;
}

void fillSetting(MeasuredRun& run, const BlockSetting& setting, const FunctionBody& body) {
  const auto set = [&](Is signal, auto value) { run[signal] = float(value); };
  const auto& all = run.block->statements;
  const bool fills = run[Is::FillsBlock] > 0;
  const bool isCase = run.first > 0 && all[run.first - 1].kind == StatementKind::Label;
  set(Is::RestOfBlock, std::log1p(setting.size - run.size));
  set(Is::Depth, std::log1p(setting.depth));
  set(Is::IsTopLevel, setting.depth == 0);
  set(Is::StartsFunction, setting.depth == 0 && run.first == 0);
  set(Is::EndsFunction, setting.depth == 0 && run.last + 1 == all.size());
  set(Is::FillsLoop, fills && run.block->isLoopBody);
  set(Is::FillsCase, fills && isCase);
  set(Is::FillsBranch, fills && !isCase && !run.block->isLoopBody);
  set(Is::InLambda, body.facts.frames[run.block->frame].body.begin != body.function.body.begin);
}

void fillExits(MeasuredRun& run, const FunctionBody& body) {
  const Span span = run.span();
  const auto& jumps = body.facts.jumps;
  const auto begin = [](const Jump& jump) { return jump.span.begin; };
  const Jump* firstReturn = nullptr;
  bool isOneLiteral = true;
  for (auto jump = std::ranges::lower_bound(jumps, span.begin, {}, begin);
       jump != jumps.end() && jump->span.begin < span.end; ++jump) {
    if (span.contains(jump->target)) continue;
    if (jump->kind != JumpKind::Return) {
      run[Is::BreaksOut] = 1;
      continue;
    }
    if (firstReturn == nullptr) firstReturn = &*jump;
    isOneLiteral &=
        jump->isLiteral && body.text.slice(jump->value) == body.text.slice(firstReturn->value);
  }
  if (firstReturn == nullptr) return;
  run[Is::ReturnsAtEnd] = run[Is::EndsFunction];
  run[Is::ReturnsOneLiteral] = float(isOneLiteral && run[Is::Exits] > 0);
}

/// Both are sorted.
struct CallOffsets {
  std::vector<Offset> all;  ///< Of the project's functions, but not on other objects.
  std::vector<Offset> recursive;
};

CallOffsets callOffsetsOf(const FunctionFacts& function) {
  CallOffsets calls;
  for (const Call& call : function.calls) {
    const Use& use = function.uses[call.use];
    if (use.receiver != Receiver::Object) calls.all.push_back(use.name.begin);
    if (use.symbol == function.symbol) calls.recursive.push_back(use.name.begin);
  }
  sortUnique(calls.all);
  sortUnique(calls.recursive);
  return calls;
}

void fillCalls(MeasuredRun& run, const CallOffsets& calls, std::uint32_t whole) {
  const auto inside = [span = run.span()](const std::vector<Offset>& sorted) {
    return float(std::ranges::lower_bound(sorted, span.end) -
                 std::ranges::lower_bound(sorted, span.begin));
  };
  run[Is::Recurses] = float(inside(calls.recursive) > 0);
  run[Is::CallsInside] = std::log1p(inside(calls.all) / float(run.size));
  run[Is::CallsOutside] =
      std::log1p((float(calls.all.size()) - inside(calls.all)) / float(whole - run.size));
}

void copyLooks(MeasuredRun& run, std::span<const StatementLook> looks) {
  const auto own = looks.subspan(run.first, run.last + 1 - run.first);
  StatementLook mean{};
  for (const StatementLook& look : own) {
    for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += look[i] / float(own.size());
  }
  auto* out = run.signals.data() + std::size_t(Is::Count);
  for (const StatementLook& look :
       {run.first > 0 ? looks[run.first - 1] : StatementLook(), own.front(), own.back(),
        run.last + 1 < looks.size() ? looks[run.last + 1] : StatementLook(), mean})
    out = std::ranges::copy(look, out).out;
  const auto least = [&](LookSignal signal) {
    float value = 1;
    for (const StatementLook& look : own.subspan(1))
      value = std::min(value, look[std::size_t(signal)]);
    return value;
  };
  run[Is::LeastCohesion] = least(LookSignal::Cohesion);
  run[Is::LeastResemblance] = least(LookSignal::Resembles);
}

}  // namespace

std::vector<std::string> fragmentSignalNames() {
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
                                                                        "length",
                                                                        "uses_no_field",
                                                                        "field_distance",
                                                                        "own_share",
                                                                        "size_squared",
                                                                        "rest_size",
                                                                        "rest_of_block",
                                                                        "depth",
                                                                        "is_top_level",
                                                                        "starts_function",
                                                                        "ends_function",
                                                                        "fills_loop",
                                                                        "fills_branch",
                                                                        "fills_case",
                                                                        "in_lambda",
                                                                        "tied_to_header",
                                                                        "breaks_out",
                                                                        "returns_at_end",
                                                                        "returns_one_literal",
                                                                        "parameter_inputs",
                                                                        "sole_inputs",
                                                                        "rare_inputs",
                                                                        "inputs_from_previous",
                                                                        "changed_objects",
                                                                        "overwritten_inputs",
                                                                        "output_from_first",
                                                                        "output_from_last",
                                                                        "output_goes_to_next",
                                                                        "output_uses",
                                                                        "first_declares_own",
                                                                        "last_uses_own",
                                                                        "own_reach",
                                                                        "recurses",
                                                                        "calls_inside",
                                                                        "calls_outside",
                                                                        "least_cohesion",
                                                                        "least_resemblance"};
  std::vector<std::string> names(kNames.begin(), kNames.end());
  for (const std::string_view place : kLookPlaces) {
    for (std::size_t i = 0; i < std::size_t(LookSignal::Count); ++i)
      names.push_back(fmt::format("{}.{}", place, nameOf(LookSignal(i))));
  }
  return names;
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
  const CallOffsets calls = callOffsetsOf(body.function);
  std::vector<Span> around;
  std::vector<MeasuredRun> runs;
  for (const Block& block : body.facts.blocks) {
    const auto& all = block.statements;
    const std::vector<StatementLook> looks = looksOf(block, body, dependencies, evidence);
    while (!around.empty() && !around.back().contains(block.span)) around.pop_back();
    const BlockSetting setting = settingOf(block, around.size(), body.text);
    around.push_back(block.span);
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
        run[Is::WeakestSeam] = weakestSeam;
        fillSignals(run, growing, body, whole);
        fillSetting(run, setting, body);
        fillExits(run, body);
        fillCalls(run, calls, whole);
        copyLooks(run, looks);
        run[Is::TiedToHeader] = growing.tieTo(setting.header);
      }
    }
  }
  return runs;
}

}  // namespace rehome
