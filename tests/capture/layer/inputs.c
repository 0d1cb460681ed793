/* Build inputs, in every layout that Vulkan allows. */
#include "capture/layer/harness/record.h"
#include "capture/layer/harness/tracer.h"

#include <string.h>

typedef VkAccelerationStructureGeometryTrianglesDataKHR Triangles;

static void assert_triangle(const RlBlas *blas, uint32_t geometry, uint32_t primitive,
                            const float expected[9]) {
    const float *corners[3] = {expected, expected, expected};
    g_assert_cmpuint(geometry, <, blas->geometry_count);
    g_assert_cmpuint(primitive, <, blas->geometries[geometry].primitive_count);
    g_assert_true(rl_geometry_triangle(&blas->geometries[geometry], primitive, corners));
    for (size_t i = 0; i < 9; i++)
        g_assert_cmpfloat_with_epsilon(corners[i / 3][i % 3], expected[i], 1e-6);
}

static const struct {
    VkFormat format;
    uint32_t stride;
    const void *data;
    float expected[9];
} formats[] = {
    {VK_FORMAT_R32G32B32_SFLOAT,
     16,
     (float[]){1, 2, 3, 9, 4, 5, 6, 9, 7, 8, -9, 9},
     {1, 2, 3, 4, 5, 6, 7, 8, -9}},
    {VK_FORMAT_R32G32_SFLOAT, 8, (float[]){1, 2, 3, 4, 5, 7}, {1, 2, 0, 3, 4, 0, 5, 7, 0}},
    {VK_FORMAT_R16G16_SFLOAT,
     4,
     (uint16_t[]){0x3C00, 0xC000, 0x3800, 0x7BFF, 0, 0x0200},
     {1, -2, 0, 0.5F, 65504, 0, 0, 0x1p-15F, 0}},
    {VK_FORMAT_R16G16B16A16_SFLOAT,
     8,
     (uint16_t[]){0x3C00, 0x4000, 0x4200, 1, 0xBC00, 0, 0x3400, 1, 0, 0x4900, 0, 1},
     {1, 2, 3, -1, 0, 0.25F, 0, 10, 0}},
    {VK_FORMAT_R16G16_SNORM,
     6,
     (int16_t[]){32767, -32768, 9, -32767, 0, 9, 4681, 32767, 9},
     {1, -1, 0, -1, 0, 0, 1 / 7.0F, 1, 0}},
    {VK_FORMAT_R16G16B16A16_SNORM,
     8,
     (int16_t[]){32767, 0, -4681, 5, 0, 32767, 0, 5, 0, 0, 32767, 5},
     {1, 0, -1 / 7.0F, 0, 1, 0, 0, 0, 1}},
    {VK_FORMAT_R8G8B8A8_UNORM,
     4,
     (uint8_t[]){255, 0, 51, 7, 0, 255, 0, 7, 0, 0, 255, 7},
     {1, 0, 0.2F, 0, 1, 0, 0, 0, 1}},
    {VK_FORMAT_A2B10G10R10_UNORM_PACK32,
     4,
     (uint32_t[]){1023, 341 << 10, 0xFFF00000},
     {1, 0, 0, 0, 1 / 3.0F, 0, 0, 0, 1}},
};

static void build_formats(void) {
    Gpu *gpu = gpu_open();
    Build build = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        Buffer vertices = gpu_buffer(gpu, formats[i].data, (size_t)formats[i].stride * 3);
        Triangles *triangles =
            &build_add_triangles_at(&build, vertices.address, 1)->geometry.triangles;
        triangles->vertexFormat = formats[i].format;
        triangles->vertexStride = formats[i].stride;
    }
    gpu_build(gpu, &build, NULL);
    gpu_close(gpu);
}

static void test_vertex_formats(void) {
    g_auto(RlRecorded) run = rl_record(build_formats);
    for (uint32_t i = 0; i < G_N_ELEMENTS(formats); i++)
        assert_triangle(run.capture->blases[0], i, 0, formats[i].expected);
    rl_assert_contains(run.err, "No rays were traced");
}

/* Vertex i is at (i, i % 5, -i). */
static Buffer numbered_vertices(Gpu *gpu, size_t count) {
    Buffer buffer = gpu_buffer(gpu, NULL, count * 3 * sizeof(float));
    for (size_t i = 0; i < count; i++)
        memcpy((float *)buffer.data + i * 3, (float[]){(float)i, (float)(i % 5), -(float)i}, 12);
    return buffer;
}

static void assert_numbered(const RlBlas *blas, uint32_t geometry, uint32_t primitive, int a, int b,
                            int c) {
    const int numbers[] = {a, b, c};
    float expected[9];
    for (size_t i = 0; i < 3; i++)
        memcpy(expected + i * 3,
               (float[]){(float)numbers[i], (float)(numbers[i] % 5), (float)-numbers[i]}, 12);
    assert_triangle(blas, geometry, primitive, expected);
}

static Triangles *add_indexed(Build *build, Buffer vertices, Buffer indices, VkIndexType type,
                              Range range) {
    Triangles *triangles = &build_add_triangles_at(build, vertices.address, 1)->geometry.triangles;
    triangles->indexType = type;
    triangles->indexData.deviceAddress = indices.address;
    triangles->maxVertex = (uint32_t)(vertices.size / triangles->vertexStride - 1);
    build->ranges[build->count - 1] = range;
    return triangles;
}

static void build_layouts(void) {
    Gpu *gpu = gpu_open();
    Buffer vertices = numbered_vertices(gpu, 20);
    Buffer narrow = gpu_buffer(gpu, (uint16_t[]){9, 4, 2, 0, 1, 2, 3}, 14);
    Buffer wide = gpu_buffer(gpu, (uint32_t[]){9, 9, 19, 0, 7}, 20);
    const float transforms[2][12] = {{0}, {2, 0, 0, 10, 0, 0, 1, 20, 0, 1, 0, 30}};
    Build build = {VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_BUILD_BIT_KHR};
    add_indexed(&build, vertices, narrow, VK_INDEX_TYPE_UINT16, (Range){2, 2, 10});
    add_indexed(&build, vertices, wide, VK_INDEX_TYPE_UINT32, (Range){1, 8})->maxVertex = 999;
    build_add_triangles_at(&build, vertices.address + 12, 7)->flags =
        VK_GEOMETRY_NO_DUPLICATE_ANY_HIT_INVOCATION_BIT_KHR;
    build.ranges[2] = (Range){2, 24, 4};
    build_add_triangles_at(&build, vertices.address, 1)
        ->geometry.triangles.transformData.deviceAddress =
        gpu_buffer(gpu, transforms, sizeof transforms).address;
    build.ranges[3].transformOffset = sizeof transforms[0];
    build_add_triangles_at(&build, vertices.address, 0);

    const Geometry *pointers[MAX_GEOMETRIES];
    for (size_t i = 0; i < MAX_GEOMETRIES; i++)
        pointers[i] = &build.geometries[i];
    Build boxes = {0};
    build_add_boxes(gpu, &boxes, (float[]){9, 9, 0, 1, 2, 3, 4, 5, 9, 9, 1, 1, 1, 2, 2, 2, 9, 9}, 3)
        ->geometry.aabbs.stride = 32;
    boxes.ranges[0] = (Range){2, 8};
    VkAccelerationStructureBuildGeometryInfoKHR infos[] = {
        build_info(gpu, &build, gpu_structure(gpu, &build, "Façade <1>"), NULL),
        build_info(gpu, &boxes, gpu_structure(gpu, &boxes, NULL), NULL)};
    infos[0].pGeometries = NULL;
    infos[0].ppGeometries = pointers;
    const Range *ranges[] = {build.ranges, boxes.ranges};
    VkCommandBuffer commands = gpu_begin(gpu);
    VK(gpu, CmdBuildAccelerationStructuresKHR)(commands, 2, infos, ranges);
    gpu_run(gpu, commands);
    g_print("%u", (unsigned)build_size(gpu, &build));
    gpu_close(gpu);
}

static void test_indices_offsets_and_transforms(void) {
    g_auto(RlRecorded) run = rl_record(build_layouts);
    const RlBlas *blas = run.capture->blases[0], *boxes = run.capture->blases[1];
    g_assert_cmpstr(blas->base.name, ==, "Façade <1>");
    g_assert_cmpuint(blas->base.build.flags, ==, RL_BUILD_FAST_BUILD);
    g_assert_cmpuint(blas->base.build.size, ==, g_ascii_strtoull(run.out, NULL, 10));
    g_assert_cmpuint(blas->geometry_count, ==, 5);
    g_assert_cmpuint(blas->primitive_count, ==, 6);
    assert_numbered(blas, 0, 0, 14, 12, 10);
    assert_numbered(blas, 0, 1, 11, 12, 13);
    assert_numbered(blas, 1, 0, 19, 0, 7);
    assert_numbered(blas, 2, 0, 7, 8, 9);
    assert_numbered(blas, 2, 1, 10, 11, 12);
    assert_triangle(blas, 3, 0, (float[]){10, 20, 30, 12, 19, 31, 14, 18, 32});
    g_assert_cmpuint(blas->geometries[1].flags, ==, RL_GEOMETRY_OPAQUE);
    g_assert_cmpuint(blas->geometries[2].flags, ==, RL_GEOMETRY_NO_DUPLICATE_ANY_HIT);

    const float expected[] = {0, 1, 2, 3, 4, 5, 1, 1, 1, 2, 2, 2};
    g_assert_cmpint(boxes->kind, ==, RL_BOXES);
    g_assert_cmpmem(boxes->geometries[0].boxes, boxes->primitive_count * sizeof(RlBox), expected,
                    sizeof expected);
    /* Each has a time of its own, although one call built both. */
    g_assert_cmpuint(blas->base.build.gpu_time_ns, >, 0);
    g_assert_cmpuint(boxes->base.build.gpu_time_ns, >, 0);
    g_assert_null(strstr(run.err, "maxVertex"));
}

static void build_from_one_large_buffer(void) {
    Gpu *gpu = gpu_open();
    Buffer vertices = numbered_vertices(gpu, 100000);
    Build build = {0}, understated = {0};
    add_indexed(&build, vertices, gpu_buffer(gpu, (uint32_t[]){99999, 99990, 99995}, 12),
                VK_INDEX_TYPE_UINT32, (Range){1});
    Buffer narrow = gpu_buffer(gpu, (uint16_t[]){0, 7, 1, 3, 2, 1, 0, 0}, 16);
    add_indexed(&build, vertices, narrow, VK_INDEX_TYPE_UINT16, (Range){2, 2, 70000});
    gpu_build(gpu, &build, NULL);
    add_indexed(&understated, vertices, narrow, VK_INDEX_TYPE_UINT16, (Range){2})->maxVertex = 3;
    gpu_build(gpu, &understated, NULL);
    gpu_close(gpu);
}

static void test_a_shared_buffer_is_not_stored_whole(void) {
    g_auto(RlRecorded) run = rl_record(build_from_one_large_buffer);
    const RlBlas *blas = run.capture->blases[0], *understated = run.capture->blases[1];
    assert_numbered(blas, 0, 0, 99999, 99990, 99995);
    assert_numbered(blas, 1, 0, 70007, 70001, 70003);
    assert_numbered(blas, 1, 1, 70002, 70001, 70000);
    g_assert_cmpuint(blas->geometries[0].vertex_count, ==, 10);
    g_assert_cmpuint(blas->geometries[1].vertex_count, ==, 8);

    const float *corners[3];
    g_assert_false(rl_geometry_triangle(&understated->geometries[0], 0, corners));
    assert_numbered(understated, 0, 1, 3, 2, 1);
    rl_assert_contains(run.err, "Some BLASes (1) have indices above their maxVertex");
}

/* With or without the layer, NVIDIA's driver never ends such a build. A lavapipe that builds with
 * dispatches of its own skips them, and crashes on what they did not write. */
static bool fails_under_a_false_condition(const Gpu *gpu) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(gpu->physical, &properties);
    return gpu->driver == VK_DRIVER_ID_NVIDIA_PROPRIETARY ||
           (gpu->driver == VK_DRIVER_ID_MESA_LLVMPIPE &&
            properties.driverVersion >= VK_MAKE_VERSION(25, 1, 0));
}

/* A false condition stops dispatches, with which the layer gathers inputs, but not builds. */
static void build_under_a_false_condition(void) {
    VkPhysicalDeviceConditionalRenderingFeaturesEXT features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CONDITIONAL_RENDERING_FEATURES_EXT,
        .conditionalRendering = true};
    Gpu *gpu = gpu_open_with(
        (GpuOptions){.extension = "VK_EXT_conditional_rendering", .features = &features});
    const VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = 4,
                                     .usage = VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT};
    VkConditionalRenderingBeginInfoEXT condition = {
        VK_STRUCTURE_TYPE_CONDITIONAL_RENDERING_BEGIN_INFO_EXT};
    const uint32_t value[64] = {fails_under_a_false_condition(gpu)};
    CHECK(vkCreateBuffer(gpu->device, &info, NULL, &condition.buffer));
    CHECK(vkBindBufferMemory(gpu->device, condition.buffer,
                             gpu_buffer(gpu, value, sizeof value).memory, 0));
    gpu_own(gpu, vkDestroyBuffer, condition.buffer);

    Build mesh = {0}, scene = {0};
    add_indexed(&mesh, numbered_vertices(gpu, 100000),
                gpu_buffer(gpu, (uint32_t[]){99999, 99990, 99995}, 12), VK_INDEX_TYPE_UINT32,
                (Range){1});
    Structure blas = gpu_structure(gpu, &mesh, NULL);
    Instance instance = instance_of(blas, 0);
    VkDeviceAddress pointer = gpu_buffer(gpu, &instance, sizeof instance).address;
    build_add_instances_at(&scene, gpu_buffer(gpu, &pointer, sizeof pointer).address, 1)
        ->geometry.instances.arrayOfPointers = true;
    VkCommandBuffer commands = gpu_begin(gpu);
    VK(gpu, CmdBeginConditionalRenderingEXT)(commands, &condition);
    gpu_cmd_build(gpu, commands, &mesh, blas, NULL);
    gpu_cmd_build(gpu, commands, &scene, gpu_structure(gpu, &scene, NULL), NULL);
    VK(gpu, CmdEndConditionalRenderingEXT)(commands);
    gpu_cmd_build(gpu, commands, &scene, gpu_structure(gpu, &scene, NULL), NULL);
    gpu_run(gpu, commands);
    gpu_close(gpu);
}

static void test_conditional_rendering_spoils_no_inputs(void) {
    g_auto(RlRecorded) run = rl_record(build_under_a_false_condition);
    assert_numbered(run.capture->blases[0], 0, 0, 99999, 99990, 99995);
    g_assert_true(run.capture->tlases[0]->base.build.unknown_contents);
    rl_assert_contains(run.err, "pointers to their instances could not be followed");
    g_assert_cmpuint(run.capture->tlases[1]->instance_count, ==, 1);
    g_assert_cmpuint(run.capture->tlases[1]->instances[0].blas, ==, 0);
}

static void build_from_passing_data(void) {
    Gpu *gpu = gpu_open();
    Tracer writer = tracer_new_compute(gpu, "vertices.comp.spv");
    Structure unused = gpu_wall_scene(gpu, 1, NULL);
    Build build = {0};
    build_add_triangles_at(&build, writer.image.address, 1);
    VkCommandBuffer commands = gpu_begin(gpu);
    tracer_cmd(&writer, commands, unused, TRACER_GROUP_SIDE, TRACER_GROUP_SIDE, 1);
    gpu_cmd_build(gpu, commands, &build, gpu_structure(gpu, &build, NULL), NULL);
    vkCmdFillBuffer(commands, writer.image.handle, 0, VK_WHOLE_SIZE, 0);
    gpu_run(gpu, commands);
    gpu_free_buffer(gpu, writer.image);
    gpu_close(gpu);
}

static void test_data_from_a_shader_that_is_gone_after(void) {
    g_auto(RlRecorded) run = rl_record(build_from_passing_data);
    assert_triangle(run.capture->blases[1], 0, 0, (float[]){0, 1, 4, 9, 16, 25, 36, 49, 64});
}

enum { ROOM = 16384 };

/* Generic structures in one buffer, and a TLAS by pointers that the GPU writes. */
static void build_instances(void) {
    Gpu *gpu = gpu_open();
    Tracer tracer = tracer_new_preferring_queries(gpu);
    tracer.hit.stride = 0; /* One record serves every instance's offset. */
    Build walls[] = {wall_build(gpu, 1, 1), wall_build(gpu, 2, 1)}, direct = {0}, indirect = {0};
    Buffer shared = gpu_device_buffer(gpu, (size_t)5 * ROOM);
    Structure made[4];
    for (size_t i = 0; i < 4; i++)
        made[i] = gpu_structure_in(gpu, shared, (i + 1) * ROOM, ROOM,
                                   VK_ACCELERATION_STRUCTURE_TYPE_GENERIC_KHR, NULL);
    Instance instances[] = {
        {.mask = 0}, instance_of(made[1], 3), {.mask = 1}, instance_of(made[0], 0)};
    instances[1].instanceCustomIndex = 0xABCDEF;
    instances[1].instanceShaderBindingTableRecordOffset = 0x123456;
    instances[1].mask = 0x81;
    instances[1].flags = VK_GEOMETRY_INSTANCE_FORCE_OPAQUE_BIT_KHR;
    VkDeviceAddress first = gpu_buffer(gpu, instances, sizeof instances).address;
    build_add_instances_at(&direct, first, 3);
    direct.ranges[0].primitiveOffset = sizeof(Instance);
    Buffer pointers = gpu_device_buffer(gpu, 64);
    build_add_instances_at(&indirect, pointers.address, 3)->geometry.instances.arrayOfPointers =
        true;
    indirect.ranges[0].primitiveOffset = 16;

    VkCommandBuffer commands = gpu_begin(gpu);
    /* The null instance is last: lavapipe 26.1 misses one that follows it, layer or no layer. */
    vkCmdUpdateBuffer(commands, pointers.handle, 16, 24,
                      (VkDeviceAddress[]){first + 192, first + 64, first + 128});
    tracer_bind(&tracer, commands, made[3]);
    gpu_cmd_build(gpu, commands, &walls[0], made[0], NULL);
    gpu_cmd_build(gpu, commands, &walls[1], made[1], NULL);
    gpu_cmd_build(gpu, commands, &direct, made[2], NULL);
    gpu_cmd_build(gpu, commands, &indirect, made[3], NULL);
    /* With what was bound before the layer's own dispatch. */
    tracer_dispatch(&tracer, commands, 8, 8, 1);
    gpu_run(gpu, commands);
    g_assert_cmpuint(tracer_count_hits(&tracer), ==, 40);
    gpu_close(gpu);
}

static void test_instances_and_arrays_of_pointers(void) {
    g_auto(RlRecorded) run = rl_record(build_instances);
    g_assert_cmpuint(run.capture->blas_count, ==, 2);
    g_assert_cmpuint(run.capture->tlas_count, ==, 2);
    g_assert_cmpuint(run.capture->blases[1]->base.build.address -
                         run.capture->blases[0]->base.build.address,
                     ==, ROOM);
    for (size_t i = 0; i < 2; i++) {
        const RlTlas *tlas = run.capture->tlases[i];
        g_assert_cmpuint(tlas->instance_count, ==, 3);
        const RlInstance *moved = &tlas->instances[i];
        g_assert_cmpuint(moved->blas, ==, 1);
        g_assert_cmpuint(moved->blas_address, ==, run.capture->blases[1]->base.build.address);
        g_assert_cmpfloat(moved->transform[3], ==, 3);
        g_assert_cmpuint(moved->custom_index, ==, 0xABCDEF);
        g_assert_cmpuint(moved->hit_group, ==, 0x123456);
        g_assert_cmpuint(moved->mask, ==, 0x81);
        g_assert_cmpuint(moved->flags, ==, RL_INSTANCE_FORCE_OPAQUE);
        g_assert_cmpint(rl_instance_state(&tlas->instances[1 + i]), ==, RL_STATE_NULL);
        g_assert_cmpuint(tlas->instances[2 - i * 2].blas, ==, 0);
    }
    rl_assert_rays(run.capture, 0, 1, 64, 40);
}

int main(int argc, char **argv) {
    rl_layer_test_init(&argc, &argv);
    rl_layer_test_add("/layer/inputs/formats", test_vertex_formats);
    rl_layer_test_add("/layer/inputs/layouts", test_indices_offsets_and_transforms);
    rl_layer_test_add("/layer/inputs/shared-buffer", test_a_shared_buffer_is_not_stored_whole);
    rl_layer_test_add("/layer/inputs/conditional", test_conditional_rendering_spoils_no_inputs,
                      "VK_EXT_conditional_rendering");
    rl_layer_test_add("/layer/inputs/passing", test_data_from_a_shader_that_is_gone_after);
    rl_layer_test_add("/layer/inputs/instances", test_instances_and_arrays_of_pointers);
    return g_test_run();
}
