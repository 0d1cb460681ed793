/* Ray queries in a fragment shader, behind a depth test. */
#include "capture/layer/rays/columns.h"

static const VkFormat depth_format = VK_FORMAT_D16_UNORM;
static const VkRect2D area = {{0, 0}, {COLUMNS, COLUMNS}};

static VkImageView create_depth(Gpu *gpu, VkCommandBuffer commands) {
    const VkImageCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                    .imageType = VK_IMAGE_TYPE_2D,
                                    depth_format,
                                    {COLUMNS, COLUMNS, 1},
                                    .mipLevels = 1,
                                    .arrayLayers = 1,
                                    VK_SAMPLE_COUNT_1_BIT,
                                    .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT};
    VkImage image;
    CHECK(vkCreateImage(gpu->device, &info, NULL, &image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu->device, image, &needs);
    const VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL,
                                             needs.size,
                                             (uint32_t)g_bit_nth_lsf(needs.memoryTypeBits, -1)};
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(gpu->device, &allocation, NULL, &memory));
    CHECK(vkBindImageMemory(gpu->device, image, memory, 0));
    gpu_own(gpu, vkFreeMemory, memory);
    gpu_own(gpu, vkDestroyImage, image);

    const VkImageSubresourceRange whole = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1};
    const VkImageMemoryBarrier barrier = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .newLayout = VK_IMAGE_LAYOUT_GENERAL, .image = image,
                                          whole};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    const VkImageViewCreateInfo view_info = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                             .image = image, VK_IMAGE_VIEW_TYPE_2D, depth_format,
                                             .subresourceRange = whole};
    VkImageView view;
    CHECK(vkCreateImageView(gpu->device, &view_info, NULL, &view));
    gpu_own(gpu, vkDestroyImageView, view);
    return view;
}

/* It covers three of the four columns, so the fourth has helper invocations. */
static Tracer create_drawer(Gpu *gpu) {
    Tracer drawer = tracer_new_layout(gpu, VK_PIPELINE_BIND_POINT_GRAPHICS);
    const VkPipelineDepthStencilStateCreateInfo depth = {
        VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO, .depthTestEnable = true,
        .depthWriteEnable = true, VK_COMPARE_OP_LESS};
    tracer_add_graphics_pipeline(&drawer, "rays/forward.frag.spv", (VkExtent2D){3, COLUMNS},
                                 depth_format, &depth);
    return drawer;
}

static void draw_twice_at_one_depth(void) {
    Gpu *gpu = gpu_open();
    Structure scene = columns_scene(gpu);
    Tracer drawer = create_drawer(gpu);
    VkCommandBuffer commands = gpu_begin(gpu);
    const VkRenderingAttachmentInfo depth = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                             NULL,
                                             create_depth(gpu, commands),
                                             VK_IMAGE_LAYOUT_GENERAL,
                                             .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                             .clearValue.depthStencil.depth = 1};
    vkCmdBeginRendering(commands,
                        &(VkRenderingInfo){VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea = area, 1,
                                           .pDepthAttachment = &depth});
    tracer_bind(&drawer, commands, scene);
    vkCmdDraw(commands, 3, 2, 0, 0);
    vkCmdEndRendering(commands);
    gpu_run(gpu, commands);
    gpu_close(gpu);
}

static void test_hidden_fragments_and_helpers_log_nothing(void) {
    g_auto(RlRecorded) run = rl_record(draw_twice_at_one_depth);
    g_autoptr(RlRayBlock) rays = replayed_rays(run.capture, 0);
    g_autofree char *results = columns_results(rays, 0);
    g_assert_cmpstr(results, ==, "Hmm- Hmm- Hmm- Hmm- ");
    g_assert_cmpuint(rays->ray_count, ==, 12);
}

void add_fragment_tests(void) {
    rl_layer_test_add("/rays/fragments", test_hidden_fragments_and_helpers_log_nothing,
                      RAY_QUERIES);
}
