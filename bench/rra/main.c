/* Makes a large .rra, or times the stages in which the window opens one. They are separate runs,
 * so that the peak memory is that of opening alone. */
#include "generate.h"

#include "analyze/frame/summary.h"
#include "base/text.h"
#include "load/formats/load.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

static gboolean generate;
static int blases = 50000, megabytes = 2000, history_percent = 50, threads;

static const GOptionEntry options[] = {
    {"generate", 0, 0, G_OPTION_ARG_NONE, &generate, "Write FILE, instead of opening it", NULL},
    {"blases", 0, 0, G_OPTION_ARG_INT, &blases, "BLASes to write (default 50000)", "N"},
    {"megabytes", 0, 0, G_OPTION_ARG_INT, &megabytes, "The size to write (default 2000)", "N"},
    {"history", 0, 0, G_OPTION_ARG_INT, &history_percent, "Its share of ray history (default 50)",
     "PERCENT"},
    {"threads", 0, 0, G_OPTION_ARG_INT, &threads, "Worker threads (default: one a core)", "N"},
    G_OPTION_ENTRY_NULL,
};

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void report(const char *stage, gint64 start) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%-22s %8.2f %8.2f %12s\n", stage, (double)(g_get_monotonic_time() - start) / 1e6,
           seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime),
           rl_text_bytes((uint64_t)usage.ru_maxrss * 1024).text);
}

/* A capture that was just copied from a test machine may be in the page cache; most are not. */
static void evict(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    fdatasync(descriptor);
    posix_fadvise(descriptor, 0, 0, POSIX_FADV_DONTNEED);
    close(descriptor);
}

static bool use_rays(RlAnalysis *analysis, gint64 start, RlJob *job, GError **error) {
    const RlDispatch *dispatch = rl_analysis_capture(analysis)->dispatches;
    g_autoptr(RlRayBlock) block =
        rl_dispatch_read_launch(dispatch, rl_dispatch_launches(dispatch) / 2, job, error);
    if (!block)
        return false;
    report("One launch's rays", start);
    g_autoptr(RlLaunchMap) map = rl_launch_map_get(analysis, 0, RL_COUNTERS_REPLAYED, job, error);
    if (map)
        report("Dispatch 0 replayed", start);
    return map != NULL;
}

static bool measure(const char *path, GError **error) {
    g_autoptr(RlJob) job = rl_job_new((unsigned)threads);
    evict(path);
    printf("%-22s %8s %8s %12s\n", "From the start to", "wall s", "CPU s", "peak memory");
    gint64 start = g_get_monotonic_time();
    g_autoptr(RlCapture) outline = rl_capture_load(path, RL_LOAD_OUTLINE, job, error);
    if (!outline)
        return false;
    g_autoptr(RlSummary) first = rl_summary_peek(outline, NULL, NULL);
    report("First Summary", start);
    g_autoptr(RlCapture) capture = rl_capture_load(path, RL_LOAD_FULL, job, error);
    if (!capture)
        return false;
    report("Structures", start);
    g_autoptr(RlAnalysis) analysis = rl_analysis_new(capture, NULL, job, error);
    if (!analysis)
        return false;
    report("Ready to trace", start);
    g_autoptr(RlSummary) summary = rl_summary_compute(analysis, job, error);
    if (!summary)
        return false;
    report("Whole Summary", start);
    if (capture->dispatch_count > 0 && !use_rays(analysis, start, job, error))
        return false;
    uint64_t rays = 0, triangles = 0;
    for (uint32_t i = 0; i < capture->dispatch_count; i++)
        rays += summary->dispatches[i].rays.value;
    for (uint32_t i = 0; i < capture->blas_count; i++)
        triangles += capture->blases[i]->primitive_count;
    printf("%s BLASes, %s primitives, %s rays\n", rl_text_count(first->total_blases).text,
           rl_text_count(triangles).text, rl_text_count(rays).text);
    return !summary->damaged || rl_fail(error, RL_ERROR_FORMAT, "the file is damaged: %s",
                                        (const char *)summary->warnings->pdata[0]);
}

static bool run(int argc, char **argv, GError **error) {
    g_autoptr(GOptionContext) context = g_option_context_new("FILE");
    g_option_context_add_main_entries(context, options, NULL);
    if (!g_option_context_parse(context, &argc, &argv, error))
        return false;
    if (argc != 2 || blases < 1 || megabytes < 1 || history_percent < 0 || history_percent > 99 ||
        threads < 0)
        return rl_fail(error, RL_ERROR_USAGE, "expected one FILE and options in range; see --help");
    uint64_t percent = (uint64_t)megabytes * 10000;
    RlRraRecipe recipe = {(uint32_t)blases, percent * (uint64_t)(100 - history_percent),
                          percent * (uint64_t)history_percent};
    return generate ? rl_bench_generate_rra(argv[1], recipe, error) : measure(argv[1], error);
}

int main(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    if (run(argc, argv, &error))
        return 0;
    fprintf(stderr, "raylens-bench-rra: %s\n", error->message);
    return 2;
}
