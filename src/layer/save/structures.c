/* Chooses the builds that a capture holds, and writes them. */
#include "layer/commands/update-check.h"
#include "layer/save/geometry.h"
#include "layer/save/lifetime.h"
#include "layer/save/save.h"

#include <string.h>

typedef VkAccelerationStructureInstanceKHR Instance;

typedef struct {
    const char *reason;
    size_t count;
} Unknown;

typedef struct {
    RlWriter *writer;
    RlSnapshot *snapshot;
    RL_ARRAY(RlSavedBuild *) by_address; /* The BLASes: by device, address and age. */
    RL_ARRAY(Unknown) unknown;
    size_t cut_short;
} Saver;

static const char no_memory[] = "there was no memory to read them";

static int compare_place(const RlSavedBuild *saved, uint32_t device, VkDeviceAddress address,
                         uint64_t sequence) {
    if (saved->build->structure->device_id != device)
        return RL_COMPARE(saved->build->structure->device_id, device);
    return saved->address != address ? RL_COMPARE(saved->address, address)
                                     : RL_COMPARE(saved->build->info.sequence, sequence);
}

static int compare_addresses(const void *a, const void *b) {
    const RlSavedBuild *other = *(RlSavedBuild *const *)b;
    return compare_place(*(RlSavedBuild *const *)a, other->build->structure->device_id,
                         other->address, other->build->info.sequence);
}

static RlSavedBuild *blas_at(const Saver *saver, size_t position, uint32_t device,
                             VkDeviceAddress address) {
    RlSavedBuild *blas =
        position < saver->by_address.count ? saver->by_address.items[position] : NULL;
    return blas && blas->address == address && blas->build->structure->device_id == device ? blas
                                                                                           : NULL;
}

/* What was at the address when the TLAS was built. Failing that, what came there in its lifetime,
 * since that is what its rays then met. Failing that, what had been there last. */
static RlSavedBuild *find_blas(const Saver *saver, const RlSavedBuild *tlas,
                               VkDeviceAddress address) {
    uint32_t device = tlas->build->structure->device_id;
    uint64_t built = tlas->build->info.sequence;
    size_t low = 0, high = address ? saver->by_address.count : 0;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_place(saver->by_address.items[middle], device, address, built) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    RlSavedBuild *older = blas_at(saver, low - 1, device, address);
    if (older && rl_exists_at(older, built))
        return older;
    RlSavedBuild *younger = address ? blas_at(saver, low, device, address) : NULL;
    RlSavedBuild *dead = older && older->fate.end != RL_END_REPLACED ? older : NULL;
    if (!younger || !rl_exists_at(tlas, younger->build->info.sequence))
        return dead;
    const RlTraces *traces = &saver->snapshot->traces;
    bool too_late = traces->count &&
                    younger->build->first.sequence > traces->items[traces->count - 1]->sequence;
    return dead && too_late ? dead : younger;
}

static bool ended_before(const RlSavedBuild *blas, const RlSavedBuild *tlas) {
    return blas->fate.ended && blas->fate.ended <= tlas->build->info.sequence;
}

static const RlSavedBuild *find_sequence(const RlSnapshot *snapshot, uint64_t sequence) {
    size_t low = 0, high = snapshot->builds.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        uint64_t found = snapshot->builds.items[middle].build->info.sequence;
        if (found == sequence)
            return &snapshot->builds.items[middle];
        if (found < sequence)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

static uint32_t count_instances(const RlBuild *build) {
    const RlInputs *inputs = build->contents.inputs;
    return rl_contents_read(build->contents) && inputs->geometry_count
               ? inputs->geometries[0].primitive_count
               : 0;
}

/* A null instance if it is past the end of the program's buffer. */
static Instance instance_at(const RlBuild *build, uint32_t index) {
    RlPart part = build->contents.inputs->geometries[0].data;
    Instance instance = {0};
    if ((index + UINT64_C(1)) * sizeof instance <= part.size)
        memcpy(&instance,
               rl_block_bytes(build->contents.block) + part.offset + index * sizeof instance,
               sizeof instance);
    return instance;
}

/* Leaves out what only led up to the frame, unless it was used: the old contents of a structure
 * that the frame builds again, the originals of compacted copies, and what had ended before. */
static void choose_builds(Saver *saver) {
    RlSnapshot *snapshot = saver->snapshot;
    size_t next_trace = 0;
    RL_EACH (saved, &snapshot->builds) {
        while (next_trace < snapshot->traces.count &&
               snapshot->traces.items[next_trace]->sequence < saved->build->info.sequence)
            next_trace++;
        bool traceable = saved->is_top && next_trace < snapshot->traces.count &&
                         rl_exists_at(saved, snapshot->traces.items[next_trace]->sequence);
        bool built_over =
            saved->fate.end == RL_END_REPLACED || saved->fate.end == RL_END_OVERWRITTEN;
        bool superseded = saved->was_dead || (saved->fate.compacted && saved->fate.ended) ||
                          (built_over && !saved->in_frame);
        saved->wanted |= traceable || !superseded;
        uint32_t instances = saved->is_top && saved->wanted ? count_instances(saved->build) : 0;
        for (uint32_t i = 0; i < instances; i++) {
            RlSavedBuild *blas = find_blas(
                saver, saved, instance_at(saved->build, i).accelerationStructureReference);
            if (!blas)
                continue;
            blas->wanted = true;
            blas->in_tlas |= !ended_before(blas, saved);
        }
    }
}

static void mark_unknown(Saver *saver, RlBuildInfo *info, const char *reason) {
    info->unknown_contents = true;
    RL_EACH (known, &saver->unknown) {
        if (!strcmp(known->reason, reason)) {
            known->count++;
            return;
        }
    }
    (void)rl_array_add(&saver->unknown, (Unknown){reason, 1});
}

static RlBuildInfo describe_build(Saver *saver, const RlSavedBuild *saved) {
    const RlBuild *build = saved->build;
    const RlInputs *inputs = build->contents.inputs;
    const RlReadings *readings = (const RlReadings *)rl_contents_read(build->contents);
    const RlSavedBuild *predecessor = find_sequence(saver->snapshot, build->predecessor);
    const RlSavedBuild *original = find_sequence(saver->snapshot, build->copy_of);
    uint64_t frame = saved->was_dead ? saved->fate.frame : saver->snapshot->recording->frame;
    uint64_t first = build->structure->first_frame;

    RlBuildInfo info = build->info;
    info.address = saved->address;
    info.in_frame = saved->in_frame;
    info.frames = frame > first ? (uint32_t)RL_MIN(frame - first + 1, UINT32_MAX) : 1;
    info.compacted_size = rl_build_compacted_size(build);
    if (info.compacted && info.compacted_size)
        info.size = RL_MIN(info.size, info.compacted_size);
    /* A copy has the time of its build only where that would otherwise be in no list. */
    if (readings && !(original && original->wanted))
        info.gpu_time_ns = rl_elapsed_ns(readings, inputs->clock);
    if (predecessor && predecessor->index != RL_NONE && predecessor->is_top == saved->is_top) {
        info.has_predecessor = true;
        info.predecessor = predecessor->index;
    }
    if (saved->was_dead)
        info.unknown_contents = true;
    else if (!readings)
        mark_unknown(saver, &info,
                     inputs && inputs->unknown ? inputs->unknown
                                               : "their inputs never came back from the GPU");
    return info;
}

static RlUpdateCheck check_updates(const RlBuild *build) {
    return build->update_check.known && !build->update_check.fault
               ? rl_check_update_contents(build->origin, build->contents)
               : build->update_check;
}

static uint32_t save_blas(Saver *saver, const RlSavedBuild *saved) {
    const RlLifetime lifetime = rl_describe_lifetime(saver->snapshot, saved);
    const RlUpdateCheck update_check = check_updates(saved->build);
    RlBlasDesc desc = {saved->name ? saved->name->chars : NULL, describe_build(saver, saved),
                       .lifetime = &lifetime, .update_check = &update_check};
    RlScratch scratch = {0};
    uint32_t count =
        desc.build.unknown_contents ? 0 : saved->build->contents.inputs->geometry_count;
    RlGeometryDesc *geometries = rl_scratch_keep(&scratch, rl_allocate(count, sizeof *geometries));
    bool read = geometries != NULL, cut_short = false, mixed = false;
    for (uint32_t i = 0; read && i < count; i++) {
        read = rl_describe_geometry(saved->build, i, &geometries[i], &scratch, &cut_short);
        mixed |= geometries[i].kind != geometries[0].kind;
    }
    if (read && !mixed) {
        desc.geometries = geometries;
        desc.geometry_count = count;
        saver->cut_short += cut_short;
    } else {
        mark_unknown(saver, &desc.build, read ? "they mix triangles and boxes" : no_memory);
    }
    uint32_t index = rl_writer_add_blas(saver->writer, &desc);
    rl_scratch_free(&scratch);
    return index;
}

static uint32_t save_tlas(Saver *saver, const RlSavedBuild *saved) {
    const RlLifetime lifetime = rl_describe_lifetime(saver->snapshot, saved);
    const RlUpdateCheck update_check = check_updates(saved->build);
    RlTlasDesc desc = {saved->name ? saved->name->chars : NULL, describe_build(saver, saved),
                       .lifetime = &lifetime, .update_check = &update_check};
    uint32_t count = desc.build.unknown_contents ? 0 : count_instances(saved->build);
    RlInstanceDesc *instances = rl_allocate(count, sizeof *instances);
    if (!instances)
        mark_unknown(saver, &desc.build, no_memory);
    for (uint32_t i = 0; instances && i < count; i++) {
        Instance given = instance_at(saved->build, i);
        const RlSavedBuild *blas = find_blas(saver, saved, given.accelerationStructureReference);
        instances[desc.instance_count++] = (RlInstanceDesc){
            .blas = blas && !ended_before(blas, saved) ? blas->index : RL_NONE,
            .blas_address = given.accelerationStructureReference,
            .custom_index = given.instanceCustomIndex,
            .hit_group = given.instanceShaderBindingTableRecordOffset,
            .mask = given.mask,
            .flags = given.flags,
        };
        memcpy(instances[i].transform, &given.transform, sizeof given.transform);
    }
    desc.instances = instances;
    uint32_t index = rl_writer_add_tlas(saver->writer, &desc);
    free(instances);
    return index;
}

void rl_save_structures(RlWriter *writer, RlSnapshot *snapshot) {
    Saver saver = {writer, snapshot};
    RL_EACH (saved, &snapshot->builds)
        if (!saved->is_top && saved->address)
            (void)rl_array_add(&saver.by_address, saved);
    rl_array_sort(&saver.by_address, compare_addresses);
    choose_builds(&saver);
    rl_lifetimes_prepare(snapshot);
    RL_EACH (saved, &snapshot->builds)
        if (saved->wanted && !saved->is_top && !rl_writer_failed(writer))
            saved->index = save_blas(&saver, saved);
    RL_EACH (saved, &snapshot->builds)
        if (saved->wanted && saved->is_top && !rl_writer_failed(writer))
            saved->index = save_tlas(&saver, saved);

    RL_EACH (unknown, &saver.unknown)
        rl_save_warning(writer, "Some structures (%zu) have unknown contents because %s.",
                        unknown->count, unknown->reason);
    if (saver.cut_short)
        rl_save_warning(writer,
                        "Some BLASes (%zu) have indices above their maxVertex, or inputs past the "
                        "end of their buffer. Those primitives are stored as inactive.",
                        saver.cut_short);
    rl_array_free(&saver.unknown);
    rl_array_free(&saver.by_address);
}
