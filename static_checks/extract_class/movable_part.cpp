#include <vector>

#include "static_checks/extract_class/extract_class.h"
#include "support/collections.h"

namespace rehome {
namespace {

/// A helper's obstacle is that of the methods which bring it along.
bool isInTheWay(const Move& move, const MoveGroup& group) {
  const auto isRefusedHelper = [&](const Use& use) {
    return anyOf(group.moves, [&](const Move& other) {
      return other.asked.isHelper && other.asked.method->id == use.symbol &&
             !other.verdict.refusals.empty();
    });
  };
  return !move.verdict.refusals.empty() ||
         (move.found.definition != nullptr && anyOf(move.found.definition->uses, isRefusedHelper));
}

/// Fields go first, since a method may be refused only for their sake. False if nothing can go.
bool dropObstacles(ClassRequest& request, const ExtractedClass& refused) {
  std::vector<std::string>& fields = request.options.fields;
  if (std::erase_if(fields, [&](const auto& one) { return refused.stayingFields.contains(one); }) >
      0)
    return true;
  const auto concernsAllFields = [](const Refusal& one) {
    return one.code == RefusalCode::FieldStays;
  };
  if (!fields.empty() && anyOf(refused.group.refusals(), concernsAllFields)) {
    fields.clear();
    return true;
  }
  return std::erase_if(request.methods, [&](SymbolId id) {
           return anyOf(refused.group.moves, [&](const Move& move) {
             return move.asked.method != nullptr && move.asked.method->id == id &&
                    isInTheWay(move, refused.group);
           });
         }) > 0;
}

/// A method that would take the host as a parameter belongs with the members that stay.
bool dropStragglers(ClassRequest& request, const ExtractedClass& extracted) {
  const auto needsHost = [&](SymbolId id) {
    return extracted.group.moves.front().moveOf(id)->passesHost();
  };
  if (std::erase_if(request.methods, needsHost) > 0) return true;
  return std::erase_if(request.options.fields, [&](const std::string& name) {
           return anyOf(extracted.group.fields, [&](const MovedField& field) {
             return field.symbol->name == name && field.movedUses.empty();
           });
         }) > 0;
}

}  // namespace

std::optional<ClassRequest> movablePartOf(ClassRequest request, const Evidence& evidence) {
  const auto size = [&] { return request.methods.size() + request.options.fields.size(); };
  for (const std::size_t whole = size(); request.methods.size() >= 2 && 2 * size() > whole;) {
    const ExtractedClass extracted = checkClassExtraction(request, evidence);
    if (!extracted.group.refusals().empty()) {
      if (!dropObstacles(request, extracted)) break;
    } else if (size() == whole || !dropStragglers(request, extracted)) {
      // A request that names no field has some chosen for it.
      for (const MovedField& field : extracted.group.fields) {
        if (!contains(request.options.fields, field.symbol->name))
          request.options.fields.push_back(field.symbol->name);
      }
      return request;
    }
  }
  return std::nullopt;
}

}  // namespace rehome
