// Questions about the tokens around an expression or a name. They serve where the compiler's facts
// are silent: in templates, in inactive code, and in text that a user typed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "index/syntax/token_view.h"

namespace rehome {

/// The `.name` or `->name` after an object.
struct WrittenAccess {
  bool isArrow = false;
  std::size_t member = 0;  ///< The index of the token after the operator.
};

/// The member access whose operator is the first token at or after the offset, if it is one.
std::optional<WrittenAccess> memberAccessAt(const SourceText& text, Offset offset);

/// Where the member name at an offset begins, with its qualifier and a leading `template`.
Offset startOfMemberName(const SourceText& text, Offset name);

/// The `Order` of `shop::Order`, where `shop` is the token at `scope`.
inline const Token& nameAfterScope(TokenView tokens, std::size_t scope) {
  return tokens[scope + 2];
}

/// True for the name in `this->name`.
bool followsThisArrow(TokenView tokens, std::size_t name);

/// True for the name in `a.name` and `a->name`.
bool followsMemberAccess(TokenView tokens, std::size_t name);

/// How a name that no parse resolved is used.
enum class NameForm : std::uint8_t {
  CallWithoutArguments,  ///< `f()`
  CallWithArguments,     ///< `f(1)`
  MaybeFunction,         ///< `(f)(1)`, `f<int>`, `A::f` or `&f`
  Other,
};
NameForm nameFormAt(TokenView tokens, std::size_t name);

/// True if the token is a whole argument, as `b` is in `f(a, b)`.
bool isWholeArgument(TokenView tokens, std::size_t index);

/// True if the expression that starts at `first` stands directly in `decltype(...)`.
bool isOperandOfDecltype(TokenView tokens, std::size_t first);
/// True for the name in `decltype(x)`.
inline bool isWholeDecltypeOperand(TokenView tokens, std::size_t name) {
  return isOperandOfDecltype(tokens, name) && tokens[name + 1] == ")";
}
bool mentionsDecltypeAuto(TokenView tokens);

/// Each `sizeof(...)`, `offsetof`, `alignof` and `alignas`, from the keyword to before the `)`.
std::vector<TokenRange> layoutQueriesIn(TokenView tokens);
/// True at the `sizeof` of `sizeof(Point*)`.
bool isSizeOfPointerAt(TokenView tokens, std::size_t keyword);

/// True if code may be asking whether a type has the member, rather than calling it:
/// `decltype(t.size())`, `&T::size` or `requires(T t) { t.size(); }`.
bool isMemberDetection(TokenView tokens, std::size_t name);

/// The same for a free function: `decltype(size(t))` or `requires(T t) { size(t); }`.
bool isCallDetection(TokenView tokens, std::size_t name);

/// `f` for the `x` of `f(g(x))`; empty if the token stands in no call of its statement.
std::string_view outermostCalleeAround(TokenView tokens, std::size_t index);

/// Whether the surrounding code binds a reference to an expression.
enum class ReferenceBinding : std::uint8_t {
  No,     ///< `e + 1`, `if (e)`, `return e` or `int x = e`
  Maybe,  ///< `f(e)`
  Yes,    ///< `const int& x = e`
};
ReferenceBinding referenceBindingOf(TokenView tokens, TokenRange expression);

/// The `e` of a body that is `{ return e; }` or `{ e; }`.
std::optional<Span> soleExpressionIn(TokenView body);

/// The last name outside brackets: `tank` in `car.tank(1)[2]`.
std::string_view lastNameIn(TokenView expression);

/// True if the tokens hold `name->` or `Type* name`.
bool usesAsPointer(TokenView tokens, std::string_view name, std::string_view type);

/// The tokens within the parentheses, if one pair encloses the whole expression.
std::optional<TokenRange> insideEnclosingParentheses(TokenView expression);

/// False for what an operator computes or a call returns, as `a + 1` and `a.size()` do.
bool mayNameObject(TokenView expression);

/// True for `*name`.
bool isDereferencedName(TokenView tokens, TokenRange expression);

}  // namespace rehome
