// What a caller may name of the host, when its call is rewritten.
#pragma once

#include "static_checks/move/move.h"

namespace rehome {

/// The class whose access rights the caller has after the edit.
SymbolId rightsOfCaller(const Reference& reference, const Move& move);

/// True if the caller may name the fields that lead to the target, and each passed value.
bool reachesHostState(const Reference& reference, const Move& move, const Evidence& evidence);

/// The forwarder's call of the moved method: one more caller, where the definition stood.
class ForwarderCall {
 public:
  explicit ForwarderCall(const FunctionFacts& definition)
      : forwarder_{.owner = definition.owner,
                   .file = definition.file,
                   .nameOffset = definition.nameOffset},
        use_{.objectClass = definition.owner} {}

  /// It points into this object.
  Reference reference() const { return {&forwarder_, &use_}; }

 private:
  FunctionFacts forwarder_;
  Use use_;
};

}  // namespace rehome
