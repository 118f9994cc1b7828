// What every name in a unit refers to, in a form that can be compared across an edit.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "index/clang/inputs.h"
#include "index/clang/warnings.h"
#include "index/facts.h"
#include "index/project/compile_database.h"

namespace rehome {

struct Referent {
  enum class Sort : std::uint8_t {
    Declaration,
    ImplicitCall,  ///< A constructor or a conversion, whose place in an expression is arbitrary.
    Receiver,      ///< The class of an implicit `this`.
    Override,
    Value,     ///< A literal or a macro's definition.
    Layout,    ///< A class's size and alignment.
    Defaults,  ///< The default arguments that a source file gives the function.
    Answer,    ///< The value of a trait or a concept, or the body that an instantiation takes.
  };

  Sort sort = Sort::Declaration;
  Hash identity = 0;  ///< 0 where only its place identifies it, as with a local variable.
  std::uint32_t file = 0;
  Offset offset = 0;
  std::string name;
  bool isDefined = true;  ///< False for a function whose body this unit does not see.
  bool isInline = false;  ///< Only units that see its body can link against it.
  bool isInstantiated = false;
  bool isFunction = false;
  bool isTemplate = false;
  bool isInternal = false;
  bool isInNamespace = false;  ///< Any file may add a namesake there, unlike in a class.
  /// The definition of a function or a variable of the project; empty if this unit sees none.
  Span definition;
  std::uint32_t definitionFile = 0;
  Hash instantiation = 0;  ///< That of the meanings in its definition.
};

/// Stands for all instantiations whose names hold an offset, which any edit may shift.
constexpr Hash kUnnamedInstantiation = 1;

struct Meaning {
  std::uint32_t file = 0;
  Offset offset = 0;
  Hash instantiation = 0;  ///< 0 outside templates.
  std::uint32_t referent = 0;
};

/// A `class Name;` in a namespace, or a function that is no operator, special member, friend or
/// template, and neither virtual nor local to its file.
struct HeaderPart {
  std::uint32_t file = 0;
  Span span;
  Offset name = 0;
  Offset body = 0;  ///< The span's end if it has none.
  std::uint8_t access = 0;
  bool isFunction = false;
};

struct Meanings {
  std::vector<std::string> files;
  std::vector<Referent> referents;
  /// All in the project's files; in system headers, those of instantiations for its classes.
  std::vector<Meaning> meanings;
  std::vector<Hash> instantiations;  ///< Sorted.
  std::vector<Problem> errors;
  CompilerWarnings warnings;
  std::vector<HeaderPart> parts;  ///< Of the project's files, but for the unit's own source.
  std::vector<Hash> access;       ///< For each file, who may use its other members and its bases.
};

struct ThoroughParse {
  Meanings meanings;
  UnitFacts facts;
  ParseInputs inputs;
};

struct ThoroughRequest {
  const Unit* unit = nullptr;
  std::vector<std::string> describedFiles;   ///< Those to give facts for.
  std::vector<std::string> filesWithBodies;  ///< Of those, the ones to read statement by statement.
  bool errorsOnly = false;
  /// With more errors than this the verdict is plain, and the broken tree is not worth the risk.
  std::size_t toleratedErrors = std::size_t(-1);
};

/// With all bodies and instantiations, and no precompiled header. It belongs in a worker process.
/// `overlay` has texts that stand in for files.
ThoroughParse parseThoroughly(const ThoroughRequest& request, const Path& root,
                              const std::map<std::string, std::string>& overlay);

}  // namespace rehome
