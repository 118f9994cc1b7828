// Checks duplicate-class: which members some classes can hand to a new base class.
//
// Before:
//   class Player  { int hp_ = 9; public: bool alive() const { return hp_ > 0; } void jump(); };
//   class Monster { int hp_ = 9; public: bool alive() const { return hp_ > 0; } void roar(); };
// After:
//   class Base { int hp_ = 9; public: bool alive() const { return hp_ > 0; } };
//   class Player  : public Base { public: void jump(); };
//   class Monster : public Base { public: void roar(); };
//
// Limits: a member stays if it names its class, needs a member that stays, or would be initialised
// out of order. Templates, unions, exported classes and classes with different or several bases
// are refused. So are those whose layout or aggregate initialisation some code relies on.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "index/project/units.h"
#include "static_checks/evidence.h"
#include "static_checks/refusal.h"
#include "static_checks/smell.h"

namespace rehome {

/// A field or method of one of the classes.
struct SimilarMember {
  const Symbol* symbol = nullptr;
  const FunctionFacts* declaration = nullptr;  ///< In the class.
  const FunctionFacts* definition = nullptr;   ///< Null unless it lies outside the class.

  /// The declaration, and then the definition if there is a separate one.
  std::vector<const FunctionFacts*> parts() const;
};

/// An entry of a constructor's list of initialisers.
struct MemberInitialiser {
  Span whole;
  Span value;                      ///< Between its brackets.
  std::size_t member = kUnshared;  ///< The field's index in SimilarClass::shared.
  bool isBase = false;
  bool becomesDefault = false;  ///< The base declares the field with this value.

  static constexpr std::size_t kUnshared = std::size_t(-1);
  bool isShared() const { return member != kUnshared; }
};

struct SimilarConstructor {
  const FunctionFacts* definition = nullptr;
  std::vector<MemberInitialiser> initialisers;
  bool delegates = false;

  /// The shared fields whose values it must hand to the base, in the order of their declarations.
  std::vector<const MemberInitialiser*> arguments() const;
};

/// One of the classes that get the new base.
struct SimilarClass {
  const Symbol* symbol = nullptr;
  const ClassFacts* facts = nullptr;
  Span body;                          ///< With its braces.
  Span bases;                         ///< After the colon; empty if it has none.
  std::vector<SimilarMember> shared;  ///< In the first class's order.
  std::vector<SimilarConstructor> constructors;
  bool hasDefaultedConstructor = false;
  std::size_t ownTokens = 0;  ///< The size of all its members except the constructors.
};

/// The similar classes, and the base that they would get.
struct DuplicateClass {
  /// The base copies the text of the first, which is the model. Empty if they can share nothing.
  std::vector<SimilarClass> classes;
  std::string name;            ///< Of the base.
  std::string scope;           ///< The base's namespace.
  std::vector<Access> access;  ///< For each shared member.
  /// Default values, by the field's index: if every constructor says `hp_(9)`, the base declares
  /// `int hp_ = 9;`.
  std::map<std::size_t, std::string> defaults;
  std::size_t sharedTokens = 0;
  bool inheritsConstructors = false;  ///< The base needs `using OldBase::OldBase;`.
  Refusals refusals;

  const SimilarClass& model() const { return classes.front(); }
  bool hasOneFile() const;
};

/// Each of the smell's sites holds a class's name.
DuplicateClass checkDuplicateClass(const Smell& smell, const Evidence& evidence,
                                   const Units& units);

/// A step of checkDuplicateClass: reads the constructors, and refuses what a new base would
/// disturb.
void checkClassShapes(DuplicateClass& duplicate, const Evidence& evidence, const Units& units);

}  // namespace rehome
