/* Commands that take device addresses, for those at the start of a buffer. */
#include "capture/layer/mock/private.h"
#include "capture/layer/newer.h"

static GHashTable *buffers; /* By address. */
G_LOCK_DEFINE_STATIC(buffers);

static VkDeviceAddress get_address(VkDevice device, const VkBufferDeviceAddressInfo *info) {
    VkDeviceAddress address = NEXT(GetBufferDeviceAddress)(device, info);
    G_LOCK(buffers);
    if (!buffers)
        buffers = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(buffers, GSIZE_TO_POINTER(address), info->buffer);
    G_UNLOCK(buffers);
    return address;
}

static VkBuffer buffer_at(VkDeviceAddress address) {
    G_LOCK(buffers);
    VkBuffer buffer = g_hash_table_lookup(buffers, GSIZE_TO_POINTER(address));
    G_UNLOCK(buffers);
    g_assert_nonnull(buffer);
    return buffer;
}

static VkResult create_structure(VkDevice device, const RlStructureInfo2 *given,
                                 const VkAllocationCallbacks *allocator,
                                 VkAccelerationStructureKHR *structure) {
    const VkAccelerationStructureCreateInfoKHR info = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
        .buffer = buffer_at(given->address), .size = given->size, .type = given->type};
    return NEXT(CreateAccelerationStructureKHR)(device, &info, allocator, structure);
}

static void dispatch_indirect(VkCommandBuffer commands, const RlDispatchIndirectInfo2 *info) {
    NEXT(CmdDispatchIndirect)(commands, buffer_at(info->address), 0);
}

/* The commands are always one dispatch. */
static void execute_generated(VkCommandBuffer commands, VkBool32 preprocessed,
                              const RlGeneratedCommandsInfo *info) {
    NEXT(CmdDispatchIndirect)(commands, buffer_at(info->indirectAddress), 0);
}

const MockHook mock_address_hooks[] = {
    {"vkGetBufferDeviceAddress", get_address},
    {MOCK_UNSEEN_ADDRESS, get_address},
    {"vkCreateAccelerationStructure2KHR", create_structure},
    {"vkCmdDispatchIndirect2KHR", dispatch_indirect},
    {"vkCmdExecuteGeneratedCommandsEXT", execute_generated},
    {0},
};
