#include "rewrite/verify/header_change.h"

#include <algorithm>
#include <map>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>

#include "index/syntax/directives.h"
#include "index/syntax/written_name.h"
#include "rewrite/verify/provenance.h"
#include "static_checks/surroundings/by_name.h"
#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

/// A HeaderPart, or an #include, in terms that are the same on both sides of an edit.
struct HeaderPassage {
  enum class Kind : std::uint8_t { Function, Forward, Include };

  Kind kind = Kind::Function;
  std::size_t position = 0;  ///< The number of other tokens before it.
  std::uint8_t access = 0;
  std::string_view name;
  std::span<const Token> head;
  std::span<const Token> body;

  Span span() const { return {head.front().offset, (body.empty() ? head : body).back().end()}; }
  std::span<const Token> tokens() const { return {head.data(), head.size() + body.size()}; }
};

bool readAlike(std::span<const Token> a, std::span<const Token> b) {
  return std::ranges::equal(a, b, {}, &Token::text, &Token::text);
}

bool haveSameHead(const HeaderPassage& a, const HeaderPassage& b) {
  return a.kind == b.kind && a.position == b.position && a.access == b.access &&
         a.body.empty() == b.body.empty() && readAlike(a.head, b.head);
}

bool areSamePassage(const HeaderPassage& a, const HeaderPassage& b) {
  return haveSameHead(a, b) && readAlike(a.body, b.body);
}

/// One side of the edit, cut into its passages and the rest.
class CutHeader {
 public:
  CutHeader(std::string bytes, const std::string& path, const Meanings& unit)
      : text_(std::move(bytes)) {
    const auto file = std::size_t(std::ranges::find(unit.files, path) - unit.files.begin());
    access_ = unit.access.at(file);
    for (const HeaderPart& part : unit.parts) {
      if (part.file == file) parts_[text_.indexAt(part.span.begin)] = &part;
    }
    for (const Directive& line : directivesOf(text_)) {
      if (line.name() == "include") includes_[text_.indexAt(line.span().begin)] = line.tokens;
    }
    for (std::size_t next = 0; next < text_.tokens().size();) next = cutAt(next);
  }

  const SourceText& text() const { return text_; }
  const std::vector<HeaderPassage>& passages() const { return passages_; }
  bool hasSameRestAs(const CutHeader& other) const {
    return rest_ == other.rest_ && access_ == other.access_;
  }

 private:
  /// Gives the index of the first token that it leaves.
  std::size_t cutAt(std::size_t first) {
    if (isOneOf(text_[first].text, {"public", "protected", "private"}) && text_[first + 1] == ":" &&
        !text_[first].inDirective)
      return first + 2;
    if (const auto* include = lookUp(includes_, first)) {
      passages_.push_back(
          {.kind = HeaderPassage::Kind::Include, .position = rest_.size(), .head = *include});
      return first + include->size();
    }
    if (const auto passage = partAt(first)) {
      passages_.push_back(*passage);
      const std::size_t next = first + passage->tokens().size();
      return text_[next] == ";" ? next + 1 : next;
    }
    rest_.push_back(text_[first].text);
    return first + 1;
  }

  /// Only a part that is a whole declaration, unlike the `f()` of `int f(), g();`.
  std::optional<HeaderPassage> partAt(std::size_t first) const {
    const bool hasAttribute = text_[first] == "[" && text_[first + 1] == "[";
    const auto* found = lookUp(parts_, hasAttribute ? text_.partner(first) + 1 : first);
    const Token& before = text_[first - 1];
    if (found == nullptr || !(before.inDirective || isOneOf(before.text, {"", ";", "{", "}", ":"})))
      return std::nullopt;
    const HeaderPart& part = **found;
    const HeaderPassage passage{
        part.isFunction ? HeaderPassage::Kind::Function : HeaderPassage::Kind::Forward,
        rest_.size(),
        part.access,
        text_.tokenAt(part.name).text,
        text_.tokensIn({text_[first].offset, part.body}),
        text_.tokensIn({part.body, part.span.end})};
    const bool isWhole =
        passage.body.empty() ? text_.tokenAt(part.span.end) == ";" : passage.body.back() == "}";
    // `void f(struct Node*)` may declare Node too.
    const auto mayDeclareMore = [&](const Token& token) {
      return token.inDirective ||
             (part.isFunction && isOneOf(token.text, {"struct", "class", "union", "enum"}));
    };
    if (!isWhole || passage.head.empty() || anyOf(passage.tokens(), mayDeclareMore))
      return std::nullopt;
    return passage;
  }

  SourceText text_;
  std::map<std::size_t, const HeaderPart*> parts_;  ///< By their first token.
  std::map<std::size_t, std::span<const Token>> includes_;
  std::vector<HeaderPassage> passages_;
  std::vector<std::string_view> rest_;
  Hash access_ = 0;
};

struct PassageDifference {
  std::vector<const HeaderPassage*> removed;
  std::vector<const HeaderPassage*> added;
};

/// A passage that changes its place among the others counts as removed and added.
PassageDifference differenceOf(const std::vector<HeaderPassage>& old,
                               const std::vector<HeaderPassage>& now) {
  PassageDifference difference;
  auto next = now.begin();
  const auto addUpTo = [&](auto end) {
    for (; next != end; ++next) difference.added.push_back(&*next);
  };
  for (const HeaderPassage& passage : old) {
    const auto same = std::find_if(next, now.end(), [&](const HeaderPassage& other) {
      return areSamePassage(passage, other);
    });
    if (same == now.end()) {
      difference.removed.push_back(&passage);
    } else {
      addUpTo(same);
      ++next;
    }
  }
  addUpTo(now.end());
  return difference;
}

/// True if its body can matter to a caller's types or constants. A macro may stand for `constexpr`.
bool showsItsBody(const HeaderPassage& function, const std::string& path, const Meanings& unit) {
  const Span head{function.head.front().offset, function.head.back().end()};
  return anyOf(function.head,
               [](const Token& token) {
                 return isOneOf(token.text, {"auto", "constexpr", "consteval"});
               }) ||
         anyOf(meaningsIn(unit, path, head), [&](const Meaning& meaning) {
           return unit.referents[meaning.referent].name.starts_with("a definition of ");
         });
}

bool isCalledUnnamed(std::string_view name) {
  return isFoundByTheLanguage(name) || name.starts_with("get_return_object") ||
         isOneOf(name, {"get", "main", "initial_suspend", "final_suspend", "return_void",
                        "return_value", "yield_value", "unhandled_exception"});
}

auto referentsOfSpan(const Meanings& unit, const std::string& path, Span span) {
  std::set<std::tuple<Offset, Hash, std::string_view, bool>> referents;
  for (const Meaning& meaning : meaningsIn(unit, path, span)) {
    const Referent& referent = unit.referents[meaning.referent];
    referents.emplace(meaning.offset, referent.identity, referent.name, referent.isInline);
  }
  return referents;
}

/// "f" of "a::f<int>(b::C)", and "Limit" of "(unnamed enum at a.h:1:1)::Limit".
std::string plainNameOf(const Referent& referent) {
  std::string outside;
  int depth = 0;
  for (const char c : referent.name) {
    if (c == '<' || c == '(') ++depth;
    if (depth == 0) outside += c;
    if (c == '>' || c == ')') --depth;
  }
  const std::string_view name = lastName(outside);
  return std::string(name.substr(0, name.find(' ')));
}

/// True for the standard library's members that no specialisation or later overload can change.
bool isPlainAccess(const Referent& referent, const Meanings& unit) {
  const std::string_view name = std::string_view(referent.name).substr(0, referent.name.find('('));
  return unit.files[referent.file].starts_with('/') &&
         (scopeOf(name) == "basic_string" ||
          isStandardElementAccess(scopeOf(name), lastName(name)) ||
          (isOneOf(scopeOf(name), {"vector", "map", "set", "unordered_map", "unique_ptr"}) &&
           isOneOf(lastName(name), {"size", "empty", "get", "operator->"})));
}

/// The changed functions of one side of the edit.
struct ChangedSide {
  const SourceText& text;
  const Meanings& unit;
  const std::vector<const HeaderPassage*>& passages;
};

/// True for the `iterator` of `std::map<K, V>::iterator`, if the class around it has a field of
/// that very type, which makes the header instantiate it anyway.
bool isMemberOfFieldsType(const Meaning& use, const ChangedSide& side, const std::string& path) {
  const SourceText& text = side.text;
  const WrittenName name = writtenNameAtOffset(text, use.offset);
  if (!name.isQualified() || text[name.name - 2] != ">") return false;
  const auto type = TokenView(text).in({name.first, name.name - 1});
  std::size_t open = name.first;
  while (open > 0 && open < SourceText::kNone && text[open] != "{")
    open = (text[open] == "}" ? text.partner(open) : open) - 1;
  if (text[open] != "{") return false;
  for (std::size_t i = open + 1; i < text.partner(open) && i < text.tokens().size();
       i = (isOneOf(text[i].text, {"{", "("}) ? text.partner(i) : i) + 1) {
    const std::size_t end = i + type.size();
    if (isOneOf(text[i - 1].text, {";", "{", "}", ":"}) && text[end].isName() &&
        text[end + 1] == ";" && readAlike(TokenView(text).in({i, end}), type) &&
        !meaningsIn(side.unit, path, {text[i].offset, text[end].offset}).empty())
      return true;
  }
  return false;
}

/// True if the function does something that the other side of the edit does not, and that would
/// let later code in a unit matter: to instantiate a template, or to use a `static` function.
bool reachesFurther(const HeaderPassage& function, const ChangedSide& side,
                    const ChangedSide& other, const std::string& path) {
  const auto* twin = findIf(other.passages,
                            [&](const HeaderPassage* one) { return haveSameHead(function, *one); });
  return anyOf(meaningsIn(side.unit, path, function.span()), [&](const Meaning& use) {
    const Referent& referent = side.unit.referents[use.referent];
    const bool isInBody = !function.body.empty() && use.offset >= function.body.front().offset;
    const bool matters = referent.isInstantiated || (referent.isTemplate && isInBody) ||
                         (referent.isInternal && referent.isFunction && !referent.isInline);
    // A class template that a declaration only names is not instantiated.
    if (!matters || (!isInBody && referent.isInNamespace && !referent.isFunction) ||
        isPlainAccess(referent, side.unit) ||
        (!isInBody && !referent.isFunction && isMemberOfFieldsType(use, side, path)))
      return false;
    const Span alike = twin != nullptr && !referent.isFunction ? (*twin)->span()
                       : referent.isFunction                   ? Span{0, Offset(-1)}
                                                               : Span();
    return !anyOf(meaningsIn(other.unit, path, alike), [&](const Meaning& there) {
      return referent.identity != 0 && there.instantiation == 0 &&
             other.unit.referents[there.referent].identity == referent.identity;
    });
  });
}

/// Reads what the changed functions take from the code before the header.
class NeedsReader {
 public:
  NeedsReader(const ChangedSide& side, HeaderChange& change)
      : text_(side.text), unit_(side.unit), passages_(side.passages), change_(change) {}

  void read(const HeaderPassage& function) {
    change_.hasBodies |= !function.body.empty();
    for (const Token& token : function.tokens()) {
      if (token.kind == TokenKind::Word) change_.allNames.emplace(token.text);
    }
    for (const Meaning& meaning : meaningsIn(unit_, change_.path, function.span())) {
      const Referent& referent = unit_.referents[meaning.referent];
      const std::string name = plainNameOf(referent);
      if (!referent.isInNamespace || !isIdentifier(name) || change_.names.contains(name)) continue;
      if (referent.isFunction) {
        change_.calledFunctions.emplace(name);
      } else if (name != "std" && !change_.declaredClasses.contains(name) &&
                 !isSettled(meaning, name)) {
        const bool isOutside = unit_.files[referent.file].starts_with('/') && name.ends_with("_t");
        (isOutside ? change_.libraryNames : change_.otherNames).emplace(name);
      }
    }
  }

 private:
  bool isWrittenPlainly(const Meaning& use, std::string_view name) const {
    return text_.tokenAt(use.offset) == name && text_.tokenBefore(use.offset) != "::";
  }

  /// True if the name has a qualifier, or if old text above it, in the same namespace, uses it too.
  /// A namesake before the header would have met that text first.
  bool isSettled(const Meaning& use, std::string_view name) const {
    if (!isWrittenPlainly(use, name)) return text_.tokenAt(use.offset) == name;
    return anyOf(meaningsIn(unit_, change_.path, {0, use.offset}), [&](const Meaning& earlier) {
      const auto holdsIt = [&](const HeaderPassage* one) {
        return one->span().contains(earlier.offset);
      };
      return earlier.referent == use.referent && isWrittenPlainly(earlier, name) &&
             !anyOf(passages_, holdsIt) &&
             !contains(text_.tokensIn({earlier.offset, use.offset}), "namespace");
    });
  }

  const SourceText& text_;
  const Meanings& unit_;
  const std::vector<const HeaderPassage*>& passages_;
  HeaderChange& change_;
};

}  // namespace

std::optional<HeaderChange> simpleChangeOf(const ChangedFile& header, const HeaderParses& parses) {
  const auto readsItWell = [&](const Meanings& unit) {
    return unit.errors.empty() && contains(unit.files, header.path);
  };
  if (!readsItWell(parses.before) || !readsItWell(parses.after)) return std::nullopt;
  const CutHeader old(header.before, header.path, parses.before);
  const CutHeader now(header.after.str(), header.path, parses.after);
  if (!old.hasSameRestAs(now)) return std::nullopt;

  const PassageDifference difference = differenceOf(old.passages(), now.passages());
  HeaderChange change{header.path};
  const auto noteFunction = [&](const HeaderPassage& function,
                                const std::vector<const HeaderPassage*>& others,
                                const Meanings& unit) {
    const auto isRewritten = [&](const HeaderPassage* other) {
      return haveSameHead(function, *other) && !readAlike(function.body, other->body);
    };
    if (!anyOf(others, isRewritten) || showsItsBody(function, header.path, unit))
      change.names.emplace(function.name);
  };
  for (const HeaderPassage* removed : difference.removed) {
    if (removed->kind != HeaderPassage::Kind::Function) return std::nullopt;
    noteFunction(*removed, difference.added, parses.before);
    for (const Token& token : removed->tokens()) {
      if (token.kind == TokenKind::Word) change.removedWords.emplace(token.text);
    }
  }
  for (const HeaderPassage* added : difference.added) {
    if (added->kind == HeaderPassage::Kind::Include) change.includes.push_back(added->span());
    if (added->kind == HeaderPassage::Kind::Forward) change.declaredClasses.emplace(added->name);
    if (added->kind != HeaderPassage::Kind::Function) continue;
    noteFunction(*added, difference.removed, parses.after);
    change.functions.push_back(added->span());
  }
  if (anyOf(change.names, isCalledUnnamed)) return std::nullopt;

  const ChangedSide before{old.text(), parses.before, difference.removed};
  const ChangedSide after{now.text(), parses.after, difference.added};
  for (const HeaderPassage* removed : difference.removed) {
    if (reachesFurther(*removed, before, after, header.path)) return std::nullopt;
    if (!removed->body.empty()) NeedsReader(before, change).read(*removed);
  }
  for (const HeaderPassage* added : difference.added) {
    if (added->kind != HeaderPassage::Kind::Function) continue;
    if (parses.alone == nullptr || reachesFurther(*added, after, before, header.path) ||
        referentsOfSpan(*parses.alone, header.path, added->span()) !=
            referentsOfSpan(parses.after, header.path, added->span()))
      return std::nullopt;
    NeedsReader(after, change).read(*added);
  }
  return change;
}

}  // namespace rehome
