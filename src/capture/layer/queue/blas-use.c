#include "capture/layer/queue/blas-use.h"

#include "capture/layer/queue/recording.h"

#include <string.h>

/* Of references that wait to be read, as they do while a capture is written. */
static const uint64_t max_waiting_bytes = UINT64_C(256) << 20;

typedef struct {
    RlReferences references;
    uint32_t device_id;
    RlAddressUse use;
} Tlas;

typedef RL_ARRAY(Tlas) Tlases;

typedef struct {
    RlAddressUse use;
    bool recent;
} Address;

static Tlases offered; /* Under the layer's lock, as is the next. */
static RlAddressUse lost;
static _Atomic uint64_t waiting_bytes;

static Tlases waiting;
static RlHashMap tables[2], *addresses = tables;
static RlAddressUse unseen;

static uint64_t key_of(uint32_t device_id, VkDeviceAddress address) {
    return address ? address ^ (uint64_t)device_id << 57 : 0;
}

static uint64_t key_of_structure(const RlStructureObject *structure) {
    return key_of(structure->device_id, structure->address);
}

static void extend(RlAddressUse *use, RlAddressUse other) {
    use->built = RL_MAX(use->built, other.built);
    use->frame = RL_MAX(use->frame, other.frame);
}

static Tlas describe(const RlBuild *build, uint64_t frame) {
    return (Tlas){build->blases, build->structure->device_id, {build->info.sequence, frame}};
}

static uint64_t bytes_of(const Tlas *tlas) {
    return (uint64_t)tlas->references.count * tlas->references.stride;
}

void rl_blas_use_offer(const RlBuild *build) {
    /* The frame that replaces a TLAS is its successor's. */
    Tlas tlas = describe(build, RL_MAX(build->frame, build->ending.frame - 1));
    if (tlas.references.block && waiting_bytes < max_waiting_bytes &&
        rl_array_add(&offered, tlas)) {
        rl_ref(tlas.references.block);
        waiting_bytes += bytes_of(&tlas);
    } else {
        extend(&lost, tlas.use);
    }
}

static void add_use(uint64_t key, RlAddressUse use) {
    Address *address = rl_hash_map_obtain(addresses, key, sizeof *address);
    extend(address ? &address->use : &unseen, use);
    if (address)
        address->recent = true;
}

static bool read_tlas(const Tlas *tlas) {
    enum { CACHE_BITS = 10 };
    RlReferences references = tlas->references;
    const uint8_t *bytes = rl_block_read(references.block);
    if (!bytes)
        return false;
    VkDeviceAddress added[1 << CACHE_BITS] = {0}; /* Most instances repeat an earlier BLAS. */
    for (size_t i = 0; i < references.count; i++) {
        VkDeviceAddress address;
        memcpy(&address, bytes + references.offset + i * references.stride, sizeof address);
        VkDeviceAddress *slot = &added[address * UINT64_C(0x9E3779B97F4A7C15) >> (64 - CACHE_BITS)];
        if (address && *slot != address)
            add_use(key_of(tlas->device_id, address), tlas->use);
        *slot = address;
    }
    return true;
}

static void release(const Tlas *tlas) {
    waiting_bytes -= bytes_of(tlas);
    rl_block_unref(tlas->references.block);
}

/* Later TLASes wait, so that a capture does not tell of its own future. */
static void read_waiting(bool settle, uint64_t last_sequence) {
    rl_layer_lock();
    if (!settle)
        last_sequence = rl_recordings_first_due_end();
    RL_EACH (tlas, &offered) {
        if (rl_array_add(&waiting, *tlas))
            continue;
        extend(&lost, tlas->use);
        release(tlas);
    }
    offered.count = 0;
    extend(&unseen, lost);
    rl_layer_unlock();

    size_t kept = 0;
    RL_EACH (tlas, &waiting) {
        bool in_time = tlas->use.built <= last_sequence, read = in_time && read_tlas(tlas);
        if (!read && !(in_time && settle)) {
            waiting.items[kept++] = *tlas;
            continue;
        }
        if (!read)
            extend(&unseen, tlas->use);
        release(tlas);
    }
    waiting.count = kept;
}

void rl_blas_use_catch_up(void) {
    read_waiting(false, 0);
}

void rl_blas_use_settle(uint64_t last_sequence) {
    read_waiting(true, last_sequence);
}

bool rl_blas_use_read(const RlBuild *tlas, uint64_t frame) {
    Tlas described = describe(tlas, frame);
    return read_tlas(&described);
}

void rl_blas_use_add_unseen(const RlBuild *tlas, uint64_t frame) {
    extend(&unseen, describe(tlas, frame).use);
}

RlAddressUse rl_blas_use_of(const RlStructureObject *structure) {
    const Address *address = rl_hash_map_get(addresses, key_of_structure(structure));
    return address ? address->use : (RlAddressUse){0};
}

RlAddressUse rl_blas_use_unseen(void) {
    return unseen;
}

size_t rl_blas_use_count(void) {
    return addresses->count;
}

bool rl_blas_use_is_recent(const RlStructureObject *structure) {
    const Address *address = rl_hash_map_get(addresses, key_of_structure(structure));
    return address && address->recent;
}

static void move_addresses(const RlBuilds *builds, RlHashMap *to) {
    RL_EACH (build, builds) {
        uint64_t key = key_of_structure((*build)->structure);
        Address *address = rl_hash_map_remove(addresses, key);
        if (!address)
            continue;
        address->recent = false;
        if (rl_hash_map_add(to, key, address))
            continue;
        extend(&unseen, address->use);
        free(address);
    }
}

void rl_blas_use_keep_only(const RlBuilds *live, const RlBuilds *dead) {
    RlHashMap *kept = addresses == tables ? tables + 1 : tables;
    move_addresses(live, kept);
    move_addresses(dead, kept);
    rl_hash_map_clear(addresses, free);
    addresses = kept;
}
