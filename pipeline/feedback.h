// What users have said about suggestions. It is kept apart from the cache, as lines of text that
// can be read, edited and merged.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/suggestion.h"
#include "support/os/files.h"

namespace rehome {

enum class Audience : std::uint8_t {
  Personal,
  Shared,  ///< In a file at the root, to be committed.
};

/// A method that stays where it is, whatever the target. With a prefix such as "extract-method:",
/// one that gets no suggestion of that kind.
struct Dismissal {
  std::string method;  ///< Its signature, or its qualified name for all its overloads.
  std::string reason;
  Audience audience = Audience::Personal;

  /// The qualified name, without the kind that may stand before it.
  std::string name() const;
  bool covers(std::string_view signature) const;
  bool covers(const FeedbackKeys& keys) const;
};

/// For any kind but moves, whose keys name neither the kind nor the id.
FeedbackKeys feedbackKeysOf(std::string_view kind, std::string_view signature, std::string_view id);

constexpr int kBestRating = 5;

/// Every member reads the files anew, and throws Error for one that it does not understand.
class Feedback {
 public:
  explicit Feedback(Path root) : root_(std::move(root)) {}

  std::vector<Dismissal> dismissals() const;
  bool isDismissed(std::string_view signature) const;
  void dismiss(const Dismissal& dismissal) const;
  void restore(const Dismissal& dismissal) const;
  Path fileFor(Audience audience) const;

  std::optional<int> ratingOf(const FeedbackKeys& keys) const;
  /// From 1 to kBestRating.
  void rate(const FeedbackKeys& keys, int rating) const;

  /// Takes over the personal dismissals and the ratings in another state folder.
  void adopt(const Path& folder) const;

 private:
  Path root_;
};

bool holdsFeedback(const Path& folder);

}  // namespace rehome
