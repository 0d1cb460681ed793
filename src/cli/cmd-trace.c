#include "base/text-file.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/ray-csv.h"
#include "core/trace/gaps.h"

#include <stdio.h>

static const size_t MAX_CSV_BYTES = (size_t)2 << 30;

typedef enum { COMPLETE, CUT_SHORT, UNKNOWN_CONTENTS, GAP_COUNT } Gap;

static const struct {
    const char *mark, *warning;
} gaps[GAP_COUNT] = {
    {""},
    {"cut short", "were cut short by the limit on loops, so their counts are too low and they may "
                  "lack their hits"},
    {"unknown contents", "may pass through structures whose contents are not known, so their hits "
                         "and counts leave those out"},
};

static char *rays_path, *tlas;

static const GOptionEntry options[] = {
    {"rays", 0, 0, G_OPTION_ARG_FILENAME, &rays_path, "The rays; - for standard input", "CSV"},
    {"tlas", 0, 0, G_OPTION_ARG_STRING, &tlas, "The TLAS to trace (default: the main one)", "N"},
    G_OPTION_ENTRY_NULL,
};

static const char details[] =
    "In: the columns ox,oy,oz,dx,dy,dz, and optionally tmin,tmax,mask,flags, in any\n"
    "order. Out: a row for each ray, with modelled counters. A miss has hit 0, t 0\n"
    "and -1 for its instance, geometry and primitive. If some rays cannot be traced in\n"
    "full, a last column, incomplete, says which and why.\n";

static RlRay *read_rays(size_t *count, GError **error) {
    g_autofree char *text = rl_text_file_read(rays_path, MAX_CSV_BYTES, error);
    if (!text)
        return NULL;
    g_autofree char *name = rl_text_from_path(rays_path);
    size_t totals_line = 0;
    RlRay *rays = rl_ray_csv_parse(text, count, &totals_line, error);
    if (!rays) {
        g_prefix_error(error, "%s: ", name);
        return NULL;
    }
    if (totals_line)
        rl_cli_warn("%s: warning: rows of totals are left out; the first is line %zu", name,
                    totals_line);
    size_t invalid = 0, first = 0;
    for (size_t i = 0; i < *count; i++)
        if (rl_ray_problem(&rays[i]) && invalid++ == 0)
            first = i;
    if (invalid)
        rl_cli_warn("%s: warning: %zu of the rays are invalid, and miss; the first is ray %zu: %s",
                    name, invalid, first + 1, rl_ray_problem(&rays[first]));
    return rays;
}

static void print_result(const RlTraceResult *result) {
    const RlHit *hit = &result->hit;
    const RlCounters *counters = &result->counters;
    if (result->found)
        printf("1,%s,%u,%u,%u", rl_text_float(hit->t).text, hit->instance, hit->geometry,
               hit->primitive);
    else
        fputs("0,0,-1,-1,-1", stdout);
    printf(",%u,%u,%u,%u,%u,%u", counters->loops, counters->instances, counters->box_tests,
           counters->box_hits, counters->triangle_tests, counters->triangle_hits);
}

typedef struct {
    const RlTracer *tracer;
    uint32_t tlas;
    const RlRay *rays;
    const RlTraceResult *results;
    size_t count;
} Traced;

static RlContents contents_of(const Traced *traced, size_t ray) {
    return rl_tracer_contents(traced->tracer, traced->tlas, traced->rays[ray].mask);
}

static Gap gap_of(const Traced *traced, size_t ray) {
    return rl_is_cut_short(traced->results[ray].counters.loops) ? CUT_SHORT
           : contents_of(traced, ray) != RL_CONTENTS_KNOWN      ? UNKNOWN_CONTENTS
                                                                : COMPLETE;
}

/* Returns whether there are any. */
static bool warn_of_gaps(const Traced *traced) {
    size_t counts[GAP_COUNT] = {0}, firsts[GAP_COUNT] = {0};
    for (size_t i = 0; i < traced->count; i++) {
        Gap gap = gap_of(traced, i);
        if (counts[gap]++ == 0)
            firsts[gap] = i;
    }
    g_autofree char *name = rl_text_from_path(rays_path);
    for (Gap gap = CUT_SHORT; gap < GAP_COUNT; gap++)
        if (counts[gap])
            rl_cli_warn("%s: warning: %zu of the rays %s; the first is ray %zu", name, counts[gap],
                        gaps[gap].warning, firsts[gap] + 1);
    return counts[COMPLETE] < traced->count;
}

static void print_rows(const Traced *traced) {
    bool marked = warn_of_gaps(traced);
    rl_cli_hide_progress();
    printf("hit,t,instance,geometry,primitive,loop_count,instance_intersections,box_tests,box_hits,"
           "triangle_tests,triangle_hits%s\n",
           marked ? ",incomplete" : "");
    for (size_t i = 0; i < traced->count && !ferror(stdout); i++) {
        if (contents_of(traced, i) == RL_CONTENTS_UNKNOWN)
            fputs(",,,,,,,,,,", stdout);
        else
            print_result(&traced->results[i]);
        printf("%s%s\n", marked ? "," : "", gaps[gap_of(traced, i)].mark);
    }
}

static bool run(RlInvocation *invocation, GError **error) {
    size_t count = 0;
    g_autofree RlRay *rays =
        rl_cli_require(rays_path, "--rays", error) ? read_rays(&count, error) : NULL;
    g_autoptr(RlAnalysis) analysis =
        rays ? rl_cli_open(invocation, invocation->arguments[0], error) : NULL;
    RlTarget target = {0};
    if (!analysis || !rl_cli_choose_tlas(tlas, analysis, &target.index, invocation->job, error))
        return false;
    const RlTracer *tracer = rl_analysis_tracer(analysis);
    g_autofree RlTraceResult *results = rl_try_new(RlTraceResult, count, "results", error);
    if (!results ||
        !rl_trace_rays_parallel(tracer, target, rays, count, results, invocation->job, error))
        return false;
    print_rows(&(Traced){tracer, target.index, rays, results, count});
    return true;
}

const RlCommand rl_command_trace = {
    .name = "trace",
    .usage = "FILE --rays CSV",
    .summary = "Trace your own rays and print their hits and counters",
    .details = details,
    .options = options,
    .arguments = 1,
    .traces = true,
    .run = run,
};
