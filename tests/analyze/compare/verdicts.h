/* Runs the gate on captures in memory. */
#pragma once

#include "analyze/compare/check.h"
#include "analyze/compare/yard.h"

#define YARD(...) yard_new((Yard){__VA_ARGS__})

/* Takes the captures. The budget has single quotes for double ones. */
RlCheck *check_of(RlCapture *capture, RlCapture *baseline, const char *json, double percent);
/* Takes the check. `expected` lists what failed or is an error, each with its first contributor. */
void expect_check(RlCheck *check, RlOutcome outcome, const char *expected);
