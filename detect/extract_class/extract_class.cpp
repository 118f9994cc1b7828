#include "detect/extract_class/extract_class.h"
#include <fmt/core.h>
#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>
#include "detect/extract_class/clusters.h"
#include "index/syntax/token_view.h"
#include "static_checks/filter.h"
#include "static_checks/move/member_names.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::string_view kExtractClassName = "extract-class";
constexpr std::size_t kFewestMembers = 6;
constexpr std::size_t kMostForAClass = 3;
/// To cluster members takes time in the square of their number.
constexpr std::size_t kLargestSection = 400;
/// To take more out of a class is to rename it.
constexpr double kLargestShare = 0.65;

struct ClassPart {
  std::vector<std::size_t> methods;
  std::vector<std::size_t> fields;
  std::vector<bool> holds;
  NamedSignals signals;
  std::size_t outwardUses = 0;   ///< Members that stay, and that its methods use.
  std::size_t sharedFields = 0;  ///< Its fields that methods which stay use.
  std::uint32_t lines = 0;
};

ClassPart partOf(std::vector<bool> holds, const MemberGraph& graph) {
  ClassPart part;
  std::set<std::size_t> outward;
  std::set<std::size_t> shared;
  // Inside the new class, `next->size_` could not be written.
  const std::vector<bool> asked = holds;
  for (std::size_t i = 0; i < holds.size(); ++i) {
    holds[i] =
        holds[i] && graph.members[i].canMove &&
        !anyOf(graph.members[i].usesOnOthers, [&](std::size_t field) { return asked[field]; });
  }
  for (std::size_t i = 0; i < holds.size(); ++i) {
    const GraphMember& member = graph.members[i];
    if (holds[i]) (member.isField ? part.fields : part.methods).push_back(i);
    part.lines += holds[i] ? member.lines : 0;
    for (const std::size_t used : member.uses) {
      if (holds[i] && !holds[used]) outward.insert(used);
      if (!holds[i] && holds[used] && graph.members[used].isField) shared.insert(used);
    }
  }
  part.outwardUses = outward.size();
  part.sharedFields = shared.size();
  part.holds = std::move(holds);
  return part;
}

/// A rule of thumb for the log-odds: a clean cut, a part worth a file, and a host that is too
/// large.
void weighPart(ClassPart& part, double cut, const MemberGraph& graph) {
  const auto size = double(part.methods.size() + part.fields.size());
  const double share = size / double(graph.members.size());
  const double balance = std::min(share, 1 - share);
  const double tangle = double(part.outwardUses + part.sharedFields) / size;
  const double hostSize = std::min(std::log(double(graph.members.size()) / 30), 0.7);
  const double work = std::min(std::log((part.lines + 1.0) / 40), 0.5);
  const double rule = -0.3 - (8 * cut) - (4 * tangle) + (3 * balance) -
                      (share > kLargestShare ? 4.0
                       : share > 0.5         ? 1.0
                                             : 0) +
                      (1.5 * hostSize) + (0.6 * work) - (part.fields.empty() ? 0.5 : 0);
  part.signals = {{"rule", rule},          {"cut", cut},  {"tangle", tangle}, {"balance", balance},
                  {"host_size", hostSize}, {"work", work}};
}

double overlapOf(const ClassPart& a, const ClassPart& b) {
  double both = 0;
  double either = 0;
  for (std::size_t i = 0; i < a.holds.size(); ++i) {
    both += double(a.holds[i] && b.holds[i]);
    either += double(a.holds[i] || b.holds[i]);
  }
  return both / either;
}

std::vector<ClassPart> bestPartsOf(const MemberGraph& graph) {
  constexpr double kNearlyTheSame = 0.7;
  std::vector<ClassPart> parts;
  for (const std::vector<std::size_t>& section : sectionsOf(graph, kLargestSection)) {
    for (const Cluster& cluster : clustersIn(affinitiesAmong(section, graph))) {
      for (const bool side : {true, false}) {
        std::vector<bool> holds(graph.members.size());
        for (std::size_t i = 0; i < section.size(); ++i)
          holds[section[i]] = cluster.holds[i] == side;
        ClassPart part = partOf(std::move(holds), graph);
        const std::size_t size = part.methods.size() + part.fields.size();
        if (part.methods.size() < 2 || size < 3 || size + 3 > graph.members.size()) continue;
        weighPart(part, cluster.cut, graph);
        parts.push_back(std::move(part));
      }
    }
  }
  std::ranges::stable_sort(parts, std::greater(),
                           [](const ClassPart& one) { return one.signals.front().value; });
  std::vector<ClassPart> best;
  for (ClassPart& part : parts) {
    const auto isLike = [&](const ClassPart& better) {
      return overlapOf(part, better) >= kNearlyTheSame;
    };
    if (best.size() < kMostForAClass && !anyOf(best, isLike)) best.push_back(std::move(part));
  }
  return best;
}

/// The word that most of its members have, and few others; empty if there is none.
std::string topicOf(const ClassPart& part, const MemberGraph& graph) {
  std::map<std::string, double> votes;
  for (std::size_t i = 0; i < graph.members.size(); ++i) {
    const GraphMember& member = graph.members[i];
    const auto words = wordsOf(plainName(member.name));
    // A method's first word is mostly a verb.
    for (const std::string& word :
         std::span(words).subspan(member.isField || words.empty() ? 0 : 1)) {
      if (word.size() > 2) votes[word] += part.holds[i] ? 1 : -1;
    }
  }
  const auto most = std::ranges::max_element(votes, {}, [](const auto& one) { return one.second; });
  return most != votes.end() && 2 * most->second >= double(part.methods.size() + part.fields.size())
             ? most->first
             : "";
}

/// Where the class's body declares each member.
std::map<std::string_view, Span> declarationsIn(const CatalogueClass& owner,
                                                const SourceText& text) {
  std::map<std::string_view, Span> places;
  std::size_t at = text.indexAt(owner.outline->offset);
  while (at < text.tokens().size() && text[at] != "{") ++at;
  for (const std::size_t close = text.partner(at++); at < close && at < text.tokens().size();
       at = text[at] == "<" ? at + 1 : TokenView(text).past(at)) {
    const MemberOutline* member = owner.member(text[at].text);
    if (member == nullptr) continue;
    const bool initialises = isOneOf(text[at - 1].text, {":", ","}) &&
                             isOneOf(text[at + 1].text, {"(", "{"}) && !member->isMethod;
    if (!initialises) places.try_emplace(member->name, text[at].span());
  }
  return places;
}

Hint hintOfPart(const ClassPart& part, const MemberGraph& graph, const CatalogueClass& owner,
                const Index& index) {
  const std::string host(lastName(owner.name));
  Hint hint{.smell = {.files = owner.files()}, .host = owner.name};
  std::vector<std::string> methods;
  std::vector<std::string> fields;
  const SourceText& text = index.sources().text(owner.file->path);
  const auto declarations = declarationsIn(owner, text);
  for (const auto* group : {&part.methods, &part.fields}) {
    for (const std::size_t i : *group) {
      const std::string& name = graph.members[i].name;
      (group == &part.methods ? methods : fields).push_back(name);
      const Span* declared = lookUp(declarations, name);
      hint.smell.sites.push_back(
          {owner.file->path,
           declared != nullptr ? *declared : text.tokenAt(owner.outline->offset).span()});
      hint.members.push_back(qualify(owner.name, name));
    }
  }
  hint.subject = hint.members.front();
  hint.signature = owner.name + ": " + join(methods, " ");
  hint.identity = hashOf(hint.signature, hashOf(join(fields, " ")));
  const std::string topic = topicOf(part, graph);
  std::vector<std::string> words = wordsOf(host);
  words.push_back(topic.empty() || contains(words, topic) ? "part" : topic);
  hint.isNameAGuess = words.back() == "part";
  hint.smell.name = styleOf(host) == NameStyle::Snake
                        ? inStyle(words, NameStyle::Snake)
                        : host + inStyle({words.back()}, NameStyle::Pascal);
  hint.action = fmt::format("extract a class `{}` from `{}`", hint.smell.name, host);
  hint.outcome = describeMovingMembers(methods, fields.size());
  hint.reason = fmt::format("These methods {} use {} of the other {} of {}.",
                            fields.empty() ? "need no field of their own, and"
                                           : "work on " + listOfNames(fields) + ", and",
                            part.outwardUses == 0 ? "none" : std::to_string(part.outwardUses),
                            counted(graph.members.size() - hint.members.size(), "member"), host);
  hint.weigh(kExtractClassName, part.signals, index.catalogue());
  return hint;
}

std::vector<Hint> findHiddenClasses(const HintSearch& search) {
  std::vector<Hint> hints;
  for (const CatalogueClass& owner : search.index.catalogue().classes()) {
    if (owner.outline->members.size() < kFewestMembers || owner.outline->isTemplate ||
        !search.wants(owner.file->path) || owner.file->suppresses(owner.outline->line) ||
        isIgnored(owner.name, search.ignored))
      continue;
    const MemberGraph graph = graphOf(owner, search.index.catalogue(), search.index.sources());
    for (const ClassPart& part : bestPartsOf(graph))
      hints.push_back(hintOfPart(part, graph, owner, search.index));
  }
  return hints;
}

}  // namespace

std::string describeMovingMembers(const std::vector<std::string>& methods, std::size_t fields) {
  return fmt::format("{}{} move: {}", counted(methods.size(), "method"),
                     fields == 0 ? "" : " and " + counted(fields, "field"), listOfNames(methods));
}

const HintDetector kExtractClass{
    .name = kExtractClassName,
    .summary = "A part of a large class is a class of its own",
    .description =
        "Some methods and fields of a class work with each other, and hardly with the rest.",
    .find = findHiddenClasses};

}  // namespace rehome
