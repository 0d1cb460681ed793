/* glTF's nodes, extensions and materials. */
#include "load/import/gltf/gltf.h"
#include "load/import/reading.h"

#include <string.h>

#define TRIANGLE "'meshes':[{'name':'Fin','primitives':[{" RL_TEST_POSITIONS "}]}]"

static RlImportedScene *read_with_triangle(const char *members) {
    RlTestGltf gltf = rl_test_gltf_triangle();
    return rl_test_read_gltf(&gltf, members);
}

static const RlInstanceDesc *instance_at(const RlImportedScene *scene, guint index) {
    g_assert_cmpuint(index, <, scene->instances->len);
    return &g_array_index(scene->instances, RlInstanceDesc, index);
}

static void test_each_use_of_a_mesh_is_a_named_instance(void) {
    g_autoptr(RlImportedScene) scene = read_with_triangle(
        TRIANGLE ",'scene':1,'scenes':[{'nodes':[3]},{'name':'Sea','nodes':[0]}],'nodes':["
                 "{'children':[1,2],'translation':[10,0,0],'scale':[2,3,4],"
                 "'rotation':[0,0,0.70710678,0.70710678]},"
                 "{'mesh':0,'name':'ignored','name':'\\u9c7c'},"
                 "{'mesh':0,'matrix':[-1,0,0,0,0,1,0,0,0,0,1,0,1,1,1,1]},{'mesh':0}]");
    g_assert_cmpstr(scene->name, ==, "Sea");
    g_assert_cmpuint(scene->blases->len, ==, 1);
    g_assert_cmpstr(((RlBlas *)scene->blases->pdata[0])->base.name, ==, "Fin");
    g_assert_cmpuint(scene->instances->len, ==, 2);
    g_assert_cmpstr(instance_at(scene, 0)->name, ==, "鱼");
    rl_assert_floats(instance_at(scene, 0)->transform, 0, -3, 0, 10, 2, 0, 0, 0, 0, 0, 4, 0);
    rl_assert_floats(instance_at(scene, 1)->transform, 0, -3, 0, 7, -2, 0, 0, 2, 0, 0, 4, 4);
    /* Vulkan decides facing in object space, so a mirrored instance needs no flip. */
    g_assert_cmpuint(instance_at(scene, 1)->flags, ==, 0);
}

static void test_a_file_with_no_nodes_shows_its_meshes(void) {
    g_autoptr(RlImportedScene) scene = read_with_triangle(TRIANGLE);
    g_assert_cmpuint(scene->instances->len, ==, 1);
}

static void test_gpu_instances_are_placed_within_their_node(void) {
    RlTestGltf gltf = rl_test_gltf_triangle();
    rl_test_gltf_add(&gltf, (float[]){1, 2, 3, 4, 5, 6}, sizeof(float[6]), RL_TEST_VEC3(2));
    rl_test_gltf_add(&gltf, (int8_t[]){0, 0, 0, 127, 0, 0, 127, 0}, 8,
                     "'componentType':5120,'normalized':true,'type':'VEC4','count':2");
    g_autoptr(RlImportedScene) scene = rl_test_read_gltf(
        &gltf,
        TRIANGLE ",'nodes':[{'mesh':0,'scale':[2,2,2],'extensions':"
                 "{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':1,'ROTATION':2}}}}]");
    g_assert_cmpuint(scene->instances->len, ==, 2);
    rl_assert_floats(instance_at(scene, 0)->transform, 2, 0, 0, 2, 0, 2, 0, 4, 0, 0, 2, 6);
    rl_assert_floats(instance_at(scene, 1)->transform, -2, 0, 0, 8, 0, -2, 0, 10, 0, 0, 2, 12);
}

static void test_hiding_a_node_hides_meshes_but_not_cameras(void) {
    g_autoptr(RlImportedScene) scene = read_with_triangle(
        TRIANGLE ",'cameras':[{'perspective':{'yfov':0.5}}],'nodes':[{'mesh':0,'name':'seen'},"
                 "{'children':[2],'extensions':{'KHR_node_visibility':{'visible':false}}},"
                 "{'mesh':0,'camera':0}]");
    g_assert_cmpuint(scene->instances->len, ==, 1);
    g_assert_cmpstr(instance_at(scene, 0)->name, ==, "seen");
    g_assert_cmpfloat(scene->camera.vertical_fov, ==, 0.5);
}

static void test_a_deep_chain_of_nodes_needs_no_stack(void) {
    enum { DEPTH = 50000 };
    g_autoptr(GString) members = g_string_new(TRIANGLE ",'nodes':[");
    for (int node = 0; node < DEPTH; node++)
        g_string_append_printf(members, "{'translation':[1,0,0],'children':[%d]},", node + 1);
    g_autoptr(RlImportedScene) scene =
        read_with_triangle(g_string_append(members, "{'mesh':0}]")->str);
    g_assert_cmpfloat(instance_at(scene, 0)->transform[3], ==, DEPTH);
}

static void test_faults_are_named(void) {
    static const char *const cases[][2] = {
        {TRIANGLE ",'nodes':[{'children':[1]},{'children':[0]}]", "cycle"},
        {TRIANGLE ",'nodes':[{'children':[2]},{'children':[2]},{}]",
         "node 2 has more than one parent"},
        {TRIANGLE ",'nodes':[{'mesh':1}]", "meshes[1], but has 1"},
        {TRIANGLE ",'nodes':[{'mesh':'Fin'}]", "an index into its meshes is not a number"},
        {TRIANGLE ",'nodes':[{'scale':[1,2]}]", "scale of node 0 is not 3 numbers"},
        {TRIANGLE ",'asset':{'version':'1.0'}", "glTF 1.0"},
        {TRIANGLE ",'asset':{'version':'2.1','minVersion':'2.1'}", "glTF 2.1"},
        {TRIANGLE ",'extensionsRequired':['VENDOR_packed_meshes']", "VENDOR_packed_meshes"},
        {TRIANGLE ",'extensionsRequired':['ACME_lightweight_mesh']", "ACME_lightweight_mesh"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        RlTestGltf gltf = rl_test_gltf_triangle();
        rl_assert_gltf_refused(&gltf, cases[i][0], cases[i][1]);
    }
}

static void test_other_extensions_never_block(void) {
    g_autoptr(RlImportedScene) scene = read_with_triangle(
        TRIANGLE ",'asset':{'version':'2.1'},'extensionsUsed':['ACME_mesh'],'extensionsRequired':"
                 "['KHR_materials_unheard_of','KHR_texture_basisu','EXT_texture_webp',"
                 "'KHR_lights_punctual','MSFT_packing_normalRoughnessMetallic']");
    g_assert_cmpuint(scene->instances->len, ==, 1);
}

static void test_masked_and_blended_materials_are_not_opaque(void) {
    g_autoptr(RlImportedScene) scene = read_with_triangle(
        "'materials':[{'name':'Paint','pbrMetallicRoughness':{'baseColorFactor':[1,0.5,0,0]}},"
        "{'alphaMode':'MASK','doubleSided':true},{'alphaMode':'BLEND'}]," RL_TEST_MESH(
            RL_TEST_POSITIONS ",'material':0},{" RL_TEST_POSITIONS
                              ",'material':1},{" RL_TEST_POSITIONS
                              ",'material':2},{" RL_TEST_POSITIONS));
    static const uint32_t flags[] = {RL_GEOMETRY_OPAQUE, 0, 0, RL_GEOMETRY_OPAQUE};
    for (guint i = 0; i < G_N_ELEMENTS(flags); i++)
        g_assert_cmpuint(rl_test_geometry(scene, 0, i)->flags, ==, flags[i]);
    g_assert_cmpstr(rl_test_geometry(scene, 0, 0)->name, ==, "Paint");
    g_assert_cmphex(rl_test_geometry(scene, 0, 0)->color, ==, 0xffffbc00);
    g_assert_cmpuint(instance_at(scene, 0)->flags, ==, RL_INSTANCE_CULL_DISABLE);
}

/* A quarter turn and half the size, from (0, 1), lands in the image's lower left quarter. */
static void test_texture_transform_moves_the_coordinates(void) {
    RlTestGltf gltf = rl_test_gltf_triangle();
    rl_test_gltf_add(&gltf, (float[]){0, 0, 1, 0, 0, 1}, sizeof(float[6]),
                     "'componentType':5126,'type':'VEC2','count':3");
    g_autoptr(RlImportedScene) scene = rl_test_read_gltf(
        &gltf, "'images':[{'bufferView':0}],'textures':[{'source':0}],'materials':[{'alphaMode':"
               "'MASK','pbrMetallicRoughness':{'baseColorTexture':{'index':0,'extensions':"
               "{'KHR_texture_transform':{'offset':[0,1],'rotation':1.5707963,'scale':[0.5,0.5],"
               "'texCoord':1}}}}}]," RL_TEST_MESH(
                   "'attributes':{'POSITION':0,'TEXCOORD_1':1},'material':0"));
    g_assert_cmpuint(scene->alphas->len, ==, 1);
    rl_assert_floats(g_array_index(scene->alphas, RlImportedAlpha, 0).coordinates, 0, 1, 0, 0.5F,
                     0.5F, 1);
}

static void test_any_attribute_with_data_counts_the_instances(void) {
    static const char members[] = TRIANGLE ",'nodes':[{'mesh':0,'extensions':"
                                           "{'EXT_mesh_gpu_instancing':{'attributes':{'_ID':1}}}}]";
    RlTestGltf gltf = rl_test_gltf_triangle();
    rl_test_gltf_add(&gltf, "abcde", 5, "'componentType':5121,'type':'SCALAR','count':5");
    g_autoptr(RlImportedScene) scene = rl_test_read_gltf(&gltf, members);
    g_assert_cmpuint(scene->instances->len, ==, 5);
    gltf = rl_test_gltf_triangle();
    rl_test_gltf_add_full(&gltf, "", 1, 0, false, RL_TEST_VEC3(30000));
    rl_assert_gltf_refused(&gltf, members, "far more geometry than a file of its size");
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/gltf/instances", test_each_use_of_a_mesh_is_a_named_instance);
    g_test_add_func("/gltf/library", test_a_file_with_no_nodes_shows_its_meshes);
    g_test_add_func("/gltf/gpu-instancing", test_gpu_instances_are_placed_within_their_node);
    g_test_add_func("/gltf/visibility", test_hiding_a_node_hides_meshes_but_not_cameras);
    g_test_add_func("/gltf/deep-chain", test_a_deep_chain_of_nodes_needs_no_stack);
    g_test_add_func("/gltf/faults", test_faults_are_named);
    g_test_add_func("/gltf/harmless-extensions", test_other_extensions_never_block);
    g_test_add_func("/gltf/materials", test_masked_and_blended_materials_are_not_opaque);
    g_test_add_func("/gltf/texture-transform", test_texture_transform_moves_the_coordinates);
    g_test_add_func("/gltf/instance-count", test_any_attribute_with_data_counts_the_instances);
    return g_test_run();
}
