#include "pipeline/lookup/lookup.h"

#include <fmt/core.h>

#include <optional>
#include <set>

#include <algorithm>
#include "index/syntax/declarations.h"
#include "pipeline/lookup/signature.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

struct FileLine {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;  ///< In bytes, from 1; 0 if none is given.
};

std::string didYouMean(const std::string& written, const std::vector<std::string>& known,
                       std::string_view otherwise) {
  const auto near = nearestMatches(written, known);
  return near.empty() ? std::string(otherwise)
                      : fmt::format("Did you mean {}?", join(near, ", or "));
}

std::optional<FileLine> asFileLine(const std::string& written, Session& session) {
  const std::size_t colon = written.rfind(':');
  if (colon == std::string::npos || colon == 0 || written[colon - 1] == ':') return std::nullopt;
  const auto line = wholeNumber(std::string_view(written).substr(colon + 1));
  if (!line) return std::nullopt;
  FileLine place{.line = *line};
  const std::string name = written.substr(0, colon);
  if (auto withColumn = isFile(name) ? std::nullopt : asFileLine(name, session)) {
    withColumn->column = *line;
    return withColumn;
  }
  place.file = isFile(name) ? relativeIfUnder(realPath(name), session.index().root()) : name;
  if (session.catalogue().file(place.file) == nullptr) throw unknownFile(name, session.catalogue());
  return place;
}

FoundMethod found(const Symbol& symbol, const Evidence& evidence) {
  const FunctionFacts* definition = evidence.facts.definitionOf(symbol.id);
  return {symbol, evidence.catalogued(evidence.symbol(symbol.parent)),
          definition != nullptr ? definition->file : symbol.file};
}

bool isCallable(const Symbol& symbol) {
  return symbol.isFunction() || symbol.kind == SymbolKind::Constructor ||
         symbol.kind == SymbolKind::Destructor;
}

/// The files that declare or define a function of that name, by the catalogue.
std::vector<std::string> filesDeclaring(std::string_view written, const Catalogue& catalogue) {
  std::string_view name = lastName(written);
  if (name.starts_with('~')) name.remove_prefix(1);
  if (Symbol{.name = std::string(name)}.isOperator()) name = "operator";
  const std::string_view wanted = scopeOf(written);
  std::vector<std::string> files;
  // The catalogue lacks the namespaces that macros open, so it may know only the end of the scope.
  std::vector<std::string> ofShorterScopes;
  const auto consider = [&](std::string_view scope, const CatalogueFile& file) {
    if (wanted.empty() || endsWithName(scope, wanted)) files.push_back(file.path);
    if (scope.empty() || endsWithName(wanted, scope)) ofShorterScopes.push_back(file.path);
  };
  for (const CatalogueClass& known : catalogue.classes()) {
    if (known.member(name) != nullptr) consider(known.name, *known.file);
  }
  for (const CatalogueFunction& function : catalogue.functions()) {
    if (function.outline->name == name) consider(scopeOf(function.name), *function.file);
  }
  return files.empty() ? ofShorterScopes : files;
}

Error unknownMethod(const std::string& written, const Catalogue& catalogue) {
  std::vector<std::string> names;
  for (const CatalogueFunction& function : catalogue.functions()) names.push_back(function.name);
  if (anyOf(names, [&](const std::string& name) { return endsWithName(name, written); })) {
    return {fmt::format("{} is in the text, but not in the code that these flags compile", written),
            "Give the build that compiles it with -p, or its macros with --extra-arg."};
  }
  return {fmt::format("found no method or function named {}", written),
          didYouMean(written, names, "Name it as ns::Class::name, or as FILE:LINE.")};
}

FoundMethod methodAt(Session& session, const FileLine& place) {
  const FactBase facts = session.index().factsOf(session.index().homesOf({place.file}));
  const SourceText& text = session.index().sources().text(place.file);
  for (const FunctionFacts* function : facts.functions()) {
    const Symbol& symbol = facts.symbol(function->symbol);
    if (function->file != place.file || !isCallable(symbol) ||
        place.line < text.lineOf(function->extent.begin) ||
        place.line > text.lineOf(function->extent.end)) {
      continue;
    }
    const Offset lineStart = text.spanOfLine(place.line).begin;
    if (place.column != 0 && !function->extent.contains(lineStart + place.column - 1)) continue;
    auto files = filesDeclaring(symbol.qualifiedName(), session.catalogue());
    files.push_back(place.file);
    const FactBase all = session.index().factsOf(session.index().homesOf(files));
    return found(symbol, session.evidence(all));
  }
  throw Error(fmt::format("found no function at {}:{}", place.file, place.line),
              "Give a line of its declaration or definition, or its name.");
}

enum class Overloads : std::uint8_t { Ambiguous, Together };

std::vector<FoundMethod> methodsNamed(Session& session, const std::string& written,
                                      Overloads overloads) {
  if (const auto place = asFileLine(written, session)) return {methodAt(session, *place)};
  const WrittenSignature signature = readSignature(written);
  const FactBase facts = session.index().factsOf(
      session.index().homesOf(filesDeclaring(signature.name, session.catalogue())));
  std::vector<const FunctionFacts*> named;
  std::set<SymbolId> seen;
  for (const FunctionFacts* function : facts.functions()) {
    const Symbol& symbol = facts.symbol(function->symbol);
    if (isCallable(symbol) && endsWithName(symbol.qualifiedName(), signature.name) &&
        seen.insert(symbol.id).second)
      named.push_back(function);
  }
  if (named.empty()) throw unknownMethod(signature.name, session.catalogue());
  const auto isExact = [&](const FunctionFacts* one) {
    return facts.symbol(one->symbol).qualifiedName() == signature.name;
  };
  if (anyOf(named, isExact)) std::erase_if(named, std::not_fn(isExact));
  // A specialisation repeats its template's methods; the name means the template's own.
  std::set<std::pair<SymbolId, std::string>> signatures;
  std::erase_if(named, [&](const FunctionFacts* one) {
    return facts.symbol(one->owner).traits.isTemplate &&
           !signatures.emplace(one->owner, signatureOf(facts.symbol(one->symbol))).second;
  });

  const auto matching = bestMatches(signature, named, facts);
  std::vector<FoundMethod> methods;
  methods.reserve(matching.size());
  for (const FunctionFacts* one : matching)
    methods.push_back(found(facts.symbol(one->symbol), session.evidence(facts)));
  const auto overloadsFirst = [&](const FoundMethod& one) {
    const Symbol& first = methods.front().symbol;
    return one.symbol.scope == first.scope && one.symbol.parent == first.parent &&
           one.symbol.file == first.file;
  };
  const bool areOverloads = overloads == Overloads::Together && !hasSubstring(written, "(") &&
                            allOf(methods, overloadsFirst);
  if (methods.size() == 1 || (!methods.empty() && areOverloads)) return methods;
  std::string choices;
  for (const FunctionFacts* one : matching.empty() ? named : matching) {
    choices += fmt::format("\n  {}  ({}:{})", shellQuoted(signatureOf(facts.symbol(one->symbol))),
                           one->file, one->line);
  }
  throw Error(
      matching.empty() ? "no overload matches " + written : written + " names several functions",
      "Choose one, by its signature or as FILE:LINE:" + choices);
}

std::vector<std::string> namesOfClasses(const Catalogue& catalogue) {
  std::vector<std::string> names;
  for (const CatalogueClass& known : catalogue.classes()) names.push_back(known.name);
  return names;
}

}  // namespace

std::string signatureOf(const Symbol& function) {
  return fmt::format("{}({}){}", function.qualifiedName(), join(function.parameterTypes, ", "),
                     function.traits.isConst ? " const" : "");
}

std::size_t earlierWithSameSignature(const FunctionFacts& definition, const FactBase& facts) {
  const Symbol& symbol = facts.symbol(definition.symbol);
  std::set<const FunctionFacts*> earlier;
  for (const Symbol* namesake : facts.symbolsNamed(symbol.name)) {
    for (const FunctionFacts* other : facts.declarationsOf(namesake->id)) {
      if (other->traits.isDefinition && other->owner == definition.owner &&
          other->nameOffset < definition.nameOffset && other->file == definition.file &&
          signatureOf(facts.symbol(other->symbol)) == signatureOf(symbol))
        earlier.insert(other);
    }
  }
  return earlier.size();
}

Error unknownFile(const std::string& written, const Catalogue& catalogue) {
  std::vector<std::string> paths;
  for (const CatalogueFile& file : catalogue.files())
    paths.push_back(replaceAll(file.path, "/", "::"));
  const std::string remedy = didYouMean(replaceAll(written, "/", "::"), paths,
                                        "Name a C++ file or a folder of the project.");
  return {fmt::format("the project has no file {}", written), replaceAll(remedy, "::", "/")};
}

std::vector<const CatalogueClass*> classesMeantBy(Session& session, std::string_view written) {
  auto classes = session.catalogue().classesNamed(written);
  if (!classes.empty() && !written.starts_with("::")) return classes;
  classes = session.catalogue().classesNamed(lastName(written));
  std::erase_if(classes, [&](const CatalogueClass* known) {
    if (!endsWithName(written, known->name)) return true;
    const FactBase facts = session.index().factsOf(session.index().homesOf({known->file->path}));
    return !anyOf(facts.classes(), [&](const ClassFacts* one) {
      const Symbol& symbol = facts.symbol(one->symbol);
      return endsWithName(symbol.qualifiedName(), written) &&
             session.evidence(facts).catalogued(symbol) == known;
    });
  });
  return classes;
}

std::vector<const CatalogueClass*> findClasses(Session& session, const std::string& written) {
  const Catalogue& catalogue = session.catalogue();
  auto classes = classesMeantBy(session, written.substr(0, written.find('<')));
  if (classes.empty()) {
    if (hasSubstring(written, "::") && !filesDeclaring(written, catalogue).empty()) {
      throw Error(written + " is a function, not a class",
                  fmt::format("For one method, run: rehome explain {}", shellQuoted(written)));
    }
    throw Error(
        "found no class named " + written,
        didYouMean(written, namesOfClasses(catalogue), "Name a class that the project defines."));
  }
  if (anyOf(classes,
            [&](const CatalogueClass* known) { return known->name != classes.front()->name; })) {
    std::string choices;
    for (const CatalogueClass* known : classes)
      choices +=
          fmt::format("\n  {}  ({}:{})", known->name, known->file->path, known->outline->line);
    throw Error(written + " names several classes", "Choose one of:" + choices);
  }
  return classes;
}

FoundMethod findMethod(Session& session, const std::string& written) {
  return methodsNamed(session, written, Overloads::Ambiguous).front();
}

std::vector<FoundMethod> findOverloads(Session& session, const std::string& written) {
  return methodsNamed(session, written, Overloads::Together);
}

const CatalogueClass* findClassIfAny(Session& session, const std::string& written) {
  const Catalogue& catalogue = session.catalogue();
  if (const auto place = asFileLine(written, session)) {
    return findIf(catalogue.classes(), [&](const CatalogueClass& one) {
      return one.outline->line == place->line && one.file->path == place->file;
    });
  }
  if (hasSubstring(written, "(") || classesMeantBy(session, written).empty()) return nullptr;
  const auto classes = findClasses(session, written);
  if (classes.size() == 1) return classes.front();
  std::string choices;
  for (const CatalogueClass* known : classes)
    choices += fmt::format("\n  {}:{}", known->file->path, known->outline->line);
  throw Error(written + " names several classes", "Choose one, as FILE:LINE:" + choices);
}

std::optional<std::string> findNamespace(Session& session, const std::string& written,
                                         const FoundMethod& method) {
  if (written == "::") return "";
  if (!session.catalogue().classesNamed(written).empty()) return std::nullopt;
  const std::string_view last = lastName(written);
  // Only a parse tells the namespaces around one, and a few of the files that open it are enough.
  constexpr std::size_t kMostFiles = 3;
  std::vector<std::string> files;
  for (const CatalogueFile* file : session.catalogue().filesMentioning(last)) {
    const SourceText& text = session.index().sources().text(file->path);
    const auto opensIt = [&](const Token& token) {
      return token == last && isOneOf(text.tokenAt(token.end()).text, {"{", "::"}) &&
             opensNamespaceAt(text, text.indexAt(token.offset));
    };
    if (files.size() < kMostFiles && anyOf(text.tokens(), opensIt)) files.push_back(file->path);
  }
  append(files, std::vector{method.symbol.file, method.definitionFile});
  const FactBase facts = session.index().factsOf(session.index().homesOf(files));
  std::set<std::string> found;
  for (const std::string& file : files) {
    for (const NamespaceBlock& block : facts.file(file) != nullptr
                                           ? facts.file(file)->namespaces
                                           : std::vector<NamespaceBlock>()) {
      if (endsWithName(block.name, written)) found.insert(block.name);
    }
  }
  if (found.contains(written)) return written;
  if (found.size() > 1)
    throw Error(written + " names several namespaces", "Choose one of: " + join(found, ", "));
  return found.empty() ? std::nullopt : std::optional(*found.begin());
}

std::string findDestination(Session& session, const std::string& written, std::string_view flag) {
  const Path& root = session.index().root();
  const bool isFromRoot = !isFile(written) && session.catalogue().file(written) != nullptr;
  std::string path = isFromRoot ? written : relativeIfUnder(realPath(written), root);
  const auto refuse = [&](std::string_view what, const std::string& remedy) {
    return Error(fmt::format("{}: {} is {}", flag, printablePath(written), what), remedy);
  };
  const CatalogueFile* file = session.catalogue().file(path);
  const FileRole role = file != nullptr
                            ? file->role
                            : roleOfName(path, IgnoreRules(session.index().options().excluded));
  if (isCSource(path) || !isEditable(role))
    throw refuse(isCSource(path) ? "C" : describe(role),
                 "Choose a C++ file that the project owns.");
  if (file != nullptr) return path;
  const auto isPlain = [](char letter) {
    return isIdentifierCharacter(letter) || hasSubstring("./-+", {&letter, 1});
  };
  if (path.starts_with('/') || hasSubstring("/" + path, "/.") || isFile(root / path) ||
      isFolder(root / path) || std::filesystem::is_symlink(root / path))
    throw refuse("no source or header of the project",
                 "Choose a file under the root, outside hidden and build folders.");
  if ((!isCppSource(path) && !hasHeaderSuffix(path)) || !allOf(path, isPlain))
    throw refuse("no name for a new C++ file",
                 "Give it a plain name with a suffix such as .cpp or .h.");
  return path;
}

const CatalogueClass& findTarget(Session& session, const std::string& written,
                                 const FoundMethod& method) {
  const Catalogue& catalogue = session.catalogue();
  if (asFileLine(written, session)) {
    const CatalogueClass* known = findClassIfAny(session, written);
    if (known == nullptr)
      throw Error("found no class at " + written,
                  "Give the line of the class's name, or the name.");
    return *known;
  }
  if (catalogue.classesNamed(written).empty()) {
    const FactBase facts = session.index().factsOf(
        session.index().homesOf({method.symbol.file, method.definitionFile}));
    for (const SharedFacts& unit : facts.units()) {
      for (const Symbol& alias : unit->symbols) {
        if (alias.kind != SymbolKind::Alias || alias.type.holding != Holding::Value ||
            !endsWithName(alias.qualifiedName(), written))
          continue;
        if (const CatalogueClass* known =
                cataloguedClass(alias.type.classId, session.evidence(facts)))
          return *known;
      }
    }
  }
  if (classesMeantBy(session, written.substr(0, written.find('<'))).empty() &&
      filesDeclaring(written, catalogue).empty())
    throw Error("found no class named " + written,
                didYouMean(written, namesOfClasses(catalogue), "Name a class or a namespace.") +
                    " To make a new class, add --create.");
  const auto classes = findClasses(session, written);
  const auto nearness = [&](const CatalogueClass* known) {
    return std::pair(session.index().graph().reaches(method.definitionFile, known->file->path),
                     sharedFolders(known->file->path, method.definitionFile));
  };
  return **std::max_element(classes.begin(), classes.end(), [&](const auto* a, const auto* b) {
    return nearness(a) < nearness(b);
  });
}

}  // namespace rehome
