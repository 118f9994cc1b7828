#include "evaluation/baselines/llm_baselines.h"

#include "pipeline/model/offers.h"
#include "prompts/clients/llm_client.h"
#include "prompts/name_matching.h"
#include "prompts/reply.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/token_budget.h"

namespace rehome {
namespace {

/// The picks go first, in the model's order. The published prompt cannot answer "none", so the
/// rest keep theirs.
template <class Scored>
void promote(std::vector<Scored>& list, const std::optional<Opinion>& opinion) {
  constexpr double kAboveAnyCosine = 2;
  for (std::size_t i = 0; opinion && i < opinion->size(); ++i)
    list[(*opinion)[i].offer].score = kAboveAnyCosine + double(opinion->size() - i);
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

Listing askAsMmAssist(Listing shortlist, const FunctionFacts* subject, Session& session) {
  if (shortlist.empty()) return shortlist;
  const auto plainOffer = [&](const ListedMethod& method) {
    Offer offer = methodOffer(*method.candidate, session.index().sources());
    offer.evidence.clear();
    return offer;
  };
  MethodQuestion critique{hostOffer(*shortlist.front().candidate)};
  for (const ListedMethod& method : shortlist) critique.methods.push_back(plainOffer(method));
  numberNamesakes(critique.methods);
  promote(shortlist, session.advisor()->rankMethods(critique));

  for (ListedMethod& method : shortlist) {
    if (method.candidate->definition != subject || method.targets.size() < 2) continue;
    TargetQuestion choice{critique.host, plainOffer(method)};
    for (const ListedTarget& target : method.targets)
      choice.targets.push_back(classOffer(*target.known, "", {}));
    numberNamesakes(choice.targets);
    promote(method.targets, session.advisor()->rankTargets(choice));
  }
  return shortlist;
}

Listing askBareModel(const HostRanking& ranking, const Evidence& evidence, Session& session,
                     LlmUsage& usage) {
  constexpr std::size_t kReplyTokens = 512;
  constexpr double kRepeatTemperature = 0.7;
  if (ranking.candidates.empty()) return {};
  const LlmSettings& settings = session.settings().llm;
  const Prompt prompt = writeBarePrompt(hostOffer(ranking.candidates.front()).name,
                                        sourceOf(ranking, evidence), settings.promptTokens);
  const Completion reply = makeLlmClient(settings)->complete(
      prompt, {kReplyTokens, settings.run == 0 ? 0 : kRepeatTemperature});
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
    const std::string name = bareName(pick.name);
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
