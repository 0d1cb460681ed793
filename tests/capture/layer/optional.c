/* Builds and commands that few drivers offer, on the mock driver. */
#include "capture/layer/harness/record.h"
#include "capture/layer/harness/tracer.h"
#include "capture/layer/newer.h"

#define TYPE_DISPATCH_INDIRECT_INFO_2 ((VkStructureType)1000318011)
#define TYPE_STRUCTURE_INFO_2 ((VkStructureType)1000318015)
#define GEOMETRY_TYPE_MICROMAP ((VkGeometryTypeKHR)1000623000)

typedef VkAccelerationStructureBuildGeometryInfoKHR BuildInfo;

enum { ROOM = 65536 };

static const VkAccelerationStructureTypeKHR bottom =
    VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR;

static Structure roomy(Gpu *gpu, VkAccelerationStructureTypeKHR type, const char *name) {
    return gpu_structure_in(gpu, gpu_device_buffer(gpu, ROOM), 0, ROOM, type, name);
}

static void build_indirectly(void) {
    Gpu *gpu = gpu_open();
    Build wall = wall_build(gpu, 3, 1);
    wall.flags = VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_BUILD_BIT_KHR;
    Structure blas = roomy(gpu, bottom, NULL);
    const BuildInfo info = build_info(gpu, &wall, blas, NULL);
    const VkDeviceAddress range = gpu_buffer(gpu, wall.ranges, sizeof(Range)).address;
    const uint32_t stride = sizeof(Range), *max_counts = &wall.ranges[0].primitiveCount;
    PFN_vkCmdBuildAccelerationStructuresIndirectKHR build =
        VK(gpu, CmdBuildAccelerationStructuresIndirectKHR);
    VkCommandBuffer commands = gpu_begin(gpu);
    build(commands, 1, &info, &range, &stride, &max_counts);
    gpu_run(gpu, commands);
    Tracer tracer = tracer_new(gpu);
    tracer_run(&tracer, gpu_tlas(gpu, (Instance[]){instance_of(blas, 0)}, 1, NULL));
    gpu_close(gpu);
}

static void test_an_indirect_build_has_all_but_contents(void) {
    g_auto(RlRecorded) run = rl_record(build_indirectly, UNVALIDATED_ON_MOCK);
    const RlBuildInfo *build = &run.capture->blases[0]->base.build;
    g_assert_true(build->unknown_contents);
    g_assert_cmpuint(build->flags, ==, RL_BUILD_FAST_BUILD);
    g_assert_cmpuint(build->size, ==, ROOM);
    g_assert_cmpuint(run.capture->tlases[0]->instances[0].blas, ==, 0);
    rl_assert_contains(run.err, "(1) have unknown contents because they were built indirectly");
    rl_assert_rays(run.capture, 0, 0, 64, 24);
}

static VkResult build_on_host(Gpu *gpu, const Build *build, Structure target,
                              const Structure *source) {
    const BuildInfo info = build_info(gpu, build, target, source);
    const Range *ranges = build->ranges;
    return VK(gpu, BuildAccelerationStructuresKHR)(gpu->device, NULL, 1, &info, &ranges);
}

static void fill_on_the_host(void) {
    Gpu *gpu = gpu_open();
    Build wall = wall_build(gpu, 3, 1);
    wall.flags = VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_UPDATE_BIT_KHR;
    Structure known = gpu_build(gpu, &wall, "");
    const VkCopyAccelerationStructureInfoKHR clone = {
        VK_STRUCTURE_TYPE_COPY_ACCELERATION_STRUCTURE_INFO_KHR, NULL, known.handle,
        gpu_structure(gpu, &wall, "Clone").handle, VK_COPY_ACCELERATION_STRUCTURE_MODE_CLONE_KHR};
    CHECK(VK(gpu, CopyAccelerationStructureKHR)(gpu->device, NULL, &clone));
    CHECK(build_on_host(gpu, &wall, gpu_structure(gpu, &wall, "Updated"), &known));
    NEWER(gpu, MockFailNext, MOCK_FAIL_NEXT)(VK_ERROR_OUT_OF_HOST_MEMORY);
    g_assert_cmpint(build_on_host(gpu, &wall, gpu_structure(gpu, &wall, "Failed"), NULL), ==,
                    VK_ERROR_OUT_OF_HOST_MEMORY);
    gpu_close(gpu);
}

static void test_the_host_copies_and_updates(void) {
    g_auto(RlRecorded) run = rl_record(fill_on_the_host, UNVALIDATED_ON_MOCK);
    g_assert_cmpuint(run.capture->blas_count, ==, 3);
    const RlBlas *clone = run.capture->blases[1], *updated = run.capture->blases[2];
    g_assert_null(run.capture->blases[0]->base.name);
    g_assert_cmpstr(clone->base.name, ==, "Clone");
    g_assert_cmpuint(clone->geometry_count, ==, 1);
    g_assert_cmpfloat(clone->geometries[0].vertices[0], ==, 3);
    g_assert_true(updated->base.build.is_update && updated->base.build.unknown_contents);
    g_assert_cmpuint(updated->base.build.flags, ==, RL_BUILD_ALLOW_UPDATE);
    rl_assert_contains(run.err, "(1) have unknown contents because they were built on the host");
}

/* One call builds a micromap, dense geometry and a wall. Only the last has ranges. */
static void build_without_ranges(void) {
    Gpu *gpu = gpu_open();
    Build wall = wall_build(gpu, 3, 1);
    BuildInfo infos[] = {build_info(gpu, &wall, roomy(gpu, RL_STRUCTURE_MICROMAP, "Map"), NULL),
                         build_info(gpu, &wall, roomy(gpu, bottom, "Dense"), NULL),
                         build_info(gpu, &wall, roomy(gpu, bottom, "Wall"), NULL)};
    const VkStructureType type = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR;
    infos[0].type = RL_STRUCTURE_MICROMAP;
    infos[0].pGeometries = &(Geometry){type, NULL, GEOMETRY_TYPE_MICROMAP};
    infos[1].pGeometries = &(Geometry){type, NULL, RL_GEOMETRY_DENSE};
    const Range *ranges[] = {NULL, NULL, wall.ranges};
    VkCommandBuffer commands = gpu_begin(gpu);
    VK(gpu, CmdBuildAccelerationStructuresKHR)(commands, G_N_ELEMENTS(infos), infos, ranges);
    gpu_run(gpu, commands);
    gpu_close(gpu);
}

static void test_a_build_may_have_no_ranges(void) {
    g_auto(RlRecorded) run = rl_record(build_without_ranges, UNVALIDATED_ON_MOCK);
    g_assert_cmpuint(run.capture->blas_count, ==, 2);
    g_assert_cmpstr(run.capture->blases[0]->base.name, ==, "Dense");
    g_assert_true(run.capture->blases[0]->base.build.unknown_contents);
    g_assert_cmpfloat(run.capture->blases[1]->geometries[0].vertices[0], ==, 3);
}

static void use_commands_with_addresses(void) {
    Gpu *gpu = gpu_open();
    Structure blas = {.address = gpu_device_buffer(gpu, ROOM).address};
    const RlStructureInfo2 info = {TYPE_STRUCTURE_INFO_2, .address = blas.address, .size = ROOM,
                                   .type = bottom};
    RlCreateStructure2 create = NEWER(gpu, RlCreateStructure2, "vkCreateAccelerationStructure2KHR");
    CHECK(create(gpu->device, &info, NULL, &blas.handle));
    gpu_own(gpu, VK(gpu, DestroyAccelerationStructureKHR), blas.handle);
    Build wall = wall_build(gpu, 3, 1);
    VkCommandBuffer commands = gpu_begin(gpu);
    gpu_cmd_build(gpu, commands, &wall, blas, NULL);
    gpu_run(gpu, commands);

    Structure scene = gpu_tlas(gpu, (Instance[]){instance_of(blas, 0)}, 1, NULL);
    Tracer tracer = tracer_new_compute(gpu, "query.comp.spv");
    const VkDispatchIndirectCommand groups = {2, 1, 1};
    const RlDispatchIndirectInfo2 dispatch = {TYPE_DISPATCH_INDIRECT_INFO_2, NULL,
                                              gpu_buffer(gpu, &groups, sizeof groups).address,
                                              sizeof groups};
    commands = gpu_begin(gpu);
    tracer_bind(&tracer, commands, scene);
    const RlGeneratedCommandsInfo generated = {.shaderStages = VK_SHADER_STAGE_COMPUTE_BIT,
                                               .indirectAddress = dispatch.address};
    NEWER(gpu, RlExecuteGenerated, "vkCmdExecuteGeneratedCommandsEXT")(commands, false, &generated);
    gpu_barrier(commands);
    NEWER(gpu, RlDispatchIndirect2, "vkCmdDispatchIndirect2KHR")(commands, &dispatch);
    gpu_run(gpu, commands);
    gpu_close(gpu);
}

static void test_commands_with_addresses(void) {
    g_auto(RlRecorded) run = rl_record(use_commands_with_addresses, UNVALIDATED_ON_MOCK);
    g_assert_cmpuint(run.capture->tlases[0]->instances[0].blas, ==, 0);
    g_assert_cmpfloat(run.capture->blases[0]->geometries[0].vertices[0], ==, 3);
    rl_assert_rays(run.capture, 0, 0, 32, 12); /* None of the generated dispatch before it. */
    g_assert_cmpuint(rl_dispatch_launches(&run.capture->dispatches[0]), ==, 32);
}

int main(int argc, char **argv) {
    rl_layer_test_init(&argc, &argv);
    rl_layer_test_add("/layer/optional/indirect", test_an_indirect_build_has_all_but_contents);
    rl_layer_test_add("/layer/optional/host", test_the_host_copies_and_updates);
    rl_layer_test_add("/layer/optional/no-ranges", test_a_build_may_have_no_ranges);
    rl_layer_test_add("/layer/optional/addresses", test_commands_with_addresses, RAY_QUERIES);
    return g_test_run();
}
