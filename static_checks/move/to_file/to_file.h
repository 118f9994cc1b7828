// Move to a file: which text goes where, when only the place of some code changes.
//
// Before, in order.cpp:                         After, in tax.cpp:
//   static int percent(int n) { ... }             static int percent(int n) { ... }
//   int Order::tax() const { percent(19); }       int Order::tax() const { percent(19); }
//
// What a source declares for itself comes along if only moved code uses it. If code that stays uses
// it too, it goes to a new header that both sources include.
//
// Limits: text under an #if stays, and so does code that shares a variable with code that stays. A
// template stays where its callers see it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>
#include "static_checks/evidence.h"
#include "static_checks/refusal.h"

namespace rehome {

/// One declaration whose text changes its place.
struct Passage {
  const Symbol* symbol = nullptr;       ///< The empty symbol for a macro.
  const FunctionFacts* code = nullptr;  ///< Null for a class and for a macro.
  Region extent;
  std::string name;
  bool isHelper = false;  ///< It moves only because other text needs it.
  /// It is a definition that goes to a source, and a declaration takes its place.
  bool leavesDeclaration = false;
  bool becomesExternal = false;  ///< It was file-local, and its header will be shared.

  /// The declarations in its text.
  std::vector<const FunctionFacts*> parts(const FactBase& facts) const;
};

struct Delivery {
  std::string file;
  std::string sibling;            ///< If the file is new: the one whose flags and style it takes.
  std::vector<Passage> passages;  ///< In the order of the text.
};

struct FileMove {
  std::vector<Delivery> deliveries;  ///< Headers first.
  /// Declarations in other files, which a function no longer needs once a header defines it.
  std::vector<const FunctionFacts*> droppedDeclarations;
  Refusals refusals;
  std::vector<std::string> notes;
  bool breaksApi = false;  ///< Users outside the project may have to include another header.
};

/// What becomes of a class's definitions in sources, when the class goes to a header.
enum class Definitions : std::uint8_t { FollowClass, Stay };

/// `subjects` are functions and classes. The facts must hold the statements of their files.
FileMove checkMoveToFile(const std::vector<SymbolId>& subjects, const std::string& file,
                         Definitions definitions, const Evidence& evidence);

// The parts of checkMoveToFile, in their order.

/// Adds what the passages need of their source files.
void addHelpers(FileMove& move, const Evidence& evidence);
void checkDelivery(const Delivery& delivery, const FileMove& move, const Evidence& evidence,
                   Refusals& refusals);

/// The delivery at that file, which is added if there is none.
Delivery& deliveryTo(const std::string& file, const std::string& origin, FileMove& move,
                     const Evidence& evidence);

}  // namespace rehome
