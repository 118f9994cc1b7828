// Code can mean the same to every parse, and still do something else under other flags:
// `(char)200` is negative without -funsigned-char.
#pragma once

#include "index/index.h"
#include "rewrite/plan.h"
#include "static_checks/refusal.h"

namespace rehome {

/// Refuses a change that carries statements into a file which is compiled in another dialect.
Refusals changesOfDialect(const Change& change, const Index& index);

}  // namespace rehome
