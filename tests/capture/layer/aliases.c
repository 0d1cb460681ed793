/* Several buffers or structures at one address, of which the program keeps only one valid. */
#include "capture/layer/harness/record.h"
#include "capture/layer/harness/tracer.h"

#include <string.h>

enum { WHOLE = 1 << 20, PART = WHOLE - 256 };

/* Over the start of the same memory. */
static Buffer alias_with(Gpu *gpu, Buffer whole, PFN_vkGetBufferDeviceAddress get_address) {
    Buffer alias = whole;
    const VkBufferCreateInfo info = {
        VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = PART,
        .usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                 VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR};
    CHECK(vkCreateBuffer(gpu->device, &info, NULL, &alias.handle));
    gpu_own(gpu, vkDestroyBuffer, alias.handle);
    const VkBindBufferMemoryInfo binding = {VK_STRUCTURE_TYPE_BIND_BUFFER_MEMORY_INFO, NULL,
                                            alias.handle, whole.memory};
    CHECK(vkBindBufferMemory2(gpu->device, 1, &binding));
    const VkBufferDeviceAddressInfo query = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL,
                                             alias.handle};
    g_assert_cmpuint(get_address(gpu->device, &query), ==, whole.address);
    return alias;
}

static Buffer shorter_alias(Gpu *gpu, Buffer whole) {
    return alias_with(gpu, whole, vkGetBufferDeviceAddress);
}

static Build wall_in(Buffer buffer) {
    Build wall = {0};
    wall_vertices(buffer.data, 3, 1);
    build_add_triangles_at(&wall, buffer.address, 1);
    return wall;
}

static void destroy_aliases_before_submitting(void) {
    Gpu *gpu = gpu_open();
    Buffer vertices = gpu_buffer(gpu, NULL, WHOLE), sizes = gpu_buffer(gpu, NULL, WHOLE);
    Build wall = wall_in(shorter_alias(gpu, vertices));
    Structure blas = gpu_structure(gpu, &wall, NULL);
    VkCommandBuffer commands = gpu_begin(gpu);
    gpu_cmd_build(gpu, commands, &wall, blas, NULL);
    gpu_destroy(gpu, vertices.handle);
    gpu_run(gpu, commands);

    Structure scene = gpu_tlas(gpu, (Instance[]){instance_of(blas, 0)}, 1, NULL);
    Tracer rays = tracer_new(gpu);
    memcpy(sizes.data, (uint32_t[]){8, 8, 1}, 3 * sizeof(uint32_t));
    commands = gpu_begin(gpu);
    tracer_bind(&rays, commands, scene);
    PFN_vkCmdTraceRaysIndirectKHR trace = VK(gpu, CmdTraceRaysIndirectKHR);
    trace(commands, &rays.raygen, &rays.miss, &rays.hit, &rays.callable,
          shorter_alias(gpu, sizes).address);
    gpu_destroy(gpu, sizes.handle);
    gpu_run(gpu, commands);
    gpu_close(gpu);
}

/* At addresses that a longer buffer still claims, though its memory was freed. */
static Buffer buffer_under_a_stale_one(Gpu *gpu) {
    for (int i = 0; i < 16; i++) {
        Buffer stale = gpu_buffer(gpu, NULL, WHOLE);
        gpu_destroy(gpu, stale.memory);
        Buffer fresh = gpu_buffer(gpu, NULL, PART);
        if (fresh.address == stale.address)
            return fresh;
    }
    g_error("the driver never used an address again");
}

static void build_where_memory_was_freed(void) {
    Gpu *gpu = gpu_open();
    Build wall = wall_in(buffer_under_a_stale_one(gpu));
    Instance instance = instance_of(gpu_build(gpu, &wall, NULL), 0);
    Tracer tracer = tracer_new(gpu);
    tracer_run(&tracer, gpu_tlas(gpu, &instance, 1, NULL));
    gpu_close(gpu);
}

/* The size is in a buffer whose address the layer has not learnt. */
static void trace_with_a_size_out_of_reach(void) {
    Gpu *gpu = gpu_open();
    Tracer rays = tracer_new(gpu);
    Structure scene = gpu_wall_scene(gpu, 3, NULL);
    Buffer size = gpu_buffer(gpu, NULL, WHOLE);
    memcpy(size.data, (uint32_t[]){8, 4, 2}, 3 * sizeof(uint32_t));
    gpu_destroy(gpu, size.handle);
    alias_with(gpu, size, NEWER(gpu, PFN_vkGetBufferDeviceAddress, MOCK_UNSEEN_ADDRESS));
    VkCommandBuffer commands = gpu_begin(gpu);
    tracer_bind(&rays, commands, scene);
    PFN_vkCmdTraceRaysIndirectKHR trace = VK(gpu, CmdTraceRaysIndirectKHR);
    trace(commands, &rays.raygen, &rays.miss, &rays.hit, &rays.callable, size.address);
    gpu_run(gpu, commands);
    gpu_close(gpu);
}

static void test_the_rays_give_a_size_that_was_not_read(void) {
    g_auto(RlRecorded) run = rl_record(trace_with_a_size_out_of_reach, UNVALIDATED_ON_MOCK);
    rl_assert_rays(run.capture, 0, 0, 64, 24);
    const RlDispatch *dispatch = &run.capture->dispatches[0];
    g_assert_true(dispatch->width == 8 && dispatch->height == 4 && dispatch->depth == 2);
}

/* Builds a structure, destroys it, and returns an alias that no command has filled. */
static Structure build_through_another(Gpu *gpu, const Build *build,
                                       VkAccelerationStructureTypeKHR type) {
    Buffer place = gpu_device_buffer(gpu, build_size(gpu, build));
    Structure first = gpu_structure_in(gpu, place, 0, place.size, type, NULL);
    VkCommandBuffer commands = gpu_begin(gpu);
    gpu_cmd_build(gpu, commands, build, first, NULL);
    gpu_run(gpu, commands);
    const VkAccelerationStructureCreateInfoKHR info = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR, .buffer = place.handle,
        .size = place.size, .type = type};
    Structure alias = first;
    CHECK(VK(gpu, CreateAccelerationStructureKHR)(gpu->device, &info, NULL, &alias.handle));
    gpu_own(gpu, VK(gpu, DestroyAccelerationStructureKHR), alias.handle);
    gpu_destroy(gpu, first.handle);
    return alias;
}

/* The dispatch is in submission 4. By then the wall is gone, and its clone is left. */
static void use_aliases_of_structures(void) {
    Gpu *gpu = gpu_open();
    Build wall = wall_build(gpu, 3, 1), scene = {0};
    Structure blas =
        build_through_another(gpu, &wall, VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR);
    Structure clone = gpu_structure(gpu, &wall, "Clone");
    VkCommandBuffer commands = gpu_begin(gpu);
    gpu_cmd_copy(gpu, commands, blas, clone, VK_COPY_ACCELERATION_STRUCTURE_MODE_CLONE_KHR);
    gpu_run(gpu, commands);
    gpu_destroy(gpu, blas.handle);
    build_add_instances(gpu, &scene, (Instance[]){instance_of(clone, 0)}, 1);
    Tracer tracer = tracer_new(gpu);
    tracer_run(&tracer,
               build_through_another(gpu, &scene, VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR));
    gpu_close(gpu);
}

static void test_an_alias_stands_for_a_structure(void) {
    g_auto(RlRecorded) run =
        rl_record(use_aliases_of_structures, UNVALIDATED, "RAYLENS_TRIGGER=submit:4");
    g_assert_cmpuint(run.capture->blas_count, ==, 1);
    const RlBlas *clone = run.capture->blases[0];
    g_assert_cmpstr(clone->base.name, ==, "Clone");
    g_assert_cmpuint(clone->geometry_count, ==, 1);
    g_assert_cmpfloat(clone->geometries[0].vertices[0], ==, 3);
    rl_assert_rays(run.capture, 0, 0, 64, 24);
}

static void assert_wall_is_recorded(void (*program)(void)) {
    g_auto(RlRecorded) run = rl_record(program);
    float wall[9];
    wall_vertices(wall, 3, 1);
    g_assert_cmpmem(run.capture->blases[0]->geometries[0].vertices, sizeof wall, wall, sizeof wall);
    rl_assert_rays(run.capture, 0, 0, 64, 24);
}

static void test_an_alias_may_be_destroyed(void) {
    assert_wall_is_recorded(destroy_aliases_before_submitting);
}

static void test_a_buffer_without_memory_is_not_read(void) {
    assert_wall_is_recorded(build_where_memory_was_freed);
}

int main(int argc, char **argv) {
    rl_layer_test_init(&argc, &argv);
    rl_layer_test_add("/layer/aliases/destroyed", test_an_alias_may_be_destroyed);
    rl_layer_test_add("/layer/aliases/freed", test_a_buffer_without_memory_is_not_read);
    rl_layer_test_add("/layer/aliases/size", test_the_rays_give_a_size_that_was_not_read);
    rl_layer_test_add("/layer/aliases/structures", test_an_alias_stands_for_a_structure);
    return g_test_run();
}
