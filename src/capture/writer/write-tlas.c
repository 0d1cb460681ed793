/* A TLAS: its instances in a chunk, and its counts and bounds in the summary. */
#include "capture/writer/writer-private.h"

/* In the order of the summary's record. */
typedef enum {
    IN_TREE,
    MISSING,
    MASK_ZERO,
    NULL_REFERENCE,
    DROPPED,
    BLASES,
    TRIANGLES,
    UNIQUE_TRIANGLES,
    PROCEDURAL_PRIMITIVES,
    COUNT_KINDS,
} Count;

typedef struct {
    uint64_t counts[COUNT_KINDS];
    RlExtent bounds;
} Totals;

static bool check_tlas(RlWriter *writer, const RlTlasDesc *tlas) {
    uint32_t index = writer->tlases.count;
    if (!rl_writer_check_build(writer, &writer->tlases, &tlas->build, tlas->lifetime,
                               tlas->update_check) ||
        !rl_writer_check_reserved(writer, tlas->reserved, sizeof tlas->reserved, "RlTlasDesc"))
        return false;
    if (tlas->instance_count > RL_MAX_INSTANCES)
        return rl_writer_fail(writer, "TLAS %u: it has %u instances, and the limit is %u", index,
                              tlas->instance_count, RL_MAX_INSTANCES);
    if (tlas->instance_count > 0 && !tlas->instances)
        return rl_writer_fail(writer, "TLAS %u: its instances are NULL", index);
    for (uint32_t i = 0; i < tlas->instance_count; i++) {
        const RlInstanceDesc *instance = &tlas->instances[i];
        if (instance->blas != RL_NONE && instance->blas >= writer->blases.count)
            return rl_writer_fail(writer, "TLAS %u, instance %u: BLAS %u has not been added", index,
                                  i, instance->blas);
        if (!rl_writer_check_reserved(writer, instance->reserved, sizeof instance->reserved,
                                      "RlInstanceDesc"))
            return false;
    }
    return true;
}

static void count_active(RlWriter *writer, Totals *totals, const RlInstanceDesc *instance) {
    RlBlasFacts *blas = (RlBlasFacts *)writer->blas_facts.items + instance->blas;
    bool triangles = blas->kind == RL_TRIANGLES;
    totals->counts[TRIANGLES] += triangles ? blas->primitive_count : 0;
    if (blas->last_user != writer->tlases.count) {
        blas->last_user = writer->tlases.count;
        totals->counts[BLASES]++;
        totals->counts[triangles ? UNIQUE_TRIANGLES : PROCEDURAL_PRIMITIVES] +=
            blas->primitive_count;
    }
    /* The corners of an empty box are not finite, so they add nothing. */
    float corners[8 * 3];
    for (size_t i = 0; i < sizeof corners / sizeof *corners; i++) {
        size_t corner = i / 3, axis = i % 3;
        corners[i] = corner >> axis & 1 ? blas->bounds.max[axis] : blas->bounds.min[axis];
    }
    rl_extent_add(&totals->bounds, corners, 8, instance->transform);
}

static void count_instance(RlWriter *writer, Totals *totals, const RlInstanceDesc *instance,
                           uint8_t slot) {
    if (slot != RL_RLCAP_SLOT_STORED) {
        totals->counts[DROPPED] += slot == RL_RLCAP_SLOT_DROPPED;
    } else if (instance->blas == RL_NONE && instance->blas_address == 0) {
        totals->counts[NULL_REFERENCE]++;
    } else {
        totals->counts[IN_TREE]++;
        if (instance->mask == 0)
            totals->counts[MASK_ZERO]++;
        else if (instance->blas == RL_NONE)
            totals->counts[MISSING]++;
        else
            count_active(writer, totals, instance);
    }
}

static void store_instance(uint8_t *row, const RlInstanceDesc *instance, uint8_t slot) {
    rl_store_words(row, instance->transform, 12);
    rl_store_u64(row + 48, instance->blas_address);
    rl_store_u32(row + 56, instance->blas);
    rl_store_u32(row + 60, instance->custom_index);
    rl_store_u32(row + 64, instance->hit_group);
    row[68] = instance->mask;
    row[69] = instance->flags;
    row[70] = slot;
    row[71] = instance->name != NULL;
}

uint32_t rl_writer_add_tlas_again(RlWriter *writer, const RlTlasDesc *tlas, const uint8_t *slots,
                                  bool damaged) {
    if (!rl_writer_accepts(writer, tlas, "rl_writer_add_tlas") || !check_tlas(writer, tlas))
        return RL_NONE;
    Totals totals = {.bounds = RL_EXTENT_EMPTY};
    uint8_t *rows = rl_buffer_extend(&writer->chunk, tlas->instance_count, RL_RLCAP_INSTANCE_SIZE);
    for (size_t i = 0; rows && i < tlas->instance_count; i++) {
        uint8_t slot = slots ? slots[i] : RL_RLCAP_SLOT_STORED;
        store_instance(rows + i * RL_RLCAP_INSTANCE_SIZE, &tlas->instances[i], slot);
        count_instance(writer, &totals, &tlas->instances[i], slot);
    }
    for (uint32_t i = 0; i < tlas->instance_count; i++)
        if (tlas->instances[i].name)
            rl_buffer_put_text(&writer->chunk, tlas->instances[i].name);
    RlRecordList *list = &writer->tlases;
    rl_writer_emit(writer, RL_CHUNK_TLAS, (RlChunkLabel){.owner = list->count});

    size_t start = rl_buffer_begin_record(&list->bytes);
    rl_writer_put_structure(writer, list, tlas->name, &tlas->build, &totals.bounds, damaged);
    rl_buffer_put_u32(&list->bytes, tlas->instance_count);
    for (size_t i = 0; i < COUNT_KINDS; i++)
        rl_buffer_put_u64(&list->bytes, totals.counts[i]);
    rl_buffer_put_lifetime(&list->bytes, tlas->lifetime);
    rl_buffer_put_update_check(&list->bytes, tlas->update_check);
    rl_buffer_end_record(&list->bytes, start);
    rl_writer_check_memory(writer, !list->bytes.failed);
    return rl_writer_failed(writer) ? RL_NONE : list->count++;
}

uint32_t rl_writer_add_tlas(RlWriter *writer, const RlTlasDesc *tlas) {
    return rl_writer_add_tlas_again(writer, tlas, NULL, false);
}
