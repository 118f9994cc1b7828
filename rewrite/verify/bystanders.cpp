#include "rewrite/verify/bystanders.h"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr Offset kWholeFile = Offset(-1);

struct PreprocessedUnit {
  const Unit* unit = nullptr;
  Preprocessed facts;

  bool reads(const std::string& path) const {
    return anyOf(facts.opened, [&](const OpenedFile& file) { return file.path == path; });
  }
};

struct ReadPart {
  Offset end = kWholeFile;
  Hash skipped = 0;
};

using ReadParts = std::map<std::string, ReadPart>;

ReadParts everythingReadBy(const Preprocessed& unit) {
  ReadParts parts;
  for (const OpenedFile& file : unit.opened) parts[file.path].skipped = file.skipped;
  return parts;
}

/// What the unit has read when it comes to the header's own code.
ReadParts readBefore(const Preprocessed& unit, std::size_t header) {
  std::map<std::size_t, Offset> stillOpen;
  for (std::size_t file = header; unit.opened[file].includer != file;
       file = unit.opened[file].includer)
    stillOpen[unit.opened[file].includer] = unit.opened[file].directive;
  ReadParts parts;
  for (std::size_t i = 0; i < unit.opened.size(); ++i) {
    const OpenedFile& file = unit.opened[i];
    if (i > header && (file.includer < header || file.includer == i)) break;
    const Offset* end = lookUp(stillOpen, i);
    ReadPart& part = parts.try_emplace(file.path, ReadPart{0, file.skipped}).first->second;
    part.end = std::max(part.end, end != nullptr ? *end : kWholeFile);
  }
  return parts;
}

/// Nothing unless the unit opens the file exactly once.
std::optional<std::size_t> onlyOpeningOf(const std::string& path, const Preprocessed& unit) {
  if (std::ranges::count(unit.opened, path, &OpenedFile::path) != 1) return std::nullopt;
  return std::ranges::find(unit.opened, path, &OpenedFile::path) - unit.opened.begin();
}

bool isStandardLibraryFile(const std::string& path) {
  return path.starts_with('/') && hasSubstring(path, "/include/") && hasSubstring(path, "/c++/");
}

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

/// Finds the first place in a file that passes a test, and remembers it.
class FirstPlaces {
 public:
  using Test = std::function<bool(const SourceText&, std::size_t index)>;

  /// The standard library is only searched for `libraryWords`.
  FirstPlaces(const Sources& sources, Test test, HeaderChange::Words libraryWords = {})
      : sources_(&sources), test_(std::move(test)), libraryWords_(std::move(libraryWords)) {}

  /// True if `wider` holds each part of `parts` that has such a place.
  bool areAllIn(const ReadParts& parts, const ReadParts& wider) {
    return allOf(parts, [&](const auto& entry) {
      const auto& [path, part] = entry;
      const ReadPart* other = lookUp(wider, path);
      return (other != nullptr && other->end >= part.end &&
              (other->skipped == part.skipped || isStandardLibraryFile(path))) ||
             firstIn(path) >= part.end;
    });
  }

 private:
  Offset firstIn(const std::string& path) {
    const auto [entry, isNew] = known_.try_emplace(path, kWholeFile);
    if (!isNew) return entry->second;
    if (isStandardLibraryFile(path)) {
      const auto isThere = [&](const std::string& word) {
        return sources_->lineMentioning(path, word) != 0;
      };
      return entry->second = anyOf(libraryWords_, isThere) ? 0 : kWholeFile;
    }
    const SourceText& text = sources_->text(path);
    for (std::size_t i = 0; i < text.tokens().size(); ++i) {
      if (test_(text, i)) return entry->second = text[i].offset;
    }
    return kWholeFile;
  }

  const Sources* sources_;
  Test test_;
  HeaderChange::Words libraryWords_;
  std::map<std::string, Offset> known_;
};

/// The conditions of bystanders.h, for one header.
class HeaderProof {
 public:
  HeaderProof(const HeaderChange& change, std::size_t view, const PreprocessedUnit& home,
              bool warnsOfShadows, const Sources& edited, const Catalogue& catalogue)
      : change_(change),
        view_(view),
        home_(home),
        catalogue_(catalogue),
        rivals_(
            edited,
            [&change, warnsOfShadows](const SourceText& text, std::size_t i) {
              const std::string_view word = text[i].text;
              if (change.functions.empty() || text[i].kind != TokenKind::Word) return false;
              return change.calledFunctions.contains(word) || change.otherNames.contains(word) ||
                     (word == "using" && text[i + 1] == "namespace") ||
                     (change.hasBodies &&
                      (word == "operator" || (warnsOfShadows && change.allNames.contains(word))));
            },
            change.calledFunctions),
        specialisations_(edited,
                         [](const SourceText& text, std::size_t i) {
                           return text[i] == "template" && text[i + 1] == "<" && text[i + 2] == ">";
                         }),
        namesakes_(edited, [&change](const SourceText& text, std::size_t i) {
          return change.declaredClasses.contains(text[i].text);
        }) {}

  bool holdsFor(const PreprocessedUnit& unit,
                const std::vector<const PreprocessedUnit*>& verified) {
    if (!unit.reads(change_.path)) return true;
    if (!readsAsHomeDoes(unit) || !readsAsHomeDoes(home_)) return false;
    const std::size_t header = *onlyOpeningOf(change_.path, unit.facts);
    if (anyOf(unit.facts.opened, [&](const OpenedFile& file) {
          return file.includer == header &&
                 anyOf(change_.includes, [&](Span line) { return line.contains(file.directive); });
        }))
      return false;
    const ReadParts before = readBefore(unit.facts, header);
    const ReadParts all = everythingReadBy(unit.facts);
    return anyOf(verified, [&](const PreprocessedUnit* other) {
      if (!readsAsHomeDoes(*other) || !haveLikeFlags(*unit.unit, *other->unit)) return false;
      const ReadParts wider = everythingReadBy(other->facts);
      return rivals_.areAllIn(
                 before, readBefore(other->facts, *onlyOpeningOf(change_.path, other->facts))) &&
             (!change_.usesTemplates || specialisations_.areAllIn(all, wider)) &&
             (knowsDeclaredClasses(unit) || namesakes_.areAllIn(all, wider));
    });
  }

 private:
  bool readsAsHomeDoes(const PreprocessedUnit& unit) const {
    return unit.facts.isReliable && onlyOpeningOf(change_.path, unit.facts) &&
           unit.facts.views[view_] == home_.facts.views[view_];
  }

  /// True if it reads the definition of each, which is the project's only class of that name.
  bool knowsDeclaredClasses(const PreprocessedUnit& unit) const {
    return allOf(change_.declaredClasses, [&](const std::string& name) {
      const auto classes = catalogue_.classesNamed(name);
      return classes.size() == 1 && unit.reads(classes.front()->file->path);
    });
  }

  const HeaderChange& change_;
  std::size_t view_;
  const PreprocessedUnit& home_;
  const Catalogue& catalogue_;
  FirstPlaces rivals_;           ///< Code that could give the new functions another meaning.
  FirstPlaces specialisations_;  ///< One that comes after an instantiation is an error.
  FirstPlaces namesakes_;        ///< Of the declared classes.
};

PreprocessRequest requestAbout(const std::vector<HeaderChange>& headers) {
  PreprocessRequest request;
  for (const HeaderChange& header : headers) {
    request.headers.push_back(header.path);
    append(request.names, header.names);
    append(request.macroNames, header.removedWords);
  }
  sortUnique(request.names);
  sortUnique(request.macroNames);
  return request;
}

/// True if the unit reads no other changed file, and meets the names only in the new functions.
bool staysAside(const PreprocessedUnit& unit, const std::vector<HeaderChange>& headers,
                const Change& change) {
  const auto simpleChangeIn = [&](const std::string& path) {
    return findIf(headers, [&](const HeaderChange& header) { return header.path == path; });
  };
  const auto isInNewFunction = [&](const Place& mention) {
    const HeaderChange* header = simpleChangeIn(mention.file);
    return header != nullptr &&
           anyOf(header->functions, [&](Span span) { return span.contains(mention.offset); });
  };
  return unit.facts.isReliable && allOf(unit.facts.mentions, isInNewFunction) &&
         allOf(change, [&](const ChangedFile& file) {
           return simpleChangeIn(file.path) != nullptr || !unit.reads(file.path);
         });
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
  // The text of a source often tells already that it is no bystander.
  std::erase_if(candidates, [&](const Unit* unit) {
    const CatalogueFile* source = index.catalogue().file(unit->file);
    return unit->isC || source == nullptr ||
           anyOf(model.names, [&](const std::string& name) { return source->mentions(name); }) ||
           anyOf(change, [&](const ChangedFile& file) {
             return !contains(model.headers, file.path) &&
                    index.graph().reaches(unit->file, file.path);
           });
  });
  if (candidates.empty() || headers.empty()) return {};

  std::vector<const Unit*> units = index.homesOf(model.headers);
  const std::size_t homes = units.size();
  append(units, candidates);
  std::vector<Preprocessed> facts = parser.preprocess(units, model, change);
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
    proofs.emplace_back(headers[i], i, *home, anyOf(units, warnsOfShadows), edited,
                        index.catalogue());
  }
  std::vector<const PreprocessedUnit*> verified;
  std::vector<const Unit*> bystanders;
  for (const PreprocessedUnit& unit : all) {
    const auto holds = [&](HeaderProof& proof) { return proof.holdsFor(unit, verified); };
    if (verified.size() >= homes && staysAside(unit, headers, change) &&
        std::ranges::all_of(proofs, holds)) {
      bystanders.push_back(unit.unit);
    } else {
      verified.push_back(&unit);
    }
  }
  return bystanders;
}

}  // namespace rehome
