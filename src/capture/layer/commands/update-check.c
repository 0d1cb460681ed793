#include "capture/layer/commands/update-check.h"

#include <string.h>

/* DXR lets a last update drop these, so whether that is a fault is left to the reader. */
enum {
    UPDATE_FLAGS = VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_UPDATE_BIT_KHR |
                   VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_OPACITY_MICROMAP_UPDATE_EXT,
};

static const RlUpdateCheck no_fault = {.known = true};

static RlUpdateCheck fault(RlUpdateFault kind, uint32_t geometry, uint32_t before, uint32_t after) {
    return (RlUpdateCheck){
        .known = true, .fault = kind, .geometry = geometry, .before = before, .after = after};
}

static RlUpdateCheck compare_geometries(const RlInputGeometry *old, const RlInputGeometry *new,
                                        uint32_t index) {
    if (old->type != new->type)
        return fault(RL_UPDATE_GEOMETRY_TYPE, index, 0, 0);
    if (old->primitive_count != new->primitive_count)
        return fault(RL_UPDATE_PRIMITIVE_COUNT, index, old->primitive_count, new->primitive_count);
    if (old->flags != new->flags)
        return fault(RL_UPDATE_GEOMETRY_FLAGS, index, old->flags, new->flags);
    if (old->format != new->format)
        return fault(RL_UPDATE_VERTEX_FORMAT, index, 0, 0);
    if (old->index_bytes != new->index_bytes)
        return fault(RL_UPDATE_INDEX_TYPE, index, old->index_bytes, new->index_bytes);
    if (old->max_vertex != new->max_vertex)
        return fault(RL_UPDATE_MAX_VERTEX, index, old->max_vertex, new->max_vertex);
    if (!old->transform.size != !new->transform.size)
        return fault(RL_UPDATE_TRANSFORM, index, old->transform.size > 0, new->transform.size > 0);
    return no_fault;
}

RlUpdateCheck rl_check_update_inputs(const RlInputs *source, const RlInputs *update) {
    /* Nothing is known of one that was deserialized, not even its level. */
    if (!source || !update || !source->level)
        return no_fault;
    if (!(source->flags & RL_BUILD_ALLOW_UPDATE))
        return fault(RL_UPDATE_NOT_ALLOWED, 0, source->flags, update->flags);
    uint32_t dropped = update->flags & UPDATE_FLAGS ? 0 : UPDATE_FLAGS;
    if ((source->flags & ~dropped) != update->flags)
        return fault(RL_UPDATE_BUILD_FLAGS, 0, source->flags, update->flags);
    if (source->unknown || update->unknown)
        return no_fault;
    if (source->geometry_count != update->geometry_count)
        return fault(RL_UPDATE_GEOMETRY_COUNT, 0, source->geometry_count, update->geometry_count);
    RlUpdateCheck check = no_fault;
    for (uint32_t i = 0; i < update->geometry_count && !check.fault; i++)
        check = compare_geometries(&source->geometries[i], &update->geometries[i], i);
    return check;
}

/* An index, or for an instance whether it is active. */
static uint32_t value_at(const uint8_t *block, const RlInputGeometry *geometry, size_t position) {
    uint32_t index = 0;
    if (geometry->index_bytes) {
        memcpy(&index, block + geometry->indices.offset + position * geometry->index_bytes,
               geometry->index_bytes);
        return index;
    }
    VkAccelerationStructureInstanceKHR instance;
    memcpy(&instance, block + geometry->data.offset + position * sizeof instance, sizeof instance);
    return instance.accelerationStructureReference != 0;
}

static size_t count_values(const RlInputGeometry *geometry) {
    if (geometry->type == VK_GEOMETRY_TYPE_INSTANCES_KHR)
        return geometry->data.size / sizeof(VkAccelerationStructureInstanceKHR);
    return geometry->index_bytes ? geometry->indices.size / geometry->index_bytes : 0;
}

RlUpdateCheck rl_check_update_contents(RlBuildContents full, RlBuildContents update) {
    const uint8_t *then = rl_contents_read(full), *now = rl_contents_read(update);
    uint32_t geometries =
        then && now ? RL_MIN(full.inputs->geometry_count, update.inputs->geometry_count) : 0;
    for (uint32_t g = 0; g < geometries; g++) {
        const RlInputGeometry *old = &full.inputs->geometries[g];
        const RlInputGeometry *new = &update.inputs->geometries[g];
        size_t count = RL_MIN(count_values(old), count_values(new));
        for (size_t i = 0; i < count; i++) {
            uint32_t before = value_at(then, old, i), after = value_at(now, new, i);
            if (before == after)
                continue;
            RlUpdateCheck check =
                fault(new->index_bytes ? RL_UPDATE_INDICES : RL_UPDATE_ACTIVE, g, before, after);
            check.primitive = (uint32_t)(new->index_bytes ? i / 3 : i);
            return check;
        }
    }
    return no_fault;
}
