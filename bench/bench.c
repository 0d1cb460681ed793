#include "bench.h"

#include <time.h>

static double seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double rl_wall_time(void) {
    return seconds(CLOCK_MONOTONIC);
}

double rl_processor_time(void) {
    return seconds(CLOCK_PROCESS_CPUTIME_ID);
}

RlTracer *rl_bench_tracer(const RlBenchSettings *settings, RlCapture *capture,
                          const RlHardware *hardware, unsigned threads, GError **error) {
    g_autoptr(RlJob) job = rl_job_new(threads);
    g_autoptr(RlScene) scene = rl_scene_build(capture, hardware, job, error);
    return scene ? rl_tracer_new_with_kernel(scene, settings->kernel, job, error) : NULL;
}
