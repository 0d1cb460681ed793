#include "layer/spirv/early-tests.h"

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

/* Whether it changes coverage or depth, can read the depth attachment, or has a side effect. */
static bool needs_late_tests(const RlModule *module, RlInstruction at) {
    uint32_t opcode = rl_opcode(at);
    switch (opcode) {
    case SpvOpExecutionMode:
        /* The other modes are about depth, stencil, coverage and the order of fragments. */
        return rl_operand(at, 1) == module->entry_function &&
               rl_operand(at, 2) != SpvExecutionModeOriginUpperLeft;
    case SpvOpDecorate:
        return rl_operand(at, 2) == SpvDecorationInputAttachmentIndex ||
               sets_coverage_or_depth(rl_operand(at, 2), rl_operand(at, 3));
    case SpvOpMemberDecorate:
        return sets_coverage_or_depth(rl_operand(at, 3), rl_operand(at, 4));
    case SpvOpTypeImage:
        return rl_operand(at, 3) == SpvDimSubpassData;
    case SpvOpStore:
    case SpvOpCopyMemory:
    case SpvOpCopyMemorySized:
        return !is_private_memory(module, rl_operand(at, 1));
    case SpvOpKill:
    case SpvOpTerminateInvocation:
    case SpvOpDemoteToHelperInvocation:
    case SpvOpImageWrite:
    case SpvOpAtomicFAddEXT:
    case SpvOpAtomicFMinEXT:
    case SpvOpAtomicFMaxEXT:
        return true;
    default:
        return opcode >= SpvOpAtomicStore && opcode <= SpvOpAtomicXor;
    }
}

bool rl_can_add_early_tests(const RlModule *module) {
    RL_EACH_INSTRUCTION (at, module, module->after_capabilities, module->word_count) {
        if (needs_late_tests(module, at))
            return false;
    }
    return !rl_module_has_extension(module, "SPV_EXT_shader_tile_image");
}
