/* Ray queries in fragment shaders, whose rays are bounded by render passes. */
#include "layer/harness/record.h"
#include "layer/harness/tracer.h"

static Tracer new_drawer(Gpu *gpu) {
    Tracer drawer = tracer_new_layout(gpu, VK_PIPELINE_BIND_POINT_GRAPHICS);
    tracer_add_graphics_pipeline(&drawer, "query.frag.spv", (VkExtent2D){8, 4}, VK_FORMAT_UNDEFINED,
                                 NULL);
    return drawer;
}

static void begin_pass(VkCommandBuffer commands, VkRenderingFlags flags) {
    const VkRenderingInfo info = {
        VK_STRUCTURE_TYPE_RENDERING_INFO, NULL, flags, {{0, 0}, {8, 6}}, 1};
    vkCmdBeginRendering(commands, &info);
}

static void draw(const Tracer *drawer, VkCommandBuffer commands, Structure tlas) {
    tracer_bind(drawer, commands, tlas);
    vkCmdDraw(commands, 3, 1, 0, 0);
}

static VkCommandBuffer draw_in_secondary(const Tracer *drawer, Structure tlas) {
    const VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                              drawer->gpu->pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY,
                                              1};
    VkCommandBuffer commands;
    CHECK(vkAllocateCommandBuffers(drawer->gpu->device, &info, &commands));
    const VkCommandBufferInheritanceRenderingInfo pass = {
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkCommandBufferBeginInfo begin = {
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
        VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT,
        &(VkCommandBufferInheritanceInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO,
                                          &pass}};
    CHECK(vkBeginCommandBuffer(commands, &begin));
    draw(drawer, commands, tlas);
    CHECK(vkEndCommandBuffer(commands));
    return commands;
}

static void draw_in_every_way(void) {
    Gpu *gpu = gpu_open();
    Structure narrow = gpu_wall_scene(gpu, 2, NULL), wide = gpu_wall_scene(gpu, 5, NULL);
    Tracer drawer = new_drawer(gpu), tracer = tracer_new(gpu);
    VkCommandBuffer commands[] = {gpu_begin_with(gpu, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 0),
                                  gpu_begin(gpu), gpu_begin(gpu)};
    gpu_begin_label(gpu, commands[0], "Forward");
    begin_pass(commands[0], 0);
    draw(&drawer, commands[0], narrow);
    draw(&drawer, commands[0], narrow);
    vkCmdEndRendering(commands[0]);
    gpu_end_label(gpu, commands[0]);

    begin_pass(commands[0], VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT);
    vkCmdExecuteCommands(commands[0], 1, (VkCommandBuffer[]){draw_in_secondary(&drawer, wide)});
    vkCmdEndRendering(commands[0]);
    tracer_cmd(&tracer, commands[0], wide, 8, 1, 1);

    begin_pass(commands[0], VK_RENDERING_SUSPENDING_BIT);
    draw(&drawer, commands[0], narrow);
    vkCmdEndRendering(commands[0]);
    begin_pass(commands[2], VK_RENDERING_RESUMING_BIT);
    vkCmdEndRendering(commands[2]);

    begin_pass(commands[2], 0);
    draw(&drawer, commands[2], narrow);
    draw(&drawer, commands[2], wide);
    vkCmdEndRendering(commands[2]);
    for (size_t i = 0; i < 3; i++)
        CHECK(vkEndCommandBuffer(commands[i]));
    const VkSubmitInfo batch = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 3,
                                .pCommandBuffers = commands};
    CHECK(vkQueueSubmit(gpu->queues[0], 1, &batch, VK_NULL_HANDLE));
    gpu_close(gpu);
}

static void test_each_pass_is_a_dispatch(void) {
    g_auto(RlRecorded) run = rl_record(draw_in_every_way);
    g_assert_cmpuint(run.capture->dispatch_count, ==, 5);
    const RlDispatch *first = &run.capture->dispatches[0], *second = first + 1;
    g_assert_cmpstr(first->api, ==, "vkCmdDraw");
    g_assert_cmpstr(first->markers[0], ==, "Forward");
    g_assert_true(first->width == 8 && first->height == 6);
    g_assert_true(second->width == 8 && second->height == 6);
    rl_assert_rays(run.capture, 0, 0, 64, 16);
    rl_assert_rays(run.capture, 1, 1, 32, 20);
    rl_assert_rays(run.capture, 2, 1, 8, 5);
    rl_assert_rays(run.capture, 3, 0, 32, 8);
    /* The log does not say which of a pass's draws a ray is from, so its TLAS is not guessed. */
    rl_assert_contains(rl_recorded_census(run.capture, 4)->incomplete,
                       "TLAS of 64 rays is not known");
}

int main(int argc, char **argv) {
    rl_layer_test_init(&argc, &argv);
    rl_layer_test_add("/layer/draws/passes", test_each_pass_is_a_dispatch);
    return g_test_run();
}
