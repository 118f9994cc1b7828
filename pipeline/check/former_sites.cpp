#include "pipeline/check/former_sites.h"

#include <algorithm>
#include <string>

#include "support/collections.h"

namespace rehome {
namespace {

const CatalogueFunction* functionAround(const Region& site, const Catalogue& catalogue) {
  const CatalogueFile* file = catalogue.file(site.file);
  if (file == nullptr) return nullptr;
  const auto* outline = findIf(file->outline.functions, [&](const FunctionOutline& one) {
    return Span{one.offset, one.body.end}.contains(site.span.begin);
  });
  return outline != nullptr ? catalogue.functionAt(site.file, outline->offset) : nullptr;
}

std::string nameOrNothing(const CatalogueFunction* function) {
  return function != nullptr ? function->name : "";
}

/// The name that the function around the site had before the change.
std::string formerFunctionOf(const Region& site, const Index& index, EarlierVersion& version) {
  const CatalogueFunction* function = functionAround(site, index.catalogue());
  if (function == nullptr) return "";
  const auto place = version.changes().formerly({site.file, function->outline->offset});
  return nameOrNothing(place ? version.session().catalogue().functionAt(place->file, place->offset)
                             : function);
}

bool hasSameTokens(const Region& now, const Index& index, const Region& old, const Index& earlier) {
  const SourceText& text = index.sources().text(now.file);
  const SourceText& oldText = earlier.sources().text(old.file);
  const auto tokens = text.tokensIn(now.span);
  const auto oldTokens = oldText.tokensIn(old.span);
  return std::ranges::equal(tokens, oldTokens, [&](const Token& a, const Token& b) {
    if (a == b.text) return true;
    if (!a.isName() || !b.isName()) return false;
    // A site that is only a name was renamed if the one name has replaced the other.
    return tokens.size() > 1 ||
           (!contains(text.tokens(), b.text) && !contains(oldText.tokens(), a.text));
  });
}

}  // namespace

bool continuesSites(const std::vector<Region>& present, const Index& index,
                    const std::vector<Region>& former, EarlierVersion& version) {
  const Index& earlier = version.session().index();
  std::vector<Region> unmatched = former;
  for (const Region& site : present) {
    const auto match = std::ranges::find_if(unmatched, [&](const Region& old) {
      return hasSameTokens(site, index, old, earlier) &&
             formerFunctionOf(site, index, version) ==
                 nameOrNothing(functionAround(old, earlier.catalogue()));
    });
    if (match != unmatched.end()) unmatched.erase(match);
  }
  return former.size() - unmatched.size() >= 2;
}

}  // namespace rehome
