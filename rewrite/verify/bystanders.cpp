#include "rewrite/verify/bystanders.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <utility>

#include "index/syntax/span_index.h"
#include "rewrite/verify/rivals.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

struct PreprocessedUnit {
  const Unit* unit = nullptr;
  Preprocessed facts;

  /// The number of the opened files if it does not read the file.
  std::size_t indexOf(const std::string& path) const {
    return std::ranges::find(facts.opened, path, &OpenedFile::path) - facts.opened.begin();
  }
  bool reads(const std::string& path) const { return indexOf(path) < facts.opened.size(); }
  ReadParts before(const std::string& path) const { return readBefore(facts, indexOf(path)); }
  ReadParts whole() const { return readBefore(facts, facts.opened.size()); }
};

using Witnesses = std::vector<const PreprocessedUnit*>;

/// But for macros, whose effects the preprocessor shows.
bool haveLikeFlags(const Unit& a, const Unit& b) {
  const auto languageOf = [](const Unit& unit) {
    std::vector<std::string> options = unit.flags.options;
    std::erase_if(options, [](const std::string& word) {
      return word.starts_with("-D") || word.starts_with("-U");
    });
    return options;
  };
  return a.isC == b.isC && a.flags.warnings == b.flags.warnings && languageOf(a) == languageOf(b);
}

bool isLastingPragma(const std::string& path, const SourceText& text, std::size_t i) {
  return !path.starts_with('/') &&
         (isOneOf(text[i].text, {"_Pragma", "__pragma"}) ||
          (text[i] == "pragma" && text[i].inDirective && text[i + 1] != "once"));
}

/// A function can instantiate a template without naming it, through an alias or `pointer + 1`. A
/// specialisation then changes its meaning, or comes too late.
bool specialises(const std::string& path, const SourceText& text, std::size_t i) {
  if (path.starts_with('/')) return false;
  if (text[i] == "template") return text[i + 1] == "<" && text[i + 2] == ">";
  if (!isOneOf(text[i].text, {"struct", "class", "union"}) || !text[i - 1].text.ends_with('>'))
    return false;
  // The name ends in arguments, unlike that of `struct List<T>::Node`.
  while (!isOneOf(text[i + 1].text, {"{", ";", ":", "final", ""})) ++i;
  return text[i].text.ends_with('>');
}

/// An edit shifts the lines below it, and so renames what a macro declares under such a number.
bool numbersDeclarations(const std::string& header, const PreprocessedUnit& home,
                         const Sources& edited) {
  const auto isLine = [](const std::string&, const SourceText& text, std::size_t i) {
    return text[i] == "__LINE__";
  };
  const std::vector<Offset> places = TokenSearch(edited, isLine).allIn(header, home.before(header));
  if (places.empty()) return false;
  std::vector<Span> bodies;
  for (const FunctionOutline& function : outlineOf(edited.text(header)).functions)
    bodies.push_back(function.body);
  const SpanIndex inBodies(bodies);
  return !allOf(places, [&](Offset place) { return inBodies.covers(place); });
}

/// The conditions of bystanders.h, for one header. Each gives what stands in the way of the proof,
/// and an empty text if it holds.
class HeaderProof {
 public:
  struct Setting {
    const PreprocessedUnit& home;
    const Preprocessed& alone;
    bool warnsOfShadows = false;
    const Sources& edited;
    const Catalogue& catalogue;
  };

  HeaderProof(const HeaderChange& change, const Setting& setting)
      : change_(change),
        setting_(setting),
        rivals_(searchForRivals(change, setting.warnsOfShadows, setting.edited)),
        pragmas_(setting.edited, isLastingPragma),
        specialisations_(setting.edited, specialises),
        isNumbered_(numbersDeclarations(change.path, setting.home, setting.edited)) {}

  std::string doubtAbout(const PreprocessedUnit& unit, const Witnesses& verified) {
    if (!unit.reads(change_.path)) return "";
    if (!readsAsHomeDoes(setting_.home) || !readsAsHomeDoes(unit) || !setting_.alone.isReliable)
      return fmt::format("macros may give it another {}", change_.path);
    if (isNumbered_) return fmt::format("{} declares something by its line", change_.path);
    std::string doubt = doubtAboutScope(unit);
    if (doubt.empty()) doubt = doubtAboutIncludes(unit);
    for (const std::string& name : change_.declaredClasses) {
      if (doubt.empty()) doubt = doubtAboutClass(name, unit);
    }
    if (!doubt.empty() || change_.allNames.empty()) return doubt;
    doubt = "no verified unit has its flags";
    for (const PreprocessedUnit* other : verified) {
      if (!doubt.empty() && readsAsHomeDoes(*other) && haveLikeFlags(*unit.unit, *other->unit))
        doubt = differenceOf(unit, *other);
    }
    return doubt;
  }

 private:
  bool readsAsHomeDoes(const PreprocessedUnit& unit) const {
    const PreprocessedUnit& home = setting_.home;
    return unit.facts.isReliable &&
           std::ranges::count(unit.facts.opened, change_.path, &OpenedFile::path) == 1 &&
           unit.facts.askedMacros == home.facts.askedMacros &&
           unit.facts.opened[unit.indexOf(change_.path)].view ==
               home.facts.opened[home.indexOf(change_.path)].view;
  }

  /// Code above an #include may have opened a namespace or a class around it.
  std::string doubtAboutScope(const PreprocessedUnit& unit) const {
    const std::vector<OpenedFile>& opened = unit.facts.opened;
    for (std::size_t i = unit.indexOf(change_.path); opened[i].includer != i;
         i = opened[i].includer) {
      const std::string& includer = opened[opened[i].includer].path;
      if (!allOf(setting_.edited.text(includer).tokensIn({0, opened[i].directive}),
                 [](const Token& token) { return token.inDirective; }))
        return fmt::format("{} has code above its #include of {}", includer, opened[i].path);
    }
    return "";
  }

  std::string doubtAboutIncludes(const PreprocessedUnit& unit) const {
    const std::size_t header = unit.indexOf(change_.path);
    for (const OpenedFile& file : unit.facts.opened) {
      if (file.includer == header &&
          anyOf(change_.includes, [&](Span line) { return line.contains(file.directive); }))
        return fmt::format("{} now brings {}", change_.path, file.path);
    }
    return "";
  }

  /// A new `class Name;` could capture a use of that name that comes before the class's definition.
  std::string doubtAboutClass(const std::string& name, const PreprocessedUnit& unit) const {
    const auto classes = setting_.catalogue.classesNamed(name);
    const std::string definition = classes.size() == 1 ? classes.front()->file->path : "";
    const ReadParts earlier = unit.before(change_.path);
    if (const ReadPart* part = lookUp(earlier, definition);
        part != nullptr && part->end == ReadPart::kWhole &&
        unit.indexOf(definition) < unit.indexOf(change_.path))
      return "";
    ReadParts parts = unit.before(definition);
    parts.erase(definition);
    parts.erase(change_.path);
    const auto isName = [&](const std::string&, const SourceText& text, std::size_t i) {
      return text[i] == name;
    };
    const std::string place = TokenSearch(setting_.edited, isName, {name}).oneBeyond(parts, {});
    return place.empty() ? "" : fmt::format("{} may mean another {}", place, name);
  }

  /// In what they have read when they come to the changed functions.
  std::string differenceOf(const PreprocessedUnit& unit, const PreprocessedUnit& verified) {
    const ReadParts own = unit.before(change_.path);
    const ReadParts other = verified.before(change_.path);
    for (const OpenedFile& needed : setting_.alone.opened) {
      const ReadPart* ours = lookUp(own, needed.path);
      const ReadPart* theirs = lookUp(other, needed.path);
      // A system header opens and skips by the order of the includes, with the same outcome.
      if (needed.isSystem && needed.path.starts_with('/') &&
          setting_.alone.opened[needed.includer].isSystem)
        continue;
      if (ours == nullptr || theirs == nullptr || ours->end != ReadPart::kWhole ||
          (!needed.isSystem && ours->view != theirs->view))
        return fmt::format("it may not have the same {} at {}", needed.path, change_.path);
    }
    for (const auto& [first, second] : {std::pair(&unit, &verified), std::pair(&verified, &unit)}) {
      for (const DefinedMacro& macro : first->facts.macros) {
        if (wordsOfSystemHeaders().contains(macro.name) && !contains(second->facts.macros, macro))
          return fmt::format("{} may configure the system's headers", macro.name);
      }
    }
    std::string place = rivals_.oneBeyond(own, other);
    for (TokenSearch* search : {&pragmas_, &specialisations_}) {
      if (place.empty()) place = search->oneBeyond(own, other);
      if (place.empty()) place = search->oneBeyond(other, own);
    }
    if (place.empty()) place = specialisations_.oneBeyond(unit.whole(), verified.whole());
    return place.empty() ? "" : fmt::format("{} may matter to {}", place, change_.path);
  }

  /// Of those that the header needs.
  const std::unordered_set<std::string_view>& wordsOfSystemHeaders() {
    if (systemWords_) return *systemWords_;
    systemWords_.emplace();
    for (const OpenedFile& file : setting_.alone.opened) {
      if (!file.isSystem) continue;
      for (const Token& token : setting_.edited.text(file.path).tokens()) {
        if (token.kind == TokenKind::Word) systemWords_->insert(token.text);
      }
    }
    return *systemWords_;
  }

  const HeaderChange& change_;
  Setting setting_;
  TokenSearch rivals_;
  TokenSearch pragmas_;
  TokenSearch specialisations_;
  bool isNumbered_;
  std::optional<std::unordered_set<std::string_view>> systemWords_;
};

PreprocessRequest requestAbout(const std::vector<HeaderChange>& headers) {
  PreprocessRequest request;
  for (const HeaderChange& header : headers) {
    append(request.names, header.names);
    append(request.macroNames, header.removedWords);
  }
  sortUnique(request.names);
  sortUnique(request.macroNames);
  return request;
}

/// Empty if the unit reads no other changed file, and meets the names only in the new functions.
std::string involvementOf(const PreprocessedUnit& unit, const std::vector<HeaderChange>& headers,
                          const Change& change) {
  if (!unit.facts.isReliable) return "its tokens cannot be followed";
  const auto simpleChangeIn = [&](const std::string& path) {
    return findIf(headers, [&](const HeaderChange& header) { return header.path == path; });
  };
  for (const ChangedFile& file : change) {
    if (simpleChangeIn(file.path) == nullptr && unit.reads(file.path))
      return fmt::format("more than plain functions change in {}", file.path);
  }
  for (const Place& mention : unit.facts.mentions) {
    const HeaderChange* header = simpleChangeIn(mention.file);
    if (header == nullptr ||
        !anyOf(header->functions, [&](Span span) { return span.contains(mention.offset); }))
      return fmt::format("{} has the name of a changed function", mention.file);
  }
  return "";
}

bool warnsOfShadows(const Unit* unit) {
  return anyOf(unit->flags.warnings, [](const std::string& word) {
    return hasSubstring(word, "shadow") || word == "-Weverything";
  });
}

}  // namespace

std::vector<const Unit*> bystandersAmong(std::vector<const Unit*> candidates,
                                         const std::vector<HeaderChange>& headers,
                                         const Change& change, EditParser& parser,
                                         const Index& index) {
  const PreprocessRequest model = requestAbout(headers);
  std::vector<std::string> paths;
  paths.reserve(headers.size());
  for (const HeaderChange& header : headers) paths.push_back(header.path);
  // The text of a source often tells already that it is no bystander.
  std::erase_if(candidates, [&](const Unit* unit) {
    const CatalogueFile* source = index.catalogue().file(unit->file);
    return unit->isC || source == nullptr ||
           anyOf(model.names, [&](const std::string& name) { return source->mentions(name); }) ||
           anyOf(change, [&](const ChangedFile& file) {
             return !contains(paths, file.path) && index.graph().reaches(unit->file, file.path);
           });
  });
  if (candidates.empty() || headers.empty()) return {};

  std::vector<const Unit*> units = index.homesOf(paths);
  const std::size_t homes = units.size();
  append(units, candidates);
  std::deque<Unit> lone;
  std::vector<const Unit*> asked = units;
  for (const std::string& path : paths)
    asked.push_back(&lone.emplace_back(Unit{path, index.units().homeOf(path)->flags}));
  std::vector<Preprocessed> facts = parser.preprocess(asked, model, change);
  std::vector<PreprocessedUnit> all;
  all.reserve(units.size());
  for (std::size_t i = 0; i < units.size(); ++i) all.push_back({units[i], std::move(facts[i])});
  // A unit that reads much can speak for many.
  std::ranges::stable_sort(std::span(all).subspan(homes), std::greater(),
                           [](const PreprocessedUnit& one) { return one.facts.opened.size(); });

  const Sources edited(index.root(), {parser.overlayOf(change)});
  std::vector<HeaderProof> proofs;
  for (std::size_t i = 0; i < headers.size(); ++i) {
    const auto home =
        std::ranges::find(all, index.units().homeOf(headers[i].path), &PreprocessedUnit::unit);
    proofs.emplace_back(
        headers[i], HeaderProof::Setting{*home, facts[units.size() + i],
                                         anyOf(units, warnsOfShadows), edited, index.catalogue()});
  }
  Witnesses verified;
  std::vector<const Unit*> bystanders;
  for (const PreprocessedUnit& unit : all) {
    if (verified.size() < homes) {
      verified.push_back(&unit);
      continue;
    }
    std::string doubt = involvementOf(unit, headers, change);
    for (HeaderProof& proof : proofs) {
      if (doubt.empty()) doubt = proof.doubtAbout(unit, verified);
    }
    if (doubt.empty()) {
      bystanders.push_back(unit.unit);
    } else {
      index.reporter().detail(fmt::format("{} needs a parse: {}", unit.unit->file, doubt));
      verified.push_back(&unit);
    }
  }
  return bystanders;
}

}  // namespace rehome
