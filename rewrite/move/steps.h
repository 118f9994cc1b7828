// The steps that the plans of all moves share, whatever takes the methods: a class, a new class or
// a namespace. The planners differ in where the declarations and the definitions go.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>
#include "rewrite/draft.h"
#include "rewrite/edit/placement.h"
#include "rewrite/move/body.h"
#include "rewrite/move/calls.h"
#include "rewrite/move/destination.h"
#include "rewrite/move/move.h"

namespace rehome {

/// Members one under the other, with a blank line beside each that has several lines.
Text stacked(const std::vector<Text>& members);

class MoveSteps {
 public:
  using Dependencies = std::vector<const MovedDependency*>;
  /// Is given the file-local dependencies that would go with the definition. Throws CannotEdit.
  using Chooser = std::function<Destination(const Move&, const Dependencies&)>;

  MoveSteps(const MoveGroup& group, Strategy strategy, Draft& draft);

  /// In the order of their definitions.
  const std::vector<const Move*>& moves() const { return moves_; }
  /// A free function must be declared before its first use, so callees go first.
  void putCalleesFirst();

  // The steps, in their order.

  void chooseDestinations(const Chooser& choose);
  const Destination& destinationOf(const Move& move) const { return destinations_.at(&move); }
  /// Leaves forwarders, and widens access.
  void changeHosts();
  /// The text for the target, with the body if that goes there too. `place` is where it will stand.
  Text declarationOf(const Move& move, const Place& place, const std::string& indentation);
  /// Those texts for each access, in the order and with the gaps that they had in the host.
  std::map<Access, Text> declarations(const Place& place, const std::string& indentation);
  /// Writes the other definitions. `leading` goes before those of its file.
  void define(const std::map<std::string, Text>& leading = {});
  /// Removes the old declarations, rewrites the callers and adds the notes.
  void finish();

 private:
  MovedScopes scopesAt(const Place& place, const std::optional<Placement>& placement,
                       bool inClass) const;
  void widen();
  void provideHost(const Move& move, const std::string& file);
  void removeOldDeclarations(const Move& move);
  void rewriteCallers(const Move& move);
  void addNotes();

  const MoveGroup& group_;
  const Symbol& target_;
  Strategy strategy_;
  Draft& draft_;
  const Evidence& evidence_;
  Plan& plan_;
  std::vector<const Move*> moves_;
  std::map<const Move*, Destination> destinations_;
  /// The file-local dependencies that move, by the definition that they are put in front of.
  std::map<const Move*, Dependencies> travelling_;
  std::deque<CallWriter> writers_;
};

}  // namespace rehome
