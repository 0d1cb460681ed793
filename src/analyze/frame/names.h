/* The API's words for flags and results: DXR's in a DirectX capture, and else Vulkan's. */
#pragma once

#include "base/text.h"
#include "core/bvh/scene.h"

typedef enum { RL_FLAGS_BUILD, RL_FLAGS_GEOMETRY, RL_FLAGS_INSTANCE, RL_FLAGS_RAY } RlFlagSet;

typedef struct {
    char text[320];
} RlFlagText;

/* "ALLOW_UPDATE | PREFER_FAST_TRACE", or "none". */
RlFlagText rl_flags_text(const RlCapture *capture, RlFlagSet set, uint32_t flags);

const char *rl_shader_type_key(RlShaderType type);   /* "closest_hit" */
const char *rl_shader_type_title(RlShaderType type); /* "Closest hit" */
const char *rl_ray_result_name(uint32_t result);     /* "hit", "miss", "occluded", "unknown" */
const char *rl_instance_state_name(RlInstanceState state);

/* The call with its real arguments: "vkCmdTraceRaysKHR(1280, 720, 1)", or
 * "vkCmdDispatch(80, 45, 1), 1280 × 720 × 1 threads". Free it with g_free. */
char *rl_dispatch_title(const RlDispatch *dispatch);
/* Whether it is a compute dispatch or a draw, whose rays are ray queries. */
bool rl_dispatch_uses_queries(const RlDispatch *dispatch);
/* "1280 × 720 × 1", or "80 × 45 × 1 groups, 1280 × 720 × 1 threads". Free it with g_free. */
char *rl_dispatch_size_text(const RlDispatch *dispatch);

/* "0x1f000", or "none" for an address that a writer made up. */
RlShortText rl_address_text(uint64_t address);

/* "BLAS 3: Bridge", or "BLAS 3" without a name. Free it with g_free. */
char *rl_numbered_name(const char *kind, uint32_t index, const char *name);
/* "Instance 7: Bridge", by its own name or else by that of its BLAS. Free it with g_free. */
char *rl_instance_title(const RlCapture *capture, const RlTlas *tlas, uint32_t instance);

/* "missing BLAS" or "empty BLAS" for the leaf of such an instance; else NULL. */
const char *rl_node_problem(const RlScene *scene, RlTarget target, uint32_t node);
/* 0 unless a driver put the node there. */
uint64_t rl_node_address(const RlTree *tree, uint32_t node);
