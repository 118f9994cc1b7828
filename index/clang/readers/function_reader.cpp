#include "index/clang/readers/function_reader.h"

#include "index/clang/analysis/contents.h"
#include "index/clang/analysis/hidden_writes.h"
#include "index/clang/analysis/shape.h"
#include "index/clang/analysis/type_nature.h"
#include "index/clang/readers/call_reader.h"
#include "index/syntax/declarations.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome::clang {
namespace {

/// True for a move constructor that is known to touch only the two objects.
bool movesQuietly(CXCursor member) {
  if (clang_CXXConstructor_isMoveConstructor(member) == 0) return false;
  const CXCursor definition = clang_getCursorDefinition(member);
  if (isNull(definition)) return clang_CXXMethod_isDefaulted(member) != 0;
  return !anyOf(Tree(definition).nodes(), [](const Node& node) {
    return node.is(CXCursor_DeclRefExpr) && !isLocal(node.referenced()) &&
           !isOneOf(nameOf(node.cursor), {"move", "swap", "exchange", "operator="});
  });
}

bool showsCopies(CXType type, Effects& effects) {
  const bool isMovable = clang_isConstQualifiedType(type) == 0;
  const auto shows = [&](CXCursor member) {
    const bool isSpecial = kindOf(member) == CXCursor_Destructor ||
                           clang_CXXConstructor_isCopyConstructor(member) != 0 ||
                           clang_CXXConstructor_isMoveConstructor(member) != 0;
    return isSpecial && clang_CXXMethod_isDefaulted(member) == 0 &&
           clang_CXXMethod_isDeleted(member) == 0 &&
           !(isMovable && anyOf(childrenOf(clang_getCursorSemanticParent(member)), movesQuietly));
  };
  // One more copy of a shared owner shows in its count.
  return type.kind == CXType_Record &&
         (anyMemberOfParts(type, shows) || (!isMovable && !endsQuietly(type, effects)));
}

bool isReference(const Node& node) {
  return isKind(node.cursor,
                {CXCursor_DeclRefExpr, CXCursor_MemberRefExpr, CXCursor_MemberRef, CXCursor_TypeRef,
                 CXCursor_TemplateRef, CXCursor_NamespaceRef, CXCursor_VariableRef});
}

/// In a local class, `this` is another object.
bool isInLocalClass(const Node& node) {
  for (const Node* outer = node.parent; outer != nullptr; outer = outer->parent) {
    if (isClass(outer->cursor)) return true;
  }
  return false;
}

bool isFoundByArguments(const Node& call, CXCursor callee) {
  const std::string home = scopeName(clang_getCursorSemanticParent(callee));
  return anyOf(std::span(call.children).subspan(1), [&](const Node* argument) {
    CXType type = withoutImplicit(*argument).type();
    if (type.kind == CXType_Pointer) type = clang_getPointeeType(type);
    CXCursor scope = clang_getTypeDeclaration(type);
    if (isNull(scope)) return false;
    while (isClass(scope) || scope.kind == CXCursor_EnumDecl)
      scope = clang_getCursorSemanticParent(scope);
    return scopeName(scope) == home;
  });
}

class FunctionReader {
 public:
  FunctionReader(CXCursor declaration, std::span<const Span> writable, BodyContext& context,
                 std::vector<Offset>& resolved)
      : tree_(declaration),
        name_(positionOf(declaration)),
        text_(context.unit.textOf(name_.file)),
        symbols_(context.symbols),
        writable_(writable),
        resolved_(resolved) {
    facts_.file = context.unit.pathOf(name_.file);
    facts_.placeDefaults = readPlaceDefaults(tree_, context);
  }

  FunctionFacts read() && {
    readHead(tree_.root().cursor);
    for (const Node& node : tree_.nodes()) visit(node);
    readParametersInConditions();
    for (Use& use : facts_.uses) {
      use.traits.isConditional |= use.name.begin >= firstExit_;
      use.traits.followsDoubtfulCall =
          use.name.begin >= doubtfulCallEnd_ || awaitingCall_.contains(use.name.begin);
    }
    sortUnique(facts_.locals);
    sortUnique(facts_.overwrites);
    return std::move(facts_);
  }

 private:
  void readHead(CXCursor declaration) {
    const CXCursor parent = clang_getCursorSemanticParent(declaration);
    facts_.symbol = symbols_.idOf(declaration);
    facts_.owner = isClass(parent) ? symbols_.idOf(parent) : 0;
    facts_.extent = spanOf(declaration);
    facts_.nameOffset = name_.offset;
    facts_.line = name_.line;
    facts_.traits.isFromMacro = name_.inMacroBody;
    if (!isFunction(declaration)) return;
    facts_.traits.isInline = clang_Cursor_isFunctionInlined(declaration) != 0;
    facts_.traits.isVariadic = clang_isFunctionTypeVariadic(clang_getCursorType(declaration)) != 0;
    facts_.traits.isSpecialisation = !isNull(clang_getSpecializedCursorTemplate(declaration));
    for (const Node* child : tree_.root().children) {
      if (child->is(CXCursor_ParmDecl)) readParameter(*child);
    }
    // One that is defaulted in its class gets a body only in the units that use it.
    const bool isDefaulted =
        clang_CXXMethod_isDefaulted(declaration) != 0 && facts_.traits.isInline;
    if (const Node* body = tree_.body(); body != nullptr && !isDefaulted) {
      facts_.traits.isDefinition = true;
      facts_.body = spanOf(body->cursor);
      facts_.shape = shapeOf(*body);
      if (!body->children.empty()) readLastValue(*body->children.back());
    }
  }

  /// libclang does not visit `noexcept(...)` or a `requires` clause, so their tokens must tell.
  void readParametersInConditions() {
    const std::size_t name = text_.indexAt(facts_.nameOffset);
    if (parameters_.empty() || text_[name + 1] != "(") return;
    const Offset end = facts_.body.empty() ? facts_.extent.end : facts_.body.begin;
    for (std::size_t i = text_.partner(name + 1); i < text_.indexAt(end) && text_[i] != ":"; ++i) {
      const Token& token = text_[i];
      const auto* parameter =
          findIf(facts_.parameters, [&](const Parameter& one) { return token == one.name; });
      const auto isKnown = [&](const Use& use) { return use.name == token.span(); };
      if (parameter == nullptr || isMemberOrQualifiedAt(text_, i) || anyOf(facts_.uses, isKnown))
        continue;
      add({.subject = Subject::Parameter,
           .parameter = std::uint16_t(parameter - facts_.parameters.data()),
           .name = token.span(),
           .begin = token.offset,
           .role = isOneOf(text_[i + 1].text, {".", "->"}) ? Role::MemberAccess : Role::Other,
           .outer = token.span(),
           .traits = {.isConditional = true}});
    }
  }

  void readLastValue(const Node& statement) {
    const Node* value = statement.is(CXCursor_ReturnStmt) ? statement.operand() : &statement;
    if (value != nullptr && value->isExpression())
      facts_.lastValue = readOperand(*value, spanOf(value->cursor), text_, symbols_);
  }

  void readParameter(const Node& node) {
    const Span span = spanOf(node.cursor);
    parameters_.push_back(node.cursor);
    facts_.parameters.push_back(
        {nameOf(node.cursor), span, symbols_.describe(clang_getCursorType(node.cursor)),
         contains(text_.tokensIn(span), "="), showsCopies(node.type(), symbols_.effects())});
  }

  void visit(const Node& node) {
    const CXCursorKind kind = node.cursor.kind;
    if (node.parent != nullptr && node.parent->is(CXCursor_CompoundStmt)) ++facts_.statements;
    if (kind != CXCursor_CallExpr && symbols_.effects().ofNode(node, true) == Effect::Writes) {
      facts_.traits.writesMemory = true;
      // A variable writes through its destructor, its cleanup function or its late initialiser.
      facts_.traits.hasIndirectCall |=
          isKind(node.cursor, {CXCursor_VarDecl, CXCursor_DeclRefExpr, CXCursor_MemberRefExpr}) ||
          (symbols_.effects().ofDestroying(node.type()) == Effect::Writes && !assigns(node));
    }
    readUnnamedEffects(node);
    if (const CXType type = typeLosingConst(node); type.kind != CXType_Invalid) {
      facts_.traits.dropsConst = true;
      noteOverwriting(clang_getUnqualifiedType(type));
    }
    if (isReference(node)) {
      readReference(node, node.referenced());
    } else if (kind == CXCursor_OverloadedDeclRef) {
      readOverloads(node);
    } else if (kind == CXCursor_CXXThisExpr) {
      readThis(node);
    } else if (kind == CXCursor_CallExpr) {
      const CXCursor callee = node.referenced();
      if (callee.kind == CXCursor_Constructor) readReference(node, callee);
      facts_.traits.hasIndirectCall |=
          !isFunction(callee) || (node.calls("operator()") && !isLocal(callee)) ||
          (kindOf(callee) == CXCursor_ConversionFunction && !isInSystemHeader(callee) &&
           symbols_.effects().ofFunction(callee) == Effect::Writes);
      noteDoubtfulCall(node);
    } else if (kind == CXCursor_LambdaExpr) {
      facts_.lambdas.push_back(spanOf(node.cursor));
    } else if (clang_isDeclaration(kind) != 0 || kind == CXCursor_LabelStmt ||
               kind == CXCursor_LabelRef) {
      readDeclaration(node);
    } else if (isKind(node.cursor,
                      {CXCursor_ReturnStmt, CXCursor_CXXThrowExpr, CXCursor_GotoStmt})) {
      firstExit_ = std::min(firstExit_, spanOf(node.cursor).end);
    }
  }

  void noteDoubtfulCall(const Node& call) {
    const Offset end = spanOf(call.cursor).end;
    if (end >= doubtfulCallEnd_ ||
        anyOf(facts_.lambdas, [&](Span one) { return one.contains(end); }) ||
        symbols_.effects().surelyCompletes(call))
      return;
    doubtfulCallEnd_ = end;
    // The left side of `p->n = f()` is evaluated last.
    for (const Node* outer = call.parent; outer != nullptr; outer = outer->parent) {
      if ((assigns(*outer) || outer->calls("operator=")) && outer->operand() != nullptr &&
          spanOf(outer->operand()->cursor).end < end)
        awaitingCall_ = spanOf(outer->operand()->cursor);
    }
  }

  /// What the node may do that no name in the text accounts for.
  void readUnnamedEffects(const Node& node) {
    if (node.is(CXCursor_CallExpr)) {
      const CXCursor callee = node.referenced();
      if (isOpaque(callee)) readOpaqueCall(node);
      if (callee.kind == CXCursor_Constructor) {
        if (!isInSystemHeader(callee)) noteHandling(node.type());
      } else if (isFunction(callee)) {
        noteHandling(clang_getCursorResultType(callee));
      }
    } else if (isKind(node.cursor, {CXCursor_VarDecl, CXCursor_InitListExpr})) {
      noteHandling(node.type());
    } else if (node.is(CXCursor_UnexposedDecl) && isReferenceType(node.type())) {
      noteOverwriting(clang_getPointeeType(node.type()));  // auto& [a, b] = object;
    } else if (assigns(node) && node.operand()->type().kind == CXType_Record) {
      noteOverwriting(node.operand()->type());  // In a template, no operator= is chosen yet.
    } else if (node.is(CXCursor_CXXForRangeStmt)) {
      facts_.traits.runsUnnamedCode |= anyOf(node.children, [&](const Node* range) {
        const CXCursor owner = classOfObject(range->type());
        return range->isExpression() && range != node.children.back() && !isNull(owner) &&
               !isInSystemHeader(owner);
      });
    } else if (node.is(CXCursor_CXXDeleteExpr) && node.operand() != nullptr) {
      noteHandling(innermostTypeOf(node.operand()->type()));
    } else if (node.is(CXCursor_GCCAsmStmt)) {
      facts_.traits.runsUnnamedCode = true;
    } else if (isBuiltInOnPointer(node)) {
      facts_.traits.runsUnnamedCode = true;
      facts_.traits.writesMemory = true;
    } else if (const Node* object = objectExposedBy(node)) {
      noteOverwriting(clang_getPointeeType(object->type()));
    }
  }

  /// It is taken to do all that it could with its operands.
  void readOpaqueCall(const Node& call) {
    const CXCursor callee = call.referenced();
    const bool onlyStoresPointers =
        isInSystemHeader(callee) && callee.kind != CXCursor_FunctionDecl;
    if (call.calls("operator<<") || symbols_.effects().ofNode(call, true) != Effect::Writes) return;
    for (const Node* child : call.children) {
      // A method's object hangs below its name.
      const bool namesCallee = CursorEqual()(withoutImplicit(*child).referenced(), callee) &&
                               !withoutImplicit(*child).is(CXCursor_CallExpr);
      const Node* operand = namesCallee ? withoutImplicit(*child).operand() : child;
      if (operand == nullptr || !operand->isExpression()) continue;
      CXType type = operand->type();
      // A container only stores a pointer, but an algorithm writes through it.
      if (type.kind == CXType_Pointer && (namesCallee || !onlyStoresPointers))
        type = clang_getPointeeType(type);
      noteHandling(type);
      if (callee.kind != CXCursor_Constructor) noteOverwriting(type);
    }
  }

  void noteHandling(CXType type) {
    if (type.kind == CXType_Invalid || type.kind == CXType_FunctionProto) return;
    facts_.traits.runsUnnamedCode =
        facts_.traits.runsUnnamedCode || !isInert(type, symbols_.effects());
  }

  void noteOverwriting(CXType type) {
    if (clang_isConstQualifiedType(type) != 0) return;
    for (const CXType part : contentsOf(type)) {
      const CXCursor owner = classOfObject(part);
      if (!isNull(owner) && !isInSystemHeader(owner))
        facts_.overwrites.push_back(symbols_.idOf(owner));
    }
  }

  void readDeclaration(const Node& node) {
    if (node.is(CXCursor_UsingDeclaration)) return;
    resolved_.push_back(positionOf(node.cursor).offset);
    if (node.parent == nullptr || (node.is(CXCursor_ParmDecl) && node.parent == &tree_.root()))
      return;
    facts_.locals.push_back(nameOf(node.cursor));
    facts_.traits.hasLocalStatic |= node.is(CXCursor_VarDecl) && hasGlobalStorage(node.cursor);
  }

  /// A use at the node's name, with what the text says about it.
  Use useAt(const Node& node, std::string_view name) const {
    const Position where = positionOf(node.cursor);
    const Token& token = text_.tokenAt(where.offset);
    Use use{.name = token.span(), .begin = token.offset};
    use.traits.inMacroBody = where.inMacroBody || clang_File_isEqual(where.file, name_.file) == 0;
    use.traits.isImplicit = token != name || node.is(CXCursor_CallExpr);
    use.traits.isConditional = isConditional(node);
    return use;
  }

  void add(const Use& use) {
    if (!use.traits.inMacroBody && !use.traits.isImplicit) resolved_.push_back(use.name.begin);
    facts_.uses.push_back(use);
  }

  void readThis(const Node& node) {
    Use use = useAt(node, "this");
    if (isInLocalClass(node) || (use.traits.isImplicit && !use.traits.inMacroBody)) return;
    use.subject = Subject::This;
    readConsumption(node, use);
    add(use);
  }

  void readOverloads(const Node& node) {
    const unsigned count = clang_getNumOverloadedDecls(node.cursor);
    for (unsigned i = 0; i < count; ++i) {
      const CXCursor declaration = clang_getOverloadedDecl(node.cursor, i);
      Use use = useAt(node, nameOf(declaration));
      use.symbol = symbols_.idOf(declaration);
      use.role = node.parent->is(CXCursor_UsingDeclaration) ? Role::Import : Role::Other;
      use.outer = spanOf(node.parent->cursor);
      use.traits.isOverloaded = use.role != Role::Import || count > 1;
      if (node.parent->is(CXCursor_MemberRefExpr)) readReceiver(*node.parent, use);
      if (use.symbol != 0) add(use);
    }
  }

  void readReference(const Node& node, CXCursor declaration) {
    if (clang_isDeclaration(declaration.kind) == 0) return;
    Use use = useAt(node, nameOf(declaration));
    use.symbol = symbols_.idOf(declaration);
    const auto* parameter =
        findIf(parameters_, [&](CXCursor known) { return CursorEqual()(known, declaration); });
    if (parameter != nullptr) {
      use.subject = Subject::Parameter;
      use.parameter = std::uint16_t(parameter - parameters_.data());
    } else if (use.symbol == 0) {
      return resolved_.push_back(use.name.begin);
    }
    if (node.is(CXCursor_VariableRef)) use.role = Role::Capture;
    if (node.is(CXCursor_MemberRef)) use.traits.mutates = true;
    if (node.is(CXCursor_DeclRefExpr) || node.is(CXCursor_MemberRefExpr))
      return readExpression(node, declaration, use);
    add(use);
  }

  void readExpression(const Node& node, CXCursor declaration, Use& use) {
    if (node.is(CXCursor_MemberRefExpr)) readReceiver(node, use);
    if (use.receiver != Receiver::Object && !use.traits.isImplicit) {
      use.begin = std::min(use.begin, spanOf(node.cursor).begin);
    }
    if (!isFunction(declaration)) {
      readConsumption(node, use);
    } else if (const Node* call = callOf(node); call != nullptr && !use.traits.isImplicit) {
      if (call->children.size() == 1) readConsumption(*call, use);
      use.traits.isCalled = true;
      use.traits.foundByArguments =
          declaration.kind == CXCursor_FunctionDecl && isFoundByArguments(*call, declaration);
      if (!isInSystemHeader(declaration) && clang_CXXMethod_isVirtual(declaration) == 0) {
        facts_.calls.push_back(readCall(node, use, text_, symbols_));
        facts_.calls.back().use = std::uint32_t(facts_.uses.size());
      }
    }
    add(use);
  }

  void readConsumption(const Node& node, Use& use) const {
    const Consumption consumption = consumptionOf(node);
    use.role = consumption.role;
    use.outer = spanOf(consumption.outer->cursor);
    use.traits.mutates = use.subject != Subject::This && mayMutate(node);
    const Node& user = *outermostOf(node).parent;
    use.traits.escapes = use.traits.mutates && !assigns(user) && !user.calls("operator=") &&
                         !user.is(CXCursor_MemberRefExpr);
    use.traits.mutatesPointee = consumption.mutatesPointee;
    use.traits.isValueRead = consumption.isValueRead;
    use.traits.isPassedOn = use.subject == Subject::Parameter && isPassedOn(node);
    use.traits.becomesInt = consumption.isValueRead && outermostOf(node).type().kind == CXType_Int;
    if (anyOf(writable_, [&](Span span) { return span.contains(use.name.begin); }))
      assumeWritten(node, use);
  }

  void readReceiver(const Node& member, Use& use) {
    if (isOnThis(member) && !isInLocalClass(member)) {
      // A member of an unnamed union has a `this` that is not in the text.
      const bool written =
          member.operand() != nullptr && spanOf(member.operand()->cursor).begin < use.name.begin;
      use.receiver = written ? Receiver::ExplicitThis : Receiver::ImplicitThis;
      use.objectClass = facts_.owner;
      use.origin = Origin::Host;
    } else if (const Node* object = member.operand()) {
      use.receiver = Receiver::Object;
      use.objectClass = symbols_.classOf(essenceOf(*object).type());
      use.origin = originOf(*object);
    }
  }

  Origin originOf(const Node& object) const {
    const Node* node = &essenceOf(object);
    while (!isOnThis(*node) && !node->is(CXCursor_DeclRefExpr)) {
      const Node* inner = node->calls("operator*") ? node->children.back() : node->operand();
      if (inner == nullptr) return Origin::Other;
      node = &essenceOf(*inner);
    }
    if (isOnThis(*node)) return Origin::Host;
    const CXCursor variable = node->referenced();
    if (anyOf(parameters_, [&](CXCursor known) { return CursorEqual()(known, variable); }))
      return Origin::Parameter;
    return isLocal(variable) ? Origin::Local : Origin::Other;
  }

  Tree tree_;
  Position name_;
  const SourceText& text_;
  SymbolTable& symbols_;
  std::span<const Span> writable_;
  std::vector<Offset>& resolved_;
  std::vector<CXCursor> parameters_;
  Offset firstExit_ = Offset(-1);
  Offset doubtfulCallEnd_ = Offset(-1);
  Span awaitingCall_;
  FunctionFacts facts_;
};

}  // namespace

FunctionFacts readFunction(CXCursor declaration, std::span<const Span> writable,
                           BodyContext& context, std::vector<Offset>& resolved) {
  return FunctionReader(declaration, writable, context, resolved).read();
}

}  // namespace rehome::clang
