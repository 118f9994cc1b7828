#include <fmt/core.h>

#include "static_checks/checks.h"
#include "static_checks/questions.h"
#include "support/collections.h"

namespace rehome {
namespace {

struct Obstacle {
  RefusalCode code;
  std::string subject;
};

/// Whether the order of two operands can matter.
bool conflict(const Operand& a, const Operand& b) {
  const auto disturbs = [](const Operand& writer, const Operand& other) {
    return writer.effect == Effect::Writes &&
           (other.effect >= Effect::Reads ||
            (other.effect == Effect::ReadsLocals && writer.writesLocals));
  };
  return disturbs(a, b) || disturbs(b, a);
}

class CallerCheck {
 public:
  CallerCheck(Move& move, const Evidence& evidence)
      : move_(move), evidence_(evidence), facts_(evidence.facts) {}

  void run() {
    const auto references = facts_.referencesTo(move_.method->id);
    for (const Reference& reference : references) {
      const bool goesThroughField =
          move_.route.kind == RouteKind::Field && reference.call != nullptr;
      if (goesThroughField && !move_.keepsForwarder() && !reachesHostState(reference)) {
        move_.forwarderReason =
            fmt::format("callers outside {} cannot reach its fields", move_.host->name);
      }
    }
    for (const Reference& reference : references) {
      const auto obstacle = obstacleAt(reference);
      const bool recursive = reference.from->symbol == move_.method->id;
      if (!obstacle && !(move_.keepsForwarder() && prefersForwarder(reference))) {
        move_.sites.push_back({reference, wayToField(reference)});
      } else if (obstacle && (recursive || !move_.keepsForwarder())) {
        const std::string& file = reference.from->file;
        move_.refuse(obstacle->code, file, evidence_.text(file).lineOf(reference.use->name.begin),
                     obstacle->subject);
      }
    }
    if (move_.keepsForwarder()) {
      checkForwarder();
    } else {
      accountForText();
    }
    const auto isInsider = [&](const Reference& one) {
      return one.from->symbol == move_.method->id ||
             facts_.isInside(one.from->owner, move_.target->id);
    };
    const bool wasOpen = move_.method->access == Access::Public && move_.method->parent != 0;
    const bool staysInside =
        !references.empty() && allOf(references, isInsider) && !move_.keepsForwarder();
    if (staysInside && (move_.route.kind == RouteKind::Caller || !wasOpen))
      move_.access = Access::Private;
  }

 private:
  /// The forwarder is one more caller, standing where the definition stood.
  void checkForwarder() {
    const FunctionFacts& definition = *move_.definition;
    const FunctionFacts forwarder{
        .owner = definition.owner, .file = definition.file, .nameOffset = definition.nameOffset};
    const Use use{.objectClass = definition.owner};
    move_.wayToField = wayToField({&forwarder, &use});
    if (const auto obstacle = obstacleToTarget({&forwarder, &use})) {
      move_.refuse(RefusalCode::Unreachable, definition.file, definition.line,
                   "the forwarder cannot reach " + obstacle->subject);
    }
  }

  bool isSelfCall(const Reference& reference) const {
    return reference.from->symbol == move_.method->id && reference.use->isOnThis();
  }

  SymbolId rightsOf(const Reference& reference) const {
    return reference.from->symbol == move_.method->id ? move_.target->id : reference.from->owner;
  }

  /// The field's name, or a call of its accessor; empty if the caller may use neither.
  std::string wayToField(const Reference& reference) const {
    const Symbol& field = facts_.symbol(move_.route.field);
    if (field.id == 0 || isSelfCall(reference) ||
        canAccess(field, rightsOf(reference), reference.use->objectClass, facts_)) {
      return field.name;
    }
    std::vector<SymbolId> members;
    if (const ClassFacts* owner = facts_.classFacts(field.parent)) members = owner->members;
    for (const Use& use : move_.definition->uses) members.push_back(use.symbol);
    for (const SymbolId id : members) {
      const Symbol& accessor = facts_.symbol(id);
      const bool fits = (accessor.traits.isConst || !move_.method->traits.isConst) &&
                        (move_.isConst || !accessor.type.isConst);
      if (accessor.kind == SymbolKind::Method && !accessor.isOperator() &&
          fieldBehind(accessor, facts_) == field.id && fits &&
          canAccess(accessor, rightsOf(reference), reference.use->objectClass, facts_)) {
        return accessor.name + "()";
      }
    }
    return "";
  }

  bool reachesHostState(const Reference& reference) const {
    if (isSelfCall(reference)) return true;
    return (move_.route.kind != RouteKind::Field || !wayToField(reference).empty()) &&
           allOf(move_.passedValues(), [&](const HiddenMember* passed) {
             return canAccess(facts_.symbol(passed->member), rightsOf(reference),
                              reference.use->objectClass, facts_);
           });
  }

  /// Where a forwarder stays anyway, no caller is made to depend on something new.
  bool prefersForwarder(const Reference& reference) const {
    if (reference.from->symbol == move_.method->id) return false;
    const bool mayNotLink = move_.method->traits.isExported && !move_.target->traits.isExported &&
                            reference.from->file != move_.definition->file;
    return mayNotLink || reference.call == nullptr ||
           !evidence_.graph.reaches(reference.from->file, move_.target->file);
  }

  std::optional<Obstacle> obstacleAt(const Reference& reference) const {
    const Use& use = *reference.use;
    const std::string& name = move_.method->name;
    if (use.role == Role::Import) return std::nullopt;
    if (use.traits.inMacroBody || (reference.call != nullptr && reference.call->isIrregular)) {
      return Obstacle{RefusalCode::CallerInMacro, name};
    }
    if (use.traits.isOverloaded)
      return Obstacle{RefusalCode::CallerUnseen, "resolved only when its template is instantiated"};
    if (reference.from->traits.hasErrors)
      return Obstacle{RefusalCode::CallerUnseen, "in a function that does not parse"};
    const bool keepsItsType =
        move_.isStatic && !move_.method->isInstanceMember() && use.receiver == Receiver::None;
    if (reference.call == nullptr && !keepsItsType)
      return Obstacle{RefusalCode::AddressTaken, name};
    for (const MacroUse* macro : macrosAround(reference.from->file, use.name.begin, facts_)) {
      const std::string macroName(
          evidence_.text(reference.from->file).tokenAt(macro->span.begin).text);
      if (macro->stringifies && !isDiagnosticMacro(macroName))
        return Obstacle{RefusalCode::Stringified, macroName};
    }
    if (auto obstacle = obstacleToTarget(reference)) return obstacle;
    if (reference.call == nullptr) return std::nullopt;
    if (!reachesHostState(reference))
      return Obstacle{RefusalCode::CallerCannotReach, "the fields of " + move_.host->name};
    if (auto obstacle = obstacleInArgument(*reference.call)) return obstacle;
    return obstacleInOrder(*reference.call);
  }

  std::optional<Obstacle> obstacleToTarget(const Reference& reference) const {
    const FunctionFacts& caller = *reference.from;
    const Symbol& target = *move_.target;
    if (caller.symbol == move_.method->id) return std::nullopt;
    const CatalogueFile* file = evidence_.catalogue.file(caller.file);
    if (file == nullptr || (file->role != FileRole::Own && file->role != FileRole::Test)) {
      return Obstacle{RefusalCode::NotEditable,
                      fmt::format("a caller is {}",
                                  file != nullptr ? describe(file->role) : "outside the project")};
    }
    SymbolId family = target.id;
    while (facts_.symbol(family).parent != 0) family = facts_.symbol(family).parent;
    const ClassFacts* around = facts_.classFacts(family);
    const bool comesFirst = caller.file == target.file && caller.nameOffset < target.offset &&
                            (around == nullptr || !around->extent.contains(caller.nameOffset) ||
                             !around->extent.contains(target.offset));
    if (comesFirst || !canInclude(caller.file, target, evidence_)) {
      return Obstacle{RefusalCode::CallerCannotReach, "the definition of " + target.name};
    }
    if (move_.isStatic && !canAccess(target, caller.owner, 0, facts_)) {
      return Obstacle{RefusalCode::CallerCannotReach, "the nested class " + target.name};
    }
    return std::nullopt;
  }

  std::optional<Obstacle> obstacleInArgument(const Call& call) const {
    if (move_.route.kind != RouteKind::Parameter) return std::nullopt;
    if (move_.route.parameter >= call.arguments.size())
      return Obstacle{RefusalCode::Argument, "left to its default"};
    const Operand& argument = call.arguments[move_.route.parameter];
    const ClassFacts* target = facts_.classFacts(move_.target->id);
    // T(x) also considers explicit constructors, inherited ones too. Only a template beats an exact
    // match.
    const bool exact = argument.conversion == Conversion::ExactConstructor;
    const bool hasRivals =
        target == nullptr || (!exact && !target->ancestors.empty()) ||
        anyOf(target->members, [&](SymbolId id) {
          const Symbol& member = facts_.symbol(id);
          return member.kind == SymbolKind::Constructor &&
                 ((member.traits.isExplicit && !exact) || member.traits.isTemplate);
        });
    if (argument.conversion == Conversion::Other ||
        ((exact || argument.conversion == Conversion::Constructor) && hasRivals) ||
        (argument.conversion != Conversion::None && move_.route.type.isPointerLike())) {
      return Obstacle{RefusalCode::Argument, "converted in a way that cannot be spelled out"};
    }
    if (argument.conversion != Conversion::None) return std::nullopt;
    if (argument.classId == 0)
      return Obstacle{RefusalCode::Argument, "null, or of a type that depends on a template"};
    const CatalogueClass* actual = evidence_.catalogued(facts_.symbol(argument.classId));
    if (argument.classId != move_.target->id && actual != nullptr &&
        actual->member(move_.name) != nullptr) {
      return Obstacle{RefusalCode::Argument,
                      fmt::format("a {}, which has its own {}", actual->name, move_.name)};
    }
    return std::nullopt;
  }

  std::optional<Obstacle> obstacleInOrder(const Call& call) const {
    const auto because = [](std::string cause) {
      return Obstacle{RefusalCode::EvaluationOrder, std::move(cause)};
    };
    const Operand& receiver = call.receiver;
    const bool viaField = move_.route.kind == RouteKind::Field;
    const std::size_t copies =
        std::size_t(viaField) + std::size_t(move_.passesHost()) + move_.passedValues().size();
    if (receiver.effect == Effect::Writes && copies != 1) {
      return because(fmt::format("the receiver may have side effects, and would be evaluated {}",
                                 copies == 0 ? "no more" : "twice"));
    }
    if (receiver.isTemporary && !call.isArrow &&
        (copies > 1 || (move_.passesHost() && !move_.hostIsConst))) {
      return because("the receiver is a temporary, which cannot be passed on as it is");
    }
    // What was evaluated first, or inside the body, is now evaluated among the arguments.
    std::vector<Operand> displaced;
    if (copies > 0 && !viaField) displaced.push_back(receiver);
    if (viaField && copies > 1) displaced.push_back(receiver);
    const bool readsEarly = anyOf(move_.passedValues(),
                                  [&](const HiddenMember* passed) {
                                    return facts_.symbol(passed->member).type.isScalar;
                                  }) ||
                            (viaField && move_.route.type.isPointerLike() &&
                             !facts_.symbol(move_.route.field).traits.isConst);
    if (readsEarly) displaced.push_back({.effect = Effect::Reads});
    std::vector<Operand> arguments = call.arguments;
    arguments.push_back({.effect = call.effectOfDefaults});
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const Operand& argument = arguments[i];
      const bool leads = move_.route.kind == RouteKind::Parameter && i == move_.route.parameter;
      const auto clashes = [&](const Operand& other) {
        return &other != &argument && conflict(argument, other);
      };
      if (anyOf(displaced, clashes) || (leads && anyOf(arguments, clashes))) {
        return because("operands that may have side effects would be evaluated in another order");
      }
    }
    return std::nullopt;
  }

  /// Looks for calls where no parse could.
  void accountForText() {
    const std::string& name = move_.method->name;
    for (const std::string& file : evidence_.catalogue.skipped()) {
      if (const std::uint32_t line = evidence_.sources.lineMentioning(file, name))
        move_.refuse(RefusalCode::CallerUnseen, file, line, "in a file that cannot be analysed");
    }
    for (const CatalogueFile* file : evidence_.catalogue.filesMentioning(name)) {
      const bool seesMethod = anyOf(
          facts_.declarationsOf(move_.method->id),
          [&](const FunctionFacts* one) { return evidence_.graph.reaches(file->path, one->file); });
      const bool parsed = facts_.file(file->path) != nullptr;
      if (!seesMethod && (!parsed || isCppSource(file->path))) continue;
      const SourceText& text = evidence_.text(file->path);
      const auto suspect = [&](Offset offset, std::string why) {
        if (mayNameMethod(text, text.indexAt(offset)))
          move_.refuse(RefusalCode::CallerUnseen, file->path, text.lineOf(offset), std::move(why));
      };
      for (const Token& token : text.tokens()) {
        if (!parsed && token == name)
          suspect(token.offset, "in a file that the compilation database does not cover");
      }
      for (const BlindSpot& spot : facts_.blindSpots(file->path)) {
        if (text.tokenAt(spot.offset) != name) continue;
        if (spot.cause == Blindness::Inactive && seesMethod)
          suspect(spot.offset, "in an inactive #if branch");
        if (spot.cause == Blindness::MacroBody && seesMethod)
          suspect(spot.offset, "in a macro's body");
        if (spot.cause == Blindness::MacroArgument)
          suspect(spot.offset, "in a macro argument that this configuration discards");
        if (spot.cause == Blindness::Unresolved && seesMethod &&
            !isInTemplate(file->path, spot.offset)) {
          suspect(spot.offset, "not resolved by the parse");
        }
      }
    }
  }

  /// Verification follows a template into its instantiations.
  bool isInTemplate(const std::string& file, Offset offset) const {
    return anyOf(facts_.functions(), [&](const FunctionFacts* function) {
      return function->extent.contains(offset) && function->file == file &&
             facts_.symbol(function->symbol).traits.isTemplate;
    });
  }

  /// False where the text alone shows that it is something else.
  bool mayNameMethod(const SourceText& text, std::size_t index) const {
    const bool afterDot = isOneOf(text[index - 1].text, {".", "->"});
    if (afterDot && move_.method->parent == 0) return false;
    if (text[index + 1] != "(") {
      const bool calledInParentheses = text[index + 1] == ")" && text[index + 2] == "(";
      return calledInParentheses || text[index + 1] == "<" || text[index - 1] == "::" ||
             text[index - 1] == "&" || (!afterDot && !move_.method->isInstanceMember());
    }
    const auto& parameters = move_.declaration->parameters;
    const bool noArguments = text[index + 2] == ")";
    return noArguments ? parameters.empty() || parameters[0].hasDefault : !parameters.empty();
  }

  Move& move_;
  const Evidence& evidence_;
  const FactBase& facts_;
};

}  // namespace

void checkCallers(Move& move, const Evidence& evidence) { CallerCheck(move, evidence).run(); }

}  // namespace rehome
