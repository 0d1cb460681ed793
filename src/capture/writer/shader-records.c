#include "capture/writer/shader-records.h"

#include "capture/writer/limits.h"

static bool all_below(const uint32_t *values, uint32_t count, uint32_t limit) {
    for (uint32_t i = 0; i < count; i++)
        if (!values || values[i] >= limit)
            return false;
    return true;
}

const char *rl_shader_fault(const RlShaderDesc *shader, uint32_t shader_count) {
    if (shader_count >= RL_MAX_SHADERS)
        return "it is past the limit on shaders";
    return shader->stage > RL_STAGE_OTHER ? "its stage is not an RlShaderStage" : NULL;
}

const char *rl_call_site_fault(const RlCallSiteDesc *site, uint32_t shader_count,
                               uint32_t call_site_count) {
    if (call_site_count >= RL_MAX_CALL_SITES)
        return "it is past the limit on call sites";
    if (site->kind > RL_CALL_HIT_OBJECT)
        return "its kind is not an RlCallKind";
    return site->shader >= shader_count ? "its shader has not been added" : NULL;
}

static bool group_is_sound(const RlShaderGroup *group, uint32_t shader_count) {
    const uint32_t shaders[] = {group->general, group->closest_hit, group->any_hit,
                                group->intersection};
    for (size_t i = 0; i < sizeof shaders / sizeof *shaders; i++)
        if (shaders[i] != RL_NONE && shaders[i] >= shader_count)
            return false;
    return true;
}

const char *rl_pipeline_fault(const RlPipelineDesc *pipeline, uint32_t shader_count,
                              uint32_t pipeline_count) {
    if (pipeline_count >= RL_MAX_SHADERS || pipeline->group_count > RL_MAX_RECORDS)
        return "it is past the limit on pipelines or groups";
    if (!all_below(pipeline->shaders, pipeline->shader_count, shader_count))
        return "one of its shaders has not been added";
    if (!all_below(pipeline->libraries, pipeline->library_count, pipeline_count))
        return "one of its libraries is not an earlier pipeline";
    for (uint32_t i = 0; i < pipeline->group_count; i++)
        if (!pipeline->groups || !group_is_sound(&pipeline->groups[i], shader_count))
            return "one of its groups names a shader that has not been added";
    return NULL;
}

static const char *region_fault(const RlTableRegion *region, uint32_t group_count) {
    if (region->record_count > RL_MAX_RECORDS)
        return "a region of its shader table is past the limit on records";
    for (uint32_t i = 0; i < region->record_count; i++)
        if (!region->records ||
            (region->records[i] >= group_count && region->records[i] < RL_RECORD_FOREIGN))
            return "a record of its shader table names a group that its pipeline lacks";
    return NULL;
}

const char *rl_dispatch_shaders_fault(const RlDispatchShaders *ran, uint32_t shader_count,
                                      uint32_t group_count, uint32_t launches) {
    for (uint32_t i = 0; i < ran->call_count; i++)
        if (!ran->calls || ran->calls[i].shader >= shader_count)
            return "it counts the calls of a shader that has not been added";
    for (uint32_t i = 0; i < ran->callable_use_count; i++)
        if (!ran->callable_uses || !all_below(ran->callable_uses[i].launches,
                                              ran->callable_uses[i].launch_count, launches))
            return "a callable shader is used by a launch outside it";
    const char *fault = NULL;
    for (size_t i = 0; ran->table && !fault && i < RL_REGION_COUNT; i++)
        fault = region_fault(&ran->table->regions[i], group_count);
    return fault;
}

const char *rl_file_without_folders(const char *path) {
    for (const char *at = path; at && *at; at++)
        if (*at == '/' || *at == '\\')
            path = at + 1;
    return path;
}

static size_t begin_tagged(RlBuffer *out, uint32_t tag) {
    size_t start = rl_buffer_begin_record(out);
    rl_buffer_put_u32(out, tag);
    return start;
}

/* A count, then that many items of `width` words. */
static void put_list(RlBuffer *out, const void *items, uint32_t count, size_t width) {
    rl_buffer_put_u32(out, count);
    uint8_t *room = rl_buffer_extend(out, count, width * sizeof(uint32_t));
    if (room)
        rl_store_words(room, items, count * width);
}

uint32_t rl_shader_records_add_shader(RlShaderRecords *records, const RlShaderDesc *shader) {
    RlBuffer *out = &records->bytes;
    size_t start = begin_tagged(out, RL_TAG_SHADER);
    rl_buffer_put_u32(out, shader->stage);
    rl_buffer_put_u64(out, shader->hash);
    rl_buffer_put_text(out, shader->name);
    rl_buffer_put_text(out, shader->entry_point);
    rl_buffer_put_text(out, rl_file_without_folders(shader->file));
    rl_buffer_end_record(out, start);
    return records->shader_count++;
}

uint32_t rl_shader_records_add_call_site(RlShaderRecords *records, const RlCallSiteDesc *site) {
    RlBuffer *out = &records->bytes;
    size_t start = begin_tagged(out, RL_TAG_CALL_SITE);
    rl_buffer_put_u32(out, site->shader);
    rl_buffer_put_u32(out, site->kind);
    rl_buffer_put_u32(out, site->ordinal);
    rl_buffer_put_u32(out, site->line);
    rl_buffer_put_text(out, rl_file_without_folders(site->file));
    rl_buffer_put_text(out, site->function);
    rl_buffer_put_text(out, site->callers);
    rl_buffer_end_record(out, start);
    return records->call_site_count++;
}

uint32_t rl_shader_records_add_pipeline(RlShaderRecords *records, const RlPipelineDesc *pipeline) {
    RlBuffer *out = &records->bytes;
    size_t start = begin_tagged(out, RL_TAG_PIPELINE);
    rl_buffer_put_text(out, pipeline->name);
    rl_buffer_put_u32(out, pipeline->has_recursion_depth ? pipeline->max_recursion_depth : RL_NONE);
    put_list(out, pipeline->shaders, pipeline->shader_count, 1);
    put_list(out, pipeline->groups, pipeline->group_count,
             sizeof(RlShaderGroup) / sizeof(uint32_t));
    put_list(out, pipeline->libraries, pipeline->library_count, 1);
    rl_buffer_end_record(out, start);
    rl_buffer_append(&records->group_counts, &pipeline->group_count, sizeof(uint32_t));
    return records->pipeline_count++;
}

static void put_table(RlBuffer *out, const RlShaderTable *table) {
    rl_buffer_put_u32(out, table->handle_size);
    for (size_t i = 0; i < RL_REGION_COUNT; i++) {
        const RlTableRegion *region = &table->regions[i];
        rl_buffer_put_u64(out, region->address);
        rl_buffer_put_u64(out, region->size);
        rl_buffer_put_u64(out, region->stride);
        put_list(out, region->records, region->record_count, 1);
    }
}

void rl_shader_records_add_dispatch(RlShaderRecords *records, uint32_t dispatch,
                                    const RlDispatchShaders *ran) {
    RlBuffer *out = &records->bytes;
    size_t start = begin_tagged(out, RL_TAG_DISPATCH_SHADERS);
    rl_buffer_put_u32(out, dispatch);
    rl_buffer_put_u32(out, ran->pipeline);
    rl_buffer_put_text(out, ran->unbuilt_tlas);
    rl_buffer_put_u32(out, ran->call_count);
    for (uint32_t i = 0; i < ran->call_count; i++) {
        rl_buffer_put_u32(out, ran->calls[i].shader);
        rl_buffer_put_u64(out, ran->calls[i].calls);
    }
    rl_buffer_put_u32(out, ran->callable_use_count);
    for (uint32_t i = 0; i < ran->callable_use_count; i++) {
        const RlCallableUse *use = &ran->callable_uses[i];
        rl_buffer_put_u32(out, use->index);
        rl_buffer_put_u64(out, use->calls);
        put_list(out, use->launches, use->launch_count, 1);
    }
    size_t table = rl_buffer_begin_record(out);
    if (ran->table)
        put_table(out, ran->table);
    rl_buffer_end_record(out, table);
    rl_buffer_end_record(out, start);
}

void rl_shader_records_clear(RlShaderRecords *records) {
    rl_buffer_clear(&records->bytes);
    rl_buffer_clear(&records->group_counts);
}
