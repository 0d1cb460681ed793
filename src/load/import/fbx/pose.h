/* Where blend shapes and a skin put the vertices of an FBX mesh. */
#pragma once

#include "load/import/fbx/objects.h"

/* Whether the mesh is skinned, and so posed in world space. */
bool rl_fbx_is_skinned(const RlFbxObject *geometry);

/* Returns NULL for a mesh that nothing deforms. Else it has, for each material in the order of
 * first use, a GArray of three floats for each corner of its polygons. The bones must be placed.
 * `geometric` takes the mesh to its model's space, and `world` takes that to the world. */
GPtrArray *rl_fbx_pose(const RlFbxObject *geometry, const float geometric[12],
                       const float world[12]);
