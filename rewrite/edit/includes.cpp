#include "rewrite/edit/includes.h"

#include <fmt/core.h>

#include <tuple>

#include <algorithm>
#include "index/syntax/declarations.h"
#include "rewrite/edit/class_body.h"
#include "rewrite/edit/include_position.h"
#include "rewrite/edit/qualifier.h"
#include "static_checks/new_files.h"
#include "static_checks/questions.h"
#include "static_checks/surroundings/header_contents.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {

bool isHeaderFor(const std::string& header, const Symbol& symbol) {
  // The parts of the standard library whose files are not named after their public header.
  static const std::multimap<std::string_view, std::string_view> parts{
      {"algorithm", "algo"}, {"utility", "move"},        {"utility", "pair"},
      {"memory", "_ptr"},    {"iostream", "ostream"},    {"iostream", "istream"},
      {"cmath", "std_abs"},  {"functional", "function"}, {"stdexcept", "exception"}};
  if (header == symbol.file) return true;
  if (!symbol.traits.isSystem || !header.starts_with('/')) return false;
  const std::string_view name = stemOf(header);
  const std::string_view home = stemOf(symbol.file);
  const auto [first, last] = parts.equal_range(name);
  const bool isOfC =
      symbol.scope.empty() && name.starts_with('c') && home.starts_with(name.substr(1));
  return name == symbol.name || isOfC || (!symbol.scope.empty() && hasSubstring(home, name)) ||
         std::any_of(first, last,
                     [&](const auto& part) { return hasSubstring(home, part.second); });
}

bool mayDeclareAny(const std::set<std::string>& files, const std::set<std::string_view>& names,
                   const Evidence& evidence) {
  return !names.empty() && anyOf(files, [&](const std::string& file) {
    return anyOf(evidence.text(file).tokens(), [&](const Token& token) {
      return token.kind == TokenKind::Word && token != "std" && names.contains(token.text);
    });
  });
}

Includes::Includes(const Evidence& evidence, const Units& units)
    : evidence_(evidence), units_(units) {
  for (const SharedFacts& unit : evidence.facts.units()) {
    for (const Inclusion& inclusion : unit->inclusions)
      inclusions_[inclusion.from].try_emplace(inclusion.to, inclusion);
  }
}

std::set<std::string> Includes::closureOf(const std::string& file,
                                          const std::string& without) const {
  std::set<std::string> closure{file};
  for (std::vector pending{file}; !pending.empty();) {
    const auto* included = lookUp(inclusions_, pending.back());
    pending.pop_back();
    if (included == nullptr) continue;
    for (const auto& [path, inclusion] : *included) {
      const bool isIgnored = inclusion.from == file && path == without;
      if (!isIgnored && closure.insert(path).second) pending.push_back(path);
    }
  }
  return closure;
}

std::vector<Inclusion> Includes::inclusionsOf(const std::string& file) const {
  std::vector<Inclusion> own;
  if (const auto* included = lookUp(inclusions_, file)) {
    for (const auto& [path, inclusion] : *included) own.push_back(inclusion);
  }
  std::ranges::stable_sort(own, {}, &Inclusion::offset);
  return own;
}

void Includes::add(const Inclusion& inclusion) {
  inclusions_[inclusion.from].try_emplace(inclusion.to, inclusion);
  added_.push_back(inclusion);
}

/// The header to include for a library's symbol, which may be declared in a private one such as
/// <bits/stl_vector.h>. Of the public headers that lead there and that `origin` sees, it prefers
/// one named like the symbol, then one that `origin` includes itself, then the smallest.
const Inclusion* Includes::systemHeaderFor(const Symbol& symbol, const std::string& origin) const {
  const Inclusion* best = nullptr;
  std::tuple<bool, bool, std::size_t> lowestCost;
  for (const std::string& file : closureOf(origin)) {
    const auto* included = lookUp(inclusions_, file);
    if (included == nullptr || file.starts_with('/')) continue;
    for (const auto& [path, inclusion] : *included) {
      if (!inclusion.isSystem) continue;
      const auto closure = closureOf(path);
      const std::tuple cost(!isHeaderFor(path, symbol), file != origin, closure.size());
      if (closure.contains(symbol.file) && (best == nullptr || cost < lowestCost))
        std::tie(best, lowestCost) = std::tuple(&inclusion, cost);
    }
  }
  return best;
}

/// How `from` should spell the #include: as the project does elsewhere if that works here, else
/// from a search path, else relative to `from`.
std::string Includes::spellingOf(const std::string& header, const std::string& from) const {
  const Path root = evidence_.sources.root();
  const Path wanted = root / header;
  const Path folder = (root / from).parent_path();
  const std::string& known = siblings_.contains(from) ? siblings_.at(from) : from;
  auto users = units_.including(known);
  if (users.empty()) users.push_back(units_.homeOf(known));
  const auto exists = [&](const Path& path) { return isFile(path) || realPath(path) == wanted; };
  const auto works = [&](const std::string& spelling) {
    const std::string name = spelling.substr(1, spelling.size() - 2);
    if (spelling[0] == '"' && exists(folder / name)) return realPath(folder / name) == wanted;
    return allOf(users, [&](const Unit* unit) {
      const auto* first = findIf(unit->flags.searchPaths, [&](const std::string& word) {
        return exists(searchFolder(word) / name);
      });
      return first != nullptr && realPath(searchFolder(*first) / name) == wanted;
    });
  };
  std::map<std::string, std::size_t> votes;
  for (const CatalogueFile& model : evidence_.catalogue.files()) {
    // A new header is spelled as its neighbours are.
    if (siblings_.contains(header) ? folderOf(model.path) != folderOf(header)
                                   : model.path != header)
      continue;
    for (const IncludeGraph::Edge& edge : evidence_.graph.includersOf(model)) {
      const std::string name = Path(edge.include->name).replace_filename(wanted.filename());
      votes[edge.include->isAngled ? fmt::format("<{}>", name) : fmt::format("\"{}\"", name)] +=
          1 + (100 * sharedFolders(edge.from->path, from));
    }
  }
  std::vector<std::string> spellings;
  spellings.reserve(votes.size());
  for (const auto& [spelling, count] : votes) spellings.push_back(spelling);
  std::stable_sort(spellings.begin(), spellings.end(),
                   [&](const auto& a, const auto& b) { return votes[a] > votes[b]; });
  if (siblings_.contains(header) && folderOf(header) == folderOf(from))
    spellings.push_back(fmt::format("\"{}\"", fileNameOf(header)));
  for (const std::string& word : users.front()->flags.searchPaths) {
    const std::string name = relativeIfUnder(wanted, searchFolder(word));
    if (!name.starts_with('/')) spellings.push_back(fmt::format("\"{}\"", name));
  }
  const std::string* found = findIf(spellings, works);
  return found != nullptr ? *found
                          : fmt::format("\"{}\"", wanted.lexically_relative(folder).string());
}

bool Includes::seesOnlyConditionally(const std::string& file, const std::string& header) const {
  const CatalogueFile* included = evidence_.catalogue.file(header);
  return included != nullptr && evidence_.graph.reaches(file, header) &&
         !contains(evidence_.graph.dependantsOf(*included, true), evidence_.catalogue.file(file));
}

/// True if the build brings the header to the file by -include, as it did to `origin`. One of the
/// project's headers still includes another, so that it compiles without that flag.
bool Includes::reliesOnForcedInclude(const std::string& file, const std::string& header,
                                     const std::string& origin) const {
  const CatalogueFile* known = evidence_.catalogue.file(header);
  const bool isBuildsOwn = known == nullptr ? !header.starts_with('/') : !isEditable(known->role);
  if ((isHeader(file) && !isBuildsOwn) || closureOf(origin).contains(header)) return false;
  const auto bringsHeader = [&](const std::string& option) {
    return isForcedHeader(option) &&
           closureOf(relativeIfUnder(option, evidence_.sources.root())).contains(header);
  };
  const auto users = units_.including(siblings_.contains(file) ? siblings_.at(file) : file);
  return !users.empty() &&
         allOf(users, [&](const Unit* unit) { return anyOf(unit->flags.options, bringsHeader); });
}

void Includes::need(const std::string& file, const Symbol& symbol, const std::string& origin) {
  needed_[file].push_back(&symbol);
  if (symbol.file.empty() || symbol.kind == SymbolKind::Namespace ||
      definitionsOfHeader(symbol.file, evidence_.catalogue, evidence_.graph) == file)
    return;
  if (closureOf(file).contains(symbol.file)) {
    // Another configuration may leave out the #include by which this one sees it.
    if (seesOnlyConditionally(file, symbol.file) && !seesOnlyConditionally(origin, symbol.file) &&
        !inclusions_[file].contains(symbol.file) && !closureOf(symbol.file).contains(file))
      add({file, symbol.file, spellingOf(symbol.file, file)});
    // A new file names the library headers that the old one named for this code.
    const Inclusion* header =
        siblings_.contains(file) && symbol.traits.isSystem && symbol.parent == 0
            ? systemHeaderFor(symbol, origin)
            : nullptr;
    if (header != nullptr && header->from == origin && isCppSource(origin) &&
        isHeaderFor(header->to, symbol) && !inclusions_[file].contains(header->to))
      add({.from = file, .to = header->to, .spelling = header->spelling, .isSystem = true});
    return;
  }
  if (reliesOnForcedInclude(file, symbol.file, origin)) return;
  if (symbol.file.starts_with('/') || symbol.traits.isSystem) {
    if (const Inclusion* header = systemHeaderFor(symbol, origin))
      add({.from = file, .to = header->to, .spelling = header->spelling, .isSystem = true});
  } else if (!isCppSource(symbol.file)) {
    needHeader(file, symbol.file);
  }
}

void Includes::needHeader(const std::string& file, const std::string& header) {
  if (!closureOf(file).contains(header) && !closureOf(header).contains(file))
    add({file, header, spellingOf(header, file)});
}

std::string Includes::includeFirst(const std::string& source, const std::string& header) {
  const Inclusion inclusion{source, header, spellingOf(header, source)};
  inclusions_[source].try_emplace(header, inclusion);
  return "#include " + inclusion.spelling + "\n";
}

void Includes::needLike(const std::string& file, const Inclusion& model) {
  if (file == model.to || inclusions_[file].contains(model.to)) return;
  const bool isOurs = evidence_.catalogue.file(model.to) != nullptr;
  if (!isOurs || !closureOf(model.to).contains(file))
    add({.from = file,
         .to = model.to,
         .spelling = isOurs ? spellingOf(model.to, file) : model.spelling,
         .isSystem = model.isSystem});
}

void Includes::handOver(const Inclusion& inclusion) {
  inclusions_[inclusion.from].erase(inclusion.to);
  const std::set<std::string> brought = closureOf(inclusion.to);
  for (const auto& [file, symbols] : needed_) {
    const std::set<std::string> seen = closureOf(file);
    const auto reliesOnIt = [&](const Symbol* symbol) {
      return isHeaderFor(inclusion.to, *symbol) ||
             (brought.contains(symbol->file) && !seen.contains(symbol->file));
    };
    if (file != inclusion.from && seen.contains(inclusion.from) && anyOf(symbols, reliesOnIt))
      needLike(file, inclusion);
  }
}

std::string Includes::takeDeclarationsFor(const Symbol& user, const std::string& indentation) {
  std::string lines;
  for (ForwardDeclaration& wanted : forwardDeclarations_) {
    if (wanted.user->id == user.id) wanted.user = &user;
  }
  std::erase_if(forwardDeclarations_, [&](const ForwardDeclaration& wanted) {
    const Symbol& symbol = *wanted.symbol;
    if (wanted.user->id != user.id || symbol.scope != user.scope || isDeclared(wanted))
      return false;
    lines += fmt::format("{}{} {};\n", indentation, symbol.traits.isStruct ? "struct" : "class",
                         symbol.name);
    return true;
  });
  return lines.empty() ? "" : lines + "\n";
}

std::vector<std::string> Includes::includersOf(const std::string& header) const {
  std::vector<std::string> files;
  for (const Inclusion& inclusion : added_) {
    if (inclusion.to == header) files.push_back(inclusion.from);
  }
  return files;
}

void Includes::needStandardHeader(const std::string& file, const std::string& name) {
  if (!anyOf(closureOf(file), [&](const std::string& path) {
        return path.starts_with('/') && Path(path).filename() == name;
      })) {
    add({.from = file, .to = "/" + name, .spelling = fmt::format("<{}>", name), .isSystem = true});
  }
}

void Includes::needDeclaration(const Symbol& user, const Symbol& symbol,
                               const std::string& origin) {
  if (!canForwardDeclare(symbol, user)) return need(user.file, symbol, origin);
  needed_[user.file].push_back(&symbol);
  const auto isSame = [&](const ForwardDeclaration& known) {
    return known.user->id == user.id && known.symbol->id == symbol.id;
  };
  if (!evidence_.facts.isInside(user.id, symbol.id) && !anyOf(forwardDeclarations_, isSame))
    forwardDeclarations_.push_back({&user, &symbol});
}

bool Includes::isDeclared(const ForwardDeclaration& wanted) const {
  const Symbol& user = *wanted.user;
  const Symbol& symbol = *wanted.symbol;
  return anyOf(closureOf(user.file), [&](const std::string& file) {
    const Offset limit = file == user.file ? user.offset : Offset(-1);
    // A header that includes this one back may come too late.
    if (file == symbol.file && symbol.offset < limit)
      return file == user.file || !closureOf(file).contains(user.file);
    const CatalogueFile* known = evidence_.catalogue.file(file);
    if (known == nullptr || !known->mentions(symbol.name)) return false;
    const SourceText& text = evidence_.text(file);
    for (std::size_t i = 1; i < text.tokens().size() && text[i].offset < limit; ++i) {
      if (text[i] != symbol.name || forwardDeclarationAt(text, i).empty()) continue;
      if (evidence_.facts.file(file) == nullptr ||
          scopeAt(file, text[i].offset, 0, evidence_).enclosingNamespace == symbol.scope)
        return true;
    }
    return false;
  });
}

std::vector<Edit> Includes::declare(const Symbol& user,
                                    const std::vector<const Symbol*>& symbols) const {
  const SourceText& text = evidence_.text(user.file);
  // A class or a function that the edit adds has no text yet, and its offset is where it goes.
  const ClassFacts* known = evidence_.facts.classFacts(user.id);
  const Offset classStart = known != nullptr && !known->extent.empty()
                                ? ClassBody(user, evidence_).outermostLayout().commentBegin
                                : user.offset;
  const auto blocks = blocksAround(user.file, classStart, evidence_.facts);
  // By the namespace's name, and by whether it is an anonymous one inside that.
  std::map<std::pair<std::string, bool>, std::vector<std::string>> byNamespace;
  for (const Symbol* symbol : symbols) {
    byNamespace[{symbol->scope, symbol->traits.isInternal}].push_back(
        fmt::format("{} {};", symbol->traits.isStruct ? "struct" : "class", symbol->name));
  }
  std::vector<Edit> edits;
  for (const auto& [home, declarations] : byNamespace) {
    const std::string& scope = home.first;
    const bool isInternal = home.second;
    // Before the outermost block that is foreign to the symbol, or else before the class.
    const auto* foreign = findIf(blocks, [&](const NamespaceBlock& block) {
      return !isWithinScope(scope, block.name) || (!isInternal && isAnonymous(block, text));
    });
    Offset start = foreign != nullptr ? foreign->extent.begin : classStart;
    if (foreign != nullptr && text.tokenAt(start) != "namespace")
      start = blocks.front().extent.begin;
    const std::string around = scopeAt(user.file, start, 0, evidence_).enclosingNamespace;
    const std::string indentation(text.indentationAt(start));
    std::string lines = indentation;
    lines += join(declarations, "\n" + indentation);
    for (std::string_view rest = scope; rest != around && !rest.empty(); rest = scopeOf(rest)) {
      lines = fmt::format("{0}namespace {1} {{\n{2}\n{0}}}", indentation, lastName(rest), lines);
    }
    // New forward declarations join the nearest ones above that are in the same namespace.
    const auto isNeighbour = [&](std::size_t name) {
      const TokenRange tokens = forwardDeclarationAt(text, name);
      if (tokens.empty()) return false;
      const Offset begin = text[tokens.begin].offset;
      return text.startsLine(begin) && text.indentationAt(begin) == indentation &&
             text.tokenBefore(begin) != ">" && !text[tokens.end].inDirective &&
             scopeAt(user.file, begin, 0, evidence_).enclosingNamespace == scope;
    };
    std::size_t neighbour = text.indexAt(start) - 1;
    while (neighbour < text.tokens().size() && !isNeighbour(neighbour)) --neighbour;
    if (neighbour < text.tokens().size() && scope == around && !isInternal) {
      const Span above = TokenView(text).spanOf(forwardDeclarationAt(text, neighbour));
      edits.push_back(insertAfter(user.file, text, above.end, lines, 0));
    } else {
      start = text.lineStart(text.leadingCommentStart(start));
      edits.push_back({user.file, {start, start}, lines + "\n\n"});
    }
  }
  return edits;
}

void Includes::checkMayBeRepeated(const Inclusion& added) const {
  for (const std::string& header : closureOf(added.to)) {
    if (!evidence_.graph.reaches(added.from, header) && servesOneSourceOnly(header, evidence_))
      throw CannotEdit({RefusalCode::Destination, header, 1,
                        fmt::format("{}, because it needs {}, whose definitions only one source "
                                    "may include",
                                    added.from, header)});
  }
}

std::vector<Edit> Includes::edits() const {
  std::map<std::string, std::vector<Inclusion>> byFile;
  for (const Inclusion& inclusion : added_) {
    checkMayBeRepeated(inclusion);
    // Another new include, here or in a header that this file includes, may bring it along.
    const bool covered = anyOf(added_, [&](const Inclusion& other) {
      const bool reached = other.from == inclusion.from
                               ? !other.isSystem && !inclusion.isSystem
                               : closureOf(inclusion.from).contains(other.from);
      return &other != &inclusion && reached && closureOf(other.to).contains(inclusion.to);
    });
    if (!covered) byFile[inclusion.from].push_back(inclusion);
  }
  std::vector<Edit> edits;
  for (const auto& [file, inclusions] : byFile)
    append(edits, insertIncludes(file, evidence_.text(file), inclusions));
  std::map<const Symbol*, std::vector<const Symbol*>> byUser;
  for (const ForwardDeclaration& wanted : forwardDeclarations_) {
    if (!isDeclared(wanted)) byUser[wanted.user].push_back(wanted.symbol);
  }
  for (const auto& [user, symbols] : byUser) append(edits, declare(*user, symbols));
  return edits;
}

}  // namespace rehome
