#include "rewrite/move/move.h"

#include <fmt/core.h>

#include <deque>

#include "rewrite/edit/class_body.h"
#include "rewrite/edit/specifiers.h"
#include "rewrite/move/calls.h"
#include "rewrite/move/dependencies.h"
#include "rewrite/move/destination.h"
#include "rewrite/move/fields.h"
#include "rewrite/move/function.h"
#include "rewrite/move/host.h"
#include "rewrite/move/needs.h"
#include "static_checks/questions.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

using Kind = Destination::Kind;

/// Members one under the other, with a blank line beside each that has several lines.
Text stacked(const std::vector<Text>& members) {
  const auto isTall = [](const Text& member) { return hasSubstring(member.str(), "\n"); };
  Text text;
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (i > 0) text += isTall(members[i - 1]) || isTall(members[i]) ? "\n\n" : "\n";
    text += members[i];
  }
  return text;
}

class MovePlanner {
 public:
  MovePlanner(const MoveGroup& group, Strategy strategy, const Evidence& evidence,
              const Units& units)
      : group_(group),
        target_(*group.moves.front().asked.target),
        strategy_(strategy),
        evidence_(evidence),
        units_(units),
        draft_(evidence, units) {
    for (const Move& move : group.moves) moves_.push_back(&move);
    const auto place = [](const Move* move) {
      return std::tie(move->found.definition->file, move->found.definition->nameOffset);
    };
    std::sort(moves_.begin(), moves_.end(), [&](auto* a, auto* b) { return place(a) < place(b); });
  }

  Plan plan() && {
    chooseDestinations();
    for (const Move* move : moves_) {
      std::vector<Place>& names = plan_.redeclared.emplace_back();
      for (const FunctionFacts* part : evidence_.facts.declarationsOf(move->asked.method->id))
        names.push_back({part->file, part->nameOffset});
      if (move->keepsForwarder()) plan_ += planForwarder(*move, evidence_, draft_.includes);
    }
    widen();
    declare();
    planFields(group_, draft_);
    define();
    for (const Move* move : moves_) {
      if (!move->keepsForwarder()) removeOldDeclarations(*move);
      rewriteCallers(*move);
    }
    addNotes();
    return std::move(draft_).finish();
  }

 private:
  /// File-local dependencies move only if all the moved definitions of their file go to one other
  /// source file.
  void chooseDestinations() {
    for (const Move* move : moves_) {
      const std::string& file = move->found.definition->file;
      if (destinations_.contains(move)) continue;
      std::vector<const MovedDependency*> local;
      for (const MovedDependency& dependency : group_.dependencies) {
        if (!dependency.isMember() && dependency.symbol->file == file) local.push_back(&dependency);
      }
      const auto goTogether = [&](const std::vector<const MovedDependency*>& travelling) {
        bool together = true;
        for (const Move* other : moves_) {
          if (other->found.definition->file != file) continue;
          const Destination& chosen = destinations_[other] =
              chooseDestination(*other, travelling, evidence_, units_, strategy_ == Strategy::Neat);
          together &= chosen.kind == Kind::After && chosen.file != file &&
                      isCppSource(chosen.file) && chosen.file == destinations_[move].file;
        }
        return together;
      };
      if (!local.empty() && group_.file != file && goTogether(local)) {
        std::sort(local.begin(), local.end(),
                  [](auto* a, auto* b) { return a->extent < b->extent; });
        travelling_[move] = local;
      } else {
        goTogether({});
      }
    }
  }

  MovedScopes scopesAt(const std::string& file, Offset offset, bool inClass) const {
    MovedScopes scopes{scopeAt(file, offset, inClass ? target_.id : 0, evidence_),
                       scopeAt(file, offset, target_.id, evidence_), units_.standardOf(file) >= 20};
    scopes.result.isCautious = scopes.rest.isCautious = strategy_ == Strategy::Cautious;
    for (const auto& [move, dependencies] : travelling_) {
      for (const MovedDependency* dependency : dependencies)
        scopes.travelling.push_back(dependency->symbol->id);
    }
    return scopes;
  }

  /// Widens access once for each host, by what all of its moved methods need.
  void widen() {
    std::map<SymbolId, Move> byHost;
    for (const Move* move : moves_) {
      Move& all = byHost.try_emplace(move->asked.host->id, *move).first->second;
      for (const HiddenMember& hidden : move->decided.hiddenMembers) {
        if (hidden.way < HiddenMember::Way::NewAccessor) continue;
        draft_.removals.keepLabelsOf(move->asked.host->id);
        auto* known = findIf(all.decided.hiddenMembers, [&](const HiddenMember& one) {
          return one.member == hidden.member && one.way == hidden.way;
        });
        if (known == nullptr) known = &all.decided.hiddenMembers.emplace_back(hidden);
        known->isMutated |= hidden.isMutated;
      }
    }
    for (const auto& [host, all] : byHost) plan_ += planWidening(all, evidence_, draft_.includes);
  }

  /// Declares the methods in the target. Member types and constants that move go before them, with
  /// the widest access of any signature that names one.
  void declare() {
    const ClassBody body(target_, evidence_);
    std::map<Access, std::vector<Text>> members;
    std::map<Access, Offset> notBefore;
    Access dependencyAccess = Access::Private;
    for (const Move* move : moves_) {
      members[move->decided.access].push_back(declarationOf(*move, body));
      const Offset headEnd = layoutOf(*move->found.declaration, evidence_).headEnd;
      for (const Use& use : move->found.declaration->uses) {
        const Symbol& used = evidence_.symbol(use.symbol);
        if (use.name.end > headEnd) continue;
        if (used.parent == target_.id)
          notBefore[move->decided.access] = std::max(notBefore[move->decided.access], used.offset);
        if (move->carries(used))
          dependencyAccess = std::min(dependencyAccess, move->decided.access);
      }
    }
    const auto dependencies = moveMemberDependencies(group_, body.indentation(), draft_);
    if (!dependencies.empty())
      members[dependencyAccess].insert(members[dependencyAccess].begin(), dependencies.begin(),
                                       dependencies.end());
    for (const auto& [access, texts] : members) {
      const Edit& edit = plan_.edits.emplace_back(
          body.insert(stacked(texts), access, notBefore[access], [&](std::size_t count) {
            return group_.placement.declarationAfter.value_or(count - 1) % count;
          }));
      if (access == dependencyAccess && !dependencies.empty())
        notBefore[Access::Private] =
            std::max(notBefore[Access::Private],
                     evidence_.text(target_.file).tokenBefore(edit.span.begin).offset);
    }
    append(plan_.edits, body.openUp());
  }

  Text declarationOf(const Move& move, const ClassBody& body) {
    const FunctionFacts& part = *move.found.declaration;
    const bool withBody = destinations_[&move].kind == Kind::InClass;
    const FunctionLayout layout = layoutOf(part, evidence_);
    const NewPlace place{target_.file, true};
    provide(move, part, {layout.code.begin, withBody ? layout.code.end : layout.headEnd}, place,
            evidence_, draft_.includes);
    if (withBody) provideHost(move, target_.file);
    if (move.passesHost()) draft_.includes.needDeclaration(target_, *move.asked.host, part.file);
    for (const HiddenMember* passed : move.passedValues()) {
      for (const FunctionFacts* member : evidence_.facts.declarationsOf(passed->member)) {
        if (member->traits.isInClass)
          provide(move, *member, {member->extent.begin, member->nameOffset}, place, evidence_,
                  draft_.includes);
      }
    }
    const PrintRequest request{withBody ? Printing::DefinitionInClass : Printing::Declaration,
                               scopesAt(target_.file, target_.offset, true), body.indentation()};
    return printMoved(move, part, request, evidence_, plan_);
  }

  void provideHost(const Move& move, const std::string& file) {
    if (move.passesHost() || move.decided.backReference != 0)
      draft_.includes.need(file, *move.asked.host, move.found.definition->file);
  }

  void define() {
    std::map<Place, std::pair<Text, std::size_t>> insertions;
    for (const Move* move : moves_) {
      const Destination& destination = destinations_[move];
      const FunctionFacts& part = *move->found.definition;
      checkSamePragmas(part, {destination.file, destination.offset}, evidence_);
      if (destination.kind == Kind::InClass) continue;
      const SourceText& text = evidence_.text(part.file);
      const FunctionLayout layout = layoutOf(part, evidence_);
      const std::string& file = destination.file;
      const PrintRequest request{Printing::DefinitionOutside,
                                 scopesAt(file, destination.offset, false),
                                 destination.indentation,
                                 !isCppSource(file),
                                 move->found.declaration != move->found.definition,
                                 destination.inlineMacro};
      const Text definition = printMoved(*move, part, request, evidence_, plan_);
      draft_.removals.keepAround({file, destination.offset});
      if (destination.kind == Kind::After) {
        auto& [lines, blankLines] = insertions[{file, destination.offset}];
        blankLines = destination.blankLines;
        const std::string gap(blankLines + 1, '\n');
        if (const auto* dependencies = lookUp(travelling_, move))
          lines += (lines.empty() ? "" : gap) +
                   moveFileDependencies(*dependencies, *move, destination, draft_);
        lines += (lines.empty() ? "" : gap) + definition;
      } else if (move->keepsForwarder()) {
        plan_.edits.push_back(insertAfter(file, text, layout.commentEnd, definition, 1));
      } else {
        plan_.edits.push_back(
            {file, layout.whole(),
             definition.slice({Offset(destination.indentation.size()), definition.size()})});
      }
      draft_.includes.need(file, target_, part.file);
      provideHost(*move, file);
      if (file != part.file) provide(*move, part, layout.code, {file}, evidence_, draft_.includes);
    }
    for (const auto& [place, lines] : insertions)
      plan_.edits.push_back(insertAfter(place.file, evidence_.text(place.file), place.offset,
                                        lines.first, lines.second));
  }

  void removeOldDeclarations(const Move& move) {
    for (const FunctionFacts* part : evidence_.facts.declarationsOf(move.asked.method->id)) {
      if (part == move.found.definition && destinations_[&move].kind == Kind::InPlace) continue;
      const FunctionLayout layout = layoutOf(*part, evidence_);
      // A redeclaration loses only its code. The comments of the declaration and the definition
      // move.
      draft_.removals.add(
          part->file, contains(move.parts(), part) ? layout.whole() : layout.code,
          part->traits.isInClass && !part->traits.isFriend ? move.asked.host->id : 0);
    }
  }

  void rewriteCallers(const Move& move) {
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

  void addNotes() {
    auto along = group_.takenAlong();
    for (const auto& [move, dependencies] : travelling_) {
      for (const MovedDependency* dependency : dependencies)
        along.push_back(dependency->symbol->name);
    }
    if (!along.empty())
      plan_.notes.insert(plan_.notes.begin(), fmt::format("Also moved: {}.", join(along, ", ")));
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

  const MoveGroup& group_;
  const Symbol& target_;
  Strategy strategy_;
  const Evidence& evidence_;
  const Units& units_;
  Draft draft_;
  Plan& plan_ = draft_.plan;
  std::vector<const Move*> moves_;  ///< In the order of their definitions.
  std::map<const Move*, Destination> destinations_;
  /// The file-local dependencies that move, by the definition that they are put in front of.
  std::map<const Move*, std::vector<const MovedDependency*>> travelling_;
  std::deque<CallWriter> writers_;
};

}  // namespace

Plan planMoves(const MoveGroup& group, Strategy strategy, const Evidence& evidence,
               const Units& units) {
  return MovePlanner(group, strategy, evidence, units).plan();
}

}  // namespace rehome
