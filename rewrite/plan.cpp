#include "rewrite/plan.h"

#include <map>

#include "support/collections.h"
#include "support/diff.h"
#include "support/text.h"

namespace rehome {

Plan& Plan::operator+=(const Plan& other) {
  append(edits, other.edits);
  append(redeclared, other.redeclared);
  append(rebound, other.rebound);
  append(reshaped, other.reshaped);
  append(inlined, other.inlined);
  append(relocated, other.relocated);
  append(wrappers, other.wrappers);
  append(rehomed, other.rehomed);
  append(inherited, other.inherited);
  append(merged, other.merged);
  append(created, other.created);
  checksDefinitions |= other.checksDefinitions;
  rehomesTypes |= other.rehomesTypes;
  keepsSizes |= other.keepsSizes;
  append(notes, other.notes);
  append(assumptions, other.assumptions);
  append(tidying, other.tidying);
  return *this;
}

void mergeTokens(const Region& kept, const Region& dropped, const Sources& sources, Plan& plan) {
  const auto ours = sources.text(kept.file).tokensIn(kept.span);
  const auto theirs = sources.text(dropped.file).tokensIn(dropped.span);
  for (std::size_t i = 0; i < std::min(ours.size(), theirs.size()); ++i) {
    // A literal that differs becomes an argument, so both values survive.
    if (ours[i].isName() || ours[i] == theirs[i].text)
      plan.merged.push_back({{kept.file, ours[i].offset}, {dropped.file, theirs[i].offset}});
  }
}

Change changeOf(const Plan& plan, const Sources& sources) {
  std::map<std::string, std::vector<Edit>> byFile;
  for (const Edit& edit : plan.edits) byFile[edit.file].push_back(edit);
  Change change;
  for (auto& [path, edits] : byFile) {
    const SourceText& source = sources.text(path);
    std::stable_sort(edits.begin(), edits.end(),
                     [](const Edit& a, const Edit& b) { return a.span < b.span; });
    ChangedFile file{path, std::string(source.bytes())};
    for (const NewFile& created : plan.created) {
      if (created.path == file.path) file.sibling = created.sibling;
    }
    const std::string_view lineEnd = sources.text(file.isNew() ? file.sibling : path).lineEnd();
    Offset done = 0;
    bool deleting = false;
    for (Edit& edit : edits) {
      // Deletions may overlap, as two may claim one blank line; an insertion survives a deletion.
      // Two members that go into `{ }` both claim the space there.
      const bool sharesSpace = edit.span.end == done && trim(source.slice(edit.span)).empty();
      const bool compatible = sharesSpace || (deleting && (edit.text.empty() || edit.span.empty()));
      if (edit.span.begin < done && !compatible)
        throw CannotEdit(path, source.lineOf(edit.span.begin), "two edits overlap");
      file.after += Text::copy(path, source, {done, edit.span.begin});
      edit.text.setLineEnds(lineEnd);
      if (!edit.text.empty())
        file.edited.push_back({file.after.size(), file.after.size() + edit.text.size()});
      file.after += edit.text;
      if (edit.span.end > done) deleting = edit.text.empty();
      done = std::max(done, edit.span.end);
    }
    file.after += Text::copy(path, source, {done, source.size()});
    if (file.after.str() != file.before) change.push_back(std::move(file));
  }
  return change;
}

std::string diffOf(const Change& change) {
  std::string diff;
  for (const ChangedFile& file : change)
    diff += file.isNew() ? diffOfNewFile(file.path, file.after.str())
                         : unifiedDiff(file.path, file.before, file.after.str());
  return diff;
}

}  // namespace rehome
