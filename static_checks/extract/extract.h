// Extract Method, described without any source text.
//
//   long total = 0;                             long total = sumOrders(orders);
//   for (int cents : orders) total += cents;    print(total);
//   print(total);
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/project/units.h"
#include "static_checks/extract/fragment.h"

namespace rehome {

struct ExtractOptions {
  std::string name;
  int standard = 17;  ///< The oldest C++ as which the file is compiled.
  /// Keeps each type and the class's scope as they are, though something tidier might do.
  bool isCautious = false;

  /// The function is to serve other copies too. What one of them needs, all must then get.
  bool isShared = false;
  std::vector<LocalId> neededAfter;
  std::vector<LocalId> aliased;
};

/// The oldest C++ of the function's file and its class's header, which may get a declaration.
int standardFor(const FunctionFacts& function, const Evidence& evidence, const Units& units);

enum class Passing : std::uint8_t { Value, ConstValue, ConstReference, Reference };

struct ExtractedParameter {
  LocalId local = 0;
  Passing passing = Passing::Value;
  bool isDeduced = false;    ///< Its type cannot be named there, so it is a template's parameter.
  bool mayBeUnused = false;  ///< Only assertions and conditional code use it.
};

/// Literals in which the copies of a fragment differ.
struct LiteralParameter {
  std::string name;
  std::string type;
  std::vector<Span> spans;  ///< In this copy, where they are all the same.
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
  bool isStillNeeded = true;  ///< Where it is now.
};

struct Extraction {
  Fragment fragment;  ///< What moves, which may be less than was asked for.
  ExtractOptions options;
  Refusals refusals;
  std::vector<std::string> notes;

  Home home = Home::FileLocal;
  bool needsClass = false;  ///< Else a member is only the handiest thing.
  bool isConst = false;
  std::vector<LocalId> templateParameters;
  bool namesTemplateArguments = false;
  std::vector<ExtractedParameter> parameters;
  std::vector<LiteralParameter> literals;
  std::vector<SharedDeclaration> copiedIn;
  std::vector<SharedDeclaration> copiedOut;

  std::vector<LocalId> results;  ///< Declared in the fragment, and again by the call.
  LocalId updated = kNoLocal;    ///< x = f(x);
  std::vector<Span> hoisted;     ///< Declarations that stay with the caller as they are.
  std::vector<LocalId> split;    ///< The caller declares them, and the function assigns them.

  Exit exit = Exit::None;
  std::vector<const Jump*> exits;
  std::vector<const Jump*> movingReturns;  ///< Those whose value no longer moves by itself.

  const FunctionBody& body() const { return *fragment.body; }
  /// True where the caller keeps the fragment's text: a declaration, or the value of an exit.
  bool staysWithCaller(Offset offset) const;
  void refuse(RefusalCode code, Offset offset, std::string subject);
};

/// Such as "a private method".
std::string describeHome(const Extraction& extraction);

/// Decides what the new function looks like, and lists every obstacle.
Extraction checkExtraction(const Fragment& selection, const ExtractOptions& options,
                           const Evidence& evidence);

/// Why the function in which the fragment lies cannot get a helper of that name.
std::optional<Refusal> whyNameIsTaken(const std::string& name, const Fragment& fragment,
                                      const Evidence& evidence);

// The parts of checkExtraction, in their order.
void checkFragmentText(Extraction& extraction, const Evidence& evidence);
void decideExit(Extraction& extraction);
/// The statement at which the fragment must begin instead, if declarations have to stay before it.
std::optional<std::size_t> decideOutputs(Extraction& extraction);
void decideInputs(Extraction& extraction);

}  // namespace rehome
