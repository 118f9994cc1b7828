// Extract Class: methods and fields of a host become a new class.
//
// Before:
//   class Person { Person(int area) : area_(area) {} int code() const; int area_; };
// After:
//   class Phone { explicit Phone(int area) : area_(area) {} int code() const; int area_; };
//   class Person { Person(int area) : phone_(area) {} Phone phone_; };
//
// The methods make an ordinary move (static_checks/move), on facts in which the class and the
// host's member exist already. This folder adds what is new: the class's place, its constructors,
// and the way in which the code that stays reaches the fields.
//
// Limits: the host must not be a template, and nothing may depend on its layout. An initialiser
// moves only if it needs no more than constants, its constructor's parameters and moved fields.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>
#include "static_checks/evidence.h"
#include "static_checks/extract/extract.h"
#include "static_checks/move/move_group.h"

namespace rehome {

/// Where the class is defined, from the best place to the last resort.
enum class ClassHome : std::uint8_t {
  OwnHeader,   ///< A new one, or the one that --file names.
  AboveHost,   ///< It needs something that only the host's file declares.
  InsideHost,  ///< It needs a type or a constant of the host that stays.
};

struct ClassRequest {
  std::vector<SymbolId> methods;
  std::string name;  ///< Perhaps with a namespace.
  MoveOptions options;
  ClassHome bestHome = ClassHome::OwnHeader;
};

/// How the code that stays in the host uses one of the moved fields.
struct FieldAccess {
  const MovedField* field = nullptr;
  bool isDirect = false;     ///< Code that stays names it, and calls no accessor.
  bool isForFriend = false;  ///< It stays private all the same, and the host becomes a friend.
  std::string getter;        ///< Empty if nothing reads it through one.
  std::string setter;
  bool addsGetter = false;  ///< False if it is one of the moved methods.
  bool addsSetter = false;
  std::vector<Reference> uses;
  std::vector<Place> assertions;  ///< Uses that this build's macros discard.

  bool isPublic() const { return isDirect && !isForFriend; }
};

/// The initialisers that one constructor of the host has for the moved fields.
struct Construction {
  enum class Passing : std::uint8_t { AsDeclared, Moved, ConstReference };
  struct Argument {
    std::size_t parameter = 0;
    Passing passing = Passing::AsDeclared;
  };

  const FunctionFacts* constructor = nullptr;
  std::vector<FieldInitialiser> initialisers;  ///< In the order of the text.
  std::vector<Argument> arguments;
  /// For a constructor that copies or moves the fields one by one, all in the same way.
  bool copiesWhole = false;
  bool movesWhole = false;
  bool isRepeat = false;  ///< Another gives the new class a constructor that serves it too.
};

struct ExtractedClass {
  std::shared_ptr<const FactBase> facts;  ///< With the class and the member.
  ClassHome home = ClassHome::OwnHeader;
  const Symbol* symbol = nullptr;
  const Symbol* member = nullptr;  ///< The host's field of that class; null if no field moves.
  MoveGroup group;
  std::vector<FieldAccess> fields;  ///< In the host's order. They point into the group.
  std::vector<Construction> constructions;
  std::vector<Reference> staticUses;  ///< Of the moved static fields, in code that stays.
  bool mustKeepSize = false;          ///< Code asks for the size of the host, or of what holds one.
  std::set<std::string> stayingFields;  ///< Those that the refusals are about.

  ExtractedClass() = default;
  ExtractedClass(ExtractedClass&&) = default;
  ExtractedClass& operator=(ExtractedClass&&) = default;

  const Symbol& host() const { return *group.moves.front().asked.host; }
  /// The class, or the member, cannot be made. It counts among the group's refusals.
  void refuseField(const Symbol& field, const Place& place, const std::string& cause,
                   const Evidence& evidence);
};

/// Describes the class, and checks every hazard. It can be made if its group has no refusals.
ExtractedClass checkClassExtraction(const ClassRequest& request, const Evidence& evidence);

/// The request without the members that cannot move, and without the methods that need those.
/// Nothing if half of its members or more would stay.
std::optional<ClassRequest> movablePartOf(ClassRequest request, const Evidence& evidence);

// The parts of checkClassExtraction, in their order. Their evidence holds the new class.

void checkStaticFields(ExtractedClass& extracted, const MoveOptions& options,
                       const Evidence& evidence);
void decideConstructions(ExtractedClass& extracted, const Evidence& evidence);
void decideFieldAccess(ExtractedClass& extracted, Widening widening, const Evidence& evidence);
void checkMovedState(ExtractedClass& extracted, const MoveOptions& options,
                     const Evidence& evidence);

/// The `value` of a statement `field = value;`; nothing for any other use.
std::optional<Span> assignedValueAt(const Reference& reference, const Evidence& evidence);

}  // namespace rehome
