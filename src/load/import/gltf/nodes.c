#include "load/import/gltf/nodes.h"

void rl_gltf_compose(const RlGltfPlacement *placement, float transform[12]) {
    const float *q = placement->rotation;
    double x = q[0], y = q[1], z = q[2], w = q[3];
    /* Quantized quaternions are only near unit length. */
    double squared = x * x + y * y + z * z + w * w, s = squared > 0 ? 2 / squared : 0;
    const double rotation[3][3] = {
        {1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)},
        {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)},
        {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)},
    };
    for (size_t row = 0; row < 3; row++) {
        for (size_t column = 0; column < 3; column++)
            transform[row * 4 + column] = (float)(rotation[row][column] * placement->scale[column]);
        transform[row * 4 + 3] = placement->translation[row];
    }
}

void rl_gltf_transpose(const float matrix[16], float transform[12]) {
    for (size_t i = 0; i < 12; i++)
        transform[i] = matrix[i % 4 * 4 + i / 4];
}

static bool read_numbers(RlGltf *gltf, uint32_t node, const char *key, float *out, size_t count) {
    const cJSON *object = gltf->lists[RL_GLTF_NODE]->pdata[node];
    return rl_gltf_member(object, key) &&
           (rl_gltf_floats(object, key, out, count) ||
            rl_gltf_fail(gltf, "the %s of node %u is not %zu numbers", key, node, count));
}

static void read_local_transform(RlGltf *gltf, uint32_t node, float transform[12]) {
    float matrix[16];
    if (read_numbers(gltf, node, "matrix", matrix, 16)) {
        rl_gltf_transpose(matrix, transform);
        return;
    }
    RlGltfPlacement placement = RL_GLTF_UNMOVED;
    read_numbers(gltf, node, "translation", placement.translation, 3);
    read_numbers(gltf, node, "rotation", placement.rotation, 4);
    read_numbers(gltf, node, "scale", placement.scale, 3);
    rl_gltf_compose(&placement, transform);
}

static bool find_parents(RlGltf *gltf, uint32_t *parents) {
    const GPtrArray *list = gltf->lists[RL_GLTF_NODE];
    for (uint32_t node = 0; node < list->len; node++)
        parents[node] = RL_NONE;
    for (uint32_t node = 0; node < list->len; node++)
        for (const cJSON *item = rl_gltf_first(list->pdata[node], "children"); item;
             item = item->next) {
            uint32_t child = rl_gltf_index(gltf, RL_GLTF_NODE, item);
            if (child == RL_NONE)
                return false;
            if (parents[child] != RL_NONE)
                return rl_gltf_fail(gltf, "node %u has more than one parent", child);
            parents[child] = node;
        }
    return true;
}

static bool is_hidden(const cJSON *node) {
    return cJSON_IsFalse(rl_gltf_member(rl_gltf_extension(node, "KHR_node_visibility"), "visible"));
}

/* Appends a root and all below it, depth first. A chain of nodes may be far deeper than the stack,
 * so this keeps one of its own: the next sibling at each level. */
static void list_tree(RlGltf *gltf, uint32_t root, GArray *order) {
    g_autoptr(GPtrArray) stack = g_ptr_array_new();
    for (uint32_t node = root;;) {
        g_array_append_val(order, node);
        const cJSON *next = rl_gltf_first(gltf->lists[RL_GLTF_NODE]->pdata[node], "children");
        while (!next && stack->len > 0)
            next = g_ptr_array_steal_index(stack, stack->len - 1);
        if (!next)
            return;
        g_ptr_array_add(stack, next->next);
        node = rl_gltf_index(gltf, RL_GLTF_NODE, next);
    }
}

static bool place_nodes(RlGltf *gltf, const uint32_t *parents, RlGltfNodes *nodes) {
    uint32_t count = gltf->lists[RL_GLTF_NODE]->len;
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t node = 0; node < count; node++)
        if (parents[node] == RL_NONE)
            list_tree(gltf, node, order);
    if (order->len < count) /* What no root leads to hangs from a cycle. */
        return rl_gltf_fail(gltf, "its nodes form a cycle");
    for (guint i = 0; i < order->len; i++) {
        uint32_t node = g_array_index(order, uint32_t, i);
        float *world = nodes->world[node];
        read_local_transform(gltf, node, world);
        nodes->hidden[node] = is_hidden(gltf->lists[RL_GLTF_NODE]->pdata[node]);
        if (parents[node] != RL_NONE) {
            rl_transform_multiply(nodes->world[parents[node]], world, world);
            nodes->hidden[node] |= nodes->hidden[parents[node]];
        }
    }
    return !gltf->error;
}

/* Without a default scene the first is shown, and without any scene every node. */
static bool list_scene(RlGltf *gltf, uint32_t *parents, RlGltfNodes *nodes) {
    const GPtrArray *scenes = gltf->lists[RL_GLTF_SCENE];
    const cJSON *scene = rl_gltf_follow(gltf, RL_GLTF_SCENE, gltf->root, "scene");
    if (!scene && scenes->len > 0)
        scene = scenes->pdata[0];
    for (uint32_t node = 0; !scene && node < gltf->lists[RL_GLTF_NODE]->len; node++)
        if (parents[node] == RL_NONE)
            list_tree(gltf, node, nodes->shown);
    gltf->scene->name = rl_imported_name(rl_gltf_string(scene, "name"));
    for (const cJSON *item = rl_gltf_first(scene, "nodes"); item; item = item->next) {
        uint32_t root = rl_gltf_index(gltf, RL_GLTF_NODE, item);
        if (root == RL_NONE)
            return false;
        if (parents[root] != RL_NONE)
            return rl_gltf_fail(gltf, "its scene lists node %u twice, or it is not a root", root);
        parents[root] = root;
        list_tree(gltf, root, nodes->shown);
    }
    return !gltf->error;
}

bool rl_gltf_nodes_read(RlGltf *gltf, RlGltfNodes *nodes) {
    uint32_t count = gltf->lists[RL_GLTF_NODE]->len;
    nodes->shown = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    nodes->world = rl_gltf_alloc(gltf, count, sizeof *nodes->world);
    nodes->hidden = rl_gltf_alloc(gltf, count, sizeof *nodes->hidden);
    g_autofree uint32_t *parents = rl_gltf_alloc(gltf, count, sizeof *parents);
    return parents && find_parents(gltf, parents) && place_nodes(gltf, parents, nodes) &&
           list_scene(gltf, parents, nodes);
}

void rl_gltf_nodes_clear(RlGltfNodes *nodes) {
    g_free(nodes->world);
    g_free(nodes->hidden);
    g_clear_pointer(&nodes->shown, g_array_unref);
}
