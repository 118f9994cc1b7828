#include "static_checks/broad_variable/broad_variable.h"

#include <fmt/core.h>

#include "index/syntax/declarations.h"
#include "index/syntax/directives.h"
#include "index/syntax/written_name.h"
#include "static_checks/new_names.h"
#include "static_checks/questions.h"
#include "static_checks/surroundings/by_name.h"
#include "static_checks/surroundings/macro_variants.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

class BroadVariableChecker {
 public:
  BroadVariableChecker(BroadVariable& broad, const Evidence& evidence, const Units& units)
      : broad_(broad),
        symbol_(*broad.symbol),
        definition_(*broad.definition),
        uses_(broad.uses),
        evidence_(evidence),
        units_(units) {}

  void findUses(const std::vector<std::string>& files) {
    for (const Reference& reference : evidence_.facts.referencesTo(symbol_.id)) {
      if (reference.from->symbol != symbol_.id)
        uses_.push_back(
            {{reference.from->file, reference.use->name}, reference.use->begin, reference.from});
      needsNamespace_ |=
          reference.use->role == Role::Import || reference.use->role == Role::Capture;
    }
    for (const std::string& file : files) {
      isNamedUnseen_ |=
          (!symbol_.traits.isInternal && hasStrayDeclaration(file)) ||
          mayPasteIn(evidence_.text(file), symbol_.name, evidence_.catalogue, evidence_.sources);
      for (const BlindSpot& spot : evidence_.facts.blindSpots(file)) {
        const SourceText& text = evidence_.text(file);
        const Token& token = text.tokenAt(spot.offset);
        if (token != symbol_.name) continue;
        const WrittenName written = writtenNameAtOffset(text, spot.offset);
        if (written.access && !written.isQualified()) continue;
        const auto* user = findIf(evidence_.facts.functions(), [&](const FunctionFacts* one) {
          return one->file == file && one->body.contains(spot.offset);
        });
        // The parse did not resolve this use, so a qualifier on it cannot be removed safely.
        needsNamespace_ |= written.isQualified() || spot.cause == Blindness::MacroBody;
        uses_.push_back({{file, token.span()}, spot.offset, user != nullptr ? *user : nullptr});
      }
    }
    std::ranges::sort(uses_, {}, &VariableUse::name);
  }

  /// Chooses the narrowest scope that is safe; if none is, the narrowest with its obstacle. False
  /// if no narrower scope holds all the uses.
  bool chooseScope() {
    if (uses_.empty() || isNamedUnseen_ || !isPlainlyDeclared() || takesBoundFromDeclaration())
      return false;
    if (needsWhatFollows(uses_.front().name.start())) return false;
    std::optional<BroadVariable> refused;
    const BroadVariable blank = broad_;
    for (const auto attempt : {&BroadVariableChecker::tryFunction, &BroadVariableChecker::tryClass,
                               &BroadVariableChecker::tryFile}) {
      const bool serves = (this->*attempt)();
      if (serves && broad_.refusals.empty()) return true;
      if (serves && !refused) refused = broad_;
      broad_ = blank;
    }
    if (refused) broad_ = *refused;
    return refused.has_value();
  }

  void checkName() {
    if (broad_.name == symbol_.name) return;
    for (const VariableUse& use : uses_) {
      const Token& token = evidence_.text(use.name.file).tokenAt(use.name.span.begin);
      auto refusal = use.user == nullptr || token != symbol_.name
                         ? refusalAt(RefusalCode::InMacro, use.name.start(), evidence_.sources,
                                     std::string(token.text))
                         : whyNameIsTaken(broad_.name, *use.user, evidence_);
      if (refusal) addOnce(broad_.refusals, *refusal);
    }
  }

 private:
  /// True if the file has an `extern` that the facts lack: in a block, a macro or an inactive
  /// branch. After the edit it would compile, but fail to link.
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

  /// True if each declaration declares this variable alone, outside any #if, with no macro in it.
  bool isPlainlyDeclared() const {
    return allOf(evidence_.facts.declarationsOf(symbol_.id), [&](const FunctionFacts* one) {
      const SourceText& text = evidence_.text(one->file);
      const auto head = text.tokensIn({one->extent.begin, one->nameOffset});
      const Token& before = text.tokenBefore(one->extent.begin);
      const auto sharesIt = [&](const FunctionFacts* other) {
        return other != one && other->file == one->file && one->extent.contains(other->nameOffset);
      };
      const auto describesPlace = [&](const MacroUse& macro) {
        return macro.describesPlace && one->extent.contains(macro.span.begin);
      };
      return !one->traits.isFromMacro &&
             !anyOf(evidence_.facts.file(one->file)->macros, describesPlace) &&
             macrosAround(one->file, one->nameOffset, evidence_.facts).empty() &&
             !one->traits.hasErrors && text.tokenAt(one->extent.end) == ";" &&
             !contains(head, "{") &&
             !anyOf(text.tokensIn(one->extent),
                    [](const Token& token) { return namesItsPlace(token.text); }) &&
             !anyOf(evidence_.facts.functionsIn({one->file, one->extent}), sharesIt) &&
             !anyOf(head, [](const Token& token) { return looksLikeExportMacro(token.text); }) &&
             (before.inDirective || !looksLikeMacro(before.text) ||
              text.startsLine(one->extent.begin)) &&
             conditionalDepthAt(directivesOf(text), one->nameOffset) == 0 &&
             whyRegisteredByName(symbol_, evidence_).empty();
    });
  }

  /// After `extern int a[4];`, the definition `int a[] = {1};` has four elements, and alone one.
  bool takesBoundFromDeclaration() const {
    const auto isUnsized = [&](const FunctionFacts* one) {
      const SourceText& text = evidence_.text(one->file);
      return isUnsizedArrayAt(text, text.indexAt(one->nameOffset));
    };
    return isUnsized(&definition_) && !allOf(broad_.declarations, isUnsized);
  }

  /// True if the definition uses a name or macro that its file declares only after the place.
  bool needsWhatFollows(const Place& place) const {
    const auto follows = [&](SymbolId id) {
      const Symbol& needed = evidence_.symbol(id);
      return needed.id != symbol_.id && needed.kind != SymbolKind::Namespace &&
             needed.file == place.file && needed.offset > place.offset &&
             !(needed.file == definition_.file && definition_.extent.contains(needed.offset));
    };
    return anyOf(definition_.uses, [&](const Use& use) { return follows(use.symbol); }) ||
           anyOf(evidence_.facts.file(definition_.file)->macros, [&](const MacroUse& macro) {
             return definition_.extent.contains(macro.span.begin) && follows(macro.symbol);
           });
  }

  void checkLifetime(const std::optional<std::string>& obstacle) {
    if (!obstacle) return;
    broad_.refusals.push_back(refusalAt(RefusalCode::Initialisation,
                                        {definition_.file, definition_.nameOffset},
                                        evidence_.sources, *obstacle));
  }

  /// True if that span of the definition uses a name or macro which `file` cannot include.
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
    if (function == nullptr || needsNamespace_ || !allOf(uses_, isInBody) ||
        evidence_.text(function->file).tokenAt(function->body.begin) != "{" ||
        hasVariableNamed(*function, symbol_.name) ||
        anyOf(function->uses, [&](const Use& use) { return isNamesake(use, *function); }) ||
        needsWhatIsHidden(function->file, definition_.extent))
      return false;
    broad_.scope = VariableHome::Function;
    broad_.function = function;
    checkLifetime(whyNotLocal(broad_, *function, evidence_));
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
    if (needsNamespace_ || known == nullptr || known->file->role != FileRole::Own ||
        owner.traits.isTemplate || !allOf(uses_, isMember) ||
        evidence_.facts.classFacts(id) == nullptr ||
        !membersNamed(id, broad_.name, evidence_.facts).empty() ||
        needsWhatIsHidden(owner.file, {definition_.extent.begin, definition_.nameOffset}))
      return false;
    const auto hidesIt = [&](const VariableUse& use) {
      return hasVariableNamed(*use.user, broad_.name);
    };
    if (anyOf(uses_, hidesIt) || (owner.traits.isInternal && isHeader(owner.file))) return false;
    // A source file's table or object would burden a header with its type.
    if (!symbol_.type.isScalar && !isHeader(symbol_.file) && owner.file != definition_.file)
      return false;
    // Each unit has its own copy of a header's `static` variable. As a member, all would share one.
    const bool isPerUnit = isHeader(definition_.file) && symbol_.traits.isInternal;
    if (isPerUnit && !allInOneSource() && !mayBeCopied(broad_, evidence_)) return false;
    broad_.scope = VariableHome::Class;
    broad_.owner = id;
    const bool hasInlineVariables = units_.standardOf(owner.file) >= 17;
    const bool isConstantNumber =
        broad_.isConstant() && symbol_.type.isScalar && broad_.variable->runsNoCode;
    const bool isInClassFile = definition_.file == owner.file || isHeader(definition_.file);
    if (hasInlineVariables && (isInClassFile || isConstantNumber) &&
        !needsWhatIsHidden(owner.file, definition_.extent) &&
        !whyNotShifted(broad_, {owner.file, owner.offset}, evidence_)) {
      broad_.isDefinedInClass = true;
      return true;
    }
    // Code that sees only the declaration in the class could not use the value as a constant.
    const auto isElsewhere = [&](const VariableUse& use) {
      return use.name.file != definition_.file || use.user->traits.isInClass;
    };
    if (isHeader(definition_.file) || (symbol_.traits.isConst && anyOf(uses_, isElsewhere)) ||
        !evidence_.graph.reaches(definition_.file, owner.file) || needsItsInitialiser())
      return false;
    if (canDefineInPlace(owner)) return true;
    const VariableUse* outOfLine = findIf(uses_, std::not_fn(isElsewhere));
    if (outOfLine == nullptr) return false;
    broad_.before = outOfLine->name.start();
    checkLifetime(whyNotShifted(broad_, *broad_.before, evidence_));
    return true;
  }

  /// True for `int a[]`, `auto` and `constexpr`, which cannot be declared without their value.
  bool needsItsInitialiser() const {
    const SourceText& text = evidence_.text(definition_.file);
    const auto head = text.tokensIn({definition_.extent.begin, definition_.nameOffset});
    return isUnsizedArrayAt(text, text.indexAt(definition_.nameOffset)) || contains(head, "auto") ||
           contains(head, "constexpr");
  }

  bool canDefineInPlace(const Symbol& owner) const {
    const SourceText& text = evidence_.text(definition_.file);
    const auto isAnonymous = [&](const NamespaceBlock& block) {
      return block.extent.contains(definition_.nameOffset) &&
             isAnonymousNamespaceAt(text, text.indexAt(block.extent.begin));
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
    broad_.scope = VariableHome::File;
    if (staysInFile && definition_.nameOffset < uses_.front().begin) return true;
    broad_.before = uses_.front().name.start();
    checkLifetime(whyNotShifted(broad_, *broad_.before, evidence_));
    return true;
  }

  BroadVariable& broad_;
  const Symbol& symbol_;
  const FunctionFacts& definition_;
  std::vector<VariableUse>& uses_;
  const Evidence& evidence_;
  const Units& units_;
  bool isNamedUnseen_ = false;
  bool needsNamespace_ = false;  ///< Some use needs it in a namespace, as `using ns::x;` does.
};

}  // namespace

std::optional<BroadVariable> checkBroadVariable(const Smell& smell, const Evidence& evidence,
                                                const Units& units) {
  const Region& site = smell.sites.front();
  BroadVariable broad;
  for (const VariableFacts* one : evidence.facts.variablesIn(site)) {
    if (one->isDefinition && broad.variable == nullptr) broad.variable = one;
  }
  if (broad.variable == nullptr) return std::nullopt;
  broad.symbol = &evidence.symbol(broad.variable->symbol);
  broad.name = smell.name.empty() ? broad.symbol->name : smell.name;
  for (const FunctionFacts* one : evidence.facts.declarationsOf(broad.symbol->id)) {
    if (site.contains({one->file, one->nameOffset})) {
      broad.definition = one;
    } else {
      broad.declarations.push_back(one);
    }
  }
  if (broad.definition == nullptr) return std::nullopt;
  BroadVariableChecker checker(broad, evidence, units);
  checker.findUses(smell.files);
  if (!checker.chooseScope()) return std::nullopt;
  checker.checkName();
  return broad;
}

}  // namespace rehome
