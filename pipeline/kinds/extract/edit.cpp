#include "pipeline/kinds/extract/edit.h"

#include <fmt/core.h>

#include "pipeline/lookup.h"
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
  if (file.role != FileRole::Own && file.role != FileRole::Test)
    return refusal(RefusalCode::NotEditable,
                   fmt::format("{} is {}", file.path, describe(file.role)));
  if (isCSource(file.path) ||
      anyOf(index.units().including(file.path), [](const Unit* unit) { return unit->isC; }))
    return refusal(RefusalCode::SharedWithC, file.path);
  return std::nullopt;
}

}  // namespace

FileLines findLines(Session& session, const std::string& written) {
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
  if (*last > text.lineCount())
    throw Error(fmt::format("{} has only {}", file, counted(text.lineOf(text.size() - 1), "line")),
                "Check the numbers.");
  return {file, {*first, *last}};
}

ProposedEdit proposeExtraction(Session& session, const FileLines& selection,
                               const std::string& name) {
  const Index& index = session.index();
  const auto& [file, lines] = selection;
  ProposedEdit edit{
      .description = fmt::format("extract {} from {}:{}-{}", name, file, lines.first, lines.last),
      .verifier = std::make_unique<Verifier>(index)};
  if (const auto refusal = whyNotEditable(selection, index)) {
    edit.refusals = {*refusal};
    return edit;
  }
  const FactBase facts = edit.verifier->read({index.units().homeOf(file)},
                                             filesToDescribe(file, index.catalogue()), {file});
  const Evidence evidence = session.evidence(facts);
  const std::vector<FunctionBody> bodies = bodiesIn(evidence);
  const auto found = fragmentAt(file, lines, bodies, evidence);
  if (const auto* refusal = std::get_if<Refusal>(&found)) {
    edit.refusals = {*refusal};
    return edit;
  }
  const auto& fragment = std::get<Fragment>(found);
  const int standard = standardFor(fragment.body->function, evidence, index.units());
  for (const bool isCautious : {false, true}) {
    const Extraction extraction = checkExtraction(fragment, {name, standard, isCautious}, evidence);
    Refusals refusals = extraction.refusals;
    if (refusals.empty())
      refusals = tryPlan([&] { return planExtraction(extraction, evidence, index.units()); },
                         {{file, fragment.text.begin}}, session, edit);
    for (const Refusal& refusal : refusals)
      session.reporter().detail(fmt::format("plan {} fails at {}:{}: {}", int(isCautious) + 1,
                                            refusal.file, refusal.line, refusal.cause()));
    if (refusals.empty() || !isCautious) edit.refusals = std::move(refusals);
    if (edit.refusals.empty() || !extraction.refusals.empty()) break;
  }
  return edit;
}

}  // namespace rehome
