/* Rules about the order of builds. */
#include "advisor/rules/rules.h"
#include "analysis/walk.h"

/* The build that changed a BLAS after `sequence`, or RL_NONE. */
static uint32_t change_after(const RlInquiry *inquiry, uint32_t blas, uint64_t sequence) {
    RlBlas *const *blases = inquiry->capture->blases;
    uint32_t next = inquiry->uses[blas].successor;
    if (blases[blas]->base.build.sequence > sequence)
        return blas;
    /* An update into another object leaves its source as it was. */
    return next != RL_NONE && blases[next]->base.build.sequence > sequence &&
                   blases[next]->base.build.address == blases[blas]->base.build.address
               ? next
               : RL_NONE;
}

typedef struct {
    const RlDispatch *dispatches;
    uint32_t current;
    atomic_uint *last; /* For each TLAS. While a dispatch is read, only its own number is stored. */
} Tracing;

static void note_trace(const Tracing *tracing, uint32_t tlas) {
    uint32_t last = atomic_load(&tracing->last[tlas]);
    if (last == RL_NONE ||
        tracing->dispatches[last].sequence < tracing->dispatches[tracing->current].sequence)
        atomic_store(&tracing->last[tlas], tracing->current);
}

static bool note_traces(const RlRayBlock *block, uint32_t number, unsigned worker, void *data,
                        GError **error) {
    for (uint32_t i = 0; i < block->ray_count; i++)
        if (block->rays[i].tlas != RL_NONE)
            note_trace(data, block->rays[i].tlas);
    return true;
}

/* For each TLAS, the last dispatch that traced it, or RL_NONE. One without recorded rays counts
 * only when there is no other TLAS that it could have traced. */
static atomic_uint *find_last_dispatches(const RlInquiry *inquiry, GError **error) {
    const RlCapture *capture = rl_analysis_capture(inquiry->analysis);
    g_autofree atomic_uint *last = rl_try_new(atomic_uint, capture->tlas_count, "TLASes", error);
    for (uint32_t t = 0; last && t < capture->tlas_count; t++)
        atomic_init(&last[t], RL_NONE);
    for (uint32_t d = 0; last && d < capture->dispatch_count; d++) {
        const RlDispatch *dispatch = &capture->dispatches[d];
        Tracing tracing = {capture->dispatches, d, last};
        if (!rl_walk_dispatch(dispatch, &(RlWalk){"", note_traces, .data = &tracing}, inquiry->job,
                              error))
            return NULL;
        if (capture->tlas_count == 1 && !rl_dispatch_peek_census(dispatch)->rays_known)
            note_trace(&tracing, 0);
    }
    return g_steal_pointer(&last);
}

bool rl_rule_stale_tlases(RlInquiry *inquiry, RlFinding *finding, GError **error) {
    const RlCapture *capture = inquiry->capture;
    g_autofree atomic_uint *last_dispatches = NULL; /* It takes a pass over all rays. */
    for (uint32_t t = 0; t < capture->tlas_count; t++) {
        uint64_t built = capture->tlases[t]->base.build.sequence;
        g_autoptr(GArray) blases = rl_capture_tlas_blases(capture, capture->tlases[t]);
        for (guint i = 0; built && i < blases->len; i++) {
            uint32_t change = change_after(inquiry, g_array_index(blases, uint32_t, i), built);
            if (change == RL_NONE)
                continue;
            if (!last_dispatches)
                last_dispatches = find_last_dispatches(inquiry, error);
            if (!last_dispatches)
                return false;
            uint32_t dispatch = atomic_load(&last_dispatches[t]);
            if (dispatch != RL_NONE && capture->dispatches[dispatch].sequence >
                                           capture->blases[change]->base.build.sequence)
                rl_finding_add(finding, capture, rl_location_blas(change), 0,
                               "It was built after TLAS %u, which dispatch %u then traced.", t,
                               dispatch);
        }
    }
    return true;
}
