#include "rewrite/move/steps.h"
#include <fmt/core.h>
#include <algorithm>
#include <set>
#include <tuple>
#include <utility>
#include "rewrite/edit/specifiers.h"
#include "rewrite/edit/transplant.h"
#include "rewrite/move/comments.h"
#include "rewrite/move/dependencies.h"
#include "rewrite/move/function.h"
#include "rewrite/move/host.h"
#include "rewrite/move/needs.h"
#include "support/text.h"

namespace rehome {

Text stacked(const std::vector<Text>& members) {
  const auto isTall = [](const Text& member) { return hasSubstring(member.str(), "\n"); };
  Text text;
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (i > 0) text += isTall(members[i - 1]) || isTall(members[i]) ? "\n\n" : "\n";
    text += members[i];
  }
  return text;
}

MoveSteps::MoveSteps(const MoveGroup& group, Strategy strategy, Draft& draft)
    : group_(group),
      target_(*group.moves.front().asked.target),
      strategy_(strategy),
      draft_(draft),
      evidence_(draft.evidence),
      plan_(draft.plan) {
  for (const Move& move : group.moves) moves_.push_back(&move);
  std::ranges::sort(moves_, {}, [](const Move* move) {
    return std::tie(move->found.definition->file, move->found.definition->nameOffset);
  });
}

void MoveSteps::putCalleesFirst() {
  std::vector<const Move*> ordered;
  std::set<const Move*> seen;
  const std::function<void(const Move*)> visit = [&](const Move* move) {
    if (!seen.insert(move).second) return;
    for (const Move* callee : moves_) {
      const auto isCall = [&](const Use& use) { return use.symbol == callee->asked.method->id; };
      if (anyOf(move->found.definition->uses, isCall)) visit(callee);
    }
    ordered.push_back(move);
  };
  std::ranges::for_each(moves_, visit);
  moves_ = std::move(ordered);
}

/// File-local dependencies move only if all the moved definitions of their file go to one other
/// source file.
void MoveSteps::chooseDestinations(const Chooser& choose) {
  for (const Move* move : moves_) {
    const std::string& file = move->found.definition->file;
    if (destinations_.contains(move)) continue;
    Dependencies local;
    for (const MovedDependency& dependency : group_.dependencies) {
      if (!dependency.isMember() && dependency.symbol->file == file) local.push_back(&dependency);
    }
    const auto goTogether = [&](const Dependencies& travelling) {
      bool together = true;
      for (const Move* other : moves_) {
        if (other->found.definition->file != file) continue;
        const Destination& chosen = destinations_[other] = choose(*other, travelling);
        together &= chosen.kind == Destination::Kind::After && chosen.file != file &&
                    isCppSource(chosen.file) && chosen.file == destinations_[move].file;
      }
      return together;
    };
    if (!local.empty() && group_.file != file && goTogether(local)) {
      std::ranges::sort(local, {}, &MovedDependency::extent);
      travelling_[move] = local;
    } else {
      goTogether({});
    }
  }
}

MovedScopes MoveSteps::scopesAt(const Place& place, const std::optional<Placement>& placement,
                                bool inClass) const {
  const auto& [file, offset] = place;
  const bool isNew = evidence_.catalogue.file(file) == nullptr;
  MovedScopes scopes{
      scopeAt(file, offset, inClass ? target_.id : 0, evidence_),
      scopeAt(file, offset, target_.id, evidence_),
      evidence_.units.standardOf(isNew ? moves_.front()->found.definition->file : file) >= 20};
  if (placement) {
    scopes.result = placement->scope();
    scopes.rest.usings = placement->scope().usings;
  }
  scopes.result.isCautious = scopes.rest.isCautious = strategy_ == Strategy::Cautious;
  for (const auto& [move, dependencies] : travelling_) {
    for (const MovedDependency* dependency : dependencies)
      scopes.travelling.push_back(dependency->symbol->id);
  }
  return scopes;
}

void MoveSteps::changeHosts() {
  for (const Move* move : moves_) {
    std::vector<Place>& names = plan_.redeclared.emplace_back();
    for (const FunctionFacts* part : evidence_.facts.declarationsOf(move->asked.method->id)) {
      names.push_back({part->file, part->nameOffset});
      if (target_.traits.isTemplate || move->asked.host->traits.isTemplate)
        plan_.relocated.push_back({part->file, part->extent});
    }
    // An instantiation has the parameters of the first declaration, and not of the definition.
    for (std::size_t i = 0;
         move->asked.host->traits.isTemplate && i < move->found.definition->parameters.size();
         ++i) {
      std::vector<Place>& parameter = plan_.redeclared.emplace_back();
      for (const FunctionFacts* part : move->parts())
        parameter.push_back(nameOfParameter(*part, i, evidence_));
    }
    if (move->keepsForwarder()) plan_ += planForwarder(*move, evidence_, draft_.includes);
  }
  widen();
}

/// Widens access once for each host, by what all of its moved methods need.
void MoveSteps::widen() {
  std::map<SymbolId, Move> byHost;
  for (const Move* move : moves_) {
    Move& all = byHost.try_emplace(move->asked.host->id, *move).first->second;
    for (const HiddenMember& hidden : move->decided.hiddenMembers) {
      if (hidden.way < HiddenMember::Way::NewAccessor) continue;
      for (const Access access : {Access::Public, Access::Protected, Access::Private}) {
        const Access growing =
            hidden.way == HiddenMember::Way::Friendship ? Access::Private : Access::Public;
        if (hidden.way == HiddenMember::Way::FriendOfOwner) continue;
        if (access == growing || hidden.way == HiddenMember::Way::MadePublic)
          draft_.removals.keepLabelsOf(move->asked.host->id, access);
      }
      auto* known = findIf(all.decided.hiddenMembers, [&](const HiddenMember& one) {
        return one.member == hidden.member && one.way == hidden.way;
      });
      if (known == nullptr) known = &all.decided.hiddenMembers.emplace_back(hidden);
      known->isMutated |= hidden.isMutated;
      known->mayBeOnConstObject |= hidden.mayBeOnConstObject;
    }
  }
  for (const auto& [host, all] : byHost) plan_ += planWidening(all, evidence_, draft_.includes);
}

Text MoveSteps::declarationOf(const Move& move, const Place& place,
                              const std::string& indentation) {
  const bool withBody = destinations_[&move].kind == Destination::Kind::InClass;
  const FunctionFacts& part = withBody ? *move.found.definition : *move.found.declaration;
  const FunctionLayout layout = layoutOf(part, evidence_);
  const NewPlace inTarget{target_.file, true};
  provide(move, part, {layout.code.begin, withBody ? layout.code.end : layout.headEnd}, inTarget,
          evidence_, draft_.includes);
  if (withBody) provideHost(move, target_.file);
  if (!withBody && takesExportOfHost(move, evidence_))
    provideExportMacro(*move.asked.host, target_.file, evidence_, draft_.includes);
  if (withBody && group_.createsTarget)
    provideUnresolvedNames(part, part.body, target_.file, draft_);
  if (move.passesHost()) draft_.includes.needDeclaration(target_, *move.asked.host, part.file);
  for (const HiddenMember* passed : move.passedValues()) {
    for (const FunctionFacts* member : evidence_.facts.declarationsOf(passed->member)) {
      if (member->traits.isInClass)
        provide(move, *member, {member->extent.begin, member->nameOffset}, inTarget, evidence_,
                draft_.includes);
    }
  }
  const PrintRequest request{
      .printing = withBody ? Printing::DefinitionInClass : Printing::Declaration,
      .scopes = scopesAt(place, std::nullopt, true),
      .indentation = indentation,
      .isOnlyDeclaration = withBody};
  return printMoved(move, part, request, evidence_, plan_);
}

std::map<Access, Text> MoveSteps::declarations(const Place& place, const std::string& indentation) {
  std::vector<const Move*> ordered = moves_;
  std::ranges::sort(ordered, {}, [](const Move* move) {
    return std::tie(move->found.declaration->file, move->found.declaration->nameOffset);
  });
  std::map<Access, std::vector<Text>> runs;
  const Move* previous = nullptr;
  const auto followsAtOnce = [&](const Move& move) {
    const FunctionFacts& above = *previous->found.declaration;
    const FunctionFacts& own = *move.found.declaration;
    const SourceText& text = evidence_.text(own.file);
    return previous->decided.access == move.decided.access && above.file == own.file &&
           text.lineOf(layoutOf(above, evidence_).commentEnd) + 1 ==
               text.lineOf(layoutOf(own, evidence_).commentBegin);
  };
  for (const Move* move : ordered) {
    const Text text = declarationOf(*move, place, indentation);
    std::vector<Text>& texts = runs[move->decided.access];
    if (previous != nullptr && followsAtOnce(*move)) {
      texts.back() += "\n" + text;
    } else {
      texts.push_back(text);
    }
    previous = move;
  }
  std::map<Access, Text> sections;
  for (const auto& [access, texts] : runs) sections[access] = stacked(texts);
  return sections;
}

void MoveSteps::provideHost(const Move& move, const std::string& file) {
  if (move.passesHost() || move.decided.backReference != 0)
    draft_.includes.need(file, *move.asked.host, move.found.definition->file);
}

void MoveSteps::define(const std::map<std::string, Text>& leading) {
  std::map<Place, std::pair<Text, const Destination*>> insertions;
  for (const Move* move : moves_) {
    const Destination& destination = destinations_[move];
    const FunctionFacts& part = *move->found.definition;
    const Place place{destination.file, destination.offset};
    checkSamePragmas(part, place, evidence_);
    if (destination.kind == Destination::Kind::InClass) continue;
    const FunctionLayout layout = layoutWithHeading(*move, part, evidence_);
    const std::string& file = destination.file;
    const PrintRequest request{
        .printing = Printing::DefinitionOutside,
        .scopes = scopesAt(place, destination.placement, false),
        .indentation = destination.indentation,
        .isInHeader =
            !isCppSource(file) && !staysInImplementationPart(part, destination, evidence_),
        .withComments =
            destination.isOnlyDeclaration || move->found.declaration != move->found.definition,
        .inlineMacro = destination.inlineMacro,
        .isOnlyDeclaration = destination.isOnlyDeclaration,
        .isAnonymous = destination.placement && destination.placement->isAnonymous()};
    const Text definition = printMoved(*move, part, request, evidence_, plan_);
    draft_.removals.keepAround(place);
    if (destination.kind == Destination::Kind::After) {
      auto& [lines, first] =
          insertions.try_emplace(place, valueAt(leading, file), &destination).first->second;
      const std::string gap(destination.blankLines + 1, '\n');
      if (const auto* dependencies = lookUp(travelling_, move))
        lines += (lines.empty() ? "" : gap) +
                 moveFileDependencies(*dependencies, *move, destination, draft_);
      lines += (lines.empty() ? "" : gap) + definition;
    } else if (move->keepsForwarder()) {
      plan_.edits.push_back(
          insertAfter(file, evidence_.text(file), layout.commentEnd, definition, 1));
    } else {
      plan_.edits.push_back(
          {file, layout.whole(),
           definition.slice({Offset(destination.indentation.size()), definition.size()})});
    }
    draft_.includes.need(file, target_, part.file);
    provideHost(*move, file);
    if (file == part.file) continue;
    provide(*move, part, layout.code, {file}, evidence_, draft_.includes);
    if (destination.placement) provideUnresolvedNames(part, part.body, file, draft_);
  }
  for (const auto& [place, insertion] : insertions) {
    const auto& [lines, destination] = insertion;
    if (destination->placement) {
      destination->placement->insert(lines, draft_);
    } else {
      plan_.edits.push_back(insertAfter(place.file, evidence_.text(place.file), place.offset, lines,
                                        destination->blankLines));
    }
  }
}

void MoveSteps::finish() {
  for (const Move* move : moves_) {
    if (!move->keepsForwarder()) removeOldDeclarations(*move);
    rewriteCallers(*move);
  }
  addNotes();
}

void MoveSteps::removeOldDeclarations(const Move& move) {
  for (const FunctionFacts* part : evidence_.facts.declarationsOf(move.asked.method->id)) {
    if (part == move.found.definition && destinations_[&move].kind == Destination::Kind::InPlace)
      continue;
    const FunctionLayout layout = layoutWithHeading(move, *part, evidence_);
    // A redeclaration loses only its code. The comments of the declaration and the definition
    // move.
    draft_.removals.add(part->file, contains(move.parts(), part) ? layout.whole() : layout.code,
                        part->traits.isInClass && !part->traits.isFriend ? move.asked.host->id : 0);
  }
}

void MoveSteps::rewriteCallers(const Move& move) {
  for (const CallSite& site : move.decided.sites) {
    const FunctionFacts& caller = *site.reference.from;
    if (move.moveOf(caller.symbol) != nullptr) continue;
    NameScope scope = scopeAt(caller.file, site.reference.use->name.begin,
                              caller.traits.isFriend ? 0 : caller.owner, evidence_);
    scope.hiding = caller.locals;
    scope.isCautious = strategy_ == Strategy::Cautious;
    writers_.emplace_back(move, caller, std::move(scope), evidence_)
        .rewrite(site, draft_.rewriterOf(caller.file), plan_);
    if (site.reference.use->role != Role::Import)
      provideForCall(move, caller.file, evidence_, draft_.includes);
  }
}

void MoveSteps::addNotes() {
  auto along = group_.takenAlong();
  for (const auto& [move, dependencies] : travelling_) {
    for (const MovedDependency* dependency : dependencies)
      along.push_back(dependency->symbol->name);
  }
  // libclang names it "(unnamed enum at PATH:LINE:COLUMN)".
  for (std::string& name : along) {
    if (const std::size_t place = name.find(" at /"); place != std::string::npos)
      name = name.substr(0, place) + ")";
  }
  if (!along.empty())
    plan_.notes.insert(plan_.notes.begin(), fmt::format("Also moved: {}.", join(along, ", ")));
  std::map<std::string, std::vector<std::string>> forwardersByReason;
  for (const Move* move : moves_) {
    if (!move->keepsForwarder()) continue;
    std::vector<std::string>& names = forwardersByReason[move->decided.forwarderReason];
    const std::string name = move->asked.method->qualifiedName();
    if (!contains(names, name)) names.push_back(name);
  }
  for (const auto& [reason, names] : forwardersByReason) {
    plan_.notes.push_back(
        names.size() == 1
            ? fmt::format("{} stays as a forwarder, because {}.", names.front(), reason)
            : fmt::format("Each of these stays as a forwarder, because {}: {}.", reason,
                          join(names, ", ")));
  }
  plan_.assumptions = group_.assumptions();
  for (const Move* move : moves_) {
    const Destination& destination = destinations_[move];
    if (!destination.assumption.empty()) plan_.assumptions.push_back(destination.assumption);
    if (destination.whyItStays.empty()) continue;
    plan_.notes.push_back(fmt::format("The definition{} stays in {}, because {}.",
                                      moves_.size() > 1 ? " of " + move->asked.name : "",
                                      destination.file, destination.whyItStays));
  }
  for (const FlagOffer& offer : group_.offers())
    plan_.notes.push_back("For a shorter signature: " + offer.sentence());
}

}  // namespace rehome
