#include "load/formats/rra/contents.h"

#include "base/text.h"
#include "load/formats/reader.h"
#include "load/formats/rra/instance-records.h"

enum { LOW_24 = 0xFFFFFF, NARROW_FLAGS = 55 };

typedef struct {
    uint32_t index; /* The application's. */
    uint32_t entry; /* A node pointer into the BLAS. */
    RlInstance instance;
} InstanceNode;

typedef struct {
    const RlRraStructure *structure;
    RlRraContext *context;
    RlTlas *tlas;
    RlTree *tree;
    uint8_t *filled;         /* For each instance, whether a node was found for it. */
    const uint8_t **records; /* On RT IP 3.1, for each node of the tree. */
    bool radv_flags;         /* 4-wide nodes have RADV's own flags, in place of Vulkan's. */
} Decoder;

static uint8_t flags_of(bool opaque, bool not_opaque, bool no_culling, bool flip) {
    return (uint8_t)((opaque ? RL_INSTANCE_FORCE_OPAQUE : 0) |
                     (not_opaque ? RL_INSTANCE_FORCE_NO_OPAQUE : 0) |
                     (no_culling ? RL_INSTANCE_CULL_DISABLE : 0) |
                     (flip ? RL_INSTANCE_FLIP_FACING : 0));
}

static uint64_t address_in(uint64_t blas_pointer) {
    return (blas_pointer & RL_RRA_BLAS_POINTER_MASK) << 3;
}

static InstanceNode parse_narrow(const Decoder *decoder, const uint8_t *node) {
    uint8_t flags = node[NARROW_FLAGS];
    InstanceNode out = {
        .index = rl_load_u32(node + 64),
        .entry = rl_load_u32(node + 68),
        .instance = {.blas_address = address_in(rl_load_u64(node + 56)),
                     .custom_index = rl_load_u32(node + 48) & LOW_24,
                     .hit_group = rl_load_u32(node + 52) & LOW_24,
                     .mask = node[51],
                     .flags = decoder->radv_flags ? flags_of(flags & 0x80, !(flags & 0x40),
                                                             flags & 0x20, flags & 0x10)
                                                  : flags},
    };
    /* A BLAS metadata size of zero is the driver's mark for an inactive instance. */
    if (out.instance.blas_address && rl_load_u32(node + 72) == 0)
        out.instance.slot = RL_SLOT_DROPPED;
    rl_load_floats(node + 80, out.instance.transform, 12);
    return out;
}

/* AMD's drivers give each child of the instance's own box node, in place of a type, the number of
 * the 128-byte node to enter. Only that offset is used, so the pointer's type does not matter. */
static uint32_t wide_entry(const RlRraHeader *header, const uint8_t *node) {
    uint32_t number = node[64 + 16 + 11] & 15U;
    bool rebraided = !header->from_radv && header->info & RL_RRA_INFO_REBRAIDED;
    return rebraided && number ? number << 4 | RL_RRA_NODE_BOX : 0;
}

static InstanceNode parse_wide(const RlRraHeader *header, const uint8_t *node,
                               const uint8_t *record) {
    uint64_t pointer = rl_load_u64(node + 48), flags = pointer >> RL_RRA_POINTER_FLAGS_SHIFT;
    InstanceNode out = {
        .index = rl_load_u32(record),
        .entry = wide_entry(header, node),
        .instance = {.blas_address = address_in(pointer & ~UINT64_C(7)),
                     .custom_index = rl_load_u32(record + 4) & LOW_24,
                     .hit_group = rl_load_u32(node + 60) & LOW_24,
                     .mask = node[63],
                     .flags = header->from_radv
                                  ? flags_of(flags & 1, flags & 2, flags & 4, flags & 8)
                                  : record[7]},
    };
    rl_load_floats(record + 16, out.instance.transform, 12);
    return out;
}

/* Mesa 22.3, which gives no structure version, wrote Vulkan's flags, in the low four bits. Later
 * releases write their own in the high four, where 0 forces an instance not to be opaque. */
static bool has_radv_flags(const RlRraStructure *structure, const RlTree *tree) {
    uint8_t used = 0;
    for (uint32_t i = 0; i < tree->node_count; i++) {
        const uint8_t *node =
            tree->nodes[i].kind == RL_NODE_BOX
                ? NULL
                : rl_rra_node_bytes(structure, tree->nodes[i].first, RL_RRA_NODE_SIZE, NULL);
        used |= node ? node[NARROW_FLAGS] : 0;
    }
    return used ? !(used & 0x0F) : structure->header->version != 0;
}

static bool read_leaf(const Decoder *decoder, uint32_t leaf, InstanceNode *out, GError **error) {
    const uint8_t *node = rl_rra_node_bytes(decoder->structure, decoder->tree->nodes[leaf].first,
                                            RL_RRA_NODE_SIZE, error);
    if (!node)
        return false;
    *out = decoder->records ? parse_wide(decoder->structure->header, node, decoder->records[leaf])
                            : parse_narrow(decoder, node);
    return true;
}

static void resolve(const RlRraContext *context, RlInstance *instance) {
    uint32_t blas = instance->blas_address
                        ? rl_rra_addresses_find(context->blas_addresses, instance->blas_address)
                        : RL_NONE;
    if (blas != RL_NONE)
        instance->blas_address = context->capture->blases[blas]->base.build.address;
    instance->blas = instance->slot == RL_SLOT_STORED ? blas : RL_NONE;
}

/* How many instances the application gave, as far as the header tells. */
static uint32_t declared_instances(const RlRraHeader *header) {
    if (header->from_radv && header->version) /* It counts only those in the tree. */
        return 0;
    return header->info & RL_RRA_INFO_REBRAIDED ? MIN(header->geometries, header->primitives)
                                                : header->primitives;
}

static bool allocate_instances(Decoder *decoder, GError **error) {
    const RlRraHeader *header = decoder->structure->header;
    const RlTree *tree = decoder->tree;
    uint32_t count = declared_instances(header);
    for (uint32_t i = 0; i < tree->node_count; i++) {
        InstanceNode node;
        if (tree->nodes[i].kind == RL_NODE_BOX)
            continue;
        if (!read_leaf(decoder, i, &node, error))
            return false;
        if (node.index >= RL_MAX_INSTANCES)
            return rl_fail(error, RL_ERROR_LIMIT, "an instance has the index %s, past the limit",
                           rl_text_count(node.index).text);
        count = MAX(count, node.index + 1);
    }
    if (!rl_rra_reserve_placeholders(decoder->context, count - MIN(count, tree->leaves),
                                     sizeof(RlInstance), "instances", error))
        return false;
    RlTlas *tlas = decoder->tlas;
    tlas->instances = rl_try_new(RlInstance, count, "instances", error);
    decoder->filled = tlas->instances ? rl_try_new(uint8_t, count, "instances", error) : NULL;
    if (!decoder->filled)
        return false;
    tlas->instance_count = count;
    for (uint32_t i = 0; i < count; i++)
        tlas->instances[i] =
            (RlInstance){.transform = RL_TRANSFORM_IDENTITY, .blas = RL_NONE, .slot = RL_SLOT_GAP};
    return true;
}

/* The instances that the header counts and no slot holds were dropped. Other indices are unused. */
static void mark_dropped(const Decoder *decoder) {
    RlTlas *tlas = decoder->tlas;
    uint32_t absent = declared_instances(decoder->structure->header);
    for (uint32_t i = 0; i < tlas->instance_count && absent > 0; i++)
        absent -= decoder->filled[i];
    for (uint32_t i = 0; i < tlas->instance_count && absent > 0; i++) {
        if (decoder->filled[i])
            continue;
        tlas->instances[i].slot = RL_SLOT_DROPPED;
        absent--;
    }
}

static bool enters_below_root(uint32_t entry) {
    return entry != 0 && entry != RL_RRA_ROOT && entry != RL_RRA_NO_NODE;
}

/* Leaves each item's `entry` as a node pointer, or 0 for the root. */
static bool fill_leaves(Decoder *decoder, GError **error) {
    RlTree *tree = decoder->tree;
    for (uint32_t i = 0; i < tree->node_count; i++) {
        RlNode *leaf = &tree->nodes[i];
        InstanceNode node;
        if (leaf->kind == RL_NODE_BOX)
            continue;
        if (!read_leaf(decoder, i, &node, error))
            return false;
        resolve(decoder->context, &node.instance);
        RlInstance *instance = &decoder->tlas->instances[node.index];
        if (!decoder->filled[node.index])
            *instance = node.instance;
        else if (instance->blas != node.instance.blas)
            return rl_fail(error, RL_ERROR_FORMAT, "two nodes of instance %u name different BLASes",
                           node.index);
        decoder->filled[node.index] = true;
        leaf->first = tree->item_count;
        leaf->count = 1;
        tree->items[tree->item_count++] = (RlLeafItem){
            .instance = node.index, .entry = enters_below_root(node.entry) ? node.entry : 0};
    }
    return true;
}

/* AMD's drivers often leave an inactive instance in its slot, although the tree does not reach
 * it. What it holds shows the user why it is inactive. */
static bool read_unreached_slots(Decoder *decoder, GError **error) {
    static const uint8_t unused[RL_RRA_NODE_SIZE] = {0};
    const RlRraHeader *header = decoder->structure->header;
    if (header->from_radv || rl_rra_header_is_wide(header))
        return true;
    size_t stride = header->info & RL_RRA_INFO_FUSED ? 2 * RL_RRA_NODE_SIZE : RL_RRA_NODE_SIZE;
    /* Compaction may have dropped the spare slots. */
    size_t count = header->primitives;
    if (rl_rra_header_is_compacted(header) && header->pointer_offset >= header->leaf_offset)
        count = MIN(count, (header->pointer_offset - header->leaf_offset) / stride);
    const uint8_t *slots =
        rl_rra_structure_at(decoder->structure, header->leaf_offset, count, stride);
    if (!slots)
        return rl_rra_header_is_empty(header) ||
               rl_fail(error, RL_ERROR_FORMAT, "its %s instance slots are out of range",
                       rl_text_count(count).text);
    for (size_t i = 0; i < count; i++) {
        InstanceNode node = parse_narrow(decoder, slots + i * stride);
        if (node.index >= decoder->tlas->instance_count || decoder->filled[node.index] ||
            memcmp(slots + i * stride, unused, sizeof unused) == 0)
            continue;
        node.instance.slot = node.instance.blas_address ? RL_SLOT_DROPPED : RL_SLOT_STORED;
        resolve(decoder->context, &node.instance);
        decoder->tlas->instances[node.index] = node.instance;
        decoder->filled[node.index] = true;
    }
    return true;
}

/* Notes the nodes of a BLAS by their offsets, up to the one that is `sought`. Entries are near the
 * root, so this stops early. `noted` has the last node that was reached in each BLAS. */
static bool note_nodes(const RlTree *tree, uint32_t blas, uint64_t sought, RlNumberMap *nodes,
                       RlNumberMap *noted, GError **error) {
    for (uint32_t node = rl_number_map_get(noted, blas) + 1; /* RL_NONE wraps around to 0. */
         node < tree->node_count && rl_number_map_get(nodes, sought) == RL_NONE; node++) {
        uint64_t key = (uint64_t)blas << 32 | tree->node_offsets[node] / RL_RRA_SMALL_NODE_SIZE;
        if (!rl_number_map_add(nodes, key, node, error) ||
            !rl_number_map_set(noted, blas, node, error))
            return false;
    }
    return true;
}

/* Turns the entry pointers of a rebraided TLAS into nodes of the BLASes' trees. */
static bool resolve_entries(const Decoder *decoder, GError **error) {
    g_auto(RlNumberMap) nodes = {0};
    g_auto(RlNumberMap) noted = {0};
    for (uint32_t i = 0; i < decoder->tree->item_count; i++) {
        RlLeafItem *item = &decoder->tree->items[i];
        const RlInstance *instance = &decoder->tlas->instances[item->instance];
        const RlBlas *blas = rl_capture_instance_blas(decoder->context->capture, instance);
        if (!item->entry || !blas || blas->empty || blas->base.damaged) {
            item->entry = 0;
            continue;
        }
        uint64_t key = (uint64_t)instance->blas << 32 | item->entry >> 3;
        if (!note_nodes(blas->base.driver_tree, instance->blas, key, &nodes, &noted, error))
            return false;
        item->entry = rl_number_map_get(&nodes, key);
        if (item->entry == RL_NONE)
            return rl_fail(error, RL_ERROR_FORMAT,
                           "instance %u enters its BLAS at a node that is not in it",
                           item->instance);
    }
    return true;
}

bool rl_rra_tlas_decode(const RlRraStructure *structure, RlRraContext *context, RlTlas *tlas,
                        GError **error) {
    RlTree *tree = rl_rra_walk(structure, error);
    if (!tree)
        return false;
    rl_rra_tree_attach(tree, &tlas->base);
    Decoder decoder = {.structure = structure, .context = context, .tlas = tlas, .tree = tree};
    bool wide = rl_rra_header_is_wide(structure->header);
    if (wide && !(decoder.records = rl_rra_instance_records(structure, tree, error)))
        return false;
    decoder.radv_flags = !wide && structure->header->from_radv && has_radv_flags(structure, tree);
    bool ok = allocate_instances(&decoder, error) &&
              rl_rra_tree_allocate_items(tree, tree->leaves, error) &&
              fill_leaves(&decoder, error) && read_unreached_slots(&decoder, error) &&
              resolve_entries(&decoder, error);
    if (ok)
        mark_dropped(&decoder);
    g_free(decoder.filled);
    g_free(decoder.records);
    return ok;
}
