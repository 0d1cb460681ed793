/* Transforms, tallies and ray blocks, against values worked out on paper. */
#include "support/files.h"
#include "support/scenes.h"

static void test_inverse_undoes_a_transform(void) {
    /* A quarter turn about z that doubles lengths, then a move by (1, 2, 3). */
    const float transform[12] = {0, -2, 0, 1, 2, 0, 0, 2, 0, 0, 2, 3};
    const float expected[12] = {0, 0.5F, 0, -1, -0.5F, 0, 0, 0.5F, 0, 0, 0.5F, -1.5F};
    float inverse[12];
    g_assert_cmpfloat(rl_transform_determinant(transform), ==, 8);
    g_assert_true(rl_transform_invert(transform, inverse));
    for (int i = 0; i < 12; i++)
        g_assert_cmpfloat(inverse[i], ==, expected[i]);
    g_assert_false(rl_transform_invert((float[12]){1, 0, 0, 0, 0, 1}, inverse));
    g_assert_false(rl_transform_invert((float[12]){1, 0, 0, NAN, 0, 1, 0, 0, 0, 0, 1}, inverse));
}

static void test_tally_counts_each_state(void) {
    RlBlas *blases[] = {rl_test_square(), rl_test_square()};
    RlInstance instances[] = {rl_test_instance(0, 0, 0, 0), rl_test_instance(0, 4, 0, 2),
                              rl_test_instance(1, 9, 9, 9), rl_test_instance(RL_NONE, 0, 0, 0)};
    instances[2].mask = 0;
    instances[3].blas_address = 0;
    g_autoptr(RlCapture) capture = rl_test_capture(blases, 2, instances, 4);
    const RlTlas *tlas = capture->tlases[0];
    g_assert_cmpuint(tlas->tally.instances, ==, 3);
    g_assert_cmpuint(tlas->tally.mask_zero, ==, 1);
    g_assert_cmpuint(tlas->tally.null, ==, 1);
    g_assert_cmpuint(tlas->tally.blases, ==, 1);
    g_assert_cmpuint(tlas->tally.triangles, ==, 4);
    g_assert_cmpuint(tlas->tally.unique_triangles, ==, 2);
    const RlBox bounds = {{0, 0, 0}, {5, 1, 2}};
    g_assert_cmpmem(&tlas->base.bounds, sizeof(RlBox), &bounds, sizeof bounds);
}

static void test_blases_of_a_small_tlas(void) {
    RlBlas *blases[300];
    for (size_t i = 0; i < G_N_ELEMENTS(blases); i++)
        blases[i] = rl_test_square();
    RlInstance instances[] = {rl_test_instance(299, 0, 0, 0), rl_test_instance(7, 0, 0, 0),
                              rl_test_instance(299, 0, 0, 0), rl_test_instance(8, 0, 0, 0)};
    instances[3].mask = 0;
    g_autoptr(RlCapture) capture = rl_test_capture(blases, G_N_ELEMENTS(blases), instances, 4);
    g_autoptr(GArray) used = rl_capture_tlas_blases(capture, capture->tlases[0]);
    const uint32_t expected[] = {7, 299};
    g_assert_cmpmem(used->data, used->len * sizeof(uint32_t), expected, sizeof expected);
}

static void test_rays_are_found_by_launch(void) {
    RlBlas *square = rl_test_square();
    RlInstance instance = rl_test_instance(0, 0, 0, 0);
    g_autoptr(RlCapture) capture = rl_test_capture(&square, 1, &instance, 1);
    const uint32_t last = RL_BLOCK_LAUNCHES + 1;
    const RlRayRecord rays[] = {
        {.launch = 0}, {.launch = last - 1}, {.launch = last}, {.launch = last}};
    rl_test_add_dispatch(capture, "Pass", last + 1, 1, rays, G_N_ELEMENTS(rays));
    g_assert_cmpuint(rl_dispatch_blocks(capture->dispatches), ==, 2);
    g_autoptr(RlRayBlock) block = rl_dispatch_read_launch(capture->dispatches, last, NULL, NULL);
    uint32_t count;
    g_assert_cmpuint(block->ray_count, ==, 3);
    g_assert_cmpuint(rl_ray_block_find(block, last, &count), ==, 1);
    g_assert_cmpuint(count, ==, 2);
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/model/inverse", test_inverse_undoes_a_transform);
    g_test_add_func("/model/tally", test_tally_counts_each_state);
    g_test_add_func("/model/blases-of-a-small-tlas", test_blases_of_a_small_tlas);
    g_test_add_func("/model/rays-by-launch", test_rays_are_found_by_launch);
    return g_test_run();
}
