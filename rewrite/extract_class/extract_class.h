// Extract Class: prints the edit that static_checks/extract_class has described.
//
// Before, in person.h:                After, in phone.h:             and in person.h:
//   class Person {                      class Phone {                  class Person {
//     int code() const;                  public:                         Phone phone_;
//     int area_;                          int code() const;            };
//   };                                   private:
//                                         int area_;
//                                       };
//
// The class is laid out as its host is. Its methods go by the steps of any move (move/steps.h), and
// its fields by state.h.
//
// Limits: a definition that would not mean the same in the new source stays in its file.
#pragma once

#include "rewrite/move/move.h"
#include "rewrite/plan.h"
#include "static_checks/evidence.h"
#include "static_checks/extract_class/extract_class.h"

namespace rehome {

/// The facts must come from thorough parses. Throws CannotEdit.
Plan planClassExtraction(const ExtractedClass& extracted, Strategy strategy,
                         const Evidence& evidence);

}  // namespace rehome
