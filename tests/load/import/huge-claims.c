/* Small models that ask for a great deal are refused, without the memory that they ask for. */
#include "load/import/confine.h"
#include "load/import/models.h"

#include <sys/resource.h>

enum { MOST_KILOBYTES = 200 * 1000 * 1000 / 1024 };

static void assert_refused(const char *name, const void *data, gssize size, const char *cause) {
    g_autofree char *path = rl_test_write(name, data, size);
    g_autofree char *output = rl_test_path("never.rlcap");
    g_auto(RlTestRun) run = rl_test_cli("import", path, "-o", output, "--threads", "1");
    g_assert_cmpint(run.status, ==, 2);
    rl_assert_contains(run.err, name);
    rl_assert_contains(run.err, cause);
    g_assert_false(g_file_test(output, G_FILE_TEST_EXISTS));
    struct rusage usage; /* The peak of any child so far, the helper included. */
    g_assert_cmpint(getrusage(RUSAGE_CHILDREN, &usage), ==, 0);
    if (!RL_SANITIZED)
        g_assert_cmpint(usage.ru_maxrss, <, MOST_KILOBYTES);
}

static void test_false_counts(void) {
    assert_refused("a.ply",
                   "ply\nformat binary_little_endian 1.0\nelement vertex 4000000000\n"
                   "property float x\nproperty float y\nproperty float z\nend_header\n",
                   -1, "cut short");
    assert_refused("a.stl", (uint32_t[21]){[20] = UINT32_MAX}, sizeof(uint32_t[21]),
                   "4294967295 triangles");
    assert_refused("a.obj", "v 0 0 0\nf 1 1 2000000000\n", -1, "out of range");
}

/* Each node is a child of the one before twice over, so the last is there 2^40 times. */
static void test_fbx_that_doubles(void) {
    if (RL_SANITIZED) {
        g_test_skip("a sanitizer's memory cannot be limited");
        return;
    }
    enum { DEPTH = 40 };
    g_autoptr(GString) text =
        g_string_new("; FBX 7.4.0\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nObjects: {\n");
    for (int node = 1; node <= DEPTH; node++)
        g_string_append_printf(text, "Model: %d, \"Model::N\", \"Null\" {\nVersion: 232\n}\n",
                               node);
    g_string_append(text, "}\nConnections: {\n");
    for (int link = 0; link < 2 * DEPTH; link++)
        g_string_append_printf(text, "C: \"OO\",%d,%d\n", link / 2 + 1, link / 2);
    assert_refused("a.fbx", g_string_append(text, "}\n")->str, -1,
                   "far more than a model of its size");
}

/* Each of its buffers is the same file, spelled another way. */
static void test_a_file_counts_once_however_it_is_named(void) {
    enum { USES = 100, CORNERS = 30000 };
    g_autofree char *zeros = g_malloc0(CORNERS);
    g_free(rl_test_write("zeros.bin", zeros, CORNERS));
    g_autoptr(GString) buffers = g_string_new("");
    g_autoptr(GString) views = g_string_new("");
    g_autoptr(GString) accessors = g_string_new("");
    g_autoptr(GString) primitives = g_string_new("");
    g_autoptr(GString) uri = g_string_new("zeros.bin");
    for (int i = 0; i < USES; i++) {
        const char *comma = i ? "," : "";
        g_string_append_printf(buffers, "%s{'uri':'%s'}", comma, g_string_prepend(uri, "./")->str);
        g_string_append_printf(views, "%s{'buffer':%d,'byteLength':%d}", comma, i, CORNERS);
        g_string_append_printf(accessors,
                               "{'bufferView':%d,'componentType':5121,'type':'SCALAR','count':%d},",
                               i, CORNERS);
        for (int copy = 0; copy < 3; copy++)
            g_string_append_printf(
                primitives, "{'mode':5,'indices':%d,'attributes':{'POSITION':%d}},", i, USES);
    }
    g_autofree char *json =
        g_strdup_printf("{'asset':{'version':'2.0'},'buffers':[%s],'bufferViews':[%s],"
                        "'accessors':[%s{" RL_TEST_VEC3(1) "}],'meshes':[{'primitives':[%s{}]}]}",
                        buffers->str, views->str, accessors->str, primitives->str);
    assert_refused("a.gltf", g_strdelimit(json, "'", '"'), -1, "far more geometry");
}

static void test_instances_piled_in_one_place(void) {
    enum { INSTANCES = 20000 };
    RlTestGltf gltf = rl_test_gltf_triangle();
    g_autofree char *zeros = g_malloc0_n(INSTANCES, 3);
    rl_test_gltf_add(&gltf, zeros, (size_t)INSTANCES * 3,
                     "'componentType':5121,'type':'VEC3','count':20000");
    g_autofree char *json = rl_test_gltf_embedded(
        &gltf, "'meshes':[{'primitives':[{" RL_TEST_POSITIONS
               "}]}],'cameras':[{'perspective':{'yfov':0.1}}],"
               "'nodes':[{'camera':0,'translation':[0.3,0.3,1]},{'mesh':0,'extensions':"
               "{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':1}}}}]");
    assert_refused("pile.gltf", json, -1, "import it with --passes none");
    g_autofree char *path = rl_test_path("pile.gltf");
    g_autoptr(RlCapture) capture = rl_test_import(path, "--passes", "none");
    g_assert_cmpuint(capture->tlases[0]->instance_count, ==, INSTANCES);
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/huge-claims/counts", test_false_counts);
    g_test_add_func("/huge-claims/fbx", test_fbx_that_doubles);
    g_test_add_func("/huge-claims/one-file", test_a_file_counts_once_however_it_is_named);
    g_test_add_func("/huge-claims/pile", test_instances_piled_in_one_place);
    return g_test_run();
}
