#include "load/import/via-assimp/material.h"

#include "load/import/via-assimp/obj-text.h"

#include <assimp/material.h>
#include <string.h>

static GBytes *find_embedded(const struct aiScene *model, const char *name) {
    for (unsigned i = 0; i < model->mNumTextures; i++) {
        const struct aiTexture *texture = model->mTextures[i];
        bool named = name[0] == '*' ? g_ascii_strtoull(name + 1, NULL, 10) == i
                                    : strcmp(rl_imported_file_name(texture->mFilename.data),
                                             rl_imported_file_name(name)) == 0;
        if (named && texture->mHeight == 0) /* Then the width is the size of an image file. */
            return g_bytes_new(texture->pcData, texture->mWidth);
    }
    return NULL;
}

/* The names to try for a texture, in order. Its path is often that of the artist's machine. */
static char **spellings_of(const RlAssimpMaterials *materials, const char *name) {
    g_autofree char *beside = g_strconcat(materials->folder ? materials->folder : "", name, NULL);
    return g_strdupv((char **)(const char *[]){beside, name, rl_imported_file_name(name), NULL});
}

static uint32_t find_image(const RlAssimpMaterials *materials, const char *name) {
    void *known;
    if (g_hash_table_lookup_extended(materials->images, name, NULL, &known))
        return GPOINTER_TO_UINT(known);
    const RlModelSource *source = materials->source;
    g_autoptr(GError) cause = NULL;
    GBytes *bytes = find_embedded(materials->model, name);
    g_auto(GStrv) spellings = spellings_of(materials, name);
    for (char **spelling = spellings; *spelling && !bytes; spelling++)
        bytes = source->read_sibling(*spelling, source->data, cause ? NULL : &cause);
    uint32_t image = rl_imported_scene_add_image(materials->scene, name, bytes, true, cause);
    g_hash_table_insert(materials->images, g_strdup(name), GUINT_TO_POINTER(image));
    return image;
}

static RlWrap wrap_mode(enum aiTextureMapMode mode) {
    return mode == aiTextureMapMode_Wrap     ? RL_WRAP_REPEAT
           : mode == aiTextureMapMode_Mirror ? RL_WRAP_MIRROR
                                             : RL_WRAP_CLAMP;
}

static bool read_opacity_map(const RlAssimpMaterials *materials, const struct aiMaterial *material,
                             const struct aiMesh *mesh, RlImportedAlpha *alpha, GError **error) {
    struct aiString name = {0};
    unsigned set = 0;
    enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    if (aiGetMaterialTexture(material, aiTextureType_OPACITY, 0, &name, NULL, &set, NULL, NULL,
                             modes, NULL) != aiReturn_SUCCESS ||
        set >= AI_MAX_NUMBER_OF_TEXTURECOORDS || !mesh->mTextureCoords[set]) {
        alpha->unread = aiGetMaterialTextureCount(material, aiTextureType_OPACITY) > 0;
        if (alpha->unread)
            rl_imported_scene_skip_image(materials->scene, name.data,
                                         "its mesh has no texture coordinates");
        return true;
    }
    alpha->image = find_image(materials, name.data);
    alpha->unread = alpha->image == RL_NONE;
    alpha->wrap[0] = wrap_mode(modes[0]);
    alpha->wrap[1] = wrap_mode(modes[1]);
    alpha->coordinates = rl_try_alloc(mesh->mNumVertices, sizeof(float[2]), "a mesh", error);
    if (!alpha->coordinates)
        return false;
    float placement[5] = {0, 0, 1, 1, 0}; /* An aiUVTransform: offset, scale and angle. */
    aiGetMaterialFloatArray(material, AI_MATKEY_UVTRANSFORM(aiTextureType_OPACITY, 0), placement,
                            &(unsigned){G_N_ELEMENTS(placement)});
    const RlMapPlacement *given =
        aiGetMaterialString(material, AI_MATKEY_NAME, &name) == aiReturn_SUCCESS
            ? g_hash_table_lookup(materials->placements, name.data)
            : NULL;
    if (given)
        memcpy(placement, given, sizeof *given);
    for (size_t i = 0; i < mesh->mNumVertices; i++) {
        const struct aiVector3D *uv = &mesh->mTextureCoords[set][i];
        alpha->coordinates[2 * i] = uv->x * placement[2] + placement[0];
        alpha->coordinates[2 * i + 1] = 1 - (uv->y * placement[3] + placement[1]);
    }
    return true;
}

bool rl_assimp_apply_material(const RlAssimpMaterials *materials, const struct aiMesh *mesh,
                              GError **error) {
    RlImportedScene *scene = materials->scene;
    RlBlas *blas = scene->blases->pdata[scene->blases->len - 1];
    RlGeometry *geometry = &blas->geometries[blas->geometry_count - 1];
    geometry->flags = RL_GEOMETRY_OPAQUE;
    if (mesh->mMaterialIndex >= materials->model->mNumMaterials)
        return true;
    const struct aiMaterial *material = materials->model->mMaterials[mesh->mMaterialIndex];
    struct aiColor4D color;
    if (aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &color) == aiReturn_SUCCESS)
        geometry->color = rl_imported_color((float[]){color.r, color.g, color.b});

    RlImportedAlpha alpha = {scene->blases->len - 1, blas->geometry_count - 1, .factor = 1,
                             .cutoff = 0.5F,         .blended = true,          .image = RL_NONE};
    /* Exporters write an opacity of 0 where a map gives it, so the map counts alone. */
    if (aiGetMaterialTextureCount(material, aiTextureType_OPACITY) == 0) {
        aiGetMaterialFloatArray(material, AI_MATKEY_OPACITY, &alpha.factor, NULL);
        if (!(alpha.factor < 1))
            return true;
    }
    if (!read_opacity_map(materials, material, mesh, &alpha, error))
        return false;
    geometry->flags = 0;
    g_array_append_val(scene->alphas, alpha);
    return true;
}

void rl_assimp_refer_to_texture(const RlAssimpMaterials *materials, const char *name) {
    g_auto(GStrv) spellings = spellings_of(materials, name);
    for (char **spelling = spellings; *spelling; spelling++)
        rl_imported_scene_refer_to(materials->scene, *spelling);
}

void rl_assimp_list_textures(const RlAssimpMaterials *materials) {
    for (unsigned m = 0; m < materials->model->mNumMaterials; m++) {
        const struct aiMaterial *material = materials->model->mMaterials[m];
        for (unsigned i = 0; i < material->mNumProperties; i++) {
            const struct aiMaterialProperty *property = material->mProperties[i];
            struct aiString name;
            if (strcmp(property->mKey.data, _AI_MATKEY_TEXTURE_BASE) != 0 ||
                aiGetMaterialString(material, property->mKey.data, property->mSemantic,
                                    property->mIndex, &name) != aiReturn_SUCCESS)
                continue;
            rl_assimp_refer_to_texture(materials, name.data);
        }
    }
}
