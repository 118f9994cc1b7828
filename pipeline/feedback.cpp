#include "pipeline/feedback.h"

#include <fmt/core.h>

#include <utility>

#include "pipeline/suggestion_id.h"
#include "support/collections.h"
#include "support/error.h"
#include "support/names.h"
#include "support/os/state_folder.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::string_view kDismissalsFile = "dismissed";
constexpr std::string_view kRatingsFile = "ratings";
constexpr std::string_view kFormat = "1";

/// People space a signature in many ways.
std::string unspaced(std::string_view text) { return replaceAll(oneLine(text), " ", ""); }

/// A heading that names the format, then lines of `KEY  # NOTE`. Lines that are not changed keep
/// their text and their order.
class Ledger {
 public:
  struct Entry {
    std::string key;  ///< Empty for a blank line or a comment.
    std::string note;
    std::string line;
  };

  Ledger(Path file, std::string_view subject)
      : file_(std::move(file)), heading_(fmt::format("rehome {} ", subject)) {
    if (!isFile(file_)) return;
    const std::string text = replaceAll(replaceAll(readTextFile(file_), "\r\n", "\n"), "\r", "\n");
    for (const std::string_view line : split(text, "\n")) read(line);
    while (!entries_.empty() && trim(entries_.back().line).empty()) entries_.pop_back();
  }

  const std::vector<Entry>& entries() const { return entries_; }

  void remove(std::string_view key) {
    std::erase_if(entries_, [&](const Entry& one) { return unspaced(one.key) == unspaced(key); });
  }

  void set(const std::string& key, const std::string& note) {
    remove(key);
    if (!std::exchange(hasHeading_, true))
      entries_.push_back({.line = fmt::format("{}{}", heading_, kFormat)});
    entries_.push_back({key, note, oneLine(key) + (note.empty() ? "" : "  # " + oneLine(note))});
  }

  /// Those of its own lines win.
  void addMissing(const Ledger& other) {
    for (const Entry& entry : other.entries()) {
      const auto isSame = [&](const Entry& one) {
        return unspaced(one.key) == unspaced(entry.key);
      };
      if (!entry.key.empty() && !anyOf(entries_, isSame)) set(entry.key, entry.note);
    }
  }

  void save() const {
    std::string text;
    for (const Entry& entry : entries_) text += entry.line + '\n';
    writeFileAtomically(file_, text);
  }

 private:
  void read(std::string_view line) {
    const std::size_t mark = std::min(line.find('#'), line.size());
    Entry& entry = entries_.emplace_back(
        Entry{oneLine(line.substr(0, mark)), oneLine(line.substr(std::min(mark + 1, line.size()))),
              std::string(line)});
    if (entry.key.empty()) return;
    if (!std::exchange(hasHeading_, true)) return checkHeading(std::exchange(entry.key, ""));
    if (!isIdentifierCharacter(entry.key.front())) {
      throw mistake("this line names no method",
                    "Write one on each line, such as: shop::Order::total  # the reason");
    }
  }

  void checkHeading(const std::string& heading) const {
    if (!heading.starts_with(heading_))
      throw mistake("the heading is missing", fmt::format("Begin with: {}{}", heading_, kFormat));
    if (heading.substr(heading_.size()) != kFormat) {
      throw mistake(fmt::format("this version of rehome reads only format {}", kFormat),
                    "Upgrade rehome.");
    }
  }

  Error mistake(std::string_view cause, std::string remedy) const {
    return {fmt::format("{}:{}: {}", relativeIfUnder(file_, realPath(".")), entries_.size(), cause),
            std::move(remedy)};
  }

  Path file_;
  std::string heading_;
  bool hasHeading_ = false;
  std::vector<Entry> entries_;
};

Ledger ratingsIn(const Path& folder) { return {folder / kRatingsFile, "ratings"}; }

}  // namespace

std::string Dismissal::name() const {
  const std::string whole = method.substr(0, method.find('('));
  const std::size_t colon = whole.find(':');
  return colon != std::string::npos && whole.find('-') < colon ? whole.substr(colon + 1) : whole;
}

bool Dismissal::covers(std::string_view signature) const {
  const std::string written = unspaced(method);
  return written == unspaced(signature) || written == signature.substr(0, signature.find('('));
}

bool Dismissal::covers(const FeedbackKeys& keys) const {
  return covers(keys.dismissal) || (!keys.formerDismissal.empty() && covers(keys.formerDismissal));
}

FeedbackKeys feedbackKeysOf(std::string_view kind, std::string_view signature,
                            std::string_view id) {
  return {.dismissal = fmt::format("{}:{}", kind, signature),
          .rating = fmt::format("{}:{} -> {}", kind, signature, shortIdOf(id))};
}

Path Feedback::fileFor(Audience audience) const {
  return audience == Audience::Shared ? root_ / ".rehome-dismissed"
                                      : stateFolder(root_, kFeedbackState) / kDismissalsFile;
}

std::vector<Dismissal> Feedback::dismissals() const {
  std::vector<Dismissal> all;
  for (const Audience audience : {Audience::Shared, Audience::Personal}) {
    const Ledger ledger(fileFor(audience), "dismissals");
    for (const Ledger::Entry& entry : ledger.entries()) {
      if (!entry.key.empty()) all.push_back({entry.key, entry.note, audience});
    }
  }
  return all;
}

bool Feedback::isDismissed(std::string_view signature) const {
  return anyOf(dismissals(), [&](const Dismissal& one) { return one.covers(signature); });
}

void Feedback::dismiss(const Dismissal& dismissal) const {
  const Descriptor held = lockStateFolder(root_, kFeedbackState);
  Ledger ledger(fileFor(dismissal.audience), "dismissals");
  ledger.set(dismissal.method, dismissal.reason);
  ledger.save();
}

void Feedback::restore(const Dismissal& dismissal) const {
  const Descriptor held = lockStateFolder(root_, kFeedbackState);
  Ledger ledger(fileFor(dismissal.audience), "dismissals");
  ledger.remove(dismissal.method);
  ledger.save();
}

std::optional<int> Feedback::ratingOf(const FeedbackKeys& keys) const {
  const Ledger ledger = ratingsIn(stateFolder(root_, kFeedbackState));
  for (const Ledger::Entry& entry : ledger.entries()) {
    if (unspaced(entry.key) != unspaced(keys.rating)) continue;
    for (int rating = 1; rating <= kBestRating; ++rating) {
      if (entry.note == std::to_string(rating)) return rating;
    }
  }
  return std::nullopt;
}

void Feedback::rate(const FeedbackKeys& keys, int rating) const {
  const Descriptor held = lockStateFolder(root_, kFeedbackState);
  Ledger ledger = ratingsIn(stateFolder(root_, kFeedbackState));
  ledger.set(keys.rating, std::to_string(rating));
  ledger.save();
}

void Feedback::adopt(const Path& folder) const {
  const Descriptor held = lockStateFolder(root_, kFeedbackState);
  for (const auto& [name, subject] :
       {std::pair(kDismissalsFile, "dismissals"), {kRatingsFile, "ratings"}}) {
    // A link could lead to any file of the user's.
    if (!isFile(folder / name) || realPath(folder / name) != folder / name) continue;
    Ledger own(stateFolder(root_, kFeedbackState) / name, subject);
    own.addMissing(Ledger(folder / name, subject));
    own.save();
    std::filesystem::remove(folder / name);
  }
}

bool holdsFeedback(const Path& folder) {
  return isFile(folder / kDismissalsFile) || isFile(folder / kRatingsFile);
}

}  // namespace rehome
