// The attributes and macros that a declaration carries, and what each means in any configuration.
//
//   UFUNCTION(Exec)                               an annotation
//   [[nodiscard]] HOST_DEVICE LIB_INLINE int f()  describes f; shapes its code; may be `inline`
//
// A macro is judged by all its definitions, and an attribute by a list of known ones.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <set>
#include <string>
#include <vector>

#include "static_checks/evidence.h"

namespace rehome {

enum class Trait : std::uint8_t {
  ShapesCode,        ///< `target`, `no_sanitize` or `__device__`: the statements need it.
  Describes,         ///< `noreturn` or `deprecated`: it is true of this function only.
  CountsParameters,  ///< `nonnull(2)` or `format(printf, 1, 2)`.
  Hint,              ///< `noinline` or `cold`: any function may have it, or lack it.
  Exports,
  Annotates,    ///< Only a tool reads it, as moc reads Q_INVOKABLE.
  EntryPoint,   ///< `constructor`, `used` or an asm label: the linker or the loader finds it.
  Replaceable,  ///< `weak`
  Kernel,       ///< `__global__`
  Unknown,      ///< An attribute that is not listed.
  // What else a macro may stand for.
  Inline,
  Constexpr,
  Static,             ///< Or `extern`.
  StandardAttribute,  ///< `[[...]]`, before which no specifier may stand.
  OtherWords,         ///< Such as a type, or `noexcept`.
  StandsAlone,        ///< Declarations, a label or a pragma, so it decorates nothing.
};

struct Decoration {
  std::string name;
  std::string text;  ///< How to write it alone. One list may hold several attributes.
  Span span;         ///< Of the macro with its arguments, or of the whole list.
  std::set<Trait> traits;

  bool has(Trait trait) const { return traits.contains(trait); }
  bool hasAny(std::initializer_list<Trait> some) const;
  /// True if it holds something that is right for this declaration alone.
  bool isPersonal() const {
    return hasAny({Trait::Describes, Trait::CountsParameters, Trait::Annotates, Trait::EntryPoint,
                   Trait::Replaceable, Trait::OtherWords});
  }
  /// True for a macro that is `inline` or nothing, such as SPDLOG_INLINE.
  bool isInlineSwitch() const { return traits == std::set{Trait::Inline}; }
};

/// Those of one declaration of a function or a variable, before and after its name.
std::vector<Decoration> decorationsOf(const FunctionFacts& part, const Evidence& evidence);

/// Those of all its declarations.
std::vector<Decoration> decorationsOf(SymbolId symbol, const Evidence& evidence);

/// True for `always_inline` and its like, with which every caller must see the body.
bool isAlwaysInlined(SymbolId function, const Evidence& evidence);

/// Those before the body of a lambda, as in `[] __device__ (int i) {`.
std::vector<Decoration> decorationsOfLambda(const Region& lambda, const Evidence& evidence);

/// The `SHOP_API ` of `class SHOP_API Order`, with its space; else nothing.
std::string exportMacroOf(const Symbol& owner, const Evidence& evidence);

/// Where a declaration begins with its decorations, even those on the lines above. `extent` is
/// where the parse says that it begins.
Offset startWithDecorations(const Place& extent, const Evidence& evidence);

}  // namespace rehome
