#include "cli/chat/completion.h"

#include "cli/chat/request.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

class Completions {
 public:
  explicit Completions(std::string_view typed) : typed_(typed) {}

  /// Up to and including the next separator after what is typed.
  void add(std::string_view whole, std::string_view separator) {
    if (!whole.starts_with(typed_)) return;
    const std::size_t next = whole.find(separator, typed_.size() - (typed_.ends_with(':') ? 1 : 0));
    words_.emplace_back(next == std::string_view::npos ? whole
                                                       : whole.substr(0, next + separator.size()));
  }

  void addName(std::string_view name) {
    add(name, "::");
    const std::size_t scope = name.find("::");
    if (scope != std::string_view::npos && !typed_.empty()) addName(name.substr(scope + 2));
  }

  std::vector<std::string> sorted() && {
    sortUnique(words_);
    return std::move(words_);
  }

 private:
  std::string_view typed_;
  std::vector<std::string> words_;
};

}  // namespace

std::vector<std::string> completionsOf(std::string_view line, const Catalogue& catalogue) {
  const std::string text = toLower(line);
  const auto words = split(text, " ");
  Completions completions(line.substr(line.rfind(' ') + 1));
  if (words.size() == 1) {
    for (const ChatCommand& command : chatCommands())
      completions.add((line.starts_with('/') ? "/" : "") + std::string(command.name), " ");
    return std::move(completions).sorted();
  }
  const std::string_view previous = words[words.size() - 2];
  const bool wantsScope = isOneOf(words.front(), {"/suggest", "suggest"}) || previous == "in";
  const bool wantsClass = wantsScope || isOneOf(previous, {"to", "--to", "into"});
  for (const CatalogueClass& known : catalogue.classes()) {
    if (known.file->role != FileRole::Own) continue;
    if (wantsClass || known.functions.empty()) completions.addName(known.name);
  }
  for (const CatalogueFunction& function : catalogue.functions()) {
    // Typing a class's name must not offer its constructors for it.
    const bool isConstructor =
        function.owner != nullptr && function.owner->name.ends_with(function.outline->name);
    if (function.file->role == FileRole::Own && !wantsClass)
      completions.addName(isConstructor ? function.owner->name + "::" : function.name);
  }
  for (const CatalogueFile& file : catalogue.files()) {
    if (wantsScope && file.role == FileRole::Own) completions.add(file.path, "/");
  }
  return std::move(completions).sorted();
}

}  // namespace rehome
