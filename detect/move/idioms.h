// Designs in which one class is meant to work on another's data. They look like feature envy, and
// a maintainer would not undo them.
#pragma once

#include "detect/move/profiles.h"

namespace rehome {

/// `Widget` and its `WidgetPrivate` or `Widget::Impl`, in either direction.
bool isPrivatePair(const MethodProfile& method, const Target& target);

/// `node.accept(visitor)`, or the visitor's `visit(node)`.
bool isVisit(const MethodProfile& method, const Target& target);

/// A struct without methods that C code may include.
bool isCStruct(const CatalogueClass& known);

/// The target is an out-parameter: the method writes its result there, and hardly reads it.
bool fillsTarget(const MethodProfile& method, const Route& route, const Evidence& evidence);

/// The method only stores things in the target, or looks them up, as it would in any container.
bool usesAsContainer(const MethodProfile& method, const CatalogueClass& known);

/// Its name, or its class's, is that of a printer, a builder or the like.
bool enviesByDesign(const MethodProfile& method);

}  // namespace rehome
