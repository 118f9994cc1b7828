// The sentences about a suggestion that all formats share. They are plain text, to be escaped.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "pipeline/suggest.h"

namespace rehome {

constexpr std::string_view kFlagsAreGuessed =
    "found no compile_commands.json or compile_flags.txt, so the flags are guessed. For exact "
    "results, configure with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, or pass -p BUILD_DIR.";

/// Why it can, or cannot, be applied as it is.
std::string describeLabel(const Suggestion& suggestion);
std::string_view describe(Trend trend);

/// What to run next, in the project's root. `place` is the suggestion's FILE:LINE from there.
std::string commandFor(const Suggestion& suggestion, const std::string& place);
std::string commandFor(const Suggestion& suggestion);
/// Those that `apply` needs for it, each after a space.
std::string flagsToApply(const Suggestion& suggestion);

/// Such as "a.cpp:3-9, 20-26, b.cpp:5-11", with each file as `spell` gives it.
std::string listOfPlaces(const Suggestion& suggestion,
                         const std::function<std::string(const std::string&)>& spell);

/// "Move A::f to B". `asCode` marks up each name.
std::string titleOf(const Suggestion& suggestion,
                    const std::function<std::string(std::string_view)>& asCode = nullptr);
/// The same within a sentence.
std::string actionOf(const Suggestion& suggestion);
/// The trend, the evidence, the label, the first obstacle and a model's opinion, in one paragraph.
std::string paragraphOn(const Suggestion& suggestion);

bool seeksOnlyMoves(const SuggestResult& result);
/// How many suggestions there are among how much code.
std::string summaryOf(const SuggestResult& result);
/// The same for a change.
std::string changeSummaryOf(const SuggestResult& result);

}  // namespace rehome
