// What keeps a field from moving into a new class. The class is made once for each host, where the
// first of the fields stood, so only the fields' order and the host's layout can change.
#include <fmt/core.h>
#include "index/syntax/declarations.h"
#include "index/syntax/macros.h"
#include "static_checks/extract_class/extract_class.h"
#include "static_checks/move/checks/checks.h"
#include "static_checks/move/dependencies.h"
#include "static_checks/move/moved_fields.h"
#include "static_checks/questions.h"
#include "static_checks/surroundings/by_name.h"
#include "static_checks/surroundings/configurations.h"
#include "static_checks/surroundings/macro_variants.h"
#include "static_checks/surroundings/self_description.h"
#include "support/collections.h"

namespace rehome {
namespace {

constexpr const char* kIsApi = "it is exported API (--break-api allows it)";

bool mustStayAsApi(const Symbol& field, const MoveOptions& options, const Evidence& evidence) {
  const bool isApi = evidence.symbol(field.parent).traits.isExported ||
                     anyOf(options.publicHeaders,
                           [&](const std::string& glob) { return matchesGlob(field.file, glob); });
  return isApi && field.access != Access::Private && !options.breakApi;
}

/// One field's initialiser: the declaration's own, or that of a constructor.
struct Start {
  const FunctionFacts* code = nullptr;
  std::vector<const Use*> uses;
};

class StateCheck {
 public:
  StateCheck(ExtractedClass& extracted, const MoveOptions& options, const Evidence& evidence)
      : extracted_(extracted),
        first_(extracted.group.moves.front()),
        options_(options),
        evidence_(evidence),
        facts_(evidence.facts) {}

  void run() {
    for (const FieldAccess& access : extracted_.fields) {
      checkDeclaration(*access.field);
      checkUses(access);
      checkInitialisers(*access.field);
      checkOrder(*access.field->symbol);
    }
    extracted_.mustKeepSize = checkLayoutOfHost(first_, *extracted_.member, evidence_,
                                                extracted_.group.moves.front().verdict);
  }

 private:
  void refuse(const Symbol& field, const Place& place, const std::string& cause) {
    extracted_.refuseField(field, place, cause, evidence_);
  }

  void checkDeclaration(const MovedField& field) {
    const Symbol& symbol = *field.symbol;
    const auto because = [&](const std::string& cause) {
      refuse(symbol, {symbol.file, symbol.offset}, cause);
    };
    const auto directives = directivesOf(evidence_.text(symbol.file));
    if (symbol.traits.isInUnion) because("it shares its storage");
    if (const std::string why = whyRegisteredByName(symbol, evidence_); !why.empty()) because(why);
    if (usesVaryingMacro({symbol.file, {symbol.offset, field.declaration->extent.end}}, evidence_))
      because("it uses a macro that differs between configurations");
    if (field.declaration->traits.isFromMacro) because("a macro declares it");
    if (conditionalDepthAt(directives, symbol.offset) !=
        conditionalDepthAt(directives, extracted_.host().offset))
      because("it lies under an #if");
    const auto staysInDeclaration = [&](const FunctionFacts* other) {
      return other->file == symbol.file && other->extent.begin == field.declaration->extent.begin &&
             !first_.carries(facts_.symbol(other->symbol));
    };
    if (anyOf(facts_.functions(), staysInDeclaration))
      because("it shares its declaration with something that stays");
    if (mustStayAsApi(symbol, options_, evidence_)) because(kIsApi);
    const Symbol& first = *extracted_.group.fields.front().symbol;
    for (const Use& use : field.declaration->uses) {
      const Symbol& used = facts_.symbol(use.symbol);
      const bool isInInitialiser =
          anyOf(evidence_.text(symbol.file)
                    .tokensIn({symbol.offset, std::max(symbol.offset, use.name.begin)}),
                [](const Token& token) { return token == "=" || token == "{"; });
      if (used.file == symbol.file && first.offset < used.offset && used.offset < symbol.offset &&
          !isInInitialiser && !first_.carries(used))
        because(fmt::format("it needs {}, which is declared after {}", used.name, first.name));
    }
  }

  void checkUses(const FieldAccess& access) {
    const Symbol& symbol = *access.field->symbol;
    const auto placeOf = [](const Reference& one) {
      return Place{one.from->file, one.use->name.begin};
    };
    for (const Reference& reference : access.field->movedUses) {
      if (reference.use->receiver == Receiver::Object)
        refuse(symbol, placeOf(reference),
               "the moved code uses it on another " + extracted_.host().name);
    }
    for (const Reference& reference : access.uses) {
      const Use& use = *reference.use;
      const auto quotesIt = [&](const MacroUse* macro) {
        const std::string_view name =
            evidence_.text(reference.from->file).tokenAt(macro->span.begin).text;
        return !isDiagnosticMacro(name) &&
               (macro->stringifies ||
                anyVariantStringifies(name, evidence_.catalogue, evidence_.sources));
      };
      const CatalogueFile* file = evidence_.catalogue.file(reference.from->file);
      if (use.traits.inMacroBody || use.receiver == Receiver::None || file == nullptr ||
          !isEditable(file->role) ||
          anyOf(macrosAround(reference.from->file, use.name.begin, facts_), quotesIt)) {
        refuse(symbol, placeOf(reference), "this use cannot go through " + extracted_.member->name);
      } else if (!canAccess(*extracted_.member, reference.from->owner, use.objectClass, facts_) &&
                 !canAccess(*extracted_.member, reference.from->symbol, use.objectClass, facts_)) {
        refuse(symbol, placeOf(reference), "this code cannot reach " + extracted_.member->name);
      }
    }
    std::vector<Region> explained;
    explained.reserve(extracted_.group.moves.size());
    for (const Move& move : extracted_.group.moves)
      explained.push_back({move.found.definition->file, move.found.definition->extent});
    for (const Place& place : access.assertions)
      explained.push_back({place.file, {place.offset, place.offset + 1}});
    if (const auto unseen = unseenUseOf(symbol, symbol.name, explained, evidence_))
      refuse(symbol, unseen->start(), "this may be a use that no parse resolves");
  }

  std::vector<Start> startsOf(const Symbol& field) const {
    std::vector<Start> starts;
    for (const FunctionFacts* declaration : facts_.declarationsOf(field.id)) {
      Start& start = starts.emplace_back(Start{declaration});
      for (const Use& use : declaration->uses) {
        if (use.name.begin > field.offset) start.uses.push_back(&use);
      }
    }
    for (const Reference& reference : facts_.referencesTo(field.id)) {
      if (const auto initialiser = initialiserAt(reference, evidence_))
        starts.push_back({reference.from, initialiser->uses()});
    }
    return starts;
  }

  void checkInitialisers(const MovedField& field) {
    for (const auto& [code, uses] : startsOf(*field.symbol)) {
      const Construction* own =
          findIf(extracted_.constructions,
                 [&, from = code](const Construction& one) { return one.constructor == from; });
      if (own != nullptr && (own->copiesWhole || own->movesWhole)) continue;
      for (const Use* use : uses) {
        const Symbol& used = facts_.symbol(use->symbol);
        const bool isMovedField = used.kind == SymbolKind::Field && first_.carries(used);
        const bool needsHost =
            isMovedField
                ? !use->isOnThis() && used.parent == extracted_.host().id
                : use->isOnThis() ||
                      (use->subject == Subject::This && use->role != Role::MemberAccess) ||
                      first_.moveOf(used.id) != nullptr ||
                      (!first_.carries(used) && !canAccess(used, extracted_.symbol->id, 0, facts_));
        if (needsHost)
          refuse(*field.symbol, {code->file, use->name.begin},
                 fmt::format("its initialiser needs `{}`, which only the host can use",
                             evidence_.text(code->file).slice({use->begin, use->name.end})));
      }
      for (const Refusal& refusal : selfDescriptionsIn(*code, evidence_)) {
        if (anyOf(uses, [&, from = code](const Use* use) {
              return evidence_.text(from->file).lineOf(use->name.begin) == refusal.line;
            }))
          extracted_.group.refuse(refusal);
      }
    }
  }

  /// True if making the field reads only constants and parameters, and changes none of them.
  bool startsQuietly(const Symbol& field) const {
    return allOf(startsOf(field), [&](const Start& start) {
      return allOf(start.uses, [&](const Use* use) {
        return namesConstant(*use, facts_) ||
               (isPureInInitialiser(*use, facts_) && !use->traits.mutates);
      });
    });
  }

  /// True if it also follows no pointer and no reference, so that nothing can change what it gets.
  bool startsFromValues(const Symbol& field) const {
    return startsQuietly(field) && allOf(startsOf(field), [&](const Start& start) {
             return allOf(start.uses, [&](const Use* use) {
               if (use->subject != Subject::Parameter) return true;
               const auto changesIt = [&](const Use& other) {
                 return other.subject == Subject::Parameter && other.parameter == use->parameter &&
                        other.traits.mutates && other.name.begin < start.code->body.begin;
               };
               return (field.type.isReference() ||
                       (use->role == Role::Other &&
                        !start.code->parameters[use->parameter].type.isReference())) &&
                      !anyOf(start.code->uses, changesIt);
             });
           });
  }

  /// False if a constructor divides, shifts, indexes or calls for it, which an earlier initialiser
  /// may have made safe by throwing.
  bool cannotFail(const Symbol& field) const {
    return allOf(facts_.referencesTo(field.id), [&](const Reference& reference) {
      const auto initialiser = initialiserAt(reference, evidence_);
      return !initialiser ||
             allOf(initialiser->uses(),
                   [](const Use* use) { return use->subject == Subject::Symbol; }) ||
             !anyOf(evidence_.text(reference.from->file).tokensIn(initialiser->arguments),
                    [](const Token& token) {
                      return isOneOf(token.text, {"/", "%", "<<", ">>", "[", "("});
                    }) ||
             isOnlyMoved(*initialiser);
    });
  }

  bool isOnlyMoved(const FieldInitialiser& initialiser) const {
    const SourceText& text = evidence_.text(initialiser.constructor->file);
    return movedVariableIn(text, rangeOf(initialiser.arguments, text)).has_value();
  }

  /// True if it cannot be seen which of the two is made or destroyed first.
  bool commute(const Symbol& moved, const Symbol& staying) const {
    // A pointer is made and destroyed in silence, whatever it points to.
    const auto isInert = [](const Symbol& one) {
      return one.traits.isInert || one.type.isScalar || one.type.isReference();
    };
    const auto isSilent = [&](const Symbol& one) { return isInert(one) && startsQuietly(one); };
    const auto isUntouchable = [&](const Symbol& one) {
      const bool hasNoEnd = one.type.classId == 0 || one.type.isScalar || one.type.isReference() ||
                            facts_.symbol(one.type.classId).traits.isPlainData;
      return isInert(one) && startsFromValues(one) &&
             (hasNoEnd || &one == &moved || moved.traits.isInert);
    };
    return (isSilent(moved) && isSilent(staying)) || (isUntouchable(moved) && cannotFail(moved)) ||
           isUntouchable(staying);
  }

  /// The field is now made before those that stood between it and the first moved one.
  void checkOrder(const Symbol& field) {
    const Offset first = extracted_.group.fields.front().symbol->offset;
    if (!inactiveDeclarationsIn({field.file, {first, field.offset}}, evidence_).empty())
      return refuse(field, {field.file, field.offset},
                    "it would be made before the fields of another configuration");
    for (const SymbolId id : facts_.classFacts(extracted_.host().id)->members) {
      const Symbol& other = facts_.symbol(id);
      if (other.kind == SymbolKind::Field && first < other.offset && other.offset < field.offset &&
          !first_.carries(other) && !commute(field, other))
        return refuse(
            field, {field.file, field.offset},
            fmt::format("it would be made before {}, and destroyed after it", other.name));
    }
  }

  ExtractedClass& extracted_;
  const Move& first_;
  const MoveOptions& options_;
  const Evidence& evidence_;
  const FactBase& facts_;
};

}  // namespace

void checkStaticFields(ExtractedClass& extracted, const MoveOptions& options,
                       const Evidence& evidence) {
  const Move& first = extracted.group.moves.front();
  const auto moves = [&](const Reference& one) {
    const auto initialises = [&](const MovedField& field) {
      return anyOf(field.initialisers,
                   [&](const FieldInitialiser& start) { return contains(start.uses(), one.use); });
    };
    const Symbol& user = evidence.symbol(one.from->symbol);
    return first.moveOf(user.id) != nullptr ||
           (first.carries(user) && one.from->traits.isInClass) ||
           anyOf(extracted.group.fields, initialises);
  };
  for (const std::string& name : options.staticFields) {
    for (const Symbol* field : membersNamed(extracted.host().id, name, evidence.facts)) {
      const Place place{field->file, field->offset};
      if (mustStayAsApi(*field, options, evidence)) {
        extracted.refuseField(*field, place, kIsApi, evidence);
      } else if (!first.carries(*field)) {
        extracted.refuseField(*field, place,
                              "it needs a member that stays, or a use of it cannot be rewritten",
                              evidence);
      }
      for (const Reference& use : evidence.facts.referencesTo(field->id)) {
        if (!moves(use)) extracted.staticUses.push_back(use);
      }
    }
  }
}

void checkMovedState(ExtractedClass& extracted, const MoveOptions& options,
                     const Evidence& evidence) {
  StateCheck(extracted, options, evidence).run();
}

}  // namespace rehome
