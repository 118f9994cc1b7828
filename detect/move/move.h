// Move Method: finds methods that fit another class better than their own.
//
// Reported, with Address as the target, because it uses two members of that class and none of
// Order:
//   int Order::cost(const Address& to) const { return to.zone() * to.rate(); }
// After the move:
//   int Address::cost() const { return zone() * rate(); }
//
// Each pair of a method and a retrieved class is measured by signals (signals.h), which a fitted
// model turns into log-odds (model.h).
//
// Limits: what static_checks/filter.h rules out, such as a virtual method or an accessor, is not
// reported. A high score does not mean that the move is safe; static_checks/move decides that. Only
// the host's units and the catalogue are read, so that a ranking cannot depend on what is cached.
#pragma once

#include <string>
#include <vector>

#include "detect/move/model.h"
#include "detect/move/signal_reader.h"
#include "index/index.h"
#include "retrieval/class_index.h"
#include "retrieval/related_classes.h"

namespace rehome {

struct ScoredTarget {
  Target target;
  Signals signals;
  double logOdds = 0;
  std::vector<std::string> targetMembers;  ///< Those that the method uses.
  std::vector<std::string> hostMembers;
  std::size_t callers = 0;  ///< The target's methods that mention it.
  Resemblance resemblance;
};

struct Candidate {
  const Symbol* method = nullptr;  ///< These point into the evidence's facts.
  const FunctionFacts* definition = nullptr;
  const CatalogueClass* host = nullptr;
  std::size_t callers = 0;
  std::vector<ScoredTarget> targets;  ///< Best first.
  double logOdds = 0;                 ///< That of its best target, until a model gives its opinion.
  Vector embedding;
  double hostSimilarity = 0;  ///< To its class or file, without it.
};

class MoveMethodDetector {
 public:
  MoveMethodDetector(const Index& index, Embedder& embedder, const ClassIndex& classes,
                     const Model& model)
      : embedder_(embedder),
        classes_(classes),
        model_(model),
        graph_(index.catalogue(), index.graph()),
        relatives_(index.catalogue(), graph_),
        functions_(index.catalogue()) {}

  /// Ranks those of `methods` that have any target, best first. `neighbours` are all the
  /// definitions of the same class or file. `alsoTarget` is scored even if nothing retrieves it.
  std::vector<Candidate> rank(const std::vector<const FunctionFacts*>& methods,
                              const std::vector<const FunctionFacts*>& neighbours,
                              const Evidence& evidence, const CatalogueClass* alsoTarget = nullptr);

 private:
  std::vector<Target> retrieve(const MethodProfile& method, const Vector& embedding,
                               Classes related, Classes nearest, const Evidence& evidence) const;
  ScoredTarget score(const Target& target, const MethodProfile& method, const Candidate& candidate,
                     const SignalReader& reader, const Catalogue& catalogue);

  Embedder& embedder_;
  const ClassIndex& classes_;
  const Model& model_;
  ClassGraph graph_;
  Relatives relatives_;
  SimilarFunctions functions_;
  std::map<const CatalogueClass*, ClassProfile> profiles_;
};

/// The evidence for one target, in a sentence or two.
std::string reasonFor(const Candidate& candidate, const ScoredTarget& target);

}  // namespace rehome
