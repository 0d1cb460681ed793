#include "base/text-file.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/ray-csv.h"

#include <stdio.h>
#include <unistd.h>

static const size_t MAX_CSV_BYTES = (size_t)2 << 30;
enum { BATCH = 1 << 18 };

static char *rays_path, *tlas;

static const GOptionEntry options[] = {
    {"rays", 0, 0, G_OPTION_ARG_FILENAME, &rays_path, "The rays; - for standard input", "CSV"},
    {"tlas", 0, 0, G_OPTION_ARG_STRING, &tlas, "The TLAS to trace (default 0)", "N"},
    G_OPTION_ENTRY_NULL,
};

static char *describe(void) {
    return g_strdup(
        "In: the columns ox,oy,oz,dx,dy,dz, and optionally tmin,tmax,mask,flags, in any\n"
        "order. Out: a row for each ray, with modelled counters. A miss has hit 0, t 0\n"
        "and -1 for its instance, geometry and primitive.\n");
}

static RlRay *read_rays(size_t *count, GError **error) {
    g_autofree char *text = rl_text_file_read(rays_path, MAX_CSV_BYTES, error);
    if (!text)
        return NULL;
    g_autofree char *name = rl_text_from_path(rays_path);
    RlRay *rays = rl_ray_csv_parse(text, count, error);
    if (!rays) {
        g_prefix_error(error, "%s: ", name);
        return NULL;
    }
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
    printf(",%u,%u,%u,%u,%u,%u\n", counters->loops, counters->instances, counters->box_tests,
           counters->box_hits, counters->triangle_tests, counters->triangle_hits);
}

static bool run(RlInvocation *invocation, GError **error) {
    size_t count = 0;
    g_autofree RlRay *rays =
        rl_cli_require(rays_path, "--rays", error) ? read_rays(&count, error) : NULL;
    g_autoptr(RlAnalysis) analysis =
        rays ? rl_cli_open(invocation, invocation->arguments[0], error) : NULL;
    RlTarget target = {0};
    if (!analysis || !rl_cli_parse_index(tlas, rl_analysis_capture(analysis)->tlas_count, "TLAS",
                                         &target.index, error))
        return false;
    g_autofree RlTraceResult *results =
        rl_try_new(RlTraceResult, MIN(count, BATCH), "results", error);
    if (!results)
        return false;

    rl_cli_hide_progress();
    puts("hit,t,instance,geometry,primitive,loop_count,instance_intersections,box_tests,box_hits,"
         "triangle_tests,triangle_hits");
    g_autoptr(RlJob) quiet = rl_job_new_quiet(invocation->job);
    if (!isatty(STDOUT_FILENO)) /* A bar would get in among the rows. */
        rl_job_begin(invocation->job, "Tracing rays", count);
    for (size_t first = 0; first < count && !ferror(stdout); first += BATCH) {
        size_t size = MIN(count - first, BATCH);
        if (!rl_trace_rays_parallel(rl_analysis_tracer(analysis), target, rays + first, size,
                                    results, quiet, error))
            return false;
        for (size_t i = 0; i < size; i++)
            print_result(&results[i]);
        rl_job_advance(invocation->job, size);
    }
    return true;
}

const RlCommand rl_command_trace = {
    .name = "trace",
    .usage = "FILE --rays CSV",
    .summary = "Trace your own rays and print their hits and counters",
    .describe = describe,
    .options = options,
    .min_arguments = 1,
    .max_arguments = 1,
    .traces = true,
    .run = run,
};
