#include "pipeline/edit.h"

#include <fmt/core.h>

#include <filesystem>
#include <stdexcept>
#include <utility>

#include "rewrite/edit/configurations.h"
#include "rewrite/edit/formatting.h"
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

Change followedBy(Change first, const Change& second) {
  for (const ChangedFile& later : second) {
    ChangedFile* same =
        findIf(first, [&](const ChangedFile& one) { return one.path == later.path; });
    if (same == nullptr) {
      first.push_back(later);
    } else if (same->after.str() == later.before) {
      same->after = later.after;
    } else {
      throw std::logic_error("an edit's second step was not planned on the result of its first");
    }
  }
  std::erase_if(first, [](const ChangedFile& file) { return file.before == file.after.str(); });
  return first;
}

}  // namespace

ProposedEdit::ProposedEdit(std::string description, Session& session)
    : description_(std::move(description)),
      session_(&session),
      verifier_(std::make_unique<Verifier>(session.index())) {}

std::variant<VerifiedEdit, Refusals> ProposedEdit::verify() {
  verifyRemainingUnits();
  if (isRefused()) return refusals_;
  std::set<std::string> warnings = state_.warnings;
  for (const ChangedFile& file : change_) {
    if (isMarkedReadOnly(session_->index().root() / file.path))
      warnings.insert(file.path + " is read-only");
  }
  return VerifiedEdit(description_, change_, std::move(warnings), session_->snapshot());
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
  refuse(verifier_->verify(plan_, change_, unverified_, state_));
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

Refusals ProposedEdit::tryPlan(const PlanAttempt& attempt) {
  std::vector<Place> decisive;
  try {
    PlanAttempt::Draft draft = attempt.draft();
    decisive = std::move(draft.decisive);
    adopt(std::move(draft.plan));
  } catch (const CannotEdit& failure) {
    return failure.refusals;
  }
  std::vector<std::string> files;
  for (const Place& place : decisive) {
    files.push_back(place.file);
    for (const ChangedFile& file : change_) {
      if (file.after.holdsCopyOf(place)) files.push_back(file.path);
    }
  }
  if (Refusals mixed = mixedEncodings(change_, session_->index().sources()); !mixed.empty())
    return mixed;
  if (Refusals parts = unverifiableParts(change_, session_->index()); !parts.empty()) return parts;
  const auto first = session_->index().homesOf(files);
  unverified_ = verifier_->affectedBy(change_);
  state_ = {};
  Refusals refusals = verifier_->verify(plan_, change_, first, state_);
  if (refusals.empty()) refusals = verifier_->verifyHeaders(plan_, change_);
  std::erase_if(unverified_, [&](const Unit* unit) { return contains(first, unit); });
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

void ProposedEdit::followWith(ProposedEdit next, const std::string& file, std::uint32_t line) {
  verifyRemainingUnits();
  next.verifyRemainingUnits();
  for (Refusal& refusal : next.refusals_) {
    if (!anyOf(change_, [&](const ChangedFile& one) { return one.path == refusal.file; })) continue;
    refusal.file = file;
    refusal.line = line;
  }
  refuse(next.refusals_);
  change_ = followedBy(std::move(change_), next.change_);
  append(plan_.notes, next.plan_.notes);
  append(plan_.assumptions, next.plan_.assumptions);
  state_ = std::move(next.state_);
}

}  // namespace rehome
