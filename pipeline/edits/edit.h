// The operations `plan` and `verify`, the same for every refactoring.
//
//   ProposedEdit --verify--> VerifiedEdit --apply--> the disk
//
// Nothing but `verify` can make a VerifiedEdit, and `apply` takes nothing else. In between, it may
// wait in the cache: see previews.h.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include <utility>
#include "pipeline/session.h"
#include "rewrite/plan.h"
#include "rewrite/verify/verifier.h"

namespace rehome {

/// One way to make an edit.
struct PlanAttempt {
  struct Draft {
    Plan plan;
    /// Verifying the units where the text at these places leaves and arrives is enough to choose
    /// among plans.
    std::vector<Place> decisive;
    /// The plan is a guess about what other files need, so every unit that sees it must decide.
    bool needsAllUnits = false;
  };

  std::function<Draft()> draft;  ///< Throws CannotEdit.
  /// If all attempts fail, the user gets the reasons of the last one that is no last resort.
  bool isLastResort = false;
};

class VerifiedEdit {
 public:
  const std::string& description() const { return description_; }
  const Change& change() const { return change_; }
  /// Such as a name that the edit leaves unused.
  const std::set<std::string>& warnings() const { return warnings_; }
  /// What rests on the user's word.
  const std::vector<std::string>& assumptions() const { return assumptions_; }
  /// The project on which it was verified.
  const ProjectSnapshot& snapshot() const { return snapshot_; }

 private:
  friend class ProposedEdit;
  friend VerifiedEdit recallPreview(std::string_view id, Session& session);
  VerifiedEdit(std::string description, Change change, std::set<std::string> warnings,
               std::vector<std::string> assumptions, ProjectSnapshot snapshot)
      : description_(std::move(description)),
        change_(std::move(change)),
        warnings_(std::move(warnings)),
        assumptions_(std::move(assumptions)),
        snapshot_(std::move(snapshot)) {}

  std::string description_;
  Change change_;
  std::set<std::string> warnings_;
  std::vector<std::string> assumptions_;
  ProjectSnapshot snapshot_;
};

/// An edit that can be shown while it is verified. It borrows from its session. Once it is refused,
/// it stays so.
class ProposedEdit {
 public:
  ProposedEdit(std::string description, Session& session);

  const std::string& description() const { return description_; }
  const Refusals& refusals() const { return refusals_; }
  bool isRefused() const { return !refusals_.empty(); }
  /// Of a refused edit these two are a best effort, and may be empty.
  const Plan& plan() const { return plan_; }
  const Change& change() const { return change_; }
  /// The same with the lists of the build that get the new files.
  Change wholeChange() const;
  std::vector<std::string> notes() const;

  /// Checks every unit that sees the change.
  std::variant<VerifiedEdit, Refusals> verify();
  /// For measurements that write nothing: checks only these units.
  Refusals verifyOnly(const std::vector<const Unit*>& units);

  // The rest is for the kinds, which fill in an edit.

  /// Facts from thorough parses, which verification then reuses. See Verifier::read.
  FactBase read(const std::vector<const Unit*>& units, const std::vector<std::string>& files,
                const std::vector<std::string>& filesWithBodies = {});
  void refuse(const Refusals& refusals);
  /// Takes the first plan that holds, or refuses.
  void choosePlan(const std::vector<PlanAttempt>& attempts);
  /// Gives a refused edit a change, for a person to finish.
  void draftDespiteRefusals(const std::function<Plan()>& planner);
  /// Adds a second step, which `planNext` plans in a session on the result of this one.
  void followWith(const std::function<ProposedEdit(Session&)>& planNext);
  void setDescription(std::string description) { description_ = std::move(description); }

 private:
  Refusals tryPlan(const PlanAttempt& attempt);
  Refusals tryDraft(const PlanAttempt::Draft& draft);
  void adopt(Plan plan);
  void verifyRemainingUnits();

  std::string description_;
  Session* session_;
  std::unique_ptr<Verifier> verifier_;
  Plan plan_;
  Change change_;
  Refusals refusals_;
  std::vector<const Unit*> unverified_;
  VerificationState state_;
};

}  // namespace rehome
