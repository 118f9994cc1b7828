#include "evaluation/baselines/llm_baselines.h"

#include "pipeline/model/move_briefing.h"
#include "prompts/clients/llm_client.h"
#include "prompts/name_matching.h"
#include "prompts/reply.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/token_budget.h"

namespace rehome {
namespace {

/// Our briefing, cut down to the shortlist's own targets and to the source.
MoveBriefing plainBriefing(const Listing& shortlist, const Evidence& evidence) {
  std::vector<const Candidate*> candidates;
  candidates.reserve(shortlist.size());
  for (const ListedMethod& method : shortlist) candidates.push_back(method.candidate);
  const MoveBriefing full = briefMoves(candidates, evidence);
  MoveBriefing plain{full.briefing};
  plain.briefing.classes.clear();
  for (BriefedCandidate& candidate : plain.briefing.candidates)
    candidate = {.name = candidate.name, .source = candidate.source};
  for (std::size_t i = 0; i < full.classes.size(); ++i) {
    const auto isIt = [&](const ListedTarget& target) { return target.known == full.classes[i]; };
    if (!anyOf(shortlist, [&](const ListedMethod& method) { return anyOf(method.targets, isIt); }))
      continue;
    plain.classes.push_back(full.classes[i]);
    plain.briefing.classes.push_back(full.briefing.classes[i]);
  }
  return plain;
}

std::string sourceOf(const HostRanking& ranking, const Evidence& evidence) {
  std::string source;
  for (const FunctionFacts* definition : ranking.definitions) {
    const CatalogueFile* file = evidence.catalogue.file(definition->file);
    if (file != nullptr && file->role == FileRole::Own)
      source.append(evidence.text(definition->file).slice(definition->extent)).append("\n\n");
  }
  return source;
}

}  // namespace

/// The picks go first, in the model's order. The published prompts cannot answer "none", so the
/// rest keep theirs.
Listing askAsMmAssist(Listing shortlist, const Evidence& evidence, Session& session) {
  constexpr double kAboveAnyCosine = 2;
  if (shortlist.empty()) return shortlist;
  const MoveBriefing plain = plainBriefing(shortlist, evidence);
  if (plain.classes.empty()) return shortlist;
  const std::vector<Pick> picks = session.advisor()->judge({&plain.briefing, 1}).front().picks;
  for (std::size_t i = 0; i < picks.size(); ++i) {
    ListedMethod& method = shortlist[picks[i].candidate];
    method.score = kAboveAnyCosine + double(picks.size() - i);
    for (ListedTarget& target : method.targets) {
      if (target.known == plain.classes[picks[i].target]) target.score = kAboveAnyCosine;
    }
  }
  return shortlist;
}

Listing askBareModel(const HostRanking& ranking, const Evidence& evidence, Session& session,
                     LlmUsage& usage) {
  constexpr double kRepeatTemperature = 0.7;
  if (ranking.candidates.empty()) return {};
  const LlmSettings& settings = session.settings().llm;
  const Prompt prompt = writeBarePrompt(hostNameOf(ranking.candidates.front()),
                                        sourceOf(ranking, evidence), settings.promptTokens);
  const auto client = makeLlmClient(settings);
  const Completion reply = client->complete(
      prompt, {firstReplyTokens(settings, *client), settings.run == 0 ? 0 : kRepeatTemperature});
  // Fail if the model cannot be reached, so that the case is not cached as a wrong answer.
  if (reply.outcome == Completion::Outcome::Unavailable) throw std::runtime_error(reply.text);
  ++usage.requests;
  usage.promptTokens += reply.promptTokens != 0 ? reply.promptTokens : prompt.estimatedTokens();
  usage.replyTokens += reply.replyTokens != 0 ? reply.replyTokens : estimateTokens(reply.text);
  const auto picks =
      reply.outcome == Completion::Outcome::Complete ? parseReply(reply.text) : std::nullopt;
  if (!picks) return {};
  ++usage.answers;

  Listing listing;
  for (const NamedPick& pick : *picks) {
    const std::string name = bareName(pick.candidate);
    const Candidate* candidate = findIf(ranking.candidates, [&](const Candidate& one) {
      return one.method->name == lastName(name);
    });
    // An invented method keeps its place in the list, because a user would see it there too.
    ListedMethod& method = listing.emplace_back(ListedMethod{candidate, -double(listing.size())});
    const auto classes = evidence.catalogue.classesNamed(bareName(pick.target));
    for (const CatalogueClass* known : classes) method.targets.push_back({known});
    if (candidate == nullptr) {
      ++usage.invalidMethods;
    } else if (classes.empty()) {
      ++usage.unknownClasses;
    } else if (!anyOf(classes, [&](const CatalogueClass* known) {
                 return candidate->method->isInstanceMember()
                            ? anyOf(candidate->targets,
                                    [&](const auto& one) { return one.target.known == known; })
                            : !isImpossibleTarget(*known, candidate->host, evidence);
               })) {
      ++usage.infeasibleTargets;
    }
  }
  return listing;
}

}  // namespace rehome
