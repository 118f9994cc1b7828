#include "rewrite/move/destination.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>

#include <utility>
#include "index/syntax/declaration_parts.h"
#include "index/syntax/declarations.h"
#include "index/syntax/directives.h"
#include "rewrite/edit/class_body.h"
#include "rewrite/edit/definition_order.h"
#include "rewrite/edit/qualifier.h"
#include "rewrite/move/availability.h"
#include "static_checks/questions.h"
#include "static_checks/surroundings/decorations.h"
#include "static_checks/surroundings/pragmas.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

using Kind = Destination::Kind;

bool liesInOneBranch(Span span, const std::vector<Directive>& directives) {
  const int depth = conditionalDepthAt(directives, span.begin);
  return depth == conditionalDepthAt(directives, span.end) &&
         !anyOf(directives, [&](const Directive& line) {
           return span.contains(line.span().begin) && (line.continues() || line.closes()) &&
                  conditionalDepthAt(directives, line.span().begin) <= depth;
         });
}

class DestinationChooser {
 public:
  DestinationChooser(const Move& move, const std::vector<const MovedDependency*>& travelling,
                     const Evidence& evidence, const Units& units)
      : move_(move),
        travelling_(travelling),
        definition_(*move.found.definition),
        target_(*move.asked.target),
        evidence_(evidence),
        units_(units) {}

  Destination choose(bool mayLeave) const {
    if (target_.traits.isTemplate) return inTemplate();
    const bool isPlannedElsewhere = move_.isToNamespace() || move_.group->createsTarget;
    if (!move_.group->file.empty() && !isPlannedElsewhere) return chosenByUser(move_.group->file);
    std::string obstacle = "it would not mean the same beside the target's other definitions";
    if (!mayLeave) return fallBack(obstacle);
    if (const auto beside = inHeaderOfDefinitions()) return *beside;
    const bool isInline = definition_.traits.isInline || move_.asked.method->traits.isTemplate;
    std::optional<Destination> withTarget;
    if (isInline ? !isCppSource(definition_.file) || isCppSource(target_.file)
                 : isCppSource(target_.file)) {
      withTarget = move_.found.declaration == move_.found.definition
                       ? Destination{Kind::InClass, target_.file, targetLayout().code.end}
                       : afterClass(target_);
      obstacle = obstacleAt(*withTarget);
      if (!obstacle.empty()) withTarget.reset();
    } else {
      obstacle = target_.name + " has no source file";
    }
    // An inline body stays inline, unless the target's header would need more includes for it.
    if (isInline && withTarget && !needsIncludesIn(target_.file, move_, travelling_, evidence_))
      return *withTarget;
    if (const auto beside = mustBeVisible() || hasMacroFor(Trait::Inline)
                                ? std::nullopt
                                : besideOtherDefinitions("")) {
      obstacle = obstacleToLinking(beside->file);
      if (obstacle.empty()) obstacle = obstacleAt(*beside);
      if (obstacle.empty()) return *beside;
    }
    return withTarget ? *withTarget : fallBack(obstacle);
  }

  std::string obstacleToChosen(const Destination& destination) const {
    const bool isHidden = isCppSource(destination.file) && !isCppSource(definition_.file) &&
                          !target_.traits.isInternal;
    return isHidden && (mustBeVisible() || hasMacroFor(Trait::Inline))
               ? "its callers have to see it"
               : obstacleAt(destination);
  }

 private:
  /// Every user of a class template has to see the definitions of its members.
  Destination inTemplate() const {
    const Destination inClass{Kind::InClass, target_.file, targetLayout().code.end};
    if (const std::string obstacle = obstacleAt(inClass); !obstacle.empty())
      throw CannotEdit({RefusalCode::Destination, definition_.file, definition_.line,
                        fmt::format("{}, because {}", target_.file, obstacle)});
    return inClass;
  }

  DeclarationLayout targetLayout() const { return ClassBody(target_, evidence_).outermostLayout(); }

  /// Templates, constexpr functions and deduced return types need their bodies where they are
  /// called.
  bool mustBeVisible() const {
    const auto head = evidence_.text(definition_.file)
                          .tokensIn({definition_.extent.begin, definition_.body.begin});
    const bool deduced = contains(head, "auto") && !contains(head, "->");
    const bool isTemplate = move_.asked.host->traits.isTemplate
                                ? contains(head, "template")
                                : move_.asked.method->traits.isTemplate;
    return isTemplate || deduced || contains(head, "constexpr") || contains(head, "consteval") ||
           hasMacroFor(Trait::Constexpr) || isAlwaysInlined(definition_.symbol, evidence_);
  }

  bool hasMacroFor(Trait trait) const {
    return anyOf(decorationsOf(definition_.symbol, evidence_),
                 [&](const Decoration& one) { return one.has(trait); });
  }

  /// A definition in a header goes to the target's `-inl.h` or `.ipp`, if the target's header
  /// includes one. If it does so only in some builds, a macro there must say which.
  std::optional<Destination> inHeaderOfDefinitions() const {
    const CatalogueClass* target = evidence_.catalogued(target_);
    if (target == nullptr || isCppSource(definition_.file) || definition_.traits.isInClass)
      return std::nullopt;
    for (const std::string& path : target->files()) {
      if (path == target_.file || isCppSource(path) || !evidence_.graph.reaches(target_.file, path))
        continue;
      const auto beside = besideOtherDefinitions(path);
      if (!beside || !obstacleAt(*beside).empty()) continue;
      const bool isAlwaysIncluded =
          contains(evidence_.graph.dependantsOf(*evidence_.catalogue.file(path), true),
                   evidence_.catalogue.file(target_.file));
      const bool isSwitched = !beside->inlineMacro.empty() && !mustBeVisible() &&
                              beside->inlineMacro == inlineMacroOf(definition_, evidence_) &&
                              obstacleToLinking(path).empty();
      if (isAlwaysIncluded || isSwitched) return beside;
    }
    return std::nullopt;
  }

  Destination after(const std::string& file, const DeclarationLayout& anchor) const {
    const SourceText& text = evidence_.text(file);
    const bool twoBlankLines = isBlankLine(text, text.lineOf(anchor.commentBegin) - 1) &&
                               isBlankLine(text, text.lineOf(anchor.commentBegin) - 2);
    return {Kind::After, file, anchor.commentEnd,
            std::string(text.indentationAt(anchor.code.begin)), twoBlankLines ? 2U : 1U};
  }

  Destination afterClass(const Symbol& owner) const {
    return after(owner.file, ClassBody(owner, evidence_).outermostLayout());
  }

  Destination chosenByUser(const std::string& file) const {
    const auto refuse = [&](const std::string& cause) {
      return CannotEdit({RefusalCode::Destination, definition_.file, definition_.line,
                         fmt::format("{}, because {}", file, cause)});
    };
    Destination destination;
    if (file == target_.file) {
      destination = move_.found.declaration == move_.found.definition
                        ? Destination{Kind::InClass, file, targetLayout().code.end}
                        : afterClass(target_);
    } else if (const auto beside = besideOtherDefinitions(file)) {
      destination = *beside;
    } else if (file == definition_.file) {
      return stay("");
    } else {
      destination = atEndOf(file);
    }
    if (isCppSource(file) && !isCppSource(definition_.file) && mustBeVisible())
      throw refuse("its callers have to see it");
    if (isCppSource(file) && !units_.homeOf(file)->isListed && file != definition_.file)
      throw refuse("the build does not compile that file");
    if (!canInclude(file, target_, evidence_))
      throw refuse("that file cannot include " + target_.file);
    if (const std::string obstacle = obstacleAt(destination); !obstacle.empty())
      throw refuse(obstacle);
    if (!keepsWarningsSilenced({definition_.file, definition_.nameOffset},
                               {file, destination.offset}, evidence_))
      destination.assumption =
          fmt::format("{} causes none of the warnings that a #pragma in {} silences",
                      move_.asked.name, definition_.file);
    if (const std::string doubt = isCppSource(file) ? obstacleToLinking(file) : ""; !doubt.empty())
      destination.assumption =
          fmt::format("{} links and behaves the same, though {}", move_.asked.name, doubt);
    return destination;
  }

  /// After the last declaration that the target's namespace can see, and before a header's guard
  /// ends.
  Destination atEndOf(const std::string& file) const {
    const SourceText& text = evidence_.text(file);
    std::size_t last = text.tokens().size() - 1;
    while (last < text.tokens().size() && text[last].inDirective && isHeader(file)) --last;
    if (last >= text.tokens().size()) last = text.tokens().size() - 1;
    Offset end = text.tokens().empty() ? text.size() : text[last].end();
    for (const NamespaceBlock& block : blocksAround(file, end - 1, evidence_.facts)) {
      const bool isNamed = !isAnonymousNamespaceAt(text, text.indexAt(block.extent.begin));
      if (isNamed && isWithinScope(namespaceOf(target_, evidence_.facts), block.name))
        end = text[last - 1].end();
    }
    return {Kind::After, file, end};
  }

  /// Where the order of the declarations puts it, if it sees there all that it needs.
  std::optional<Destination> inDeclaredOrder(const std::string& file) const {
    if (move_.isToNamespace() || move_.group->placement.definitionAfter) return std::nullopt;
    const Move& first = *move_.moveOf(move_.group->moves.front().asked.method->id);
    const Edit declaration =
        ClassBody(target_, evidence_).insert({}, first.decided.access, 0, {first.asked.name});
    const FunctionFacts* neighbour =
        definitionToFollow(target_.id, declaration.span.begin, file, evidence_);
    if (neighbour == nullptr) return std::nullopt;
    Destination destination = after(file, layoutOf({file, neighbour->extent}, evidence_));
    return obstacleAt(destination).empty() ? std::optional(std::move(destination)) : std::nullopt;
  }

  /// Among the unconditional definitions in `wanted`, or in the source file that has the most.
  std::optional<Destination> besideOtherDefinitions(const std::string& wanted) const {
    std::map<std::string, std::vector<const FunctionFacts*>> byFile;
    for (const FunctionFacts* function : evidence_.facts.functions()) {
      if (function->owner != target_.id || !function->traits.isDefinition ||
          function->traits.isInClass || function->traits.isFromMacro ||
          evidence_.catalogue.file(function->file) == nullptr) {
        continue;
      }
      const Unit* home = units_.homeOf(function->file);
      const FileRole role = evidence_.catalogue.file(function->file)->role;
      if (wanted.empty() ? isCppSource(function->file) && home->isListed &&
                               role == evidence_.catalogue.file(target_.file)->role
                         : function->file == wanted)
        byFile[function->file].push_back(function);
    }
    const auto weight = [&](const auto& entry) {
      return std::pair(Path(entry.first).stem() == Path(target_.file).stem(), entry.second.size());
    };
    const auto fullest =
        std::max_element(byFile.begin(), byFile.end(),
                         [&](const auto& a, const auto& b) { return weight(a) < weight(b); });
    if (fullest == byFile.end()) return std::nullopt;
    const SourceText& text = evidence_.text(fullest->first);
    const auto directives = directivesOf(text);
    std::vector<Span> anchors;
    for (const FunctionFacts* function : fullest->second) {
      if (conditionalDepthAt(directives, function->extent.end) == 0)
        anchors.push_back(function->extent);
    }
    if (anchors.empty()) return std::nullopt;
    sortUnique(anchors);
    const std::size_t position =
        move_.group->placement.definitionAfter.value_or(anchors.size() - 1);
    Destination destination =
        inDeclaredOrder(fullest->first)
            .value_or(
                after(fullest->first,
                      layoutOf({fullest->first, anchors[position % anchors.size()]}, evidence_)));
    if (!isCppSource(fullest->first))
      destination.inlineMacro = inlineMacroOf(*fullest->second.back(), evidence_);
    return destination;
  }

  std::string obstacleToLinking(const std::string& file) const {
    if (file == definition_.file) return "";
    const Unit& from = *units_.homeOf(definition_.file);
    const Unit& to = *units_.homeOf(file);
    const bool hidesSymbols = !isCppSource(definition_.file) &&
                              contains(to.flags.options, "-fvisibility=hidden") &&
                              !target_.traits.isExported;
    if (units_.productsOf(definition_.file) != units_.productsOf(file) || hidesSymbols)
      return file + " is built into another program or library";
    return from.flags.options != to.flags.options ? file + " is compiled with other flags" : "";
  }

  std::string obstacleAt(const Destination& destination) const {
    return whyDefinitionDiffersAt(destination, move_, travelling_, evidence_);
  }

  Destination fallBack(const std::string& obstacle) const {
    if (move_.group->placement.mustJoinTarget)
      throw CannotEdit({RefusalCode::Destination, definition_.file, definition_.line,
                        fmt::format("{}, because {}", target_.file, obstacle)});
    return stay(obstacle);
  }

  /// As near to where it is as the language allows: after both classes, in the target's namespace.
  Destination stay(std::string reason) const {
    const std::string& file = definition_.file;
    const SourceText& text = evidence_.text(file);
    Destination destination{Kind::InPlace, file, definition_.extent.begin,
                            std::string(text.indentationAt(definition_.extent.begin))};
    if (definition_.traits.isInClass) destination = afterClass(evidence_.symbol(definition_.owner));
    if (target_.file == file && target_.offset > destination.offset)
      destination = afterClass(target_);
    const std::string home = namespaceOf(target_, evidence_.facts);
    for (const NamespaceBlock& block : blocksAround(file, destination.offset, evidence_.facts)) {
      const bool anonymous = isAnonymousNamespaceAt(text, text.indexAt(block.extent.begin));
      if (isWithinScope(home, block.name) && (!anonymous || target_.traits.isInternal)) continue;
      const auto comments =
          text.commentsIn({block.extent.end, text.nextLineStart(block.extent.end - 1)});
      destination = {Kind::After, file, comments.empty() ? block.extent.end : comments.back().end(),
                     std::string(text.indentationAt(block.extent.end - 1))};
      break;
    }
    if (!definition_.traits.isInClass)
      destination.inlineMacro = inlineMacroOf(definition_, evidence_);
    if (file != target_.file) destination.whyItStays = std::move(reason);
    return destination;
  }

  const Move& move_;
  const std::vector<const MovedDependency*>& travelling_;
  const FunctionFacts& definition_;
  const Symbol& target_;
  const Evidence& evidence_;
  const Units& units_;
};

}  // namespace

std::string inlineMacroOf(const FunctionFacts& function, const Evidence& evidence) {
  const auto decorations = decorationsOf(function, evidence);
  const Decoration* macro =
      findIf(decorations, [](const Decoration& one) { return one.isInlineSwitch(); });
  return macro != nullptr ? macro->text : "";
}

Destination destinationAt(const Placement& placement) {
  return {.kind = Kind::After,
          .file = placement.file(),
          .offset = placement.place().offset,
          .indentation = placement.indentation(),
          .placement = placement};
}

bool staysInImplementationPart(const FunctionFacts& definition, const Destination& destination,
                               const Evidence& evidence) {
  if (destination.file != definition.file || !isHeader(definition.file) ||
      !inlineMacroOf(definition, evidence).empty())
    return false;
  const auto directives = directivesOf(evidence.text(definition.file));
  const auto isInSameBranch = [&](Offset offset) {
    return liesInOneBranch(
        {std::min(offset, definition.nameOffset), std::max(offset, definition.nameOffset)},
        directives);
  };
  return conditionalDepthAt(directives, definition.nameOffset) > 0 &&
         isInSameBranch(destination.offset) &&
         anyOf(evidence.facts.functions(), [&](const FunctionFacts* other) {
           const Symbol& known = evidence.symbol(other->symbol);
           return other->file == definition.file && other->traits.isDefinition &&
                  known.isFunction() && !other->traits.isInline && !known.traits.isTemplate &&
                  !known.traits.isInternal && isInSameBranch(other->nameOffset) &&
                  inlineMacroOf(*other, evidence).empty();
         });
}

std::string obstacleToDefining(const Move& move, const Destination& destination,
                               const std::vector<const MovedDependency*>& travelling,
                               const Evidence& evidence) {
  return DestinationChooser(move, travelling, evidence, evidence.units)
      .obstacleToChosen(destination);
}

Destination chooseDestination(const Move& move,
                              const std::vector<const MovedDependency*>& travelling,
                              const Evidence& evidence, const Units& units, bool mayLeave) {
  return DestinationChooser(move, travelling, evidence, units).choose(mayLeave);
}

}  // namespace rehome
