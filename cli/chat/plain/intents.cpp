#include "cli/chat/plain/intents.h"

namespace rehome::plain {

const Intent* intentOf(const Clause& clause) {
  using enum Cue;
  using enum Certainty;
  using Verb = ChatVerb;
  // The strongest evidence comes first.
  static const std::vector<Intent> intents{
      // Verbs that mean one thing.
      {{Restore}, Verb::Restore, Sure},
      {{Undo, Dismiss}, Verb::Restore, Sure},
      {{Undo, Dismissed}, Verb::Restore, Sure},
      {{Undo}, Verb::Undo, Sure},
      {{Dismissed, Number}, Verb::Dismiss, Guess},
      {{Dismissed}, Verb::Dismissed, Sure},
      {{Inline}, Verb::Inline, Sure},
      {{Dismiss}, Verb::Dismiss, Sure},
      {{Rate, Number}, Verb::Rate, Sure},
      {{Rate, Function}, Verb::Rate, Sure},

      // Edits that their operands give away.
      {{Lines, Extract}, Verb::Extract, Sure},
      {{Lines, Name}, Verb::Extract, Likely},
      {{Lines, FunctionNoun}, Verb::Extract, Likely},
      {{Lines}, Verb::Show, Likely},
      {{FreeFunction, Subject}, Verb::Move, Likely},
      {{New, ClassNoun, Function}, Verb::Move, Likely},
      {{Function, Target, Split}, Verb::Move, Likely},
      {{Function, Target, Extract}, Verb::Move, Likely},

      // Some of the list.
      {{Filter, Why}, Verb::Why, Likely},
      {{Filter, Diff}, Verb::Diff, Likely},
      {{Filter, Question}, Verb::List, Likely},
      {{Filter, Apply}, Verb::Apply, Likely},
      {{Filter, Move}, Verb::Apply, Likely},
      {{Filter, Disapproval}, Verb::Dismiss, Guess},
      {{Filter}, Verb::List, Likely},

      // Questions about one suggestion or method.
      {{Why, Extract, Scope}, Verb::Suggest, Likely},
      {{Why, Measure, Class}, Verb::Metrics, Likely},
      {{Why, Subject}, Verb::Why, Sure},
      {{Diff, Subject}, Verb::Diff, Sure},
      {{Diff, Target}, Verb::Diff, Sure},
      {{Why, Target}, Verb::Why, Sure},
      {{Move, Target}, Verb::Move, Sure},
      {{Move, NamespaceNoun}, Verb::Move, Likely},
      {{Move, New}, Verb::Move, Likely},
      {{Subject, Target}, Verb::Move, Likely},
      {{Improve, Target}, Verb::Why, Likely},
      {{Back, Number}, Verb::Restore, Likely},
      {{Back, Function}, Verb::Restore, Guess},
      {{Back, List}, Verb::List, Likely},
      {{Back}, Verb::Undo, Guess},
      {{Callers, Subject}, Verb::Callers, Likely},
      {{Callers, Class}, Verb::Callers, Likely},

      // "Extract 2" applies a suggestion, and "extract from 2" looks for some.
      {{Extract, Scope}, Verb::Suggest, Sure},
      {{Extract, Question}, Verb::Suggest, Sure},
      {{Extract, Suggest}, Verb::Suggest, Sure},
      {{Extract, Function}, Verb::Suggest, Likely},
      {{New, FunctionNoun, Function}, Verb::Suggest, Likely},
      {{Extract, Subject}, Verb::Apply, Sure},
      {{Extract}, Verb::Suggest, Likely},
      {{Split, Scope}, Verb::Suggest, Sure},
      {{Split, Subject}, Verb::Suggest, Likely},
      {{Split, Class}, Verb::Suggest, Likely},
      {{Split}, Verb::Suggest, Sure},
      {{Apply, Subject}, Verb::Apply, Sure},

      // Searches.
      {{Kind}, Verb::Suggest, Sure},
      {{FreeFunction}, Verb::Suggest, Likely},
      {{Belong, Scope}, Verb::Suggest, Sure},
      {{Move, Scope, Question, Number}, Verb::Why, Likely},
      {{Move, Scope, Question}, Verb::Suggest, Sure},
      {{Belong, Disapproval, Subject}, Verb::Dismiss, Guess},
      {{Belong, Subject}, Verb::Why, Sure},
      {{Belong}, Verb::Suggest, Sure},
      {{Move, Subject}, Verb::Apply, Sure},
      {{Move}, Verb::Suggest, Sure},
      {{Problem, Number, Measure}, Verb::Suggest, Likely},
      {{Problem, Number}, Verb::Dismiss, Guess},
      {{Problem}, Verb::Suggest, Sure},
      {{Measure, Number, Hedge}, Verb::Diff, Likely},
      {{Tokens, Measure}, Verb::Tokens, Likely},
      {{Measure}, Verb::Metrics, Likely},

      // Opinions.
      {{Negation, Disapproval, Subject}, Verb::Why, Guess},
      {{Negation, Subject}, Verb::Dismiss, Guess},
      {{Disapproval, Subject}, Verb::Dismiss, Guess},
      {{Improve, Number}, Verb::Why, Likely},
      {{Improve}, Verb::Suggest, Likely},

      // Verbs that say little, or lack an operand.
      {{Diff, Test, Hedge}, Verb::Test, Likely},
      {{Diff, Class}, Verb::Suggest, Likely},
      {{Diff, Question, Path}, Verb::Suggest, Likely},
      {{Diff}, Verb::Diff, Sure},
      {{Apply}, Verb::Apply, Sure},
      {{Test}, Verb::Test, Sure},

      {{Tokens}, Verb::Tokens, Sure},
      {{Model}, Verb::Model, Sure},
      {{Why, Help}, Verb::Help, Likely},
      {{Why, Path}, Verb::Suggest, Likely},
      {{Why}, Verb::Why, Sure},
      {{More, Number}, Verb::Why, Likely},
      {{Again, Show, Subject}, Verb::Show, Likely},
      {{Again}, Verb::List, Likely},
      {{More}, Verb::List, Likely},
      {{Show, List}, Verb::List, Likely},
      {{Help, List}, Verb::Help, Likely},
      {{List, Plural, Class}, Verb::Metrics, Likely},
      {{List, Plural, ClassNoun}, Verb::Metrics, Likely},
      {{Suggest, Question, Them}, Verb::List, Likely},
      {{Suggest}, Verb::Suggest, Sure},
      {{List}, Verb::Suggest, Sure},
      {{Show, Them}, Verb::Show, Likely},
      {{Show, Rest}, Verb::List, Likely},
      {{Plural}, Verb::Metrics, Likely},
      {{Show, All}, Verb::Suggest, Likely},

      {{Show, Help}, Verb::Help, Likely},
      {{Show}, Verb::Show, Sure},
      {{Quit}, Verb::Quit, Sure},
      {{Help, Class}, Verb::Suggest, Likely},
      {{Help}, Verb::Help, Sure},

      // No verb at all.
      {{Approval, Question, Class}, Verb::Suggest, Likely},
      {{Disapproval, Question, Class}, Verb::Suggest, Likely},
      {{Disapproval, Class}, Verb::Dismiss, Guess},
      {{Approval, Subject}, Verb::Apply, Likely},
      {{GoAhead}, Verb::Apply, Likely},
      {{Question, Number}, Verb::Why, Likely},
      {{Question, Function, Class}, Verb::Why, Likely},
      {{Question, Function}, Verb::Show, Likely},
      {{Question, Class}, Verb::Show, Likely},
      {{Question, Path}, Verb::Suggest, Likely},
      {{Target}, Verb::Move, Guess},
      {{Number}, Verb::Why, Guess},
      {{Function}, Verb::Why, Guess},
      {{And, Class}, Verb::List, Likely},
      {{Class}, Verb::Suggest, Guess},
      {{Path}, Verb::Suggest, Guess},
  };
  return findIf(intents, [&](const Intent& intent) {
    return allOf(intent.cues, [&](Cue cue) { return clause.has(cue); });
  });
}

}  // namespace rehome::plain
