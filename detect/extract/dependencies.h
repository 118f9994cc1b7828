// The variables, types, namespaces and words that a function depends on, in the order of its text.
#pragma once

#include <array>
#include <map>
#include <span>
#include <vector>

#include "static_checks/extract/fragment.h"

namespace rehome {

enum class EntityKind : std::uint8_t { Variable, Type, Namespace, Word, Field };
constexpr std::size_t kEntityKinds = 5;

/// One occurrence of something that the function depends on.
struct EntityUse {
  Offset offset = 0;
  std::uint32_t entity = 0;
};

/// Something that the function depends on, and where it occurs.
struct Entity {
  EntityKind sort{};
  LocalId local = kNoLocal;
  std::uint32_t occurrences = 0;
  Offset first = Offset(-1);
  Offset last = 0;
};

class Dependencies {
 public:
  Dependencies(const FunctionBody& body, const Evidence& evidence);

  std::span<const EntityUse> in(Span span) const;

  std::vector<Entity> entities;
  std::array<int, kEntityKinds> distinct{};

 private:
  void add(EntityKind sort, Hash key, Offset offset, LocalId local = kNoLocal);
  void addScope(std::string_view scope, Offset offset);
  void addType(SymbolId id, Offset offset);
  void addSymbol(const Symbol& symbol, Offset offset);

  const Evidence& evidence_;
  Span inside_;
  std::map<std::pair<EntityKind, Hash>, std::uint32_t> ids_;
  std::vector<EntityUse> occurrences_;
};

}  // namespace rehome
