#include "layer/objects/structures.h"

#include "layer/objects/buffers.h"
#include "layer/queue/history.h"
#include "layer/queue/order.h"
#include "layer/queue/trigger.h"

/* What only this file needs to know. */
typedef struct {
    RlStructureObject shared;
    atomic_bool may_ask_address;
} Structure;

RlStructureObject *rl_structure_ref(RlStructureObject *structure) {
    if (structure)
        rl_share(&structure->shares);
    return structure;
}

void rl_structure_unref(RlStructureObject *structure) {
    if (!structure || !rl_unshare(&structure->shares))
        return;
    rl_text_unref(structure->name);
    free(structure);
}

RlBuild *rl_build_ref(RlBuild *build) {
    if (build)
        rl_share(&build->shares);
    return build;
}

void rl_build_unref(RlBuild *build) {
    if (!build || !rl_unshare(&build->shares))
        return;
    rl_structure_unref(build->structure);
    rl_inputs_unref(build->contents.inputs);
    rl_block_unref(build->contents.block);
    rl_inputs_unref(build->origin.inputs);
    rl_block_unref(build->origin.block);
    free(build);
}

uint64_t rl_build_compacted_size(const RlBuild *build) {
    RlContents full = build->info.is_update ? build->origin : build->contents;
    bool asked = full.inputs && full.inputs->has_compacted_size;
    const RlReadings *readings = asked ? rl_block_read_start(full.block, sizeof *readings) : NULL;
    return readings ? readings->compacted_size : 0;
}

RlStructureObject *rl_structure_find(RlDevice *device, VkAccelerationStructureKHR handle) {
    return rl_structure_ref(rl_table_get(&device->structures, RL_KEY(handle)));
}

void rl_structure_set_name(RlDevice *device, uint64_t handle, const char *name) {
    RlStructureObject *structure = rl_table_get(&device->structures, handle);
    if (!structure)
        return;
    rl_layer_lock();
    rl_text_unref(structure->name);
    structure->name = rl_text_new(name);
    rl_layer_unlock();
}

static VKAPI_ATTR VkDeviceAddress VKAPI_CALL
get_address(VkDevice handle, const VkAccelerationStructureDeviceAddressInfoKHR *info) {
    RlDevice *device = rl_device_of(handle);
    VkDeviceAddress address = device->vk.GetAccelerationStructureDeviceAddressKHR(handle, info);
    Structure *structure = rl_table_get(&device->structures, RL_KEY(info->accelerationStructure));
    if (structure) {
        structure->may_ask_address = false;
        rl_layer_lock();
        structure->shared.address = address;
        rl_layer_unlock();
    }
    return address;
}

void rl_structure_learn_address(RlDevice *device, VkAccelerationStructureKHR handle) {
    const Structure *structure = rl_table_get(&device->structures, RL_KEY(handle));
    const VkAccelerationStructureDeviceAddressInfoKHR info = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, NULL, handle};
    if (structure && structure->may_ask_address)
        get_address(device->handle, &info);
}

static VKAPI_ATTR VkResult VKAPI_CALL
create_structure(VkDevice handle, const VkAccelerationStructureCreateInfoKHR *info,
                 const VkAllocationCallbacks *allocator, VkAccelerationStructureKHR *created) {
    RlDevice *device = rl_device_of(handle);
    VkResult result = device->vk.CreateAccelerationStructureKHR(handle, info, allocator, created);
    Structure *structure = result == VK_SUCCESS ? rl_new(Structure) : NULL;
    if (!structure)
        return result;
    structure->shared.device = device;
    structure->shared.device_id = device->id;
    structure->shared.type = info->type;
    structure->shared.size = info->size;
    structure->shared.first_frame = rl_trigger_frame();
    structure->may_ask_address = rl_buffer_has_address(device, info->buffer);
    if (!rl_table_add(&device->structures, RL_KEY(*created), structure))
        free(structure);
    return result;
}

static void retire_structure(void *structure) {
    rl_history_destroy(structure);
    rl_structure_unref(structure);
}

static VKAPI_ATTR void VKAPI_CALL destroy_structure(VkDevice handle,
                                                    VkAccelerationStructureKHR destroyed,
                                                    const VkAllocationCallbacks *allocator) {
    RlDevice *device = rl_device_of(handle);
    rl_layer_lock();
    RlStructureObject *structure = rl_table_remove(&device->structures, RL_KEY(destroyed));
    if (structure) {
        rl_order_advance(); /* Whatever used it has run, so that comes first. */
        retire_structure(structure);
    }
    rl_layer_unlock();
    device->vk.DestroyAccelerationStructureKHR(handle, destroyed, allocator);
}

void rl_structures_close(RlDevice *device) {
    rl_table_clear(&device->structures, retire_structure);
}

/* Few drivers build on the host, and we do not read what they are given there. */
static void fill_on_host(RlDevice *device, VkAccelerationStructureKHR target, RlLevel level) {
    RlOp op = {.kind = RL_OP_BUILD,
               .target = rl_structure_find(device, target),
               .inputs = rl_inputs_unknown(level, "they were built or copied on the host")};
    rl_layer_lock();
    rl_history_apply(&op, 0);
    rl_layer_unlock();
    rl_op_clear(&op);
}

static VKAPI_ATTR VkResult VKAPI_CALL
build_on_host(VkDevice handle, VkDeferredOperationKHR deferred, uint32_t count,
              const VkAccelerationStructureBuildGeometryInfoKHR *infos,
              const VkAccelerationStructureBuildRangeInfoKHR *const *ranges) {
    RlDevice *device = rl_device_of(handle);
    for (uint32_t i = 0; i < count; i++)
        fill_on_host(device, infos[i].dstAccelerationStructure, rl_level_of(infos[i].type));
    return device->vk.BuildAccelerationStructuresKHR(handle, deferred, count, infos, ranges);
}

static VKAPI_ATTR VkResult VKAPI_CALL copy_on_host(VkDevice handle, VkDeferredOperationKHR deferred,
                                                   const VkCopyAccelerationStructureInfoKHR *info) {
    RlDevice *device = rl_device_of(handle);
    fill_on_host(device, info->dst, RL_LEVEL_UNKNOWN);
    return device->vk.CopyAccelerationStructureKHR(handle, deferred, info);
}

static VKAPI_ATTR VkResult VKAPI_CALL
deserialize_on_host(VkDevice handle, VkDeferredOperationKHR deferred,
                    const VkCopyMemoryToAccelerationStructureInfoKHR *info) {
    RlDevice *device = rl_device_of(handle);
    fill_on_host(device, info->dst, RL_LEVEL_UNKNOWN);
    return device->vk.CopyMemoryToAccelerationStructureKHR(handle, deferred, info);
}

const RlHook rl_structure_hooks[] = {
    RL_HOOK(CreateAccelerationStructure, create_structure),
    RL_HOOK(DestroyAccelerationStructure, destroy_structure),
    RL_HOOK(GetAccelerationStructureDeviceAddress, get_address),
    RL_HOOK(BuildAccelerationStructures, build_on_host),
    RL_HOOK(CopyAccelerationStructure, copy_on_host),
    RL_HOOK(CopyMemoryToAccelerationStructure, deserialize_on_host),
    {0},
};
