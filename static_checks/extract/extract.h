// Checks extract: decides the new function's parameters, results and exits. It writes no text.
//
// Before:
//   long total = 0;
//   for (int cents : orders) total += cents;
//   print(total);
// After:
//   long total = sumOrders(orders);
//   print(total);
//
// Limits: the lines must be whole statements of one block. They are refused if a goto, a case label
// or an #if crosses their ends, if they suspend a coroutine or use `__func__` or its like, if they
// leave in more ways than one result can report, or if a variable that is not known to
// be harmless would end early and cannot stay with the caller. A macro is held to the same rules
// in the definitions that #if leaves out.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/project/units.h"
#include "static_checks/extract/fragment.h"
#include "static_checks/extract/identity.h"

namespace rehome {

/// Later than any C++ standard. A search for the oldest of several starts from it.
constexpr int kNewestStandard = 99;

struct ExtractOptions {
  std::string name;
  int standard = 17;  ///< The oldest C++ as which the file is compiled.
  /// For a second try after the verifier refused the first: keeps each variable's exact type, and
  /// keeps the function in its class.
  bool isCautious = false;

  /// The function replaces several copies. The two lists below then hold what any copy needs.
  bool isShared = false;
  std::vector<LocalId> neededAfter;  ///< Treated as if later statements used them.
  std::vector<LocalId> aliased;      ///< Treated as if something pointed to them.
};

/// The oldest C++ of the function's file and its class's header, which may get a declaration.
int standardFor(const FunctionFacts& function, const Evidence& evidence, const Units& units);

enum class Passing : std::uint8_t { Value, ConstValue, ConstReference, Reference };

struct ExtractedParameter {
  LocalId local = 0;
  Passing passing = Passing::Value;
  bool isDeduced = false;    ///< Its type cannot be named there, so it is a template's parameter.
  bool mayBeUnused = false;  ///< Only assertions and conditional code use it.
  bool isAliased = false;    ///< Something else may point to it, by the end of the lines.
  bool hasValue = false;     ///< It is sure to have one before the lines.

  bool operator==(const ExtractedParameter&) const = default;
};

/// A number of the caller that the lines set before they read it. The function has its own.
struct RedeclaredLocal {
  LocalId local = 0;
  Span assignment;         ///< The statement that becomes its declaration; may be empty.
  bool isOnlyOne = false;  ///< The caller's declaration goes.
};

/// Literals in which the copies of a fragment differ.
struct LiteralParameter {
  std::string name;
  std::string type;
  std::vector<Span> spans;  ///< The literals that it replaces in this copy.
};

/// How the fragment's `return`, `break` and `continue` get out of the new function.
enum class Exit : std::uint8_t {
  None,
  Tail,             ///< return f();
  Implied,          ///< f(); and the caller goes the same way in any case.
  Flag,             ///< if (!f()) break;
  Optional,         ///< if (auto result = f()) return *result;
  Pointer,          ///< if (auto* result = f()) return *result;
  ResultParameter,  ///< if (f(result)) return result;
};

enum class Home : std::uint8_t { FileLocal, Member, StaticMember };

/// The declaration of a constant or an alias, which both functions can have.
struct SharedDeclaration {
  Span statement;
  bool isStillNeeded = true;  ///< Its original place needs it too, so it is copied.
};

struct Extraction {
  Fragment fragment;  ///< What moves, which may be less than was asked for.
  ExtractOptions options;
  Refusals refusals;
  std::vector<std::string> notes;

  Home home = Home::FileLocal;
  bool needsClass = false;  ///< It uses the class. Otherwise a free function would do too.
  bool isConst = false;
  std::vector<LocalId> templateParameters;
  bool namesTemplateArguments = false;
  std::vector<ExtractedParameter> parameters;
  std::vector<LiteralParameter> literals;
  std::vector<RedeclaredLocal> redeclared;
  std::vector<SharedDeclaration> copiedIn;   ///< From before the fragment into the function.
  std::vector<SharedDeclaration> copiedOut;  ///< From the fragment to the caller.

  std::vector<LocalId> results;  ///< Declared in the fragment, and again by the call.
  LocalId updated = kNoLocal;    ///< x = f(x);
  std::vector<Span> hoisted;     ///< Declarations that stay with the caller as they are.
  std::vector<LocalId> split;    ///< The caller declares them, and the function assigns them.

  Exit exit = Exit::None;
  std::vector<const Jump*> exits;
  std::vector<const Jump*> movingReturns;  ///< Returns that need an explicit std::move.

  const FunctionBody& body() const { return *fragment.body; }
  /// True where the caller keeps the fragment's text: a declaration, or the value of an exit.
  bool staysWithCaller(Offset offset) const;
  /// Those of the statements, and of the declarations that are copied for them.
  std::vector<OwnEntity> ownEntities() const;
  /// Adds a refusal at an offset of the fragment's file, once.
  void refuse(RefusalCode code, Offset offset, std::string subject);
};

/// Such as "a private method".
std::string describeHome(const Extraction& extraction);

/// Decides what the new function looks like, and lists every obstacle.
Extraction checkExtraction(const Fragment& selection, const ExtractOptions& options,
                           const Evidence& evidence);

/// The same extraction with fewer and plainer parameters, where that is known to change nothing.
Extraction tidied(Extraction extraction, const Evidence& evidence);

/// Why the function in which the fragment lies cannot get a helper of that name.
std::optional<Refusal> whyNameIsTaken(const std::string& name, const Fragment& fragment,
                                      const Evidence& evidence);

// The parts of checkExtraction, in their order.
void checkFragmentText(Extraction& extraction, const Evidence& evidence);
void checkInheritedAttributes(Extraction& extraction, const Evidence& evidence);
void decideExit(Extraction& extraction);
/// The statement at which the fragment must begin instead, if declarations have to stay before it.
std::optional<std::size_t> decideOutputs(Extraction& extraction);
void decideInputs(Extraction& extraction);

}  // namespace rehome
