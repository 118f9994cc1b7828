#include "cli/chat/plain/plain_line.h"

#include <algorithm>
#include <array>
#include <utility>

#include "cli/chat/plain/plain_order.h"
#include "cli/chat/plain/referents.h"
#include "cli/chat/plain/slots.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome::plain {
namespace {

using enum Cue;

bool isEdit(ChatVerb verb) {
  return contains(std::array{ChatVerb::Apply, ChatVerb::Move, ChatVerb::Extract, ChatVerb::Inline},
                  verb);
}

/// Options end a line, as in "apply 2 --widen friend". They are taken off it.
Words takeOptions(std::string_view& line) {
  Words options;
  for (const TypedWord& word : splitLine(line)) {
    const bool isOption =
        (word.text.starts_with("--") && word.text.size() > 2) || word.text == "-y";
    if (options.empty() && isOption) line = line.substr(0, word.offset);
    if ((isOption || !options.empty()) && !isOneOf(word.text, {"please", "instead"}))
      options.push_back(word.text);
  }
  if (!options.empty() && options.back().size() > 1 &&
      hasSubstring("?!.", options.back().substr(options.back().size() - 1)))
    options.back().pop_back();
  return options;
}

void addOptions(ChatRequest& request, const Words& options) {
  if (options.empty()) return;
  Words words = request.takesSuggestions() ? Words{"it"} : Words();
  append(words, options);
  const ChatRequest typed = requestFrom(request.verb, words);
  append(request.options, typed.options);
  if (!typed.target.empty()) request.target = typed.target;
  if (!typed.text.empty()) request.text = typed.text;
}

/// In "don't apply 2, just show the diff", the second clause is about 2 as well.
void inherit(Clause& clause, const Clause& earlier) {
  if (clause.has(Rest))
    return append(clause.excluded,
                  earlier.valuesOf(earlier.valuesOf(Number).empty() ? Filter : Number));
  if (!allOf(clause.referents, [](const Term& one) { return isAmong(one.cue, {Pronoun, Them}); }))
    return;
  // "Find what is misplaced in Order and fix it" is about what is found.
  if (earlier.referents.empty() || (!earlier.has(Subject) && !clause.referents.empty()) ||
      clause.has(Undo) || clause.has(Test) || clause.has(Quit) || clause.has(List) ||
      (earlier.has(Subject) && clause.has(Suggest)))
    return;
  clause.referents = earlier.referents;
  for (const Term& referent : clause.referents) clause.cues.insert(referent.cue);
  if (earlier.has(Subject)) clause.cues.insert(Subject);
}

/// "Should I apply 2?" asks for the evidence, and "can I inline it?" for a preview.
void turnIntoQuestion(ChatRequest& request, const Clause& clause, const Context& context) {
  const bool isPlainMove = request.verb != ChatVerb::Inline && request.verb != ChatVerb::Extract &&
                           !request.has("--create") &&
                           (request.target.empty() || context.lookUp(request.target).kind == Class);
  if (isPlainMove && !clause.has(Diff)) {
    request = requestFor(ChatVerb::Why, clause, context);
  } else {
    request.options.emplace_back("--diff");
  }
}

/// Whether it holds an opinion or a topic that the command will not answer, as "explain RAII" does.
bool saysMoreThan(const Intent& intent, const Clause& clause) {
  const auto isNoCode = [](const Term& term) { return !term.isExact && isIdentifier(term.text); };
  const bool isTask = clause.has(Move) && clause.has(Belong);  // "Put it where it belongs."
  return isTask || anyOf(clause.terms, isNoCode) ||
         anyOf(std::array{Approval, Disapproval, Improve, Measure, More, Hedge},
               [&](Cue cue) { return clause.has(cue) && !contains(intent.cues, cue); });
}

/// Then its cue is probably there by chance.
bool isMostlyUnknown(const Clause& clause) {
  constexpr int kMostUnknownWords = 2;
  return clause.referents.empty() &&
         std::ranges::count(clause.terms, Unknown, &Term::cue) > kMostUnknownWords;
}

bool isVague(const ChatRequest& request, const Clause& clause) {
  // Only the last edit can be undone.
  if (request.verb == ChatVerb::Undo) {
    return anyOf(clause.referents, [](const Term& one) {
      return one.cue != Pronoun && (one.text != "last" || one.values.size() > 1);
    });
  }
  // "Forget it" and "drop it" may only end a topic.
  const bool isIdiom =
      request.subjects == Words{"it"} && anyOf(clause.terms, [](const Term& one) {
        return one.cue == Dismiss && !isOneOf(one.text, {"dismiss", "ignore", "reject"});
      });
  // "All" and "them" may mean fewer than the chat thinks, so it shows their numbers first.
  const bool isSweeping =
      anyOf(clause.terms, [](const Term& one) { return isAmong(one.cue, {All, Them}); });
  return isIdiom || isSweeping || clause.has(Class) || clause.has(Path);
}

/// "Split the largest class" ranks first, which makes that class "it".
bool actsOnTheWorst(const Clause& clause) {
  return (clause.has(Split) || clause.has(Improve) || clause.has(Extract)) && clause.has(Measure) &&
         (clause.referents.empty() || clause.has(Scope)) && !clause.has(Subject) &&
         !clause.has(Plural);
}

/// In "total does not belong in Order, fix that", the "not" forbids nothing.
bool asksForCure(const Clause& clause) {
  const auto denial = std::ranges::find(clause.terms, Negation, &Term::cue);
  return clause.has(Apply) && std::ranges::count(clause.terms, Negation, &Term::cue) == 1 &&
         denial + 1 != clause.terms.end() && denial[1].cue == Belong;
}

/// "Could you dismiss 3?" does, and "dismiss 3?" does not.
bool soundsLikeOrder(std::string_view line) {
  const std::string lower = toLower(line);
  const bool isPolite = anyOf(std::array{"can you", "could you", "please"},
                              [&](const char* phrase) { return hasSubstring(lower, phrase); });
  // An option's value may hold a question mark, as in --test 'echo $?'.
  const bool asks = line.ends_with('?') || hasSubstring(line.substr(0, line.find(" --")), "?");
  return isPolite || !asks;
}

/// "How do I dismiss one?" and "can I undo it if I apply 1?" ask how the chat works.
bool asksForHelp(const Terms& terms) {
  const auto has = [&](std::initializer_list<Cue> cues) {
    return anyOf(terms, [&](const Term& one) { return isAmong(one.cue, cues); });
  };
  const auto says = [&](std::initializer_list<std::string_view> words) {
    return anyOf(terms, [&](const Term& one) { return isOneOf(one.text, words); });
  };
  if (terms.size() == 2 && terms[0].text == "help" && isVerb(terms[1].cue)) return true;
  if (has({Undo}) && has({Apply}) && says({"if"})) return true;
  const bool namesOne = anyOf(terms, [](const Term& one) {
    return isAmong(one.cue, {Number, Function, Class, Path, Filter}) && one.text != "one";
  });
  return !terms.empty() && terms.front().text == "how" && says({"i", "do i", "do we"}) &&
         has({Apply, Dismiss, Restore, Undo, Rate, Test, Quit}) && !namesOne;
}

class LineReading {
 public:
  LineReading(std::string_view line, const Context& context)
      : context_(context), isOrder_(soundsLikeOrder(line)) {}

  void add(const Clause& clause, const Words& options) {
    // A doubt holds for the rest of the line: "should I apply 1 and dismiss 2".
    isOrder_ &=
        !clause.has(Negation) && !clause.has(Question) && !clause.has(Why) && !clause.has(Hedge);
    asks_ = clause.has(Question) || clause.has(Why) || (asks_ && clause.terms.front().cue == And);
    deniesPlace_ |= clause.has(Negation) && clause.has(Belong);
    reading.namesSubject |= clause.has(Number) || clause.has(Function);
    const Intent* intent = intentOf(clause);
    if (intent == nullptr) {
      reading.asksForNothing |=
          clause.has(Thanks) || (clause.isCertain && !asks_ && clause.has(Filler));
      return lower(Certainty::Likely);
    }
    ChatRequest request = requestFor(intent->verb, clause, context_);
    if (clause.has(Filter) && request.subjects.empty()) {
      reading.picksNothing = true;
      return lower(Certainty::Likely);
    }
    // "Show me the top three", before there is a list.
    const bool onlyLooks = request.verb == ChatVerb::Show || request.verb == ChatVerb::Why;
    if (onlyLooks && context_.list.empty() &&
        anyOf(clause.referents, [](const Term& one) { return meaningOf(one.text).cue == Ordinal; }))
      request = {ChatVerb::Suggest};
    // Those of earlier chats have no numbers here, so they are listed to choose from.
    if (request.verb == ChatVerb::Restore && request.subjects.empty())
      request = {ChatVerb::Dismissed};
    const bool changes = isEdit(request.verb) || request.actsAtOnce();
    if (changes && clause.isNegated && !asks_ && !asksForCure(clause) &&
        !contains(intent->cues, Negation)) {
      reading.asksForNothing = true;
      return lower(Certainty::Likely);
    }
    // "Don't change anything" asks for no preview.
    if (request.verb == ChatVerb::Diff && clause.isNegated && clause.referents.empty()) {
      reading.asksForNothing = true;
      return;
    }
    Certainty certainty = intent->certainty;
    if ((isEdit(request.verb) && (asks_ || clause.has(Diff))) ||
        (request.verb == ChatVerb::Dismiss && asks_)) {
      turnIntoQuestion(request, clause, context_);
      certainty = clause.has(Why) ? certainty : Certainty::Likely;
    }
    addOptions(request, options);
    // The suggestion at hand may be about another function, or move it to that very class.
    if (request.verb == ChatVerb::Apply && deniesPlace_) lower(Certainty::Guess);
    lower(certainty);
    if (!clause.isCertain || saysMoreThan(*intent, clause)) lower(Certainty::Likely);
    if ((request.actsAtOnce() &&
         !(certainty == Certainty::Sure && mayActAtOnce(request, clause, *intent))) ||
        isMostlyUnknown(clause) || isMiscounted(request, clause))
      lower(Certainty::Guess);
    if (request.verb == ChatVerb::Undo && reading.requests.empty()) undoFeedback(request, clause);
    // "Get rid of f, and inline it" dismisses nothing.
    if (request.verb == ChatVerb::Inline) {
      std::erase_if(reading.requests, [&](const ChatRequest& earlier) {
        return earlier.verb == ChatVerb::Dismiss && earlier.subjects == request.subjects;
      });
    }
    if (!isRedundant(request)) reading.requests.push_back(std::move(request));
  }

  Reading reading;

 private:
  void lower(Certainty certainty) { reading.certainty = std::min(reading.certainty, certainty); }

  bool mayActAtOnce(const ChatRequest& request, const Clause& clause, const Intent& intent) const {
    return isOrder_ && clause.isCertain && isPlainOrder(clause, intent, request) &&
           !isVague(request, clause);
  }

  /// After a dismissal, "take that back" is about the dismissal, and a bare "undo" is the command.
  void undoFeedback(ChatRequest& request, const Clause& clause) {
    const auto& previous = context_.previous;
    const bool isBare = clause.terms.size() == 1 &&
                        !anyOf(split(clause.terms[0].text, " "), [](std::string_view word) {
                          return isAmong(meaningOf(word).cue, {Pronoun, Them});
                        });
    if (!previous || isBare || clause.has(ItemNoun)) return;
    if (previous->verb == ChatVerb::Dismiss) request = {ChatVerb::Restore, previous->subjects};
    if (previous->verb == ChatVerb::Rate || previous->verb == ChatVerb::Restore ||
        !clause.excluded.empty())
      lower(Certainty::Guess);
  }

  /// "Both" of five, or "the others" while none is set apart.
  bool isMiscounted(const ChatRequest& request, const Clause& clause) const {
    const std::size_t count = request.subjects.size();
    return request.takesSuggestions() && anyOf(clause.referents, [&](const Term& one) {
             return (one.text == "both" && count != 2) ||
                    (one.cue == Rest && (count == context_.list.size() || !context_.shown.empty()));
           });
  }

  /// An edit shows its diff anyway: "apply 2, but show me the diff first".
  bool isRedundant(const ChatRequest& request) const {
    if (reading.requests.empty()) return false;
    const ChatRequest& earlier = reading.requests.back();
    const bool onlyShows = request.verb == ChatVerb::Diff || request.verb == ChatVerb::Show;
    return earlier.spelled() == request.spelled() ||
           (onlyShows && isEdit(earlier.verb) && earlier.subjects == request.subjects);
  }

  const Context& context_;
  bool isOrder_;
  bool asks_ = false;
  bool deniesPlace_ = false;
};

}  // namespace

std::string Reading::spelled() const {
  Words commands;
  for (const ChatRequest& request : requests) commands.push_back(request.spelled());
  return join(commands, "; ");
}

Reading readLine(std::string_view line, const Context& context) {
  // Each word is looked up in the project, and no order is this long.
  constexpr std::size_t kLongestLine = 1000;
  if (line == "?") return {{{ChatVerb::Help}}};
  if (line.size() > kLongestLine) return {};
  LineReading state(line, context);
  const Words options = takeOptions(line);
  Terms terms = termsOf(line, context);
  joinReferents(terms, context);
  if (asksForHelp(terms)) return {{{ChatVerb::Help}}, Certainty::Likely};
  std::vector<Clause> clauses = clausesOf(terms, line);
  for (std::size_t i = 0; i < clauses.size(); ++i) {
    if (i > 0) inherit(clauses[i], clauses[i - 1]);
    if (actsOnTheWorst(clauses[i])) {
      state.reading.requests.push_back(requestFor(ChatVerb::Metrics, clauses[i], context));
      clauses[i].referents = {{Pronoun}};
      clauses[i].cues.insert({Pronoun, Subject});
      if (!clauses[i].has(FunctionNoun)) clauses[i].cues.insert(ClassNoun);
    }
    state.add(clauses[i], i + 1 == clauses.size() ? options : Words());
  }
  // The other clauses may depend on that one, as "and dismiss the rest" does.
  if (state.reading.picksNothing) state.reading.requests.clear();
  return std::move(state.reading);
}

}  // namespace rehome::plain
