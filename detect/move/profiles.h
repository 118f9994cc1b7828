// What is known of a host, a method and a class, each on its own. Signals are read from these.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "detect/move/name_likeness.h"
#include "detect/move/sibling_calls.h"
#include "detect/move/usage.h"
#include "retrieval/class_graph.h"
#include "retrieval/similar_functions.h"

namespace rehome {

/// The functions of one class or, if they are free, of one file.
class HostProfile {
 public:
  HostProfile(const std::vector<const FunctionFacts*>& definitions, const Evidence& evidence);

  const Usages& usages() const { return usages_; }
  const NameSet& names() const { return names_; }

  /// These count a method's neighbours: the other functions, but for accessors.
  double neighbours() const { return std::max(functions_ - 1, 0.0); }
  double neighboursUsing(SymbolId ownMember, const Usage& method) const;
  double neighboursDependingOn(const CatalogueClass& known, const Usage& method) const;
  /// Those that use two of its members or more.
  double neighboursWorkingOn(const CatalogueClass& known, const Usage& method) const;

 private:
  Usages usages_;
  NameSet names_;
  double functions_ = 0;
  std::map<SymbolId, double> users_;
  std::map<const CatalogueClass*, double> dependants_;
  std::map<const CatalogueClass*, double> workers_;
};

struct MethodProfile {
  const Symbol* symbol = nullptr;
  const FunctionFacts* definition = nullptr;
  const CatalogueClass* host = nullptr;         ///< Null for a free function.
  const CatalogueFunction* function = nullptr;  ///< Null where a macro hides it from the catalogue.
  NameWords name;
  Usage usage;
  Usage reached;  ///< Through its neighbours too.
  std::vector<Route> receivers;
  Callers callers;
  std::vector<std::string_view> hostMembersInText;
  Resemblances resemblances;
};

MethodProfile profileOf(const FunctionFacts& definition, const HostProfile& host,
                        SiblingCalls& calls, const ClassGraph& graph,
                        const SimilarFunctions& functions, const Evidence& evidence);

struct ClassProfile {
  NameWords name;
  NameSet memberNames;
  std::map<const CatalogueFile*, double> functionsByFile;
  std::size_t users = 0;
  bool isUtility = false;
  bool isData = false;
  bool isSettings = false;
  bool isInterface = false;
  bool isImplementation = false;  ///< A pimpl, or a class of one source file.
};

ClassProfile profileOf(const CatalogueClass& known, const Catalogue& catalogue);

}  // namespace rehome
