#include "index/clang/analysis/effects.h"

#include "support/collections.h"
#include "support/text.h"

namespace rehome::clang {
namespace {

/// Calls and fields that nest deeper count as writing.
constexpr int kDeepestEffect = 12;

bool isPureLibraryCall(CXCursor function) {
  static const auto pure = split(
      "operator* operator-> operator== operator!= operator< operator> operator<= operator>= "
      "operator+ operator- get at front back top begin end rbegin rend find data value move "
      "forward "
      "min max clamp abs fabs fabsf sqrt sqrtf sin sinf cos cosf tan atan2 atan2f pow floor ceil "
      "round lround strlen strcmp strncmp strchr memcmp isspace isdigit isalpha isalnum tolower "
      "toupper to_string make_pair size empty addressof",
      " ");
  const std::string name = nameOf(function);
  const std::string owner = nameOf(clang_getCursorSemanticParent(function));
  if (name == "operator()" || hasSubstring(owner, "stream") || hasSubstring(owner, "atomic") ||
      hasSubstring(owner, "future"))
    return false;
  if (name == "operator[]") return !hasSubstring(owner, "map");
  if (function.kind == CXCursor_Constructor) {
    return isOneOf(owner, {"basic_string", "basic_string_view", "allocator", "vector", "pair",
                           "shared_ptr", "optional"}) &&
           clang_CXXConstructor_isMoveConstructor(function) == 0;
  }
  return clang_CXXMethod_isConst(function) != 0 || contains(pure, name);
}

/// A library knows nothing of the project's state, so its failures only matter where the caller
/// asks for one.
bool isMeantToLeave(CXCursor libraryFunction) {
  static const auto names = split(
      "abort exit _exit _Exit quick_exit terminate longjmp _longjmp siglongjmp pthread_exit "
      "__builtin_trap rethrow_exception throw_with_nested at value operator() invoke apply visit",
      " ");
  return contains(names, nameOf(libraryFunction));
}

bool isAutomatic(CXCursor variable) {
  return isKind(variable, {CXCursor_VarDecl, CXCursor_ParmDecl}) && !hasGlobalStorage(variable) &&
         canonicalTypeOf(variable).kind != CXType_LValueReference;
}

/// True for `x` and `x.a.b` where x is a local value.
bool isPartOfLocal(const Node* place) {
  while (place != nullptr && essenceOf(*place).is(CXCursor_MemberRefExpr)) {
    place = essenceOf(*place).operand();
    if (place != nullptr && place->type().kind == CXType_Pointer) return false;
  }
  return place != nullptr && essenceOf(*place).is(CXCursor_DeclRefExpr) &&
         isAutomatic(essenceOf(*place).referenced());
}

/// `__attribute__((cleanup(f)))`, which libclang shows only in print.
bool hasCleanupFunction(CXCursor variable) {
  return clang_Cursor_hasAttrs(variable) != 0 &&
         hasSubstring(take(clang_getCursorPrettyPrinted(variable, nullptr)), "cleanup(");
}

/// A thread_local variable outside a function is initialised when a thread first names it.
bool mayBeMadeOnFirstUse(CXCursor variable) {
  if (variable.kind != CXCursor_VarDecl || clang_getCursorTLSKind(variable) != CXTLS_Dynamic ||
      isLocal(variable))
    return false;
  const CXCursor definition = clang_getCursorDefinition(variable);
  return isNull(definition) || anyOf(Tree(definition).nodes(), [](const Node& node) {
           return assigns(node) || isKind(node.cursor, {CXCursor_CallExpr, CXCursor_CXXNewExpr,
                                                        CXCursor_InitListExpr});
         });
}

template <class Visit>
void forEachNode(const Node& root, Visit visit) {
  for (std::vector<const Node*> pending{&root}; !pending.empty();) {
    const Node* node = pending.back();
    pending.pop_back();
    visit(*node);
    append(pending, node->children);
  }
}

}  // namespace

Effect Effects::ofFunction(CXCursor function) {
  if (!isFunction(function)) return Effect::Writes;
  if (isInSystemHeader(function))
    return isPureLibraryCall(function) ? Effect::Reads : Effect::Writes;
  if (function.kind == CXCursor_Constructor && ofMakingParts(function) == Effect::Writes)
    return Effect::Writes;
  if (clang_CXXMethod_isDefaulted(function) != 0) {
    const bool changesOperand =
        function.kind == CXCursor_CXXMethod && clang_CXXMethod_isConst(function) == 0;
    return changesOperand ? Effect::Writes : Effect::Reads;
  }
  const CXCursor definition = clang_getCursorDefinition(function);
  if (isNull(definition) || clang_CXXMethod_isVirtual(function) != 0 || depth_ > kDeepestEffect)
    return Effect::Writes;
  if (const Effect* known = lookUp(known_, definition)) return *known;
  known_[definition] = Effect::Writes;  // What a recursive call counts as.
  ++depth_;
  Effect effect = Effect::Reads;
  const Tree tree(definition);
  for (const Node& node : tree.nodes()) {
    effect = std::max(effect, ofNode(node, true));
    if (effect == Effect::Writes) break;
  }
  --depth_;
  return known_[definition] = effect;
}

Effect Effects::ofMakingParts(CXCursor constructor) {
  const bool copies = clang_CXXMethod_isDefaulted(constructor) != 0 &&
                      clang_Cursor_getNumArguments(constructor) > 0;
  return ofMakingParts(clang_getCursorSemanticParent(constructor), copies);
}

Effect Effects::ofMakingParts(CXCursor owner, bool copies) {
  CursorMap<Effect>& known = copies ? copyingParts_ : makingParts_;
  if (const Effect* effect = lookUp(known, owner)) return *effect;
  Effect effect = known[owner] = Effect::None;
  for (const CXCursor member : childrenOf(patternOf(owner))) {
    if (member.kind == CXCursor_FieldDecl && !copies)
      effect = std::max(effect, ofExpression(Tree(member).root()));
    if (!isKind(member, {CXCursor_FieldDecl, CXCursor_CXXBaseSpecifier})) continue;
    const CXCursor part = classOfObject(clang_getCursorType(member));
    if (isNull(part) || isInSystemHeader(part)) continue;
    effect = std::max(effect, ofMakingParts(part, copies));
    for (const CXCursor one : childrenOf(patternOf(part))) {
      const bool mayRun = copies ? clang_CXXConstructor_isCopyConstructor(one) != 0 ||
                                       clang_CXXConstructor_isMoveConstructor(one) != 0
                                 : clang_CXXConstructor_isDefaultConstructor(one) != 0;
      if (mayRun && clang_CXXMethod_isDeleted(one) == 0) effect = std::max(effect, ofFunction(one));
    }
  }
  return known[owner] = effect;
}

Effect Effects::ofDestroying(CXType type) {
  const CXCursor owner = classOfObject(type);
  if (isNull(owner) || isInSystemHeader(owner)) return Effect::None;
  if (const Effect* known = lookUp(known_, owner)) return *known;
  if (depth_ > kDeepestEffect) return Effect::Writes;
  Effect effect = known_[owner] = Effect::None;
  ++depth_;
  for (const CXCursor member : childrenOf(patternOf(owner))) {
    if (member.kind == CXCursor_Destructor) effect = std::max(effect, ofFunction(member));
    if (isKind(member, {CXCursor_FieldDecl, CXCursor_CXXBaseSpecifier}))
      effect = std::max(effect, ofDestroying(clang_getCursorType(member)));
  }
  --depth_;
  return known_[owner] = effect;
}

bool Effects::surelyCompletes(const Node& node) {
  if (!node.is(CXCursor_CallExpr)) return !node.is(CXCursor_CXXThrowExpr);
  const CXCursor callee = node.referenced();
  if (!isFunction(callee)) return false;
  if (isInSystemHeader(callee) || nameOf(callee).starts_with("__builtin_"))
    return !isMeantToLeave(callee);
  if (clang_CXXMethod_isDefaulted(callee) != 0) return true;
  const CXCursor definition = clang_getCursorDefinition(callee);
  if (isNull(definition) || clang_CXXMethod_isVirtual(callee) != 0 || depth_ > kDeepestEffect)
    return false;
  // A recursive call adds no way out.
  if (const auto [known, isNew] = returns_.try_emplace(definition, true); !isNew)
    return known->second;
  ++depth_;
  const bool returns =
      allOf(Tree(definition).nodes(), [&](const Node& inner) { return surelyCompletes(inner); });
  --depth_;
  return returns_[definition] = returns;
}

Effect Effects::ofExpression(const Node& expression) {
  Effect effect = Effect::None;
  forEachNode(expression, [&](const Node& node) {
    if (effect != Effect::Writes) effect = std::max(effect, ofNode(node, false));
  });
  return effect;
}

bool isBuiltInOnPointer(const Node& node) {
  return node.is(CXCursor_UnexposedExpr) && node.children.size() > 1 &&
         node.children.front()->isExpression() &&
         anyOf(node.children, [](const Node* one) { return one->type().kind == CXType_Pointer; });
}

Effect Effects::ofNode(const Node& node, bool localsArePrivate) {
  if (isBuiltInOnPointer(node)) return Effect::Writes;
  if (assigns(node))
    return localsArePrivate && isPartOfLocal(node.operand()) ? Effect::None : Effect::Writes;
  switch (node.cursor.kind) {
    case CXCursor_CallExpr: {
      if (node.calls("operator=") && localsArePrivate && isPartOfLocal(node.operand()))
        return Effect::Reads;
      const CXCursor callee = node.referenced();
      const CXType made =
          callee.kind == CXCursor_Constructor ? node.type() : clang_getCursorResultType(callee);
      return std::max(ofFunction(callee), ofDestroying(made));
    }
    case CXCursor_InitListExpr:
    case CXCursor_CXXFunctionalCastExpr: return ofDestroying(node.type());
    case CXCursor_VarDecl:
      return hasCleanupFunction(node.cursor) ? Effect::Writes : ofDestroying(node.type());
    case CXCursor_CXXNewExpr:
    case CXCursor_CXXDeleteExpr:
    case CXCursor_CXXThrowExpr:
    case CXCursor_GCCAsmStmt: return Effect::Writes;
    case CXCursor_DeclRefExpr:
    case CXCursor_MemberRefExpr:
      if (mayBeMadeOnFirstUse(node.referenced())) return Effect::Writes;
      break;
    case CXCursor_ArraySubscriptExpr:
    case CXCursor_UnaryOperator: break;
    default: return Effect::None;
  }
  // To name an object reads nothing; to take a scalar's value does.
  if (!isScalar(node.type())) return Effect::None;
  if (node.is(CXCursor_UnaryOperator))
    return node.isUnary(CXUnaryOperator_Deref) ? Effect::Reads : Effect::None;
  if (!node.is(CXCursor_DeclRefExpr)) return Effect::Reads;
  const CXCursor variable = node.referenced();
  if (variable.kind == CXCursor_EnumConstantDecl ||
      clang_isConstQualifiedType(canonicalTypeOf(variable)) != 0) {
    return Effect::None;
  }
  return isAutomatic(variable) ? Effect::ReadsLocals : Effect::Reads;
}

bool Effects::writesLocals(const Node& expression) {
  bool writes = false;
  forEachNode(expression, [&](const Node& node) {
    writes |= node.calls("operator()") ||
              (node.is(CXCursor_DeclRefExpr) && isAutomatic(node.referenced()) && mayMutate(node));
  });
  return writes;
}

}  // namespace rehome::clang
