/* A pipeline with every type of shader, on the scene of columns.h.
 *
 * The any-hit shader rejects odd primitives, and ends the ray at primitive 2. The intersection
 * shader reports all but primitive 3. In column 0 the closest-hit shader calls the callable, then
 * traces a shadow ray with miss index 1, which instance 3 blocks in rows 0 and 1. */
#include "capture/layer/rays/columns.h"

#include <string.h>

enum { RAYGEN, MISS, CALLABLE, CLOSEST_HIT, ANY_HIT, INTERSECTION, STAGES };
enum { GENERAL_GROUPS = 4, GROUPS = GENERAL_GROUPS + 3 };

typedef VkRayTracingShaderGroupCreateInfoKHR Group;
typedef VkPipelineShaderStageCreateInfo Stage;

static Group general(uint32_t stage) {
    return (Group){VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
                   .generalShader = stage, VK_SHADER_UNUSED_KHR, VK_SHADER_UNUSED_KHR,
                   VK_SHADER_UNUSED_KHR};
}

/* `first` is where the closest-hit shader is among the stages. */
static Group hit_group(uint32_t first, bool procedural) {
    return (Group){VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
                   .type = procedural ? VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR
                                      : VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR,
                   VK_SHADER_UNUSED_KHR,
                   first,
                   first + 1,
                   procedural ? first + 2 : VK_SHADER_UNUSED_KHR};
}

static VkPipeline create(const Tracer *tracer, VkRayTracingPipelineCreateInfoKHR info) {
    Gpu *gpu = tracer->gpu;
    const VkRayTracingPipelineInterfaceCreateInfoKHR interface = {
        VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_INTERFACE_CREATE_INFO_KHR, NULL, 4, 8};
    info.sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR;
    info.pLibraryInterface = &interface;
    info.maxPipelineRayRecursionDepth = 2;
    info.layout = tracer->layout;
    VkPipeline pipeline;
    CHECK(
        VK(gpu, CreateRayTracingPipelinesKHR)(gpu->device, NULL, NULL, 1, &info, NULL, &pipeline));
    gpu_own(gpu, vkDestroyPipeline, pipeline);
    return pipeline;
}

Tracer columns_tracer(Gpu *gpu, const char *raygen, const char *miss_shader, bool library,
                      VkPipelineCreateFlags flags) {
    Tracer tracer = tracer_new_layout(gpu, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR);
    const Stage stages[STAGES] = {
        gpu_stage(gpu, VK_SHADER_STAGE_RAYGEN_BIT_KHR, raygen),
        gpu_stage(gpu, VK_SHADER_STAGE_MISS_BIT_KHR, miss_shader),
        gpu_stage(gpu, VK_SHADER_STAGE_CALLABLE_BIT_KHR, "rays/columns.rcall.spv"),
        gpu_stage(gpu, VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR, "rays/columns.rchit.spv"),
        gpu_stage(gpu, VK_SHADER_STAGE_ANY_HIT_BIT_KHR, "rays/columns.rahit.spv"),
        gpu_stage(gpu, VK_SHADER_STAGE_INTERSECTION_BIT_KHR, "rays/columns.rint.spv")};
    gpu_set_name(gpu, VK_OBJECT_TYPE_SHADER_MODULE, stages[CLOSEST_HIT].module, "Columns");
    uint32_t first = library ? 0 : CLOSEST_HIT;
    const Group groups[GROUPS] = {
        general(RAYGEN),         general(MISS),           general(MISS),         general(CALLABLE),
        hit_group(first, false), hit_group(first, false), hit_group(first, true)};
    VkRayTracingPipelineCreateInfoKHR info = {.flags = flags,
                                              .stageCount = STAGES,
                                              .pStages = stages,
                                              .groupCount = GROUPS,
                                              .pGroups = groups};
    VkPipeline hit_groups;
    const VkPipelineLibraryCreateInfoKHR libraries = {
        VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, NULL, 1, &hit_groups};
    if (library) {
        hit_groups =
            create(&tracer,
                   (VkRayTracingPipelineCreateInfoKHR){.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR,
                                                       .stageCount = STAGES - CLOSEST_HIT,
                                                       .pStages = stages + CLOSEST_HIT,
                                                       .groupCount = GROUPS - GENERAL_GROUPS,
                                                       .pGroups = groups + GENERAL_GROUPS});
        gpu_set_name(gpu, VK_OBJECT_TYPE_PIPELINE, hit_groups, "Materials");
        info.stageCount = CLOSEST_HIT;
        info.groupCount = GENERAL_GROUPS;
        info.pLibraryInfo = &libraries;
    }
    tracer.pipeline = create(&tracer, info);
    tracer.raygen = gpu_shader_table(gpu, tracer.pipeline, 0, 1);
    tracer.miss = gpu_shader_table(gpu, tracer.pipeline, 1, 2);
    tracer.callable = gpu_shader_table(gpu, tracer.pipeline, 3, 1);
    tracer.hit = gpu_shader_table(gpu, tracer.pipeline, GENERAL_GROUPS, GROUPS - GENERAL_GROUPS);
    return tracer;
}

static void trace_with_and_without_shadow_miss(void) {
    Gpu *gpu = gpu_open();
    Structure scene = columns_scene(gpu);
    Tracer tracer =
        columns_tracer(gpu, "rays/columns.rgen.spv", "rays/columns.rmiss.spv", false, 0);
    columns_run(&tracer, scene);
    /* The table goes on with zeros, which are a null shader. */
    tracer.miss = gpu_shader_table(gpu, tracer.pipeline, 1, 1);
    tracer.miss.size *= 2;
    columns_run(&tracer, scene);
    gpu_close(gpu);
}

static void assert_results(const RlRayBlock *rays, uint32_t position, const char *expected) {
    g_autofree char *results = columns_results(rays, position);
    g_assert_cmpstr(results, ==, expected);
}

static void assert_shader_counts(const RlCapture *capture, uint32_t dispatch, uint64_t misses) {
    const RlShaderCounts *counts = &rl_recorded_ray_totals(capture, dispatch)->invocations;
    const uint64_t expected[RL_SHADER_TYPE_COUNT] = {
        [RL_SHADER_RAYGEN] = 16,     [RL_SHADER_CLOSEST_HIT] = 4 + 2 + 2,
        [RL_SHADER_ANY_HIT] = 4 + 3, [RL_SHADER_INTERSECTION] = 4,
        [RL_SHADER_MISS] = misses,   [RL_SHADER_CALLABLE] = 4};
    g_assert_cmphex(counts->known, ==, (1 << RL_SHADER_TYPE_COUNT) - 1);
    for (size_t type = 0; type < RL_SHADER_TYPE_COUNT; type++)
        g_assert_cmpuint(counts->calls[type], ==, expected[type]);
}

static void assert_candidates(const RlRayRecord *ray) {
    uint32_t x = ray->launch % COLUMNS, y = ray->launch / COLUMNS;
    bool judged = x == 1 || (x == 2 && y != 3);
    g_assert_true(ray->has & RL_HAS_SHADER_CALLS);
    g_assert_cmpuint(ray->any_hit_calls, ==, judged);
    g_assert_cmpuint(ray->any_hit_rejections, ==, judged && y % 2 == 1);
    g_assert_cmpuint(ray->intersection_calls, ==, x == 2);
    g_assert_cmpuint(ray->verdict_count, ==, x == 1 || x == 2);
    const RlVerdict verdict = {x, x == 1, y, y % 2 == 0};
    if (ray->verdict_count > 0)
        g_assert_cmpmem(ray->verdicts, sizeof verdict, &verdict, sizeof verdict);
    if (x == 2 && ray->result == RL_RESULT_HIT)
        g_assert_cmpuint(ray->hit_kind, ==, 7);
}

static void assert_shadow(const RlRayRecord *ray) {
    g_assert_cmphex(ray->ray.flags, ==, RL_RAY_TERMINATE_ON_FIRST_HIT | RL_RAY_SKIP_CLOSEST_HIT);
    g_assert_cmpfloat(ray->ray.direction[2], ==, -1);
    g_assert_true(ray->has & RL_HAS_SHADER_TABLE);
    g_assert_cmpuint(ray->table_offset, ==, 1);
    g_assert_cmpuint(ray->table_stride, ==, 0);
    g_assert_cmpuint(ray->miss_index, ==, 1);
}

static const RlRayRecord *checked_first_ray(const RlRayBlock *rays, uint32_t launch,
                                            uint32_t *count) {
    const RlRayRecord *ray = &rays->rays[rl_ray_block_find(rays, launch, count)];
    columns_assert_primary(ray);
    assert_candidates(ray);
    return ray;
}

static void assert_launches(const RlRayBlock *rays) {
    assert_results(rays, 0, "HHHm Hmmm HHHm Hmmm ");
    assert_results(rays, 2, "---- ---- ---- ---- ");
    for (uint32_t launch = 0; launch < COLUMN_LAUNCHES; launch++) {
        uint32_t count;
        const RlRayRecord *ray = checked_first_ray(rays, launch, &count);
        if (count == 1)
            continue;
        g_assert_true(ray[1].has & RL_HAS_PARENT);
        g_assert_cmpuint(ray[1].parent, ==, 0);
        if (launch % COLUMNS == 0)
            assert_shadow(&ray[1]);
    }
}

static void test_every_shader_is_logged(void) {
    g_auto(RlRecorded) run = rl_record(trace_with_and_without_shadow_miss);
    g_assert_true(g_str_has_prefix(run.out, COLUMNS_IMAGE));
    g_autoptr(RlRayBlock) rays = replayed_rays(run.capture, 0);
    assert_launches(rays);
    assert_results(rays, 1, "O--- O--- m--- m--- ");
    assert_shader_counts(run.capture, 0, 8 + 2);

    /* With no miss shader, nothing tells a blocked shadow ray from a free one. */
    g_autoptr(RlRayBlock) silent = replayed_rays(run.capture, 1);
    assert_launches(silent);
    assert_results(silent, 1, "?--- ?--- ?--- ?--- ");
    assert_shader_counts(run.capture, 1, 8);

    g_auto(RlRecorded) idle =
        rl_record(trace_with_and_without_shadow_miss, "RAYLENS_TRIGGER=request");
    g_assert_cmpstr(idle.out, ==, run.out);
    g_auto(RlRecorded) bare = rl_record(trace_with_and_without_shadow_miss, "VK_INSTANCE_LAYERS=");
    g_assert_cmpstr(bare.out, ==, run.out);
}

static void trace_with_library(void) {
    Gpu *gpu = gpu_open();
    Tracer tracer = columns_tracer(gpu, "rays/columns.rgen.spv", "rays/columns.rmiss.spv", true, 0);
    columns_run(&tracer, columns_scene(gpu));
    gpu_close(gpu);
}

static void test_library_is_logged(void) {
    g_auto(RlRecorded) run = rl_record(trace_with_library);
    g_assert_cmpstr(run.out, ==, COLUMNS_IMAGE);
    g_autoptr(RlRayBlock) rays = replayed_rays(run.capture, 0);
    assert_launches(rays);
    assert_results(rays, 1, "O--- O--- m--- m--- ");
    assert_shader_counts(run.capture, 0, 8 + 2);
}

static void trace_with_queries_in_miss_shaders(void) {
    Gpu *gpu = gpu_open();
    Structure scene = columns_scene(gpu);
    Tracer querying =
        columns_tracer(gpu, "rays/columns.rgen.spv", "rays/querying.rmiss.spv", false, 0);
    columns_run(&querying, scene);
    Tracer refused =
        columns_tracer(gpu, "rays/columns.rgen.spv", "rays/refused.rmiss.spv", true, 0);
    columns_run(&refused, scene);
    gpu_close(gpu);
}

static void test_queries_in_a_pipeline(void) {
    g_auto(RlRecorded) run = rl_record(trace_with_queries_in_miss_shaders);
    g_assert_cmpstr(run.out, ==, COLUMNS_IMAGE COLUMNS_IMAGE);
    g_autoptr(RlRayBlock) rays = replayed_rays(run.capture, 0);
    assert_launches(rays);
    assert_results(rays, 1, "O--H O--H m--H m--H ");

    /* One shader was refused, though those of its library were rewritten. */
    const RlRayTotals *ray_totals = rl_recorded_ray_totals(run.capture, 1);
    g_assert_false(ray_totals->rays_known);
    g_assert_cmpuint(ray_totals->invocations.known, ==, 0);
    rl_assert_contains(ray_totals->incomplete, "ray queries in an array");
}

static void trace_without_boxes(void) {
    Gpu *gpu = gpu_open();
    Tracer tracer = columns_tracer(gpu, "rays/columns.rgen.spv", "rays/querying.rmiss.spv", false,
                                   VK_PIPELINE_CREATE_RAY_TRACING_SKIP_AABBS_BIT_KHR);
    columns_run(&tracer, columns_scene(gpu));
    gpu_close(gpu);
}

static void test_pipeline_flag_is_a_flag_of_its_rays(void) {
    g_auto(RlRecorded) run = rl_record(trace_without_boxes);
    g_autoptr(RlRayBlock) block = rl_dispatch_read_block(run.capture->dispatches, 0, NULL, NULL);
    unsigned queries = 0;
    for (const RlRayRecord *ray = block->rays; ray < block->rays + block->ray_count; ray++) {
        bool is_query = !(ray->has & RL_HAS_SHADER_TABLE);
        g_assert_cmphex(ray->ray.flags & RL_RAY_SKIP_BOXES, ==, is_query ? 0 : RL_RAY_SKIP_BOXES);
        queries += is_query;
    }
    g_assert_true(queries > 0 && queries < block->ray_count);
}

static void trace_with_hit_objects(void) {
    Feature reordering = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_INVOCATION_REORDER_FEATURES_NV, NULL, true};
    Gpu *gpu = gpu_open_with((GpuOptions){.extension = HIT_OBJECTS, .features = &reordering});
    Structure scene = columns_scene(gpu);
    const char *const raygens[] = {"rays/reordered.rgen.spv", "rays/deferred.rgen.spv"};
    for (size_t i = 0; i < G_N_ELEMENTS(raygens); i++) {
        Tracer tracer = columns_tracer(gpu, raygens[i], "rays/columns.rmiss.spv", false, 0);
        columns_run(&tracer, scene);
    }
    gpu_close(gpu);
}

/* The shadow ray comes from the shader of a hit that was recorded anew, two rays later. */
static void assert_deferred_launches(const RlRayBlock *rays) {
    assert_results(rays, 0, "HHHm Hmmm HHHm Hmmm ");
    assert_results(rays, 1, "mmmm mmmm mmmm mmmm ");
    assert_results(rays, 2, "Hmmm Hmmm Hmmm Hmmm ");
    assert_results(rays, 3, "O--- O--- m--- m--- ");
    assert_results(rays, 4, "---- ---- ---- ---- ");
    for (uint32_t launch = 0; launch < COLUMN_LAUNCHES; launch++) {
        uint32_t count;
        const RlRayRecord *ray = checked_first_ray(rays, launch, &count);
        for (uint32_t i = 0; i < 3; i++)
            g_assert_cmpint(!(ray[i].has & RL_HAS_NO_SHADING), ==,
                            i == 0 && ray->result == RL_RESULT_HIT);
        for (uint32_t i = 1; i < count; i++)
            g_assert_cmpuint(ray[i].has & RL_HAS_PARENT ? ray[i].parent : RL_NONE, ==,
                             i == 3 ? 0 : RL_NONE);
    }
}

static void test_hit_objects_are_logged(void) {
    g_auto(RlRecorded) run = rl_record(trace_with_hit_objects);
    g_assert_cmpstr(run.out, ==, COLUMNS_IMAGE COLUMNS_IMAGE);
    g_autoptr(RlRayBlock) rays = replayed_rays(run.capture, 0);
    assert_launches(rays);
    assert_results(rays, 1, "O--- O--- m--- m--- ");
    assert_shader_counts(run.capture, 0, 8 + 2);
    g_autoptr(RlRayBlock) deferred = replayed_rays(run.capture, 1);
    assert_deferred_launches(deferred);
    assert_shader_counts(run.capture, 1, 16 + 2);

    g_auto(RlRecorded) idle = rl_record(trace_with_hit_objects, "RAYLENS_TRIGGER=request");
    g_assert_cmpstr(idle.out, ==, run.out);
}

void add_pipeline_tests(void) {
    rl_layer_test_add("/rays/pipeline/hit-objects", test_hit_objects_are_logged, HIT_OBJECTS);
    rl_layer_test_add("/rays/pipeline/flags", test_pipeline_flag_is_a_flag_of_its_rays,
                      RAY_QUERIES);
    rl_layer_test_add("/rays/pipeline/every-shader", test_every_shader_is_logged);
    rl_layer_test_add("/rays/pipeline/library", test_library_is_logged);
    rl_layer_test_add("/rays/pipeline/queries", test_queries_in_a_pipeline, RAY_QUERIES);
}
