/* Time and memory on large generated captures. Each step runs in a process of its own, so that its
 * peak memory is its own. */
#include "analyze/frame/summary.h"
#include "base/random.h"
#include "base/scratch-folder.h"
#include "bench.h"
#include "forest.h"
#include "load/formats/load.h"
#include "load/simulate/import.h"
#include "present/export/export.h"
#include "report.h"
#include "text-grid.h"

#include <errno.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LAUNCHES_READ = 20, GROWTH = 10 };

typedef struct {
    const RlBenchSettings *settings;
    RlForest forest;
    char *capture, *model, *imported; /* Paths. */
    RlJob *job;
} Trial;

typedef bool (*Step)(const Trial *trial, GError **error);

typedef struct {
    double wall_seconds, processor_seconds, mebibytes;
} Usage;

static bool write_capture(const Trial *trial, GError **error) {
    return rl_forest_write(&trial->forest, trial->capture, error);
}

static bool show_first_summary(const Trial *trial, GError **error) {
    g_autoptr(RlCapture) outline =
        rl_capture_load(trial->capture, RL_LOAD_OUTLINE, trial->job, error);
    g_autoptr(RlSummary) summary = outline ? rl_summary_peek(outline, NULL, NULL) : NULL;
    return summary != NULL;
}

static RlAnalysis *open_capture(const Trial *trial, GError **error) {
    g_autoptr(RlCapture) capture = rl_capture_load(trial->capture, RL_LOAD_FULL, trial->job, error);
    const RlBenchSettings *settings = trial->settings;
    g_autoptr(RlTracer) tracer =
        capture ? rl_bench_tracer(settings, capture, settings->hardware, settings->threads, error)
                : NULL;
    return tracer ? rl_analysis_new_for_tracer(tracer) : NULL;
}

static bool build_trees(const Trial *trial, GError **error) {
    g_autoptr(RlAnalysis) analysis = open_capture(trial, error);
    return analysis != NULL;
}

/* As the window does: the heat map, and with it the Summary. */
static bool replay(const Trial *trial, GError **error) {
    g_autoptr(RlAnalysis) analysis = open_capture(trial, error);
    g_autoptr(RlLaunchMap) map =
        analysis ? rl_launch_map_get(analysis, 0, RL_COUNTERS_REPLAYED, trial->job, error) : NULL;
    g_autoptr(RlSummary) summary = map ? rl_summary_compute(analysis, trial->job, error) : NULL;
    return summary && (map->totals.rays == (uint64_t)map->launches * 4 ||
                       rl_fail(error, RL_ERROR_FORMAT, "the replay lost rays"));
}

static bool write_model(const Trial *trial, GError **error) {
    g_autoptr(RlAnalysis) analysis =
        write_capture(trial, error) ? open_capture(trial, error) : NULL;
    g_autoptr(GPtrArray) notes =
        analysis ? rl_export_capture(analysis, trial->model, 0, trial->job, error) : NULL;
    return notes != NULL;
}

static bool write_grid(const Trial *trial, GError **error) {
    return rl_text_grid_write(trial->forest.triangles, trial->model, error);
}

static bool import_model(const Trial *trial, GError **error) {
    RlImportOptions options = rl_import_defaults();
    options.width = trial->forest.width;
    options.height = trial->forest.height;
    return rl_import_model(trial->model, trial->imported, &options, NULL, trial->job, error);
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

/* The usage includes any program that the step starts. */
static bool run_apart(Step step, const Trial *trial, Usage *usage, GError **error) {
    fflush(stdout);
    double start = rl_wall_time();
    pid_t child = fork();
    if (child == 0) {
        GError *problem = NULL;
        if (!step(trial, &problem))
            g_printerr("raylens-bench: %s\n", problem->message);
        _exit(problem != NULL);
    }
    int status;
    struct rusage used;
    if (child < 0 || wait4(child, &status, 0, &used) < 0)
        return rl_fail(error, RL_ERROR_IO, "cannot run a step: %s", g_strerror(errno));
    *usage = (Usage){rl_wall_time() - start, seconds_of(used.ru_utime) + seconds_of(used.ru_stime),
                     (double)used.ru_maxrss / 1024};
    return status == 0 || rl_fail(error, RL_ERROR_IO, "a step failed");
}

static void trial_clear(Trial *trial) {
    g_free(trial->capture);
    g_free(trial->model);
    g_free(trial->imported);
    rl_job_unref(trial->job);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

static Trial trial_new(const RlBenchSettings *settings, RlForest forest, const char *folder,
                       const char *model) {
    return (Trial){settings,
                   rl_forest_scaled(forest, settings->scale),
                   g_build_filename(folder, "forest.rlcap", NULL),
                   model ? g_build_filename(folder, model, NULL) : NULL,
                   g_build_filename(folder, "imported.rlcap", NULL),
                   rl_job_new(settings->threads)};
}

static void report_step(const char *name, Usage usage) {
    rl_report_text("step", name);
    rl_report_number("wall_ms", usage.wall_seconds * 1e3);
    rl_report_number("processor_ms", usage.processor_seconds * 1e3);
    rl_report_number("peak_mib", usage.mebibytes);
    rl_report_end_row();
}

/* The slowest of some launches that are far apart, so that none is in the cache. */
static bool report_one_launch(const Trial *trial, GError **error) {
    g_autoptr(RlCapture) capture = rl_capture_load(trial->capture, RL_LOAD_FULL, trial->job, error);
    Usage worst = {0, 0, NAN};
    RlRandom random = rl_random_seed(1);
    for (int i = 0; capture && i < LAUNCHES_READ; i++) {
        uint32_t launch = rl_random_below(&random, rl_dispatch_launches(capture->dispatches));
        double wall = rl_wall_time(), processor = rl_processor_time();
        g_autoptr(RlRayBlock) block =
            rl_dispatch_read_launch(capture->dispatches, launch, trial->job, error);
        if (!block)
            return false;
        worst.wall_seconds = fmax(worst.wall_seconds, rl_wall_time() - wall);
        worst.processor_seconds = fmax(worst.processor_seconds, rl_processor_time() - processor);
    }
    if (capture)
        report_step("one launch", worst);
    return capture != NULL;
}

bool rl_measure_large(const RlBenchSettings *settings, GError **error) {
    static const struct {
        const char *name;
        Step run;
    } steps[] = {{"write", write_capture},
                 {"first summary", show_first_summary},
                 {"open and build", build_trees},
                 {"open and replay", replay}};
    g_autoptr(RlScratchFolder) folder = rl_scratch_folder_new(error);
    if (!folder)
        return false;
    g_auto(Trial) trial =
        trial_new(settings, (RlForest){10000000, 1000000, 3840, 2160}, folder, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        Usage usage;
        if (!run_apart(steps[i].run, &trial, &usage, error))
            return false;
        report_step(steps[i].name, usage);
    }
    return report_one_launch(&trial, error);
}

/* A step whose growth is measured, and the one that writes its input. */
typedef struct {
    const char *name, *model;
    Step prepare, run;
} Subject;

static bool quickest_round(const Subject *subject, const Trial *trial, Usage *best,
                           GError **error) {
    Usage usage;
    if (!run_apart(subject->prepare, trial, &usage, error))
        return false;
    for (unsigned round = 0; round < trial->settings->rounds; round++) {
        if (!run_apart(subject->run, trial, &usage, error))
            return false;
        if (round == 0 || usage.processor_seconds < best->processor_seconds)
            *best = usage;
    }
    return true;
}

/* The other two dimensions stay small, so that they do not hide the growth of the third. */
bool rl_measure_growth(const RlBenchSettings *settings, GError **error) {
    static const RlForest triangles[2] = {{500000, 1000, 64, 36}, {500000 * GROWTH, 1000, 64, 36}},
                          instances[2] = {{10000, 100000, 64, 36},
                                          {10000, 100000 * GROWTH, 64, 36}},
                          rays[2] = {{10000, 1000, 400, 225}, {10000, 1000, 1265, 712}},
                          grids[2] = {{100000, 1, 64, 36}, {100000 * GROWTH, 1, 64, 36}};
    static const Subject capture = {"replay", NULL, write_capture, replay},
                         glb = {"from .glb", "forest.glb", write_model, import_model},
                         obj = {"from .obj", "grid.obj", write_grid, import_model},
                         ply = {"from .ply", "grid.ply", write_grid, import_model};
    static const struct {
        const char *dimension;
        const RlForest *sizes;
        const Subject *subject;
    } rows[] = {
        {"triangles", triangles, &capture}, {"instances", instances, &capture},
        {"rays", rays, &capture},           {"triangles", triangles, &glb},
        {"instances", instances, &glb},     {"rays", rays, &glb},
        {"triangles", grids, &obj},         {"triangles", grids, &ply},
    };
    g_autoptr(RlScratchFolder) folder = rl_scratch_folder_new(error);
    for (size_t i = 0; folder && i < G_N_ELEMENTS(rows); i++) {
        const Subject *subject = rows[i].subject;
        Usage usage[2] = {0};
        for (size_t size = 0; size < 2; size++) {
            g_auto(Trial) trial = trial_new(settings, rows[i].sizes[size], folder, subject->model);
            if (!quickest_round(subject, &trial, &usage[size], error))
                return false;
        }
        rl_report_text("ten_times_the", rows[i].dimension);
        rl_report_text("step", subject->name);
        rl_report_number("processor_ms", usage[1].processor_seconds * 1e3);
        rl_report_number("time_ratio", usage[1].processor_seconds / usage[0].processor_seconds);
        rl_report_number("peak_mib", usage[1].mebibytes);
        rl_report_number("memory_ratio", usage[1].mebibytes / usage[0].mebibytes);
        rl_report_end_row();
    }
    return folder != NULL;
}
