#include "pipeline/model/chat_facts.h"

#include <fmt/core.h>

#include <set>

#include "pipeline/lookup/excerpt.h"
#include "retrieval/summary.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::size_t kMostFacts = 12;
constexpr std::size_t kNearestClasses = 3;
constexpr std::size_t kMostUsers = 8;
// A name that more functions than this have says nothing without its class.
constexpr std::size_t kMostNamesakes = 2;

std::vector<std::string> identifiersIn(std::string text) {
  std::replace_if(text.begin(), text.end(), std::not_fn(isIdentifierCharacter), ' ');
  return shellWords(text);
}

bool isOwn(const CatalogueFile* file) { return file->role == FileRole::Own; }

class FactGatherer {
 public:
  explicit FactGatherer(Session& session) : session_(session), catalogue_(session.catalogue()) {}

  void addNamedIn(const std::string& text) {
    const auto words = identifiersIn(text);
    const auto lowered = identifiersIn(toLower(text));
    const auto isNamed = [&](const CatalogueClass* known) {
      return known != nullptr && contains(lowered, toLower(lastName(known->name)));
    };
    std::vector<const CatalogueClass*> owners;
    for (const CatalogueFunction& function : catalogue_.functions()) {
      const std::string& name = function.outline->name;
      // A plain word such as "size" is more likely English than code.
      const bool isTelling =
          wordsOf(name).size() > 1 && catalogue_.namesakes(name) <= kMostNamesakes;
      const bool isConstructor =
          function.owner != nullptr && lastName(function.owner->name) == name;
      if (!contains(words, name) || isConstructor || !(isTelling || isNamed(function.owner)))
        continue;
      add(function);
      if (function.owner != nullptr) owners.push_back(function.owner);
    }
    for (const CatalogueClass& known : catalogue_.classes()) {
      if (isNamed(&known) || contains(owners, &known)) add(known, words);
    }
  }

  void addNearestTo(const std::string& text) {
    const auto words = identifiersIn(text);
    Document document;
    for (const std::string& word : words) document.push_back({word});
    const Vector query = session_.embedder().embed({&document, 1}).front();
    for (const CatalogueClass* known : session_.classes().nearest(query, kNearestClasses))
      add(*known, words);
  }

  std::vector<Offer> facts;

 private:
  std::string usersOf(std::string_view name, const CatalogueClass* except) const {
    std::vector<std::string> users;
    for (const CatalogueFunction* user : catalogue_.functionsMentioning(name)) {
      if (isOwn(user->file) && (except == nullptr || user->owner != except))
        users.push_back(user->name);
    }
    sortUnique(users);
    if (users.empty()) return "";
    const std::string count =
        counted(users.size(), except != nullptr ? "outside function" : "function");
    keepFirst(users, kMostUsers);
    return fmt::format(" Its name occurs in {}, such as {}.", count, join(users, ", "));
  }

  void add(const CatalogueFunction& function) {
    if (!isOwn(function.file) || !added_.insert(&function).second) return;
    const Sources& sources = session_.index().sources();
    const std::string& file = function.file->path;
    const Excerpt excerpt{file, function.outline->line,
                          sources.text(file).lineOf(function.outline->body.end)};
    facts.push_back({function.name,
                     fmt::format("At {}:{}.{}", excerpt.file, excerpt.first,
                                 usersOf(function.outline->name, nullptr)),
                     [text = textOf(excerpt, sources)](std::size_t) { return text; }});
  }

  void add(const CatalogueClass& known, const std::vector<std::string>& relevant) {
    if (!isOwn(known.file) || !added_.insert(&known).second) return;
    facts.push_back(
        {known.name,
         fmt::format("At {}:{}, with {}.{}", known.file->path, known.outline->line,
                     counted(known.outline->members.size(), "member"),
                     usersOf(lastName(known.name), &known)),
         [&known, relevant](std::size_t tokens) { return summarise(known, relevant, tokens); }});
  }

  Session& session_;
  const Catalogue& catalogue_;
  std::set<const void*> added_;
};

}  // namespace

std::vector<Offer> factsFor(Session& session, const ChatQuestion& request) {
  FactGatherer gatherer(session);
  if (!request.listed.empty()) {
    gatherer.facts.push_back({"The suggestions of static analysis", "",
                              [text = join(request.listed, "\n")](std::size_t) { return text; }});
  }
  gatherer.addNamedIn(request.question);
  gatherer.addNamedIn(request.context);
  gatherer.addNearestTo(request.question);
  keepFirst(gatherer.facts, kMostFacts);
  return std::move(gatherer.facts);
}

}  // namespace rehome
