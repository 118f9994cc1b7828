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

inline Offer offerOf(const std::string& name, const std::string& source = "// source") {
  return {name, "Evidence.", [source](std::size_t) { return source; }};
}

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

inline LlmSettings settingsFor(const MockServer& server, const std::string& spec = "openai:tiny") {
  return {.spec = spec, .url = server.url()};
}

/// The picked offers' positions, such as "1 0"; or "none"; or "no opinion".
inline std::string summary(const std::optional<Opinion>& opinion) {
  if (!opinion) return "no opinion";
  std::vector<std::string> positions;
  for (const Pick& pick : *opinion) positions.push_back(std::to_string(pick.offer));
  return positions.empty() ? "none" : join(positions, " ");
}

inline std::string firstReason(const std::optional<Opinion>& opinion) {
  return opinion ? opinion->at(0).reason : "no opinion";
}

struct Shop {
  Advisor advisor(const LlmSettings& settings) { return {settings, shopNames(), store, reporter}; }

  MethodQuestion critique{offerOf("shop::Order"),
                          {offerOf("total"), offerOf("label"), offerOf("addLine")}};
  TargetQuestion choice{offerOf("shop::Order"),
                        offerOf("label"),
                        {offerOf("shop::Customer"), offerOf("shop::Address")}};
  Store store;
  std::vector<std::string> warnings;
  Reporter reporter{.warn = [this](const std::string& text) { warnings.push_back(text); }};
};

}  // namespace rehome
