// A function's literals, each with what its context does with it.
#include "index/clang/analysis/constancy.h"
#include "index/clang/analysis/type_nature.h"
#include "index/clang/readers/body_reader.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome::clang {
namespace {

/// False for a wide or raw string, one of several parts, and a user-defined literal.
bool isPlainLiteral(const Node& node, const Token& token, const SourceText& text) {
  if (spanOf(node.cursor) != token.span()) return false;
  if (node.is(CXCursor_CXXBoolLiteralExpr)) return true;
  if (token.kind == TokenKind::Quoted)
    return !isIdentifierCharacter(token.text.front()) &&
           !isIdentifierCharacter(token.text.back()) &&
           text.tokenBefore(token.offset).kind != TokenKind::Quoted;
  return token.kind == TokenKind::Number &&
         !nameOf(outermostOf(node).parent->cursor).starts_with("operator\"\"");
}

/// The last name of an expression: `c` of `a.b->c`, and `items_size` of `items.size()`.
std::string partnerNameOf(const Node& expression, int depth = 0) {
  constexpr int kLongestChain = 32;
  if (depth > kLongestChain) return "";
  const Node& node = essenceOf(expression);
  if (!isKind(node.cursor, {CXCursor_DeclRefExpr, CXCursor_MemberRefExpr, CXCursor_CallExpr})) {
    const bool wraps = isKind(node.cursor, {CXCursor_UnaryOperator, CXCursor_ArraySubscriptExpr,
                                            CXCursor_CXXStaticCastExpr, CXCursor_CStyleCastExpr});
    return wraps && node.operand() != nullptr ? partnerNameOf(*node.operand(), depth + 1) : "";
  }
  std::string name = nameOf(node.cursor);
  if (!node.is(CXCursor_CallExpr) || node.operand() == nullptr) return name;
  if (name.starts_with("operator")) return partnerNameOf(*node.operand(), depth + 1);
  const Node* object =
      node.operand()->is(CXCursor_MemberRefExpr) ? node.operand()->operand() : nullptr;
  return object != nullptr && isInSystemHeader(node.referenced())
             ? partnerNameOf(*object, depth + 1) + "_" + name
             : name;
}

LiteralRole roleOfOperator(std::string_view sign, bool isString) {
  if (isOneOf(sign, {"==", "!=", "<", ">", "<=", ">="})) return LiteralRole::Compared;
  if (sign == "=") return LiteralRole::Assigned;
  if (sign == "[]") return LiteralRole::Index;
  if (isString) return LiteralRole::Printed;
  return sign.find_first_of("<>&|^") != std::string_view::npos ? LiteralRole::Bits
                                                               : LiteralRole::Operand;
}

/// The variable that the expression's value ends in, or the function that returns it.
std::string destinationOf(const Node& expression) {
  for (const Node* outer = expression.parent; outer != nullptr; outer = outer->parent) {
    if (outer->is(CXCursor_VarDecl)) return nameOf(outer->cursor);
    if (assigns(*outer)) return partnerNameOf(*outer->children.front());
    if (outer->is(CXCursor_ReturnStmt)) {
      while (outer->parent != nullptr) outer = outer->parent;
      return nameOf(outer->cursor);
    }
    if (!outer->isExpression()) break;
  }
  return "";
}

/// The declared type of the parameter that takes the operand, and its name.
std::pair<CXType, std::string> parameterFor(const Node& call, const Node& operand) {
  const CXCursor callee = call.referenced();
  const int count = clang_Cursor_getNumArguments(call.cursor);
  const int skipped =
      int(callee.kind == CXCursor_CXXMethod && nameOf(callee).starts_with("operator") &&
          !call.children.front()->is(CXCursor_MemberRefExpr));
  for (int i = skipped; i < count; ++i) {
    if (spanOf(clang_Cursor_getArgument(call.cursor, i)) != spanOf(operand.cursor)) continue;
    const CXCursor parameter = clang_Cursor_getArgument(callee, i - skipped);
    return {canonicalTypeOf(parameter), nameOf(parameter)};
  }
  return {};
}

void readArgument(const Node& call, const Node& operand, Literal& literal) {
  const auto [type, name] = parameterFor(call, operand);
  const std::string callee = nameOf(call.cursor);
  const bool isDirect = literal.converted == literal.type &&
                        spanOf(operand.cursor) == literal.span &&
                        !withoutImplicit(operand).is(CXCursor_CallExpr);
  literal.isBound |= isDirect && isReferenceType(type);
  // An unresolved call may come to take an rvalue reference.
  literal.mustStay |= isDirect && !literal.isString() &&
                      (type.kind == CXType_RValueReference || !isFunction(call.referenced()));
  if (callee.starts_with("operator") && callee != "operator()") {
    literal.role = callee == "operator<<" ? LiteralRole::Printed
                                          : roleOfOperator(callee.substr(8), literal.isString());
    literal.partner = partnerNameOf(
        *(&operand == call.children.front() ? call.children.back() : call.children.front()));
    return;
  }
  literal.role = LiteralRole::Argument;
  literal.partner = isInSystemHeader(call.referenced()) ? "" : name;
  literal.purpose = callee;
}

/// True for the 7 of `auto&& r = c ? 7 : 8;`. With a name in its place, the reference would bind to
/// that variable and not to a temporary.
bool isBoundThroughOperator(const Node& literal) {
  const auto passesOn = [](const Node& operand) {
    const Node& user = *operand.parent;
    return &operand != user.children.front() &&
           (user.is(CXCursor_ConditionalOperator) ||
            clang_getCursorBinaryOperatorKind(user.cursor) == CXBinaryOperator_Comma);
  };
  const Node* operand = &outermostOf(literal);
  if (!passesOn(*operand)) return false;
  while (passesOn(*operand)) operand = &outermostOf(*operand->parent);
  const Node& user = *operand->parent;
  if (user.is(CXCursor_VarDecl)) return isReferenceType(user.type());
  return user.is(CXCursor_CallExpr) &&
         parameterFor(user, *operand).first.kind == CXType_RValueReference;
}

void readContext(const Node& node, Literal& literal) {
  const Node* operand = &outermostOf(node);
  while (operand->parent->isUnary(CXUnaryOperator_Minus) ||
         isImplicitConstruction(*operand->parent))
    operand = &outermostOf(*operand->parent);
  const Node& user = *operand->parent;
  literal.purpose = destinationOf(node);
  if (user.is(CXCursor_CallExpr)) return readArgument(user, *operand, literal);
  if (isKind(user.cursor, {CXCursor_BinaryOperator, CXCursor_CompoundAssignOperator})) {
    literal.role = roleOfOperator(
        take(clang_getBinaryOperatorKindSpelling(clang_getCursorBinaryOperatorKind(user.cursor))),
        literal.isString());
    literal.partner = partnerNameOf(*user.children[operand == user.children.front() ? 1 : 0]);
  } else if (user.is(CXCursor_VarDecl)) {
    const bool isValue = spanOf(initialValueOf(user.cursor)).contains(literal.span);
    const bool isConstant = isValue && clang_isConstQualifiedType(user.type()) != 0;
    literal.role = isConstant ? LiteralRole::Constant : LiteralRole::Assigned;
    literal.partner = nameOf(user.cursor) + (isValue ? "" : "_size");
    literal.mustStay |= isValue && (isArrayType(user.type()) || isReferenceType(user.type()));
  } else if (user.is(CXCursor_Constructor)) {
    const auto position = std::ranges::find(user.children, operand);
    literal.role = LiteralRole::Assigned;
    if (position != user.children.begin()) literal.partner = nameOf((*std::prev(position))->cursor);
  } else if (user.is(CXCursor_ReturnStmt)) {
    literal.role = LiteralRole::Assigned;
  } else if (user.is(CXCursor_ArraySubscriptExpr)) {
    literal.role = LiteralRole::Index;
  } else if (user.is(CXCursor_InitListExpr)) {
    literal.role = LiteralRole::Element;
    // Only a constant may be narrowed there, and the tree does not show the conversions.
    literal.needsConstant = true;
    literal.mustStay |= literal.isBound;
  } else if (user.is(CXCursor_ConditionalOperator)) {
    literal.isBound = true;  // With names for both, `c ? a : b` becomes an lvalue.
  } else {
    literal.mustStay |= isKind(user.cursor, {CXCursor_StaticAssert, CXCursor_AsmStmt}) ||
                        clang_isAttribute(user.cursor.kind) != 0 || user.is(CXCursor_ParmDecl);
  }
}

Literal describeLiteral(const Node& node, const Token& token, const SourceText& text) {
  const Node& outermost = outermostOf(node);
  const Node* converted = &node;
  while (converted != &outermost && isScalar(bareTypeOf(converted->parent->type())))
    converted = converted->parent;
  Literal literal{token.span(), builtInNameOf(node.type()), builtInNameOf(converted->type())};
  literal.isSize =
      hasSubstring(take(clang_getTypeSpelling(clang_getCursorType(converted->cursor))), "size_t") &&
      literal.converted.starts_with("unsigned");
  literal.needsConstant = needsConstant(node, text);
  literal.isBound = literal.isString() && converted == &node;
  literal.mustStay =
      literal.converted.empty() || (literal.converted == kStringType) != literal.isString();
  readContext(node, literal);
  literal.mustStay |= !literal.isString() && isBoundThroughOperator(node);
  literal.isFormat = literal.isString() && literal.role == LiteralRole::Argument &&
                     (token.text.find_first_of("%{") != std::string_view::npos ||
                      hasSubstring(toLower(literal.purpose), "printf") ||
                      isOneOf(literal.partner, {"format", "fmt"}));
  return literal;
}

}  // namespace

std::string builtInNameOf(CXType type) {
  type = bareTypeOf(type);
  if (type.kind >= CXType_Bool && type.kind <= CXType_LongDouble)
    return take(clang_getTypeSpelling(type));
  if (type.kind != CXType_Pointer && !isArrayType(type)) return "";
  const CXType element =
      type.kind == CXType_Pointer ? clang_getPointeeType(type) : clang_getArrayElementType(type);
  const bool isText = (element.kind == CXType_Char_S || element.kind == CXType_Char_U) &&
                      (type.kind != CXType_Pointer || clang_isConstQualifiedType(element) != 0);
  return isText ? std::string(kStringType) : "";
}

std::vector<Literal> readLiterals(const Tree& tree, const SourceText& text,
                                  std::span<const MacroUse> macros) {
  const Span extent = spanOf(tree.root().cursor);
  std::vector<Span> expansions;
  for (const MacroUse& macro : macros) {
    if (macro.span.end > extent.begin && macro.span.begin < extent.end)
      expansions.push_back(macro.span);
  }
  std::vector<Literal> literals;
  for (const Node& node : tree.nodes()) {
    if (!isKind(node.cursor,
                {CXCursor_IntegerLiteral, CXCursor_FloatingLiteral, CXCursor_StringLiteral,
                 CXCursor_CharacterLiteral, CXCursor_CXXBoolLiteralExpr}))
      continue;
    const Token& token = text.tokenAt(positionOf(node.cursor).offset);
    if (extent.contains(token.offset) && isPlainLiteral(node, token, text) &&
        !anyOf(expansions, [&](Span macro) { return macro.contains(token.offset); }))
      literals.push_back(describeLiteral(node, token, text));
  }
  std::ranges::stable_sort(literals, {}, &Literal::span);
  const auto repeats = std::ranges::unique(literals, {}, &Literal::span);
  literals.erase(repeats.begin(), repeats.end());
  return literals;
}

}  // namespace rehome::clang
