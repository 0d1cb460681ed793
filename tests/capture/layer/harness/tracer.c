#include "capture/layer/harness/tracer.h"

#include "support/files.h"

#include <string.h>

static bool has_queries(const uint32_t *words) {
    enum { HEADER_WORDS = 5, OP_CAPABILITY = 2 << 16 | 17, CAPABILITY_RAY_QUERY = 4472 };
    for (words += HEADER_WORDS; words[0] == OP_CAPABILITY; words += 2)
        if (words[1] == CAPABILITY_RAY_QUERY)
            return true;
    return false;
}

static void free_code(VkDevice device, void *code, const VkAllocationCallbacks *allocator) {
    g_free(code);
}

VkShaderModuleCreateInfo gpu_shader_code(Gpu *gpu, const char *path) {
    g_autofree char *folder = rl_test_build_path("tests/capture/layer");
    g_autofree char *file = g_build_filename(folder, path, NULL);
    char *code = NULL;
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO};
    g_assert_true(g_file_get_contents(file, &code, &info.codeSize, NULL));
    gpu_own(gpu, free_code, code);
    info.pCode = (const uint32_t *)code;
    /* Without validation a driver may take the shader, and then lose the device. */
    g_assert_true(gpu->has_queries || !has_queries(info.pCode));
    return info;
}

VkPipelineShaderStageCreateInfo gpu_stage(Gpu *gpu, VkShaderStageFlagBits stage, const char *path) {
    const VkShaderModuleCreateInfo info = gpu_shader_code(gpu, path);
    VkPipelineShaderStageCreateInfo made = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                            .stage = stage, .pName = "main"};
    CHECK(vkCreateShaderModule(gpu->device, &info, NULL, &made.module));
    gpu_own(gpu, vkDestroyShaderModule, made.module);
    return made;
}

Region gpu_shader_table(Gpu *gpu, VkPipeline pipeline, uint32_t first_group, uint32_t count) {
    enum { HANDLE_BYTES = 32, ALIGNMENT = 64 };
    size_t size = (size_t)count * HANDLE_BYTES;
    Buffer table = gpu_buffer(gpu, NULL, size + ALIGNMENT);
    size_t start = -table.address % ALIGNMENT;
    CHECK(VK(gpu, GetRayTracingShaderGroupHandlesKHR)(gpu->device, pipeline, first_group, count,
                                                      size, (char *)table.data + start));
    return (Region){table.address + start, HANDLE_BYTES, size};
}

void tracer_add_layout(Tracer *tracer, const VkDescriptorSetLayoutCreateInfo *set) {
    Gpu *gpu = tracer->gpu;
    CHECK(vkCreateDescriptorSetLayout(gpu->device, set, NULL, &tracer->set_layout));
    gpu_own(gpu, vkDestroyDescriptorSetLayout, tracer->set_layout);
    const VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                               .setLayoutCount = 1,
                                               .pSetLayouts = &tracer->set_layout};
    CHECK(vkCreatePipelineLayout(gpu->device, &layout, NULL, &tracer->layout));
    gpu_own(gpu, vkDestroyPipelineLayout, tracer->layout);
}

Tracer tracer_new_layout(Gpu *gpu, VkPipelineBindPoint point) {
    Tracer tracer = {gpu, .point = point};
    tracer.image = gpu_buffer(gpu, NULL, TRACER_LAUNCHES * sizeof(uint32_t));
    const VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, 1, VK_SHADER_STAGE_ALL},
        {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL}};
    const VkDescriptorSetLayoutCreateInfo set = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 2,
        .pBindings = bindings};
    tracer_add_layout(&tracer, &set);
    return tracer;
}

/* `result` is that of a call that was given `deferred`, which may be null. */
static void finish(Gpu *gpu, VkDeferredOperationKHR deferred, VkResult result) {
    if (!deferred) {
        CHECK(result);
        return;
    }
    g_assert_true(result == VK_OPERATION_DEFERRED_KHR || result == VK_OPERATION_NOT_DEFERRED_KHR);
    while (VK(gpu, DeferredOperationJoinKHR)(gpu->device, deferred) == VK_THREAD_IDLE_KHR)
        continue;
    CHECK(VK(gpu, GetDeferredOperationResultKHR)(gpu->device, deferred));
}

void tracer_add_pipeline_from(Tracer *tracer, VkPipelineShaderStageCreateInfo raygen) {
    Gpu *gpu = tracer->gpu;
    const VkPipelineShaderStageCreateInfo stages[] = {
        raygen, gpu_stage(gpu, VK_SHADER_STAGE_MISS_BIT_KHR, "trace.rmiss.spv"),
        gpu_stage(gpu, VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR, "trace.rchit.spv")};
    const VkStructureType type = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR;
    const uint32_t none = VK_SHADER_UNUSED_KHR;
    const VkRayTracingShaderGroupCreateInfoKHR groups[] = {
        {type, NULL, VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR, 0, none, none, none},
        {type, NULL, VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR, 1, none, none, none},
        {type, NULL, VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR, none, 2, none,
         none}};
    const VkRayTracingPipelineCreateInfoKHR info = {
        VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
        tracer->chain,
        tracer->flags,
        .stageCount = 3,
        .pStages = stages,
        .groupCount = 3,
        .pGroups = groups,
        .maxPipelineRayRecursionDepth = 1,
        .layout = tracer->layout};
    PFN_vkCreateRayTracingPipelinesKHR create = VK(gpu, CreateRayTracingPipelinesKHR);
    finish(gpu, tracer->deferred,
           create(gpu->device, tracer->deferred, NULL, 1, &info, NULL, &tracer->pipeline));
    gpu_own(gpu, vkDestroyPipeline, tracer->pipeline);
    tracer->raygen = gpu_shader_table(gpu, tracer->pipeline, 0, 1);
    tracer->miss = gpu_shader_table(gpu, tracer->pipeline, 1, 1);
    tracer->hit = gpu_shader_table(gpu, tracer->pipeline, 2, 1);
}

void tracer_add_pipeline(Tracer *tracer, const char *raygen) {
    tracer_add_pipeline_from(tracer,
                             gpu_stage(tracer->gpu, VK_SHADER_STAGE_RAYGEN_BIT_KHR, raygen));
}

Tracer tracer_new(Gpu *gpu) {
    Tracer tracer = tracer_new_layout(gpu, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR);
    tracer_add_pipeline(&tracer, "trace.rgen.spv");
    return tracer;
}

void tracer_add_compute_pipeline(Tracer *tracer, VkPipelineShaderStageCreateInfo stage) {
    const VkComputePipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, tracer->chain,
        tracer->flags | VK_PIPELINE_CREATE_DISPATCH_BASE_BIT, stage, tracer->layout};
    CHECK(vkCreateComputePipelines(tracer->gpu->device, NULL, 1, &info, NULL, &tracer->pipeline));
    gpu_own(tracer->gpu, vkDestroyPipeline, tracer->pipeline);
}

Tracer tracer_new_compute(Gpu *gpu, const char *shader) {
    Tracer tracer = tracer_new_layout(gpu, VK_PIPELINE_BIND_POINT_COMPUTE);
    tracer_add_compute_pipeline(&tracer, gpu_stage(gpu, VK_SHADER_STAGE_COMPUTE_BIT, shader));
    return tracer;
}

Tracer tracer_new_preferring_queries(Gpu *gpu) {
    return gpu->has_queries ? tracer_new_compute(gpu, "query.comp.spv") : tracer_new(gpu);
}

void tracer_add_graphics_pipeline(Tracer *tracer, const char *fragment, VkExtent2D size,
                                  VkFormat depth_format,
                                  const VkPipelineDepthStencilStateCreateInfo *depth) {
    Gpu *gpu = tracer->gpu;
    const VkPipelineShaderStageCreateInfo stages[] = {
        gpu_stage(gpu, VK_SHADER_STAGE_VERTEX_BIT, "cover.vert.spv"),
        gpu_stage(gpu, VK_SHADER_STAGE_FRAGMENT_BIT, fragment)};
    const VkGraphicsPipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        &(VkPipelineRenderingCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                         .depthAttachmentFormat = depth_format},
        .flags = tracer->flags,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState =
            &(VkPipelineVertexInputStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO},
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, NULL, 0, 1,
                &(VkViewport){0, 0, (float)size.width, (float)size.height, 0, 1}, 1,
                &(VkRect2D){{0, 0}, size}},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .pDepthStencilState = depth,
        .layout = tracer->layout,
        .renderPass = tracer->pass,
        .subpass = tracer->subpass};
    CHECK(vkCreateGraphicsPipelines(gpu->device, NULL, 1, &info, NULL, &tracer->pipeline));
    gpu_own(gpu, vkDestroyPipeline, tracer->pipeline);
}

static VkDescriptorSet allocate_set(const Tracer *tracer) {
    Gpu *gpu = tracer->gpu;
    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, 1},
                                          {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1}};
    const VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1, .poolSizeCount = 2, .pPoolSizes = sizes};
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorSetCount = 1,
                                        .pSetLayouts = &tracer->set_layout};
    CHECK(vkCreateDescriptorPool(gpu->device, &pool, NULL, &info.descriptorPool));
    gpu_own(gpu, vkDestroyDescriptorPool, info.descriptorPool);
    VkDescriptorSet set;
    CHECK(vkAllocateDescriptorSets(gpu->device, &info, &set));
    return set;
}

VkDescriptorSet tracer_new_set(const Tracer *tracer, Structure tlas) {
    VkDescriptorSet set = allocate_set(tracer);
    const VkWriteDescriptorSetAccelerationStructureKHR structure = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, NULL, 1, &tlas.handle};
    const VkWriteDescriptorSet writes[] = {
        {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, &structure, set, 0, 0, 1,
         VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR},
        {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, NULL, set, 1, 0, 1,
         VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
         .pBufferInfo = &(VkDescriptorBufferInfo){tracer->image.handle, 0, VK_WHOLE_SIZE}}};
    vkUpdateDescriptorSets(tracer->gpu->device, 2, writes, 0, NULL);
    return set;
}

void tracer_bind(const Tracer *tracer, VkCommandBuffer commands, Structure tlas) {
    VkDescriptorSet set = tracer_new_set(tracer, tlas);
    vkCmdBindPipeline(commands, tracer->point, tracer->pipeline);
    vkCmdBindDescriptorSets(commands, tracer->point, tracer->layout, 0, 1, &set, 0, NULL);
}

void tracer_dispatch(const Tracer *tracer, VkCommandBuffer commands, uint32_t width,
                     uint32_t height, uint32_t depth) {
    PFN_vkCmdTraceRaysKHR trace = VK(tracer->gpu, CmdTraceRaysKHR);
    if (tracer->point == VK_PIPELINE_BIND_POINT_COMPUTE)
        vkCmdDispatch(commands, width / TRACER_GROUP_SIDE, height / TRACER_GROUP_SIDE, depth);
    else
        trace(commands, &tracer->raygen, &tracer->miss, &tracer->hit, &tracer->callable, width,
              height, depth);
}

void tracer_cmd(const Tracer *tracer, VkCommandBuffer commands, Structure tlas, uint32_t width,
                uint32_t height, uint32_t depth) {
    tracer_bind(tracer, commands, tlas);
    tracer_dispatch(tracer, commands, width, height, depth);
    gpu_barrier(commands);
}

unsigned tracer_count_hits(const Tracer *tracer) {
    unsigned hits = 0;
    for (size_t i = 0; i < TRACER_LAUNCHES; i++)
        hits += ((const uint32_t *)tracer->image.data)[i] == 2;
    return hits;
}

unsigned tracer_run(const Tracer *tracer, Structure tlas) {
    memset(tracer->image.data, 0, tracer->image.size);
    VkCommandBuffer commands = gpu_begin(tracer->gpu);
    tracer_cmd(tracer, commands, tlas, 8, 8, 1);
    gpu_run(tracer->gpu, commands);
    return tracer_count_hits(tracer);
}
