/* Pipelines and sets that are displaced by what the layer does not follow. */
#include "capture/layer/harness/record.h"
#include "capture/layer/harness/tracer.h"
#include "capture/layer/newer.h"

#define TYPE_SHADER_OBJECT_FEATURES ((VkStructureType)1000482000)
#define TYPE_SHADER_CREATE_INFO ((VkStructureType)1000482002)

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
    rl_assert_contains(rl_recorded_ray_totals(run.capture, 0)->incomplete,
                       "TLAS of 64 rays is not known");
}

int main(int argc, char **argv) {
    rl_layer_test_init(&argc, &argv);
    rl_layer_test_add("/layer/displaced/pipeline", test_a_shader_object_is_not_the_last_pipeline,
                      RAY_QUERIES, "VK_EXT_shader_object");
    rl_layer_test_add("/layer/displaced/heap", test_a_descriptor_heap_is_not_the_last_set,
                      LAVAPIPE);
    return g_test_run();
}
