#include "capture/layer/spirv/append.h"

#include "capture/layer/spirv/log.h"

enum { ADDRESS, CAPACITY, CURSOR, CONTROL_MEMBERS };
enum { UNIT_SHIFT = 4 };

_Static_assert(RL_LOG_UNIT == 1 << UNIT_SHIFT, "a position shifts to a byte offset");
_Static_assert(sizeof(RlLogRecord) == (size_t)RL_LOG_MAX_RECORD_UNITS * RL_LOG_UNIT, "no padding");
_Static_assert((int)RL_LOG_MAX_RECORD_UNITS <= (int)RL_LOG_SLACK, "the last record can end");

static uint32_t buffer_pointer_type(RlBuilder *b, uint32_t type) {
    return rl_type(b, SpvOpTypePointer, SpvStorageClassPhysicalStorageBuffer, type);
}

/* `declaration` is the new type's id, then its members. */
static uint32_t block_pointer_type(RlBuilder *b, const uint32_t *declaration, size_t count,
                                   const uint32_t *offsets) {
    uint32_t id = declaration[0];
    rl_put_instruction(&b->globals, SpvOpTypeStruct, declaration, count);
    rl_put_instruction(&b->annotations, SpvOpDecorate, RL_WORDS(id, SpvDecorationBlock));
    for (uint32_t i = 0; i + 1 < count; i++)
        rl_put_instruction(&b->annotations, SpvOpMemberDecorate,
                           RL_WORDS(id, i, SpvDecorationOffset, offsets[i]));
    return buffer_pointer_type(b, id);
}

void rl_appender_init(RlAppender *log, RlBuilder *b, const RlRewriteOptions *options) {
    *log = (RlAppender){.builder = b, .options = options};
    rl_require_capability(b, SpvCapabilityPhysicalStorageBufferAddresses);
    if (b->module->version < RL_SPIRV_VERSION(1, 5))
        rl_require_extension(b, "SPV_KHR_physical_storage_buffer");
    log->has_waves = options->subgroup_ballot && b->module->version >= RL_SPIRV_VERSION(1, 3);
    if (log->has_waves)
        rl_require_capability(b, SpvCapabilityGroupNonUniformBallot);

    static const uint32_t control_offsets[CONTROL_MEMBERS] = {offsetof(RlLogControl, address),
                                                              offsetof(RlLogControl, capacity),
                                                              offsetof(RlLogControl, cursor)};
    log->control_pointer_type = block_pointer_type(
        b, RL_WORDS(rl_new_id(b), b->uvec2_type, b->uint_type, b->uint_type), control_offsets);

    uint32_t record[1 + RL_LOG_MAX_RECORD_UNITS] = {rl_new_id(b)};
    uint32_t record_offsets[RL_LOG_MAX_RECORD_UNITS];
    for (uint32_t i = 0; i < RL_LOG_MAX_RECORD_UNITS; i++) {
        record[1 + i] = b->uvec4_type;
        record_offsets[i] = i * RL_LOG_UNIT;
    }
    log->record_pointer_type =
        block_pointer_type(b, record, 1 + RL_LOG_MAX_RECORD_UNITS, record_offsets);

    /* Addresses are pairs of words, since the device may lack 64-bit integers. */
    uint32_t low = rl_uint(b, (uint32_t)options->control_address);
    uint32_t high = rl_uint(b, (uint32_t)(options->control_address >> 32));
    log->control_address = rl_new_id(b);
    rl_put_instruction(&b->globals, SpvOpConstantComposite,
                       RL_WORDS(b->uvec2_type, log->control_address, low, high));
}

static uint32_t control_member(RlAppender *log, uint32_t member, uint32_t type) {
    RlBuilder *b = log->builder;
    uint32_t control = rl_value(b, SpvOpBitcast, log->control_pointer_type, log->control_address);
    return rl_value(b, SpvOpAccessChain, buffer_pointer_type(b, type), control, rl_uint(b, member));
}

static uint32_t load_control(RlAppender *log, uint32_t member, uint32_t type) {
    return rl_value(log->builder, SpvOpLoad, type, control_member(log, member, type),
                    SpvMemoryAccessAlignedMask, sizeof(uint64_t));
}

static uint32_t update_cursor(RlAppender *log, SpvOp opcode, uint32_t constant) {
    RlBuilder *b = log->builder;
    /* Under the Vulkan memory model, device scope needs a feature that may be off. */
    bool vulkan_model = b->module->memory_model[2] == SpvMemoryModelVulkan;
    return rl_value(b, opcode, b->uint_type, control_member(log, CURSOR, b->uint_type),
                    rl_uint(b, vulkan_model ? SpvScopeQueueFamily : SpvScopeDevice),
                    rl_uint(b, SpvMemorySemanticsMaskNone), rl_uint(b, constant));
}

/* Drivers scale an array index in 32 bits, so the address is worked out here. */
static uint32_t record_pointer(RlAppender *log, uint32_t position) {
    RlBuilder *b = log->builder;
    uint32_t base = load_control(log, ADDRESS, b->uvec2_type);
    uint32_t offset = rl_uint_op(b, SpvOpShiftLeftLogical, position, UNIT_SHIFT);
    uint32_t low = rl_value(b, SpvOpIAdd, b->uint_type, rl_component(b, base, 0), offset);
    uint32_t carry = rl_choose(b, rl_value(b, SpvOpULessThan, b->bool_type, low, offset), 1, 0);
    uint32_t high = rl_uint_op(b, SpvOpShiftRightLogical, position, 32 - UNIT_SHIFT);
    high = rl_value(b, SpvOpIAdd, b->uint_type, high, carry);
    high = rl_value(b, SpvOpIAdd, b->uint_type, high, rl_component(b, base, 1));
    return rl_value(b, SpvOpBitcast, log->record_pointer_type,
                    rl_value(b, SpvOpCompositeConstruct, b->uvec2_type, low, high));
}

static void open_if_kept(RlAppender *log, RlOpenRecord *record, uint32_t capacity) {
    RlBuilder *b = log->builder;
    record->merges[record->merge_count++] =
        rl_begin_if(b, rl_value(b, SpvOpULessThan, b->bool_type, record->position, capacity));
    record->pointer = record_pointer(log, record->position);
}

/* The atomics of a helper invocation do nothing, and return no defined position. */
static uint32_t unless_helper(RlBuilder *b, uint32_t condition) {
    uint32_t helper;
    if (rl_module_has_capability(b->module, SpvCapabilityDemoteToHelperInvocation)) {
        /* SPIR-V 1.6 took over the capability, but not this instruction. */
        rl_require_extension(b, "SPV_EXT_demote_to_helper_invocation");
        helper = rl_value_of(b, SpvOpIsHelperInvocationEXT, b->bool_type, NULL, 0);
    } else {
        helper = rl_load_built_in(b, SpvBuiltInHelperInvocation, b->bool_type);
    }
    return rl_value(b, SpvOpLogicalAnd, b->bool_type, condition,
                    rl_value(b, SpvOpLogicalNot, b->bool_type, helper));
}

RlOpenRecord rl_append_record(RlAppender *log, RlLogKind kind) {
    RlBuilder *b = log->builder;
    uint32_t capacity = load_control(log, CAPACITY, b->uint_type);
    uint32_t armed = rl_value(b, SpvOpINotEqual, b->bool_type, capacity, rl_uint(b, 0));
    if (b->module->model == SpvExecutionModelFragment)
        armed = unless_helper(b, armed);
    RlOpenRecord record = {.merges = {rl_begin_if(b, armed)}, .merge_count = 1};
    record.position = update_cursor(log, SpvOpAtomicIAdd, rl_log_units(kind));

    uint32_t near_wrap = rl_begin_if(b, rl_value(b, SpvOpUGreaterThan, b->bool_type,
                                                 record.position, rl_uint(b, RL_LOG_MAX_UNITS)));
    update_cursor(log, SpvOpAtomicUMin, RL_LOG_MAX_UNITS);
    rl_end_if(b, near_wrap);

    open_if_kept(log, &record, capacity);
    return record;
}

RlOpenRecord rl_reopen_record(RlAppender *log, uint32_t position) {
    RlOpenRecord record = {.position = position};
    open_if_kept(log, &record, load_control(log, CAPACITY, log->builder->uint_type));
    return record;
}

void rl_close_record(RlAppender *log, const RlOpenRecord *record) {
    for (uint32_t i = record->merge_count; i-- > 0;)
        rl_end_if(log->builder, record->merges[i]);
}

void rl_store_unit(RlAppender *log, const RlOpenRecord *record, uint32_t unit, uint32_t uvec4) {
    RlBuilder *b = log->builder;
    uint32_t pointer = rl_value(b, SpvOpAccessChain, buffer_pointer_type(b, b->uvec4_type),
                                record->pointer, rl_uint(b, unit));
    rl_emit(b, SpvOpStore, pointer, uvec4, SpvMemoryAccessAlignedMask, RL_LOG_UNIT);
}

void rl_store_word(RlAppender *log, const RlOpenRecord *record, uint32_t word, uint32_t value) {
    RlBuilder *b = log->builder;
    uint32_t pointer = rl_value(b, SpvOpAccessChain, buffer_pointer_type(b, b->uint_type),
                                record->pointer, rl_uint(b, word / 4), rl_uint(b, word % 4));
    rl_emit(b, SpvOpStore, pointer, value, SpvMemoryAccessAlignedMask, sizeof(uint32_t));
}

uint32_t rl_record_tag(RlAppender *log, RlLogKind kind) {
    return rl_uint(log->builder, (uint32_t)kind << RL_LOG_KIND_SHIFT | log->options->shader_id);
}

uint32_t rl_record_wave(RlAppender *log, const RlOpenRecord *record) {
    RlBuilder *b = log->builder;
    return log->has_waves ? rl_value(b, SpvOpGroupNonUniformBroadcastFirst, b->uint_type,
                                     rl_uint(b, SpvScopeSubgroup), record->position)
                          : rl_uint(b, RL_LOG_NO_WAVE);
}
