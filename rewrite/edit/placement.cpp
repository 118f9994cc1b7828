#include "rewrite/edit/placement.h"

#include <fmt/core.h>

#include <optional>

#include "index/syntax/declarations.h"
#include "index/syntax/directives.h"
#include "rewrite/edit/file_frame.h"
#include "rewrite/edit/layout.h"
#include "static_checks/new_files.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

/// The declaration at namespace scope that holds the place, with its comments.
Span outermostAround(const Place& place, const Evidence& evidence) {
  const SourceText& text = evidence.text(place.file);
  std::optional<Span> found;
  const auto consider = [&](const DeclarationLayout& layout) {
    if (!found || layout.whole().contains(*found)) found = layout.whole();
  };
  for (const ClassFacts* one : evidence.facts.classes()) {
    if (one->extent.contains(place.offset) && evidence.symbol(one->symbol).file == place.file)
      consider(layoutOf({place.file, one->extent}, evidence));
  }
  for (const FunctionFacts* one : evidence.facts.functions()) {
    if (!one->traits.isInClass && Region{one->file, one->extent}.contains(place))
      consider(outerLayoutOf(*one, evidence));
  }
  if (found) return *found;
  for (const Directive& line : directivesOf(text)) {
    if (line.span().contains(place.offset))
      return {text.leadingCommentStart(line.span().begin), line.span().end};
  }
  throw CannotEdit(place.file, text.lineOf(place.offset),
                   "it is not clear where the declaration around this begins");
}

/// The span, or the outermost #if group around it whose branch ends before the last use.
Span outsideConditions(Span span, Offset lastUse, const SourceText& text) {
  struct Group {
    Offset begin = 0;
    bool cutsOff = false;
  };
  const Span inner = span;
  std::vector<Group> open;
  for (const Directive& line : directivesOf(text)) {
    const Offset at = line.span().begin;
    if (line.isGuard) continue;
    if (line.opens()) open.push_back({at});
    if (open.empty() || (!line.continues() && !line.closes())) continue;
    open.back().cutsOff |= open.back().begin < inner.begin && inner.begin < at && at < lastUse;
    if (!line.closes()) continue;
    if (open.back().cutsOff)
      span = {text.leadingCommentStart(open.back().begin), text.nextLineStart(at) - 1};
    open.pop_back();
  }
  return span;
}

/// Doxygen gives a comment to the next declaration, even across a blank line.
Offset startOfDocumentation(Offset begin, const SourceText& text) {
  const Token& above = text.tokenBefore(begin);
  const auto comments = text.commentsIn({above.end(), begin});
  for (std::size_t i = comments.size(); i-- > 0 && !above.text.empty();) {
    const Token& comment = comments[i];
    const bool isAboutFile = anyOf(split("@file \\file opyright", " "), [&](std::string_view word) {
      return hasSubstring(comment.text, word);
    });
    if (isAboutFile || !text.startsLine(comment.offset) || comment.text.starts_with("////") ||
        comment.text.starts_with("/***") ||
        !isOneOf(comment.text.substr(0, 3), {"///", "//!", "/**", "/*!"}))
      break;
    begin = comment.offset;
  }
  return begin;
}

}  // namespace

Placement::Placement(const Place& place, Side side, const Wish& wish, const Evidence& evidence)
    : place_(place), side_(side) {
  const SourceText& text = evidence.text(place.file);
  Span neighbour = outermostAround(place, evidence);
  for (Span last; neighbour != last;) {
    last = neighbour;
    neighbour = outsideConditions(neighbour, wish.lastUse, text);
    const auto blocks = blocksAround(place.file, neighbour.begin, evidence.facts);
    const auto* foreign = findIf(blocks, [&](const NamespaceBlock& block) {
      // A namespace that is opened inside an anonymous one is another namespace.
      const bool opensAnother = wish.needsScope && block.name != wish.scope;
      return !isWithinScope(wish.scope, block.name) ||
             ((wish.isExternal || opensAnother) && rehome::isAnonymous(block, text));
    });
    if (foreign == nullptr) continue;
    // Of `namespace a::b {`, only the outer block starts at the keyword.
    while (foreign != blocks.data() && text.tokenAt(foreign->extent.begin) != "namespace")
      --foreign;
    neighbour = layoutOf(foreign->extent, text).whole();
  }
  place_.offset = side == Side::Above ? startOfDocumentation(neighbour.begin, text) : neighbour.end;
  scope_ = scopeAt(place.file, neighbour.begin, 0, evidence);
  indentation_ = text.indentationAt(neighbour.begin);
  isAnonymous_ =
      anyOf(blocksAround(place.file, neighbour.begin, evidence.facts),
            [&](const NamespaceBlock& block) { return rehome::isAnonymous(block, text); });
  if (wish.needsScope) open(wish.scope, place.file, evidence);
}

Placement Placement::above(const Place& place, const Wish& wish, const Evidence& evidence) {
  return {place, Side::Above, wish, evidence};
}

Placement Placement::below(const Place& place, const Wish& wish, const Evidence& evidence) {
  return {place, Side::Below, wish, evidence};
}

Placement Placement::inNewHeader(const std::string& name, const std::string& sibling,
                                 const std::string& scope, const std::vector<std::string>& users,
                                 Draft& draft) {
  const std::string path = headerPathFor(name, sibling, draft.evidence);
  if (const auto refusal = whyPathIsTaken(path, sibling, draft.evidence))
    throw CannotEdit(*refusal);
  Placement placement = inNewFile({path, sibling}, std::nullopt, "", draft);
  for (const std::string& user : users) draft.includes.needHeader(user, path);
  placement.open(scope, sibling, draft.evidence);
  return placement;
}

Placement Placement::inNewFile(const NewFile& file, const std::optional<Place>& model,
                               const std::string& prelude, Draft& draft) {
  const Evidence& evidence = draft.evidence;
  const FileFrame frame = frameFor(file, evidence);
  draft.plan.created.push_back(file);
  draft.plan.edits.insert(draft.plan.edits.begin(), {file.path, {}, frame.opening + prelude});
  draft.includes.expect(file);
  Placement placement;
  placement.place_ = {file.path, 0};
  if (model) {
    std::vector<FileFrame> namespaces = namespacesAround(*model, "", evidence);
    std::erase_if(namespaces,
                  [](const FileFrame& one) { return isAnonymousNamespaceAt(lex(one.opening), 0); });
    for (const FileFrame& one : namespaces) {
      placement.opening_ += one.opening + (&one == &namespaces.back() ? "\n\n" : "\n");
      placement.closing_.insert(0, (&one == &namespaces.back() ? "\n\n" : "\n") + one.closing);
    }
    placement.scope_.enclosingNamespace =
        scopeAt(model->file, model->offset, 0, evidence).enclosingNamespace;
    placement.indentation_ = evidence.text(model->file).indentationAt(model->offset);
  }
  placement.closing_ += frame.closing;
  return placement;
}

Placement Placement::atEnd(const std::string& file, const Wish& wish, const Evidence& evidence) {
  const SourceText& text = evidence.text(file);
  const auto directives = directivesOf(text);
  const Directive* guardEnd =
      findIf(directives, [](const Directive& line) { return line.isGuard && line.closes(); });
  Offset limit = guardEnd != nullptr ? guardEnd->span().begin : text.size();
  std::string innermost;
  for (const NamespaceBlock& block : evidence.facts.file(file)->namespaces) {
    const bool suits = isWithinScope(wish.scope, block.name) && !rehome::isAnonymous(block, text) &&
                       conditionalDepthAt(directives, block.extent.end - 1) == 0 &&
                       isWithinScope(block.name, innermost);
    if (!suits) continue;
    innermost = block.name;
    const auto macros = macrosAround(file, block.extent.end - 1, evidence.facts);
    limit = macros.empty() ? block.extent.end - 1 : macros.front()->span.begin;
  }
  const Token& last = text.tokenBefore(limit);
  const auto comments = text.commentsIn({last.end(), limit});
  Placement placement;
  placement.place_ = {file, comments.empty() ? last.end() : comments.back().end()};
  placement.side_ = placement.place_.offset == 0 ? Side::NewFile : Side::Below;
  placement.scope_ = scopeAt(file, placement.place_.offset, 0, evidence);
  if (!innermost.empty() && !last.inDirective)
    placement.indentation_ = text.indentationAt(last.offset);
  if (wish.needsScope) placement.open(wish.scope, file, evidence);
  return placement;
}

void Placement::copyUsingsFor(const std::vector<const FunctionFacts*>& code,
                              const Evidence& evidence) {
  std::string lines;
  for (const FunctionFacts* one : code) {
    for (const UsingDirective& directive : evidence.facts.file(one->file)->usings) {
      const auto isNeeded = [&](const Use& use) {
        return side_ == Side::NewFile && reliesOn(directive, *one, use, evidence);
      };
      if (!isCppSource(one->file) || contains(scope_.usings, directive.name) ||
          !blocksAround(one->file, directive.span.begin, evidence.facts).empty() ||
          (!anyOf(one->uses, isNeeded) &&
           aliasesImportedBy(directive, *one, evidence.text(one->file), evidence.facts).empty()))
        continue;
      const SourceText& text = evidence.text(one->file);
      if (conditionalDepthAt(directivesOf(text), directive.span.begin) > 0)
        throw CannotEdit(one->file, text.lineOf(directive.span.begin),
                         "it needs this `using` line, which may differ in another configuration");
      scope_.usings.push_back(directive.name);
      lines.append(text.slice(directive.span)).append(";\n");
    }
  }
  if (!lines.empty()) opening_.insert(0, lines + "\n");
}

void Placement::open(const std::string& scope, const std::string& model, const Evidence& evidence) {
  const SourceText& text = evidence.text(model);
  const std::string_view gap = side_ == Side::NewFile ? "\n" : "";
  const std::string guardEnd = std::exchange(closing_, "");
  for (std::string_view rest = scope; rest != scope_.enclosingNamespace && !rest.empty();
       rest = scopeOf(rest)) {
    std::string_view word = lastName(rest);
    // A macro may name the namespace, so that users can choose another name.
    for (const NamespaceBlock& block : evidence.facts.file(model)->namespaces) {
      const std::string_view written =
          simpleNamespaceNameAt(text, text.indexAt(block.extent.begin));
      if (block.name == rest && !written.empty()) word = written;
    }
    const bool isInnermost = opening_.empty();
    opening_.insert(
        0, fmt::format("{}namespace {} {{\n{}", indentation_, word, isInnermost ? gap : ""));
    closing_ +=
        fmt::format("{}\n{}}}  // namespace {}", isInnermost ? gap : "", indentation_, word);
  }
  closing_ += guardEnd;
  scope_.enclosingNamespace = scope;
}

void Placement::insert(const Text& lines, Draft& draft) const {
  const SourceText& text = draft.evidence.text(file());
  const Text whole = opening_ + lines + closing_;
  draft.removals.keepAround(place_);
  std::vector<Edit>& edits = draft.plan.edits;
  switch (side_) {
    case Side::Above: {
      const Token& above = text.tokenBefore(place_.offset);
      const bool crowds = !above.inDirective && above == ";" &&
                          text.lineOf(above.offset) + 1 == text.lineOf(place_.offset) &&
                          text.tokenBefore(above.offset) == "}";
      return edits.push_back(
          insertBefore(file(), text, place_.offset, (crowds ? "\n" : "") + whole, 1));
    }
    case Side::Below: return edits.push_back(insertAfter(file(), text, place_.offset, whole, 1));
    case Side::NewFile: return edits.push_back({file(), {}, whole + "\n"});
  }
}

}  // namespace rehome
