#include "rewrite/edit/class_body.h"

#include "index/syntax/heads.h"

#include <algorithm>
#include <array>

#include <set>
#include <tuple>
#include "index/syntax/declarations.h"
#include "index/syntax/directives.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

constexpr std::array<std::string_view, 3> kAccessNames{"public", "protected", "private"};

const ClassFacts& factsOf(const Symbol& owner, const Evidence& evidence) {
  const ClassFacts* facts = evidence.facts.classFacts(owner.id);
  if (facts == nullptr)
    throw CannotEdit(owner.file, owner.line, "a macro or a template writes " + owner.name);
  return *facts;
}

/// Those that say little, such as `get`, do not count.
std::ptrdiff_t sharedWords(std::string_view name, std::string_view other) {
  constexpr std::size_t kShortest = 4;
  const std::vector<std::string> others = wordsOf(other);
  return std::ranges::count_if(wordsOf(name), [&](const std::string& word) {
    return (name == other || word.size() >= kShortest) && contains(others, word);
  });
}

}  // namespace

ClassBody::ClassBody(const Symbol& owner, const Evidence& evidence)
    : owner_(owner), evidence_(evidence), text_(evidence.text(owner.file)) {
  const std::size_t close = text_.indexAt(factsOf(owner, evidence).extent.end) - 1;
  if (text_[close] != "}" || text_.partner(close) == SourceText::kNone) {
    throw CannotEdit(owner.file, owner.line, "a macro closes the body of " + owner.name);
  }
  findSections(text_.partner(close));
  indentation_ = std::string(text_.indentationAt(owner.offset)) + indentStepOf(text_);
  for (const Section& section : sections_) {
    const Token* first = findIf(text_.tokens(), [&](const Token& token) {
      return section.content.contains(token.offset) && !token.inDirective &&
             !looksLikeMacro(token.text);
    });
    if (first == nullptr || !text_.startsLine(first->offset)) continue;
    indentation_ = text_.indentationAt(first->offset);
    break;
  }
}

void ClassBody::findSections(std::size_t open) {
  const std::size_t close = text_.partner(open);
  const bool isClass =
      text_[pastTemplateHeads(text_, text_.indexAt(factsOf(owner_, evidence_).extent.begin))] ==
      "class";
  sections_.push_back({isClass ? Access::Private : Access::Public, {}, {text_[open].end(), 0}});
  for (std::size_t i = open + 1; i < close; ++i) {
    if (text_[i].inDirective) continue;
    if (isOneOf(text_[i].text, {"(", "{"})) i = text_.partner(i);
    const TokenRange label = accessLabelAt(text_, i);
    if (label.empty()) continue;
    const Span span = TokenView(text_).spanOf(label);
    const auto* named =
        findIf(kAccessNames, [&](std::string_view name) { return text_[i] == name; });
    const bool isPlain = isPlainAccessLabel(text_, label);
    sections_.back().content.end = span.begin;
    sections_.push_back(
        {.access = isPlain ? Access(named - kAccessNames.data()) : Access::Protected,
         .label = span,
         .content = {span.end, 0},
         .isPlain = isPlain});
  }
  sections_.back().content.end = text_[close].offset;
}

const ClassBody::Section& ClassBody::sectionAt(Offset offset) const {
  const Section* found =
      findIf(sections_, [&](const Section& section) { return section.content.contains(offset); });
  return found != nullptr ? *found : sections_.back();
}

std::string ClassBody::labelIndentation() const {
  const Offset model = sections_.size() > 1 ? sections_[1].label.begin : owner_.offset;
  return std::string(text_.indentationAt(model));
}

std::string ClassBody::label(Access access) const {
  return labelIndentation().append(kAccessNames.at(std::size_t(access))) + ":";
}

DeclarationLayout ClassBody::outermostLayout() const {
  const Symbol* outermost = &owner_;
  for (const Symbol* outer = &evidence_.symbol(owner_.parent); outer->file == owner_.file;
       outer = &evidence_.symbol(outer->parent)) {
    if (factsOf(*outer, evidence_).extent.contains(owner_.offset)) outermost = outer;
  }
  return layoutOf({owner_.file, factsOf(*outermost, evidence_).extent}, evidence_);
}

Edit ClassBody::insertAfterMember(Offset end, const Text& member, std::size_t blankLines) const {
  Edit edit = insertAfter(owner_.file, text_, end, member, blankLines);
  // What followed on the same line is a member too, and is indented as one.
  if (text_.lineOf(end) == text_.lineOf(owner_.offset) && text_.tokenAt(end) != "}" &&
      !text_.startsLine(text_.tokenAt(end).offset)) {
    edit.text +=
        indentation_.substr(std::min(indentation_.size(), text_.indentationAt(end).size()));
  }
  return edit;
}

const Symbol* ClassBody::firstFieldIn(Span span, Access access) const {
  for (const SymbolId id : factsOf(owner_, evidence_).members) {
    const Symbol& member = evidence_.symbol(id);
    if (member.kind == SymbolKind::Field && member.access == access && span.contains(member.offset))
      return &member;
  }
  return nullptr;
}

const ClassBody::Anchor& ClassBody::choose(const std::vector<Anchor>& anchors,
                                           const Neighbour& neighbour) const {
  if (neighbour.position) return anchors[*neighbour.position % anchors.size()];
  const Symbol* field =
      firstFieldIn({anchors.front().layout.code.end, anchors.back().layout.code.end},
                   anchors.front().method->access);
  return *std::ranges::max_element(anchors, {}, [&](const Anchor& one) {
    const Offset offset = one.method->offset;
    return std::tuple(one.method->isFunction() ? sharedWords(one.method->name, neighbour.name) : 0,
                      field == nullptr || offset < field->offset, offset);
  });
}

Edit ClassBody::insert(const Text& member, Access access, Offset notBefore,
                       const Neighbour& neighbour) const {
  const auto directives = directivesOf(text_);
  const int depth = conditionalDepthAt(directives, owner_.offset);
  const auto suits = [&](Offset end) {
    const Section& section = sectionAt(end - 1);
    return section.isPlain && section.access == access && end >= notBefore &&
           conditionalDepthAt(directives, end) == depth &&
           (section.label.empty() || conditionalDepthAt(directives, section.label.begin) == depth);
  };
  const bool tall = hasSubstring(member.str(), "\n");
  std::vector<Anchor> anchors;
  for (const FunctionFacts* function : evidence_.facts.functions()) {
    const Symbol& symbol = evidence_.symbol(function->symbol);
    const bool isMethod = symbol.kind == SymbolKind::Method ||
                          symbol.kind == SymbolKind::Constructor ||
                          symbol.kind == SymbolKind::Destructor;
    if (!isMethod || symbol.parent != owner_.id || !function->traits.isInClass ||
        function->file != owner_.file || function->traits.isFromMacro)
      continue;
    const DeclarationLayout layout = layoutOf(function->extent, text_);
    // Before C++11, a copy is disabled by declaring it private.
    const bool disablesCopy =
        symbol.access == Access::Private && !function->traits.isDefinition &&
        function->parameters.size() == 1 && function->parameters[0].type.classId == owner_.id &&
        (symbol.kind == SymbolKind::Constructor || symbol.name == "operator=");
    const bool isDeleted = disablesCopy || text_.slice(layout.code).ends_with("delete;");
    if (suits(layout.code.end) && !isDeleted) anchors.push_back({&symbol, layout});
  }
  std::ranges::stable_sort(anchors, {}, [](const Anchor& one) { return one.layout.code.end; });
  if (!anchors.empty()) {
    const Anchor& chosen = choose(anchors, neighbour);
    const DeclarationLayout* anchor = &chosen.layout;
    const bool endsConstructors =
        !chosen.method->isFunction() && isBlankLine(text_, text_.lineOf(anchor->commentEnd) + 1);
    const bool spaced = tall || endsConstructors || anchor->commentBegin < anchor->code.begin ||
                        isBlankLine(text_, text_.lineOf(anchor->commentBegin) - 1) ||
                        text_.lineOf(anchor->code.begin) + 1 < text_.lineOf(anchor->code.end);
    const std::uint32_t nextLine = text_.lineOf(anchor->commentEnd) + 1;
    const bool crowds = tall && text_.startsLine(text_.tokenAt(anchor->commentEnd).offset) &&
                        !isBlankLine(text_, nextLine) &&
                        !trim(text_.line(nextLine)).starts_with('}');
    return insertAfterMember(anchor->commentEnd, crowds ? member + "\n" : member, spaced ? 1 : 0);
  }
  const auto endOf = [&](const Section& section) {
    const Token& last = text_.tokenBefore(section.content.end);
    return std::min(endOfTrailingComments(last.end(), text_), section.content.end);
  };
  for (const Section& section : sections_) {
    const bool unlabelled =
        section.label.empty() && sections_.size() > 1 && text_.tokensIn(section.content).empty();
    if (unlabelled || !suits(std::max(endOf(section), section.content.begin + 1))) continue;
    if (const Symbol* field =
            section.label.empty() ? nullptr : firstFieldIn(section.content, access)) {
      const Offset start = layoutOf({owner_.file, extentOf(*field)}, evidence_).code.begin;
      if (start > notBefore && text_.startsLine(start) && suits(start + 1))
        return insertBefore(owner_.file, text_, text_.leadingCommentStart(start), member, 1);
    }
    return insertAfter(owner_.file, text_, endOf(section), member,
                       text_.tokensIn(section.content).empty() ? 0 : 1);
  }
  return insertAfter(owner_.file, text_, endOf(sections_.back()), label(access) + "\n" + member, 1);
}

Edit ClassBody::insertFirst(const Text& member, Access access) const {
  const auto directives = directivesOf(text_);
  for (const Section& section : sections_) {
    const auto tokens = text_.tokensIn(section.content);
    if (section.access != access || !section.isPlain || tokens.empty() ||
        !text_.startsLine(tokens.front().offset) || looksLikeMacro(tokens.front().text) ||
        conditionalDepthAt(directives, section.content.begin) !=
            conditionalDepthAt(directives, owner_.offset))
      continue;
    const bool joinsConstants =
        tokens.front() == "static" && text_.tokenAt(tokens.front().end()).text.starts_with("const");
    return insertBefore(owner_.file, text_, text_.leadingCommentStart(tokens.front().offset),
                        member, joinsConstants ? 0 : 1);
  }
  return insert(member, access);
}

Edit ClassBody::insertField(const Text& field, Access access) const {
  const Symbol* last = nullptr;
  for (const SymbolId id : factsOf(owner_, evidence_).members) {
    if (evidence_.symbol(id).kind == SymbolKind::Field) last = &evidence_.symbol(id);
  }
  const auto directives = directivesOf(text_);
  if (last == nullptr || last->access != access ||
      conditionalDepthAt(directives, last->offset) != conditionalDepthAt(directives, owner_.offset))
    return insert(field, access, last != nullptr ? last->offset : 0);
  return insertAfterMember(layoutOf(extentOf(*last), text_).commentEnd, field, 0);
}

std::vector<Edit> ClassBody::openUp() const {
  const Offset open = sections_.front().content.begin;
  const Token& first = text_.tokenAt(open);
  if (first == "}" || text_.lineOf(open) != text_.lineOf(sections_.back().content.end) ||
      sections_.size() > 1 || !text_.commentsIn({open, first.offset}).empty()) {
    return {};
  }
  return {{owner_.file, {open, first.offset}, "\n" + indentation_}};
}

Edit ClassBody::remove(Span member, const std::set<Access>& kept) const {
  const Section& section = sectionAt(member.begin);
  const bool alone = trim(text_.slice({section.content.begin, member.begin})).empty() &&
                     trim(text_.slice({member.end, section.content.end})).empty();
  if (alone && !section.label.empty() && !kept.contains(section.access))
    member.begin = section.label.begin;
  return {owner_.file, removalOf(member, text_)};
}

Span ClassBody::extentOf(const Symbol& member) const {
  if (const ClassFacts* nested = evidence_.facts.classFacts(member.id)) return nested->extent;
  // An enumerator has no declaration of its own, so the one that holds the name is taken.
  for (const FunctionFacts* part : evidence_.facts.functions()) {
    if (part->traits.isInClass && part->extent.contains(member.offset) && part->file == member.file)
      return part->extent;
  }
  throw CannotEdit(member.file, member.line,
                   "found no declaration of " + member.name + " to make public");
}

std::vector<Edit> ClassBody::makePublic(const std::vector<const Symbol*>& members) const {
  std::vector<Span> runs;
  runs.reserve(members.size());
  for (const Symbol* member : members)
    runs.push_back(layoutOf({owner_.file, extentOf(*member)}, evidence_).whole());
  sortUnique(runs);
  std::vector<Edit> edits;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    Span run = runs[i];
    while (i + 1 < runs.size() && text_.tokensIn({run.end, runs[i + 1].begin}).empty())
      run.end = std::max(run.end, runs[++i].end);
    const Section& section = sectionAt(run.begin);
    // A slot stays a slot: `private slots:` becomes `public slots:`.
    const Span access = text_.tokenAt(section.label.begin).span();
    const std::string rest(section.isPlain ? ":" : text_.slice({access.end, section.label.end}));
    const auto labelled = [&](std::string_view word) {
      return labelIndentation().append(word) + rest;
    };
    if (text_.tokensIn({section.content.begin, run.begin}).empty() && !section.label.empty()) {
      edits.push_back({owner_.file, section.label, "public" + rest});
    } else {
      const Offset start = text_.startsLine(run.begin) ? text_.lineStart(run.begin) : run.begin;
      const bool spaced =
          isBlankLine(text_, text_.lineOf(start) - 1) || text_.tokenBefore(start) == "{";
      edits.push_back(
          {owner_.file, {start, start}, (spaced ? "" : "\n") + labelled("public") + "\n"});
    }
    if (!text_.tokensIn({run.end, section.content.end}).empty()) {
      const Offset nextLine = text_.nextLineStart(run.end - 1);
      const bool spaced = isBlankLine(text_, text_.lineOf(nextLine));
      edits.push_back(insertAfter(
          owner_.file, text_, spaced ? nextLine + 1 : run.end,
          section.isPlain ? label(section.access) : labelled(text_.slice(access)), spaced ? 0 : 1));
    }
  }
  return edits;
}

}  // namespace rehome
