/* A capture as a .rra of RT IP 2.0, with ray history. */
#pragma once

#include "analyze/frame/analysis.h"

/* Adds to `notes` what the file does not hold. */
bool rl_export_rra(RlAnalysis *analysis, const char *path, GPtrArray *notes, RlJob *job,
                   GError **error);
