/* An index of a SPIR-V module, for one of its entry points. It checks only what is needed to read
 * the module safely; every accessor takes any id and any operand position. */
#pragma once

#include "capture/layer/spirv/rewrite.h"

#include <spirv/unified1/spirv.h>

enum { RL_SPIRV_HEADER_WORDS = 5, RL_SPIRV_MAX_BOUND = 0x3FFFFF };

#define RL_SPIRV_VERSION(major, minor) ((uint32_t)(major) << 16 | (uint32_t)(minor) << 8)

typedef const uint32_t *RlInstruction;

typedef struct {
    uint32_t position; /* Of the instruction that defines it, or 0. */
    uint32_t type;
    /* Decorations, each plus one, so that 0 means none. */
    uint32_t set, binding, built_in, spec_id;
    uint32_t next_function; /* In the list of reachable functions. */
    bool reachable;
} RlIdInfo;

typedef struct {
    const uint32_t *words;
    uint32_t word_count, version, bound;
    RlIdInfo *ids;
    /* Where each section starts. */
    uint32_t after_capabilities, annotations, functions;
    RlInstruction memory_model, entry_point;
    SpvExecutionModel model;
    uint32_t entry_function; /* Also the head of the list of reachable functions. */
    uint32_t interface;      /* The operand of `entry_point` at which its variables start. */
    bool has_queries;        /* In a reachable function. */
} RlModule;

static inline uint32_t rl_opcode(RlInstruction instruction) {
    return instruction[0] & SpvOpCodeMask;
}

static inline uint32_t rl_length(RlInstruction instruction) {
    return instruction[0] >> SpvWordCountShift;
}

/* Word `index` of the instruction, or 0 past its end. */
static inline uint32_t rl_operand(RlInstruction instruction, uint32_t index) {
    return index < rl_length(instruction) ? instruction[index] : 0;
}

bool rl_is_extension(RlInstruction instruction, const char *name);
/* False also for an opcode that is newer than our headers. */
bool rl_has_known_result(RlInstruction instruction);

#define RL_EACH_INSTRUCTION(name, module, from, to)                                                \
    for (RlInstruction name = (module)->words + (from); (name) < (module)->words + (to);           \
         (name) += rl_length(name))

/* Returns NULL, or why it failed. Clear the module either way. */
const char *rl_module_read(RlModule *module, const uint32_t *words, size_t word_count,
                           const char *entry_point, SpvExecutionModel model);
void rl_module_clear(RlModule *module);

/* An id that nothing defines gives an OpNop, and no type or decoration. */
RlInstruction rl_module_definition(const RlModule *module, uint32_t id);
const RlIdInfo *rl_module_id(const RlModule *module, uint32_t id);
/* The definition of the type of a value, or, if that is a pointer, of what it points to. */
RlInstruction rl_module_value_type(const RlModule *module, uint32_t id);

bool rl_module_has_capability(const RlModule *module, uint32_t capability);
bool rl_module_has_extension(const RlModule *module, const char *name);
void rl_module_local_size(const RlModule *module, uint32_t size[3], uint32_t spec_ids[3]);
