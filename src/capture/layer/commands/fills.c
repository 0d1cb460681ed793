#include "capture/layer/commands/fills.h"

#include "capture/layer/unrecorded.h"

static RlOp new_op(RlDevice *device, RlOpKind kind, VkAccelerationStructureKHR target,
                   VkAccelerationStructureKHR source) {
    rl_structure_learn_address(device, target);
    rl_structure_learn_address(device, source);
    return (RlOp){.kind = kind,
                  .target = rl_structure_find(device, target),
                  .source = rl_structure_find(device, source)};
}

RlOp rl_op_build(RlDevice *device, const VkAccelerationStructureBuildGeometryInfoKHR *info) {
    rl_warn_of_build(info);
    bool update = info->mode == VK_BUILD_ACCELERATION_STRUCTURE_MODE_UPDATE_KHR;
    RlOp op = new_op(device, update ? RL_OP_UPDATE : RL_OP_BUILD, info->dstAccelerationStructure,
                     update ? info->srcAccelerationStructure : VK_NULL_HANDLE);
    bool again = op.target && atomic_exchange(&op.target->had_build, true);
    op.recurring = again || update;
    return op;
}

RlOp rl_op_structure_copy(RlDevice *device, const VkCopyAccelerationStructureInfoKHR *info) {
    bool compact = info->mode == VK_COPY_ACCELERATION_STRUCTURE_MODE_COMPACT_KHR;
    return new_op(device, compact ? RL_OP_COMPACT : RL_OP_CLONE, info->dst, info->src);
}

RlOp rl_op_deserialization(RlDevice *device, VkAccelerationStructureKHR target) {
    RlOp op = new_op(device, RL_OP_BUILD, target, VK_NULL_HANDLE);
    op.inputs = rl_inputs_unknown(RL_LEVEL_UNKNOWN, "they were deserialized");
    return op;
}
