/* How and when structures end, when each was last in a TLAS, and whose name an unnamed one has. */
#include "capture/layer/harness/record.h"
#include "capture/layer/harness/tracer.h"
#include "capture/layer/newer.h"

#include <raylens/trigger.h>

enum { ROOM = 4096 };

static const VkAccelerationStructureTypeKHR generic = VK_ACCELERATION_STRUCTURE_TYPE_GENERIC_KHR;

static uint32_t index_of(const RlCapture *capture, const char *name) {
    for (uint32_t i = capture->blas_count; i--;)
        if (!g_strcmp0(capture->blases[i]->base.name, name))
            return i;
    return RL_NONE;
}

static const RlStructure *blas_named(const RlCapture *capture, const char *name) {
    g_assert_cmpuint(index_of(capture, name), !=, RL_NONE);
    const RlStructure *blas = &capture->blases[index_of(capture, name)]->base;
    g_assert_true(blas->lifetime.known);
    return blas;
}

static Structure wall_in(Gpu *gpu, Buffer buffer, VkDeviceSize offset, const char *name) {
    Build wall = wall_build(gpu, 1, 1);
    Structure blas = gpu_structure_in(gpu, buffer, offset, buffer.size - offset, generic, name);
    gpu_run_build(gpu, &wall, blas, NULL);
    return blas;
}

static Structure new_wall(Gpu *gpu, const char *name) {
    return wall_in(gpu, gpu_device_buffer(gpu, ROOM), 0, name);
}

static void present_frames(Gpu *gpu, int frames) {
    while (frames--)
        gpu_present(gpu);
}

static const struct {
    const char *name;
    RlBuildEnd end;
} doomed[] = {{"Handle", RL_END_DESTROYED},
              {"Buffer", RL_END_BUFFER_DESTROYED},
              {"Memory", RL_END_MEMORY_FREED},
              {"Covered", RL_END_OVERWRITTEN}};

/* The BLASes are built in frame 1 and end in frame 3. The TLAS is built in frame 2 or else in frame
 * 4, and traced in frame 7. No ray comes near them. */
static void end_in_every_way(bool tlas_comes_first) {
    Gpu *gpu = gpu_open();
    Tracer tracer = tracer_new(gpu);
    Buffer buffers[G_N_ELEMENTS(doomed)];
    Structure blases[G_N_ELEMENTS(doomed)];
    Instance instances[G_N_ELEMENTS(doomed) + 1];
    for (size_t i = 0; i < G_N_ELEMENTS(doomed); i++) {
        buffers[i] = gpu_device_buffer(gpu, ROOM);
        blases[i] = wall_in(gpu, buffers[i], 256, doomed[i].name);
        instances[i] = instance_of(blases[i], 1000);
    }
    instances[G_N_ELEMENTS(doomed)] = instance_of(new_wall(gpu, "Stays"), 0);
    Structure unused = new_wall(gpu, "Forgotten");
    Build scene = {0}, large = {0};
    build_add_instances(gpu, &scene, instances, G_N_ELEMENTS(instances));
    build_add_triangles(gpu, &large, NULL, 8);
    Structure tlas = gpu_structure(gpu, &scene, NULL);
    Structure cover = gpu_structure_in(gpu, buffers[3], 0, ROOM, generic, "Cover");
    gpu_present(gpu);
    if (tlas_comes_first)
        gpu_run_build(gpu, &scene, tlas, NULL);
    gpu_present(gpu);
    gpu_destroy(gpu, blases[0].handle);
    gpu_destroy(gpu, unused.handle);
    gpu_destroy(gpu, buffers[1].handle);
    if (tlas_comes_first) /* A build would read it. */
        gpu_destroy(gpu, buffers[2].memory);
    else
        gpu_destroy(gpu, blases[2].handle);
    gpu_run_build(gpu, &large, cover, NULL);
    gpu_present(gpu);
    if (!tlas_comes_first)
        gpu_run_build(gpu, &scene, tlas, NULL);
    present_frames(gpu, 3);
    tracer_run(&tracer, tlas);
    gpu_present(gpu);
    gpu_close(gpu);
}

static void end_after_the_tlas(void) {
    end_in_every_way(true);
}

static void end_before_the_tlas(void) {
    end_in_every_way(false);
}

static void assert_the_dead_are_named(void (*program)(void), bool after) {
    g_auto(RlRecorded) run = rl_record(program, UNVALIDATED, "RAYLENS_TRIGGER=frame:7");
    const RlTlas *tlas = run.capture->tlases[0];
    g_assert_cmpuint(run.capture->blas_count, ==, G_N_ELEMENTS(doomed) + 2);
    g_assert_cmpuint(index_of(run.capture, "Forgotten"), ==, RL_NONE);
    for (uint32_t i = 0; i < G_N_ELEMENTS(doomed); i++) {
        const RlStructure *blas = blas_named(run.capture, doomed[i].name);
        g_assert_cmpuint(blas->lifetime.end, ==,
                         i == 2 && !after ? RL_END_DESTROYED : doomed[i].end);
        g_assert_cmpuint(blas->lifetime.frames_since_end, ==, 4);
        g_assert_cmpuint(blas->lifetime.frames_since_build, ==, 6);
        g_assert_cmpint(blas->lifetime.end_sequence > tlas->base.build.sequence, ==, after);
        g_assert_cmpuint(blas->lifetime.end_sequence, <=, run.capture->dispatches[0].sequence);
        g_assert_cmpuint(tlas->instances[i].blas_address, ==, blas->build.address);
        g_assert_cmpuint(tlas->instances[i].blas, ==,
                         after ? index_of(run.capture, doomed[i].name) : RL_NONE);
    }
    g_assert_cmpuint(blas_named(run.capture, "Stays")->lifetime.end, ==, RL_END_NONE);
    g_assert_cmpuint(tlas->base.lifetime.frames_since_build, ==, after ? 5 : 3);
    g_assert_cmpuint(run.capture->warnings->len, ==, 0);
}

static void test_a_blas_that_ends_under_a_tlas_keeps_its_instance(void) {
    assert_the_dead_are_named(end_after_the_tlas, true);
}

static void test_a_blas_that_ended_before_a_tlas_is_missing(void) {
    assert_the_dead_are_named(end_before_the_tlas, false);
}

/* One BLAS goes after the frame's last command, and another in the next frame. */
static void destroy_around_a_present(void) {
    Gpu *gpu = gpu_open();
    Tracer tracer = tracer_new(gpu);
    Structure early = new_wall(gpu, "Early"), late = new_wall(gpu, "Late");
    tracer_run(&tracer, gpu_wall_scene(gpu, 1, NULL));
    gpu_destroy(gpu, early.handle);
    gpu_present(gpu);
    gpu_destroy(gpu, late.handle);
    gpu_close(gpu);
}

static void test_a_frame_has_its_own_ends(void) {
    g_auto(RlRecorded) run = rl_record(destroy_around_a_present);
    g_assert_cmpuint(blas_named(run.capture, "Early")->lifetime.end, ==, RL_END_DESTROYED);
    g_assert_cmpuint(blas_named(run.capture, "Late")->lifetime.end, ==, RL_END_NONE);
}

/* As vkd3d-proton does: one handle for each address, which lasts as long as the heap. */
static void reuse_handles(void) {
    Gpu *gpu = gpu_open();
    Build wall = wall_build(gpu, 1, 1), scene = {0};
    wall.flags = VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_COMPACTION_BIT_KHR |
                 VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_UPDATE_BIT_KHR;
    Buffer heap = gpu_device_buffer(gpu, (size_t)4 * ROOM);
    gpu_set_name(gpu, VK_OBJECT_TYPE_BUFFER, heap.handle, "GlobalBuffer (cookie 7)");
    /* Lavapipe copies the whole of a structure, so the source must end before the copy begins. */
    Structure places[3] = {gpu_structure_in(gpu, heap, 0, ROOM, generic, NULL)};
    for (size_t i = 1; i < G_N_ELEMENTS(places); i++)
        places[i] = gpu_structure_in(gpu, heap, i * ROOM, heap.size - i * ROOM, generic, NULL);
    Structure alias = gpu_structure_in(gpu, heap, ROOM, ROOM, generic, NULL);
    build_add_instances(gpu, &scene, (Instance[]){instance_of(alias, 0)}, 1);
    VkCommandBuffer commands = gpu_begin(gpu);
    gpu_cmd_build(gpu, commands, &wall, places[0], NULL);
    gpu_cmd_copy(gpu, commands, places[0], places[1],
                 VK_COPY_ACCELERATION_STRUCTURE_MODE_COMPACT_KHR);
    gpu_cmd_build(gpu, commands, &wall, alias, &alias);
    gpu_cmd_build(gpu, commands, &wall, places[2], NULL);
    gpu_cmd_build(gpu, commands, &scene, places[2], NULL);
    gpu_run(gpu, commands);
    gpu_close(gpu);
}

static void test_objects_are_told_apart_at_one_handle(void) {
    g_auto(RlRecorded) run = rl_record(reuse_handles, UNVALIDATED, "RAYLENS_TRIGGER=submit:1");
    static const RlBuildEnd ends[] = {RL_END_NONE, RL_END_REPLACED, RL_END_NONE,
                                      RL_END_OVERWRITTEN};
    g_assert_cmpuint(run.capture->blas_count, ==, G_N_ELEMENTS(ends));
    for (uint32_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        const RlStructure *blas = &run.capture->blases[i]->base;
        g_assert_cmpuint(blas->lifetime.end, ==, ends[i]);
        g_assert_cmpint(blas->lifetime.compacted_from, ==, i == 0);
        g_assert_cmpint(blas->build.has_predecessor, ==, i == 2);
        g_assert_null(blas->name);
    }
    g_assert_cmpuint(run.capture->tlases[0]->base.build.full_builds, ==, 1);
}

/* Such a structure names no buffer. */
static void create_at_an_address(void) {
    Gpu *gpu = gpu_open();
    Build wall = wall_build(gpu, 1, 1);
    Buffer buffers[] = {gpu_device_buffer(gpu, ROOM), gpu_device_buffer(gpu, ROOM)};
    for (size_t i = 0; i < G_N_ELEMENTS(buffers); i++) {
        const RlStructureInfo2 info = {
            .address = buffers[i].address, .size = ROOM, .type = generic};
        Structure blas = {0};
        CHECK(NEWER(gpu, RlCreateStructure2,
                    "vkCreateAccelerationStructure2KHR")(gpu->device, &info, NULL, &blas.handle));
        gpu_own(gpu, VK(gpu, DestroyAccelerationStructureKHR), blas.handle);
        gpu_run_build(gpu, &wall, blas, NULL);
    }
    gpu_destroy(gpu, buffers[0].handle);
    gpu_destroy(gpu, buffers[1].memory);
    gpu_close(gpu);
}

static void test_a_structure_at_an_address_ends_with_what_is_there(void) {
    g_auto(RlRecorded) run = rl_record(create_at_an_address, UNVALIDATED_ON_MOCK);
    g_assert_cmpuint(run.capture->blases[0]->base.lifetime.end, ==, RL_END_BUFFER_DESTROYED);
    g_assert_cmpuint(run.capture->blases[1]->base.lifetime.end, ==, RL_END_MEMORY_FREED);
}

static void name_buffers(void) {
    Gpu *gpu = gpu_open();
    Buffer pool = gpu_device_buffer(gpu, (size_t)3 * ROOM), own = gpu_device_buffer(gpu, ROOM);
    gpu_set_name(gpu, VK_OBJECT_TYPE_BUFFER, pool.handle, "Props");
    wall_in(gpu, pool, 0, NULL);
    wall_in(gpu, pool, ROOM, "Barrel");
    wall_in(gpu, pool, (size_t)2 * ROOM, NULL);
    Structure blas = wall_in(gpu, own, 0, NULL);
    gpu_set_name(gpu, VK_OBJECT_TYPE_BUFFER, own.handle, "Door");

    /* A TLAS needs no address. */
    Buffer plain = gpu_device_buffer(gpu, (size_t)2 * ROOM);
    const VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = ROOM,
                                     .usage =
                                         VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR};
    CHECK(vkCreateBuffer(gpu->device, &info, NULL, &plain.handle));
    CHECK(vkBindBufferMemory(gpu->device, plain.handle, plain.memory, 0));
    gpu_set_name(gpu, VK_OBJECT_TYPE_BUFFER, plain.handle, "Level");
    Build scene = {0};
    build_add_instances(gpu, &scene, (Instance[]){instance_of(blas, 0)}, 1);
    gpu_run_build(gpu, &scene, gpu_structure_in(gpu, plain, 0, ROOM, generic, NULL), NULL);
    vkDestroyBuffer(gpu->device, plain.handle, NULL);
    gpu_close(gpu);
}

static void test_an_unnamed_structure_has_its_buffers_name(void) {
    g_auto(RlRecorded) run = rl_record(name_buffers, UNVALIDATED);
    static const char *const names[] = {"Props", "Barrel", "Props", "Door"};
    g_assert_cmpuint(run.capture->blas_count, ==, G_N_ELEMENTS(names));
    for (uint32_t i = 0; i < G_N_ELEMENTS(names); i++)
        g_assert_cmpstr(run.capture->blases[i]->base.name, ==, names[i]);
    g_assert_cmpstr(run.capture->tlases[0]->base.name, ==, "Level");
    g_assert_cmpuint(run.capture->tlases[0]->base.lifetime.end, ==, RL_END_BUFFER_DESTROYED);
}

/* Over 12 frames, the last instance has "Leaves" until frame 4 and "Returns" from frame 10.
 * "Newcomer" takes the address of one that was in the TLAS. In frame `hidden` the instances cannot
 * be seen. */
static void stream(uint32_t count, unsigned hidden) {
    Gpu *gpu = gpu_open();
    size_t (*bytes_to_host)(void) = NEWER(gpu, size_t(*)(void), MOCK_BYTES_TO_HOST);
    Tracer tracer = tracer_new(gpu);
    Buffer place = gpu_device_buffer(gpu, ROOM);
    Structure always = new_wall(gpu, "Always"), leaves = new_wall(gpu, "Leaves");
    Structure returns = new_wall(gpu, "Returns"), former = wall_in(gpu, place, 0, "Former");
    new_wall(gpu, "Never");
    Buffer buffer = gpu_buffer(gpu, NULL, count * sizeof(Instance));
    Instance *instances = buffer.data;
    Build scene = {0};
    build_add_instances_at(&scene, buffer.address, count);
    Structure tlas = gpu_structure(gpu, &scene, NULL);
    size_t at_rest = bytes_to_host();
    for (unsigned frame = 1; frame <= 12; frame++) {
        instances[0] = instance_of(always, 0);
        instances[1] = instance_of(frame <= 2 ? former : always, 0);
        instances[count - 1] = instance_of(frame <= 4 ? leaves : frame < 10 ? always : returns, 0);
        VkCommandBuffer commands = gpu_begin(gpu);
        if (frame == hidden) {
            const VkAccelerationStructureBuildGeometryInfoKHR info =
                build_info(gpu, &scene, tlas, NULL);
            const uint32_t *counts = &count;
            VK(gpu, CmdBuildAccelerationStructuresIndirectKHR)
            (commands, 1, &info, &buffer.address, &(uint32_t){0}, &counts);
            gpu_barrier(commands);
        } else {
            gpu_cmd_build(gpu, commands, &scene, tlas, NULL);
        }
        tracer_cmd(&tracer, commands, tlas, 8, 1, 1);
        gpu_run(gpu, commands);
        if (frame == 5) {
            g_print("%zu", bytes_to_host() - at_rest);
            gpu_destroy(gpu, former.handle);
            wall_in(gpu, place, 0, "Newcomer");
        }
        gpu_present(gpu);
    }
    gpu_close(gpu);
}

enum { MANY_INSTANCES = 5000 };

static void stream_a_small_tlas(void) {
    stream(3, 0);
}

static void stream_a_large_tlas(void) {
    stream(MANY_INSTANCES, 0);
}

static void stream_with_a_hidden_tlas(void) {
    stream(3, 3);
}

static void assert_use(const RlCapture *capture, const char *name, bool was_in_tlas,
                       uint32_t frames) {
    const RlLifetime *lifetime = &blas_named(capture, name)->lifetime;
    g_assert_true(lifetime->use_known);
    g_assert_cmpint(lifetime->was_in_tlas, ==, was_in_tlas);
    g_assert_cmpuint(lifetime->frames_unused, ==, frames);
}

static void test_use_is_followed_over_all_frames(void) {
    void (*const programs[])(void) = {stream_a_small_tlas, stream_a_large_tlas};
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        g_auto(RlRecorded) run =
            rl_record(programs[i], UNVALIDATED_ON_MOCK, "RAYLENS_TRIGGER=frame:9");
        assert_use(run.capture, "Always", true, 0);
        assert_use(run.capture, "Leaves", true, 5);
        assert_use(run.capture, "Returns", false, 8);
        assert_use(run.capture, "Never", false, 8);
        assert_use(run.capture, "Newcomer", false, 4);
        /* No large TLAS was copied to the host. */
        g_assert_cmpuint(g_ascii_strtoull(run.out, NULL, 10), <, MANY_INSTANCES * sizeof(Instance));
    }
}

static void test_use_is_unknown_where_a_tlas_was_not_seen(void) {
    g_auto(RlRecorded) run =
        rl_record(stream_with_a_hidden_tlas, UNVALIDATED_ON_MOCK, "RAYLENS_TRIGGER=frame:9");
    assert_use(run.capture, "Always", true, 0);
    assert_use(run.capture, "Leaves", true, 5);
    assert_use(run.capture, "Newcomer", false, 4);
    g_assert_false(blas_named(run.capture, "Never")->lifetime.use_known);
}

/* The mock's host copies do nothing, which makes this quick. */
static void clone_and_destroy(Gpu *gpu, Structure source, Buffer heap, size_t slot) {
    Structure clone = gpu_structure_in(gpu, heap, slot * 256, 256, generic, "Debris");
    const VkCopyAccelerationStructureInfoKHR info = {
        VK_STRUCTURE_TYPE_COPY_ACCELERATION_STRUCTURE_INFO_KHR, NULL, source.handle, clone.handle,
        VK_COPY_ACCELERATION_STRUCTURE_MODE_CLONE_KHR};
    CHECK(VK(gpu, CopyAccelerationStructureKHR)(gpu->device, NULL, &info));
    gpu_destroy(gpu, clone.handle);
}

/* The layer's thread prunes after it has saved a capture, if not before. */
static void wait_for_pruning(Gpu *gpu) {
    rl_trigger(vkGetDeviceProcAddr, gpu->device, RL_CAPTURE_BEGIN);
    rl_trigger(vkGetDeviceProcAddr, gpu->device, RL_CAPTURE_END);
    while (!g_file_test(g_getenv(RL_ENV_OUTPUT), G_FILE_TEST_EXISTS))
        g_usleep(1000);
}

static void outlive_many(void) {
    enum { COUNT = 16384 }; /* Twice what the layer keeps. */
    Gpu *gpu = gpu_open();
    Buffer place = gpu_device_buffer(gpu, ROOM), heap = gpu_device_buffer(gpu, (size_t)256 * COUNT);
    Structure model = new_wall(gpu, "Model"), held = wall_in(gpu, place, 0, "Held");
    Structure old = new_wall(gpu, "Old"), recent = new_wall(gpu, "Recent");
    gpu_tlas(gpu, (Instance[]){instance_of(held, 0)}, 1, NULL);
    gpu_destroy(gpu, held.handle);
    gpu_destroy(gpu, old.handle);
    clone_and_destroy(gpu, model, place, 0);
    for (size_t i = 0; i < COUNT; i++)
        clone_and_destroy(gpu, model, heap, i);
    gpu_destroy(gpu, recent.handle);
    wait_for_pruning(gpu);
    gpu_tlas(gpu, (Instance[]){instance_of(old, 0), instance_of(recent, 0)}, 2, NULL);
    rl_trigger(vkGetDeviceProcAddr, gpu->device, RL_CAPTURE_BEGIN);
    gpu_close(gpu);
}

static void test_only_the_dead_that_may_matter_are_kept(void) {
    g_auto(RlRecorded) run =
        rl_record(outlive_many, UNVALIDATED_ON_MOCK, "RAYLENS_TRIGGER=request");
    g_assert_cmpuint(run.capture->tlases[0]->instances[0].blas, ==, index_of(run.capture, "Held"));
    g_autoptr(RlCapture) capture = rl_load_recorded("capture-2.rlcap");
    g_assert_cmpuint(capture->blas_count, ==, 3);
    g_assert_cmpuint(blas_named(capture, "Recent")->lifetime.end, ==, RL_END_DESTROYED);
    g_assert_cmpuint(blas_named(capture, "Held")->lifetime.end, ==, RL_END_DESTROYED);
    g_assert_cmpuint(capture->tlases[0]->instances[0].blas, ==, index_of(capture, "Held"));
    g_assert_cmpuint(index_of(capture, "Old"), ==, RL_NONE);
}

int main(int argc, char **argv) {
    rl_layer_test_init(&argc, &argv);
    rl_layer_test_add("/layer/lifetimes/ends-later",
                      test_a_blas_that_ends_under_a_tlas_keeps_its_instance, PRESENTING, LAVAPIPE);
    rl_layer_test_add("/layer/lifetimes/ended-before",
                      test_a_blas_that_ended_before_a_tlas_is_missing, PRESENTING, LAVAPIPE);
    rl_layer_test_add("/layer/lifetimes/frame", test_a_frame_has_its_own_ends, PRESENTING);
    rl_layer_test_add("/layer/lifetimes/handles", test_objects_are_told_apart_at_one_handle);
    rl_layer_test_add("/layer/lifetimes/by-address",
                      test_a_structure_at_an_address_ends_with_what_is_there);
    rl_layer_test_add("/layer/lifetimes/names", test_an_unnamed_structure_has_its_buffers_name);
    rl_layer_test_add("/layer/lifetimes/use", test_use_is_followed_over_all_frames, PRESENTING);
    rl_layer_test_add("/layer/lifetimes/unseen", test_use_is_unknown_where_a_tlas_was_not_seen,
                      PRESENTING);
    rl_layer_test_add("/layer/lifetimes/bounded", test_only_the_dead_that_may_matter_are_kept,
                      LAVAPIPE);
    return g_test_run();
}
