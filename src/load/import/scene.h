/* A model as the readers leave it: meshes, their uses, and what a simulated frame needs. */
#pragma once

#include "core/model/structure.h"
#include "load/import/sidecar.h"

#include <raylens/writer.h>

/* An image that gives alpha. It is decoded last, since it may fail without stopping the import. */
typedef struct {
    char *name;
    GBytes *encoded;
    bool grey_is_alpha; /* An opacity map, in which brightness stands in for a missing alpha. */
} RlImportedImage;

typedef struct {
    uint32_t blas, geometry;
    float factor, cutoff;
    bool blended;   /* What is partly transparent is meant to look so, and is not cut out. */
    bool unread;    /* It has a texture that could not be read. */
    uint32_t image; /* Or RL_NONE. */
    RlWrap wrap[2];
    float *coordinates; /* With an image: u and v for each vertex, with v = 0 at the top. */
    float *colors;      /* NULL, or red, green, blue and alpha for each vertex. */
} RlImportedAlpha;

typedef struct {
    char *name;
    GPtrArray *blases;         /* RlBlas */
    GArray *instances;         /* RlInstanceDesc */
    GArray *images;            /* RlImportedImage */
    GArray *alphas;            /* RlImportedAlpha */
    GHashTable *image_numbers; /* From an image's bytes to its place in `images`. */
    GPtrArray *warnings;
    GHashTable *references; /* The names that the model gives for other files. */
    GStringChunk *strings;
    RlCamera camera; /* Its `target` is a direction. */
    float aspect;    /* The camera's width over its height; 0 if it has none. */
    unsigned up;
    bool has_points; /* Or lines. */
    bool has_hidden_meshes;
} RlImportedScene;

RlImportedScene *rl_imported_scene_new(void);
void rl_imported_scene_free(RlImportedScene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlImportedScene, rl_imported_scene_free)

/* Repeats are dropped, and so is all that follows the first few dozen. */
void rl_imported_scene_warn(RlImportedScene *scene, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Warns that points and lines are left out. */
void rl_imported_scene_skip_points(RlImportedScene *scene);

void rl_imported_scene_refer_to(RlImportedScene *scene, const char *name);

/* What follows the folders, of either Unix or Windows. A capture holds no more of a path. */
const char *rl_imported_file_name(const char *path);

/* Valid UTF-8 of a bounded length, or NULL for no name. Free it with g_free. */
char *rl_imported_name(const char *text);

/* Adds a BLAS with room for `capacity` geometries, and none yet. */
RlBlas *rl_imported_scene_add_blas(RlImportedScene *scene, const char *name, size_t capacity,
                                   GError **error);
bool rl_imported_scene_add_instance(RlImportedScene *scene, const char *name, uint32_t blas,
                                    const float transform[12], uint8_t flags, GError **error);
/* For a format with no structure: one instance of a BLAS, whose one geometry is to be filled. */
RlGeometry *rl_imported_scene_add_lone_mesh(RlImportedScene *scene, const char *name,
                                            GError **error);
/* Takes `encoded`, and returns the index of the image with those bytes. If it is NULL, warns that
 * the image is missing because of `cause`, and returns RL_NONE. */
uint32_t rl_imported_scene_add_image(RlImportedScene *scene, const char *name, GBytes *encoded,
                                     bool grey_is_alpha, const GError *cause);
void rl_imported_scene_skip_image(RlImportedScene *scene, const char *name, const char *cause);

/* Takes a camera that looks along `forward` in the space of `transform`, unless there is one. */
void rl_imported_scene_offer_camera(RlImportedScene *scene, const float transform[12],
                                    const float forward[3], const float up[3], float vertical_fov,
                                    float aspect);

/* From linear red, green and blue. White gives 0, for no colour: it only leaves that to a map. */
uint32_t rl_imported_color(const float rgb[3]);
