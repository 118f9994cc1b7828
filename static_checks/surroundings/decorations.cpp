#include "static_checks/surroundings/decorations.h"

#include <utility>

#include "index/syntax/attributes.h"
#include "index/syntax/declarations.h"
#include "index/syntax/macros.h"
#include "index/syntax/written_name.h"
#include "static_checks/surroundings/known_words.h"
#include "static_checks/surroundings/macro_variants.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

/// Finds what a macro can come to, through all its definitions and those of the macros in them.
class MacroReader {
 public:
  /// `definingFile` holds the definition that the parse saw.
  MacroReader(std::string definingFile, const Evidence& evidence)
      : definingFile_(std::move(definingFile)), evidence_(evidence) {}

  std::set<Trait> read(TokenView tokens, std::size_t name) && {
    const std::string_view word = tokens[name].text;
    if (const auto known = traitOfWord(word)) return {*known};
    const auto definitions = definitionsOf(word);
    expand(definitions, tokens, name);
    if (!traits_.empty()) return traits_;
    if (looksLikeExportMacro(word)) return {Trait::Exports};
    // The build's flags define it, or may: `#ifndef HOST_DEVICE`, `#define HOST_DEVICE`.
    const bool isLeftToFlags = allOf(definitions, [&](const MacroVariant& one) {
      return !takesArguments(one.line) && contains(one.conditions, word);
    });
    return {isLeftToFlags ? Trait::ShapesCode : Trait::Annotates};
  }

 private:
  static constexpr int kMostExpansions = 200;

  std::vector<MacroVariant> definitionsOf(std::string_view word) const {
    return variantsOfMacro(word, evidence_.catalogue, evidence_.sources, definingFile_);
  }

  void expand(const std::vector<MacroVariant>& definitions, TokenView tokens, std::size_t name) {
    for (const MacroVariant& definition : definitions) {
      if (++expansions_ > kMostExpansions) {
        traits_.insert(Trait::Unknown);
        return;
      }
      expanding_.push_back(tokens[name].text);
      readReplacement(replacementOf(definition.line, tokens, name));
      expanding_.pop_back();
    }
  }

  void readReplacement(TokenView tokens) {
    for (std::size_t i = 0; i < tokens.size();) {
      if (const TokenRange list = attributeListAt(tokens, i); !list.empty()) {
        if (tokens[i] == "[") traits_.insert(Trait::StandardAttribute);
        for (const WrittenAttribute& attribute : attributesIn(tokens, list))
          traits_.insert(traitOfAttribute(attribute));
        i = list.end;
        continue;
      }
      readWord(tokens, i);
      i = isCalledAt(tokens, i) ? tokens.past(i + 1) : i + 1;
    }
  }

  void readWord(TokenView tokens, std::size_t index) {
    const std::string_view word = tokens[index].text;
    if (const auto known = traitOfWord(word)) {
      traits_.insert(*known);
      return;
    }
    const auto definitions = definitionsOf(word);
    if (definitions.empty() || contains(expanding_, word)) {
      traits_.insert(Trait::OtherWords);
    } else {
      expand(definitions, tokens, index);
    }
  }

  std::string definingFile_;
  const Evidence& evidence_;
  std::set<Trait> traits_;
  std::vector<std::string_view> expanding_;
  int expansions_ = 0;
};

class DecorationReader {
 public:
  DecorationReader(const std::string& file, const Evidence& evidence)
      : evidence_(evidence), text_(evidence.text(file)), facts_(evidence.facts.file(file)) {}

  std::size_t startOf(Offset extent) const {
    std::size_t first = text_.indexAt(extent);
    for (TokenRange before = wordOrAttributesBefore(text_, first); belongsToNext(before);
         before = wordOrAttributesBefore(text_, first))
      first = before.begin;
    return first;
  }

  std::vector<Decoration> read(const FunctionFacts& part) const {
    const TokenView tokens(text_);
    const std::size_t name = text_.indexAt(part.nameOffset);
    const Offset end =
        part.body.empty() ? tokens[endOfDeclaration(tokens, name)].offset : part.body.begin;
    std::vector<Decoration> found = readHead({startOf(part.extent.begin), name});
    append(found, readHead({tokens.past(name), text_.indexAt(end)}));
    // A macro that the flags define may well be the type, if no other word is.
    std::erase_if(found, [&](const Decoration& one) {
      return one.traits == std::set{Trait::ShapesCode} && !one.text.ends_with(')') &&
             !traitOfWord(one.name) && isLastWordBefore(one.span, name, part);
    });
    return found;
  }

  /// It ends early at an initialiser or a body.
  std::vector<Decoration> readHead(TokenRange head) const {
    const TokenView tokens(text_);
    std::vector<Decoration> found;
    for (std::size_t i = head.begin; i < head.end && !isOneOf(tokens[i].text, {":", "=", "{"});) {
      const auto here = tokens[i].inDirective ? std::vector<Decoration>() : at(i);
      append(found, here);
      i = here.empty() ? tokens.past(i) : text_.indexAt(here.front().span.end);
    }
    return found;
  }

 private:
  bool isLastWordBefore(Span macro, std::size_t name, const FunctionFacts& part) const {
    const SymbolKind kind = evidence_.symbol(part.symbol).kind;
    const TokenRange rest{text_.indexAt(macro.end), writtenNameAt(text_, name).first};
    return kind != SymbolKind::Constructor && kind != SymbolKind::Destructor &&
           text_[name] != "operator" && macro.end <= part.nameOffset &&
           !anyOf(TokenView(text_).in(rest),
                  [](const Token& token) { return token.kind == TokenKind::Word; });
  }

  /// True unless it is complete in itself. A blank line after an unknown macro says so too.
  bool belongsToNext(TokenRange before) const {
    if (before.empty()) return false;
    const auto decorations = at(before.begin);
    if (anyOf(decorations, [](const Decoration& one) { return one.has(Trait::StandsAlone); }))
      return false;
    const std::uint32_t line = text_.lineOf(text_[before.end - 1].offset);
    if (line == text_.lineOf(text_[before.end].offset)) return true;
    if (decorations.empty()) return !text_[before.begin].isName();
    const Decoration& first = decorations.front();
    if (first.has(Trait::OtherWords)) return false;
    return !first.has(Trait::Annotates) || traitOfWord(first.name) ||
           !trim(text_.line(line + 1)).empty();
  }

  /// The decorations that begin at a token: none, one, or those of a list.
  std::vector<Decoration> at(std::size_t index) const {
    const TokenView tokens(text_);
    std::vector<Decoration> found;
    if (const TokenRange list = attributeListAt(tokens, index); !list.empty()) {
      for (const WrittenAttribute& one : attributesIn(tokens, list)) {
        found.push_back(
            {std::string(one.name), one.alone, tokens.spanOf(list), {traitOfAttribute(one)}});
        if (tokens[index] == "[") found.back().traits.insert(Trait::StandardAttribute);
      }
      return found;
    }
    const Token& word = tokens[index];
    const MacroUse* macro = macroAt(word.offset);
    const auto known = traitOfWord(word.text);
    if (macro == nullptr && (!known || (!word.isName() && word != "asm"))) return {};
    Span span =
        tokens.spanOf({index, isCalledAt(tokens, index) ? tokens.past(index + 1) : index + 1});
    if (macro != nullptr) span = macro->span;
    const std::string file = macro != nullptr ? evidence_.symbol(macro->symbol).file : "";
    return {{std::string(word.text), std::string(text_.slice(span)), span,
             MacroReader(file, evidence_).read(tokens, index)}};
  }

  const MacroUse* macroAt(Offset offset) const {
    if (facts_ == nullptr) return nullptr;
    return findIf(facts_->macros, [&](const MacroUse& use) { return use.span.begin == offset; });
  }

  const Evidence& evidence_;
  const SourceText& text_;
  const FileFacts* facts_;
};

}  // namespace

bool Decoration::hasAny(std::initializer_list<Trait> some) const {
  return anyOf(some, [&](Trait trait) { return has(trait); });
}

std::vector<Decoration> decorationsOf(const FunctionFacts& part, const Evidence& evidence) {
  if (part.traits.isFromMacro) return {};
  return DecorationReader(part.file, evidence).read(part);
}

std::vector<Decoration> decorationsOf(SymbolId symbol, const Evidence& evidence) {
  std::vector<Decoration> all;
  for (const FunctionFacts* part : evidence.facts.declarationsOf(symbol))
    append(all, decorationsOf(*part, evidence));
  return all;
}

bool isAlwaysInlined(SymbolId function, const Evidence& evidence) {
  return anyOf(decorationsOf(function, evidence), [](const Decoration& one) {
    const std::string word = replaceAll(toLower(one.name), "_", "");
    return (one.has(Trait::Hint) && one.has(Trait::Inline)) || hasSubstring(word, "alwaysinline") ||
           hasSubstring(word, "forceinline");
  });
}

std::vector<Decoration> decorationsOfLambda(const Region& lambda, const Evidence& evidence) {
  return DecorationReader(lambda.file, evidence)
      .readHead(rangeOf(lambda.span, evidence.text(lambda.file)));
}

Offset startWithDecorations(const Place& extent, const Evidence& evidence) {
  return evidence.text(extent.file)[DecorationReader(extent.file, evidence).startOf(extent.offset)]
      .offset;
}

std::string exportMacroOf(const Symbol& owner, const Evidence& evidence) {
  const ClassFacts* known = evidence.facts.classFacts(owner.id);
  if (known == nullptr || known->extent.begin > owner.offset) return "";
  const SourceText& text = evidence.text(owner.file);
  const Span head{known->extent.begin, owner.offset};
  // A macro that is empty here may export the class from a DLL.
  const auto exports = [](const Decoration& one) { return one.has(Trait::Exports); };
  if (!owner.traits.isExported &&
      !anyOf(DecorationReader(owner.file, evidence).readHead(rangeOf(head, text)), exports))
    return "";
  const auto tokens = text.tokensIn(head);
  const Token* first = findIf(tokens, std::mem_fn(&Token::isName));
  return first != nullptr ? std::string(trim(text.slice({first->offset, owner.offset}))) + " " : "";
}

}  // namespace rehome
