#include "core/model/shaders.h"

#include "base/vector.h"
#include "capture/writer/order.h"
#include "capture/writer/shader-records.h"

#include <stdlib.h>

struct RlShaderStore {
    RlVector shaders, call_sites, pipelines;
    GPtrArray *copies;
    GStringChunk *strings;
};

RlShaderSet *rl_shader_set_new(void) {
    RlShaderSet *set = g_new0(RlShaderSet, 1);
    set->store = g_new(RlShaderStore, 1);
    *set->store =
        (RlShaderStore){RL_VECTOR(RlShaderDesc, "shaders"), RL_VECTOR(RlCallSiteDesc, "call sites"),
                        RL_VECTOR(RlPipelineDesc, "pipelines"),
                        g_ptr_array_new_with_free_func(g_free), g_string_chunk_new(1024)};
    return set;
}

void rl_shader_set_unref(RlShaderSet *set) {
    if (!set || !rl_ref_release(&set->references))
        return;
    rl_vector_clear(&set->store->shaders);
    rl_vector_clear(&set->store->call_sites);
    rl_vector_clear(&set->store->pipelines);
    g_ptr_array_unref(set->store->copies);
    g_string_chunk_free(set->store->strings);
    g_strfreev((char **)set->shader_names);
    g_strfreev((char **)set->call_site_names);
    g_strfreev((char **)set->call_site_places);
    g_free(set->store);
    g_free(set);
}

static const char *keep_text(RlShaderSet *set, const char *text) {
    return text && *text ? g_string_chunk_insert_const(set->store->strings, text) : NULL;
}

/* Points `*items` at a copy of them, which is sorted if they start with a uint32_t key. */
static bool keep_items(RlShaderSet *set, void *items, size_t count, size_t size, bool sort,
                       GError **error) {
    void **pointer = items, *copy = count ? rl_try_alloc(count, size, "shaders", error) : NULL;
    if (copy) {
        memcpy(copy, *pointer, count * size);
        if (sort)
            qsort(copy, count, size, rl_order_u32);
        g_ptr_array_add(set->store->copies, copy);
    }
    *pointer = copy;
    return copy || !count;
}

#define keep(set, items, count, error)                                                             \
    keep_items(set, &(items), count, sizeof *(items), false, error)
#define keep_sorted(set, items, count, error)                                                      \
    keep_items(set, &(items), count, sizeof *(items), true, error)

static bool check(const char *kind, const char *fault, GError **error) {
    return !fault || rl_fail(error, RL_ERROR_FORMAT, "a %s is corrupt: %s", kind, fault);
}

bool rl_shader_set_add_shader(RlShaderSet *set, const RlShaderDesc *shader, GError **error) {
    RlShaderDesc copy = *shader;
    copy.name = keep_text(set, shader->name);
    copy.entry_point = keep_text(set, shader->entry_point);
    copy.file = keep_text(set, shader->file);
    if (!check("shader", rl_shader_fault(shader, set->shader_count), error) ||
        !rl_vector_append(&set->store->shaders, &copy, 1, error))
        return false;
    set->shaders = set->store->shaders.items;
    set->shader_count++;
    return true;
}

bool rl_shader_set_add_call_site(RlShaderSet *set, const RlCallSiteDesc *site, GError **error) {
    RlCallSiteDesc copy = *site;
    copy.file = keep_text(set, site->file);
    copy.function = keep_text(set, site->function);
    copy.callers = keep_text(set, site->callers);
    if (!check("call site", rl_call_site_fault(site, set->shader_count, set->call_site_count),
               error) ||
        !rl_vector_append(&set->store->call_sites, &copy, 1, error))
        return false;
    set->call_sites = set->store->call_sites.items;
    set->call_site_count++;
    return true;
}

bool rl_shader_set_add_pipeline(RlShaderSet *set, const RlPipelineDesc *pipeline, GError **error) {
    RlPipelineDesc copy = *pipeline;
    copy.name = keep_text(set, pipeline->name);
    if (!check("pipeline", rl_pipeline_fault(pipeline, set->shader_count, set->pipeline_count),
               error) ||
        !keep_sorted(set, copy.shaders, copy.shader_count, error) ||
        !keep(set, copy.groups, copy.group_count, error) ||
        !keep(set, copy.libraries, copy.library_count, error) ||
        !rl_vector_append(&set->store->pipelines, &copy, 1, error))
        return false;
    set->pipelines = set->store->pipelines.items;
    set->pipeline_count++;
    return true;
}

static bool keep_dispatch(RlShaderSet *set, RlDispatchShaders *ran, GError **error) {
    ran->unbuilt_tlas = keep_text(set, ran->unbuilt_tlas);
    bool ok = keep_sorted(set, ran->calls, ran->call_count, error) &&
              keep_sorted(set, ran->callable_uses, ran->callable_use_count, error) &&
              keep(set, ran->table, ran->table != NULL, error);
    RlCallableUse *uses = (RlCallableUse *)ran->callable_uses;
    for (uint32_t i = 0; ok && i < ran->callable_use_count; i++)
        ok = keep(set, uses[i].launches, uses[i].launch_count, error);
    RlShaderTable *table = (RlShaderTable *)ran->table;
    for (size_t i = 0; ok && table && i < RL_REGION_COUNT; i++)
        ok = keep(set, table->regions[i].records, table->regions[i].record_count, error);
    return ok;
}

const RlDispatchShaders *rl_shader_set_add_dispatch(RlShaderSet *set, const RlDispatchShaders *ran,
                                                    uint32_t launches, GError **error) {
    const char *fault =
        ran->pipeline < set->pipeline_count
            ? rl_dispatch_shaders_fault(ran, set->shader_count,
                                        set->pipelines[ran->pipeline].group_count, launches)
            : "its pipeline has not been added";
    if (!check("dispatch", fault, error))
        return NULL;
    RlDispatchShaders *copy = g_memdup2(ran, sizeof *ran);
    g_ptr_array_add(set->store->copies, copy);
    return keep_dispatch(set, copy, error) ? copy : NULL;
}

bool rl_pipeline_has_shader(const RlPipelineDesc *pipeline, uint32_t shader) {
    size_t at = RL_BINARY_SEARCH(i, pipeline->shader_count, pipeline->shaders[i] >= shader);
    return at < pipeline->shader_count && pipeline->shaders[at] == shader;
}

const RlShaderCalls *rl_find_shader_calls(const RlDispatchShaders *ran, uint32_t shader) {
    size_t at = RL_BINARY_SEARCH(i, ran->call_count, ran->calls[i].shader >= shader);
    return at < ran->call_count && ran->calls[at].shader == shader ? &ran->calls[at] : NULL;
}
