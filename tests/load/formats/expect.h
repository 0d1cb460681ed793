/* Assertions that a loaded capture holds what the writer was given. */
#pragma once

#include "load/formats/sample.h"

/* Loads on one thread, and fails the test on an error. */
RlCapture *rl_expect_load(const char *path, RlLoadDepth depth);
/* Both depths must fail with a message that starts with the path and contains `cause`. */
void rl_expect_refusal(const char *path, RlErrorCode code, const char *cause);

void rl_expect_ray(const RlRayRecord *ray, const RlRayRecord *given);

void rl_expect_sample_blas(const RlCapture *capture, uint32_t index);
void rl_expect_sample_tlas(const RlCapture *capture, uint32_t index);
void rl_expect_sample_dispatch(const RlCapture *capture, uint32_t index);
/* All of it, or all that an outline holds. */
void rl_expect_sample(const RlCapture *capture);

/* Reads every block of rays, and returns how many are damaged. */
unsigned rl_count_damaged_blocks(const RlCapture *capture);
