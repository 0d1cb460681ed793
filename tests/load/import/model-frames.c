/* The simulated frame of a model: what its alpha proves, and how its rays fare far away. */
#include "load/import/models.h"

#include <string.h>
#include <webp/encode.h>

enum { WEBP_SIDE = 2 };

/* One row of it has this alpha, and the other none of it. */
static void write_webp(const char *name, uint8_t alpha) {
    const uint8_t rgba[] = {9, 9, 9, alpha, 9, 9, 9, alpha, 9, 9, 9, 255, 9, 9, 9, 255};
    uint8_t *encoded;
    size_t size = WebPEncodeLosslessRGBA(rgba, WEBP_SIDE, WEBP_SIDE, 4 * WEBP_SIDE, &encoded);
    g_free(rl_test_write(name, encoded, (gssize)size));
    WebPFree(encoded);
}

static char *write_leaf(const char *material, const char *texture, const char *uri) {
    RlTestGltf gltf = rl_test_gltf_triangle();
    rl_test_gltf_add(&gltf, (float[]){0, 0, 1, 0, 0, 1}, sizeof(float[6]),
                     "'componentType':5126,'type':'VEC2','count':3");
    g_autofree char *members =
        g_strdup_printf(RL_TEST_MESH("'attributes':{'POSITION':0,'TEXCOORD_0':1},'"
                                     "material':0") ",'materials':[{%s}],'textures':["
                                                    "{%s}],'images':[{'uri':'%s'}]",
                        material, texture, uri);
    g_autofree char *json = rl_test_gltf_embedded(&gltf, members);
    return rl_test_write("leaf.gltf", json, -1);
}

#define MASKED "'alphaMode':'MASK','pbrMetallicRoughness':{'baseColorTexture':{'index':0}}"
#define FROM_WEBP "'extensions':{'EXT_texture_webp':{'source':0}}"

typedef struct {
    double rays, stopped;
} Tally;

static Tally count_rays(const RlCapture *capture) {
    Tally tally = {0};
    const RlDispatch *dispatch = &capture->dispatches[0];
    for (uint32_t b = 0; b * RL_BLOCK_LAUNCHES < dispatch->width * dispatch->height; b++) {
        g_autoptr(RlRayBlock) block = (RlRayBlock *)rl_dispatch_read_block(dispatch, b, NULL, NULL);
        tally.rays += block->ray_count;
        for (uint32_t i = 0; i < block->ray_count; i++)
            tally.stopped += block->rays[i].result != RL_RESULT_MISS;
    }
    return tally;
}

static double hits_on_leaf(const char *uri) {
    g_autofree char *path = write_leaf(MASKED, FROM_WEBP, uri);
    g_autoptr(RlCapture) capture = rl_test_import(path, "--passes", "primary", "--size", "128x128",
                                                  "--camera", "0.5,0.5,1.5:0.5,0.5,0");
    g_assert_cmpuint(capture->warnings->len, ==, 0);
    return count_rays(capture).stopped;
}

/* The row of v below a half covers three quarters of the triangle. */
static void test_webp_alpha_cuts_holes(void) {
    write_webp("solid.webp", 255);
    write_webp("holed.webp", 0);
    g_assert_cmpfloat_with_epsilon(hits_on_leaf("holed.webp") / hits_on_leaf("solid.webp"), 0.25,
                                   0.02);
}

static double hits_on_obj_leaf(const char *map) {
    g_autofree char *material =
        g_strdup_printf("newmtl big leaf\n%s %s\n", map ? "map_d" : "d", map ? map : "1");
    g_free(rl_test_write("leaf.mtl", material, -1));
    g_autofree char *path = rl_test_write("leaf.obj",
                                          "mtllib leaf.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt "
                                          "1 0\nvt 0 1\nusemtl big leaf\nf 1/1 2/2 3/3\n",
                                          -1);
    g_autoptr(RlCapture) capture = rl_test_import(path, "--passes", "primary", "--size", "128x128",
                                                  "--camera", "0.5,0.5,1.5:0.5,0.5,0");
    g_assert_cmpuint(capture->warnings->len, ==, 0);
    return count_rays(capture).stopped;
}

/* The hole is where v is above a half, which is a quarter of the triangle. Scaled by 2, it takes
 * the bands from 1/4 to 1/2 and from 3/4 to 1: 5/16 and 1/16. */
static void test_an_mtl_places_its_map(void) {
    write_webp("a hole.webp", 0);
    static const struct {
        const char *map;
        double solid;
    } cases[] = {{"a hole.webp", 0.75},
                 {"-o 0 0.5 0 a hole.webp", 0.25},
                 {"-s 2 2 a hole.webp", 0.625},
                 {"-t 0 -s 2 a hole.webp", 0.75}};
    double whole = hits_on_obj_leaf(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpfloat_with_epsilon(hits_on_obj_leaf(cases[i].map) / whole, cases[i].solid,
                                       0.03);
}

static bool is_told_to_make_opaque(const char *path) {
    g_autoptr(RlCapture) capture = rl_test_import(path, "--size", "64x64");
    g_auto(RlTestRun) run = rl_test_cli("advise", capture->path, "--json");
    g_assert_cmpint(run.status, ==, 0);
    return strstr(run.out, "needless-any-hit") != NULL;
}

static void test_only_a_read_alpha_is_evidence(void) {
    static const struct {
        const char *material, *texture, *uri;
        bool advised;
    } cases[] = {
        {MASKED, FROM_WEBP, "solid.webp", true},
        {MASKED, "'source':0", "absent.png", false},
        {MASKED, "'source':0", "damaged.png", false},
        {MASKED, "'extensions':{'KHR_texture_basisu':{'source':0}}", "leaf.ktx2", false},
        {"'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorFactor':[1,1,1,0.7]}", "", "",
         false},
    };
    write_webp("solid.webp", 255);
    g_free(rl_test_write("damaged.png", "\x89PNG", -1));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = write_leaf(cases[i].material, cases[i].texture, cases[i].uri);
        g_assert_cmpint(is_told_to_make_opaque(path), ==, cases[i].advised);
    }
    g_free(rl_test_write("leaf.mtl", "newmtl leaf\nmap_d absent.png\n", -1));
    g_autofree char *obj = rl_test_write(
        "leaf.obj",
        "mtllib leaf.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl leaf\nf 1/1 2/1 3/1\n", -1);
    g_assert_false(is_told_to_make_opaque(obj));
}

/* A floor of 8 by 8 with a wall across it, at this distance along x and z. */
static RlCapture *import_yard(int away) {
    static const int corners[][3] = {{0, 0, 0}, {0, 0, 8}, {8, 0, 8}, {8, 0, 0},
                                     {4, 0, 1}, {4, 0, 7}, {4, 1, 7}, {4, 1, 1}};
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(corners); i++)
        g_string_append_printf(text, "v %d %d %d\n", away + corners[i][0], corners[i][1],
                               away + corners[i][2]);
    g_string_append(text, "f 1 2 3 4\nf 5 6 7 8\n");
    g_autofree char *path = rl_test_write("yard.obj", text->str, -1);
    return rl_test_import(path, "--passes", "shadow", "--size", "256x144");
}

static void test_shadows_far_from_the_origin(void) {
    double expected = 0;
    for (int away = 0; away <= 2000000; away = away ? away * 10 : 2000) {
        g_autoptr(RlCapture) capture = import_yard(away);
        Tally tally = count_rays(capture);
        expected = away ? expected : tally.stopped / tally.rays;
        g_assert_cmpfloat(expected, >, 0.02);
        g_assert_cmpuint(capture->warnings->len, ==, away > 20000);
        if (capture->warnings->len)
            rl_assert_contains((char *)capture->warnings->pdata[0], "floats are too coarse");
        else
            g_assert_cmpfloat_with_epsilon(tally.stopped / tally.rays, expected, expected / 50);
    }
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/model-frames/webp", test_webp_alpha_cuts_holes);
    g_test_add_func("/model-frames/evidence", test_only_a_read_alpha_is_evidence);
    g_test_add_func("/model-frames/far-away", test_shadows_far_from_the_origin);
    g_test_add_func("/model-frames/mtl-places-its-map", test_an_mtl_places_its_map);
    return g_test_run();
}
