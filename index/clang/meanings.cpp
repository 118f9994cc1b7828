#include "index/clang/meanings.h"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <optional>
#include <set>
#include <tuple>

#include "index/clang/analysis/effects.h"
#include "index/clang/analysis/type_nature.h"
#include "index/clang/clang.h"
#include "index/clang/cursor_tree.h"
#include "index/clang/header_parts.h"
#include "index/clang/macros.h"
#include "index/clang/parsing.h"
#include "index/clang/readers/unit_reader.h"
#include "index/clang/symbol_table.h"
#include "index/project/project_files.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

using namespace clang;
using Sort = Referent::Sort;
using Evaluation = std::unique_ptr<void, decltype(&clang_EvalResult_dispose)>;

/// True for a USR that an edit elsewhere can change: it holds an offset, or a second function.
bool isUnstable(std::string_view usr) {
  if (usr.find("@F@") != usr.rfind("@F@")) return true;
  for (std::size_t at = usr.find('@'); at != std::string_view::npos && at + 1 < usr.size();
       at = usr.find('@', at + 1)) {
    if (usr[at + 1] >= '0' && usr[at + 1] <= '9') return true;
  }
  return usr.empty();
}

/// Each unit has its own copy of an internal constant, and macros may give each another value.
Hash constantValueOf(CXCursor variable) {
  if (variable.kind != CXCursor_VarDecl || !isScalar(canonicalTypeOf(variable))) return 0;
  const Evaluation value(clang_Cursor_Evaluate(variable), clang_EvalResult_dispose);
  if (!value) return 0;
  const CXEvalResultKind kind = clang_EvalResult_getKind(value.get());
  if (kind == CXEval_Int) return Hash(clang_EvalResult_getAsLongLong(value.get()));
  if (kind == CXEval_Float) return std::bit_cast<Hash>(clang_EvalResult_getAsDouble(value.get()));
  return kind == CXEval_StrLiteral ? hashOf(clang_EvalResult_getAsStr(value.get())) : 0;
}

/// What a template has found out, if the node asks: `has_size<T>::value`, `has_size_v<T>`,
/// `Sized<T>` or `requires { t.size(); }`. An edit can change that without changing any referent.
std::optional<long long> answerAt(const Node& node) {
  if (node.is(CXCursor_DeclRefExpr) || node.is(CXCursor_MemberRefExpr)) {
    const CXCursor constant = node.referenced();
    // Only a USR shows the template arguments of a variable, or of the class around an enum.
    if (!isKind(constant, {CXCursor_VarDecl, CXCursor_EnumConstantDecl, CXCursor_UnexposedDecl}) ||
        !isScalar(node.type()) || isLocal(constant) || !hasSubstring(usrOf(constant), ">"))
      return std::nullopt;
  } else if (!node.is(CXCursor_ConceptSpecializationExpr) && !node.is(CXCursor_RequiresExpr)) {
    return std::nullopt;
  }
  const Evaluation value(clang_Cursor_Evaluate(node.cursor), clang_EvalResult_dispose);
  if (!value || clang_EvalResult_getKind(value.get()) != CXEval_Int) return std::nullopt;
  return clang_EvalResult_getAsLongLong(value.get());
}

/// The function that the node calls or names, or the null cursor.
CXCursor functionUsedBy(const Node& node) {
  if (!isKind(node.cursor, {CXCursor_DeclRefExpr, CXCursor_MemberRefExpr, CXCursor_CallExpr}))
    return clang_getNullCursor();
  const CXCursor used = node.referenced();
  return isFunction(used) ? used : clang_getNullCursor();
}

/// libclang exposes no variable template.
bool isTemplate(CXCursor declaration) {
  return isKind(declaration, {CXCursor_ClassTemplate, CXCursor_ClassTemplatePartialSpecialization,
                              CXCursor_FunctionTemplate, CXCursor_TypeAliasTemplateDecl,
                              CXCursor_ConceptDecl, CXCursor_UnexposedDecl});
}

bool isInClass(CXCursor declaration) {
  const CXCursor parent = clang_getCursorSemanticParent(declaration);
  return isClass(parent) || (parent.kind == CXCursor_EnumDecl && isInClass(parent));
}

/// The innermost instantiation that is or holds the declaration. Else no declaration.
CXCursor instanceAround(CXCursor declaration) {
  while (clang_isDeclaration(declaration.kind) != 0 &&
         isNull(clang_getSpecializedCursorTemplate(declaration)))
    declaration = clang_getCursorSemanticParent(declaration);
  return declaration;
}

/// What names that instantiation in every parse; 0 outside templates.
Hash instantiationAround(CXCursor inner) {
  const CXCursor declaration = instanceAround(inner);
  if (clang_isDeclaration(declaration.kind) == 0) return 0;
  const std::string usr = usrOf(declaration);
  // Whether a body is instantiated depends on its callers, which may move to another unit.
  return isUnstable(usr) ? kUnnamedInstantiation
                         : hashOf(usr, clang_isCursorDefinition(declaration));
}

/// The cursor visitor and the indexer each miss some contexts, so both are read.
class MeaningReader {
 public:
  explicit MeaningReader(TranslationUnit& unit) : unit_(unit), macros_(unit) {}

  Meanings read() && {
    for (CXFile file : unit_.files()) indexOf(file);
    mainFile_ = indexOf(
        clang_getFile(unit_.get(), take(clang_getTranslationUnitSpelling(unit_.get())).c_str()));
    for (const CXCursor cursor : unit_.topLevel()) {
      if (cursor.kind == CXCursor_MacroDefinition) macros_.define(cursor);
      if (isInSystemHeader(cursor)) continue;
      if (cursor.kind == CXCursor_MacroExpansion) readMacro(cursor);
      if (clang_isDeclaration(cursor.kind) != 0) visit(cursor);
    }
    runIndexer();
    while (!unread_.empty()) {
      const CXCursor function = unread_.back();
      unread_.pop_back();
      readInstantiation(function);
    }
    const auto key = [](const Meaning& one) {
      return std::tie(one.file, one.offset, one.instantiation, one.referent);
    };
    auto& meanings = result_.meanings;
    std::sort(meanings.begin(), meanings.end(),
              [&](const Meaning& a, const Meaning& b) { return key(a) < key(b); });
    meanings.erase(
        std::unique(meanings.begin(), meanings.end(),
                    [&](const Meaning& a, const Meaning& b) { return key(a) == key(b); }),
        meanings.end());
    sortUnique(result_.instantiations);
    result_.access.resize(result_.files.size());
    return std::move(result_);
  }

 private:
  std::uint32_t indexOf(CXFile file) {
    const auto [entry, isNew] = files_.try_emplace(file);
    if (!isNew) return entry->second;
    // A new file that is included through `..` has two handles.
    const std::string& path = unit_.pathOf(file);
    entry->second = std::uint32_t(std::ranges::find(result_.files, path) - result_.files.begin());
    if (entry->second == result_.files.size()) result_.files.push_back(path);
    return entry->second;
  }

  void add(const Position& where, Hash instantiation, std::uint32_t referent) {
    if (where.file != nullptr)
      result_.meanings.push_back({indexOf(where.file), where.offset, instantiation, referent});
  }

  std::uint32_t valueOf(Sort sort, Hash identity, const std::string& name) {
    const auto [entry, isNew] = values_.try_emplace({sort, identity}, result_.referents.size());
    if (isNew) result_.referents.push_back({.sort = sort, .identity = identity, .name = name});
    return entry->second;
  }

  std::uint32_t referentOf(CXCursor declaration) {
    const auto [entry, isNew] = referents_.try_emplace(declaration, result_.referents.size());
    if (!isNew) return entry->second;
    const Position where = positionOf(clang_getCanonicalCursor(patternOf(declaration)));
    const std::string usr = usrOf(declaration);
    const bool internal =
        clang_getCursorLinkage(declaration) == CXLinkage_Internal && !isInSystemHeader(declaration);
    const bool implicit = kindOf(declaration) == CXCursor_Constructor ||
                          kindOf(declaration) == CXCursor_ConversionFunction;
    const CXCursor parent = clang_getCursorSemanticParent(declaration);
    const bool local = isLocal(declaration);
    const std::string scope =
        clang_isDeclaration(parent.kind) != 0 && !local ? nameOf(parent) + "::" : "";
    result_.referents.push_back(
        {implicit ? Sort::ImplicitCall : Sort::Declaration,
         local || isUnstable(usr)
             ? 0
             : hashOf(usr, internal ? hashOf(unit_.pathOf(where.file), constantValueOf(declaration))
                                    : 0),
         indexOf(where.file), where.offset, scope + take(clang_getCursorDisplayName(declaration))});
    result_.referents.back().isInstantiated = !CursorEqual()(patternOf(declaration), declaration) ||
                                              !isNull(clang_getSpecializedCursorTemplate(parent));
    result_.referents.back().isFunction = isFunction(declaration);
    result_.referents.back().isTemplate = isTemplate(declaration);
    result_.referents.back().isInternal = internal;
    result_.referents.back().isInNamespace = !local && !isInClass(declaration);
    follow(declaration);
    if (isFunction(declaration) && !isInSystemHeader(declaration)) {
      const CXCursor pattern = patternOf(declaration);
      const CXCursor body = clang_getCursorDefinition(pattern);
      result_.referents.back().isDefined =
          !isNull(body) || clang_CXXMethod_isDefaulted(pattern) != 0;
      result_.referents.back().isInline =
          !isNull(body) &&
          (clang_Cursor_isFunctionInlined(body) != 0 || !CursorEqual()(pattern, declaration));
    }
    if (!local && !isInSystemHeader(declaration) &&
        (isFunction(declaration) || kindOf(declaration) == CXCursor_VarDecl))
      locateDefinition(declaration, result_.referents.back());
    return entry->second;
  }

  void locateDefinition(CXCursor declaration, Referent& referent) {
    const CXCursor definition = clang_getCursorDefinition(declaration);
    if (isNull(definition)) return;
    referent.definition = spanOf(definition);
    referent.definitionFile = indexOf(positionOf(definition).file);
    referent.instantiation = instantiationAround(definition);
  }

  /// A `#pragma pack` or an `#include <pshpack1.h>` shows in nothing else.
  void readLayout(CXCursor type) {
    if (clang_isCursorDefinition(type) == 0 || kindOf(type) == CXCursor_ClassTemplate) return;
    const auto size = clang_Type_getSizeOf(canonicalTypeOf(type));
    if (size < 0) return;
    const std::string layout = fmt::format("a type of {} bytes, aligned to {},", size,
                                           clang_Type_getAlignOf(canonicalTypeOf(type)));
    add(positionOf(type), 0, valueOf(Sort::Layout, hashOf(layout), layout));
  }

  /// A header's `static Registrar registrar;` runs once for each unit that includes it.
  void readObjectPerUnit(const Node& variable) {
    const CXLinkageKind linkage = clang_getCursorLinkage(variable.cursor);
    const Position where = positionOf(variable.cursor);
    if ((linkage != CXLinkage_Internal && linkage != CXLinkage_UniqueExternal) ||
        where.file == nullptr || indexOf(where.file) == mainFile_ ||
        effects_.ofExpression(variable) != Effect::Writes)
      return;
    const auto tokens = unit_.textOf(where.file).tokensIn(spanOf(variable.cursor));
    const auto callsOurCode = [](const Node& node) {
      // Before C++17, a copy that may be elided names no constructor.
      const bool isElided = isNull(node.referenced()) && isLibraryValue(node.type()) &&
                            node.children.size() == 1 && isLibraryValue(node.children[0]->type());
      return node.is(CXCursor_CallExpr) && !isElided && !isInSystemHeader(node.referenced());
    };
    // A library's object, such as a map of constants, is made unnoticed.
    if (contains(tokens, "constexpr") ||
        (!isScalar(variable.type()) && !anyOf(Tree(variable.cursor).nodes(), callsOurCode)))
      return;
    result_.warnings.hazards.push_back(
        {unit_.pathOf(where.file), where.offset, where.line,
         fmt::format("{} would initialise a `{}` of its own", result_.files[mainFile_],
                     nameOf(variable.cursor))});
  }

  void readMacro(CXCursor expansion) {
    const Position where = positionOf(expansion);
    // Whether a guard is defined at its #ifndef depends on the order of includes, and means
    // nothing.
    if (unit_.textOf(where.file).tokenAt(where.offset).inDirective) return;
    add(where, 0,
        valueOf(Sort::Value, macros_.summarise(expansion).definition + 1,
                "a definition of " + nameOf(expansion)));
  }

  void visit(CXCursor root) {
    const Tree tree(root);
    for (const Node& node : tree.nodes()) {
      readAnswer(node, 0);
      if (clang_isDeclaration(node.cursor.kind) != 0 || node.is(CXCursor_CXXBaseSpecifier))
        readPart(node);
      follow(functionUsedBy(node));
      if (isKind(node.cursor, {CXCursor_DeclRefExpr, CXCursor_MemberRefExpr, CXCursor_TypeRef,
                               CXCursor_TemplateRef})) {
        readReference(node);
      } else if (isClass(node.cursor)) {
        projectClasses_.insert(nameOf(node.cursor));
        readLayout(node.cursor);
      } else if (node.is(CXCursor_VarDecl)) {
        readObjectPerUnit(node);
      } else if (isFunction(node.cursor)) {
        referentOf(node.cursor);
        // A destructor overrides that of every base, whichever lies between.
        if (!node.is(CXCursor_Destructor)) readOverrides(node.cursor);
      } else if (isKind(node.cursor,
                        {CXCursor_IntegerLiteral, CXCursor_FloatingLiteral, CXCursor_StringLiteral,
                         CXCursor_CharacterLiteral, CXCursor_CXXBoolLiteralExpr})) {
        // One from a macro's body is covered by the macro's definition.
        const Position where = positionOf(node.cursor);
        if (where.inMacroBody || where.file == nullptr) continue;
        const std::string text(unit_.textOf(where.file).tokenAt(where.offset).text);
        add(where, 0, valueOf(Sort::Value, hashOf(text), text));
      }
    }
  }

  void readPart(const Node& node) {
    const CXFile where = positionOf(node.cursor).file;
    if (where == nullptr || indexOf(where) == mainFile_) return;
    if (auto part = headerPartAt(node)) {
      part->file = indexOf(where);
      result_.parts.push_back(*part);
    } else if (const int access = clang_getCXXAccessSpecifier(node.cursor);
               access != CX_CXXInvalidAccessSpecifier && !node.is(CXCursor_CXXAccessSpecifier) &&
               !isLocal(node.cursor)) {
      result_.access.resize(result_.files.size());
      Hash& all = result_.access[indexOf(where)];
      all = hashOf(std::to_string(access), all);
    }
  }

  void readAnswer(const Node& node, Hash instantiation) {
    const auto answer = answerAt(node);
    if (!answer) return;
    const std::string name = canonicalTypeOf(node.cursor).kind == CXType_Bool
                                 ? fmt::format("{}", *answer != 0)
                                 : std::to_string(*answer);
    add(positionOf(node.cursor), instantiation, valueOf(Sort::Answer, hashOf(name), name));
  }

  /// No visitor lists the instantiations, so they are found by following the calls.
  void follow(CXCursor function) {
    if (!isFunction(function) || isNull(clang_getSpecializedCursorTemplate(function))) return;
    const CXCursor definition = clang_getCursorDefinition(function);
    if (!isNull(definition) && followed_.try_emplace(definition).second)
      unread_.push_back(definition);
  }

  bool isInstantiatedForProject(CXCursor function) const {
    const std::string usr = usrOf(function);
    return anyOf(split(usr, "@S@"), [&](std::string_view part) {
      return projectClasses_.contains(part.substr(0, part.find_first_of("@#>")));
    });
  }

  /// Reads what the indexer leaves out: what the template has decided, and in a system header its
  /// calls. The standard library's own decisions, such as whether to copy bytes, do not show.
  void readInstantiation(CXCursor function) {
    const bool isInLibrary = isInSystemHeader(function);
    if (isInLibrary && !isInstantiatedForProject(function)) return;
    const Hash instantiation = instantiationOf(function);
    const bool decides = instantiation != kUnnamedInstantiation && !isOfStandardLibrary(function);
    const Tree tree(function);
    // Two specialisations or overloads can give an instantiation the same name.
    if (decides && tree.body() != nullptr)
      add(positionOf(tree.body()->cursor), instantiation, valueOf(Sort::Answer, 0, "this body"));
    for (const Node& node : tree.nodes()) {
      if (decides) readAnswer(node, instantiation);
      const CXCursor used = functionUsedBy(node);
      follow(used);
      if (isInLibrary && !isNull(used) && (decides || !isInSystemHeader(used)))
        add(positionOf(node.cursor), instantiation, referentOf(used));
    }
  }

  /// Each source file may give a function default arguments of its own, though not in its class.
  void readDefaults(CXCursor function, const Position& use) {
    std::string defaults;
    for (int i = 0; i < clang_Cursor_getNumArguments(function); ++i) {
      const CXCursor value = initialValueOf(clang_Cursor_getArgument(function, i));
      const CXFile file = isNull(value) ? nullptr : positionOf(value).file;
      if (file == nullptr || unit_.isSystem(file) || isHeader(unit_.pathOf(file))) continue;
      const CXCursor owner = clang_getCursorSemanticParent(function);
      const bool isInClass =
          isClass(owner) && positionOf(owner).file == file && spanOf(owner).contains(spanOf(value));
      if (!isInClass) defaults += fmt::format(" {}", unit_.textOf(file).slice(spanOf(value)));
    }
    if (!defaults.empty())
      add(use, 0, valueOf(Sort::Defaults, hashOf(defaults), "a call that defaults to" + defaults));
  }

  void readReference(const Node& node) {
    const CXCursor declaration = node.referenced();
    if (clang_isDeclaration(declaration.kind) == 0) return;
    const Position where = positionOf(node.cursor);
    add(where, 0, referentOf(declaration));
    if (isFunction(declaration)) readDefaults(declaration, where);
    if (!node.is(CXCursor_MemberRefExpr) || node.operand() != nullptr) return;
    const Node* owner = node.parent;
    while (owner->parent != nullptr && !isFunction(owner->cursor) && !owner->is(CXCursor_FieldDecl))
      owner = owner->parent;
    const std::string name = nameOf(clang_getCursorSemanticParent(owner->cursor));
    add(where, 0, valueOf(Sort::Receiver, hashOf(name.substr(0, name.find(' '))), "this " + name));
  }

  void readOverrides(CXCursor method) {
    CXCursor* overridden = nullptr;
    unsigned count = 0;
    clang_getOverriddenCursors(method, &overridden, &count);
    const std::unique_ptr<CXCursor, decltype(&clang_disposeOverriddenCursors)> owner(
        overridden, clang_disposeOverriddenCursors);
    for (const CXCursor base : std::span(overridden, count)) {
      const Referent known = result_.referents[referentOf(base)];
      const std::uint32_t index =
          valueOf(Sort::Override, known.identity + 1, "an override of " + known.name);
      // Its place tells if the overridden method is declared anew.
      result_.referents[index].file = known.file;
      result_.referents[index].offset = known.offset;
      add(positionOf(method), 0, index);
    }
  }

  Hash instantiationOf(CXCursor container) {
    if (clang_isDeclaration(container.kind) == 0) return 0;
    if (const Hash* known = lookUp(instantiations_, container)) return *known;
    const Hash instantiation = instantiationAround(container);
    if (instantiation != 0) {
      result_.instantiations.push_back(instantiation);
      // No call need name it, if it is virtual or a destructor.
      follow(instanceAround(container));
    }
    return instantiations_[container] = instantiation;
  }

  void readIndexed(const CXIdxEntityRefInfo& reference) {
    if (reference.referencedEntity == nullptr) return;
    const Hash instantiation =
        reference.container != nullptr ? instantiationOf(reference.container->cursor) : 0;
    const CXSourceLocation location = clang_indexLoc_getCXSourceLocation(reference.loc);
    if (clang_Location_isInSystemHeader(location) != 0) return;
    CXCursor entity = reference.referencedEntity->cursor;
    // `std::tuple<A, B>` names its specialisation only in the units that need it complete.
    if (entity.kind == CXCursor_ClassTemplatePartialSpecialization && isOfStandardLibrary(entity))
      entity = clang_getSpecializedCursorTemplate(entity);
    add(positionOf(location), instantiation, referentOf(entity));
  }

  void runIndexer() {
    IndexerCallbacks callbacks{};
    callbacks.indexEntityReference = [](CXClientData self, const CXIdxEntityRefInfo* reference) {
      static_cast<MeaningReader*>(self)->readIndexed(*reference);
    };
    const std::unique_ptr<void, decltype(&clang_IndexAction_dispose)> action(
        clang_IndexAction_create(unit_.index()), clang_IndexAction_dispose);
    constexpr unsigned kOptions =
        CXIndexOpt_IndexFunctionLocalSymbols | CXIndexOpt_IndexImplicitTemplateInstantiations;
    if (clang_indexTranslationUnit(action.get(), this, &callbacks, sizeof callbacks, kOptions,
                                   unit_.get()) != 0) {
      throw std::runtime_error("libclang could not index the unit");
    }
  }

  TranslationUnit& unit_;
  Macros macros_;
  Effects effects_;
  Meanings result_;
  std::uint32_t mainFile_ = 0;
  std::map<CXFile, std::uint32_t> files_;
  std::map<std::pair<Sort, Hash>, std::uint32_t> values_;
  CursorMap<std::uint32_t> referents_;
  CursorMap<Hash> instantiations_;
  std::set<std::string, std::less<>> projectClasses_;
  CursorMap<bool> followed_;
  std::vector<CXCursor> unread_;  ///< The definitions of instantiated functions.
};

bool hasOpenMpPragmas(const TranslationUnit& unit) {
  return anyOf(unit.files(), [&](CXFile file) {
    return !unit.isSystem(file) && lineWithWord(unit.bytesOf(file), "omp") != 0;
  });
}

}  // namespace

ThoroughParse parseThoroughly(const ThoroughRequest& request, const Path& root,
                              const std::map<std::string, std::string>& overlay) {
  std::vector<std::string> arguments = warningArgumentsFor(request.unit->flags);
  append(arguments, argumentsFor(*request.unit));
  std::erase(arguments, "-w");
  TranslationUnit unit({root, request.unit->file, arguments, overlay});
  ThoroughParse parse{.inputs = inputsOf(unit)};
  std::vector<Problem> errors = unit.errors();
  if (contains(arguments, kOpenMpMacro) && hasOpenMpPragmas(unit)) {
    arguments.emplace_back("-fopenmp");
    errors = TranslationUnit({root, request.unit->file, arguments, overlay}).errors();
  }
  const bool isReadable = errors.size() <= request.toleratedErrors;
  if (isReadable && !request.errorsOnly) parse.meanings = MeaningReader(unit).read();
  parse.meanings.errors = std::move(errors);
  addWarnings(unit.warnings(), request.unit->flags, parse.meanings.warnings);
  if (isReadable && !request.describedFiles.empty()) {
    parse.facts = readUnit(
        unit, {[&](const std::string& path) { return contains(request.describedFiles, path); },
               true,
               {},
               request.filesWithBodies});
    parse.facts.file = request.unit->file;
  }
  unit.leaveToTheSystem();
  return parse;
}

}  // namespace rehome
