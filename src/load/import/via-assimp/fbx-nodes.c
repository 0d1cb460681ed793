#include "load/import/via-assimp/fbx-nodes.h"

#include "load/import/fbx/pose.h"
#include "load/import/via-assimp/meshes.h"

#include <string.h>

/* A model's InheritType. Assimp takes all for the plain product of matrices. The last is Maya's
 * segment scale compensation. */
enum { SCALES_OWN_AXES, MULTIPLIES, IGNORES_PARENT_SCALE };

static const double DEFAULT_FIELD_OF_VIEW = 25.115; /* Of the FBX SDK's camera template. */
static const float IDENTITY[12] = RL_TRANSFORM_IDENTITY;

typedef struct {
    const struct aiNode *node;
    RlFbxObject *model; /* NULL if it cannot be told. */
    float world[12];
    float geometric[12];          /* Moves its mesh, and not its children. */
    float own_scale[3], scale[3]; /* The second is what `world` ends with, and children inherit. */
    bool invisible;               /* Its children may inherit this. */
    bool coarse;                  /* It is, or is under, a level of detail other than the first. */
} Node;

/* Assimp puts each step of a transform with pivots in a node of its own, with no metadata. */
static bool is_step(const struct aiNode *node, const char *kind) {
    const char *mark = node->mMetaData ? NULL : g_strrstr(node->mName.data, "_$AssimpFbx$_");
    return mark && strstr(mark, kind);
}

static void append_transform(float transform[12], const struct aiNode *node) {
    float own[12];
    memcpy(own, &node->mTransformation, sizeof own);
    rl_transform_multiply(transform, own, transform);
}

/* Leaves the transform to its parent in `world`. */
static Node read_steps(const struct aiNode *node) {
    Node out = {.world = RL_TRANSFORM_IDENTITY,
                .geometric = RL_TRANSFORM_IDENTITY,
                .own_scale = {1, 1, 1},
                .scale = {1, 1, 1}};
    for (; is_step(node, "") && node->mNumChildren == 1; node = node->mChildren[0])
        append_transform(is_step(node, "Geometric") ? out.geometric : out.world, node);
    append_transform(out.world, node);
    out.node = node;
    return out;
}

/* Takes the parent's scale out from before the child's rotation, and puts what the child inherits
 * of it after. */
static void inherit_scale(Node *child, const Node *parent) {
    double type = rl_fbx_property(child->model, "InheritType", 0, MULTIPLIES);
    bool moves = type == SCALES_OWN_AXES || type == IGNORES_PARENT_SCALE;
    for (size_t axis = 0; axis < 3; axis++) {
        child->scale[axis] = child->own_scale[axis] =
            (float)rl_fbx_property(child->model, "Lcl Scaling", axis, 1);
        moves &= parent->scale[axis] != 0;
    }
    for (size_t column = 0; moves && column < 3; column++) {
        float inherited =
            parent->scale[column] / (type == IGNORES_PARENT_SCALE ? parent->own_scale[column] : 1);
        child->scale[column] *= inherited;
        for (size_t row = 0; row < 3; row++)
            child->world[4 * row + column] *= inherited / parent->scale[row];
    }
}

static void place(Node *child, const Node *parent) {
    inherit_scale(child, parent);
    rl_transform_multiply(parent->world, child->world, child->world);
    if (child->model) {
        child->model->placed = true;
        memcpy(child->model->world, child->world, sizeof child->world);
    }
}

/* A group of levels of detail shows its first, whichever was in view when it was exported. */
static void decide_visibility(Node *child, const Node *parent, bool is_level, bool is_first) {
    const RlFbxObject *model = child->model;
    child->coarse = parent->coarse || (is_level && !is_first);
    child->invisible =
        (parent->invisible && rl_fbx_property(model, "Visibility Inheritance", 0, 1) != 0) ||
        (!is_level && rl_fbx_property(model, "Visibility", 0, 1) == 0) ||
        (model && model->in_hidden_layer);
}

/* Assimp keeps the order of a model's children, but leaves out those that it cannot read. */
static void push_children(const Node *parent, GArray *stack) {
    const struct aiNode *holder = parent->node;
    while (holder->mNumChildren == 1 && is_step(holder->mChildren[0], "Geometric") &&
           is_step(holder->mChildren[0], "Inverse"))
        holder = holder->mChildren[0];
    g_autoptr(GPtrArray) models = rl_fbx_sources(parent->model, "Model", NULL);
    bool has_levels = rl_fbx_is_lod_group(parent->model);
    g_array_set_size(stack, stack->len + holder->mNumChildren);
    for (guint i = 0, next = 0; i < holder->mNumChildren; i++) {
        Node child = read_steps(holder->mChildren[i]);
        while (models->len - next > holder->mNumChildren - i &&
               !rl_fbx_is_named(models->pdata[next], child.node->mName.data))
            next++;
        child.model = next < models->len ? models->pdata[next++] : NULL;
        place(&child, parent);
        decide_visibility(&child, parent, has_levels, i == 0);
        g_array_index(stack, Node, stack->len - 1 - i) = child;
    }
}

/* Depth first. */
static GArray *list_nodes(const struct aiNode *top, RlFbxDocument *document) {
    GArray *nodes = g_array_new(FALSE, FALSE, sizeof(Node));
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(Node));
    Node node = read_steps(top);
    node.model = document->root;
    /* An FBX's root has no transform. Assimp 5.4 gives it one, for the file's axes and unit. */
    memcpy(node.world, IDENTITY, sizeof IDENTITY);
    for (g_array_append_val(stack, node); stack->len > 0;) {
        node = g_array_index(stack, Node, stack->len - 1);
        g_array_set_size(stack, stack->len - 1);
        g_array_append_val(nodes, node);
        push_children(&node, stack);
    }
    return nodes;
}

static void offer_camera(const RlAssimpMaterials *materials, const Node *node) {
    const struct aiScene *model = materials->model;
    const struct aiCamera *camera = model->mNumCameras ? model->mCameras[0] : NULL;
    if (!camera || strcmp(camera->mName.data, node->node->mName.data) != 0)
        return;
    /* An FBX camera looks along its node's x axis. Its horizontal angle is taken from the file,
     * since some versions of Assimp give all of it, and some half. */
    const RlFbxObject *lens = rl_fbx_source(node->model, "NodeAttribute", "Camera");
    float degrees = (float)rl_fbx_property(lens, "FieldOfView", 0, DEFAULT_FIELD_OF_VIEW);
    float aspect = camera->mAspect > 0 ? camera->mAspect : 1;
    rl_imported_scene_offer_camera(
        materials->scene, node->world, (float[]){1, 0, 0}, (float[]){0, 1, 0},
        2 * atanf(tanf(degrees * (float)G_PI / 360) / aspect), camera->mAspect);
}

/* NULL if nothing deforms the node's mesh, or with a warning if the pose does not fit it. */
static GPtrArray *pose_meshes(const RlAssimpMaterials *materials, const Node *node,
                              const RlFbxObject *geometry) {
    g_autoptr(GPtrArray) parts = rl_fbx_pose(geometry, node->geometric, node->world);
    bool fits = parts && parts->len == node->node->mNumMeshes;
    for (guint i = 0; fits && i < parts->len; i++)
        fits = ((const GArray *)parts->pdata[i])->len ==
               materials->model->mMeshes[node->node->mMeshes[i]]->mNumVertices;
    if (parts && !fits) {
        g_autofree char *name = rl_imported_name(node->node->mName.data);
        rl_imported_scene_warn(materials->scene,
                               "The skin and blend shapes of %s are left out: they do not fit it.",
                               name ? name : "a node");
    }
    return fits ? g_steal_pointer(&parts) : NULL;
}

/* Assimp splits a mesh by material, so nodes with the same list of meshes share a BLAS. As in
 * glTF, bones alone place a skinned mesh, and a node that mirrors still reverses its winding. */
static bool add_instance(const RlAssimpMaterials *materials, const Node *node, GHashTable *blases,
                         GError **error) {
    const unsigned *meshes = node->node->mMeshes, count = node->node->mNumMeshes;
    const RlFbxObject *geometry = rl_fbx_source(node->model, "Geometry", "Mesh");
    g_autoptr(GBytes) key = g_bytes_new(meshes, count * sizeof *meshes);
    bool skinned = false;
    void *blas;
    if (!g_hash_table_lookup_extended(blases, key, NULL, &blas)) {
        g_autoptr(GPtrArray) posed = pose_meshes(materials, node, geometry);
        skinned = posed && rl_fbx_is_skinned(geometry);
        blas = GUINT_TO_POINTER(materials->scene->blases->len);
        if (!rl_assimp_add_blas(materials, materials->model->mMeshes[meshes[0]]->mName.data, meshes,
                                count, posed, error))
            return false;
        if (!skinned)
            g_hash_table_insert(blases, g_steal_pointer(&key), blas);
    }
    float transform[12];
    rl_transform_multiply(node->world, node->geometric, transform);
    uint8_t flags = rl_assimp_instance_flags(materials->model, meshes, count);
    if (skinned && rl_transform_determinant(transform) < 0)
        flags |= RL_INSTANCE_FLIP_FACING;
    return rl_imported_scene_add_instance(materials->scene, node->node->mName.data,
                                          GPOINTER_TO_UINT(blas), skinned ? IDENTITY : transform,
                                          flags, error);
}

bool rl_assimp_add_fbx_nodes(const RlAssimpMaterials *materials, RlFbxDocument *document,
                             GError **error) {
    if (!materials->model->mRootNode)
        return true;
    g_autoptr(GArray) nodes = list_nodes(materials->model->mRootNode, document);
    g_autoptr(GHashTable) blases =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (guint i = 0; i < nodes->len; i++) {
        const Node *node = &g_array_index(nodes, Node, i);
        offer_camera(materials, node);
        if (node->node->mNumMeshes == 0)
            continue;
        if (node->invisible || node->coarse || rl_fbx_property(node->model, "Show", 0, 1) == 0)
            materials->scene->has_hidden_meshes = true;
        else if (!add_instance(materials, node, blases, error))
            return false;
    }
    return true;
}
