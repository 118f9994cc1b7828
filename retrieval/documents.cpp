#include "retrieval/documents.h"

#include <unordered_map>

#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

// A name says more about a topic than any one use does.
constexpr float kNameWeight = 3;

class DocumentBuilder {
 public:
  void add(std::string_view text, float count) {
    const auto [entry, isNew] = positions_.try_emplace(text, terms_.size());
    if (isNew) terms_.push_back({text, 0});
    terms_[entry->second].count += count;
  }

  void addBody(const CatalogueFunction& function) {
    for (const Mention& mention : function.outline->mentions) {
      add(function.file->outline.identifiers[mention.identifier], mention.count);
    }
  }

  Document finish() && { return std::move(terms_); }

 private:
  Document terms_;
  std::unordered_map<std::string_view, std::size_t> positions_;
};

}  // namespace

Document documentOf(const CatalogueFunction& function) {
  DocumentBuilder builder;
  builder.add(function.outline->name, kNameWeight);
  builder.addBody(function);
  return std::move(builder).finish();
}

Document documentOf(const CatalogueClass& owner, const CatalogueFunction* without) {
  DocumentBuilder builder;
  builder.add(lastName(owner.name), kNameWeight * 2);
  for (const MemberOutline& member : owner.outline->members) {
    if (without == nullptr || member.name != without->outline->name)
      builder.add(member.name, kNameWeight);
  }
  for (const std::string_view word : split(owner.outline->comment, " ")) builder.add(word, 1);
  for (const CatalogueFunction* function : owner.functions) {
    if (function != without) builder.addBody(*function);
  }
  return std::move(builder).finish();
}

}  // namespace rehome
