#include "fuzz/fuzz.h"

#include "analyze/advisor/advice.h"
#include "analyze/frame/inspect.h"
#include "load/formats/load.h"
#include "present/report/summary-writer.h"
#include "present/tables/catalogue.h"

#include <sys/mman.h>
#include <unistd.h>

/* A legal capture beyond these is only slow, which would starve the search. */
enum { MAX_LAUNCHES = 1 << 14, MAX_DISPATCHES = 8, MAX_ITEMS = 1 << 16, PROBES = 8 };

const char *rl_fuzz_file(const void *data, size_t size) {
    static int descriptor = -1;
    static char path[40];
    if (descriptor < 0) {
        descriptor = memfd_create("input", 0);
        g_snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    }
    g_assert_cmpint(ftruncate(descriptor, 0), ==, 0);
    g_assert_cmpint(pwrite(descriptor, data, size, 0), ==, (ssize_t)size);
    return path;
}

static bool is_small(const RlCapture *capture) {
    uint64_t items = 0, launches = 0;
    for (uint32_t i = 0; i < capture->blas_count; i++)
        items += capture->blases[i]->primitive_count + 1;
    for (uint32_t i = 0; i < capture->tlas_count; i++)
        items += capture->tlases[i]->instance_count + 1;
    for (uint32_t i = 0; i < capture->dispatch_count; i++)
        launches += rl_dispatch_launches(&capture->dispatches[i]);
    return items <= MAX_ITEMS && launches <= MAX_LAUNCHES &&
           capture->dispatch_count <= MAX_DISPATCHES;
}

/* From each corner of a TLAS to the opposite one, on both kernels. */
static void compare_kernels(RlAnalysis *analysis, RlJob *job) {
    g_autoptr(RlTracer) reference =
        rl_tracer_new(rl_analysis_scene(analysis), RL_KERNEL_REFERENCE, job, NULL);
    const RlCapture *capture = rl_analysis_capture(analysis);
    for (uint32_t t = 0; reference && t < MIN(capture->tlas_count, 4); t++) {
        RlRay rays[PROBES];
        for (unsigned i = 0; i < PROBES; i++) {
            rays[i] = (RlRay){.t_max = 2, .mask = 0xFF};
            rl_box_corner(&capture->tlases[t]->base.bounds, i, rays[i].origin);
            rl_box_corner(&capture->tlases[t]->base.bounds, 7 - i, rays[i].direction);
            for (int axis = 0; axis < 3; axis++)
                rays[i].direction[axis] -= rays[i].origin[axis];
        }
        RlTraceResult tuned[PROBES], plain[PROBES];
        rl_trace_rays(rl_analysis_tracer(analysis), (RlTarget){.index = t}, rays, PROBES, NULL,
                      tuned);
        rl_trace_rays(reference, (RlTarget){.index = t}, rays, PROBES, NULL, plain);
        for (unsigned i = 0; i < PROBES; i++)
            g_assert_cmpmem(&tuned[i].counters, sizeof(RlCounters), &plain[i].counters,
                            sizeof(RlCounters));
    }
}

static bool has_subject(const RlCapture *capture, RlTableSubject about) {
    if (about == RL_ABOUT_CAPTURE || about == RL_ABOUT_TLAS)
        return capture->tlas_count > 0;
    if (about == RL_ABOUT_BLAS)
        return capture->blas_count > 0;
    return capture->dispatch_count > 0 && rl_dispatch_launches(capture->dispatches) > 0;
}

static void read_tables(RlAnalysis *analysis, RlJob *job) {
    for (const RlTableKind *kind = rl_table_kinds(); kind->name; kind++) {
        g_autoptr(RlTable) table = has_subject(rl_analysis_capture(analysis), kind->about)
                                       ? kind->make(analysis, &(RlTableScope){0}, job, NULL)
                                       : NULL;
        unsigned count = 0;
        const RlColumn *columns = table ? rl_table_columns(table, &count) : NULL;
        for (unsigned i = 0; table && i < MIN(rl_table_rows(table), 3) * count; i++) {
            RlCell cell;
            rl_table_cell(table, i / count, i % count, &cell);
            g_assert_true(
                g_utf8_validate(rl_cell_display(&cell, columns[i % count].type), -1, NULL));
        }
    }
}

void rl_fuzz_use_capture(RlCapture *capture) {
    static FILE *nowhere;
    if (!nowhere)
        nowhere = fopen("/dev/null", "w");
    g_autoptr(RlJob) job = rl_job_new(1);
    g_autoptr(RlAnalysis) analysis =
        is_small(capture) ? rl_analysis_new(capture, NULL, job, NULL) : NULL;
    g_autoptr(RlSummary) summary = analysis ? rl_summary_compute(analysis, job, NULL) : NULL;
    RlFirstView view;
    if (!summary || !rl_main_view(analysis, &view, job, NULL))
        return;
    rl_summary_write_json(summary, &view, nowhere);
    rl_summary_write_text(summary, nowhere);
    compare_kernels(analysis, job);
    read_tables(analysis, job);
    GPtrArray *errors = rl_advice_errors(analysis, job, NULL);
    g_clear_pointer(&errors, g_ptr_array_unref);
}

void rl_fuzz_use_file(const char *path) {
    g_autoptr(RlJob) job = rl_job_new(1);
    g_autoptr(RlCapture) outline = rl_capture_load(path, RL_LOAD_OUTLINE, job, NULL);
    if (outline)
        rl_summary_free(rl_summary_peek(outline, NULL, NULL));
    g_autoptr(GError) error = NULL;
    g_autoptr(RlCapture) capture = rl_capture_load(path, RL_LOAD_FULL, job, &error);
    g_assert_true(capture ? !error : error && g_utf8_validate(error->message, -1, NULL));
    if (capture)
        rl_fuzz_use_capture(capture);
}
