/* Names for people, from the best that the program gave. A name gets longer only as far as it
 * must to differ from the others. */
#include "core/model/shaders.h"

#include <string.h>

enum { MOST_CALLERS_NAMED = 4 };

const char *rl_stage_id(RlShaderStage stage) {
    static const char *const ids[] = {"raygen",   "closest_hit", "any_hit",  "intersection", "miss",
                                      "callable", "compute",     "fragment", "other"};
    return ids[stage];
}

typedef struct {
    const RlShaderSet *set;
    const char **pipeline_names; /* For each shader: that of the first named pipeline with it. */
    uint32_t caller;             /* How far out the caller is that tells sites apart. */
} Namer;

/* What tells an item from others of the same name, or NULL. Free it with g_free. */
typedef char *(*Suffix)(const Namer *namer, uint32_t index, const char *name);

static void tell_apart(const Namer *namer, char **names, Suffix suffix) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) repeated = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **name = names; *name; name++)
        if (!g_hash_table_add(seen, *name))
            g_hash_table_add(repeated, g_strdup(*name));
    for (uint32_t i = 0; names[i]; i++) {
        g_autofree char *more =
            g_hash_table_contains(repeated, names[i]) ? suffix(namer, i, names[i]) : NULL;
        if (!more)
            continue;
        g_autofree char *shorter = names[i];
        names[i] = g_strconcat(shorter, more, NULL);
    }
}

static bool is_telling(const char *function) {
    return function && strcmp(function, "main") != 0;
}

static char *hash_suffix(const Namer *namer, uint32_t index, const char *name) {
    enum { SHOWN_BITS = 24 };
    uint64_t hash = namer->set->shaders[index].hash;
    return g_strdup_printf(" %06x", (unsigned)((hash ^ hash >> 40) & ((1U << SHOWN_BITS) - 1)));
}

static char *pipeline_suffix(const Namer *namer, uint32_t index, const char *name) {
    const char *pipeline = namer->pipeline_names[index];
    return pipeline && !strstr(name, pipeline) ? g_strconcat(" in ", pipeline, NULL) : NULL;
}

static char *index_suffix(const Namer *namer, uint32_t index, const char *name) {
    return g_strdup_printf(" [%u]", index);
}

static char *name_shader(const Namer *namer, uint32_t index) {
    const RlShaderDesc *shader = &namer->set->shaders[index];
    const char *module = shader->name ? shader->name : shader->file;
    const char *entry = is_telling(shader->entry_point) ? shader->entry_point : NULL;
    if (module && entry && strcmp(module, entry) != 0)
        return g_strdup_printf("%s (%s)", entry, module);
    if (module || entry)
        return g_strdup(module ? module : entry);
    g_autofree char *stage = g_strdelimit(g_strdup(rl_stage_id(shader->stage)), "_", '-');
    if (namer->pipeline_names[index])
        return g_strdup_printf("%s %s", namer->pipeline_names[index], stage);
    g_autofree char *hash = hash_suffix(namer, index, NULL);
    return g_strconcat(stage, hash, NULL);
}

static char *name_call_site(const RlShaderSet *set, const RlCallSiteDesc *site) {
    const RlShaderDesc *shader = &set->shaders[site->shader];
    const char *function = is_telling(site->function) ? site->function : NULL;
    if (site->file && site->line)
        return function ? g_strdup_printf("%s (%s:%u)", function, site->file, site->line)
                        : g_strdup_printf("%s:%u", site->file, site->line);
    const char *owner = set->shader_names[site->shader];
    return function && g_strcmp0(function, shader->entry_point) != 0
               ? g_strdup_printf("%s in %s", function, owner)
               : g_strdup(owner);
}

/* Sites of different shaders share a line where the shaders share a file. */
static char *shader_suffix(const Namer *namer, uint32_t index, const char *name) {
    const char *owner = namer->set->shader_names[namer->set->call_sites[index].shader];
    return strstr(name, owner) ? NULL : g_strconcat(" in ", owner, NULL);
}

/* Each inlined copy of a function has the same line. */
static char *caller_suffix(const Namer *namer, uint32_t index, const char *name) {
    const char *callers = namer->set->call_sites[index].callers;
    g_auto(GStrv) places = g_strsplit(callers ? callers : "", "\n", (int)namer->caller + 2);
    return namer->caller < g_strv_length(places) ? g_strconcat(" via ", places[namer->caller], NULL)
                                                 : NULL;
}

static char *ordinal_suffix(const Namer *namer, uint32_t index, const char *name) {
    return g_strdup_printf(", call %" G_GUINT64_FORMAT,
                           (guint64)namer->set->call_sites[index].ordinal + 1);
}

void rl_shader_set_name_all(RlShaderSet *set) {
    g_autofree const char **pipeline_names = g_new0(const char *, set->shader_count + 1);
    for (uint32_t i = set->pipeline_count; i-- > 0;)
        for (uint32_t s = 0; set->pipelines[i].name && s < set->pipelines[i].shader_count; s++)
            pipeline_names[set->pipelines[i].shaders[s]] = set->pipelines[i].name;
    Namer namer = {set, pipeline_names};

    char **names = g_new0(char *, set->shader_count + 1);
    for (uint32_t i = 0; i < set->shader_count; i++)
        names[i] = name_shader(&namer, i);
    tell_apart(&namer, names, pipeline_suffix);
    tell_apart(&namer, names, hash_suffix);
    tell_apart(&namer, names, index_suffix);
    set->shader_names = (const char *const *)names;

    names = g_new0(char *, set->call_site_count + 1);
    for (uint32_t i = 0; i < set->call_site_count; i++)
        names[i] = name_call_site(set, &set->call_sites[i]);
    for (; namer.caller < MOST_CALLERS_NAMED; namer.caller++)
        tell_apart(&namer, names, caller_suffix);
    set->call_site_places = (const char *const *)g_strdupv(names);
    tell_apart(&namer, names, shader_suffix);
    tell_apart(&namer, names, ordinal_suffix);
    tell_apart(&namer, names, index_suffix);
    set->call_site_names = (const char *const *)names;
}

char *rl_shader_group_name(const RlShaderSet *set, const RlShaderGroup *group) {
    const uint32_t shaders[] = {group->general, group->closest_hit, group->any_hit,
                                group->intersection};
    GString *name = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(shaders); i++)
        if (shaders[i] != RL_NONE)
            g_string_append_printf(name, "%s%s", name->len ? ", " : "",
                                   set->shader_names[shaders[i]]);
    return g_string_free(name, FALSE);
}
