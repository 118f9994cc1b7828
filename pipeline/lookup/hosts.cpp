#include "pipeline/lookup/hosts.h"

#include <fmt/core.h>

#include <map>
#include <tuple>

#include "pipeline/left_out.h"
#include "pipeline/lookup/lookup.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/text.h"

namespace rehome {
namespace {

class HostSelector {
 public:
  explicit HostSelector(Session& session)
      : index_(session.index()), catalogue_(session.catalogue()) {}

  void addPath(const std::string& path) {
    paths_.push_back(path);
    const auto counts = [&](const CatalogueFile& file) {
      return file.role == FileRole::Own && !isCSource(file.path) && liesUnder(file.path, path) &&
             (file.path == path || index_.isBuilt(file));
    };
    for (const CatalogueClass& known : catalogue_.classes()) {
      if (!known.functions.empty() && anyOf(known.files(), [&](const std::string& file) {
            return counts(*catalogue_.file(file));
          })) {
        add({&known, known.file}).paths.push_back(path);
      }
    }
    for (const CatalogueFunction& function : catalogue_.functions()) {
      if (function.owner != nullptr) continue;
      if (counts(*function.file) || isDeclaredUnder(function, path)) {
        Host& host = add({nullptr, function.file});
        if (!contains(host.paths, path)) host.paths.push_back(path);
      }
    }
  }

  void addClass(const CatalogueClass& known) { add({&known, known.file}).isNamed = true; }

  SearchScope finish() && {
    std::vector<Host> hosts;
    hosts.reserve(hosts_.size());
    for (auto& [key, host] : hosts_) hosts.push_back(std::move(host));
    return {std::move(hosts), std::move(paths_)};
  }

 private:
  /// For a header named on its own: whether it may declare a function that is defined elsewhere.
  bool isDeclaredUnder(const CatalogueFunction& function, const std::string& path) const {
    const CatalogueFile* header = catalogue_.file(path);
    return header != nullptr && function.file->role == FileRole::Own &&
           header->mentions(function.outline->name) &&
           index_.graph().reaches(function.file->path, path);
  }

  Host& add(const Host& host) {
    return hosts_.try_emplace({host.file, host.owner}, host).first->second;
  }

  const Index& index_;
  const Catalogue& catalogue_;
  std::map<std::pair<const CatalogueFile*, const CatalogueClass*>, Host> hosts_;
  std::vector<std::string> paths_;
};

void warnOfRole(std::string_view subject, const CatalogueFile& file, Session& session) {
  const bool mayBeClaimed = file.role == FileRole::Borrowed || file.role == FileRole::Vendored;
  session.reporter().warn(fmt::format(
      "{} is {}, for which rehome suggests nothing{}", subject, describeRoleOf(file),
      mayBeClaimed ? ". If it is yours, mark its files -linguist-vendored in .gitattributes" : ""));
}

std::string projectPath(const std::string& argument, Session& session) {
  std::string path = relativeIfUnder(realPath(argument), session.index().root());
  if (path.starts_with('/')) {
    throw Error(
        fmt::format("{} lies outside the project at {}", argument, session.index().root().string()),
        "Ask about one project at a time.");
  }
  const auto& files = session.catalogue().files();
  const auto* first =
      findIf(files, [&](const CatalogueFile& file) { return liesUnder(file.path, path); });
  if (first == nullptr) {
    throw Error(fmt::format("found no C++ source file at {}", realPath(argument).string()),
                "Run rehome in a C++ project, and name its source files, folders or classes.");
  }
  if (!anyOf(files, [&](const CatalogueFile& file) {
        return liesUnder(file.path, path) && file.role == FileRole::Own;
      })) {
    warnOfRole(argument, *first, session);
  }
  return path;
}

}  // namespace

SearchScope selectScope(Session& session, const std::vector<std::string>& arguments) {
  HostSelector selector(session);
  if (arguments.empty()) selector.addPath(projectPath(session.index().root(), session));
  for (const std::string& argument : arguments) {
    // A class and a program built beside it may well share a name.
    const bool isClass = !session.catalogue().classesNamed(argument).empty() && !isFolder(argument);
    if (!isClass && (isFile(argument) || isFolder(argument))) {
      selector.addPath(projectPath(argument, session));
      continue;
    }
    if (!isClass && argument.find_first_of("./") != std::string::npos)
      throw unknownFile(argument, session.catalogue());
    for (const CatalogueClass* known : findClasses(session, argument)) {
      selector.addClass(*known);
      if (known->file->role != FileRole::Own) warnOfRole(known->name, *known->file, session);
    }
  }
  return std::move(selector).finish();
}

SearchScope scopeOfPaths(Session& session, const std::vector<std::string>& paths) {
  HostSelector selector(session);
  for (const std::string& path : paths) selector.addPath(path);
  return std::move(selector).finish();
}

Host hostOf(const CatalogueFunction& function) {
  return {.owner = function.owner,
          .file = function.owner != nullptr ? function.owner->file : function.file,
          .paths = {function.file->path}};
}

std::vector<const Unit*> unitsOf(const Host& host, const Index& index) {
  auto units =
      index.homesOf(host.owner != nullptr ? host.owner->files() : std::vector{host.file->path});
  if (anyOf(units, [](const Unit* unit) { return unit->isListed; })) {
    std::erase_if(units, [&](const Unit* unit) {
      return !unit->isListed && isCppSource(unit->file) && !contains(host.paths, unit->file);
    });
  }
  return units;
}

std::vector<const FunctionFacts*> definitionsOf(const Host& host, const FactBase& facts) {
  const SymbolId owner =
      host.owner != nullptr ? facts.classAt(host.file->path, host.owner->outline->offset) : 0;
  std::vector<const FunctionFacts*> definitions;
  if (host.owner == nullptr) definitions = facts.functionsIn({host.file->path, {0, Offset(-1)}});
  if (owner != 0) definitions = facts.functionsOwnedBy(owner);
  std::erase_if(definitions, [&](const FunctionFacts* function) {
    return !function->traits.isDefinition || function->owner != owner ||
           (owner != 0 && function->traits.isFriend);
  });
  std::sort(definitions.begin(), definitions.end(),
            [](const FunctionFacts* a, const FunctionFacts* b) {
              return std::tie(a->file, a->nameOffset) < std::tie(b->file, b->nameOffset);
            });
  return definitions;
}

bool isSelected(const Host& host, const FunctionFacts& definition, const FactBase& facts) {
  return host.isNamed || anyOf(host.paths, [&](const std::string& path) {
           return liesUnder(definition.file, path) ||
                  liesUnder(facts.symbol(definition.symbol).file, path);
         });
}

}  // namespace rehome
