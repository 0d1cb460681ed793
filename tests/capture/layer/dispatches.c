/* Dispatches: their sizes, markers, order and times, however they were recorded and submitted. */
#include "capture/layer/harness/record.h"
#include "capture/layer/harness/tracer.h"
#include "capture/writer/limits.h"

static void assert_dispatch(const RlCapture *capture, uint32_t index, const char *api,
                            const char *size, const char *marker) {
    g_assert_cmpuint(index, <, capture->dispatch_count);
    const RlDispatch *dispatch = &capture->dispatches[index];
    g_autofree char *found_marker = rl_dispatch_marker(dispatch);
    g_autofree char *found_size =
        g_strdup_printf("%ux%ux%u", dispatch->width, dispatch->height, dispatch->depth);
    g_assert_cmpstr(dispatch->api, ==, api);
    g_assert_cmpstr(found_size, ==, size);
    g_assert_cmpstr(found_marker, ==, marker);
}

static void trace_in_every_way(void) {
    Gpu *gpu = gpu_open();
    Structure scene = gpu_wall_scene(gpu, 3, "Scene");
    Tracer rays = tracer_new(gpu);
    Tracer plain = tracer_new_compute(gpu, "vertices.comp.spv");
    const VkTraceRaysIndirectCommand2KHR arguments = {rays.raygen.deviceAddress,
                                                      rays.raygen.size,
                                                      rays.miss.deviceAddress,
                                                      rays.miss.size,
                                                      rays.miss.stride,
                                                      rays.hit.deviceAddress,
                                                      rays.hit.size,
                                                      rays.hit.stride,
                                                      .width = 4,
                                                      .height = 2,
                                                      .depth = 5};
    Buffer sizes = gpu_device_buffer(gpu, 64);

    VkCommandBuffer commands = gpu_begin(gpu);
    vkCmdUpdateBuffer(commands, sizes.handle, 16, 36, (uint32_t[]){5, 6, 2, 2, 1, 3, 7, 0, 7});
    gpu_barrier(commands);
    tracer_cmd(&rays, commands, scene, 8, 4, 3);
    PFN_vkCmdTraceRaysIndirectKHR trace_indirect = VK(gpu, CmdTraceRaysIndirectKHR);
    trace_indirect(commands, &rays.raygen, &rays.miss, &rays.hit, &rays.callable,
                   sizes.address + 16);
    VkDeviceAddress all_indirect = gpu_buffer(gpu, &arguments, sizeof arguments).address;
    VK(gpu, CmdTraceRaysIndirect2KHR)(commands, all_indirect);
    tracer_cmd(&rays, commands, scene, 0, 4, 1); /* Those of size 0 are left out. */
    trace_indirect(commands, &rays.raygen, &rays.miss, &rays.hit, &rays.callable,
                   sizes.address + 40);
    tracer_cmd(&plain, commands, scene, 4, 4, 1);
    if (gpu->has_queries) {
        Tracer queries = tracer_new_compute(gpu, "query.comp.spv");
        tracer_cmd(&queries, commands, scene, 8, 4, 2);
        vkCmdDispatchIndirect(commands, sizes.handle, 28);
        vkCmdDispatchBase(commands, 0, 1, 0, 1, 1, 1);
        vkCmdDispatch(commands, 1, 1, 0);
        vkCmdDispatchIndirect(commands, sizes.handle, 40);
        vkCmdDispatchBase(commands, 1, 1, 1, 0, 1, 1);
    }
    gpu_run(gpu, commands);
    gpu_close(gpu);
}

static uint32_t count_ways(void) {
    return rl_driver_has(RAY_QUERIES) ? 6 : 3;
}

static void test_every_kind_has_its_size_and_rays(void) {
    g_auto(RlRecorded) run = rl_record(trace_in_every_way);
    static const struct {
        const char *api, *size;
        unsigned rays, hits; /* Three in each row that is wide enough. */
        uint32_t groups[3];
    } expected[] = {
        {"vkCmdTraceRaysKHR", "8x4x3", 96, 36},
        {"vkCmdTraceRaysIndirectKHR", "5x6x2", 60, 36},
        {"vkCmdTraceRaysIndirect2KHR", "4x2x5", 40, 30},
        {"vkCmdDispatch", "8x4x2", 64, 24, {2, 1, 2}},
        {"vkCmdDispatchIndirect", "8x4x3", 96, 36, {2, 1, 3}},
        {"vkCmdDispatchBase", "4x8x1", 16, 12, {1, 1, 1}},
    };
    g_assert_cmpuint(run.capture->dispatch_count, ==, count_ways());
    for (uint32_t i = 0; i < count_ways(); i++) {
        assert_dispatch(run.capture, i, expected[i].api, expected[i].size, "");
        rl_assert_rays(run.capture, i, 0, expected[i].rays, expected[i].hits);
        g_assert_cmpmem(run.capture->dispatches[i].groups, sizeof expected[i].groups,
                        expected[i].groups, sizeof expected[i].groups);
    }
    g_assert_cmpuint(run.capture->warnings->len, ==, 0);
}

static void trace_under_labels(void) {
    Gpu *gpu = gpu_open();
    Structure scene = gpu_wall_scene(gpu, 3, NULL);
    Tracer tracer = tracer_new(gpu);
    VkCommandBuffer secondary = gpu_begin_with(gpu, VK_COMMAND_BUFFER_LEVEL_SECONDARY, 0);
    gpu_begin_label(gpu, secondary, "Sun");
    tracer_cmd(&tracer, secondary, scene, 2, 1, 1);
    gpu_end_label(gpu, secondary);
    CHECK(vkEndCommandBuffer(secondary));

    const VkDebugUtilsLabelEXT frame = {VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, NULL, "Frame"};
    VK(gpu, QueueBeginDebugUtilsLabelEXT)(gpu->queues[0], &frame);
    VkCommandBuffer commands = gpu_begin(gpu);
    gpu_begin_label(gpu, commands, "Lighting");
    gpu_begin_label(gpu, commands, "Shadows");
    gpu_run(gpu, commands);
    commands = gpu_begin(gpu);
    tracer_cmd(&tracer, commands, scene, 1, 1, 1);
    vkCmdExecuteCommands(commands, 1, &secondary);
    gpu_end_label(gpu, commands);
    gpu_begin_label(gpu, commands, "Reflections");
    tracer_cmd(&tracer, commands, scene, 3, 1, 1);
    gpu_end_label(gpu, commands);
    gpu_end_label(gpu, commands);
    gpu_run(gpu, commands);
    VK(gpu, QueueEndDebugUtilsLabelEXT)(gpu->queues[0]);
    tracer_run(&tracer, scene);
    gpu_close(gpu);
}

static void test_labels_carry_across_command_buffers(void) {
    /* Mesa leaks the labels that a command buffer leaves open. */
    g_auto(RlRecorded) run = rl_record(trace_under_labels, "LSAN_OPTIONS=detect_leaks=0");
    assert_dispatch(run.capture, 0, "vkCmdTraceRaysKHR", "1x1x1", "Frame/Lighting/Shadows");
    assert_dispatch(run.capture, 1, "vkCmdTraceRaysKHR", "2x1x1", "Frame/Lighting/Shadows/Sun");
    assert_dispatch(run.capture, 2, "vkCmdTraceRaysKHR", "3x1x1", "Frame/Lighting/Reflections");
    assert_dispatch(run.capture, 3, "vkCmdTraceRaysKHR", "8x8x1", "");
}

static void trace_under_deep_labels(void) {
    enum { EXCESS = 3 };
    Gpu *gpu = gpu_open();
    Structure scene = gpu_wall_scene(gpu, 3, NULL);
    Tracer tracer = tracer_new(gpu);
    VkCommandBuffer commands = gpu_begin(gpu);
    gpu_begin_label(gpu, commands, "Frame");
    for (unsigned i = 1; i < RL_MAX_MARKER_DEPTH + EXCESS; i++)
        gpu_begin_label(gpu, commands, "Deep");
    gpu_end_label(gpu, commands);
    tracer_cmd(&tracer, commands, scene, 1, 1, 1);
    gpu_run(gpu, commands);
    commands = gpu_begin(gpu);
    for (unsigned i = 2; i < RL_MAX_MARKER_DEPTH + EXCESS; i++)
        gpu_end_label(gpu, commands);
    tracer_cmd(&tracer, commands, scene, 2, 1, 1);
    gpu_end_label(gpu, commands);
    gpu_run(gpu, commands);
    gpu_close(gpu);
}

static void test_labels_that_are_too_deep_end_no_others(void) {
    g_auto(RlRecorded) run = rl_record(trace_under_deep_labels, "LSAN_OPTIONS=detect_leaks=0");
    assert_dispatch(run.capture, 1, "vkCmdTraceRaysKHR", "2x1x1", "Frame");
    g_assert_cmpuint(g_strv_length(run.capture->dispatches[0].markers), ==, RL_MAX_MARKER_DEPTH);
}

static void test_without_rays_dispatches_have_times(void) {
    g_auto(RlRecorded) run = rl_record(trace_in_every_way, "RAYLENS_NO_RAYS=1");
    g_assert_cmpuint(run.capture->dispatch_count, ==, count_ways());
    assert_dispatch(run.capture, 1, "vkCmdTraceRaysIndirectKHR", "5x6x2", "");
    if (rl_driver_has(RAY_QUERIES))
        assert_dispatch(run.capture, 4, "vkCmdDispatchIndirect", "8x4x3", "");
    for (uint32_t i = 0; i < run.capture->dispatch_count; i++) {
        const RlRayTotals *ray_totals = rl_recorded_ray_totals(run.capture, i);
        g_assert_false(ray_totals->rays_known);
        rl_assert_contains(ray_totals->incomplete, "--no-rays");
        g_assert_cmpuint(run.capture->dispatches[i].gpu_time_ns, >, 0);
    }
    const RlSystemInfo *system = &run.capture->system;
    g_assert_cmpstr(system->gpu_name, ==, rl_driver_gpu_name());
    if (rl_driver_has(LAVAPIPE)) {
        rl_assert_contains(system->driver_version, "Mesa");
        g_assert_cmpuint(system->gpu_vendor_id, ==, VK_VENDOR_ID_MESA);
        g_assert_true(system->software);
    }
    rl_assert_contains(system->os_name, "Linux");
    g_assert_cmpstr(system->application, ==, "Layer test");
    g_assert_null(system->engine);
    g_assert_false(rl_capture_is_directx(run.capture));
    g_assert_cmpstr(system->api, ==, "Vulkan");
    g_assert_cmpuint(system->cpu_logical_cores, >=, g_get_num_processors());
    g_assert_cmpuint(system->system_memory_bytes, >, 1 << 28);
}

static void test_vkd3d_is_directx(void) {
    g_auto(RlRecorded) run = rl_record(trace_in_every_way, ENV_ENGINE "=vkd3d");
    g_assert_cmpstr(run.capture->system.engine, ==, "vkd3d");
    g_assert_true(rl_capture_is_directx(run.capture));
}

static void trace_too_much(void) {
    Gpu *gpu = gpu_open();
    Structure scene = gpu_wall_scene(gpu, 3, NULL);
    Tracer tracer = tracer_new(gpu);
    VkCommandBuffer commands = gpu_begin(gpu);
    tracer_cmd(&tracer, commands, scene, 8, 8, 1);
    tracer_cmd(&tracer, commands, scene, 8, 8, 512);
    gpu_run(gpu, commands);
    g_assert_cmpuint(tracer_count_hits(&tracer), ==, TRACER_LAUNCHES * 3 / 8);
    gpu_close(gpu);
}

static void test_a_full_ray_buffer_names_the_option(void) {
    g_auto(RlRecorded) run = rl_record(trace_too_much, "RAYLENS_RAY_BUFFER=1");
    rl_assert_rays(run.capture, 0, 0, 64, 24);
    rl_assert_contains(rl_recorded_ray_totals(run.capture, 1)->incomplete, "--ray-buffer");
    /* Logging would be in it. */
    g_assert_cmpuint(run.capture->dispatches[0].gpu_time_ns, ==, 0);
}

static void count_early_dispatches(void) {
    Gpu *gpu = gpu_open();
    Tracer tracer = tracer_new_compute(gpu, "query.comp.spv");
    tracer_run(&tracer, gpu_wall_scene(gpu, 3, NULL));
    g_print("%u", NEWER(gpu, MockEarlyDispatches, MOCK_EARLY_DISPATCHES)());
    gpu_close(gpu);
}

static void test_a_software_clock_starts_before_the_dispatch(void) {
    g_auto(RlRecorded) run = rl_record(count_early_dispatches, ON_MOCK, "RAYLENS_NO_RAYS=1");
    g_assert_cmpuint(run.capture->dispatches[0].gpu_time_ns, >, 0);
    g_assert_cmpstr(run.out, ==, "0");
}

enum { THREADS = 3, ROUNDS = 4 };

/* Each thread has a device, on which it traces as many columns as its number. */
static void *trace_on_own_device(void *number) {
    static GMutex loader_lock; /* Devices come and go one at a time. */
    static gint ready, done;
    g_mutex_lock(&loader_lock);
    Gpu *gpu = gpu_open();
    g_mutex_unlock(&loader_lock);
    /* NVIDIA's driver deadlocks if a device is created while another compiles a pipeline. */
    for (g_atomic_int_inc(&ready); g_atomic_int_get(&ready) < THREADS;)
        g_usleep(1000);
    Tracer tracer = tracer_new_preferring_queries(gpu);
    Structure scene = gpu_wall_scene(gpu, (float)GPOINTER_TO_UINT(number), NULL);
    for (int i = 0; i < ROUNDS; i++)
        tracer_run(&tracer, scene);
    for (g_atomic_int_inc(&done); g_atomic_int_get(&done) < THREADS;)
        g_usleep(1000);
    g_mutex_lock(&loader_lock);
    gpu_close(gpu);
    g_mutex_unlock(&loader_lock);
    return NULL;
}

static void trace_on_threads_then_again(void) {
    GThread *threads[THREADS];
    for (guint i = 0; i < THREADS; i++)
        threads[i] = g_thread_new(NULL, trace_on_own_device, GUINT_TO_POINTER(i + 1));
    for (guint i = 0; i < THREADS; i++)
        g_thread_join(threads[i]);
    Gpu *gpu = gpu_open();
    Tracer tracer = tracer_new(gpu);
    tracer_run(&tracer, gpu_wall_scene(gpu, 7, NULL));
    gpu_close(gpu);
}

static void test_threads_and_devices_share_one_capture(void) {
    g_auto(RlRecorded) run = rl_record(trace_on_threads_then_again);
    const RlCapture *capture = run.capture;
    g_assert_null(rl_load_recorded("capture-2.rlcap"));
    g_assert_cmpuint(capture->tlas_count, ==, THREADS + 1);
    g_assert_cmpuint(capture->dispatch_count, ==, THREADS * ROUNDS + 1);
    unsigned all_columns = 0;
    for (uint32_t i = 0; i < capture->dispatch_count; i++) {
        g_autoptr(GArray) rays = rl_recorded_rays(capture, i);
        uint32_t tlas = g_array_index(rays, RlRayRecord, 0).tlas;
        const RlBlas *wall = capture->blases[capture->tlases[tlas]->instances[0].blas];
        unsigned columns = (unsigned)wall->geometries[0].vertices[0];
        rl_assert_rays(capture, i, tlas, 64, columns * 8);
        all_columns += columns;
    }
    g_assert_cmpuint(all_columns, ==, (1 + 2 + 3) * ROUNDS + 7);
}

int main(int argc, char **argv) {
    rl_layer_test_init(&argc, &argv);
    rl_layer_test_add("/layer/dispatches/kinds", test_every_kind_has_its_size_and_rays);
    rl_layer_test_add("/layer/dispatches/labels", test_labels_carry_across_command_buffers);
    rl_layer_test_add("/layer/dispatches/deep-labels", test_labels_that_are_too_deep_end_no_others);
    rl_layer_test_add("/layer/dispatches/no-rays", test_without_rays_dispatches_have_times);
    rl_layer_test_add("/layer/dispatches/directx", test_vkd3d_is_directx);
    rl_layer_test_add("/layer/dispatches/full", test_a_full_ray_buffer_names_the_option);
    rl_layer_test_add("/layer/dispatches/devices", test_threads_and_devices_share_one_capture);
    rl_layer_test_add("/layer/dispatches/clock", test_a_software_clock_starts_before_the_dispatch,
                      LAVAPIPE);
    return g_test_run();
}
