#include "cli/chat/plain/cues.h"

#include <algorithm>
#include <array>
#include <map>
#include <string>

#include "support/collections.h"
#include "support/text.h"

namespace rehome::plain {
namespace {

using enum Cue;

struct Synonyms {
  Cue cue;
  std::string_view phrases;  ///< "don't" is written "not", and "what's" is written "what".
  std::string_view value = "";
};

constexpr auto kVocabulary = std::to_array<Synonyms>({
    {Apply,
     "apply|applied|accept|approve|perform|execute|implement|carry out|go with|go for|yes to|"
     "make the change|make that change|make this change|make the edit"},
    {Move, "move|mv|put|relocate|transfer|shift|migrate|send|rehome|push|hoist|stick"},
    {Extract, "extract|extraction|pull|factor|carve|lift|outline"},
    {Split,
     "split|break|broken up|broken down|decompose|divide|separate|shorten|shorter|smaller|"
     "less complex|shrink|slim|chop"},
    {Inline, "inline|in-line|fold|replace calls to|replace the calls to|replace all calls to"},
    {Dismiss,
     "dismiss|toss|throw away|throw "
     "out|ignore|reject|hide|skip|drop|discard|suppress|silence|mute|decline|"
     "refuse|disregard|nix|scrap|ditch|forget|get rid of|stop suggesting|stop showing|wontfix|"
     "never suggest moving|not suggest moving|"
     "off the list|not interested in|not care about"},
    {Restore,
     "restore|undismiss|un-dismiss|unignore|un-ignore|unhide|unmute|reinstate|bring back|bring it "
     "back|bring that back|bring them back|bring those back"},
    {Undo,
     "undo|revert|rollback|roll back|roll it back|roll that back|take back|"
     "take it back|take that back|put it back|put them back|put that back|put everything "
     "back|change it back|back out|reverse it|"
     "reverse that|ctrl-z"},
    {Rate, "rate|rating|star|stars|grade|mark"},
    {Rate, "thumbs up|upvote|good catch|nice catch|good find|nice find|+1", "5"},
    {Rate, "thumbs down|downvote", "1"},
    {Test, "test|tests|ctest|testsuite|still build|still compile|still work|still works"},
    {Quit,
     "quit|exit|bye|goodbye|q|:q|:wq|i done|we done|i am done|we are done|all done|that all|"
     "that is all|enough|see you|see you later|good night|finished|log off|get out|get me "
     "out|close the program|close the chat|"
     "thats all|thats it for today|thats it for now|that it for today|that it for now|done for "
     "today|done for now"},
    {Why,
     "why|point|explain|explanation|reason|rationale|evidence|justify|justification|detail|"
     "elaborate|describe|understand|convince|tell me about|tell me more|more about|more on|"
     "info|information|how come|not sure|not get|block|obstacle|prevent|confident|confidence|"
     "to work|score|scores|break anything|break something|break the build|come from|how "
     "sure|mean|worth|benefit|risk|risky|think of|think about|walk me through|brackets|"
     "dont get|higher better"},
    {Show, "show|see|view|display|print|open|cat|read|source|body|definition|defined|where is"},
    {Diff,
     "diff|preview|patch|dry run|dry-run|dryrun|what if|happen|look like|change|edit|try|"
     "simulate|not write|without writing|without applying|without changing|touch|affect|"
     "before/after|before and after|looks after|look after|code after|result of"},
    {Suggest,
     "suggest|suggestions|recommend|recommendation|propose|advice|advise|idea|find|search|"
     "scan|analyse|analyze|analysis|check|examine|inspect|review|audit|look at|look for|"
     "look into|look through|look over|candidates|opportunities|findings|hints|start|"
     "begin|got|have for|have on|filter|focus|thoughts|opinion|important|priority|do first|fix "
     "first"},
    {List, "list|ls"},
    {List, "clear the filter|rescan|re-scan|rerun|re-run|recheck|refresh", "again"},

    {Do, "do|fix|take|use|make|run|pick|handle|ship|write|commit|turn|convert"},
    {Dismissed,
     "dismissed|dismissal|refused|declined|ignored|rejected|hidden|skipped|suppressed|did i "
     "dismiss|"
     "did we dismiss|did i ignore|did i reject|did i hide|did i skip"},
    {Callers,
     "caller|calls|who use|uses|used|usage|users|references|call sites|is called|"
     "called from|called by|depends on"},
    {Help,
     "help|commands|manual|instructions|what can you do|what can i do|what can i say|"
     "what can i ask|what can i type|how does this work|how do i use|what do you do|"
     "where do i start|new to this|who are you|options|hello|hi|hey|lost|confused"},
    {Model, "model|llm"},
    {Tokens, "tokens|cost|spent"},
    {Belong,
     "misplaced|belong|go|live|home|wrong class|wrong place|correct class|incorrect class|right "
     "class|right place|"
     "out of place|envy|envious|elsewhere|somewhere else|anywhere else|better off|"
     "best place|best class|best home|better place|better home|better class|better "
     "in|fit|target|destination"},
    {Problem, "wrong|problem|issue|smell|smelly|offender"},
    {Improve,
     "improve|improvement|refactor|clean|cleanup|tidy|simplify|better|messy|mess|"
     "restructure|to work on|work on|attention|wins|what about|how about"},
    {Approval,
     "good|great|like|love|agree|makes sense|make sense|"
     "reasonable|sensible|perfect|useful"},
    {GoAhead, "go ahead|proceed|lgtm|go for it|ship it|sounds good|looks good"},
    {Disapproval,
     "where it is|where they are|as it is|as is|false positive|false "
     "positives|bad|nonsense|bogus|silly|stupid|useless|"
     "pointless|not worth|any use|no use|noise|disagree|intentional|on purpose|by "
     "design|deliberate|leave|keep|"
     "stay|fine|remove|delete|irrelevant|no to|nope to|no thanks|no sense|"
     "makes no sense|not make sense"},
    {Back, "back|go back|cancel"},
    {Again, "again|same|left|remain|repeat|where were we"},
    {More,
     "more|weak|weaker|low confidence|lower confidence|low-confidence|less confident|"
     "less certain|unlikely|threshold|next page|next batch|next few|next 5|next five|next 10|next "
     "ten"},

    {Kind,
     "else|other kinds|all kinds|every kind|other smells|other problems|other issues|"
     "other suggestions|other hints|other refactorings|code smells|every smell|"
     "all smells|all the smells|any smells",
     "all"},
    {Kind,
     "too long|too big|too large|too complex|too complicated|long functions|long methods|"
     "long function|long method|overlong|too many lines|too much lines",
     "extract-method"},
    {Kind, "god|two classes|too much|too many|responsibility|responsibilities|bloated",
     "extract-class"},
    {Kind,
     "duplicate|duplicated|duplication|dupe|dup|repeated|repetition|repetitive|clone|copy|"
     "copies|copied|copy-paste|copy-pasted|copy/paste|copypasta|paste|redundant|similar|"
     "identical|alike|twice",
     "duplicate-code,duplicate-constant,duplicate-class"},
    {Kind, "magic|magic number|constant|literal|hardcoded|hard-coded|hard coded",
     "duplicate-constant"},
    {Kind, "variable|globals|broad|scope|narrow|narrower|local", "broad-variable"},
    {FreeFunction,
     "free function|free functions|free-function|non-member|nonmember|standalone|"
     "free-standing|freestanding|free|out of the class|out of its class"},
    {Measure,
     "largest|biggest|longest|large|big|long|larger|bigger|longer|huge|size|loc|"
     "by lines|length|most lines|many lines|line count|lines of code|fattest|heaviest",
     "lines"},
    {Measure, "complex|complexity|complicated|cyclomatic|convoluted|hairiest", "complexity"},
    {Measure,
     "most methods|most functions|many methods|many functions|most members|method count|"
     "number of methods|number of functions",
     "functions"},
    {Measure, "cohesion|cohesive|incohesive|lcom", "cohesion"},
    {Measure, "coupling|coupled|dependencies|depend on", "coupling"},
    {Measure, "halstead|volume", "volume"},
    {Measure,
     "metric|stats|statistics|maintainable|maintainability|maintain|worst|messiest|"
     "ugliest|overview|summary|summarize|summarise|quality|health|hotspot|debt|how many"},

    {Option, "friend|make it a friend", "--widen=friend"},
    {Option, "accessor|getter", "--widen=accessor"},
    {Option, "forwarder|forwarding|wrapper|stub|shim|old name", "--keep-forwarder"},
    {Option, "never null|never be null|not null|not be null|non-null", "--assume-nonnull"},
    {Option, "share|share it|share that|team|everyone|everybody", "--share"},

    {ClassNoun, "class|struct|type"},
    {FunctionNoun, "function|method|helper|func|fn|routine"},
    {NamespaceNoun, "namespace"},
    {LineNoun, "line"},
    {ItemNoun, "suggestion|number|numbers|item|entry|option|finding|candidate|hint|proposal|nr"},
    {New, "new|own|fresh|create|a separate"},
    {Global, "global namespace|global scope|top level"},
    {Thanks, "thanks|thank you|thx|cheers|ty|nice|cool|awesome|never mind|nevermind|got it"},

    {Negation, "not|never|dont|no way|cannot|no need|nothing|none|neither|nor|without|avoid|stop"},
    {Question, "what|whats|which|where|who|how|whether|anything|any|do i|do we|do you|wonder"},
    {Auxiliary, "is|are|does|did|has|have|will|should|shall|can|could|would"},
    {Hedge,
     "i can|if|unless|when|once|maybe|perhaps|might|may|probably|possibly|later|tomorrow|wait|"
     "or|until|before|after|i mean|i meant|scratch that|strike that|just kidding"},

    {To, "to|into|onto|->|=>|over to|member of|method of|part of"},
    {In, "in|from|inside|within|under|out of"},
    {Named,
     "as|called|named|call it|name it|calling it|naming it|rename it|rename it to|"
     "renaming it to|renamed to|rename to|the name|call that|call the function"},
    {And, "and|&|+|plus|as well as|along with|together with"},
    {Except, "except|but|besides|excluding|apart from|other than|rather than|instead of|than"},
    {Through, "through|thru|till|up to"},
    {Because, "because|since|cause|cos|reason is"},
    {Pause, "then|,|-|--|\u2013|\u2014|#"},
    {Article, "the|my|your"},
    {Filler,
     "a|an|i|me|we|us|our|you|please|pls|plz|kindly|can you|could you|can we|"
     "would you please|would you mind|will you please|would like|i like to|go ahead and|"
     "let|lets|want|wanna|need|ok|okay|alright|right|yes|yeah|yep|sure|no|nope|nah|oh|oops|"
     "whoops|hmm|um|well|so|now|just|also|too|actually|really|quite|very|instead|rather|"
     "here|there|of|for|with|on|at|by|about|up|out|over|down|off|be|am|been|get|give|tell|"
     "look|looks|seem|seems|think|some|something|most|least|only|its|their|code|project|"
     "codebase|code base|repo|repository|file|header|folder|directory|dir|module|"
     "this project|this codebase|this code base|this repo|this repository|this code|"
     "in general|overall|whole|entire|things|stuff|ones|current|currently|quick|quickly|"
     "far|sort|sorted|rank|order by|field|member|together|for good|permanently|forever|"
     "anyway|apart|between|possible|exactly|changed my mind|on second thought|sorry|"
     "safe|automatic|auto|on your own|by hand|manually|lol|files|earlier|was a mistake|what "
     "you "
     "just did|what i just "
     "did|what you did|"
     "the way it was|how it was|everywhere|tbh|imo|btw|were|alone|automatically|afterwards"},

    {Count, "one", "1"},
    {Count, "two|couple", "2"},
    {Count, "three|few", "3"},
    {Count, "four", "4"},
    {Count, "five", "5"},
    {Count, "six", "6"},
    {Count, "seven", "7"},
    {Count, "eight", "8"},
    {Count, "nine", "9"},
    {Count, "ten", "10"},
    {Ordinal, "first|1st|top|best|strongest|highest|highest scoring|most confident", "1"},
    {Ordinal, "second|2nd", "2"},
    {Ordinal, "third|3rd", "3"},
    {Ordinal, "fourth|4th", "4"},
    {Ordinal, "fifth|5th", "5"},
    {Ordinal, "sixth|6th", "6"},
    {Ordinal, "seventh|7th", "7"},
    {Ordinal, "eighth|8th", "8"},
    {Ordinal, "ninth|9th", "9"},
    {Ordinal, "tenth|10th", "10"},
    {Last, "last|final|bottom|weakest|lowest scoring|lowest"},
    {Next, "next|following"},
    {All,
     "all|everything|every|each|them all|all of them|all of these|all of those|the lot|"
     "any of them|any of these|any of those"},
    {Them, "them|these|those|both|they"},
    {Rest, "rest|others|other ones|remaining|everything else|all the rest|all the others"},
    {Pronoun, "it|that|this"},
});

const std::map<std::string_view, Meaning>& meanings() {
  static const auto byPhrase = [] {
    std::map<std::string_view, Meaning> all;
    for (const auto& [cue, phrases, value] : kVocabulary) {
      for (const std::string_view phrase : split(phrases, "|")) all[phrase] = {cue, value};
    }
    return all;
  }();
  return byPhrase;
}

/// One letter is added, left out or replaced, or two are swapped.
bool isOneSlipApart(std::string_view a, std::string_view b) {
  if (a.size() < b.size()) std::swap(a, b);
  const auto same = std::size_t(std::ranges::mismatch(a, b).in1 - a.begin());
  a.remove_prefix(same);
  b.remove_prefix(same);
  if (a.size() != b.size()) return a.substr(1) == b;
  return a.empty() || a.substr(1) == b.substr(1) ||
         (a[0] == b[1] && a[1] == b[0] && a.substr(2) == b.substr(2));
}

}  // namespace

Meaning meaningOf(std::string_view phrase) { return valueAt(meanings(), phrase); }

Meaning meaningOfInflected(std::string_view word) {
  constexpr std::size_t kShortestStem = 3;
  for (const std::string_view ending : {"s", "es", "ed", "ing", "able"}) {
    if (!word.ends_with(ending) || word.size() < ending.size() + kShortestStem) continue;
    const std::string stem(word.substr(0, word.size() - ending.size()));
    const bool isDoubled = stem.back() == stem[stem.size() - 2];
    for (const std::string& form : {stem, stem + 'e', stem.substr(0, stem.size() - isDoubled)}) {
      if (const Meaning meaning = meaningOf(form); meaning.cue < Negation) return meaning;
    }
  }
  return {};
}

Meaning meaningOfMistyped(std::string_view word) {
  // In the order of the table, where the usual word for a thing comes first.
  for (const auto& [cue, phrases, value] : kVocabulary) {
    if (cue > FunctionNoun || (cue >= Approval && cue <= More) || cue == Do) continue;
    for (const std::string_view phrase : split(phrases, "|")) {
      const bool isTelling = phrase.size() > 3 || phrase == "why";
      if (isTelling && word.starts_with(phrase.front()) &&
          (isOneSlipApart(word, phrase) || isOneSlipApart(word, std::string(phrase) + 's')))
        return {cue, value};
    }
  }
  return {};
}

}  // namespace rehome::plain
