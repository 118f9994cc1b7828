#include "rewrite/verify/exemptions.h"

#include <algorithm>
#include <string>

#include "support/collections.h"

namespace rehome {
namespace {

bool hasInstantiation(const Meanings& unit, Hash instantiation) {
  return instantiation == 0 || std::ranges::binary_search(unit.instantiations, instantiation);
}

/// `Shape::weight<int>` moves to Metal. It then has no instantiation of that name to compare with.
bool instantiationIsGone(const ComparedPlace& place) {
  return !hasInstantiation(place.after, place.instantiation);
}

/// `Shape::weight<int>` moves, and leaves a forwarder. The forwarder's instantiation has the old
/// name, but the body is not in it, so nothing is found there under that name.
bool isForwardersInstantiation(const ComparedPlace& place, const Plan& plan) {
  return place.instantiation != 0 && place.found.empty() && anyHolds(plan.reshaped, place.origin);
}

/// The instantiation for `call([] { ... })` has no name that survives an edit, so all such are
/// pooled. A lambda that moves takes its share of the pool to another unit. That can empty or fill
/// the pool at a place, and change it in a library's template, which many lambdas share.
bool isShiftInUnnamedInstantiations(const ComparedPlace& place) {
  return place.instantiation == kUnnamedInstantiation &&
         (place.expected.empty() || place.found.empty() || place.origin.file.starts_with('/'));
}

/// In a template's own text, `a == b` refers to every visible `operator==`, so a new
/// `#include <optional>` adds candidates. The instantiations show which one is called.
bool isOperatorOfNewLibraryHeader(const Referent& referent, const ComparedPlace& place) {
  const std::string& file = place.after.files[referent.file];
  return place.instantiation == 0 && referent.name.starts_with("std::operator") &&
         file.starts_with('/') && !contains(place.before.files, file);
}

/// The edit makes the unit instantiate `std::optional<Order>`, which has no past to compare with.
/// It may refer to anything, except that it must not be the first to reach a moved declaration from
/// this place: a template's `t.weight()` must not begin to find the method in its new class.
bool isHarmlessInNewInstantiation(Hash key, const ComparedPlace& place,
                                  const Provenance& provenance) {
  const auto reachedIt = [&](const auto& instantiation) {
    return instantiation.second.contains(key);
  };
  return !hasInstantiation(place.before, place.instantiation) &&
         (!provenance.isKeyOfRedeclared(key) || anyOf(place.everyExpected, reachedIt));
}

}  // namespace

bool isExempt(const ComparedPlace& place, const Plan& plan) {
  return instantiationIsGone(place) || isForwardersInstantiation(place, plan) ||
         isShiftInUnnamedInstantiations(place);
}

void dropExemptReferents(ComparedPlace& place, const Provenance& provenance) {
  std::erase_if(place.found, [&](const auto& entry) {
    return isOperatorOfNewLibraryHeader(*entry.second, place) ||
           isHarmlessInNewInstantiation(entry.first, place, provenance);
  });
}

}  // namespace rehome
