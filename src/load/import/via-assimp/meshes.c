#include "load/import/via-assimp/meshes.h"

#include "load/import/polygon.h"

#include <assimp/material.h>
#include <string.h>

/* Assimp's own validation would also refuse a model for faults in its materials. */
static bool count_triangles(RlImportedScene *scene, const struct aiMesh *mesh, uint32_t *triangles,
                            GError **error) {
    for (unsigned f = 0; f < mesh->mNumFaces; f++) {
        const struct aiFace *face = &mesh->mFaces[f];
        for (unsigned i = 0; i < face->mNumIndices; i++)
            if (!mesh->mVertices || face->mIndices[i] >= mesh->mNumVertices)
                return rl_fail(error, RL_ERROR_FORMAT,
                               "face %u uses vertex %u, but there are only %u", f,
                               face->mIndices[i], mesh->mNumVertices);
        if (face->mNumIndices < 3)
            rl_imported_scene_skip_points(scene);
        else
            *triangles += face->mNumIndices - 2;
    }
    if (mesh->mNumFaces == 0)
        rl_imported_scene_skip_points(scene);
    return true;
}

static bool add_geometry(const RlAssimpMaterials *materials, RlBlas *blas,
                         const struct aiMesh *mesh, const void *positions, GError **error) {
    uint32_t triangles = 0;
    if (!count_triangles(materials->scene, mesh, &triangles, error))
        return false;
    if (triangles == 0)
        return true;
    RlGeometry *geometry = &blas->geometries[blas->geometry_count++];
    geometry->name = rl_imported_name(mesh->mName.data);
    geometry->vertex_count = mesh->mNumVertices;
    geometry->vertices = rl_try_alloc(mesh->mNumVertices, sizeof(float[3]), "a mesh", error);
    if (!geometry->vertices)
        return false;
    geometry->indices = rl_try_alloc(triangles, sizeof(uint32_t[3]), "a mesh", error);
    if (!geometry->indices)
        return false;
    /* Polygons are split as they were modelled: a pose may bend them. */
    memcpy(geometry->vertices, mesh->mVertices, mesh->mNumVertices * sizeof(float[3]));
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        if (face->mNumIndices < 3)
            continue;
        rl_polygon_split(geometry->vertices, face->mIndices, face->mNumIndices,
                         geometry->indices + (size_t)3 * geometry->primitive_count);
        geometry->primitive_count += face->mNumIndices - 2;
    }
    if (positions)
        memcpy(geometry->vertices, positions, mesh->mNumVertices * sizeof(float[3]));
    return rl_assimp_apply_material(materials, mesh, error);
}

bool rl_assimp_add_blas(const RlAssimpMaterials *materials, const char *name,
                        const unsigned *meshes, unsigned count, const GPtrArray *posed,
                        GError **error) {
    RlBlas *blas = rl_imported_scene_add_blas(materials->scene, name, count, error);
    for (unsigned i = 0; blas && i < count; i++)
        if (!add_geometry(materials, blas, materials->model->mMeshes[meshes[i]],
                          posed ? ((const GArray *)posed->pdata[i])->data : NULL, error))
            return false;
    return blas != NULL;
}

uint8_t rl_assimp_instance_flags(const struct aiScene *model, const unsigned *meshes,
                                 unsigned count) {
    int two_sided = 0;
    for (unsigned i = 0; i < count && !two_sided; i++) {
        unsigned material = model->mMeshes[meshes[i]]->mMaterialIndex;
        if (material < model->mNumMaterials)
            aiGetMaterialIntegerArray(model->mMaterials[material], AI_MATKEY_TWOSIDED, &two_sided,
                                      NULL);
    }
    return two_sided ? RL_INSTANCE_CULL_DISABLE : 0;
}
