#include "evaluation/mining/arrival.h"

#include <set>

#include "index/catalogue/outline.h"
#include "index/syntax/lists.h"
#include "index/syntax/written_name.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

/// Without scopes, the name or a default: `const shop::Order& order = {}` gives "const Order &".
std::string typeOfParameter(TokenView tokens) {
  std::vector<std::string_view> words;
  bool isConst = false;
  bool isIndirect = false;
  for (std::size_t i = 0; i < tokens.size() && tokens[i] != "="; ++i) {
    const bool qualifies = tokens[i] == "::" || isScopeAt(tokens, i);
    const bool isNoise =
        isOneOf(tokens[i].text, {"const", "struct", "class", "enum", "typename", "register"});
    isConst |= tokens[i] == "const" && !isIndirect;
    isIndirect |= isOneOf(tokens[i].text, {"*", "&", "&&"});
    const bool isItsName = !words.empty() && tokens[i].isName() &&
                           !writtenNameAt(tokens, i).isQualified() &&
                           (i + 1 == tokens.size() || isOneOf(tokens[i + 1].text, {"=", "["}));
    if (!qualifies && !isNoise && !isItsName) words.push_back(tokens[i].text);
  }
  return (isConst && isIndirect ? "const " : "") + join(words, " ");
}

std::vector<std::string> parametersAfter(std::size_t name, const SourceText& text) {
  const TokenView tokens(text);
  std::vector<std::string> types;
  for (const TokenRange item : itemsIn(tokens, tokens.inside(name + 1), ListOf::Declarations)) {
    if (!item.empty()) types.push_back(typeOfParameter(tokens.in(item)));
  }
  std::erase(types, "void");
  return types;
}

std::set<std::string> vocabularyOf(const FunctionOutline& function, const SourceText& text) {
  std::set<std::string> words;
  for (const Token& token : text.tokensIn({function.offset, function.body.end}))
    words.emplace(token.text);
  return words;
}

double likenessOf(const std::set<std::string>& a, const std::set<std::string>& b) {
  const auto shared = std::count_if(a.begin(), a.end(), [&](auto& one) { return b.contains(one); });
  return double(shared) / double(a.size() + b.size() - shared + 1);
}

bool declaresStatic(const ClassOutline& owner, const std::string& name, const Arrival& arrival) {
  bool isStatic = false;
  for (const MemberOutline& member : owner.members) {
    if (member.name != name) continue;
    isStatic = member.isStatic;
    const SourceText text(member.declaration);
    const Token* named = findIf(text.tokens(), [&](const Token& token) { return token == name; });
    if (named != nullptr &&
        parametersAfter(text.indexAt(named->offset), text) == arrival.parameters)
      break;
  }
  return isStatic;
}

}  // namespace

Arrival arrivalOf(const OracleMove& move, const std::string& oldFile,
                  const std::vector<WrittenFile>& files) {
  const SourceText oldText(oldFile);
  std::set<std::string> oldWords;
  for (const FunctionOutline& function : outlineOf(oldText).functions) {
    if (function.name == lastName(move.method) && function.line <= move.definitionLine + 2)
      oldWords = vocabularyOf(function, oldText);
  }
  const std::string name(move.newName.empty() ? lastName(move.method) : move.newName);
  Arrival arrival;
  double best = -1;
  std::vector<ClassOutline> targets;
  for (const WrittenFile& file : files) {
    const SourceText text(file.text);
    const FileOutline outline = outlineOf(text);
    for (const ClassOutline& known : outline.classes) {
      if (lastName(known.name) == lastName(move.target)) targets.push_back(known);
    }
    for (const FunctionOutline& function : outline.functions) {
      if (function.name != name || lastName(function.scope) != lastName(move.target)) continue;
      const double likeness = likenessOf(oldWords, vocabularyOf(function, text));
      if (likeness <= best) continue;
      best = likeness;
      arrival = {file.path, parametersAfter(text.indexAt(function.offset), text)};
    }
  }
  arrival.isStatic =
      anyOf(targets, [&](const ClassOutline& one) { return declaresStatic(one, name, arrival); });
  return arrival;
}

}  // namespace rehome
