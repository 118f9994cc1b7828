#include "index/parsing.h"

#include <fmt/core.h>

#include "index/clang.h"
#include "index/project_files.h"
#include "index/unit_reader.h"
#include "support/collections.h"

namespace rehome {
namespace {

using Words = std::vector<std::string>;

/// Records where a missing header would be found, so that its arrival makes the facts stale.
void addAbsentHeaders(const FactsRequest& request, UnitFacts& facts) {
  for (const Problem& error : facts.errors) {
    if (error.missingHeader.empty()) continue;
    std::vector<Path> folders{(request.root / error.file).parent_path(), "/usr/include"};
    for (const std::string& word : request.unit->flags.searchPaths)
      folders.push_back(searchFolder(word));
    for (const Path& folder : folders) {
      const Path place = (folder / error.missingHeader).lexically_normal();
      if (!isFile(place)) facts.dependencies.push_back({relativeIfUnder(place, request.root), 0});
    }
  }
}

std::unique_ptr<clang::TranslationUnit> parsePrecompiled(const FactsRequest& request,
                                                         const Path& header) {
  Words arguments = argumentsFor(*request.unit);
  append(arguments, Words{"-include-pch", header});
  try {
    auto unit = std::make_unique<clang::TranslationUnit>(
        clang::ParseRequest{request.root, request.unit->file, arguments, request.overlay});
    // Headers that the file never asked for can clash with its names.
    const auto errors = unit->errors();
    const bool explained = request.flagsAreGuessed || anyOf(errors, [](const Problem& error) {
                             return !error.missingHeader.empty();
                           });
    if (errors.empty() || explained) return unit;
  } catch (const std::runtime_error&) {
    std::error_code ignored;
    std::filesystem::remove(header, ignored);  // It is stale; the next run builds it again.
  }
  return nullptr;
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
                  "-Wno-c++11-narrowing", "-Wno-register", "-Wno-reserved-user-defined-literal",
                  "-Wno-enum-constexpr-conversion"};
  append(arguments, unit.flags.options);
  append(arguments, unit.flags.searchPaths);
  return arguments;
}

UnitFacts parseForFacts(const FactsRequest& request) {
  std::unique_ptr<clang::TranslationUnit> unit;
  if (request.precompiled) unit = parsePrecompiled(request, *request.precompiled);
  if (!unit) {
    unit = std::make_unique<clang::TranslationUnit>(clang::ParseRequest{
        request.root, request.unit->file, argumentsFor(*request.unit), request.overlay});
  }
  UnitFacts facts = clang::readUnit(
      *unit, {[&](const std::string& path) { return contains(request.files, path); }});
  facts.file = request.unit->file;
  addAbsentHeaders(request, facts);
  return facts;
}

bool precompile(const Unit& model, const Words& headers, const Path& output) {
  std::string text;
  for (const std::string& name : headers)
    text += fmt::format("#if __has_include(<{0}>)\n#include <{0}>\n#endif\n", name);
  const Path source = Path(output).replace_extension(".h");
  if (tryReadFile(source) != text) writeFileAtomically(source, text);
  Words arguments = argumentsFor({source, model.flags});
  arguments.emplace_back("-fpch-instantiate-templates");
  clang::TranslationUnit unit(
      {.root = "/", .file = source, .arguments = arguments, .forPrecompiling = true});
  return unit.errors().empty() && unit.save(output);
}

std::vector<Problem> probe(const std::string& text) {
  const std::string file = "/rehome-probe.cpp";
  return clang::TranslationUnit({"/", file, argumentsFor({file}), {{file, text}}}).errors();
}

}  // namespace rehome
