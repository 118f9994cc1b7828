// When, among the writes of some statements, a name is read. An argument is evaluated before a
// function's body, so the two can swap places only where nothing has been written yet.
#pragma once

#include <span>
#include <vector>
#include "static_checks/evidence.h"
#include "static_checks/extract/fragment.h"

namespace rehome {

class StatementTiming {
 public:
  /// `statements` follow each other in one block of the body.
  StatementTiming(const FunctionBody& body, std::span<const Statement> statements,
                  const Evidence& evidence);

  /// False if they change at most numbers of their function that nothing points to.
  bool writes() const { return !writes_.empty(); }
  /// True if they have changed nothing else by the time they evaluate that name.
  bool isBeforeAllWrites(Offset offset) const;
  /// True if they have not even read anything, and are sure to get there just once.
  bool isFirstThingDone(const Use& use) const;

 private:
  struct Write {
    Offset offset = 0;
    bool endsStatement = false;  ///< All else in its statement is evaluated before it.
  };

  const Statement* statementAt(Offset offset) const;
  bool changesPrivateNumber(const Token& sign) const;
  void add(const Token& token);

  const FunctionBody& body_;
  std::span<const Statement> statements_;
  const Evidence& evidence_;
  std::vector<Write> writes_;
};

}  // namespace rehome
