// A common base for classes with the same members and bodies.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "index/project/units.h"
#include "static_checks/evidence.h"
#include "static_checks/refusal.h"
#include "static_checks/smell.h"

namespace rehome {

struct TwinMember {
  const Symbol* symbol = nullptr;
  const FunctionFacts* declaration = nullptr;  ///< In the class.
  const FunctionFacts* definition = nullptr;   ///< Null unless it lies outside the class.

  std::vector<const FunctionFacts*> parts() const;
};

/// An entry of a constructor's list of initialisers.
struct MemberInitialiser {
  Span whole;
  Span value;                      ///< Between its brackets.
  std::size_t member = kUnshared;  ///< Among the shared ones.
  bool isBase = false;
  bool becomesDefault = false;

  static constexpr std::size_t kUnshared = std::size_t(-1);
  bool isShared() const { return member != kUnshared; }
};

struct TwinConstructor {
  const FunctionFacts* definition = nullptr;
  std::vector<MemberInitialiser> initialisers;
  bool delegates = false;

  /// The shared fields whose values it must hand to the base, in the order of their declarations.
  std::vector<const MemberInitialiser*> arguments() const;
};

struct TwinClass {
  const Symbol* symbol = nullptr;
  const ClassFacts* facts = nullptr;
  Span body;                       ///< With its braces.
  Span bases;                      ///< After the colon; empty if it has none.
  std::vector<TwinMember> shared;  ///< In the first class's order.
  std::vector<TwinConstructor> constructors;
  bool hasDefaultedConstructor = false;
  std::size_t ownTokens = 0;  ///< Of its members but the constructors, shared or not.
};

struct CommonBase {
  std::vector<TwinClass> classes;  ///< The first gives its text. None if they can share nothing.
  std::string name;
  std::string scope;
  std::vector<Access> access;  ///< For each shared member.
  /// By shared field: a literal that every constructor gives it, and the base now declares it with.
  std::map<std::size_t, std::string> defaults;
  std::size_t sharedTokens = 0;
  bool inheritsConstructors = false;
  Refusals refusals;

  const TwinClass& model() const { return classes.front(); }
  bool hasOneFile() const;
};

/// Each of the smell's sites holds a class's name.
CommonBase checkCommonBase(const Smell& smell, const Evidence& evidence, const Units& units);

/// The part of that which looks for what a base class would disturb.
void checkClassShapes(CommonBase& base, const Evidence& evidence, const Units& units);

}  // namespace rehome
