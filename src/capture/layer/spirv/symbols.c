/* Reads OpName, OpLine and OpSource, and their like in NonSemantic.Shader.DebugInfo. Only the
 * latter knows the function that an inlined call came from, and who called that. */
#include "capture/layer/spirv/symbols.h"

#include "capture/layer/spirv/ray-instructions.h"
#include "capture/writer/order.h"
#include "capture/writer/shader-records.h"

#include <stdio.h>
#include <stdlib.h>

/* Instructions of NonSemantic.Shader.DebugInfo. OpenCL.DebugInfo.100 has the same below 100. */
enum {
    DEBUG_FUNCTION = 20,
    DEBUG_LEXICAL_BLOCK = 21,
    DEBUG_BLOCK_DISCRIMINATOR = 22,
    DEBUG_SCOPE = 23,
    DEBUG_NO_SCOPE = 24,
    DEBUG_INLINED_AT = 25,
    DEBUG_SOURCE = 35,
    DEBUG_FUNCTION_DEFINITION = 101,
    DEBUG_LINE = 103,
    DEBUG_NO_LINE = 104,
};

enum { OP_EXT_INST_WITH_FORWARD_REFS = 4433, FIRST_ARGUMENT = 5, MAX_SCOPE_DEPTH = 256 };

typedef struct {
    const RlModule *module;
    uint32_t *names;     /* For each id: the position of its OpName, or 0. */
    uint32_t *described; /* For each id: the position of its debug instruction, or 0. */
    uint32_t debug_set;
    bool has_literals; /* OpenCL's set has numbers where the other has ids of constants. */
    /* What holds at the instruction being read. */
    uint32_t function, scope, inlined_at, file, line;
} Reader;

/* The string from word `first` on, or NULL if it does not end within the instruction. */
static const char *string_in(RlInstruction at, uint32_t first) {
    const char *text = first < rl_length(at) ? (const char *)(at + first) : NULL;
    return text && memchr(text, 0, (rl_length(at) - first) * sizeof *at) ? text : NULL;
}

static const char *string_of(const Reader *reader, uint32_t id) {
    RlInstruction at = rl_module_definition(reader->module, id);
    return rl_opcode(at) == SpvOpString ? string_in(at, 2) : NULL;
}

/* Its number in the debug set, or RL_NONE. */
static uint32_t debug_opcode(const Reader *reader, RlInstruction at) {
    bool extended = rl_opcode(at) == SpvOpExtInst || rl_opcode(at) == OP_EXT_INST_WITH_FORWARD_REFS;
    return extended && reader->debug_set && rl_operand(at, 3) == reader->debug_set
               ? rl_operand(at, 4)
               : RL_NONE;
}

/* An argument of the debug instruction that defines `id`, or 0 unless that has this opcode. */
static uint32_t debug_argument(const Reader *reader, uint32_t id, uint32_t opcode, uint32_t index) {
    uint32_t position = id < reader->module->bound ? reader->described[id] : 0;
    RlInstruction at = reader->module->words + position;
    return position && debug_opcode(reader, at) == opcode ? rl_operand(at, FIRST_ARGUMENT + index)
                                                          : 0;
}

/* Text of several lines is source, which must not reach a capture. */
static void copy_file(const Reader *reader, uint32_t string, char file[RL_SYMBOL_BYTES]) {
    const char *path = string_of(reader, string);
    if (path && !file[0] && !strchr(path, '\n'))
        snprintf(file, RL_SYMBOL_BYTES, "%s", rl_file_without_folders(path));
}

static const char *scope_name(const Reader *reader) {
    uint32_t scope = reader->scope;
    for (unsigned depth = 0; scope && depth < MAX_SCOPE_DEPTH; depth++) {
        uint32_t name = debug_argument(reader, scope, DEBUG_FUNCTION, 0);
        if (name)
            return string_of(reader, name);
        uint32_t parent = debug_argument(reader, scope, DEBUG_LEXICAL_BLOCK, 3);
        scope = parent ? parent : debug_argument(reader, scope, DEBUG_BLOCK_DISCRIMINATOR, 2);
    }
    return NULL;
}

static uint32_t debug_number(const Reader *reader, uint32_t operand) {
    if (reader->has_literals)
        return operand;
    RlInstruction at = rl_module_definition(reader->module, operand);
    return rl_opcode(at) == SpvOpConstant ? rl_operand(at, 3) : 0;
}

/* The OpString of its path, or 0. */
static uint32_t scope_file(const Reader *reader, uint32_t scope) {
    uint32_t source = debug_argument(reader, scope, DEBUG_FUNCTION, 2) |
                      debug_argument(reader, scope, DEBUG_LEXICAL_BLOCK, 0) |
                      debug_argument(reader, scope, DEBUG_BLOCK_DISCRIMINATOR, 0);
    return debug_argument(reader, source, DEBUG_SOURCE, 0);
}

static void copy_callers(const Reader *reader, char *callers, size_t size) {
    size_t length = 0;
    for (uint32_t call = reader->inlined_at; call;
         call = debug_argument(reader, call, DEBUG_INLINED_AT, 2)) {
        char file[RL_SYMBOL_BYTES] = "";
        copy_file(reader, scope_file(reader, debug_argument(reader, call, DEBUG_INLINED_AT, 1)),
                  file);
        uint32_t line = debug_number(reader, debug_argument(reader, call, DEBUG_INLINED_AT, 0));
        size_t end = length + (size_t)snprintf(callers + length, size - length, "%s%s:%u",
                                               length ? "\n" : "", file, line);
        if (!file[0] || !line || end >= size)
            break;
        length = end;
    }
    callers[length] = 0;
}

static const char *function_name(const Reader *reader) {
    uint32_t position = reader->names[reader->function];
    return position ? string_in(reader->module->words + position, 2) : NULL;
}

/* glslang appends the parameters' types, and DXC wraps an entry point in a function of its own. */
static void copy_function(const char *name, char function[RL_SYMBOL_BYTES]) {
    static const char wrapped[] = "src.";
    if (!name || function[0] || !strcmp(name, "__dxc_setup"))
        return;
    name += strncmp(name, wrapped, strlen(wrapped)) ? 0 : strlen(wrapped);
    snprintf(function, RL_SYMBOL_BYTES, "%.*s", (int)strcspn(name, "(\n"), name);
}

static void index_debug_information(Reader *reader) {
    static const char shader_set[] = "NonSemantic.Shader.DebugInfo.";
    const RlModule *module = reader->module;
    RL_EACH_INSTRUCTION (at, module, module->after_capabilities, module->word_count) {
        uint32_t position = (uint32_t)(at - module->words);
        const char *set = rl_opcode(at) == SpvOpExtInstImport ? string_in(at, 2) : NULL;
        bool is_opencl = set && !strcmp(set, "OpenCL.DebugInfo.100");
        if (is_opencl || (set && !strncmp(set, shader_set, strlen(shader_set)))) {
            reader->debug_set = at[1];
            reader->has_literals = is_opencl;
        }
        if (rl_opcode(at) == SpvOpName && rl_operand(at, 1) < module->bound)
            reader->names[rl_operand(at, 1)] = position;
        else if (debug_opcode(reader, at) != RL_NONE && at[2] < module->bound)
            reader->described[at[2]] = position;
    }
}

/* By the specification a line ends with its block, but glslang does not say it again in the next.
 */
static void follow_position(Reader *reader, RlInstruction at) {
    uint32_t debug = debug_opcode(reader, at), first = rl_operand(at, FIRST_ARGUMENT);
    if (rl_opcode(at) == SpvOpFunction) {
        reader->function = at[2];
    } else if (rl_opcode(at) == SpvOpFunctionEnd) {
        reader->function = reader->scope = reader->inlined_at = reader->file = reader->line = 0;
    } else if (rl_opcode(at) == SpvOpLine) {
        reader->file = rl_operand(at, 1);
        reader->line = rl_operand(at, 2);
    } else if (debug == DEBUG_LINE) {
        reader->file = debug_argument(reader, first, DEBUG_SOURCE, 0);
        reader->line = debug_number(reader, rl_operand(at, FIRST_ARGUMENT + 1));
    } else if (rl_opcode(at) == SpvOpNoLine || debug == DEBUG_NO_LINE) {
        reader->file = reader->line = 0;
    } else if (debug == DEBUG_SCOPE || debug == DEBUG_NO_SCOPE) {
        reader->scope = first;
        reader->inlined_at = rl_operand(at, FIRST_ARGUMENT + 1);
    }
}

static void add_site(const Reader *reader, RlInstruction at, RlBuffer *sites) {
    RlSiteSymbols site = {.kind = rl_opcode(at) == SpvOpRayQueryInitializeKHR ? RL_CALL_QUERY
                                  : rl_ray_instruction(at)->getters           ? RL_CALL_HIT_OBJECT
                                                                              : RL_CALL_TRACE};
    copy_file(reader, reader->file, site.file);
    site.line = site.file[0] ? reader->line : 0;
    copy_function(scope_name(reader), site.function);
    copy_function(function_name(reader), site.function);
    copy_callers(reader, site.callers, sizeof site.callers);
    rl_buffer_append(sites, &site, sizeof site);
}

/* The file that defines the entry point, where the module says so. */
static void describe_entry(const Reader *reader, RlInstruction at, RlShaderSymbols *symbols) {
    if (rl_opcode(at) == SpvOpFunction) {
        copy_file(reader, reader->file, symbols->file);
        copy_function(function_name(reader), symbols->function);
    } else if (debug_opcode(reader, at) == DEBUG_FUNCTION_DEFINITION) {
        copy_file(reader, scope_file(reader, rl_operand(at, FIRST_ARGUMENT)), symbols->file);
    }
}

static void read_functions(Reader *reader, RlShaderSymbols *symbols) {
    const RlModule *module = reader->module;
    RlBuffer sites = {0};
    uint32_t main_source = 0, first_file = 0;
    RL_EACH_INSTRUCTION (at, module, module->after_capabilities, module->word_count) {
        follow_position(reader, at);
        if (rl_opcode(at) == SpvOpSource && !main_source)
            main_source = rl_operand(at, 3);
        if (reader->function == module->entry_function) {
            describe_entry(reader, at, symbols);
            first_file = first_file ? first_file : reader->file;
        }
        if (module->ids[reader->function].reachable && rl_starts_ray(at))
            add_site(reader, at, &sites);
    }
    copy_file(reader, main_source, symbols->file);
    copy_file(reader, first_file, symbols->file);
    symbols->sites = (RlSiteSymbols *)sites.items;
    symbols->site_count = (uint32_t)(sites.count / sizeof *symbols->sites);
}

static void read_constant_ids(const RlModule *module, RlShaderSymbols *symbols) {
    RlBuffer ids = {0};
    for (uint32_t id = 1; id < module->bound; id++)
        if (module->ids[id].spec_id)
            rl_buffer_append(&ids, &(uint32_t){module->ids[id].spec_id - 1}, sizeof id);
    symbols->constant_ids = (uint32_t *)ids.items;
    symbols->constant_count = (uint32_t)(ids.count / sizeof(uint32_t));
    if (ids.items)
        qsort(ids.items, symbols->constant_count, sizeof(uint32_t), rl_order_u32);
}

void rl_symbols_read(const RlModule *module, RlShaderSymbols *symbols) {
    uint32_t *positions = calloc(module->bound, 2 * sizeof *positions);
    if (!positions)
        return;
    Reader reader = {module, positions, positions + module->bound};
    index_debug_information(&reader);
    read_functions(&reader, symbols);
    read_constant_ids(module, symbols);
    free(positions);
}

void rl_symbols_clear(RlShaderSymbols *symbols) {
    free(symbols->sites);
    free(symbols->constant_ids);
}
