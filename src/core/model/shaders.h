/* The shaders, call sites and pipelines of a capture. A loader adds them, in the order in which
 * the writer takes them, and then names them; after that the set is read-only and may be shared. */
#pragma once

#include "base/error.h"
#include "capture/writer/ref.h"

#include <raylens/types.h>

typedef struct RlShaderStore RlShaderStore;

/* Absent text is NULL. Every index in these is in range, or RL_NONE where its type allows that. */
typedef struct {
    uint32_t shader_count, call_site_count, pipeline_count;
    const RlShaderDesc *shaders;
    const RlCallSiteDesc *call_sites;
    const RlPipelineDesc *pipelines; /* The `shaders` of each are in rising order. */
    /* For people, and no two alike: "lighting.rchit", and "sun_shadow (lighting.rchit:88)". */
    const char *const *shader_names, *const *call_site_names;
    const char *const *call_site_places; /* Shorter, and alike where shaders share a line. */
    RlShaderStore *store;
    RlRefCount references;
} RlShaderSet;

RlShaderSet *rl_shader_set_new(void);
void rl_shader_set_unref(RlShaderSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlShaderSet, rl_shader_set_unref)

/* These check and copy what they are given. */
bool rl_shader_set_add_shader(RlShaderSet *set, const RlShaderDesc *shader, GError **error);
bool rl_shader_set_add_call_site(RlShaderSet *set, const RlCallSiteDesc *site, GError **error);
bool rl_shader_set_add_pipeline(RlShaderSet *set, const RlPipelineDesc *pipeline, GError **error);
/* For RlDispatch.shaders: its `calls` are by shader, and its `callable_uses` by index. */
const RlDispatchShaders *rl_shader_set_add_dispatch(RlShaderSet *set, const RlDispatchShaders *ran,
                                                    uint32_t launches, GError **error);
/* Call it once, after the last addition. */
void rl_shader_set_name_all(RlShaderSet *set);

/* "raygen", "closest_hit" and so on, as the command line spells them. */
const char *rl_stage_id(RlShaderStage stage);

bool rl_pipeline_has_shader(const RlPipelineDesc *pipeline, uint32_t shader);
/* NULL if they were not counted. */
const RlShaderCalls *rl_find_shader_calls(const RlDispatchShaders *ran, uint32_t shader);

/* The names of a group's shaders, joined with ", "; empty if it has none. Free it with g_free. */
char *rl_shader_group_name(const RlShaderSet *set, const RlShaderGroup *group);
