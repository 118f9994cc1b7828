// What a new base class would disturb: construction, layout, aggregates and linking.
#include <fmt/core.h>

#include <set>
#include <utility>

#include "index/syntax/directives.h"
#include "static_checks/duplicate_class/duplicate_class.h"
#include "static_checks/questions.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

class ShapeChecker {
 public:
  ShapeChecker(CommonBase& base, TwinClass& twin, const Evidence& evidence)
      : base_(base), twin_(twin), evidence_(evidence), text_(evidence.text(twin.symbol->file)) {}

  void check() {
    for (const SymbolId id : twin_.facts->members) {
      const Symbol& member = evidence_.symbol(id);
      fields_ += std::size_t(member.kind == SymbolKind::Field);
      isAggregate_ &= member.kind != SymbolKind::Constructor && !member.traits.isVirtual &&
                      (member.kind != SymbolKind::Field || member.access == Access::Public);
      if (member.kind == SymbolKind::Constructor) readConstructor(member);
    }
    checkHead();
    checkBody();
    checkMentions();
  }

  /// Once it is known which values the base's fields have by default.
  void checkInitialisers() {
    for (const TwinConstructor& constructor : twin_.constructors) {
      for (const MemberInitialiser& one : constructor.initialisers) {
        const Place place{constructor.definition->file, one.whole.begin};
        base_.inheritsConstructors |= one.isBase;
        if (one.isShared() && !one.becomesDefault && !canBeArgument(one, constructor))
          refuse(place, "this initialiser could not be handed to a base's constructor");
        if (one.isBase && !constructor.arguments().empty())
          refuse(place, "this constructor initialises both its base and shared fields");
      }
    }
  }

  void refuse(const Place& place, std::string why) {
    const Refusal refusal{RefusalCode::ClassShape, place.file,
                          evidence_.text(place.file).lineOf(place.offset), std::move(why)};
    if (!contains(base_.refusals, refusal)) base_.refusals.push_back(refusal);
  }

 private:
  std::size_t sharedFields() const {
    return std::ranges::count_if(
        twin_.shared, [](const TwinMember& one) { return one.symbol->kind == SymbolKind::Field; });
  }

  void checkHead() {
    const Symbol& symbol = *twin_.symbol;
    const Place name{symbol.file, symbol.offset};
    const auto bases = text_.tokensIn(twin_.bases);
    const bool isPublic =
        contains(bases, "public") ||
        (symbol.traits.isStruct && !contains(bases, "private") && !contains(bases, "protected"));
    if (!bases.empty() && (!isPublic || contains(bases, ",") || contains(bases, "virtual")))
      refuse(name, symbol.name + " has a base that is virtual, not public, or one of several");
    if (symbol.traits.isExported) refuse(name, symbol.name + " is exported, and so is its layout");
    const auto setsLayout = [](const Token& token) {
      return isOneOf(token.text, {"alignas", "packed", "aligned", "pack"});
    };
    const auto isBitField = [&](const TwinMember& one) {
      return one.symbol->kind == SymbolKind::Field &&
             text_[text_.indexAt(one.symbol->offset) + 1] == ":";
    };
    const bool isPacked = anyOf(text_.tokensIn({0, twin_.body.begin}), [](const Token& token) {
      return token.inDirective && token == "pack";
    });
    if (sharedFields() > 0 &&
        (isPacked ||
         anyOf(text_.tokensIn({twin_.facts->extent.begin, twin_.body.begin}), setsLayout) ||
         anyOf(text_.tokensIn({twin_.body.end, text_.nextLineStart(twin_.body.end - 1)}),
               setsLayout) ||
         (sharedFields() < fields_ && anyOf(twin_.shared, isBitField))))
      refuse(name, symbol.name + " sets its own layout");
    if (contains(text_.tokensIn(twin_.body), "union") && sharedFields() > 0)
      refuse(name, symbol.name + " holds a union");
  }

  void checkBody() {
    const std::string& file = twin_.symbol->file;
    for (const Directive& line : directivesOf(text_)) {
      const Offset at = line.span().begin;
      const auto holdsIt = [&](const FunctionFacts* one) {
        return one->body.contains(at) && one->file == file;
      };
      if (line.opens() && twin_.body.contains(at) && !anyOf(evidence_.facts.functions(), holdsIt))
        refuse({file, at}, "another configuration gives it other members");
    }
    for (std::size_t i = text_.indexAt(twin_.body.begin); i < text_.indexAt(twin_.body.end); ++i) {
      if (text_[i] == "::" && text_[i - 1] == text_[i + 1].text && text_[i + 2] == ";")
        refuse({file, text_[i].offset}, "it inherits the constructors of its base");
      const bool compares =
          text_[i] == "operator" && (text_[i + 1] == "==" || text_[i + 1].text.starts_with("<="));
      if (compares && sharedFields() > 0 &&
          contains(text_.tokensIn({text_[i].offset, text_.nextLineStart(text_[i].offset)}),
                   "default"))
        refuse({file, text_[i].offset}, "this comparison would need one in the base");
    }
  }

  /// By tokens, as no single parse sees all the users of a class.
  void checkMentions() {
    const std::string& name = twin_.symbol->name;
    for (const CatalogueFile* file : evidence_.catalogue.filesMentioning(name)) {
      if (!evidence_.graph.reaches(file->path, twin_.symbol->file)) continue;
      if (isCSource(file->path) && sharedFields() > 0)
        refuse({file->path, 0}, "this C file sees " + name);
      const SourceText& text = evidence_.text(file->path);
      for (std::size_t i = 0; i < text.tokens().size(); ++i) {
        if (text[i] != name ||
            Place{file->path, text[i].offset} == Place{twin_.symbol->file, twin_.symbol->offset})
          continue;
        std::size_t first = i;
        while (text[first - 1] == "::" && text[first - 2].isName()) first -= 2;
        const auto isNamed = [&](const TwinMember& one) { return text[i + 2] == one.symbol->name; };
        if (text[first - 1] == "&" && text[i + 1] == "::" && text[i + 3] != "(" &&
            anyOf(twin_.shared, isNamed))
          refuse({file->path, text[i].offset}, "this pointer to a member would have another type");
        if (sharedFields() == 0) continue;
        if (text[first - 1] == "const") --first;
        if (sharedFields() < fields_ && asksForLayout(text[first - 2].text))
          refuse({file->path, text[i].offset},
                 fmt::format("{} depends on the layout of {}", text[first - 2].text, name));
        if (isAggregate_ && isBraced(text, i))
          refuse({file->path, text[i].offset}, name + " is initialised as an aggregate");
      }
    }
  }

  static bool asksForLayout(std::string_view word) {
    return isOneOf(word, {"offsetof", "sizeof", "reinterpret_cast", "bit_cast"}) ||
           hasSubstring(word, "is_standard_layout") || hasSubstring(word, "is_pod");
  }

  /// `T{1}`, `T t{1}`, `T t = {1}`, `T t[] = {{1}}` and `vector<T> v{{1}}`.
  static bool isBraced(const SourceText& text, std::size_t next) {
    ++next;
    while (text[next] == ">") ++next;
    if (text[next].isName()) ++next;
    while (text[next] == "[") next = text.partner(next) + 1;
    if (text[next] == "=") ++next;
    return text[next] == "{" && text[next + 1] != "}";
  }

  void readConstructor(const Symbol& symbol) {
    const FunctionFacts* definition = evidence_.facts.definitionOf(symbol.id);
    const auto isImplied = [&](const FunctionFacts* one) {
      const SourceText& text = evidence_.text(one->file);
      const auto tail = text.tokensIn({one->nameOffset, text.tokenAt(one->extent.end).end() + 10});
      return contains(tail, "default") || contains(tail, "delete");
    };
    if (definition == nullptr || definition->body.empty()) {
      twin_.hasDefaultedConstructor |= symbol.parameterTypes.empty();
      // A macro that declares one is there to forbid copies.
      if (symbol.access != Access::Private &&
          macrosAround(symbol.file, symbol.offset, evidence_.facts).empty() &&
          !anyOf(evidence_.facts.declarationsOf(symbol.id), isImplied))
        refuse({symbol.file, symbol.offset}, "no parse shows this constructor's definition");
      return;
    }
    const SourceText& text = evidence_.text(definition->file);
    TwinConstructor constructor{definition};
    std::size_t i = text.partner(text.indexAt(definition->nameOffset) + 1) + 1;
    while (text[i].offset < definition->body.begin && !text[i].text.empty() && text[i] != ":") ++i;
    for (; isOneOf(text[i].text, {":", ","}) && text[i].offset < definition->body.begin; ++i) {
      const std::size_t first = ++i;
      while (!isOneOf(text[i].text, {"(", "{", ""}))
        i = text[i] == "<" ? text.partner(i) + 1 : i + 1;
      const std::size_t open = std::exchange(i, text.partner(i));
      MemberInitialiser initialiser{{text[first].offset, text[i].end()},
                                    {text[open].end(), text[i].offset}};
      for (std::size_t index = 0; index < twin_.shared.size(); ++index) {
        if (text[first] == twin_.shared[index].symbol->name) initialiser.member = index;
      }
      initialiser.isBase = anyOf(twin_.facts->ancestors, [&](SymbolId id) {
        return contains(text.tokensIn({text[first].offset, text[open].offset}),
                        evidence_.symbol(id).name);
      });
      constructor.delegates |= text[first] == twin_.symbol->name;
      constructor.initialisers.push_back(initialiser);
    }
    if (anyOf(text.tokensIn({definition->nameOffset, definition->body.begin + 1}),
              [](const Token& token) {
                return token.inDirective || token == "try" || looksLikeMacro(token.text);
              }) &&
        sharedFields() > 0 && !hasOnlyValueMacros(constructor))
      refuse({definition->file, definition->nameOffset},
             "a macro or a directive writes part of this constructor");
    twin_.constructors.push_back(std::move(constructor));
  }

  bool hasOnlyValueMacros(const TwinConstructor& constructor) const {
    const FunctionFacts& definition = *constructor.definition;
    const SourceText& text = evidence_.text(definition.file);
    const auto head = text.tokensIn({definition.nameOffset, definition.body.begin + 1});
    return !anyOf(head, [](const Token& token) { return token.inDirective || token == "try"; }) &&
           !anyOf(constructor.initialisers, [&](const MemberInitialiser& one) {
             return looksLikeMacro(text.tokenAt(one.whole.begin).text);
           });
  }

  /// Arguments are evaluated in no fixed order, before the object exists, and may be copied once
  /// more.
  bool canBeArgument(const MemberInitialiser& initialiser,
                     const TwinConstructor& constructor) const {
    const FunctionFacts& definition = *constructor.definition;
    const Symbol& field = *twin_.shared[initialiser.member].symbol;
    const auto tokens = evidence_.text(definition.file).tokensIn(initialiser.value);
    const auto isUnsafe = [&](const Use& use) {
      const Symbol& used = evidence_.symbol(use.symbol);
      return initialiser.value.contains(use.name.begin) && !use.traits.isImplicit &&
             (use.subject == Subject::This || use.isOnThis() ||
              (used.kind == SymbolKind::Variable && !used.traits.isConst) ||
              (used.isFunction() && used.effect >= Effect::Reads && !used.traits.isSystem) ||
              (used.isFunction() && used.effect == Effect::Writes &&
               used.qualifiedName() != "std::move"));
    };
    const auto isOdd = [](const Token& token) {
      return isOneOf(token.text, {"++", "--", "=", "+=", "-=", "new", ",", "{"});
    };
    if (anyOf(definition.uses, isUnsafe) || anyOf(tokens, isOdd) ||
        field.type.spelling.find_first_of("[(") != std::string::npos)
      return false;
    if (field.type.isScalar || tokens.empty()) return true;
    const bool isMoved = tokens.size() == 6 && tokens[2] == "move";
    const Token& source = tokens[isMoved ? 4 : 0];
    const auto* parameter =
        findIf(definition.parameters, [&](const Parameter& one) { return source == one.name; });
    const bool isSameType = parameter != nullptr && parameter->type.classId == field.type.classId &&
                            !parameter->type.isPointerLike() == !field.type.isPointerLike();
    const Symbol& type = evidence_.symbol(field.type.classId);
    if (field.type.isReference()) return tokens.size() == 1 && isSameType;
    // A reference to it is handed on, so only a conversion or a move would make another object.
    const bool isText =
        type.name == "basic_string" && tokens.size() == 1 &&
        (source.kind == TokenKind::Quoted ||
         (parameter != nullptr && hasSubstring(parameter->type.spelling, "char *")));
    const bool isOwnedQuietly = type.traits.isSystem || type.traits.isPlainData ||
                                field.type.holding == Holding::SmartPointer;
    return isText || (isSameType && (tokens.size() == 1 || (isMoved && isOwnedQuietly)));
  }

  CommonBase& base_;
  TwinClass& twin_;
  const Evidence& evidence_;
  const SourceText& text_;
  std::size_t fields_ = 0;
  bool isAggregate_ = true;
};

void findDefaultOf(std::size_t index, CommonBase& base, const Evidence& evidence) {
  const TwinMember& field = base.model().shared[index];
  const SourceText& own = evidence.text(field.symbol->file);
  if (!field.symbol->type.isScalar || field.symbol->type.isReference() ||
      !isOneOf(own[own.indexAt(field.symbol->offset) + 1].text, {";", ","}))
    return;
  std::vector<MemberInitialiser*> initialisers;
  std::set<std::string_view> values;
  for (TwinClass& twin : base.classes) {
    if (twin.constructors.empty() || twin.hasDefaultedConstructor) return;
    for (TwinConstructor& constructor : twin.constructors) {
      if (constructor.delegates) continue;
      auto* one = findIf(constructor.initialisers,
                         [&](const MemberInitialiser& other) { return other.member == index; });
      const SourceText& text = evidence.text(constructor.definition->file);
      const auto isLiteral = [](const Token& token) {
        return token.kind == TokenKind::Number ||
               isOneOf(token.text, {"-", "true", "false", "nullptr", "NULL"});
      };
      if (one == nullptr || !allOf(text.tokensIn(one->value), isLiteral)) return;
      initialisers.push_back(one);
      values.insert(trim(text.slice(one->value)));
    }
  }
  if (values.size() != 1 || values.begin()->empty()) return;
  base.defaults[index] = *values.begin();
  for (MemberInitialiser* one : initialisers) one->becomesDefault = true;
}

}  // namespace

void checkClassShapes(CommonBase& base, const Evidence& evidence, const Units& units) {
  for (TwinClass& twin : base.classes) ShapeChecker(base, twin, evidence).check();
  const bool isModern = allOf(base.classes, [&](const TwinClass& twin) {
    return units.standardOf(twin.symbol->file) >= 11;
  });
  for (std::size_t i = 0; isModern && i < base.model().shared.size(); ++i) {
    if (base.model().shared[i].symbol->kind == SymbolKind::Field) findDefaultOf(i, base, evidence);
  }
  for (TwinClass& twin : base.classes) {
    ShapeChecker checker(base, twin, evidence);
    checker.checkInitialisers();
    if (base.inheritsConstructors && !isModern)
      checker.refuse({twin.symbol->file, twin.symbol->offset},
                     "before C++11, a base cannot pass on the constructors of its own");
    for (std::size_t i = 0; i < twin.shared.size(); ++i) {
      const FunctionFacts& code = *twin.shared[i].parts().back();
      const Symbol* state = perUnitStateIn(code, code.extent, evidence.facts);
      if (state != nullptr &&
          (isHeader(code.file) || code.file != base.model().shared[i].parts().back()->file))
        checker.refuse({code.file, code.nameOffset}, "each unit has its own " + state->name);
      const FunctionFacts* own = twin.shared[i].definition;
      if (own == nullptr) continue;
      const std::string& kept = base.model().shared[i].definition->file;
      const bool isReached = kept == own->file || (isCppSource(kept) && isCppSource(own->file) &&
                                                   units.areBuiltAlike(kept, own->file));
      if (!isReached || twin.symbol->scope != base.scope ||
          twin.symbol->traits.isInternal != base.model().symbol->traits.isInternal ||
          (twin.symbol->traits.isInternal && !base.hasOneFile()))
        checker.refuse({own->file, own->nameOffset},
                       "one definition outside the class could not serve them all");
    }
  }
}

}  // namespace rehome
