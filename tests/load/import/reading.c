#include "load/import/reading.h"

#include "load/import/gltf/gltf.h"

#include <string.h>

static GBytes *read_nothing(const char *name, void *data, GError **error) {
    g_set_error(error, RL_ERROR, RL_ERROR_IO, "there is no such file");
    return NULL;
}

RlImportedScene *rl_test_try_read(RlTestReader reader, const void *data, size_t size,
                                  GError **error) {
    g_autoptr(GBytes) bytes = g_bytes_new(data, size); /* Exact size: ASan sees an over-read. */
    g_autoptr(RlImportedScene) scene = rl_imported_scene_new();
    bool done = reader(&(RlModelSource){"model", bytes, read_nothing}, scene, error);
    g_assert_true(done == !*error);
    return done ? g_steal_pointer(&scene) : NULL;
}

RlImportedScene *rl_test_read(RlTestReader reader, const void *data, size_t size) {
    g_autoptr(GError) error = NULL;
    RlImportedScene *scene = rl_test_try_read(reader, data, size, &error);
    g_assert_no_error(error);
    return scene;
}

void rl_assert_refused(RlTestReader reader, const void *data, size_t size, const char *cause) {
    g_autoptr(GError) error = NULL;
    g_autoptr(RlImportedScene) scene = rl_test_try_read(reader, data, size, &error);
    rl_assert_contains(error ? error->message : "it was read", cause);
    g_assert_null(scene);
}

RlImportedScene *rl_test_read_gltf(RlTestGltf *gltf, const char *members) {
    g_autofree char *json = rl_test_gltf_embedded(gltf, members);
    return rl_test_read(rl_gltf_read, json, strlen(json));
}

void rl_assert_gltf_refused(RlTestGltf *gltf, const char *members, const char *cause) {
    g_autofree char *json = rl_test_gltf_embedded(gltf, members);
    rl_assert_refused(rl_gltf_read, json, strlen(json), cause);
}

const RlGeometry *rl_test_geometry(const RlImportedScene *scene, guint blas, guint geometry) {
    g_assert_cmpuint(blas, <, scene->blases->len);
    const RlBlas *owner = scene->blases->pdata[blas];
    g_assert_cmpuint(geometry, <, owner->geometry_count);
    return &owner->geometries[geometry];
}

void rl_assert_corners(const RlImportedScene *scene, guint blas, const float *corners,
                       size_t count) {
    const RlGeometry *geometry = rl_test_geometry(scene, blas, 0);
    g_assert_cmpuint(geometry->primitive_count, ==, count / 9);
    for (uint32_t i = 0; i < geometry->primitive_count; i++) {
        const float *actual[3] = {0};
        g_assert_true(rl_geometry_triangle(geometry, i, actual));
        for (int corner = 0; corner < 3; corner++, corners += 3)
            rl_assert_near(actual[corner], corners, 3);
    }
}

double rl_test_area_from_above(const RlImportedScene *scene) {
    const RlGeometry *geometry = rl_test_geometry(scene, 0, 0);
    double sum = 0;
    for (uint32_t i = 0; i < geometry->primitive_count; i++) {
        const float *p[3];
        if (!rl_geometry_triangle(geometry, i, p))
            g_error("triangle %u is not valid", i);
        double twice =
            (p[1][0] - p[0][0]) * (p[2][1] - p[0][1]) - (p[1][1] - p[0][1]) * (p[2][0] - p[0][0]);
        g_assert_cmpfloat(twice, >=, 0);
        sum += twice / 2;
    }
    return sum;
}
