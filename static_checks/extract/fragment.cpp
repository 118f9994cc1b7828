#include "static_checks/extract/fragment.h"

#include <fmt/core.h>

#include <algorithm>

#include "support/collections.h"

namespace rehome {
namespace {

/// With the comments that follow on its last line.
Offset endWithComments(const Statement& statement, const SourceText& text) {
  const Offset end = statement.span.end;
  const Offset limit = std::min(text.nextLineStart(end - 1), text.tokenAt(end).offset);
  const auto comments = text.commentsIn({end, std::max(end, limit)});
  return comments.empty() ? end : comments.back().end();
}

/// The first and last of the block's statements that lie in the span, if they hold all of `code`.
std::optional<Fragment> runCovering(Span code, const FunctionBody& body, const Block& block) {
  const auto& all = block.statements;
  const auto first = std::ranges::lower_bound(all, code.begin, {},
                                              [](const Statement& one) { return one.span.begin; });
  const auto last = std::ranges::lower_bound(all, code.end, {},
                                             [](const Statement& one) { return one.span.end; });
  if (first == all.end() || last == all.end() || Span{first->span.begin, last->span.end} != code)
    return std::nullopt;
  return Fragment{&body, &block, std::size_t(first - all.begin()), std::size_t(last - all.begin())};
}

std::string whyNoRun(Span code, const FunctionBody& body) {
  const Block* innermost = nullptr;
  for (const Block& block : body.facts.blocks) {
    if (block.span.contains(code) && block.span != code) innermost = &block;
  }
  if (innermost == nullptr) return "they are not all inside one function's body";
  Span whole = code;
  for (const Statement& statement : innermost->statements) {
    if (statement.span.contains(code.begin)) whole.begin = statement.span.begin;
    if (statement.span.contains(code.end - 1)) whole.end = statement.span.end;
  }
  if (whole == code) return "they hold a brace or an attribute of the code around them";
  return fmt::format("they cut through a statement; the nearest whole ones are on lines {}-{}",
                     body.text.lineOf(whole.begin), body.text.lineOf(whole.end - 1));
}

}  // namespace

bool Fragment::nothingFollows() const {
  return endsBlock() && (!block->isBraced || nextOffset() == block->span.end - 1);
}

bool Fragment::fallsThrough() const {
  const auto run = statements();
  const auto last = std::find_if(run.rbegin(), run.rend(), [](const Statement& one) {
    return one.kind != StatementKind::Empty;
  });
  return last == run.rend() || last->fallsThrough;
}

LineRange Fragment::lines() const {
  return {body->text.lineOf(text.begin), body->text.lineOf(text.end - 1)};
}

std::vector<const Jump*> Fragment::exits() const {
  std::vector<const Jump*> exits = body->jumpsIn(span());
  std::erase_if(exits, [&](const Jump* jump) {
    return jump->kind == JumpKind::Case || jump->kind == JumpKind::Goto ||
           span().contains(jump->target);
  });
  return exits;
}

Fragment Fragment::narrowed(std::size_t newFirst, std::size_t newLast) const {
  Fragment narrow = fragmentOf(*body, *block, newFirst, newLast);
  if (newFirst == first) narrow.text.begin = text.begin;
  if (newLast == last) narrow.text.end = text.end;
  return narrow;
}

Refusal Fragment::refusal(RefusalCode code, Offset offset, std::string subject) const {
  return {code, body->function.file, body->text.lineOf(offset), std::move(subject)};
}

Fragment fragmentOf(const FunctionBody& body, const Block& block, std::size_t first,
                    std::size_t last) {
  const SourceText& text = body.text;
  const Offset begin = block.statements[first].span.begin;
  const bool hasOwnLine = text.startsLine(begin);
  return {&body,
          &block,
          first,
          last,
          {hasOwnLine ? text.leadingCommentStart(begin) : begin,
           endWithComments(block.statements[last], text)}};
}

std::optional<Fragment> fragmentFilling(Span code, const FunctionBody& body) {
  for (const Block* block : body.blocksAt(code)) {
    if (const auto run = runCovering(code, body, *block))
      return fragmentOf(body, *block, run->first, run->last);
  }
  return std::nullopt;
}

std::variant<Fragment, Refusal> fragmentAt(const std::string& file, LineRange lines,
                                           const std::vector<FunctionBody>& bodies,
                                           const Evidence& evidence) {
  const SourceText& text = evidence.text(file);
  const auto refusal = [&](std::string why) {
    return Refusal{RefusalCode::Selection, file, lines.first, std::move(why)};
  };
  const Span whole{text.spanOfLine(lines.first).begin,
                   text.nextLineStart(text.spanOfLine(lines.last).begin)};
  const FunctionBody* body = findIf(bodies, [&](const FunctionBody& one) {
    return one.function.file == file && one.function.extent.begin < whole.end &&
           whole.begin < one.function.extent.end;
  });
  if (body == nullptr) return refusal("the build compiles no function's body there");

  Span code{whole.end, whole.begin};
  Span written = code;
  const auto cover = [](Span& span, const Token& token) {
    span = {std::min(span.begin, token.offset), std::max(span.end, token.end())};
  };
  for (const Token& token : text.tokensIn(whole)) {
    cover(written, token);
    if (!token.inDirective &&
        !anyOf(body->facts.inactive, [&](Span span) { return span.contains(token.offset); }))
      cover(code, token);
  }
  for (const Token& comment : text.commentsIn(whole)) cover(written, comment);
  if (code.empty()) return refusal("they hold no statement that the build compiles");
  for (const Block& block : body->facts.blocks) {
    auto run = runCovering(code, *body, block);
    if (!run) continue;
    run->text = written;
    return *run;
  }
  return refusal(whyNoRun(code, *body));
}

}  // namespace rehome
