// The second tier of the index: what a real parse says, as plain values. Paths are relative to the
// root where they lie under it. Offsets are where the text stands, even inside a macro's argument.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "index/body_facts.h"
#include "index/catalogue/outline.h"
#include "index/syntax/lexer.h"
#include "support/hash.h"

namespace rehome {

/// The same in every unit. An instantiation has its template's. 0 stands for none.
using SymbolId = Hash;

enum class SymbolKind : std::uint8_t {
  Other,
  Namespace,
  Class,
  Enum,
  Enumerator,
  Alias,
  Field,
  Variable,
  Function,
  Method,
  Constructor,
  Destructor,
  Macro
};

/// How a variable holds an object of a class.
enum class Holding : std::uint8_t { Value, Reference, RvalueReference, Pointer, SmartPointer };

/// What evaluating something can do, in rising order. Whatever is not visibly pure counts as
/// Writes.
enum class Effect : std::uint8_t { None, ReadsLocals, Reads, Writes };

struct TypeFacts {
  std::string spelling;
  SymbolId classId = 0;
  Holding holding = Holding::Value;
  bool isConst = false;  ///< Of the object held.
  bool isScalar = false;

  bool isPointerLike() const {
    return holding == Holding::Pointer || holding == Holding::SmartPointer;
  }
  bool isReference() const {
    return holding == Holding::Reference || holding == Holding::RvalueReference;
  }
};

struct SymbolTraits {
  bool isStatic = false;
  bool isConst = false;  ///< A const method, or a variable that is itself const.
  bool isVirtual = false;
  bool isExplicit = false;
  bool isTemplate = false;  ///< A template, or a member of one.
  bool isInternal = false;  ///< Each unit has its own.
  bool isSystem = false;
  bool isComplete = false;   ///< A class whose definition this unit sees.
  bool isPlainData = false;  ///< A class that runs no code to be copied or destroyed.
  bool isStruct = false;
  bool isExported = false;
  bool isHidden = false;  ///< An attribute keeps it in, though its class is exported.
  bool isExternC = false;
  bool hasRefQualifier = false;
  bool needsRvalue = false;
  /// A const variable whose value is known at compile time, or an internal function that touches
  /// no variable but its own automatic ones. Which unit's copy is used then does not matter.
  bool isStateless = false;
  bool isVolatile = false;
  bool isInUnion = false;
  /// A bit-field that computes unlike its declared type: `unsigned n : 4` is promoted to `int`.
  bool promotesDifferently = false;
  /// A field whose making, copying and destruction are known to affect nothing else.
  bool isInert = false;
  /// A method without parameters that is known to return: it only computes with its own fields.
  bool alwaysReturns = false;
};

struct Symbol {
  SymbolId id = 0;
  SymbolKind kind = SymbolKind::Other;
  std::string name;
  std::string scope;    ///< Without anonymous and inline namespaces.
  SymbolId parent = 0;  ///< The class of which it is a member.
  Access access = Access::Public;
  std::string
      file;  ///< Of a class's definition where the unit sees it, else the first declaration.
  Offset offset = 0;
  std::uint32_t line = 0;
  SymbolTraits traits;
  TypeFacts type;  ///< A variable's type, a function's result, or what an alias stands for.
  std::vector<std::string> parameterTypes;  ///< Canonical.
  SymbolId returnsField = 0;                ///< For a method that only returns that field.
  Effect effect = Effect::Writes;

  std::string qualifiedName() const;
  bool isFunction() const { return kind == SymbolKind::Function || kind == SymbolKind::Method; }
  bool isOperator() const;
  bool isInstanceMember() const {
    return kind == SymbolKind::Field || (kind == SymbolKind::Method && !traits.isStatic);
  }
};

enum class Subject : std::uint8_t { Symbol, This, Parameter };
enum class Receiver : std::uint8_t { None, ImplicitThis, ExplicitThis, Object };
/// What a receiver such as `a.b().c` starts from.
enum class Origin : std::uint8_t { Other, Parameter, Host, Local };

/// What the surrounding code does with a name.
enum class Role : std::uint8_t {
  Other,
  MemberAccess,  ///< p.m, p->m, (*p).m
  Dereference,   ///< *p
  Address,       ///< &p
  RawPointer,    ///< p.get()
  NullTest,
  Capture,
  Import,  ///< A using-declaration.
};

struct UseTraits {
  bool mutates = false;         ///< The variable itself needs to be non-const.
  bool mutatesPointee = false;  ///< The object that it points to needs to be non-const.
  bool isCalled = false;
  bool escapes = false;              ///< A way to change it later is handed out.
  bool isValueRead = false;          ///< Only a scalar's value is taken.
  bool becomesInt = false;           ///< That value is an `int`, or is at once converted to one.
  bool isConditional = false;        ///< Some calls of the function may not reach it.
  bool followsDoubtfulCall = false;  ///< An earlier call may throw or end the program.
  bool isImplicit = false;           ///< No name stands for it, as with an operator.
  bool inMacroBody = false;
  bool foundByArguments = false;  ///< Argument-dependent lookup would find it from anywhere.
  bool isPassedOn = false;        ///< It is a whole argument, of the very type that is taken.
  bool isOverloaded = false;      ///< One of several that an unresolved name could mean.
};

/// One occurrence of a non-local name, of `this` or of a parameter.
struct Use {
  Subject subject = Subject::Symbol;
  SymbolId symbol = 0;
  std::uint16_t parameter = 0;
  Span name;
  Offset begin = 0;  ///< With its qualifier and its `this->`.
  Receiver receiver = Receiver::None;
  SymbolId objectClass = 0;  ///< The receiver's static class.
  Origin origin = Origin::Other;
  Role role = Role::Other;  ///< For a call without arguments, that of its result.
  Span outer;  ///< The text that the role covers: `(*p)` of `(*p).m`, `*p`, `&p`, `p.get()`.
  UseTraits traits;

  bool isOnThis() const {
    return receiver == Receiver::ImplicitThis || receiver == Receiver::ExplicitThis;
  }
};

/// An expression's outermost operator, as far as it decides on parentheses.
enum class Form : std::uint8_t { Postfix, This, Dereference, AddressOf, Unary, Loose };

enum class Conversion : std::uint8_t {
  None,              ///< Or from derived to base.
  ExactConstructor,  ///< Through a constructor that takes exactly the argument's type.
  Constructor,
  Braced,
  Other
};

/// How the type of an expression compares with the type that it initialises.
enum class TypeMatch : std::uint8_t {
  Same,     ///< But for references, and const at the top.
  Decays,   ///< An array becomes a pointer, or a pointer gains a const.
  Derived,  ///< An object or a pointer goes to its base class.
  Other,
};

struct Operand {
  Span span;
  Form form = Form::Loose;
  bool innerIsPostfix = false;  ///< Of what follows a leading * or &.
  Conversion conversion = Conversion::None;
  Effect effect = Effect::None;
  bool writesLocals = false;
  bool isNonNull = false;
  bool isTemporary = false;
  SymbolId classId = 0;
  TypeMatch match = TypeMatch::Same;
  bool mayNameObject = true;  ///< False for what is known to be a mere value, as `a + 1` is.
  bool isDependent = false;   ///< Its type depends on a template's parameter.
  /// On the way to its value, it makes an object whose end may be noticed, such as a lock.
  bool makesLoudTemporary = false;
};

/// A call of one of the project's non-virtual functions.
struct Call {
  std::uint32_t use = 0;  ///< An index into the caller's uses.
  Span whole;
  Offset open = 0;   ///< Of the parenthesis.
  Operand receiver;  ///< With an empty span if none is written.
  bool isArrow = false;
  std::vector<Operand> arguments;  ///< The written ones.
  Effect effectOfDefaults = Effect::None;
  bool isIrregular = false;   ///< Its parts cannot be told apart in the text.
  bool isResultRead = false;  ///< Only the value of its result is taken, and at once.
};

struct Parameter {
  std::string name;
  Span span;  ///< With its default value.
  TypeFacts type;
  bool hasDefault = false;
  /// It is taken by value, and one more copy or move of it could be noticed.
  bool showsCopies = false;
};

enum class Shape : std::uint8_t { Ordinary, Empty, Accessor, Forwarder };

struct FunctionTraits {
  bool isDefinition = false;
  bool isInClass = false;
  bool isFriend = false;
  bool isInline = false;
  bool isVariadic = false;
  bool isSpecialisation = false;
  bool isFromMacro = false;
  bool hasErrors = false;
  bool hasLocalStatic = false;
  bool hasIndirectCall =
      false;                  ///< Through a pointer, or of a destructor or conversion that writes.
  bool writesMemory = false;  ///< Other than its locals, and not counting what it calls.
  /// It may run code that it does not name: a destructor, or what a library is handed.
  bool runsUnnamedCode = false;
  bool dropsConst = false;  ///< It casts const away, from anything but characters.
};

/// One declaration of a function. Other declarations that hold code, such as a variable with its
/// initialiser, are kept the same way.
struct FunctionFacts {
  SymbolId symbol = 0;
  SymbolId owner = 0;  ///< The class whose access rights its code has.
  std::string file;
  Span extent;  ///< libclang's, which may omit leading attributes and a trailing return type.
  Offset nameOffset = 0;
  std::uint32_t line = 0;
  Span body;
  std::string enclosingNamespace;  ///< As it stands in the text.
  FunctionTraits traits;
  Shape shape = Shape::Ordinary;
  std::uint32_t statements = 0;
  std::vector<Parameter> parameters;
  std::vector<std::string> locals;
  std::vector<Span> lambdas;
  std::vector<Use> uses;
  std::vector<Call> calls;
  /// The classes whose fields it may change without naming them, as `std::swap(a, b)` does.
  std::vector<SymbolId> overwrites;
  std::vector<PlaceDefault> placeDefaults;
  Operand lastValue;  ///< The expression of its last statement, as in `return a + b;`.
};

struct InheritedMember {
  std::string name;
  bool isVirtual = false;
  std::vector<std::string> parameterTypes;
};

struct ClassFacts {
  SymbolId symbol = 0;
  Span extent;
  std::vector<SymbolId> ancestors;
  std::vector<SymbolId> members;
  std::vector<InheritedMember> inherited;
  std::vector<SymbolId> friends;
  std::vector<std::string> baseTypes;  ///< Canonical, with their template arguments.
};

/// Code whose result depends on which fields a class has, or on their order.
struct LayoutUse {
  enum class Kind : std::uint8_t {
    Query,         ///< `offsetof`, `alignof`, a trait, or a template that holds one.
    Bytes,         ///< `bit_cast`, a union, or packing.
    Cast,          ///< To `void*` or an unrelated type, as in `memcpy(raw, &point, 8)`.
    Size,          ///< `sizeof(Point)`, also in a template.
    Address,       ///< A cast from `void*`, or to it where only the address is used.
    IdlePacking,   ///< Packing that leaves each of its present fields aligned.
    ElidedBraces,  ///< `Point line[] = {1, 2, 3, 4}`
    Aggregate,     ///< `Point{1, 2}`
    Global,        ///< `Point origin;`, whose fields decide whether it is set before any code runs.
  };
  SymbolId classId = 0;
  Kind kind = Kind::Query;
  std::string file;
  std::uint32_t line = 0;
};

/// What a macro comes to, with all the macros that it uses in turn.
struct MacroSummary {
  bool stringifies = false;
  bool describesPlace = false;
  Hash definition = 0;
};

struct KnownMacro {
  std::string name;
  MacroSummary summary;
};

struct MacroUse {
  SymbolId symbol = 0;
  Span span;  ///< With its arguments.
  bool stringifies = false;
  bool describesPlace = false;  ///< Expands to __func__, __LINE__ or the like.
};

enum class Blindness : std::uint8_t { Inactive, MacroBody, MacroArgument, Unresolved };

/// A name in the text that the parse did not resolve to anything.
struct BlindSpot {
  Offset offset = 0;
  Blindness cause = Blindness::Unresolved;
};

struct UsingDirective {
  std::string name;  ///< A namespace, or the one entity of a using-declaration.
  Span span;
};

struct NamespaceBlock {
  std::string name;  ///< Qualified.
  Span extent;
};

struct FileFacts {
  std::string path;
  std::vector<MacroUse> macros;
  std::vector<BlindSpot> blindSpots;
  std::vector<UsingDirective> usings;
  std::vector<NamespaceBlock> namespaces;
};

struct Problem {
  std::string file;
  Offset offset = 0;
  std::uint32_t line = 0;
  std::string message;
  std::string missingHeader;
  std::string option;  ///< Of a warning, such as "-Wshadow".
};

struct Dependency {
  std::string path;
  Hash content = 0;  ///< 0 for a file that was looked for in vain.
};

struct Inclusion {
  std::string from;
  std::string to;
  std::string spelling;  ///< With its quotes or angle brackets.
  Offset offset = 0;
  bool isSystem = false;  ///< Of the included file.
};

struct UnitFacts {
  std::string file;
  std::vector<Dependency> dependencies;  ///< The cache keeps them apart.
  std::vector<Inclusion> inclusions;     ///< Only from a thorough parse.
  std::vector<Problem> errors;
  std::vector<Symbol> symbols;  ///< Sorted by id.
  std::vector<ClassFacts> classes;
  std::vector<FunctionFacts> functions;
  std::vector<FileFacts> files;          ///< Those that the classes and functions were read from.
  std::vector<BodyFacts> bodies;         ///< Only from a parse that asks for them.
  std::vector<VariableFacts> variables;  ///< Likewise.
  std::vector<LayoutUse> layoutUses;     ///< Only from a thorough parse.
};

}  // namespace rehome
