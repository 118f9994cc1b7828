#include "static_checks/move/move_group.h"

#include "support/collections.h"

namespace rehome {
namespace {

template <class Item>
std::vector<Item> distinctIn(const std::vector<Move>& moves,
                             std::vector<Item> MoveVerdict::* items) {
  std::vector<Item> all;
  for (const Move& move : moves) {
    for (const Item& item : move.verdict.*items) {
      if (!contains(all, item)) all.push_back(item);
    }
  }
  return all;
}

}  // namespace

std::vector<const FunctionFacts*> MovedDependency::code(const FactBase& facts) const {
  std::vector<const FunctionFacts*> inside;
  for (const FunctionFacts* function : facts.functions()) {
    if (extent.contains(function->extent.begin) && function->file == symbol->file)
      inside.push_back(function);
  }
  return inside;
}

std::vector<const Use*> FieldInitialiser::uses() const {
  std::vector<const Use*> inside;
  for (const Use& use : constructor->uses) {
    if (arguments.contains(use.name.begin)) inside.push_back(&use);
  }
  return inside;
}

MoveGroup MoveGroup::refusedFor(const Refusal& refusal) {
  MoveGroup group{.moves = {Move()}};
  group.refuse(refusal);
  return group;
}

void MoveGroup::refuse(const Refusal& refusal) {
  moves.front().verdict.refuse(refusal.code, refusal.file, refusal.line, refusal.subject);
}

const Route& MoveGroup::route() const { return moves.front().decided.route; }

std::vector<Place> MoveGroup::bodies() const {
  std::vector<Place> places;
  places.reserve(moves.size());
  for (const Move& move : moves)
    places.push_back({move.found.definition->file, move.found.definition->body.begin});
  return places;
}

bool MoveGroup::hasRoutes() const {
  return allOf(moves, [](const Move& move) { return move.decided.hasRoute; });
}

Refusals MoveGroup::refusals() const { return distinctIn(moves, &MoveVerdict::refusals); }

std::vector<std::string> MoveGroup::assumptions() const {
  return distinctIn(moves, &MoveVerdict::assumptions);
}

std::vector<FlagOffer> MoveGroup::offers() const { return distinctIn(moves, &MoveVerdict::offers); }

std::vector<std::string> MoveGroup::takenAlong() const {
  std::vector<std::string> names;
  for (const Move& move : moves) {
    if (move.asked.isHelper) names.push_back(move.asked.method->qualifiedName());
  }
  for (const MovedDependency& dependency : dependencies) {
    if (dependency.isMember() && !contains(namedFields, dependency.symbol->name))
      names.push_back(dependency.symbol->qualifiedName());
  }
  for (const MovedField& field : fields) {
    if (!contains(namedFields, field.symbol->name)) names.push_back(field.symbol->qualifiedName());
  }
  return names;
}

bool MoveGroup::isRefined() const {
  return !dependencies.empty() || anyOf(moves, [](const Move& move) {
    return move.asked.isHelper || !move.passedValues().empty() ||
           !move.decided.equivalents.empty() || !move.decided.route.tail.empty() ||
           move.decided.route.kind == RouteKind::Holder;
  });
}

}  // namespace rehome
