// Whether anybody could tell that a variable is made and destroyed at another time.
#include <fmt/core.h>

#include <set>

#include "static_checks/broad_variable/broad_variable.h"
#include "static_checks/extract/fragment.h"
#include "support/collections.h"

namespace rehome {
namespace {

/// True if a destructor, an operator or an atexit handler may call the function. It follows callers
/// by name alone, so it errs towards yes.
bool mayRunAtExit(const std::string& name, const Evidence& evidence) {
  constexpr std::size_t kMostCallers = 100;
  std::set<std::string_view> seen{name};
  for (std::vector<std::string_view> pending{name}; !pending.empty();) {
    const std::string_view callee = pending.back();
    pending.pop_back();
    for (const CatalogueFunction* caller : evidence.catalogue.functionsMentioning(callee)) {
      const SourceText& text = evidence.text(caller->file->path);
      if (text.tokenBefore(caller->outline->offset) == "~" || caller->outline->name == "operator" ||
          contains(text.tokensIn(caller->outline->body), "atexit") || seen.size() > kMostCallers)
        return true;
      if (seen.insert(caller->outline->name).second) pending.push_back(caller->outline->name);
    }
  }
  return false;
}

/// Another variable in the region whose constructor or destructor has effects, and so could use
/// this one.
const VariableFacts* noisyVariableIn(const Region& region, const BroadVariable& broad,
                                     const Evidence& evidence) {
  return findIf(evidence.facts.unitOf(region.file)->variables, [&](const VariableFacts& other) {
    return other.isDefinition && other.symbol != broad.symbol->id &&
           region.contains({other.file, other.nameOffset}) &&
           !(other.startsQuietly && other.endsQuietly);
  });
}

std::optional<std::string> whyTimeMatters(const VariableFacts& variable) {
  if (!variable.startsQuietly) return "its initialisation reads or changes other things";
  if (!variable.endsQuietly) return "its destructor has effects";
  return std::nullopt;
}

}  // namespace

bool mayBeCopied(const BroadVariable& broad, const Evidence& evidence) {
  return broad.isConstant() && allOf(broad.uses, [&](const VariableUse& use) {
           const auto body = bodyAt(use.name.start(), evidence);
           return body ? !contains(body->facts.keptConstants, use.name.span.begin)
                       : broad.symbol->type.isScalar;
         });
}

std::optional<std::string> whyNotLocal(const BroadVariable& broad, const FunctionFacts& function,
                                       const Evidence& evidence) {
  const Symbol& user = evidence.symbol(function.symbol);
  const SourceText& text = evidence.text(function.file);
  const auto head = text.tokensIn({function.extent.begin, function.nameOffset});
  if (auto why = whyTimeMatters(*broad.variable)) return why;
  const bool isGeneric =
      user.traits.isTemplate || evidence.symbol(function.owner).traits.isTemplate;
  if (isGeneric && !mayBeCopied(broad, evidence))
    return fmt::format("each instantiation of {} would have its own", user.name);
  if (isHeader(function.file) && broad.symbol->traits.isInternal != user.traits.isInternal &&
      !mayBeCopied(broad, evidence))
    return "the units would have another number of copies";
  if (contains(head, "constexpr") || contains(head, "consteval"))
    return fmt::format("{} is constexpr, and can have nothing static", user.name);
  if (broad.variable->outlivesAll) return std::nullopt;
  // A static local is constructed later, and so destroyed earlier, than a global whose destructor
  // may call the function.
  const FunctionFacts& definition = *broad.definition;
  const bool isCalledUnseen = user.kind == SymbolKind::Destructor || user.isOperator();
  if (isCalledUnseen || mayRunAtExit(user.name, evidence) ||
      noisyVariableIn({definition.file, {definition.nameOffset, Offset(-1)}}, broad, evidence) !=
          nullptr)
    return fmt::format("a destructor may need it through {} after it is gone", user.name);
  return std::nullopt;
}

std::optional<std::string> whyNotShifted(const BroadVariable& broad, const Place& to,
                                         const Evidence& evidence) {
  if (broad.variable->runsNoCode) return std::nullopt;
  if (auto why = whyTimeMatters(*broad.variable)) return why;
  const bool staysInFile = to.file == broad.definition->file;
  const Offset from = staysInFile ? broad.definition->nameOffset : 0;
  const VariableFacts* passed = noisyVariableIn(
      {to.file, {std::min(from, to.offset), std::max(from, to.offset)}}, broad, evidence);
  if (passed == nullptr) return std::nullopt;
  return fmt::format("it would change places with {}, which runs code",
                     evidence.symbol(passed->symbol).name);
}

}  // namespace rehome
