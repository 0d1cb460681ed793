/* Dispatches: their sizes, markers, order and times, however they were recorded and submitted. */
#include "layer/harness/record.h"
#include "layer/harness/tracer.h"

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
    Tracer rays = tracer_new(gpu), queries = tracer_new_compute(gpu, "query.comp.spv");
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
    vkCmdUpdateBuffer(commands, sizes.handle, 16, 24, (uint32_t[]){5, 6, 2, 2, 1, 3});
    gpu_barrier(commands);
    tracer_cmd(&rays, commands, scene, 8, 4, 3);
    PFN_vkCmdTraceRaysIndirectKHR trace_indirect = VK(gpu, CmdTraceRaysIndirectKHR);
    trace_indirect(commands, &rays.raygen, &rays.miss, &rays.hit, &rays.callable,
                   sizes.address + 16);
    VkDeviceAddress all_indirect = gpu_buffer(gpu, &arguments, sizeof arguments).address;
    VK(gpu, CmdTraceRaysIndirect2KHR)(commands, all_indirect);
    tracer_cmd(&rays, commands, scene, 0, 4, 1);
    tracer_cmd(&plain, commands, scene, 4, 4, 1);
    tracer_cmd(&queries, commands, scene, 8, 4, 2);
    vkCmdDispatchIndirect(commands, sizes.handle, 28);
    vkCmdDispatchBase(commands, 0, 1, 0, 1, 1, 1);
    gpu_run(gpu, commands);
    gpu_close(gpu);
}

static void test_every_kind_has_its_size_and_rays(void) {
    g_auto(RlRecorded) run = rl_record(trace_in_every_way);
    static const struct {
        const char *api, *size;
        unsigned rays, hits; /* Three in each row that is wide enough. */
    } expected[] = {
        {"vkCmdTraceRaysKHR", "8x4x3", 96, 36},
        {"vkCmdTraceRaysIndirectKHR", "5x6x2", 60, 36},
        {"vkCmdTraceRaysIndirect2KHR", "4x2x5", 40, 30},
        {"vkCmdTraceRaysKHR", "0x4x1", 0, 0},
        {"vkCmdDispatch", "8x4x2", 64, 24},
        {"vkCmdDispatchIndirect", "8x4x3", 96, 36},
        {"vkCmdDispatchBase", "4x8x1", 16, 12},
    };
    g_assert_cmpuint(run.capture->dispatch_count, ==, G_N_ELEMENTS(expected));
    for (uint32_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        assert_dispatch(run.capture, i, expected[i].api, expected[i].size, "");
        rl_assert_rays(run.capture, i, 0, expected[i].rays, expected[i].hits);
    }
    g_assert_cmpuint(run.capture->warnings->len, ==, 0);
}

int main(int argc, char **argv) {
    rl_layer_test_init(&argc, &argv);
    rl_layer_test_add("/layer/dispatches/kinds", test_every_kind_has_its_size_and_rays);
    return g_test_run();
}
