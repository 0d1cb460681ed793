/* Extensions that are not recorded get a warning when they are used, and only then. */
#include "capture/layer/harness/record.h"
#include "capture/layer/harness/tracer.h"
#include "capture/layer/newer.h"

#include <string.h>

#define ENV_USE "RL_TEST_USE"

static void generate_dispatch(const Tracer *tracer, VkCommandBuffer commands, Structure scene) {
    const VkDispatchIndirectCommand groups = {1, 1, 1};
    const RlGeneratedCommandsInfo info = {
        .shaderStages = VK_SHADER_STAGE_COMPUTE_BIT,
        .indirectAddress = gpu_buffer(tracer->gpu, &groups, sizeof groups).address};
    tracer_bind(tracer, commands, scene);
    NEWER(tracer->gpu, RlExecuteGenerated, "vkCmdExecuteGeneratedCommandsEXT")
    (commands, false, &info);
    gpu_barrier(commands);
}

/* The mock's host builds read nothing, so the driver sees none of these. */
static void build_with(Gpu *gpu, VkGeometryTypeKHR type, VkStructureType addition) {
    Build wall = wall_build(gpu, 3, 1);
    const VkAccelerationStructureBuildGeometryInfoKHR info =
        build_info(gpu, &wall, gpu_structure(gpu, &wall, NULL), NULL);
    const VkBaseInStructure chained = {addition};
    wall.geometries[0].geometryType = type;
    wall.geometries[0].geometry.triangles.pNext = addition ? &chained : NULL;
    const Range *ranges = wall.ranges;
    CHECK(VK(gpu, BuildAccelerationStructuresKHR)(gpu->device, NULL, 1, &info, &ranges));
}

static const struct {
    const char *extension;
    VkGeometryTypeKHR type;
    VkStructureType addition;
    const char *command;
} uses[] = {
    {"VK_EXT_opacity_micromap",
     .addition = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_TRIANGLES_OPACITY_MICROMAP_EXT},
    {"VK_KHR_opacity_micromap", .addition = RL_TYPE_TRIANGLES_OPACITY_MICROMAP},
    {"VK_NV_displacement_micromap", .addition = RL_TYPE_TRIANGLES_DISPLACEMENT},
    {"VK_NV_ray_tracing_motion_blur",
     .addition = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_MOTION_TRIANGLES_DATA_NV},
    {"VK_NV_ray_tracing_linear_swept_spheres", RL_GEOMETRY_SWEPT_SPHERES},
    {"VK_AMDX_dense_geometry_format", RL_GEOMETRY_DENSE},
    {"VK_NV_cluster_acceleration_structure",
     .command = "vkCmdBuildClusterAccelerationStructureIndirectNV"},
    {"VK_NV_partitioned_acceleration_structure",
     .command = "vkCmdBuildPartitionedAccelerationStructuresNV"},
};

/* Generated commands that trace nothing are no loss, so they are always there. */
static void enable_and_maybe_use(void) {
    Gpu *gpu =
        gpu_open_with((GpuOptions){.extension = "VK_EXT_opacity_micromap",
                                   .second_extension = "VK_EXT_shader_object",
                                   .extension_if_offered = "VK_EXT_device_generated_commands"});
    Structure scene = gpu_wall_scene(gpu, 3, NULL);
    Tracer queries = tracer_new_compute(gpu, "query.comp.spv");
    Tracer plain = tracer_new_compute(gpu, "vertices.comp.spv");
    VkCommandBuffer commands = gpu_begin(gpu);
    generate_dispatch(&plain, commands, scene);
    for (int round = 0; g_getenv(ENV_USE) && round < 2; round++) {
        generate_dispatch(&queries, commands, scene);
        for (size_t i = 0; i < G_N_ELEMENTS(uses); i++) {
            if (uses[i].command)
                NEWER(gpu, RlOpaqueCommand, uses[i].command)(commands, NULL);
            else
                build_with(gpu, uses[i].type, uses[i].addition);
        }
    }
    gpu_run(gpu, commands);
    tracer_run(&queries, scene);
    gpu_close(gpu);
}

static void test_enabling_is_silent(void) {
    g_auto(RlRecorded) run = rl_record(enable_and_maybe_use, UNVALIDATED_ON_MOCK);
    g_assert_null(strstr(run.err, "warning"));
    g_assert_cmpuint(run.capture->warnings->len, ==, 0);
    rl_assert_rays(run.capture, 0, 0, 64, 24);
}

static void assert_named_once(const char *text, const char *extension) {
    g_autofree char *warning = g_strdup_printf("uses %s, which Raylens does not record", extension);
    rl_assert_contains(text, warning);
    g_assert_null(strstr(strstr(text, warning) + 1, warning));
}

static void test_each_use_is_named(void) {
    g_auto(RlRecorded) run = rl_record(enable_and_maybe_use, UNVALIDATED_ON_MOCK, ENV_USE "=1");
    g_autofree char *warnings = rl_recorded_warnings(run.capture);
    assert_named_once(warnings, "VK_EXT_device_generated_commands");
    for (size_t i = 0; i < G_N_ELEMENTS(uses); i++) {
        assert_named_once(warnings, uses[i].extension);
        assert_named_once(run.err, uses[i].extension);
    }
}

int main(int argc, char **argv) {
    rl_layer_test_init(&argc, &argv);
    rl_layer_test_add("/layer/unrecorded/enabled", test_enabling_is_silent, LAVAPIPE);
    rl_layer_test_add("/layer/unrecorded/used", test_each_use_is_named, LAVAPIPE);
    return g_test_run();
}
