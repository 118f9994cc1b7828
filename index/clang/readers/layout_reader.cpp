#include "index/clang/readers/layout_reader.h"

#include <algorithm>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "index/clang/analysis/contents.h"
#include "index/clang/analysis/type_nature.h"
#include "index/clang/analysis/type_parts.h"
#include "index/syntax/expressions.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome::clang {
namespace {

using Types = std::vector<CXType>;

/// The standard's containers and algorithms work alike for any layout. Its traits do not, except
/// those that ask which type it is.
bool standardTemplateSeesLayout(std::string name) {
  static const auto identities = split(
      "is_same is_base_of is_class is_enum is_union is_void is_const is_volatile is_pointer "
      "is_array is_reference is_lvalue_reference is_rvalue_reference is_function is_integral "
      "is_floating_point is_arithmetic is_scalar is_signed is_unsigned is_polymorphic is_sorted",
      " ");
  if (name.ends_with("_v")) name.resize(name.size() - 2);
  if (name.starts_with("is_") || name.starts_with("has_")) return !contains(identities, name);
  return isOneOf(name, {"alignment_of", "aligned_union", "aligned_union_t", "bit_cast", "as_bytes",
                        "as_writable_bytes", "atomic", "atomic_ref", "copyable", "movable",
                        "copy_constructible", "semiregular", "regular"});
}

/// In `sizeof rows / sizeof rows[0]` the size of an element cancels out.
bool countsElements(const Node& size) {
  const Node* division = outermostOf(size).parent;
  if (division == nullptr ||
      clang_getCursorBinaryOperatorKind(division->cursor) != CXBinaryOperator_Div)
    return false;
  const auto measuredBy = [](const Node* side) {
    const Node& query = essenceOf(*side);
    return query.is(CXCursor_UnaryExpr) && !query.children.empty()
               ? bareTypeOf(query.children.back()->type())
               : CXType{};
  };
  const CXType array = measuredBy(division->children.front());
  return isArrayType(array) && clang_equalTypes(bareTypeOf(clang_getArrayElementType(array)),
                                                measuredBy(division->children.back())) != 0;
}

/// `sizeof`, `alignof`, `alignas`, `noexcept`, `offsetof` or a built-in trait such as `__is_pod`.
/// libclang exposes the last two only as expressions without an operand.
bool isLayoutQuery(const Node& node) {
  if (node.is(CXCursor_UnaryExpr)) return !countsElements(node);
  if (node.is(CXCursor_BuiltinBitCastExpr) || node.is(CXCursor_AlignedAttr)) return true;
  const CXTypeKind result = node.type().kind;
  return node.is(CXCursor_UnexposedExpr) && (result == CXType_Bool || result == CXType_ULong) &&
         (node.children.empty() || !node.children.front()->isExpression());
}

/// `#pragma pack`, or `_Pragma("pack(1)")`, in a file or in a macro.
bool hasPackPragma(std::string_view bytes) {
  for (std::size_t at = bytes.find("pack"); at != bytes.npos; at = bytes.find("pack", at + 1)) {
    const std::string_view before = bytes.substr(0, bytes.find_last_not_of(" \t(\"", at - 1) + 1);
    if (before.ends_with("pragma") || before.ends_with("_Pragma")) return true;
  }
  return false;
}

/// `#pragma pack` leaves an attribute that libclang counts but does not show. Where the class has
/// others, such as `final`, any such pragma in the unit counts, which `unitPacks` remembers.
bool isPacked(const Node& owner, TranslationUnit& unit, std::optional<bool>& unitPacks) {
  if (clang_Cursor_hasAttrs(owner.cursor) == 0 || clang_isCursorDefinition(owner.cursor) == 0)
    return false;
  const auto isAttribute = [](const Node* one) { return clang_isAttribute(one->cursor.kind) != 0; };
  if (!anyOf(owner.children, isAttribute) ||
      anyOf(owner.children, [](const Node* one) { return one->is(CXCursor_PackedAttr); }))
    return true;
  if (!unitPacks)
    unitPacks = anyOf(unit.files(), [&](CXFile file) { return hasPackPragma(unit.bytesOf(file)); });
  return *unitPacks;
}

/// True if its packing leaves every part aligned as it would be anyway, as `pack(8)` mostly does.
bool isFullyAligned(CXType record) {
  const auto alignment = clang_Type_getAlignOf(record);
  return alignment >= static_cast<long long>(alignof(void*)) &&
         allOf(subobjectsOf(record), [&](CXType part) {
           const auto needed = clang_Type_getAlignOf(part);
           return isReferenceType(part) || (needed > 0 && needed <= alignment);
         });
}

/// True if the base is the first at each step, and not virtual.
bool isFirstBaseOf(CXType base, CXType derived) {
  const auto members = declarationsIn(derived);
  const CXCursor* first =
      findIf(members, [](CXCursor one) { return one.kind == CXCursor_CXXBaseSpecifier; });
  if (first == nullptr || clang_isVirtualBase(*first) != 0) return false;
  const CXType next = bareTypeOf(canonicalTypeOf(*first));
  return clang_equalTypes(next, base) != 0 || isFirstBaseOf(base, next);
}

/// A first base with a virtual method has the object's own address, whichever fields the two have.
bool startsWithBase(CXType derived, CXType base) {
  const auto isVirtualMethod = [](CXCursor member) {
    return clang_CXXMethod_isVirtual(member) != 0;
  };
  return isFirstBaseOf(base, derived) && anyOf(declarationsIn(base), isVirtualMethod);
}

/// The template or concept that the node names, or the null cursor.
CXCursor templateNamedBy(const Node& node) {
  if (node.is(CXCursor_TemplateRef)) return node.referenced();
  if (node.is(CXCursor_OverloadedDeclRef)) return clang_getOverloadedDecl(node.cursor, 0);
  if (!node.is(CXCursor_DeclRefExpr)) return clang_getNullCursor();
  // An instance of a variable template is told from other variables by the arguments in its USR.
  const CXCursor named = node.referenced();
  const bool isVariable = isKind(named, {CXCursor_VarDecl, CXCursor_UnexposedDecl});
  return isVariable && !isLocal(named) && hasSubstring(usrOf(named), nameOf(named) + ">")
             ? named
             : clang_getNullCursor();
}

/// True if the expression only compares or prints the pointers that it is given.
bool onlyLooksAtAddress(const Node* user) {
  if (user == nullptr) return false;
  const auto operation = clang_getCursorBinaryOperatorKind(user->cursor);
  return operation == CXBinaryOperator_EQ || operation == CXBinaryOperator_NE ||
         (user->calls("operator<<") && isOfStandardLibrary(user->referenced()));
}

/// True for a function that casts a pointer back to the object's class, or never looks behind its
/// `void*`.
bool isCallbackFor(CXType object, const Node& argument) {
  const Node& named = essenceOf(argument);
  const CXCursor function = clang_getCursorDefinition(
      (named.isUnary(CXUnaryOperator_AddrOf) ? essenceOf(*named.operand()) : named).referenced());
  if (!isFunction(function)) return false;
  const Tree tree(function);
  const auto isOpaque = [](const Node& node) {
    return clang_getPointeeType(node.type()).kind == CXType_Void;
  };
  const auto takesIt = [&](const Node& node) {
    return node.is(CXCursor_ParmDecl) && isOpaque(node);
  };
  const auto usesIt = [&](const Node& node) {
    return node.is(CXCursor_DeclRefExpr) && isOpaque(node) &&
           !onlyLooksAtAddress(outermostOf(node).parent);
  };
  const auto castsBack = [&](const Node& node) {
    return isKind(node.cursor, {CXCursor_CStyleCastExpr, CXCursor_CXXStaticCastExpr,
                                CXCursor_CXXReinterpretCastExpr}) &&
           clang_equalTypes(bareTypeOf(clang_getPointeeType(node.type())), object) != 0;
  };
  return anyOf(tree.nodes(), castsBack) ||
         (anyOf(tree.nodes(), takesIt) && !anyOf(tree.nodes(), usesIt));
}

/// True for a conversion to `void*` that is compared or printed, or goes to an allocator or beside
/// a callback.
bool handsOnAddress(const Node& cast) {
  const Node* user = outermostOf(cast).parent;
  while (user != nullptr && clang_equalTypes(user->type(), cast.type()) != 0 &&
         isKind(user->cursor, {CXCursor_CStyleCastExpr, CXCursor_CXXStaticCastExpr}))
    user = outermostOf(*user).parent;
  if (user == nullptr || clang_getPointeeType(cast.type()).kind != CXType_Void) return false;
  if (onlyLooksAtAddress(user)) return true;
  if (!user->is(CXCursor_CallExpr)) return false;
  if (namesAllocator(nameOf(user->cursor))) return true;
  const CXType object =
      bareTypeOf(clang_getPointeeType(withoutImplicit(*cast.children.back()).type()));
  // `send(&host, sizeof host, done)` means its bytes.
  return !anyOf(user->children, [](const Node* one) { return isLayoutQuery(essenceOf(*one)); }) &&
         anyOf(std::span(user->children).subspan(1),
               [&](const Node* argument) { return isCallbackFor(object, *argument); });
}

/// True in `memset(&part_, 0, sizeof(part_))`, which stays within the field.
bool isGivenOwnSize(const Node& cast, CXCursor field) {
  const Node* call = outermostOf(cast).parent;
  if (call == nullptr || !call->is(CXCursor_CallExpr) || !isInSystemHeader(call->referenced()) ||
      !isOneOf(nameOf(call->cursor), {"memset", "memcpy", "memmove", "memcmp"}))
    return false;
  const Node& size = essenceOf(*call->children.back());
  return size.is(CXCursor_UnaryExpr) && size.children.size() == 1 &&
         clang_equalTypes(bareTypeOf(size.children[0]->type()),
                          bareTypeOf(canonicalTypeOf(field))) != 0;
}

class LayoutReader {
 public:
  LayoutReader(TranslationUnit& unit, SymbolTable& symbols) : unit_(unit), symbols_(symbols) {}

  std::vector<LayoutUse> read() && {
    for (const CXCursor cursor : unit_.topLevel()) {
      if (clang_isDeclaration(cursor.kind) != 0 && !isInSystemHeader(cursor))
        pending_.push_back({cursor, {}});
    }
    while (!pending_.empty()) {
      current_ = std::move(pending_.back());
      pending_.pop_back();
      const Tree tree(current_.declaration);
      for (const Node& node : tree.nodes()) visit(node);
    }
    return std::move(uses_);
  }

 private:
  struct Code {
    CXCursor declaration{};
    /// What an instantiation's template parameters may stand for. libclang shows no operand for
    /// `sizeof(T)` there, so it counts for all of them.
    Types arguments;
  };

  void visit(const Node& node) {
    if (isLayoutQuery(node)) {
      readQuery(node);
    } else if (const CXCursor named = templateNamedBy(node); !isNull(named)) {
      if (const auto kind = queryBehind(named))
        readTemplateUse(node.is(CXCursor_DeclRefExpr) ? node : *node.parent, named, *kind);
    } else if (isKind(node.cursor, {CXCursor_InitListExpr, CXCursor_CXXParenListInitExpr})) {
      readList(node);
    } else if (node.is(CXCursor_UnionDecl)) {
      add(node, node.type(), LayoutUse::Kind::Bytes);
    } else if (isKind(node.cursor, {CXCursor_StructDecl, CXCursor_ClassDecl})) {
      if (isPacked(node, unit_, unitPacks_)) {
        addClass(node, node.cursor,
                 isFullyAligned(bareTypeOf(node.type())) ? LayoutUse::Kind::IdlePacking
                                                         : LayoutUse::Kind::Bytes);
      }
    } else if (node.is(CXCursor_VarDecl)) {
      if (!isLocal(node.cursor) && !isReferenceType(node.type()))
        add(node, node.type(), LayoutUse::Kind::Global);
    } else if (isKind(node.cursor,
                      {CXCursor_DeclRefExpr, CXCursor_MemberRefExpr, CXCursor_CallExpr})) {
      readCallee(node);
    } else if (isKind(node.cursor,
                      {CXCursor_UnexposedExpr, CXCursor_CStyleCastExpr, CXCursor_CXXStaticCastExpr,
                       CXCursor_CXXFunctionalCastExpr, CXCursor_CXXReinterpretCastExpr})) {
      readCast(node);
    }
  }

  /// Nothing for the size of a pointer.
  std::optional<LayoutUse::Kind> kindOf(const Node& query) {
    const Position where = positionOf(query.cursor);
    if (!query.is(CXCursor_UnaryExpr) || where.inMacroBody || isInSystemHeader(query.cursor))
      return LayoutUse::Kind::Query;
    const SourceText& text = unit_.textOf(where.file);
    if (isSizeOfPointerAt(text, text.indexAt(where.offset))) return std::nullopt;
    return text.tokenAt(where.offset) == "sizeof" ? LayoutUse::Kind::Size : LayoutUse::Kind::Query;
  }

  void readQuery(const Node& query) {
    const auto kind = kindOf(query);
    if (!kind) return;
    if (query.operand() == nullptr) addArguments(query, *kind);
    if (query.is(CXCursor_BuiltinBitCastExpr)) add(query, query.type(), LayoutUse::Kind::Bytes);
    for (const Node* child : query.children) add(query, child->type(), *kind);
  }

  /// What the template, or one that it names, asks: nothing, only sizes, or more.
  std::optional<LayoutUse::Kind> queryBehind(CXCursor root) {
    const auto [entry, isNew] = queries_.try_emplace(root);
    std::optional<LayoutUse::Kind>& found = entry->second;
    if (!isNew) return found;
    CursorMap<bool> seen;
    for (std::vector pending{root}; !pending.empty();) {
      const CXCursor next = pending.back();
      pending.pop_back();
      if (!seen.try_emplace(next).second) continue;
      if (isOfStandardLibrary(next)) {
        if (standardTemplateSeesLayout(nameOf(next))) return found = LayoutUse::Kind::Query;
        continue;
      }
      // libclang does not show what a variable template is initialised with.
      if (isKind(next, {CXCursor_VarDecl, CXCursor_UnexposedDecl}))
        return found = LayoutUse::Kind::Query;
      const CXCursor definition = clang_getCursorDefinition(next);
      const Tree tree(isNull(definition) ? next : definition);
      for (const Node& node : tree.nodes()) {
        if (const auto kind = isLayoutQuery(node) ? kindOf(node) : std::nullopt) found = kind;
        if (found == LayoutUse::Kind::Query) return found;
        if (const CXCursor named = templateNamedBy(node); !isNull(named)) pending.push_back(named);
      }
    }
    return found;
  }

  /// The template's arguments are among the children of the node that names it.
  void readTemplateUse(const Node& user, CXCursor named, LayoutUse::Kind kind) {
    // Only a variable's type shows what an instantiation has put in for the arguments.
    const CXType type = user.is(CXCursor_VarDecl) ? bareTypeOf(user.type()) : CXType{};
    if (type.kind == CXType_Record &&
        CursorEqual()(clang_getSpecializedCursorTemplate(clang_getTypeDeclaration(type)), named)) {
      for (const CXType argument : typeArgumentsOf(type))
        add(user, innermostTypeOf(argument), kind);
    } else {
      addArguments(user, kind);
    }
    for (const Node* child : user.children) {
      if (child->is(CXCursor_TypeRef) || child->isExpression())
        add(user, innermostTypeOf(child->type()), kind);
    }
  }

  void readCallee(const Node& node) {
    const CXCursor callee = node.referenced();
    if (!isFunction(callee)) return;
    const bool isGenericLambda = isLocal(callee) && nameOf(callee) == "operator()";
    if (CursorEqual()(patternOf(callee), callee) && !isGenericLambda) return;
    if (!followed_.try_emplace(callee).second) return;
    const Types arguments = argumentsOf(callee, node);
    if (!isOfStandardLibrary(callee)) {
      const CXCursor definition = clang_getCursorDefinition(callee);
      if (!isNull(definition)) pending_.push_back({definition, arguments});
    } else if (standardTemplateSeesLayout(nameOf(callee))) {
      for (const CXType type : arguments) add(node, type, LayoutUse::Kind::Bytes);
    } else if (anyOf(arguments, isCallableOfProject)) {
      // As in `std::for_each(first, last, [](auto& one) {...})`, which instantiates the lambda.
      pending_.push_back({clang_getCursorDefinition(callee), {}});
    }
  }

  static bool isCallableOfProject(CXType type) {
    return anyOf(contentsOf(type), [](CXType part) {
      const CXCursor owner = classOfObject(part);
      return !isNull(owner) && !isInSystemHeader(owner) &&
             (isLocal(owner) || anyOf(childrenOf(owner), [](CXCursor member) {
                return member.kind == CXCursor_FunctionTemplate && nameOf(member) == "operator()";
              }));
    });
  }

  /// libclang lists the template arguments of free functions only. A method's are among the types
  /// of its class, its signature, its call and its caller.
  Types argumentsOf(CXCursor callee, const Node& reference) const {
    Types types;
    for (int i = 0; i < clang_Cursor_getNumTemplateArguments(callee); ++i)
      types.push_back(clang_Cursor_getTemplateArgumentType(callee, i));
    const CXType signature = canonicalTypeOf(callee);
    for (int i = 0; i < clang_getNumArgTypes(signature); ++i)
      types.push_back(clang_getArgType(signature, i));
    if (callee.kind != CXCursor_FunctionDecl) {
      types.push_back(canonicalTypeOf(clang_getCursorSemanticParent(callee)));
      const Node* name = reference.is(CXCursor_CallExpr) ? reference.operand() : nullptr;
      for (const Node* child : (name != nullptr ? withoutImplicit(*name) : reference).children) {
        if (child->is(CXCursor_TypeRef)) types.push_back(child->type());
      }
      const bool hasOwnArguments =
          isLocal(callee) ||
          clang_getSpecializedCursorTemplate(callee).kind == CXCursor_FunctionTemplate;
      if (hasOwnArguments) append(types, current_.arguments);
    }
    Types distinct;
    for (const CXType type : types) {
      const CXType object = innermostTypeOf(type);
      const auto isSame = [&](CXType known) { return clang_equalTypes(known, object) != 0; };
      if (object.kind == CXType_Record && !anyOf(distinct, isSame)) distinct.push_back(object);
    }
    return distinct;
  }

  /// A pointer or reference that is converted to an unrelated type, such as `char*` or `uintptr_t`.
  void readCast(const Node& cast) {
    if (cast.children.empty() || !cast.children.back()->isExpression()) return;
    const Node& operand = *cast.children.back();
    const bool reinterprets = cast.is(CXCursor_CXXReinterpretCastExpr);
    const bool isPointers =
        cast.type().kind == CXType_Pointer && operand.type().kind == CXType_Pointer;
    const bool givesAddress = operand.type().kind == CXType_Pointer &&
                              cast.type().kind > CXType_Bool && cast.type().kind <= CXType_Int128 &&
                              !cast.is(CXCursor_UnexposedExpr);
    if (!isPointers && !givesAddress && !reinterprets && !cast.is(CXCursor_CStyleCastExpr)) return;
    if (cast.type().kind == CXType_Void) return;
    const auto objectOf = [&](const Node& node) {
      const bool points = isPointers || (givesAddress && &node == &operand);
      return bareTypeOf(points ? clang_getPointeeType(node.type()) : node.type());
    };
    const CXType from = objectOf(operand);
    const CXType to = objectOf(cast);
    const bool isWithinHierarchy =
        from.kind == CXType_Record && to.kind == CXType_Record &&
        (reinterprets ? startsWithBase(from, to) || startsWithBase(to, from)
                      : !cast.is(CXCursor_CStyleCastExpr) || holds(from, to) || holds(to, from));
    if (isWithinHierarchy || clang_equalTypes(from, to) != 0) return;
    const bool isOpaque = isPointers && (from.kind == CXType_Void || handsOnAddress(cast));
    for (const CXType side : {from, to})
      add(cast, side, isOpaque ? LayoutUse::Kind::Address : LayoutUse::Kind::Cast);
    // `memset(&first_, 0, 8)` may run on into the next field.
    const Node& address = essenceOf(operand);
    if (!address.isUnary(CXUnaryOperator_AddrOf)) return;
    const CXCursor field = essenceOf(*address.operand()).referenced();
    if (field.kind == CXCursor_FieldDecl && !isGivenOwnSize(cast, field))
      addClass(cast, clang_getCursorSemanticParent(field), LayoutUse::Kind::Cast);
  }

  static bool holds(CXType whole, CXType part) {
    return anyOf(contentsOf(whole), [&](CXType one) { return clang_equalTypes(one, part) != 0; });
  }

  void readList(const Node& list) {
    const CXType type = list.type();
    if (list.children.empty() || (type.kind != CXType_Record && !isArrayType(type))) return;
    if (!isArrayType(type)) addClass(list, classOfObject(type), LayoutUse::Kind::Aggregate);
    const Types parts = isArrayType(type) ? Types(list.children.size(), type) : subobjectsOf(type);
    for (std::size_t i = 0; i < std::min(parts.size(), list.children.size()); ++i) {
      const Node& value = *list.children[i];
      const CXCursor expected = classOfObject(parts[i]);
      const bool isDesignated = value.type().kind == CXType_Void;
      if (isDesignated || essenceOf(value).is(CXCursor_InitListExpr)) continue;
      const CXCursor given = classOfObject(value.type());
      const bool isWhole = isNull(expected) ? !isArrayType(parts[i]) || isArrayType(value.type())
                                            : CursorEqual()(expected, given);
      if (isWhole) continue;
      // Once braces are left out, the values that follow cannot be matched with their parts.
      for (const CXType later : std::span(parts).subspan(i))
        add(list, later, LayoutUse::Kind::ElidedBraces);
      return;
    }
  }

  void addArguments(const Node& place, LayoutUse::Kind kind) {
    for (const CXType type : current_.arguments) add(place, type, kind);
  }

  void add(const Node& place, CXType type, LayoutUse::Kind kind) {
    for (const CXType part : contentsOf(bareTypeOf(type)))
      addClass(place, classOfObject(part), kind);
  }

  /// Keeps every global, and the first use of each other kind.
  void addClass(const Node& place, CXCursor owner, LayoutUse::Kind kind) {
    if (isNull(owner) || isInSystemHeader(owner)) return;
    // The standard library's own code is read only to reach the project's lambdas.
    if (isInSystemHeader(place.cursor) && isOfStandardLibrary(current_.declaration)) return;
    const SymbolId id = symbols_.idOf(owner);
    if (id == 0 || (kind != LayoutUse::Kind::Global && !recorded_.emplace(id, kind).second)) return;
    const Position where = positionOf(place.cursor);
    uses_.push_back({id, kind, unit_.pathOf(where.file), where.line});
  }

  TranslationUnit& unit_;
  SymbolTable& symbols_;
  std::optional<bool> unitPacks_;
  Code current_;
  std::vector<Code> pending_;
  CursorMap<bool> followed_;
  CursorMap<std::optional<LayoutUse::Kind>> queries_;
  std::set<std::pair<SymbolId, LayoutUse::Kind>> recorded_;
  std::vector<LayoutUse> uses_;
};

}  // namespace

std::vector<LayoutUse> readLayoutUses(TranslationUnit& unit, SymbolTable& symbols) {
  return LayoutReader(unit, symbols).read();
}

}  // namespace rehome::clang
