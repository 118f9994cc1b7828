#include "pipeline/kinds/extract/edit.h"

#include <fmt/core.h>

#include <utility>
#include "pipeline/kinds/move/edit.h"
#include "pipeline/lookup/lookup.h"
#include "rewrite/extract/extract.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

/// The file, and those that define the classes of its methods.
std::vector<std::string> filesToDescribe(const std::string& file, const Catalogue& catalogue) {
  std::vector files{file};
  for (const CatalogueFunction& function : catalogue.functions()) {
    if (function.file->path == file && function.owner != nullptr)
      files.push_back(function.owner->file->path);
  }
  sortUnique(files);
  return files;
}

std::optional<Refusal> whyNotEditable(const FileLines& selection, const Index& index) {
  const CatalogueFile& file = *index.catalogue().file(selection.file);
  const auto refusal = [&](RefusalCode code, std::string subject) {
    return Refusal{code, file.path, selection.lines.first, std::move(subject)};
  };
  if (!isEditable(file.role))
    return refusal(RefusalCode::NotEditable,
                   fmt::format("{} is {}", file.path, describe(file.role)));
  if (isCSource(file.path) ||
      anyOf(index.units().including(file.path), [](const Unit* unit) { return unit->isC; }))
    return refusal(RefusalCode::SharedWithC, file.path);
  return std::nullopt;
}

void planLines(const FileLines& selection, const std::string& name, Session& session,
               ProposedEdit& edit) {
  const Index& index = session.index();
  const std::string& file = selection.file;
  if (const auto refusal = whyNotEditable(selection, index)) return edit.refuse({*refusal});
  const FactBase facts =
      edit.read({index.units().homeOf(file)}, filesToDescribe(file, index.catalogue()), {file});
  const Evidence evidence = session.evidence(facts);
  const std::vector<FunctionBody> bodies = bodiesIn(evidence);
  const auto found = fragmentAt(file, selection.lines, bodies, evidence);
  if (const auto* refusal = std::get_if<Refusal>(&found)) return edit.refuse({*refusal});
  const auto& fragment = std::get<Fragment>(found);
  const int standard = standardFor(fragment.body->function, evidence, index.units());
  const Extraction neat = checkExtraction(fragment, {name, standard}, evidence);
  if (!neat.refusals.empty()) return edit.refuse(neat.refusals);

  const auto draftOf = [&](const Extraction& extraction) {
    throwIfAny(extraction.refusals);
    return PlanAttempt::Draft{planExtraction(extraction, evidence, index.units()),
                              {{file, fragment.text.begin}}};
  };
  const auto cautious = [&] {
    return checkExtraction(fragment, {.name = name, .standard = standard, .isCautious = true},
                           evidence);
  };
  const Extraction tidy = tidied(neat, evidence);
  std::vector<PlanAttempt> attempts;
  if (tidy.parameters != neat.parameters) attempts.push_back({[&] { return draftOf(tidy); }});
  attempts.push_back({[&] { return draftOf(neat); }});
  attempts.push_back({.draft = [&] { return draftOf(cautious()); }, .isLastResort = true});
  edit.choosePlan(attempts);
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

std::string describeExtraction(const FileLines& selection, const std::string& name) {
  return fmt::format("extract {} from {}:{}-{}", name, selection.file, selection.lines.first,
                     selection.lines.last);
}

}  // namespace

FileLines findLines(Session& session, const std::string& written, Overrun overrun) {
  const std::size_t colon = written.rfind(':');
  const auto bounds =
      split(colon == std::string::npos ? "" : std::string_view(written).substr(colon + 1), "-");
  const auto first = bounds.empty() ? std::nullopt : wholeNumber(bounds.front());
  const auto last = bounds.empty() ? std::nullopt : wholeNumber(bounds.back());
  if (!first || !last || bounds.size() > 2 || *first == 0 || *last < *first)
    throw Error(fmt::format("'{}' is not FILE:FIRST-LAST", written),
                "Give a file and its lines, such as src/order.cpp:20-27.");
  const std::string path = written.substr(0, colon);
  const Index& index = session.index();
  const std::string file = isFile(path) ? relativeIfUnder(realPath(path), index.root()) : path;
  if (index.catalogue().file(file) == nullptr) throw unknownFile(path, index.catalogue());
  const SourceText& text = index.sources().text(file);
  const std::uint32_t lines = text.lineOf(text.size() - 1);
  if (overrun == Overrun::IsCutOff && *first <= lines)
    return {file, {*first, std::min(*last, lines)}};
  if (*last > text.lineCount())
    throw Error(fmt::format("{} has only {}", file, counted(lines, "line")), "Check the numbers.");
  return {file, {*first, *last}};
}

ProposedEdit proposeExtraction(Session& session, const FileLines& selection,
                               const std::string& name) {
  ProposedEdit edit(describeExtraction(selection, name), session);
  planLines(selection, name, session, edit);
  return edit;
}

ProposedEdit proposeExtractionAndMove(Session& session, const FileLines& selection,
                                      const std::string& name, const SuggestedTarget& target,
                                      MoveOptions options) {
  ProposedEdit edit(
      fmt::format("{} and move it to {}", describeExtraction(selection, name), target.name),
      session);
  planLines(selection, name, session, edit);
  options.name.clear();
  options.breakApi = true;  // Nobody outside knows the function yet.
  if (options.via.empty() && !options.route) options.via = target.via;
  edit.followWith([&](Session& next) {
    const FoundMethod method = extractedFunction(selection.file, name, next);
    return proposeMove(requestSingle(method, findTarget(next, target.name, method), options, next),
                       next);
  });
  return edit;
}

}  // namespace rehome
