#pragma once

#include "detect/move/profiles.h"
#include "detect/move/signals.h"

namespace rehome {

/// Measures how well one method fits other classes, from its host's facts and the catalogue. The
/// signals that need an embedder are left at 0.
class SignalReader {
 public:
  /// `rivals` counts the host's methods that are ranked, this one among them.
  SignalReader(const MethodProfile& method, const HostProfile& host, std::size_t rivals,
               const ClassGraph& graph, const Evidence& evidence);

  Signals read(const Target& target, const ClassProfile& profile) const;

 private:
  void readMembers(const Target& target, Signals& signals) const;
  void readInnards(const CatalogueClass& known, Signals& signals) const;
  void readIdioms(const Target& target, Signals& signals) const;
  void readOwnState(const Target& target, Signals& signals) const;
  void readReceiver(const Route& route, Signals& signals) const;
  void readDependencies(const CatalogueClass& known, Signals& signals) const;
  void readCallers(const CatalogueClass& known, Signals& signals) const;
  void readClass(const CatalogueClass& known, const ClassProfile& profile, Signals& signals) const;

  const MethodProfile& method_;
  const HostProfile& host_;
  const ClassGraph& graph_;
  const Evidence& evidence_;
  Signals common_;
};

}  // namespace rehome
