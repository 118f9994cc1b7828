// What a question is about: classes, and files with free functions.
#pragma once

#include <string>
#include <vector>

#include "pipeline/session.h"

namespace rehome {

/// A class, or the free functions of one file.
struct Host {
  const CatalogueClass* owner = nullptr;
  const CatalogueFile* file = nullptr;
  bool isNamed = false;
  /// Unless it is named, only methods that are declared or defined under these paths count.
  std::vector<std::string> paths;
};

struct SearchScope {
  std::vector<Host> hosts;
  std::vector<std::string> paths;  ///< They may hold files without any function.
};

/// What paths and class names select; with none, the whole project. Throws Error.
SearchScope selectScope(Session& session, const std::vector<std::string>& arguments);

inline std::vector<Host> selectHosts(Session& session, const std::vector<std::string>& arguments) {
  return selectScope(session, arguments).hosts;
}

/// For paths from the root, which need hold no code. The empty path is the whole project.
SearchScope scopeOfPaths(Session& session, const std::vector<std::string>& paths);

/// The function's class or file, of which only the functions in its own file count.
Host hostOf(const CatalogueFunction& function);

/// The units whose facts rank a host's methods. They depend on the host alone. A source that the
/// build leaves out counts only if it is one of the host's paths.
std::vector<const Unit*> unitsOf(const Host& host, const Index& index);

/// The definitions of all its functions, in the order of the text.
std::vector<const FunctionFacts*> definitionsOf(const Host& host, const FactBase& facts);

bool isSelected(const Host& host, const FunctionFacts& definition, const FactBase& facts);

}  // namespace rehome
