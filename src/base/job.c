#include "base/job.h"

#include "capture/writer/ref.h"

#include <stdatomic.h>

struct RlJob {
    RlJob *parent;
    unsigned threads;
    atomic_bool cancelled;
    _Atomic(const char *) stage;
    atomic_uint_fast64_t done, total;
    RlRefCount references;
};

static unsigned core_count(void) {
    return MIN(g_get_num_processors(), RL_MAX_THREADS);
}

RlJob *rl_job_new(unsigned threads) {
    RlJob *job = g_new0(RlJob, 1);
    job->threads = threads ? MIN(threads, RL_MAX_THREADS) : core_count();
    return job;
}

RlJob *rl_job_new_quiet(RlJob *parent) {
    RlJob *job = rl_job_new(rl_job_threads(parent));
    job->parent = rl_job_ref(parent);
    return job;
}

RlJob *rl_job_ref(RlJob *job) {
    return rl_ref(job);
}

void rl_job_unref(RlJob *job) {
    while (job && rl_ref_release(&job->references)) {
        RlJob *parent = job->parent;
        g_free(job);
        job = parent;
    }
}

unsigned rl_job_threads(const RlJob *job) {
    return job ? job->threads : core_count();
}

void rl_job_cancel(RlJob *job) {
    if (job)
        atomic_store(&job->cancelled, true);
}

bool rl_job_cancelled(const RlJob *job) {
    for (; job; job = job->parent)
        if (atomic_load(&job->cancelled))
            return true;
    return false;
}

bool rl_job_check(const RlJob *job, GError **error) {
    return !rl_job_cancelled(job) || rl_fail(error, RL_ERROR_CANCELLED, "cancelled");
}

bool rl_job_lock(const RlJob *job, pthread_mutex_t *mutex, GError **error) {
    while (pthread_mutex_trylock(mutex) != 0) {
        if (!rl_job_check(job, error))
            return false;
        g_usleep(2000);
    }
    return true;
}

void rl_job_begin(RlJob *job, const char *stage, uint64_t total) {
    if (!job)
        return;
    atomic_store(&job->done, 0);
    atomic_store(&job->total, total);
    atomic_store(&job->stage, stage);
}

void rl_job_advance(RlJob *job, uint64_t units) {
    if (job)
        atomic_fetch_add(&job->done, units);
}

RlProgress rl_job_progress(const RlJob *job) {
    if (!job)
        return (RlProgress){.fraction = -1};
    uint64_t total = atomic_load(&job->total), done = atomic_load(&job->done);
    return (RlProgress){.stage = atomic_load(&job->stage),
                        .fraction = total ? (double)MIN(done, total) / (double)total : -1};
}
