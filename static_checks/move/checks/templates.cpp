// Moves out of a class template and into one. Verification compares every instantiation that the
// build makes, so these checks only rule out what has no single new form.
#include <fmt/core.h>
#include "index/syntax/declaration_parts.h"
#include "index/syntax/declarations.h"
#include "static_checks/move/checks/checks.h"
#include "support/collections.h"

namespace rehome {
namespace {

/// The first word of the method that stands for something else in each instantiation of its class.
const Token* firstDependentWord(const FunctionFacts& part, const Move& move,
                                const Evidence& evidence) {
  const Symbol& host = *move.asked.host;
  const SourceText& text = evidence.text(part.file);
  const SourceText& header = evidence.text(host.file);
  std::vector<std::string_view> names{host.name};
  const auto addParameters = [&](const SourceText& where, Offset begin) {
    for (const TemplateParameterName& one : templateParameterNamesAt(where, where.indexAt(begin)))
      names.push_back(one.name);
  };
  addParameters(header, evidence.facts.classFacts(host.id)->extent.begin);
  Offset begin = part.extent.begin;
  if (!part.traits.isInClass && text.tokenAt(begin) == "template") {
    addParameters(text, begin);
    begin = text[templateHeaderAt(text, text.indexAt(begin)).end].offset;
  }
  const Span qualifier = writtenNameAtOffset(text, part.nameOffset).qualifier;
  const auto tokens = text.tokensIn({begin, part.extent.end});
  return findIf(tokens, [&](const Token& token) {
    const auto isHostsOwn = [&](const Use& use) {
      return use.name.begin == token.offset && evidence.facts.isInside(use.symbol, host.id) &&
             !move.isReplaced(use, evidence.facts) && move.hidden(use.symbol) == nullptr;
    };
    return !qualifier.contains(token.offset) &&
           (contains(names, token.text) || anyOf(part.uses, isHostsOwn));
  });
}

void checkTemplateHost(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  const FunctionFacts& definition = *move.found.definition;
  const auto refuse = [&](const std::string& file, std::uint32_t line, const std::string& cause) {
    verdict.refuse(RefusalCode::Template, file, line, cause);
  };
  const std::string& name = move.asked.host->name;
  if (definition.traits.hasLocalStatic)
    return refuse(definition.file, definition.line,
                  fmt::format("each {} has its own local statics", name));
  for (const FunctionFacts* part : move.parts()) {
    if (const Token* word = firstDependentWord(*part, move, evidence))
      return refuse(part->file, evidence.text(part->file).lineOf(word->offset),
                    fmt::format("`{}` differs between the instantiations of {}", word->text, name));
  }
  const auto isDependent = [&](const HiddenMember* passed) {
    const TypeFacts& type = evidence.symbol(passed->member).type;
    return !type.isScalar && (type.classId == 0 || evidence.symbol(type.classId).traits.isTemplate);
  };
  if (move.passesHost() || anyOf(move.passedValues(), isDependent))
    refuse(definition.file, definition.line,
           fmt::format("the body needs its {}, which is a template", name));
}

}  // namespace

void checkTemplates(const Move& move, const Evidence& evidence, MoveVerdict& verdict) {
  if (move.asked.host->traits.isTemplate) checkTemplateHost(move, evidence, verdict);
  const Symbol& target = *move.asked.target;
  if (!target.traits.isTemplate) return;
  const FunctionFacts& definition = *move.found.definition;
  if (!move.decided.route.hasReceiver()) {
    verdict.refuse(
        RefusalCode::Template, target.file, target.line,
        fmt::format("no parameter or field says which instantiation of {} is meant", target.name));
  } else if (definition.traits.hasLocalStatic) {
    verdict.refuse(RefusalCode::Template, definition.file, definition.line,
                   fmt::format("each {} would have its own local statics", target.name));
  }
}

}  // namespace rehome
