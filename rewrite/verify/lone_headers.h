// A changed header that compiled on its own must still do so.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "rewrite/verify/comparison.h"
#include "rewrite/verify/edit_parser.h"

namespace rehome {

/// The parses can run beside those of the units, so the caller starts them.
class LoneHeaders {
 public:
  LoneHeaders(const Change& change, const Index& index);

  /// Of the new texts. There is none for a header whose home unit shows as much.
  const std::vector<ThoroughRequest>& requests() const { return requests_; }
  /// Takes the results of the requests, in their order.
  void note(Meanings parsed) { parsed_.push_back(std::move(parsed)); }
  /// Its verdict counts only together with that on the headers' home units.
  Refusals refusals(const Comparison& comparison, EditParser& parser) const;
  /// What the header means with nothing before it; null if it does not compile so.
  const Meanings* meaningsOf(const std::string& header, const Meanings& ofHome) const;

 private:
  std::deque<Unit> units_;
  std::vector<bool> areNew_;
  std::vector<ThoroughRequest> requests_;
  std::vector<Meanings> parsed_;
};

}  // namespace rehome
