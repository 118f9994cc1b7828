#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "rewrite/plan.h"

namespace rehome {

/// Replacements in one file that may nest: a call's replacement renders its arguments, which have
/// replacements of their own.
class Rewriter {
 public:
  Rewriter(std::string file, const SourceText& source) : file_(std::move(file)), source_(source) {}

  const std::string& file() const { return file_; }
  const SourceText& source() const { return source_; }

  /// If a span is replaced twice, the first replacement wins. An empty span makes an insertion.
  void replace(Span span, std::function<Text()> make);
  void replace(Span span, Text text);

  Text copy(Span span) const { return Text::copy(file_, source_, span); }
  /// The span with the replacements inside it.
  Text render(Span span) const;
  /// The outermost replacements.
  std::vector<Edit> edits() const;

  /// The inside of a bracketed list without the item at index `dropped` (out of range to keep all).
  /// `added` goes in after the first `before` items that stay. Gaps stay as the author had them.
  Text renderList(Span inside, const std::vector<Span>& items, std::size_t dropped,
                  const std::vector<Text>& added, std::size_t before) const;
  /// The comments in the span that `result` lacks, ready to stand in front of an expression.
  Text lostComments(Span span, const Text& result) const;

 private:
  struct OutermostFirst {
    bool operator()(Span a, Span b) const;
  };

  std::vector<Edit> editsIn(Span span) const;

  std::string file_;
  const SourceText& source_;
  std::map<Span, std::function<Text()>, OutermostFirst> replacements_;
};

/// Moves the lines that were aligned with a list's bracket to where the bracket now is.
void realign(Text& list, std::size_t oldColumn, std::size_t newColumn);

/// The width of the text's last line.
std::size_t lastLineWidth(std::string_view text);

}  // namespace rehome
