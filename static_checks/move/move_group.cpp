#include "static_checks/move/move_group.h"

#include "support/collections.h"

namespace rehome {
namespace {

template <class Item>
std::vector<Item> distinctIn(const std::vector<Move>& moves, std::vector<Item> Move::* items) {
  std::vector<Item> all;
  for (const Move& move : moves) {
    for (const Item& item : move.*items) {
      if (!contains(all, item)) all.push_back(item);
    }
  }
  return all;
}

}  // namespace

std::vector<const FunctionFacts*> Companion::code(const FactBase& facts) const {
  std::vector<const FunctionFacts*> inside;
  for (const FunctionFacts* function : facts.functions()) {
    if (extent.contains(function->extent.begin) && function->file == symbol->file)
      inside.push_back(function);
  }
  return inside;
}

MoveGroup MoveGroup::refusedFor(const Refusal& refusal) {
  MoveGroup group{.moves = {Move()}};
  group.refuse(refusal);
  return group;
}

void MoveGroup::refuse(const Refusal& refusal) {
  moves.front().refuse(refusal.code, refusal.file, refusal.line, refusal.subject);
}

const Route& MoveGroup::route() const { return moves.front().route; }

std::vector<Place> MoveGroup::bodies() const {
  std::vector<Place> places;
  places.reserve(moves.size());
  for (const Move& move : moves)
    places.push_back({move.definition->file, move.definition->body.begin});
  return places;
}

bool MoveGroup::hasRoutes() const {
  return allOf(moves, [](const Move& move) { return move.isSettled; });
}

Refusals MoveGroup::refusals() const { return distinctIn(moves, &Move::refusals); }

std::vector<std::string> MoveGroup::assumptions() const {
  return distinctIn(moves, &Move::assumptions);
}

std::vector<FlagOffer> MoveGroup::offers() const { return distinctIn(moves, &Move::offers); }

std::vector<std::string> MoveGroup::takenAlong() const {
  std::vector<std::string> names;
  for (const Move& move : moves) {
    if (move.isHelper) names.push_back(move.method->qualifiedName());
  }
  for (const Companion& companion : companions) {
    if (companion.isMember()) names.push_back(companion.symbol->qualifiedName());
  }
  for (const MovedField& field : fields) names.push_back(field.symbol->qualifiedName());
  return names;
}

bool MoveGroup::isRefined() const {
  return !companions.empty() || anyOf(moves, [](const Move& move) {
    return move.isHelper || !move.passedValues().empty() || !move.equivalents.empty() ||
           !move.route.tail.empty() || move.route.kind == RouteKind::Holder;
  });
}

}  // namespace rehome
