// Escape analysis: follows a pointer or a reference from where it is made to where it is stored.
#pragma once

#include "index/clang/cursor_tree.h"

namespace rehome::clang {

struct Destination {
  enum class Kind : std::uint8_t { Nowhere, Variable, Caller, Anywhere };

  Kind kind = Kind::Nowhere;
  CXCursor variable{};  ///< A local one.
};

/// A function whose body the unit does not see is taken to keep what it gets by pointer or by
/// mutable reference, and not what it gets by const reference.
class PointerFlow {
 public:
  /// Of the object that the expression names, or of anything that the object owns.
  Destination ofAddress(const Node& object) { return follow(object, Carrier::Object); }
  /// Of whatever the expression's value points to.
  Destination ofValue(const Node& pointer) { return follow(pointer, Carrier::Pointer); }
  /// True if a method or a constructor visibly hands its `this` to someone.
  bool keepsThis(CXCursor method);

 private:
  enum class Carrier : std::uint8_t { Object, Pointer };

  Destination follow(const Node& start, Carrier carrier);
  Destination intoCall(const Node& call, const Node& operand, Carrier carrier);
  bool mayKeep(const Node& call, const Node& argument, Carrier carrier);
  bool keepsParameter(CXCursor parameter, CXCursor definition, Carrier carrier);

  CursorMap<bool> keepsObject_;
  CursorMap<bool> keepsPointer_;
  int depth_ = 0;
};

}  // namespace rehome::clang
