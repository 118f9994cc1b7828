#include <fmt/core.h>

#include <algorithm>

#include "cli/chat/plain/code_names.h"
#include "cli/chat/steps.h"
#include "cli/commands/impact_commands.h"
#include "cli/formats/wording.h"
#include "pipeline/kinds/extract/suggestions.h"
#include "pipeline/kinds/kinds.h"
#include "pipeline/lookup/function_search.h"
#include "support/collections.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome::steps {
namespace {

bool isClass(const std::string& name, ChatState& chat) {
  return !chat.session().catalogue().classesNamed(name).empty();
}

/// Also FILE:LINE.
bool isFunction(const std::string& name, ChatState& chat) {
  const bool endsInLine = hasSubstring(name, ":") && wholeNumber(name.substr(name.rfind(':') + 1));
  return endsInLine ||
         plain::codeNamed(name, chat.session().catalogue()).kind == plain::Cue::Function;
}

Words scopeFor(const ChatRequest& request, ChatState& chat) {
  Words scope;
  for (const std::string& what : request.subjects)
    scope.push_back(chat.reachable(chat.agenda.codeFor(what, chat.session())));
  return scope;
}

bool holdsOnlyFunctions(const Words& scope, ChatState& chat) {
  return !scope.empty() && allOf(scope, [&](const auto& name) { return isFunction(name, chat); });
}

std::vector<FoundMethod> functionsIn(const Words& scope, ChatState& chat) {
  std::vector<FoundMethod> methods;
  for (const std::string& name : scope) append(methods, findOverloads(chat.session(), name));
  return methods;
}

void showOne(const std::string& what, ChatState& chat) {
  Session& session = chat.session();
  if (const auto other = chat.agenda.otherThanMove(what, session)) {
    for (const auto& [file, lines] : other->locations)
      chat.console.print(chat.output().render(Excerpt{file, lines.first, lines.last}));
    return;
  }
  const std::string name = chat.agenda.codeFor(what, session);
  if (isClass(name, chat)) {
    chat.agenda.setTopic(name);
    return chat.console.print(chat.output().render(
        excerptOf(*findClasses(session, name).front(), session.index().sources())));
  }
  if (isFolder(chat.reachable(name))) return suggest({ChatVerb::Suggest, {name}}, chat);
  if (!isFunction(name, chat)) {
    for (const Excerpt& excerpt : excerptsNamed(name, session))
      chat.console.print(chat.output().render(excerpt));
    return;
  }
  const std::vector<FoundMethod> overloads = findOverloads(session, name);
  for (const FoundMethod& method : overloads)
    chat.console.print(chat.output().render(excerptOf(method, session)));
  if (name == what && overloads.size() == 1) chat.agenda.resolveMethod(name, session);
}

}  // namespace

void suggest(const ChatRequest& request, ChatState& chat) {
  Session& session = chat.session();
  const Words scope = scopeFor(request, chat);
  const Arguments arguments = argumentsOf("suggest", scope, request.options);
  Words kinds = request.has("--kind") ? arguments.kinds : chat.kinds;
  SuggestResult result;
  if (holdsOnlyFunctions(arguments.operands, chat)) {
    if (!request.has("--kind") && !contains(kinds, kExtractMethod))
      kinds.emplace_back(kExtractMethod);

    prepareFor(kinds, session);
    result = rehome::suggest(
        session, searchOfFunctions(functionsIn(arguments.operands, chat), session), kinds);
    if (!arguments.all) keepFirst(result.suggestions, session.settings().top * scope.size());
  } else {
    result = rehome::suggest(session, {arguments.operands, arguments.all, kinds});
  }
  chat.console.print(chat.output().render(result));
  chat.agenda.setList(result.suggestions);
  if (scope.size() == 1) chat.agenda.setTopic(scope.front());
  chat.lastSearch = {.verb = ChatVerb::Suggest, .subjects = scope, .options = request.options};
}

void listAgain(const ChatRequest& request, ChatState& chat) {
  const auto isNumber = [](const std::string& what) { return wholeNumber(what).has_value(); };
  if (!request.subjects.empty() && allOf(request.subjects, isNumber)) {
    for (const std::string& number : request.subjects) {
      const Suggestion& one = *chat.agenda.listed(number);
      chat.say(fmt::format("{}. {} [{:.2f}]", number, oneLine(titleOf(one)), one.confidence));
    }
    chat.agenda.codeFor(request.subjects.front(), chat.session());  // It becomes "it".
    chat.agenda.setShown(request.subjects);
    return chat.agenda.setSubjects(request.subjects);
  }
  ChatRequest search = chat.lastSearch;
  if (!request.subjects.empty()) search.subjects = request.subjects;
  for (const std::string& option : request.options) {
    if (!search.has(option)) search.options.push_back(option);
  }
  suggest(search, chat);
}

void metrics(const ChatRequest& request, ChatState& chat) {
  const Arguments arguments = argumentsOf("metrics", scopeFor(request, chat), request.options);
  MetricsRequest asked = metricsRequestOf(arguments, Format::Text);
  const auto methods = holdsOnlyFunctions(asked.scope, chat) ? functionsIn(asked.scope, chat)
                                                             : std::vector<FoundMethod>();
  if (!methods.empty()) asked = {.order = asked.order, .ranksFunctions = true};
  for (const FoundMethod& method : methods)
    asked.scope.push_back(chat.root / method.definitionFile);
  MetricsReport report = reportMetrics(chat.session(), asked);
  if (!methods.empty()) {
    report.total -= std::erase_if(report.functions, [&](const RankedFunction& row) {
      return !anyOf(methods, [&](const FoundMethod& method) {
        return method.symbol.qualifiedName() == row.metrics.name;
      });
    });
  }
  chat.console.print(renderText(report, metricsDetailOf(arguments), chat.console.outPainter()));
  Words names;
  for (const GroupMetrics& group : report.groups) names.push_back(group.whole.name);
  for (const RankedFunction& function : report.functions) names.push_back(function.metrics.name);
  chat.agenda.setRanking(std::move(names));
}

void why(const ChatRequest& request, ChatState& chat) {
  Session& session = chat.session();
  for (const std::string& what : request.subjects) {
    argumentsOf("explain", {what}, request.options);  // It rejects what explain does not take.
    if (isClass(what, chat)) return suggest({ChatVerb::Suggest, {what}, "", {"--all"}}, chat);
    if (const auto other = chat.agenda.otherThanMove(what, session)) {
      chat.console.print(chat.output().render(*other));
      continue;
    }
    const FoundMethod method = request.target.empty()
                                   ? chat.agenda.resolveMethod(what, session)
                                   : chat.agenda.resolve(what, request.target, session).method;
    chat.console.print(chat.output().render(
        explain(session, spellingOf(method, chat.root), chat.agenda.target())));
  }
}

void show(const ChatRequest& request, ChatState& chat) {
  for (const std::string& what : request.subjects) showOne(what, chat);
}

void callers(const ChatRequest& request, ChatState& chat) {
  constexpr std::size_t kMostShown = 30;
  Session& session = chat.session();
  for (const std::string& subject : scopeFor(request, chat)) {
    const std::string name = isClass(subject, chat)
                                 ? findClasses(session, subject).front()->name
                                 : findOverloads(session, subject).front().symbol.qualifiedName();
    auto users = session.catalogue().functionsMentioning(lastName(name));
    std::erase_if(users,
                  [&](const CatalogueFunction* user) { return scopeOf(user->name) == name; });
    const std::size_t count = users.size();
    keepFirst(users, kMostShown);
    for (const CatalogueFunction* user : users)
      chat.say(fmt::format("{}:{}: {}", printablePath(user->file->path), user->outline->line,
                           user->name));
    chat.say(fmt::format(
        "The name {} occurs in {}{}. Some may mean a namesake.", lastName(name),
        counted(count, "function"),
        count > users.size() ? fmt::format(", of which {} are shown", kMostShown) : ""));
    chat.agenda.setTopic(subject);
  }
}

}  // namespace rehome::steps
