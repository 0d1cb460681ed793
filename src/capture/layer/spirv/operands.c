#include "capture/layer/spirv/operands.h"

#include "capture/layer/spirv/records.h"

/* Compilers make chains of two or three links; a damaged module can make a loop. */
enum { MAX_LINKS = 32 };

static bool holds_query(const RlModule *module, uint32_t id) {
    return rl_opcode(rl_module_value_type(module, id)) == SpvOpTypeRayQueryKHR;
}

static bool holds_tlas(const RlModule *module, uint32_t id) {
    RlInstruction type = rl_module_value_type(module, id);
    if (rl_opcode(type) == SpvOpTypeArray || rl_opcode(type) == SpvOpTypeRuntimeArray)
        type = rl_module_definition(module, rl_operand(type, 2));
    return rl_opcode(type) == SpvOpTypeAccelerationStructureKHR;
}

static bool is_local_tlas(const RlModule *module, uint32_t id) {
    RlInstruction at = rl_module_definition(module, id);
    return rl_opcode(at) == SpvOpVariable && rl_operand(at, 3) != SpvStorageClassUniformConstant &&
           rl_opcode(rl_module_value_type(module, id)) == SpvOpTypeAccelerationStructureKHR;
}

/* `id` must be defined in the module. */
static uint32_t companion(RlOperands *operands, uint32_t id, uint32_t type) {
    if (!operands->companions[id])
        operands->companions[id] = rl_private_variable(operands->builder, type);
    return operands->companions[id];
}

static uint32_t make_name(RlBuilder *b, uint32_t how, uint32_t first, uint32_t second) {
    return rl_value(b, SpvOpCompositeConstruct, b->uvec3_type, rl_uint(b, how), rl_uint(b, first),
                    rl_uint(b, second));
}

/* An integer of any width and sign as a 32-bit unsigned one; 0 if its type is not known. */
static uint32_t as_uint(RlBuilder *b, uint32_t id) {
    RlInstruction type = rl_module_value_type(b->module, id);
    if (rl_opcode(type) != SpvOpTypeInt)
        return 0;
    if (type[1] == b->uint_type)
        return id;
    return rl_value(b, rl_operand(type, 2) == 32 ? SpvOpBitcast : SpvOpUConvert, b->uint_type, id);
}

static uint32_t name_address(RlBuilder *b, uint32_t address) {
    uint32_t type = rl_module_id(b->module, address)->type;
    if (!type)
        return 0;
    if (type != b->uvec2_type)
        address = rl_value(b, SpvOpBitcast, b->uvec2_type, address);
    return rl_value(b, SpvOpCompositeConstruct, b->uvec3_type, rl_uint(b, RL_TLAS_BY_ADDRESS),
                    address);
}

/* Returns 0 if it cannot be told. Whatever defined the TLAS dominates its use, and so does
 * whatever that was made from, so the name can be put together at the use. */
static uint32_t find_name(RlOperands *operands, uint32_t id, unsigned links) {
    RlBuilder *b = operands->builder;
    const RlModule *module = b->module;
    RlInstruction at = rl_module_definition(module, id);
    const RlIdInfo *info = rl_module_id(module, id);
    if (links > MAX_LINKS)
        return 0;
    if (rl_opcode(at) == SpvOpFunctionParameter || is_local_tlas(module, id))
        return rl_value(b, SpvOpLoad, b->uvec3_type, companion(operands, id, b->uvec3_type));
    switch (rl_opcode(at)) {
    case SpvOpVariable:
        if (!info->set || !info->binding || info->set > UINT16_MAX - RL_TLAS_FIRST_SET)
            return 0;
        return make_name(b, RL_TLAS_FIRST_SET + info->set - 1, info->binding - 1, 0);
    case SpvOpConvertUToAccelerationStructureKHR:
        return name_address(b, rl_operand(at, 3));
    case SpvOpLoad:
    case SpvOpCopyObject:
        return operands->companions[id] ? operands->companions[id]
                                        : find_name(operands, rl_operand(at, 3), links + 1);
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain: {
        uint32_t array = find_name(operands, rl_operand(at, 3), links + 1);
        if (!array || rl_length(at) == 4)
            return array;
        uint32_t element = rl_length(at) == 5 ? as_uint(b, at[4]) : 0;
        return element ? rl_value(b, SpvOpCompositeInsert, b->uvec3_type, element, array, 2) : 0;
    }
    default:
        return 0;
    }
}

uint32_t rl_operands_tlas_name(RlOperands *operands, uint32_t tlas) {
    uint32_t name = find_name(operands, tlas, 0);
    return name ? name : make_name(operands->builder, RL_TLAS_UNKNOWN, 0, 0);
}

uint32_t rl_operands_query(RlOperands *operands, uint32_t pointer) {
    const RlModule *module = operands->builder->module;
    uint32_t opcode = rl_opcode(rl_module_definition(module, pointer));
    if (holds_query(module, pointer) &&
        (opcode == SpvOpVariable || opcode == SpvOpFunctionParameter))
        return pointer;
    rl_builder_refuse(operands->builder, "it keeps ray queries in an array or a structure");
    return 0;
}

uint32_t rl_operands_ticket(RlOperands *operands, uint32_t query) {
    return companion(operands, query, operands->builder->uint_type);
}

static void copy_ticket(RlOperands *operands, uint32_t to, uint32_t from) {
    RlBuilder *b = operands->builder;
    uint32_t ticket = rl_value(b, SpvOpLoad, b->uint_type, rl_operands_ticket(operands, from));
    rl_emit(b, SpvOpStore, rl_operands_ticket(operands, to), ticket);
}

static void store_name(RlOperands *operands, uint32_t holder, uint32_t tlas) {
    RlBuilder *b = operands->builder;
    uint32_t name = rl_operands_tlas_name(operands, tlas);
    rl_emit(b, SpvOpStore, companion(operands, holder, b->uvec3_type), name);
}

/* The parameter after `at`, or NULL. Debug instructions may come between. */
static RlInstruction next_parameter(RlInstruction at) {
    for (unsigned skipped = 0; skipped < MAX_LINKS; skipped++) {
        at += rl_length(at);
        if (rl_opcode(at) != SpvOpLine && rl_opcode(at) != SpvOpNoLine &&
            rl_opcode(at) != SpvOpExtInst)
            break;
    }
    return rl_opcode(at) == SpvOpFunctionParameter ? at : NULL;
}

/* Shaders have no recursion, so one companion for each parameter serves every call. */
static void pass_arguments(RlOperands *operands, RlInstruction call, bool returning) {
    const RlModule *module = operands->builder->module;
    RlInstruction at = rl_module_definition(module, rl_operand(call, 3));
    for (uint32_t i = 4; i < rl_length(call); i++) {
        at = next_parameter(at);
        if (!at) {
            rl_builder_refuse(operands->builder, "it is not valid SPIR-V");
            return;
        }
        uint32_t parameter = at[2];
        if (holds_query(module, parameter)) {
            uint32_t query = rl_operands_query(operands, call[i]);
            copy_ticket(operands, returning ? query : parameter, returning ? parameter : query);
        } else if (holds_tlas(module, parameter) && !returning) {
            store_name(operands, parameter, call[i]);
        } else if (holds_tlas(module, parameter) && is_local_tlas(module, call[i])) {
            store_name(operands, call[i], parameter);
        }
    }
}

static bool is_tlas_holder(const RlModule *module, uint32_t id) {
    return is_local_tlas(module, id) ||
           (rl_opcode(rl_module_definition(module, id)) == SpvOpFunctionParameter &&
            holds_tlas(module, id));
}

void rl_operands_before(RlOperands *operands, RlInstruction at) {
    const RlModule *module = operands->builder->module;
    uint32_t opcode = rl_opcode(at);
    if (opcode == SpvOpFunctionCall)
        pass_arguments(operands, at, false);
    else if ((opcode == SpvOpStore || opcode == SpvOpCopyMemory) &&
             is_tlas_holder(module, rl_operand(at, 1)))
        store_name(operands, at[1], rl_operand(at, 2));
    else if (opcode == SpvOpLoad && is_tlas_holder(module, rl_operand(at, 3)))
        operands->companions[at[2]] = rl_operands_tlas_name(operands, at[3]);
}

void rl_operands_after(RlOperands *operands, RlInstruction at) {
    if (rl_opcode(at) == SpvOpFunctionCall)
        pass_arguments(operands, at, true);
}
