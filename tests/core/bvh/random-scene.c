#include "core/bvh/random-scene.h"

enum { SOUP_GEOMETRIES = 3, BOXES = 40 };

RlBlas *rl_test_terrain(uint32_t side, float roughness, uint64_t seed) {
    RlRandom random = rl_random_seed(seed);
    uint32_t row = side + 1;
    RlGeometry geometry = {.flags = RL_GEOMETRY_OPAQUE,
                           .primitive_count = 2 * side * side,
                           .vertex_count = row * row,
                           .vertices = g_new(float, (size_t)3 * row * row),
                           .indices = g_new(uint32_t, (size_t)6 * side * side)};
    float *vertex = geometry.vertices;
    uint32_t *index = geometry.indices;
    for (uint32_t at = 0; at < row * row; at++) {
        uint32_t x = at % row, y = at / row;
        *vertex++ = (float)x;
        *vertex++ = (float)y;
        *vertex++ = roughness * rl_random_float(&random);
        const uint32_t cell[] = {at, at + 1, at + row, at + 1, at + row + 1, at + row};
        for (size_t i = 0; x < side && y < side && i < G_N_ELEMENTS(cell); i++)
            *index++ = cell[i];
    }
    RlBlas *blas = rl_blas_new();
    blas->geometry_count = 1;
    blas->geometries = g_memdup2(&geometry, sizeof geometry);
    rl_blas_measure(blas);
    return blas;
}

static void random_point(RlRandom *random, float reach, float point[3]) {
    for (int axis = 0; axis < 3; axis++)
        point[axis] = rl_random_range(random, -reach, reach);
}

RlBlas *rl_test_soup(uint32_t triangles, uint64_t seed) {
    RlRandom random = rl_random_seed(seed);
    RlBlas *blas = rl_blas_new();
    blas->geometry_count = SOUP_GEOMETRIES;
    blas->geometries = g_new(RlGeometry, SOUP_GEOMETRIES);
    for (uint32_t g = 0; g < SOUP_GEOMETRIES; g++) {
        uint32_t count = (triangles + g) / SOUP_GEOMETRIES;
        float *vertices = g_new(float, (size_t)9 * count);
        for (size_t i = 0; i < count; i++) {
            float centre[3], size = i % 16 == 0 ? 4 : 1;
            random_point(&random, 5, centre);
            for (size_t k = 0; k < 9; k++)
                vertices[9 * i + k] = centre[k % 3] + rl_random_range(&random, -size, size);
        }
        blas->geometries[g] = (RlGeometry){.flags = RL_GEOMETRY_OPAQUE,
                                           .primitive_count = count,
                                           .vertex_count = 3 * count,
                                           .vertices = vertices};
    }
    rl_blas_measure(blas);
    return blas;
}

static RlBlas *random_boxes(RlRandom *random) {
    RlBox boxes[BOXES];
    for (size_t i = 0; i < BOXES; i++) {
        random_point(random, 5, boxes[i].min);
        for (int axis = 0; axis < 3; axis++)
            boxes[i].max[axis] = boxes[i].min[axis] + (float)rl_random_below(random, 3);
    }
    boxes[1].min[0] = NAN;
    return rl_test_procedural_blas(boxes, BOXES);
}

/* A multiple of the identity is added to keep the matrix far from singular. */
static RlInstance random_instance(RlRandom *random, uint32_t blas) {
    float at[3];
    random_point(random, 15, at);
    RlInstance instance = rl_test_instance(blas, floorf(at[0]), floorf(at[1]), floorf(at[2]));
    if (rl_random_below(random, 4) == 0)
        return instance;
    size_t turn = rl_random_below(random, 3);
    for (size_t row = 0; row < 3; row++) {
        random_point(random, 0.35F, &instance.transform[4 * row]);
        instance.transform[4 * row + (row + turn) % 3] += rl_random_below(random, 2) ? 1.3F : -1.3F;
    }
    return instance;
}

static void vary_instance(RlRandom *random, RlInstance *instance) {
    instance->flags = (uint8_t)rl_random_below(random, 12);
    instance->mask = rl_random_below(random, 3) ? 0xFF : (uint8_t)rl_random_below(random, 4);
    uint32_t fault = rl_random_below(random, 32);
    if (fault == 0)
        instance->transform[0] = instance->transform[1] = instance->transform[2] = 0;
    if (fault == 1)
        instance->transform[5] = NAN;
    if (fault == 2 || fault == 3)
        *instance = (RlInstance){.blas = RL_NONE, .blas_address = fault - 2, .mask = 0xFF};
}

RlCapture *rl_test_random_capture(uint64_t seed, uint32_t instances, bool varied) {
    RlRandom random = rl_random_seed(seed);
    RlBlas *blases[6] = {rl_test_soup(200, seed), rl_test_terrain(9, 1.5F, seed),
                         rl_test_terrain(5, 0, seed), rl_test_soup(3, seed)};
    uint32_t blas_count = 4;
    if (varied) {
        blases[0]->geometries[1].flags = blases[2]->geometries[0].flags = 0;
        blases[0]->geometries[2].vertices[9] = NAN;
        blases[1]->geometries[0].indices[7] = UINT32_MAX;
        blases[blas_count++] = random_boxes(&random);
        blases[blas_count++] = rl_test_blas(NULL, 0);
    }
    g_autofree RlInstance *placed = g_new(RlInstance, instances);
    for (uint32_t i = 0; i < instances; i++) {
        placed[i] = random_instance(&random, i % blas_count);
        if (varied)
            vary_instance(&random, &placed[i]);
    }
    return rl_test_capture(blases, blas_count, placed, instances);
}

static RlRay random_ray(RlRandom *random) {
    RlRay ray = {.t_max = INFINITY, .mask = 0xFF};
    random_point(random, 25, ray.origin);
    random_point(random, 12, ray.direction);
    for (int axis = 0; axis < 3; axis++)
        ray.direction[axis] = (ray.direction[axis] - ray.origin[axis]) / 16;
    if (rl_random_below(random, 4) == 0) {
        ray.t_min = rl_random_range(random, 0, 10);
        ray.t_max = ray.t_min + rl_random_range(random, 0, 20);
    }
    return ray;
}

static void vary_ray(RlRandom *random, RlRay *ray) {
    for (uint32_t i = rl_random_below(random, 4); i > 0; i--)
        ray->flags |= 1U << rl_random_below(random, 10);
    if (rl_random_below(random, 4) == 0)
        ray->flags = RL_RAY_TERMINATE_ON_FIRST_HIT;
    if (rl_random_below(random, 4) == 0)
        ray->mask = rl_random_below(random, 4) | 0x100;
    for (int axis = 0; axis < 3; axis++)
        if (rl_random_below(random, 5) == 0) {
            ray->origin[axis] = floorf(ray->origin[axis] / 2);
            ray->direction[axis] = copysignf(0, ray->direction[axis]);
        }
    float *numbers[] = {&ray->origin[0], &ray->direction[1], &ray->t_min, &ray->t_max};
    const float extremes[] = {NAN, INFINITY, -1, -0.0F, 3e38F, 1e-42F};
    if (rl_random_below(random, 10) == 0)
        *numbers[rl_random_below(random, 4)] = extremes[rl_random_below(random, 6)];
}

RlRay *rl_test_random_rays(uint64_t seed, size_t count, bool varied) {
    RlRandom random = rl_random_seed(seed);
    RlRay *rays = g_new(RlRay, count);
    for (size_t i = 0; i < count;) {
        RlRay first = random_ray(&random);
        if (varied)
            vary_ray(&random, &first);
        bool parallel = rl_random_below(&random, 2);
        float spread = rl_random_range(&random, 0, parallel ? 0.5F : 0.03F);
        uint32_t run = rl_random_below(&random, 12) ? 1 : rl_random_below(&random, 100);
        for (uint32_t k = 0; k < run && i < count; k++, i++) {
            rays[i] = first;
            float *moved = parallel ? rays[i].origin : rays[i].direction;
            for (int axis = 0; k > 0 && axis < 3; axis++)
                if (first.direction[axis] != 0)
                    moved[axis] += rl_random_range(&random, -spread, spread);
            if (varied && rl_random_below(&random, 64) == 0)
                vary_ray(&random, &rays[i]);
        }
    }
    return rays;
}
