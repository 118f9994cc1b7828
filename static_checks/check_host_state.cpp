#include <map>

#include "static_checks/checks.h"
#include "static_checks/questions.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

using Reach = HiddenMember::Reach;
using Uses = std::vector<const Use*>;

constexpr std::size_t kMostPassedValues = 3;

std::string capitalised(std::string word) {
  if (!word.empty() && word[0] >= 'a' && word[0] <= 'z') word[0] = char(word[0] - 'a' + 'A');
  return word;
}

/// A field's name without the marks of a field: m_rate, _rate, rate_ and mRate give "rate".
std::string plainName(std::string_view name) {
  if (name.starts_with("m_")) name.remove_prefix(2);
  while (name.starts_with('_')) name.remove_prefix(1);
  while (name.ends_with('_')) name.remove_suffix(1);
  if (name.size() > 2 && name[0] == 'm' && name[1] >= 'A' && name[1] <= 'Z') {
    return toLower(name.substr(1, 1)).append(name.substr(2));
  }
  return std::string(name);
}

class HostState {
 public:
  HostState(Move& move, const MoveOptions& options, const Evidence& evidence)
      : move_(move),
        options_(options),
        evidence_(evidence),
        facts_(evidence.facts),
        mayPass_(!move.disguise) {}

  void settle() {
    std::vector<SymbolId> order;
    std::map<SymbolId, Uses> hidden;
    for (const FunctionFacts* part : move_.parts()) {
      for (const Use& use : part->uses) {
        if (!isHiddenFromTarget(use)) continue;
        if (!hidden.contains(use.symbol)) order.push_back(use.symbol);
        hidden[use.symbol].push_back(&use);
      }
    }
    for (const SymbolId member : order) reach(facts_.symbol(member), hidden[member]);
    // One parameter is better than many, if the body can then reach the rest as well.
    if (move_.passedValues().size() > kMostPassedValues) {
      mayPass_ = false;
      move_.hiddenMembers.clear();
      for (const SymbolId member : order) reach(facts_.symbol(member), hidden[member]);
    }
    settleHostParameter();
  }

 private:
  bool isHiddenFromTarget(const Use& use) const {
    if (use.symbol == 0 || use.symbol == move_.method->id || move_.route.isReceiver(use, facts_))
      return false;
    const bool onTarget = move_.route.hasReceiver() && use.objectClass == move_.route.type.classId;
    return !canAccess(facts_.symbol(use.symbol), move_.target->id,
                      onTarget ? move_.target->id : use.objectClass, facts_);
  }

  void reach(const Symbol& member, const Uses& uses) {
    const bool mutated = anyOf(uses, [](const Use* use) { return use->traits.mutates; });
    const bool ownMember = member.parent == move_.host->id;
    const bool inherited =
        facts_.isSameOrDerived(move_.host->id, member.parent) &&
        member.access == Access::Protected && allOf(uses, [&](const Use* use) {
          return use->objectClass == 0 || facts_.isSameOrDerived(use->objectClass, move_.host->id);
        });
    const auto add = [&](Reach how, std::string name = "") {
      move_.hiddenMembers.push_back({member.id, how, std::move(name), mutated});
    };
    const bool inText = allOf(uses, [&](const Use* use) {
      return !use->traits.inMacroBody && !use->traits.isImplicit && !asksForDeclaredType(*use);
    });
    if (const Symbol* getter = inText ? getterOf(member, uses) : nullptr)
      return add(Reach::Getter, getter->name);
    if (options_.widening == Widening::Friend && (ownMember || inherited))
      return add(Reach::Friendship);
    if (options_.widening == Widening::Public && ownMember) return add(Reach::MadePublic);
    if (options_.widening == Widening::Accessor && ownMember && member.kind == SymbolKind::Field &&
        inText) {
      return add(Reach::NewAccessor, accessorName(member));
    }
    if (inText && !mutated && canPass(member, uses))
      return add(Reach::Passed, freeName({plainName(member.name), member.name}));
    const bool inBody =
        move_.definition->uses.data() <= uses[0] && uses[0] <= &move_.definition->uses.back();
    const std::string& file = (inBody ? move_.definition : move_.declaration)->file;
    move_.refuse(ownMember || inherited ? RefusalCode::PrivateState : RefusalCode::PrivateElsewhere,
                 file, evidence_.text(file).lineOf(uses[0]->name.begin),
                 (member.access == Access::Private ? "the private " : "the protected ") +
                     member.qualifiedName());
  }

  /// decltype tells a field from the getter or the parameter that would stand in for it.
  bool asksForDeclaredType(const Use& use) const {
    const SourceText& text = evidence_.text(move_.definition->file);
    const auto tokens = text.tokensIn(move_.definition->extent);
    return text[text.indexAt(use.begin) - 2] == "decltype" || anyOf(tokens, [](const Token& token) {
             return token == "decltype" && (&token)[2] == "auto";
           });
  }

  /// A public method that can stand in for the field at each of these uses.
  const Symbol* getterOf(const Symbol& field, const Uses& uses) const {
    const ClassFacts* owner = facts_.classFacts(field.parent);
    if (field.kind != SymbolKind::Field || owner == nullptr) return nullptr;
    for (const SymbolId id : owner->members) {
      const Symbol& getter = facts_.symbol(id);
      if (getter.access != Access::Public || getter.isOperator() ||
          fieldBehind(getter, facts_) != field.id)
        continue;
      const std::string_view result = getter.type.spelling;
      const bool sameType = hasSubstring(result, field.type.spelling) ||
                            field.type.spelling == "const " + getter.type.spelling;
      const bool usable = getter.traits.isConst || !move_.method->traits.isConst;
      const bool fits = allOf(uses, [&](const Use* use) {
        const bool changes =
            use->traits.mutates || (field.type.isPointerLike() && use->traits.mutatesPointee);
        if (!getter.type.isReference())
          return use->traits.isValueRead && result.size() <= field.type.spelling.size();
        return !changes || !getter.type.isConst ||
               (field.type.isPointerLike() && !use->traits.mutates);
      });
      if (sameType && usable && fits) return &getter;
    }
    return nullptr;
  }

  bool canPass(const Symbol& field, const Uses& uses) const {
    const auto isPlainRead = [&](const Use* use) {
      return use->isOnThis() && !isInLambda(*move_.definition, use->name.begin) &&
             (!field.type.isScalar || use->traits.isValueRead);
    };
    if (!mayPass_ || field.kind != SymbolKind::Field || !allOf(uses, isPlainRead) ||
        hasSubstring(field.type.spelling, "["))
      return false;
    // An object goes by reference, so only a scalar can be stale.
    if (field.type.isScalar && mayChangeDuring(field, *move_.definition, evidence_)) return false;
    const bool outsidersForward =
        move_.keepsForwarder() || (move_.route.kind == RouteKind::Field &&
                                   facts_.symbol(move_.route.field).access != Access::Public);
    return outsidersForward ||
           allOf(facts_.referencesTo(move_.method->id), [&](const Reference& reference) {
             return canAccess(field, reference.from->owner, reference.use->objectClass, facts_);
           });
  }

  void settleHostParameter() {
    bool needed = false;
    for (const Use& use : move_.definition->uses) {
      const HiddenMember* hidden = move_.hidden(use.symbol);
      if (!move_.usesHost(use, facts_) || (hidden != nullptr && hidden->reach == Reach::Passed))
        continue;
      needed = true;
      move_.hostIsConst &= !mutatesHost(use, hidden);
    }
    move_.hostIsConst |= move_.method->traits.isConst;
    if (!needed) return;
    if (move_.disguise) return disguiseHostParameter();
    const auto words = wordsOf(move_.host->name);
    std::string camel;
    for (const std::string& word : words) camel += camel.empty() ? word : capitalised(word);
    const bool snake = anyOf(
        namesInUse(), [](std::string_view name) { return hasSubstring(plainName(name), "_"); });
    const std::string noun = words.empty() ? "host" : words.back();
    move_.hostParameter =
        freeName({customaryName(noun), noun, snake ? join(words, "_") : camel, "host", "owner"});
  }

  /// A name without a word in it, and any place before the defaulted parameters.
  void disguiseHostParameter() {
    std::vector<std::string> wishes;
    for (const std::string_view word : split("a b c d e f g h k m n o p q r s t u v w", " "))
      wishes.emplace_back(word);
    std::rotate(wishes.begin(),
                wishes.begin() + std::ptrdiff_t(move_.placeAmong(wishes.size(), "name")),
                wishes.end());
    move_.hostParameter = freeName(wishes);
    std::size_t places = 1;
    for (std::size_t i = 0; i < move_.declaration->parameters.size(); ++i) {
      const bool becomesThis =
          move_.route.kind == RouteKind::Parameter && move_.route.parameter == i;
      places += std::size_t(!becomesThis && !move_.declaration->parameters[i].hasDefault);
    }
    move_.hostPosition = move_.placeAmong(places, "parameter");
  }

  /// What the project calls its other parameters of the host's type, where that names the class.
  std::string customaryName(const std::string& noun) const {
    std::map<std::string, int> counts;
    for (const FunctionFacts* function : facts_.functions()) {
      for (const Parameter& parameter : function->parameters) {
        const auto words = wordsOf(parameter.name);
        const bool namesClass =
            contains(words, noun) && allOf(words, [&](const auto& word) {
              return word.size() > 1 && contains(wordsOf(move_.host->name), word);
            });
        if (parameter.type.classId == move_.host->id && namesClass &&
            !parameter.name.ends_with('_'))
          ++counts[parameter.name];
      }
    }
    const auto commonest =
        std::max_element(counts.begin(), counts.end(),
                         [](const auto& a, const auto& b) { return a.second < b.second; });
    return commonest != counts.end() ? commonest->first : "";
  }

  bool mutatesHost(const Use& use, const HiddenMember* hidden) const {
    if (use.subject == Subject::This) return use.traits.mutatesPointee;
    const Symbol& member = facts_.symbol(use.symbol);
    if (member.kind == SymbolKind::Method) return !member.traits.isConst;
    if (hidden != nullptr && hidden->reach == Reach::Getter) {
      const auto isConstGetter = [&](SymbolId id) {
        return facts_.symbol(id).name == hidden->name && facts_.symbol(id).traits.isConst;
      };
      if (!anyOf(facts_.classFacts(member.parent)->members, isConstGetter)) return true;
    }
    const bool needsMutableAccessor =
        hidden != nullptr && hidden->reach == Reach::NewAccessor && hidden->isMutated;
    return (use.traits.mutates || needsMutableAccessor) && !member.type.isReference();
  }

  std::vector<std::string> namesInUse() const {
    std::vector<std::string> names = move_.definition->locals;
    for (const FunctionFacts* part : move_.parts()) {
      for (const Parameter& parameter : part->parameters) names.push_back(parameter.name);
    }
    return names;
  }

  /// The first of the wishes that neither the method's text nor the target uses, else a numbered
  /// one.
  std::string freeName(const std::vector<std::string>& wishes) const {
    std::vector<std::string> taken = namesInUse();
    for (const Use& use : move_.definition->uses) {
      if (use.receiver == Receiver::None) taken.push_back(facts_.symbol(use.symbol).name);
    }
    for (const HiddenMember* passed : move_.passedValues()) taken.push_back(passed->name);
    if (const CatalogueClass* target = evidence_.catalogued(*move_.target)) {
      for (const MemberOutline& member : target->outline->members) taken.push_back(member.name);
    }
    append(taken, std::vector{move_.name, move_.host->name, move_.target->name});
    const auto isFree = [&](const std::string& name) {
      return isIdentifier(name) && !contains(taken, name);
    };
    if (const std::string* wish = findIf(wishes, isFree)) return *wish;
    std::string name;
    for (int number = 2; !isFree(name); ++number) name = wishes.back() + std::to_string(number);
    return name;
  }

  /// In the manner of the host's other methods: rate(), getRate(), GetRate() or get_rate().
  std::string accessorName(const Symbol& field) const {
    const ClassFacts& host = *facts_.classFacts(field.parent);
    const std::string plain = plainName(field.name);
    std::string camel;
    for (const std::string& word : wordsOf(plain)) camel += capitalised(word);
    std::vector<std::string> wishes{plain,
                                    hasSubstring(plain, "_") ? "get_" + plain : "get" + camel};
    std::vector<std::string> taken;
    for (const SymbolId id : host.members) {
      const Symbol& member = facts_.symbol(id);
      taken.push_back(member.name);
      if (member.returnsField == 0) continue;
      if (member.name.starts_with("Get")) wishes.insert(wishes.begin(), "Get" + camel);
      if (member.name.starts_with("get"))
        wishes.insert(wishes.begin(),
                      member.name.starts_with("get_") ? "get_" + plain : "get" + camel);
    }
    for (const InheritedMember& member : host.inherited) taken.push_back(member.name);
    wishes.push_back(plain + "Value");
    const std::string* free = findIf(wishes, [&](const std::string& name) {
      return isIdentifier(name) && !contains(taken, name);
    });
    return free != nullptr ? *free : plain + "Accessor";
  }

  Move& move_;
  const MoveOptions& options_;
  const Evidence& evidence_;
  const FactBase& facts_;
  bool mayPass_;
};

}  // namespace

void checkHostState(Move& move, const MoveOptions& options, const Evidence& evidence) {
  HostState(move, options, evidence).settle();
}

}  // namespace rehome
