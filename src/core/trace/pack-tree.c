#include "core/trace/pack-tree.h"

#include "core/trace/intersect.h"

enum { TASK_NODES = 1 << 14, HUGE_PAGE = 2 << 20, RECORD_UNIT = 32 };

typedef struct {
    const RlPackedScene *scene;
    const RlTree *tree;
    const RlTlas *tlas; /* One of these two owns the tree. */
    const RlBlas *blas;
    RlRef *refs; /* For each node. */
    RlPackedTree *out;
    RlJob *progress;
} Packer;

static RlPackedKind kind_of(const Packer *packer, const RlNode *node) {
    if (node->kind == RL_NODE_BOX && node->rotation)
        return RL_PACKED_TURNED_BOX;
    if (node->kind == RL_NODE_BOX)
        return node->count > 4 ? RL_PACKED_WIDE_BOX : RL_PACKED_BOX;
    if (node->kind == RL_NODE_INSTANCE && packer->tlas)
        return RL_PACKED_INSTANCE;
    bool triangles = node->kind == RL_NODE_TRIANGLES && packer->blas && node->count > 0;
    return triangles ? RL_PACKED_TRIANGLES : RL_PACKED_OTHER;
}

/* Records keep the order of the nodes, in which siblings are neighbours. Returns their size. */
static uint64_t place_records(const Packer *packer) {
    static const uint16_t sizes[RL_PACKED_KINDS] = {
        [RL_PACKED_BOX] = sizeof(RlPackedBox),
        [RL_PACKED_WIDE_BOX] = 2 * sizeof(RlPackedBox),
        [RL_PACKED_TURNED_BOX] = sizeof(RlPackedTurnedBox),
        [RL_PACKED_TRIANGLES] = sizeof(RlPackedTriangle),
        [RL_PACKED_INSTANCE] = sizeof(RlPackedInstance),
        [RL_PACKED_OTHER] = sizeof(uint32_t),
    };
    uint64_t offset = 0;
    uint32_t widest = 0;
    for (uint32_t i = 0; i < packer->tree->node_count; i++) {
        const RlNode *node = &packer->tree->nodes[i];
        RlPackedKind kind = kind_of(packer, node);
        if (node->kind == RL_NODE_BOX) {
            offset += offset % RL_CACHE_LINE;
            widest = MAX(widest, node->count);
        }
        packer->refs[i] = (RlRef)(offset / 2) | kind | (packer->tlas ? RL_REF_OUTER : 0);
        offset += (uint64_t)sizes[kind] * (kind == RL_PACKED_TRIANGLES ? node->count : 1);
        offset += -offset % RECORD_UNIT;
    }
    packer->out->stack_size = packer->tree->max_depth * widest;
    return offset;
}

static void pack_box(const Packer *packer, const RlNode *node, uint32_t start, RlPackedBox *out) {
    for (uint32_t lane = 0; lane < 4; lane++) {
        uint32_t child = node->first + start + lane;
        bool used = start + lane < node->count;
        RlBox box = used ? packer->tree->nodes[child].box : RL_BOX_EMPTY;
        box = rl_box_is_empty(&box) ? RL_BOX_EMPTY : box;
        for (int axis = 0; axis < 3; axis++) {
            out->bounds[axis][lane] = box.min[axis];
            out->bounds[axis][4 + lane] = box.max[axis];
        }
        out->children[lane] = used ? packer->refs[child] : 0;
    }
    out->count = node->count;
    out->first = node->first;
}

static void pack_rotation(const float rotation[9], RlPackedTurnedBox *out) {
    for (size_t i = 0; i < 9; i++)
        out->rotation[i % 3][i / 3] = rotation[i];
}

/* A triangle that cannot be hit gets corners that are not numbers, which no test accepts. */
static void pack_triangles(const Packer *packer, const RlNode *leaf, RlPackedTriangle *out) {
    static const float nowhere[3] = {NAN, NAN, NAN};
    for (uint32_t i = 0; i < leaf->count; i++, out++) {
        out->item = packer->tree->items[leaf->first + i];
        out->remaining = (uint16_t)(leaf->count - i);
        out->exponent = 0x40;
        const RlGeometry *geometry = rl_leaf_item_geometry(packer->blas, out->item);
        const float *corners[3];
        if (geometry && rl_geometry_triangle(geometry, out->item.primitive, corners) &&
            !rl_triangle_lies_along_axis(corners))
            out->geometry_flags = (uint8_t)geometry->flags;
        else
            corners[0] = corners[1] = corners[2] = nowhere;
        for (size_t corner = 0; corner < 3; corner++)
            for (size_t axis = 0; axis < 3; axis++)
                out->corners[axis][corner] = corners[corner][axis];
    }
}

static RlRef ref_of_node(const RlTree *tree, const RlPackedTree *packed, uint32_t node) {
    if (node == 0)
        return packed->root;
    const RlPackedBox *halves =
        rl_ref_record(packed->records, ref_of_node(tree, packed, tree->parents[node]));
    uint32_t child = node - halves->first;
    return halves[child / 4].children[child % 4];
}

static void pack_instance(const Packer *packer, RlLeafItem item, RlPackedInstance *out) {
    const RlScene *scene = packer->scene->scene;
    *out = (RlPackedInstance){.blas = RL_NONE, .instance = item.instance};
    if (item.instance >= packer->tlas->instance_count)
        return;
    const RlInstance *instance = &packer->tlas->instances[item.instance];
    out->mask = instance->mask;
    out->flags = instance->flags;
    float inverse[12];
    if (!rl_capture_instance_blas(scene->capture, instance) ||
        item.entry >= scene->blas_trees[instance->blas]->node_count ||
        !rl_transform_invert(instance->transform, inverse))
        return;
    for (size_t i = 0; i < 12; i++)
        out->inverse[i % 4][i / 4] = inverse[i];
    out->blas = instance->blas;
    out->entry =
        ref_of_node(scene->blas_trees[out->blas], packer->scene->blases[out->blas], item.entry);
}

static void pack_node(const Packer *packer, uint32_t index) {
    const RlNode *node = &packer->tree->nodes[index];
    void *record = (void *)rl_ref_record(packer->out->records, packer->refs[index]);
    RlPackedKind kind = packer->refs[index] & RL_REF_KIND;
    if (kind == RL_PACKED_TRIANGLES) {
        pack_triangles(packer, node, record);
    } else if (kind == RL_PACKED_INSTANCE) {
        pack_instance(packer, packer->tree->items[node->first], record);
    } else if (kind == RL_PACKED_OTHER) {
        *(uint32_t *)record = index;
    } else {
        pack_box(packer, node, 0, record);
        if (kind != RL_PACKED_BOX)
            pack_box(packer, node, 4, (RlPackedBox *)record + 1);
        if (kind == RL_PACKED_TURNED_BOX)
            pack_rotation(packer->tree->rotations[node->rotation - 1], record);
    }
}

static bool pack_nodes(size_t task, unsigned worker, void *data, GError **error) {
    const Packer *packer = data;
    uint32_t first = (uint32_t)task * TASK_NODES;
    uint32_t count = MIN(packer->tree->node_count - first, TASK_NODES);
    for (uint32_t i = first; i < first + count; i++)
        pack_node(packer, i);
    rl_job_advance(packer->progress, count);
    return true;
}

/* A large tree starts on a huge page, so that no small pages hold its busiest nodes. */
static bool allocate_records(RlPackedTree *tree, uint64_t size, GError **error) {
    if (size / 2 > UINT32_MAX || size > SIZE_MAX / 2)
        return rl_fail(error, RL_ERROR_LIMIT, "a tree is too large for the tuned kernels");
    size_t alignment = size >= HUGE_PAGE ? HUGE_PAGE : RL_CACHE_LINE;
    tree->allocation = rl_try_alloc(size + alignment, 1, "a packed tree", error);
    if (!tree->allocation)
        return false;
    tree->records = (char *)tree->allocation + -(uintptr_t)tree->allocation % alignment;
    return true;
}

RlPackedTree *rl_pack_tree(const RlPackedScene *packed, RlTarget target, RlJob *job,
                           RlJob *progress, GError **error) {
    const RlCapture *capture = packed->scene->capture;
    const RlTree *tree = rl_scene_tree(packed->scene, target);
    g_autoptr(RlPackedTree) out = g_new0(RlPackedTree, 1);
    if (tree->node_count == 0)
        return g_steal_pointer(&out);
    g_autofree RlRef *refs = rl_try_new(RlRef, tree->node_count, "packing a tree", error);
    Packer packer = {.scene = packed,
                     .tree = tree,
                     .tlas = target.is_blas ? NULL : capture->tlases[target.index],
                     .blas = target.is_blas ? capture->blases[target.index] : NULL,
                     .refs = refs,
                     .out = out,
                     .progress = progress};
    if (!refs || !allocate_records(out, place_records(&packer), error) ||
        !rl_parallel_for(job, (tree->node_count - 1) / TASK_NODES + 1, pack_nodes, &packer, error))
        return NULL;
    out->root = refs[0];
    return g_steal_pointer(&out);
}

void rl_packed_tree_unref(RlPackedTree *tree) {
    if (!tree || !rl_ref_release(&tree->references))
        return;
    g_free(tree->allocation);
    g_free(tree);
}
