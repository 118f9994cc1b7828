// Escape analysis: follows a pointer or a reference from where it is made to where it is stored.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "index/clang/analysis/library.h"
#include "index/clang/cursor_tree.h"

namespace rehome::clang {

/// How an expression is related to the object that is being followed, `x` in the examples.
struct Carrier {
  bool isObject = false;      ///< It is the object or a part of it: `x`, `x.items[0]`.
  bool holdsAddress = false;  ///< Its value may point there: `&x`, `View{&x}`.
  bool isIndirect = false;    ///< What its value points to may point there too: `&view`.

  auto operator<=>(const Carrier&) const = default;
};

struct Destination {
  enum class Kind : std::uint8_t { Nowhere, Caller, Variable, Anywhere };

  Kind kind = Kind::Nowhere;
  CXCursor variable{};  ///< A local one.
  Carrier carrier;      ///< What the variable then is.
};

/// An address goes nowhere only if every step is understood. A function keeps whatever it gets, by
/// any reference or as `this`, unless its body or library.h shows otherwise.
class PointerFlow {
 public:
  /// Of the object that the expression names, or of anything that the object owns.
  Destination ofAddress(const Node& object) { return follow(object, {.isObject = true}); }
  /// Of whatever can be reached from the expression's value.
  Destination ofValue(const Node& pointer) {
    return follow(pointer, {.holdsAddress = true, .isIndirect = true});
  }
  /// True if a constructor of the type, or of a part of it, may leave `this` somewhere.
  bool escapesWhenMade(CXType type);
  /// `canHoldPointer`, which reads all the members of a class, once for each type.
  bool mayHoldPointer(CXType type);

 private:
  /// A parameter of a function or a lambda. The function's own cursor stands for its `this`.
  struct Input {
    CXCursor function;
    CXCursor parameter;
    Carrier carrier;
  };
  /// What a call does with an address. Its result may lead back to the object as well.
  struct Outcome {
    Destination stored;
    bool isInResult = false;
  };

  Destination follow(const Node& start, Carrier carrier);
  Outcome ofCall(const Node& call, const Node& operand, Carrier carrier);
  Outcome ofLibraryCall(const Node& call, const Node& operand, Carrier carrier, LibraryCall kind);
  bool mayKeepItsArguments(const Node& callable, Carrier range);
  /// Nowhere, Caller or Anywhere.
  Destination::Kind fateOf(const Input& input);
  Destination::Kind trace(const Input& input);

  CursorMap<std::map<Carrier, Destination::Kind>> fates_;
  std::vector<Input> tracing_;
  std::map<const void*, bool> holdsPointer_;
};

}  // namespace rehome::clang
