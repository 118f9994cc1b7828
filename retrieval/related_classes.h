// Targets that no parameter, field or resolved name of a method leads to.
#pragma once

#include <map>

#include "retrieval/class_graph.h"

namespace rehome {

/// Targets for any method of the host: the classes of its fields, those that have it as a field,
/// those in its files, the class around it, and the utility classes that its files name.
class Relatives {
 public:
  Relatives(const Catalogue& catalogue, const ClassGraph& graph)
      : catalogue_(catalogue), graph_(graph) {}

  /// `host` is null for the free functions of the file.
  Classes of(const CatalogueClass* host, const CatalogueFile& file);

 private:
  /// Only the largest of each sort.
  struct OfFile {
    Classes beside;
    Classes utilities;
  };

  const OfFile& ofFile(const CatalogueFile& file);

  const Catalogue& catalogue_;
  const ClassGraph& graph_;
  std::map<const CatalogueFile*, OfFile> byFile_;
};

/// For each class, how many of its members the function's text names. A name that several classes
/// declare is shared out among them. A class that the text names is there too, if only with 0.
std::map<const CatalogueClass*, double> classesInText(const CatalogueFunction& function,
                                                      const ClassGraph& graph);

/// Up to `count` classes, those with the highest values.
Classes highest(const std::map<const CatalogueClass*, double>& values, std::size_t count);

/// True if most of its members are static methods, or its name has a word such as Util.
bool isUtility(const CatalogueClass& known);

}  // namespace rehome
