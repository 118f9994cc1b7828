#include "static_checks/surroundings/known_words.h"

#include <array>
#include <map>
#include <span>

#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

struct WordGroup {
  Trait trait;
  std::string_view words;  ///< Separated by spaces.
};

constexpr std::array kAttributes{
    WordGroup{Trait::ShapesCode,
              "target target_clones optimize optnone minsize section code_seg host device "
              "no_sanitize no_sanitize_address no_sanitize_thread no_sanitize_memory "
              "no_sanitize_undefined no_sanitize_coverage no_address_safety_analysis "
              "disable_sanitizer_instrumentation no_instrument_function "
              "no_profile_instrument_function no_stack_protector stack_protect safebuffers "
              "no_split_stack no_builtin no_thread_safety_analysis zero_call_used_regs suppress"},
    WordGroup{
        Trait::Describes,
        "noreturn nodiscard warn_unused_result deprecated unavailable availability warning "
        "error pure const malloc restrict noalias returns_nonnull assume_aligned nothrow leaf "
        "sentinel lifetimebound reinitializes abi_tag carries_dependency launch_bounds "
        "analyzer_noreturn internal_linkage exclude_from_explicit_instantiation"},
    WordGroup{Trait::CountsParameters,
              "nonnull format format_arg alloc_size alloc_align access callback"},
    WordGroup{Trait::Hint,
              "always_inline forceinline gnu_inline noinline noclone noipa flatten hot cold unused "
              "maybe_unused aligned artificial nodebug cdecl stdcall fastcall thiscall vectorcall "
              "regparm ms_abi sysv_abi no_unique_address"},
    WordGroup{Trait::Exports, "visibility dllexport dllimport"},
    WordGroup{Trait::Annotates, "annotate"},
    WordGroup{Trait::EntryPoint,
              "constructor destructor used retain externally_visible export_name"},
    WordGroup{Trait::Replaceable, "weak weakref alias ifunc"},
    WordGroup{Trait::Kernel, "global"},
};

constexpr std::array kWords{
    WordGroup{Trait::ShapesCode, "__host__ __device__"},
    WordGroup{Trait::Kernel, "__global__"},
    WordGroup{Trait::Hint, "__cdecl __stdcall __fastcall __thiscall __vectorcall __noinline__"},
    WordGroup{Trait::EntryPoint, "asm __asm __asm__"},
    WordGroup{Trait::Inline, "inline __inline __inline__ __forceinline __forceinline__"},
    WordGroup{Trait::Constexpr, "constexpr consteval"},
    WordGroup{Trait::Static, "static extern"},
    WordGroup{Trait::Annotates,
              "Q_INVOKABLE Q_SCRIPTABLE Q_SLOT Q_SIGNAL Q_REVISION UFUNCTION UPROPERTY UCLASS "
              "USTRUCT UENUM"},
    WordGroup{Trait::StandsAlone,
              "; { } : namespace _Pragma __pragma Q_OBJECT Q_GADGET Q_PROPERTY Q_PRIVATE_PROPERTY "
              "Q_PRIVATE_SLOT Q_CLASSINFO Q_INTERFACES Q_PLUGIN_METADATA Q_ENUMS Q_FLAGS "
              "QT_BEGIN_NAMESPACE QT_END_NAMESPACE QT_USE_NAMESPACE GENERATED_BODY "
              "GENERATED_UCLASS_BODY GENERATED_USTRUCT_BODY"},
};

std::map<std::string_view, Trait> byWord(std::span<const WordGroup> groups) {
  std::map<std::string_view, Trait> traits;
  for (const WordGroup& group : groups) {
    for (const std::string_view word : split(group.words, " ")) traits.emplace(word, group.trait);
  }
  return traits;
}

/// Clang's thread safety analysis has some thirty, such as `exclusive_locks_required`.
bool describesLocking(std::string_view name) {
  return hasSubstring(name, "capability") || hasSubstring(name, "lock_") ||
         hasSubstring(name, "locks_") || name.ends_with("_lock") || name.ends_with("guarded_by");
}

}  // namespace

Trait traitOfAttribute(const WrittenAttribute& attribute) {
  static const auto known = byWord(kAttributes);
  if (describesLocking(attribute.name)) return Trait::Describes;
  const Trait* trait = lookUp(known, attribute.name);
  if (trait == nullptr) return Trait::Unknown;
  const bool countsNothing = *trait == Trait::CountsParameters && !attribute.hasArguments;
  return countsNothing ? Trait::Describes : *trait;
}

std::optional<Trait> traitOfWord(std::string_view word) {
  static const auto known = byWord(kWords);
  const Trait* trait = lookUp(known, word);
  return trait != nullptr ? std::optional(*trait) : std::nullopt;
}

}  // namespace rehome
