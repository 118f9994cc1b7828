#include "rewrite/move/availability.h"

#include <fmt/core.h>

#include "index/syntax/directives.h"
#include "rewrite/move/needs.h"
#include "static_checks/move/exports.h"
#include "static_checks/questions.h"
#include "static_checks/surroundings/configurations.h"
#include "static_checks/surroundings/macro_variants.h"
#include "static_checks/surroundings/pragmas.h"
#include "support/collections.h"

namespace rehome {
namespace {

bool changesCode(const Directive& line) {
  return line.name() == "pragma" &&
         (isOneOf(line.word(2), {"pack", "STDC", "float_control", "optimize"}) ||
          isOneOf(line.word(3), {"optimize", "target", "fp", "attribute"}));
}

class AvailabilityCheck {
 public:
  AvailabilityCheck(const Move& move, const std::vector<const MovedDependency*>& travelling,
                    const Evidence& evidence)
      : move_(move),
        travelling_(travelling),
        definition_(*move.found.definition),
        target_(*move.asked.target),
        evidence_(evidence) {}

  bool needsIncludesIn(const std::string& file) const {
    return anyOf(needs(), [&](const Symbol* used) {
      return used->kind != SymbolKind::Namespace && !evidence_.graph.reaches(file, used->file);
    });
  }

  std::string obstacleAt(const Destination& destination) const {
    const SourceText& text = evidence_.text(definition_.file);
    if (!definition_.traits.isInClass &&
        conditionalDepthAt(directivesOf(text), definition_.nameOffset) > 0)
      return "it lies under an #if";
    for (const std::string& file : {definition_.file, destination.file}) {
      if (anyOf(directivesOf(evidence_.text(file)), changesCode))
        return "a #pragma in " + file + " changes how code is compiled";
    }
    if (pragmasAt({definition_.file, definition_.nameOffset}, evidence_) !=
        pragmasAt({destination.file, destination.offset}, evidence_))
      return "other pragmas are in force in " + destination.file;
    // In a file that the user chose, this becomes an assumption.
    const bool isChosen = destination.file == move_.group->file && !move_.isToNamespace() &&
                          !move_.group->createsTarget;
    if (!isChosen && !keepsWarningsSilenced({definition_.file, definition_.nameOffset},
                                            {destination.file, destination.offset}, evidence_))
      return fmt::format("a #pragma in {} silences a warning for it", definition_.file);
    for (const Symbol* used : needs()) {
      if (isAvailable(*used, destination)) continue;
      return fmt::format(
          "{} is not {} in {}", used->name,
          destination.file == definition_.file ? "declared early enough" : "available",
          destination.file);
    }
    if (isCppSource(definition_.file) && !isCppSource(destination.file) &&
        (leavesItsLibrary(*move_.asked.method, evidence_) || target_.traits.isExported)) {
      if (std::string why = obstacleToPublishing(definition_, evidence_); !why.empty()) return why;
    }
    if (const auto macro = macroChangingClasses(definition_, destination.file, evidence_))
      return fmt::format("only one of the two files defines {} for its headers", *macro);
    if (const Symbol* state = perUnitStateIn(definition_, definition_.body, evidence_);
        state != nullptr && isHeader(state->file) && isCppSource(definition_.file) &&
        destination.file != definition_.file)
      return fmt::format("each source has its own {}", state->name);
    if (const std::string_view name = uncompiledNeedAt(destination); !name.empty())
      return fmt::format("{}, which another configuration uses, may not be available in {}", name,
                         destination.file);
    return "";
  }

 private:
  bool isFresh(const Destination& destination) const {
    return destination.placement || move_.group->createsTarget;
  }

  /// What the moved definition will refer to.
  std::vector<const Symbol*> needs() const {
    std::vector<SymbolId> ids;
    for (const Use* use : survivingUses(move_, definition_, evidence_))
      append(ids, std::vector{use->symbol,
                              use->isOnThis() && move_.staysInHierarchy() ? 0 : use->objectClass});
    if (move_.passesHost() || move_.decided.backReference != 0) ids.push_back(move_.asked.host->id);
    std::vector<Span> spans{definition_.extent};
    for (const MovedDependency* dependency : travelling_) {
      spans.push_back(dependency->extent);
      for (const FunctionFacts* code : dependency->code(evidence_.facts)) {
        for (const Use& use : code->uses) ids.push_back(use.symbol);
      }
    }
    for (const MacroUse& macro : evidence_.facts.file(definition_.file)->macros) {
      if (anyOf(spans, [&](Span span) { return span.contains(macro.span); }))
        ids.push_back(macro.symbol);
    }
    std::vector<const Symbol*> symbols;
    for (const SymbolId id : ids) {
      if (id != 0 && !evidence_.symbol(id).traits.isSystem)
        symbols.push_back(&evidence_.symbol(id));
    }
    return symbols;
  }

  /// No parse shows what the code of another configuration needs, so no #include is added for it.
  /// Gives a name in it that is sure to be declared only where the definition is now.
  std::string_view uncompiledNeedAt(const Destination& destination) const {
    if (destination.file == definition_.file && destination.offset >= definition_.extent.begin)
      return {};
    const SourceText& text = evidence_.text(definition_.file);
    for (const BlindSpot& spot : evidence_.facts.blindSpots(definition_.file)) {
      const std::string_view name = text.tokenAt(spot.offset).text;
      if (spot.cause != Blindness::Unresolved && definition_.body.contains(spot.offset) &&
          !move_.isDropped(spot.offset) && !hasVariableNamed(definition_, name) &&
          !canBeProvided(name, spot.cause, destination))
        return name;
    }
    for (const MacroUse& macro : evidence_.facts.file(definition_.file)->macros) {
      if (!definition_.body.contains(macro.span)) continue;
      const OtherExpansions other =
          otherExpansionsOf(evidence_.symbol(macro.symbol), evidence_.catalogue, evidence_.sources);
      for (const std::string_view name : other.names) {
        if (!hasVariableNamed(definition_, name) && isDeclaredOutOfSight(name, destination))
          return name;
      }
    }
    return {};
  }

  /// True if provideUnresolvedNames can bring the name there: it can only come from a header that
  /// the definition's file includes now.
  bool canBeProvided(std::string_view name, Blindness cause, const Destination& destination) const {
    const auto isOwn = [&](const auto* declaration) {
      const Symbol& declared = evidence_.symbol(declaration->symbol);
      return declared.name == name && declared.parent == 0 && !isAvailable(declared, destination);
    };
    const FileOutline& outline = evidence_.catalogue.file(definition_.file)->outline;
    return isFresh(destination) && !contains(outline.macros, name) &&
           cause != Blindness::Inactive && !anyOf(evidence_.facts.functions(), isOwn) &&
           !anyOf(evidence_.facts.classes(), isOwn);
  }

  bool isDeclaredOutOfSight(std::string_view name, const Destination& destination) const {
    const auto isOutOfSight = [&](const auto* declaration) {
      const Symbol& declared = evidence_.symbol(declaration->symbol);
      return declared.name == name && declared.parent == 0 &&
             (!evidence_.graph.reaches(destination.file, declared.file) ||
              !isAvailable(declared, destination));
    };
    return anyOf(evidence_.facts.functions(), isOutOfSight) ||
           anyOf(evidence_.facts.classes(), isOutOfSight);
  }

  bool isAvailable(const Symbol& used, const Destination& destination) const {
    if (evidence_.facts.isInside(used.id, target_.id)) return true;
    if (move_.group->createsTarget && destination.kind == Destination::Kind::InClass) {
      const Symbol& host = *move_.asked.host;
      if (target_.parent == host.id && evidence_.facts.isInside(used.id, host.id)) return true;
      // The host's header will include the new one.
      if (target_.file != host.file && used.kind != SymbolKind::Namespace &&
          evidence_.graph.reaches(used.file, host.file))
        return false;
    }
    const CatalogueFile* file = evidence_.catalogue.file(destination.file);
    if (anyOf(travelling_, [&](const MovedDependency* one) { return one->holds(used); })) {
      // A declaration of the same name in that file could capture its uses, or be hidden by it.
      return isCppSource(destination.file) &&
             (used.parent != 0 || file == nullptr || !file->mentions(used.name));
    }
    if (used.kind == SymbolKind::Namespace)
      return !isAlias(used) || used.file == destination.file || !isCppSource(used.file);
    if (used.file == destination.file) return used.offset < destination.offset;
    if (destination.file != definition_.file) {
      const FunctionFacts* body = evidence_.facts.definitionOf(used.id);
      const bool definedLocally = body != nullptr && isCppSource(body->file) &&
                                  body->file != destination.file &&
                                  (body->traits.isInline || used.traits.isTemplate);
      // Each unit has its own copy of what has internal linkage, and of the state in it.
      const bool hasState = used.traits.isInternal && !used.traits.isStateless &&
                            (used.kind == SymbolKind::Variable || used.isFunction());
      if (definedLocally || (hasState && isCppSource(definition_.file))) return false;
    }
    return canInclude(destination.file, used, evidence_);
  }

  bool isAlias(const Symbol& name) const {
    return evidence_.text(name.file).tokenAt(name.offset + Offset(name.name.size())) == "=";
  }

  const Move& move_;
  const std::vector<const MovedDependency*>& travelling_;
  const FunctionFacts& definition_;
  const Symbol& target_;
  const Evidence& evidence_;
};

}  // namespace

std::string whyDefinitionDiffersAt(const Destination& destination, const Move& move,
                                   const std::vector<const MovedDependency*>& travelling,
                                   const Evidence& evidence) {
  return AvailabilityCheck(move, travelling, evidence).obstacleAt(destination);
}

bool needsIncludesIn(const std::string& file, const Move& move,
                     const std::vector<const MovedDependency*>& travelling,
                     const Evidence& evidence) {
  return AvailabilityCheck(move, travelling, evidence).needsIncludesIn(file);
}

}  // namespace rehome
