#include "static_checks/move/companions.h"

#include "index/syntax/directives.h"
#include "static_checks/filter.h"
#include "static_checks/move/equivalents.h"
#include "static_checks/move/receivers.h"
#include "static_checks/questions.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

bool isWithin(const std::vector<Stretch>& stretches, const std::string& file, Offset offset) {
  return anyOf(stretches,
               [&](const Stretch& one) { return one.span.contains(offset) && one.file == file; });
}

class FollowerSearch {
 public:
  FollowerSearch(const MoveGroup& group, const std::vector<SymbolId>& barred,
                 const MoveOptions& options, const Evidence& evidence)
      : group_(group),
        barred_(barred),
        options_(options),
        evidence_(evidence),
        facts_(evidence.facts) {
    for (const Move& move : group.moves) {
      if (!isAsked(move)) continue;
      for (const FunctionFacts* part : facts_.declarationsOf(move.method->id))
        moved_.push_back({part->file, move.keepsForwarder() ? part->body : part->extent});
      for (const FunctionFacts* part : move.parts()) follow(*part, move);
    }
    for (const MovedField& field : group.fields) {
      moved_.push_back({field.symbol->file, field.declaration->extent});
      follow(*field.declaration, group.moves.front());
    }
  }

  const Followers& found() const { return found_; }

  /// Those that were reached, but have to stay.
  std::vector<SymbolId> misfits() const {
    std::vector<SymbolId> ids;
    for (const SymbolId helper : found_.helpers) {
      if (isUsedElsewhere(facts_.symbol(helper))) ids.push_back(helper);
    }
    for (const Companion& companion : found_.companions) {
      if (isUsedElsewhere(companion) || !canTravel(companion)) ids.push_back(companion.symbol->id);
    }
    return ids;
  }

 private:
  static bool isAsked(const Move& move) { return !move.isHelper && move.isSettled; }

  void follow(const FunctionFacts& code, const Move& leader) {
    for (const Use& use : code.uses) {
      if (use.symbol == 0 || leader.receiverAt(use) != nullptr) continue;
      const Symbol& used = outermostOf(facts_.symbol(use.symbol), leader);
      const bool isKnown =
          contains(barred_, used.id) || contains(found_.helpers, used.id) ||
          anyOf(found_.companions, [&](const Companion& one) { return one.holds(used); }) ||
          anyOf(group_.moves,
                [&](const Move& one) { return isAsked(one) && one.method->id == used.id; }) ||
          anyOf(options_.mappings, [&](const Mapping& one) { return one.from == used.name; });
      const bool isHosts = used.parent == leader.host->id && used.access == Access::Private;
      const bool isFiles = used.parent == 0 && isCppSource(used.file) && used.file == code.file;
      if (isKnown || used.id == leader.host->id || used.id == leader.target->id) continue;
      if (isHosts && used.isFunction()) {
        addHelper(used, leader);
      } else if (isHosts || isFiles) {
        addCompanion(used, leader);
      }
    }
  }

  /// The declaration around the symbol that stands directly in the host, or in a namespace.
  const Symbol& outermostOf(const Symbol& symbol, const Move& leader) const {
    if (symbol.kind == SymbolKind::Enumerator) {
      for (const FunctionFacts* code : facts_.functions()) {
        if (code->extent.contains(symbol.offset) && code->file == symbol.file &&
            facts_.symbol(code->symbol).kind == SymbolKind::Enum)
          return outermostOf(facts_.symbol(code->symbol), leader);
      }
    }
    return symbol.parent == 0 || symbol.parent == leader.host->id
               ? symbol
               : outermostOf(facts_.symbol(symbol.parent), leader);
  }

  void addHelper(const Symbol& method, const Move& leader) {
    // An accessor stays with its field, and one that leads to the target is seen through.
    const bool isAccessor =
        method.returnsField != 0 ||
        (!options_.literal && forwardedTo(method, leader.route, evidence_) != 0) ||
        leadsToReceiver(method, leader.route, evidence_);
    if (isAccessor || whyImmovable(method, evidence_) || facts_.definitionOf(method.id) == nullptr)
      return;
    found_.helpers.push_back(method.id);
    for (const FunctionFacts* part : facts_.declarationsOf(method.id)) {
      moved_.push_back({part->file, part->extent});
      follow(*part, leader);
    }
  }

  void addCompanion(const Symbol& symbol, const Move& leader) {
    const auto& declarations = facts_.declarationsOf(symbol.id);
    Companion companion{&symbol};
    if (const ClassFacts* type = facts_.classFacts(symbol.id)) {
      companion.extent = type->extent;
    } else if (!declarations.empty() && isCarriedKind(symbol)) {
      for (const FunctionFacts* one : declarations) {
        if (one->file == symbol.file && one->nameOffset == symbol.offset) {
          companion.extent = one->extent;
        } else if (symbol.traits.isStatic && companion.definition == nullptr) {
          companion.definition = one;
        } else {
          return;
        }
      }
    }
    const ClassFacts* owner = facts_.classFacts(symbol.parent);
    const bool standsInOwner = owner != nullptr && owner->extent.contains(companion.extent) &&
                               facts_.symbol(symbol.parent).file == symbol.file;
    if (companion.extent.empty() || (companion.isMember() && !standsInOwner)) return;
    found_.companions.push_back(companion);
    moved_.push_back({symbol.file, companion.extent});
    if (const FunctionFacts* outside = companion.definition)
      moved_.push_back({outside->file, outside->extent});
    for (const FunctionFacts* code : companion.code(facts_)) follow(*code, leader);
  }

  bool isCarriedKind(const Symbol& symbol) const {
    switch (symbol.kind) {
      case SymbolKind::Enum:
      case SymbolKind::Alias: return true;
      case SymbolKind::Function: return symbol.traits.isInternal;
      case SymbolKind::Variable:
        return (symbol.parent != 0 || symbol.traits.isInternal) && keepsItsTurn(symbol);
      default: return false;
    }
  }

  /// A variable is initialised at compile time, or by a definition that stays where it is.
  bool keepsItsTurn(const Symbol& variable) const {
    const auto& declarations = facts_.declarationsOf(variable.id);
    const auto tokens =
        evidence_.text(declarations.front()->file).tokensIn(declarations.front()->extent);
    const bool isLiteral = variable.type.isScalar && declarations.front()->uses.empty() &&
                           !contains(tokens, "(") && !contains(tokens, "new");
    return variable.traits.isStateless || isLiteral || contains(tokens, "constexpr") ||
           (variable.parent != 0 && declarations.size() == 2);
  }

  bool isUsedElsewhere(const Symbol& symbol) const {
    return unseenUseOf(symbol, symbol.name, moved_, evidence_) ||
           anyOf(facts_.referencesTo(symbol.id), [&](const Reference& one) {
             return !isWithin(moved_, one.from->file, one.use->name.begin);
           });
  }

  bool isUsedElsewhere(const Companion& companion) const {
    const Symbol& symbol = *companion.symbol;
    if (isUsedElsewhere(symbol)) return true;
    const auto isEnumerator = [&](const Use& use) {
      const Symbol& used = facts_.symbol(use.symbol);
      return used.kind == SymbolKind::Enumerator && companion.holds(used);
    };
    return symbol.kind == SymbolKind::Enum &&
           (anyOf(evidence_.text(symbol.file).tokensIn(companion.extent),
                  [&](const Token& token) {
                    return isOneOf((&token)[-1].text, {"{", ","}) && token.isName() &&
                           unseenUseOf(symbol, token.text, moved_, evidence_);
                  }) ||
            anyOf(facts_.functions(), [&](const FunctionFacts* code) {
              return anyOf(code->uses, [&](const Use& use) {
                return !isWithin(moved_, code->file, use.name.begin) && isEnumerator(use);
              });
            }));
  }

  /// Its text is copied as it is, so that must be all of it, and must not depend on its place.
  bool canTravel(const Companion& companion) const {
    const Symbol& symbol = *companion.symbol;
    const SourceText& text = evidence_.text(symbol.file);
    const auto directives = directivesOf(text);
    const int depth = companion.isMember()
                          ? conditionalDepthAt(directives, facts_.symbol(symbol.parent).offset)
                          : 0;
    const bool endsPlainly = symbol.isFunction() || text.tokenAt(companion.extent.end) == ";";
    const auto isBound = [](const Token& token) {
      return token.inDirective || namesItsPlace(token.text);
    };
    if (!endsPlainly || conditionalDepthAt(directives, symbol.offset) != depth ||
        text.tokenBefore(symbol.offset) == "," || anyOf(text.tokensIn(companion.extent), isBound) ||
        anyOf(facts_.file(symbol.file)->macros, [&](const MacroUse& macro) {
          return macro.describesPlace && companion.extent.contains(macro.span);
        }))
      return false;
    if (symbol.kind != SymbolKind::Variable && !symbol.isFunction() && typesAreNamed())
      return false;
    for (const FunctionFacts* code : facts_.functions()) {
      const bool isInside =
          code->file == symbol.file && companion.extent.contains(code->extent.begin);
      if (!isInside && symbol.kind == SymbolKind::Class && facts_.isInside(code->owner, symbol.id))
        return false;
      if (isInside &&
          anyOf(code->uses, [&](const Use& use) { return isLeftBehind(use, companion); }))
        return false;
    }
    return true;
  }

  /// typeid would tell a type's new name.
  bool typesAreNamed() const {
    return anyOf(moved_, [&](const Stretch& one) {
      return contains(evidence_.text(one.file).tokensIn(one.span), "typeid");
    });
  }

  bool isLeftBehind(const Use& use, const Companion& user) const {
    const Symbol& used = facts_.symbol(use.symbol);
    const bool isMovedMethod =
        contains(found_.helpers, used.id) ||
        anyOf(group_.moves, [&](const Move& one) { return one.method->id == used.id; });
    const bool comesAlong =
        anyOf(found_.companions, [&](const Companion& one) { return one.holds(used); });
    return isMovedMethod || (user.isMember() && used.parent == user.symbol->parent && !comesAlong);
  }

  const MoveGroup& group_;
  const std::vector<SymbolId>& barred_;
  const MoveOptions& options_;
  const Evidence& evidence_;
  const FactBase& facts_;
  Followers found_;
  std::vector<Stretch> moved_;
};

}  // namespace

std::optional<Stretch> unseenUseOf(const Symbol& symbol, std::string_view name,
                                   const std::vector<Stretch>& moved, const Evidence& evidence) {
  for (const std::string& file : evidence.catalogue.skipped()) {
    if (evidence.sources.lineMentioning(file, std::string(name)) != 0) return Stretch{file, {}};
  }
  for (const CatalogueFile* file : evidence.catalogue.filesMentioning(name)) {
    if (!evidence.graph.reaches(file->path, symbol.file) || !mayHaveAccess(*file, symbol, evidence))
      continue;
    const auto spots = evidence.facts.blindSpots(file->path);
    for (const Token& token : evidence.text(file->path).tokens()) {
      const bool isOwn = file->path == symbol.file && token.offset == symbol.offset;
      if (token != name || isOwn || isWithin(moved, file->path, token.offset)) continue;
      const bool isRead = anyOf(evidence.facts.functions(), [&](const FunctionFacts* code) {
        return code->extent.contains(token.offset) && code->file == file->path;
      });
      if (!isRead || anyOf(spots, [&](const BlindSpot& one) { return one.offset == token.offset; }))
        return Stretch{file->path, token.span()};
    }
  }
  return std::nullopt;
}

Followers followersOf(const MoveGroup& group, std::vector<SymbolId> barred,
                      const MoveOptions& options, const Evidence& evidence) {
  while (true) {
    const FollowerSearch search(group, barred, options, evidence);
    const auto misfits = search.misfits();
    if (misfits.empty()) return search.found();
    append(barred, misfits);
  }
}

}  // namespace rehome
