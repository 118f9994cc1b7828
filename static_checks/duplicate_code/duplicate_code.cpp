#include "static_checks/duplicate_code/duplicate_code.h"

#include <fmt/core.h>

#include <map>

#include "index/syntax/capture_list.h"
#include "static_checks/duplicate_code/code_shape.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

struct Copy {
  Fragment fragment;
  std::vector<LocalId> variables;
  Extraction extraction;

  std::size_t numberOf(LocalId id) const {
    return std::ranges::find(variables, id) - variables.begin();
  }
};

/// Checks each copy twice. The first pass finds the variables that any copy needs afterwards or by
/// reference. The second treats them so in every copy, so that all get one signature.
void extractAlike(std::vector<Copy>& copies, const std::string& name, const Evidence& evidence,
                  const Units& units) {
  ExtractOptions options{.name = name, .standard = kNewestStandard, .isShared = true};
  for (const Copy& copy : copies)
    options.standard =
        std::min(options.standard, standardFor(copy.fragment.body->function, evidence, units));
  std::vector<std::size_t> neededAfter;
  std::vector<std::size_t> aliased;
  for (const Copy& copy : copies) {
    const Extraction alone = checkExtraction(copy.fragment, options, evidence);
    for (std::size_t number = 0; number < copy.variables.size(); ++number) {
      const LocalId id = copy.variables[number];
      const Local& local = alone.body().local(id);
      const auto* parameter =
          findIf(alone.parameters, [&](const auto& one) { return one.local == id; });
      const bool isLent = parameter != nullptr && parameter->passing >= Passing::ConstReference;
      const bool isOwn = copy.fragment.span().contains(local.offset);
      if (contains(alone.results, id) || alone.updated == id || (isOwn && isLent))
        neededAfter.push_back(number);
      if (isLent && !isOwn && local.type.isCheap) aliased.push_back(number);
    }
  }
  sortUnique(neededAfter);
  sortUnique(aliased);
  for (Copy& copy : copies) {
    ExtractOptions own = options;
    for (const std::size_t number : neededAfter) own.neededAfter.push_back(copy.variables[number]);
    for (const std::size_t number : aliased) own.aliased.push_back(copy.variables[number]);
    copy.extraction = checkExtraction(copy.fragment, own, evidence);
  }
}

void refuseWhatCannotBeShared(Copy& copy, bool hasOneFunction) {
  Extraction& extraction = copy.extraction;
  for (const OwnEntity& entity : extraction.ownEntities())
    extraction.refuse(RefusalCode::UnlikeCopies, entity.offset, "each has its own " + entity.what);
  const bool isGeneric =
      !extraction.templateParameters.empty() ||
      anyOf(extraction.parameters, [](const auto& one) { return one.isDeduced; });
  if (isGeneric && !hasOneFunction)
    extraction.refuse(RefusalCode::UnlikeCopies, copy.fragment.span().begin,
                      "their types depend on their functions");
}

/// The directives and the inactive code around the statements. Copies are found by their statements
/// alone, and no parameter could stand for a difference here.
std::string textBetweenStatements(const Fragment& fragment, const Evidence& evidence) {
  std::string text;
  const auto add = [&](Span gap) {
    const auto tokens = fragment.body->text.tokensIn(gap);
    for (const Token& token : tokens) text.append(token.text).append(" ");
    text += (tokens.empty() ? "" : toHex(shapeOf(gap, *fragment.body, evidence))) + ";";
  };
  Offset begin = fragment.text.begin;
  for (const Statement& statement : fragment.statements()) {
    add({begin, statement.span.begin});
    begin = statement.span.end;
  }
  add({begin, fragment.text.end});
  return text;
}

/// Everything about an extraction that shows in the new function.
std::string formOf(const Copy& copy, const Evidence& evidence) {
  const Extraction& extraction = copy.extraction;
  const FunctionBody& body = extraction.body();
  const auto tokensBefore = [&](Offset offset) {
    return body.text.tokensIn({copy.fragment.span().begin, offset}).size();
  };
  std::vector<std::string> parts{
      fmt::format("run {} {}", tokensBefore(extraction.fragment.span().begin),
                  tokensBefore(extraction.fragment.span().end)),
      fmt::format("exit {} {}", int(extraction.exit), extraction.movingReturns.size()),
      "between " + textBetweenStatements(extraction.fragment, evidence),
      fmt::format("updates {}", copy.numberOf(extraction.updated))};
  if (extraction.exit == Exit::Tail || extraction.exit >= Exit::Optional) {
    const Frame& frame = extraction.fragment.frame();
    parts.push_back(fmt::format("gives {} {} {}", frame.result.text, frame.returnsReference,
                                frame.returnsRvalueReference));
    for (const Hash named : frame.result.named) parts.push_back(toHex(named));
  }
  for (const ExtractedParameter& one : extraction.parameters)
    parts.push_back(fmt::format("takes {} {}", copy.numberOf(one.local), int(one.passing)));
  for (const LocalId id : extraction.results)
    parts.push_back(fmt::format("yields {}", copy.numberOf(id)));
  for (const LocalId id : extraction.split)
    parts.push_back(fmt::format("assigns {}", copy.numberOf(id)));
  for (const Span statement : extraction.hoisted)
    parts.push_back(fmt::format("leaves {}", tokensBefore(statement.begin)));
  for (const auto* declarations : {&extraction.copiedIn, &extraction.copiedOut}) {
    for (const SharedDeclaration& one : *declarations)
      parts.push_back(fmt::format("copies {}", oneLine(body.text.slice(one.statement))));
  }
  std::ranges::sort(parts);
  return join(parts, "\n");
}

std::string genericNameFor(const Literal& literal, const SourceText& text) {
  if (literal.isString()) return "text";
  if (literal.type == "bool") return "flag";
  if (literal.type == "char") return "character";
  if (literal.role == LiteralRole::Compared) return "limit";
  if (literal.role == LiteralRole::Index) return "index";
  return text.tokenBefore(literal.span.begin).text.starts_with('*') ? "factor" : "value";
}

/// The type to which the literal is converted. A parameter of the literal's own type could warn
/// where the literal does not, as an `int` does in `v.size() > limit`.
std::string parameterTypeFor(const Literal& literal) {
  if (literal.isSize) return "std::size_t";
  return literal.type == "char" && literal.converted == "int" ? "char" : literal.converted;
}

bool hasSnakeCaseLocals(const FunctionBody& body, const Evidence& evidence) {
  struct Style {
    bool isSnake;
  };
  const auto isSnake = [](const Local& local) { return styleOf(local.name) == NameStyle::Snake; };
  return evidence.facts
      .remembered<Style>(&body.facts, [&] { return Style{anyOf(body.facts.locals, isSnake)}; })
      .isSnake;
}

std::string literalName(const Literal& literal, const Extraction& extraction, bool isSnake) {
  const FunctionBody& body = extraction.body();
  const std::string plain = genericNameFor(literal, body.text);
  auto words = wordsOf(literal.partner);
  std::erase_if(words, [](const std::string& word) { return word.size() == 1; });
  std::vector<std::vector<std::string>> phrases;
  if (literal.role == LiteralRole::Argument || literal.role == LiteralRole::Assigned)
    phrases.push_back(words);
  if (literal.role != LiteralRole::Assigned && literal.role != LiteralRole::Constant)
    phrases.push_back({plain});
  words.push_back(plain);
  phrases.push_back(words);
  const auto isFree = [&](const std::string& name) {
    return isIdentifier(name) && name != extraction.options.name &&
           !contains(body.text.tokensIn(extraction.fragment.text), name) &&
           !anyOf(extraction.literals,
                  [&](const LiteralParameter& one) { return one.name == name; });
  };
  for (const auto& phrase : phrases) {
    std::string name = inStyle(phrase, isSnake ? NameStyle::Snake : NameStyle::Camel);
    if (isFree(name)) return name;
  }
  int number = 2;
  while (!isFree(plain + std::to_string(number))) ++number;
  return plain + std::to_string(number);
}

/// Each literal that differs between the copies becomes a parameter. Two that have the same value
/// in every copy share one.
void addLiteralParameters(std::vector<Extraction>& copies, const Evidence& evidence) {
  const Extraction& model = copies.front();
  const auto tokens = model.body().text.tokensIn(model.fragment.span());
  std::map<std::vector<std::string>, std::size_t> known;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Literal* literal = model.body().literalAt(tokens[i].offset);
    if (literal == nullptr || model.staysWithCaller(tokens[i].offset)) continue;
    const auto tokenOf = [&](const Extraction& copy) {
      return copy.body().text.tokensIn(copy.fragment.span())[i];
    };
    if (allOf(copies, [&](const Extraction& copy) { return tokenOf(copy) == tokens[i].text; }))
      continue;
    const std::string type = parameterTypeFor(*literal);
    std::vector key{type};
    for (const Extraction& copy : copies) key.emplace_back(tokenOf(copy).text);
    const auto [entry, isNew] = known.try_emplace(key, known.size());
    const std::string name =
        literalName(*literal, model, hasSnakeCaseLocals(model.body(), evidence));
    for (Extraction& copy : copies) {
      if (isNew) copy.literals.push_back({name, type});
      copy.literals[entry->second].spans.push_back(tokenOf(copy).span());
    }
  }
}

/// A lambda has to capture the parameter that replaces its literal. `[=]` does, and `[&]` does only
/// until the new function returns.
void checkLiteralsInLambdas(DuplicateCode& duplicate) {
  for (const Extraction& copy : duplicate.copies) {
    const FunctionBody& body = copy.body();
    for (const Span lambda : body.function.lambdas) {
      const auto isInside = [&](const LiteralParameter& literal) {
        return anyOf(literal.spans, [&](Span span) { return lambda.contains(span); });
      };
      if (!copy.fragment.span().contains(lambda) || !anyOf(copy.literals, isInside)) continue;
      const auto capture = captureListAt(body.text, body.text.indexAt(lambda.begin)).byDefault;
      if (capture == "=" || (capture == "&" && !contains(body.facts.keptLambdas, lambda))) continue;
      return duplicate.refusals.push_back(
          copy.fragment.refusal(RefusalCode::UnlikeCopies, lambda.begin,
                                "they differ inside a lambda that cannot keep a parameter"));
    }
  }
}

/// Gives every copy the model's order of parameters.
void alignParameters(std::vector<Extraction>& extractions, const std::vector<Copy>& copies) {
  std::map<std::pair<const FunctionBody*, Span>, const Copy*> byPlace;
  for (const Copy& one : copies)
    byPlace.try_emplace({one.fragment.body, one.extraction.fragment.span()}, &one);
  const auto copyOf = [&](const Extraction& extraction) -> const Copy& {
    return *byPlace.at({extraction.fragment.body, extraction.fragment.span()});
  };
  const Extraction& model = extractions.front();
  for (Extraction& other : std::span(extractions).subspan(1)) {
    other.parameters = model.parameters;
    for (ExtractedParameter& parameter : other.parameters)
      parameter.local = copyOf(other).variables.at(copyOf(model).numberOf(parameter.local));
  }
}

}  // namespace

std::vector<Fragment> fragmentsAt(const std::vector<Region>& sites,
                                  std::deque<FunctionBody>& bodies, const Evidence& evidence) {
  std::vector<Fragment> fragments;
  std::map<const FunctionFacts*, const FunctionBody*> known;
  for (const Region& site : sites) {
    auto found = bodyAt(site.start(), evidence);
    if (!found) return {};
    const FunctionBody*& body = known[&found->function];
    if (body == nullptr) body = &bodies.emplace_back(std::move(*found));
    const auto fragment = fragmentFilling(site.span, *body);
    if (!fragment) return {};
    fragments.push_back(*fragment);
  }
  return fragments;
}

DuplicateCode checkDuplicateCode(const std::vector<Fragment>& fragments, const std::string& name,
                                 const Evidence& evidence, const Units& units) {
  std::vector<Copy> copies;
  copies.reserve(fragments.size());
  for (const Fragment& fragment : fragments)
    copies.push_back({fragment, namingOf(fragment).variables});
  extractAlike(copies, name, evidence, units);
  const bool hasOneFunction =
      allOf(fragments, [&](const Fragment& one) { return one.body == fragments.front().body; });
  std::map<std::string, std::vector<Fragment>> byForm;
  DuplicateCode duplicate;
  for (Copy& copy : copies) {
    refuseWhatCannotBeShared(copy, hasOneFunction);
    if (copy.extraction.refusals.empty()) byForm[formOf(copy, evidence)].push_back(copy.fragment);
    append(duplicate.refusals, copy.extraction.refusals);
    duplicate.copies.push_back(copy.extraction);
  }
  const auto commonest =
      std::ranges::max_element(byForm, {}, [](const auto& entry) { return entry.second.size(); });
  const std::size_t alike = commonest != byForm.end() ? commonest->second.size() : 0;
  const bool nameIsTaken = anyOf(
      duplicate.refusals, [](const Refusal& one) { return one.code == RefusalCode::NameInUse; });
  if (alike >= 2 && alike < copies.size() && !nameIsTaken)
    return checkDuplicateCode(commonest->second, name, evidence, units);
  if (duplicate.refusals.empty() && alike < copies.size())
    duplicate.refusals.push_back(fragments.back().refusal(
        RefusalCode::UnlikeCopies, fragments.back().span().begin,
        "they take, give back or leave their functions in different ways, or differ under an #if"));
  if (!duplicate.refusals.empty()) return duplicate;
  decideFunctionHome(duplicate, evidence, units);
  alignParameters(duplicate.copies, copies);
  addLiteralParameters(duplicate.copies, evidence);
  checkLiteralsInLambdas(duplicate);
  return duplicate;
}

}  // namespace rehome
