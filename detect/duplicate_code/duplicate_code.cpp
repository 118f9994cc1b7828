// Which repeated statements are worth one function, and how much of them.
#include "detect/duplicate_code/duplicate_code.h"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <set>

#include "detect/duplicate_code/copy_search.h"
#include "detect/extract/function_names.h"
#include "detect/extract/pairs.h"
#include "detect/extract/worth.h"
#include "static_checks/duplicate_code/code_shape.h"
#include "static_checks/duplicate_code/duplicate_code.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/os/interruption.h"
#include "support/text.h"

namespace rehome {
namespace {

std::size_t tokensOf(const Fragment& fragment) {
  return fragment.body->text.tokensIn(fragment.span()).size();
}

std::size_t statementsOf(const Fragment& fragment) {
  std::size_t count = 0;
  for (const Statement& statement : fragment.statements()) count += statement.size;
  return count;
}

/// True for one statement, or a list such as `add(1); add(2); add(3);`, which is data, not logic.
bool isMereList(const Fragment& fragment, const Evidence& evidence) {
  std::set<Hash> shapes;
  for (const Statement& statement : fragment.statements())
    shapes.insert(shapeOf(statement.span, *fragment.body, evidence));
  const std::size_t count = fragment.statements().size();
  return statementsOf(fragment) < 2 || (count > 2 && shapes.size() == 1);
}

/// Log-odds for how much the statements look like a function of their own. A loop that yields a
/// value does, and a few assignments do not.
double likenessToAJob(const Extraction& extraction) {
  const Fragment& fragment = extraction.fragment;
  const FunctionBody& body = *fragment.body;
  const auto assigns = [&](const Statement& one) {
    return one.size == 1 &&
           (one.kind == StatementKind::Declaration || contains(body.text.tokensIn(one.span), "="));
  };
  const bool isFlat = statementsOf(fragment) == fragment.statements().size();
  if (isFlat && statementsOf(fragment) < 6 && anyOf(fragment.statements(), assigns)) return -0.5;
  const bool loops = anyOf(body.loopsAt(fragment.span()),
                           [&](Span loop) { return fragment.span().contains(loop); });
  const bool isWhole =
      fragment.block == body.facts.blocks.data() && fragment.first == 0 && fragment.endsBlock();
  const bool yields = extraction.results.size() == 1 || extraction.exit == Exit::Tail;
  const double forLoop = yields ? 0.5 : 0.1;
  return 0.2 + (loops ? forLoop : 0) + (isWhole ? 0.3 : 0);
}

/// Log-odds that are set by judgement. They rise with the code saved, and fall with parameters,
/// exits and the distance between the files.
double ruleOfThumbForCopies(const DuplicateCode& duplicate) {
  const Extraction& model = duplicate.model();
  const Fragment& fragment = model.fragment;
  const auto literals = double(model.literals.size());
  const double inputs = double(model.parameters.size()) + literals;
  const auto leftBehind =
      double(model.hoisted.size() + model.split.size() + model.copiedOut.size());
  const auto declares = [](const Statement& one) { return one.kind == StatementKind::Declaration; };
  const auto isNear = [&](const Extraction& copy) {
    return folderOf(copy.body().function.file) == folderOf(fragment.body->function.file);
  };
  const FunctionBody& body = *fragment.body;
  const auto tokens =
      double(std::ranges::count_if(body.text.tokensIn(fragment.span()), [&](const Token& token) {
        return !body.isAsserted(token.offset);
      }));
  const auto isIndex = [&](const LiteralParameter& one) {
    return body.literalAt(one.spans.front().begin)->role == LiteralRole::Index;
  };
  double logOdds = std::min(3.5, 0.6 + (1.2 * std::log2((tokens + 1) / 50)) +
                                     (0.7 * std::log2(double(duplicate.copies.size()) / 2)));
  if (inputs < 2) logOdds += 0.2 * (2 - inputs);
  if (inputs >= 4) logOdds += -0.3 - (0.8 * (inputs - 4));
  logOdds -= (0.5 * std::max(0.0, literals - 2)) + (0.5 * leftBehind);
  logOdds += likenessToAJob(model);
  if (anyOf(model.literals, isIndex)) logOdds -= 0.6;
  if (statementsOf(fragment) < 3) logOdds -= 1;
  if (model.results.size() > 1) logOdds -= 0.7 * double(model.results.size());
  if (model.exit >= Exit::Flag) logOdds -= model.exit == Exit::Flag ? 0.5 : 1.2;
  if (allOf(fragment.statements(), declares)) logOdds -= 1;
  if (duplicate.home == FunctionHome::NewHeader) logOdds -= 0.5;
  if (!allOf(duplicate.copies, isNear)) logOdds -= 0.8;
  return logOdds;
}

/// The largest subset of the fragments that use their variables in the same pattern.
std::vector<Fragment> namedAlike(const std::vector<Fragment>& fragments) {
  std::map<Hash, std::vector<Fragment>> byPattern;
  for (const Fragment& fragment : fragments)
    byPattern[namingOf(fragment).pattern].push_back(fragment);
  return std::ranges::max_element(byPattern, {},
                                  [](const auto& entry) { return entry.second.size(); })
      ->second;
}

struct CopyTrial {
  std::vector<Fragment> fragments;
  DuplicateCode duplicate;
  double logOdds = 0;
};

/// Tries leaving out up to three statements at the ends, which may be what makes the copies differ
/// or the signature clumsy.
std::optional<CopyTrial> bestPartOf(const std::vector<Fragment>& whole, const Evidence& evidence,
                                    const Units& units) {
  constexpr std::size_t kMostTrimmed = 3;
  constexpr double kClearlyBetter = 0.3;
  std::optional<CopyTrial> best;
  const FunctionBody& body = *whole.front().body;
  const auto& pairs =
      evidence.facts.remembered<CallPairs>(&body.function, [&] { return CallPairs(body); });
  const std::size_t length = whole.front().statements().size();
  // So long a list is still one when it is trimmed.
  if (length > kMostTrimmed + 2 && isMereList(whole.front(), evidence)) return std::nullopt;
  for (std::size_t trimmed = 0; trimmed <= kMostTrimmed && trimmed < length; ++trimmed) {
    for (std::size_t front = 0; front <= trimmed; ++front) {
      CopyTrial trial;
      for (const Fragment& one : whole)
        trial.fragments.push_back(one.narrowed(one.first + front, one.last + front - trimmed));
      if (pairs.isSplitBy(trial.fragments.front().span())) continue;
      trial.fragments = namedAlike(trial.fragments);
      if (trial.fragments.size() < 2 || tokensOf(trial.fragments.front()) < kFewestCopyTokens)
        continue;
      trial.duplicate = checkDuplicateCode(trial.fragments, "", evidence, units);
      trial.logOdds = ruleOfThumbForCopies(trial.duplicate);
      const bool works = trial.duplicate.refusals.empty();
      if (works && tokensOf(trial.duplicate.model().fragment) < kFewestCopyTokens) continue;
      if (!best || (works && (!best->duplicate.refusals.empty() ||
                              trial.logOdds > best->logOdds + kClearlyBetter)))
        best = std::move(trial);
    }
  }
  if (!best || isMereList(best->fragments.front(), evidence)) return std::nullopt;
  std::set<std::pair<const FunctionBody*, Offset>> served;
  for (const Extraction& copy : best->duplicate.copies)
    served.emplace(copy.fragment.body, copy.fragment.span().begin);
  std::erase_if(best->fragments, [&](const Fragment& fragment) {
    return served.lower_bound({fragment.body, fragment.span().begin}) ==
           served.lower_bound({fragment.body, fragment.span().end});
  });
  return best;
}

ProposedName nameForCopies(const CopyTrial& trial, const Evidence& evidence, const Units& units) {
  constexpr std::size_t kMostTries = 8;
  std::vector<std::string> tried;
  const auto isTaken = [&](const std::string& name) {
    return anyOf(trial.fragments,
                 [&](const Fragment& one) { return !isFreeName(name, one, evidence); }) ||
           anyOf(checkDuplicateCode(trial.fragments, name, evidence, units).refusals,
                 [](const Refusal& one) { return one.code == RefusalCode::NameInUse; });
  };
  // If the copies fill their functions, use the words that those share: `parseHeader` for
  // `parseV1Header` and `parseOldHeader`.
  std::vector<std::string> words =
      wordsOf(evidence.symbol(trial.fragments.front().body->function.symbol).name);
  for (const Fragment& one : trial.fragments) {
    const Symbol& function = evidence.symbol(one.body->function.symbol);
    const bool isNearlyAll =
        function.isFunction() && !function.isOperator() &&
        3 * tokensOf(one) >= 2 * one.body->text.tokensIn(one.body->function.body).size();
    std::erase_if(words, [&](const std::string& word) {
      return !isNearlyAll || !contains(wordsOf(function.name), word);
    });
  }
  if (words.size() > 1) tried.push_back(inStyleOf(trial.fragments.front(), words, evidence));
  words.emplace_back("impl");
  if (!tried.empty() && isTaken(tried.back()))
    tried.push_back(inStyleOf(trial.fragments.front(), words, evidence));
  // Each function's own words may be what says most about the part that they share.
  const auto fillsFunction = [](const Fragment& one) {
    return one.block == one.body->facts.blocks.data() && one.first == 0 && one.endsBlock();
  };
  bool isGuess = tried.size() > 1 || !allOf(trial.fragments, fillsFunction);
  while (tried.empty() || (tried.size() < kMostTries && isTaken(tried.back()))) {
    const ProposedName name =
        proposeName(trial.duplicate.model(), {tried.begin(), tried.end()}, evidence);
    tried.push_back(name.text);
    isGuess = name.isGuess;
  }
  return {tried.back(), isGuess};
}

NamedSignals signalsOfCopies(const CopyTrial& trial) {
  const Fragment& first = trial.fragments.front();
  const auto sharesFunction = [&](const Fragment& one) { return one.body == first.body; };
  NamedSignals signals{{"rule", trial.logOdds},
                       {"copies", std::log(double(trial.fragments.size()) / 2)},
                       {"literals", trial.duplicate.model().literals.size()},
                       {"is_one_function", allOf(trial.fragments, sharesFunction)},
                       {"needs_header", trial.duplicate.home == FunctionHome::NewHeader}};
  append(signals, signalsOfFunction(trial.duplicate.model()));
  return signals;
}

std::string describeFunctionHome(const DuplicateCode& duplicate, const Evidence& evidence) {
  switch (duplicate.home) {
    case FunctionHome::BaseClass:
      return "a protected method of " + evidence.symbol(duplicate.base).name;
    case FunctionHome::Declared: return "a function that " + duplicate.file + " declares";
    case FunctionHome::NewHeader: return "an inline function in a new header";
    default: return describeHome(duplicate.model());
  }
}

Hint hintForCopies(const CopyGroup& group, const CopyTrial& trial, const Evidence& evidence,
                   const Units& units) {
  const Fragment& first = trial.fragments.front();
  const Extraction& model = trial.duplicate.model();
  const Symbol& function = evidence.symbol(first.body->function.symbol);
  const ProposedName name = nameForCopies(trial, evidence, units);
  Hint hint{.smell = {.files = group.files, .name = name.text},
            .subject = function.qualifiedName(),
            .host = function.scope,
            .isNameAGuess = name.isGuess,
            .obstacles = trial.duplicate.refusals};
  hint.weigh(kDuplicateCode.name, signalsOfCopies(trial), evidence.catalogue);
  // A shape knows members by their places, so it changes with any edit above their declarations.
  Hash shape = shapeOf(first.span(), *first.body, evidence);
  std::vector<std::string> functions;
  for (const Fragment& fragment : trial.fragments) {
    hint.smell.sites.push_back({fragment.body->function.file, fragment.span()});
    functions.push_back(evidence.symbol(fragment.body->function.symbol).qualifiedName());
    const std::string owner = fragment.body->function.file + functions.back();
    shape = hashOf(owner, shape);
    hint.identity = hashOf(owner, hint.identity);
    for (const Token& token : fragment.body->text.tokensIn(fragment.span()))
      hint.identity = hashOf(token.text, hint.identity);
  }
  hint.formerIdentity = shape;
  hint.action = fmt::format("share `{}` among {} copies in {}", hint.smell.name, functions.size(),
                            listOfNames(functions));
  sortUnique(functions);
  hint.signature = join(functions, " & ");
  hint.reason = fmt::format(
      "The same {} stand in {} places{}, so a fix to one can miss the {}.",
      counted(statementsOf(model.fragment), "statement"), trial.fragments.size(),
      model.literals.empty() ? "" : ", but for " + counted(model.literals.size(), "literal"),
      trial.fragments.size() == 2 ? "other" : "others");
  const std::size_t parameters = model.parameters.size() + model.literals.size();
  hint.outcome =
      fmt::format("each becomes a call of {}{}", describeFunctionHome(trial.duplicate, evidence),
                  parameters == 0 ? "" : ", with " + counted(parameters, "parameter"));
  return hint;
}

/// The text that larger hints have taken.
class TakenText {
 public:
  /// True if fewer than two of the sites lie outside the taken text.
  bool covers(const std::vector<Region>& sites) const {
    return std::ranges::count_if(sites, [&](const Region& site) {
             const auto* spans = lookUp(spans_, site.file);
             if (spans == nullptr) return true;
             const auto next = spans->upper_bound(site.span.begin);
             return next == spans->end() || next->second >= site.span.end;
           }) < 2;
  }

  void take(const std::vector<Region>& sites) {
    for (auto [file, span] : sites) {
      BeginsByEnd& spans = spans_[file];
      for (auto next = spans.upper_bound(span.begin);
           next != spans.end() && next->second < span.end; next = spans.erase(next))
        span = {std::min(span.begin, next->second), std::max(span.end, next->first)};
      spans[span.end] = span.begin;
    }
  }

 private:
  using BeginsByEnd = std::map<Offset, Offset>;  ///< Of spans that do not overlap.

  std::map<std::string, BeginsByEnd> spans_;
};

/// Of overlapping hints the largest stays, but one that cannot be applied hides none that can.
std::vector<Hint> largestOf(std::vector<std::pair<std::size_t, Hint>> sized,
                            bool keepsOverlapping) {
  std::ranges::stable_sort(sized, std::greater(), [](const auto& one) {
    return std::tuple(one.second.obstacles.empty(), one.second.logOdds > 0, one.first,
                      one.second.smell.sites.size());
  });
  TakenText taken;
  std::vector<Hint> hints;
  for (auto& [tokens, hint] : sized) {
    if (!keepsOverlapping && taken.covers(hint.smell.sites)) continue;
    taken.take(hint.smell.sites);
    hints.push_back(std::move(hint));
  }
  return hints;
}

std::vector<Hint> findDuplicateCode(const HintSearch& search) {
  std::map<std::vector<std::string>, std::vector<CopyGroup>> byFiles;
  std::vector<std::string> allFiles;
  for (CopyGroup& group : findCopyGroups(search)) {
    append(allFiles, group.files);
    byFiles[group.files].push_back(std::move(group));
  }
  search.index.load(search.index.homesOf(allFiles));
  const Units& units = search.index.units();
  std::vector<std::pair<std::size_t, Hint>> sized;
  std::size_t done = 0;
  for (auto& [files, groups] : byFiles) {
    const FactBase facts = search.factsOf(files);
    const Evidence evidence = search.evidence(facts);
    TakenText taken;
    std::ranges::stable_sort(groups, std::greater(), &CopyGroup::tokens);
    for (const CopyGroup& group : groups) {
      throwIfInterrupted();
      if (taken.covers(group.sites)) continue;
      std::deque<FunctionBody> bodies;
      const auto whole = fragmentsAt(group.sites, bodies, evidence);
      const auto trial = whole.size() < 2 ? std::nullopt : bestPartOf(whole, evidence, units);
      if (!trial) continue;
      sized.emplace_back(tokensOf(trial->fragments.front()),
                         hintForCopies(group, *trial, evidence, units));
      if (trial->duplicate.refusals.empty() && trial->logOdds > 0)
        taken.take(sized.back().second.smell.sites);
    }
    search.index.reporter().progress("Comparing copies", ++done, byFiles.size());
  }
  return largestOf(std::move(sized), search.keepsOverlapping);
}

}  // namespace

const HintDetector kDuplicateCode{
    "duplicate-code", "Repeated statements should be one function",
    "Two or more runs of statements are equal but for their local names and their literals.",
    findDuplicateCode};

}  // namespace rehome
