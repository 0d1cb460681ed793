/* The chunk of shaders: records that each start with a tag, and refer only to earlier ones. */
#include "load/formats/rlcap/parts.h"

#include "capture/writer/shader-records.h"

enum { CALLS_SIZE = 12, MIN_CALLABLE_USE_SIZE = 16 };

/* Reads one record. Its first failure is kept, as a reader's is. */
typedef struct {
    RlReader record;
    GPtrArray *borrowed; /* What the item points to, until the set has copied it. */
    GError *no_memory;
} Parser;

static const char *take_text(Parser *parser) {
    char *text = rl_rlcap_take_text(&parser->record);
    g_ptr_array_add(parser->borrowed, text);
    return text;
}

/* Reads a count, and makes room for that many items if the record can hold them; else it is 0. */
static void *take_room(Parser *parser, uint32_t *count, size_t stored_size, size_t size) {
    *count = rl_read_u32(&parser->record);
    RlReader ahead = parser->record;
    if (!rl_reader_take(&ahead, *count, stored_size))
        parser->record = ahead;
    void *items = ahead.failed || parser->no_memory || !*count
                      ? NULL
                      : rl_try_alloc(*count, size, "shaders", &parser->no_memory);
    if (items)
        g_ptr_array_add(parser->borrowed, items);
    else
        *count = 0;
    return items;
}

/* A count, then that many items that are all 32-bit words. */
static void *take_list(Parser *parser, uint32_t *count, size_t size) {
    uint32_t *words = take_room(parser, count, size, size);
    for (size_t i = 0; words && i < *count * (size / sizeof *words); i++)
        words[i] = rl_read_u32(&parser->record);
    return words;
}

static bool check(Parser *parser, GError **error) {
    if (!parser->no_memory)
        return rl_reader_check(&parser->record, error);
    g_propagate_error(error, g_steal_pointer(&parser->no_memory));
    return false;
}

static bool read_shader(Parser *parser, RlShaderSet *set, GError **error) {
    uint32_t stage = rl_read_u32(&parser->record);
    RlShaderDesc shader = {.stage = MIN(stage, RL_STAGE_OTHER),
                           .hash = rl_read_u64(&parser->record)};
    shader.name = take_text(parser);
    shader.entry_point = take_text(parser);
    shader.file = take_text(parser);
    return check(parser, error) && rl_shader_set_add_shader(set, &shader, error);
}

static bool read_call_site(Parser *parser, RlShaderSet *set, GError **error) {
    RlCallSiteDesc site = {.shader = rl_read_u32(&parser->record)};
    uint32_t kind = rl_read_u32(&parser->record);
    site.kind = kind <= RL_CALL_HIT_OBJECT ? kind : RL_CALL_TRACE;
    site.ordinal = rl_read_u32(&parser->record);
    site.line = rl_read_u32(&parser->record);
    site.file = take_text(parser);
    site.function = take_text(parser);
    site.callers = rl_reader_left(&parser->record) ? take_text(parser) : NULL;
    return check(parser, error) && rl_shader_set_add_call_site(set, &site, error);
}

static bool read_pipeline(Parser *parser, RlShaderSet *set, GError **error) {
    RlPipelineDesc pipeline = {.name = take_text(parser)};
    uint32_t depth = rl_read_u32(&parser->record);
    pipeline.has_recursion_depth = depth != RL_NONE;
    pipeline.max_recursion_depth = pipeline.has_recursion_depth ? depth : 0;
    pipeline.shaders = take_list(parser, &pipeline.shader_count, sizeof *pipeline.shaders);
    pipeline.groups = take_list(parser, &pipeline.group_count, sizeof *pipeline.groups);
    pipeline.libraries = take_list(parser, &pipeline.library_count, sizeof *pipeline.libraries);
    return check(parser, error) && rl_shader_set_add_pipeline(set, &pipeline, error);
}

static void take_calls(Parser *parser, RlDispatchShaders *ran) {
    RlShaderCalls *calls = take_room(parser, &ran->call_count, CALLS_SIZE, sizeof *calls);
    for (uint32_t i = 0; calls && i < ran->call_count; i++) {
        calls[i].shader = rl_read_u32(&parser->record);
        calls[i].calls = rl_read_u64(&parser->record);
    }
    RlCallableUse *uses =
        take_room(parser, &ran->callable_use_count, MIN_CALLABLE_USE_SIZE, sizeof *uses);
    for (uint32_t i = 0; uses && i < ran->callable_use_count; i++) {
        uses[i].index = rl_read_u32(&parser->record);
        uses[i].calls = rl_read_u64(&parser->record);
        uses[i].launches = take_list(parser, &uses[i].launch_count, sizeof(uint32_t));
    }
    ran->calls = calls;
    ran->callable_uses = uses;
}

static void take_table(Parser *parser, RlShaderTable *table) {
    table->handle_size = rl_read_u32(&parser->record);
    for (size_t i = 0; i < RL_REGION_COUNT; i++) {
        RlTableRegion *region = &table->regions[i];
        region->address = rl_read_u64(&parser->record);
        region->size = rl_read_u64(&parser->record);
        region->stride = rl_read_u64(&parser->record);
        region->records = take_list(parser, &region->record_count, sizeof(uint32_t));
    }
}

static bool read_dispatch(Parser *parser, RlShaderSet *set, RlCapture *capture, GError **error) {
    uint32_t index = rl_read_u32(&parser->record);
    RlDispatchShaders ran = {.pipeline = rl_read_u32(&parser->record)};
    ran.unbuilt_tlas = take_text(parser);
    take_calls(parser, &ran);
    RlShaderTable table = {0};
    parser->record = rl_rlcap_take_record(&parser->record);
    if (rl_reader_left(&parser->record)) {
        take_table(parser, &table);
        ran.table = &table;
    }
    if (!check(parser, error))
        return false;
    if (index >= capture->dispatch_count || capture->dispatches[index].shaders)
        return rl_fail(error, RL_ERROR_FORMAT, "dispatch %u is out of range, or listed twice",
                       index);
    RlDispatch *dispatch = &capture->dispatches[index];
    dispatch->shaders =
        rl_shader_set_add_dispatch(set, &ran, rl_dispatch_launches(dispatch), error);
    return dispatch->shaders != NULL;
}

static bool read_record(RlReader record, RlShaderSet *set, RlCapture *capture, GError **error) {
    g_autoptr(GPtrArray) borrowed = g_ptr_array_new_with_free_func(g_free);
    Parser parser = {record, borrowed};
    switch (rl_read_u32(&parser.record)) {
    case RL_TAG_SHADER:
        return read_shader(&parser, set, error);
    case RL_TAG_CALL_SITE:
        return read_call_site(&parser, set, error);
    case RL_TAG_PIPELINE:
        return read_pipeline(&parser, set, error);
    case RL_TAG_DISPATCH_SHADERS:
        return read_dispatch(&parser, set, capture, error);
    default:
        return check(&parser, error);
    }
}

bool rl_rlcap_parse_shaders(GBytes *bytes, RlCapture *capture, GError **error) {
    RlReader reader = rl_reader_for_bytes(bytes, "their chunk");
    g_autoptr(RlShaderSet) set = rl_shader_set_new();
    while (rl_reader_left(&reader)) {
        if (read_record(rl_rlcap_take_record(&reader), set, capture, error))
            continue;
        for (uint32_t i = 0; i < capture->dispatch_count; i++)
            capture->dispatches[i].shaders = NULL;
        return false;
    }
    rl_shader_set_name_all(set);
    rl_shader_set_unref(capture->shaders);
    capture->shaders = g_steal_pointer(&set);
    return true;
}
