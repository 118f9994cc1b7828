#include "cli/servers/lsp/actions.h"

#include <fmt/core.h>

#include "cli/servers/lsp/cursor.h"
#include "cli/servers/lsp/diagnostics.h"
#include "cli/servers/rpc.h"
#include "pipeline/lookup/destinations.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

Json editOrder(const std::string& title, std::string_view tool, const Json& arguments) {
  return {{"title", title}, {"origin", title}, {"tool", tool}, {"arguments", arguments}};
}

/// The orders lack the function itself, whose line may change.
Json menuOf(const Destinations& destinations) {
  constexpr std::size_t kMostClasses = 6;
  const std::string& name = destinations.function->outline->name;
  const auto moveTo = [&](const std::string& where, const Json& arguments) {
    return editOrder(fmt::format("Move {} to {}", name, where), "move", arguments);
  };
  Json menu = Json::array();
  std::vector<std::string> classes = destinations.classes;
  keepFirst(classes, kMostClasses);
  for (const std::string& target : classes) menu.push_back(moveTo(target, {{"to", target}}));
  if (const auto& space = destinations.space) {
    menu.push_back(editOrder(fmt::format("Make {} a free function", name), "move",
                             {{"to", space->empty() ? "::" : *space}}));
  }
  if (!destinations.source.empty())
    menu.push_back(moveTo(printablePath(destinations.source), {{"to_file", destinations.source}}));
  menu.push_back(moveTo(std::string(kUnchosenClass), Json::object()));
  if (destinations.isSmall)
    menu.push_back(editOrder("Inline " + name + " into its callers", "inline", Json::object()));
  return menu;
}

/// An editor cannot ask for a name, but can rename afterwards.
std::string unusedName(const SourceText& text) {
  const auto& functions = text.derived<outlineOf>().functions;
  const auto capitals = std::count_if(functions.begin(), functions.end(), [](const auto& one) {
    return styleOf(one.name) == NameStyle::Pascal && one.name != lastName(one.scope);
  });
  const std::string stem = 2 * std::size_t(capitals) > functions.size() ? "Extracted" : "extracted";
  std::string name = stem;
  for (int number = 2; !text.placesOf(name).empty(); ++number) name = stem + std::to_string(number);
  return name;
}

std::string operandOf(const Buffer& buffer) {
  return buffer.file.starts_with('-') ? "./" + buffer.file : buffer.file;
}

class ActionList {
 public:
  ActionList(const Buffer& buffer, const Json& params, const EditorAbilities& editor)
      : buffer_(buffer),
        editor_(editor),
        positions_(buffer.text->bytes(), editor.columns),
        selection_(positions_.spanOf(params.at("range"))),
        only_(jsonAt(params, "/context/only")) {}

  Json list() && {
    for (const Mark& mark : buffer_.marks) {
      if (mark.extent.begin <= selection_.end && selection_.begin <= mark.extent.end)
        addSuggestion(mark);
    }
    addExtraction();
    addMenu();
    return std::move(actions_);
  }

 private:
  void addSuggestion(const Mark& mark) {
    const Json& suggestion = mark.suggestion;
    const Json fixes{{"diagnostics", Json::array({diagnosticOf(mark, positions_)})}};
    const Json order = editOrder(suggestion["title"], "apply", {{"id", suggestion["id"]}});
    if (suggestion["apply"] != nameOf(Applicability::Manual))
      addEdit("quickfix", order, kEditCommand, fixes);
    add("quickfix", kDismissCommand,
        {{"title", "Dismiss: " + suggestion["title"].get<std::string>()}, {"id", suggestion["id"]}},
        fixes);
  }

  void addExtraction() {
    const auto lines = selectedLines(*buffer_.text, selection_);
    if (!lines) return;
    const std::string range = lines->first == lines->last
                                  ? fmt::format("line {}", lines->first)
                                  : fmt::format("lines {}-{}", lines->first, lines->last);
    addEdit("refactor.extract",
            editOrder(
                fmt::format("Extract {} into a function", range), "extract",
                {{"lines", fmt::format("{}:{}-{}", operandOf(buffer_), lines->first, lines->last)},
                 {"name", unusedName(*buffer_.text)}}));
  }

  void addMenu() {
    const auto function = functionAtCursor(*buffer_.text, selection_.begin);
    if (!function) return;
    const SourceText& text = *buffer_.text;
    const std::string place =
        fmt::format("{}:{}:{}", operandOf(buffer_), text.lineOf(function->name),
                    function->name - text.lineStart(function->name) + 1);
    for (Json order : buffer_.menus.value(function->key, Json::array())) {
      const bool isMove = order["tool"] == "move";
      const bool lacksClass = isMove && order["arguments"].empty();
      order["arguments"][isMove ? "methods" : "method"] = place;
      addEdit(isMove ? "refactor.move" : "refactor.inline", order,
              lacksClass ? kChooseCommand : kEditCommand);
    }
  }

  void addEdit(std::string_view kind, const Json& order, std::string_view command = kEditCommand,
               const Json& more = Json::object()) {
    add(kind, command, order, more);
    if (const Json* retries = lookUp(buffer_.retries, order["title"].get<std::string>())) {
      for (const Json& retry : *retries) add(kind, kEditCommand, retry, more);
    }
  }

  void add(std::string_view kind, std::string_view command, Json order, const Json& more) {
    const auto coversKind = [&](const Json& listed) {
      const std::string asked = listed;
      return asked == kind || asked.empty() || kind.starts_with(asked + ".");
    };
    const auto isSame = [&](const Json& other) { return other["title"] == order["title"]; };
    if ((only_.is_array() && !anyOf(only_, coversKind)) || anyOf(actions_, isSame)) return;
    order["uri"] = buffer_.uri;
    order["text"] = buffer_.fingerprint();
    const Json call{
        {"title", order["title"]}, {"command", command}, {"arguments", Json::array({order})}};
    if (!editor_.hasActionKinds) return actions_.push_back(call);
    Json action{{"title", order["title"]}, {"kind", kind}};
    const bool isResolved = editor_.resolvesEdits && command == kEditCommand;
    action[isResolved ? "data" : "command"] = isResolved ? order : call;
    action.update(more);
    actions_.push_back(std::move(action));
  }

  const Buffer& buffer_;
  const EditorAbilities& editor_;
  Positions positions_;
  Span selection_;
  const Json& only_;
  Json actions_ = Json::array();
};

}  // namespace

Json listActions(const Buffer& buffer, const Json& params, const EditorAbilities& editor) {
  return ActionList(buffer, params, editor).list();
}

bool lacksMenu(const Buffer& buffer, const Json& params, const EditorAbilities& editor) {
  if (buffer.areMenusCurrent) return false;
  const Span selection = Positions(buffer.text->bytes(), editor.columns).spanOf(params.at("range"));
  const auto function = functionAtCursor(*buffer.text, selection.begin);
  return function && !buffer.menus.contains(function->key);
}

Json findMenus(const Buffer& buffer, Session& session) {
  // An empty menu says that the function is known, and cannot move.
  std::map<std::string, Json> menus;
  const FileOutline& outline = buffer.text->derived<outlineOf>();
  for (const FunctionOutline& function : outline.functions)
    menus[menuKeyOf(function, *buffer.text)] = Json::array();
  for (const ClassOutline& known : outline.classes) {
    for (const MemberOutline& member : known.members) {
      if (member.isMethod) menus[menuKeyOf(known, member.name)] = Json::array();
    }
  }
  for (const Destinations& destinations : destinationsIn(buffer.file, session)) {
    const CatalogueFunction& function = *destinations.function;
    const Json menu = menuOf(destinations);
    if (function.file->path == buffer.file) {
      menus[menuKeyOf(*function.outline, session.index().sources().text(buffer.file))] = menu;
    }
    if (function.owner == nullptr || function.owner->file->path != buffer.file) continue;
    // The declarations of overloads offer what all of them do.
    Json& declared = menus[menuKeyOf(*function.owner->outline, function.outline->name)];
    Json common = Json::array();
    for (const Json& order : menu) {
      if (declared.empty() || contains(declared, order)) common.push_back(order);
    }
    declared = common;
  }
  return menus;
}

}  // namespace rehome
