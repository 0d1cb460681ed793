/* Pipelines and sets that are displaced by what the layer does not follow. */
#include "layer/harness/record.h"
#include "layer/harness/tracer.h"
#include "layer/newer.h"

#define TYPE_SHADER_OBJECT_FEATURES ((VkStructureType)1000482000)
#define TYPE_SHADER_CREATE_INFO ((VkStructureType)1000482002)
#define TYPE_MAINTENANCE_6_FEATURES ((VkStructureType)1000545000)
#define TYPE_BUFFER_OFFSETS_INFO ((VkStructureType)1000545007)

typedef void (*DestroyShader)(VkDevice, uint64_t, const void *);

static uint64_t new_shader_object(const Tracer *tracer) {
    const VkShaderModuleCreateInfo code = gpu_shader_code(tracer->gpu, "query.comp.spv");
    const RlShaderInfo info = {TYPE_SHADER_CREATE_INFO,
                               .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                               .codeType = RL_SHADER_CODE_SPIRV,
                               .codeSize = code.codeSize,
                               .pCode = code.pCode,
                               .pName = "main",
                               .setLayoutCount = 1,
                               .pSetLayouts = &tracer->set_layout};
    uint64_t shader = 0;
    RlCreateShaders create = NEWER(tracer->gpu, RlCreateShaders, "vkCreateShadersEXT");
    CHECK(create(tracer->gpu->device, 1, &info, NULL, &shader));
    return shader;
}

static void dispatch_a_shader_object(void) {
    Gpu *gpu = gpu_open_with(
        (GpuOptions){.extension = "VK_EXT_shader_object",
                     .features = &(Feature){TYPE_SHADER_OBJECT_FEATURES, NULL, true}});
    Structure scene = gpu_wall_scene(gpu, 3, NULL);
    Tracer tracer = tracer_new_compute(gpu, "query.comp.spv");
    uint64_t shader = new_shader_object(&tracer);
    RlBindShaders bind = NEWER(gpu, RlBindShaders, "vkCmdBindShadersEXT");
    VkCommandBuffer commands = gpu_begin(gpu);
    tracer_cmd(&tracer, commands, scene, 8, 4, 1);
    bind(commands, 1, &(VkShaderStageFlagBits){VK_SHADER_STAGE_COMPUTE_BIT}, &shader);
    vkCmdDispatch(commands, 2, 2, 2);
    gpu_barrier(commands);
    tracer_cmd(&tracer, commands, scene, 8, 8, 1);
    gpu_run(gpu, commands);
    g_assert_cmpuint(tracer_count_hits(&tracer), ==, 48); /* Only the object has two slices. */
    NEWER(gpu, DestroyShader, "vkDestroyShaderEXT")(gpu->device, shader, NULL);
    gpu_close(gpu);
}

static void test_a_shader_object_is_not_the_last_pipeline(void) {
    g_auto(RlRecorded) run = rl_record(dispatch_a_shader_object, UNVALIDATED);
    g_assert_cmpuint(run.capture->dispatch_count, ==, 2);
    rl_assert_rays(run.capture, 0, 0, 32, 12);
    rl_assert_rays(run.capture, 1, 0, 64, 24);
    rl_assert_contains(run.err, "uses VK_EXT_shader_object, which Raylens does not record");
}

static Tracer new_buffer_tracer(Gpu *gpu) {
    Tracer tracer = {gpu, .point = VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR,
                     .flags = VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT,
                     .image = gpu_buffer(gpu, NULL, TRACER_LAUNCHES * sizeof(uint32_t))};
    const VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, 1, VK_SHADER_STAGE_RAYGEN_BIT_KHR},
        {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_RAYGEN_BIT_KHR}};
    const VkDescriptorSetLayoutCreateInfo set = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL,
        VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT, 2, bindings};
    CHECK(vkCreateDescriptorSetLayout(gpu->device, &set, NULL, &tracer.set_layout));
    gpu_own(gpu, vkDestroyDescriptorSetLayout, tracer.set_layout);
    const VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL,
                                               0, 1, &tracer.set_layout};
    CHECK(vkCreatePipelineLayout(gpu->device, &layout, NULL, &tracer.layout));
    gpu_own(gpu, vkDestroyPipelineLayout, tracer.layout);
    tracer_add_pipeline(&tracer, "trace.rgen.spv");
    return tracer;
}

static Buffer new_descriptor_buffer(const Tracer *tracer, Structure tlas) {
    Gpu *gpu = tracer->gpu;
    VkPhysicalDeviceDescriptorBufferPropertiesEXT sizes = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_PROPERTIES_EXT};
    vkGetPhysicalDeviceProperties2(
        gpu->physical,
        &(VkPhysicalDeviceProperties2){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &sizes});
    const VkDescriptorAddressInfoEXT image = {VK_STRUCTURE_TYPE_DESCRIPTOR_ADDRESS_INFO_EXT, NULL,
                                              tracer->image.address, tracer->image.size};
    const VkDescriptorGetInfoEXT infos[] = {{VK_STRUCTURE_TYPE_DESCRIPTOR_GET_INFO_EXT,
                                             NULL,
                                             VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR,
                                             {.accelerationStructure = tlas.address}},
                                            {VK_STRUCTURE_TYPE_DESCRIPTOR_GET_INFO_EXT,
                                             NULL,
                                             VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                             {.pStorageBuffer = &image}}};
    const size_t bytes[] = {sizes.accelerationStructureDescriptorSize,
                            sizes.storageBufferDescriptorSize};
    Buffer buffer =
        gpu_buffer_for(gpu, VK_BUFFER_USAGE_RESOURCE_DESCRIPTOR_BUFFER_BIT_EXT, NULL, 4096);
    for (uint32_t i = 0; i < 2; i++) {
        VkDeviceSize offset = 0;
        VK(gpu, GetDescriptorSetLayoutBindingOffsetEXT)
        (gpu->device, tracer->set_layout, i, &offset);
        VK(gpu, GetDescriptorEXT)(gpu->device, &infos[i], bytes[i], (char *)buffer.data + offset);
    }
    return buffer;
}

static void bind_as_second_set(const Tracer *tracer, VkCommandBuffer commands, Structure tlas) {
    const VkPipelineLayoutCreateInfo info = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 2,
        .pSetLayouts = (VkDescriptorSetLayout[]){tracer->set_layout, tracer->set_layout}};
    VkPipelineLayout layout;
    CHECK(vkCreatePipelineLayout(tracer->gpu->device, &info, NULL, &layout));
    gpu_own(tracer->gpu, vkDestroyPipelineLayout, layout);
    VkDescriptorSet set = tracer_new_set(tracer, tlas);
    vkCmdBindDescriptorSets(commands, tracer->point, layout, 1, 1, &set, 0, NULL);
}

static void trace_from_a_descriptor_buffer(bool has_two_scenes) {
    VkPhysicalDeviceDescriptorBufferFeaturesEXT features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_FEATURES_EXT,
        &(Feature){TYPE_MAINTENANCE_6_FEATURES, NULL, true}, true};
    Gpu *gpu = gpu_open_with((GpuOptions){.extension = "VK_EXT_descriptor_buffer",
                                          .second_extension = "VK_KHR_maintenance6",
                                          .features = &features});
    Structure first = gpu_wall_scene(gpu, has_two_scenes ? 2 : 5, NULL);
    Structure wide = has_two_scenes ? gpu_wall_scene(gpu, 5, NULL) : first;
    Tracer with_sets = tracer_new(gpu), tracer = new_buffer_tracer(gpu);
    const VkDescriptorBufferBindingInfoEXT buffer = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_BUFFER_BINDING_INFO_EXT, NULL,
        new_descriptor_buffer(&tracer, wide).address,
        VK_BUFFER_USAGE_RESOURCE_DESCRIPTOR_BUFFER_BIT_EXT};
    const RlBufferOffsetsInfo offsets = {TYPE_BUFFER_OFFSETS_INFO,
                                         NULL,
                                         VK_SHADER_STAGE_RAYGEN_BIT_KHR,
                                         tracer.layout,
                                         0,
                                         1,
                                         &(uint32_t){0},
                                         &(VkDeviceSize){0}};
    VkCommandBuffer commands = gpu_begin(gpu);
    tracer_cmd(&with_sets, commands, first, 8, 8, 1);
    bind_as_second_set(&with_sets, commands, first);
    vkCmdBindPipeline(commands, tracer.point, tracer.pipeline);
    VK(gpu, CmdBindDescriptorBuffersEXT)(commands, 1, &buffer);
    NEWER(gpu, RlSetBufferOffsets2, "vkCmdSetDescriptorBufferOffsets2EXT")(commands, &offsets);
    tracer_dispatch(&tracer, commands, 8, 8, 1);
    gpu_run(gpu, commands);
    g_assert_cmpuint(tracer_count_hits(&tracer), ==, 40);
    gpu_close(gpu);
}

static void trace_one_of_two_scenes(void) {
    trace_from_a_descriptor_buffer(true);
}

static void trace_the_only_scene(void) {
    trace_from_a_descriptor_buffer(false);
}

static void assert_tlas_is_unknown(const RlCapture *capture, uint32_t dispatch) {
    const char *incomplete = rl_recorded_census(capture, dispatch)->incomplete;
    g_assert_nonnull(incomplete);
    rl_assert_contains(incomplete, "TLAS of 64 rays is not known");
}

static void test_a_descriptor_buffer_is_not_the_last_set(void) {
    g_auto(RlRecorded) two = rl_record(trace_one_of_two_scenes, UNVALIDATED);
    rl_assert_rays(two.capture, 0, 0, 64, 16);
    assert_tlas_is_unknown(two.capture, 1);
    g_auto(RlRecorded) one = rl_record(trace_the_only_scene, UNVALIDATED);
    rl_assert_rays(one.capture, 1, 0, 64, 40);
}

/* Lavapipe ignores the flag, and runs the pipeline with the set that a heap would displace. */
static void trace_as_if_from_a_heap(void) {
    Gpu *gpu = gpu_open();
    Tracer tracer = tracer_new_layout(gpu, VK_PIPELINE_BIND_POINT_COMPUTE);
    tracer.chain =
        &(RlFlags2Info){RL_TYPE_PIPELINE_CREATE_FLAGS_2, NULL, RL_PIPELINE_CREATE_DESCRIPTOR_HEAP};
    tracer_add_compute_pipeline(&tracer,
                                gpu_stage(gpu, VK_SHADER_STAGE_COMPUTE_BIT, "query.comp.spv"));
    gpu_wall_scene(gpu, 5, NULL);
    tracer_run(&tracer, gpu_wall_scene(gpu, 2, NULL));
    gpu_close(gpu);
}

static void test_a_descriptor_heap_is_not_the_last_set(void) {
    g_auto(RlRecorded) run = rl_record(trace_as_if_from_a_heap, UNVALIDATED);
    assert_tlas_is_unknown(run.capture, 0);
}

int main(int argc, char **argv) {
    rl_layer_test_init(&argc, &argv);
    rl_layer_test_add("/layer/displaced/pipeline", test_a_shader_object_is_not_the_last_pipeline,
                      RAY_QUERIES, "VK_EXT_shader_object");
    rl_layer_test_add("/layer/displaced/set", test_a_descriptor_buffer_is_not_the_last_set,
                      "VK_EXT_descriptor_buffer", "VK_KHR_maintenance6");
    rl_layer_test_add("/layer/displaced/heap", test_a_descriptor_heap_is_not_the_last_set,
                      LAVAPIPE);
    return g_test_run();
}
