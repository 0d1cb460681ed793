#include "capture/layer/rays/columns.h"

#include "core/trace/replay.h"

#include <stdio.h>
#include <string.h>

static Instance place(Structure blas, float x, float z, uint32_t hit_group, uint32_t flags) {
    Instance instance = instance_of(blas, x);
    instance.transform.matrix[2][3] = z;
    instance.instanceCustomIndex = 99;
    instance.instanceShaderBindingTableRecordOffset = hit_group;
    instance.flags = flags;
    return instance;
}

Structure columns_scene(Gpu *gpu) {
    float vertices[COLUMNS][9], boxes[COLUMNS][6];
    for (int row = 0; row < COLUMNS; row++) {
        float low = (float)row + 0.1F, high = (float)row + 0.9F;
        memcpy(vertices[row], (float[]){0.1F, low, 0, 0.9F, low, 0, 0.5F, high, 0},
               sizeof *vertices);
        memcpy(boxes[row], (float[]){0.1F, low, 0, 0.9F, high, 1}, sizeof *boxes);
    }
    /* Each shader must run exactly once for a candidate. */
    const VkGeometryFlagsKHR once = VK_GEOMETRY_NO_DUPLICATE_ANY_HIT_INVOCATION_BIT_KHR;
    Build triangles = {0}, procedural = {0};
    build_add_triangles(gpu, &triangles, (float[]){0, -9, 0, 1, -9, 0, 0, -8, 0}, 1);
    build_add_triangles(gpu, &triangles, vertices[0], COLUMNS)->flags |= once;
    build_add_boxes(gpu, &procedural, boxes[0], COLUMNS)->flags = once;
    Structure solid = gpu_build(gpu, &triangles, NULL);
    const Instance instances[] = {
        place(solid, 0, 1, 0, 0),
        place(solid, 1, 2, 0,
              VK_GEOMETRY_INSTANCE_FORCE_NO_OPAQUE_BIT_KHR |
                  VK_GEOMETRY_INSTANCE_TRIANGLE_FLIP_FACING_BIT_KHR),
        place(gpu_build(gpu, &procedural, NULL), 2, 3, 2, 0),
        place(solid, 0, -1, 0, 0),
    };
    return gpu_tlas(gpu, instances, G_N_ELEMENTS(instances), NULL);
}

void columns_run(const Tracer *tracer, Structure scene) {
    VkCommandBuffer commands = gpu_begin(tracer->gpu);
    tracer_cmd(tracer, commands, scene, COLUMNS, COLUMNS, 1);
    gpu_run(tracer->gpu, commands);
    for (int i = 0; i < COLUMN_LAUNCHES; i++)
        printf("%u%c", ((const uint32_t *)tracer->image.data)[i],
               i + 1 < COLUMN_LAUNCHES ? ' ' : '\n');
}

RlRayBlock *replayed_rays(RlCapture *capture, uint32_t dispatch) {
    g_assert_cmpstr(rl_recorded_ray_totals(capture, dispatch)->incomplete, ==, NULL);
    RlRayBlock *block = rl_dispatch_read_block(&capture->dispatches[dispatch], 0, NULL, NULL);
    g_autoptr(RlScene) scene = rl_scene_build(capture, NULL, NULL, NULL);
    g_autoptr(RlTracer) tracer = rl_tracer_new(scene, RL_KERNEL_REFERENCE, NULL, NULL);
    for (uint32_t i = 0; i < block->ray_count; i++) {
        const RlRayRecord *ray = &block->rays[i];
        RlTraceResult result;
        g_assert_true(rl_replay_rays(tracer, ray, 1, NULL, &result, NULL));
        g_assert_true(rl_replay_agrees(ray, &result));
        if (ray->result == RL_RESULT_HIT && !result.hit.procedural)
            g_assert_cmpuint(ray->hit_kind, ==,
                             result.hit.front_face ? RL_HIT_FRONT_FACE : RL_HIT_BACK_FACE);
    }
    return block;
}

char *columns_results(const RlRayBlock *rays, uint32_t position) {
    static const char letters[] = {[RL_RESULT_UNKNOWN] = '?',
                                   [RL_RESULT_MISS] = 'm',
                                   [RL_RESULT_HIT] = 'H',
                                   [RL_RESULT_OCCLUDED] = 'O'};
    GString *text = g_string_new(NULL);
    for (uint32_t launch = 0; launch < COLUMN_LAUNCHES; launch++) {
        uint32_t count, first = rl_ray_block_find(rays, launch, &count);
        g_string_append_printf(
            text, "%c%s", position < count ? letters[rays->rays[first + position].result] : '-',
            launch % COLUMNS == COLUMNS - 1 ? " " : "");
    }
    return g_string_free(text, false);
}

void columns_assert_primary(const RlRayRecord *ray) {
    uint32_t x = ray->launch % COLUMNS, y = ray->launch / COLUMNS;
    const RlRay expected = {{(float)x + 0.5F, (float)y + 0.5F, 0}, 0.25F, {0, 0, 1}, 100, 0, 0x7F};
    g_assert_cmpmem(&ray->ray, sizeof ray->ray, &expected, sizeof expected);
    g_assert_cmpuint(ray->tlas, ==, 0);
    g_assert_false(ray->has & RL_HAS_PARENT);
    if (ray->result != RL_RESULT_HIT)
        return;
    g_assert_cmpuint(ray->instance, ==, x);
    g_assert_cmpuint(ray->geometry, ==, x < 2);
    g_assert_cmpuint(ray->primitive, ==, y);
    g_assert_cmpfloat_with_epsilon(ray->t, x < 2 ? x + 1.0 : 3.5, 1e-6);
}
