#include "load/formats/rra/rra.h"

#include "load/formats/rra/chunks.h"
#include "load/formats/rra/dispatches.h"
#include "load/formats/rra/system.h"

enum { NEWEST_HISTORY_VERSION = 2 };

bool rl_rra_recognise(const RlContainer *container) {
    return rl_container_find(container, RL_RRA_STRUCTURE_CHUNK) ||
           rl_container_find(container, RL_RRA_OLD_STRUCTURE_CHUNK) ||
           rl_container_find(container, RL_RRA_TOKEN_CHUNK);
}

static char *describe_format(const RlRraHeaders *headers, bool from_raylens) {
    static const char *const names[] = {[1] = "1.0",
                                        [RL_RRA_LEVEL_1_1] = "1.1",
                                        [RL_RRA_LEVEL_2_0] = "2.0",
                                        [RL_RRA_LEVEL_3_1] = "3.1"};
    return g_strdup_printf("RRA, RT IP %s (%s)", names[headers->level],
                           from_raylens         ? "exported by Raylens"
                           : headers->from_radv ? "RADV"
                                                : "AMD");
}

RlCapture *rl_rra_load(RlContainer *container, RlLoadDepth depth, RlJob *job, GError **error) {
    g_auto(RlRraChunks) tokens = {0};
    g_auto(RlRraChunks) metadata = {0};
    if (!rl_rra_chunks_find(container, RL_RRA_TOKEN_CHUNK, RL_MAX_DISPATCHES, 0,
                            NEWEST_HISTORY_VERSION, &tokens, error) ||
        !rl_rra_chunks_find(container, RL_RRA_METADATA_CHUNK, RL_MAX_DISPATCHES, 0,
                            NEWEST_HISTORY_VERSION, &metadata, error))
        return NULL;
    g_auto(RlRraHeaders) headers = {0};
    g_autoptr(RlCapture) capture =
        rl_rra_structures_load(container, depth, tokens.count, &headers, job, error);
    g_autoptr(RlRraNames) names =
        capture ? rl_rra_names_read(container, &headers, capture, error) : NULL;
    if (!names)
        return NULL;

    bool from_raylens = rl_container_find(container, RL_RRA_EXTRAS_CHUNK) ||
                        rl_container_find(container, RL_RRA_EXTRAS_INFO_CHUNK);
    g_autoptr(RlRraExtras) extras =
        from_raylens ? rl_rra_extras_load(container, capture, error) : NULL;
    if (from_raylens ? !extras : !rl_rra_system_load(container, headers.from_radv, capture, error))
        return NULL;
    capture->format = describe_format(&headers, from_raylens);

    RlRraDispatchParts parts = {.container = container,
                                .metadata = &metadata,
                                .tokens = &tokens,
                                .headers = &headers,
                                .names = names,
                                .extras = extras};
    return rl_rra_dispatches_load(&parts, capture, job, error) &&
                   rl_capture_finish(capture, job, error)
               ? g_steal_pointer(&capture)
               : NULL;
}
