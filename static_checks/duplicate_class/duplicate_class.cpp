// Which members some classes have in common, and could share.
#include "static_checks/duplicate_class/duplicate_class.h"

#include <map>
#include <set>

#include "index/syntax/directives.h"
#include "static_checks/new_names.h"
#include "static_checks/questions.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

/// A definition's qualifier is no part of what it says.
std::vector<Token> codeOf(const FunctionFacts& part, const Evidence& evidence) {
  const SourceText& text = evidence.text(part.file);
  const auto tokens =
      text.tokensIn(part.traits.isInClass ? part.extent : Span{part.nameOffset, part.extent.end});
  return {tokens.begin(), tokens.end()};
}

/// False for what is bound to its own class, or exists once for each.
bool couldBeInherited(const TwinMember& member, const Symbol& owner, const Evidence& evidence) {
  const Symbol& symbol = *member.symbol;
  if ((symbol.kind != SymbolKind::Field && symbol.kind != SymbolKind::Method) ||
      symbol.name == "operator=")
    return false;
  const bool isDefined =
      symbol.kind == SymbolKind::Field || evidence.facts.definitionOf(symbol.id) != nullptr;
  return (isDefined || symbol.traits.isVirtual) &&
         allOf(member.parts(), [&](const FunctionFacts* part) {
           const auto namesItsClass = [&](const Token& token) {
             return token == owner.name || namesItsPlace(token.text) || token == "typeid" ||
                    token.inDirective;
           };
           const auto usesThisWhole = [](const Use& use) {
             return use.subject == Subject::This && use.role != Role::MemberAccess;
           };
           const auto describesPlace = [&](const MacroUse& macro) {
             return macro.describesPlace && part->extent.contains(macro.span.begin) &&
                    !isDiagnosticMacro(evidence.text(part->file).tokenAt(macro.span.begin).text);
           };
           return !part->traits.hasLocalStatic && !part->traits.isFromMacro &&
                  !part->traits.hasErrors && !anyOf(codeOf(*part, evidence), namesItsClass) &&
                  !anyOf(part->uses, usesThisWhole) &&
                  !anyOf(evidence.facts.file(part->file)->macros, describesPlace) &&
                  conditionalDepthAt(directivesOf(evidence.text(part->file)), part->nameOffset) ==
                      0;
         });
}

/// The same for members whose text is the same but for local names, and means the same but for
/// their own classes.
Hash keyOf(const TwinMember& member, const Evidence& evidence) {
  Hash key = hashOf(member.symbol->name, Hash(member.symbol->access));
  for (const FunctionFacts* part : member.parts()) {
    std::vector<std::string> locals;
    locals.reserve(part->parameters.size());
    for (const Parameter& parameter : part->parameters) locals.push_back(parameter.name);
    const SourceText& text = evidence.text(part->file);
    for (const Token& token : codeOf(*part, evidence)) {
      const bool isMember = isOneOf(text.tokenBefore(token.offset).text, {".", "->", "::"}) ||
                            token.offset == part->nameOffset ||
                            anyOf(part->uses, [&](const Use& use) {
                              return use.name == token.span() && use.subject == Subject::Symbol &&
                                     !use.traits.isImplicit;
                            });
      if (!isMember && contains(part->locals, token.text) && !contains(locals, token.text))
        locals.emplace_back(token.text);
      const auto local = isMember || !macrosAround(part->file, token.offset, evidence.facts).empty()
                             ? locals.end()
                             : std::ranges::find(locals, token.text);
      key = local != locals.end() ? hashOf(std::to_string(local - locals.begin()), key + 1)
                                  : hashOf(token.text, key);
    }
    for (const Use& use : part->uses) {
      const Symbol& used = evidence.symbol(use.symbol);
      if (used.parent != member.symbol->parent && used.id != member.symbol->parent &&
          used.kind != SymbolKind::Namespace)
        key += used.id;
    }
    for (const MacroUse& macro : evidence.facts.file(part->file)->macros)
      key += part->extent.contains(macro.span.begin) ? macro.symbol : 0;
  }
  return key;
}

std::vector<TwinMember> membersOf(const ClassFacts& owner, const Evidence& evidence) {
  std::vector<TwinMember> members;
  for (const SymbolId id : owner.members) {
    TwinMember member{&evidence.symbol(id)};
    for (const FunctionFacts* part : evidence.facts.declarationsOf(id))
      (part->traits.isInClass ? member.declaration : member.definition) = part;
    if (member.declaration != nullptr) members.push_back(member);
  }
  return members;
}

class MemberMatcher {
 public:
  MemberMatcher(std::vector<TwinClass>& classes, const Evidence& evidence)
      : classes_(classes), evidence_(evidence) {}

  void match() {
    std::map<Hash, std::vector<TwinMember>> byKey;
    std::vector<Hash> order;
    for (TwinClass& twin : classes_) {
      for (const TwinMember& member : membersOf(*twin.facts, evidence_)) {
        if (member.symbol->kind == SymbolKind::Constructor) continue;
        for (const FunctionFacts* part : member.parts())
          twin.ownTokens += codeOf(*part, evidence_).size();
        if (!couldBeInherited(member, *twin.symbol, evidence_)) continue;
        const Hash key = keyOf(member, evidence_);
        byKey[key].push_back(member);
        if (&twin == &classes_.front()) order.push_back(key);
      }
    }
    for (const Hash key : order) {
      if (byKey[key].size() == classes_.size()) rows_.push_back(byKey[key]);
    }
    while (dropDependants()) {
    }
    for (const auto& row : rows_) {
      for (std::size_t i = 0; i < classes_.size(); ++i) classes_[i].shared.push_back(row[i]);
    }
  }

 private:
  bool dropDependants() {
    std::set<SymbolId> shared;
    for (const auto& row : rows_) {
      for (const TwinMember& member : row) shared.insert(member.symbol->id);
    }
    return 0 < std::erase_if(rows_, [&](const std::vector<TwinMember>& row) {
             return anyOf(
                        row,
                        [&](const TwinMember& member) { return needsUnshared(member, shared); }) ||
                    !keepsOrder(row);
           });
  }

  /// Nobody can tell when a hidden number with a plain initialiser is made.
  bool mayGoFirst(const TwinMember& field) const {
    return field.symbol->type.isScalar && field.symbol->access != Access::Public &&
           allOf(field.declaration->uses, [&](const Use& use) {
             const SymbolKind kind = evidence_.symbol(use.symbol).kind;
             return use.subject == Subject::Symbol &&
                    (kind == SymbolKind::Enumerator || use.name.begin < field.symbol->offset);
           });
  }

  /// An overload that stayed would hide the others, and fields are made in their order.
  bool needsUnshared(const TwinMember& member, const std::set<SymbolId>& shared) const {
    const Symbol& symbol = *member.symbol;
    const auto staysBehind = [&](SymbolId id) {
      const Symbol& other = evidence_.symbol(id);
      const auto& declarations = evidence_.facts.declarationsOf(id);
      const bool isTied =
          other.kind == SymbolKind::Field && symbol.kind == SymbolKind::Field &&
          ((other.offset < symbol.offset && !mayGoFirst(member)) ||
           (!declarations.empty() && declarations.front()->extent.contains(symbol.offset)));
      return !shared.contains(id) && (other.name == symbol.name || isTied);
    };
    const auto usesUnshared = [&](const Use& use) {
      const SymbolId owner = evidence_.symbol(use.symbol).parent;
      return evidence_.facts.isInside(owner, symbol.parent) && !shared.contains(use.symbol);
    };
    // What the parse passed over, as in an assertion, may name any member.
    const auto namesUnshared = [&](const Token& token) {
      return token.isName() &&
             anyOf(evidence_.facts.classFacts(symbol.parent)->members, [&](SymbolId id) {
               return !shared.contains(id) && token == evidence_.symbol(id).name;
             });
    };
    return anyOf(evidence_.facts.classFacts(symbol.parent)->members, staysBehind) ||
           anyOf(member.parts(), [&](const FunctionFacts* part) {
             return anyOf(part->uses, usesUnshared) ||
                    anyOf(evidence_.facts.file(part->file)->blindSpots, [&](const BlindSpot& spot) {
                      return part->extent.contains(spot.offset) &&
                             namesUnshared(evidence_.text(part->file).tokenAt(spot.offset));
                    });
           });
  }

  bool keepsOrder(const std::vector<TwinMember>& row) const {
    const auto rankOf = [&](const TwinMember& member) {
      return std::ranges::count_if(evidence_.facts.classFacts(member.symbol->parent)->members,
                                   [&](SymbolId id) {
                                     return evidence_.symbol(id).kind == SymbolKind::Field &&
                                            evidence_.symbol(id).offset < member.symbol->offset;
                                   });
    };
    return row.front().symbol->kind != SymbolKind::Field || mayGoFirst(row.front()) ||
           allOf(row,
                 [&](const TwinMember& member) { return rankOf(member) == rankOf(row.front()); });
  }

  std::vector<TwinClass>& classes_;
  const Evidence& evidence_;
  std::vector<std::vector<TwinMember>> rows_;  ///< Each with one member of every class.
};

std::optional<TwinClass> twinAt(const Region& site, const Evidence& evidence) {
  const auto* found = findIf(evidence.facts.classes(), [&](const ClassFacts* one) {
    const Symbol& symbol = evidence.symbol(one->symbol);
    return symbol.offset == site.span.begin && symbol.file == site.file;
  });
  if (found == nullptr) return std::nullopt;
  TwinClass twin{&evidence.symbol((*found)->symbol), *found};
  const SourceText& text = evidence.text(site.file);
  const std::size_t close = text.indexAt(twin.facts->extent.end) - 1;
  if (twin.symbol->traits.isTemplate || text[close] != "}" ||
      text.tokenAt(twin.facts->extent.begin) == "union")
    return std::nullopt;
  twin.body = {text[text.partner(close)].offset, text[close].end()};
  const auto head = text.tokensIn({twin.symbol->offset, twin.body.begin});
  const auto colon = std::ranges::find_if(head, [](const Token& token) { return token == ":"; });
  if (colon != head.end()) twin.bases = {std::next(colon)->offset, head.back().end()};
  return twin;
}

/// A private member becomes protected if code that stays behind still names it.
Access accessInBase(std::size_t index, const CommonBase& base, const Evidence& evidence) {
  const auto isNeededBy = [&](const TwinClass& twin) {
    const Symbol& member = *twin.shared[index].symbol;
    const auto moves = [&](const Place& place) {
      return anyOf(twin.shared,
                   [&](const TwinMember& one) {
                     return anyOf(one.parts(), [&](const FunctionFacts* part) {
                       return Region{part->file, part->extent}.contains(place);
                     });
                   }) ||
             anyOf(twin.constructors, [&](const TwinConstructor& constructor) {
               return anyOf(constructor.initialisers, [&](const MemberInitialiser& one) {
                 return one.isShared() &&
                        Place{constructor.definition->file, one.whole.begin} == place;
               });
             });
    };
    const auto namesIt = [&](const std::string& file) {
      const SourceText& text = evidence.text(file);
      return anyOf(evidence.facts.blindSpots(file), [&](const BlindSpot& spot) {
        return text.tokenAt(spot.offset) == member.name && !moves({file, spot.offset});
      });
    };
    const CatalogueClass* known = evidence.catalogued(*twin.symbol);
    return !twin.facts->friends.empty() || known == nullptr || anyOf(known->files(), namesIt) ||
           anyOf(evidence.facts.referencesTo(member.id), [&](const Reference& one) {
             return !moves({one.from->file, one.use->name.begin});
           });
  };
  const Access access = base.model().shared[index].symbol->access;
  return access == Access::Private && anyOf(base.classes, isNeededBy) ? Access::Protected : access;
}

void checkBaseName(CommonBase& base, const Evidence& evidence) {
  const std::string& file = base.model().symbol->file;
  if (isHeader(file) || !base.hasOneFile() || evidence.catalogue.file(file)->mentions(base.name) ||
      !evidence.catalogue.classesNamed(base.name).empty()) {
    if (auto refusal = whyHeaderCannotTake(base.name, file, evidence))
      base.refusals.push_back(*refusal);
  }
}

}  // namespace

std::vector<const FunctionFacts*> TwinMember::parts() const {
  return definition != nullptr ? std::vector{declaration, definition} : std::vector{declaration};
}

std::vector<const MemberInitialiser*> TwinConstructor::arguments() const {
  std::vector<const MemberInitialiser*> arguments;
  for (const MemberInitialiser& one : initialisers) {
    if (one.isShared() && !one.becomesDefault) arguments.push_back(&one);
  }
  std::ranges::sort(arguments, {}, &MemberInitialiser::member);
  return arguments;
}

bool CommonBase::hasOneFile() const {
  return allOf(classes,
               [&](const TwinClass& twin) { return twin.symbol->file == model().symbol->file; });
}

CommonBase checkCommonBase(const Smell& smell, const Evidence& evidence, const Units& units) {
  CommonBase base{.name = smell.name};
  const auto refused = [&](const Region& site, std::string why) {
    return CommonBase{
        .refusals = {{RefusalCode::ClassShape, site.file,
                      evidence.text(site.file).lineOf(site.span.begin), std::move(why)}}};
  };
  for (const Region& site : smell.sites) {
    auto twin = twinAt(site, evidence);
    if (!twin) return refused(site, "this class is a template or a union");
    if (!base.classes.empty() && twin->facts->ancestors != base.model().facts->ancestors)
      return refused(site, "the classes have different bases");
    const std::string scope = namespaceOf(*twin->symbol, evidence.facts);
    base.scope = std::string(base.classes.empty() ? scope : commonScope(base.scope, scope));
    base.classes.push_back(std::move(*twin));
  }
  MemberMatcher(base.classes, evidence).match();
  if (base.model().shared.empty())
    return refused(
        smell.sites.front(),
        "the members that look alike need others that differ, or fields that cannot go first");
  checkClassShapes(base, evidence, units);
  for (const TwinMember& member : base.model().shared) {
    for (const FunctionFacts* part : member.parts())
      base.sharedTokens += codeOf(*part, evidence).size();
    base.access.push_back(accessInBase(base.access.size(), base, evidence));
  }
  // The fields of one declaration have one access.
  const auto& shared = base.model().shared;
  for (std::size_t i = 0; i < shared.size(); ++i) {
    for (std::size_t other = 0; other < shared.size(); ++other) {
      if (shared[other].declaration->extent.begin == shared[i].declaration->extent.begin)
        base.access[i] = std::min(base.access[i], base.access[other]);
    }
  }
  if (!base.name.empty()) checkBaseName(base, evidence);
  return base;
}

}  // namespace rehome
