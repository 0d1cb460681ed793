#include "load/import/via-assimp/reader.h"

#include "load/import/via-assimp/fbx-nodes.h"
#include "load/import/via-assimp/io.h"
#include "load/import/via-assimp/meshes.h"
#include "load/import/via-assimp/obj-text.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <string.h>

static unsigned find_up_axis(const struct aiMetadata *metadata) {
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++)
        if (strcmp(metadata->mKeys[i].data, "UpAxis") == 0 &&
            metadata->mValues[i].mType == AI_INT32)
            return (unsigned)CLAMP(*(const int32_t *)metadata->mValues[i].mData, 0, 2);
    return 1;
}

/* OBJ has no transforms: its groups are the geometries of one mesh. */
static bool add_obj_groups(const RlAssimpMaterials *materials, GError **error) {
    unsigned count = materials->model->mNumMeshes;
    g_autofree unsigned *all = rl_try_new(unsigned, count, "the meshes", error);
    if (!all)
        return false;
    for (unsigned i = 0; i < count; i++)
        all[i] = i;
    const char *name = materials->source->name;
    return rl_assimp_add_blas(materials, name, all, count, NULL, error) &&
           rl_imported_scene_add_instance(
               materials->scene, name, 0, (float[12])RL_TRANSFORM_IDENTITY,
               rl_assimp_instance_flags(materials->model, all, count), error);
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
    /* Its other errors, such as a mesh with no material, lose nothing. Nor does its refusal of a
     * blend shape without normals, since shapes are not taken from it. */
    if (strstr(line, "required element \"Normals\""))
        return;
    const char *in_objects = strstr(line, "FBX-DOM");
    g_autofree char *cause = rl_imported_name(in_objects ? in_objects : strstr(line, "FBX-Parser"));
    if (cause)
        rl_imported_scene_warn(losses->scene, "Part of the model is left out: %s.",
                               g_strchomp(cause));
}

static const struct aiScene *load(const RlModelSource *source, const char *format,
                                  RlImportedScene *scene, char **folder, GHashTable *placements,
                                  GError **error) {
    /* Assimp picks its reader by the extension, and need not cope with the real path. */
    g_autofree char *name = g_strconcat(RL_ASSIMP_STEM, format, NULL);
    RlAssimpFiles files = rl_assimp_files(source, name);
    files.placements = strcmp(format, "obj") == 0 ? placements : NULL;
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_WEIGHTS, 0);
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
    *folder = files.folder;
    if (!model) {
        fail_to_read(format, aiGetErrorString(), error);
        return NULL;
    }
    if (!losses.out_of_memory)
        return model;
    fail_to_read(format, "bad_alloc", error);
    aiReleaseImport(model);
    return NULL;
}

/* With no document, it is an OBJ. */
static bool convert(const RlModelSource *source, RlFbxDocument *document, RlImportedScene *scene,
                    GError **error) {
    g_autofree char *folder = NULL;
    g_autoptr(GHashTable) placements =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    const struct aiScene *model =
        load(source, document ? "fbx" : "obj", scene, &folder, placements, error);
    if (!model)
        return false;
    g_autoptr(GHashTable) images = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    RlAssimpMaterials materials = {source, model, scene, images, folder, placements};
    scene->up = find_up_axis(model->mMetaData);
    rl_assimp_list_textures(&materials);
    g_autoptr(GPtrArray) named = document ? rl_fbx_file_names(document) : NULL;
    for (guint i = 0; named && i < named->len; i++)
        rl_assimp_refer_to_texture(&materials, named->pdata[i]);
    bool done = document ? rl_assimp_add_fbx_nodes(&materials, document, error)
                         : add_obj_groups(&materials, error);
    aiReleaseImport(model);
    return done;
}

bool rl_fbx_read(const RlModelSource *source, RlImportedScene *scene, GError **error) {
    g_auto(RlFbxDocument) document = {0};
    return rl_fbx_document_open(&document, source->bytes, error) &&
           convert(source, &document, scene, error);
}

bool rl_obj_read(const RlModelSource *source, RlImportedScene *scene, GError **error) {
    g_autoptr(GBytes) bytes = rl_obj_make_plain(source->bytes, error);
    RlModelSource plain = *source;
    plain.bytes = bytes;
    return bytes && convert(&plain, NULL, scene, error);
}
