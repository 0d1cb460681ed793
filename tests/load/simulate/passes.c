/* The simulated frame of an import: its options, its camera, and its alpha test. */
#include "load/import/models.h"
#include "load/open.h"

#include <cairo.h>
#include <gio/gio.h>

#define ABOVE "0,0,1:0,0,0"
/* A camera 1 above the origin, which sees exactly the square below. */
#define CAMERA "'cameras':[{'perspective':{'yfov':1.5707963}}]"
#define SQUARE "'meshes':[{'primitives':[{'mode':5,'attributes':{'POSITION':0,'TEXCOORD_0':1"
#define CARD(attributes)                                                                           \
    CAMERA ",'nodes':[{'mesh':0},{'camera':0,'translation':[0,0,1]}]," SQUARE attributes           \
           "},'material':0}]}]"
#define TEXTURED(mode, sampler)                                                                    \
    CARD("")                                                                                       \
    ",'images':[{'uri':'leaf.png'}],'samplers':[{" sampler "}],"                                   \
    "'textures':[{'source':0,'sampler':0}],'materials':[{'alphaMode':" mode                        \
    ",'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}]"

/* A square from -1 to 1 in x and y. Across it, u goes from 0 to 2, and v from 0 at the top to 1. */
static char *write_square(const char *members) {
    static const float corners[] = {-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0};
    static const uint8_t colors[] = {9, 9, 9, 0, 9, 9, 9, 255, 9, 9, 9, 0, 9, 9, 9, 255};
    RlTestGltf gltf = {0};
    rl_test_gltf_add(&gltf, corners, sizeof corners, RL_TEST_VEC3(4));
    rl_test_gltf_add(&gltf, (float[]){0, 1, 2, 1, 0, 0, 2, 0}, sizeof(float[8]),
                     "'componentType':5126,'type':'VEC2','count':4");
    rl_test_gltf_add(&gltf, colors, sizeof colors,
                     "'componentType':5121,'normalized':true,'type':'VEC4','count':4");
    g_autofree char *json = rl_test_gltf_embedded(&gltf, members);
    return rl_test_write("square.gltf", json, -1);
}

/* Its top row has the alphas 1 and 0, and its bottom row 0.25 and 1. */
static void write_leaf(void) {
    uint32_t pixels[] = {0xff000000, 0, 0x40000000, 0xff000000};
    cairo_surface_t *image =
        cairo_image_surface_create_for_data((guchar *)pixels, CAIRO_FORMAT_ARGB32, 2, 2, 8);
    g_autofree char *path = rl_test_path("leaf.png");
    g_assert_cmpint(cairo_surface_write_to_png(image, path), ==, CAIRO_STATUS_SUCCESS);
    cairo_surface_destroy(image);
}

static RlRayBlock *first_block(const RlCapture *capture, uint32_t dispatch) {
    RlRayBlock *block = rl_dispatch_read_block(&capture->dispatches[dispatch], 0, NULL, NULL);
    g_assert_nonnull(block);
    return block;
}

/* `expected` has a # for each pixel that is hit, in the top row and the bottom row of 4x4. */
static void assert_picture(const RlCapture *capture, const char *expected) {
    g_autoptr(RlRayBlock) block = first_block(capture, 0);
    g_assert_cmpuint(block->ray_count, ==, 16);
    char picture[] = ".... ....";
    for (size_t x = 0; x < 4; x++)
        for (size_t row = 0; row < 2; row++) {
            const RlRayRecord *ray = &block->rays[12 * row + x];
            picture[5 * row + x] = ray->result == RL_RESULT_HIT ? '#' : '.';
            g_assert_cmpuint(ray->any_hit_calls, >, 0);
        }
    g_assert_cmpstr(picture, ==, expected);
}

static void test_rays_pass_through_holes(void) {
    static const char *const cases[][2] = {
        {TEXTURED("'MASK'", ""), "#.#. .#.#"},
        {TEXTURED("'BLEND'", "'wrapS':33648"), "#..# .##."},
        {TEXTURED("'MASK'", "'wrapS':33071"), "#... .###"},
        {TEXTURED("'MASK','alphaCutoff':0.2", ""), "#.#. ####"},
        {CARD(",'COLOR_0':2") ",'materials':[{'alphaMode':'MASK'}]", "..## ..##"},
        {CARD("") ",'materials':[{'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorFactor':[1,"
                  "1,1,0.4]}}]",
         ".... ...."},
    };
    write_leaf();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = write_square(cases[i][0]);
        g_autoptr(RlCapture) capture = rl_test_import(path, "--size", "4x4", "--passes", "primary");
        assert_picture(capture, cases[i][1]);
    }
}

static void test_an_opacity_map_makes_holes_in_an_obj(void) {
    write_leaf();
    g_free(rl_test_write("leaf.mtl", "newmtl leaf\nmap_d C:\\art\\leaf.png\n", -1));
    g_autofree char *path = rl_test_write(
        "leaf.obj",
        "mtllib leaf.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
        "usemtl leaf\nf 1/1 2/2 3/3 4/4\n",
        -1);
    g_autoptr(RlCapture) capture =
        rl_test_import(path, "--size", "4x4", "--passes", "primary", "--camera", ABOVE);
    assert_picture(capture, "##.. ..##");
}

static void test_a_missing_or_broken_texture_is_solid(void) {
    g_autofree char *path = write_square(TEXTURED("'MASK'", ""));
    for (int broken = 0; broken < 2; broken++) {
        if (broken)
            g_free(rl_test_write("leaf.png", "\x89PNG\r\n", -1));
        g_autoptr(RlCapture) capture = rl_test_import(path, "--size", "4x4", "--passes", "primary");
        g_assert_cmpuint(capture->warnings->len, ==, 1);
        rl_assert_contains((char *)capture->warnings->pdata[0], "leaf.png");
        assert_picture(capture, "#### ####");
    }
}

static void test_the_camera_is_the_users_or_else_the_files(void) {
    g_autofree char *path = write_square(CARD(
        "") ",'materials':[{}],'cameras':[{'perspective':{'yfov':1.5707963,'aspectRatio':2}}]");
    g_autoptr(RlCapture) wide = rl_test_import(path, "--size", "4x2", "--passes", "primary");
    g_autoptr(RlRayBlock) block = first_block(wide, 0);
    float unit = 1 / sqrtf(3.5F); /* The top left pixel is at (-1.5, 0.5, -1). */
    rl_assert_floats(block->rays[0].ray.origin, 0, 0, 1);
    rl_assert_floats(block->rays[0].ray.direction, -1.5F * unit, 0.5F * unit, -unit);
    g_autoptr(RlCapture) narrow = rl_test_import(path, "--size", "2x2", "--passes", "primary");
    rl_assert_floats(&narrow->dispatches[0].camera.vertical_fov, 2 * atanf(2));

    g_autoptr(RlCapture) given =
        rl_test_import(path, "--size", "1x1", "--camera", "0.5,-3,4:0.5,0,0");
    g_autoptr(RlRayBlock) ray = first_block(given, 0);
    rl_assert_floats(ray->rays[0].ray.direction, 0, 0.6F, -0.8F);
    rl_assert_floats(&ray->rays[0].t, 5);
}

/* An octahedron of some size, whose middle is that far along x. */
static char *write_octahedron(double size, double x) {
    g_autoptr(GString) text = g_string_new("");
    for (int i = 0; i < 6; i++) {
        double point[3] = {x, 0, 0};
        point[i / 2] += i % 2 ? -size : size;
        g_string_append_printf(text, "v %g %g %g\n", point[0], point[1], point[2]);
    }
    for (int i = 0; i < 8; i++)
        g_string_append_printf(text, "f %d %d %d\n", 1 + i % 2, 3 + i / 2 % 2, 5 + i / 4);
    return rl_test_write("octahedron.obj", text->str, -1);
}

static const uint64_t *calls_of(const RlCapture *capture, uint32_t dispatch) {
    return rl_dispatch_ray_totals(&capture->dispatches[dispatch], NULL, NULL)->invocations.calls;
}

static uint64_t rays_of(const RlCapture *capture, uint32_t dispatch) {
    return rl_dispatch_ray_totals(&capture->dispatches[dispatch], NULL, NULL)->rays;
}

/* Nothing that leaves a convex body meets it again. */
static void test_any_scale_is_framed_and_does_not_shadow_itself(void) {
    static const struct {
        double size, x;
        const char *up;
    } cases[] = {{1e-6, 0, "x"}, {1, 500, "y"}, {1e9, 0, "z"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = write_octahedron(cases[i].size, cases[i].x);
        g_autoptr(RlCapture) capture = rl_test_import(path, "--size", "48x40", "--up", cases[i].up);
        g_assert_cmpfloat(capture->dispatches[0].camera.up[i], ==, 1);
        g_assert_cmpfloat(capture->tlases[0]->base.bounds.max[1], ==, (float)cases[i].size);
        g_autoptr(RlRayBlock) block = first_block(capture, 0);
        for (uint32_t ray = 0; ray < block->ray_count; ray++)
            if (ray < 48 || ray >= 48 * 39 || (ray + 1) % 48 < 2)
                g_assert_cmpuint(block->rays[ray].result, ==, RL_RESULT_MISS);
        uint64_t seen = calls_of(capture, 0)[RL_SHADER_CLOSEST_HIT];
        g_assert_cmpuint(seen, >, 100);
        g_assert_cmpuint(rays_of(capture, 1), >, 0);
        g_assert_cmpuint(calls_of(capture, 1)[RL_SHADER_MISS], ==, rays_of(capture, 1));
        g_assert_cmpuint(calls_of(capture, 2)[RL_SHADER_MISS], ==, seen);
        g_assert_cmpuint(calls_of(capture, 3)[RL_SHADER_MISS], ==, seen);
    }
}

static void test_passes_and_size_are_chosen(void) {
    g_autofree char *path = write_octahedron(1, 0);
    g_autoptr(RlCapture) none = rl_test_import(path, "--passes", "none");
    g_assert_cmpuint(none->dispatch_count, ==, 0);
    g_autoptr(RlCapture) all = rl_test_import(path, "--size", "31x17");
    g_assert_cmpuint(all->dispatch_count, ==, 4);
    g_autoptr(RlCapture) two = rl_test_import(path, "--size", "31x17", "--passes", "bounce, AO");
    g_assert_cmpuint(two->dispatch_count, ==, 2);
    g_assert_true(two->dispatches[0].width == 31 && two->dispatches[0].height == 17);
    g_autofree char *marker = rl_dispatch_marker(&two->dispatches[0]);
    rl_assert_contains(marker, "Ambient occlusion");
    g_autoptr(RlRayBlock) with_others = first_block(all, 2);
    g_autoptr(RlRayBlock) alone = first_block(two, 0);
    g_assert_true(alone->ray_count > 0 && alone->ray_count == with_others->ray_count);
    for (uint32_t i = 0; i < alone->ray_count; i++)
        g_assert_cmpmem(&alone->rays[i].ray, sizeof(RlRay), &with_others->rays[i].ray,
                        sizeof(RlRay));

    static const char *const wrong[][2] = {{"--passes", "primary,glow"},
                                           {"--passes", "none,ao"},
                                           {"--size", "0x4"},
                                           {"--up", "w"},
                                           {"--camera", "1,2,3"}};
    g_autofree char *output = rl_test_path("never.rlcap");
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++) {
        g_auto(RlTestRun) run = rl_test_cli("import", path, "-o", output, wrong[i][0], wrong[i][1]);
        g_assert_cmpint(run.status, ==, 2);
        rl_assert_contains(run.err, wrong[i][1]);
    }
    g_auto(RlTestRun) onto_itself = rl_test_cli("import", path, "-o", path);
    g_assert_cmpint(onto_itself.status, ==, 2);
}

static GBytes *import_with(const char *path, const char *threads, const char *kernel) {
    g_autoptr(RlCapture) capture =
        rl_test_import(path, "--size", "256x160", "--threads", threads, "--kernel", kernel);
    g_assert_cmpuint(calls_of(capture, 3)[RL_SHADER_CLOSEST_HIT], >, 0);
    g_autoptr(GFile) file = g_file_new_for_path(capture->path);
    return g_file_load_bytes(file, NULL, NULL, NULL);
}

static void test_the_file_is_the_same_at_any_thread_count(void) {
    write_leaf();
    g_autofree char *path = write_square(
        TEXTURED("'MASK'", "") ",'nodes':[{'mesh':0},{'mesh':0,'rotation':[0,1,0,1]}]");
    g_autoptr(GBytes) one = import_with(path, "1", "reference");
    g_autoptr(GBytes) many = import_with(path, "7", "auto");
    g_assert_true(g_bytes_equal(one, many));
}

static void test_a_model_opens_as_a_capture(void) {
    g_autofree char *path = write_octahedron(1, 0);
    g_autoptr(GError) error = NULL;
    g_autoptr(RlCapture) capture = rl_capture_open(path, RL_LOAD_FULL, NULL, &error);
    g_assert_no_error(error);
    g_assert_cmpstr(capture->path, ==, path);
    g_assert_cmpuint(capture->dispatch_count, ==, 4);
    g_autoptr(RlRayBlock) block = first_block(capture, 0); /* From a file that is gone by now. */
    g_assert_cmpuint(block->ray_count, ==, RL_BLOCK_LAUNCHES);
}

/* glTF's front is counter-clockwise, and clockwise under a node that mirrors. */
static void test_mirroring_keeps_the_front_in_front(void) {
    static const struct {
        const char *node;
        uint32_t kind;
    } cases[] = {
        {"", RL_HIT_FRONT_FACE},
        {",'rotation':[0,1,0,0]", RL_HIT_BACK_FACE},
        {",'scale':[-1,1,1]", RL_HIT_FRONT_FACE},
        {",'skin':0", RL_HIT_FRONT_FACE},
        {",'skin':0,'scale':[-1,1,1]", RL_HIT_FRONT_FACE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        RlTestGltf gltf = {0};
        rl_test_gltf_add(&gltf, (float[]){-1, -1, 0, 1, -1, 0, 0, 1, 0}, sizeof(float[9]),
                         RL_TEST_VEC3(3));
        rl_test_gltf_add(&gltf, (uint8_t[12]){0}, 12,
                         "'componentType':5121,'type':'VEC4','count':3");
        rl_test_gltf_add(&gltf, (float[12]){[0] = 1, [4] = 1, [8] = 1}, sizeof(float[12]),
                         "'componentType':5126,'type':'VEC4','count':3");
        g_autofree char *members = g_strdup_printf(
            "'nodes':[{'mesh':0,'children':[1]%s},{}],'skins':[{'joints':[1]}],"
            "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}]",
            cases[i].node);
        g_autofree char *json = rl_test_gltf_embedded(&gltf, members);
        g_autofree char *path = rl_test_write("fin.gltf", json, -1);
        g_autoptr(RlCapture) capture =
            rl_test_import(path, "--size", "1x1", "--passes", "primary", "--camera", ABOVE);
        g_autoptr(RlRayBlock) block = first_block(capture, 0);
        g_assert_cmpuint(block->rays[0].hit_kind, ==, cases[i].kind);
    }
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/passes/alpha", test_rays_pass_through_holes);
    g_test_add_func("/passes/opacity-map", test_an_opacity_map_makes_holes_in_an_obj);
    g_test_add_func("/passes/missing-texture", test_a_missing_or_broken_texture_is_solid);
    g_test_add_func("/passes/camera", test_the_camera_is_the_users_or_else_the_files);
    g_test_add_func("/passes/any-scale", test_any_scale_is_framed_and_does_not_shadow_itself);
    g_test_add_func("/passes/options", test_passes_and_size_are_chosen);
    g_test_add_func("/passes/threads", test_the_file_is_the_same_at_any_thread_count);
    g_test_add_func("/passes/open", test_a_model_opens_as_a_capture);
    g_test_add_func("/passes/facing", test_mirroring_keeps_the_front_in_front);
    return g_test_run();
}
