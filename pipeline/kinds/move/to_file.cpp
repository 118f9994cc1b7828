#include "pipeline/kinds/move/to_file.h"
#include <fmt/core.h>
#include <utility>
#include "pipeline/lookup/lookup.h"
#include "rewrite/move/to_file/to_file.h"
#include "static_checks/move/exports.h"
#include "static_checks/move/to_file/to_file.h"
#include "static_checks/new_files.h"
#include "support/names.h"
#include "support/text.h"

namespace rehome {
namespace {

/// A function, or a class by the place of its name.
struct FileSubject {
  std::string name;
  SymbolId function = 0;
  Place place;
  std::vector<std::string> files;  ///< Those that hold its text.
  bool mayBeExported = false;
};

std::vector<FileSubject> findSubjects(const std::vector<std::string>& operands, Session& session) {
  std::vector<FileSubject> subjects;
  for (const std::string& written : operands) {
    if (const CatalogueClass* known = findClassIfAny(session, written)) {
      FileSubject& subject = subjects.emplace_back(
          FileSubject{known->name, 0, {known->file->path, known->outline->offset}, known->files()});
      for (const CatalogueClass& nested : session.catalogue().classes()) {
        if (isWithinScope(nested.name, known->name) && nested.file == known->file)
          append(subject.files, nested.files());
      }
      continue;
    }
    for (const auto& [symbol, host, definitionFile] : findOverloads(session, written))
      subjects.push_back({symbol.qualifiedName(),
                          symbol.id,
                          {symbol.file, symbol.offset},
                          {definitionFile, symbol.file},
                          symbol.traits.isExported || symbol.access == Access::Private});
  }
  return subjects;
}

/// A definition that goes from source to source concerns nobody else. One that enters or leaves a
/// header concerns all who use it.
std::vector<std::string> usersOf(const FileSubject& subject, const std::string& file,
                                 const Index& index) {
  std::vector<std::string> users;
  if (!isHeader(file) && isCppSource(subject.files.front())) return users;
  for (const CatalogueFile* user : index.catalogue().filesMentioning(lastName(subject.name))) {
    const bool mayRedeclare = subject.function != 0 && isHeader(file) && isEditable(user->role);
    if (index.units().homeOf(user->path)->isListed &&
        (mayRedeclare || index.reach().mayInclude(user->path, subject.place.file)))
      users.push_back(user->path);
  }
  for (const Unit* unit : index.units().including(subject.files.front()))
    users.push_back(unit->file);
  return users;
}

/// Those that need no unit of their own: what an exported function may take into a header, and
/// those that may declare a class ahead.
std::vector<std::string> headersToRead(const FileSubject& subject, const std::string& file,
                                       const Index& index) {
  if (isHeader(file) && subject.mayBeExported)
    return headersBehind(subject.files.front(), index.catalogue(), index.graph());
  std::vector<std::string> headers;
  if (subject.function != 0) return headers;
  for (const CatalogueFile* other : index.catalogue().filesMentioning(lastName(subject.name))) {
    if (isHeader(other->path)) headers.push_back(other->path);
  }
  return headers;
}

}  // namespace

ProposedEdit proposeMoveToFile(const std::vector<std::string>& operands, const std::string& written,
                               bool breaksApi, Session& session) {
  const Index& index = session.index();
  const std::string file = findDestination(session, written, "--to-file");
  const std::vector<FileSubject> subjects = findSubjects(operands, session);
  std::vector<std::string> names;
  std::vector<std::string> origins;
  std::vector<std::string> files{file};
  for (const FileSubject& subject : subjects) {
    if (!contains(names, subject.name)) names.push_back(subject.name);
    append(origins, subject.files);
    append(files, usersOf(subject, file, index));
  }
  append(files, origins);
  if (isHeader(file))
    files.push_back(sourceOfHeader(file, index.catalogue(), index.graph(), index.units()));
  ProposedEdit edit(fmt::format("move {} to {}", join(names, ", "), file), session);
  std::erase_if(files,
                [&](const std::string& one) { return index.catalogue().file(one) == nullptr; });
  const std::vector<const Unit*> units = index.homesOf(files);
  for (const FileSubject& subject : subjects) append(files, headersToRead(subject, file, index));
  const FactBase facts = edit.read(units, files, origins);
  const Evidence evidence = session.evidence(facts);

  std::vector<SymbolId> ids;
  for (const auto& [name, function, place, own, mayBeExported] : subjects) {
    ids.push_back(function != 0 ? function : facts.classAt(place.file, place.offset));
    if (facts.symbol(ids.back()).id == 0)
      edit.refuse({refusalAt(RefusalCode::ParseErrors, place, index.sources(),
                             "these flags do not compile " + name)});
  }
  if (edit.isRefused()) return edit;
  FileMove move = checkMoveToFile(ids, file, Definitions::FollowClass, evidence);
  if (!move.refusals.empty()) {
    FileMove classAlone = checkMoveToFile(ids, file, Definitions::Stay, evidence);
    const Refusal& obstacle = move.refusals.front();
    classAlone.notes.push_back(
        fmt::format("The definitions stay in their source, because at {}:{} {}.", obstacle.file,
                    obstacle.line, obstacle.cause()));
    if (classAlone.refusals.empty()) move = std::move(classAlone);
  }
  edit.refuse(move.refusals);
  if (edit.isRefused()) return edit;
  move.breaksApi = breaksApi;

  std::vector<PlanAttempt> attempts;
  for (const IncludeChoice choice :
       {IncludeChoice::Exact, IncludeChoice::ThroughOrigin, IncludeChoice::LikeOrigin}) {
    if (choice == IncludeChoice::ThroughOrigin && !isHeader(file)) continue;
    attempts.push_back({[&, choice] {
      PlanAttempt::Draft draft{.plan = planMoveToFile(move, choice, evidence),
                               .needsAllUnits = isHeader(file)};
      for (const Delivery& delivery : move.deliveries) {
        draft.decisive.push_back({delivery.file, 0});
        for (const Passage& passage : delivery.passages)
          draft.decisive.push_back(passage.extent.start());
      }
      return draft;
    }});
  }
  edit.choosePlan(attempts);
  return edit;
}

}  // namespace rehome
