/* Times from `measure`, in words. Each names its device, and says that it leaves out shading. */
#pragma once

#include "analyze/measure/measure.h"
#include "present/describe/properties.h"

/* "Measured on NVIDIA H100 (NVIDIA 580.1), in 101 rounds. The times leave out shading." Free these
 * texts with g_free. */
char *rl_measurement_basis(const RlMeasurement *measurement);
/* "The frame's rays take 3.400 ms on NVIDIA H100." */
char *rl_measurement_headline(const RlMeasurement *measurement);
/* "Saves 1.238 ms of 3.400 ms (36.4% ± 0.5%) on NVIDIA H100, measured without shading.", and what
 * changes for builds and memory. */
char *rl_timed_pair_text(const RlTimedPair *pair);
/* "The correlation of GPU time with each tile's largest loop count is 0.85.", or NULL. */
char *rl_correlation_text(const RlMeasurement *measurement, uint32_t dispatch);

/* These list at most `most` dispatches, the slowest. `capture` is the one after. */
RlProperties *rl_describe_measurement(const RlMeasurement *measurement, const RlCapture *capture,
                                      uint32_t most);
RlProperties *rl_describe_timed_pair(const RlTimedPair *pair, const RlCapture *capture,
                                     uint32_t most);

/* The notes of both sides, each once. Those of one side alone say so. */
GPtrArray *rl_timed_pair_notes(const RlTimedPair *pair);
