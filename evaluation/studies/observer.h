#pragma once

#include <string>

#include "evaluation/baselines/jmove.h"
#include "evaluation/observation.h"
#include "pipeline/kinds/move/ranking.h"

namespace rehome {

/// Runs the pipeline, and every baseline, on hosts of one tree.
class Observer {
 public:
  /// With a language model, each case is put to it `runs` times, and untouched code once.
  Observer(Settings settings, std::size_t runs);

  Session& session() { return session_; }

  Observation observe(const Truth& truth);
  /// Adds nothing for a host of which no function is parsed.
  void observeUntouched(const Host& host, Study& study);
  /// From now on, only the static rankers are observed.
  void stopAskingModel() { session_.setLlm({}); }

 private:
  struct Answers;

  const CatalogueFunction* functionOf(const Truth& truth) const;
  Observation observe(const Host& host, const CatalogueFunction* function, const Truth& truth);
  MoveMethodDetector builtinDetector();
  void askModel(const HostRanking& ranking, const Evidence& evidence, const Answers& answers,
                Observation& observation);
  RankerAnswer askAsSuggest(const HostRanking& ranking, const Evidence& evidence,
                            const Answers& answers);

  Session session_;
  std::size_t runs_;
  JMove jmove_;
  std::unique_ptr<Embedder> builtinEmbedder_;
  std::unique_ptr<ClassIndex> builtinClasses_;
};

/// All of the settings that an observation depends on.
std::string fingerprintOf(const Settings& settings, std::size_t runs);

/// Of this process and the children that it has waited for.
double cpuSecondsSoFar();

}  // namespace rehome
