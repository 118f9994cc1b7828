// Classes with the same members and bodies.
#include "detect/duplicate_class/duplicate_class.h"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "detect/hint.h"
#include "index/syntax/declarations.h"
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

/// The members of each class, read from the text alone. A parse confirms a match later.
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
      const bool mayBeLocal =
          tokens[i].isName() && function.owner->member(tokens[i].text) == nullptr &&
          !isMemberOrQualifiedAt(tokens, i) && !isScopeAt(tokens, i) && !isCalledAt(tokens, i);
      hash = hashOf(mayBeLocal ? "" : tokens[i].text, hash + 1);
    }
    (*sizes)[hash] = tokens.size() + kTokensOfHead;
  }
  return sketches;
}

struct ClassMatch {
  ClassSet classes;
  std::size_t sharedTokens = 0;
  double share = 0;  ///< Of the largest class.
};

ClassMatch compare(const ClassSet& classes,
                   const std::map<const CatalogueClass*, MemberSizes>& sketches) {
  ClassMatch match{classes};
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
      match.sharedTokens += size;
  }
  match.share = double(match.sharedTokens) / double(largest);
  return match;
}

/// Each set of classes that have some member alike, the most promising first.
std::vector<ClassMatch> findClassMatches(const HintSearch& search) {
  const auto sketches = sketchClasses(search);
  std::map<Hash, ClassSet> byMember;
  for (const auto& [known, sizes] : sketches) {
    for (const auto& [hash, size] : sizes) {
      byMember[hash].push_back(known);
      // Also group by base class, as only classes with the same bases can get a new one.
      byMember[hashOf(join(known->outline->bases, ","), hash) + 1].push_back(known);
    }
  }
  std::set<ClassSet> sets;
  for (const auto& [hash, classes] : byMember) {
    // Namesakes belong to different programs or configurations.
    const auto isNamesake = [&, &all = classes](const CatalogueClass* one) {
      return one != all.front() && one->name == all.front()->name;
    };
    if (classes.size() > 1 && !anyOf(classes, isNamesake)) sets.insert(classes);
  }
  std::vector<ClassMatch> found;
  for (const ClassSet& classes : sets) {
    const auto isWanted = [&](const CatalogueClass* known) {
      return anyOf(known->files(), [&](const std::string& file) { return search.wants(file); });
    };
    ClassMatch match = compare(classes, sketches);
    if (match.sharedTokens >= kFewestSharedTokens && match.share >= kLeastShare &&
        anyOf(classes, isWanted))
      found.push_back(std::move(match));
  }
  std::ranges::stable_sort(found, std::greater(), [](const ClassMatch& one) {
    return one.sharedTokens * (one.classes.size() - 1);
  });
  return found;
}

/// True for `CsvWriter` and `JsonWriter`. Classes without a word in common may be alike by chance.
bool areNamedAlike(const ClassSet& classes) {
  return anyOf(wordsOf(lastName(classes.front()->name)), [&](const std::string& word) {
    return word.size() > 2 && allOf(classes, [&](const CatalogueClass* known) {
             return contains(wordsOf(lastName(known->name)), word);
           });
  });
}

/// `btHashKey` starts with its library's prefix.
NameStyle styleOfClass(std::string_view name) {
  if (name == toLower(name)) return NameStyle::Snake;
  return name.substr(0, 1) == toLower(name.substr(0, 1)) ? NameStyle::Camel : NameStyle::Pascal;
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
    std::string name = prefix + inStyle(phrase, styleOfClass(first));
    name += suffix;
    if (catalogue.filesMentioning(name).empty()) return name;
  }
  return std::string(lastName(classes.front()->name)) + "CommonBase";
}

/// Nothing if the parse shows too little in common.
std::optional<Hint> hintForClasses(const ClassMatch& match, const HintSearch& search) {
  const CatalogueClass& first = *match.classes.front();
  Hint hint{.smell = {.name = nameForBase(match.classes, search.index.catalogue())},
            .subject = first.name,
            .host = std::string(scopeOf(first.name)),
            .isNameAGuess = !areNamedAlike(match.classes)};
  std::vector<std::string> names;
  for (const CatalogueClass* known : match.classes) {
    const Offset name = known->outline->offset;
    hint.smell.sites.push_back(
        {known->file->path, {name, name + Offset(lastName(known->name).size())}});
    append(hint.smell.files, known->files());
    hint.identity = hashOf(known->name + known->file->path, hint.identity);
    names.push_back(known->name);
  }
  sortUnique(hint.smell.files);
  hint.smell.changesLayout = true;
  const FactBase facts = search.factsOf(hint.smell.files);
  // A class that this build does not compile has no facts to compare.
  if (anyOf(match.classes, [&](const CatalogueClass* known) {
        return !known->outline->isTemplate &&
               facts.classAt(known->file->path, known->outline->offset) == 0;
      }))
    return std::nullopt;
  const DuplicateClass duplicate =
      checkDuplicateClass(hint.smell, search.evidence(facts), search.index.units());
  std::size_t tokens = match.sharedTokens;
  double share = match.share;
  std::string members = "several members";
  if (!duplicate.classes.empty()) {
    const auto& shared = duplicate.model().shared;
    const auto methods = std::size_t(std::ranges::count_if(
        shared, [](const SimilarMember& one) { return one.symbol->isFunction(); }));
    tokens = duplicate.sharedTokens;
    share = double(tokens) /
            double(std::ranges::max(duplicate.classes, {}, &SimilarClass::ownTokens).ownTokens);
    std::vector<std::string> memberNames;
    memberNames.reserve(shared.size());
    for (const SimilarMember& one : shared) memberNames.push_back(one.symbol->name);
    members = listOfNames(memberNames);
    if (methods == 0 || tokens < kFewestSharedTokens) return std::nullopt;
  }
  const auto isNear = [&](const CatalogueClass* known) {
    return folderOf(known->file->path) == folderOf(first.file->path);
  };
  hint.signature = join(names, " & ");
  const double rule = std::min(2.0, 0.9 * std::log2(double(tokens * (names.size() - 1)) / 45)) +
                      (3 * (share - 0.4)) - (allOf(match.classes, isNear) ? 0 : 1.5) -
                      (isInstalled(first.file->path) ? 0.5 : 0);
  hint.weigh(kDuplicateClass.name,
             {{"rule", rule},
              {"needs_header", duplicate.classes.empty() || !duplicate.hasOneFile()},
              {"are_named_unalike", hint.isNameAGuess},
              {"lie_apart", !allOf(match.classes, isNear)},
              {"has_obstacle", !duplicate.refusals.empty()},
              {"are_templates", first.outline->isTemplate}},
             search.index.catalogue());
  hint.obstacles = duplicate.refusals;
  hint.reason =
      fmt::format("The {} classes each define {} in the same way.", names.size(), members);
  hint.action = fmt::format("give {} the base `{}`", listOfNames(names), hint.smell.name);
  hint.outcome =
      fmt::format("what they share moves to a new class{}",
                  duplicate.classes.empty() || duplicate.hasOneFile() ? "" : " in a new header");
  return hint;
}

/// Each class appears in one hint at most. Hints that can be applied choose first.
std::vector<Hint> findDuplicateClasses(const HintSearch& search) {
  const std::vector<ClassMatch> candidates = findClassMatches(search);
  std::vector<std::string> files;
  for (const ClassMatch& match : candidates) {
    for (const CatalogueClass* known : match.classes) append(files, known->files());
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
  for (const ClassMatch& match : candidates) {
    throwIfInterrupted();
    auto hint = isFree(match.classes) ? hintForClasses(match, search) : std::nullopt;
    if (hint && hint->obstacles.empty()) {
      accept(match.classes, std::move(*hint));
    } else if (hint) {
      refused.emplace_back(&match.classes, std::move(*hint));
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
