// What moved text needs of the source that it leaves: helpers, types, constants and macros.
#include <fmt/core.h>
#include <map>
#include <set>
#include <utility>
#include "index/syntax/declaration_parts.h"
#include "index/syntax/declarations.h"
#include "index/syntax/directives.h"
#include "index/syntax/expressions.h"
#include "static_checks/move/to_file/to_file.h"
#include "static_checks/move/to_file/variables.h"
#include "static_checks/new_files.h"
#include "support/collections.h"

namespace rehome {
namespace {

/// One thing that only its own source can see, with all its declarations.
struct LocalEntity {
  std::vector<Passage> passages;
  std::vector<Offset> uses;
  std::string file;  ///< Where it goes; empty while no moved text is known to need it.
  bool isAsked = false;
};

class HelperSearch {
 public:
  HelperSearch(std::string origin, FileMove& move, const Evidence& evidence)
      : origin_(std::move(origin)),
        move_(move),
        evidence_(evidence),
        facts_(evidence.facts),
        text_(evidence.text(origin_)) {
    findEntities();
    findUses();
    findUnnamedUses();
  }

  /// An entity's file follows from its users' files, and they may be entities too.
  void run() {
    for (bool changed = true; std::exchange(changed, false);) {
      for (auto& [key, entity] : entities_) {
        const std::string file = entity.isAsked ? entity.file : fileForUsersOf(entity);
        changed |= std::exchange(entity.file, file) != file;
      }
    }
    for (const auto& [key, entity] : entities_) {
      if (entity.file.empty()) continue;
      checkUsersOf(entity);
      for (const Passage& passage : entity.passages) {
        if (!entity.isAsked && fileOf(passage, entity) != origin_)
          deliveryTo(entity.file, origin_, move_, evidence_).passages.push_back(passage);
      }
    }
  }

 private:
  void findEntities() {
    for (const ClassFacts* known : facts_.classes()) {
      const Symbol& symbol = facts_.symbol(known->symbol);
      if (symbol.file == origin_ && &ownerOf(symbol) == &symbol)
        add(symbol.id, {&symbol, nullptr, {origin_, known->extent}, symbol.name});
    }
    for (const FunctionFacts* code : facts_.functions()) {
      const Symbol& symbol = facts_.symbol(code->symbol);
      const Symbol& owner = ownerOf(symbol);
      const bool isSeenOnlyHere =
          owner.file == origin_ ||
          (code->traits.isDefinition && (code->traits.isInline || symbol.traits.isTemplate));
      if (code->file == origin_ && !code->traits.isInClass && isSeenOnlyHere &&
          symbol.kind != SymbolKind::Other && symbol.id != 0)
        add(owner.id, {&symbol, code, {origin_, code->extent}, symbol.name});
    }
    for (const Directive& line : directivesOf(text_)) {
      const std::string name(line.word(2));
      if (isOneOf(line.name(), {"define", "undef"}))
        add(hashOf(name), {&facts_.symbol(0), nullptr, {origin_, line.span()}, name});
    }
  }

  /// The outermost class around the symbol that this source defines; else the symbol.
  const Symbol& ownerOf(const Symbol& symbol) const {
    const Symbol& parent = facts_.symbol(symbol.parent);
    return parent.file == origin_ ? ownerOf(parent) : symbol;
  }

  void add(Hash key, Passage passage) {
    LocalEntity& entity = entities_[key];
    if (const std::string asked = askedFileAt(passage.extent.span.begin); !asked.empty()) {
      if (passage.symbol->id != key) return;
      entity.isAsked = true;
      entity.file = asked;
    }
    passage.isHelper = true;
    entity.passages.push_back(std::move(passage));
  }

  void findUses() {
    std::map<std::string_view, std::vector<LocalEntity*>> byName;
    for (auto& [key, entity] : entities_) {
      for (const Passage& passage : entity.passages) {
        if (passage.symbol->parent == 0) byName[passage.name].push_back(&entity);
        if (passage.symbol->kind != SymbolKind::Enum) continue;
        for (const std::string_view name : enumeratorNamesIn(text_.tokensIn(passage.extent.span)))
          byName[name].push_back(&entity);
      }
    }
    const auto addByName = [&](Offset offset) {
      for (LocalEntity* entity : valueAt(byName, text_.tokenAt(offset).text))
        entity->uses.push_back(offset);
    };
    for (const FunctionFacts* code : facts_.functions()) {
      for (const Use& use :
           code->file == origin_ ? std::span(code->uses) : std::span<const Use>()) {
        const Symbol& used = facts_.symbol(use.symbol);
        if (LocalEntity* entity = lookUp(entities_, ownerOf(used).id))
          entity->uses.push_back(use.name.begin);
        if (used.kind == SymbolKind::Enumerator && used.file == origin_) {
          for (LocalEntity* entity : valueAt(byName, used.name))
            entity->uses.push_back(use.name.begin);
        }
      }
    }
    for (const MacroUse& macro : facts_.file(origin_)->macros) addByName(macro.span.begin);
    for (const BlindSpot& spot : facts_.blindSpots(origin_)) {
      if (!followsMemberAccess(text_, text_.indexAt(spot.offset))) addByName(spot.offset);
    }
    for (const Token& token : text_.tokens()) {
      if (token.inDirective) addByName(token.offset);
    }
  }

  /// The uses that need a definition without naming it.
  void findUnnamedUses() {
    for (auto& [key, entity] : entities_) {
      const Symbol& symbol = *entity.passages.front().symbol;
      if (symbol.traits.isTemplate) addInstantiationsOf(symbol, entity);
    }
    const auto addUse = [&](const Symbol& holder, Offset offset) {
      if (LocalEntity* entity = lookUp(entities_, ownerOf(facts_.symbol(holder.type.classId)).id))
        entity->uses.push_back(offset);
    };
    for (const FunctionFacts* code : facts_.functions()) {
      if (code->file != origin_) continue;
      for (const Use& use : code->uses) {
        if (text_.tokenBefore(use.begin) == "delete") addUse(facts_.symbol(use.symbol), use.begin);
      }
      // Either of these may destroy what a smart pointer among the fields holds.
      const SymbolKind kind = facts_.symbol(code->symbol).kind;
      const ClassFacts* owner = facts_.classFacts(code->owner);
      if (owner == nullptr || (kind != SymbolKind::Constructor && kind != SymbolKind::Destructor))
        continue;
      for (const SymbolId id : owner->members) {
        const Symbol& field = facts_.symbol(id);
        if (field.kind == SymbolKind::Field && field.type.holding == Holding::SmartPointer)
          addUse(field, code->nameOffset);
      }
    }
  }

  /// `template struct Pool<long>;` needs all members of Pool, and any other mention its virtual
  /// ones.
  void addInstantiationsOf(const Symbol& pattern, LocalEntity& entity) const {
    const std::string& owner = facts_.symbol(pattern.parent).name;
    bool isExplicit = false;
    for (const Token& token : text_.tokens()) {
      if (token == ";" || token == "{") isExplicit = false;
      isExplicit |= token == "template" && text_.tokenAt(token.end()) != "<" &&
                    !isMemberOrQualifiedAt(text_, text_.indexAt(token.offset));
      if ((isExplicit || pattern.traits.isVirtual) && (token == pattern.name || token == owner))
        entity.uses.push_back(token.offset);
    }
  }

  std::string askedFileAt(Offset offset) const {
    for (const Delivery& delivery : move_.deliveries) {
      for (const Passage& passage : delivery.passages) {
        if (!passage.isHelper && passage.extent.contains({origin_, offset})) return delivery.file;
      }
    }
    return "";
  }

  /// A class that goes to a header leaves the definitions of its members in the source, unless they
  /// stand in an unnamed namespace there.
  const std::string& fileOf(const Passage& passage, const LocalEntity& entity) const {
    const bool canStay = passage.code != nullptr && passage.code->owner != 0 &&
                         !passage.code->traits.isInline && !passage.symbol->traits.isTemplate &&
                         (passage.symbol->kind == SymbolKind::Variable ||
                          !isInUnnamedNamespace(passage.extent.span.begin));
    return entity.file.empty() || (canStay && isHeader(entity.file)) ? origin_ : entity.file;
  }

  bool isInUnnamedNamespace(Offset offset) const {
    return anyOf(facts_.file(origin_)->namespaces, [&](const NamespaceBlock& block) {
      return block.extent.contains(offset) &&
             isAnonymousNamespaceAt(text_, text_.indexAt(block.extent.begin));
    });
  }

  /// The files in which the entity's users will stand.
  std::map<std::string, Offset> usersOf(const LocalEntity& entity) const {
    std::map<std::string, Offset> users;
    for (const Offset use : entity.uses) {
      std::string file = askedFileAt(use);
      bool isOwn = false;
      for (const auto& [key, other] : entities_) {
        for (const Passage& passage : other.passages) {
          if (!file.empty() || !passage.extent.span.contains(use)) continue;
          file = fileOf(passage, other);
          isOwn = &other == &entity;
        }
      }
      if (!isOwn) users.emplace(file.empty() ? origin_ : file, use);
    }
    return users;
  }

  std::string fileForUsersOf(const LocalEntity& entity) const {
    const auto users = usersOf(entity);
    if (users.empty() || (users.size() == 1 && users.contains(origin_))) return entity.file;
    for (const auto& [file, use] : users) {
      if (isHeader(file) && file != sharedHeader()) return file;
    }
    return users.size() == 1 ? users.begin()->first : sharedHeader();
  }

  const std::string& sharedHeader() const {
    if (sharedHeader_.empty())
      sharedHeader_ = headerPathFor(std::string(stemOf(origin_)) + "_internal", origin_, evidence_);
    return sharedHeader_;
  }

  void checkUsersOf(const LocalEntity& entity) {
    const Passage& first = entity.passages.front();
    const auto refuse = [&](RefusalCode code, Offset offset, const std::string& cause) {
      addOnce(move_.refusals, refusalAt(code, {origin_, offset}, evidence_.sources, cause));
    };
    for (const auto& [file, use] : usersOf(entity)) {
      if (file != entity.file && !isHeader(entity.file))
        refuse(RefusalCode::LeftBehind, use,
               fmt::format("this code needs `{}`, which it could not see in {}", first.name,
                           entity.file));
      if (file == origin_ && first.symbol->kind == SymbolKind::Variable &&
          hasState(*first.symbol, evidence_))
        refuse(
            RefusalCode::LeftBehind, use,
            fmt::format("this code shares the variable `{}` with the code that moves", first.name));
    }
    const auto isOtherFile = [&](const CatalogueFile* user) { return user->path != origin_; };
    const bool isExternal = first.code != nullptr && !first.symbol->traits.isInternal &&
                            first.symbol->file == origin_ &&
                            facts_.definitionOf(first.symbol->id) != nullptr;
    if (isExternal && !entity.isAsked && isHeader(entity.file) &&
        anyOf(evidence_.catalogue.filesMentioning(first.name), isOtherFile))
      refuse(RefusalCode::Unreachable, first.extent.span.begin,
             fmt::format("the moved code needs `{}`, which no header declares", first.name));
  }

  std::string origin_;
  FileMove& move_;
  const Evidence& evidence_;
  const FactBase& facts_;
  const SourceText& text_;
  std::map<Hash, LocalEntity> entities_;
  mutable std::string sharedHeader_;
};

}  // namespace

void addHelpers(FileMove& move, const Evidence& evidence) {
  std::set<std::string> origins;
  for (const Delivery& delivery : move.deliveries) {
    for (const Passage& passage : delivery.passages) origins.insert(passage.extent.file);
  }
  for (const std::string& origin : origins) {
    if (isCppSource(origin)) HelperSearch(origin, move, evidence).run();
  }
}

}  // namespace rehome
