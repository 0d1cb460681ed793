#include "capture/layer/save/shaders.h"

#include "capture/writer/limits.h"

/* In these, an index is stored plus one, so that 0 means that it has not been written. */
typedef struct {
    const RlShaderIdentity *identity;
    uint32_t index;
    uint32_t site_count, sites[];
} SavedShader;

static const char *chars_of(const RlText *text) {
    return text ? text->chars : NULL;
}

static SavedShader *save_shader(RlShaderSaver *saver, const RlShaderIdentity *shader) {
    uint32_t sites = shader->symbols.site_count;
    SavedShader *saved =
        rl_hash_map_obtain(&saver->shaders, shader->hash, sizeof *saved + sites * sizeof(uint32_t));
    if (!saved || saved->identity)
        return saved;
    RlText *name = rl_debug_name_get(shader->name);
    const RlShaderDesc desc = {chars_of(name), shader->entry_point->chars, shader->symbols.file,
                               shader->hash, shader->stage};
    *saved = (SavedShader){shader, rl_writer_add_shader(saver->writer, &desc) + 1, sites};
    rl_text_unref(name);
    return saved;
}

static uint32_t save_pipeline(RlShaderSaver *saver, const RlPipelineOutline *outline);

/* Each array has room for the outline's items. */
static uint32_t write_pipeline(RlShaderSaver *saver, const RlPipelineOutline *outline,
                               uint32_t *shaders, RlShaderGroup *groups, uint32_t *libraries) {
    RlPipelineDesc desc = {.shaders = shaders,
                           .groups = groups,
                           .libraries = libraries,
                           .max_recursion_depth = outline->max_recursion_depth,
                           .has_recursion_depth = outline->has_recursion_depth};
    for (size_t i = 0; i < outline->shaders.count; i++) {
        const SavedShader *saved = save_shader(saver, outline->shaders.items[i]);
        if (!saved)
            return RL_NONE;
        shaders[i] = saved->index - 1;
    }
    RL_EACH (library, &outline->libraries) {
        libraries[desc.library_count] = save_pipeline(saver, *library);
        desc.library_count += libraries[desc.library_count] != RL_NONE;
    }
    for (; !outline->is_partial && desc.group_count < outline->groups.count; desc.group_count++) {
        RlShaderGroup *group = &groups[desc.group_count];
        *group = outline->groups.items[desc.group_count];
        uint32_t *members[] = {&group->general, &group->closest_hit, &group->any_hit,
                               &group->intersection};
        for (size_t i = 0; i < RL_COUNT(members); i++)
            *members[i] = *members[i] == RL_NONE ? RL_NONE : shaders[*members[i]];
    }
    qsort(shaders, outline->shaders.count, sizeof *shaders, rl_order_u32);
    for (size_t i = 0; i < outline->shaders.count; i++)
        if (i == 0 || shaders[i] != shaders[desc.shader_count - 1])
            shaders[desc.shader_count++] = shaders[i];
    RlText *name = rl_debug_name_get(outline->name);
    desc.name = chars_of(name);
    uint32_t index = rl_writer_add_pipeline(saver->writer, &desc);
    rl_text_unref(name);
    return index;
}

static uint32_t save_pipeline(RlShaderSaver *saver, const RlPipelineOutline *outline) {
    uint32_t *saved =
        outline ? rl_hash_map_obtain(&saver->pipelines, (uintptr_t)outline, sizeof *saved) : NULL;
    if (!saved || *saved)
        return saved ? *saved - 1 : RL_NONE;
    uint32_t *indices =
        rl_allocate(outline->shaders.count + outline->libraries.count + 1, sizeof *indices);
    RlShaderGroup *groups = rl_allocate(outline->groups.count + 1, sizeof *groups);
    if (indices && groups)
        *saved =
            write_pipeline(saver, outline, indices, groups, indices + outline->shaders.count) + 1;
    free(indices);
    free(groups);
    return *saved - 1;
}

void rl_shader_saver_move_to(RlShaderSaver *saver, const RlTrace *trace) {
    const RlPipelineOutline *outline = trace->call->pipeline->outline;
    saver->trace = trace;
    saver->callable_calls.count = saver->calls.count = saver->callable_uses.count = 0;
    saver->ran = (RlDispatchShaders){.pipeline = save_pipeline(saver, outline)};
    rl_hash_map_clear(&saver->by_id, NULL);
    for (size_t i = 0; saver->ran.pipeline != RL_NONE && i < outline->shaders.count; i++) {
        const RlShaderIdentity *shader = outline->shaders.items[i];
        rl_hash_map_add(&saver->by_id, shader->id, save_shader(saver, shader));
    }
}

uint32_t rl_shader_saver_call_site(RlShaderSaver *saver, uint32_t shader_id, uint32_t ordinal) {
    SavedShader *shader = rl_hash_map_get(&saver->by_id, shader_id);
    if (!shader || ordinal >= shader->site_count)
        return RL_NONE;
    if (!shader->sites[ordinal] && saver->call_site_count < RL_MAX_CALL_SITES) {
        const RlSiteSymbols *site = &shader->identity->symbols.sites[ordinal];
        const RlCallSiteDesc desc = {shader->index - 1, site->kind,     ordinal,      site->line,
                                     site->file,        site->function, site->callers};
        shader->sites[ordinal] = rl_writer_add_call_site(saver->writer, &desc) + 1;
        saver->call_site_count++;
    }
    return shader->sites[ordinal] - 1;
}

void rl_shader_saver_add_calls(RlShaderSaver *saver, uint32_t shader_id, uint64_t calls) {
    const SavedShader *shader = rl_hash_map_get(&saver->by_id, shader_id);
    if (shader)
        (void)rl_array_add(&saver->calls, (RlShaderCalls){shader->index - 1, calls});
}

void rl_shader_saver_add_callable(RlShaderSaver *saver, uint32_t index, uint32_t launch) {
    (void)rl_array_add(&saver->callable_calls, (RlCallableCall){index, launch});
}

static bool read_table(RlShaderSaver *saver) {
    const RlCall *call = saver->trace->call;
    const RlBlock *block = saver->trace->after;
    const uint8_t *bytes = call->table.is_known ? rl_block_read(block) : NULL;
    if (!bytes)
        return false;
    RlCopiedHandles regions[RL_REGION_COUNT];
    size_t total = 1;
    for (RlRegionKind kind = 0; kind < RL_REGION_COUNT; kind++) {
        regions[kind] = rl_table_copy_read(&call->table, bytes + block->size, kind);
        total += regions[kind].count;
    }
    if (!rl_array_reserve(&saver->records, total))
        return false;
    uint32_t *next = saver->records.items;
    saver->table = (RlShaderTable){.handle_size = RL_HANDLE_SIZE};
    for (RlRegionKind kind = 0; kind < RL_REGION_COUNT; kind++) {
        const RlCopiedHandles *handles = &regions[kind];
        saver->table.regions[kind] =
            (RlTableRegion){handles->given.deviceAddress, handles->given.size,
                            handles->given.stride, next, handles->count};
        for (uint32_t i = 0; i < handles->count; i++)
            *next++ =
                rl_outline_find_group(call->pipeline->outline, handles->first + i * handles->step);
    }
    return true;
}

static bool selects_callable(const RlShaderSaver *saver, uint32_t index) {
    const RlPipelineOutline *outline = saver->trace->call->pipeline->outline;
    const RlTableRegion *region = &saver->table.regions[RL_REGION_CALLABLE];
    uint32_t record = region->stride ? index : 0;
    uint32_t group = record < region->record_count ? region->records[record] : RL_RECORD_UNREAD;
    uint32_t shader = group < RL_RECORD_FOREIGN ? outline->groups.items[group].general : RL_NONE;
    return shader != RL_NONE && outline->shaders.items[shader]->stage == RL_STAGE_CALLABLE;
}

static int compare_calls(const void *left, const void *right) {
    const RlCallableCall *a = left, *b = right;
    return a->index != b->index ? RL_ORDER(a->index, b->index) : RL_ORDER(a->launch, b->launch);
}

static void sum_callable_calls(RlShaderSaver *saver) {
    const RlCallableCall *calls = saver->callable_calls.items;
    size_t count = saver->callable_calls.count;
    if (!rl_array_reserve(&saver->launches, count))
        return;
    rl_array_sort(&saver->callable_calls, compare_calls);
    uint32_t *next = saver->launches.items;
    for (size_t i = 0; i < count;) {
        RlCallableUse use = {calls[i].index, .launches = next};
        bool is_listed = saver->ran.table && !selects_callable(saver, use.index);
        for (; i < count && calls[i].index == use.index; i++, use.calls++)
            if (is_listed && (use.calls == 0 || calls[i].launch != calls[i - 1].launch))
                next[use.launch_count++] = calls[i].launch;
        next += use.launch_count;
        (void)rl_array_add(&saver->callable_uses, use);
    }
}

RlDispatchShaders *rl_shader_saver_describe(RlShaderSaver *saver) {
    RlDispatchShaders *ran = &saver->ran;
    if (ran->pipeline == RL_NONE)
        return NULL;
    ran->table = read_table(saver) ? &saver->table : NULL;
    sum_callable_calls(saver);
    ran->calls = saver->calls.items;
    ran->call_count = (uint32_t)saver->calls.count;
    ran->callable_uses = saver->callable_uses.items;
    ran->callable_use_count = (uint32_t)saver->callable_uses.count;
    return ran;
}

void rl_shader_saver_clear(RlShaderSaver *saver) {
    rl_hash_map_clear(&saver->by_id, NULL);
    rl_hash_map_clear(&saver->shaders, free);
    rl_hash_map_clear(&saver->pipelines, free);
    rl_array_free(&saver->callable_calls);
    rl_array_free(&saver->calls);
    rl_array_free(&saver->callable_uses);
    rl_array_free(&saver->records);
    rl_array_free(&saver->launches);
}
