#include "static_checks/move/dependencies.h"

#include "index/project/unparsed_files.h"
#include "index/syntax/declaration_parts.h"
#include "index/syntax/directives.h"
#include "index/syntax/macros.h"
#include "static_checks/filter.h"
#include "static_checks/move/equivalents.h"
#include "static_checks/move/moved_fields.h"
#include "static_checks/move/receivers.h"
#include "static_checks/questions.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

bool isWithin(const std::vector<Region>& regions, const std::string& file, Offset offset) {
  return anyOf(regions,
               [&](const Region& one) { return one.span.contains(offset) && one.file == file; });
}

class DependencySearch {
 public:
  DependencySearch(const MoveGroup& group, const std::set<SymbolId>& staying,
                   const MoveOptions& options, const Evidence& evidence)
      : group_(group),
        staying_(staying),
        options_(options),
        evidence_(evidence),
        facts_(evidence.facts) {
    for (const Move& move : group.moves) {
      if (!isAsked(move)) continue;
      for (const FunctionFacts* part : facts_.declarationsOf(move.asked.method->id))
        moved_.push_back({part->file, move.keepsForwarder() ? part->body : part->extent});
      for (const FunctionFacts* part : move.parts()) addUsesOf(*part, move);
    }
    for (const MovedField& field : group.fields) {
      moved_.push_back({field.symbol->file, field.declaration->extent});
      addUsesOf(*field.declaration, group.moves.front());
      if (group.createsTarget) addInitialisersOf(*field.symbol);
    }
    for (const std::string& name : options.staticFields) {
      const Move& first = group.moves.front();
      for (const Symbol* field : membersNamed(first.asked.host->id, name, facts_)) {
        if (!staying_.contains(field->id) && !isFound(*field)) addDeclaration(*field, first);
      }
    }
  }

  const GroupDependencies& found() const { return found_; }

  /// The dependencies that were found, but that other code uses too or that cannot be copied.
  std::vector<SymbolId> immovable() const {
    std::vector<SymbolId> ids;
    for (const SymbolId helper : found_.helpers) {
      if (isUsedElsewhere(facts_.symbol(helper))) ids.push_back(helper);
    }
    for (const MovedDependency& dependency : found_.declarations) {
      if (isUsedElsewhere(dependency) || !canBeCopied(dependency))
        ids.push_back(dependency.symbol->id);
    }
    return ids;
  }

 private:
  static bool isAsked(const Move& move) { return !move.asked.isHelper && move.decided.hasRoute; }

  bool isFound(const Symbol& symbol) const {
    return anyOf(found_.declarations,
                 [&](const MovedDependency& one) { return one.holds(symbol); });
  }

  /// A new class's constructor takes them over, and so needs the host's constants in them.
  void addInitialisersOf(const Symbol& field) {
    for (const Reference& reference : facts_.referencesTo(field.id)) {
      const auto initialiser = initialiserAt(reference, evidence_);
      if (!initialiser) continue;
      FunctionFacts members;
      for (const Use* use : initialiser->uses()) {
        if (facts_.symbol(use->symbol).parent != 0) members.uses.push_back(*use);
      }
      moved_.push_back({reference.from->file, initialiser->whole});
      addUsesOf(members, group_.moves.front());
    }
  }

  void addUsesOf(const FunctionFacts& code, const Move& move) {
    for (const Use& use : code.uses) {
      if (use.symbol == 0 || move.receiverAt(use) != nullptr) continue;
      const Symbol& used = outermostOf(facts_.symbol(use.symbol), move);
      const bool isKnown =
          staying_.contains(used.id) || contains(found_.helpers, used.id) || isFound(used) ||
          anyOf(group_.moves,
                [&](const Move& one) { return isAsked(one) && one.asked.method->id == used.id; }) ||
          anyOf(options_.mappings, [&](const Mapping& one) { return one.from == used.name; });
      const bool isPrivateMember =
          used.parent == move.asked.host->id && used.access == Access::Private;
      const bool isFileLocal = used.parent == 0 && isCppSource(used.file) && used.file == code.file;
      if (isPrivateMember && move.asked.host->traits.isTemplate && !used.isFunction()) continue;
      if (isKnown || used.id == move.asked.host->id || used.id == move.asked.target->id) continue;
      if (isPrivateMember && used.isFunction()) {
        addHelper(used, move);
      } else if (isPrivateMember || isFileLocal) {
        addDeclaration(used, move);
      }
    }
  }

  /// The declaration around the symbol that stands directly in the host, or in a namespace.
  const Symbol& outermostOf(const Symbol& symbol, const Move& move) const {
    if (symbol.kind == SymbolKind::Enumerator) {
      for (const FunctionFacts* code : facts_.functions()) {
        if (code->extent.contains(symbol.offset) && code->file == symbol.file &&
            facts_.symbol(code->symbol).kind == SymbolKind::Enum)
          return outermostOf(facts_.symbol(code->symbol), move);
      }
    }
    return symbol.parent == 0 || symbol.parent == move.asked.host->id
               ? symbol
               : outermostOf(facts_.symbol(symbol.parent), move);
  }

  void addHelper(const Symbol& method, const Move& move) {
    // An accessor stays with its field. Calls of one that leads to the target are replaced instead.
    const bool isAccessor =
        method.returnsField != 0 ||
        (!options_.directOnly && forwardedTo(method, move.decided.route, evidence_) != 0) ||
        leadsToReceiver(method, move.decided.route, evidence_);
    if (isAccessor || whyImmovable(method, evidence_) || facts_.definitionOf(method.id) == nullptr)
      return;
    found_.helpers.push_back(method.id);
    for (const FunctionFacts* part : facts_.declarationsOf(method.id)) {
      moved_.push_back({part->file, part->extent});
      addUsesOf(*part, move);
    }
  }

  void addDeclaration(const Symbol& symbol, const Move& move) {
    const auto& declarations = facts_.declarationsOf(symbol.id);
    MovedDependency dependency{&symbol};
    if (const ClassFacts* type = facts_.classFacts(symbol.id)) {
      dependency.extent = type->extent;
    } else if (!declarations.empty() && isCarriedKind(symbol)) {
      for (const FunctionFacts* one : declarations) {
        if (one->file == symbol.file && one->nameOffset == symbol.offset) {
          dependency.extent = one->extent;
        } else if (symbol.traits.isStatic && dependency.definition == nullptr &&
                   !move.isToNamespace()) {
          dependency.definition = one;
        } else {
          return;
        }
      }
    }
    const ClassFacts* owner = facts_.classFacts(symbol.parent);
    const bool standsInOwner = owner != nullptr && owner->extent.contains(dependency.extent) &&
                               facts_.symbol(symbol.parent).file == symbol.file;
    if (dependency.extent.empty() || (dependency.isMember() && !standsInOwner)) return;
    found_.declarations.push_back(dependency);
    moved_.push_back({symbol.file, dependency.extent});
    if (const FunctionFacts* outside = dependency.definition)
      moved_.push_back({outside->file, outside->extent});
    for (const FunctionFacts* code : dependency.code(facts_)) addUsesOf(*code, move);
  }

  bool isCarriedKind(const Symbol& symbol) const {
    switch (symbol.kind) {
      case SymbolKind::Enum:
      case SymbolKind::Alias: return true;
      case SymbolKind::Function: return symbol.traits.isInternal;
      case SymbolKind::Variable:
        return (symbol.parent != 0 || symbol.traits.isInternal) && keepsInitialisationOrder(symbol);
      default: return false;
    }
  }

  /// True if the variable is initialised at compile time, or by a definition that stays where it
  /// is.
  bool keepsInitialisationOrder(const Symbol& variable) const {
    const auto& declarations = facts_.declarationsOf(variable.id);
    const auto tokens =
        evidence_.text(declarations.front()->file).tokensIn(declarations.front()->extent);
    const bool isLiteral = variable.type.isScalar && declarations.front()->uses.empty() &&
                           !contains(tokens, "(") && !contains(tokens, "new");
    return variable.traits.isStateless || isLiteral || contains(tokens, "constexpr") ||
           (variable.parent != 0 && declarations.size() == 2);
  }

  bool isUsedElsewhere(const Symbol& symbol) const {
    const auto canFollow = [&](const Reference& one) {
      const CatalogueFile* file = evidence_.catalogue.file(one.from->file);
      return symbol.parent != 0 && contains(options_.staticFields, symbol.name) &&
             one.use->receiver == Receiver::None && one.use->role != Role::Import &&
             !one.use->traits.inMacroBody && file != nullptr && isEditable(file->role) &&
             !anyOf(macrosAround(file->path, one.use->name.begin, facts_),
                    [&](const MacroUse* macro) {
                      return macro->stringifies &&
                             !isDiagnosticMacro(facts_.symbol(macro->symbol).name);
                    });
    };
    return unseenUseOf(symbol, symbol.name, moved_, evidence_) ||
           anyOf(facts_.referencesTo(symbol.id), [&](const Reference& one) {
             return !isWithin(moved_, one.from->file, one.use->name.begin) && !canFollow(one);
           });
  }

  bool isUsedElsewhere(const MovedDependency& dependency) const {
    const Symbol& symbol = *dependency.symbol;
    if (isUsedElsewhere(symbol)) return true;
    const auto isEnumerator = [&](const Use& use) {
      const Symbol& used = facts_.symbol(use.symbol);
      return used.kind == SymbolKind::Enumerator && dependency.holds(used);
    };
    return symbol.kind == SymbolKind::Enum &&
           (anyOf(enumeratorNamesIn(evidence_.text(symbol.file).tokensIn(dependency.extent)),
                  [&](std::string_view name) {
                    return unseenUseOf(symbol, name, moved_, evidence_).has_value();
                  }) ||
            anyOf(facts_.functions(), [&](const FunctionFacts* code) {
              return anyOf(code->uses, [&](const Use& use) {
                return !isWithin(moved_, code->file, use.name.begin) && isEnumerator(use);
              });
            }));
  }

  /// The text is copied unchanged, so it must be one whole declaration that means the same
  /// anywhere.
  bool canBeCopied(const MovedDependency& dependency) const {
    const Symbol& symbol = *dependency.symbol;
    const SourceText& text = evidence_.text(symbol.file);
    const auto directives = directivesOf(text);
    const int depth = dependency.isMember()
                          ? conditionalDepthAt(directives, facts_.symbol(symbol.parent).offset)
                          : 0;
    const bool endsPlainly = symbol.isFunction() || text.tokenAt(dependency.extent.end) == ";";
    const auto isBound = [](const Token& token) {
      return token.inDirective || namesItsPlace(token.text);
    };
    if (!endsPlainly || conditionalDepthAt(directives, symbol.offset) != depth ||
        text.tokenBefore(symbol.offset) == "," ||
        anyOf(text.tokensIn(dependency.extent), isBound) ||
        anyOf(facts_.file(symbol.file)->macros, [&](const MacroUse& macro) {
          return macro.describesPlace && dependency.extent.contains(macro.span);
        }))
      return false;
    if (symbol.kind != SymbolKind::Variable && !symbol.isFunction() && usesTypeid()) return false;
    for (const FunctionFacts* code : facts_.functions()) {
      const bool isInside =
          code->file == symbol.file && dependency.extent.contains(code->extent.begin);
      if (!isInside && symbol.kind == SymbolKind::Class && facts_.isInside(code->owner, symbol.id))
        return false;
      if (isInside &&
          anyOf(code->uses, [&](const Use& use) { return isLeftBehind(use, dependency); }))
        return false;
    }
    return true;
  }

  /// `typeid(T).name()` would change if the type moved.
  bool usesTypeid() const {
    return anyOf(moved_, [&](const Region& one) {
      return contains(evidence_.text(one.file).tokensIn(one.span), "typeid");
    });
  }

  bool isLeftBehind(const Use& use, const MovedDependency& user) const {
    const Symbol& used = facts_.symbol(use.symbol);
    const bool isMovedMethod =
        contains(found_.helpers, used.id) ||
        anyOf(group_.moves, [&](const Move& one) { return one.asked.method->id == used.id; });
    return isMovedMethod ||
           (user.isMember() && used.parent == user.symbol->parent && !isFound(used));
  }

  const MoveGroup& group_;
  const std::set<SymbolId>& staying_;
  const MoveOptions& options_;
  const Evidence& evidence_;
  const FactBase& facts_;
  GroupDependencies found_;
  std::vector<Region> moved_;
};

}  // namespace

std::optional<Region> unseenUseOf(const Symbol& symbol, std::string_view name,
                                  const std::vector<Region>& moved, const Evidence& evidence) {
  if (const auto unparsed = unparsedMentionsOf(name, symbol.file, evidence.reach());
      !unparsed.empty())
    return Region{unparsed.front().file, {}};
  for (const CatalogueFile* file : evidence.catalogue.filesMentioning(name)) {
    if (!evidence.reach().mayInclude(file->path, symbol.file) ||
        !mayHaveAccess(*file, symbol, evidence))
      continue;
    const auto spots = evidence.facts.blindSpots(file->path);
    for (const Token& token : evidence.text(file->path).tokens()) {
      const bool isOwn = file->path == symbol.file && token.offset == symbol.offset;
      if (token != name || isOwn || isWithin(moved, file->path, token.offset) ||
          !mayHaveAccess(*file, symbol, evidence, token.offset))
        continue;
      const bool isRead = anyOf(evidence.facts.functions(), [&](const FunctionFacts* code) {
        return code->extent.contains(token.offset) && code->file == file->path;
      });
      if (!isRead || anyOf(spots, [&](const BlindSpot& one) { return one.offset == token.offset; }))
        return Region{file->path, token.span()};
    }
  }
  return std::nullopt;
}

GroupDependencies dependenciesOfGroup(const MoveGroup& group, std::set<SymbolId> staying,
                                      const MoveOptions& options, const Evidence& evidence) {
  while (true) {
    const DependencySearch search(group, staying, options, evidence);
    const auto immovable = search.immovable();
    if (immovable.empty()) return search.found();
    staying.insert(immovable.begin(), immovable.end());
  }
}

}  // namespace rehome
