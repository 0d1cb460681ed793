#include "load/formats/load.h"
#include "load/formats/rlcap/save.h"
#include "present/render/ray-view.h"
#include "present/render/row.h"
#include "present/render/town.h"
#include "support/files.h"
#include "support/scenes.h"

#define assert_near(point, expected, slack)                                                        \
    g_assert_cmpfloat(glms_vec3_distance(rl_vec3(point), expected), <=, slack)

static RlFirstView first_view(RlCapture *capture) {
    g_autoptr(RlAnalysis) analysis = rl_analysis_new(capture, NULL, NULL, NULL);
    RlFirstView view;
    g_assert_true(rl_main_view(analysis, &view, NULL, NULL));
    g_assert_true(rl_camera_is_valid(&view.camera));
    return view;
}

static RlFirstView view_of_shot(RlUpAxis up, unsigned town, const RlShot *shot) {
    g_autoptr(RlCapture) capture = rl_test_town(up, town);
    rl_test_add_shot(capture, shot, NULL, NULL);
    return first_view(capture);
}

static void check_shot(RlUpAxis up, unsigned town, const RlShot *shot) {
    RlFirstView view = view_of_shot(up, town, shot);
    const RlViewCamera *camera = &view.camera;
    RlProjection found = rl_projection(camera, NULL, 2, 2);
    bool exact = !(shot->traits & ~(RL_SHOT_BOTTOM_UP | RL_SHOT_LEFT_HANDED | RL_SHOT_NEAR_PLANE |
                                    RL_SHOT_PATHS | RL_SHOT_AUTOFOCUS | RL_SHOT_ORTHOGRAPHIC));
    g_assert_cmpint(view.source, ==, RL_VIEW_FROM_RAYS);
    g_assert_cmpint(camera->up_axis, ==, up);
    assert_near(camera->up, shot->up, 0);
    assert_near(camera->eye, shot->eye, shot->traits & RL_SHOT_LENS ? 0.1 : 1e-3);
    assert_near(found.forward, shot->forward, exact ? 1e-3 : 0.025);
    g_assert_cmpint(camera->orthographic, ==, (shot->traits & RL_SHOT_ORTHOGRAPHIC) != 0);
    g_assert_cmpint(camera->mirrored, ==, (shot->traits & RL_SHOT_LEFT_HANDED) != 0);
    if (!(shot->traits & RL_SHOT_FISHEYE))
        g_assert_cmpfloat_with_epsilon(found.pixel / tanf(shot->fov / 2), 1, exact ? 1e-3 : 0.06);
}

static void test_every_kind_of_camera_on_every_axis(void) {
    static const unsigned kinds[] = {
        0,
        RL_SHOT_JITTER,
        RL_SHOT_LENS | RL_SHOT_JITTER,
        RL_SHOT_CHECKERBOARD | RL_SHOT_JITTER,
        RL_SHOT_SPARSE | RL_SHOT_JITTER,
        RL_SHOT_BOTTOM_UP,
        RL_SHOT_LEFT_HANDED,
        RL_SHOT_NEAR_PLANE | RL_SHOT_JITTER,
        RL_SHOT_PATHS,
        RL_SHOT_AUTOFOCUS,
        RL_SHOT_ORTHOGRAPHIC,
        RL_SHOT_ONE_DIMENSION | RL_SHOT_JITTER,
        RL_SHOT_PADDED,
        RL_SHOT_FISHEYE,
        RL_SHOT_JITTER | RL_SHOT_LENS | RL_SHOT_CHECKERBOARD | RL_SHOT_BOTTOM_UP | RL_SHOT_PATHS,
        RL_SHOT_LENS | RL_SHOT_SPARSE,
    };
    RlRandom random = rl_random_seed(1);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds) * 6; i++) {
        RlUpAxis up = (RlUpAxis)(i % 6);
        float yaw = rl_random_range(&random, 0, 360), pitch = rl_random_range(&random, -75, 40);
        RlShot shot = rl_town_shot(up, yaw, pitch, kinds[i / 6]);
        shot.fov = rl_random_range(&random, 0.3F, 1.7F);
        g_test_message("up %d, traits %#x, yaw %g, pitch %g, fov %g", up, shot.traits, yaw, pitch,
                       shot.fov);
        check_shot(up, rl_random_below(&random, 4), &shot);
    }
}

/* It is level about two axes then, and the steeper it looks the more the wrong one is at the top.
 */
static void test_a_camera_that_faces_along_an_axis(void) {
    static const float pitches[] = {0, -30, -60, 25};
    for (unsigned i = 0; i < G_N_ELEMENTS(pitches) * 6 * 4; i++) {
        RlUpAxis up = (RlUpAxis)(i % 6);
        unsigned quarter = i / 6 % 4;
        RlShot shot = rl_town_shot(up, (float)quarter * 90, pitches[i / 24], 0);
        shot.width = 32;
        shot.height = 18;
        g_test_message("case %u", i);
        check_shot(up, 0, &shot);
    }
}

static void test_a_rolled_camera_keeps_its_roll(void) {
    RlShot shot = rl_town_shot(RL_UP_Z, 0, 0, 0);
    shot.up = (vec3s){{0, 0.28F, 0.96F}};
    RlFirstView view = view_of_shot(RL_UP_Z, 0, &shot);
    g_assert_cmpint(view.camera.up_axis, ==, RL_UP_Z);
    assert_near(view.camera.up, shot.up, 1e-3);
}

/* Its rays are just those of a right-handed world that hangs from -Y. */
static void test_directx_may_be_left_handed_and_bottom_up(void) {
    RlShot shot = rl_town_shot(RL_UP_Y, 20, -10, RL_SHOT_LEFT_HANDED | RL_SHOT_BOTTOM_UP);
    g_autoptr(RlCapture) capture = rl_test_town(RL_UP_Y, 0);
    capture->system.api = "DirectX 12";
    rl_test_add_shot(capture, &shot, NULL, NULL);
    RlFirstView view = first_view(capture);
    g_assert_true(view.camera.up_axis == RL_UP_Y && view.camera.mirrored);
}

typedef enum { SUN, LAMP, FROM_LAMP, OCCLUSION, MIRROR, PHOTONS, SPOT, PASSES } Pass;

/* From where the camera's ray meets the floor, and with no flag to give it away. */
static bool trace_pass(RlRay *ray, RlRandom *random, void *data) {
    const vec3s lamp = {{3, -1, 9}};
    vec3s sight = rl_vec3(ray->direction);
    vec3s from = rl_vec3_along(rl_vec3(ray->origin), sight, (1e-3F - ray->origin[2]) / sight.z);
    vec3s to = {{0, 0, 1}};
    float angle = rl_random_range(random, 0, 2 * GLM_PIf), radius = sqrtf(rl_random_float(random));
    switch (*(Pass *)data) {
    case LAMP:
        to = glms_vec3_sub(lamp, from);
        break;
    case FROM_LAMP:
        to = glms_vec3_sub(from, lamp);
        ray->t_max = glms_vec3_norm(to) - 0.01F;
        from = lamp;
        break;
    case MIRROR:
        to = (vec3s){{sight.x, sight.y, -sight.z}};
        break;
    case PHOTONS:
    case SPOT:
        from = lamp;
        /* Fall through. */
    case OCCLUSION:
        to = (vec3s){{radius * cosf(angle), radius * sinf(angle),
                      *(Pass *)data == SPOT ? -2 : sqrtf(1 - radius * radius)}};
        break;
    default:
        break;
    }
    rl_vec3_store(from, ray->origin);
    rl_vec3_store(glms_vec3_normalize(to), ray->direction);
    return sight.z < -0.2F;
}

/* Seen from straight above, a floor's points are as regular as a camera's. */
static void test_other_passes_have_no_camera(void) {
    for (Pass pass = 0; pass < PASSES; pass++)
        for (int i = 0; i < 4; i++) {
            RlShot shot =
                rl_town_shot(RL_UP_Z, 30, i % 2 ? -89.99F : -35, i / 2 ? RL_SHOT_ONE_DIMENSION : 0);
            g_autoptr(RlCapture) capture = rl_test_town(RL_UP_Z, 0);
            rl_test_add_shot(capture, &shot, trace_pass, &pass);
            g_test_message("pass %d, case %d", pass, i);
            RlFirstView view = first_view(capture);
            g_assert_cmpint(view.source, ==, RL_VIEW_FROM_GEOMETRY);
            g_assert_cmpint(view.camera.up_axis, ==, RL_UP_Z);
        }
}

static bool end_on_any_hit(RlRay *ray, RlRandom *random, void *data) {
    ray->flags = RL_RAY_TERMINATE_ON_FIRST_HIT;
    return true;
}

static void test_the_best_camera_is_taken(void) {
    g_autoptr(RlCapture) capture = rl_test_town(RL_UP_Z, 0);
    RlShot shot = rl_town_shot(RL_UP_Z, 10, -20, 0), probe = shot, shadow_map = shot;
    probe.eye.x = shadow_map.eye.x = -3;
    probe.width = probe.height = 16;
    shadow_map.height *= 2;
    rl_test_add_shot(capture, &shadow_map, end_on_any_hit, NULL);
    rl_test_add_shot(capture, &probe, NULL, NULL);
    rl_test_add_shot(capture, &shot, NULL, NULL);
    assert_near(first_view(capture).camera.eye, shot.eye, 1e-4);

    /* Its `up` is the picture's, and nearer to X than to Z. */
    capture->dispatches[1].camera = (RlCamera){{0, 0, 9}, {3, 0.3F, 0}, {9, 0.9F, 3.03F}, 1};
    RlFirstView stored = first_view(capture);
    g_assert_true(stored.source == RL_VIEW_FROM_CAMERA && stored.camera.eye[2] == 9);
    g_assert_cmpint(stored.camera.up_axis, ==, RL_UP_Z);
}

static void test_up_from_geometry(void) {
    for (unsigned i = 0; i < 6 * 4; i++) {
        g_autoptr(RlCapture) capture = rl_test_town((RlUpAxis)(i % 6), i / 6);
        RlFirstView view = first_view(capture);
        g_test_message("case %u", i);
        g_assert_cmpint(view.source, ==, RL_VIEW_FROM_GEOMETRY);
        g_assert_cmpint(view.camera.up_axis, ==, i % 6);
    }
    g_autoptr(RlCapture) sheet = rl_test_row(), nothing = rl_capture_new(0, 0, 0, NULL);
    g_assert_cmpint(first_view(sheet).camera.up_axis, ==, RL_UP_Y);
    g_assert_true(rl_capture_finish(nothing, NULL, NULL));
    g_assert_cmpint(first_view(nothing).camera.up_axis, ==, RL_UP_Y);
}

static RlImage *render(RlCapture *capture, const char *option, const char *value) {
    g_autofree char *file = rl_test_path("town.rlcap"), *png = rl_test_path("town.png");
    g_assert_true(rl_rlcap_save(capture, file, NULL, NULL));
    g_auto(RlTestRun) run =
        rl_test_cli("render", file, "-o", png, "--size", "64x36", "--no-legend", option, value);
    g_assert_cmpint(run.status, ==, 0);
    return rl_test_read_png(png);
}

/* Whether the sky, which is blue, is at the top. */
static bool is_upright(RlImage *taken) {
    g_autoptr(RlImage) image = taken;
    uint32_t top = *rl_image_at(image, 32, 0), bottom = *rl_image_at(image, 32, 35);
    return rl_color_channel(top, 2) > 0.9 && rl_color_channel(bottom, 2) < 0.85;
}

static void test_render_starts_at_the_main_tlas_and_its_camera(void) {
    g_autoptr(RlCapture) town = rl_test_town(RL_UP_Z, 0), capture = rl_capture_new(2, 2, 0, NULL);
    for (int i = 0; i < 2; i++)
        capture->blases[i] = rl_ref(town->blases[i]);
    capture->tlases[0] = rl_tlas_new();
    capture->tlases[1] = rl_ref(town->tlases[0]);
    g_assert_true(rl_capture_finish(capture, NULL, NULL));
    RlShot ahead = rl_town_shot(RL_UP_Z, 10, -10, 0), skywards = rl_town_shot(RL_UP_Z, 10, 50, 0);
    ahead.tlas = skywards.tlas = 1;
    rl_test_add_shot(capture, &ahead, NULL, NULL);
    rl_test_add_shot(capture, &skywards, NULL, NULL);
    g_assert_true(is_upright(render(capture, NULL, NULL)));
    g_assert_true(is_upright(render(capture, "--look-as", "0")));
    g_assert_true(is_upright(render(capture, "--camera", "0,0,3:9,0,1")));
    g_assert_false(is_upright(render(capture, "--look-as", "1")));
    g_assert_false(is_upright(render(capture, "--up", "-z")));
    g_assert_false(is_upright(render(capture, "--tlas", "0")));

    g_autofree char *file = rl_test_path("town.rlcap");
    g_auto(RlTestRun) info = rl_test_cli("info", file, "--json");
    rl_assert_contains(info.out, "\"view\": {\"eye\": [1, -2, 3], \"target\": [");
    rl_assert_contains(info.out, "\"up\": [0, 0, 1], \"from\": \"rays\"}");
}

static void test_the_players_own_head_is_left_out(void) {
    g_autoptr(RlCapture) town = rl_test_town(RL_UP_Z, 0);
    RlShot shot = rl_town_shot(RL_UP_Z, 10, -10, 0);
    RlInstance instances[] = {town->tlases[0]->instances[town->tlases[0]->instance_count - 1],
                              rl_test_instance(0, shot.eye.x, shot.eye.y, shot.eye.z)};
    instances[1].mask = 0x4;
    g_autoptr(RlCapture) capture = rl_test_capture(
        (RlBlas *[]){rl_ref(town->blases[0]), rl_ref(town->blases[1])}, 2, instances, 2);
    shot.mask = 0x3;
    rl_test_add_shot(capture, &shot, NULL, NULL);
    g_assert_true(is_upright(render(capture, NULL, NULL)));
}

/* In the sun's shadow alone, walls that stand alike to the eye have one colour at any distance. */
static void test_a_room_shows_its_shape(void) {
    g_autoptr(RlCapture) capture = rl_test_town(RL_UP_Z, RL_TOWN_ROOFED);
    g_autoptr(RlImage) image = render(capture, "--camera", "0,0,6:20,20,6");
    float left = rl_color_channel(*rl_image_at(image, 24, 17), 1);
    float right = rl_color_channel(*rl_image_at(image, 39, 17), 1);
    float ceiling = rl_color_channel(*rl_image_at(image, 32, 8), 1);
    float floor = rl_color_channel(*rl_image_at(image, 32, 35), 1);
    g_assert_cmpfloat(fabsf(left - right), >, 0.03);
    g_assert_cmpfloat(floor, >, 0.55);
    g_assert_cmpfloat(floor - ceiling, >, 0.15);
}

/* From where all of so long a ray would fit in the picture, there is only the room's outside. */
static void test_a_ray_in_a_room_is_seen_from_within(void) {
    g_autoptr(RlCapture) capture = rl_test_town(RL_UP_Z, RL_TOWN_ROOFED);
    g_autoptr(RlAnalysis) analysis = rl_analysis_new(capture, NULL, NULL, NULL);
    g_auto(RlView) view = {rl_viewed_structure_new(analysis, (RlTarget){0}, NULL, NULL)};
    static const float rays[][2][3] = {
        {{-19, 0, 5}, {20, 3, 6}}, {{0, 0, 0}, {0, 0.1F, 10}}, {{19, 19, 4}, {12, 20, 5}}};
    for (size_t i = 0; i < G_N_ELEMENTS(rays); i++) {
        RlViewCamera camera = rl_camera_for_segment(&view, rays[i][0], rays[i][1], 2);
        g_assert_true(fabsf(camera.eye[0]) < 20 && fabsf(camera.eye[1]) < 20 &&
                      fabsf(camera.eye[2] - 5) < 5 && camera.up_axis == RL_UP_Z);
        RlProjection projection = rl_projection(&camera, NULL, 200, 100);
        float at[3];
        g_assert_true(rl_projection_point(&projection, rays[i][1], at));
        g_assert_true(at[0] >= 0 && at[0] <= 200 && at[1] >= 0 && at[1] <= 100);
    }
}

static void test_real_frames(void) {
    static const struct {
        const char *file;
        RlUpAxis up;
        float eye[3]; /* Zero for no camera. */
    } frames[] = {
        {"captures/q2rtx.rlcap", RL_UP_Z, {-1200.94F, -381.94F, 174.06F}},
        {"captures/chameleonrt-tokyo.rlcap", RL_UP_Y, {500, 200, 600}},
        {"captures/spheres.rlcap", RL_UP_Y, {13, 2, 3}},
        {"captures/vkquake-125.rlcap", RL_UP_Z},
        {"captures/vkquake-no-rays.rlcap", RL_UP_Z},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(frames); i++) {
        g_autofree char *path = rl_test_shared_path(frames[i].file);
        if (!path)
            return;
        g_autoptr(RlCapture) capture = rl_capture_load(path, RL_LOAD_FULL, NULL, NULL);
        RlFirstView view = first_view(capture);
        g_assert_true(view.camera.up_axis == frames[i].up && !view.camera.mirrored);
        g_assert_cmpint(view.source == RL_VIEW_FROM_RAYS, ==, frames[i].eye[0] != 0);
        if (view.source == RL_VIEW_FROM_RAYS)
            assert_near(view.camera.eye, rl_vec3(frames[i].eye), 0.01);
    }
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/first-view/every-camera", test_every_kind_of_camera_on_every_axis);
    g_test_add_func("/first-view/along-an-axis", test_a_camera_that_faces_along_an_axis);
    g_test_add_func("/first-view/rolled", test_a_rolled_camera_keeps_its_roll);
    g_test_add_func("/first-view/directx", test_directx_may_be_left_handed_and_bottom_up);
    g_test_add_func("/first-view/other-passes", test_other_passes_have_no_camera);
    g_test_add_func("/first-view/best-camera", test_the_best_camera_is_taken);
    g_test_add_func("/first-view/up-from-geometry", test_up_from_geometry);
    g_test_add_func("/first-view/render", test_render_starts_at_the_main_tlas_and_its_camera);
    g_test_add_func("/first-view/own-head", test_the_players_own_head_is_left_out);
    g_test_add_func("/first-view/room", test_a_room_shows_its_shape);
    g_test_add_func("/first-view/ray-in-a-room", test_a_ray_in_a_room_is_seen_from_within);
    g_test_add_func("/first-view/real-frames", test_real_frames);
    return g_test_run();
}
