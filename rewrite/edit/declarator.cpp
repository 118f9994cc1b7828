#include "rewrite/edit/declarator.h"

#include "index/syntax/declarations.h"
#include "index/syntax/written_name.h"
#include "rewrite/edit/layout.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

/// Where the declared name goes: before `[4]`, or inside `(*)`.
std::size_t nameSlotIn(std::string_view type) {
  int depth = 0;
  for (std::size_t at = 0; at < type.size(); ++at) {
    depth += int(type[at] == '<') - int(type[at] == '>');
    if (depth > 0) continue;
    if (type[at] == '[') return at;
    if (type[at] != '(') continue;
    const std::size_t end = std::min(type.find_first_of(")[", at), type.size());
    const std::string_view inside = type.substr(at, end - at);
    return inside.starts_with("(*") || hasSubstring(inside, "::*") ? end : at;
  }
  return type.size();
}

/// The outermost pointer's star, after which its own const stands.
std::size_t lastStarIn(std::string_view type) {
  const std::string_view head = type.substr(0, nameSlotIn(type));
  const std::size_t star = head.find_last_of("*>");
  return star != std::string_view::npos && head[star] == '*' ? star : std::string_view::npos;
}

std::size_t lineWidthOf(const SourceText& text) {
  constexpr std::size_t kNarrow = 80;
  constexpr std::size_t kWide = 100;
  constexpr std::size_t kLinesThatTell = 60;
  std::size_t longer = 0;
  for (std::uint32_t line = 1; line <= text.lineCount(); ++line)
    longer += std::size_t(text.line(line).size() > kNarrow);
  return text.lineCount() >= kLinesThatTell && longer * kWide <= text.lineCount() ? kNarrow : kWide;
}

/// True if the file mostly writes `Order const& order`.
bool putsConstLast(const SourceText& text) {
  std::ptrdiff_t votes = 0;
  for (std::size_t i = 0; i < text.tokens().size(); ++i) {
    if (text[i] != "const") continue;
    votes += int(isOneOf(text[i + 1].text, {"&", "*"}) && text[i - 1] != ")") -
             int(isOneOf(text[i - 1].text, {"(", ","}));
  }
  return votes > 0;
}

/// True if the file mostly writes `f( a, b )`.
bool padsParentheses(const SourceText& text) {
  std::ptrdiff_t votes = 0;
  for (std::size_t i = 0; i < text.tokens().size(); ++i) {
    const Token& next = text[i + 1];
    if (text[i] == "(" && next != ")" && !text.startsLine(next.offset))
      votes += next.offset > text[i].end() ? 1 : -1;
  }
  return votes > 0;
}

/// `Order const *` for `const Order *`.
std::string withConstLast(const std::string& type) {
  if (!type.starts_with("const ") || hasSubstring(type, "(")) return type;
  const std::string rest = type.substr(6);
  const std::size_t arguments = rest.rfind('>');
  const std::size_t end = std::min(
      rest.find_first_of("*&", arguments == std::string::npos ? 0 : arguments), rest.size());
  return std::string(trim(rest.substr(0, end))) + " const" + (end < rest.size() ? " " : "") +
         rest.substr(end);
}

bool bindsToName(const SourceText& model) { return declareReference("", "", model) == " &"; }

}  // namespace

std::string withoutConst(const std::string& type) {
  const std::size_t star = lastStarIn(type);
  if (star == std::string::npos) return type.starts_with("const ") ? type.substr(6) : type;
  return type.compare(star + 1, 5, "const") == 0 ? std::string(type).erase(star + 1, 5) : type;
}

std::string withConst(const std::string& type) {
  const std::size_t star = lastStarIn(type);
  return star == std::string::npos ? "const " + withoutConst(type)
                                   : withoutConst(type).insert(star + 1, "const");
}

std::string respell(const SpelledType& type, const NameScope& scope, const FactBase& facts) {
  const std::vector<Token> tokens = lex(type.text);
  std::string text = type.text;
  for (std::size_t end = tokens.size(); end-- > 0;) {
    const auto* named =
        findIf(type.named, [&](SymbolId id) { return tokens[end] == facts.symbol(id).name; });
    if (named == nullptr) continue;
    const WrittenName written = writtenNameAt(tokens, end);
    // Of `vector<Order>::iterator`, only the template argument is respelled.
    if (!hasOnlyNamesAsScopes(written)) continue;
    const Symbol& symbol = facts.symbol(*named);
    const bool keepsQualifier =
        written.isQualified() &&
        (symbol.traits.isSystem || (type.isAsWritten && written.scopes.front() == symbol.scope));
    if (!keepsQualifier && !facts.symbol(symbol.parent).traits.isTemplate)
      text.replace(written.whole.begin, written.whole.size(), spell(symbol, scope, facts));
    end = written.first;
  }
  return text;
}

DeclaratorStyle::DeclaratorStyle(const SourceText& model)
    : bindsToName_(model.derived<bindsToName>()),
      putsConstLast_(model.derived<putsConstLast>()),
      padding_(model.derived<padsParentheses>() ? " " : ""),
      width_(model.derived<lineWidthOf>()),
      step_(indentStepOf(model)) {}

Text DeclaratorStyle::declare(const std::string& type, std::string_view reference,
                              const Text& name) const {
  const std::size_t slot = nameSlotIn(type);
  std::string head(trim(type.substr(0, slot)));
  if (putsConstLast_) head = withConstLast(head);
  const std::string tail = type.substr(slot);
  if (!tail.empty() && tail[0] != ')' && !reference.empty())
    return (bindsToName_ ? head : replaceAll(head, " *", "*")) + " (" + std::string(reference) +
           name + ")" + tail;
  if (tail.starts_with(')'))
    return head + (head.ends_with("const") ? " " : "") + std::string(reference) + name + tail;
  if (!reference.empty()) head += (head.ends_with('*') ? "" : " ") + std::string(reference);
  if (!bindsToName_)
    head = replaceAll(replaceAll(replaceAll(head, " *", "*"), " &", "&"), "*const", "* const");
  const bool touches = name.empty() || name.str().starts_with("...") ||
                       (bindsToName_ && (head.ends_with('*') || head.ends_with('&')));
  return head + (touches ? "" : " ") + name + tail;
}

Text DeclaratorStyle::list(const Text& head, const std::vector<Text>& items, const Text& tail,
                           const std::string& indentation) const {
  constexpr std::size_t kTabWidth = 4;
  const std::size_t margin = replaceAll(indentation, "\t", std::string(kTabWidth, ' ')).size();
  std::size_t column = margin + head.size() + 1 + (2 * padding_.size());
  const bool aligns = step_ != "\t" && allOf(items, [&](const Text& item) {
                        return column + item.size() + tail.size() < width_;
                      });
  const std::string continuation = step_ == "\t" ? step_ : step_ + step_;
  const std::string hanging =
      indentation + (aligns ? std::string(head.size() + 1, ' ') + padding_ : continuation);
  Text text = head + "(";
  for (const Text& item : items) {
    const bool isLast = &item == &items.back();
    const bool isFirst = &item == &items.front();
    if (column + item.size() + (isLast ? tail.size() : 0) + 2 > width_ && !(isFirst && aligns)) {
      text += "\n" + hanging;
      column = hanging.size();
    } else if (isFirst) {
      text += padding_;
    } else {
      text += " ";
      ++column;
    }
    text += item + (isLast ? "" : ",");
    column += item.size() + 1;
  }
  return text + (items.empty() ? "" : padding_) + ")" + tail;
}

}  // namespace rehome
