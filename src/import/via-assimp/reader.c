#include "import/via-assimp/reader.h"

#include "import/via-assimp/io.h"
#include "import/via-assimp/material.h"
#include "import/via-assimp/obj-text.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <string.h>

typedef struct {
    RlAssimpMaterials materials;
    const struct aiScene *model;
    RlImportedScene *scene;
    GHashTable *blases; /* From the bytes of a node's list of meshes to a BLAS's index. */
} Reader;

static bool add_geometry(Reader *reader, RlBlas *blas, const struct aiMesh *mesh, GError **error) {
    uint32_t triangles = 0;
    for (unsigned i = 0; i < mesh->mNumFaces; i++)
        triangles += mesh->mFaces[i].mNumIndices == 3;
    if (triangles == 0 || triangles < mesh->mNumFaces)
        rl_imported_scene_skip_points(reader->scene);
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
    memcpy(geometry->vertices, mesh->mVertices, mesh->mNumVertices * sizeof(float[3]));
    for (unsigned i = 0; i < mesh->mNumFaces; i++)
        if (mesh->mFaces[i].mNumIndices == 3)
            memcpy(&geometry->indices[(size_t)3 * geometry->primitive_count++],
                   mesh->mFaces[i].mIndices, sizeof(uint32_t[3]));
    return rl_assimp_apply_material(&reader->materials, mesh, error);
}

/* Assimp splits a mesh by material, so nodes with the same list of meshes share a BLAS. */
static bool add_instance(Reader *reader, const char *name, const char *blas_name,
                         const unsigned *meshes, unsigned count, const float transform[12],
                         GError **error) {
    g_autoptr(GBytes) key = g_bytes_new(meshes, count * sizeof *meshes);
    void *index;
    if (!g_hash_table_lookup_extended(reader->blases, key, NULL, &index)) {
        index = GUINT_TO_POINTER(reader->scene->blases->len);
        RlBlas *blas = rl_imported_scene_add_blas(reader->scene, blas_name, count, error);
        if (!blas)
            return false;
        for (unsigned i = 0; i < count; i++)
            if (!add_geometry(reader, blas, reader->model->mMeshes[meshes[i]], error))
                return false;
        g_hash_table_insert(reader->blases, g_steal_pointer(&key), index);
    }
    uint8_t flags = 0;
    for (unsigned i = 0; i < count; i++)
        if (rl_assimp_is_two_sided(reader->model, reader->model->mMeshes[meshes[i]]))
            flags = RL_INSTANCE_CULL_DISABLE;
    return rl_imported_scene_add_instance(reader->scene, name, GPOINTER_TO_UINT(index), transform,
                                          flags, error);
}

static void offer_camera(Reader *reader, const struct aiNode *node, const float transform[12]) {
    const struct aiCamera *camera = reader->model->mNumCameras ? reader->model->mCameras[0] : NULL;
    if (!camera || strcmp(camera->mName.data, node->mName.data) != 0)
        return;
    /* An FBX camera looks along its node's x axis. Assimp gives the whole horizontal angle. */
    float aspect = camera->mAspect > 0 ? camera->mAspect : 1;
    rl_imported_scene_offer_camera(reader->scene, transform, (float[]){1, 0, 0}, (float[]){0, 1, 0},
                                   2 * atanf(tanf(camera->mHorizontalFOV / 2) / aspect),
                                   camera->mAspect);
}

static bool add_node(Reader *reader, const struct aiNode *node, const float parent[12],
                     GError **error) {
    float transform[12];
    memcpy(transform, &node->mTransformation, sizeof transform);
    rl_transform_multiply(parent, transform, transform);
    offer_camera(reader, node, transform);
    if (node->mNumMeshes > 0 && !add_instance(reader, node->mName.data,
                                              reader->model->mMeshes[node->mMeshes[0]]->mName.data,
                                              node->mMeshes, node->mNumMeshes, transform, error))
        return false;
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (!add_node(reader, node->mChildren[i], transform, error))
            return false;
    return true;
}

static unsigned find_up_axis(const struct aiMetadata *metadata) {
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++)
        if (strcmp(metadata->mKeys[i].data, "UpAxis") == 0 &&
            metadata->mValues[i].mType == AI_INT32)
            return (unsigned)CLAMP(*(const int32_t *)metadata->mValues[i].mData, 0, 2);
    return 1;
}

static bool convert(Reader *reader, const char *format, GError **error) {
    const float identity[12] = RL_TRANSFORM_IDENTITY;
    const struct aiScene *model = reader->model;
    reader->scene->up = find_up_axis(model->mMetaData);
    if (strcmp(format, "fbx") == 0)
        return !model->mRootNode || add_node(reader, model->mRootNode, identity, error);

    /* OBJ has no transforms: its groups are the geometries of one mesh. */
    g_autofree unsigned *all = rl_try_new(unsigned, model->mNumMeshes, "the meshes", error);
    if (!all)
        return false;
    for (unsigned i = 0; i < model->mNumMeshes; i++)
        all[i] = i;
    const char *name = reader->materials.source->name;
    return add_instance(reader, name, name, all, model->mNumMeshes, identity, error);
}

/* Assimp's own validation would also refuse a model for faults in its materials. */
static bool check_faces(const struct aiScene *model, GError **error) {
    for (unsigned m = 0; m < model->mNumMeshes; m++) {
        const struct aiMesh *mesh = model->mMeshes[m];
        for (unsigned f = 0; f < mesh->mNumFaces; f++) {
            const struct aiFace *face = &mesh->mFaces[f];
            if (face->mNumIndices == 0)
                return rl_fail(error, RL_ERROR_FORMAT, "face %u has no vertices", f);
            for (unsigned i = 0; i < face->mNumIndices; i++)
                if (!mesh->mVertices || face->mIndices[i] >= mesh->mNumVertices)
                    return rl_fail(error, RL_ERROR_FORMAT,
                                   "face %u uses vertex %u, but there are only %u", f,
                                   face->mIndices[i], mesh->mNumVertices);
        }
    }
    return true;
}

static bool tells_of_memory(const char *cause) {
    return strstr(cause, "bad_alloc") || strstr(cause, "bad_array_new_length");
}

static bool fail_to_read(const char *format, const char *cause, GError **error) {
    g_autofree char *name = g_ascii_strup(format, -1);
    if (tells_of_memory(cause))
        return rl_fail(error, RL_ERROR_MEMORY, "not enough memory to read it as %s", name);
    return rl_fail(error, RL_ERROR_FORMAT, "cannot read it as %s: %s", name, cause);
}

/* Assimp drops an FBX object that it cannot read, or has no memory for, and only logs that. */
typedef struct {
    RlImportedScene *scene;
    bool out_of_memory;
} Losses;

/* NOLINTNEXTLINE(readability-non-const-parameter): Assimp gives the type. */
static void note_loss(const char *line, char *data) {
    Losses *losses = (Losses *)(void *)data;
    if (!g_str_has_prefix(line, "Error"))
        return;
    losses->out_of_memory |= tells_of_memory(line);
    /* Its other errors, such as a mesh with no material, lose nothing. */
    const char *in_objects = strstr(line, "FBX-DOM");
    g_autofree char *cause = rl_imported_name(in_objects ? in_objects : strstr(line, "FBX-Parser"));
    if (cause)
        rl_imported_scene_warn(losses->scene, "Part of the model is left out: %s.",
                               g_strchomp(cause));
}

static const struct aiScene *load(const RlModelSource *source, const char *format,
                                  RlImportedScene *scene, GError **error) {
    /* Assimp picks its reader by the extension, and need not cope with the real path. */
    g_autofree char *name = g_strconcat(RL_ASSIMP_STEM, format, NULL);
    RlAssimpFiles files = rl_assimp_files(source, name);
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    Losses losses = {scene, false};
    if (strcmp(format, "fbx") == 0)
        aiAttachLogStream(&(struct aiLogStream){note_loss, (char *)&losses});
    const struct aiScene *model = aiImportFileExWithProperties(name, 0, &files.io, settings);
    aiDetachAllLogStreams();
    aiReleasePropertyStore(settings);
    if (files.missing)
        rl_imported_scene_warn(scene, "The material file %s.", files.missing);
    g_free(files.missing);
    if (!model) {
        fail_to_read(format, aiGetErrorString(), error);
        return NULL;
    }
    if (losses.out_of_memory)
        fail_to_read(format, "bad_alloc", error);
    if (losses.out_of_memory || !check_faces(model, error)) {
        aiReleaseImport(model);
        return NULL;
    }
    if (model->mNumMeshes > 0 && !(model = aiApplyPostProcessing(model, aiProcess_Triangulate)))
        fail_to_read(format, "its polygons cannot be split into triangles", error);
    return model;
}

static bool read_as(const RlModelSource *source, const char *format, RlImportedScene *scene,
                    GError **error) {
    const struct aiScene *model = load(source, format, scene, error);
    if (!model)
        return false;
    g_autoptr(GHashTable) images = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) blases =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    bool done =
        convert(&(Reader){{source, model, scene, images}, model, scene, blases}, format, error);
    aiReleaseImport(model);
    return done;
}

bool rl_fbx_read(const RlModelSource *source, RlImportedScene *scene, GError **error) {
    return read_as(source, "fbx", scene, error);
}

bool rl_obj_read(const RlModelSource *source, RlImportedScene *scene, GError **error) {
    g_autoptr(GBytes) bytes = rl_obj_make_plain(source->bytes, error);
    RlModelSource plain = *source;
    plain.bytes = bytes;
    return bytes && read_as(&plain, "obj", scene, error);
}
