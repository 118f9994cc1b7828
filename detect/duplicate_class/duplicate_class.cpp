// Classes with the same members and bodies.
#include "detect/duplicate_class/duplicate_class.h"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "detect/hint.h"
#include "static_checks/duplicate_class/duplicate_class.h"
#include "static_checks/filter.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/os/interruption.h"
#include "support/text.h"

namespace rehome {
namespace {

using ClassSet = std::vector<const CatalogueClass*>;
/// The size in tokens of each member, by a hash of its text.
using MemberSizes = std::map<Hash, std::size_t>;

constexpr std::size_t kFewestSharedTokens = 25;
constexpr double kLeastShare = 0.3;

/// From the text alone, which a parse then has to confirm.
std::map<const CatalogueClass*, MemberSizes> sketchClasses(const HintSearch& search) {
  constexpr std::size_t kTokensOfHead = 6;
  const Catalogue& catalogue = search.index.catalogue();
  std::map<const CatalogueClass*, MemberSizes> sketches;
  for (const CatalogueClass& known : catalogue.classes()) {
    if (known.functions.empty() || !search.mayEdit(*known.file) ||
        known.file->suppresses(known.outline->line) || isIgnored(known.name, search.ignored))
      continue;
    MemberSizes& sizes = sketches[&known];
    for (const MemberOutline& member : known.outline->members) {
      if (!member.isMethod && !member.isStatic)
        sizes[hashOf(member.declaration)] = lex(member.declaration).size() + 1;
    }
  }
  const CatalogueFile* read = nullptr;
  std::string bytes;
  for (const CatalogueFunction& function : catalogue.functions()) {
    MemberSizes* sizes = lookUp(sketches, function.owner);
    if (sizes == nullptr || function.outline->name == lastName(function.owner->name)) continue;
    if (std::exchange(read, function.file) != function.file)
      bytes = search.index.sources().read(read->path).value_or("");
    const Span body = function.outline->body;
    const auto tokens = lex(std::string_view(bytes).substr(
        std::min<std::size_t>(body.begin, bytes.size()), body.size()));
    Hash hash = hashOf(function.outline->name);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const bool mayBeLocal = tokens[i].isName() &&
                              function.owner->member(tokens[i].text) == nullptr &&
                              (i == 0 || !isOneOf(tokens[i - 1].text, {".", "->", "::"})) &&
                              (i + 1 == tokens.size() || !isOneOf(tokens[i + 1].text, {"(", "::"}));
      hash = hashOf(mayBeLocal ? "" : tokens[i].text, hash + 1);
    }
    (*sizes)[hash] = tokens.size() + kTokensOfHead;
  }
  return sketches;
}

struct Lookalikes {
  ClassSet classes;
  std::size_t sharedTokens = 0;
  double share = 0;  ///< Of the largest class.
};

Lookalikes compare(const ClassSet& classes,
                   const std::map<const CatalogueClass*, MemberSizes>& sketches) {
  Lookalikes lookalikes{classes};
  std::size_t largest = 1;
  for (const CatalogueClass* known : classes) {
    std::size_t total = 0;
    for (const auto& [hash, size] : sketches.at(known)) total += size;
    largest = std::max(largest, total);
  }
  for (const auto& [hash, size] : sketches.at(classes.front())) {
    if (allOf(classes, [&, key = hash](const CatalogueClass* known) {
          return sketches.at(known).contains(key);
        }))
      lookalikes.sharedTokens += size;
  }
  lookalikes.share = double(lookalikes.sharedTokens) / double(largest);
  return lookalikes;
}

/// Each set of classes that have some member alike, the most promising first.
std::vector<Lookalikes> findLookalikes(const HintSearch& search) {
  constexpr std::size_t kMostClasses = 12;
  const auto sketches = sketchClasses(search);
  std::map<Hash, ClassSet> byMember;
  for (const auto& [known, sizes] : sketches) {
    for (const auto& [hash, size] : sizes) {
      byMember[hash].push_back(known);
      // Those with one base may share what the others cannot.
      byMember[hashOf(join(known->outline->bases, ","), hash) + 1].push_back(known);
    }
  }
  std::set<ClassSet> sets;
  for (const auto& [hash, classes] : byMember) {
    // Namesakes belong to different programs or configurations.
    const auto isNamesake = [&, &all = classes](const CatalogueClass* one) {
      return one != all.front() && one->name == all.front()->name;
    };
    if (classes.size() > 1 && classes.size() <= kMostClasses && !anyOf(classes, isNamesake))
      sets.insert(classes);
  }
  std::vector<Lookalikes> found;
  for (const ClassSet& classes : sets) {
    const auto isWanted = [&](const CatalogueClass* known) {
      return anyOf(known->files(), [&](const std::string& file) { return search.wants(file); });
    };
    Lookalikes lookalikes = compare(classes, sketches);
    if (lookalikes.sharedTokens >= kFewestSharedTokens && lookalikes.share >= kLeastShare &&
        anyOf(classes, isWanted))
      found.push_back(std::move(lookalikes));
  }
  std::ranges::stable_sort(found, std::greater(), [](const Lookalikes& one) {
    return one.sharedTokens * (one.classes.size() - 1);
  });
  return found;
}

/// `WriterBase` for `CsvWriter` and `JsonWriter`.
std::string nameForBase(const ClassSet& classes, const Catalogue& catalogue) {
  std::string_view first = lastName(classes.front()->name);
  // A library's prefix, such as b2.
  const std::string prefix(first.size() > 2 && isDigit(first[1]) ? first.substr(0, 2) : "");
  first.remove_prefix(prefix.size());
  const std::string suffix = first.ends_with("_t") ? "_t" : "";
  first.remove_suffix(suffix.size());
  std::vector<std::string> words = wordsOf(first);
  std::erase_if(words, [&](const std::string& word) {
    return !allOf(classes, [&](const CatalogueClass* known) {
      return contains(wordsOf(lastName(known->name)), word);
    });
  });
  if (words.empty()) {
    words = wordsOf(first);
    append(words, wordsOf(lastName(classes[1]->name)));
    std::erase_if(words, [](const std::string& word) { return word.size() == 1; });
  }
  for (const std::string_view last : {"base", "core", "common", "shared"}) {
    std::vector<std::string> phrase = words;
    phrase.emplace_back(last);
    std::string name =
        prefix + inStyle(phrase, first == toLower(first) ? NameStyle::Snake : NameStyle::Pascal);
    name += suffix;
    if (catalogue.filesMentioning(name).empty()) return name;
  }
  return std::string(lastName(classes.front()->name)) + "CommonBase";
}

/// Nothing if the parse shows too little in common.
std::optional<Hint> hintForClasses(const Lookalikes& lookalikes, const HintSearch& search) {
  const CatalogueClass& first = *lookalikes.classes.front();
  Hint hint{.smell = {.name = nameForBase(lookalikes.classes, search.index.catalogue())},
            .subject = first.name,
            .host = std::string(scopeOf(first.name))};
  std::vector<std::string> names;
  for (const CatalogueClass* known : lookalikes.classes) {
    const Offset name = known->outline->offset;
    hint.smell.sites.push_back(
        {known->file->path, {name, name + Offset(lastName(known->name).size())}});
    append(hint.smell.files, known->files());
    hint.identity = hashOf(known->name + known->file->path, hint.identity);
    names.push_back(known->name);
  }
  sortUnique(hint.smell.files);
  const FactBase facts = search.factsOf(hint.smell.files);
  // One that this build does not compile cannot be shown to be a twin.
  if (anyOf(lookalikes.classes, [&](const CatalogueClass* known) {
        return !known->outline->isTemplate &&
               facts.classAt(known->file->path, known->outline->offset) == 0;
      }))
    return std::nullopt;
  const CommonBase base = checkCommonBase(hint.smell, search.evidence(facts), search.index.units());
  std::size_t tokens = lookalikes.sharedTokens;
  double share = lookalikes.share;
  std::string members = "Several members";
  if (!base.classes.empty()) {
    const auto& shared = base.model().shared;
    const auto methods = std::size_t(std::ranges::count_if(
        shared, [](const TwinMember& one) { return one.symbol->isFunction(); }));
    tokens = base.sharedTokens;
    share = double(tokens) /
            double(std::ranges::max(base.classes, {}, &TwinClass::ownTokens).ownTokens);
    members = fmt::format("{} and {}", counted(methods, "method"),
                          counted(shared.size() - methods, "field"));
    if (methods == 0 || tokens < kFewestSharedTokens) return std::nullopt;
  }
  const auto isNear = [&](const CatalogueClass* known) {
    return folderOf(known->file->path) == folderOf(first.file->path);
  };
  hint.signature = join(names, " & ");
  hint.logOdds = std::min(2.0, 0.9 * std::log2(double(tokens * (names.size() - 1)) / 45)) +
                 (3 * (share - 0.4)) - (allOf(lookalikes.classes, isNear) ? 0 : 1.5) -
                 (isInstalled(first.file->path) ? 0.5 : 0);
  hint.obstacles = base.refusals;
  hint.reason = fmt::format("{} ({} tokens) are the same in {}, and are {:.0f}% of the largest.",
                            members, tokens, counted(names.size(), "class"), 100 * share);
  hint.action = fmt::format("give {} the base `{}`", listOfNames(names), hint.smell.name);
  hint.outcome = fmt::format("what they share moves to a new class{}",
                             base.classes.empty() || base.hasOneFile() ? "" : " in a new header");
  return hint;
}

/// A class takes one new base. A hint that cannot be applied hides none that can.
std::vector<Hint> findDuplicateClasses(const HintSearch& search) {
  const std::vector<Lookalikes> candidates = findLookalikes(search);
  std::vector<std::string> files;
  for (const Lookalikes& lookalikes : candidates) {
    for (const CatalogueClass* known : lookalikes.classes) append(files, known->files());
  }
  search.index.load(search.index.homesOf(files));
  std::vector<Hint> hints;
  std::vector<std::pair<const ClassSet*, Hint>> refused;
  std::set<const CatalogueClass*> taken;
  const auto isFree = [&](const ClassSet& classes) {
    return search.keepsOverlapping ||
           !anyOf(classes, [&](const CatalogueClass* known) { return taken.contains(known); });
  };
  const auto accept = [&](const ClassSet& classes, Hint hint) {
    taken.insert(classes.begin(), classes.end());
    hints.push_back(std::move(hint));
  };
  for (const Lookalikes& lookalikes : candidates) {
    throwIfInterrupted();
    auto hint = isFree(lookalikes.classes) ? hintForClasses(lookalikes, search) : std::nullopt;
    if (hint && hint->obstacles.empty()) {
      accept(lookalikes.classes, std::move(*hint));
    } else if (hint) {
      refused.emplace_back(&lookalikes.classes, std::move(*hint));
    }
  }
  for (auto& [classes, hint] : refused) {
    if (isFree(*classes)) accept(*classes, std::move(hint));
  }
  return hints;
}

}  // namespace

const HintDetector kDuplicateClass{
    "duplicate-class", "Classes with the same members should have one base",
    "Several classes have fields and methods with the same declarations and the same bodies.",
    findDuplicateClasses};

}  // namespace rehome
