#include <raylens/analyzer.h>

#include "base/text.h"
#include "capture/writer/utf8.h"
#include "core/trace/gaps.h"
#include "load/open.h"
#include "present/report/summary-writer.h"

#include <stdlib.h>

enum { BATCH = 1 << 16 };

struct RlAnalyzer {
    RlAnalysis *analysis;
    RlJob *job; /* Only holds the number of threads. */
    RlCaptureTotals totals;
};

static void report(RlError *error, const GError *cause) {
    if (!error)
        return;
    /* A message ends with the cause, so a long one loses the start of its path instead. */
    size_t length = strlen(cause->message), room = sizeof error->message - 1;
    g_strlcpy(error->message, cause->message + (length > room ? length - room : 0), room + 1);
    rl_utf8_make_printable(error->message);
}

static void name_file(GError **error, const char *path) {
    g_autofree char *name = rl_text_from_path(path);
    g_prefix_error(error, "%s: ", name);
}

static bool read_options(const RlAnalyzerOptions *options, RlAnalysisOptions *out, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(options->reserved); i++)
        if (options->reserved[i] != 0)
            return rl_fail(error, RL_ERROR_USAGE,
                           "RlAnalyzerOptions.reserved is not zero: start the struct from zero");
    if (options->threads > RL_MAX_THREADS)
        return rl_fail(error, RL_ERROR_USAGE, "%u threads are past the limit of %u",
                       options->threads, RL_MAX_THREADS);
    out->hardware = rl_hardware_find(options->hardware);
    return rl_hardware_check(options->hardware, error);
}

static RlCaptureTotals total_up(const RlSummary *summary) {
    const RlCapture *capture = summary->capture;
    return (RlCaptureTotals){
        .tlases = (uint32_t)summary->total_tlases,
        .blases = (uint32_t)summary->total_blases,
        .dispatches = capture->dispatch_count,
        .empty_blases = (uint32_t)summary->empty_blases,
        .missing_blases = summary->missing_blases,
        .inactive_instances = summary->inactive_instances,
        .memory = summary->total_memory.value,
        .memory_source = summary->total_memory.source,
        .damaged = summary->damaged,
        .tlas_builds = capture->tlas_count,
        .blas_builds = capture->blas_count,
    };
}

static RlAnalyzer *open_analyzer(const char *path, const RlAnalyzerOptions *options,
                                 GError **error) {
    RlAnalysisOptions analysis_options = {0};
    if (!path) {
        g_set_error(error, RL_ERROR, RL_ERROR_USAGE, "no file name was given");
        return NULL;
    }
    if (!read_options(options, &analysis_options, error))
        return NULL;
    g_autoptr(RlJob) job = rl_job_new(options->threads);
    g_autoptr(RlCapture) capture = rl_capture_open(path, RL_LOAD_FULL, job, error);
    if (!capture)
        return NULL;
    g_autoptr(RlAnalysis) analysis = rl_analysis_new(capture, &analysis_options, job, error);
    g_autoptr(RlSummary) summary = analysis ? rl_summary_peek(capture, analysis, error) : NULL;
    if (!summary) {
        name_file(error, path);
        return NULL;
    }
    RlAnalyzer *analyzer = g_new(RlAnalyzer, 1);
    *analyzer = (RlAnalyzer){g_steal_pointer(&analysis), g_steal_pointer(&job), total_up(summary)};
    return analyzer;
}

RlAnalyzer *rl_analyzer_open(const char *path, const RlAnalyzerOptions *options, RlError *error) {
    static const RlAnalyzerOptions defaults;
    g_autoptr(GError) cause = NULL;
    RlAnalyzer *analyzer = open_analyzer(path, options ? options : &defaults, &cause);
    if (!analyzer)
        report(error, cause);
    return analyzer;
}

void rl_analyzer_close(RlAnalyzer *analyzer) {
    if (!analyzer)
        return;
    rl_analysis_unref(analyzer->analysis);
    rl_job_unref(analyzer->job);
    g_free(analyzer);
}

const RlCaptureTotals *rl_analyzer_totals(const RlAnalyzer *analyzer) {
    return &analyzer->totals;
}

static void report_failure(const RlAnalyzer *analyzer, RlError *error, GError **cause) {
    name_file(cause, rl_analysis_capture(analyzer->analysis)->path);
    report(error, *cause);
}

static char *write_json(const RlSummary *summary, const RlFirstView *view, GError **error) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (stream) {
        rl_summary_write_json(summary, view, stream);
        bool whole = !ferror(stream);
        if (fclose(stream) == 0 && whole && text)
            return text;
    }
    free(text);
    g_set_error(error, RL_ERROR, RL_ERROR_MEMORY, "not enough memory for the summary");
    return NULL;
}

char *rl_analyzer_summary_json(const RlAnalyzer *analyzer, RlError *error) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(RlSummary) summary = rl_summary_compute(analyzer->analysis, analyzer->job, &cause);
    RlFirstView view;
    char *text = summary && rl_main_view(analyzer->analysis, &view, analyzer->job, &cause)
                     ? write_json(summary, &view, &cause)
                     : NULL;
    if (!text)
        report_failure(analyzer, error, &cause);
    return text;
}

static RlTracedRay publish(const RlTraceResult *result, RlContents contents) {
    const RlHit *hit = &result->hit;
    const RlCounters *counters = &result->counters;
    return (RlTracedRay){
        .hit = result->found,
        .front_face = hit->front_face,
        .t = hit->t,
        .u = hit->u,
        .v = hit->v,
        .instance = result->found ? hit->instance : RL_NONE,
        .geometry = result->found ? hit->geometry : RL_NONE,
        .primitive = result->found ? hit->primitive : RL_NONE,
        .loop_count = counters->loops,
        .instance_intersections = counters->instances,
        .box_tests = counters->box_tests,
        .box_hits = counters->box_hits,
        .triangle_tests = counters->triangle_tests,
        .triangle_hits = counters->triangle_hits,
        .incomplete = (rl_is_cut_short(counters->loops) ? RL_INCOMPLETE_CUT_SHORT : 0U) |
                      (contents != RL_CONTENTS_KNOWN ? RL_INCOMPLETE_UNKNOWN_CONTENTS : 0U),
    };
}

static bool trace(const RlAnalyzer *analyzer, uint32_t tlas, const RlRay *rays, size_t count,
                  RlTracedRay *results, GError **error) {
    if (tlas >= analyzer->totals.tlas_builds)
        return rl_fail(error, RL_ERROR_USAGE, "there is no TLAS %u: the capture has %u", tlas,
                       analyzer->totals.tlas_builds);
    if (count > 0 && (!rays || !results))
        return rl_fail(error, RL_ERROR_USAGE, "rl_analyzer_trace was given NULL");
    g_autofree RlTraceResult *batch =
        rl_try_new(RlTraceResult, MIN(count, BATCH), "results", error);
    if (!batch)
        return false;
    const RlTracer *tracer = rl_analysis_tracer(analyzer->analysis);
    for (size_t first = 0; first < count; first += BATCH) {
        size_t size = MIN(count - first, BATCH);
        if (!rl_trace_rays_parallel(tracer, (RlTarget){.index = tlas}, rays + first, size, batch,
                                    analyzer->job, error))
            return false;
        for (size_t i = 0; i < size; i++)
            results[first + i] =
                publish(&batch[i], rl_tracer_contents(tracer, tlas, rays[first + i].mask));
    }
    return true;
}

bool rl_analyzer_trace(const RlAnalyzer *analyzer, uint32_t tlas, const RlRay *rays, size_t count,
                       RlTracedRay *results, RlError *error) {
    g_autoptr(GError) cause = NULL;
    bool traced = trace(analyzer, tlas, rays, count, results, &cause);
    if (!traced)
        report_failure(analyzer, error, &cause);
    return traced;
}
