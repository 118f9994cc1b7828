// Moves data members into the target.
//
//   Car::Car(int rate) : rate_(rate), trips_(0) {}
// becomes, with `int rate_{};` and `int trips_ = 0;` in Engine,
//   Car::Car(int rate) { engine_.setRate(rate); }
#pragma once

#include <vector>
#include "rewrite/draft.h"
#include "static_checks/move/move_group.h"

namespace rehome {

void planFields(const MoveGroup& group, Draft& draft);

/// Takes entries out of a constructor's list, with their commas.
void removeInitialisers(std::vector<Span> runs, Rewriter& rewriter);

}  // namespace rehome
