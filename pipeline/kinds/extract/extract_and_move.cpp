// Two refactorings as one edit. The second is planned and verified on the result of the first.
#include <fmt/core.h>

#include "pipeline/kinds/extract/edit.h"
#include "pipeline/kinds/move/edit.h"
#include "support/collections.h"

namespace rehome {
namespace {

Change followedBy(Change first, const Change& second) {
  for (const ChangedFile& later : second) {
    ChangedFile* same =
        findIf(first, [&](const ChangedFile& one) { return one.path == later.path; });
    if (same != nullptr) {
      same->after = later.after;
    } else {
      first.push_back(later);
    }
  }
  std::erase_if(first, [](const ChangedFile& file) { return file.before == file.after.str(); });
  return first;
}

FoundMethod extractedFunction(const std::string& file, const std::string& name, Session& session) {
  const CatalogueFile& known = *session.catalogue().file(file);
  const auto* function =
      findIf(known.outline.functions, [&](const FunctionOutline& one) { return one.name == name; });
  return findMethod(session, function == nullptr
                                 ? name
                                 : fmt::format("{}:{}", (session.index().root() / file).string(),
                                               function->line));
}

}  // namespace

ProposedEdit proposeExtractionAndMove(Session& session, const FileLines& selection,
                                      const std::string& name, const SuggestedTarget& target,
                                      MoveOptions options) {
  ProposedEdit edit = proposeExtraction(session, selection, name);
  if (edit.refusals.empty()) edit.refusals = verify(edit);
  if (!edit.refusals.empty()) return edit;

  Settings settings = session.settings();
  settings.llm = {};
  for (const ChangedFile& file : edit.change)
    settings.index.overlay.texts[file.path] = file.after.str();
  Session next(settings, session.reporter());
  const FoundMethod method = extractedFunction(selection.file, name, next);
  options.name.clear();
  options.breakApi = true;  // Nobody outside knows the function yet.
  if (options.via.empty() && !options.route) options.via = target.via;
  ProposedEdit move = proposeMove(
      requestSingle(method, findTarget(next, target.name, method), options, next), next);
  edit.refusals = move.refusals.empty() ? verify(move) : move.refusals;
  for (Refusal& refusal : edit.refusals) {
    // Its line is one of a text that the user has never seen.
    if (!settings.index.overlay.texts.contains(refusal.file)) continue;
    refusal.file = selection.file;
    refusal.line = selection.lines.first;
  }
  edit.description += " and move it to " + target.name;
  edit.change = followedBy(std::move(edit.change), move.change);
  append(edit.plan.notes, move.plan.notes);
  edit.observations = std::move(move.observations);
  return edit;
}

}  // namespace rehome
