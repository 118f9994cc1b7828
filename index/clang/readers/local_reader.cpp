// What a function declares, and what each use of such a name does with it.
#include <set>

#include "index/clang/analysis/constancy.h"
#include "index/clang/analysis/local_use.h"
#include "index/clang/analysis/type_nature.h"
#include "index/clang/readers/body_reader.h"
#include "index/project/project_files.h"
#include "index/syntax/expressions.h"
#include "index/syntax/macros.h"
#include "index/syntax/token_roles.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome::clang {
namespace {

std::optional<LocalKind> localKindOf(CXCursor declaration) {
  switch (declaration.kind) {
    case CXCursor_VarDecl:
    case CXCursor_ParmDecl:
    case CXCursor_UnexposedDecl: return LocalKind::Variable;  // The last is a structured binding.
    case CXCursor_TypedefDecl:
    case CXCursor_TypeAliasDecl:
    case CXCursor_NamespaceAlias:
    case CXCursor_UsingDeclaration: return LocalKind::Alias;
    case CXCursor_FunctionDecl:
      // `void log(int level = 2);` in a block hides other overloads and their defaults.
      return isFunction(clang_getCursorLexicalParent(declaration)) ? std::optional(LocalKind::Alias)
                                                                   : std::nullopt;
    case CXCursor_UsingDirective: return LocalKind::UsingDirective;
    case CXCursor_TemplateTypeParameter:
    case CXCursor_NonTypeTemplateParameter:
    case CXCursor_TemplateTemplateParameter: return LocalKind::TemplateParameter;
    case CXCursor_EnumDecl:
      // libclang shows `using enum E;` as an enum that has no type.
      return clang_getCursorType(declaration).kind == CXType_Invalid ? LocalKind::UsingDirective
                                                                     : LocalKind::Type;
    case CXCursor_EnumConstantDecl: return LocalKind::Type;
    default: return isClass(declaration) ? std::optional(LocalKind::Type) : std::nullopt;
  }
}

Initialiser initialiserStartedBy(const Token& first) {
  if (first == "=") return Initialiser::Equals;
  return first == "(" ? Initialiser::Parentheses : Initialiser::Braces;
}

/// False for a reference to an object that exists anyway.
bool bindsTemporary(const Node& initialiser, int depth = 0) {
  constexpr int kDeepestOperand = 64;
  if (depth > kDeepestOperand) return true;
  const Node* node = &initialiser;
  while (node->is(CXCursor_UnexposedExpr) || node->is(CXCursor_ParenExpr)) {
    if (node->operand() == nullptr) return true;
    const CXType before = bareTypeOf(node->operand()->type());
    if (isScalar(before) && clang_equalTypes(before, bareTypeOf(node->type())) == 0) return true;
    node = node->operand();
  }
  switch (node->cursor.kind) {
    case CXCursor_DeclRefExpr: return node->referenced().kind == CXCursor_EnumConstantDecl;
    case CXCursor_ArraySubscriptExpr: return false;
    case CXCursor_UnaryOperator: return !node->isUnary(CXUnaryOperator_Deref);
    case CXCursor_MemberRefExpr:
      return node->operand() != nullptr && node->operand()->type().kind != CXType_Pointer &&
             bindsTemporary(*node->operand(), depth + 1);
    case CXCursor_CallExpr:
      return !isReferenceType(
          clang_getCanonicalType(clang_getCursorResultType(node->referenced())));
    case CXCursor_ConditionalOperator:
      return bindsTemporary(*node->children[1], depth + 1) ||
             bindsTemporary(*node->children[2], depth + 1);
    default: return true;
  }
}

/// True if a temporary of the initialiser may live as long as the variable.
bool keepsTemporary(const Node& variable, const Tree& initialiser) {
  const auto holds = [&](CXCursorKind kind) {
    return anyOf(initialiser.nodes(), [&](const Node& node) { return node.is(kind); });
  };
  if (isReferenceType(variable.type())) return bindsTemporary(initialiser.root());
  return (canExtendTemporary(variable.type()) && holds(CXCursor_InitListExpr)) ||
         (variable.type().kind == CXType_Pointer && holds(CXCursor_CompoundLiteralExpr));
}

/// The types of the objects that an expression makes.
std::vector<CXType> temporariesOf(const Tree& expression) {
  std::vector<CXType> types;
  for (const Node& node : expression.nodes()) {
    if (isKind(node.cursor, {CXCursor_CallExpr, CXCursor_InitListExpr}) && bindsTemporary(node))
      types.push_back(node.type());
  }
  return types;
}

/// libclang does not name `cleanup`, and a macro may hide it, so only known attributes pass.
bool mayHaveCleanup(const Node& variable, const TranslationUnit& unit) {
  return anyOf(variable.children, [&](const Node* child) {
    if (!child->is(CXCursor_UnexposedAttr)) return false;
    CXFile file = nullptr;
    unsigned offset = 0;
    clang_getSpellingLocation(clang_getCursorLocation(child->cursor), &file, nullptr, nullptr,
                              &offset);
    if (file == nullptr) return true;
    const std::string_view text = unit.bytesOf(file).substr(offset);
    return !text.starts_with("maybe_unused") && !text.starts_with("unused") &&
           !text.starts_with("__unused__");
  });
}

/// The declaration or the statement to which an expression belongs.
const Node& holderOf(const Node& expression) {
  const Node* holder = &expression;
  while (holder->isExpression() && holder->parent != nullptr) holder = holder->parent;
  return *holder;
}

class LocalReader {
 public:
  LocalReader(const Tree& tree, TypeSpeller& speller, BodyContext& context, BodyFacts& body)
      : tree_(tree),
        text_(context.unit.textOf(positionOf(tree.root().cursor).file)),
        extent_(spanOf(tree.root().cursor)),
        speller_(speller),
        context_(context),
        body_(body) {}

  void read() {
    for (const Node& node : tree_.nodes()) {
      if (node.parent != nullptr && clang_isDeclaration(node.cursor.kind) != 0) declare(node);
    }
    for (const Node& node : tree_.nodes()) {
      if (node.parent != nullptr && clang_isStatement(node.cursor.kind) == 0) readUse(node);
      readTransfer(node);
      if (node.parent != nullptr) readIdentity(node);
      if (node.is(CXCursor_LambdaExpr) &&
          context_.flow.ofValue(node).kind != Destination::Kind::Nowhere)
        body_.keptLambdas.push_back(spanOf(node.cursor));
    }
    readUnseenUses();
    readInactiveMacros();
    readIncludes();
    std::ranges::stable_sort(body_.uses, {}, &LocalUse::offset);
    for (Jump& jump : body_.jumps) {
      const auto use =
          std::ranges::lower_bound(body_.uses, jump.value.begin, {}, &LocalUse::offset);
      if (use != body_.uses.end() && text_.slice(jump.value) == body_.locals[use->local].name)
        jump.returned = use->local;
    }
  }

 private:
  /// A lambda's init-capture is declared nowhere in the tree, so it is added when it is first used.
  LocalId idOf(CXCursor declaration) {
    if (const LocalId* known = lookUp(ids_, declaration)) return *known;
    const auto kind = localKindOf(declaration);
    const Position where = positionOf(declaration);
    const bool isTemplates = kind == LocalKind::TemplateParameter;
    const bool isImport = kind == LocalKind::Alias || kind == LocalKind::UsingDirective;
    if (!kind || !extent_.contains(where.offset) || (!isLocal(declaration) && !isImport) ||
        (isTemplates && !isFunction(clang_getCursorSemanticParent(declaration))))
      return kNoLocal;
    // Another file may declare an alias at an offset that the function has too.
    if (clang_File_isEqual(where.file, positionOf(tree_.root().cursor).file) == 0) return kNoLocal;
    Local local{*kind, nameOf(declaration), where.offset, {}, {where.offset, extent_.end}};
    local.traits.isFromMacro = where.inMacroBody;
    local.traits.isPack = text_.tokenBefore(where.offset) == "...";
    if (isTemplates)
      local.declaration = {spanOf(declaration).begin, text_.tokenAt(where.offset).end()};
    if (kind == LocalKind::Variable) {
      const CXType type = clang_getCursorType(declaration);
      const CXType canonical = clang_getCanonicalType(type);
      local.type = speller_.describe(type, declaration);
      local.traits.isBinding = declaration.kind == CXCursor_UnexposedDecl;
      local.traits.isReference =
          isReferenceType(canonical) || (local.traits.isBinding && !local.name.starts_with('['));
      local.traits.isRvalueReference = canonical.kind == CXType_RValueReference;
      local.traits.isStatic = hasGlobalStorage(declaration);
      const auto head = text_.tokensIn({spanOf(declaration).begin, where.offset});
      if (contains(head, "unsigned") && !contains(head, "int"))
        local.type.text = replaceAll(local.type.text, "unsigned int", "unsigned");
    }
    body_.locals.push_back(std::move(local));
    return ids_[declaration] = LocalId(body_.locals.size() - 1);
  }

  void declare(const Node& node) {
    seen_.insert(positionOf(node.cursor).offset);
    const LocalId id = idOf(node.cursor);
    if (id == kNoLocal) return;
    Local& local = body_.locals[id];
    const Node* statement = node.parent;
    while (statement->parent != nullptr &&
           isKind(statement->cursor, {CXCursor_UnexposedDecl, CXCursor_EnumDecl}))
      statement = statement->parent;
    const Node* scope = statement;
    while (isKind(scope->cursor,
                  {CXCursor_DeclStmt, CXCursor_CaseStmt, CXCursor_DefaultStmt, CXCursor_LabelStmt}))
      scope = scope->parent;
    local.scope.end = spanOf(scope->cursor).end;
    if (statement->is(CXCursor_DeclStmt) && scope->is(CXCursor_CompoundStmt))
      local.declaration = spanOf(statement->cursor);
    local.traits.hasAttributes = anyOf(node.children, [](const Node* child) {
      return clang_isAttribute(child->cursor.kind) != 0;
    });
    if (local.kind == LocalKind::Variable && !node.is(CXCursor_ParmDecl)) readVariable(node, local);
    // Each name of `auto [a, b] = f();` refers to the hidden object.
    if (local.traits.isBinding && node.parent->is(CXCursor_UnexposedDecl)) {
      local.traits.isBitField = mayBindBitField(node, context_);
      if (const LocalId* whole = lookUp(ids_, node.parent->cursor))
        body_.uses.push_back({*whole, body_.locals[*whole].offset, id, id});
    }
  }

  void readVariable(const Node& node, Local& local) {
    const Span span = spanOf(node.cursor);
    const auto head = text_.tokensIn(
        {local.declaration.empty() ? span.begin : local.declaration.begin, local.offset});
    std::size_t next = text_.indexAt(local.offset) + 1;
    while (text_[next] == "[") next = text_.partner(next) + 1;
    const CXCursor initial = initialValueOf(node.cursor);
    if (text_[next].offset < span.end && isOneOf(text_[next].text, {"=", "(", "{"})) {
      local.initialiser = initialiserStartedBy(text_[next]);
      local.value = {text_[text_[next] == "=" ? next + 1 : next].offset, span.end};
    }
    Effects& effects = context_.symbols.effects();
    const auto isConfigured = [&](const Token& token) {
      return token.isName() && !context_.inactiveMacros.reachOf(token.text).names.empty();
    };
    LocalTraits& traits = local.traits;
    // A macro around the name may be an attribute in another configuration.
    traits.hasAttributes |= anyOf(head, isConfigured) || isConfigured(text_[next]);
    traits.isAuto = contains(head, "auto");
    // To spell out `int` would be wrong where the same text makes it a `double`.
    if (traits.isAuto && local.type.isScalar && local.type.named.empty() &&
        local.type.text != "bool" && mayDeduceAnotherNumber(node.cursor, context_))
      local.type.text.clear();
    traits.isConstexpr = contains(head, "constexpr");
    traits.isConstant =
        traits.isConstexpr || (local.type.isConst && local.type.isScalar && !traits.isReference &&
                               hasKnownInteger(node.cursor) && isQuiet(node, effects));
    traits.isConfigured =
        local.type.isConst && local.type.isScalar && dependsOnConfiguration(node.cursor, context_);
    traits.isComputedEarly = !traits.isConstant && (local.type.isConst || traits.isStatic) &&
                             local.type.isScalar && hasKnownInteger(node.cursor) &&
                             !isQuiet(node, effects);
    traits.isIndeterminate = isNull(initial) && !traits.isStatic && !traits.isBinding &&
                             !node.parent->is(CXCursor_CXXCatchStmt);
    traits.startsQuietly = traits.isConstant || (isQuiet(node, effects) && !traits.isBinding &&
                                                 !local.type.isVariableLength);
    traits.startsFromLocals = local.type.isArray && !local.type.isDependent && !traits.isStatic &&
                              isQuietButForLocals(node, effects);
    if (isLibraryValue(node.type()) && runsProjectCodeWhenMade(node.type()))
      traits.startsQuietly &= local.initialiser == Initialiser::None && local.type.isAssignable;
    traits.borrows = traits.isReference || context_.flow.mayHoldPointer(node.type());
    if (local.type.isDependent) readInstantiations(node, local);
    readEndOfLife(node, local);
  }

  /// What ends with the variable, apart from an object of its type, and who may know its address.
  void readEndOfLife(const Node& node, Local& local) {
    std::vector<CXType> objects;
    if (!local.traits.isReference) objects.push_back(node.type());
    if (const CXCursor value = initialValueOf(node.cursor); !isNull(value)) {
      const Tree initialiser(value);
      local.traits.keepsTemporary = keepsTemporary(node, initialiser);
      for (const CXType type :
           local.traits.keepsTemporary ? temporariesOf(initialiser) : std::vector<CXType>()) {
        local.type.endsQuietly &= endsQuietly(type, context_.symbols.effects());
        local.type.ownsMemory |= ownsMemory(type);
        objects.push_back(type);
      }
    }
    local.traits.hasCleanup = mayHaveCleanup(node, context_.unit);
    local.type.endsQuietly &= !local.traits.hasCleanup;
    if (anyOf(objects, [&](CXType type) { return context_.flow.escapesWhenMade(type); }))
      body_.uses.push_back({ids_.at(node.cursor), local.offset, kAnywhere});
  }

  /// A template in a source file has all its instantiations in this unit. One in a header has not.
  void readInstantiations(const Node& node, Local& local) {
    std::vector<CXType> types = context_.instantiated.of(node.cursor);
    std::erase_if(types, isDependentType);
    if (isHeader(body_.file)) types.clear();
    Effects& effects = context_.symbols.effects();
    LocalTraits& traits = local.traits;
    local.type.endsQuietly |=
        !types.empty() && allOf(types, [&](CXType type) { return endsQuietly(type, effects); });
    local.type.ownsMemory |= anyOf(types, ownsMemory);
    if (anyOf(types, [&](CXType type) { return context_.flow.escapesWhenMade(type); }))
      body_.uses.push_back({ids_.at(node.cursor), local.offset, kAnywhere});
    local.type.isPlainData = local.type.isScalar || (!types.empty() && allOf(types, isScalar));
    const bool isEmptyContainer = local.type.isAssignable && local.initialiser == Initialiser::None;
    traits.startsQuietly &= local.type.isPlainData || isEmptyContainer;
    traits.isIndeterminate &= local.type.isPlainData;
  }

  void readTransfer(const Node& node) {
    Transfer transfer{spanOf(node.cursor).begin, context_.ownership.ofTransferAt(node)};
    if (transfer.likelihood == Likelihood::None) return;
    const Node& operand = node.children.empty() ? node : essenceOf(*node.children.back());
    if (node.calls("move") && clang_Cursor_getNumArguments(node.cursor) == 1 &&
        operand.is(CXCursor_DeclRefExpr))
      transfer.source = idOf(operand.referenced());
    body_.transfers.push_back(transfer);
  }

  void readIdentity(const Node& node) {
    const CXCursor named = node.referenced();
    if (context_.closureTests.isAt(node)) body_.closureTests.push_back(spanOf(node.cursor).begin);
    if (node.is(CXCursor_DeclRefExpr) && named.kind == CXCursor_VarDecl && !isLocal(named) &&
        clang_isConstQualifiedType(canonicalTypeOf(named)) != 0 &&
        context_.flow.ofAddress(node).kind != Destination::Kind::Nowhere)
      body_.keptConstants.push_back(positionOf(node.cursor).offset);
  }

  void readUse(const Node& node) {
    if (!isKind(node.cursor, {CXCursor_DeclRefExpr, CXCursor_VariableRef, CXCursor_TypeRef,
                              CXCursor_TemplateRef, CXCursor_NamespaceRef, CXCursor_MemberRefExpr,
                              CXCursor_MemberRef, CXCursor_OverloadedDeclRef}))
      return;
    LocalUse use{idOf(node.referenced()), positionOf(node.cursor).offset};
    seen_.insert(use.offset);
    if (use.local == kNoLocal) return;
    if (node.is(CXCursor_DeclRefExpr) && body_.locals[use.local].kind == LocalKind::Variable)
      readVariableUse(node, use);
    body_.uses.push_back(use);
  }

  void readVariableUse(const Node& node, LocalUse& use) {
    const Node& user = *outermostOf(node).parent;
    const std::size_t token = text_.indexAt(use.offset);
    use.mutates = mayChange(node);
    use.isConstHere = clang_isConstQualifiedType(node.type()) != 0;
    use.isOverwritten = precedesEquals(text_, token) &&
                        (assigns(user) || user.calls("operator=")) && node.parent == &user;
    use.asksType = isWholeDecltypeOperand(text_, token) || decidesDeducedType(node, text_);
    use.asksAlignment = isAlignmentAsked(node, text_);
    use.asksConstness = user.is(CXCursor_CallExpr) && !isInSystemHeader(user.referenced()) &&
                        isMadeForClosure(user.referenced()) &&
                        !CursorEqual()(patternOf(user.referenced()), user.referenced());
    use.isPlainRead = use.isConstHere && isScalar(node.type()) &&
                      clang_isConstQualifiedType(outermostOf(node).type()) == 0;
    use.isValueRead = isScalar(node.type()) && consumptionOf(node).isValueRead;
    const LocalId* initialised = lookUp(ids_, holderOf(node).cursor);
    use.needsConstant =
        needsConstant(node, text_) ||
        (initialised != nullptr && body_.locals[*initialised].traits.isComputedEarly);
    use.addressGoesTo = idOf(context_.flow.ofAddress(node));
    if (context_.flow.mayHoldPointer(node.type()))
      use.valueGoesTo = idOf(context_.flow.ofValue(node));
    for (const Node* outer = node.parent; outer != nullptr; outer = outer->parent) {
      if (!outer->is(CXCursor_LambdaExpr) ||
          spanOf(outer->cursor).contains(body_.locals[use.local].offset))
        continue;
      const LocalId closure = idOf(context_.flow.ofValue(*outer));
      const auto add = [&](LocalId& known) {
        if (closure != kNoLocal)
          known = known == kNoLocal || known == closure ? closure : kAnywhere;
      };
      if (capturesByReference(*outer, body_.locals[use.local].name)) add(use.addressGoesTo);
      if (context_.flow.mayHoldPointer(node.type())) add(use.valueGoesTo);
    }
  }

  bool capturesByReference(const Node& lambda, std::string_view name) const {
    const std::size_t open = text_.indexAt(spanOf(lambda.cursor).begin);
    if (text_[open] != "[") return true;  // A macro writes it.
    return capturesNameByReference(text_, open, name);
  }

  LocalId idOf(const Destination& destination) {
    if (destination.kind == Destination::Kind::Nowhere) return kNoLocal;
    const LocalId id =
        destination.kind == Destination::Kind::Variable ? idOf(destination.variable) : kNoLocal;
    return id == kNoLocal ? kAnywhere : id;
  }

  /// Finds uses by their text: in what #if or a macro leaves out, and where libclang does not
  /// visit.
  void readUnseenUses() {
    for (LocalId id = 0; id < body_.locals.size(); ++id) byName_.emplace(body_.locals[id].name, id);
    for (const Token& token : text_.tokensIn(body_.blocks.front().span)) {
      if (!token.isName() || seen_.contains(token.offset)) continue;
      if (!selectorOf(text_, text_.indexAt(token.offset))) addUnseenUse(token.text, token.offset);
    }
  }

  /// Another definition of a macro may write what this one only reads, or name other locals.
  void readInactiveMacros() {
    for (const Token& token : text_.tokensIn(body_.blocks.front().span)) {
      if (!token.isName() || token.inDirective) continue;
      const InactiveMacros::Reach reach = context_.inactiveMacros.reachAt(text_, token);
      if (!reach.names.empty() || !reach.declared.empty() || reach.jumps) {
        body_.inactiveExpansions.push_back({token.offset,
                                            {reach.names.begin(), reach.names.end()},
                                            {reach.declared.begin(), reach.declared.end()},
                                            reach.jumps});
      }
      for (const std::string_view name : reach.names) addUnseenUse(name, token.offset);
      if (!reach.usesArguments) continue;
      for (const Token& argument : text_.tokensIn(argumentsAfter(text_, token))) {
        if (argument.isName() && !selectorOf(text_, text_.indexAt(argument.offset)))
          addUnseenUse(argument.text, argument.offset);
      }
    }
  }

  /// A file that the body includes, in any configuration, may use every local in scope.
  void readIncludes() {
    for (const Token& token : text_.tokensIn(body_.blocks.front().span)) {
      if (!token.startsDirective ||
          !isOneOf(text_.tokenAt(token.end()).text, {"include", "include_next", "import"}))
        continue;
      for (const auto& [name, id] : byName_) addUnseenUse(name, token.offset);
    }
  }

  /// A use of the innermost local of that name, which may do anything with it.
  void addUnseenUse(std::string_view name, Offset offset) {
    LocalId innermost = kNoLocal;
    for (auto [entry, end] = byName_.equal_range(name); entry != end; ++entry) {
      const Local& local = body_.locals[entry->second];
      if (local.scope.contains(offset) && local.offset != offset) innermost = entry->second;
    }
    if (innermost == kNoLocal) return;
    body_.uses.push_back({.local = innermost,
                          .offset = offset,
                          .addressGoesTo = kAnywhere,
                          .valueGoesTo = kAnywhere,
                          .mutates = true,
                          .isUnseen = true});
  }

  const Tree& tree_;
  const SourceText& text_;
  Span extent_;
  TypeSpeller& speller_;
  BodyContext& context_;
  BodyFacts& body_;
  CursorMap<LocalId> ids_;
  std::multimap<std::string_view, LocalId> byName_;
  std::set<Offset> seen_;
};

}  // namespace

void readLocals(const Tree& tree, TypeSpeller& speller, BodyContext& context, BodyFacts& body) {
  LocalReader(tree, speller, context, body).read();
}

}  // namespace rehome::clang
