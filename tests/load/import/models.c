#include "load/import/models.h"

#include "load/formats/load.h"

#include <string.h>

void rl_test_gltf_add_full(RlTestGltf *gltf, const void *data, size_t size, size_t stride,
                           bool dense, const char *accessor) {
    const char *comma = gltf->data ? "," : "";
    if (!gltf->data)
        *gltf = (RlTestGltf){g_byte_array_new(), g_string_new(""), g_string_new(""), 0};
    g_string_append_printf(gltf->views, "%s{'buffer':0,'byteOffset':%u,'byteLength':%zu", comma,
                           gltf->data->len, size);
    if (stride)
        g_string_append_printf(gltf->views, ",'byteStride':%zu", stride);
    g_string_append_c(gltf->views, '}');
    g_string_append_printf(gltf->accessors, "%s{%s", comma, accessor);
    if (dense)
        g_string_append_printf(gltf->accessors, ",'bufferView':%u", gltf->count);
    g_string_append_c(gltf->accessors, '}');
    g_byte_array_append(gltf->data, data, (guint)size);
    g_byte_array_append(gltf->data, (const guint8[3]){0}, -size % 4);
    gltf->count++;
}

void rl_test_gltf_add(RlTestGltf *gltf, const void *data, size_t size, const char *accessor) {
    rl_test_gltf_add_full(gltf, data, size, 0, true, accessor);
}

RlTestGltf rl_test_gltf_triangle(void) {
    static const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    RlTestGltf gltf = {0};
    rl_test_gltf_add(&gltf, corners, sizeof corners, RL_TEST_VEC3(3));
    return gltf;
}

static char *finish(RlTestGltf *gltf, const char *members, const char *uri) {
    char *json =
        g_strdup_printf("{'asset':{'version':'2.0'},\n'buffers':[{'byteLength':%u%s%s%s}],\n"
                        "'bufferViews':[%s],\n'accessors':[%s],\n%s}\n",
                        gltf->data->len, uri ? ",'uri':'" : "", uri ? uri : "", uri ? "'" : "",
                        gltf->views->str, gltf->accessors->str, members);
    g_byte_array_unref(gltf->data);
    g_string_free(gltf->views, TRUE);
    g_string_free(gltf->accessors, TRUE);
    *gltf = (RlTestGltf){0};
    return g_strdelimit(json, "'", '"');
}

char *rl_test_gltf_embedded(RlTestGltf *gltf, const char *members) {
    g_autofree char *encoded = g_base64_encode(gltf->data->data, gltf->data->len);
    g_autofree char *uri = g_strconcat("data:application/octet-stream;base64,", encoded, NULL);
    return finish(gltf, members, uri);
}

char *rl_test_gltf_external(RlTestGltf *gltf, const char *members, const char *name,
                            const char *uri) {
    if (name)
        g_free(rl_test_write(name, gltf->data->data, gltf->data->len));
    return finish(gltf, members, uri);
}

static void append_words(GByteArray *bytes, const uint32_t *words, size_t count) {
    g_byte_array_append(bytes, (const guint8 *)words, (guint)(count * sizeof *words));
}

GBytes *rl_test_gltf_binary(RlTestGltf *gltf, const char *members) {
    enum { MAGIC = 0x46546C67, JSON = 0x4E4F534A, BIN = 0x004E4942, HEADERS = 28 };
    g_autoptr(GBytes) data = g_bytes_new(gltf->data->data, gltf->data->len);
    g_autofree char *json = finish(gltf, members, NULL);
    uint32_t length = strlen(json), padding = -length % 4, size = g_bytes_get_size(data);
    GByteArray *file = g_byte_array_new();
    append_words(
        file, (uint32_t[]){MAGIC, 2, HEADERS + length + padding + size, length + padding, JSON}, 5);
    g_byte_array_append(file, (const guint8 *)json, length);
    g_byte_array_append(file, (const guint8 *)"   ", padding);
    append_words(file, (uint32_t[]){size, BIN}, 2);
    g_byte_array_append(file, g_bytes_get_data(data, NULL), size);
    return g_byte_array_free_to_bytes(file);
}

RlCapture *rl_test_run_import(const char *path, const char *const *options) {
    g_autofree char *output = rl_test_path("imported.rlcap");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "import", path, "-o", output, NULL);
    g_strv_builder_addv(builder, (const char **)options);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_auto(RlTestRun) run = rl_test_run_cli((const char *const *)arguments);
    if (run.status != 0)
        g_error("import exits with %d: %s", run.status, run.err);
    g_autoptr(GError) error = NULL;
    RlCapture *capture = rl_capture_load(output, RL_LOAD_FULL, NULL, &error);
    g_assert_no_error(error);
    for (guint i = 0; i < capture->warnings->len; i++)
        rl_assert_contains(run.err, (const char *)capture->warnings->pdata[i]);
    return capture;
}

void rl_assert_near(const float *actual, const float *expected, size_t count) {
    for (size_t i = 0; i < count; i++)
        g_assert_cmpfloat_with_epsilon(actual[i], expected[i], 1e-4);
}
