#include "rewrite/verify/other_unit.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <span>
#include <vector>

#include "rewrite/verify/exemptions.h"

namespace rehome {
namespace {

/// Follows the names of one text into their definitions, in both units at once.
class DefinitionWalk {
 public:
  DefinitionWalk(const Meanings& old, const Meanings& now, const Provenance& provenance)
      : old_(old), now_(now), provenance_(provenance) {}

  std::optional<std::string> differenceBehind(const Region& old, const Region& now) {
    follow(referentsOf(meaningsIn(old_, old.file, old.span), Parsed::Before),
           referentsOf(meaningsIn(now_, now.file, now.span), Parsed::After));
    while (!pending_.empty()) {
      const Pair next = pending_.back();
      pending_.pop_back();
      if (!agree(*next.old, *next.now)) return next.old->name;
    }
    return callsLibrary_ ? differenceInLibrary() : std::nullopt;
  }

 private:
  struct Pair {
    const Referent* old;
    const Referent* now;
  };

  const Meanings& unitAt(Parsed when) const { return when == Parsed::Before ? old_ : now_; }

  KeyedReferents referentsOf(std::span<const Meaning> meanings, Parsed when) const {
    KeyedReferents referents;
    for (const Meaning& meaning : meanings) {
      const Referent& referent = unitAt(when).referents[meaning.referent];
      referents[provenance_.keyOf(referent, unitAt(when), when)] = &referent;
    }
    return referents;
  }

  /// A template's own text lists every overload in sight, so only its instantiation counts.
  KeyedReferents referentsIn(const Referent& defined, Parsed when) const {
    const Meanings& unit = unitAt(when);
    std::vector<Meaning> own;
    for (const Meaning& meaning :
         meaningsIn(unit, unit.files[defined.definitionFile], defined.definition)) {
      if (unit.referents[meaning.referent].sort == Referent::Sort::Value ||
          meaning.instantiation == defined.instantiation)
        own.push_back(meaning);
    }
    return referentsOf(own, when);
  }

  void follow(const KeyedReferents& old, const KeyedReferents& now) {
    for (const auto& [key, referent] : old) {
      callsLibrary_ |= referent->isInstantiated && old_.files[referent->file].starts_with('/');
      // The edit itself changes what it declares anew.
      if (now.contains(key) && !provenance_.isKeyOfRedeclared(key) && seen_.insert(referent).second)
        pending_.push_back({referent, now.at(key)});
    }
  }

  bool agree(const Referent& old, const Referent& now) {
    if (old.definition.empty() || now.definition.empty()) return true;
    const Place oldStart{old_.files[old.definitionFile], old.definition.begin};
    const std::string& file = now_.files[now.definitionFile];
    const auto start = provenance_.originOf(file, now.definition.begin);
    // A specialisation has the name of the instantiation that it replaces.
    if (start && *start != oldStart) return false;
    if (!provenance_.isOneCopy({file, now.definition})) return true;
    KeyedReferents expected = referentsIn(old, Parsed::Before);
    KeyedReferents found = referentsIn(now, Parsed::After);
    follow(expected, found);
    // The instantiations for all of a unit's lambdas are pooled, and each calls its own lambda.
    const auto isUnnamed = [](const auto& entry) { return entry.second->identity == 0; };
    std::erase_if(expected, isUnnamed);
    std::erase_if(found, isUnnamed);
    return std::ranges::equal(std::views::keys(expected), std::views::keys(found));
  }

  /// What the library's templates call in the project, where both units instantiate them.
  KeyedReferents callsFromLibrary(Parsed when) const {
    const Meanings& unit = unitAt(when);
    KeyedReferents calls;
    for (const Meaning& meaning : unit.meanings) {
      if (meaning.instantiation == kUnnamedInstantiation ||
          !unit.files[meaning.file].starts_with('/') ||
          !std::ranges::binary_search(old_.instantiations, meaning.instantiation) ||
          !std::ranges::binary_search(now_.instantiations, meaning.instantiation))
        continue;
      const Referent& referent = unit.referents[meaning.referent];
      calls[provenance_.keyOf(referent, unit, when)] = &referent;
    }
    return calls;
  }

  /// `std::iter_swap` finds a `swap` of the project only in a unit that declares it.
  std::optional<std::string> differenceInLibrary() const {
    const KeyedReferents found = callsFromLibrary(Parsed::After);
    for (const auto& [key, referent] : callsFromLibrary(Parsed::Before)) {
      if (!found.contains(key)) return "a library's call of " + referent->name;
    }
    return std::nullopt;
  }

  const Meanings& old_;
  const Meanings& now_;
  const Provenance& provenance_;
  std::vector<Pair> pending_;
  std::set<const Referent*> seen_;
  bool callsLibrary_ = false;
};

}  // namespace

std::optional<std::string> differenceBehind(const TextInUnit& old, const TextInUnit& now,
                                            const Provenance& provenance) {
  return DefinitionWalk(old.unit, now.unit, provenance).differenceBehind(old.region, now.region);
}

}  // namespace rehome
