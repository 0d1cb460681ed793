#define SPV_ENABLE_UTILITY_CODE
#include "capture/layer/spirv/module.h"

#include <stdlib.h>

/* The header only defines it inline. */
extern void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType);

static const char damaged[] = "it is not valid SPIR-V";

const RlIdInfo *rl_module_id(const RlModule *module, uint32_t id) {
    return &module->ids[id < module->bound ? id : 0];
}

RlInstruction rl_module_definition(const RlModule *module, uint32_t id) {
    static const uint32_t nop = 1U << SpvWordCountShift | SpvOpNop;
    uint32_t position = rl_module_id(module, id)->position;
    return position ? module->words + position : &nop;
}

RlInstruction rl_module_value_type(const RlModule *module, uint32_t id) {
    RlInstruction type = rl_module_definition(module, rl_module_id(module, id)->type);
    return rl_opcode(type) == SpvOpTypePointer ? rl_module_definition(module, rl_operand(type, 3))
                                               : type;
}

/* Returns the operand after a string that starts at `first` and equals `text`, or else 0. */
static uint32_t match_string(RlInstruction instruction, uint32_t first, const char *text) {
    for (uint32_t i = 0; first + i / 4 < rl_length(instruction); i++) {
        if ((uint8_t)(instruction[first + i / 4] >> i % 4 * 8) != (uint8_t)text[i])
            return 0;
        if (!text[i])
            return first + i / 4 + 1;
    }
    return 0;
}

bool rl_is_extension(RlInstruction instruction, const char *name) {
    return rl_opcode(instruction) == SpvOpExtension && match_string(instruction, 1, name);
}

bool rl_has_known_result(RlInstruction instruction) {
    bool has_result, has_type;
    SpvHasResultAndType((SpvOp)rl_opcode(instruction), &has_result, &has_type);
    return has_result;
}

bool rl_module_has_capability(const RlModule *module, uint32_t capability) {
    RL_EACH_INSTRUCTION (at, module, RL_SPIRV_HEADER_WORDS, module->after_capabilities)
        if (rl_operand(at, 1) == capability)
            return true;
    return false;
}

bool rl_module_has_extension(const RlModule *module, const char *name) {
    RL_EACH_INSTRUCTION (at, module, module->after_capabilities, module->annotations)
        if (rl_is_extension(at, name))
            return true;
    return false;
}

static bool precedes_annotations(uint32_t opcode) {
    switch (opcode) {
    case SpvOpCapability:
    case SpvOpExtension:
    case SpvOpExtInstImport:
    case SpvOpMemoryModel:
    case SpvOpEntryPoint:
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
    case SpvOpString:
    case SpvOpSourceExtension:
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpModuleProcessed:
        return true;
    default:
        return false;
    }
}

static void note_decoration(RlModule *module, RlInstruction at) {
    uint32_t target = rl_operand(at, 1), value = rl_operand(at, 3) + 1;
    if (target == 0 || target >= module->bound)
        return;
    RlIdInfo *info = &module->ids[target];
    uint32_t decoration = rl_operand(at, 2);
    if (decoration == SpvDecorationDescriptorSet)
        info->set = value;
    else if (decoration == SpvDecorationBinding)
        info->binding = value;
    else if (decoration == SpvDecorationBuiltIn)
        info->built_in = value;
    else if (decoration == SpvDecorationSpecId)
        info->spec_id = value;
}

/* An opcode that is newer than our headers defines nothing that we can see. */
static bool note_definition(RlModule *module, uint32_t position) {
    RlInstruction at = module->words + position;
    bool has_result, has_type;
    SpvHasResultAndType((SpvOp)rl_opcode(at), &has_result, &has_type);
    if (!has_result)
        return true;
    uint32_t id = rl_operand(at, has_type ? 2 : 1);
    if (id == 0 || id >= module->bound || module->ids[id].position)
        return false;
    module->ids[id].position = position;
    module->ids[id].type = has_type ? at[1] : 0;
    return true;
}

static void note_section(RlModule *module, uint32_t position) {
    uint32_t opcode = rl_opcode(module->words + position);
    if (!module->after_capabilities && opcode != SpvOpCapability)
        module->after_capabilities = position;
    if (!module->annotations && !precedes_annotations(opcode))
        module->annotations = position;
    if (!module->functions && opcode == SpvOpFunction)
        module->functions = position;
}

static bool index_instructions(RlModule *module, const char *entry_point) {
    bool in_function = false;
    for (uint32_t position = RL_SPIRV_HEADER_WORDS; position < module->word_count;) {
        RlInstruction at = module->words + position;
        uint32_t opcode = rl_opcode(at);
        if (rl_length(at) == 0 || rl_length(at) > module->word_count - position ||
            !note_definition(module, position))
            return false;
        note_section(module, position);
        if (opcode == SpvOpFunction || opcode == SpvOpFunctionEnd) {
            if (in_function == (opcode == SpvOpFunction))
                return false;
            in_function = !in_function;
        } else if (opcode == SpvOpDecorate) {
            note_decoration(module, at);
        } else if (opcode == SpvOpMemoryModel && !module->annotations && rl_length(at) == 3) {
            module->memory_model = at;
        } else if (opcode == SpvOpEntryPoint && !module->annotations && !module->entry_point &&
                   rl_operand(at, 1) == (uint32_t)module->model) {
            module->interface = match_string(at, 3, entry_point);
            module->entry_point = module->interface ? at : NULL;
        }
        position += rl_length(at);
    }
    return !in_function && module->functions && module->memory_model;
}

static bool mark_function(RlModule *module, uint32_t id) {
    if (rl_opcode(rl_module_definition(module, id)) != SpvOpFunction)
        return false;
    module->ids[id].reachable = true;
    return true;
}

static bool find_reachable(RlModule *module) {
    uint32_t last = module->entry_function = module->entry_point[2];
    if (!mark_function(module, last))
        return false;
    for (uint32_t id = last; id; id = module->ids[id].next_function) {
        for (RlInstruction at = rl_module_definition(module, id); rl_opcode(at) != SpvOpFunctionEnd;
             at += rl_length(at)) {
            module->has_queries |= rl_opcode(at) == SpvOpRayQueryInitializeKHR;
            uint32_t callee = rl_operand(at, 3);
            if (rl_opcode(at) != SpvOpFunctionCall || rl_module_id(module, callee)->reachable)
                continue;
            if (!mark_function(module, callee))
                return false;
            last = module->ids[last].next_function = callee;
        }
    }
    return true;
}

const char *rl_module_read(RlModule *module, const uint32_t *words, size_t word_count,
                           const char *entry_point, SpvExecutionModel model) {
    *module = (RlModule){.words = words, .model = model};
    if (word_count < RL_SPIRV_HEADER_WORDS || words[0] != SpvMagicNumber || words[3] == 0)
        return damaged;
    if (word_count > INT32_MAX || words[3] > RL_SPIRV_MAX_BOUND)
        return "it is too large";
    module->word_count = (uint32_t)word_count;
    module->version = words[1];
    module->bound = words[3];
    module->ids = calloc(module->bound, sizeof *module->ids);
    if (!module->ids)
        return "there was not enough memory";
    if (!index_instructions(module, entry_point))
        return damaged;
    if (!module->entry_point)
        return "it has no entry point of that name for its stage";
    return find_reachable(module) ? NULL : damaged;
}

void rl_module_clear(RlModule *module) {
    free(module->ids);
    module->ids = NULL;
}

static void read_size_constants(const RlModule *module, RlInstruction list, uint32_t size[3],
                                uint32_t spec_ids[3]) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        uint32_t id = rl_operand(list, 3 + axis);
        RlInstruction constant = rl_module_definition(module, id);
        bool plain =
            rl_opcode(constant) == SpvOpConstant || rl_opcode(constant) == SpvOpSpecConstant;
        size[axis] = plain ? rl_operand(constant, 3) : 0;
        spec_ids[axis] = rl_module_id(module, id)->spec_id - 1;
    }
}

/* A constant that is decorated as the workgroup size comes later, and overrides the mode. */
void rl_module_local_size(const RlModule *module, uint32_t size[3], uint32_t spec_ids[3]) {
    RL_EACH_INSTRUCTION (at, module, module->after_capabilities, module->functions) {
        uint32_t opcode = rl_opcode(at);
        bool ours = rl_operand(at, 1) == module->entry_function;
        if (opcode == SpvOpExecutionMode && ours &&
            rl_operand(at, 2) == SpvExecutionModeLocalSize) {
            for (uint32_t axis = 0; axis < 3; axis++)
                size[axis] = rl_operand(at, 3 + axis);
        } else if ((opcode == SpvOpExecutionModeId && ours &&
                    rl_operand(at, 2) == SpvExecutionModeLocalSizeId) ||
                   ((opcode == SpvOpConstantComposite || opcode == SpvOpSpecConstantComposite) &&
                    rl_module_id(module, rl_operand(at, 2))->built_in ==
                        SpvBuiltInWorkgroupSize + 1)) {
            read_size_constants(module, at, size, spec_ids);
        }
    }
}
