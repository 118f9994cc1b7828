#include "pipeline/kinds/move/pull.h"

#include "pipeline/lookup/lookup.h"

namespace rehome {

ClassPull pullOf(const Host& host, const std::vector<Candidate>& candidates) {
  ClassPull pull{host.owner != nullptr ? host.owner->name : host.file->path};
  for (const Candidate& candidate : candidates) {
    MethodPull method{candidate.method->name, signatureOf(*candidate.method),
                      candidate.definition->file, candidate.targets.front().hostMembers.size()};
    for (const ScoredTarget& target : candidate.targets) {
      if (!target.targetMembers.empty())
        method.toward.push_back({target.target.known->name, target.targetMembers.size()});
    }
    pull.methods.push_back(std::move(method));
  }
  return pull;
}

}  // namespace rehome
