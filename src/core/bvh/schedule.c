#include "core/bvh/schedule.h"

/* A structure of this size gets all the threads to itself. */
enum { LARGE_STRUCTURE = 1 << 17 };

typedef struct {
    const RlOrder *orders;
    RlOrderFunc work;
    void *data;
    RlJob *one_thread, *progress;
} Schedule;

static int larger_first(const void *a, const void *b) {
    uint64_t left = ((const RlOrder *)a)->size, right = ((const RlOrder *)b)->size;
    return (left < right) - (left > right);
}

static bool run_order(size_t index, unsigned worker, void *data, GError **error) {
    const Schedule *schedule = data;
    return schedule->work(schedule->orders[index].target, schedule->one_thread, schedule->progress,
                          schedule->data, error);
}

/* Large structures one after the other on all threads, then the rest with a thread each. */
bool rl_schedule_orders(RlVector *orders, const char *stage, RlOrderFunc work, void *data,
                        RlJob *job, GError **error) {
    if (orders->count == 0)
        return rl_job_check(job, error);
    qsort(orders->items, orders->count, sizeof(RlOrder), larger_first);
    const RlOrder *next = orders->items, *end = next + orders->count;
    uint64_t total = 0;
    for (const RlOrder *order = next; order < end; order++)
        total += order->size;
    rl_job_begin(job, stage, total);

    for (; next < end; next++) {
        if (next->size < LARGE_STRUCTURE && next->size * rl_job_threads(job) <= total)
            break;
        if (!work(next->target, job, job, data, error))
            return false;
    }
    g_autoptr(RlJob) one_thread = rl_job_new(1);
    Schedule schedule = {next, work, data, one_thread, job};
    return rl_parallel_for(job, (size_t)(end - next), run_order, &schedule, error);
}
