// A small project for the advisor to be asked about.
#pragma once

#include <string>
#include <vector>

#include "prompts/advisor.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"
#include "tests/harness/mock_server.h"

namespace rehome {

inline KnownNames shopNames() {
  return {.isClass =
              [](std::string_view name) {
                return isOneOf(lastName(name), {"Order", "Address", "Customer", "Invoice"});
              },
          .isIdentifier =
              [](std::string_view name) {
                return isOneOf(name, {"shop", "label", "total", "addLine", "zip_code"});
              }};
}

/// Requests then come one by one, and only about the briefings.
inline LlmSettings plain(LlmSettings settings) {
  settings.jobs = 1;
  settings.screens = false;
  return settings;
}

inline LlmSettings settingsFor(const MockServer& server, const std::string& spec = "openai:tiny") {
  return plain({.spec = spec, .url = server.url()});
}

inline Briefing briefingOn(const std::string& host) {
  return {.host = host,
          .hostSource = "// source",
          .candidates = {{"total", "Evidence.", "// source"},
                         {"label", "Evidence.", "// source"},
                         {"addLine", "Evidence.", "// source"}},
          .classes = {{"shop::Customer", "src"}, {"shop::Address", "src", "Fields: zip_code."}}};
}

/// Adds methods m0, m1, ... with sources of that many lines.
inline void addCandidates(Briefing& briefing, int count, std::size_t lines) {
  for (int i = 0; i < count; ++i) {
    briefing.candidates.push_back({"m" + std::to_string(i), "Evidence.",
                                   join(std::vector<std::string>(lines, "f();"), "\n")});
  }
}

/// A reply that moves these methods to Address, each less likely than the one before.
inline MockReply picking(const std::vector<std::string>& names) {
  std::vector<MockPick> picks;
  picks.reserve(names.size());
  for (const std::string& name : names)
    picks.push_back({name, "shop::Address", 0.9 - (0.1 * double(picks.size())), "It fits."});
  return chatReply(moving(picks));
}

inline Opinion opinionOf(Advisor& advisor, const Briefing& briefing) {
  return advisor.judge({&briefing, 1}).at(0);
}

/// The picked candidates' positions, such as "1 0"; or "none"; or "no opinion".
inline std::string summary(const Opinion& opinion) {
  if (opinion.picks.empty()) return opinion.passedOver.empty() ? "no opinion" : "none";
  std::vector<std::string> positions;
  positions.reserve(opinion.picks.size());
  for (const Pick& pick : opinion.picks) positions.push_back(std::to_string(pick.candidate));
  return join(positions, " ");
}

struct Shop {
  Advisor advisor(const LlmSettings& settings) { return {settings, shopNames(), store, reporter}; }

  /// What a new advisor makes of `order`.
  Opinion opinionWith(const LlmSettings& settings) {
    Advisor model = advisor(settings);
    return opinionOf(model, order);
  }

  Briefing order = briefingOn("shop::Order");
  Briefing invoice = briefingOn("shop::Invoice");
  Store store;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
  Reporter reporter{.warn = [this](const std::string& text) { warnings.push_back(text); },
                    .note = [this](const std::string& text) { notes.push_back(text); }};
};

}  // namespace rehome
