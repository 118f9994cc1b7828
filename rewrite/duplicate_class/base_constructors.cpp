#include "rewrite/duplicate_class/base_constructors.h"

#include <fmt/core.h>

#include <map>
#include <set>

#include "rewrite/edit/declarator.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

/// The shared fields that a constructor initialises, each with whether it is given a value.
using FieldValues = std::vector<std::pair<std::size_t, bool>>;

bool hasValue(const MemberInitialiser& initialiser, const SourceText& text) {
  return !text.tokensIn(initialiser.value).empty();
}

/// `count` for `count_`, `m_count` and `mCount`.
std::string parameterNameFor(const std::string& field) {
  std::vector<std::string> words = wordsOf(field);
  if (words.size() > 1 && words.front() == "m") words.erase(words.begin());
  const std::string name =
      inStyle(words, field == toLower(field) ? NameStyle::Snake : NameStyle::Camel);
  return isIdentifier(name) && name != field && std::ranges::none_of(field, isDigit)
             ? name
             : field + "Value";
}

}  // namespace

std::vector<Text> baseConstructors(const DuplicateClass& duplicate, const std::string& file,
                                   int standard, Draft& draft) {
  const Evidence& evidence = draft.evidence;
  std::map<std::size_t, FieldValues> byCount;
  std::set<std::size_t> moved;
  std::set<FieldValues> constant;
  std::set<FieldValues> throwing;
  const auto add = [&](const FieldValues& fields, const Symbol& owner) {
    const auto count =
        std::size_t(std::ranges::count(fields, true, &FieldValues::value_type::second));
    if (byCount.try_emplace(count, fields).first->second != fields)
      throw CannotEdit(
          refusalAt(RefusalCode::ClassShape, owner,
                    "the constructors initialise different ones of the shared fields"));
  };
  for (const SimilarClass& similar : duplicate.classes) {
    if (similar.constructors.empty() || similar.hasDefaultedConstructor) add({}, *similar.symbol);
    for (const SimilarConstructor& constructor : similar.constructors) {
      const SourceText& text = evidence.text(constructor.definition->file);
      FieldValues fields;
      for (const MemberInitialiser* one : constructor.arguments()) {
        fields.emplace_back(one->member, hasValue(*one, text));
        if (contains(text.tokensIn(one->value), "move")) moved.insert(one->member);
      }
      if (!fields.empty() || !constructor.delegates) add(fields, *similar.symbol);
      const auto head =
          text.tokensIn({constructor.definition->extent.begin, constructor.definition->body.begin});
      if (contains(head, "constexpr") || contains(head, "consteval")) constant.insert(fields);
      if (!contains(head, "noexcept")) throwing.insert(fields);
    }
  }
  if (byCount.size() == 1 && byCount.begin()->second.empty()) return {};

  const DeclaratorStyle style(evidence.text(duplicate.model().symbol->file));
  std::vector<Text> lines;
  for (const auto& [count, fields] : byCount) {
    std::vector<std::string> parameters;
    std::vector<std::string> initialisers;
    for (const auto& [index, isGiven] : fields) {
      const Symbol& field = *duplicate.model().shared[index].symbol;
      const std::string name = isGiven ? parameterNameFor(field.name) : "";
      const bool moves = isGiven && moved.contains(index);
      const std::string& type = field.type.spelling;
      if (isGiven && field.type.isReference()) {
        parameters.push_back(style.declare(type, "", name).str());
      } else if (isGiven && (field.type.isScalar || moves)) {
        parameters.push_back(style.declare(withoutConst(type), "", name).str());
      } else if (isGiven) {
        parameters.push_back(style.declare(withConst(type), "&", name).str());
      }
      if (moves) draft.includes.needStandardHeader(file, "utility");
      initialisers.push_back(
          fmt::format("{}({})", field.name, moves ? "std::move(" + name + ")" : name));
    }
    const std::string emptyBody = standard >= 11 ? " = default;" : " {}";
    lines.emplace_back(fmt::format(
        "{}{}{}({}){}{}", !fields.empty() && constant.contains(fields) ? "constexpr " : "",
        count == 1 ? "explicit " : "", duplicate.name, join(parameters, ", "),
        fields.empty() || throwing.contains(fields) ? "" : " noexcept",
        fields.empty() ? emptyBody : " : " + join(initialisers, ", ") + " {}"));
  }
  return lines;
}

void callBaseConstructor(const SimilarConstructor& constructor, const std::string& baseName,
                         Draft& draft) {
  const auto& initialisers = constructor.initialisers;
  if (!anyOf(initialisers,
             [](const MemberInitialiser& one) { return one.isBase || one.isShared(); }))
    return;
  const std::string& file = constructor.definition->file;
  const SourceText& text = draft.evidence.text(file);
  Rewriter& rewriter = draft.rewriterOf(file);
  Text arguments;
  for (const MemberInitialiser* one : constructor.arguments()) {
    if (hasValue(*one, text))
      arguments += (arguments.empty() ? "" : ", ") + rewriter.copy(one->value);
  }
  std::vector<Text> kept;
  if (!constructor.arguments().empty()) kept.push_back(baseName + "(" + arguments + ")");
  for (const MemberInitialiser& one : initialisers) {
    if (one.isBase)
      kept.push_back(baseName +
                     rewriter.copy({text.tokenBefore(one.value.begin - 1).end(), one.whole.end}));
    if (!one.isBase && !one.isShared()) kept.push_back(rewriter.copy(one.whole));
  }
  // What stays takes the first places of the list, with the gaps that the author left there.
  Text list;
  for (std::size_t i = 0; i < kept.size(); ++i)
    list += (i == 0 ? Text()
                    : rewriter.copy({initialisers[i - 1].whole.end, initialisers[i].whole.begin})) +
            kept[i];
  Span whole{initialisers.front().whole.begin, initialisers.back().whole.end};
  const Token& colon = text.tokenBefore(whole.begin);
  if (kept.empty()) whole.begin = text.tokenBefore(colon.offset).end();
  const Text lost = rewriter.lostComments(whole, list);
  rewriter.replace(whole, (kept.empty() && !lost.empty() ? " " : "") + lost + list);
  draft.plan.reshaped.push_back({file, whole});
}

}  // namespace rehome
