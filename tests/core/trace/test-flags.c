/* The rules of the "Ray Traversal" chapter of the Vulkan specification. */
#include "core/trace/rig.h"

static const RlBox unit_box = {{0, 0, -1}, {1, 1, 0}};

static RlBlas *square_or_box(bool procedural) {
    return procedural ? rl_test_procedural_blas(&unit_box, 1) : rl_test_square();
}

static bool reject(size_t ray, RlHit *candidate, void *data) {
    return false;
}

static void test_masks_must_share_a_bit(void) {
    const uint8_t masks[] = {0, 0x01, 0x80, 0x7E, 0xFF};
    for (size_t i = 0; i < G_N_ELEMENTS(masks); i++) {
        RlInstance instance = rl_test_instance(0, 0, 0, 0);
        instance.mask = masks[i];
        g_auto(Rig) rig = rig_of_instance(rl_test_square(), instance);
        for (size_t k = 0; k < G_N_ELEMENTS(masks); k++) {
            RlRay ray = rl_test_ray_down(0.2F, 0.2F);
            ray.mask = masks[k] | 0xFF00U; /* Only the low eight bits count. */
            RlTraceResult result = rig_trace(&rig, ray);
            g_assert_cmpint(result.found, ==, (masks[i] & masks[k]) != 0);
            g_assert_cmpuint(result.counters.instances, ==, result.found);
        }
    }
}

/* Facing is decided in object space, so mirroring an instance leaves its front in front. */
static void test_facing_and_its_culling(void) {
    const uint32_t culls[] = {0, RL_RAY_CULL_BACK_FACING, RL_RAY_CULL_FRONT_FACING};
    for (unsigned n = 0; n < 3 * 16; n++) {
        bool mirrored = n & 4, from_behind = n & 8;
        size_t x = n / 16, y = (x + 1) % 3, z = (x + 2) % 3;
        float vertices[9] = {0};
        vertices[3 + x] = vertices[6 + y] = 1; /* Counter-clockwise, seen from +z. */
        RlInstance instance = rl_test_instance(0, 0, 0, 0);
        instance.flags = n & (RL_INSTANCE_CULL_DISABLE | RL_INSTANCE_FLIP_FACING);
        instance.transform[5 * x] = mirrored ? -1 : 1;
        g_auto(Rig) rig = rig_of_instance(rl_test_blas(vertices, 1), instance);
        bool front = from_behind == ((n & RL_INSTANCE_FLIP_FACING) != 0);
        for (size_t cull = 0; cull < G_N_ELEMENTS(culls); cull++) {
            RlRay ray = {.t_max = 9, .flags = culls[cull], .mask = 1};
            ray.origin[x] = mirrored ? -0.25F : 0.25F;
            ray.origin[y] = 0.5F;
            ray.origin[z] = from_behind ? -1 : 1;
            ray.direction[z] = -ray.origin[z];
            RlTraceResult result = rig_trace(&rig, ray);
            bool culled = cull == (front ? 2 : 1) && !(n & RL_INSTANCE_CULL_DISABLE);
            g_assert_cmpint(result.found, ==, !culled);
            g_assert_true(culled || (result.hit.front_face == front && result.hit.u == 0.25F &&
                                     result.hit.v == 0.5F));
        }
    }
}

static void assert_opacity(Rig *rig, bool procedural, bool opaque) {
    const struct {
        uint32_t flags;
        bool seen, opaque;
    } cases[] = {{0, true, opaque},
                 {RL_RAY_SKIP_CLOSEST_HIT, true, opaque},
                 {RL_RAY_OPAQUE, true, true},
                 {RL_RAY_NO_OPAQUE, true, false},
                 {RL_RAY_CULL_OPAQUE, !opaque, opaque},
                 {RL_RAY_CULL_NO_OPAQUE, opaque, opaque},
                 {RL_RAY_CULL_FRONT_FACING, procedural, opaque},
                 {RL_RAY_SKIP_TRIANGLES, procedural, opaque},
                 {RL_RAY_SKIP_BOXES, !procedural, opaque}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        RlRay ray = rl_test_ray_down(0.2F, 0.2F);
        ray.flags = cases[i].flags;
        rig->options.decide = NULL;
        RlTraceResult result = rig_trace(rig, ray);
        g_assert_cmpint(result.found, ==, cases[i].seen);
        g_assert_cmpuint(result.counters.any_hit_calls, ==, cases[i].seen && !cases[i].opaque);
        g_assert_cmpuint(result.counters.intersection_calls, ==, cases[i].seen && procedural);
        rig->options.decide = reject;
        result = rig_trace(rig, ray);
        bool triangle = cases[i].seen && !procedural;
        g_assert_cmpint(result.found, ==, triangle && cases[i].opaque);
        g_assert_cmpuint(result.counters.any_hit_rejections, ==, triangle && !cases[i].opaque);
    }
}

static void test_the_ray_overrides_the_instance_and_that_the_geometry(void) {
    const uint8_t forces[] = {0, RL_INSTANCE_FORCE_OPAQUE, RL_INSTANCE_FORCE_NO_OPAQUE};
    for (unsigned n = 0; n < 3 * 4; n++) {
        bool procedural = n & 1, opaque_geometry = n & 2;
        RlBlas *blas = square_or_box(procedural);
        blas->geometries[0].flags = opaque_geometry ? RL_GEOMETRY_OPAQUE : 0;
        RlInstance instance = rl_test_instance(0, 0, 0, 0);
        instance.flags = forces[n / 4];
        g_auto(Rig) rig = rig_of_instance(blas, instance);
        assert_opacity(&rig, procedural, n / 4 == 0 ? opaque_geometry : n / 4 == 1);
    }
}

static void test_only_a_box_may_lie_at_the_ends_of_a_ray(void) {
    for (int procedural = 0; procedural < 2; procedural++) {
        g_auto(Rig) rig = rig_of_instance(square_or_box(procedural), rl_test_instance(0, 0, 0, 0));
        RlRay ray = rl_test_ray_down(0.25F, 0.25F);
        ray.t_max = 10;
        g_assert_cmpint(rig_trace(&rig, ray).found, ==, procedural);
        ray.t_max = nextafterf(10, 11);
        g_assert_true(rig_trace(&rig, ray).found);
        ray.t_min = 10;
        g_assert_cmpint(rig_trace(&rig, ray).found, ==, procedural);
        ray.t_min = 10.5F; /* Inside the box. */
        ray.t_max = 99;
        g_assert_cmpfloat(rig_trace(&rig, ray).hit.t, ==, procedural ? 10.5F : 0);
    }
}

static void test_scaling_keeps_world_distances(void) {
    RlInstance instance = {.transform = {4, 0, 0, 0, 0, 4, 0, 0, 0, 0, -0.125F, 2}, .mask = 1};
    g_auto(Rig) rig = rig_of_instance(rl_test_square(), instance);
    RlRay ray = rl_test_ray_down(3, 3);
    ray.direction[2] = -2;
    RlHit hit = rig_trace(&rig, ray).hit;
    g_assert_cmpfloat(hit.t, ==, 4);
    g_assert_false(hit.front_face); /* The mirror turned the front downwards. */
}

static void test_a_singular_instance_is_entered_but_never_hit(void) {
    RlInstance instance = rl_test_instance(0, 0, 0, 0);
    instance.transform[10] = 0;
    g_auto(Rig) rig = rig_of_instance(rl_test_square(), instance);
    RlTraceResult result = rig_trace(&rig, rl_test_ray_down(0.2F, 0.2F));
    assert_same_results(&(RlTraceResult){.counters = {2, 1, 1, 1}}, &result, 1, "reference");
}

static void test_inactive_triangles_keep_their_numbers(void) {
    const float vertices[] = {NAN, 0, 3, 1, 0, 3, 0, 1, 3, /* Inactive. */
                              0,   0, 2, 1, 1, 2, 1, 1, 2, /* Active, but without area. */
                              0,   0, 1, 1, 0, 1, 0, 1, 1};
    g_auto(Rig) rig = rig_of_instance(rl_test_blas(vertices, 3), rl_test_instance(0, 0, 0, 0));
    RlTraceResult result = rig_trace(&rig, rl_test_ray_down(0.25F, 0.25F));
    g_assert_cmpuint(result.hit.primitive, ==, 2);
    g_assert_cmpuint(result.counters.triangle_tests, ==, 2);
}

static void test_inactive_boxes_and_instances_keep_their_numbers(void) {
    const RlBox boxes[] = {{{NAN, 0, 1}, {1, 1, 2}}, unit_box};
    RlBlas *blas = rl_test_procedural_blas(boxes, 2);
    const RlInstance instances[] = {{RL_TRANSFORM_IDENTITY, .blas = RL_NONE, .mask = 0xFF},
                                    rl_test_instance(0, 0, 0, 0)};
    g_auto(Rig) rig = rig_new(rl_test_capture(&blas, 1, instances, 2), NULL);
    RlTraceResult result = rig_trace(&rig, rl_test_ray_down(0.25F, 0.25F));
    g_assert_true(result.hit.instance == 1 && result.hit.primitive == 1);
    g_assert_cmpuint(result.counters.loops, ==, 4); /* Neither is in a tree. */
}

/* Two corners in one place, or three on a line along an axis, with rays aimed right at them. */
static void test_degenerate_triangles_are_never_hit(void) {
    enum { RAYS = 1024 };
    RlRandom random = rl_random_seed(1);
    for (size_t kind = 0; kind < 4; kind++) {
        float v[9] = {0.3F, 0.7F, 0.1F, 0.3F, 0.7F, 0.1F, 0.3F, 0.7F, 0.1F};
        for (size_t axis = 0; axis < 3; axis++) {
            v[3 + axis] += axis == kind ? 1.3F : 0;
            v[6 + axis] += axis == kind || kind == 3 ? 3.7F : 0;
        }
        g_auto(Rig) rig = rig_of_instance(rl_test_blas(v, 1), rl_test_instance(0, 0, 0, 0));
        RlRay rays[RAYS];
        for (RlRay *ray = rays; ray < rays + RAYS; ray++) {
            float share = rl_random_float(&random);
            *ray = (RlRay){.t_max = 9, .mask = 1};
            for (size_t axis = 0; axis < 3; axis++) {
                ray->direction[axis] = rl_random_range(&random, -1, 1);
                ray->origin[axis] =
                    v[axis] + share * (v[6 + axis] - v[axis]) - ray->direction[axis];
            }
        }
        g_autofree RlTraceResult *results = rig_trace_all(&rig, rays, RAYS);
        unsigned tests = 0;
        for (size_t i = 0; i < RAYS; i++) {
            g_assert_false(results[i].found);
            tests += results[i].counters.triangle_tests;
        }
        g_assert_cmpuint(tests, >, RAYS / 2);
    }
}

/* The upper square does not cull, has its facing flipped and is not opaque; the lower is plain. */
static Rig two_squares(void) {
    RlBlas *blas = rl_test_square();
    RlInstance instances[] = {rl_test_instance(0, 0, 0, 1), rl_test_instance(0, 0, 0, 0)};
    instances[0].flags =
        RL_INSTANCE_CULL_DISABLE | RL_INSTANCE_FLIP_FACING | RL_INSTANCE_FORCE_NO_OPAQUE;
    return rig_new(rl_test_capture(&blas, 1, instances, 2), NULL);
}

static void test_an_instances_flags_do_no_more_than_they_say(void) {
    g_auto(Rig) rig = two_squares();
    RlRay ray = rl_test_ray_down(0.2F, 0.2F);
    ray.flags = RL_RAY_CULL_NO_OPAQUE; /* Only culling by facing can be disabled. */
    RlHit hit = rig_trace(&rig, ray).hit;
    g_assert_true(hit.instance == 1 && hit.front_face);
    ray.flags |= RL_RAY_CULL_FRONT_FACING;
    g_assert_false(rig_trace(&rig, ray).found);
}

static void test_only_a_confirmed_hit_ends_a_ray(void) {
    g_auto(Rig) rig = two_squares();
    RlRay ray = rl_test_ray_down(0.2F, 0.2F);
    ray.flags = RL_RAY_TERMINATE_ON_FIRST_HIT;
    g_assert_cmpuint(rig_trace(&rig, ray).counters.instances, ==, 1);
    rig.options.decide = reject;
    g_assert_cmpfloat(rig_trace(&rig, ray).hit.t, ==, 10);
}

static bool report_at(size_t ray, RlHit *candidate, void *t) {
    candidate->t = *(const float *)t;
    return true;
}

static void test_a_reported_hit_must_be_within_the_ray(void) {
    g_auto(Rig) rig = rig_of_instance(square_or_box(true), rl_test_instance(0, 0, 0, 0));
    RlRay ray = rl_test_ray_down(0.2F, 0.2F);
    ray.t_min = 2;
    ray.t_max = 20;
    float distances[] = {2, 10.5F, 20, 1.99F, 20.01F, NAN};
    for (size_t i = 0; i < G_N_ELEMENTS(distances); i++) {
        rig.options = (RlTraceOptions){.decide = report_at, .decide_data = &distances[i]};
        g_assert_cmpfloat(rig_trace(&rig, ray).hit.t, ==, i < 3 ? distances[i] : 0);
    }
}

static void test_flags_of_micromaps_do_nothing_without_one(void) {
    RlInstance instance = rl_test_instance(0, 0, 0, 0);
    instance.flags = 0x10 | 0x20;
    g_auto(Rig) rig = rig_of_instance(rl_test_square(), instance);
    RlRay ray = rl_test_ray_down(0.2F, 0.2F);
    ray.flags = 0x400;
    rig.options.decide = reject;
    g_assert_cmpfloat(rig_trace(&rig, ray).hit.t, ==, 10);
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/flags/masks", test_masks_must_share_a_bit);
    g_test_add_func("/flags/facing", test_facing_and_its_culling);
    g_test_add_func("/flags/opacity", test_the_ray_overrides_the_instance_and_that_the_geometry);
    g_test_add_func("/flags/ends", test_only_a_box_may_lie_at_the_ends_of_a_ray);
    g_test_add_func("/flags/scale", test_scaling_keeps_world_distances);
    g_test_add_func("/flags/singular", test_a_singular_instance_is_entered_but_never_hit);
    g_test_add_func("/flags/inactive", test_inactive_triangles_keep_their_numbers);
    g_test_add_func("/flags/inactive-boxes", test_inactive_boxes_and_instances_keep_their_numbers);
    g_test_add_func("/flags/degenerate", test_degenerate_triangles_are_never_hit);
    g_test_add_func("/flags/instance-scope", test_an_instances_flags_do_no_more_than_they_say);
    g_test_add_func("/flags/first-hit", test_only_a_confirmed_hit_ends_a_ray);
    g_test_add_func("/flags/reported", test_a_reported_hit_must_be_within_the_ray);
    g_test_add_func("/flags/micromaps", test_flags_of_micromaps_do_nothing_without_one);
    return g_test_run();
}
