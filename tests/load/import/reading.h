/* Calls the readers that take bytes, within the test's own process. */
#pragma once

#include "load/import/models.h"
#include "load/import/scene.h"
#include "load/import/source.h"

typedef bool (*RlTestReader)(const RlModelSource *source, RlImportedScene *scene, GError **error);

/* NULL, with `error`, if the reader refuses. No file lies beside the model. */
RlImportedScene *rl_test_try_read(RlTestReader reader, const void *data, size_t size,
                                  GError **error);
RlImportedScene *rl_test_read(RlTestReader reader, const void *data, size_t size);
void rl_assert_refused(RlTestReader reader, const void *data, size_t size, const char *cause);

/* These two empty `gltf`. */
RlImportedScene *rl_test_read_gltf(RlTestGltf *gltf, const char *members);
void rl_assert_gltf_refused(RlTestGltf *gltf, const char *members, const char *cause);

const RlGeometry *rl_test_geometry(const RlImportedScene *scene, guint blas, guint geometry);
/* Compares the first geometry of a BLAS, with 9 floats a triangle. */
void rl_assert_corners(const RlImportedScene *scene, guint blas, const float *corners,
                       size_t count);
#define rl_assert_triangles(scene, blas, ...)                                                      \
    rl_assert_corners(scene, blas, (const float[]){__VA_ARGS__},                                   \
                      G_N_ELEMENTS(((const float[]){__VA_ARGS__})))
/* The area of the first geometry as seen from +z, where clockwise triangles are refused. */
double rl_test_area_from_above(const RlImportedScene *scene);
