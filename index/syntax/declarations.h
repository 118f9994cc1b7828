// Questions about how a declaration is written. Each takes the index of one of its tokens, and
// judges by the tokens alone, so it also works in code that no parse resolves.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "index/syntax/token_view.h"
#include "index/syntax/written_name.h"

namespace rehome {

// Any declaration

/// The index after the `[[...]]` attributes that begin at `first`.
std::size_t pastAttributes(TokenView tokens, std::size_t first);
/// The `template <...>` that begins at `first`; empty if there is none.
TokenRange templateHeaderAt(TokenView tokens, std::size_t first);
/// The `template <...>` that ends just before `next`; empty if there is none.
TokenRange templateHeaderBefore(TokenView tokens, std::size_t next);
/// Steps back from `first` over attributes, and over macros and specifiers on the same line:
/// from `int` to the bracket in `[[nodiscard]] API int size();`.
std::size_t startOfDeclaration(const SourceText& text, std::size_t first);
/// The next `;` outside brackets, or else the `}` that closes the scope.
std::size_t endOfDeclaration(TokenView tokens, std::size_t from);

// Names

/// True for `a.name`, `a->name` and `a::name`, none of which can be a local variable.
bool isMemberOrQualifiedAt(TokenView tokens, std::size_t name);
/// True for `name(`.
inline bool isCalledAt(TokenView tokens, std::size_t name) { return tokens[name + 1] == "("; }
/// False for `a.name`, `a->name`, `a::name` and `~name`. An arrow after `)` is taken for that of a
/// trailing return type, so this is true for `auto f() -> name` and for `f()->name`.
bool startsLookupAt(TokenView tokens, std::size_t name);
/// True for `name` and `a::b::name`, but not for `::name` or `a<int>::name`.
bool hasOnlyNamesAsScopes(const WrittenName& name);

/// The index of the `Cart` in `shop::Cart::name`. The scope must have no template arguments.
inline std::size_t innermostScopeOf(std::size_t name) { return name - 2; }

// Variables

/// The index after the declarator: of the `=` in `int (*name)(int) = f;`.
std::size_t pastDeclarator(TokenView tokens, std::size_t name);
/// True for `int name;` and `int name, other;`: no initialiser, bound or width follows.
bool isBareDeclaratorAt(TokenView tokens, std::size_t name);
/// `int name : 3`
bool isBitFieldAt(TokenView tokens, std::size_t name);
/// `int name[]`
bool isUnsizedArrayAt(TokenView tokens, std::size_t name);
/// A guess for unparsed code: true for `Type name;` and `Type* name = p;`, not for `return name;`.
bool looksDeclaredAt(TokenView tokens, std::size_t name);
/// The `x` of an initialiser that is just `std::move(x)`.
std::optional<std::size_t> movedVariableIn(TokenView tokens, TokenRange initialiser);

// Functions

/// True for either name in `int width() const, height() const;`.
bool sharesDeclarationAt(TokenView tokens, std::size_t name);
/// True at the keyword of `operator==`, `operator<=` and `operator<=>`.
bool isComparisonOperatorAt(TokenView tokens, std::size_t keyword);

// Classes

/// `public virtual Base<int, int>`
struct WrittenBase {
  std::string_view access;  ///< Empty if none is written.
  bool isVirtual = false;
  TokenRange type;
  TokenRange templateArguments;  ///< Between the type's last `<` and `>`; empty if it has none.
};

/// The tokens between the colon and the brace at `open`; empty for a class without bases.
TokenRange baseListOf(TokenView tokens, std::size_t name, std::size_t open);
std::vector<WrittenBase> basesIn(TokenView tokens, TokenRange list);
/// `private:`, or Qt's `signals:` or `public slots:`; empty if none begins at `first`.
TokenRange accessLabelAt(TokenView tokens, std::size_t first);

/// The label of the section in which a member's name stands; empty before the class's first.
TokenRange accessLabelAbove(TokenView tokens, std::size_t name);

/// True for `private:`, and false for `private slots:` and `signals:`.
bool isPlainAccessLabel(TokenView tokens, TokenRange label);
/// True at the last name of `using Base::Base;`.
bool inheritsConstructorsAt(TokenView tokens, std::size_t name);
/// The tokens of `class Name;` or `struct Name;`; empty if the name stands in anything else.
TokenRange forwardDeclarationAt(TokenView tokens, std::size_t name);

// Uses of a class's name

/// The `member` of `&Type::member`.
std::optional<std::size_t> memberPointedToAt(TokenView tokens, std::size_t type);
/// The word before the bracket in `sizeof(Type)` or `bit_cast<const Type>`; empty if the type is
/// not the first thing in brackets.
std::string_view wordAppliedTo(TokenView tokens, std::size_t type);
/// True for `T{1}`, `T t{1}`, `T t = {1}`, `T t[] = {{1}}` and `vector<T> v{{1}}`, not for `T{}`.
bool isBraceInitialisedAt(TokenView tokens, std::size_t type);

// Namespaces

/// `namespace {`
bool isAnonymousNamespaceAt(TokenView tokens, std::size_t keyword);
/// True for either name in `namespace a::b {`.
bool opensNamespaceAt(TokenView tokens, std::size_t name);

/// The `shop` of `namespace shop {`; empty for any other form, such as `namespace a::b {`.
std::string_view simpleNamespaceNameAt(TokenView tokens, std::size_t keyword);

}  // namespace rehome
