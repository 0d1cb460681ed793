#include "base/job.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    RlJob *job;
    RlWorkFunc work;
    void *data;
    size_t count;
    atomic_size_t next;
    atomic_bool stop;
} Loop;

typedef struct {
    Loop *loop;
    pthread_t thread;
    unsigned number;
    size_t failed_index;
    GError *error;
} Worker;

static void *run_worker(void *data) {
    Worker *worker = data;
    Loop *loop = worker->loop;
    while (!atomic_load(&loop->stop)) {
        size_t index = atomic_fetch_add(&loop->next, 1);
        if (index >= loop->count)
            break;
        if (!rl_job_check(loop->job, &worker->error) ||
            !loop->work(index, worker->number, loop->data, &worker->error)) {
            worker->failed_index = index;
            atomic_store(&loop->stop, true);
        }
    }
    return NULL;
}

/* Threads are started for each loop: that costs microseconds, and nested loops cannot starve. */
bool rl_parallel_for(RlJob *job, size_t count, RlWorkFunc work, void *data, GError **error) {
    Loop loop = {.job = job, .work = work, .data = data, .count = count};
    unsigned wanted = (unsigned)MAX(MIN(rl_job_threads(job), count), 1);
    g_autofree Worker *workers = g_new0(Worker, wanted);
    for (unsigned i = 0; i < wanted; i++)
        workers[i] = (Worker){.loop = &loop, .number = i};

    /* If the system refuses a thread, the others do its share. */
    unsigned started = 1;
    while (started < wanted &&
           pthread_create(&workers[started].thread, NULL, run_worker, &workers[started]) == 0)
        started++;
    run_worker(&workers[0]);
    for (unsigned i = 1; i < started; i++)
        pthread_join(workers[i].thread, NULL);

    Worker *first = NULL;
    for (unsigned i = 0; i < started; i++)
        if (workers[i].error && (!first || workers[i].failed_index < first->failed_index))
            first = &workers[i];
    if (first)
        g_propagate_error(error, g_steal_pointer(&first->error));
    for (unsigned i = 0; i < started; i++)
        g_clear_error(&workers[i].error);
    return !atomic_load(&loop.stop);
}
