// When, among the body's own writes, a parameter is read. An argument is evaluated before the body,
// so it can take a parameter's place only where nothing has been written yet.
#pragma once

#include <vector>
#include "static_checks/evidence.h"
#include "static_checks/extract/fragment.h"
#include "static_checks/inline/inline.h"

namespace rehome {

class BodyTiming {
 public:
  BodyTiming(const Inlining& inlining, const Evidence& evidence);

  bool writes() const { return !writes_.empty(); }
  /// True if the body has changed nothing by the time it evaluates that name.
  bool isBeforeAllWrites(Offset offset) const;
  /// True if it has not even read anything, and is sure to get there just once.
  bool isFirstThingDone(const Use& use) const;

 private:
  struct Write {
    Offset offset = 0;
    bool endsStatement = false;  ///< All else in its statement is evaluated before it.
  };

  const Statement* statementAt(Offset offset) const;
  void add(const Token& token);

  const FunctionBody& body_;
  const Evidence& evidence_;
  std::vector<Write> writes_;
};

}  // namespace rehome
