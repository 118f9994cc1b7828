#include "static_checks/surroundings/known_words.h"

#include <array>
#include <map>
#include <span>

#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

struct WordGroup {
  Purpose purpose;
  std::string_view words;  ///< Separated by spaces.
};

constexpr std::array kAttributes{
    WordGroup{Purpose::ShapesCode,
              "target target_clones optimize optnone minsize section code_seg host device "
              "no_sanitize no_sanitize_address no_sanitize_thread no_sanitize_memory "
              "no_sanitize_undefined no_sanitize_coverage no_address_safety_analysis "
              "disable_sanitizer_instrumentation no_instrument_function "
              "no_profile_instrument_function no_stack_protector stack_protect safebuffers "
              "no_split_stack no_builtin no_thread_safety_analysis zero_call_used_regs suppress"},
    WordGroup{
        Purpose::Describes,
        "noreturn nodiscard warn_unused_result deprecated unavailable availability warning "
        "error pure const malloc restrict noalias returns_nonnull assume_aligned nothrow leaf "
        "sentinel lifetimebound reinitializes abi_tag carries_dependency launch_bounds "
        "analyzer_noreturn internal_linkage exclude_from_explicit_instantiation"},
    WordGroup{Purpose::CountsParameters,
              "nonnull format format_arg alloc_size alloc_align access callback"},
    WordGroup{Purpose::Hint,
              "always_inline forceinline gnu_inline noinline noclone noipa flatten hot cold unused "
              "maybe_unused aligned artificial nodebug cdecl stdcall fastcall thiscall vectorcall "
              "regparm ms_abi sysv_abi no_unique_address"},
    WordGroup{Purpose::Exports, "visibility dllexport dllimport"},
    WordGroup{Purpose::Annotates, "annotate"},
    WordGroup{Purpose::EntryPoint,
              "constructor destructor used retain externally_visible export_name"},
    WordGroup{Purpose::Replaceable, "weak weakref alias ifunc"},
    WordGroup{Purpose::Kernel, "global"},
};

constexpr std::array kWords{
    WordGroup{Purpose::ShapesCode, "__host__ __device__"},
    WordGroup{Purpose::Kernel, "__global__"},
    WordGroup{Purpose::Hint, "__cdecl __stdcall __fastcall __thiscall __vectorcall __noinline__"},
    WordGroup{Purpose::EntryPoint, "asm __asm __asm__"},
    WordGroup{Purpose::Inline, "inline __inline __inline__ __forceinline __forceinline__"},
    WordGroup{Purpose::Constexpr, "constexpr consteval"},
    WordGroup{Purpose::Static, "static"},
    WordGroup{Purpose::Annotates,
              "Q_INVOKABLE Q_SCRIPTABLE Q_SLOT Q_SIGNAL Q_REVISION UFUNCTION UPROPERTY UCLASS "
              "USTRUCT UENUM"},
    WordGroup{Purpose::StandsAlone,
              "; { } : namespace _Pragma __pragma Q_OBJECT Q_GADGET Q_PROPERTY Q_PRIVATE_PROPERTY "
              "Q_PRIVATE_SLOT Q_CLASSINFO Q_INTERFACES Q_PLUGIN_METADATA Q_ENUMS Q_FLAGS "
              "QT_BEGIN_NAMESPACE QT_END_NAMESPACE QT_USE_NAMESPACE GENERATED_BODY "
              "GENERATED_UCLASS_BODY GENERATED_USTRUCT_BODY"},
};

std::map<std::string_view, Purpose> byWord(std::span<const WordGroup> groups) {
  std::map<std::string_view, Purpose> purposes;
  for (const WordGroup& group : groups) {
    for (const std::string_view word : split(group.words, " "))
      purposes.emplace(word, group.purpose);
  }
  return purposes;
}

/// Clang's thread safety analysis has some thirty, such as `exclusive_locks_required`.
bool describesLocking(std::string_view name) {
  return hasSubstring(name, "capability") || hasSubstring(name, "lock_") ||
         hasSubstring(name, "locks_") || name.ends_with("_lock") || name.ends_with("guarded_by");
}

}  // namespace

Purpose purposeOfAttribute(const WrittenAttribute& attribute) {
  static const auto known = byWord(kAttributes);
  if (describesLocking(attribute.name)) return Purpose::Describes;
  const Purpose* purpose = lookUp(known, attribute.name);
  if (purpose == nullptr) return Purpose::Unknown;
  const bool countsNothing = *purpose == Purpose::CountsParameters && !attribute.hasArguments;
  return countsNothing ? Purpose::Describes : *purpose;
}

std::optional<Purpose> purposeOfWord(std::string_view word) {
  static const auto known = byWord(kWords);
  const Purpose* purpose = lookUp(known, word);
  return purpose != nullptr ? std::optional(*purpose) : std::nullopt;
}

}  // namespace rehome
