#include "prompts/prompt.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "support/collections.h"
#include "support/hash.h"
#include "support/text.h"
#include "support/token_budget.h"

namespace rehome {
namespace {

constexpr std::string_view kInstructions =
#include "texts/instructions.prompt.inc"
    ;
constexpr std::string_view kMoves =
#include "texts/moves.prompt.inc"
    ;
constexpr std::string_view kExtraction =
#include "texts/extraction.prompt.inc"
    ;
constexpr std::string_view kHints =
#include "texts/hints.prompt.inc"
    ;
constexpr std::string_view kNewClasses =
#include "texts/new_classes.prompt.inc"
    ;
constexpr std::string_view kFreeFunctions =
#include "texts/free_functions.prompt.inc"
    ;
constexpr std::string_view kBare =
#include "texts/bare.prompt.inc"
    ;
constexpr std::string_view kReminder =
#include "texts/reminder.prompt.inc"
    ;

using Positions = std::vector<std::size_t>;

// With less source than this, a candidate could be judged only by its signature.
constexpr std::size_t kLeastSourceTokens = 130;
constexpr std::size_t kLeastRoomTokens = 200;
// Hosted services limit the choices in a schema.
constexpr std::size_t kMostListedClasses = 200;

std::string_view textAbout(Briefing::Subject subject) {
  switch (subject) {
    case Briefing::Subject::Moves: return kMoves;
    case Briefing::Subject::Fragments: return kExtraction;
    case Briefing::Subject::NewClasses: return kNewClasses;
    case Briefing::Subject::FreeFunctions: return kFreeFunctions;
    case Briefing::Subject::Hints: break;
  }
  return kHints;
}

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

std::string nameAsData(std::string_view name) { return asData(oneLine(name)); }

std::string dataWithin(std::string_view text, std::size_t tokens) {
  // The cut may split a character, whose replacement then takes up to two tokens more.
  return validUtf8(fitToTokens(asData(trim(text)), std::max<std::size_t>(tokens, 2) - 2));
}

/// Lays out the pages of one briefing. The host and the classes get fixed shares of each page, and
/// the candidates all that is left.
class PageWriter {
 public:
  PageWriter(const Briefing& briefing, std::size_t tokens) : briefing_(briefing) {
    const std::size_t frame =
        promptOf("", "", briefing.mostPicks).estimatedTokens() + estimateTokens(kReminder);
    room_ = tokens - std::min(tokens, frame);
    const bool isOfFunction = briefing.subject == Briefing::Subject::Fragments;
    hostSource_ = dataWithin(briefing.hostSource, room_ / (isOfFunction ? 3 : 12));
    room_ -= estimateTokens(hostSource_);
  }

  bool hasRoom() const { return room_ >= kLeastRoomTokens; }

  /// Into pages of about equal length, because a model that sees only a few would overrate them.
  std::vector<Positions> divide(std::span<const std::size_t> candidates) const {
    const std::size_t room =
        room_ - (briefing_.classes.empty() ? 0 : roomForSummaries() + roomForNames());
    std::vector<std::size_t> needs;
    for (const std::size_t i : candidates)
      needs.push_back(estimateTokens(entryOf(i, kLeastSourceTokens)));
    const std::size_t total = std::reduce(needs.begin(), needs.end());
    const std::size_t evenShare = total / ((total / room) + 1);
    // Every hint needs a verdict, and a reply has room for only so many.
    const bool asksForTheBest = briefing_.subject == Briefing::Subject::Moves ||
                                briefing_.subject == Briefing::Subject::Fragments;
    const std::size_t most = asksForTheBest ? candidates.size() : briefing_.mostPicks;
    std::vector<Positions> pages;
    std::size_t used = 0;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      if (pages.empty() || used > evenShare || used + needs[i] > room ||
          pages.back().size() == most) {
        pages.emplace_back();
        used = 0;
      }
      pages.back().push_back(candidates[i]);
      used += needs[i];
    }
    return pages;
  }

  Page write(Positions candidates, int sample) const {
    Page page;
    const std::string classes = listClasses(classesFor(candidates), page.classes);
    const auto entries =
        entriesWithin(room_ - std::min(room_, estimateTokens(classes)), candidates);
    if (sample != 0) {
      // By a hash, because std::shuffle differs between standard libraries.
      std::ranges::sort(candidates, {}, [&](std::size_t i) {
        return hashOf(briefing_.candidates[i].name, sample);
      });
    }
    std::string listed;
    for (const std::size_t i : candidates) listed += entries.at(i);
    page.prompt = promptOf(listed, classes, std::min(briefing_.mostPicks, candidates.size()));
    for (const std::size_t i : candidates)
      page.prompt.names.push_back(nameAsData(briefing_.candidates[i].name));
    for (const std::size_t i : page.classes)
      page.prompt.targets.push_back(nameAsData(briefing_.classes[i].name));
    page.candidates = std::move(candidates);
    return page;
  }

 private:
  std::size_t roomForSummaries() const { return room_ / 6; }
  std::size_t roomForNames() const { return room_ / 8; }

  Prompt promptOf(const std::string& candidates, const std::string& classes,
                  std::size_t mostPicks) const {
    const std::string_view text = textAbout(briefing_.subject);
    return {.instructions = std::string(kInstructions),
            .question = filledIn(text, {{"host", nameAsData(briefing_.host)},
                                        {"host_source", hostSource_},
                                        {"candidates", candidates},
                                        {"classes", classes},
                                        {"count", std::to_string(mostPicks)}}),
            .mostPicks = mostPicks};
  }

  std::string entryOf(std::size_t i, std::size_t sourceTokens) const {
    const BriefedCandidate& candidate = briefing_.candidates[i];
    return fmt::format("## {}\n{}\n```cpp\n{}\n```\n", nameAsData(candidate.name),
                       oneLine(dataWithin(oneLine(candidate.evidence), room_ / 3)),
                       dataWithin(candidate.source, sourceTokens));
  }

  /// Short sources go first, so that what they leave goes to the long ones.
  std::map<std::size_t, std::string> entriesWithin(std::size_t room, Positions candidates) const {
    for (const std::size_t i : candidates) room -= std::min(room, estimateTokens(entryOf(i, 0)));
    std::ranges::stable_sort(candidates, {},
                             [&](std::size_t i) { return briefing_.candidates[i].source.size(); });
    std::map<std::size_t, std::string> entries;
    for (const std::size_t i : candidates) {
      const std::string entry = entryOf(i, room / (candidates.size() - entries.size()));
      room -= estimateTokens(entry) - estimateTokens(entryOf(i, 0));
      entries[i] = entry;
    }
    return entries;
  }

  /// Each candidate's likeliest class, then each one's second, and so on; then all the others.
  Positions classesFor(const Positions& candidates) const {
    std::vector<std::size_t> places(briefing_.classes.size(), briefing_.classes.size());
    for (const std::size_t i : candidates) {
      const Positions& near = briefing_.candidates[i].nearClasses;
      for (std::size_t place = 0; place < near.size(); ++place)
        places[near[place]] = std::min(places[near[place]], place);
    }
    Positions order(places.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return places[i]; });
    keepFirst(order, kMostListedClasses);
    return order;
  }

  /// The first classes with their summaries, and the next by name. Adds those that fit to `listed`.
  std::string listClasses(const Positions& order, Positions& listed) const {
    std::string text;
    std::map<std::string, std::vector<std::string>> namesByFolder;
    std::size_t nameTokens = 0;
    for (const std::size_t i : order) {
      const BriefedClass& one = briefing_.classes[i];
      const std::string name = nameAsData(one.name);
      const std::string folder = nameAsData(one.folder) + '/';
      const std::string line =
          fmt::format("- {} ({}): {}\n", name, folder, nameAsData(one.summary));
      if (!one.summary.empty() &&
          estimateTokens(text) + estimateTokens(line) <= roomForSummaries()) {
        text += line;
      } else {
        nameTokens += estimateTokens(name + ", ");
        if (!namesByFolder.contains(folder)) nameTokens += estimateTokens("- In : " + folder);
        if (nameTokens > roomForNames() && !listed.empty()) break;
        namesByFolder[folder].push_back(name);
      }
      listed.push_back(i);
    }
    for (const auto& [folder, names] : namesByFolder)
      text += fmt::format("- In {}: {}\n", folder, join(names, ", "));
    return text;
  }

  const Briefing& briefing_;
  std::string hostSource_;
  std::size_t room_ = 0;  ///< For the candidates and the classes.
};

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
  return offer.describe ? dataWithin(offer.describe(tokens - 2), tokens) : "";
}

std::size_t Prompt::estimatedTokens() const {
  std::size_t tokens = estimateTokens(instructions) + estimateTokens(question);
  for (const Exchange& past : earlier)
    tokens += estimateTokens(past.question) + estimateTokens(past.answer);
  return tokens;
}

std::vector<Page> writePages(const Briefing& briefing, std::size_t tokens, int sample) {
  Positions all(briefing.candidates.size());
  std::iota(all.begin(), all.end(), 0);
  return writePages(briefing, all, tokens, sample);
}

std::vector<Page> writePages(const Briefing& briefing, std::span<const std::size_t> candidates,
                             std::size_t tokens, int sample) {
  const PageWriter writer(briefing, tokens);
  if (!writer.hasRoom()) return {};
  std::vector<Page> pages;
  for (Positions& part : writer.divide(candidates))
    pages.push_back(writer.write(std::move(part), sample));
  return pages;
}

Prompt writeBarePrompt(std::string_view host, std::string_view source, std::size_t tokens) {
  const std::string shown = fitToTokens(source, tokens - estimateTokens(kBare));
  return {"You are an expert in refactoring C++.",
          filledIn(kBare, {{"host", asData(oneLine(host))}, {"source", asData(shown)}})};
}

void addReminder(Prompt& prompt) { prompt.question += kReminder; }

}  // namespace rehome
