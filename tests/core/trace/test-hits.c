/* Hits against independent answers, and the cases at which traversals tend to fail. */
#include "core/trace/rig.h"

#ifdef HAVE_EMBREE
#include "embree.h"
#include "exact.h"
#endif

static const char *const models[] = {"rdna2", "rdna4"};

static double triple_product(const double a[3], const double b[3], const double c[3]) {
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
           a[2] * (b[0] * c[1] - b[1] * c[0]);
}

/* Cramer's rule in double and in world space, which shares nothing with the kernels. */
static bool solve(const RlRay *ray, const float *transform, const float *const corners[3],
                  RlHit *hit) {
    double first[3], second[3], offset[3], back[3];
    for (size_t row = 0; row < 3; row++) {
        const float *m = transform + 4 * row;
        double at[3];
        for (int i = 0; i < 3; i++)
            at[i] = (double)m[0] * corners[i][0] + (double)m[1] * corners[i][1] +
                    (double)m[2] * corners[i][2] + m[3];
        first[row] = at[1] - at[0];
        second[row] = at[2] - at[0];
        offset[row] = ray->origin[row] - at[0];
        back[row] = -ray->direction[row];
    }
    double volume = triple_product(back, first, second);
    hit->t = (float)(triple_product(offset, first, second) / volume);
    hit->u = (float)(triple_product(back, offset, second) / volume);
    hit->v = (float)(triple_product(back, first, offset) / volume);
    hit->front_face = (volume > 0) == (rl_transform_determinant(transform) > 0);
    return hit->u >= 0 && hit->v >= 0 && hit->u + hit->v <= 1 && hit->t > ray->t_min &&
           hit->t < ray->t_max;
}

static RlTraceResult brute_force(const RlCapture *capture, RlRay ray) {
    RlTraceResult best = {0};
    for (uint32_t i = 0; i < capture->tlases[0]->instance_count; i++) {
        const RlInstance *instance = &capture->tlases[0]->instances[i];
        const RlBlas *blas = capture->blases[instance->blas];
        for (uint32_t g = 0; g < blas->geometry_count; g++)
            for (uint32_t p = 0; p < blas->geometries[g].primitive_count; p++) {
                const float *corners[3];
                RlHit hit = {.instance = i, .geometry = g, .primitive = p};
                if (!rl_geometry_triangle(&blas->geometries[g], p, corners) ||
                    !solve(&ray, instance->transform, corners, &hit))
                    continue;
                best = (RlTraceResult){.found = true, .hit = hit};
                ray.t_max = hit.t;
            }
    }
    return best;
}

static void assert_same_hit(const RlTraceResult *ours, bool found, const RlHit *theirs) {
    g_assert_cmpint(ours->found, ==, found);
    if (!found)
        return;
    g_assert_cmpuint(ours->hit.instance, ==, theirs->instance);
    g_assert_cmpuint(ours->hit.geometry, ==, theirs->geometry);
    g_assert_cmpuint(ours->hit.primitive, ==, theirs->primitive);
    g_assert_cmpfloat_with_epsilon(ours->hit.t, theirs->t, 1e-3);
    g_assert_cmpfloat_with_epsilon(ours->hit.u, theirs->u, 5e-3);
    g_assert_cmpfloat_with_epsilon(ours->hit.v, theirs->v, 5e-3);
}

static void test_hits_equal_brute_force(void) {
    enum { RAYS = 500 };
    for (uint64_t seed = 0; seed < 4; seed++) {
        g_auto(Rig) rig = rig_new(rl_test_random_capture(seed, 20, false), models[seed % 2]);
        g_autofree RlRay *rays = rl_test_random_rays(seed, RAYS, false);
        g_autofree RlTraceResult *results = rig_trace_all(&rig, rays, RAYS);
        unsigned hits = 0;
        for (size_t i = 0; i < RAYS; i++) {
            RlTraceResult expected = brute_force(rig.capture, rays[i]);
            assert_same_hit(&results[i], expected.found, &expected.hit);
            g_assert_cmpint(results[i].hit.front_face, ==, expected.hit.front_face);
            hits += expected.found;
        }
        g_assert_cmpuint(hits, >, RAYS / 5);
    }
}

static void test_hits_equal_embree(void) {
#ifdef HAVE_EMBREE
    enum { RAYS = 3000 };
    for (uint64_t seed = 10; seed < 14; seed++) {
        g_auto(Rig) rig = rig_new(rl_test_random_capture(seed, 40, false), models[seed % 2]);
        g_autoptr(RlEmbree) embree = rl_embree_new(rig.capture, 0, 1, NULL);
        g_assert_true(rl_embree_build(embree, NULL));
        g_autofree RlRay *rays = rl_test_random_rays(seed, RAYS, false);
        g_autofree RlTraceResult *results = rig_trace_all(&rig, rays, RAYS);
        g_autofree RlEmbreeHit *hits = g_new(RlEmbreeHit, RAYS);
        rl_embree_trace(embree, rays, RAYS, hits);
        for (size_t i = 0; i < RAYS; i++) {
            const RlEmbreeHit *h = &hits[i];
            assert_same_hit(&results[i], h->found,
                            &(RlHit){h->t, h->u, h->v, h->instance, h->geometry, h->primitive});
        }
    }
#else
    g_test_skip("Embree is not installed");
#endif
}

/* The benchmark's judge, on a ray that passes 0.125 inside a square at 10, and 0.25 beside one
 * at 9. */
static void test_answers_are_judged_by_how_far_off_they_are(void) {
#ifdef HAVE_EMBREE
    RlBlas *blas = rl_test_square();
    const RlInstance instances[] = {rl_test_instance(0, 0, 0, 0),
                                    rl_test_instance(0, 0.375F, 0, 1)};
    g_autoptr(RlCapture) capture = rl_test_capture(&blas, 1, instances, 2);
    RlRay ray = rl_test_ray_down(0.125F, 0.5F);
    RlAnswer answers[] = {{true, 10}, {true, NAN}, {false}, {true, 9}, {true, 5}};
    const double errors[] = {0, 0, 0.125, 0.25, INFINITY};
    rl_judge_answers(capture, &ray, 0.01, 0.5, answers, G_N_ELEMENTS(answers));
    for (size_t i = 0; i < G_N_ELEMENTS(answers); i++)
        g_assert_cmpfloat(answers[i].error, ==, errors[i]);
#else
    g_test_skip("Embree is not installed");
#endif
}

/* Beams 60 long and 0.05 wide, with the third corner anywhere from one end to the other. */
static void test_distances_on_slivers_are_accurate(void) {
    enum { BEAMS = 20, RAYS = 64 };
    RlRandom random = rl_random_seed(1);
    for (int beam = 0; beam < BEAMS; beam++) {
        const float along[3] = {36, 28.8F, 38.4F}, across[3] = {0.04F, -0.018F, -0.024F};
        float v[9], share = (float)beam / (BEAMS - 1);
        for (int axis = 0; axis < 3; axis++) {
            v[axis] = rl_random_range(&random, -20, 0);
            v[3 + axis] = v[axis] + along[axis];
            v[6 + axis] = v[axis] + share * along[axis] + across[axis];
        }
        g_auto(Rig) rig = rig_of_instance(rl_test_blas(v, 1), rl_test_instance(0, 0, 0, 0));
        RlRay rays[RAYS];
        for (int i = 0; i < RAYS; i++) {
            float a = rl_random_range(&random, 0.2F, 0.4F),
                  b = rl_random_range(&random, 0.2F, 0.4F);
            rays[i] = (RlRay){.direction = {0.3F, 0.8F, -0.52F}, .t_max = 99, .mask = 1};
            for (int axis = 0; axis < 3; axis++)
                rays[i].origin[axis] = (1 - a - b) * v[axis] + a * v[3 + axis] + b * v[6 + axis] -
                                       10 * rays[i].direction[axis];
        }
        g_autofree RlTraceResult *results = rig_trace_all(&rig, rays, RAYS);
        for (int i = 0; i < RAYS; i++)
            g_assert_cmpfloat_with_epsilon(results[i].hit.t,
                                           brute_force(rig.capture, rays[i]).hit.t, 1e-5);
        g_assert_cmpfloat_with_epsilon(results[0].hit.t, 10, 1e-3);
    }
}

static void test_zero_components_of_either_sign(void) {
    g_auto(Rig) rig = rig_of_instance(rl_test_square(), rl_test_instance(0, 0, 0, 0));
    const float places[] = {-0.25F, -0.0F, 0, 0.25F, 1, 1.25F};
    for (unsigned n = 0; n < 6 * 6 * 4 * 2; n++) {
        RlRay ray = rl_test_ray_down(places[n / 8 % 6], places[n / 48]);
        ray.direction[0] = n & 1 ? -0.0F : 0;
        ray.direction[1] = n & 2 ? -0.0F : 0;
        rig.target.is_blas = n & 4;
        bool inside = fabsf(ray.origin[0] - 0.5F) <= 0.5F && fabsf(ray.origin[1] - 0.5F) <= 0.5F;
        RlTraceResult result = rig_trace(&rig, ray);
        g_assert_cmpint(result.found, ==, inside);
        g_assert_cmpfloat(result.hit.t, ==, inside ? 10 : 0);
        g_assert_true(inside || result.counters.loops == 1);
    }
}

static void test_rays_in_the_face_of_a_box(void) {
    for (unsigned n = 0; n < 3 * 2 * 2 * 2; n++) {
        unsigned across = n / 8, along = (across + 1) % 3;
        RlBox box = {{1, 1, 1}, {2, 2, 2}};
        box.max[across] = n & 1 ? 1 : 2; /* Some have no thickness. */
        g_auto(Rig) rig =
            rig_of_instance(rl_test_procedural_blas(&box, 1), rl_test_instance(0, 0, 0, 0));
        RlRay ray = {.origin = {1.5F, 1.5F, 1.5F}, .t_max = INFINITY, .mask = 1};
        ray.origin[across] = n & 2 ? box.max[across] : box.min[across];
        ray.direction[across] = n & 4 ? -0.0F : 0;
        ray.origin[along] = -3;
        ray.direction[along] = 1;
        g_assert_cmpfloat(rig_trace(&rig, ray).hit.t, ==, 4);
        ray.origin[across] = nextafterf(ray.origin[across], n & 2 ? 9 : -9);
        g_assert_false(rig_trace(&rig, ray).found);
    }
}

static void test_a_triangle_seen_edge_on_is_missed(void) {
    g_auto(Rig) rig = rig_of_instance(rl_test_square(), rl_test_instance(0, 0, 0, 0));
    RlTraceResult result = rig_trace(&rig, (RlRay){{-1, 0.5F, 0}, 0, {1, 0, 0}, 9, .mask = 1});
    g_assert_false(result.found);
    g_assert_cmpuint(result.counters.triangle_tests, ==, 2);
}

/* A grid wrapped around a bumpy sphere, with its seam and poles closed. */
static RlBlas *closed_mesh(uint32_t side) {
    RlBlas *blas = rl_test_terrain(side, 0.02F, 7);
    float *vertices = blas->geometries[0].vertices;
    for (size_t y = 0; y <= side; y++)
        for (size_t x = 0; x <= side; x++) {
            float *row = vertices + 3 * y * (side + 1), *vertex = row + 3 * x;
            float around = 2 * (float)G_PI * (float)x / (float)side, radius = 1 + vertex[2];
            float down = (float)G_PI * (float)y / (float)side;
            const float point[] = {radius * sinf(down) * cosf(around),
                                   radius * sinf(down) * sinf(around), radius * cosf(down)};
            bool repeats = x == side || (x > 0 && y % side == 0);
            memcpy(vertex, repeats ? row : point, sizeof point);
        }
    rl_blas_measure(blas);
    return blas;
}

static void test_a_closed_mesh_does_not_leak(void) {
    for (size_t n = 0; n < 4; n++) {
        RlBlas *blas = closed_mesh(16);
        RlInstance instance = {
            .transform = {0.3F, -2, 0.1F, 50, 1.7F, 0.2F, 0, -7, 0.1F, 0.4F, -1, 3}, .mask = 1};
        if (n < 2)
            instance = rl_test_instance(0, 0, 0, 0);
        g_auto(Rig) rig = rig_new(rl_test_capture(&blas, 1, &instance, 1), models[n % 2]);
        size_t count = (size_t)blas->primitive_count * 12;
        g_autofree RlRay *rays = g_new(RlRay, count);
        for (size_t i = 0; i < count; i++) {
            const float *corners[3];
            g_assert_true(rl_geometry_triangle(blas->geometries, (uint32_t)(i / 12), corners));
            const float *from = corners[i / 4 % 3], *to = corners[(i / 4 + 1) % 3];
            RlRay *ray = &rays[i];
            *ray = (RlRay){.origin = {0.1F * (float)n}, .t_max = INFINITY, .mask = 1};
            for (int axis = 0; axis < 3; axis++)
                ray->direction[axis] =
                    from[axis] + (to[axis] - from[axis]) * (float)(i % 4) / 4 - ray->origin[axis];
            rl_transform_point(instance.transform, ray->origin, ray->origin);
            rl_transform_vector(instance.transform, ray->direction, ray->direction);
        }
        g_autofree RlTraceResult *results = rig_trace_all(&rig, rays, count);
        for (size_t i = 0; i < count; i++)
            g_assert_cmpfloat_with_epsilon(results[i].hit.t, 1, 1e-3);
    }
}

/* Down the grid's own lines a ray touches up to four cells, and should pay for no more. */
static void test_straight_down_a_grid_takes_few_steps(void) {
    enum { SIDE = 48, ROW = 2 * SIDE + 1, RAYS = ROW * ROW };
    g_auto(Rig) rig = rig_of_instance(rl_test_terrain(SIDE, 0, 1), rl_test_instance(0, 0, 0, 0));
    g_autofree RlRay *rays = g_new(RlRay, RAYS);
    for (int y = 0; y < ROW; y++)
        for (int x = 0; x < ROW; x++)
            rays[y * ROW + x] = rl_test_ray_down((float)x / 2, (float)y / 2);
    g_autofree RlTraceResult *results = rig_trace_all(&rig, rays, RAYS);
    uint32_t depth = rig.scene->blas_trees[0]->max_depth;
    g_assert_cmpuint(depth, <=, 9);
    for (int i = 0; i < RAYS; i++) {
        uint32_t cells = (i % ROW % 2 ? 1 : 2) * (i / ROW % 2 ? 1 : 2);
        g_assert_cmpfloat(results[i].hit.t, ==, 10);
        g_assert_cmpuint(results[i].counters.loops, <=, 2 + cells * depth);
        g_assert_cmpuint(results[i].counters.triangle_hits, ==, 1);
    }
}

static void test_invalid_rays_miss_at_no_cost(void) {
    g_auto(Rig) rig = rig_of_instance(rl_test_square(), rl_test_instance(0, 0, 0, 0));
    const RlRay rays[] = {
        {{0, 0, 1}, 0, {0, -0.0F, 0}, 9},     {{0, 0, 1}, 0, {NAN, 0, -1}, 9},
        {{0, 0, 1}, 0, {0, 0, -INFINITY}, 9}, {{0, NAN, 1}, 0, {0, 0, -1}, 9},
        {{0, 0, INFINITY}, 0, {0, 0, -1}, 9}, {{0, 0, 1}, NAN, {0, 0, -1}, 9},
        {{0, 0, 1}, 0, {0, 0, -1}, NAN},      {{0, 0, 1}, -1, {0, 0, -1}, 9},
        {{0, 0, 1}, 2, {0, 0, -1}, 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rays); i++) {
        RlRay ray = rays[i];
        ray.mask = 0xFF;
        g_assert_nonnull(rl_ray_problem(&ray));
        RlTraceResult result = rig_trace(&rig, ray);
        assert_same_results(&(RlTraceResult){0}, &result, 1, "reference");
    }
}

/* The inverse gives x + y - 2^24. Adding y to x first would round it away. */
static void test_translation_comes_first(void) {
    const RlInstance instance = {.transform = {1, -1, 0, 0x1p24F, 0, 1, 0, 0, 0, 0, 1, 0}};
    RlRay ray = rl_test_ray_down(0x1p24F, 1), local;
    g_assert_true(rl_ray_to_object(&ray, &instance, &local));
    g_assert_cmpfloat(local.origin[0], ==, 1);
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/hits/brute-force", test_hits_equal_brute_force);
    g_test_add_func("/hits/embree", test_hits_equal_embree);
    g_test_add_func("/hits/judge", test_answers_are_judged_by_how_far_off_they_are);
    g_test_add_func("/hits/slivers", test_distances_on_slivers_are_accurate);
    g_test_add_func("/hits/signed-zeros", test_zero_components_of_either_sign);
    g_test_add_func("/hits/box-faces", test_rays_in_the_face_of_a_box);
    g_test_add_func("/hits/edge-on", test_a_triangle_seen_edge_on_is_missed);
    g_test_add_func("/hits/watertight", test_a_closed_mesh_does_not_leak);
    g_test_add_func("/hits/grid", test_straight_down_a_grid_takes_few_steps);
    g_test_add_func("/hits/invalid-rays", test_invalid_rays_miss_at_no_cost);
    g_test_add_func("/hits/translation-comes-first", test_translation_comes_first);
    return g_test_run();
}
