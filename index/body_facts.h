// A function's body statement by statement. Only a parse that asks for these reads them, and the
// index's own facts never hold them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/hash.h"
#include "support/lexer.h"

namespace rehome {

/// An index into a body's locals, or one of the two values below.
using LocalId = std::uint32_t;
constexpr LocalId kNoLocal = LocalId(-1);
/// As the place that a pointer goes to: one that the function does not show.
constexpr LocalId kAnywhere = LocalId(-2);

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
  bool isTrivial = false;          ///< Plain data that runs no code to be made, either.
  bool isLibraryValue = false;     ///< A standard string, container, smart pointer or the like.
  bool isMovable = false;          ///< It has a move constructor of its own.
  bool endsQuietly = true;         ///< Its destructor does nothing but free its memory.
  bool mayKeepItsAddress = false;  ///< Then a copy of it is not as good as the original.

  bool isVoid() const { return text == "void"; }
};

enum class LocalKind : std::uint8_t {
  Variable,
  Alias,  ///< Of a type or a namespace, or a using-declaration.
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
  bool startsFromLocals = false;  ///< The same, but for the numbers in other locals.
  bool keepsTemporary = false;    ///< A temporary lives as long as it does.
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
  LocalId addressGoesTo = kNoLocal;  ///< Who is left with a way to the object or into it.
  LocalId valueGoesTo = kNoLocal;    ///< The same for what the object points to.
  bool mutates = false;
  bool isOverwritten = false;  ///< The left side of a plain assignment.
  bool isConstHere = false;    ///< As a lambda's copy is.
  bool needsConstant = false;
  bool asksType = false;  ///< The operand of decltype.
  bool isUnseen = false;  ///< Only the text shows it.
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

struct BodyFacts {
  std::string file;
  Offset nameOffset = 0;  ///< As in the function's facts.
  std::vector<Frame> frames;
  std::vector<Block> blocks;  ///< Outer ones first.
  std::vector<Local> locals;
  std::vector<LocalUse> uses;  ///< In the order of the text.
  std::vector<Jump> jumps;
  std::vector<Span> repeated;  ///< Loops and lambdas.
  std::vector<Span> tried;     ///< What a handler in this function catches for.
  std::vector<Span> inactive;  ///< What #if leaves out.
};

}  // namespace rehome
