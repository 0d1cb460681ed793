/* Progress, cancellation and worker threads for long work. Everything here is thread-safe, and a
 * NULL job is valid: it uses every core and is never cancelled. */
#pragma once

#include "base/error.h"

#include <pthread.h>
#include <stdint.h>

#define RL_MAX_THREADS 256U

typedef struct RlJob RlJob;

/* 0 threads means one for each core. */
RlJob *rl_job_new(unsigned threads);
/* A job for one step of `parent`: it shares its threads and cancellation, but not its progress. */
RlJob *rl_job_new_quiet(RlJob *parent);
RlJob *rl_job_ref(RlJob *job);
void rl_job_unref(RlJob *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlJob, rl_job_unref)

unsigned rl_job_threads(const RlJob *job);

void rl_job_cancel(RlJob *job);
bool rl_job_cancelled(const RlJob *job);
/* Returns false with RL_ERROR_CANCELLED once the job is cancelled. */
bool rl_job_check(const RlJob *job, GError **error);

/* Takes a mutex that another job may hold for long, giving up if this one is cancelled. */
bool rl_job_lock(const RlJob *job, pthread_mutex_t *mutex, GError **error);

/* Starts a stage of `total` units, or of unknown length with 0. `stage` must be a static string. */
void rl_job_begin(RlJob *job, const char *stage, uint64_t total);
void rl_job_advance(RlJob *job, uint64_t units);

typedef struct {
    const char *stage; /* NULL before the first one. */
    double fraction;   /* Negative when the length is unknown. */
} RlProgress;

/* For whoever shows progress to poll. */
RlProgress rl_job_progress(const RlJob *job);

/* Handles item `index`. `worker` is below rl_job_threads, and no two running calls share one. */
typedef bool (*RlWorkFunc)(size_t index, unsigned worker, void *data, GError **error);

/* Calls `work` for each index below `count`, handing them out in order, on the job's threads.
 * Stops early on cancellation or on a failure, and reports that of the lowest index. It may be
 * nested, and does not advance the job's progress. */
bool rl_parallel_for(RlJob *job, size_t count, RlWorkFunc work, void *data, GError **error);
