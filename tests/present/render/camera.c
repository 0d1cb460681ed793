#include "present/render/overlay.h"
#include "present/render/row.h"
#include "support/files.h"
#include "support/scenes.h"

#define assert_point(point, x, y, z)                                                               \
    G_STMT_START {                                                                                 \
        g_assert_cmpfloat_with_epsilon((point)[0], x, 1e-3);                                       \
        g_assert_cmpfloat_with_epsilon((point)[1], y, 1e-3);                                       \
        g_assert_cmpfloat_with_epsilon((point)[2], z, 1e-3);                                       \
    }                                                                                              \
    G_STMT_END

#define QUARTER ((float)G_PI_2)

/* It sees 90 degrees, so a picture of 100 pixels spans 20 units at the target. */
static const RlViewCamera front = {{0, 0, 10}, {0, 0, 0}, {0, 1, 0}, QUARTER, RL_UP_Y};

static void test_projection(void) {
    RlProjection projection = rl_projection(&front, NULL, 200, 100);
    float at[3], ends[2][3];
    g_assert_true(rl_projection_point(&projection, (float[]){4, 2, 0}, at));
    assert_point(at, 120, 40, 10);
    g_assert_false(rl_projection_point(&projection, (float[]){0, 0, 11}, at));
    RlRay ray = rl_projection_ray(&projection, 150, 50);
    assert_point(ray.direction, G_SQRT2 / 2, 0, -G_SQRT2 / 2);

    /* A ray with no end vanishes at the middle, and one that passes the camera leaves the picture.
     */
    g_assert_true(
        rl_projection_segment(&projection, (float[]){4, 0, 0}, (float[]){4, 0, -1e38F}, ends));
    g_assert_cmpfloat_with_epsilon(ends[1][0], 100, 1e-3);
    g_assert_true(
        rl_projection_segment(&projection, (float[]){4, 0, 0}, (float[]){4, 0, 50}, ends));
    g_assert_cmpfloat_with_epsilon(ends[1][0], 201, 1e-2);
    g_assert_false(
        rl_projection_segment(&projection, (float[]){0, 0, 0}, (float[]){NAN, 0, 0}, ends));

    RlViewCamera flat = front;
    flat.orthographic = true;
    projection = rl_projection(&flat, NULL, 200, 100);
    g_assert_true(rl_projection_point(&projection, (float[]){4, 2, -30}, at));
    assert_point(at, 120, 40, 40);
}

static void test_moves(void) {
    RlViewCamera camera = front;
    rl_camera_turn(&camera, RL_CONTROL_ORBIT, QUARTER, 0);
    assert_point(camera.eye, -10, 0, 0);
    rl_camera_turn(&camera, RL_CONTROL_FIRST_PERSON, QUARTER, 0);
    assert_point(camera.target, -10, 0, 10);
    rl_camera_move(&camera, 1, 2, 3);
    assert_point(camera.eye, -11, 2, 3);
    rl_camera_zoom(&camera, 0.5F);
    assert_point(camera.eye, -11, 2, 8);

    camera = front;
    rl_camera_turn(&camera, RL_CONTROL_FIRST_PERSON, 0,
                   3); /* It stops a degree short of the pole. */
    assert_point(camera.target, 0, 9.9985, 10 - 0.175);
    camera = front;
    rl_camera_turn(&camera, RL_CONTROL_FREE, 0, 2 * QUARTER);
    assert_point(camera.up, 0, -1, 0);
    camera = front;
    rl_camera_roll(&camera, QUARTER);
    assert_point(camera.up, 1, 0, 0);

    camera = front;
    camera.mirrored = true; /* To the right is then -x. */
    rl_camera_move(&camera, 1, 0, 0);
    rl_camera_turn(&camera, RL_CONTROL_FIRST_PERSON, QUARTER, QUARTER / 3);
    assert_point(camera.target, -1 - 8.660, 5, 10);

    for (int i = 0; i < 4000; i++)
        rl_camera_zoom(&camera, i < 2000 ? 0.5F : 2);
    g_assert_true(rl_camera_is_valid(&camera));
}

static void test_framing_fits_any_scale(void) {
    static const float sizes[] = {1e-12F, 1, 1e15F};
    for (unsigned i = 0; i < 6 * G_N_ELEMENTS(sizes); i++) {
        float size = sizes[i / 6], reach = 0, corner[3], at[3];
        RlBox box = {{size, 0, 0}, {4 * size, size, 2 * size}};
        RlViewCamera camera = rl_camera_for_box(&box, (RlUpAxis)(i % 6), 2);
        RlProjection projection = rl_projection(&camera, &box, 200, 100);
        for (unsigned k = 0; k < 8; k++) {
            rl_box_corner(&box, k, corner);
            g_assert_true(rl_projection_point(&projection, corner, at));
            reach = fmaxf(reach, fmaxf(fabsf(at[0] - 100) / 100, fabsf(at[1] - 50) / 50));
        }
        g_assert_cmpfloat_with_epsilon(reach, 1 / 1.08, 1e-3);
    }
}

/* Simulated rays take their axes from the model, and the view must not show them upside down. */
static void test_a_camera_at_the_pole_has_one_heading(void) {
    for (unsigned i = 0; i < 6; i++) {
        RlViewCamera camera = {.fov = 1};
        camera.up[i % 3] = 1;
        camera.target[i % 3] = i < 3 ? 1 : -1;
        RlCamera plain = rl_camera_plain(&camera);
        float right[3], up[3], forward[3];
        rl_camera_axes(&plain, right, up, forward);
        assert_point(up, 0, i % 3 == 2, -(i % 3 != 2));
        assert_point(rl_projection(&camera, NULL, 1, 1).right, right[0], right[1], right[2]);
    }
}

static void test_text(void) {
    static const char *const bad[] = {
        "",      "1,2",           "1,2,3,4",     "1,2,3:1,2,3", "1,2,nan", "1,2,1e39",
        "a,b,c", "1,2,3:4,5,6,7", "1,2:3,4,5,6", "1-2-3",       "1.5.2,3"};
    RlViewCamera camera = front;
    g_assert_true(rl_camera_parse(&camera, " (0.1, 2, -3) : [4; 5; 6e3]\r\n", NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        g_assert_false(rl_camera_parse(&camera, bad[i], NULL));
    g_autofree char *text = rl_camera_to_text(&camera);
    g_assert_cmpstr(text, ==, "0.1,2,-3:4,5,6000");
    camera = front;
    g_assert_true(rl_camera_parse(&camera, "1 2 3", NULL));
    assert_point(camera.target, 1, 2, -7);
}

static void test_overlay(void) {
    g_autoptr(RlImage) image = rl_image_new(200, 100, NULL);
    RlProjection projection = rl_projection(&front, NULL, 200, 100);
    const RlOverlaySegment segment = {{-16, 8, 0}, {-6, 8, 0}, RL_ROW_RED, 4};
    RlOverlayBox box = {.color = RL_COLOR_SELECTION, .width = 4};
    for (unsigned i = 0; i < 8; i++)
        rl_box_corner(&(RlBox){{-4, -4, 0}, {4, 4, 0}}, i, box.corners[i]);
    cairo_t *cr = rl_image_draw(image);
    rl_overlay_draw_segments(cr, &projection, &segment, 1);
    rl_overlay_draw_boxes(cr, &projection, &box, 1);
    cairo_destroy(cr);
    rl_assert_color(*rl_image_at(image, 45, 10), RL_ROW_RED);
    rl_assert_color(*rl_image_at(image, 120, 50), RL_COLOR_SELECTION);
    g_assert_cmphex(*rl_image_at(image, 100, 50) | *rl_image_at(image, 80, 10), ==, 0);
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/camera/projection", test_projection);
    g_test_add_func("/camera/moves", test_moves);
    g_test_add_func("/camera/framing-fits-any-scale", test_framing_fits_any_scale);
    g_test_add_func("/camera/pole", test_a_camera_at_the_pole_has_one_heading);
    g_test_add_func("/camera/text", test_text);
    g_test_add_func("/camera/overlay", test_overlay);
    return g_test_run();
}
