// What some statements have of their own in each copy of them, and in each instantiation. An edit
// that changes the number of copies changes the number of these.
#pragma once

#include <string>
#include <vector>

#include "static_checks/extract/fragment.h"

namespace rehome {

struct OwnEntity {
  Offset offset = 0;
  std::string what;  ///< Such as "static `count`".
};

/// The static variables, types and lambdas in the span that a program could tell from equal ones.
/// A static is harmless only if it is a constant whose address is not kept.
std::vector<OwnEntity> ownEntitiesIn(Span span, const FunctionBody& body);

}  // namespace rehome
