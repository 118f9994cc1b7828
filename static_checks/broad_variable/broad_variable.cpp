#include "static_checks/broad_variable/broad_variable.h"

#include <fmt/core.h>

#include "index/syntax/directives.h"
#include "static_checks/new_names.h"
#include "static_checks/questions.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

bool declaresLocally(const FunctionFacts& function, const std::string& name) {
  return contains(function.locals, name) ||
         anyOf(function.parameters, [&](const Parameter& one) { return one.name == name; });
}

class NarrowingChecker {
 public:
  NarrowingChecker(Narrowing& narrowing, const Evidence& evidence, const Units& units)
      : narrowing_(narrowing),
        symbol_(*narrowing.symbol),
        definition_(*narrowing.definition),
        uses_(narrowing.uses),
        evidence_(evidence),
        units_(units) {}

  void findUses(const std::vector<std::string>& files) {
    for (const Reference& reference : evidence_.facts.referencesTo(symbol_.id)) {
      if (reference.from->symbol != symbol_.id)
        uses_.push_back(
            {{reference.from->file, reference.use->name}, reference.use->begin, reference.from});
      hasOddUse_ |= reference.use->role == Role::Import || reference.use->role == Role::Capture;
    }
    for (const std::string& file : files) {
      isDeclaredUnseen_ |= !symbol_.traits.isInternal && hasStrayDeclaration(file);
      for (const BlindSpot& spot : evidence_.facts.blindSpots(file)) {
        const SourceText& text = evidence_.text(file);
        const Token& token = text.tokenAt(spot.offset);
        if (token != symbol_.name || isOneOf(text.tokenBefore(spot.offset).text, {".", "->"}))
          continue;
        const auto* user = findIf(evidence_.facts.functions(), [&](const FunctionFacts* one) {
          return one->file == file && one->body.contains(spot.offset);
        });
        // Only the text shows it, so its qualifier could not be taken away.
        hasOddUse_ |= text.tokenBefore(spot.offset) == "::" || spot.cause == Blindness::MacroBody;
        uses_.push_back({{file, token.span()}, spot.offset, user != nullptr ? *user : nullptr});
      }
    }
    std::ranges::sort(uses_, {}, &VariableUse::name);
  }

  /// The narrowest scope that is safe; if none is, the narrowest with its obstacle.
  bool chooseScope() {
    if (uses_.empty() || isDeclaredUnseen_ || !isPlainlyDeclared()) return false;
    std::optional<Narrowing> refused;
    const Narrowing blank = narrowing_;
    for (const auto attempt : {&NarrowingChecker::tryFunction, &NarrowingChecker::tryClass,
                               &NarrowingChecker::tryFile}) {
      const bool serves = (this->*attempt)();
      if (serves && narrowing_.refusals.empty()) return true;
      if (serves && !refused) refused = narrowing_;
      narrowing_ = blank;
    }
    if (refused) narrowing_ = *refused;
    return refused.has_value();
  }

  void checkName() {
    if (narrowing_.name == symbol_.name) return;
    for (const VariableUse& use : uses_) {
      const Token& token = evidence_.text(use.name.file).tokenAt(use.name.span.begin);
      auto refusal =
          use.user == nullptr || token != symbol_.name
              ? Refusal{RefusalCode::InMacro, use.name.file, lineOf(use), std::string(token.text)}
              : whyNameIsTaken(narrowing_.name, *use.user, evidence_);
      if (refusal && !contains(narrowing_.refusals, *refusal))
        narrowing_.refusals.push_back(*refusal);
    }
  }

 private:
  std::uint32_t lineOf(const VariableUse& use) const {
    return evidence_.text(use.name.file).lineOf(use.name.span.begin);
  }

  /// An `extern` in a block, a macro or an inactive branch, which only the linker would miss.
  bool hasStrayDeclaration(const std::string& file) const {
    bool isExtern = false;
    return anyOf(evidence_.text(file).tokens(), [&](const Token& token) {
      isExtern = token == "extern" || (isExtern && !isOneOf(token.text, {";", "{", "("}));
      return isExtern && token == symbol_.name &&
             !anyOf(evidence_.facts.declarationsOf(symbol_.id), [&](const FunctionFacts* one) {
               return one->nameOffset == token.offset && one->file == file;
             });
    });
  }

  /// Alone in its declarations, which every configuration sees and no macro takes part in.
  bool isPlainlyDeclared() const {
    return allOf(evidence_.facts.declarationsOf(symbol_.id), [&](const FunctionFacts* one) {
      const SourceText& text = evidence_.text(one->file);
      const auto head = text.tokensIn({one->extent.begin, one->nameOffset});
      const Token& before = text.tokenBefore(one->extent.begin);
      const auto sharesIt = [&](const FunctionFacts* other) {
        return other != one && other->file == one->file && one->extent.contains(other->nameOffset);
      };
      return !one->traits.isFromMacro &&
             macrosAround(one->file, one->nameOffset, evidence_.facts).empty() &&
             !one->traits.hasErrors && text.tokenAt(one->extent.end) == ";" &&
             !contains(head, "{") &&
             !anyOf(text.tokensIn(one->extent),
                    [](const Token& token) { return namesItsPlace(token.text); }) &&
             !anyOf(evidence_.facts.functions(), sharesIt) &&
             !anyOf(head, [](const Token& token) { return looksLikeExportMacro(token.text); }) &&
             (before.inDirective || !looksLikeMacro(before.text) ||
              text.startsLine(one->extent.begin)) &&
             conditionalDepthAt(directivesOf(text), one->nameOffset) == 0;
    });
  }

  void refuseIf(const std::optional<std::string>& why) {
    if (why)
      narrowing_.refusals.push_back(
          {RefusalCode::Initialisation, definition_.file, definition_.line, *why});
  }

  /// True if the function cannot see the definition's own names, or may lack its file's macros.
  bool needsWhatIsHidden(const std::string& file, Span span) const {
    const auto isHidden = [&](SymbolId id) {
      const Symbol& needed = evidence_.symbol(id);
      return needed.id != symbol_.id && needed.kind != SymbolKind::Namespace &&
             needed.file != file && !canInclude(file, needed, evidence_);
    };
    return anyOf(definition_.uses,
                 [&](const Use& use) {
                   return span.contains(use.name.begin) && isHidden(use.symbol);
                 }) ||
           anyOf(evidence_.facts.file(definition_.file)->macros, [&](const MacroUse& macro) {
             return span.contains(macro.span.begin) && isHidden(macro.symbol);
           });
  }

  bool tryFunction() {
    const FunctionFacts* function = uses_.front().user;
    const auto isInBody = [&](const VariableUse& use) {
      return use.user == function && function->body.contains(use.name.span.begin);
    };
    if (function == nullptr || hasOddUse_ || !allOf(uses_, isInBody) ||
        evidence_.text(function->file).tokenAt(function->body.begin) != "{" ||
        declaresLocally(*function, symbol_.name) ||
        anyOf(function->uses, [&](const Use& use) { return isNamesake(use, *function); }) ||
        needsWhatIsHidden(function->file, definition_.extent))
      return false;
    narrowing_.scope = NarrowScope::Function;
    narrowing_.function = function;
    refuseIf(whyNotLocal(narrowing_, *function, evidence_));
    return true;
  }

  bool isNamesake(const Use& use, const FunctionFacts& function) const {
    return use.symbol != symbol_.id && use.receiver != Receiver::Object &&
           evidence_.text(function.file).slice(use.name) == symbol_.name;
  }

  bool tryClass() {
    const SymbolId id = uses_.front().user != nullptr ? uses_.front().user->owner : 0;
    const Symbol& owner = evidence_.symbol(id);
    const auto isMember = [&](const VariableUse& use) {
      return use.user != nullptr && use.user->owner == id;
    };
    const CatalogueClass* known = evidence_.catalogued(owner);
    if (hasOddUse_ || known == nullptr || known->file->role != FileRole::Own ||
        owner.traits.isTemplate || !allOf(uses_, isMember) ||
        evidence_.facts.classFacts(id) == nullptr ||
        !membersNamed(id, narrowing_.name, evidence_.facts).empty() ||
        needsWhatIsHidden(owner.file, {definition_.extent.begin, definition_.nameOffset}))
      return false;
    const auto hidesIt = [&](const VariableUse& use) {
      return declaresLocally(*use.user, narrowing_.name);
    };
    if (anyOf(uses_, hidesIt) || (owner.traits.isInternal && isHeader(owner.file))) return false;
    // A source file's table or object would burden a header with its type.
    if (!symbol_.type.isScalar && !isHeader(symbol_.file) && owner.file != definition_.file)
      return false;
    // A header's variable that each unit has for itself would become one for all.
    const bool isPerUnit = isHeader(definition_.file) && symbol_.traits.isInternal;
    if (isPerUnit && !narrowing_.isConstant() && !allInOneSource()) return false;
    narrowing_.scope = NarrowScope::Class;
    narrowing_.owner = id;
    const bool hasInlineVariables = units_.standardOf(owner.file) >= 17;
    const bool isConstantNumber =
        narrowing_.isConstant() && symbol_.type.isScalar && narrowing_.variable->runsNoCode;
    const bool isInClassFile = definition_.file == owner.file || isHeader(definition_.file);
    if (hasInlineVariables && (isInClassFile || isConstantNumber) &&
        !needsWhatIsHidden(owner.file, definition_.extent) &&
        !whyNotShifted(narrowing_, {owner.file, owner.offset}, evidence_)) {
      narrowing_.isDefinedInClass = true;
      return true;
    }
    // Its value would no longer be a constant where only the declaration is seen.
    const auto isElsewhere = [&](const VariableUse& use) {
      return use.name.file != definition_.file || use.user->traits.isInClass;
    };
    if (isHeader(definition_.file) || (symbol_.traits.isConst && anyOf(uses_, isElsewhere)) ||
        !evidence_.graph.reaches(definition_.file, owner.file) || hasUnsizedArray())
      return false;
    if (canDefineInPlace(owner)) return true;
    const VariableUse* outOfLine = findIf(uses_, std::not_fn(isElsewhere));
    if (outOfLine == nullptr) return false;
    narrowing_.before = outOfLine->name.start();
    refuseIf(whyNotShifted(narrowing_, *narrowing_.before, evidence_));
    return true;
  }

  bool hasUnsizedArray() const {
    const SourceText& text = evidence_.text(definition_.file);
    const auto head = text.tokensIn({definition_.extent.begin, definition_.nameOffset});
    const std::size_t name = text.indexAt(definition_.nameOffset);
    return (text[name + 1] == "[" && text[name + 2] == "]") || contains(head, "auto") ||
           contains(head, "constexpr");
  }

  bool canDefineInPlace(const Symbol& owner) const {
    const SourceText& text = evidence_.text(definition_.file);
    const auto isAnonymous = [&](const NamespaceBlock& block) {
      return block.extent.contains(definition_.nameOffset) &&
             text[text.indexAt(block.extent.begin) + 1] == "{";
    };
    return (owner.file != definition_.file || owner.offset < definition_.nameOffset) &&
           isWithinScope(owner.scope, definition_.enclosingNamespace) &&
           (owner.traits.isInternal ||
            !anyOf(evidence_.facts.file(definition_.file)->namespaces, isAnonymous));
  }

  bool allInOneSource() const {
    const std::string& file = uses_.front().name.file;
    return isCppSource(file) &&
           allOf(uses_, [&](const VariableUse& use) { return use.name.file == file; });
  }

  bool tryFile() {
    const std::string& file = uses_.front().name.file;
    const bool staysInFile = definition_.file == file;
    if (!allInOneSource() || (staysInFile && symbol_.traits.isInternal) ||
        evidence_.catalogue.file(file)->role != FileRole::Own ||
        (!staysInFile && needsWhatIsHidden(file, definition_.extent)))
      return false;
    narrowing_.scope = NarrowScope::File;
    if (staysInFile && definition_.nameOffset < uses_.front().begin) return true;
    narrowing_.before = uses_.front().name.start();
    refuseIf(whyNotShifted(narrowing_, *narrowing_.before, evidence_));
    return true;
  }

  Narrowing& narrowing_;
  const Symbol& symbol_;
  const FunctionFacts& definition_;
  std::vector<VariableUse>& uses_;
  const Evidence& evidence_;
  const Units& units_;
  bool isDeclaredUnseen_ = false;
  bool hasOddUse_ = false;  ///< One that needs the variable to be in a namespace.
};

}  // namespace

std::optional<Narrowing> checkNarrowing(const Smell& smell, const Evidence& evidence,
                                        const Units& units) {
  const Region& site = smell.sites.front();
  const UnitFacts* unit = evidence.facts.unitOf(site.file);
  if (unit == nullptr) return std::nullopt;
  Narrowing narrowing;
  narrowing.variable = findIf(unit->variables, [&](const VariableFacts& one) {
    return one.isDefinition && site.contains({one.file, one.nameOffset});
  });
  if (narrowing.variable == nullptr) return std::nullopt;
  narrowing.symbol = &evidence.symbol(narrowing.variable->symbol);
  narrowing.name = smell.name.empty() ? narrowing.symbol->name : smell.name;
  for (const FunctionFacts* one : evidence.facts.declarationsOf(narrowing.symbol->id)) {
    if (site.contains({one->file, one->nameOffset})) {
      narrowing.definition = one;
    } else {
      narrowing.declarations.push_back(one);
    }
  }
  if (narrowing.definition == nullptr) return std::nullopt;
  NarrowingChecker checker(narrowing, evidence, units);
  checker.findUses(smell.files);
  if (!checker.chooseScope()) return std::nullopt;
  checker.checkName();
  return narrowing;
}

}  // namespace rehome
