// A function's body statement by statement. Only a parse that asks for these reads them, and the
// index's own facts never hold them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "index/syntax/lexer.h"
#include "support/hash.h"

namespace rehome {

/// An index into a body's locals, or one of the two values below.
using LocalId = std::uint32_t;
constexpr LocalId kNoLocal = LocalId(-1);
/// A pointer escapes to a place outside the function's locals.
constexpr LocalId kAnywhere = LocalId(-2);

constexpr std::string_view kStringType = "const char *";

/// A type without the reference around it.
struct SpelledType {
  std::string text;         ///< Empty if it has no name outside the function, as a lambda's.
  std::vector<Hash> named;  ///< The symbols that the text names.
  bool isAsWritten = false;
  bool isConst = false;
  bool isVolatile = false;
  bool isScalar = false;
  bool isCheap = false;  ///< A scalar, a view or an iterator: what people pass by value.
  bool isArray = false;
  bool isVariableLength = false;
  bool isDependent = false;
  bool isPlainData = false;
  bool isLibraryValue = false;     ///< A standard string, container, smart pointer or the like.
  bool isMovable = false;          ///< It has a move constructor of its own.
  bool endsQuietly = true;         ///< Its end is known to do nothing but free its own memory.
  bool ownsMemory = false;         ///< It is or holds a string, a container or a smart pointer.
  bool isAssignable = false;       ///< `T x; x = value;` does the same as `T x = value;`.
  bool mayKeepItsAddress = false;  ///< Then a copy of it is not as good as the original.
  bool showsMoves = false;         ///< One more move of it would print, count or the like.
  bool hasMutablePart = false;     ///< It can change even if it is const.

  bool isVoid() const { return text == "void"; }
};

enum class LocalKind : std::uint8_t {
  Variable,
  Alias,  ///< Of a type or a namespace, a using-declaration, or a function's declaration.
  UsingDirective,
  Type,  ///< Or an enumerator, or a member of a local class.
  TemplateParameter,
};

enum class Initialiser : std::uint8_t { None, Equals, Parentheses, Braces };

struct LocalTraits {
  bool isReference = false;
  bool isRvalueReference = false;
  bool isStatic = false;
  bool isConstexpr = false;
  bool isConstant = false;  ///< Its declaration gives the same value wherever it stands.
  bool isPack = false;
  bool isAuto = false;
  bool isBinding = false;  ///< A structured binding, or the object behind some.
  bool isFromMacro = false;
  bool isIndeterminate = false;   ///< Until it is assigned.
  bool startsQuietly = false;     ///< Its initialisation reads and changes nothing.
  bool startsFromLocals = false;  ///< It changes nothing, and reads only other locals' numbers.
  bool keepsTemporary = false;    ///< A temporary lives as long as it does.
  bool hasCleanup = false;        ///< An attribute may call a function at its end.
  bool hasAttributes = false;     ///< Such as `alignas`, which its type does not show.
  bool isComputedEarly = false;   ///< The compiler runs a function to give it its value.
  bool isBitField = false;        ///< It names one, or a packed field. No reference binds to it.
  bool isConfigured = false;      ///< A const number whose type or value an #if may change.
  bool borrows = false;           ///< It is no parameter, and may point to another's memory.
};

/// Whatever a function declares, with its parameters and those of its template.
struct Local {
  LocalKind kind = LocalKind::Variable;
  std::string name;
  Offset offset = 0;
  Span declaration;  ///< The whole statement, or a template's parameter; else empty.
  Span scope;
  SpelledType type;
  Initialiser initialiser = Initialiser::None;
  Span value;  ///< After the `=`, or with its brackets.
  LocalTraits traits;
};

struct LocalUse {
  LocalId local = 0;
  Offset offset = 0;
  LocalId addressGoesTo = kNoLocal;  ///< The local that then points to the object or into it.
  LocalId valueGoesTo = kNoLocal;    ///< The same for what the object points to.
  bool mutates = false;
  bool isOverwritten = false;  ///< The left side of a plain assignment.
  bool isConstHere = false;    ///< Const at this use, as a lambda's copy is.
  bool needsConstant = false;
  bool isPlainRead = false;  ///< It takes the value of a const number, and no reference to it.
  bool isValueRead = false;  ///< The same for any number or pointer.
  bool asksType = false;     ///< The operand of decltype, or what `decltype(auto)` deduces from.
  bool asksAlignment = false;
  bool asksConstness = false;  ///< A generic lambda or its like deduces a type from it.
  bool isUnseen = false;       ///< Found by its text alone, as in an inactive #if.
};

enum class Likelihood : std::uint8_t { None, Possible, Certain };

/// A call that gives existing memory a new owner, as `batch.swap(queue)` does.
struct Transfer {
  Offset offset = 0;
  Likelihood likelihood = Likelihood::Certain;  ///< Possible, if the callee's body is unseen.
  LocalId source = kNoLocal;                    ///< The `x` of `std::move(x)`.
};

enum class StatementKind : std::uint8_t { Expression, Declaration, Compound, Jump, Label, Empty };

struct Statement {
  Span span;  ///< With its semicolon, and with the whole of each macro.
  StatementKind kind = StatementKind::Expression;
  std::uint32_t size = 1;  ///< With those inside it.
  bool fallsThrough = true;
};

/// The statements between two braces, or the one that a branch or a loop has without them. A label
/// counts as a statement of its own.
struct Block {
  Span span;
  std::vector<Statement> statements;
  std::uint32_t frame = 0;
  bool isBraced = true;
  bool isLoopBody = false;
};

/// What a `return` leaves: the function, or a lambda in it.
struct Frame {
  Span body;
  SpelledType result;
  bool returnsReference = false;
  bool returnsRvalueReference = false;
};

enum class JumpKind : std::uint8_t { Return, Break, Continue, Goto, Case };

struct Jump {
  JumpKind kind = JumpKind::Return;
  Span span;
  /// Of the frame's body, the loop or the label. For a case, of the switch that jumps to it.
  Offset target = 0;
  Span value;
  LocalId returned = kNoLocal;  ///< If the value is just this name.
  bool isLiteral = false;       ///< The value is the same wherever it stands.
  bool isConverted = false;     ///< The value is not of the result's type, nor a number like it.
  bool isFromMacro = false;
  bool isBraced = false;  ///< Directly in a braced block.
};

enum class LiteralRole : std::uint8_t {
  Other,
  Argument,
  Assigned,  ///< Or returned.
  Compared,
  Operand,  ///< Of arithmetic.
  Bits,     ///< A shift or a mask.
  Index,
  Printed,   ///< Into a stream, or joined to other text.
  Element,   ///< Of a list in braces.
  Constant,  ///< The whole initialiser of one.
};

/// A number, a character, a truth value or a plain string, outside any macro.
struct Literal {
  Span span;
  std::string type;       ///< Canonical; kStringType for a string.
  std::string converted;  ///< The built-in type that its context makes of it.
  LiteralRole role = LiteralRole::Other;
  std::string partner;  ///< What it is given to, compared with or combined with.
  std::string purpose;  ///< The function that takes it, or what its expression is assigned to.
  bool isSize = false;  ///< It is converted to size_t.
  bool isFormat = false;
  bool needsConstant = false;
  bool mustStay = false;  ///< A constant cannot replace it, as with 0 for a null pointer.
  bool isBound = false;   ///< To a reference, or used as an array.

  bool isString() const { return type == kStringType; }
};

/// One declaration of a variable outside any function.
struct VariableFacts {
  Hash symbol = 0;
  std::string file;
  Offset nameOffset = 0;
  std::string type;  ///< As a literal's.
  Span literal;      ///< Its initialiser, if it is a constant and that is all.
  bool isDefinition = false;
  bool isArray = false;
  bool isForOthers = false;    ///< It has C linkage or an attribute.
  bool startsQuietly = false;  ///< Its initialisation reads and changes nothing.
  bool endsQuietly = false;    ///< Its destructor does nothing but free its memory.
  bool outlivesAll = false;    ///< It has no destructor to run.
  bool runsNoCode = false;     ///< Neither its initialisation nor its destruction does.
  bool hasMutablePart = false;
};

/// The use of a macro, with what the definitions that #if leaves out would put there.
struct InactiveExpansion {
  Offset offset = 0;
  std::vector<std::string> names;     ///< Those that they spell themselves, `this` and `alignas`.
  std::vector<std::string> declared;  ///< What lasts to the end of the block around it.
  bool jumps = false;
};

/// A default that learns where it is used, as `int line = __builtin_LINE()` does.
struct PlaceDefault {
  Offset offset = 0;  ///< Of the call, or of the aggregate's braces.
  std::string owner;  ///< The function or the class.
  bool isArgument = false;
};

struct BodyFacts {
  std::string file;
  Offset nameOffset = 0;  ///< As in the function's facts.
  std::vector<Frame> frames;
  std::vector<Block> blocks;  ///< Outer ones first.
  std::vector<Local> locals;
  std::vector<LocalUse> uses;  ///< In the order of the text.
  std::vector<Jump> jumps;
  std::vector<Transfer> transfers;
  std::vector<Span> keptLambdas;  ///< Those that may be called after their statement.
  std::vector<Span> repeated;     ///< Loops and lambdas.
  std::vector<Span> tried;        ///< What a handler in this function catches for.
  std::vector<Span> inactive;     ///< What #if leaves out.
  std::vector<InactiveExpansion> inactiveExpansions;
  std::vector<Offset> closureTests;   ///< Where a lambda's type may be told from an equal one's.
  std::vector<Offset> keptConstants;  ///< Uses of non-local constants whose address may be kept.
  std::vector<Literal> literals;      ///< In the order of the text.
};

}  // namespace rehome
