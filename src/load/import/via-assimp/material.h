/* Colour and transparency from Assimp's materials. */
#pragma once

#include "load/import/scene.h"
#include "load/import/source.h"

#include <assimp/scene.h>

typedef struct {
    const RlModelSource *source;
    const struct aiScene *model;
    RlImportedScene *scene;
    GHashTable *images; /* From a texture's name to its index in the scene. */
    const char *folder; /* Of an OBJ's material file, which names textures from there; or NULL. */
    GHashTable *placements; /* From an OBJ material's name to the RlMapPlacement of its alpha. */
} RlAssimpMaterials;

/* For the newest geometry of the newest BLAS, which holds that mesh. */
bool rl_assimp_apply_material(const RlAssimpMaterials *materials, const struct aiMesh *mesh,
                              GError **error);

/* Tells the scene of each file that the name may stand for. */
void rl_assimp_refer_to_texture(const RlAssimpMaterials *materials, const char *name);
/* Tells the scene of every image file that a material names, read or not. */
void rl_assimp_list_textures(const RlAssimpMaterials *materials);
