// The chat's vocabulary: what each word or short phrase signals.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "support/collections.h"

namespace rehome::plain {

enum class Cue : std::uint8_t {
  // Verbs. A second one starts a second clause.
  Apply,
  Move,
  Extract,
  Split,
  Inline,
  Dismiss,
  Restore,
  Undo,
  Rate,
  Test,
  Quit,
  Why,
  Show,
  Diff,
  Suggest,
  List,
  // What a line is about.
  Do,  ///< Means Apply before a number, as in "fix 2", and else nothing.
  Dismissed,
  Callers,
  Help,
  Model,
  Tokens,
  Belong,
  Problem,
  Improve,
  Approval,
  GoAhead,
  Disapproval,
  Back,
  Again,
  More,
  Kind,     ///< Its value is a list for --kind.
  Measure,  ///< Its value is a column for --sort.
  Option,   ///< Its value is an option of the command line.
  FreeFunction,
  ClassNoun,
  FunctionNoun,
  NamespaceNoun,
  LineNoun,
  ItemNoun,
  New,
  Global,
  Thanks,
  // Moods.
  Negation,
  Question,
  Auxiliary,  ///< A Question at the start, as in "should it move", and else nearly nothing.
  Hedge,
  // Links.
  To,
  In,
  Named,
  And,
  Except,
  Through,
  Because,
  Pause,
  Article,
  Filler,
  // The parts of "the first two". Each ends up as a Number or a Filler.
  Count,
  Ordinal,
  Last,
  Next,
  // Referents.
  Number,  ///< Places in the list, or an id.
  All,
  Them,
  Rest,
  Filter,  ///< "Under 0.1". Its values are the places in the list that pass, which may be none.
  Pronoun,
  Function,  ///< Also a field, and a name that the project does not have.
  Class,
  Namespace,
  Path,
  Lines,
  Unknown,
  // What a whole clause has.
  Subject,  ///< A referent from Number to Function.
  Scope,    ///< A referent after "in" or "from".
  Target,
  Name,
  Plural,
};

inline bool isAmong(Cue cue, std::initializer_list<Cue> cues) { return contains(cues, cue); }
inline bool isFiller(Cue cue) { return isAmong(cue, {Cue::Filler, Cue::Article, Cue::ItemNoun}); }
inline bool isVerb(Cue cue) { return cue <= Cue::List; }
inline bool isSubject(Cue cue) { return cue >= Cue::Number && cue <= Cue::Function; }
inline bool isName(Cue cue) { return cue >= Cue::Function && cue <= Cue::Path; }
inline bool isReferent(Cue cue) { return cue >= Cue::Number && cue <= Cue::Lines; }

struct Meaning {
  Cue cue = Cue::Unknown;
  std::string_view value;
};

constexpr std::size_t kLongestPhrase = 4;

// These take lower case, and give Unknown if they find nothing.

Meaning meaningOf(std::string_view phrase);
/// For "moving" and "duplicates".
Meaning meaningOfInflected(std::string_view word);
/// For "aply" and "dupliacte". Only verbs and topics are worth that risk.
Meaning meaningOfMistyped(std::string_view word);

}  // namespace rehome::plain
