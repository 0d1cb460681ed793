#include "load/formats/rra/walk.h"

#include "base/vector.h"
#include "load/formats/reader.h"
#include "load/formats/rra/rotations.h"

#include <float.h>

enum { NO_ROTATION = 127, NO_CHILDREN = 15 };

typedef struct {
    unsigned count;
    uint8_t rotation; /* As in RlNode. */
    uint32_t pointers[RL_MAX_CHILDREN];
    RlBox boxes[RL_MAX_CHILDREN];
} Children;

const uint8_t *rl_rra_node_bytes(const RlRraStructure *structure, uint32_t pointer, size_t size,
                                 GError **error) {
    const uint8_t *bytes =
        rl_rra_structure_at(structure, rl_rra_pointer_offset(structure->header, pointer), 1, size);
    if (!bytes)
        g_set_error(error, RL_ERROR, RL_ERROR_FORMAT, "the node pointer 0x%x is out of range",
                    pointer);
    return bytes;
}

static float load_half(const uint8_t *bytes) {
    uint32_t half = rl_load_u16(bytes), exponent = half >> 10 & 31, fraction = half & 0x3FF;
    float size =
        exponent == 0
            ? (float)fraction * 0x1p-24F
            : rl_float_from_bits((exponent == 31 ? 255 : exponent + 112) << 23 | fraction << 13);
    return half >> 15 ? -size : size;
}

static void read_narrow_box(const uint8_t *node, bool halves, Children *children) {
    for (size_t slot = 0; slot < 4; slot++) {
        uint32_t pointer = rl_load_u32(node + slot * 4);
        if (pointer == RL_RRA_NO_NODE)
            continue;
        RlBox *box = &children->boxes[children->count];
        children->pointers[children->count++] = pointer;
        for (size_t i = 0; i < 6; i++)
            (i < 3 ? box->min : box->max)[i % 3] =
                halves ? load_half(node + 16 + (slot * 6 + i) * 2)
                       : rl_load_f32(node + 16 + (slot * 6 + i) * 4);
    }
}

static float dequantize(float origin, uint32_t steps, double unit) {
    double distance = steps * unit;
    return origin + (distance < FLT_MIN ? 0 : distance > FLT_MAX ? INFINITY : (float)distance);
}

static bool read_wide_box(const uint8_t *node, Children *children, GError **error) {
    uint32_t rotation = node[28] & NO_ROTATION, last_child = node[27] >> 4;
    if (last_child == NO_CHILDREN)
        return true;
    if (rotation != NO_ROTATION && rotation >= RL_RRA_ROTATION_COUNT)
        return rl_fail(error, RL_ERROR_FORMAT, "a box has rotation %u, and the last is %d",
                       rotation, RL_RRA_ROTATION_COUNT - 1);
    children->rotation = rotation == NO_ROTATION ? 0 : (uint8_t)(rotation + 1);
    children->count = (last_child & 7) + 1;

    double units[3];
    for (size_t axis = 0; axis < 3; axis++)
        units[axis] = ldexp(1, node[24 + axis] - 127 - 12);
    uint32_t next_box = rl_load_u32(node) & ~15U, next_leaf = rl_load_u32(node + 4) & ~15U;
    for (size_t i = 0; i < children->count; i++) {
        const uint8_t *child = node + 32 + i * 12;
        uint32_t steps[6];
        for (size_t k = 0; k < 6; k++)
            steps[k] = rl_load_u32(child + k / 2 * 4) >> k % 2 * 12 & 0xFFF;
        for (size_t axis = 0; axis < 3; axis++) {
            float origin = rl_load_f32(node + 12 + axis * 4);
            children->boxes[i].min[axis] = dequantize(origin, steps[axis], units[axis]);
            children->boxes[i].max[axis] = dequantize(origin, steps[3 + axis] + 1, units[axis]);
        }
        uint32_t type = child[11] & 15U;
        uint32_t *cursor = type == RL_RRA_NODE_BOX ? &next_box : &next_leaf;
        children->pointers[i] = *cursor | type;
        *cursor += 16U * (child[11] >> 4);
    }
    return true;
}

/* How a pointer's node is stored, or -1 if this structure can have no such node. */
static int stored_type(const RlRraHeader *header, uint32_t pointer) {
    uint32_t type = rl_rra_pointer_type(header, pointer);
    bool wide = rl_rra_header_is_wide(header);
    if (type == RL_RRA_NODE_BOX)
        return wide ? RL_STORED_BOX_QUANTIZED : RL_STORED_BOX32;
    if (type == RL_RRA_NODE_BOX16 && !wide)
        return RL_STORED_BOX16;
    if (!header->is_blas) {
        bool fused = !wide && header->info & RL_RRA_INFO_FUSED;
        return type != RL_RRA_NODE_INSTANCE ? -1
               : fused                      ? RL_STORED_FUSED_INSTANCE
                                            : RL_STORED_INSTANCE;
    }
    bool procedural = header->geometry_type != 0;
    if (wide)
        return type & 4 ? -1 : procedural ? RL_STORED_PROCEDURAL : RL_STORED_PRIMITIVE_PACKET;
    if (procedural)
        return type == RL_RRA_NODE_PROCEDURAL ? RL_STORED_PROCEDURAL : -1;
    return type <= RL_RRA_NODE_PAIR ? RL_STORED_TRIANGLES : -1;
}

static const char *supported_types(const RlRraHeader *header) {
    if (rl_rra_header_is_wide(header))
        return header->is_blas ? "0 to 3, 5 and 8 to 11" : "5 and 6";
    return !header->is_blas ? "4, 5 and 6" : header->geometry_type ? "4, 5 and 7" : "0, 1, 4 and 5";
}

typedef struct {
    const RlRraStructure *structure;
    RlTree *tree;
    RlVector nodes;   /* They are `tree->nodes` too, and the tree frees them. */
    uint8_t *visited; /* A bit for each 64 bytes at which a box node was read. */
} Walk;

static bool append_node(Walk *walk, uint32_t pointer, const RlBox *box, GError **error) {
    static const uint8_t kinds[] = {
        [RL_STORED_TRIANGLES] = RL_NODE_TRIANGLES,
        [RL_STORED_PRIMITIVE_PACKET] = RL_NODE_TRIANGLES,
        [RL_STORED_PROCEDURAL] = RL_NODE_PROCEDURAL,
        [RL_STORED_INSTANCE] = RL_NODE_INSTANCE,
        [RL_STORED_FUSED_INSTANCE] = RL_NODE_INSTANCE,
    };
    const RlRraHeader *header = walk->structure->header;
    int stored = stored_type(header, pointer);
    if (stored < 0)
        return rl_fail(error, RL_ERROR_FORMAT,
                       "the node pointer 0x%x has type %u, and the types supported here are %s",
                       pointer, rl_rra_pointer_type(header, pointer), supported_types(header));
    RlNode node = {.box = *box, .first = pointer, .kind = kinds[stored]};
    if (!rl_vector_append(&walk->nodes, &node, 1, error))
        return false;
    walk->tree->nodes = walk->nodes.items;
    walk->tree->node_count++;
    return true;
}

static bool read_children(Walk *walk, uint32_t pointer, Children *children, GError **error) {
    const RlRraHeader *header = walk->structure->header;
    bool halves = rl_rra_pointer_type(header, pointer) == RL_RRA_NODE_BOX16;
    const uint8_t *node = rl_rra_node_bytes(
        walk->structure, pointer, halves ? RL_RRA_SMALL_NODE_SIZE : RL_RRA_NODE_SIZE, error);
    if (!node)
        return false;
    size_t place = (size_t)(node - walk->structure->data) / RL_RRA_SMALL_NODE_SIZE;
    if (walk->visited[place / 8] >> place % 8 & 1)
        return rl_fail(error, RL_ERROR_FORMAT,
                       "the box node 0x%x is reached twice, by a cycle or a shared child", pointer);
    walk->visited[place / 8] |= (uint8_t)(1U << place % 8);
    if (rl_rra_header_is_wide(header))
        return read_wide_box(node, children, error);
    read_narrow_box(node, halves, children);
    return true;
}

/* Breadth first, which puts each node's children side by side. A box node's pointer moves from
 * `first` to `box_pointers` once its children are in. */
static bool expand_boxes(Walk *walk, RlVector *box_pointers, GError **error) {
    RlTree *tree = walk->tree;
    for (uint32_t i = 0; i < tree->node_count; i++) {
        if (tree->nodes[i].kind != RL_NODE_BOX)
            continue;
        Children children;
        children.count = children.rotation = 0;
        if (!rl_vector_append(box_pointers, &tree->nodes[i].first, 1, error) ||
            !read_children(walk, tree->nodes[i].first, &children, error))
            return false;
        tree->nodes[i].first = tree->node_count;
        tree->nodes[i].count = (uint16_t)children.count;
        tree->nodes[i].rotation = children.rotation;
        if (children.rotation)
            tree->rotations = rl_rra_rotations();
        for (unsigned child = 0; child < children.count; child++) {
            if (!append_node(walk, children.pointers[child], &children.boxes[child], error))
                return false;
            if (i == 0 && !rl_box_is_empty(&children.boxes[child]))
                rl_box_add_box(&tree->nodes[0].box, &children.boxes[child]);
        }
    }
    return true;
}

static bool describe_storage(RlTree *tree, const RlRraHeader *header, const uint32_t *box_pointers,
                             GError **error) {
    g_assert(box_pointers); /* The root is a box node. */
    tree->node_offsets = rl_try_new(uint32_t, tree->node_count, "node addresses", error);
    if (tree->node_offsets)
        tree->stored_types = rl_try_new(uint8_t, tree->node_count, "node types", error);
    if (!tree->stored_types)
        return false;
    for (uint32_t i = 0; i < tree->node_count; i++) {
        const RlNode *node = &tree->nodes[i];
        uint32_t pointer = node->kind == RL_NODE_BOX ? *box_pointers++ : node->first;
        tree->node_offsets[i] = (uint32_t)rl_rra_pointer_offset(header, pointer);
        tree->stored_types[i] = (uint8_t)stored_type(header, pointer);
    }
    return true;
}

RlTree *rl_rra_walk(const RlRraStructure *structure, GError **error) {
    const RlRraHeader *header = structure->header;
    g_autoptr(RlTree) tree = rl_try_new(RlTree, 1, "a tree", error);
    if (!tree)
        return NULL;
    tree->node_base = rl_rra_header_address(header);
    tree->rebraided = !header->is_blas && header->info & RL_RRA_INFO_REBRAIDED;
    tree->fused = !header->is_blas && header->info & RL_RRA_INFO_FUSED;
    tree->split_triangles = header->is_blas && header->info & RL_RRA_INFO_SPLIT;
    if (rl_rra_header_is_empty(header))
        return g_steal_pointer(&tree);

    g_autofree uint8_t *visited =
        rl_try_new(uint8_t, structure->size / RL_RRA_SMALL_NODE_SIZE / 8 + 1, "tree nodes", error);
    g_auto(RlVector) box_pointers = RL_VECTOR(uint32_t, "tree nodes");
    Walk walk = {structure, tree, RL_VECTOR(RlNode, "tree nodes"), visited};
    uint32_t expected = header->boxes32 + header->boxes16 + header->leaves;
    if (!visited || !rl_vector_reserve(&walk.nodes, MIN(expected, 1U << 20), error))
        return NULL;
    tree->nodes = walk.nodes.items;
    if (!append_node(&walk, RL_RRA_ROOT, &RL_BOX_EMPTY, error) ||
        !expand_boxes(&walk, &box_pointers, error))
        return NULL;
    RlNode *trimmed = g_try_renew(RlNode, tree->nodes, tree->node_count);
    tree->nodes = trimmed ? trimmed : tree->nodes;
    if (box_pointers.count == tree->node_count)
        tree->node_count = 0;
    else if (!describe_storage(tree, header, box_pointers.items, error) ||
             !rl_tree_finish(tree, error))
        return NULL;
    return g_steal_pointer(&tree);
}

bool rl_rra_tree_allocate_items(RlTree *tree, uint32_t count, GError **error) {
    tree->items = rl_try_new(RlLeafItem, count, "tree leaves", error);
    return tree->items != NULL;
}

void rl_rra_tree_attach(RlTree *tree, RlStructure *structure) {
    structure->driver_tree = tree;
    structure->release_driver_tree = rl_tree_unref;
    if (tree->node_count > 0 && !tree->nodes[0].rotation)
        structure->bounds = tree->nodes[0].box;
}
