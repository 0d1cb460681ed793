/* A comparison, as `diff` prints it. */
#pragma once

#include "analyze/compare/comparison.h"

#include <stdio.h>

void rl_comparison_write_json(const RlComparison *comparison, FILE *stream);
/* A long list of structures is cut short. */
void rl_comparison_write_text(const RlComparison *comparison, FILE *stream);
