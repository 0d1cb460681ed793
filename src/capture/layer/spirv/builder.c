#include "capture/layer/spirv/builder.h"

void rl_builder_init(RlBuilder *builder, const RlModule *module) {
    *builder = (RlBuilder){.module = module, .bound = module->bound};
    builder->code = &builder->functions;
    builder->void_type = rl_type_of(builder, SpvOpTypeVoid, NULL, 0);
    builder->bool_type = rl_type_of(builder, SpvOpTypeBool, NULL, 0);
    builder->uint_type = rl_type(builder, SpvOpTypeInt, 32, 0);
    builder->float_type = rl_type(builder, SpvOpTypeFloat, 32);
    builder->uvec2_type = rl_type(builder, SpvOpTypeVector, builder->uint_type, 2);
    builder->uvec3_type = rl_type(builder, SpvOpTypeVector, builder->uint_type, 3);
    builder->uvec4_type = rl_type(builder, SpvOpTypeVector, builder->uint_type, 4);
}

void rl_builder_clear(RlBuilder *builder) {
    rl_buffer_clear(&builder->capabilities);
    rl_buffer_clear(&builder->extensions);
    rl_buffer_clear(&builder->annotations);
    rl_buffer_clear(&builder->globals);
    rl_buffer_clear(&builder->functions);
    rl_buffer_clear(&builder->interface);
    rl_buffer_clear(&builder->known_types);
}

void rl_builder_refuse(RlBuilder *builder, const char *reason) {
    if (!builder->refusal)
        builder->refusal = reason;
}

/* An instruction whose operands are `head` followed by `tail`. */
static void put_joined(RlBuffer *out, SpvOp opcode, const uint32_t *head, size_t head_count,
                       const uint32_t *tail, size_t tail_count) {
    uint32_t first =
        (uint32_t)(1 + head_count + tail_count) << SpvWordCountShift | (uint32_t)opcode;
    rl_buffer_append(out, &first, sizeof first);
    rl_buffer_append(out, head, head_count * sizeof *head);
    rl_buffer_append(out, tail, tail_count * sizeof *tail);
}

void rl_put_instruction(RlBuffer *out, SpvOp opcode, const uint32_t *operands, size_t count) {
    put_joined(out, opcode, operands, count, NULL, 0);
}

uint32_t rl_new_id(RlBuilder *builder) {
    if (builder->bound < RL_SPIRV_MAX_BOUND)
        return builder->bound++;
    rl_builder_refuse(builder, "it is too large");
    return 0;
}

void rl_require_capability(RlBuilder *builder, SpvCapability capability) {
    if (!rl_module_has_capability(builder->module, capability))
        rl_put_instruction(&builder->capabilities, SpvOpCapability, RL_WORDS(capability));
}

void rl_require_extension(RlBuilder *builder, const char *name) {
    if (rl_module_has_extension(builder->module, name))
        return;
    uint32_t words[16] = {0};
    size_t length = strlen(name);
    for (size_t i = 0; i < length; i++)
        words[i / 4] |= (uint32_t)name[i] << i % 4 * 8;
    rl_put_instruction(&builder->extensions, SpvOpExtension, words, length / 4 + 1);
}

static uint32_t find_type(const uint32_t *words, size_t word_count, SpvOp opcode,
                          const uint32_t *operands, size_t count) {
    for (size_t i = 0; i < word_count; i += rl_length(words + i)) {
        RlInstruction at = words + i;
        if (rl_opcode(at) == (uint32_t)opcode && rl_length(at) == count + 2 &&
            (count == 0 || memcmp(at + 2, operands, count * sizeof *operands) == 0))
            return at[1];
    }
    return 0;
}

uint32_t rl_type_of(RlBuilder *builder, SpvOp opcode, const uint32_t *operands, size_t count) {
    const RlModule *module = builder->module;
    RlBuffer *known = &builder->known_types;
    if (known->failed) {
        rl_builder_refuse(builder, "there was not enough memory");
        return 0;
    }
    uint32_t id = find_type((const uint32_t *)known->items, known->count / sizeof(uint32_t), opcode,
                            operands, count);
    if (id)
        return id;
    id = find_type(module->words + module->annotations, module->functions - module->annotations,
                   opcode, operands, count);
    if (!id) {
        id = rl_new_id(builder);
        put_joined(&builder->globals, opcode, &id, 1, operands, count);
    }
    put_joined(known, opcode, &id, 1, operands, count);
    return id;
}

uint32_t rl_uint(RlBuilder *builder, uint32_t value) {
    if (value < RL_SMALL_CONSTANTS && builder->small_constants[value])
        return builder->small_constants[value];
    uint32_t id = rl_new_id(builder);
    rl_put_instruction(&builder->globals, SpvOpConstant, RL_WORDS(builder->uint_type, id, value));
    if (value < RL_SMALL_CONSTANTS)
        builder->small_constants[value] = id;
    return id;
}

uint32_t rl_private_variable(RlBuilder *builder, uint32_t type) {
    uint32_t pointer = rl_type(builder, SpvOpTypePointer, SpvStorageClassPrivate, type);
    uint32_t zero = rl_new_id(builder), id = rl_new_id(builder);
    rl_put_instruction(&builder->globals, SpvOpConstantNull, RL_WORDS(type, zero));
    rl_put_instruction(&builder->globals, SpvOpVariable,
                       RL_WORDS(pointer, id, SpvStorageClassPrivate, zero));
    /* Earlier versions list inputs and outputs alone. */
    if (builder->module->version >= RL_SPIRV_VERSION(1, 4))
        rl_buffer_append(&builder->interface, &id, sizeof id);
    return id;
}

/* An entry point may have only one variable for each built-in. */
static uint32_t find_built_in(RlBuilder *builder, SpvBuiltIn which) {
    const RlModule *module = builder->module;
    RL_EACH_INSTRUCTION (at, module, module->annotations, module->functions)
        if (rl_opcode(at) == SpvOpMemberDecorate && rl_operand(at, 3) == SpvDecorationBuiltIn &&
            rl_operand(at, 4) == (uint32_t)which)
            rl_builder_refuse(builder, "it keeps a built-in that the log needs in a structure");
    for (uint32_t i = module->interface; i < rl_length(module->entry_point); i++)
        if (rl_module_id(module, module->entry_point[i])->built_in == (uint32_t)which + 1)
            return module->entry_point[i];
    return 0;
}

static uint32_t add_built_in(RlBuilder *builder, SpvBuiltIn which, uint32_t type) {
    uint32_t pointer = rl_type(builder, SpvOpTypePointer, SpvStorageClassInput, type);
    uint32_t id = rl_new_id(builder);
    rl_put_instruction(&builder->globals, SpvOpVariable,
                       RL_WORDS(pointer, id, SpvStorageClassInput));
    rl_put_instruction(&builder->annotations, SpvOpDecorate,
                       RL_WORDS(id, SpvDecorationBuiltIn, which));
    rl_buffer_append(&builder->interface, &id, sizeof id);
    return id;
}

uint32_t rl_load_built_in(RlBuilder *builder, SpvBuiltIn which, uint32_t type) {
    uint32_t i = 0;
    while (i < builder->built_in_count && builder->built_ins[i].which != (uint32_t)which)
        i++;
    if (i == builder->built_in_count) {
        uint32_t own = find_built_in(builder, which);
        builder->built_ins[i].which = which;
        builder->built_ins[i].variable = own ? own : add_built_in(builder, which, type);
        builder->built_ins[i].type =
            own ? rl_operand(rl_module_value_type(builder->module, own), 1) : type;
        builder->built_in_count++;
    }
    uint32_t stored = builder->built_ins[i].type;
    uint32_t value = rl_value(builder, SpvOpLoad, stored, builder->built_ins[i].variable);
    return stored == type ? value : rl_value(builder, SpvOpBitcast, type, value);
}

uint32_t rl_value_of(RlBuilder *builder, SpvOp opcode, uint32_t type, const uint32_t *operands,
                     size_t count) {
    uint32_t id = rl_new_id(builder);
    put_joined(builder->code, opcode, RL_WORDS(type, id), operands, count);
    return id;
}

uint32_t rl_uint_op(RlBuilder *builder, SpvOp opcode, uint32_t value, uint32_t constant) {
    return rl_value(builder, opcode, builder->uint_type, value, rl_uint(builder, constant));
}

uint32_t rl_component(RlBuilder *builder, uint32_t uint_vector, uint32_t index) {
    return rl_value(builder, SpvOpCompositeExtract, builder->uint_type, uint_vector, index);
}

uint32_t rl_choose(RlBuilder *builder, uint32_t condition, uint32_t if_true, uint32_t if_false) {
    return rl_value(builder, SpvOpSelect, builder->uint_type, condition, rl_uint(builder, if_true),
                    rl_uint(builder, if_false));
}

RlFunction rl_begin_function(RlBuilder *builder, const uint32_t *signature, size_t count) {
    RlFunction function = {.outer_code = builder->code};
    builder->code = &builder->functions;
    uint32_t type = rl_type_of(builder, SpvOpTypeFunction, signature, count);
    function.id = rl_value(builder, SpvOpFunction, signature[0], SpvFunctionControlMaskNone, type);
    for (size_t i = 1; i < count; i++)
        function.parameters[i - 1] =
            rl_value_of(builder, SpvOpFunctionParameter, signature[i], NULL, 0);
    rl_emit(builder, SpvOpLabel, rl_new_id(builder));
    return function;
}

void rl_end_function(RlBuilder *builder, const RlFunction *function) {
    rl_put_instruction(builder->code, SpvOpFunctionEnd, NULL, 0);
    builder->code = function->outer_code;
}

uint32_t rl_begin_if(RlBuilder *builder, uint32_t condition) {
    uint32_t body = rl_new_id(builder), merge = rl_new_id(builder);
    rl_emit(builder, SpvOpSelectionMerge, merge, SpvSelectionControlMaskNone);
    rl_emit(builder, SpvOpBranchConditional, condition, body, merge);
    rl_emit(builder, SpvOpLabel, body);
    return merge;
}

void rl_end_if(RlBuilder *builder, uint32_t merge) {
    rl_emit(builder, SpvOpBranch, merge);
    rl_emit(builder, SpvOpLabel, merge);
}
