/* Assimp's meshes as BLASes and instances. */
#pragma once

#include "load/import/via-assimp/material.h"

/* Adds a BLAS with a geometry for each of those meshes that has polygons. Unless `posed` is NULL,
 * it holds for each mesh a GArray of the positions that replace its own. */
bool rl_assimp_add_blas(const RlAssimpMaterials *materials, const char *name,
                        const unsigned *meshes, unsigned count, const GPtrArray *posed,
                        GError **error);

uint8_t rl_assimp_instance_flags(const struct aiScene *model, const unsigned *meshes,
                                 unsigned count);
