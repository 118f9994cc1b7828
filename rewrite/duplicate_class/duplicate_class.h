// Plans duplicate-class: writes the base from the first class's text, removes the shared members
// from every class, and lets the constructors pass their values on.
//
// Before:
//   class Player { public: Player(int hp) : hp_(hp) {} void hit(); void jump(); ... };
// After, and likewise for the other classes:
//   class Base { public: void hit(); protected: explicit Base(int hp) : hp_(hp) {} ... };
//   class Player : public Base { public: Player(int hp) : Base(hp) {} void jump(); };
//
// Limits: classes in several files need a new header, whose name must be free. Constructors that
// pass the same number of values must pass them to the same fields.
#pragma once

#include "rewrite/hint_planner.h"

namespace rehome {

Plan planDuplicateClass(const Smell& smell, const Evidence& evidence, const Units& units);

}  // namespace rehome
