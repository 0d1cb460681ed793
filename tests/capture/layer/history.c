/* Updates, copies and destruction, and which build each instance and ray then refers to. */
#include "capture/layer/harness/record.h"
#include "capture/layer/harness/tracer.h"

#include <string.h>

/* The x of a wall's edge. */
static float columns_of(const RlCapture *capture, uint32_t blas) {
    g_assert_cmpuint(blas, <, capture->blas_count);
    return capture->blases[blas]->geometries[0].vertices[0];
}

/* One command buffer, recorded once. In frame N it updates the wall to N + 1 columns. */
static void animate(void) {
    Gpu *gpu = gpu_open();
    Tracer tracer = tracer_new(gpu);
    Buffer vertices = gpu_buffer(gpu, NULL, 9 * sizeof(float));
    wall_vertices(vertices.data, 1, 1);
    Build wall = {VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_UPDATE_BIT_KHR}, scene = {0};
    build_add_triangles_at(&wall, vertices.address, 1);
    Build still = wall_build(gpu, -1, 5);
    Structure unmoving = gpu_build(gpu, &still, "Still"), blas = gpu_build(gpu, &wall, "Moving");
    build_add_instances(gpu, &scene, (Instance[]){instance_of(blas, 0), instance_of(unmoving, 0)},
                        2);
    Structure tlas = gpu_structure(gpu, &scene, "Scene");

    VkCommandBuffer commands = gpu_begin_with(gpu, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 0);
    gpu_cmd_build(gpu, commands, &wall, blas, &blas);
    gpu_cmd_build(gpu, commands, &scene, tlas, NULL);
    tracer_cmd(&tracer, commands, tlas, 8, 8, 1);
    CHECK(vkEndCommandBuffer(commands));
    for (unsigned frame = 1; frame <= 6; frame++) {
        wall_vertices(vertices.data, (float)frame + 1, 1);
        gpu_submit(gpu, commands);
        g_assert_cmpuint(tracer_count_hits(&tracer), ==, (frame + 1) * UINT64_C(8));
        gpu_present(gpu);
    }
    gpu_close(gpu);
}

static void test_a_frame_has_its_own_update(void) {
    g_auto(RlRecorded) run = rl_record(animate, "RAYLENS_TRIGGER=frame:3");
    const RlCapture *capture = run.capture;
    g_assert_cmpuint(capture->blas_count, ==, 2);
    g_assert_cmpuint(capture->tlas_count, ==, 1);
    const RlBuildInfo *still = &capture->blases[0]->base.build;
    const RlBuildInfo *moving = &capture->blases[1]->base.build;
    const RlBuildInfo *scene = &capture->tlases[0]->base.build;
    g_assert_false(still->in_frame || still->is_update);
    g_assert_true(moving->in_frame && moving->is_update && scene->in_frame && !scene->is_update);
    g_assert_cmpuint(moving->updates, ==, 3);
    g_assert_cmpuint(moving->full_builds, ==, 1);
    g_assert_cmpuint(moving->frames, ==, 3);
    g_assert_cmpuint(moving->flags, ==, RL_BUILD_ALLOW_UPDATE);
    g_assert_cmpuint(scene->full_builds, ==, 3);
    g_assert_cmpfloat(columns_of(capture, 1), ==, 4);
    g_assert_cmpfloat(capture->blases[1]->geometries[0].built_from[0], ==, 1);
    g_assert_cmpuint(capture->tlases[0]->instances[0].blas, ==, 1);
    g_assert_cmpuint(capture->tlases[0]->instances[1].blas, ==, 0);
    rl_assert_rays(capture, 0, 0, 64, 32);

    g_assert_cmpuint(moving->sequence, <, scene->sequence);
    g_assert_cmpuint(scene->sequence, <, capture->dispatches[0].sequence);
    g_assert_true(moving->gpu_time_ns && scene->gpu_time_ns && capture->dispatches[0].gpu_time_ns);
}

/* It is recorded in another order than it runs in. */
static void build_twice(void) {
    Gpu *gpu = gpu_open();
    Tracer tracer = tracer_new(gpu);
    Build walls[] = {wall_build(gpu, 2, 1), wall_build(gpu, 6, 1)}, scene = {0};
    Structure blas = gpu_structure(gpu, &walls[0], NULL);
    build_add_instances(gpu, &scene, (Instance[]){instance_of(blas, 0)}, 1);
    Structure tlas = gpu_structure(gpu, &scene, NULL);
    VkCommandBuffer commands[2];
    for (size_t i = 2; i--;) {
        commands[i] = gpu_begin(gpu);
        gpu_cmd_build(gpu, commands[i], &walls[i], blas, NULL);
        gpu_cmd_build(gpu, commands[i], &scene, tlas, NULL);
        tracer_cmd(&tracer, commands[i], tlas, 8, 8, 1);
        CHECK(vkEndCommandBuffer(commands[i]));
    }
    const VkSubmitInfo batches[] = {
        {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands[0]},
        {VK_STRUCTURE_TYPE_SUBMIT_INFO},
        {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands[1]}};
    CHECK(vkQueueSubmit(gpu->queues[0], 3, batches, VK_NULL_HANDLE));
    gpu_close(gpu);
}

static void test_a_dispatch_refers_to_the_builds_it_traced(void) {
    g_auto(RlRecorded) run = rl_record(build_twice);
    for (uint32_t i = 0; i < 2; i++) {
        g_assert_cmpfloat(columns_of(run.capture, i), ==, i ? 6 : 2);
        g_assert_cmpuint(run.capture->tlases[i]->instances[0].blas, ==, i);
        g_assert_cmpint(run.capture->blases[i]->base.build.has_predecessor, ==, i);
        g_assert_cmpuint(run.capture->blases[i]->base.build.full_builds, ==, i + 1);
        rl_assert_rays(run.capture, i, i, 64, i ? 48 : 16);
    }
}

static void copy_in_every_way(void) {
    Gpu *gpu = gpu_open();
    Build first = wall_build(gpu, 2, 1), moved = wall_build(gpu, 3, 1);
    first.flags = moved.flags = VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_UPDATE_BIT_KHR |
                                VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_COMPACTION_BIT_KHR;
    Structure original = gpu_build(gpu, &first, "Original");
    Structure clone = gpu_structure(gpu, &first, "Clone");
    Structure updated = gpu_structure(gpu, &first, "Updated");
    Structure compact = gpu_structure(gpu, &first, "Compact");
    Structure restored = gpu_structure(gpu, &first, "Restored");
    VkDeviceAddress serialized = (gpu_device_buffer(gpu, 16384).address + 255) / 256 * 256;
    const VkCopyAccelerationStructureToMemoryInfoKHR out = {
        VK_STRUCTURE_TYPE_COPY_ACCELERATION_STRUCTURE_TO_MEMORY_INFO_KHR,
        NULL,
        original.handle,
        {serialized},
        VK_COPY_ACCELERATION_STRUCTURE_MODE_SERIALIZE_KHR};
    const VkCopyMemoryToAccelerationStructureInfoKHR in = {
        VK_STRUCTURE_TYPE_COPY_MEMORY_TO_ACCELERATION_STRUCTURE_INFO_KHR,
        NULL,
        {serialized},
        restored.handle,
        VK_COPY_ACCELERATION_STRUCTURE_MODE_DESERIALIZE_KHR};

    VkCommandBuffer commands = gpu_begin(gpu);
    gpu_cmd_copy(gpu, commands, original, clone, VK_COPY_ACCELERATION_STRUCTURE_MODE_CLONE_KHR);
    gpu_cmd_build(gpu, commands, &moved, updated, &original);
    gpu_cmd_copy(gpu, commands, original, compact, VK_COPY_ACCELERATION_STRUCTURE_MODE_COMPACT_KHR);
    VK(gpu, CmdCopyAccelerationStructureToMemoryKHR)(commands, &out);
    gpu_barrier(commands);
    VK(gpu, CmdCopyMemoryToAccelerationStructureKHR)(commands, &in);
    gpu_run(gpu, commands);
    gpu_destroy(gpu, original.handle);
    gpu_tlas(gpu,
             (Instance[]){instance_of(clone, 0), instance_of(updated, 0), instance_of(compact, 0),
                          instance_of(restored, 0)},
             4, NULL);
    gpu_close(gpu);
}

static void test_clones_compaction_and_deserialization(void) {
    g_auto(RlRecorded) run = rl_record(copy_in_every_way);
    static const char *const names[] = {"Clone", "Updated", "Compact", "Restored"};
    g_assert_cmpuint(run.capture->blas_count, ==, 4);
    for (uint32_t i = 0; i < 4; i++) {
        const RlStructure *blas = &run.capture->blases[i]->base;
        g_assert_cmpuint(run.capture->tlases[0]->instances[i].blas, ==, i);
        g_assert_cmpstr(blas->name, ==, names[i]);
        g_assert_cmpint(blas->build.is_update, ==, i == 1);
        g_assert_cmpint(blas->build.compacted, ==, i == 2);
        g_assert_cmpint(blas->build.unknown_contents, ==, i == 3);
        if (i < 3)
            g_assert_cmpfloat(columns_of(run.capture, i), ==, i == 1 ? 3 : 2);
    }
    g_assert_cmpfloat(run.capture->blases[1]->geometries[0].built_from[0], ==, 2);
    g_autofree char *warnings = rl_recorded_warnings(run.capture);
    rl_assert_contains(warnings, "(1) have unknown contents because they were deserialized");
}

/* Three TLASes name one address: of a BLAS, of its successor there, and then of nothing. */
static void reuse_an_address(void) {
    Gpu *gpu = gpu_open();
    Buffer place = gpu_device_buffer(gpu, 4096);
    Instance instance;
    for (int i = 0; i < 2; i++) {
        Build wall = wall_build(gpu, (float)i + 1, 1);
        Structure blas = gpu_structure_in(gpu, place, 0, place.size,
                                          VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, NULL);
        VkCommandBuffer commands = gpu_begin(gpu);
        gpu_cmd_build(gpu, commands, &wall, blas, NULL);
        gpu_run(gpu, commands);
        instance = instance_of(blas, 0);
        gpu_tlas(gpu, &instance, 1, NULL);
        gpu_destroy(gpu, blas.handle);
    }
    gpu_tlas(gpu, &instance, 1, NULL);
    gpu_close(gpu);
}

static void test_addresses_are_resolved_in_order(void) {
    g_auto(RlRecorded) run = rl_record(reuse_an_address);
    RlTlas *const *tlases = run.capture->tlases;
    g_assert_cmpuint(run.capture->tlas_count, ==, 3);
    g_assert_cmpuint(tlases[0]->instances[0].blas_address, ==,
                     tlases[1]->instances[0].blas_address);
    g_assert_cmpfloat(columns_of(run.capture, tlases[0]->instances[0].blas), ==, 1);
    g_assert_cmpfloat(columns_of(run.capture, tlases[1]->instances[0].blas), ==, 2);
    g_assert_cmpint(rl_instance_state(&tlases[2]->instances[0]), ==, RL_STATE_MISSING_BLAS);
}

/* As a translator from DirectX does: generic structures that reach to the end of one buffer and
 * are never destroyed. The last is built over the tail of the first. */
static void build_over_another(void) {
    Gpu *gpu = gpu_open();
    Buffer heap = gpu_device_buffer(gpu, 65536);
    Build large = {0}, small = wall_build(gpu, 1, 1);
    build_add_triangles(gpu, &large, NULL, 20);
    g_assert_cmpuint(build_size(gpu, &large), >, 512);
    const struct {
        const char *name;
        VkDeviceSize offset;
        const Build *build;
    } places[] = {{"Beyond", 32768, &small}, {"Lost", 0, &large}, {"Over", 256, &small}};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        Structure made =
            gpu_structure_in(gpu, heap, places[i].offset, heap.size - places[i].offset,
                             VK_ACCELERATION_STRUCTURE_TYPE_GENERIC_KHR, places[i].name);
        VkCommandBuffer commands = gpu_begin(gpu);
        gpu_cmd_build(gpu, commands, places[i].build, made, NULL);
        gpu_run(gpu, commands);
    }
    g_print("%u", (unsigned)build_size(gpu, &small));
    gpu_close(gpu);
}

static void test_a_structure_ends_when_it_is_built_over(void) {
    g_auto(RlRecorded) run = rl_record(build_over_another, "RAYLENS_TRIGGER=submit:3");
    g_assert_cmpuint(run.capture->blas_count, ==, 2);
    g_assert_cmpstr(run.capture->blases[0]->base.name, ==, "Beyond");
    g_assert_cmpstr(run.capture->blases[1]->base.name, ==, "Over");
    g_assert_cmpuint(run.capture->blases[1]->base.build.size, ==,
                     g_ascii_strtoull(run.out, NULL, 10));
}

/* As an engine does that sizes a structure for the most that it may ever hold. */
static void build_with_room_to_spare(void) {
    Gpu *gpu = gpu_open();
    Buffer heap = gpu_device_buffer(gpu, 65536);
    Build small = wall_build(gpu, 1, 1);
    for (VkDeviceSize offset = 0; offset < heap.size; offset += 32768) {
        Structure made = gpu_structure_in(gpu, heap, offset, 32768,
                                          VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, NULL);
        VkCommandBuffer commands = gpu_begin(gpu);
        gpu_cmd_build(gpu, commands, &small, made, NULL);
        gpu_run(gpu, commands);
    }
    gpu_close(gpu);
}

static void test_spare_room_is_memory_too(void) {
    g_auto(RlRecorded) run = rl_record(build_with_room_to_spare, "RAYLENS_TRIGGER=submit:2");
    g_assert_cmpuint(run.capture->blas_count, ==, 2);
    for (uint32_t i = 0; i < 2; i++)
        g_assert_cmpuint(run.capture->blases[i]->base.build.size, ==, 32768);
}

/* A secondary command buffer runs twice in a primary, which runs twice in a submission. Each run
 * builds from vertices that the one before has shifted. */
static void repeat_commands(void) {
    Gpu *gpu = gpu_open();
    const VkCommandBufferUsageFlags repeatable = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT;
    float walls[5][9];
    for (int i = 0; i < 5; i++)
        wall_vertices(walls[i], (float)i + 1, 1);
    Buffer vertices = gpu_buffer(gpu, walls, sizeof walls);
    Build wall = {0}, scene = {0};
    build_add_triangles_at(&wall, vertices.address, 1);
    Structure blas = gpu_structure(gpu, &wall, NULL);
    build_add_instances(gpu, &scene, (Instance[]){instance_of(blas, 0)}, 1);
    Structure tlas = gpu_structure(gpu, &scene, NULL);
    Tracer tracer = tracer_new(gpu);

    VkCommandBuffer secondary = gpu_begin_with(gpu, VK_COMMAND_BUFFER_LEVEL_SECONDARY, repeatable);
    gpu_cmd_build(gpu, secondary, &wall, blas, NULL);
    gpu_cmd_build(gpu, secondary, &scene, tlas, NULL);
    tracer_cmd(&tracer, secondary, tlas, 8, 1, 1);
    /* Validation lets this copy pass only if it is beneath the layer, which adds the usage. */
    for (size_t i = 0; i < 4; i++) {
        const VkBufferCopy shift = {(i + 1) * sizeof *walls, i * sizeof *walls, sizeof *walls};
        vkCmdCopyBuffer(secondary, vertices.handle, vertices.handle, 1, &shift);
        gpu_barrier(secondary);
    }
    CHECK(vkEndCommandBuffer(secondary));
    VkCommandBuffer primary = gpu_begin_with(gpu, VK_COMMAND_BUFFER_LEVEL_PRIMARY, repeatable);
    vkCmdExecuteCommands(primary, 2, (VkCommandBuffer[]){secondary, secondary});
    CHECK(vkEndCommandBuffer(primary));
    const VkDeviceGroupSubmitInfo group = {VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO,
                                           .commandBufferCount = 2,
                                           .pCommandBufferDeviceMasks = (uint32_t[]){1, 1}};
    const VkSubmitInfo batch = {VK_STRUCTURE_TYPE_SUBMIT_INFO, &group, .commandBufferCount = 2,
                                .pCommandBuffers = (VkCommandBuffer[]){primary, primary}};
    CHECK(vkQueueSubmit(gpu->queues[0], 1, &batch, VK_NULL_HANDLE));
    gpu_close(gpu);
}

static void test_each_run_of_a_command_buffer_counts(void) {
    g_auto(RlRecorded) run = rl_record(repeat_commands);
    g_assert_cmpuint(run.capture->dispatch_count, ==, 4);
    for (uint32_t i = 0; i < 4; i++) {
        g_assert_cmpfloat(columns_of(run.capture, run.capture->tlases[i]->instances[0].blas), ==,
                          (float)i + 1);
        rl_assert_rays(run.capture, i, i, 8, i + 1);
    }
}

int main(int argc, char **argv) {
    rl_layer_test_init(&argc, &argv);
    rl_layer_test_add("/layer/history/update", test_a_frame_has_its_own_update, PRESENTING);
    rl_layer_test_add("/layer/history/twice", test_a_dispatch_refers_to_the_builds_it_traced);
    rl_layer_test_add("/layer/history/copies", test_clones_compaction_and_deserialization);
    rl_layer_test_add("/layer/history/addresses", test_addresses_are_resolved_in_order);
    rl_layer_test_add("/layer/history/repeats", test_each_run_of_a_command_buffer_counts);
    rl_layer_test_add("/layer/history/spare-room", test_spare_room_is_memory_too);
    rl_layer_test_add("/layer/history/built-over", test_a_structure_ends_when_it_is_built_over);
    return g_test_run();
}
