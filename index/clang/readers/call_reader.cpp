#include "index/clang/readers/call_reader.h"

#include "index/clang/analysis/contents.h"
#include "index/clang/analysis/type_nature.h"
#include "index/syntax/lists.h"
#include "index/syntax/token_roles.h"
#include "index/syntax/written_name.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome::clang {
namespace {

Form formOf(const Node& node) {
  switch (node.cursor.kind) {
    case CXCursor_CXXThisExpr: return Form::This;
    case CXCursor_UnaryOperator:
      if (node.isUnary(CXUnaryOperator_Deref)) return Form::Dereference;
      if (node.isUnary(CXUnaryOperator_AddrOf)) return Form::AddressOf;
      return node.isUnary(CXUnaryOperator_PostInc) || node.isUnary(CXUnaryOperator_PostDec)
                 ? Form::Postfix
                 : Form::Unary;
    case CXCursor_CStyleCastExpr: return Form::Unary;
    case CXCursor_CallExpr: {
      const std::string callee = nameOf(node.cursor);
      const bool isOperator =
          callee.starts_with("operator") && node.children.size() >= 2 &&
          withoutImplicit(*node.children[0]).referenced().kind != node.referenced().kind;
      if (!isOperator || isOneOf(callee, {"operator()", "operator[]", "operator->"}))
        return Form::Postfix;
      if (node.children.size() > 2) return Form::Loose;
      return callee == "operator*" ? Form::Dereference : Form::Unary;
    }
    case CXCursor_DeclRefExpr:
    case CXCursor_MemberRefExpr:
    case CXCursor_ParenExpr:
    case CXCursor_ArraySubscriptExpr:
    case CXCursor_CXXFunctionalCastExpr:
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXDynamicCastExpr:
    case CXCursor_CXXConstCastExpr:
    case CXCursor_CXXReinterpretCastExpr: return Form::Postfix;
    default: return Form::Loose;
  }
}

bool isTemporary(const Node& value) {
  if (value.type().kind != CXType_Record) return false;
  if (value.is(CXCursor_CXXFunctionalCastExpr)) return true;
  return value.is(CXCursor_CallExpr) &&
         clang_getCanonicalType(clang_getCursorResultType(value.referenced())).kind !=
             CXType_LValueReference;
}

bool isNonNull(const Node& pointer) {
  return pointer.is(CXCursor_CXXThisExpr) || pointer.is(CXCursor_CXXNewExpr) ||
         pointer.isUnary(CXUnaryOperator_AddrOf) || pointer.type().kind == CXType_ConstantArray;
}

CXType bare(CXType type) {
  // libclang crashes on the type of a parameter that a constructor does not have.
  if (type.kind == CXType_Invalid) return type;
  return clang_getUnqualifiedType(clang_getCanonicalType(clang_getNonReferenceType(type)));
}

/// Skips the copy that initialises a by-value parameter.
const Node& writtenValueOf(const Node& argument) {
  const Node& value = withoutImplicit(argument);
  const bool copies = isImplicitConstruction(value) && &essenceOf(value) != &value;
  return copies ? writtenValueOf(*value.children[0]) : value;
}

Conversion conversionOf(const Node& value, const Token& first) {
  if (first == "{") {
    // Braces around an object of the class bind a reference to it, where T{object} would copy.
    const bool wrapsObject =
        value.children.size() == 1 &&
        clang_equalTypes(bare(essenceOf(*value.children[0]).type()), bare(value.type())) != 0;
    return wrapsObject ? Conversion::Other : Conversion::Braced;
  }
  if (isImplicitConstruction(value)) {
    const CXType taken = clang_getArgType(clang_getCursorType(value.referenced()), 0);
    const Node& given = withoutImplicit(*value.children[0]);
    const bool decays =
        given.is(CXCursor_StringLiteral) &&
        clang_getPointeeType(bare(taken)).kind == clang_getArrayElementType(given.type()).kind;
    const bool exact = decays || clang_equalTypes(bare(taken), bare(given.type())) != 0;
    return exact ? Conversion::ExactConstructor : Conversion::Constructor;
  }
  const bool converted =
      value.is(CXCursor_CallExpr) && value.referenced().kind == CXCursor_ConversionFunction;
  return converted ? Conversion::Other : Conversion::None;
}

TypeMatch matchOf(CXType given, CXType taken, SymbolTable& symbols) {
  given = bare(given);
  taken = bare(taken);
  if (clang_equalTypes(given, taken) != 0) return TypeMatch::Same;
  if (taken.kind == CXType_Pointer && (given.kind == CXType_Pointer || isArrayType(given))) {
    const CXType pointee =
        isArrayType(given) ? clang_getArrayElementType(given) : clang_getPointeeType(given);
    if (clang_equalTypes(bare(pointee), bare(clang_getPointeeType(taken))) != 0)
      return TypeMatch::Decays;
  }
  const bool areClasses =
      given.kind == taken.kind && symbols.classOf(given) != 0 && symbols.classOf(taken) != 0;
  return areClasses ? TypeMatch::Derived : TypeMatch::Other;
}

bool isMereValue(const Node& node, const SourceText& text) {
  switch (node.cursor.kind) {
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_CXXNullPtrLiteralExpr:
    case CXCursor_CXXThisExpr:
    case CXCursor_CXXNewExpr:
    case CXCursor_UnaryExpr:
    case CXCursor_InitListExpr: return true;
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
    case CXCursor_CXXReinterpretCastExpr: {
      // libclang does not say whether the type is a reference, so the text must.
      const Node& operand = *node.children.back();
      return !contains(text.tokensIn({spanOf(node.cursor).begin, spanOf(operand.cursor).begin}),
                       "&") &&
             !anyOf(node.children, [](const Node* one) {
               return one->is(CXCursor_TypeRef) && isReferenceType(one->type());
             });
    }
    case CXCursor_DeclRefExpr: return node.referenced().kind == CXCursor_EnumConstantDecl;
    case CXCursor_UnaryOperator:
      return !node.isUnary(CXUnaryOperator_Deref) && !node.isUnary(CXUnaryOperator_PreInc) &&
             !node.isUnary(CXUnaryOperator_PreDec);
    case CXCursor_BinaryOperator: {
      const auto kind = clang_getCursorBinaryOperatorKind(node.cursor);
      return kind >= CXBinaryOperator_Mul && kind <= CXBinaryOperator_LOr;
    }
    case CXCursor_ConditionalOperator:
      return isMereValue(essenceOf(*node.children[1]), text) ||
             isMereValue(essenceOf(*node.children.back()), text);
    case CXCursor_CallExpr:
      return isFunction(node.referenced()) &&
             !isReferenceType(clang_getCanonicalType(clang_getCursorResultType(node.referenced())));
    default: return false;
  }
}

/// True if the callee is known to take no value of that type by reference.
bool bindsNoReferenceTo(CXType type, const Node& call) {
  const CXType callee = canonicalTypeOf(call.referenced());
  for (int i = 0; i < clang_getNumArgTypes(callee); ++i) {
    const CXType taken = clang_getArgType(callee, unsigned(i));
    if (isReferenceType(taken) && clang_equalTypes(bare(taken), bare(type)) != 0) return false;
  }
  return isFunction(call.referenced());
}

bool isOnlyRead(const Node& call) {
  const Node& value = outermostOf(call);
  const Node& user = *value.parent;
  const bool isScalarResult = isScalar(call.type());
  switch (user.cursor.kind) {
    case CXCursor_VarDecl:
      return !isReferenceType(user.type()) &&
             !hasSubstring(take(clang_getCursorPrettyPrinted(user.cursor, nullptr)), "decltype");
    case CXCursor_BinaryOperator:
      return isScalarResult &&
             clang_getCursorBinaryOperatorKind(user.cursor) != CXBinaryOperator_Comma;
    case CXCursor_ConditionalOperator: return user.children.front() == &value;
    case CXCursor_CallExpr: return isScalarResult && bindsNoReferenceTo(call.type(), user);
    case CXCursor_ReturnStmt:
    case CXCursor_CompoundAssignOperator:
    case CXCursor_UnaryOperator:
    case CXCursor_ArraySubscriptExpr:
    case CXCursor_MemberRefExpr:
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
    case CXCursor_IfStmt:
    case CXCursor_WhileStmt:
    case CXCursor_ForStmt:
    case CXCursor_SwitchStmt: return isScalarResult;
    default: return false;
  }
}

/// `result` is the object that the whole expression gives, which does not count.
bool makesLoudTemporary(const Node& node, const Node& result, Effects& effects) {
  const auto isLoud = [&](CXType type) {
    return type.kind == CXType_Record && !isInert(type, effects);
  };
  const bool makes = node.is(CXCursor_InitListExpr) || isTemporary(node);
  const bool isResult = spanOf(node.cursor) == spanOf(result.cursor);
  if (makes && !isResult && isLoud(node.type())) return true;
  // A default argument has no text, and libclang does not look into it.
  for (int i = 0; node.is(CXCursor_CallExpr) && i < clang_Cursor_getNumArguments(node.cursor);
       ++i) {
    const CXCursor argument = clang_Cursor_getArgument(node.cursor, unsigned(i));
    if (spanOf(argument).empty() && isLoud(bare(clang_getCursorType(argument)))) return true;
  }
  return anyOf(node.children,
               [&](const Node* child) { return makesLoudTemporary(*child, result, effects); });
}

bool isDependent(CXType type) {
  return type.kind == CXType_Unexposed || type.kind == CXType_Dependent;
}

}  // namespace

Operand readOperand(const Node& node, Span span, const SourceText& text, SymbolTable& symbols) {
  const Node& value = writtenValueOf(node);
  Operand operand{.span = span,
                  .form = formOf(value),
                  .conversion = conversionOf(value, text.tokenAt(span.begin)),
                  .effect = symbols.effects().ofExpression(node),
                  .isNonNull = isNonNull(essenceOf(value)),
                  .isTemporary = isTemporary(essenceOf(value)),
                  .classId = symbols.classOf(value.type().kind == CXType_ConstantArray
                                                 ? clang_getArrayElementType(value.type())
                                                 : value.type())};
  operand.match = operand.conversion == Conversion::None
                      ? matchOf(essenceOf(value).type(), node.type(), symbols)
                      : TypeMatch::Other;
  operand.mayNameObject = !isMereValue(essenceOf(value), text);
  operand.isDependent = isDependent(value.type());
  operand.makesLoudTemporary = makesLoudTemporary(node, essenceOf(value), symbols.effects());
  operand.writesLocals = operand.effect == Effect::Writes && Effects::writesLocals(node);
  if (operand.form == Form::Dereference || operand.form == Form::AddressOf) {
    const Form inner = formOf(withoutImplicit(*value.children.back()));
    operand.innerIsPostfix = inner == Form::Postfix || inner == Form::This;
    // The operator may come from a macro.
    if (!isOneOf(text.tokenAt(span.begin).text, {"*", "&"})) operand.form = Form::Loose;
  }
  return operand;
}

namespace {

bool isBalanced(std::span<const Token> tokens) {
  int depth = 0;
  for (const Token& token : tokens) {
    depth += int(isOneOf(token.text, {"(", "[", "{"})) - int(isOneOf(token.text, {")", "]", "}"}));
    if (depth < 0 || token.inDirective) return false;
  }
  return depth == 0 && !tokens.empty();
}

bool readReceiver(const Node& name, const Use& use, const SourceText& text, SymbolTable& symbols,
                  Call& call) {
  const Node* object = name.is(CXCursor_MemberRefExpr) ? name.operand() : nullptr;
  if (object == nullptr) return true;
  const auto access = writtenNameAtOffset(text, use.name.begin).access;
  if (!access) return false;
  const Token& dot = text[*access];
  call.isArrow = dot == "->";
  call.whole.begin = spanOf(object->cursor).begin;
  const Span span{call.whole.begin, text.tokenBefore(dot.offset).end()};
  call.receiver = readOperand(*object, span, text, symbols);
  return !span.empty() && isBalanced(text.tokensIn(span));
}

/// Splits at the last comma before each argument's start, as a comma may also be a template's.
bool readArguments(const Node& node, std::size_t open, const SourceText& text, SymbolTable& symbols,
                   Call& call) {
  const std::size_t close = text.partner(open);
  const TokenView tokens(text);
  if (hasDirectiveBetweenItems(tokens, tokens.inside(open))) return false;
  const auto separators = separatorsIn(tokens, tokens.inside(open), ListOf::Expressions);
  std::vector<const Node*> written;
  for (const Node* child : std::span(node.children).subspan(1)) {
    if (!spanOf(child->cursor).empty() || positionOf(child->cursor).inMacroBody)
      written.push_back(child);
  }
  std::size_t before = open;
  for (std::size_t i = 0; i < written.size(); ++i) {
    std::size_t after = i + 1 < written.size() ? before : close;
    for (const std::size_t comma : separators) {
      if (after != close && text[comma].offset < spanOf(written[i + 1]->cursor).begin)
        after = comma;
    }
    const TokenRange argument{before + 1, after};
    if (argument.empty() || written[i]->is(CXCursor_PackExpansionExpr)) return false;
    call.arguments.push_back(readOperand(*written[i], tokens.spanOf(argument), text, symbols));
    before = after;
  }
  return true;
}

}  // namespace

const Node* callOf(const Node& name) {
  const Node& callee = outermostOf(name);
  const Node* call = callee.parent;
  return call != nullptr && call->is(CXCursor_CallExpr) && call->children[0] == &callee &&
                 call->referenced().kind != CXCursor_Constructor
             ? call
             : nullptr;
}

bool isPassedOn(const Node& name) {
  const Node& value = outermostOf(name);
  const Node* call = value.parent;
  if (call == nullptr || !call->is(CXCursor_CallExpr) || call->children[0] == &value) return false;
  const CXCursor callee = call->referenced();
  const bool deduces = kindOf(patternOf(callee)) != patternOf(callee).kind;
  return isFunction(callee) && !deduces && !nameOf(callee).starts_with("operator") &&
         clang_isFunctionTypeVariadic(clang_getCursorType(callee)) == 0 &&
         clang_equalTypes(bare(value.type()), bare(name.type())) != 0;
}

Call readCall(const Node& name, const Use& use, const SourceText& text, SymbolTable& symbols) {
  Call call{.whole = {use.begin, use.name.end}};
  std::size_t open = text.indexAt(use.name.end);
  if (text[open] == "<") open = text.partner(open) + 1;
  call.isIrregular =
      use.traits.inMacroBody || text[open] != "(" || text.partner(open) == SourceText::kNone;
  if (call.isIrregular) return call;
  call.open = text[open].offset;
  call.isResultRead = isOnlyRead(*callOf(name));
  call.whole.end = text[text.partner(open)].end();
  call.isIrregular = !readReceiver(name, use, text, symbols, call) ||
                     !readArguments(*callOf(name), open, text, symbols, call);
  for (auto i = int(call.arguments.size()); i < clang_Cursor_getNumArguments(name.referenced());
       ++i) {
    const Tree parameter(clang_Cursor_getArgument(name.referenced(), i));
    call.effectOfDefaults =
        std::max(call.effectOfDefaults, symbols.effects().ofExpression(parameter.root()));
  }
  return call;
}

}  // namespace rehome::clang
