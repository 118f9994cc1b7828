// Targets that no parameter, field or resolved name of a method leads to.
#pragma once

#include <map>

#include "retrieval/class_graph.h"

namespace rehome {

/// The homes that any method of a host might have: what it holds and what holds it, the classes of
/// its files, the class around it, and the helper classes that it knows. `host` is null
/// for the free functions of the file.
Classes relativesOf(const CatalogueClass* host, const CatalogueFile& file,
                    const Catalogue& catalogue, const ClassGraph& graph);

/// For each class, how many of its members the function's text names. A name that several classes
/// declare is shared out among them. A class that the text names is there too, if only with 0.
std::map<const CatalogueClass*, double> classesInText(const CatalogueFunction& function,
                                                      const ClassGraph& graph);

/// The classes with the highest values, so many at most.
Classes highest(const std::map<const CatalogueClass*, double>& values, std::size_t count);

/// A class that only gathers static functions.
bool isUtility(const CatalogueClass& known);

}  // namespace rehome
