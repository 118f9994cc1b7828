#include "static_checks/filter.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include "support/collections.h"
#include "support/names.h"

namespace rehome {
namespace {

bool isSuppressed(const FunctionFacts& definition, const Evidence& evidence) {
  const auto suppresses = [&](const std::string& path, std::uint32_t first, std::uint32_t last) {
    const CatalogueFile* file = evidence.catalogue.file(path);
    for (std::uint32_t line = first; file != nullptr && line <= last; ++line) {
      if (file->suppresses(line)) return true;
    }
    return false;
  };
  const Symbol& host = evidence.symbol(definition.owner);
  return suppresses(host.file, host.line, host.line) ||
         anyOf(evidence.facts.declarationsOf(definition.symbol), [&](const FunctionFacts* one) {
           const CatalogueFile* file = evidence.catalogue.file(one->file);
           if (file == nullptr || file->outline.suppressed.empty()) return false;
           // The comment may stand on any line of the signature.
           const SourceText& text = evidence.text(one->file);
           return suppresses(
               one->file, text.lineOf(one->extent.begin),
               text.lineOf(one->traits.isDefinition ? one->body.begin : one->extent.end));
         });
}

}  // namespace

bool isIgnored(std::string_view name, const std::vector<std::string>& patterns) {
  for (; !name.empty(); name = scopeOf(name)) {
    for (const std::string& pattern : patterns) {
      if (endsWithName(name, pattern) ||
          fnmatch(pattern.c_str(), std::string(name).c_str(), 0) == 0)
        return true;
    }
  }
  return false;
}

std::optional<Refusal> whyImmovable(const Symbol& function, const Evidence& evidence) {
  const std::string name = function.qualifiedName();
  if (!function.isFunction() || function.isOperator())
    return refusalAt(RefusalCode::SpecialMember, function, name);
  if (function.traits.isVirtual) return refusalAt(RefusalCode::Virtual, function, name);
  if (function.traits.isExternC) return refusalAt(RefusalCode::SharedWithC, function, name);
  const CatalogueFile* file = evidence.catalogue.file(function.file);
  if (function.traits.isSystem || file == nullptr) {
    return refusalAt(RefusalCode::NotEditable, function,
                     name + " is declared in a system header or outside the project");
  }
  if (!isEditable(file->role))
    return refusalAt(RefusalCode::NotEditable, function,
                     fmt::format("{} is {}", name, describe(file->role)));
  return std::nullopt;
}

std::optional<Refusal> whyNoTarget(const CatalogueClass& target, const IncludeGraph& graph) {
  const CatalogueFile& file = *target.file;
  if (!isEditable(file.role)) {
    return Refusal{RefusalCode::NotEditable, file.path, target.outline->line,
                   fmt::format("{} is {}", target.name, describe(file.role))};
  }
  const bool hasMethods =
      anyOf(target.outline->members, [](const MemberOutline& member) { return member.isMethod; });
  if (!hasMethods && anyOf(graph.dependantsOf(file),
                           [](const CatalogueFile* user) { return isCSource(user->path); })) {
    return Refusal{RefusalCode::SharedWithC, file.path, target.outline->line, target.name};
  }
  return std::nullopt;
}

std::optional<std::string> whyFiltered(const FunctionFacts& definition, const Evidence& evidence,
                                       const std::vector<std::string>& ignored) {
  const Symbol& function = evidence.symbol(definition.symbol);
  if (const auto refusal = whyImmovable(function, evidence)) return refusal->cause();
  const CatalogueFile* file = evidence.catalogue.file(definition.file);
  if (file != nullptr && file->role != FileRole::Own)
    return fmt::format("it is {}", describe(file->role));
  if (definition.traits.isFromMacro) return "a macro generates it";
  if (definition.traits.isSpecialisation) return "it specialises a template";
  const CatalogueClass* host = evidence.catalogued(evidence.symbol(function.parent));
  const MemberOutline* written = host != nullptr ? host->member(function.name) : nullptr;
  // If a base class's header is missing, or the base depends on a template's parameter, the parse
  // cannot tell that the method overrides. Only `virtual` or `override` in the text does.
  if (written != nullptr && written->isVirtual &&
      (host->outline->isTemplate || host->bases.size() < host->outline->bases.size())) {
    return "it overrides a virtual method";
  }
  if (function.parent == 0 && isOneOf(function.name, {"main", "swap", "begin", "end", "hash_value",
                                                      "to_json", "from_json", "PrintTo"})) {
    return "the language or a library finds it by its name";
  }
  // Clang drops statements with errors, which can make a long body look like an accessor.
  const auto body = definition.traits.hasErrors
                        ? evidence.text(definition.file).tokensIn(definition.body)
                        : std::span<const Token>();
  switch (std::count(body.begin(), body.end(), ";") > 1 ? Shape::Ordinary : definition.shape) {
    case Shape::Empty: return "its body is empty or returns a constant";
    case Shape::Accessor: return "it is an accessor";
    case Shape::Forwarder: return "it only forwards a call";
    case Shape::Ordinary: break;
  }
  return whySuppressed(definition, evidence, ignored);
}

std::optional<std::string> whySuppressed(const FunctionFacts& definition, const Evidence& evidence,
                                         const std::vector<std::string>& ignored) {
  if (isSuppressed(definition, evidence)) return "a NOLINT(rehome) comment suppresses it";
  if (isIgnored(evidence.symbol(definition.symbol).qualifiedName(), ignored))
    return "the ignore list of the settings names it";
  return std::nullopt;
}

}  // namespace rehome
