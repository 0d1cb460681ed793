/* The objects of an FBX file and their connections. They hold what Assimp does not pass on:
 * visibility, levels of detail, the weights of blend shapes, and which bone is which. */
#pragma once

#include "load/import/fbx/records.h"

typedef struct {
    int64_t id;
    const RlFbxRecord *record;   /* NULL for the root of the scene. */
    GPtrArray *sources;          /* The objects that are connected to it, in order. */
    const RlFbxRecord *defaults; /* For a model: the template of its properties, or NULL. */
    bool in_hidden_layer;
    /* For a model, from whoever walks the scene: its place, without its geometric transform. */
    bool placed;
    float world[12];
} RlFbxObject;

typedef struct {
    GPtrArray *records;
    GHashTable *objects; /* By id. */
    RlFbxObject *root;
} RlFbxDocument;

/* Borrows `bytes`. Clear it in either case. */
bool rl_fbx_document_open(RlFbxDocument *document, GBytes *bytes, GError **error);
void rl_fbx_document_clear(RlFbxDocument *document);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlFbxDocument, rl_fbx_document_clear)

/* The files that its textures name, whether or not Assimp knows the materials that use them. */
GPtrArray *rl_fbx_file_names(const RlFbxDocument *document);

/* The sources of a kind such as "Deformer", and unless it is NULL of a type such as "Skin".
 * Here and below, `object` may be NULL. */
GPtrArray *rl_fbx_sources(const RlFbxObject *object, const char *kind, const char *type);
const RlFbxObject *rl_fbx_source(const RlFbxObject *object, const char *kind, const char *type);

/* One of the numbers of a property. */
double rl_fbx_property(const RlFbxObject *object, const char *name, size_t component,
                       double absent);

bool rl_fbx_is_named(const RlFbxObject *model, const char *name);
bool rl_fbx_is_lod_group(const RlFbxObject *model);
