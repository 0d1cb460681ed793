/* glTF's accessors, primitives and containers. */
#include "load/import/draco-encoder.h"
#include "load/import/gltf/gltf.h"
#include "load/import/reading.h"

#include <meshoptimizer.h>
#include <string.h>

#define PLAIN RL_TEST_MESH(RL_TEST_POSITIONS)
#define SPARSE(count)                                                                              \
    "'sparse':{'count':" #count ",'indices':{'bufferView':1,'componentType':5121},"                \
    "'values':{'bufferView':2}}"

static RlTestGltf make_sparse(bool dense, uint8_t first, uint8_t second) {
    static const float base[] = {0, 0, 1, 1, 0, 1, 0, 1, 1}, values[] = {5, 6, 7, 8, 9, 10};
    RlTestGltf gltf = {0};
    rl_test_gltf_add_full(&gltf, base, sizeof base, 0, dense, RL_TEST_VEC3(3) "," SPARSE(2));
    rl_test_gltf_add_full(&gltf, (uint8_t[]){first, second}, 2, 0, false, "");
    rl_test_gltf_add_full(&gltf, values, sizeof values, 0, false, "");
    return gltf;
}

static void test_sparse_values_replace_data_or_zeros(void) {
    RlTestGltf gltf = make_sparse(true, 0, 2);
    g_autoptr(RlImportedScene) over_data = rl_test_read_gltf(&gltf, PLAIN);
    rl_assert_triangles(over_data, 0, 5, 6, 7, 1, 0, 1, 8, 9, 10);
    gltf = make_sparse(false, 1, 2);
    g_autoptr(RlImportedScene) over_zeros = rl_test_read_gltf(&gltf, PLAIN);
    rl_assert_triangles(over_zeros, 0, 0, 0, 0, 5, 6, 7, 8, 9, 10);
    gltf = make_sparse(true, 1, 3);
    rl_assert_gltf_refused(&gltf, PLAIN, "out of range or order");
}

static void test_quantized_positions_are_decoded(void) {
    /* Each element is padded to four components. */
    static const int8_t bytes[] = {-128, -127, 127, 9, 0, 64, 1, 9, 0, 0, 0, 9};
    static const int16_t shorts[] = {-32768, -32767, 32767, 9, 0, 16384, 1, 9, 0, 0, 0, 9};
    static const struct {
        unsigned type;
        bool normalized;
        float expected[9];
    } cases[] = {
        {5120, false, {-128, -127, 127, 0, 64, 1}},
        {5120, true, {-1, -1, 1, 0, 64 / 127.0F, 1 / 127.0F}},
        {5121, false, {128, 129, 127, 0, 64, 1}},
        {5121, true, {128 / 255.0F, 129 / 255.0F, 127 / 255.0F, 0, 64 / 255.0F, 1 / 255.0F}},
        {5122, false, {-32768, -32767, 32767, 0, 16384, 1}},
        {5122, true, {-1, -1, 1, 0, 0.5F, 0}},
        {5123, false, {32768, 32769, 32767, 0, 16384, 1}},
        {5123, true, {0.5F, 0.5F, 0.5F, 0, 0.25F, 0}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *accessor =
            g_strdup_printf("'type':'VEC3','count':3,'componentType':%u,'normalized':%s",
                            cases[i].type, cases[i].normalized ? "true" : "false");
        size_t stride = cases[i].type < 5122 ? 4 : 8;
        RlTestGltf gltf = {0};
        rl_test_gltf_add_full(&gltf, stride == 4 ? (const void *)bytes : shorts, 3 * stride, stride,
                              true, accessor);
        g_autoptr(RlImportedScene) scene =
            rl_test_read_gltf(&gltf, "'extensionsRequired':['KHR_mesh_quantization']," PLAIN);
        rl_assert_corners(scene, 0, cases[i].expected, 9);
    }
}

static RlTestGltf make_five_points(void) {
    static const float points[] = {0, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0, 4, 0, 0};
    RlTestGltf gltf = {0};
    rl_test_gltf_add(&gltf, points, sizeof points, RL_TEST_VEC3(5));
    rl_test_gltf_add(&gltf, (uint8_t[]){4, 3, 2, 1}, 4,
                     "'componentType':5121,'type':'SCALAR','count':4");
    rl_test_gltf_add(&gltf, (uint16_t[]){9, 4, 0, 2}, 8,
                     "'componentType':5123,'type':'SCALAR','count':3,'byteOffset':2");
    rl_test_gltf_add(&gltf, (uint32_t[]){1, 3, 5}, 12,
                     "'componentType':5125,'type':'SCALAR','count':3");
    return gltf;
}

static void test_strips_and_fans_keep_their_winding(void) {
    static const struct {
        const char *members;
        size_t triangles;
        float x[9];
    } cases[] = {
        {RL_TEST_MESH(RL_TEST_POSITIONS ",'mode':5"), 3, {0, 1, 2, 1, 3, 2, 2, 3, 4}},
        {RL_TEST_MESH(RL_TEST_POSITIONS ",'mode':6"), 3, {1, 2, 0, 2, 3, 0, 3, 4, 0}},
        {RL_TEST_MESH(RL_TEST_POSITIONS ",'mode':5,'indices':1"), 2, {4, 3, 2, 3, 1, 2}},
        {RL_TEST_MESH(RL_TEST_POSITIONS ",'mode':6,'indices':1"), 2, {3, 2, 4, 2, 1, 4}},
        {RL_TEST_MESH(RL_TEST_POSITIONS ",'indices':2"), 1, {4, 0, 2}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        RlTestGltf gltf = make_five_points();
        g_autoptr(RlImportedScene) scene = rl_test_read_gltf(&gltf, cases[i].members);
        float corners[27] = {0};
        for (size_t corner = 0; corner < 9; corner++)
            corners[3 * corner] = cases[i].x[corner];
        rl_assert_corners(scene, 0, corners, 9 * cases[i].triangles);
    }
    RlTestGltf gltf = make_five_points();
    rl_assert_gltf_refused(&gltf, RL_TEST_MESH(RL_TEST_POSITIONS ",'indices':3"),
                           "uses vertex 5, but has only 5");
    gltf = rl_test_gltf_triangle();
    rl_test_gltf_add(&gltf, (float[]){0, 1, 2}, 12,
                     "'componentType':5126,'type':'SCALAR','count':3");
    rl_assert_gltf_refused(&gltf, RL_TEST_MESH(RL_TEST_POSITIONS ",'indices':1"),
                           "indices are not unsigned integers");
}

static void test_lines_are_left_out_with_a_warning(void) {
    RlTestGltf gltf = rl_test_gltf_triangle();
    g_autoptr(RlImportedScene) scene =
        rl_test_read_gltf(&gltf, RL_TEST_MESH(RL_TEST_POSITIONS ",'mode':3},{" RL_TEST_POSITIONS));
    g_assert_cmpuint(((RlBlas *)scene->blases->pdata[0])->geometry_count, ==, 1);
    g_assert_cmpuint(scene->warnings->len, ==, 1);
}

static void test_draco_is_decoded(void) {
    static const float roof[] = {0, 0, 0, 2, 0, 0, 2, 3, 1, 0, 0, 0, 2, 3, 1, 0, 3, 1};
    static const char members[] =
        "'extensionsRequired':['KHR_draco_mesh_compression']," RL_TEST_MESH(
            RL_TEST_POSITIONS ",'indices':1,'extensions':{'KHR_draco_mesh_compression':"
                              "{'bufferView':0," RL_TEST_POSITIONS "}}");
    g_autoptr(GBytes) encoded = rl_test_draco_encode(roof, 2);
    for (int whole = 0; whole < 2; whole++) {
        RlTestGltf gltf = {0};
        rl_test_gltf_add_full(&gltf, g_bytes_get_data(encoded, NULL),
                              whole ? g_bytes_get_size(encoded) : 20, 0, false, RL_TEST_VEC3(4));
        rl_test_gltf_add_full(&gltf, "", 1, 0, false,
                              "'componentType':5125,'type':'SCALAR','count':6");
        if (!whole) {
            rl_assert_gltf_refused(&gltf, members, "cannot decode a Draco mesh");
            continue;
        }
        g_autoptr(RlImportedScene) scene = rl_test_read_gltf(&gltf, members);
        g_assert_cmpuint(rl_test_geometry(scene, 0, 0)->primitive_count, ==, 2);
        g_assert_cmpfloat(rl_test_area_from_above(scene), ==, 6);
    }
}

static void test_morph_weights_come_from_the_node_or_else_the_mesh(void) {
    RlTestGltf gltf = rl_test_gltf_triangle();
    rl_test_gltf_add(&gltf, (float[9]){0, 0, 4}, sizeof(float[9]), RL_TEST_VEC3(3));
    g_autoptr(RlImportedScene) scene = rl_test_read_gltf(
        &gltf, "'nodes':[{'mesh':0},{'mesh':0,'weights':[1]}],'meshes':[{'weights':[0.25],"
               "'primitives':[{" RL_TEST_POSITIONS ",'targets':[{'POSITION':1}]}]}]");
    rl_assert_triangles(scene, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0);
    rl_assert_triangles(scene, 1, 0, 0, 4, 1, 0, 0, 0, 1, 0);
}

static void test_joints_alone_place_a_skinned_mesh(void) {
    static const float weights[] = {1, 0, 0, 0, 0, 1, 0, 0, 0.5F, 0.5F, 0, 0};
    RlTestGltf gltf = rl_test_gltf_triangle();
    rl_test_gltf_add(&gltf, (uint8_t[]){0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0}, 12,
                     "'componentType':5121,'type':'VEC4','count':3");
    rl_test_gltf_add(&gltf, weights, sizeof weights,
                     "'componentType':5126,'type':'VEC4','count':3");
    static const float binds[2][16] = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
                                       {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -2, 1}};
    rl_test_gltf_add(&gltf, binds, sizeof binds, "'componentType':5126,'type':'MAT4','count':2");
    g_autoptr(RlImportedScene) scene = rl_test_read_gltf(
        &gltf, "'nodes':[{'mesh':0,'skin':0,'translation':[9,9,9]},{},{'translation':[0,0,8]}],"
               "'skins':[{'joints':[1,2],'inverseBindMatrices':3}],'meshes':[{'primitives':"
               "[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}]");
    rl_assert_triangles(scene, 0, 0, 0, 0, 1, 0, 6, 0, 1, 3);
    rl_assert_floats(g_array_index(scene->instances, RlInstanceDesc, 0).transform, 1, 0, 0, 0);
}

static void test_every_cut_of_a_file_is_refused(void) {
    RlTestGltf gltf = rl_test_gltf_triangle();
    g_autoptr(GBytes) glb = rl_test_gltf_binary(&gltf, PLAIN);
    gsize size;
    const char *data = g_bytes_get_data(glb, &size);
    g_autoptr(RlImportedScene) scene = rl_test_read(rl_gltf_read, data, size);
    rl_assert_triangles(scene, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    for (size_t cut = 1; cut < size; cut++)
        rl_assert_refused(rl_gltf_read, data, cut, "cut short");
    gltf = rl_test_gltf_triangle();
    g_autofree char *json = rl_test_gltf_embedded(&gltf, PLAIN);
    for (size_t cut = 1; cut < strlen(json) - 1; cut++)
        rl_assert_refused(rl_gltf_read, json, cut, "cut short");
}

static void test_false_counts_are_refused_before_allocating(void) {
    RlTestGltf gltf = {0};
    rl_test_gltf_add(&gltf, (float[9]){0}, sizeof(float[9]), RL_TEST_VEC3(4));
    rl_assert_gltf_refused(&gltf, PLAIN, "4 elements does not fit its 36 bytes");
    rl_test_gltf_add_full(&gltf, "", 1, 0, false, RL_TEST_VEC3(30000));
    rl_assert_gltf_refused(&gltf, PLAIN, "far more geometry than a file of its size");
}

static void test_morph_targets_move_texture_coordinates_and_colours(void) {
    RlTestGltf gltf = rl_test_gltf_triangle();
    rl_test_gltf_add(&gltf, (float[]){0, 0, 1, 0, 0, 1}, sizeof(float[6]),
                     "'componentType':5126,'type':'VEC2','count':3");
    rl_test_gltf_add(&gltf, (float[12]){[3] = 0.25F, [7] = 0.75F}, sizeof(float[12]),
                     "'componentType':5126,'type':'VEC4','count':3");
    g_autoptr(RlImportedScene) scene = rl_test_read_gltf(
        &gltf,
        "'images':[{'bufferView':0}],'textures':[{'source':0}],'materials':[{'alphaMode':'MASK',"
        "'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}],'meshes':[{'weights':[1,0.5],"
        "'primitives':[{'material':0,'attributes':{'POSITION':0,'TEXCOORD_0':1,'COLOR_0':2},"
        "'targets':[{'COLOR_0':2},{'TEXCOORD_0':1,'COLOR_0':0}]}]}]");
    const RlImportedAlpha *alpha = &g_array_index(scene->alphas, RlImportedAlpha, 0);
    rl_assert_floats(alpha->coordinates, 0, 0, 1.5F, 0, 0, 1.5F);
    /* The second alpha is clamped, and the second target has no alpha. */
    rl_assert_floats(alpha->colors, 0, 0, 0, 0.5F, 0.5F, 0, 0, 1, 0, 0.5F, 0, 0);
}

static void test_an_interleaved_view_may_end_with_its_last_element(void) {
    static const float interleaved[] = {9, 1, 2, 3, 9, 9, 4, 5, 6, 9, 9, 7, 8, 0};
    for (size_t missing = 0; missing < 2; missing++) {
        RlTestGltf gltf = {0};
        rl_test_gltf_add_full(&gltf, interleaved, sizeof interleaved - missing, 20, true,
                              RL_TEST_VEC3(3) ",'byteOffset':4e0");
        if (missing) {
            rl_assert_gltf_refused(&gltf, PLAIN, "does not fit its 55 bytes");
            continue;
        }
        g_autoptr(RlImportedScene) scene = rl_test_read_gltf(&gltf, PLAIN);
        rl_assert_triangles(scene, 0, 1, 2, 3, 4, 5, 6, 7, 8, 0);
    }
}

static void test_an_unknown_glb_chunk_is_skipped(void) {
    static const guint8 chunk[12] = "\4\0\0\0NEWSdata";
    RlTestGltf gltf = rl_test_gltf_triangle();
    g_autoptr(GByteArray) glb = g_bytes_unref_to_array(rl_test_gltf_binary(&gltf, PLAIN));
    g_byte_array_append(glb, chunk, sizeof chunk);
    memcpy(glb->data + 8, &(guint32){GUINT32_TO_LE(glb->len)}, sizeof(guint32));
    g_autoptr(RlImportedScene) scene = rl_test_read(rl_gltf_read, glb->data, glb->len);
    rl_assert_triangles(scene, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0);
}

static void test_data_uris_may_be_escaped_or_unpadded(void) {
    static const char *const uris[] = {
        "data:application/gltf-buffer;base64,AQIDBAUGBwgJ+w==", "DATA:;BASE64,AQIDBAUGBwgJ%2Bw",
        "data:,%01%02%03%04%05%06%07%08%09%fb"};
    for (size_t i = 0; i < G_N_ELEMENTS(uris); i++) {
        RlTestGltf gltf = {0};
        rl_test_gltf_add(&gltf, (uint8_t[10]){0}, 10,
                         "'componentType':5121,'type':'VEC3','count':3,'byteOffset':1");
        g_autofree char *json = rl_test_gltf_external(&gltf, PLAIN, NULL, uris[i]);
        g_autoptr(RlImportedScene) scene = rl_test_read(rl_gltf_read, json, strlen(json));
        rl_assert_triangles(scene, 0, 2, 3, 4, 5, 6, 7, 8, 9, 251);
    }
}

static void test_an_empty_primitive_costs_only_itself(void) {
    static const char *const empties[] = {"'attributes':{'POSITION':1}", "'attributes':{}",
                                          RL_TEST_POSITIONS ",'indices':2"};
    for (size_t i = 0; i < G_N_ELEMENTS(empties); i++) {
        RlTestGltf gltf = rl_test_gltf_triangle();
        rl_test_gltf_add(&gltf, "", 0, RL_TEST_VEC3(0));
        rl_test_gltf_add(&gltf, "", 0, "'componentType':5123,'type':'SCALAR','count':0");
        g_autofree char *members =
            g_strdup_printf(RL_TEST_MESH("%s},{" RL_TEST_POSITIONS), empties[i]);
        g_autoptr(RlImportedScene) scene = rl_test_read_gltf(&gltf, members);
        rl_assert_triangles(scene, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0);
        g_assert_cmpuint(scene->warnings->len, ==, 1);
        rl_assert_contains((char *)scene->warnings->pdata[0], "An empty primitive");
    }
}

/* Moves the newest buffer view's data into the extension. */
static void add_meshopt(RlTestGltf *gltf, const uint8_t *data, size_t size, const char *extension,
                        const char *accessor) {
    guint offset = gltf->data ? gltf->data->len : 0;
    rl_test_gltf_add(gltf, data, size, accessor);
    g_string_truncate(gltf->views, gltf->views->len - 1);
    g_string_append_printf(gltf->views,
                           ",'extensions':{'EXT_meshopt_compression':{'buffer':0,'byteOffset':%u,"
                           "'byteLength':%zu,%s}}}",
                           offset, size, extension);
}

static RlTestGltf meshopt_triangle(bool as_triangles, size_t missing_bytes) {
    float corners[9];
    uint8_t packed[1024];
    RlTestGltf gltf = {0};
    meshopt_encodeIndexVersion(1);
    meshopt_encodeVertexVersion(0);
    /* The filter's form: a power of two in the top byte, over a signed 24-bit factor. */
    memcpy(corners, (uint32_t[9]){0, 0, 0, 0xFF000003, 0, 0, 0, 0x01000005, 0}, sizeof corners);
    size_t size = meshopt_encodeVertexBuffer(packed, sizeof packed, corners, 3, 12);
    add_meshopt(&gltf, packed, size - missing_bytes,
                "'mode':'ATTRIBUTES','filter':'EXPONENTIAL','count':3,'byteStride':12",
                RL_TEST_VEC3(3));
    size = (as_triangles ? meshopt_encodeIndexBuffer : meshopt_encodeIndexSequence)(
        packed, sizeof packed, (unsigned[]){0, 1, 2}, 3);
    add_meshopt(&gltf, packed, size,
                as_triangles ? "'mode':'TRIANGLES','count':3,'byteStride':2"
                             : "'mode':'INDICES','count':3,'byteStride':2",
                "'componentType':5123,'type':'SCALAR','count':3");
    return gltf;
}

static void test_meshopt(void) {
    static const char members[] = "'extensionsRequired':['EXT_meshopt_compression']," RL_TEST_MESH(
        RL_TEST_POSITIONS ",'indices':1");
    for (int as_triangles = 0; as_triangles < 2; as_triangles++) {
        RlTestGltf gltf = meshopt_triangle(as_triangles, 0);
        g_autoptr(RlImportedScene) scene = rl_test_read_gltf(&gltf, members);
        rl_assert_triangles(scene, 0, 0, 0, 0, 1.5F, 0, 0, 0, 10, 0);
    }
    RlTestGltf gltf = meshopt_triangle(true, 5);
    rl_assert_gltf_refused(&gltf, members, "a meshopt buffer view is damaged");
    gltf = meshopt_triangle(true, 0);
    g_string_replace(gltf.views, "'byteStride':12", "'byteStride':13", 1);
    rl_assert_gltf_refused(&gltf, members, "stride that is not valid");
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/gltf/sparse", test_sparse_values_replace_data_or_zeros);
    g_test_add_func("/gltf/quantized", test_quantized_positions_are_decoded);
    g_test_add_func("/gltf/strips-and-fans", test_strips_and_fans_keep_their_winding);
    g_test_add_func("/gltf/lines", test_lines_are_left_out_with_a_warning);
    g_test_add_func("/gltf/draco", test_draco_is_decoded);
    g_test_add_func("/gltf/morph", test_morph_weights_come_from_the_node_or_else_the_mesh);
    g_test_add_func("/gltf/skin", test_joints_alone_place_a_skinned_mesh);
    g_test_add_func("/gltf/cut-short", test_every_cut_of_a_file_is_refused);
    g_test_add_func("/gltf/false-counts", test_false_counts_are_refused_before_allocating);
    g_test_add_func("/gltf/morph-alpha", test_morph_targets_move_texture_coordinates_and_colours);
    g_test_add_func("/gltf/interleaved", test_an_interleaved_view_may_end_with_its_last_element);
    g_test_add_func("/gltf/unknown-chunk", test_an_unknown_glb_chunk_is_skipped);
    g_test_add_func("/gltf/data-uris", test_data_uris_may_be_escaped_or_unpadded);
    g_test_add_func("/gltf-geometry/empty-primitive", test_an_empty_primitive_costs_only_itself);
    g_test_add_func("/gltf-geometry/meshopt", test_meshopt);
    return g_test_run();
}
