#include "pipeline/measure/combinations.h"

#include "pipeline/measure/metrics_report.h"
#include "support/collections.h"
#include "support/text.h"

namespace rehome {
namespace {

Plan planOf(const std::vector<std::size_t>& parts, const std::vector<ProposedEdit>& edits) {
  Plan whole;
  for (const std::size_t part : parts) {
    Plan next = edits[part].plan();
    // Two edits may both need one #include or forward declaration.
    std::erase_if(next.edits, [&](const Edit& edit) {
      return edit.span.empty() && anyOf(whole.edits, [&](const Edit& known) {
               return known.span == edit.span && known.file == edit.file &&
                      known.text.str() == edit.text.str() && !trim(edit.text.str()).empty();
             });
    });
    whole += next;
  }
  return whole;
}

/// True if the first edits text that the second carries elsewhere as it was.
bool disturbs(const Plan& editing, const Plan& carrying) {
  const auto isEdited = [&](const Piece& piece) {
    const Place& from = piece.place;
    return piece.kind == Piece::Kind::Copy && anyOf(editing.edits, [&](const Edit& edit) {
             return edit.span.begin < from.offset + piece.text.size() &&
                    from.offset < edit.span.end && edit.file == from.file;
           });
  };
  return anyOf(carrying.edits,
               [&](const Edit& edit) { return anyOf(edit.text.pieces(), isEdited); });
}

std::optional<CodeSize> sizeAfter(const Plan& plan, CodeSize size, Session& session) try {
  for (const ChangedFile& file : changeOf(plan, session.index().sources())) {
    if (!file.isNew() && session.catalogue().file(file.path)->role != FileRole::Own) continue;
    size += sizeOf(SourceText(file.after.str()));
    size -= sizeOf(session.index().sources().text(file.path));
  }
  return size;
} catch (const CannotEdit&) {
  return std::nullopt;
}

}  // namespace

std::vector<Combination> rankCombinations(const std::vector<ProposedEdit>& edits,
                                          Session& session) {
  const CodeSize before = projectSize(session);
  std::vector<Combination> combinations;
  const auto add = [&](const std::vector<std::size_t>& parts) {
    const Plan& last = edits[parts.back()].plan();
    const auto clashes = [&](std::size_t part) {
      return disturbs(edits[part].plan(), last) || disturbs(last, edits[part].plan());
    };
    if (anyOf(std::span(parts).first(parts.size() - 1), clashes)) return false;
    const auto size = sizeAfter(planOf(parts, edits), before, session);
    if (size) combinations.push_back({parts, size->maintainability()});
    return size.has_value();
  };
  for (std::size_t first = 0; first < edits.size(); ++first) {
    for (std::size_t second = first + 1; second < edits.size(); ++second) {
      if (!add({first, second})) continue;
      for (std::size_t third = second + 1; third < edits.size(); ++third)
        add({first, second, third});
    }
  }
  std::ranges::stable_sort(combinations, std::greater(), &Combination::maintainability);
  return combinations;
}

std::variant<VerifiedEdit, Refusals> combine(const Combination& combination,
                                             const std::vector<ProposedEdit>& edits,
                                             Session& session) {
  const Plan plan = planOf(combination.parts, edits);
  std::vector<Place> everyFile;
  everyFile.reserve(plan.edits.size());
  for (const Edit& edit : plan.edits) everyFile.push_back({edit.file, edit.span.begin});
  ProposedEdit whole("several suggestions", session);
  whole.choosePlan({{[&] { return PlanAttempt::Draft{plan, everyFile}; }}});
  return whole.verify();
}

}  // namespace rehome
