#include "pipeline/edits/edit.h"

#include <fmt/core.h>

#include <filesystem>
#include <stdexcept>
#include <utility>

#include "index/cache/new_sources.h"
#include "rewrite/build_lists.h"
#include "rewrite/edit/configurations.h"
#include "rewrite/edit/formatting.h"
#include "rewrite/sequence.h"
#include "rewrite/verify/encodings.h"
#include "rewrite/verify/unverifiable.h"
#include "support/collections.h"

namespace rehome {
namespace {

/// Root may write to such a file all the same.
bool isMarkedReadOnly(const Path& file) {
  using std::filesystem::perms;
  constexpr perms kWritable = perms::owner_write | perms::group_write | perms::others_write;
  std::error_code isNew;
  return (std::filesystem::status(file, isNew).permissions() & kWritable) == perms::none;
}

}  // namespace

ProposedEdit::ProposedEdit(std::string description, Session& session)
    : description_(std::move(description)),
      session_(&session),
      verifier_(std::make_unique<Verifier>(session.index(), session.settings().shortcuts)) {}

Change ProposedEdit::wholeChange() const {
  Change whole = change_;
  append(whole, listInBuild(plan_.created, session_->index().sources()).lists);
  return whole;
}

std::vector<std::string> ProposedEdit::notes() const {
  std::vector<std::string> notes;
  for (const std::string& note : plan_.notes) {
    if (!contains(notes, note)) notes.push_back(note);
  }
  append(notes, listInBuild(plan_.created, session_->index().sources()).notes);
  return notes;
}

std::variant<VerifiedEdit, Refusals> ProposedEdit::verify() {
  verifyRemainingUnits();
  if (isRefused()) return refusals_;
  std::set<std::string> warnings = state_.warnings;
  Change whole = wholeChange();
  Index& index = session_->index();
  for (const ChangedFile& file : whole) {
    if (isMarkedReadOnly(index.root() / file.path)) warnings.insert(file.path + " is read-only");
    if (file.isNew() && !isHeader(file.path)) {
      noteNewSource(file.path, index.units().homeOf(file.sibling)->file, index.database(),
                    index.store());
    }
  }
  return VerifiedEdit(description_, std::move(whole), std::move(warnings), plan_.assumptions,
                      session_->snapshot());
}

Refusals ProposedEdit::verifyOnly(const std::vector<const Unit*>& units) {
  if (isRefused()) return refusals_;
  std::vector<const Unit*> wanted = unverified_;
  std::erase_if(wanted, [&](const Unit* unit) { return !contains(units, unit); });
  VerificationState state = state_;
  return verifier_->verify(plan_, change_, wanted, state);
}

/// The list is cleared only afterwards, so that an interruption cannot pass for a success.
void ProposedEdit::verifyRemainingUnits() {
  if (isRefused() || unverified_.empty()) return;
  refuse(verifier_->verifyRest(plan_, change_, unverified_, state_));
  unverified_.clear();
}

FactBase ProposedEdit::read(const std::vector<const Unit*>& units,
                            const std::vector<std::string>& files,
                            const std::vector<std::string>& filesWithBodies) {
  return verifier_->read(units, files, filesWithBodies);
}

void ProposedEdit::refuse(const Refusals& refusals) {
  const Refusals known = refusals_;
  for (const Refusal& refusal : refusals) {
    if (!contains(known, refusal)) refusals_.push_back(refusal);
  }
}

void ProposedEdit::choosePlan(const std::vector<PlanAttempt>& attempts) {
  Refusals reasons;
  for (std::size_t i = 0; i < attempts.size(); ++i) {
    Refusals refusals = tryPlan(attempts[i]);
    if (refusals.empty()) return;
    for (const Refusal& refusal : refusals) {
      session_->reporter().detail(fmt::format("plan {} fails at {}:{}: {}", i + 1, refusal.file,
                                              refusal.line, refusal.cause()));
    }
    if (reasons.empty() || !attempts[i].isLastResort) reasons = std::move(refusals);
  }
  refuse(reasons);
}

Refusals ProposedEdit::tryPlan(const PlanAttempt& attempt) try {
  const PlanAttempt::Draft draft = attempt.draft();
  if (draft.plan.tidying.empty()) return tryDraft(draft);
  PlanAttempt::Draft tidy = draft;
  for (const Edit& edit : draft.plan.tidying) {
    tidy.plan.edits.push_back(edit);
    tidy.decisive.push_back({edit.file, edit.span.begin});
    tidy.needsAllUnits |= isHeader(edit.file);
  }
  const Refusals refusals = tryDraft(tidy);
  if (refusals.empty()) return {};
  session_->reporter().detail("the tidied plan fails: " + refusals.front().cause());
  return tryDraft(draft);
} catch (const CannotEdit& failure) {
  return failure.refusals;
}

Refusals ProposedEdit::tryDraft(const PlanAttempt::Draft& draft) {
  try {
    adopt(draft.plan);
  } catch (const CannotEdit& failure) {
    return failure.refusals;
  }
  std::vector<std::string> files;
  for (const Place& place : draft.decisive) {
    files.push_back(place.file);
    for (const ChangedFile& file : change_) {
      if (file.after.holdsCopyOf(place)) files.push_back(file.path);
    }
  }
  if (Refusals mixed = mixedEncodings(change_, session_->index().sources()); !mixed.empty())
    return mixed;
  if (Refusals parts = unverifiableParts(change_, session_->index()); !parts.empty()) return parts;
  std::vector<const Unit*> first = session_->index().homesOf(files);
  append(first, verifier_->newUnitsOf(change_));
  unverified_ = verifier_->affectedBy(change_);
  state_ = {};
  if (session_->isDrafting()) return {};
  Refusals refusals = verifier_->verify(plan_, change_, first, state_);
  std::erase_if(unverified_, [&](const Unit* unit) { return contains(first, unit); });
  if (refusals.empty() && draft.needsAllUnits) {
    refusals = verifier_->verifyRest(plan_, change_, unverified_, state_);
    unverified_.clear();
  }
  return refusals;
}

/// Throws CannotEdit.
void ProposedEdit::adopt(Plan plan) {
  const Index& index = session_->index();
  Change change = changeOf(plan, index.sources());
  formatEditedLines(change, index.root(), session_->reporter());
  append(plan.notes, notesOnConfigurations(change, index));
  plan_ = std::move(plan);
  change_ = std::move(change);
}

void ProposedEdit::draftDespiteRefusals(const std::function<Plan()>& planner) {
  if (!isRefused()) throw std::logic_error("only a refused edit may have an unverified change");
  change_.clear();
  try {
    adopt(planner());
  } catch (const CannotEdit& failure) {
    refuse(failure.refusals);
  }
}

void ProposedEdit::followWith(const std::function<ProposedEdit(Session&)>& planNext) {
  if (isRefused()) return;
  Settings settings = session_->settings();
  settings.llm = {};
  for (const ChangedFile& file : change_) {
    settings.index.overlay.texts[file.path] = file.after.str();
    if (file.isNew() && !isHeader(file.path))
      settings.index.overlay.siblings[file.path] =
          session_->index().units().homeOf(file.sibling)->file;
  }
  Session after(settings, session_->reporter());
  const ProposedEdit next = planNext(after);
  for (const Refusal& refusal : next.refusals_)
    refuse({refusalBefore(change_, refusal, session_->index().sources())});
  if (isRefused()) return;
  PlannedChange both = followedBy({plan_, change_}, {next.plan_, next.change_});
  plan_ = std::move(both.plan);
  change_ = std::move(both.change);
  unverified_ = verifier_->affectedBy(change_);
  state_ = {};
}

}  // namespace rehome
