#include "prompts/prompt.h"

#include <fmt/core.h>

#include <map>

#include "support/hash.h"
#include "support/text.h"
#include "support/token_budget.h"

namespace rehome {
namespace {

constexpr std::string_view kInstructions =
#include "texts/instructions.prompt.inc"
    ;
constexpr std::string_view kCritique =
#include "texts/critique.prompt.inc"
    ;
constexpr std::string_view kChoice =
#include "texts/choice.prompt.inc"
    ;
constexpr std::string_view kExtraction =
#include "texts/extraction.prompt.inc"
    ;
constexpr std::string_view kHints =
#include "texts/hints.prompt.inc"
    ;
constexpr std::string_view kBare =
#include "texts/bare.prompt.inc"
    ;
constexpr std::string_view kReminder =
#include "texts/reminder.prompt.inc"
    ;

// With less source than this, a candidate could be judged only by its name.
constexpr std::size_t kLeastSourceTokens = 40;
// The host and the moving method matter to every judgement, so each gets several offers' room.
constexpr std::size_t kSubjectShares = 3;

/// The source text that the prompt shows for each class and method.
using Sources = std::map<const Offer*, std::string>;

std::string nameOf(const Offer& offer) { return asData(oneLine(offer.name)); }

/// In one pass, so that a value which looks like a {{placeholder}} stays as it is.
std::string filledIn(std::string_view text, const std::map<std::string_view, std::string>& values) {
  std::string filled;
  for (auto open = text.find("{{"); open != std::string_view::npos; open = text.find("{{")) {
    const auto close = text.find("}}", open);
    filled.append(text.substr(0, open)).append(values.at(text.substr(open + 2, close - open - 2)));
    text.remove_prefix(close + 2);
  }
  return filled.append(text);
}

Prompt render(const Question& question, const std::vector<const Offer*>& listed,
              const Sources& sources) {
  const auto detailsOf = [&](const Offer* offer) {
    const std::string evidence = asData(oneLine(offer->evidence));
    return fmt::format("{}```cpp\n{}\n```\n",
                       evidence.empty() ? "" : "Analysis: " + evidence + "\n",
                       sources.contains(offer) ? sources.at(offer) : "");
  };
  Prompt prompt{.instructions = std::string(kInstructions), .asksForNames = question.asksForNames};
  std::vector<std::string> candidates;
  for (const Offer* offer : listed) {
    prompt.names.push_back(nameOf(*offer));
    candidates.push_back(fmt::format("## {}\n{}", nameOf(*offer), detailsOf(offer)));
  }
  std::map<std::string_view, std::string> values{{"host", nameOf(*question.host)},
                                                 {"host_details", detailsOf(question.host)},
                                                 {"candidates", join(candidates, "\n")},
                                                 {"names", join(prompt.names, "; ")}};
  if (!question.offersMethods()) {
    values["method"] = nameOf(*question.method);
    values["method_details"] = detailsOf(question.method);
  }
  prompt.question = filledIn(question.offersEdits       ? kHints
                             : question.asksForNames    ? kExtraction
                             : question.offersMethods() ? kCritique
                                                        : kChoice,
                             values);
  return prompt;
}

/// Shares out the room. Short texts go first, so that what they leave goes to the long ones.
Sources sourcesWithin(std::size_t room, const Question& question,
                      const std::vector<const Offer*>& listed) {
  struct Claim {
    const Offer* offer;
    std::size_t shares;
    std::string whole;
  };
  std::vector<Claim> claims;
  std::size_t shares = 0;
  const auto claim = [&](const Offer* offer, std::size_t itsShares) {
    claims.push_back({offer, itsShares, sourceOf(*offer, room)});
    shares += itsShares;
  };
  claim(question.host, kSubjectShares);
  if (!question.offersMethods()) claim(question.method, kSubjectShares);
  for (const Offer* offer : listed) claim(offer, 1);
  std::sort(claims.begin(), claims.end(), [](const Claim& a, const Claim& b) {
    return std::pair(a.whole.size() * b.shares, a.offer->name) <
           std::pair(b.whole.size() * a.shares, b.offer->name);
  });

  Sources sources;
  for (const auto& [offer, itsShares, whole] : claims) {
    const std::size_t allowed = room / shares * itsShares;
    sources[offer] = estimateTokens(whole) <= allowed ? whole : sourceOf(*offer, allowed);
    room -= estimateTokens(sources[offer]);
    shares -= itsShares;
  }
  return sources;
}

/// Sorts by a hash, because std::shuffle differs between standard libraries.
void shuffle(std::vector<const Offer*>& listed, int sample) {
  std::sort(listed.begin(), listed.end(), [sample](const Offer* a, const Offer* b) {
    return hashOf(a->name, sample) < hashOf(b->name, sample);
  });
}

}  // namespace

std::string asData(std::string_view text) {
  std::string data = replaceAll(printable(text), "`", "'");
  for (const std::string_view marker :
       {"<|", "<\uFF5C", "</s>", "<start_of_turn>", "<end_of_turn>", "[INST]", "[/INST]"}) {
    data = replaceAll(data, marker, fmt::format("{} {}", marker.front(), marker.substr(1)));
  }
  return data;
}

std::string sourceOf(const Offer& offer, std::size_t tokens) {
  if (!offer.describe) return "";
  // The cut may split a character, whose replacement then takes up to two tokens more.
  return validUtf8(fitToTokens(asData(trim(offer.describe(tokens - 2))), tokens - 2));
}

std::size_t Prompt::estimatedTokens() const {
  std::size_t tokens = estimateTokens(instructions) + estimateTokens(question);
  for (const Exchange& past : earlier)
    tokens += estimateTokens(past.question) + estimateTokens(past.answer);
  return tokens;
}

std::optional<Prompt> writePrompt(const Question& question, std::size_t tokens, int sample) {
  std::vector<const Offer*> listed;
  for (const Offer& offer : question.offers) listed.push_back(&offer);
  const std::size_t subjectShares = kSubjectShares * (question.offersMethods() ? 1 : 2);
  for (; !listed.empty(); listed.pop_back()) {
    const std::size_t frame =
        render(question, listed, {}).estimatedTokens() + estimateTokens(kReminder);
    if (frame + (subjectShares + listed.size()) * kLeastSourceTokens > tokens) continue;
    const Sources sources = sourcesWithin(tokens - frame, question, listed);
    if (sample != 0) shuffle(listed, sample);
    return render(question, listed, sources);
  }
  return std::nullopt;
}

Prompt writeBarePrompt(std::string_view host, std::string_view source, std::size_t tokens) {
  const std::string shown = fitToTokens(source, tokens - estimateTokens(kBare));
  return {"You are an expert in refactoring C++.",
          filledIn(kBare, {{"host", asData(oneLine(host))}, {"source", asData(shown)}})};
}

void addReminder(Prompt& prompt) { prompt.question += kReminder; }

}  // namespace rehome
