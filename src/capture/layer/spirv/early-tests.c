#include "capture/layer/spirv/early-tests.h"

#include <spirv/unified1/GLSL.std.450.h>

static bool is_private_memory(const RlModule *module, uint32_t pointer) {
    RlInstruction type = rl_module_definition(module, rl_module_id(module, pointer)->type);
    uint32_t storage = rl_operand(type, 2);
    return rl_opcode(type) == SpvOpTypePointer &&
           (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ||
            storage == SpvStorageClassOutput);
}

static bool sets_coverage_or_depth(uint32_t decoration, uint32_t built_in) {
    return decoration == SpvDecorationBuiltIn &&
           (built_in == SpvBuiltInSampleMask || built_in == SpvBuiltInFragDepth ||
            built_in == SpvBuiltInFragStencilRefEXT);
}

/* Most of a fragment shader's modes are about depth, stencil, coverage or the order of fragments.
 */
static bool is_harmless_mode(uint32_t mode) {
    enum { MAXIMALLY_RECONVERGES = 6023 }; /* Newer than the oldest headers that we build with. */
    return mode == SpvExecutionModeOriginUpperLeft || mode == MAXIMALLY_RECONVERGES ||
           mode == SpvExecutionModeSubgroupUniformControlFlowKHR ||
           (mode >= SpvExecutionModeDenormPreserve && mode <= SpvExecutionModeRoundingModeRTZ);
}

/* Whether it lets the shader change coverage or depth, or read the depth attachment. */
static bool declares_late_tests(const RlModule *module, RlInstruction at) {
    switch (rl_opcode(at)) {
    case SpvOpExecutionMode:
        return rl_operand(at, 1) == module->entry_function && !is_harmless_mode(rl_operand(at, 2));
    case SpvOpDecorate:
        return rl_operand(at, 2) == SpvDecorationInputAttachmentIndex ||
               sets_coverage_or_depth(rl_operand(at, 2), rl_operand(at, 3));
    case SpvOpMemberDecorate:
        return sets_coverage_or_depth(rl_operand(at, 3), rl_operand(at, 4));
    case SpvOpTypeImage:
        return rl_operand(at, 3) == SpvDimSubpassData;
    default:
        return false;
    }
}

/* Whether it writes shared memory or ends the fragment. An instruction with no result is there for
 * its effect, so only those that are known to be harmless pass; nor does one that we do not know.
 */
static bool has_side_effect(const RlModule *module, RlInstruction at) {
    enum { OP_QUERY_VERTEX_POSITIONS = 5340 }; /* Newer than the oldest headers. */
    uint32_t opcode = rl_opcode(at);
    switch (opcode) {
    case SpvOpStore:
    case SpvOpCopyMemory:
    case SpvOpCopyMemorySized:
        return !is_private_memory(module, rl_operand(at, 1));
    case SpvOpExtInst: /* These two store a second result through a pointer. */
        return (rl_operand(at, 4) == GLSLstd450Modf || rl_operand(at, 4) == GLSLstd450Frexp) &&
               !is_private_memory(module, rl_operand(at, 6));
    case SpvOpAtomicFAddEXT:
    case SpvOpAtomicFMinEXT:
    case SpvOpAtomicFMaxEXT:
        return true;
    case SpvOpNop:
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
    case SpvOpBranch:
    case SpvOpBranchConditional:
    case SpvOpSwitch:
    case SpvOpReturn:
    case SpvOpReturnValue:
    case SpvOpUnreachable:
    case SpvOpRayQueryInitializeKHR:
    case SpvOpRayQueryTerminateKHR:
    case SpvOpRayQueryGenerateIntersectionKHR:
    case SpvOpRayQueryConfirmIntersectionKHR:
    case OP_QUERY_VERTEX_POSITIONS:
        return false;
    default:
        return !rl_has_known_result(at) || (opcode >= SpvOpAtomicStore && opcode <= SpvOpAtomicXor);
    }
}

bool rl_can_add_early_tests(const RlModule *module) {
    RL_EACH_INSTRUCTION (at, module, module->after_capabilities, module->functions)
        if (declares_late_tests(module, at))
            return false;
    for (uint32_t id = module->entry_function; id; id = module->ids[id].next_function)
        for (RlInstruction at = rl_module_definition(module, id); rl_opcode(at) != SpvOpFunctionEnd;
             at += rl_length(at))
            if (has_side_effect(module, at))
                return false;
    return !rl_module_has_extension(module, "SPV_EXT_shader_tile_image");
}
