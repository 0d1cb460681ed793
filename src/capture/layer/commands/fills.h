/* The ops that fill a structure, whether a command buffer or the host runs them. */
#pragma once

#include "capture/layer/commands/op.h"

/* A build or an update. The caller adds its inputs. */
RlOp rl_op_build(RlDevice *device, const VkAccelerationStructureBuildGeometryInfoKHR *info);
RlOp rl_op_structure_copy(RlDevice *device, const VkCopyAccelerationStructureInfoKHR *info);
RlOp rl_op_deserialization(RlDevice *device, VkAccelerationStructureKHR target);
