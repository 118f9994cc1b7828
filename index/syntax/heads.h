// The head of a declaration is what stands before its `{` or `;`, such as `class API Order : Base`.
// These read one without the file's includes, so they take a name in capitals for a macro.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "index/syntax/token_view.h"

namespace rehome {

/// The index of the first of these words that stands outside all brackets.
std::optional<std::size_t> findInHead(TokenView tokens, TokenRange head,
                                      std::initializer_list<std::string_view> words);

/// The index after every `template <...>` that starts here.
std::size_t pastTemplateHeads(TokenView tokens, std::size_t index);

/// `a` and `b` for `namespace a::b`; no names for an inline or unnamed namespace, or `extern "C"`.
/// Nothing for any other head.
std::optional<std::vector<std::string_view>> readNamespaceHead(TokenView tokens, TokenRange head);

struct ClassHead {
  std::string_view keyword;             ///< `class`, `struct` or `union`.
  std::optional<std::size_t> name;      ///< Nothing for an unnamed one.
  std::vector<std::string_view> bases;  ///< Without scopes and template arguments.
};

std::optional<ClassHead> readClassHead(TokenView tokens, TokenRange head);

/// The index of the name, or of `operator`, if the head declares a function. A macro's call, such
/// as `TEST(a, b)`, counts if there is no other name.
std::optional<std::size_t> functionNameInHead(TokenView tokens, TokenRange head);

struct MemberHead {
  std::vector<std::string_view> names;  ///< Several for `int x, y`.
  bool isMethod = false;
};

/// No names for a friend, a type, or a macro's call that stands alone.
MemberHead readMemberHead(TokenView tokens, TokenRange head);

/// True for the colon of `Order() : size_(0)`.
bool startsInitialiserList(TokenView tokens, std::size_t colon);
/// In an initialiser list, true for the brace of `size_{0}` and false for that of the body.
bool opensInitialiser(TokenView tokens, std::size_t brace);

}  // namespace rehome
