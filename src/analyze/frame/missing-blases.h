/* The Summary's count of instances whose BLAS is not in the file, or died under their rays. */
#pragma once

#include "analyze/frame/summary.h"

/* Needs the summary's cards and its usage. */
bool rl_summary_count_missing(RlSummary *summary, GError **error);
