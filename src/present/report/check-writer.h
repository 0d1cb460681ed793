/* The results of a check, as `check` prints them. */
#pragma once

#include "analyze/compare/check.h"

#include <stdio.h>

void rl_check_write_json(const RlCheck *check, FILE *stream);
void rl_check_write_text(const RlCheck *check, FILE *stream);

/* Its cause, contributors, message and remark, a printable line for each. Free it with g_free. */
char *rl_check_result_details(const RlCheckResult *result);
