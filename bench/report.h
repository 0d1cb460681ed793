/* Results as aligned text, or as JSON: rows of named values, then figures that sum them up. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

void rl_report_begin(bool json, const char *kernel);
/* Returns false if a check failed. */
bool rl_report_end(void);

void rl_report_text(const char *name, const char *text);
void rl_report_count(const char *name, uint64_t count);
void rl_report_number(const char *name, double value); /* NaN where it does not apply. */
void rl_report_end_row(void);

/* Adds to a geometric mean that is printed after the rows. `name` is a static string. */
void rl_report_add_to_mean(const char *name, double ratio);

void rl_report_failed_check(const char *message);
