/* The less usual ways to create a pipeline. */
#include "capture/layer/harness/record.h"
#include "capture/layer/harness/tracer.h"

static void create_deferred(void) {
    Gpu *gpu = gpu_open();
    Tracer tracer = tracer_new_layout(gpu, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR);
    CHECK(VK(gpu, CreateDeferredOperationKHR)(gpu->device, NULL, &tracer.deferred));
    gpu_own(gpu, VK(gpu, DestroyDeferredOperationKHR), tracer.deferred);
    tracer_add_pipeline(&tracer, "trace.rgen.spv");
    g_assert_cmpuint(tracer_run(&tracer, gpu_wall_scene(gpu, 3, NULL)), ==, 24);
    gpu_close(gpu);
}

static void test_a_deferred_pipeline_has_rays(void) {
    g_auto(RlRecorded) run = rl_record(create_deferred, UNVALIDATED);
    rl_assert_rays(run.capture, 0, 0, 64, 24);
}

/* The code is behind another structure in the chain, and neither may be changed. */
static void create_without_a_module(void) {
    Gpu *gpu = gpu_open_with(
        (GpuOptions){.extension = "VK_KHR_maintenance5",
                     .features = &(Feature){TYPE_MAINTENANCE_5_FEATURES, NULL, true}});
    VkShaderModuleCreateInfo module = gpu_shader_code(gpu, "trace.rgen.spv");
    const uint32_t *code = module.pCode;
    VkDebugUtilsObjectNameInfoEXT name = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                          &module, .pObjectName = "Trace"};
    const VkPipelineShaderStageCreateInfo stage = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, &name,
        .stage = VK_SHADER_STAGE_RAYGEN_BIT_KHR, .pName = "main"};
    Tracer tracer = tracer_new_layout(gpu, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR);
    tracer_add_pipeline_from(&tracer, stage);
    g_assert_true(name.pNext == &module && module.pCode == code);
    g_assert_cmpuint(tracer_run(&tracer, gpu_wall_scene(gpu, 3, NULL)), ==, 24);
    gpu_close(gpu);
}

static void test_code_in_the_chain_has_rays(void) {
    g_auto(RlRecorded) run = rl_record(create_without_a_module, UNVALIDATED);
    rl_assert_rays(run.capture, 0, 0, 64, 24);
}

int main(int argc, char **argv) {
    rl_layer_test_init(&argc, &argv);
    rl_layer_test_add("/layer/creation/deferred", test_a_deferred_pipeline_has_rays);
    rl_layer_test_add("/layer/creation/inline", test_code_in_the_chain_has_rays,
                      "VK_KHR_maintenance5");
    return g_test_run();
}
