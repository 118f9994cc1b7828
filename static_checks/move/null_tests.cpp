#include "static_checks/move/null_tests.h"

#include "static_checks/questions.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

bool isNullToken(const Token& token) { return isOneOf(token.text, {"nullptr", "NULL", "0"}); }

/// Tokens that ask whether a pointer is null.
struct NullQuestion {
  std::size_t first = 0;
  std::size_t last = 0;
  bool answer = true;  ///< For a pointer that is not.
};

NullQuestion questionAround(Span pointer, const SourceText& text) {
  const std::size_t first = text.indexAt(pointer.begin);
  std::size_t last = text.indexAt(pointer.end) - 1;
  if (text[last + 1] == "." && text[last + 2] == "get") last = text.partner(last + 3);
  if (text[first - 1] == "!") return {first - 1, last, false};
  if (isOneOf(text[last + 1].text, {"==", "!="}) && isNullToken(text[last + 2]))
    return {first, last + 2, text[last + 1] == "!="};
  if (isOneOf(text[first - 1].text, {"==", "!="}) && isNullToken(text[first - 2]))
    return {first - 2, last, text[first - 1] == "!="};
  return {first, last, true};
}

/// The statements `assert(p);` and `assert(p != nullptr);` before any branch of the body.
void dropAssertions(Move& move, const SourceText& text) {
  const SourceText name(move.route.via);
  for (std::size_t i = text.indexAt(move.definition->body.begin) + 1;
       i < text.indexAt(move.definition->body.end); ++i) {
    if (isOneOf(text[i].text, {"{", "if", "return"})) break;
    if (!hasSubstring(toLower(text[i].text), "assert") || text[i + 1] != "(" ||
        !isOneOf(text[i - 1].text, {"{", ";"}))
      continue;
    const std::size_t close = text.partner(i + 1);
    // Under NDEBUG no facts tell of the argument.
    const std::size_t at = isNullToken(text[i + 2]) ? i + 4 : i + 2;
    if (name.tokens().size() != 1 || text[at] != name[0].text || text[close + 1] != ";") continue;
    const NullQuestion question = questionAround(text[at].span(), text);
    if (question.answer && question.first == i + 2 && question.last + 1 == close)
      move.droppedStatements.push_back({text[i].offset, text[close + 1].end()});
  }
}

/// The last token of a block or of a plain statement; kNone for anything that nests statements.
std::size_t endOfBranch(std::size_t first, const SourceText& text) {
  if (text[first] == "{") return text.partner(first);
  if (isOneOf(text[first].text, {"if", "for", "while", "do", "switch", "try"}))
    return SourceText::kNone;
  for (std::size_t i = first; i < text.tokens().size(); ++i) {
    if (isOneOf(text[i].text, {"(", "[", "{"})) i = text.partner(i);
    if (text[i] == ";") return i;
  }
  return SourceText::kNone;
}

/// `if (!p) ...;` without an else, and with nothing inside that a jump or the build could reach.
bool dropGuard(const NullQuestion& question, Move& move, const SourceText& text) {
  if (question.answer || text[question.first - 1] != "(" || text[question.first - 2] != "if" ||
      text[question.last + 1] != ")" || !isOneOf(text[question.first - 3].text, {"{", "}", ";"}))
    return false;
  const std::size_t end = endOfBranch(question.last + 2, text);
  if (end == SourceText::kNone || text[end + 1] == "else") return false;
  const Span guard{text[question.first - 2].offset, text[end].end()};
  if (anyOf(text.tokensIn(guard), [](const Token& one) { return one.inDirective || one == ":"; }))
    return false;
  move.droppedStatements.push_back(guard);
  return true;
}

}  // namespace

void dropNullTests(Move& move, bool assumed, const Evidence& evidence) {
  const FunctionFacts& body = *move.definition;
  const SourceText& text = evidence.text(body.file);
  dropAssertions(move, text);
  for (const ReceiverUse& one : move.receivers) {
    if (!assumed || one.use->role != Role::NullTest || !body.body.contains(one.span) ||
        move.isDropped(one.span.begin) ||
        !macrosAround(body.file, one.span.begin, evidence.facts).empty())
      continue;
    const NullQuestion question = questionAround(one.span, text);
    if (dropGuard(question, move, text)) continue;
    const Token& before = text[question.first - 1];
    const Token& after = text[question.last + 1];
    // In parentheses of its own, it may be one side of a comparison.
    if (before == "(" && after == ")" && !isOneOf(text[question.first - 2].text, {"if", "while"}) &&
        question.first == question.last)
      continue;
    const Span span{text[question.first].offset, text[question.last].end()};
    const bool leadsCondition =
        before == "(" && isOneOf(text[question.first - 2].text, {"if", "while"});
    if (leadsCondition && after == (question.answer ? "&&" : "||")) {
      move.knownTests.push_back({{span.begin, text[question.last + 2].offset}, ""});
    } else {
      move.knownTests.push_back({span, question.answer ? "true" : "false"});
    }
  }
}

}  // namespace rehome
