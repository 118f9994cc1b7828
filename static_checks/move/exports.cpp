#include "static_checks/move/exports.h"
#include <fmt/core.h>
#include <set>
#include <utility>
#include "index/syntax/declarations.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/os/files.h"
#include "support/text.h"

namespace rehome {
namespace {

bool makesOrEnds(const Symbol& symbol) {
  return symbol.kind == SymbolKind::Constructor || symbol.kind == SymbolKind::Destructor;
}

bool isCode(const Symbol& symbol) { return symbol.isFunction() || makesOrEnds(symbol); }

/// The language and the standard library call these for an object without naming them.
bool isCalledUnnamed(const Symbol& function) {
  return makesOrEnds(function) || function.isOperator() ||
         isOneOf(function.name,
                 {"begin", "end", "get", "swap", "make_error_code", "make_error_condition"});
}

/// Every program links the standard libraries of C and C++.
bool isStandard(const Symbol& symbol) {
  const std::string_view header = fileNameOf(symbol.file);
  return symbol.file.empty() || symbol.name.starts_with("__") ||
         isWithinScope(symbol.scope, "std") || hasSubstring(symbol.file, "/c++/") ||
         hasSubstring(symbol.file, "/bits/") || hasSubstring(symbol.file, "/sys/") ||
         isOneOf(header, {"assert.h", "ctype.h", "errno.h", "fcntl.h", "unistd.h", "inttypes.h",
                          "locale.h", "math.h", "signal.h", "stdio.h", "stdlib.h", "string.h",
                          "time.h", "wchar.h", "wctype.h"});
}

/// Follows all that a piece of code may make its compiler emit. A destructor, a vtable and what a
/// standard template calls have no name in the text, so they count once their class is met.
class Needs {
 public:
  Needs(const FunctionFacts& code, const Evidence& evidence)
      : code_(code), evidence_(evidence), facts_(evidence.facts) {}

  const Symbol* firstUnexported() && {
    const Symbol& function = facts_.symbol(code_.symbol);
    seen_.insert(function.id);
    addUsesOf(code_);
    if (makesOrEnds(function) || function.traits.isVirtual || function.name == "operator=")
      addPartsOf(function.parent);
    // Following one need adds others.
    for (std::size_t next = 0; next < pending_.size();) {
      const Symbol& needed = *pending_[next++];
      if (!follow(needed)) return &needed;
      if (!usesStandardTemplate_) continue;
      for (const SymbolId method : std::exchange(otherMethods_, {})) add(method);
    }
    return nullptr;
  }

 private:
  void add(SymbolId id) {
    const Symbol& symbol = facts_.symbol(id);
    usesStandardTemplate_ |= symbol.traits.isSystem && symbol.traits.isTemplate;
    if (symbol.id != 0 && !(symbol.traits.isSystem && isStandard(symbol)) &&
        seen_.insert(id).second)
      pending_.push_back(&symbol);
  }

  void addUsesOf(const FunctionFacts& code) {
    const SourceText& text = evidence_.text(code.file);
    for (const Use& use : code.uses) {
      const Symbol& used = facts_.symbol(use.symbol);
      const bool isFolded =
          used.kind == SymbolKind::Variable && used.traits.isStateless && use.traits.isValueRead;
      const bool onlyQualifies =
          used.kind == SymbolKind::Class && text.tokenAt(use.name.end) == "::";
      if (!isFolded && !onlyQualifies) add(use.symbol);
      if (use.receiver == Receiver::Object) add(use.objectClass);
    }
    // A name in a template is only resolved for each instantiation.
    for (const BlindSpot& spot : facts_.blindSpots(code.file)) {
      if (!code.extent.contains(spot.offset)) continue;
      for (const Symbol* namesake : facts_.symbolsNamed(text.tokenAt(spot.offset).text))
        add(namesake->id);
    }
  }

  /// What a constructor or a destructor handles besides its body: the bases, and the fields.
  void addPartsOf(SymbolId owner) {
    const ClassFacts* known = facts_.classFacts(owner);
    if (known == nullptr) return;
    for (const SymbolId base : known->ancestors) add(base);
    for (const SymbolId id : known->members) {
      const Symbol& member = facts_.symbol(id);
      if (member.kind == SymbolKind::Field && !member.type.isScalar && !member.type.isReference())
        add(id);
    }
    // A base such as `std::vector<Row>` holds objects too.
    for (const std::string& base : known->baseTypes) {
      for (const Token& word : lex(base)) {
        for (const Symbol* named : facts_.symbolsNamed(word.text)) {
          if (named->kind == SymbolKind::Class) add(named->id);
        }
      }
    }
  }

  /// False if other programs may not find it, or would get a copy of its state.
  bool follow(const Symbol& needed) {
    if (needed.traits.isSystem) return !isCode(needed) && needed.kind != SymbolKind::Variable;
    if (needed.kind == SymbolKind::Class) return followClass(needed);
    if (needed.kind == SymbolKind::Enum) addFunctionsFor(needed);
    add(needed.type.classId);
    for (const FunctionFacts* part : facts_.declarationsOf(needed.id)) {
      if (!isCppSource(part->file) || needed.traits.isInternal || !isCode(needed)) addUsesOf(*part);
    }
    if (needed.kind == SymbolKind::Variable)
      return isConstantOfHeader(needed) || isExportedHere(needed);
    if (!isCode(needed)) return true;
    const FunctionFacts* definition = facts_.definitionOf(needed.id);
    const bool isCompiledByUser = definition != nullptr
                                      ? needed.traits.isInternal || !isCppSource(definition->file)
                                      : isWrittenByCompiler(needed);
    if (!isCompiledByUser) return isExportedHere(needed);
    if (makesOrEnds(needed) || needed.name == "operator=") addPartsOf(needed.parent);
    // An instantiation is hidden as soon as one of its arguments is.
    return definition == nullptr || !definition->traits.hasLocalStatic ||
           (leavesItsLibrary(needed, evidence_) && !needed.traits.isTemplate);
  }

  /// Which copy of it a program gets does not matter.
  bool isConstantOfHeader(const Symbol& variable) const {
    const auto isWhole = [&](const FunctionFacts* part) {
      const auto words =
          evidence_.text(part->file).tokensIn({part->extent.begin, part->nameOffset});
      const bool isEverywhere = variable.traits.isInternal || !isCppSource(part->file);
      return isEverywhere && (contains(words, "constexpr") ||
                              (variable.traits.isStateless &&
                               (variable.traits.isInternal || contains(words, "inline"))));
    };
    const auto takesAddress = [](const Reference& one) { return one.use->role == Role::Address; };
    const auto& parts = facts_.declarationsOf(variable.id);
    return !parts.empty() && allOf(parts, isWhole) &&
           !anyOf(facts_.referencesTo(variable.id), takesAddress);
  }

  /// What another library exports is no use to a program that links only this one.
  bool isExportedHere(const Symbol& needed) const {
    if (!leavesItsLibrary(needed, evidence_)) return false;
    std::vector<std::string> files;
    for (const FunctionFacts* part : facts_.declarationsOf(needed.id)) files.push_back(part->file);
    if (needed.parent == 0) {
      for (const CatalogueFunction& one : evidence_.catalogue.functions()) {
        if (one.name == needed.qualifiedName()) files.push_back(one.file->path);
      }
    } else if (const CatalogueClass* owner = evidence_.catalogued(facts_.symbol(needed.parent))) {
      append(files, owner->files());
    }
    return anyOf(files, [&](const std::string& file) {
      return isCppSource(file) &&
             evidence_.units.productsOf(file) == evidence_.units.productsOf(code_.file);
    });
  }

  /// The operators and the like that take the class or the enum.
  void addFunctionsFor(const Symbol& type) {
    const auto isIt = [&](const std::string& parameter) {
      return contains(lex(parameter), type.name);
    };
    for (const FunctionFacts* code : facts_.functions()) {
      const Symbol& function = facts_.symbol(code->symbol);
      if (!makesOrEnds(function) && isCalledUnnamed(function) && !isCppSource(code->file) &&
          anyOf(function.parameterTypes, isIt))
        add(function.id);
    }
  }

  bool followClass(const Symbol& owner) {
    if (!owner.traits.isComplete) return true;
    addFunctionsFor(owner);
    const bool isExported = owner.traits.isExported && !owner.traits.isHidden;
    const ClassFacts* known = facts_.classFacts(owner.id);
    if (known == nullptr) return false;
    bool hasDestructor = false;
    for (const SymbolId id : known->members) {
      const Symbol& member = facts_.symbol(id);
      hasDestructor |= member.kind == SymbolKind::Destructor;
      if (!isCode(member)) continue;
      if (isCalledUnnamed(member) || (member.traits.isVirtual && !isExported))
        add(id);
      else if (!isExported)
        otherMethods_.push_back(id);
    }
    if (!hasDestructor || !isExported) addPartsOf(owner.id);
    return true;
  }

  /// It is implicit, inherited or defaulted, or has no code at all.
  bool isWrittenByCompiler(const Symbol& function) const {
    const Symbol& owner = facts_.symbol(function.parent);
    if (owner.file == function.file && owner.offset == function.offset) return true;
    if (function.kind == SymbolKind::Constructor && !function.name.starts_with(owner.name))
      return true;
    const SourceText& text = evidence_.text(function.file);
    const std::size_t end = endOfDeclaration(text, text.indexAt(function.offset));
    return !facts_.declarationsOf(function.id).empty() && text[end - 2] == "=" &&
           (text[end - 1] != "0" || function.kind != SymbolKind::Destructor);
  }

  const FunctionFacts& code_;
  const Evidence& evidence_;
  const FactBase& facts_;
  std::set<SymbolId> seen_;
  std::vector<const Symbol*> pending_;
  /// A standard template may call any of these, as `std::lock_guard` calls `lock`.
  std::vector<SymbolId> otherMethods_;
  bool usesStandardTemplate_ = false;
};

}  // namespace

bool leavesItsLibrary(const Symbol& symbol, const Evidence& evidence) {
  return !symbol.traits.isHidden &&
         (symbol.traits.isExported || evidence.symbol(symbol.parent).traits.isExported);
}

const Symbol* unexportedNeedOf(const FunctionFacts& code, const Evidence& evidence) {
  return Needs(code, evidence).firstUnexported();
}

std::string obstacleToPublishing(const FunctionFacts& code, const Evidence& evidence) {
  const Symbol* hidden = unexportedNeedOf(code, evidence);
  return hidden == nullptr
             ? ""
             : fmt::format("other programs may then need {}, which its library does not export",
                           hidden->qualifiedName());
}

std::vector<std::string> headersBehind(const std::string& file, const Catalogue& catalogue,
                                       const IncludeGraph& graph) {
  std::vector<std::string> headers;
  if (const CatalogueFile* source = catalogue.file(file); source != nullptr && isCppSource(file)) {
    for (const CatalogueFile* header : graph.closureOf(*source)) headers.push_back(header->path);
  }
  return headers;
}

}  // namespace rehome
