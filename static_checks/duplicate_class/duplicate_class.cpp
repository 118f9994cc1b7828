// Which members some classes have in common, and could share.
#include "static_checks/duplicate_class/duplicate_class.h"

#include <map>
#include <set>
#include <string_view>

#include "index/syntax/declarations.h"
#include "index/syntax/directives.h"
#include "index/syntax/expressions.h"
#include "index/syntax/macros.h"
#include "static_checks/extract/identity.h"
#include "static_checks/new_names.h"
#include "static_checks/questions.h"
#include "static_checks/surroundings/by_name.h"
#include "static_checks/surroundings/decorations.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

/// The tokens to compare. Those of `int Player::hp() {...}` begin at `hp`, since the qualifier
/// differs from class to class.
std::vector<Token> codeOf(const FunctionFacts& part, const Evidence& evidence) {
  const SourceText& text = evidence.text(part.file);
  const auto tokens =
      text.tokensIn(part.traits.isInClass ? part.extent : Span{part.nameOffset, part.extent.end});
  return {tokens.begin(), tokens.end()};
}

/// True if a tool lists it as its class's own, or a template may test the type of `&T::name`.
bool isBoundToItsClass(const Symbol& member, const Evidence& evidence) {
  return !whyRegisteredByName(member, evidence).empty() ||
         anyOf(memberDetectionsOf(member.name, evidence), [&](const Place& place) {
           const SourceText& text = evidence.text(place.file);
           return !followsMemberAccess(text, text.indexAt(place.offset));
         });
}

/// True for `struct Tag {};` in the body, and false for `struct stat status;`.
bool declaresLocalType(const FunctionFacts& part, const SourceText& text) {
  return anyOf(text.tokensIn(part.body), [&](const Token& token) {
    return isOneOf(token.text, {"struct", "class", "union", "enum"}) &&
           !anyOf(part.uses, [&](const Use& use) {
             return use.subject == Subject::Symbol && use.name == text.tokenAt(token.end()).span();
           });
  });
}

/// True if the code has a lambda or a constant that can be told from an equal one, or calls
/// something that learns the caller's name.
bool differsFromItsCopy(const FunctionFacts& part, const Evidence& evidence) {
  const auto body = bodyAt({part.file, part.nameOffset}, evidence);
  if (!body) return false;
  const auto isNoDiagnostic = [&](const PlaceDefault& one) {
    return !isDiagnosticMacro(body->text.tokenAt(one.offset).text);
  };
  return anyOf(part.placeDefaults, isNoDiagnostic) || !ownEntitiesIn(part.extent, *body).empty();
}

/// False for a member that depends on which class it is in, by naming it or passing `this`, and for
/// one with a static local or a local type, of which each class has its own.
bool couldBeInherited(const SimilarMember& member, const Symbol& owner, const Evidence& evidence) {
  const Symbol& symbol = *member.symbol;
  if ((symbol.kind != SymbolKind::Field && symbol.kind != SymbolKind::Method) ||
      symbol.name == "operator=")
    return false;
  if (isBoundToItsClass(symbol, evidence)) return false;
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
           return !part->traits.hasLocalStatic && !differsFromItsCopy(*part, evidence) &&
                  !declaresLocalType(*part, evidence.text(part->file)) &&
                  !part->traits.isFromMacro && !part->traits.hasErrors &&
                  !anyOf(codeOf(*part, evidence), namesItsClass) &&
                  !anyOf(part->uses, usesThisWhole) &&
                  !anyOf(evidence.facts.file(part->file)->macros, describesPlace) &&
                  conditionalDepthAt(directivesOf(evidence.text(part->file)), part->nameOffset) ==
                      0;
         });
}

/// A hash that is equal for members with the same text and meaning, apart from the names of their
/// locals and the class that they are in.
Hash keyOf(const SimilarMember& member, const Evidence& evidence) {
  Hash key = hashOf(member.symbol->name, Hash(member.symbol->access));
  for (const FunctionFacts* part : member.parts()) {
    std::vector<std::string> locals;
    locals.reserve(part->parameters.size());
    for (const Parameter& parameter : part->parameters) locals.push_back(parameter.name);
    const SourceText& text = evidence.text(part->file);
    for (const Token& token : codeOf(*part, evidence)) {
      const bool isMember = isMemberOrQualifiedAt(text, text.indexAt(token.offset)) ||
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
    for (const Decoration& one : decorationsOf(*part, evidence)) key = hashOf(one.text, key);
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

std::vector<SimilarMember> membersOf(const ClassFacts& owner, const Evidence& evidence) {
  std::vector<SimilarMember> members;
  for (const SymbolId id : owner.members) {
    SimilarMember member{&evidence.symbol(id)};
    for (const FunctionFacts* part : evidence.facts.declarationsOf(id))
      (part->traits.isInClass ? member.declaration : member.definition) = part;
    if (member.declaration != nullptr) members.push_back(member);
  }
  return members;
}

class MemberMatcher {
 public:
  MemberMatcher(std::vector<SimilarClass>& classes, const Evidence& evidence)
      : classes_(classes), evidence_(evidence) {}

  void match() {
    std::map<Hash, std::vector<SimilarMember>> byKey;
    std::vector<Hash> order;
    for (SimilarClass& similar : classes_) {
      for (const SimilarMember& member : membersOf(*similar.facts, evidence_)) {
        if (member.symbol->kind == SymbolKind::Constructor) continue;
        for (const FunctionFacts* part : member.parts())
          similar.ownTokens += codeOf(*part, evidence_).size();
        if (!couldBeInherited(member, *similar.symbol, evidence_)) continue;
        const Hash key = keyOf(member, evidence_);
        byKey[key].push_back(member);
        if (&similar == &classes_.front()) order.push_back(key);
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
  /// Drops the members that cannot move without one that stays. True if it dropped any.
  bool dropDependants() {
    std::set<SymbolId> shared;
    for (const auto& row : rows_) {
      for (const SimilarMember& member : row) shared.insert(member.symbol->id);
    }
    return 0 < std::erase_if(rows_, [&](const std::vector<SimilarMember>& row) {
             return anyOf(row,
                          [&](const SimilarMember& member) {
                            return needsUnshared(member, shared);
                          }) ||
                    !keepsOrder(row);
           });
  }

  /// True if the field may be initialised before fields that precede it. Nothing can observe that
  /// for a non-public scalar whose initialiser is constant.
  bool mayGoFirst(const SimilarMember& field) const {
    return field.symbol->type.isScalar && field.symbol->access != Access::Public &&
           allOf(field.declaration->uses, [&](const Use& use) {
             const SymbolKind kind = evidence_.symbol(use.symbol).kind;
             return use.subject == Subject::Symbol &&
                    (kind == SymbolKind::Enumerator || use.name.begin < field.symbol->offset);
           });
  }

  /// True if the member is tied to one that stays: one that it uses, an overload that would hide
  /// it, or a field that must be initialised before it.
  bool needsUnshared(const SimilarMember& member, const std::set<SymbolId>& shared) const {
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
    // Code that the parse skipped, such as a disabled assertion, may name any member.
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

  bool keepsOrder(const std::vector<SimilarMember>& row) const {
    const auto rankOf = [&](const SimilarMember& member) {
      return std::ranges::count_if(evidence_.facts.classFacts(member.symbol->parent)->members,
                                   [&](SymbolId id) {
                                     return evidence_.symbol(id).kind == SymbolKind::Field &&
                                            evidence_.symbol(id).offset < member.symbol->offset;
                                   });
    };
    return row.front().symbol->kind != SymbolKind::Field || mayGoFirst(row.front()) ||
           allOf(row, [&](const SimilarMember& member) {
             return rankOf(member) == rankOf(row.front());
           });
  }

  std::vector<SimilarClass>& classes_;
  const Evidence& evidence_;
  std::vector<std::vector<SimilarMember>> rows_;  ///< A row holds the same member of every class.
};

std::optional<SimilarClass> similarClassAt(const Region& site, const Evidence& evidence) {
  const auto* found = findIf(evidence.facts.classes(), [&](const ClassFacts* one) {
    const Symbol& symbol = evidence.symbol(one->symbol);
    return symbol.offset == site.span.begin && symbol.file == site.file;
  });
  if (found == nullptr) return std::nullopt;
  SimilarClass similar{&evidence.symbol((*found)->symbol), *found};
  const SourceText& text = evidence.text(site.file);
  const std::size_t close = text.indexAt(similar.facts->extent.end) - 1;
  if (similar.symbol->traits.isTemplate || text[close] != "}" ||
      text.tokenAt(similar.facts->extent.begin) == "union")
    return std::nullopt;
  similar.body = {text[text.partner(close)].offset, text[close].end()};
  const TokenRange bases =
      baseListOf(text, text.indexAt(similar.symbol->offset), text.partner(close));
  if (!bases.empty()) similar.bases = TokenView(text).spanOf(bases);
  return similar;
}

/// The types tell `Base<int>` from `Base<char>`, and the ancestors tell apart two classes of one
/// name in unnamed namespaces.
bool haveSameBases(const SimilarClass& a, const SimilarClass& b) {
  return a.facts->ancestors == b.facts->ancestors && a.facts->baseTypes == b.facts->baseTypes;
}

/// A private member becomes protected if code that stays behind still names it.
Access accessInBase(std::size_t index, const DuplicateClass& duplicate, const Evidence& evidence) {
  const auto isNeededBy = [&](const SimilarClass& similar) {
    const Symbol& member = *similar.shared[index].symbol;
    const auto moves = [&](const Place& place) {
      return anyOf(similar.shared,
                   [&](const SimilarMember& one) {
                     return anyOf(one.parts(), [&](const FunctionFacts* part) {
                       return Region{part->file, part->extent}.contains(place);
                     });
                   }) ||
             anyOf(similar.constructors, [&](const SimilarConstructor& constructor) {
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
    const CatalogueClass* known = evidence.catalogued(*similar.symbol);
    return !similar.facts->friends.empty() || known == nullptr || anyOf(known->files(), namesIt) ||
           anyOf(evidence.facts.referencesTo(member.id), [&](const Reference& one) {
             return !moves({one.from->file, one.use->name.begin});
           });
  };
  const Access access = duplicate.model().shared[index].symbol->access;
  return access == Access::Private && anyOf(duplicate.classes, isNeededBy) ? Access::Protected
                                                                           : access;
}

void checkBaseName(DuplicateClass& duplicate, const Evidence& evidence) {
  const std::string& file = duplicate.model().symbol->file;
  if (isHeader(file) || !duplicate.hasOneFile() ||
      evidence.catalogue.file(file)->mentions(duplicate.name) ||
      !evidence.catalogue.classesNamed(duplicate.name).empty()) {
    if (auto refusal = whyHeaderCannotTake(duplicate.name, file, evidence))
      duplicate.refusals.push_back(*refusal);
  }
}

}  // namespace

std::vector<const FunctionFacts*> SimilarMember::parts() const {
  return definition != nullptr ? std::vector{declaration, definition} : std::vector{declaration};
}

std::vector<const MemberInitialiser*> SimilarConstructor::arguments() const {
  std::vector<const MemberInitialiser*> arguments;
  for (const MemberInitialiser& one : initialisers) {
    if (one.isShared() && !one.becomesDefault) arguments.push_back(&one);
  }
  std::ranges::sort(arguments, {}, &MemberInitialiser::member);
  return arguments;
}

bool DuplicateClass::hasOneFile() const {
  return allOf(classes, [&](const SimilarClass& similar) {
    return similar.symbol->file == model().symbol->file;
  });
}

DuplicateClass checkDuplicateClass(const Smell& smell, const Evidence& evidence,
                                   const Units& units) {
  DuplicateClass duplicate{.name = smell.name};
  const auto refused = [&](const Region& site, std::string why) {
    return DuplicateClass{.refusals = {refusalAt(RefusalCode::ClassShape, site.start(),
                                                 evidence.sources, std::move(why))}};
  };
  for (const Region& site : smell.sites) {
    auto similar = similarClassAt(site, evidence);
    if (!similar) return refused(site, "this class is a template or a union");
    if (!duplicate.classes.empty() && !haveSameBases(*similar, duplicate.model()))
      return refused(site, "the classes have different bases");
    const std::string scope = namespaceOf(*similar->symbol, evidence.facts);
    duplicate.scope =
        std::string(duplicate.classes.empty() ? scope : commonScope(duplicate.scope, scope));
    duplicate.classes.push_back(std::move(*similar));
  }
  MemberMatcher(duplicate.classes, evidence).match();
  if (duplicate.model().shared.empty())
    return refused(
        smell.sites.front(),
        "the members that look alike need others that differ, or fields that cannot go first");
  checkClassShapes(duplicate, evidence, units);
  for (const SimilarMember& member : duplicate.model().shared) {
    for (const FunctionFacts* part : member.parts())
      duplicate.sharedTokens += codeOf(*part, evidence).size();
    duplicate.access.push_back(accessInBase(duplicate.access.size(), duplicate, evidence));
  }
  // The fields of one declaration have one access.
  const auto& shared = duplicate.model().shared;
  for (std::size_t i = 0; i < shared.size(); ++i) {
    for (std::size_t other = 0; other < shared.size(); ++other) {
      if (shared[other].declaration->extent.begin == shared[i].declaration->extent.begin)
        duplicate.access[i] = std::min(duplicate.access[i], duplicate.access[other]);
    }
  }
  if (!duplicate.name.empty()) checkBaseName(duplicate, evidence);
  return duplicate;
}

}  // namespace rehome
