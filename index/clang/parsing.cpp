#include "index/clang/parsing.h"

#include <fmt/core.h>

#include <set>
#include <span>

#include "index/clang/clang.h"
#include "index/clang/macros.h"
#include "index/clang/readers/unit_reader.h"
#include "index/project/project_files.h"
#include "index/syntax/directives.h"
#include "index/syntax/span_index.h"
#include "support/collections.h"
#include "support/os/workers.h"
#include "support/text.h"

namespace rehome {
namespace {

using Words = std::vector<std::string>;

/// Records where a missing header would be found, so that its arrival makes the facts stale.
void addAbsentHeaders(const FactsRequest& request, UnitFacts& facts) {
  std::vector<SoughtHeader> sought = request.sought;
  for (const Problem& error : facts.errors) {
    if (!error.missingHeader.empty()) sought.push_back({error.file, error.missingHeader});
  }
  for (const std::string& place : placesOf(sought, *request.unit, request.root)) {
    if (!isFile(place)) facts.dependencies.push_back({relativeIfUnder(place, request.root), 0});
  }
}

std::string linesForOutside(const Words& headers) {
  std::string text;
  for (const std::string& name : headers)
    text += fmt::format("#if __has_include(<{0}>)\n#include <{0}>\n#endif\n", name);
  return text;
}

using Parse = std::unique_ptr<clang::TranslationUnit>;

/// Null if libclang rejects the header.
Parse parseOnTopOf(const Path& header, const FactsRequest& request, bool showsPrecompiled = false) {
  Words arguments = argumentsFor(*request.unit);
  append(arguments, Words{"-include-pch", header});
  try {
    return std::make_unique<clang::TranslationUnit>(
        clang::ParseRequest{request.root, request.unit->file, arguments, request.overlay,
                            clang::Purpose::Reading, showsPrecompiled});
  } catch (const std::runtime_error&) {
    return nullptr;
  }
}

bool holds(const SharedHeaders& shared, const std::string& file) {
  return anyOf(shared.dependencies, [&](const Dependency& one) { return one.path == file; });
}

/// True if an #undef above an #include of the file names a macro that the shared headers mention.
bool undefinesForThem(const SharedHeaders& shared, const SourceText& text) {
  if (!hasSubstring(text.bytes(), "undef")) return false;
  bool undefines = false;
  for (const Directive& line : directivesOf(text)) {
    if (undefines && line.name() == "include") return true;
    undefines |=
        line.name() == "undef" && std::ranges::binary_search(shared.identifiers, line.word(2));
  }
  return false;
}

/// True if the unit did include each entry, and before that changed no macro that they mention.
bool wouldReadTheSame(const SharedHeaders& shared, clang::TranslationUnit& unit) {
  const std::vector<CXFile> ownFiles = unit.files();
  if (anyOf(ownFiles, [&](CXFile file) {
        return !unit.isSystem(file) && !isHeader(unit.pathOf(file)) &&
               undefinesForThem(shared, unit.textOf(file));
      }))
    return false;
  std::vector<Words> awaited = shared.entries;
  for (const CXCursor cursor : unit.topLevel()) {
    if (!clang::isKind(cursor, {CXCursor_InclusionDirective, CXCursor_MacroDefinition}) ||
        !contains(ownFiles, clang::positionOf(cursor).file) || clang::isInSystemHeader(cursor))
      continue;
    if (cursor.kind == CXCursor_InclusionDirective) {
      const std::string& included = unit.pathOf(clang_getIncludedFile(cursor));
      std::erase_if(awaited, [&](const Words& files) { return contains(files, included); });
    } else if (std::ranges::binary_search(shared.identifiers, clang::nameOf(cursor))) {
      return false;
    }
    if (awaited.empty()) return true;
  }
  return false;
}

/// The files to describe that lie among the shared headers.
std::vector<Path> describedIn(const SharedHeaders& shared, const FactsRequest& request) {
  std::vector<Path> files;
  for (const std::string& file : request.files) {
    if (holds(shared, file)) files.push_back(request.root / file);
  }
  return files;
}

Parse parseSharing(const FactsRequest& request) {
  const SharedHeaders& shared = *request.shared;
  Parse unit = parseOnTopOf(shared.file, request, !describedIn(shared, request).empty());
  const bool harmless = unit && unit->errors().empty() && wouldReadTheSame(shared, *unit);
  return harmless ? std::move(unit) : nullptr;
}

Parse parsePrecompiled(const FactsRequest& request) {
  Parse unit = parseOnTopOf(*request.precompiled, request);
  if (!unit) {
    std::error_code ignored;  // It is stale, and the next run builds it again.
    std::filesystem::remove(*request.precompiled, ignored);
    return nullptr;
  }
  // Headers that the file never asked for can clash with its names.
  const auto errors = unit->errors();
  const bool explained = request.flagsAreGuessed || anyOf(errors, [](const Problem& error) {
                           return !error.missingHeader.empty();
                         });
  return errors.empty() || explained ? std::move(unit) : nullptr;
}

clang::ParseRequest requestToPrecompile(const Path& root, const Unit& model,
                                        const std::string& text, const Path& output) {
  const Path source = Path(output).replace_extension(".h");
  if (tryReadFile(source) != text) writeFileAtomically(source, text);
  Words arguments = argumentsFor({source, model.flags});
  arguments.emplace_back("-fpch-instantiate-templates");
  return {.root = root, .file = source, .arguments = arguments};
}

/// Those of the project's active code, and of the conditions that say which code is active.
Words identifiersAtStake(clang::TranslationUnit& unit) {
  std::set<std::string_view> words;
  for (CXFile file : unit.files()) {
    if (unit.isSystem(file)) continue;
    const SourceText& text = unit.textOf(file);
    std::vector<Span> skipped = unit.skippedRanges(file);
    // That is a second inclusion, which the header's guard turns away.
    if (anyOf(skipped, [&](Span span) { return span.contains(text[0].offset); })) skipped.clear();
    const SpanIndex inactive(skipped);
    for (const Token& token : text.tokens()) {
      if (token.kind == TokenKind::Word && !inactive.covers(token.offset)) words.insert(token.text);
    }
    for (const Directive& line : directivesOf(text)) {
      for (const Token& token :
           line.opens() || line.continues() ? line.tokens : std::span<const Token>())
        words.insert(token.text);
    }
  }
  return {words.begin(), words.end()};
}

/// Gives the headers that went into it.
std::vector<Dependency> save(clang::TranslationUnit& unit, const clang::ParseRequest& request,
                             const Path& output) {
  std::vector<Dependency> headers = clang::dependenciesOf(unit);
  std::erase_if(headers, [&](const Dependency& file) {
    return file.path == relativeIfUnder(request.file, request.root);
  });
  if (!unit.save(output)) throw std::runtime_error("cannot write " + output.string());
  unit.leaveToTheSystem();
  return headers;
}

}  // namespace

std::string libclangVersion() { return clang::take(clang_getClangVersion()); }

Words argumentsFor(const Unit& unit) {
  const bool header = isHeader(unit.file) && !unit.isC;
  Words arguments{unit.isC ? "-xc"
                  : header ? "-xc++-header"
                           : "-xc++",
                  "-w", "-ferror-limit=0", "-fno-spell-checking",
                  // Clang rejects these by default, where GCC only warns.
                  "-Wno-error=c++11-narrowing", "-Wno-error=register",
                  "-Wno-error=reserved-user-defined-literal",
                  "-Wno-error=enum-constexpr-conversion",
                  // Clang 20 no longer knows the last of them.
                  "-Wno-unknown-warning-option"};
  append(arguments, unit.flags.options);
  append(arguments, unit.flags.searchPaths);
  return arguments;
}

Words placesOf(const std::vector<SoughtHeader>& sought, const Unit& unit, const Path& root) {
  Words places;
  for (const auto& [includer, name] : sought) {
    std::vector<Path> folders{(root / includer).parent_path(), "/usr/include"};
    for (const std::string& word : unit.flags.searchPaths) folders.push_back(searchFolder(word));
    for (const Path& folder : folders) places.push_back((folder / name).lexically_normal());
  }
  return places;
}

UnitFacts parseForFacts(const FactsRequest& request) {
  Parse unit = request.shared != nullptr ? parseSharing(request) : nullptr;
  const SharedHeaders none;
  const SharedHeaders& shared = unit ? *request.shared : none;
  if (!unit && request.precompiled) unit = parsePrecompiled(request);
  if (!unit) {
    unit = std::make_unique<clang::TranslationUnit>(clang::ParseRequest{
        request.root, request.unit->file, argumentsFor(*request.unit), request.overlay});
  }
  std::vector<Path> sharedHeaders;
  sharedHeaders.reserve(shared.dependencies.size());
  for (const Dependency& one : shared.dependencies)
    sharedHeaders.push_back(request.root / one.path);
  UnitFacts facts = clang::readUnit(
      *unit,
      {.wants = [&](const std::string& path) { return contains(request.files, path); },
       .precompiledMacros = shared.macros,
       .withBodies = std::span(request.files).first(request.readsBodies ? request.files.size() : 0),
       .precompiledFiles = describedIn(shared, request),
       .sharedHeaders = std::move(sharedHeaders)});
  unit->leaveToTheSystem();
  facts.file = request.unit->file;
  append(facts.dependencies, shared.dependencies);
  addAbsentHeaders(request, facts);
  return facts;
}

std::optional<std::vector<Dependency>> precompile(const Path& root, const Unit& model,
                                                  const Words& headers, const Path& output) {
  clang::ParseRequest request = requestToPrecompile(root, model, linesForOutside(headers), output);
  request.purpose = clang::Purpose::PrecompilingWithoutBodies;
  clang::TranslationUnit unit(request);
  if (!unit.errors().empty()) return std::nullopt;
  return save(unit, request, output);
}

std::string HeaderList::text(const Path& root) const {
  std::string lines = linesForOutside(outsideFirst);
  for (const std::string& entry : entries)
    lines += fmt::format("#include \"{}\"\n", (root / entry).string());
  return lines;
}

SharedHeaders precompileShared(const Path& root, const Unit& model, const HeaderList& list,
                               const std::optional<Path>& outside, const Path& output) {
  clang::ParseRequest request = requestToPrecompile(root, model, list.text(root), output);
  request.purpose = clang::Purpose::Precompiling;
  if (outside) append(request.arguments, Words{"-include-pch", *outside});
  clang::TranslationUnit unit(request);
  if (const auto errors = unit.errors(); !errors.empty())
    throw std::runtime_error(errors.front().message);
  clang::Macros macros(unit);
  std::multimap<std::string, std::string> includers;
  for (const CXCursor cursor : unit.topLevel()) {
    if (cursor.kind == CXCursor_MacroDefinition) macros.define(cursor);
    if (cursor.kind == CXCursor_InclusionDirective)
      includers.emplace(unit.pathOf(clang_getIncludedFile(cursor)),
                        unit.pathOf(clang::positionOf(cursor).file));
  }
  SharedHeaders shared{.file = output,
                       .text = list.text(root),
                       .macros = macros.remarkable(),
                       .identifiers = identifiersAtStake(unit)};
  for (const std::string& entry : list.entries) {
    Words& files = shared.entries.emplace_back(Words{entry});
    for (std::size_t i = 0; i < files.size(); ++i) {
      for (auto [edge, end] = includers.equal_range(files[i]); edge != end; ++edge) {
        if (!contains(files, edge->second)) files.push_back(edge->second);
      }
    }
  }
  shared.dependencies = save(unit, request, output);
  return shared;
}

std::string probe(const std::string& text, Unit unit) {
  unit.file = unit.isC ? "/rehome-probe.c" : "/rehome-probe.cpp";
  const auto parse = [&](std::size_t) {
    const auto errors =
        clang::TranslationUnit({"/", unit.file, argumentsFor(unit), {{unit.file, text}}}).errors();
    return errors.empty() ? std::string() : errors.front().message;
  };
  std::string problem;
  runInWorkers(1, {}, parse, [&](std::size_t, const JobResult& result) {
    problem = result.bytes + result.failure;
  });
  return problem;
}

}  // namespace rehome
