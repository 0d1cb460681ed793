#include "analyze/frame/names.h"

typedef struct {
    RlFlagSet set;
    uint32_t flag;
    const char *vulkan;
    const char *directx; /* NULL where it is the same. */
} FlagName;

static const FlagName flag_names[] = {
    {RL_FLAGS_BUILD, RL_BUILD_ALLOW_UPDATE, "ALLOW_UPDATE"},
    {RL_FLAGS_BUILD, RL_BUILD_ALLOW_COMPACTION, "ALLOW_COMPACTION"},
    {RL_FLAGS_BUILD, RL_BUILD_FAST_TRACE, "PREFER_FAST_TRACE"},
    {RL_FLAGS_BUILD, RL_BUILD_FAST_BUILD, "PREFER_FAST_BUILD"},
    {RL_FLAGS_BUILD, RL_BUILD_LOW_MEMORY, "LOW_MEMORY", "MINIMIZE_MEMORY"},
    {RL_FLAGS_GEOMETRY, RL_GEOMETRY_OPAQUE, "OPAQUE"},
    {RL_FLAGS_GEOMETRY, RL_GEOMETRY_NO_DUPLICATE_ANY_HIT, "NO_DUPLICATE_ANY_HIT_INVOCATION",
     "NO_DUPLICATE_ANYHIT_INVOCATION"},
    {RL_FLAGS_INSTANCE, RL_INSTANCE_CULL_DISABLE, "TRIANGLE_FACING_CULL_DISABLE",
     "TRIANGLE_CULL_DISABLE"},
    {RL_FLAGS_INSTANCE, RL_INSTANCE_FLIP_FACING, "TRIANGLE_FLIP_FACING",
     "TRIANGLE_FRONT_COUNTERCLOCKWISE"},
    {RL_FLAGS_INSTANCE, RL_INSTANCE_FORCE_OPAQUE, "FORCE_OPAQUE"},
    {RL_FLAGS_INSTANCE, RL_INSTANCE_FORCE_NO_OPAQUE, "FORCE_NO_OPAQUE", "FORCE_NON_OPAQUE"},
    {RL_FLAGS_RAY, RL_RAY_OPAQUE, "Opaque", "FORCE_OPAQUE"},
    {RL_FLAGS_RAY, RL_RAY_NO_OPAQUE, "NoOpaque", "FORCE_NON_OPAQUE"},
    {RL_FLAGS_RAY, RL_RAY_TERMINATE_ON_FIRST_HIT, "TerminateOnFirstHit",
     "ACCEPT_FIRST_HIT_AND_END_SEARCH"},
    {RL_FLAGS_RAY, RL_RAY_SKIP_CLOSEST_HIT, "SkipClosestHitShader", "SKIP_CLOSEST_HIT_SHADER"},
    {RL_FLAGS_RAY, RL_RAY_CULL_BACK_FACING, "CullBackFacingTriangles",
     "CULL_BACK_FACING_TRIANGLES"},
    {RL_FLAGS_RAY, RL_RAY_CULL_FRONT_FACING, "CullFrontFacingTriangles",
     "CULL_FRONT_FACING_TRIANGLES"},
    {RL_FLAGS_RAY, RL_RAY_CULL_OPAQUE, "CullOpaque", "CULL_OPAQUE"},
    {RL_FLAGS_RAY, RL_RAY_CULL_NO_OPAQUE, "CullNoOpaque", "CULL_NON_OPAQUE"},
    {RL_FLAGS_RAY, RL_RAY_SKIP_TRIANGLES, "SkipTriangles", "SKIP_TRIANGLES"},
    {RL_FLAGS_RAY, RL_RAY_SKIP_BOXES, "SkipAABBs", "SKIP_PROCEDURAL_PRIMITIVES"},
};

/* NULL if the set has no such bit. */
static const char *flag_name(const RlCapture *capture, RlFlagSet set, uint32_t flag) {
    for (size_t i = 0; i < G_N_ELEMENTS(flag_names); i++) {
        const FlagName *name = &flag_names[i];
        if (name->set == set && name->flag == flag)
            return name->directx && rl_capture_is_directx(capture) ? name->directx : name->vulkan;
    }
    return NULL;
}

static void append_flag(RlFlagText *out, const char *name) {
    if (out->text[0])
        g_strlcat(out->text, " | ", sizeof out->text);
    g_strlcat(out->text, name, sizeof out->text);
}

RlFlagText rl_flags_text(const RlCapture *capture, RlFlagSet set, uint32_t flags) {
    RlFlagText out;
    out.text[0] = '\0';
    uint32_t unnamed = 0;
    for (uint32_t left = flags; left; left &= left - 1) {
        uint32_t flag = left & (~left + 1);
        const char *name = flag_name(capture, set, flag);
        if (name)
            append_flag(&out, name);
        else
            unnamed |= flag;
    }
    if (unnamed) {
        char number[16];
        g_snprintf(number, sizeof number, "0x%x", unnamed);
        append_flag(&out, number);
    }
    if (!flags)
        append_flag(&out, "none");
    return out;
}

const char *rl_shader_type_key(RlShaderType type) {
    static const char *const keys[RL_SHADER_TYPE_COUNT] = {
        "raygen", "closest_hit", "any_hit", "intersection", "miss", "callable"};
    return keys[type];
}

const char *rl_shader_type_title(RlShaderType type) {
    static const char *const titles[RL_SHADER_TYPE_COUNT] = {
        "Ray generation", "Closest hit", "Any hit", "Intersection", "Miss", "Callable"};
    return titles[type];
}

const char *rl_ray_result_name(uint32_t result) {
    static const char *const names[] = {"unknown", "miss", "hit", "occluded"};
    return names[result < G_N_ELEMENTS(names) ? result : RL_RESULT_UNKNOWN];
}

const char *rl_instance_state_name(RlInstanceState state) {
    static const char *const names[] = {
        [RL_STATE_ACTIVE] = "active",    [RL_STATE_MISSING_BLAS] = "missing BLAS",
        [RL_STATE_MASK_ZERO] = "mask 0", [RL_STATE_NULL] = "null",
        [RL_STATE_DROPPED] = "inactive", [RL_STATE_GAP] = "not in the file",
    };
    return names[state];
}

static bool has_groups(const RlDispatch *dispatch) {
    return dispatch->groups[0] != 0;
}

/* What a dispatch's size counts, or NULL if it is the call's own arguments. */
static const char *size_unit(const RlDispatch *dispatch) {
    const char *api = dispatch->api ? dispatch->api : "";
    if (has_groups(dispatch) || g_str_has_prefix(api, "vkCmdDispatch"))
        return "threads";
    return g_str_has_prefix(api, "vkCmdDraw") ? "pixels" : NULL;
}

bool rl_dispatch_uses_queries(const RlDispatch *dispatch) {
    return size_unit(dispatch) != NULL;
}

static char *size_in(const uint32_t size[3], const char *unit) {
    return g_strdup_printf("%u × %u × %u%s%s", size[0], size[1], size[2], unit ? " " : "",
                           unit ? unit : "");
}

static char *launch_size(const RlDispatch *dispatch) {
    return size_in((uint32_t[]){dispatch->width, dispatch->height, dispatch->depth},
                   size_unit(dispatch));
}

char *rl_dispatch_size_text(const RlDispatch *dispatch) {
    g_autofree char *launches = launch_size(dispatch);
    g_autofree char *groups = size_in(dispatch->groups, "groups");
    return has_groups(dispatch) ? g_strconcat(groups, ", ", launches, NULL)
                                : g_steal_pointer(&launches);
}

char *rl_dispatch_title(const RlDispatch *dispatch) {
    const char *api = dispatch->api ? dispatch->api : "Dispatch";
    const uint32_t *groups = dispatch->groups;
    if (!size_unit(dispatch))
        return g_strdup_printf("%s(%u, %u, %u)", api, dispatch->width, dispatch->height,
                               dispatch->depth);
    g_autofree char *launches = launch_size(dispatch);
    return has_groups(dispatch) ? g_strdup_printf("%s(%u, %u, %u), %s", api, groups[0], groups[1],
                                                  groups[2], launches)
                                : g_strdup_printf("%s, %s", api, launches);
}

RlShortText rl_address_text(uint64_t address) {
    return address == 0 || rl_address_is_real(address) ? rl_text_address(address)
                                                       : (RlShortText){"none"};
}

char *rl_numbered_name(const char *kind, uint32_t index, const char *name) {
    return name && *name ? g_strdup_printf("%s %u: %s", kind, index, name)
                         : g_strdup_printf("%s %u", kind, index);
}

char *rl_instance_title(const RlCapture *capture, const RlTlas *tlas, uint32_t instance) {
    return rl_numbered_name("Instance", instance,
                            rl_capture_instance_name(capture, tlas, instance));
}

const char *rl_node_problem(const RlScene *scene, RlTarget target, uint32_t node) {
    const RlTree *tree = rl_scene_tree(scene, target);
    if (tree->nodes[node].kind != RL_NODE_INSTANCE)
        return NULL;
    const RlInstance *instances = scene->capture->tlases[target.index]->instances;
    const RlBlas *blas = rl_capture_instance_blas(
        scene->capture, &instances[tree->items[tree->nodes[node].first].instance]);
    return !blas ? "missing BLAS" : (blas->empty ? "empty BLAS" : NULL);
}

uint64_t rl_node_address(const RlTree *tree, uint32_t node) {
    uint64_t address = tree->node_offsets ? tree->node_base + tree->node_offsets[node] : 0;
    return !tree->modelled && rl_address_is_real(address) ? address : 0;
}
