// A constant for each group of literals: one that there is, or a new one with a free name.
#include "detect/duplicate_constant/duplicate_constant.h"

#include <fmt/core.h>

#include <optional>
#include <tuple>

#include "detect/duplicate_constant/literal_groups.h"
#include "detect/duplicate_constant/literal_search.h"
#include "detect/duplicate_constant/worth.h"
#include "detect/extract/function_names.h"
#include "static_checks/duplicate_constant/duplicate_constant.h"
#include "support/collections.h"
#include "support/os/interruption.h"
#include "support/text.h"

namespace rehome {
namespace {

std::string describeConstantHome(const DuplicateConstant& constant, const Evidence& evidence) {
  switch (constant.home) {
    case ConstantHome::Existing: return "the constant that there is";
    case ConstantHome::Block: return "a constant in their function";
    case ConstantHome::Class: return "a constant of " + evidence.symbol(constant.owner).name;
    case ConstantHome::NewHeader: return "a constant in a new header";
    default: return "a constant in " + constant.before.file;
  }
}

std::string reasonForLiterals(const SameMeaning& group) {
  if (group.existing != nullptr)
    return fmt::format(
        "`{}` has this value already, and a change to it would miss {}.", group.existing->name,
        group.sites.size() == 1 ? "this place" : counted(group.sites.size(), "place"));
  return fmt::format("The same {} is written out {}{}, so a change can miss one.",
                     group.sites.front()->literal.isString() ? "text" : "number",
                     counted(group.sites.size(), "time"),
                     group.word.empty() ? "" : fmt::format(", each time for '{}'", group.word));
}

/// From a comment that follows a number on its line, where no other number does.
std::vector<ConstantPhrase> phrasesInComments(const LiteralSites& sites, const Evidence& evidence) {
  std::vector<ConstantPhrase> phrases;
  for (const LiteralSite* site : sites) {
    const SourceText& text = evidence.text(site->file);
    const Span span = site->literal.span;
    const Span line{text.lineStart(span.begin), text.nextLineStart(span.begin)};
    const auto comments = text.commentsIn({span.end, line.end});
    if (site->literal.isString() || comments.empty() ||
        std::ranges::count(text.tokensIn(line), TokenKind::Number, &Token::kind) > 1)
      continue;
    std::vector<std::string> words = nameInComment(comments.front().text);
    if (!words.empty() && !isVerb(words.front()))
      phrases.push_back({std::move(words), /*isGuess=*/false});
  }
  return phrases;
}

class DuplicateConstantFinder {
 public:
  explicit DuplicateConstantFinder(const HintSearch& search)
      : search_(search), census_(takeLiteralCensus(search)) {}

  std::vector<Hint> find() {
    std::map<std::vector<std::string>, std::vector<SameMeaning>> byFiles;
    for (const auto& [text, value] : census_.byText) {
      for (SameMeaning& group : groupsOf(value)) {
        if (isWanted(group)) byFiles[filesOf(group)].push_back(std::move(group));
      }
    }
    std::vector<Hint> hints;
    std::size_t done = 0;
    for (const auto& [files, groups] : byFiles) {
      throwIfInterrupted();
      const FactBase facts = search_.factsOf(files);
      for (const SameMeaning& group : groups)
        hints.push_back(hintFor(group, files, search_.evidence(facts)));
      search_.index.reporter().progress("Comparing literals", ++done, byFiles.size());
    }
    return hints;
  }

 private:
  bool isWanted(const SameMeaning& group) const {
    return anyOf(group.sites, [&](const LiteralSite* site) { return search_.wants(site->file); }) ||
           (group.existing != nullptr && search_.wants(group.existing->literal.file));
  }

  std::vector<std::string> filesOf(const SameMeaning& group) const {
    std::vector<std::string> files;
    if (group.existing != nullptr) files.push_back(group.existing->literal.file);
    for (const LiteralSite* site : group.sites) {
      files.push_back(site->file);
      if (search_.index.catalogue().file(site->header) != nullptr) files.push_back(site->header);
    }
    sortUnique(files);
    return files;
  }

  std::vector<SameMeaning> groupsOf(const LiteralCensus::Value& value) const {
    std::map<const ConstantSite*, SameMeaning> byConstant;
    LiteralSites rest;
    for (const LiteralSite& site : value.sites) {
      rest.push_back(&site);
      if (isMechanical(site)) continue;
      if (const auto [constant, word] = constantFor(site, value.constants); constant != nullptr)
        byConstant.try_emplace(constant, SameMeaning{{}, word, constant})
            .first->second.sites.push_back(&site);
    }
    std::vector<SameMeaning> groups;
    groups.reserve(byConstant.size());
    for (auto& [constant, group] : byConstant) {
      complete(group, rest);
      std::erase_if(group.sites, [&, known = constant](const LiteralSite* site) {
        return !canServe(*known, *site);
      });
      if (!group.sites.empty()) groups.push_back(std::move(group));
    }
    if (!rest.empty()) groupByMeaning(rest, groups);
    return groups;
  }

  /// The one constant in sight whose name has most in common with the site, and a word that it has.
  std::pair<const ConstantSite*, std::string> constantFor(
      const LiteralSite& site, const std::vector<ConstantSite>& constants) const {
    std::vector<std::tuple<std::size_t, const ConstantSite*, std::string>> matches;
    for (const ConstantSite& constant : constants) {
      const bool isInSight =
          site.rarity != Rarity::Common || stemOf(site.file) == stemOf(constant.literal.file);
      if (!isInSight || !search_.index.graph().reaches(site.file, constant.literal.file)) continue;
      auto words = tellingWordsOf(constant.name);
      const std::size_t own = words.size();
      std::erase_if(words, [&](const std::string& word) { return !contains(site.words, word); });
      const bool isNamedAlike =
          !words.empty() &&
          (site.rarity == Rarity::Common ? words.size() == own : 2 * words.size() >= own);
      const bool speaksForItself = site.rarity == Rarity::Unique ||
                                   (site.rarity == Rarity::Distinctive && site.literal.isString());
      if ((isNamedAlike || speaksForItself) && canServe(constant, site))
        matches.emplace_back(words.size(), &constant, words.empty() ? "" : words.front());
    }
    std::ranges::sort(matches, std::greater());
    if (matches.empty() ||
        (matches.size() > 1 && std::get<0>(matches[0]) == std::get<0>(matches[1])))
      return {};
    return {std::get<1>(matches[0]), std::get<2>(matches[0])};
  }

  bool canServe(const ConstantSite& constant, const LiteralSite& site) const {
    const FactBase facts = search_.factsOf({site.file, constant.literal.file});
    const Evidence evidence = search_.evidence(facts);
    const auto body = bodyAt({site.file, site.literal.span.begin}, evidence);
    const KnownConstant* known = constantWith(constant.literal, evidence);
    return body && known != nullptr && canStandFor(*known, {&*body, &site.literal}, evidence);
  }

  /// The naming style of the constants in these files, else of those in all that were read.
  NameStyle styleFor(const std::vector<std::string>& files) {
    const auto commonest = [](const std::map<NameStyle, std::size_t>& votes, NameStyle otherwise) {
      const auto best =
          std::ranges::max_element(votes, {}, [](const auto& entry) { return entry.second; });
      return best != votes.end() ? best->first : otherwise;
    };
    if (!usualStyle_) {
      std::map<NameStyle, std::size_t> votes;
      for (const auto& [file, styles] : census_.stylesByFile) {
        for (const NameStyle style : styles) ++votes[style];
      }
      usualStyle_ = commonest(votes, NameStyle::Prefixed);
    }
    std::map<NameStyle, std::size_t> votes;
    for (const std::string& file : files) {
      for (const NameStyle style : valueAt(census_.stylesByFile, file)) ++votes[style];
    }
    return commonest(votes, *usualStyle_);
  }

  /// Puts the first free name into the hint, and returns the check's result for it.
  DuplicateConstant chooseName(const SameMeaning& group, Hint& hint, const Evidence& evidence) {
    Smell& smell = hint.smell;
    constexpr std::size_t kMostTries = 12;
    const Units& units = search_.index.units();
    if (group.existing != nullptr) {
      smell.name = group.existing->name;
      return checkDuplicateConstant(smell, evidence, units);
    }
    std::vector<ConstantPhrase> phrases = phrasesInComments(group.sites, evidence);
    append(phrases, phrasesForConstant(group.sites));
    phrases.push_back(
        {wordsOf(std::string(lastName(group.sites.front()->function)) + "_constant")});
    const NameStyle style = styleFor(smell.files);
    for (std::size_t i = 0;; ++i) {
      smell.name = i < phrases.size()
                       ? inStyle(phrases[i].words, style)
                       : inStyle(phrases[0].words, style) + std::to_string(i + 2 - phrases.size());
      hint.isNameAGuess = i >= phrases.size() || phrases[i].isGuess;
      const bool isTaken =
          !isIdentifier(smell.name) || anyOf(smell.files, [&](const std::string& file) {
            return evidence.catalogue.file(file)->mentions(smell.name);
          });
      if (isTaken && i < kMostTries) continue;
      DuplicateConstant constant = checkDuplicateConstant(smell, evidence, units);
      if (i >= kMostTries || !anyOf(constant.refusals, [](const Refusal& one) {
            return one.code == RefusalCode::NameInUse;
          }))
        return constant;
    }
  }

  Hint hintFor(const SameMeaning& group, const std::vector<std::string>& files,
               const Evidence& evidence) {
    constexpr std::size_t kLongestShown = 40;
    const LiteralSite& first = *group.sites.front();
    const std::string text = replaceAll(first.text.size() > kLongestShown
                                            ? first.text.substr(0, kLongestShown - 4) + "...\""
                                            : first.text,
                                        "`", "'");
    Hint hint{.smell = {.files = files},
              .identity = hashOf(first.text, hashOf(group.word)),
              .signature = fmt::format("{} in {}{}", replaceAll(text, "#", ""), first.owner,
                                       group.word.empty() ? "" : " as " + group.word),
              .subject = first.function,
              .host = std::string(scopeOf(first.function)),
              .isNameNew = group.existing == nullptr};
    // A dismissal ignores spaces and ends at a '#', and a long text is cut. A hash keeps apart the
    // literals that would then look alike.
    if (text != first.text || first.text.find_first_of(" \t\r\n#") != std::string::npos) {
      hint.formerSignature = hint.signature;
      hint.signature += fmt::format(" [{:.8}]", toHex(hashOf(first.text)));
    }
    if (group.existing != nullptr) hint.smell.sites.push_back(group.existing->literal);
    std::vector<std::string> functions;
    for (const LiteralSite* site : group.sites) {
      hint.smell.sites.push_back({site->file, site->literal.span});
      hint.identity = hashOf(site->file + site->function + site->literal.type, hint.identity);
      functions.push_back(site->function);
    }
    const DuplicateConstant constant = chooseName(group, hint, evidence);
    NamedSignals signals = signalsOfLiterals(group, evidence);
    signals.emplace_back("needs_header", constant.home == ConstantHome::NewHeader);
    hint.weigh(kDuplicateConstant.name, std::move(signals), evidence.catalogue);
    hint.obstacles = constant.refusals;
    hint.action =
        fmt::format("{} `{}` for `{}` in {}", group.existing != nullptr ? "use" : "declare",
                    hint.smell.name, text, listOfNames(functions));
    hint.reason = reasonForLiterals(group);
    hint.outcome = "each use names " + describeConstantHome(constant, evidence);
    return hint;
  }

  const HintSearch& search_;
  LiteralCensus census_;
  std::optional<NameStyle> usualStyle_;
};

}  // namespace

const HintDetector kDuplicateConstant{
    "duplicate-constant", "A repeated literal should have a name",
    "The same literal stands several times with the same meaning, or a constant has its value.",
    [](const HintSearch& search) { return DuplicateConstantFinder(search).find(); }};

}  // namespace rehome
