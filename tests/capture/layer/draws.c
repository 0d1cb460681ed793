/* Ray queries in fragment shaders, whose rays are bounded by render passes. */
#include "capture/layer/harness/record.h"
#include "capture/layer/harness/tracer.h"

/* `pass` is null for dynamic rendering. */
static Tracer new_drawer(Gpu *gpu, VkRenderPass pass, uint32_t subpass) {
    Tracer drawer = tracer_new_layout(gpu, VK_PIPELINE_BIND_POINT_GRAPHICS);
    drawer.pass = pass;
    drawer.subpass = subpass;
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

/* `framebuffer` is null with dynamic rendering. */
static VkCommandBuffer draw_in_secondary(const Tracer *drawer, Structure tlas,
                                         VkFramebuffer framebuffer) {
    const VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                              drawer->gpu->pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY,
                                              1};
    VkCommandBuffer commands;
    CHECK(vkAllocateCommandBuffers(drawer->gpu->device, &info, &commands));
    const VkCommandBufferInheritanceRenderingInfo dynamic = {
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkCommandBufferInheritanceInfo inherited = {
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO, drawer->pass ? NULL : &dynamic,
        drawer->pass, drawer->subpass, framebuffer};
    const VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
                                            VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT,
                                            &inherited};
    CHECK(vkBeginCommandBuffer(commands, &begin));
    draw(drawer, commands, tlas);
    CHECK(vkEndCommandBuffer(commands));
    return commands;
}

static void draw_in_every_way(void) {
    Gpu *gpu = gpu_open();
    Structure narrow = gpu_wall_scene(gpu, 2, NULL), wide = gpu_wall_scene(gpu, 5, NULL);
    VkCommandBuffer commands[] = {gpu_begin_with(gpu, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 0),
                                  gpu_begin(gpu), gpu_begin(gpu)};
    /* The end of a suspended pass is recorded first, before there is a pipeline that traces. */
    begin_pass(commands[2], VK_RENDERING_RESUMING_BIT);
    vkCmdEndRendering(commands[2]);
    Tracer drawer = new_drawer(gpu, NULL, 0), tracer = tracer_new(gpu);

    gpu_begin_label(gpu, commands[0], "Forward");
    begin_pass(commands[0], 0);
    draw(&drawer, commands[0], narrow);
    draw(&drawer, commands[0], narrow);
    vkCmdEndRendering(commands[0]);
    gpu_end_label(gpu, commands[0]);

    begin_pass(commands[0], VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT);
    vkCmdExecuteCommands(commands[0], 1,
                         (VkCommandBuffer[]){draw_in_secondary(&drawer, wide, NULL)});
    vkCmdEndRendering(commands[0]);
    tracer_cmd(&tracer, commands[0], wide, 8, 1, 1);

    begin_pass(commands[0], VK_RENDERING_SUSPENDING_BIT);
    draw(&drawer, commands[0], narrow);
    vkCmdEndRendering(commands[0]);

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
    rl_assert_contains(rl_recorded_ray_totals(run.capture, 4)->incomplete,
                       "TLAS of 64 rays is not known");
}

/* Two subpasses without attachments, over 8 by 6 pixels. */
static VkRenderPassBeginInfo new_classic_pass(Gpu *gpu) {
    VkRenderPassBeginInfo begin = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderArea.extent = {8, 6}};
    const VkSubpassDescription subpasses[2] = {0};
    const VkRenderPassCreateInfo pass = {VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .subpassCount = 2, .pSubpasses = subpasses};
    CHECK(vkCreateRenderPass(gpu->device, &pass, NULL, &begin.renderPass));
    gpu_own(gpu, vkDestroyRenderPass, begin.renderPass);
    const VkFramebufferCreateInfo framebuffer = {VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                                 .renderPass = begin.renderPass, .width = 8,
                                                 .height = 6, .layers = 1};
    CHECK(vkCreateFramebuffer(gpu->device, &framebuffer, NULL, &begin.framebuffer));
    gpu_own(gpu, vkDestroyFramebuffer, begin.framebuffer);
    return begin;
}

static void draw_in_classic_passes(void) {
    Gpu *gpu = gpu_open();
    Structure narrow = gpu_wall_scene(gpu, 2, NULL), wide = gpu_wall_scene(gpu, 5, NULL);
    VkRenderPassBeginInfo pass = new_classic_pass(gpu);
    Tracer first = new_drawer(gpu, pass.renderPass, 0),
           second = new_drawer(gpu, pass.renderPass, 1);
    VkCommandBuffer commands = gpu_begin(gpu);
    vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
    draw(&first, commands, narrow);
    vkCmdNextSubpass(commands, VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
    VkCommandBuffer secondary = draw_in_secondary(&second, narrow, pass.framebuffer);
    vkCmdExecuteCommands(commands, 1, &secondary);
    vkCmdEndRenderPass(commands);

    /* The area of a device group takes the place of the pass's own. */
    pass.pNext =
        &(VkDeviceGroupRenderPassBeginInfo){VK_STRUCTURE_TYPE_DEVICE_GROUP_RENDER_PASS_BEGIN_INFO,
                                            NULL, 1, 1, &(VkRect2D){{0}, {8, 5}}};
    vkCmdBeginRenderPass2(commands, &pass,
                          &(VkSubpassBeginInfo){VK_STRUCTURE_TYPE_SUBPASS_BEGIN_INFO});
    vkCmdNextSubpass(commands, VK_SUBPASS_CONTENTS_INLINE);
    draw(&second, commands, wide);
    vkCmdEndRenderPass2(commands, &(VkSubpassEndInfo){VK_STRUCTURE_TYPE_SUBPASS_END_INFO});
    gpu_run(gpu, commands);
    gpu_close(gpu);
}

static void test_a_classic_pass_is_a_dispatch(void) {
    g_auto(RlRecorded) run = rl_record(draw_in_classic_passes);
    g_assert_cmpuint(run.capture->dispatch_count, ==, 2);
    g_assert_cmpuint(run.capture->dispatches[0].height, ==, 6);
    g_assert_cmpuint(run.capture->dispatches[1].height, ==, 5);
    rl_assert_rays(run.capture, 0, 0, 64, 16);
    rl_assert_rays(run.capture, 1, 1, 32, 20);
}

static void draw_from_a_byte_count(void) {
    enum { STRIDE = 4 };
    VkPhysicalDeviceTransformFeedbackFeaturesEXT features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT,
        .transformFeedback = true};
    Gpu *gpu = gpu_open_with(
        (GpuOptions){.extension = "VK_EXT_transform_feedback", .features = &features});
    Structure scene = gpu_wall_scene(gpu, 2, NULL);
    Tracer drawer = new_drawer(gpu, NULL, 0);
    Buffer bytes = gpu_buffer(gpu, &(uint32_t){3 * STRIDE}, sizeof(uint32_t));
    VkCommandBuffer commands = gpu_begin(gpu);
    begin_pass(commands, 0);
    tracer_bind(&drawer, commands, scene);
    VK(gpu, CmdDrawIndirectByteCountEXT)(commands, 1, 0, bytes.handle, 0, 0, STRIDE);
    vkCmdEndRendering(commands);
    gpu_run(gpu, commands);
    gpu_close(gpu);
}

static void test_a_draw_of_an_extension_is_seen(void) {
    g_auto(RlRecorded) run = rl_record(draw_from_a_byte_count);
    rl_assert_rays(run.capture, 0, 0, 32, 8);
    g_assert_cmpstr(run.capture->dispatches[0].api, ==, "vkCmdDrawIndirectByteCountEXT");
}

int main(int argc, char **argv) {
    rl_layer_test_init(&argc, &argv);
    rl_layer_test_add("/layer/draws/passes", test_each_pass_is_a_dispatch, RAY_QUERIES);
    rl_layer_test_add("/layer/draws/classic", test_a_classic_pass_is_a_dispatch, RAY_QUERIES);
    rl_layer_test_add("/layer/draws/byte-count", test_a_draw_of_an_extension_is_seen, RAY_QUERIES,
                      "VK_EXT_transform_feedback");
    return g_test_run();
}
