/* Triggers wait for work that traces a ray, and not only runs a shader that could. */
#include "capture/layer/harness/record.h"
#include "capture/layer/harness/tracer.h"

#include <raylens/trigger.h>
#include <string.h>

#define ENV_SCRIPT "RL_TEST_SCRIPT"

typedef struct {
    Gpu *gpu;
    Structure scene;
    Tracer queries, pipeline, refused;
    VkSemaphore timeline;
    uint64_t blocked;
} Program;

/* It is still in flight when the next step comes. */
static void submit_step(Program *program, char step, uint32_t width) {
    Gpu *gpu = program->gpu;
    char kind = g_ascii_tolower(step);
    Tracer *tracer = kind == 'p' ? &program->pipeline : &program->queries;
    VkCommandBuffer commands = gpu_begin(gpu);
    if (kind == 'x') {
        program->refused = tracer_new_compute(gpu, "rays/refused.comp.spv");
        tracer = &program->refused;
    }
    if (kind == '0') {
        tracer_bind(tracer, commands, program->scene);
        vkCmdDispatchIndirect(commands, gpu_buffer(gpu, NULL, 12).handle, 0);
    } else {
        tracer_cmd(tracer, commands, program->scene, width, kind == 'p' ? 1024 : 4,
                   g_ascii_isupper(step) ? 2 : 1);
    }
    CHECK(vkEndCommandBuffer(commands));
    gpu_submit_between(gpu->queues[0], commands, program->timeline,
                       kind == 'b' ? ++program->blocked : 0, 0);
}

/* Runs a script, whose step N is a dispatch of width 4 N. Capitals trace one row of rays.
 *
 *     q  a ray query     p  a pipeline     b  a query that waits for the next s     0  size 0
 *     x  a shader that cannot be rewritten     |  a present     ?  a request */
static void run_on_device(const char *script) {
    Gpu *gpu = gpu_open();
    Program program = {gpu, gpu_wall_scene(gpu, 1, NULL), tracer_new_compute(gpu, "idle.comp.spv"),
                       tracer_new_layout(gpu, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR),
                       .timeline = gpu_timeline(gpu)};
    if (strpbrk(script, "pP"))
        tracer_add_pipeline(&program.pipeline, "idle.rgen.spv");
    for (uint32_t width = 0; *script; script++) {
        const VkSemaphoreSignalInfo signal = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL,
                                              program.timeline, program.blocked};
        if (*script == '|')
            gpu_present(gpu);
        else if (*script == '?')
            rl_trigger(vkGetDeviceProcAddr, gpu->device, RL_CAPTURE_NEXT);
        else if (*script == 's')
            CHECK(vkSignalSemaphore(gpu->device, &signal));
        else
            submit_step(&program, *script, width += TRACER_GROUP_SIDE);
    }
    gpu_close(gpu);
}

/* A comma starts a new device. */
static void run_script(void) {
    g_auto(GStrv) scripts = g_strsplit(g_getenv(ENV_SCRIPT), ",", -1);
    for (char **script = scripts; *script; script++)
        run_on_device(*script);
}

typedef struct {
    const char *script, *variable;
    const char *expected; /* For each dispatch, its step and its rays; NULL for no capture. */
} Case;

static char *describe(const RlCapture *capture) {
    GString *text = capture ? g_string_new(NULL) : NULL;
    for (uint32_t i = 0; capture && i < capture->dispatch_count; i++) {
        const RlRayTotals *ray_totals = rl_recorded_ray_totals(capture, i);
        if (!ray_totals->rays_known) {
            g_string_append(text, i ? " ?" : "?");
            continue;
        }
        g_autoptr(GArray) rays = rl_recorded_rays(capture, i);
        g_assert_null(ray_totals->incomplete);
        g_string_append_printf(text, "%s%u:%u", i ? " " : "",
                               capture->dispatches[i].width / TRACER_GROUP_SIDE, rays->len);
    }
    return text ? g_string_free(text, false) : NULL;
}

static RlRecorded run_case(Case given) {
    g_autofree char *script = g_strconcat(ENV_SCRIPT "=", given.script, NULL);
    g_test_message("%s", script);
    RlRecorded run = rl_record(run_script, script, "RAYLENS_RAY_BUFFER=1", given.variable);
    g_autofree char *found = describe(run.capture);
    g_assert_cmpstr(found, ==, given.expected);
    g_assert_null(rl_load_recorded("capture-2.rlcap"));
    return run;
}

static void assert_cases(const Case *cases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        g_auto(RlRecorded) run = run_case(cases[i]);
        g_assert_null(strstr(run.err, "warning"));
    }
}

static void test_the_first_frame_with_rays(void) {
    const Case cases[] = {
        {"q|q|qQ|Q|", NULL, "3:0 4:16"},
        /* The launches of the frames before it would overflow the ray buffer. */
        {"p|p|p|p|p|p|P|P|", NULL, "7:28"},
        {"q|0|Q", NULL, "3:12"},
    };
    assert_cases(cases, G_N_ELEMENTS(cases));
}

static void test_the_last_frame_with_rays(void) {
    const Case cases[] = {
        {"Q|q|Q|q|0|q", "RAYLENS_TRIGGER=exit", "3:12"},
        {"Q|q|Q", "RAYLENS_TRIGGER=exit", "3:12"},
        {"q|Q|,q|q", "RAYLENS_TRIGGER=exit", "2:8"},
    };
    assert_cases(cases, G_N_ELEMENTS(cases));
}

static void test_a_request_waits(void) {
    const Case cases[] = {
        {"Q|?q|q|qQ|Q|", "RAYLENS_TRIGGER=request", "4:0 5:20"},
        {"Q?qqQQ", "RAYLENS_TRIGGER=request", "4:16"},
    };
    assert_cases(cases, G_N_ELEMENTS(cases));
    g_auto(RlRecorded) run = run_case((Case){"Q|?q|q|", "RAYLENS_TRIGGER=request", NULL});
    rl_assert_contains(run.err, "ended before it traced rays on a request");
}

static void test_unknown_rays_count(void) {
    const Case cases[] = {
        {"q|qx|Q|", NULL, "2:0 ?"},
        {"0|qq|Q|", "RAYLENS_NO_RAYS=1", "? ?"},
    };
    assert_cases(cases, G_N_ELEMENTS(cases));
}

static void test_no_rays_at_all_is_a_warning(void) {
    const Case cases[] = {
        {"q|q|", NULL, "2:0"},
        {"q|q|", "RAYLENS_TRIGGER=exit", "2:0"},
        {"qq", NULL, "1:0 2:0"},
        {"q|Q|", "RAYLENS_TRIGGER=frame:1", "1:0"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(RlRecorded) run = run_case(cases[i]);
        rl_assert_contains(run.err, "The captured dispatches traced no rays.");
    }
}

static void test_blocked_work_is_not_waited_for(void) {
    assert_cases(&(Case){"?bQsQ", "RAYLENS_TRIGGER=request", "3:12"}, 1);
}

int main(int argc, char **argv) {
    rl_layer_test_init(&argc, &argv);
    rl_layer_test_add("/layer/waiting/first", test_the_first_frame_with_rays, RAY_QUERIES,
                      PRESENTING);
    rl_layer_test_add("/layer/waiting/last", test_the_last_frame_with_rays, RAY_QUERIES,
                      PRESENTING);
    rl_layer_test_add("/layer/waiting/request", test_a_request_waits, RAY_QUERIES, PRESENTING);
    rl_layer_test_add("/layer/waiting/unknown", test_unknown_rays_count, RAY_QUERIES, PRESENTING);
    rl_layer_test_add("/layer/waiting/never", test_no_rays_at_all_is_a_warning, RAY_QUERIES,
                      PRESENTING);
    rl_layer_test_add("/layer/waiting/blocked", test_blocked_work_is_not_waited_for, RAY_QUERIES);
    return g_test_run();
}
