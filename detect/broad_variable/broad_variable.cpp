// Variables at namespace scope that only one function, class or source file uses.
#include "detect/broad_variable/broad_variable.h"

#include <fmt/core.h>

#include <array>
#include <map>
#include <unordered_map>

#include "detect/broad_variable/assembly.h"
#include "detect/hint.h"
#include "index/project/unparsed_files.h"
#include "static_checks/broad_variable/broad_variable.h"
#include "static_checks/filter.h"
#include "support/collections.h"
#include "support/os/interruption.h"
#include "support/text.h"

namespace rehome {
namespace {

struct GlobalVariable {
  Symbol symbol;
  Region name;  ///< In its definition.
};

bool mayBeNarrowed(const VariableFacts& variable, const HintSearch& search,
                   const Evidence& evidence) {
  const Symbol& symbol = evidence.symbol(variable.symbol);
  const CatalogueFile* declaring = evidence.catalogue.file(symbol.file);

  return variable.isDefinition && !variable.isForOthers && symbol.parent == 0 &&
         !symbol.traits.isTemplate && !symbol.traits.isExported && !symbol.traits.isExternC &&
         declaring != nullptr && search.mayEdit(*declaring) &&
         !anyOf(search.publicHeaders,
                [&](const std::string& glob) { return matchesGlob(symbol.file, glob); }) &&
         !evidence.catalogue.file(variable.file)
              ->suppresses(evidence.text(variable.file).lineOf(variable.nameOffset)) &&
         !declaring->suppresses(symbol.line) && !isIgnored(symbol.qualifiedName(), search.ignored);
}

std::vector<GlobalVariable> globalsIn(const HintSearch& search) {
  std::vector<std::string> files;
  files.reserve(search.wanted.size());
  for (const CatalogueFile* file : search.wanted) files.push_back(file->path);
  std::vector<GlobalVariable> globals;
  search.forEachUnit(files, [&](const Unit& unit, const Evidence& evidence) {
    for (const VariableFacts& variable : evidence.facts.units().front()->variables) {
      if (search.wants(variable.file) && search.index.units().homeOf(variable.file) == &unit &&
          mayBeNarrowed(variable, search, evidence))
        globals.push_back(
            {evidence.symbol(variable.symbol),
             {variable.file, evidence.text(variable.file).tokenAt(variable.nameOffset).span()}});
    }
  });
  return globals;
}

/// True if only the methods of one class name it.
bool isNamedByOneClass(const std::string& name, const Catalogue& catalogue) {
  const auto& users = catalogue.functionsMentioning(name);
  return !users.empty() && allOf(users, [&](const CatalogueFunction* one) {
    return one->owner != nullptr && one->owner == users.front()->owner;
  });
}

/// All the files that could name the variable. None if one cannot be parsed, or if they are many
/// and no one class's: only a class can be a narrower home for what several files use.
std::vector<std::string> possibleUsersOf(const GlobalVariable& global,
                                         const std::vector<const CatalogueFile*>& mentioning,
                                         const HintSearch& search) {
  constexpr std::size_t kFewFiles = 5;
  const Index& index = search.index;
  const bool isExternal = !global.symbol.traits.isInternal;
  std::vector<std::string> files;
  for (const CatalogueFile* file : mentioning) {
    if (!isExternal && !index.reach().mayMeet(file->path, global.symbol.file)) continue;
    if (isCSource(file->path) || !index.isBuilt(*file)) return {};
    if (files.size() == kFewFiles && !isNamedByOneClass(global.symbol.name, index.catalogue()))
      return {};
    files.push_back(file->path);
  }
  if (!unparsedMentionsOf(global.symbol, index.reach()).empty()) return {};
  return files;
}

/// True if the declaration before or after it is a variable's too, and both or neither are const.
bool standsInAList(const BroadVariable& broad, const Evidence& evidence) {
  const FunctionFacts& own =
      broad.declarations.empty() ? *broad.definition : *broad.declarations.front();
  const SourceText& text = evidence.text(own.file);
  // From the second semicolon before its name to the second after it.
  const std::size_t name = text.indexAt(own.nameOffset);
  std::size_t first = name;
  for (int ends = 0; first > 0 && ends < 2;) ends += int(text[--first] == ";");
  std::size_t last = name;
  for (int ends = 0; last + 1 < text.tokens().size() && ends < 2;) ends += int(text[++last] == ";");
  const Region near{own.file, {text[first].offset, text[last].end()}};
  return anyOf(evidence.facts.variablesIn(near), [&](const VariableFacts* other) {
    const auto tokens = text.tokensIn(
        {std::min(own.nameOffset, other->nameOffset), std::max(own.nameOffset, other->nameOffset)});
    return std::ranges::count(tokens, ";", &Token::text) == 1 && !contains(tokens, "namespace") &&
           evidence.symbol(other->symbol).parent == 0 &&
           evidence.symbol(other->symbol).traits.isConst == broad.symbol->traits.isConst;
  });
}

/// Log-odds that are set by judgement. Hiding mutable state helps. A constant harms
/// nobody, and is often kept beside related ones.
double ruleOfThumbForVariable(const BroadVariable& broad, const Evidence& evidence) {
  constexpr std::uint32_t kLongDefinition = 8;
  constexpr std::uint32_t kNearLines = 20;
  const Symbol& symbol = *broad.symbol;
  const FunctionFacts& definition = *broad.definition;
  const SourceText& text = evidence.text(definition.file);
  const bool leavesHeader = isHeader(symbol.file) && !isHeader(broad.uses.front().name.file);
  const bool isConstant = symbol.traits.isConst || broad.variable->type == kStringType;
  double logOdds = isConstant ? 0.7 : 1.7;
  if (leavesHeader || !symbol.traits.isInternal) logOdds += 0.5;
  const bool isApi =
      isInstalled(symbol.file) ||
      (isHeader(symbol.file) &&
       anyOf(evidence.catalogue.file(symbol.file)->outline.identifiers, looksLikeExportMacro));
  if (isApi) logOdds -= isConstant ? 2.0 : 1.5;
  const bool leavesItsPlace = broad.scope != VariableHome::File || broad.before;
  if (leavesItsPlace && standsInAList(broad, evidence)) logOdds -= isConstant ? 1.5 : 0.4;
  if (broad.scope == VariableHome::Function &&
      text.lineOf(definition.extent.end) - definition.line > kLongDefinition)
    logOdds -= 1.5;
  // A file's constants at its top are there to be seen.
  if (isConstant && broad.scope == VariableHome::Function && !leavesHeader &&
      broad.function->line > definition.line + kNearLines)
    logOdds -= 0.5;
  if (broad.scope == VariableHome::Class && !isHeader(symbol.file) &&
      isHeader(evidence.symbol(broad.owner).file))
    logOdds -= 1.2;
  return logOdds;
}

/// A variable that the project only reads is a switch or a hook, for its users to set.
bool isSetElsewhere(const BroadVariable& broad) {
  return !anyOf(broad.uses, [&](const VariableUse& one) {
    return one.user == nullptr || anyOf(one.user->uses, [&](const Use& use) {
             return use.name == one.name.span && (use.traits.mutates || use.traits.mutatesPointee);
           });
  });
}

NamedSignals signalsOfVariable(const BroadVariable& broad, const Evidence& evidence) {
  const Symbol& symbol = *broad.symbol;
  const bool isConstant = symbol.traits.isConst || broad.variable->type == kStringType;
  const bool entersFunction = broad.scope == VariableHome::Function;
  const bool staysPut = broad.scope == VariableHome::File && !isHeader(symbol.file);
  const bool isInList = standsInAList(broad, evidence);
  return {{"rule", ruleOfThumbForVariable(broad, evidence)},
          {"is_constant", isConstant},
          {"is_only_read", !isConstant && isSetElsewhere(broad)},
          {"is_in_header", isHeader(symbol.file)},
          {"is_in_list", isInList},
          {"external_one_moves", !symbol.traits.isInternal && !staysPut},
          {"list_enters_function", isInList && entersFunction},
          {"constant_enters_function", isConstant && entersFunction},
          {"enters_class", broad.scope == VariableHome::Class}};
}

std::string nameOfNewScope(const BroadVariable& broad, const Evidence& evidence) {
  if (broad.scope == VariableHome::File) return broad.uses.front().name.file;
  const bool isClass = broad.scope == VariableHome::Class;
  return evidence.symbol(isClass ? broad.owner : broad.function->symbol).qualifiedName();
}

std::string whoCanReach(const Symbol& variable) {
  if (isHeader(variable.file)) return "Whatever includes " + variable.file;
  return variable.traits.isInternal ? "The rest of its file" : "The whole program";
}

Hint hintForVariable(const BroadVariable& broad, Smell smell, const Evidence& evidence) {
  const Symbol& symbol = *broad.symbol;
  const std::string home = nameOfNewScope(broad, evidence);
  constexpr std::array kOutcomes{"it becomes a static variable of that function",
                                 "it becomes a private static member",
                                 "it gets internal linkage in that file"};
  smell.sites.push_back(broad.uses.front().name);
  smell.name = symbol.name;
  Hint hint{
      .smell = std::move(smell),
      .identity = hashOf(symbol.qualifiedName() + broad.definition->file + home),
      .signature = symbol.qualifiedName() + (symbol.traits.isInternal ? " in " + symbol.file : ""),
      .subject = symbol.qualifiedName(),
      .host = symbol.scope,
      .isNameNew = false,
      .obstacles = broad.refusals,
      .reason = fmt::format(
          "{} can reach it, but its {} in {}.", whoCanReach(symbol),
          broad.uses.size() == 1 ? "one use lies" : counted(broad.uses.size(), "use") + " all lie",
          home),
      .action = fmt::format("narrow `{}` to `{}`", symbol.qualifiedName(), home),
      .outcome = kOutcomes.at(std::size_t(broad.scope))};
  hint.weigh(kBroadVariable.name, signalsOfVariable(broad, evidence), evidence.catalogue);
  return hint;
}

std::vector<Hint> findBroadVariables(const HintSearch& search) {
  const std::vector<GlobalVariable> globals = globalsIn(search);
  const Catalogue& catalogue = search.index.catalogue();
  std::unordered_map<std::string_view, std::vector<const CatalogueFile*>> mentioning;
  for (const GlobalVariable& global : globals) mentioning[global.symbol.name];
  for (const CatalogueFile& file : catalogue.files()) {
    for (const std::string& identifier : file.outline.identifiers) {
      if (auto* files = lookUp(mentioning, std::string_view(identifier))) files->push_back(&file);
    }
  }
  std::map<std::vector<std::string>, std::vector<const GlobalVariable*>> byFiles;
  std::vector<std::string> allFiles;
  const AssemblyText assembly(catalogue, search.index.sources());
  for (const GlobalVariable& global : globals) {
    if (assembly.mayName(global.symbol.name) ||
        (!global.symbol.traits.isInternal && assembly.mayLinkAgainst(global.symbol.name)))
      continue;
    auto files = possibleUsersOf(global, mentioning[global.symbol.name], search);
    if (files.empty()) continue;
    // The class that would take it is declared in a header that need not name it.
    for (const CatalogueFunction* user : catalogue.functionsMentioning(global.symbol.name)) {
      if (user->owner != nullptr && contains(files, user->file->path))
        files.push_back(user->owner->file->path);
    }
    sortUnique(files);
    append(allFiles, files);
    byFiles[files].push_back(&global);
  }
  search.index.load(search.index.homesOf(allFiles));
  std::vector<Hint> hints;
  for (const auto& [files, variables] : byFiles) {
    throwIfInterrupted();
    const FactBase facts = search.factsOf(files);
    const Evidence evidence = search.evidence(facts);
    if (!allOf(files, [&](const std::string& file) {
          return facts.unitOf(file) != nullptr && facts.unitOf(file)->errors.empty();
        }))
      continue;
    for (const GlobalVariable* global : variables) {
      const Smell smell{{global->name}, files};
      if (const auto broad = checkBroadVariable(smell, evidence, search.index.units()))
        hints.push_back(hintForVariable(*broad, smell, evidence));
    }
  }
  return hints;
}

}  // namespace

const HintDetector kBroadVariable{
    "broad-variable", "A variable is visible further than it is used",
    "Only one function, class or source file uses a variable at namespace scope.",
    findBroadVariables};

}  // namespace rehome
