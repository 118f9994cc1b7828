#include "retrieval/documents.h"

#include <unordered_map>

#include "support/collections.h"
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

Document documentOf(const CatalogueClass& owner) {
  DocumentBuilder builder;
  builder.add(lastName(owner.name), kNameWeight * 2);
  for (const MemberOutline& member : owner.outline->members) builder.add(member.name, kNameWeight);
  for (const std::string_view word : split(owner.outline->comment, " ")) builder.add(word, 1);
  for (const CatalogueFunction* function : owner.functions) builder.addBody(*function);
  return std::move(builder).finish();
}

Surroundings::Surroundings(const CatalogueClass& owner)
    : owner_(&owner), whole_(documentOf(owner)) {
  for (const Term& term : whole_) positions_.emplace(term.text, positions_.size());
}

Surroundings::Surroundings(const std::vector<const CatalogueFunction*>& functions) {
  for (const CatalogueFunction* function : functions) {
    for (const Term& term : documentOf(*function)) {
      shares_[function][whole_.size()] = term.count;
      whole_.push_back(term);
    }
  }
}

Omission Surroundings::shareOf(const CatalogueFunction& function) const {
  if (owner_ == nullptr) return valueAt(shares_, &function);
  Omission share;
  for (const MemberOutline* member : owner_->membersNamed(function.outline->name))
    share[positions_.at(member->name)] += kNameWeight;
  for (const Mention& mention : function.outline->mentions)
    share[positions_.at(function.file->outline.identifiers[mention.identifier])] +=
        float(mention.count);
  return share;
}

}  // namespace rehome
