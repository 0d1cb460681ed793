/* The one tree that serves drivers' structures and ours. Read-only once finished. */
#pragma once

#include "core/bvh/hardware.h"
#include "core/model/capture.h"

#define RL_MAX_CHILDREN 8U
#define RL_MAX_TREE_DEPTH 256U /* The root is at depth 1, and leaves count. */

typedef enum {
    RL_NODE_BOX,
    RL_NODE_TRIANGLES,
    RL_NODE_PROCEDURAL,
    RL_NODE_INSTANCE,
} RlNodeKind;

typedef struct {
    /* As its parent stores it, so in the parent's rotated frame if that has one. The root's is the
     * union of its children's. An empty box is never hit. */
    RlBox box;
    /* A box node's children are nodes[first] onwards, all after it, in the driver's order.
     * A leaf's contents are items[first] onwards; an instance leaf has exactly one. */
    uint32_t first;
    uint16_t count;
    uint8_t kind;     /* RlNodeKind */
    uint8_t rotation; /* 0 for none; else its children's boxes bound rotations[rotation - 1] * p. */
} RlNode;

/* What a leaf holds. A primitive or an instance can be in several leaves. */
typedef union {
    struct {
        uint32_t geometry, primitive;
    };
    struct {
        uint32_t instance;
        uint32_t entry; /* The node of the BLAS's tree at which to enter: 0 unless rebraided. */
    };
} RlLeafItem;

/* How a driver stored a node. */
typedef enum {
    RL_STORED_BOX32,
    RL_STORED_BOX16,
    RL_STORED_BOX_QUANTIZED,
    RL_STORED_TRIANGLES,
    RL_STORED_PRIMITIVE_PACKET,
    RL_STORED_PROCEDURAL,
    RL_STORED_INSTANCE,
    RL_STORED_FUSED_INSTANCE,
} RlStoredType;

struct RlTree {
    uint32_t node_count; /* 0 in an empty structure; otherwise node 0 is the root, a box node. */
    uint32_t item_count;
    RlNode *nodes;
    RlLeafItem *items;
    const float (*rotations)[9]; /* Row by row; a static table, or NULL. */

    /* Our trees only. */
    const RlHardware *hardware;
    uint64_t modelled_size; /* Bytes on that hardware. */

    /* Drivers' trees only. A node's address is node_base plus its offset. */
    uint64_t node_base;
    uint32_t *node_offsets;
    uint8_t *stored_types; /* RlStoredType */
    bool rebraided, fused, split_triangles;
    bool modelled; /* Raylens built it, and exported it in a driver's format. */

    /* Set by rl_tree_finish. */
    uint32_t *parents; /* RL_NONE for the root. */
    uint32_t box_nodes, leaves, max_depth;
    double mean_leaf_depth;
    RlRefCount references;
};

/* Allocates `nodes` and `items`. The counts may be lowered afterwards. */
RlTree *rl_tree_new(uint32_t node_count, uint32_t item_count, GError **error);
void rl_tree_unref(RlTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlTree, rl_tree_unref)

/* Derives parents and statistics. Fails on a tree deeper than RL_MAX_TREE_DEPTH. */
bool rl_tree_finish(RlTree *tree, GError **error);

uint32_t rl_tree_depth(const RlTree *tree, uint32_t node);

/* The rotation of the frame that a node's own box is in, or NULL. */
const float *rl_tree_box_rotation(const RlTree *tree, uint32_t node);

/* A node's corner (see rl_box_corner) in the structure's own, unrotated space. */
void rl_tree_node_corner(const RlTree *tree, uint32_t node, unsigned corner, float point[3]);

/* "Box32", "Box16", "Triangles", "Instance" and so on. */
const char *rl_tree_node_type_name(const RlTree *tree, uint32_t node);

/* The geometry of a leaf's primitive, or NULL if the BLAS does not have that primitive. */
static inline const RlGeometry *rl_leaf_item_geometry(const RlBlas *blas, RlLeafItem item) {
    if (!blas->geometries || item.geometry >= blas->geometry_count)
        return NULL;
    const RlGeometry *geometry = &blas->geometries[item.geometry];
    return item.primitive < geometry->primitive_count ? geometry : NULL;
}
