/* A .gltf or .glb that has no other files. */
#include "load/import/gltf/gltf.h"
#include "fuzz/fuzz.h"

#include <raylens/writer.h>
#include <string.h>

static GBytes *no_sibling(const char *name, void *data, GError **error) {
    g_set_error(error, RL_ERROR, RL_ERROR_IO, "there is no such file");
    return NULL;
}

static RlCapture *capture_of(const RlImportedScene *scene) {
    RlCapture *capture = rl_capture_new(scene->blases->len, 1, 0, NULL);
    for (guint i = 0; i < scene->blases->len; i++) {
        capture->blases[i] = rl_ref((RlBlas *)scene->blases->pdata[i]);
        rl_blas_measure(capture->blases[i]);
    }
    RlTlas *tlas = capture->tlases[0] = rl_tlas_new();
    tlas->instance_count = scene->instances->len;
    tlas->instances = g_new0(RlInstance, scene->instances->len + 1);
    for (guint i = 0; i < scene->instances->len; i++) {
        const RlInstanceDesc *given = &g_array_index(scene->instances, RlInstanceDesc, i);
        g_assert_cmpuint(given->blas, <, capture->blas_count);
        tlas->instances[i] = (RlInstance){.blas = given->blas, .mask = 0xFF};
        memcpy(tlas->instances[i].transform, given->transform, sizeof given->transform);
    }
    g_assert_true(rl_capture_finish(capture, NULL, NULL));
    return capture;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(RlImportedScene) scene = rl_imported_scene_new();
    g_autoptr(GError) error = NULL;
    bool read = rl_gltf_read(&(RlModelSource){"model", bytes, no_sibling}, scene, &error);
    g_assert_true(read == !error);
    g_autoptr(RlCapture) capture = read ? capture_of(scene) : NULL;
    if (capture)
        rl_fuzz_use_capture(capture);
    return 0;
}
