#include "index/clang/readers/body_reader.h"

#include <set>
#include <utility>

#include "index/clang/analysis/type_nature.h"
#include "index/syntax/token_roles.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome::clang {
namespace {

bool isLoopNode(const Node& node) {
  return isKind(node.cursor,
                {CXCursor_ForStmt, CXCursor_CXXForRangeStmt, CXCursor_WhileStmt, CXCursor_DoStmt});
}

bool isLabelNode(const Node& node) {
  return isKind(node.cursor, {CXCursor_CaseStmt, CXCursor_DefaultStmt, CXCursor_LabelStmt});
}

bool isFrameNode(const Node& node) {
  return node.is(CXCursor_LambdaExpr) || isFunction(node.cursor);
}

template <class Predicate>
const Node* ancestorOf(const Node& node, Predicate predicate) {
  const Node* outer = node.parent;
  while (outer != nullptr && !predicate(*outer)) outer = outer->parent;
  return outer;
}

const Node* targetOfBreak(const Node& node) {
  return ancestorOf(
      node, [](const Node& outer) { return isLoopNode(outer) || outer.is(CXCursor_SwitchStmt); });
}

template <class Predicate>
bool holdsNode(const Node& root, Predicate predicate) {
  for (std::vector pending{&root}; !pending.empty();) {
    const Node* node = pending.back();
    pending.pop_back();
    if (predicate(*node)) return true;
    append(pending, node->children);
  }
  return false;
}

StatementKind statementKindOf(const Node& node) {
  if (node.isExpression()) return StatementKind::Expression;
  if (node.is(CXCursor_DeclStmt)) return StatementKind::Declaration;
  if (node.is(CXCursor_NullStmt)) return StatementKind::Empty;
  return isKind(node.cursor,
                {CXCursor_ReturnStmt, CXCursor_BreakStmt, CXCursor_ContinueStmt, CXCursor_GotoStmt})
             ? StatementKind::Jump
             : StatementKind::Compound;
}

class StatementReader {
 public:
  StatementReader(const Tree& tree, const SourceText& text, std::span<const MacroUse> macros,
                  TypeSpeller& speller, BodyFacts& body)
      : tree_(tree), text_(text), speller_(speller), body_(body) {
    const Span extent = spanOf(tree.root().cursor);
    for (const MacroUse& macro : macros) {
      const bool isNested = !macros_.empty() && macros_.back().contains(macro.span);
      if (macro.span.end > extent.begin && macro.span.begin < extent.end && !isNested)
        macros_.push_back(macro.span);
    }
  }

  void read() {
    for (const Node& node : tree_.nodes()) {
      if (node.is(CXCursor_CompoundStmt) || isUnbracedBranch(node)) readBlock(node);
      if (isLoopNode(node) || node.is(CXCursor_LambdaExpr))
        body_.repeated.push_back(extentOf(node));
      if (node.is(CXCursor_CXXTryStmt)) body_.tried.push_back(extentOf(*node.children.front()));
      if (clang_isStatement(node.cursor.kind) != 0) readJump(node);
    }
    for (Block& block : body_.blocks) {
      for (Statement& statement : block.statements) statement.size = sizeOf(statement);
    }
  }

 private:
  const Span* macroAt(Offset offset) const {
    const auto next = std::ranges::upper_bound(macros_, offset, {}, &Span::end);
    return next != macros_.end() && next->contains(offset) ? &*next : nullptr;
  }

  Span extentOf(const Node& node) const {
    Span span = spanOf(node.cursor);
    if (const Span* first = macroAt(span.begin))
      span = {first->begin, std::max(span.end, first->end)};
    if (const Span* last = macroAt(span.end - 1)) span.end = last->end;
    return span;
  }

  Span statementSpanOf(const Node& node) const {
    Span span = extentOf(node);
    const Token& next = text_.tokenAt(span.end);
    const bool endsInBlock = text_.tokenBefore(span.end) == "}" && !node.isExpression() &&
                             statementKindOf(node) == StatementKind::Compound &&
                             next.offset != span.end;
    if (next == ";" && text_.tokenBefore(span.end) != ";" && !endsInBlock) span.end = next.end();
    return span;
  }

  bool isUnbracedBranch(const Node& node) const {
    if (node.parent == nullptr || node.is(CXCursor_CompoundStmt)) return false;
    const Node& outer = *node.parent;
    if (outer.is(CXCursor_DoStmt)) return &node == outer.children.front();
    if (isLoopNode(outer)) return &node == outer.children.back();
    if (!outer.is(CXCursor_IfStmt) || &node == outer.children.front()) return false;
    const Token& before = text_.tokenBefore(extentOf(node).begin);
    return before == ")" || (before == "else" && !node.is(CXCursor_IfStmt));
  }

  void readBlock(const Node& node) {
    const bool isBraced = node.is(CXCursor_CompoundStmt);
    const Span span = isBraced ? spanOf(node.cursor) : statementSpanOf(node);
    const Node* frame = ancestorOf(node, isFrameNode);
    const Span* macro = macroAt(span.begin);
    const bool isInMacro =
        macro != nullptr && (isBraced || macro->contains(spanOf(node.parent->cursor).begin));
    if (isInMacro || frame == nullptr || node.parent->is(CXCursor_StmtExpr) ||
        ancestorOf(node, [](const Node& outer) { return isClass(outer.cursor); }) != nullptr)
      return;
    Block block{span, {}, frameOf(*frame), isBraced, isLoopNode(*node.parent)};
    for (const Node* child : isBraced ? node.children : std::vector{&node})
      addStatement(*child, block);
    body_.blocks.push_back(std::move(block));
  }

  void addStatement(const Node& labelled, Block& block) {
    const Node* node = &labelled;
    for (; isLabelNode(*node) && !node->children.empty(); node = node->children.back()) {
      const Offset end = text_.tokenBefore(extentOf(*node->children.back()).begin).end();
      addMerging({{extentOf(*node).begin, end}, StatementKind::Label, 0}, block);
    }
    addMerging({statementSpanOf(*node), statementKindOf(*node), 1, fallsThrough(*node)}, block);
  }

  /// One macro may make several statements, and its semicolon an empty one.
  void addMerging(const Statement& statement, Block& block) {
    if (block.statements.empty() || statement.span.begin >= block.statements.back().span.end) {
      block.statements.push_back(statement);
      if (statement.size > 0) starts_.insert(statement.span.begin);
      return;
    }
    Statement& last = block.statements.back();
    last.span.end = std::max(last.span.end, statement.span.end);
    last.fallsThrough &= statement.fallsThrough;
  }

  std::uint32_t sizeOf(const Statement& statement) const {
    if (statement.kind == StatementKind::Empty) return 0;
    return std::uint32_t(std::distance(starts_.lower_bound(statement.span.begin),
                                       starts_.lower_bound(statement.span.end)));
  }

  bool fallsThrough(const Node& statement, int depth = 0) const {
    constexpr int kDeepestStatement = 1000;
    if (depth > kDeepestStatement) return true;
    const auto reachesEnd = [&](const Node* part) { return fallsThrough(*part, depth + 1); };
    const Node& node = withoutImplicit(statement);
    const auto& children = node.children;
    const auto isLeft = [&] {
      return holdsNode(node, [&](const Node& one) {
        return one.is(CXCursor_BreakStmt) && targetOfBreak(one) == &node;
      });
    };
    const std::size_t first = text_.indexAt(spanOf(node.cursor).begin);
    if (isLabelNode(node) || node.is(CXCursor_CompoundStmt))
      return children.empty() || reachesEnd(children.back());
    switch (node.cursor.kind) {
      case CXCursor_CXXThrowExpr: return false;
      case CXCursor_CallExpr:
        return !isInSystemHeader(node.referenced()) ||
               !isOneOf(nameOf(node.cursor),
                        {"abort", "exit", "_Exit", "terminate", "unreachable"});
      case CXCursor_IfStmt:
        return children.size() < 3 ||
               text_.tokenBefore(extentOf(*children.back()).begin) != "else" ||
               reachesEnd(children.back()) || reachesEnd(children[children.size() - 2]);
      case CXCursor_CXXTryStmt: return anyOf(children, reachesEnd);
      case CXCursor_CXXCatchStmt: return reachesEnd(children.back());
      case CXCursor_SwitchStmt:
        return isLeft() || reachesEnd(children.back()) || !holdsNode(node, [&](const Node& one) {
                 return one.is(CXCursor_DefaultStmt) && targetOfBreak(one) == &node;
               });
      case CXCursor_ForStmt: return children.size() > 1 || isLeft();
      case CXCursor_WhileStmt: return !isEndlessWhileAt(text_, first) || isLeft();
      default: return statementKindOf(node) != StatementKind::Jump;
    }
  }

  std::uint32_t frameOf(const Node& node) {
    const auto [entry, isNew] = frames_.try_emplace(&node, body_.frames.size());
    if (!isNew) return entry->second;
    const Node* statements = node.parent == nullptr ? tree_.body() : node.children.back();
    CXType result = clang_getCursorResultType(node.cursor);
    CXCursor origin = node.cursor;
    Frame frame{extentOf(*statements), {.text = "void"}};
    if (node.is(CXCursor_LambdaExpr)) {
      // libclang does not show a lambda's call operator, but each value is converted to its result.
      holdsNode(node, [&](const Node& one) {
        const bool tells = one.is(CXCursor_ReturnStmt) && one.operand() != nullptr &&
                           ancestorOf(one, isFrameNode) == &node;
        if (tells) origin = one.operand()->cursor;
        return tells;
      });
      result = clang_isExpression(origin.kind) != 0 && origin.kind != CXCursor_LambdaExpr
                   ? clang_getCursorType(origin)
                   : CXType();
      const auto head = text_.tokensIn({spanOf(node.cursor).begin, frame.body.begin});
      frame.returnsReference = !head.empty() && head.back() == "&";
      if (contains(head, "decltype") || (!head.empty() && head.back() == "&&")) {
        frame.result = {};
        result = {};
      }
    }
    const CXType canonical = clang_getCanonicalType(result);
    if (result.kind != CXType_Invalid && canonical.kind != CXType_Void)
      frame.result = speller_.describe(result, origin);
    frame.returnsReference |= isReferenceType(canonical);
    frame.returnsRvalueReference = canonical.kind == CXType_RValueReference;
    body_.frames.push_back(std::move(frame));
    return entry->second;
  }

  void readJump(const Node& node) {
    Jump jump{.span = statementSpanOf(node),
              .isFromMacro = macroAt(spanOf(node.cursor).begin) != nullptr,
              .isBraced = node.parent->is(CXCursor_CompoundStmt)};
    const Node* target = nullptr;
    switch (node.cursor.kind) {
      case CXCursor_ReturnStmt:
        target = ancestorOf(node, isFrameNode);
        if (target != nullptr)
          target = target->parent == nullptr ? tree_.body() : target->children.back();
        if (node.operand() != nullptr) readValue(*node.operand(), jump);
        break;
      case CXCursor_BreakStmt:
        jump.kind = JumpKind::Break;
        target = targetOfBreak(node);
        break;
      case CXCursor_ContinueStmt:
        jump.kind = JumpKind::Continue;
        target = ancestorOf(node, isLoopNode);
        break;
      case CXCursor_CaseStmt:
      case CXCursor_DefaultStmt:
        jump.kind = JumpKind::Case;
        target = ancestorOf(node, [](const Node& outer) { return outer.is(CXCursor_SwitchStmt); });
        break;
      case CXCursor_GotoStmt: jump.target = positionOf(node.referenced()).offset; [[fallthrough]];
      case CXCursor_IndirectGotoStmt: jump.kind = JumpKind::Goto; break;
      default: return;
    }
    if (target != nullptr) jump.target = extentOf(*target).begin;
    body_.jumps.push_back(jump);
  }

  void readValue(const Node& value, Jump& jump) const {
    jump.value = {text_[text_.indexAt(jump.span.begin) + 1].offset,
                  text_.tokenBefore(jump.span.end - 1).end()};
    if (jump.isFromMacro) jump.value = jump.span;
    const Node* inner = &essenceOf(value);
    while (inner->operand() != nullptr &&
           (isImplicitConstruction(*inner) ||
            (inner->is(CXCursor_CallExpr) &&
             spanOf(inner->operand()->cursor) == spanOf(inner->cursor))))
      inner = &essenceOf(*inner->operand());
    const CXType from = bareTypeOf(inner->type());
    const CXType to = bareTypeOf(value.type());
    const auto isNumber = [](CXType type) {
      return type.kind >= CXType_Bool && type.kind <= CXType_LongDouble;
    };
    jump.isConverted =
        text_.tokenAt(jump.value.begin) == "{" ||
        (clang_equalTypes(from, to) == 0 && !(isNumber(from) && isNumber(to)) &&
         !(to.kind == CXType_Pointer &&
           (from.kind == CXType_Pointer || from.kind == CXType_NullPtr || isArrayType(from))));
    jump.isLiteral = text_.slice(jump.value) == "*this" && !body_.frames.empty() &&
                     body_.frames.front().returnsReference;
    jump.isLiteral |=
        isScalar(to) && !holdsNode(value, [](const Node& one) {
          return isKind(one.cursor, {CXCursor_CallExpr, CXCursor_MemberRefExpr,
                                     CXCursor_CXXThisExpr, CXCursor_CXXNewExpr, CXCursor_TypeRef})
                     ? !one.is(CXCursor_TypeRef) || isLocal(one.referenced())
                     : one.is(CXCursor_DeclRefExpr) &&
                           (one.referenced().kind != CXCursor_EnumConstantDecl ||
                            isLocal(one.referenced()));
        });
  }

  const Tree& tree_;
  const SourceText& text_;
  TypeSpeller& speller_;
  BodyFacts& body_;
  std::vector<Span> macros_;  ///< The outermost ones.
  std::set<Offset> starts_;
  std::map<const Node*, std::uint32_t> frames_;
};

}  // namespace

const std::vector<CXType>& InstantiatedTypes::of(CXCursor variable) {
  if (!std::exchange(isRead_, true)) {
    IndexerCallbacks callbacks{};
    callbacks.indexEntityReference = [](CXClientData self, const CXIdxEntityRefInfo* reference) {
      const CXIdxEntityInfo* entity = reference->referencedEntity;
      if (entity == nullptr || entity->cursor.kind != CXCursor_VarDecl) return;
      const Position where = positionOf(entity->cursor);
      static_cast<InstantiatedTypes*>(self)->types_[{where.file, where.offset}].push_back(
          canonicalTypeOf(entity->cursor));
    };
    const std::unique_ptr<void, decltype(&clang_IndexAction_dispose)> action(
        clang_IndexAction_create(unit_.index()), clang_IndexAction_dispose);
    clang_indexTranslationUnit(
        action.get(), this, &callbacks, sizeof callbacks,
        CXIndexOpt_IndexFunctionLocalSymbols | CXIndexOpt_IndexImplicitTemplateInstantiations,
        unit_.get());
  }
  const Position where = positionOf(variable);
  return types_[{where.file, where.offset}];
}

std::optional<BodyFacts> readBody(CXCursor declaration, std::span<const MacroUse> macros,
                                  BodyContext& context) {
  const Tree tree(declaration);
  if (!anyOf(tree.nodes(), [](const Node& node) { return node.is(CXCursor_CompoundStmt); }))
    return std::nullopt;
  const Position name = positionOf(declaration);
  BodyFacts body{context.unit.pathOf(name.file), name.offset};
  TypeSpeller speller(tree, context.symbols);
  StatementReader(tree, context.unit.textOf(name.file), macros, speller, body).read();
  if (body.blocks.empty()) return std::nullopt;
  for (const Span skipped : context.skippedIn(name.file)) {
    if (spanOf(declaration).contains(skipped.begin)) body.inactive.push_back(skipped);
  }
  readLocals(tree, speller, context, body);
  body.literals = readLiterals(tree, context.unit.textOf(name.file), macros);
  return body;
}

}  // namespace rehome::clang
