/* Collects the instructions that are added to a module. The first failure is kept in `refusal`,
 * and later calls are harmless, so a caller can emit a whole function and check once. */
#pragma once

#include "capture/layer/spirv/module.h"
#include "capture/writer/buffer.h"

enum { RL_SMALL_CONSTANTS = 32, RL_MAX_BUILT_INS = 12 };

typedef struct {
    const RlModule *module;
    uint32_t bound;
    const char *refusal;
    /* Additions to each section, and to the entry point's list of variables. */
    RlBuffer capabilities, extensions, annotations, globals, functions, interface;
    RlBuffer *code; /* Where rl_emit and rl_value write. */

    uint32_t void_type, bool_type, uint_type, float_type, uvec2_type, uvec3_type, uvec4_type;
    RlBuffer known_types; /* The declarations that rl_type found or made. */
    uint32_t small_constants[RL_SMALL_CONSTANTS];
    struct {
        uint32_t which, variable, type;
    } built_ins[RL_MAX_BUILT_INS];
    uint32_t built_in_count;
} RlBuilder;

/* A list of words, as the two arguments that the functions below take. */
#define RL_WORDS(...)                                                                              \
    (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)

void rl_builder_init(RlBuilder *builder, const RlModule *module);
void rl_builder_clear(RlBuilder *builder);
void rl_builder_refuse(RlBuilder *builder, const char *reason);

void rl_put_instruction(RlBuffer *out, SpvOp opcode, const uint32_t *operands, size_t count);
uint32_t rl_new_id(RlBuilder *builder);
/* Each adds what the module lacks. A name has at most 63 bytes. */
void rl_require_capability(RlBuilder *builder, SpvCapability capability);
void rl_require_extension(RlBuilder *builder, const char *name);

/* Reuses an equal type, since SPIR-V forbids duplicates. Not for structures. */
uint32_t rl_type_of(RlBuilder *builder, SpvOp opcode, const uint32_t *operands, size_t count);
#define rl_type(builder, opcode, ...) rl_type_of(builder, opcode, RL_WORDS(__VA_ARGS__))

uint32_t rl_uint(RlBuilder *builder, uint32_t value);
/* A variable of each invocation's own, which starts as zero. */
uint32_t rl_private_variable(RlBuilder *builder, uint32_t type);
/* Loads a built-in as `type`, which may differ in signedness from the shader's own variable. */
uint32_t rl_load_built_in(RlBuilder *builder, SpvBuiltIn which, uint32_t type);

/* An instruction with no result, and one with a result, whose id is returned. */
#define rl_emit(builder, opcode, ...)                                                              \
    rl_put_instruction((builder)->code, opcode, RL_WORDS(__VA_ARGS__))
uint32_t rl_value_of(RlBuilder *builder, SpvOp opcode, uint32_t type, const uint32_t *operands,
                     size_t count);
#define rl_value(builder, opcode, type, ...)                                                       \
    rl_value_of(builder, opcode, type, RL_WORDS(__VA_ARGS__))

/* `value` OPCODE `constant`, as an unsigned integer. */
uint32_t rl_uint_op(RlBuilder *builder, SpvOp opcode, uint32_t value, uint32_t constant);
uint32_t rl_component(RlBuilder *builder, uint32_t uint_vector, uint32_t index);
/* One of two constants. */
uint32_t rl_choose(RlBuilder *builder, uint32_t condition, uint32_t if_true, uint32_t if_false);

typedef struct {
    uint32_t id, parameters[4];
    RlBuffer *outer_code;
} RlFunction;

/* `signature` is the result type, then the parameters' types. Functions do not nest. */
RlFunction rl_begin_function(RlBuilder *builder, const uint32_t *signature, size_t count);
/* After the last block's return. */
void rl_end_function(RlBuilder *builder, const RlFunction *function);

/* What is emitted between these runs if `condition` holds. */
uint32_t rl_begin_if(RlBuilder *builder, uint32_t condition);
void rl_end_if(RlBuilder *builder, uint32_t merge);
