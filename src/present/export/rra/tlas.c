/* The instance nodes of a TLAS: a slot for each instance in the application's order, then one for
 * each further leaf of a rebraided instance. */
#include "present/export/rra/parts.h"

enum { LOW_24 = 0xFFFFFF };

uint32_t rl_rra_count_instances(const RlTlas *tlas) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < tlas->instance_count; i++)
        count += tlas->instances[i].slot != RL_SLOT_GAP;
    return count;
}

bool rl_rra_count_unreached(const RlTlas *tlas, const RlTree *tree, uint32_t *count,
                            GError **error) {
    g_autofree bool *reached = rl_try_new(bool, tlas->instance_count, "instances", error);
    if (!reached)
        return false;
    *count = rl_rra_count_instances(tlas);
    for (uint32_t i = 0; i < tree->item_count; i++) {
        *count -= !reached[tree->items[i].instance];
        reached[tree->items[i].instance] = true;
    }
    return true;
}

/* The hardware reads the instance's flags, and the BLAS's kind, from the pointer's high bits. */
static uint64_t pointer_flags(const RlInstance *instance, const RlBlas *blas) {
    uint64_t flags = (instance->flags >> 2 & 3U) | (instance->flags & 3U) << 2;
    return flags << RL_RRA_POINTER_FLAGS_SHIFT | UINT64_C(1) << (blas->kind == RL_BOXES ? 62 : 63);
}

static void put_instance(const RlRraExport *rra, const RlTlas *tlas, RlLeafItem item,
                         uint8_t *node) {
    const RlInstance *instance = &tlas->instances[item.instance];
    bool dropped = instance->slot == RL_SLOT_DROPPED;
    if (dropped && !instance->blas_address)
        return; /* Nothing is known of it, which a slot of zeros says. */
    float inverse[12] = {0};
    rl_transform_invert(instance->transform, inverse);
    rl_store_words(node, inverse, 12);
    rl_store_u32(node + 48, (instance->custom_index & LOW_24) | (uint32_t)instance->mask << 24);
    rl_store_u32(node + 52, (instance->hit_group & LOW_24) | (uint32_t)instance->flags << 24);
    rl_store_u32(node + 64, item.instance);
    rl_store_words(node + 80, instance->transform, 12);

    const RlBlas *blas = dropped ? NULL : rl_capture_instance_blas(rra->capture, instance);
    if (!blas) {
        rl_store_u64(node + 56, rl_rra_unresolved_address(instance) >> 3);
        rl_store_u32(node + 68, RL_RRA_NO_NODE);
        rl_store_u32(node + 72, dropped || !instance->blas_address ? 0 : RL_RRA_HEADER_SIZE);
        return;
    }
    const RlRraPlace *place = rl_rra_place(rra, (RlTarget){true, instance->blas});
    bool empty = rra->scene->blas_trees[instance->blas]->node_count == 0;
    rl_store_u64(node + 56, place->header_address >> 3 | pointer_flags(instance, blas));
    rl_store_u32(node + 68, empty        ? RL_RRA_NO_NODE
                            : item.entry ? place->pointers[item.entry]
                                         : RL_RRA_ROOT);
    rl_store_u32(node + 72, place->header_offset);
}

bool rl_rra_put_tlas(const RlRraExport *rra, uint32_t index, uint8_t *header, GError **error) {
    const RlTlas *tlas = rra->capture->tlases[index];
    const RlTree *tree = rra->scene->tlas_trees[index];
    const RlRraPlace *place = rl_rra_place(rra, (RlTarget){.index = index});
    /* Each instance's own slot, until a leaf has taken it. */
    g_autofree uint32_t *slots = rl_try_new(uint32_t, tlas->instance_count, "instances", error);
    if (!slots)
        return false;
    uint32_t next = 0;
    for (uint32_t i = 0; i < tlas->instance_count; i++)
        slots[i] = tlas->instances[i].slot == RL_SLOT_GAP ? RL_NONE : next++;

    for (uint32_t i = 0; i < tree->node_count; i++) {
        if (tree->nodes[i].kind == RL_NODE_BOX)
            continue;
        RlLeafItem item = tree->items[tree->nodes[i].first];
        uint32_t slot = slots[item.instance] == RL_NONE ? next++ : slots[item.instance];
        uint32_t offset = place->leaf_offset + slot * RL_RRA_NODE_SIZE;
        slots[item.instance] = RL_NONE;
        put_instance(rra, tlas, item, header + offset);
        place->pointers[i] = rl_rra_pointer(offset, RL_RRA_NODE_INSTANCE);
        rl_store_u32(header + place->pointer_offset + slot * sizeof(uint32_t), place->pointers[i]);
    }
    for (uint32_t i = 0; i < tlas->instance_count; i++)
        if (slots[i] != RL_NONE)
            put_instance(rra, tlas, (RlLeafItem){.instance = i},
                         header + place->leaf_offset + (size_t)slots[i] * RL_RRA_NODE_SIZE);
    return true;
}
