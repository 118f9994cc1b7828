#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "index/clang/clang.h"
#include "index/facts.h"

namespace rehome::clang {

/// The macros in force at one point of a unit. Feed it the definitions in the order of the parse.
class Macros {
 public:
  /// `precompiled` are those whose definitions the unit does not show, sorted by name.
  explicit Macros(TranslationUnit& unit, std::span<const KnownMacro> precompiled = {})
      : unit_(unit), precompiled_(precompiled) {}

  void define(CXCursor definition);
  MacroSummary summarise(CXCursor expansion);
  /// Of the macro's last definition, with those that it expands to; 0 if there is none.
  Hash hashOfDefinitions(std::string_view name);
  /// Those of them that stringify or describe their place, sorted by name.
  std::vector<KnownMacro> remarkable();

 private:
  MacroSummary summariseDefinition(CXCursor outermost);

  TranslationUnit& unit_;
  std::span<const KnownMacro> precompiled_;
  std::map<std::string, CXCursor, std::less<>> definitions_;
  CursorMap<MacroSummary> summaries_;
};

/// What the project's macros could do in another configuration, such as under another compiler.
class InactiveMacros {
 public:
  struct Reach {
    bool usesArguments = false;           ///< Then it may write them, or keep their address.
    bool showsWrite = false;              ///< It plainly writes one.
    std::set<std::string_view> names;     ///< Those that it spells itself, which may be locals.
    std::set<std::string_view> declared;  ///< What lasts to the end of the block around it.
    bool jumps = false;
  };

  /// `precompiled` are the project's headers that the unit got from a precompiled header.
  InactiveMacros(TranslationUnit& unit, std::span<const Path> precompiled)
      : unit_(unit), precompiled_(precompiled) {}

  /// Of the definitions that #if leaves out, for this macro and for those that it expands to.
  Reach reachOf(std::string_view name);
  /// The same, with what its arguments do there: `DEBUG_ONLY(Timer timer;)` declares `timer`.
  Reach reachAt(const SourceText& text, const Token& name);
  /// The macro arguments in `code` that another definition may write. Assertions and logging
  /// are taken to read theirs, unless a definition shows otherwise.
  std::vector<Span> writableArguments(const SourceText& text, std::span<const MacroUse> macros,
                                      Span code);

 private:
  struct Definition {
    Reach reach;
    bool isActive = false;
  };

  void readDefinitions();

  TranslationUnit& unit_;
  std::span<const Path> precompiled_;
  std::optional<std::multimap<std::string_view, Definition>> definitions_;
};

}  // namespace rehome::clang
