// What a new base class would disturb: construction, layout, aggregates and linking.
#include <set>
#include <utility>

#include "index/project/unparsed_files.h"
#include "index/syntax/declaration_parts.h"
#include "index/syntax/declarations.h"
#include "index/syntax/directives.h"
#include "index/syntax/lists.h"
#include "static_checks/duplicate_class/duplicate_class.h"
#include "static_checks/questions.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

class ShapeChecker {
 public:
  ShapeChecker(DuplicateClass& duplicate, SimilarClass& similar, const Evidence& evidence)
      : duplicate_(duplicate),
        similar_(similar),
        evidence_(evidence),
        text_(evidence.text(similar.symbol->file)) {}

  void check() {
    for (const SymbolId id : similar_.facts->members) {
      const Symbol& member = evidence_.symbol(id);
      fields_ += std::size_t(member.kind == SymbolKind::Field);
      isAggregate_ &= member.kind != SymbolKind::Constructor && !member.traits.isVirtual &&
                      (member.kind != SymbolKind::Field || member.access == Access::Public);
      if (member.kind == SymbolKind::Constructor) readConstructor(member);
    }
    checkHead();
    checkBody();
    checkLayoutUses();
    checkMentions();
  }

  /// Must run after findDefaultOf, as a value that becomes a default is not passed to the base.
  void checkInitialisers() {
    for (const SimilarConstructor& constructor : similar_.constructors) {
      for (const MemberInitialiser& one : constructor.initialisers) {
        const Place place{constructor.definition->file, one.whole.begin};
        duplicate_.inheritsConstructors |= one.isBase;
        if (one.isShared() && !one.becomesDefault && !canBeArgument(one, constructor))
          refuse(place, "this initialiser could not be handed to a base's constructor");
        if (one.isBase && !constructor.arguments().empty())
          refuse(place, "this constructor initialises both its base and shared fields");
      }
    }
  }

  void refuse(const Place& place, std::string why) {
    addOnce(duplicate_.refusals,
            refusalAt(RefusalCode::ClassShape, place, evidence_.sources, std::move(why)));
  }

 private:
  std::size_t sharedFields() const {
    return std::ranges::count_if(similar_.shared, [](const SimilarMember& one) {
      return one.symbol->kind == SymbolKind::Field;
    });
  }

  void checkHead() {
    const Symbol& symbol = *similar_.symbol;
    const Place name{symbol.file, symbol.offset};
    const auto bases = basesIn(text_, rangeOf(similar_.bases, text_));
    const auto isPlainlyPublic = [&](const WrittenBase& one) {
      return !one.isVirtual &&
             (one.access.empty() ? symbol.traits.isStruct : one.access == "public");
    };
    if (bases.size() > 1 || !allOf(bases, isPlainlyPublic))
      refuse(name, symbol.name + " has a base that is virtual, not public, or one of several");
    if (symbol.traits.isExported) refuse(name, symbol.name + " is exported, and so is its layout");
    const auto setsLayout = [](const Token& token) {
      return isOneOf(token.text, {"alignas", "packed", "aligned", "pack"});
    };
    const auto isBitField = [&](const SimilarMember& one) {
      return one.symbol->kind == SymbolKind::Field &&
             isBitFieldAt(text_, text_.indexAt(one.symbol->offset));
    };
    const bool isPacked = anyOf(text_.tokensIn({0, similar_.body.begin}), [](const Token& token) {
      return token.inDirective && token == "pack";
    });
    if (sharedFields() > 0 &&
        (isPacked ||
         anyOf(text_.tokensIn({similar_.facts->extent.begin, similar_.body.begin}), setsLayout) ||
         anyOf(text_.tokensIn({similar_.body.end, text_.nextLineStart(similar_.body.end - 1)}),
               setsLayout) ||
         (sharedFields() < fields_ && anyOf(similar_.shared, isBitField))))
      refuse(name, symbol.name + " sets its own layout");
    if (contains(text_.tokensIn(similar_.body), "union") && sharedFields() > 0)
      refuse(name, symbol.name + " holds a union");
  }

  void checkBody() {
    const std::string& file = similar_.symbol->file;
    for (const Directive& line : directivesOf(text_)) {
      const Offset at = line.span().begin;
      const auto holdsIt = [&](const FunctionFacts* one) {
        return one->body.contains(at) && one->file == file;
      };
      if (line.opens() && similar_.body.contains(at) &&
          !anyOf(evidence_.facts.functions(), holdsIt))
        refuse({file, at}, "another configuration gives it other members");
    }
    for (std::size_t i = text_.indexAt(similar_.body.begin); i < text_.indexAt(similar_.body.end);
         ++i) {
      if (inheritsConstructorsAt(text_, i))
        refuse({file, text_[i].offset}, "it inherits the constructors of its base");
      if (isComparisonOperatorAt(text_, i) && sharedFields() > 0 &&
          contains(text_.tokensIn({text_[i].offset, text_.nextLineStart(text_[i].offset)}),
                   "default"))
        refuse({file, text_[i].offset}, "this comparison would need one in the base");
    }
  }

  /// Fields that are split between a base and the class get other offsets and padding. A base also
  /// takes the first value in an aggregate's braces.
  void checkLayoutUses() {
    if (sharedFields() == 0) return;
    const std::string& name = similar_.symbol->name;
    for (const LayoutUse& use : evidence_.facts.layoutUsesOf(similar_.symbol->id)) {
      if (use.kind == LayoutUse::Kind::Global) continue;
      const bool initialises =
          use.kind == LayoutUse::Kind::Aggregate || use.kind == LayoutUse::Kind::ElidedBraces;
      if (initialises ? !isAggregate_ : sharedFields() == fields_) continue;
      addOnce(duplicate_.refusals, Refusal{RefusalCode::ClassShape, use.file, use.line,
                                           initialises ? name + " is initialised as an aggregate"
                                                       : "this depends on the layout of " + name});
    }
  }

  /// Looks at every mention of the class in the text, which covers code that no parse has read.
  void checkMentions() {
    const std::string& name = similar_.symbol->name;
    const auto unparsed = unparsedMentionsOf(name, similar_.symbol->file, evidence_.reach());
    if (!unparsed.empty() && unparsed.front().line != 0 && sharedFields() > 0)
      refuse({unparsed.front().file, 0}, "this file cannot be analysed, and sees " + name);
    for (const CatalogueFile* file : evidence_.catalogue.filesMentioning(name)) {
      if (!evidence_.reach().mayInclude(file->path, similar_.symbol->file)) continue;
      if (isCSource(file->path) && sharedFields() > 0)
        refuse({file->path, 0}, "this C file sees " + name);
      const SourceText& text = evidence_.text(file->path);
      for (const Offset offset : text.placesOf(name)) {
        if (Place{file->path, offset} != Place{similar_.symbol->file, similar_.symbol->offset})
          checkMention(file->path, text.indexAt(offset));
      }
    }
  }

  void checkMention(const std::string& file, std::size_t index) {
    const SourceText& text = evidence_.text(file);
    const Place place{file, text[index].offset};
    const std::string& name = similar_.symbol->name;
    const auto member = memberPointedToAt(text, index);
    if (member && anyOf(similar_.shared, [&](const SimilarMember& one) {
          return text[*member] == one.symbol->name;
        }))
      refuse(place, "this pointer to a member would have another type");
    if (sharedFields() == 0) return;
    const std::string_view applied = wordAppliedTo(text, index);
    if (sharedFields() < fields_ && asksForLayout(applied))
      refuse(place, "this depends on the layout of " + name);
    if (isAggregate_ && isBraceInitialisedAt(text, index))
      refuse(place, name + " is initialised as an aggregate");
  }

  static bool asksForLayout(std::string_view word) {
    return isOneOf(word, {"offsetof", "sizeof", "reinterpret_cast", "bit_cast"}) ||
           hasSubstring(word, "is_standard_layout") || hasSubstring(word, "is_pod");
  }

  void readConstructor(const Symbol& symbol) {
    const FunctionFacts* definition = evidence_.facts.definitionOf(symbol.id);
    const auto isImplied = [&](const FunctionFacts* one) {
      const SourceText& text = evidence_.text(one->file);
      return !defaultOrDeleteAfter(text, text.indexAt(one->nameOffset)).empty();
    };
    if (definition == nullptr || definition->body.empty()) {
      similar_.hasDefaultedConstructor |= symbol.parameterTypes.empty();
      // A macro that declares a constructor, such as DISALLOW_COPY, only forbids copies.
      if (symbol.access != Access::Private &&
          macrosAround(symbol.file, symbol.offset, evidence_.facts).empty() &&
          !anyOf(evidence_.facts.declarationsOf(symbol.id), isImplied))
        refuse({symbol.file, symbol.offset}, "no parse shows this constructor's definition");
      return;
    }
    const SourceText& text = evidence_.text(definition->file);
    SimilarConstructor constructor{definition};
    const TokenView tokens(text);
    for (const WrittenInitialiser& written :
         initialisersOf(tokens, text.indexAt(definition->nameOffset))) {
      const Token& first = tokens[written.name.begin];
      MemberInitialiser initialiser{.whole = written.whole, .value = written.arguments};
      for (std::size_t index = 0; index < similar_.shared.size(); ++index) {
        if (first == similar_.shared[index].symbol->name) initialiser.member = index;
      }
      initialiser.isBase = anyOf(similar_.facts->ancestors, [&](SymbolId id) {
        return contains(tokens.in(written.name), evidence_.symbol(id).name);
      });
      constructor.delegates |= first == similar_.symbol->name;
      constructor.initialisers.push_back(initialiser);
    }
    if (anyOf(text.tokensIn({definition->nameOffset, definition->body.begin + 1}),
              [](const Token& token) {
                return token.inDirective || token == "try" || looksLikeMacro(token.text);
              }) &&
        sharedFields() > 0 && !hasOnlyValueMacros(constructor))
      refuse({definition->file, definition->nameOffset},
             "a macro or a directive writes part of this constructor");
    similar_.constructors.push_back(std::move(constructor));
  }

  bool hasOnlyValueMacros(const SimilarConstructor& constructor) const {
    const FunctionFacts& definition = *constructor.definition;
    const SourceText& text = evidence_.text(definition.file);
    const auto head = text.tokensIn({definition.nameOffset, definition.body.begin + 1});
    return !anyOf(head, [](const Token& token) { return token.inDirective || token == "try"; }) &&
           !anyOf(constructor.initialisers, [&](const MemberInitialiser& one) {
             return looksLikeMacro(text.tokenAt(one.whole.begin).text);
           });
  }

  /// True if `field_(value)` can become `Base(value)`. The base's arguments are evaluated in no
  /// fixed order and before the object exists, and may be copied once more.
  bool canBeArgument(const MemberInitialiser& initialiser,
                     const SimilarConstructor& constructor) const {
    const FunctionFacts& definition = *constructor.definition;
    const Symbol& field = *similar_.shared[initialiser.member].symbol;
    const SourceText& text = evidence_.text(definition.file);
    const auto tokens = text.tokensIn(initialiser.value);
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
    const auto moved = movedVariableIn(text, rangeOf(initialiser.value, text));
    const Token& source = moved ? text[*moved] : tokens.front();
    const auto* parameter =
        findIf(definition.parameters, [&](const Parameter& one) { return source == one.name; });
    const bool isSameType = parameter != nullptr && parameter->type.classId == field.type.classId &&
                            !parameter->type.isPointerLike() == !field.type.isPointerLike();
    const Symbol& type = evidence_.symbol(field.type.classId);
    if (field.type.isReference()) return tokens.size() == 1 && isSameType;
    // The base takes the value by reference. Only a conversion or a move makes one more object,
    // which must have no effects.
    const bool isText =
        type.name == "basic_string" && tokens.size() == 1 &&
        (source.kind == TokenKind::Quoted ||
         (parameter != nullptr && hasSubstring(parameter->type.spelling, "char *")));
    const bool isOwnedQuietly = type.traits.isSystem || type.traits.isPlainData ||
                                field.type.holding == Holding::SmartPointer;
    return isText || (isSameType && (tokens.size() == 1 || (moved && isOwnedQuietly)));
  }

  DuplicateClass& duplicate_;
  SimilarClass& similar_;
  const Evidence& evidence_;
  const SourceText& text_;
  std::size_t fields_ = 0;
  bool isAggregate_ = true;
};

/// If every constructor gives the field the same literal, that becomes its default in the base.
void findDefaultOf(std::size_t index, DuplicateClass& duplicate, const Evidence& evidence) {
  const SimilarMember& field = duplicate.model().shared[index];
  const SourceText& own = evidence.text(field.symbol->file);
  if (!field.symbol->type.isScalar || field.symbol->type.isReference() ||
      !isBareDeclaratorAt(own, own.indexAt(field.symbol->offset)))
    return;
  std::vector<MemberInitialiser*> initialisers;
  std::set<std::string_view> values;
  for (SimilarClass& similar : duplicate.classes) {
    if (similar.constructors.empty() || similar.hasDefaultedConstructor) return;
    for (SimilarConstructor& constructor : similar.constructors) {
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
  duplicate.defaults[index] = *values.begin();
  for (MemberInitialiser* one : initialisers) one->becomesDefault = true;
}

}  // namespace

void checkClassShapes(DuplicateClass& duplicate, const Evidence& evidence, const Units& units) {
  for (SimilarClass& similar : duplicate.classes)
    ShapeChecker(duplicate, similar, evidence).check();
  const bool isModern = allOf(duplicate.classes, [&](const SimilarClass& similar) {
    return units.standardOf(similar.symbol->file) >= 11;
  });
  for (std::size_t i = 0; isModern && i < duplicate.model().shared.size(); ++i) {
    if (duplicate.model().shared[i].symbol->kind == SymbolKind::Field)
      findDefaultOf(i, duplicate, evidence);
  }
  for (SimilarClass& similar : duplicate.classes) {
    ShapeChecker checker(duplicate, similar, evidence);
    checker.checkInitialisers();
    if (duplicate.inheritsConstructors && !isModern)
      checker.refuse({similar.symbol->file, similar.symbol->offset},
                     "before C++11, a base cannot pass on the constructors of its own");
    for (std::size_t i = 0; i < similar.shared.size(); ++i) {
      const FunctionFacts& code = *similar.shared[i].parts().back();
      const Symbol* state = perUnitStateIn(code, code.extent, evidence);
      if (state != nullptr &&
          (isHeader(code.file) || code.file != duplicate.model().shared[i].parts().back()->file))
        checker.refuse({code.file, code.nameOffset}, "each unit has its own " + state->name);
      const FunctionFacts* own = similar.shared[i].definition;
      if (own == nullptr) continue;
      const std::string& kept = duplicate.model().shared[i].definition->file;
      const bool isReached = kept == own->file || (isCppSource(kept) && isCppSource(own->file) &&
                                                   units.areBuiltAlike(kept, own->file));
      if (!isReached || similar.symbol->scope != duplicate.scope ||
          similar.symbol->traits.isInternal != duplicate.model().symbol->traits.isInternal ||
          (similar.symbol->traits.isInternal && !duplicate.hasOneFile()))
        checker.refuse({own->file, own->nameOffset},
                       "one definition outside the class could not serve them all");
    }
  }
}

}  // namespace rehome
