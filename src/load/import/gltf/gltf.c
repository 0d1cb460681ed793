#include "load/import/gltf/gltf.h"

#include "load/import/gltf/accessor.h"
#include "load/import/gltf/mesh.h"
#include "load/import/gltf/nodes.h"

#include <string.h>

static const float IDENTITY[12] = RL_TRANSFORM_IDENTITY;

typedef struct {
    bool made;
    uint8_t flags;
    uint32_t blas;
} MeshUse;

static bool can_honour(const char *extension) {
    static const char *const supported[] = {"KHR_draco_mesh_compression", "KHR_mesh_quantization",
                                            "EXT_mesh_gpu_instancing",    "KHR_node_visibility",
                                            "EXT_meshopt_compression",    NULL};
    /* Extensions are named after what they change, and these leave the geometry alone. */
    static const char *const harmless[] = {
        "_material",     "_texture",      "_image",         "_lights",        "_technique",
        "_blend",        "_animation",    "_audio",         "_xmp",           "_metadata",
        "MSFT_packing_", "_hoverability", "_selectability", "_interactivity", "_single_root"};
    for (size_t i = 0; i < G_N_ELEMENTS(harmless); i++)
        if (strstr(extension, harmless[i]))
            return true;
    return g_strv_contains(supported, extension);
}

static bool check_extensions(RlGltf *gltf) {
    for (const cJSON *item = rl_gltf_first(gltf->root, "extensionsRequired"); item;
         item = item->next)
        if (cJSON_IsString(item) && !can_honour(item->valuestring))
            rl_gltf_report(gltf, RL_ERROR_VERSION,
                           "it requires the glTF extension %.100s, which is not supported; export "
                           "it without that",
                           item->valuestring);
    return !gltf->error;
}

static float *read_joints(RlGltf *gltf, const RlGltfNodes *nodes, const cJSON *skin,
                          uint32_t *count) {
    RlGltfAccessor binds;
    bool bound = rl_gltf_accessor_open(gltf, skin, "inverseBindMatrices", 16, &binds);
    *count = (uint32_t)cJSON_GetArraySize(rl_gltf_member(skin, "joints"));
    if (bound && binds.count < *count)
        rl_gltf_report(gltf, RL_ERROR_FORMAT, "a skin has fewer matrices than joints");
    float *joints = rl_gltf_alloc(gltf, *count, sizeof(float[12]));
    const cJSON *item = rl_gltf_first(skin, "joints");
    for (uint32_t i = 0; joints && item; i++, item = item->next) {
        uint32_t node = rl_gltf_index(gltf, RL_GLTF_NODE, item);
        float matrix[16], bind[12] = RL_TRANSFORM_IDENTITY;
        if (bound) {
            rl_gltf_accessor_read(&binds, i, matrix);
            rl_gltf_transpose(matrix, bind);
        }
        if (node != RL_NONE)
            rl_transform_multiply(nodes->world[node], bind, joints + (size_t)12 * i);
    }
    return joints;
}

/* A node with a skin or weights of its own gives its mesh another shape, so another BLAS. */
static MeshUse use_mesh(RlGltf *gltf, const RlGltfNodes *nodes, const cJSON *node,
                        const cJSON *mesh, MeshUse *shared) {
    const cJSON *skin = rl_gltf_follow(gltf, RL_GLTF_SKIN, node, "skin");
    const cJSON *weights = rl_gltf_first(node, "weights");
    if (!skin && !weights && shared->made)
        return *shared;
    RlGltfPose pose = {.weights = weights ? weights : rl_gltf_first(mesh, "weights")};
    g_autofree float *joints = skin ? read_joints(gltf, nodes, skin, &pose.joint_count) : NULL;
    pose.joints = joints;
    MeshUse use = {.made = true, .blas = gltf->scene->blases->len};
    use.flags = rl_gltf_add_mesh(gltf, mesh, &pose);
    if (!skin && !weights)
        *shared = use;
    return use;
}

enum { PLACEMENT_PARTS = 3 };

/* Opens the translations, rotations and scales, and returns the number of instances. A part that
 * is not given has no elements. */
static uint32_t open_instancing(RlGltf *gltf, const cJSON *attributes,
                                RlGltfAccessor parts[PLACEMENT_PARTS]) {
    static const struct {
        const char *name;
        unsigned components;
    } kinds[PLACEMENT_PARTS] = {{"TRANSLATION", 3}, {"ROTATION", 4}, {"SCALE", 3}};
    const RlGltfAccessor *counted = NULL;
    for (size_t i = 0; i < PLACEMENT_PARTS; i++) {
        if (!rl_gltf_accessor_open(gltf, attributes, kinds[i].name, kinds[i].components, &parts[i]))
            continue;
        if (counted && parts[i].count != counted->count)
            rl_gltf_report(gltf, RL_ERROR_FORMAT, "a node's instance attributes differ in length");
        if (!counted || parts[i].dense.data)
            counted = &parts[i];
    }
    /* Attributes of the application's own also tell how many there are. */
    RlGltfAccessor custom;
    const char *name =
        cJSON_IsObject(attributes) && attributes->child ? attributes->child->string : NULL;
    unsigned components =
        name && !counted ? rl_gltf_accessor_components(gltf, attributes, name) : 0;
    if (components > 0 && rl_gltf_accessor_open(gltf, attributes, name, components, &custom))
        counted = &custom;
    return counted && rl_gltf_accessor_pay_for_zeros(gltf, counted) ? counted->count : 1;
}

/* One instance, or with EXT_mesh_gpu_instancing one for each element of its attributes. */
static void add_instances(RlGltf *gltf, const cJSON *node, const float world[12], MeshUse use) {
    RlGltfAccessor parts[PLACEMENT_PARTS];
    uint32_t count = open_instancing(
        gltf, rl_gltf_member(rl_gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes"),
        parts);
    rl_gltf_spend(gltf, count, 2 * sizeof(RlInstanceDesc));
    for (uint32_t instance = 0; instance < count && !gltf->error; instance++) {
        RlGltfPlacement placement = RL_GLTF_UNMOVED;
        float *fields[] = {placement.translation, placement.rotation, placement.scale};
        for (size_t i = 0; i < PLACEMENT_PARTS; i++)
            if (parts[i].count > 0)
                rl_gltf_accessor_read(&parts[i], instance, fields[i]);
        float transform[12];
        rl_gltf_compose(&placement, transform);
        rl_transform_multiply(world, transform, transform);
        rl_imported_scene_add_instance(gltf->scene, rl_gltf_string(node, "name"), use.blas,
                                       transform, use.flags, &gltf->error);
    }
}

static void add_node(RlGltf *gltf, const RlGltfNodes *nodes, uint32_t index, MeshUse *uses) {
    const cJSON *node = gltf->lists[RL_GLTF_NODE]->pdata[index];
    const cJSON *lens =
        rl_gltf_member(rl_gltf_follow(gltf, RL_GLTF_CAMERA, node, "camera"), "perspective");
    if (lens)
        rl_imported_scene_offer_camera(gltf->scene, nodes->world[index], (float[]){0, 0, -1},
                                       (float[]){0, 1, 0}, rl_gltf_float(lens, "yfov", 0),
                                       rl_gltf_float(lens, "aspectRatio", 0));
    uint32_t mesh = rl_gltf_index(gltf, RL_GLTF_MESH, rl_gltf_member(node, "mesh"));
    gltf->scene->has_hidden_meshes |= mesh != RL_NONE && nodes->hidden[index];
    if (mesh == RL_NONE || nodes->hidden[index])
        return;
    MeshUse use = use_mesh(gltf, nodes, node, gltf->lists[RL_GLTF_MESH]->pdata[mesh], &uses[mesh]);
    /* Joints alone place a skinned mesh, but a node that mirrors still reverses its winding. For
     * any other mesh, that happens by itself: Vulkan decides facing in the BLAS's own space. */
    bool skinned = rl_gltf_member(node, "skin") != NULL;
    if (skinned && rl_transform_determinant(nodes->world[index]) < 0)
        use.flags |= RL_INSTANCE_FLIP_FACING;
    add_instances(gltf, node, skinned ? IDENTITY : nodes->world[index], use);
}

static void add_scene(RlGltf *gltf) {
    g_auto(RlGltfNodes) nodes = {0};
    if (!rl_gltf_nodes_read(gltf, &nodes))
        return;
    g_autofree MeshUse *uses = rl_gltf_alloc(gltf, gltf->lists[RL_GLTF_MESH]->len, sizeof *uses);
    for (guint i = 0; uses && i < nodes.shown->len && !gltf->error; i++)
        add_node(gltf, &nodes, g_array_index(nodes.shown, uint32_t, i), uses);
    /* A file with no nodes is a library of meshes. */
    const GPtrArray *meshes = gltf->lists[RL_GLTF_MESH];
    for (guint i = 0;
         uses && gltf->lists[RL_GLTF_NODE]->len == 0 && i < meshes->len && !gltf->error; i++)
        add_instances(gltf, NULL, IDENTITY,
                      use_mesh(gltf, &nodes, NULL, meshes->pdata[i], &uses[i]));
}

bool rl_gltf_read(const RlModelSource *source, RlImportedScene *scene, GError **error) {
    RlGltf gltf;
    if (rl_gltf_open(&gltf, source, scene) && check_extensions(&gltf))
        add_scene(&gltf);
    bool done = !gltf.error;
    if (!done)
        g_propagate_error(error, g_steal_pointer(&gltf.error));
    rl_gltf_clear(&gltf);
    return done;
}
