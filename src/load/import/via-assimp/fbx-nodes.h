/* Walks Assimp's nodes beside the file's own models, and adds those that are shown. */
#pragma once

#include "load/import/fbx/objects.h"
#include "load/import/via-assimp/material.h"

bool rl_assimp_add_fbx_nodes(const RlAssimpMaterials *materials, RlFbxDocument *document,
                             GError **error);
