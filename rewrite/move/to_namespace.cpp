#include "rewrite/move/to_namespace.h"
#include <map>
#include <set>
#include <utility>
#include "rewrite/draft.h"
#include "rewrite/edit/class_body.h"
#include "rewrite/edit/leftovers.h"
#include "rewrite/move/dependencies.h"
#include "rewrite/move/destination.h"
#include "rewrite/move/function.h"
#include "rewrite/move/steps.h"
#include "static_checks/move/linking.h"
#include "static_checks/new_files.h"

namespace rehome {
namespace {

class NamespacePlanner {
 public:
  NamespacePlanner(const MoveGroup& group, Strategy strategy, const Evidence& evidence)
      : group_(group),
        first_(group.moves.front()),
        home_(*first_.asked.target),
        strategy_(strategy),
        evidence_(evidence),
        draft_(evidence, evidence.units),
        steps_(group, strategy, draft_),
        placement_(placeOfDeclarations()) {}

  Plan plan() && {
    steps_.putCalleesFirst();
    steps_.chooseDestinations(
        [&](const Move& move, const auto& travelling) { return destinationOf(move, travelling); });
    steps_.changeHosts();
    const std::string& indentation = placement_.indentation();
    std::vector<Text> declarations = moveMemberDependencies(group_, indentation, draft_);
    bool definesThere = false;
    for (const Move* move : steps_.moves()) {
      const bool isDefinedThere = steps_.destinationOf(*move).isOnlyDeclaration;
      definesThere |= isDefinedThere;
      if (!isDefinedThere)
        declarations.push_back(steps_.declarationOf(*move, placement_.place(), indentation));
      befriend(*move);
    }
    Symbol user = home_;
    user.offset = placement_.place().offset;
    const Text text =
        draft_.includes.takeDeclarationsFor(user, indentation) + stacked(declarations);
    if (!definesThere) placement_.insert(text, draft_);
    steps_.define(definesThere && !text.empty() ? std::map<std::string, Text>{{home_.file, text}}
                                                : std::map<std::string, Text>());
    steps_.finish();
    draft_.plan.checksDefinitions = true;
    return std::move(draft_).finish(Tidying::Sources);
  }

 private:
  /// Such a function may need the class complete, so it is best placed below it.
  bool leavesClassBody(const Move& move) const {
    const FunctionFacts& definition = *move.found.definition;
    return definition.traits.isInClass && definition.file == home_.file;
  }

  /// The places in the home file that will name one of the functions, apart from themselves.
  std::set<Place> usesAtHome() const {
    std::set<Place> places;
    const auto consider = [&](const Place& place) {
      if (place.file == home_.file) places.insert(place);
    };
    for (const Move& move : group_.moves) {
      const FunctionFacts& definition = *move.found.definition;
      if (move.keepsForwarder() || (isCppSource(home_.file) && !leavesClassBody(move)))
        consider({definition.file, definition.nameOffset});
      for (const CallSite& site : move.decided.sites) {
        if (move.moveOf(site.reference.from->symbol) == nullptr)
          consider({site.reference.from->file, site.reference.use->name.begin});
      }
    }
    return places;
  }

  /// Where the functions were declared, or the end of another header; but above their first use.
  Placement placeOfDeclarations() const {
    const std::set<Place> uses = usesAtHome();
    const auto use = uses.empty() ? std::nullopt : std::optional(*uses.begin());
    const Placement::Wish wish{
        .scope = home_.scope,
        .needsScope = true,
        .isExternal = !home_.traits.isInternal,
        .lastUse = use && isCppSource(home_.file) ? uses.rbegin()->offset : Placement::kBeyond};
    const FunctionFacts& old = *first_.found.declaration;
    const auto takesItsPlace = [&](const Move& move) {
      const FunctionFacts& definition = *move.found.definition;
      return !move.keepsForwarder() && !definition.traits.isInClass &&
             use == Place{definition.file, definition.nameOffset};
    };
    if (use && isCppSource(home_.file) && !leavesClassBody(first_)) {
      // Below the function may mean below its old namespace, and so below a caller in there.
      const Placement below = Placement::below(*use, wish, evidence_);
      const bool isInTime = uses.size() == 1 || below.place() <= *std::next(uses.begin());
      return anyOf(group_.moves, takesItsPlace) && isInTime
                 ? below
                 : Placement::above(*use, wish, evidence_);
    }
    const bool opensLater =
        old.file == home_.file && old.enclosingNamespace != home_.scope &&
        anyOf(evidence_.facts.file(old.file)->namespaces, [&](const NamespaceBlock& block) {
          return block.name == home_.scope && block.extent.begin > old.nameOffset;
        });
    const Placement late = old.file == home_.file && !opensLater
                               ? Placement::below({old.file, old.nameOffset}, wish, evidence_)
                               : Placement::atEnd(home_.file, wish, evidence_);
    return use && use->offset < late.place().offset ? Placement::above(*use, wish, evidence_)
                                                    : late;
  }

  Destination destinationOf(const Move& move, const MoveSteps::Dependencies& travelling) const {
    const FunctionFacts& definition = *move.found.definition;
    const bool hasDefaults =
        move.found.declaration != &definition &&
        anyOf(move.found.declaration->parameters, std::mem_fn(&Parameter::hasDefault));
    const bool isNeat = strategy_ == Strategy::Neat;
    const bool isLocal = home_.traits.isInternal;
    if (const auto beside = isNeat ? amongInlineDefinitions(move) : std::nullopt) return *beside;
    Destination together = destinationAt(placement_);
    together.isOnlyDeclaration = !hasDefaults;
    const bool isInlineInHeader = isHeader(definition.file) && definition.traits.isInline &&
                                  (group_.file.empty() || isHeader(group_.file));
    const bool isUndeclaredAtHome = move.found.declaration == &definition &&
                                    !definition.traits.isInClass && definition.file == home_.file;
    const bool belongsThere = isLocal ? definition.file != home_.file || isNeat
                                      : isNeat && (isInlineInHeader || isUndeclaredAtHome);
    if (belongsThere && !hasDefaults && obstacleToDefining(move, together, {}, evidence_).empty())
      return together;

    std::string source =
        group_.file.empty() || isHeader(group_.file)
            ? sourceOfHeader(home_.file, evidence_.catalogue, evidence_.graph, evidence_.units)
            : group_.file;
    if (isLocal) source = home_.file;
    const bool leavesHeader = isHeader(definition.file) && (isLocal || !group_.file.empty());
    std::string obstacle;
    if (!source.empty() && source != definition.file && (isNeat || leavesHeader) &&
        (isLocal || home_.file != move.found.declaration->file || !group_.file.empty()) &&
        (isCppSource(definition.file) || leavesHeader) && evidence_.facts.file(source) != nullptr) {
      const Destination atEnd =
          destinationAt(Placement::atEnd(source, {.scope = home_.scope}, evidence_));
      obstacle =
          isLocal ? "" : obstacleToLinking(*move.asked.method, definition.file, source, evidence_);
      if (obstacle.empty()) obstacle = obstacleToDefining(move, atEnd, travelling, evidence_);
      if (obstacle.empty()) return atEnd;
    }
    Destination staying = chooseDestination(move, travelling, evidence_, evidence_.units, false);
    staying.whyItStays = obstacle;
    return staying;
  }

  /// From one `-inl.h` to that of the namespace's header, if a macro makes both inline alike.
  std::optional<Destination> amongInlineDefinitions(const Move& move) const {
    const FunctionFacts& definition = *move.found.definition;
    const std::string file = definitionsOfHeader(home_.file, evidence_.catalogue, evidence_.graph);
    const std::string macro = inlineMacroOf(definition, evidence_);
    if (macro.empty() || !group_.file.empty() || file == definition.file ||
        evidence_.facts.file(file) == nullptr || !evidence_.catalogue.file(file)->mentions(macro) ||
        evidence_.units.productsOf(file) != evidence_.units.productsOf(definition.file))
      return std::nullopt;
    Destination atEnd = destinationAt(Placement::atEnd(file, {.scope = home_.scope}, evidence_));
    atEnd.inlineMacro = macro;
    if (!obstacleToDefining(move, atEnd, {}, evidence_).empty()) return std::nullopt;
    return atEnd;
  }

  void befriend(const Move& move) {
    const auto needsIt = [](const HiddenMember& one) {
      return one.way == HiddenMember::Way::Friendship;
    };
    if (!anyOf(move.decided.hiddenMembers, needsIt)) return;
    const Symbol& host = *move.asked.host;
    const ClassBody body(host, evidence_);
    const NameScope scope = scopeAt(host.file, host.offset, host.id, evidence_);
    const PrintRequest request{.printing = Printing::Friend,
                               .scopes = {scope, scope},
                               .indentation = body.indentation(),
                               .withComments = false};
    const Text line = printMoved(move, *move.found.declaration, request, evidence_, draft_.plan);
    draft_.plan.edits.push_back(body.insert(line, Access::Private));
  }

  const MoveGroup& group_;
  const Move& first_;
  const Symbol& home_;
  Strategy strategy_;
  const Evidence& evidence_;
  Draft draft_;
  MoveSteps steps_;
  Placement placement_;
};

}  // namespace

Plan planMovesToNamespace(const MoveGroup& group, Strategy strategy, const Evidence& evidence) {
  return NamespacePlanner(group, strategy, evidence).plan();
}

}  // namespace rehome
