#include "core/trace/rig.h"

#include "core/trace/kernels.h"
#include "core/trace/reference.h"

enum { COPIES = 32 };

Rig rig_new(RlCapture *capture, const char *hardware) {
    g_autoptr(GError) error = NULL;
    Rig rig = {.capture = capture,
               .scene = rl_scene_build(capture, rl_hardware_find(hardware), NULL, &error),
               .tracers = g_ptr_array_new_with_free_func((GDestroyNotify)rl_tracer_unref)};
    g_assert_no_error(error);
    g_ptr_array_add(rig.tracers, rl_tracer_new(rig.scene, RL_KERNEL_REFERENCE, NULL, &error));
    size_t count;
    const RlTunedKernel *kernels = rl_tuned_kernels(&count);
    for (size_t i = 0; i < count; i++) {
        RlTracer *tracer = rl_tracer_new_with_kernel(rig.scene, &kernels[i], NULL, &error);
        g_assert_cmpstr(rl_tracer_kernel_name(tracer), ==, kernels[i].name);
        g_ptr_array_add(rig.tracers, tracer);
    }
    g_assert_no_error(error);
    return rig;
}

Rig rig_of_instance(RlBlas *blas, RlInstance instance) {
    return rig_new(rl_test_capture(&blas, 1, &instance, 1), NULL);
}

void rig_clear(Rig *rig) {
    g_ptr_array_unref(rig->tracers);
    rl_scene_unref(rig->scene);
    rl_capture_unref(rig->capture);
}

static char *describe(const RlTraceResult *result) {
    const RlHit *hit = &result->hit;
    const RlCounters *c = &result->counters;
    return g_strdup_printf("found %d t %a u %a v %a ids %u/%u/%u front %d procedural %d loops %u "
                           "instances %u boxes %u/%u triangles %u/%u any-hit %u/%u shaders %u",
                           result->found, hit->t, hit->u, hit->v, hit->instance, hit->geometry,
                           hit->primitive, hit->front_face, hit->procedural, c->loops, c->instances,
                           c->box_hits, c->box_tests, c->triangle_hits, c->triangle_tests,
                           c->any_hit_rejections, c->any_hit_calls, c->intersection_calls);
}

void assert_same_results(const RlTraceResult *expected, const RlTraceResult *actual, size_t count,
                         const char *kernel) {
    for (size_t i = 0; i < count; i++)
        if (!rl_results_equal(&expected[i], &actual[i]))
            g_error("ray %zu differs on the %s kernel:\n%s\n%s", i, kernel, describe(&expected[i]),
                    describe(&actual[i]));
}

RlTraceResult *rig_trace_all(const Rig *rig, const RlRay *rays, size_t count) {
    RlTraceResult *expected = g_new(RlTraceResult, count);
    g_autofree RlTraceResult *actual = g_new(RlTraceResult, count);
    size_t slots = rig->capture->tlases[0]->instance_count;
    g_autofree RlInstanceCost *expected_costs = g_new0(RlInstanceCost, slots);
    RlTraceOptions options = rig->options;
    options.instance_costs = expected_costs;
    rl_trace_rays(rig->tracers->pdata[0], rig->target, rays, count, &options, expected);

    options.on_step = NULL;
    for (guint run = 2; run < 2 * rig->tracers->len; run++) {
        const RlTracer *tracer = rig->tracers->pdata[run / 2];
        g_autofree RlInstanceCost *costs = g_new0(RlInstanceCost, slots);
        options.instance_costs = run % 2 ? costs : NULL;
        memset(actual, 1, count * sizeof *actual);
        rl_trace_rays(tracer, rig->target, rays, count, &options, actual);
        assert_same_results(expected, actual, count, rl_tracer_kernel_name(tracer));
        if (options.instance_costs)
            g_assert_cmpmem(costs, slots * sizeof *costs, expected_costs, slots * sizeof *costs);
    }
    return expected;
}

RlTraceResult rig_trace(const Rig *rig, RlRay ray) {
    RlRay copies[COPIES];
    for (size_t i = 0; i < COPIES; i++)
        copies[i] = ray;
    g_free(rig_trace_all(rig, copies, COPIES));
    g_autofree RlTraceResult *result = rig_trace_all(rig, &ray, 1);
    return *result;
}
