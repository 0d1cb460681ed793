/* Small models written by tests, and what becomes of them. Free strings with g_free. */
#pragma once

#include "core/model/capture.h"
#include "support/files.h"

/* Starts out zeroed. JSON is given with ' in place of ". */
typedef struct {
    GByteArray *data;
    GString *views, *accessors;
    unsigned count;
} RlTestGltf;

#define RL_TEST_VEC3(count) "'componentType':5126,'type':'VEC3','count':" #count
/* One node, with a mesh of one primitive that has these members. */
#define RL_TEST_MESH(members) "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{" members "}]}]"
#define RL_TEST_POSITIONS "'attributes':{'POSITION':0}"

#define RL_TEST_FBX(objects, connections)                                                          \
    "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nObjects: {\n" objects   \
    "}\nConnections: {\n" connections "}\n"

/* Adds a buffer view of the data, and an accessor with these members. Both are numbered from 0. */
void rl_test_gltf_add(RlTestGltf *gltf, const void *data, size_t size, const char *accessor);
/* The same with a stride; the accessor uses the view only if `dense`. */
void rl_test_gltf_add_full(RlTestGltf *gltf, const void *data, size_t size, size_t stride,
                           bool dense, const char *accessor);
/* A model that starts with the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0). */
RlTestGltf rl_test_gltf_triangle(void);

/* These take the other members of the root, and empty `gltf`. */
char *rl_test_gltf_embedded(RlTestGltf *gltf, const char *members);
GBytes *rl_test_gltf_binary(RlTestGltf *gltf, const char *members);
/* Writes the buffer to the test's file `name`, unless that is NULL, and refers to it as `uri`. */
char *rl_test_gltf_external(RlTestGltf *gltf, const char *members, const char *name,
                            const char *uri);

/* Runs `raylens-cli import` with the options, which must succeed, and opens what it wrote. */
RlCapture *rl_test_run_import(const char *path, const char *const *options);
#define rl_test_import(path, ...) rl_test_run_import(path, (const char *const[]){__VA_ARGS__, NULL})

void rl_assert_near(const float *actual, const float *expected, size_t count);
#define rl_assert_floats(actual, ...)                                                              \
    rl_assert_near(actual, (const float[]){__VA_ARGS__},                                           \
                   G_N_ELEMENTS(((const float[]){__VA_ARGS__})))
