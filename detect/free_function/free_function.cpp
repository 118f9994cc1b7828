#include "detect/free_function/free_function.h"
#include <fmt/core.h>
#include <algorithm>
#include <cmath>
#include <utility>
#include "index/syntax/declarations.h"
#include "static_checks/filter.h"
#include "support/names.h"

namespace rehome {
namespace {

constexpr std::string_view kFreeFunctionName = "free-function";
constexpr std::uint32_t kShortestFreeFunction = 3;

/// The most hidden of its class's members that the body names. Nothing if it names none.
std::optional<Access> accessNeededBy(const CatalogueFunction& method, const SourceText& text) {
  auto classes = method.owner->ancestors();
  classes.push_back(method.owner);
  std::optional<Access> needed;
  const auto need = [&](Access access) { needed = std::max(needed.value_or(access), access); };
  for (const Token& token : text.tokensIn(method.outline->body)) {
    if (token == "this") need(Access::Public);
    if (!token.isName() || token == method.outline->name) continue;
    for (const CatalogueClass* one : classes) {
      const MemberOutline* member = one->member(token.text);
      if (member != nullptr && (member->access != Access::Public ||
                                !isMemberOrQualifiedAt(text, text.indexAt(token.offset))))
        need(member->access);
    }
  }
  return needed;
}

std::optional<Hint> hintOfMethod(const CatalogueFunction& method, const Index& index) {
  const CatalogueClass& owner = *method.owner;
  const std::string& name = method.outline->name;
  const MemberOutline* declared = owner.member(name);
  if (declared == nullptr || !isIdentifier(name) || name == lastName(owner.name) ||
      owner.hasVirtual(name) || owner.membersNamed(name).size() > 1)
    return std::nullopt;
  const SourceText& text = index.sources().text(method.file->path);
  const std::uint32_t lines = text.lineOf(method.outline->body.end) - method.outline->line + 1;
  const auto needed = accessNeededBy(method, text);
  if (lines < kShortestFreeFunction || needed > Access::Public) return std::nullopt;

  const std::string scope = namespaceAround(owner, index.catalogue());
  const bool isPrivate = declared->access == Access::Private;
  const bool isInSource = isCppSource(method.file->path);
  Hint hint{.smell = {.sites = {{method.file->path, text.tokenAt(method.outline->offset).span()}},
                      .files = {method.file->path},
                      .name = name},
            .identity = hashOf(method.name, hashOf(text.slice(method.outline->body))),
            .signature = method.name,
            .subject = method.name,
            .host = owner.name,
            .targetNamespace = scope,
            .isNameNew = false};
  hint.reason = fmt::format("It uses {} of {}{}.", needed ? "only public members" : "no member",
                            lastName(owner.name), isPrivate ? ", and is private" : "");
  hint.action =
      fmt::format("move `{}` to {}", method.name,
                  scope.empty() ? "the global namespace" : "the namespace `" + scope + "`");
  hint.outcome = isPrivate && isInSource ? "it leaves the class, and only its source file knows it"
                                         : "it becomes a free function";
  // A rule of thumb: most is gained where a helper leaves the header altogether.
  const double length = std::min(std::log(lines / 10.0), 1.0);
  const double rule =
      -3.2 + (isPrivate ? 1.5 : 0) + (needed ? 0 : 1.2) + (isInSource ? 0.8 : 0) + (0.3 * length);
  hint.weigh(kFreeFunctionName,
             {{"rule", rule},
              {"is_private", double(isPrivate)},
              {"uses_host", double(needed.has_value())},
              {"is_in_source", double(isInSource)},
              {"length", length}},
             index.catalogue());
  return hint;
}

std::vector<Hint> findFreeFunctions(const HintSearch& search) {
  std::vector<Hint> hints;
  for (const CatalogueFunction& method : search.index.catalogue().functions()) {
    if (method.owner == nullptr || method.owner->outline->isTemplate ||
        !search.wants(method.file->path) || method.file->suppresses(method.outline->line) ||
        isIgnored(method.name, search.ignored))
      continue;
    if (auto hint = hintOfMethod(method, search.index)) hints.push_back(std::move(*hint));
  }
  return hints;
}

}  // namespace

std::string namespaceAround(const CatalogueClass& owner, const Catalogue& catalogue) {
  std::string scope(scopeOf(owner.name));
  while (!scope.empty() && !catalogue.classesNamed("::" + scope).empty())
    scope = std::string(scopeOf(scope));
  return scope;
}

const HintDetector kFreeFunction{
    .name = kFreeFunctionName,
    .summary = "A method could be a free function",
    .description = "A method needs nothing that is private to its class.",
    .find = findFreeFunctions};

}  // namespace rehome
