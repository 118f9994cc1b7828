#include "rewrite/verify/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <string_view>
#include <tuple>

#include <utility>
#include "rewrite/verify/other_unit.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

using Sort = Referent::Sort;

/// True for `v[i]`, `v.front()` and their like on a standard container. Extraction may turn the
/// container const, and the const overload gives the same element.
bool readsAnElement(const Referent& referent, const Meanings& unit) {
  const std::string_view name = std::string_view(referent.name).substr(0, referent.name.find('('));
  return unit.files[referent.file].starts_with('/') &&
         isStandardElementAccess(scopeOf(name), lastName(name));
}

/// True for `fmt::format<T&>`, `spdlog::info<T&>` and the format string that they take. Extraction
/// may turn an argument const, and that instantiation prints the same.
bool onlyPrints(const Referent& referent, const Meanings& unit) {
  const std::string& file = unit.files[referent.file];
  const std::string_view name =
      lastName(std::string_view(referent.name).substr(0, referent.name.find_first_of("<(")));
  return referent.isInstantiated &&
         (hasSubstring(file, "fmt/") || hasSubstring(file, "spdlog/") ||
          file.ends_with("/format") || file.ends_with("/print")) &&
         (namesFormatting(name) || namesLogging(name) || name == "basic_format_string");
}

bool haveSameKeys(const KeyedReferents& a, const KeyedReferents& b) {
  return std::ranges::equal(std::views::keys(a), std::views::keys(b));
}

/// For a message: the referents that `others` lacks. If both have one of the same name, `article`
/// tells them apart, as in "one size instead of another size".
std::string namesOnlyIn(const KeyedReferents& these, const KeyedReferents& others,
                        const std::string& article) {
  std::set<std::string> names;
  for (const auto& [key, referent] : these) {
    if (!others.contains(key)) names.insert(referent->name);
  }
  const auto isNamesake = [&](const auto& other) {
    return !these.contains(other.first) && names.contains(other.second->name);
  };
  if (names.size() == 1 && anyOf(others, isNamesake))
    return article + " " + replaceAll(*names.begin(), "a definition", "definition");
  return names.empty() ? "nothing" : join(names, " and ");
}

}  // namespace

Comparison::Comparison(const Plan& plan, const Change& change,
                       std::vector<const Meanings*> everyBefore, const Sources& sources)
    : plan_(plan),
      everyBefore_(std::move(everyBefore)),
      sources_(sources),
      provenance_(plan, change, sources) {}

/// Relocated text must mean the same in all instantiations taken together.
void Comparison::poolInstantiations(ReferentsByInstantiation& old, ReferentsByInstantiation& now) {
  const bool wasTemplate = old.upper_bound(0) != old.end();
  // If it becomes a template, its pattern lists every overload and only an instantiation decides.
  const bool becomesTemplate = !wasTemplate && now.upper_bound(0) != now.end();
  if (becomesTemplate) now[0] = old[0];
  for (ReferentsByInstantiation* groups : {&old, &now}) {
    KeyedReferents all;
    for (auto& [instantiation, referents] : *groups) all.merge(referents);
    *groups = {{0, std::move(all)}};
  }
}

/// What the place refers to, without the referents that the plan declares free to change.
ReferentsByInstantiation Comparison::referentsAt(const Meanings& unit, const Place& place,
                                                 const Place& origin, Parsed when) const {
  const bool reshaped = anyHolds(plan_.reshaped, origin);
  const bool isInherited = anyHolds(plan_.inherited, origin);
  Span span{place.offset, place.offset + 1};
  const bool relocated = anyHolds(plan_.relocated, origin);
  ReferentsByInstantiation groups;
  if (relocated) {
    // For a function object's `f(x)`, Clang locates operator() at the parenthesis, but in a
    // template at the name. So the name stands for both tokens.
    const SourceText& text = sources_.text(origin.file);
    const Token& token = text.tokenAt(origin.offset);
    if (token == "(" && text.tokenBefore(origin.offset).isName() &&
        text.tokenBefore(origin.offset).end() == origin.offset)
      return groups;
    if (token.isName() && text.bytes().substr(token.end()).starts_with('('))
      span.end += Offset(token.text.size());
  }
  for (const Meaning& meaning : meaningsIn(unit, place.file, span)) {
    const Referent& referent = unit.referents[meaning.referent];
    // An edit may change the fields of a class, but not of one that it only carries elsewhere.
    if (referent.sort == Sort::Layout &&
        (relocated || (!reshaped && !plan_.keepsSizes && !anyHolds(plan_.rehomed, origin))))
      continue;
    if (relocated && referent.sort == Sort::Answer && referent.identity == 0)
      continue;  // Its body.
    if (isInherited && referent.sort == Sort::Receiver) continue;
    if (referent.sort == Sort::Defaults && contains(plan_.rebound, origin)) continue;
    if (reshaped && (referent.sort == Sort::ImplicitCall ||
                     (referent.sort == Sort::Receiver && contains(plan_.rebound, origin))))
      continue;
    Hash key = provenance_.keyOf(referent, unit, when);
    if (relocated && readsAnElement(referent, unit)) key = hashOf(referent.name);
    if (relocated && onlyPrints(referent, unit))
      key = hashOf(unit.files[referent.file], referent.offset);
    groups[meaning.instantiation][key] = &referent;
  }
  return groups;
}

/// A parse of the old text that covers the place; `preferred` if it does.
const Meanings* Comparison::readerOf(const Place& origin, const Meanings& preferred) const {
  if (contains(preferred.files, origin.file)) return &preferred;
  if (!provenance_.segments().contains(origin.file) && !anyHolds(plan_.reshaped, origin))
    return nullptr;
  const auto* found = findIf(
      everyBefore_, [&](const Meanings* unit) { return contains(unit->files, origin.file); });
  return found != nullptr ? *found : nullptr;
}

void Comparison::comparePlace(const Place& place, const Meanings& before, const Meanings& after,
                              Refusals& refusals) const {
  const auto origin = provenance_.originOf(place.file, place.offset);
  // A header that the unit only now includes is compared in the units that always did.
  if (!origin || (origin->file == place.file && !contains(before.files, place.file))) return;
  const Meanings* reader = readerOf(*origin, before);
  if (reader == nullptr) return;
  auto old = referentsAt(*reader, *origin, *origin, Parsed::Before);
  auto now = referentsAt(after, place, *origin, Parsed::After);
  if (anyHolds(plan_.relocated, *origin)) poolInstantiations(old, now);
  // An instantiation in which the place refers to nothing any more must be compared too.
  for (const auto& [instantiation, referents] : old) now.try_emplace(instantiation);
  for (auto& [instantiation, referents] : now) {
    ComparedPlace compared{.origin = *origin,
                           .instantiation = instantiation,
                           .before = *reader,
                           .after = after,
                           .everyExpected = old,
                           .expected = valueAt(old, instantiation),
                           .found = std::move(referents)};
    if (isExempt(compared, plan_)) continue;
    dropExemptReferents(compared, provenance_);
    if (haveSameKeys(compared.expected, compared.found)) continue;
    const std::string_view token = sources_.text(origin->file).tokenAt(origin->offset).text;
    const auto isLayout = [](const auto& entry) { return entry.second->sort == Sort::Layout; };
    if (plan_.keepsSizes && anyOf(compared.expected, isLayout))
      return refusals.push_back(provenance_.refusalAt(
          RefusalCode::FieldStays, place,
          fmt::format("code asks for the size of {}, which would change", token)));
    refusals.push_back(
        provenance_.refusalAt(RefusalCode::MeaningChanged, place,
                              fmt::format("`{}` would stand for {} instead of {}{}", token,
                                          namesOnlyIn(compared.found, compared.expected, "one"),
                                          namesOnlyIn(compared.expected, compared.found, "another"),
                                          instantiation != 0 ? " in an instantiation" : "")));
    const auto isAnswer = [](const auto& entry) { return entry.second->sort == Sort::Answer; };
    if (anyOf(compared.expected, isAnswer))
      refusals.back().advice = "A template asks about a type here, and must get the same answer.";
    return;
  }
}

/// In rearranged text, each conversion must be one that the same text had before.
void Comparison::checkImplicitCalls(const Meanings& before, const Meanings& after,
                                    Refusals& refusals) const {
  for (const Meaning& meaning : after.meanings) {
    const Referent& referent = after.referents[meaning.referent];
    if (referent.sort != Sort::ImplicitCall || meaning.instantiation != 0 ||
        contains(plan_.wrappers, referent.name.substr(0, referent.name.find("::"))))
      continue;
    const Place place{after.files[meaning.file], meaning.offset};
    const auto origin = provenance_.segments().contains(place.file)
                            ? provenance_.originOf(place.file, place.offset)
                            : std::nullopt;
    if (!origin || readerOf(*origin, before) == nullptr) continue;
    const auto hadIt = [&](const Region& region) {
      const Meanings* reader = readerOf(region.start(), before);
      // The whole lines, as a variable's constructor is recorded at its name.
      const SourceText& text = sources_.text(region.file);
      const Span lines{text.lineStart(region.span.begin), text.nextLineStart(region.span.end - 1)};
      return reader != nullptr &&
             anyOf(meaningsIn(*reader, region.file, lines), [&](const Meaning& old) {
               return provenance_.keyOf(reader->referents[old.referent], *reader, Parsed::Before) ==
                      provenance_.keyOf(referent, after, Parsed::After);
             });
    };
    const auto hadItThere = [&](const Region& one) { return one.contains(*origin) && hadIt(one); };
    if (anyHolds(plan_.reshaped, *origin) && !anyOf(plan_.reshaped, hadItThere) &&
        !anyOf(plan_.inlined, hadIt)) {
      refusals.push_back(
          provenance_.refusalAt(RefusalCode::MeaningChanged, place,
                                fmt::format("{} would be called implicitly", referent.name)));
    }
  }
}

/// Text that comes from another unit must find the same code behind the names that it uses.
void Comparison::checkOtherUnits(const Meanings& before, const Meanings& after,
                                 Refusals& refusals) const {
  for (const auto& [file, segments] : provenance_.segments()) {
    if (!contains(after.files, file)) continue;
    for (const auto& [span, piece] : segments) {
      if (piece->kind != Piece::Kind::Copy || piece->place.file == file) continue;
      const Meanings* reader = readerOf(piece->place, before);
      if (reader == nullptr || reader == &before) continue;
      const Span old{piece->place.offset, piece->place.offset + span.size()};
      const auto name =
          differenceBehind({*reader, {piece->place.file, old}}, {after, {file, span}}, provenance_);
      if (!name) continue;
      refusals.push_back(
          provenance_.refusalAt(RefusalCode::MeaningChanged, {file, span.begin},
                                fmt::format("{} would mean something else in {}", *name, file)));
    }
  }
}

/// A name that the planner wrote must refer to the declaration that the planner meant.
void Comparison::checkNewNames(const Meanings& after, Refusals& refusals) const {
  for (const auto& [file, segments] : provenance_.segments()) {
    for (const Provenance::Segment& segment : segments) {
      if (segment.piece->kind != Piece::Kind::Names) continue;
      const auto meanings = meaningsIn(after, file, segment.span);
      const auto isDeclaration = [&](const Meaning& one) {
        return after.referents[one.referent].sort == Sort::Declaration;
      };
      const auto isRight = [&](const Meaning& one) {
        const Referent& referent = after.referents[one.referent];
        const auto declared =
            isDeclaration(one) ? provenance_.originOfDeclaration(referent, after) : std::nullopt;
        const auto isSameFunction = [&](const std::vector<Place>& names) {
          return contains(names, *declared) && contains(names, segment.piece->place);
        };
        return declared == segment.piece->place ||
               (declared && anyOf(plan_.redeclared, isSameFunction));
      };
      if (!anyOf(meanings, isDeclaration) || anyOf(meanings, isRight)) continue;
      refusals.push_back(provenance_.refusalAt(
          RefusalCode::MeaningChanged, {file, segment.span.begin},
          fmt::format("the new `{}` would stand for {}", segment.piece->text,
                      after.referents[findIf(meanings, isDeclaration)->referent].name)));
    }
  }
}

Refusals Comparison::changedMeanings(const Meanings& before, const Meanings& after) const {
  // Every place of the new text that means something, or whose origin did.
  std::set<Place> places;
  const auto agree = [&](const Meaning& old, const Meaning& now) {
    return old.offset == now.offset && old.instantiation == now.instantiation &&
           provenance_.keyOf(before.referents[old.referent], before, Parsed::Before) ==
               provenance_.keyOf(after.referents[now.referent], after, Parsed::After);
  };
  for (const std::string& file : after.files) {
    const auto* segments = lookUp(provenance_.segments(), file);
    const auto old = meaningsIn(before, file, {0, Offset(-1)});
    const auto now = meaningsIn(after, file, {0, Offset(-1)});
    if (segments == nullptr && std::equal(old.begin(), old.end(), now.begin(), now.end(), agree))
      continue;
    for (const Meaning& meaning : now) places.insert({file, meaning.offset});
    if (segments == nullptr) {
      for (const Meaning& meaning : old) places.insert({file, meaning.offset});
      continue;
    }
    for (const auto& [span, piece] : *segments) {
      const Meanings* reader =
          piece->kind == Piece::Kind::Fresh ? nullptr : readerOf(piece->place, before);
      if (reader == nullptr || piece->kind == Piece::Kind::Names ||
          piece->kind == Piece::Kind::Declares)
        continue;
      const Offset length = piece->kind == Piece::Kind::Copy ? span.size() : 1;
      for (const Meaning& meaning : meaningsIn(
               *reader, piece->place.file, {piece->place.offset, piece->place.offset + length})) {
        places.insert({file, span.begin + meaning.offset - piece->place.offset});
      }
    }
  }
  Refusals refusals;
  for (const Place& place : places) comparePlace(place, before, after, refusals);
  checkImplicitCalls(before, after, refusals);
  checkNewNames(after, refusals);
  if (refusals.empty()) checkOtherUnits(before, after, refusals);
  return refusals;
}

/// The referents that two copies of some code must have in common: all but locals and the class of
/// `this`.
KeyedReferents Comparison::sharedReferentsAt(const Place& place) const {
  KeyedReferents referents;
  const auto* reader =
      findIf(everyBefore_, [&](const Meanings* unit) { return contains(unit->files, place.file); });
  if (reader == nullptr) return referents;
  for (const Meaning& meaning :
       meaningsIn(**reader, place.file, {place.offset, place.offset + 1})) {
    const Referent& referent = (*reader)->referents[meaning.referent];
    if (referent.identity == 0 || referent.sort == Sort::Receiver) continue;
    referents[readsAnElement(referent, **reader)
                  ? hashOf(referent.name)
                  : provenance_.keyOf(referent, **reader, Parsed::Before)] = &referent;
  }
  return referents;
}

Refusals Comparison::unlikeCopies() const {
  Refusals refusals;
  for (const auto& [kept, dropped] : plan_.merged) {
    const KeyedReferents wanted = sharedReferentsAt(dropped);
    const KeyedReferents given = sharedReferentsAt(kept);
    if (haveSameKeys(wanted, given)) continue;
    const SourceText& text = sources_.text(dropped.file);
    refusals.push_back(
        refusalAt(RefusalCode::MeaningChanged, dropped, sources_,
                  fmt::format("`{}` stands for {} here, but for {} in the other copy",
                              text.tokenAt(dropped.offset).text, namesOnlyIn(wanted, given, "one"),
                              namesOnlyIn(given, wanted, "another"))));
  }
  return refusals;
}

void Comparison::addLinkage(const Meanings& after, Linkage& linkage) const {
  // A forwarder means the same as the method that it calls, but links as a function of its own.
  const auto symbolOf = [&](const Referent& referent) {
    return referent.identity != 0 ? referent.identity
                                  : provenance_.keyOf(referent, after, Parsed::After);
  };
  for (const Referent& referent : after.referents) {
    if (referent.isInline) linkage.inlined.insert(symbolOf(referent));
    if (!plan_.checksDefinitions ||
        !provenance_.isKeyOfRedeclared(provenance_.keyOf(referent, after, Parsed::After)) ||
        referent.sort != Sort::Declaration)
      continue;
    if (referent.isDefined) linkage.defined.insert(symbolOf(referent));
    linkage.needed.try_emplace(
        symbolOf(referent),
        provenance_.refusalAt(RefusalCode::NewError, {after.files[referent.file], referent.offset},
                              referent.name + " would have no definition"));
  }
  for (const Meaning& meaning : after.meanings) {
    const Referent& referent = after.referents[meaning.referent];
    if (referent.isDefined || !provenance_.segments().contains(after.files[meaning.file])) continue;
    const Place place{after.files[meaning.file], meaning.offset};
    const auto origin = provenance_.originOf(place.file, place.offset);
    if (origin && !anyHolds(plan_.reshaped, *origin)) continue;
    const Hash key = symbolOf(referent);
    for (const Meanings* before : everyBefore_) {
      const auto wasInline = [&](const Referent& old) {
        return old.isInline && old.identity != 0 && old.identity == key;
      };
      if (!linkage.undefined.contains(key) && anyOf(before->referents, wasInline))
        linkage.inlined.insert(key);
    }
    linkage.undefined.try_emplace(
        key, provenance_.refusalAt(RefusalCode::NewError, place,
                                   fmt::format("{} is inline, but {} would not see its definition",
                                               referent.name, place.file)));
  }
}

Refusals Comparison::newErrors(const std::vector<Problem>& before,
                               const std::vector<Problem>& after) const {
  std::multiset<std::string> known;
  for (const Problem& error : before) known.insert(error.message);
  Refusals refusals;
  for (const Problem& error : after) {
    if (const auto old = known.find(error.message); old != known.end()) {
      known.erase(old);
    } else {
      refusals.push_back(
          provenance_.refusalAt(RefusalCode::NewError, {error.file, error.offset}, error.message));
    }
  }
  return refusals;
}

Refusals Comparison::newWarnings(const Meanings& before, const Meanings& after) const {
  Refusals refusals = newErrors(before.warnings.hazards, after.warnings.hazards);
  for (const Problem& object : before.warnings.hazards) {
    const auto isSame = [&](const Problem& other) { return other.message == object.message; };
    if (object.option.empty() && !contains(after.files, object.file) &&
        !anyOf(after.warnings.hazards, isSame))
      refusals.push_back(
          {{}, object.file, object.line, replaceAll(object.message, "would", "would no longer")});
  }
  for (Refusal& hazard : refusals) {
    hazard.code = RefusalCode::MeaningChanged;
    hazard.subject = "the program would change: " + hazard.subject;
    hazard.advice = "Make this edit by hand.";
  }
  for (const Problem& warning : after.warnings.others) {
    // An old warning may come with the moved code, from another unit and in other words.
    const auto hasIt = [&](const Meanings* unit) {
      return anyOf(unit->warnings.others,
                   [&](const Problem& old) { return old.option == warning.option; });
    };
    if (anyOf(everyBefore_, hasIt)) continue;
    refusals.push_back(provenance_.refusalAt(RefusalCode::NewWarning,
                                             {warning.file, warning.offset}, warning.message));
    refusals.back().advice =
        fmt::format("Accept it with --extra-arg={}.", "-Wno-" + warning.option.substr(2));
  }
  return refusals;
}

Refusals Comparison::newlyUnused(const Meanings& before, const Meanings& after) const {
  Refusals names = newErrors(before.warnings.unusedNames, after.warnings.unusedNames);
  // A name that was unused before may merely have moved here from another unit.
  std::erase_if(names, [&](const Refusal& unused) {
    const auto isSame = [&](const Problem& old) {
      return old.message == unused.subject && old.line == unused.line && old.file == unused.file;
    };
    return anyOf(everyBefore_,
                 [&](const Meanings* unit) { return anyOf(unit->warnings.unusedNames, isSame); });
  });
  return names;
}

}  // namespace rehome
