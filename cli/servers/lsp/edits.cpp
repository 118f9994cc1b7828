#include "cli/servers/lsp/edits.h"

#include <fmt/core.h>

#include <array>
#include <variant>

#include "cli/command.h"
#include "cli/tools/tool_arguments.h"
#include "support/collections.h"
#include "support/diff.h"
#include "support/net/file_uri.h"
#include "support/text.h"

namespace rehome {
namespace {

/// A remedy that an editor can offer as one more action.
struct Retry {
  std::string_view flag;  ///< As a remedy spells it.
  std::string_view phrase;
  std::string_view argument;
  std::string_view value;  ///< Empty for a switch.
};

constexpr std::array kRetries{
    Retry{"--widen accessor", "adding accessors", "widen", "accessor"},
    Retry{"--widen friend", "as a friend", "widen", "friend"},
    Retry{"--keep-forwarder", "keeping a forwarder", "keep_forwarder"},
    Retry{"--route static", "as a static method", "route", "static"},
    Retry{"--break-api", "breaking the public API", "break_api"},
    Retry{"--extra-arg=-UNDEBUG", "with its assertions", "extra_arg", "-UNDEBUG"},
};

Json retriesOf(const Json& order, const Refusals& refusals) {
  Json retries = Json::array();
  for (const Retry& retry : kRetries) {
    const std::string argument(retry.argument);
    if (order["arguments"].contains(argument) || !anyOf(refusals, [&](const Refusal& one) {
          return hasSubstring(one.remedy(), retry.flag);
        }))
      continue;
    Json again = order;
    again["title"] = fmt::format("{}, {}", order["title"].get<std::string>(), retry.phrase);
    again["arguments"][argument] = retry.value.empty() ? Json(true) : Json(retry.value);
    retries.push_back(std::move(again));
  }
  return retries;
}

Json refusalOf(const Json& order, const Refusals& refusals) {
  constexpr std::size_t kMostShown = 3;
  const Json retries = retriesOf(order, refusals);
  std::vector<std::string> lines{"Refused: " + order["title"].get<std::string>() + "."};
  for (const Refusal& refusal : std::span(refusals).first(std::min(kMostShown, refusals.size()))) {
    lines.push_back(oneLine(fmt::format("{}:{}: {}. {}", refusal.file, refusal.line,
                                        refusal.cause(), retries.empty() ? refusal.remedy() : "")));
  }
  if (refusals.size() > kMostShown)
    lines.push_back(fmt::format("And {} more.", refusals.size() - kMostShown));
  for (const Json& retry : retries)
    lines.push_back("The code actions here now offer: " + retry["title"].get<std::string>() + ".");
  return {{"refusal", join(lines, "\n")}, {"retries", retries}};
}

Json textEditsOf(const ChangedFile& file, const Buffer* open, ColumnUnit columns) {
  const std::string whole = file.after.str();
  const std::string_view before =
      open != nullptr ? open->text->bytes() : withoutByteOrderMark(file.before);
  const bool showsMark = withoutByteOrderMark(before) != before;
  const std::string_view after = showsMark ? whole : withoutByteOrderMark(whole);
  if (hasSubstring(before, "\n") && hasSubstring(replaceAll(before, "\r\n", ""), "\r")) {
    throw Error(
        printablePath(file.path) +
            " has a carriage return within a line, and editors differ on whether that ends one",
        "Remove it, or make the edit on the command line.");
  }
  if (validUtf8(after) != after) {
    throw Error(printablePath(file.path) + " is not in UTF-8",
                "Open it in the editor, and try again.");
  }
  const Positions positions(before, columns);
  Json edits = Json::array();
  for (const LineChange& change : lineChanges(before, after)) {
    if (hasSubstring(before.substr(change.before.begin, change.before.size()), "\uFFFD")) {
      throw Error(
          fmt::format("the edit rewrites a line of {} that may hold a byte which is not UTF-8",
                      printablePath(file.path)),
          "Correct its encoding, or make the edit on the command line.");
    }
    edits.push_back({{"range", positions.rangeOf(change.before)},
                     {"newText", after.substr(change.after.begin, change.after.size())}});
  }
  return edits;
}

Json workspaceEditOf(const Change& change, const Path& root, const Workspace& workspace) {
  const EditorAbilities& editor = workspace.abilities();
  Json edit;
  for (const ChangedFile& file : change) {
    const Buffer* open = workspace.findFile(root / file.path);
    const std::string uri = open != nullptr ? open->uri : uriOf((root / file.path).native());
    if (file.isNew() && !editor.createsFiles) {
      throw Error(fmt::format("the edit needs the new file {}, which this editor cannot create",
                              printablePath(file.path)),
                  "Make the edit on the command line.");
    }
    const Json edits = textEditsOf(file, open, editor.columns);
    if (!editor.hasVersionedEdits) {
      edit["changes"][uri] = edits;
      continue;
    }
    if (file.isNew()) edit["documentChanges"].push_back({{"kind", "create"}, {"uri", uri}});
    edit["documentChanges"].push_back(
        {{"textDocument",
          {{"uri", uri}, {"version", open != nullptr ? Json(open->version) : Json()}}},
         {"edits", edits}});
  }
  return edit;
}

void requireKnownText(const Path& root, const Workspace& workspace,
                      const std::function<bool(const std::string& file)>& matters) {
  for (const Path& path : workspace.unknownFiles()) {
    if (const std::string file = relativeIfUnder(path, root);
        !file.starts_with('/') && matters(file))
      throw Error(printablePath(file) + " has an earlier edit that is not saved", "Save it first.");
  }
}

/// The server itself watches the buffers.
Refusals filesChangedOnDisk(const VerifiedEdit& edit, const Overlay& unsaved) {
  Refusals stale;
  for (const std::string& file : edit.snapshot().changedFiles()) {
    if (!unsaved.texts.contains(file)) stale.push_back({RefusalCode::FileChanged, file, 1, file});
  }
  return stale;
}

}  // namespace

Json planOrder(const Json& order, const Path& root, const Workspace& workspace,
               const Reporter& reporter, Console& console) {
  const std::string name = order["tool"];
  if (!isOneOf(name, {"move", "extract", "inline", "apply"}))
    throw Error(fmt::format("'{}' is no edit", name), "Give move, extract, inline or apply.");
  Arguments arguments = readToolArguments(*toolNamed(name), order["arguments"]);
  arguments.diffOnly = true;
  requireKnownText(root, workspace, isCFamily);
  Session session(withToolSettings(workspace.enter(root, reporter), arguments), reporter);
  ProposedEdit edit = arguments.command->propose(arguments, session, console);
  const auto verdict = edit.verify();
  if (const auto* refusals = std::get_if<Refusals>(&verdict)) return refusalOf(order, *refusals);
  const auto& verified = std::get<VerifiedEdit>(verdict);
  if (const Refusals stale = filesChangedOnDisk(verified, session.settings().index.overlay);
      !stale.empty())
    return refusalOf(order, stale);
  Json files = Json::object();
  for (const ChangedFile& file : verified.change())
    files[file.path] = hashOf(withoutByteOrderMark(file.after.str()));
  requireKnownText(root, workspace, [&](const std::string& file) { return files.contains(file); });
  std::vector<std::string> notes = edit.notes();
  append(notes, verified.warnings());
  for (const std::string& assumption : edit.plan().assumptions)
    notes.push_back("On your word, not verified: " + assumption + ".");
  return {{"edit", workspaceEditOf(verified.change(), root, workspace)},
          {"files", files},
          {"notes", printable(join(notes, "\n"))}};
}

}  // namespace rehome
