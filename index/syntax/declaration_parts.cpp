#include "index/syntax/declaration_parts.h"

#include "index/syntax/lists.h"
#include "support/collections.h"

namespace rehome {

std::string_view defaultOrDeleteAfter(TokenView tokens, std::size_t name) {
  std::size_t next = name + 1;
  while (!isOneOf(tokens[next].text, {"=", ";", ":", "{", ""})) next = tokens.past(next);
  const std::string_view word = tokens[next + 1].text;
  return tokens[next] == "=" && isOneOf(word, {"default", "delete"}) ? word : "";
}

std::optional<Span> defaultValueSpanIn(TokenView parameter) {
  for (std::size_t i = 1; i < parameter.size(); ++i) {
    if (parameter[i] == "=")
      return Span{parameter[i - 1].end(), parameter.spanOf(parameter.all()).end};
  }
  return std::nullopt;
}

std::vector<TemplateParameterName> templateParameterNamesAt(TokenView tokens, std::size_t keyword) {
  std::vector<TemplateParameterName> names;
  for (const TokenRange item : itemsIn(tokens, tokens.inside(keyword + 1), ListOf::Declarations)) {
    std::size_t end = item.begin;
    while (end < item.end && tokens[end] != "=") end = tokens.past(end);
    if (end > item.begin + 1 && tokens[end - 1].isName())
      names.push_back({tokens[end - 1].text, tokens[end - 2] == "..."});
  }
  return names;
}

std::size_t lastConstOrRefQualifier(TokenView tokens, std::size_t close) {
  std::size_t last = close;
  while (isOneOf(tokens[last + 1].text, {"const", "&"})) ++last;
  return last;
}

std::vector<std::string_view> enumeratorNamesIn(TokenView definition) {
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i < definition.size(); ++i) {
    if (definition[i].isName() && isOneOf(definition[i - 1].text, {"{", ","}))
      names.push_back(definition[i].text);
  }
  return names;
}

Span removalOfInitialisers(const SourceText& text, Span run) {
  const TokenRange range = rangeOf(run, text);
  const bool leadsOthers = text[range.begin - 1] == ":" && text[range.end] == ",";
  return leadsOthers ? Span{run.begin, text[range.end + 1].offset}
                     : Span{text[range.begin - 2].end(), run.end};
}

}  // namespace rehome
