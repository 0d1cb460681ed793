#include "analyze/frame/missing-blases.h"

#include "base/number-map.h"
#include "core/model/objects.h"

/* For each TLAS, the sequence of the last dispatch that is known to have traced it, or 0. */
static uint64_t *find_last_traces(const RlSummary *summary, GError **error) {
    const RlCapture *capture = summary->capture;
    uint64_t *last = rl_try_new(uint64_t, capture->tlas_count, "the Summary", error);
    for (uint32_t i = 0; last && i < capture->dispatch_count; i++) {
        const RlDispatchTotals *totals = &summary->dispatches[i].totals;
        for (uint32_t use = 0; use < totals->tlas_count; use++) {
            uint32_t tlas = totals->tlases[use].tlas;
            last[tlas] = MAX(last[tlas], capture->dispatches[i].sequence);
        }
    }
    return last;
}

static bool any_blas_died(const RlCapture *capture) {
    for (uint32_t i = 0; i < capture->blas_count; i++)
        if (rl_capture_is_dead_at(capture, (RlTarget){true, i}, 0))
            return true;
    return false;
}

/* Adds the instances whose BLAS was dead at `traced` to the card. `addresses`, which may be NULL,
 * takes the address of every missing BLAS. */
static bool find_missing(const RlCapture *capture, RlTlasSummary *card, uint64_t traced,
                         RlNumberMap *addresses, GError **error) {
    const RlTlas *tlas = card->tlas;
    for (uint32_t i = 0;
         tlas->instances && (traced || tlas->tally.missing) && i < tlas->instance_count; i++) {
        const RlInstance *instance = &tlas->instances[i];
        RlInstanceState state = rl_instance_state(instance);
        bool died = traced && state == RL_STATE_ACTIVE &&
                    rl_capture_is_dead_at(capture, (RlTarget){true, instance->blas}, traced);
        card->missing_blases += died;
        if (addresses && (died || state == RL_STATE_MISSING_BLAS) &&
            !rl_number_map_set(addresses, instance->blas_address, 0, error))
            return false;
    }
    return true;
}

/* A TLAS counts with the worst of its versions that are live or were traced. The addresses stay
 * unknown in an outline that lacks the instances. */
bool rl_summary_count_missing(RlSummary *summary, GError **error) {
    const RlCapture *capture = summary->capture;
    g_auto(RlNumberMap) found = {0};
    g_autofree uint64_t *last_traces = find_last_traces(summary, error);
    g_autofree uint64_t *worst =
        last_traces ? rl_try_new(uint64_t, capture->tlas_count, "the Summary", error) : NULL;
    if (!worst)
        return false;
    bool known = true, deaths = any_blas_died(capture);
    for (uint32_t t = 0; t < capture->tlas_count; t++) {
        const RlTlas *tlas = capture->tlases[t];
        RlTarget target = {.index = t};
        RlTlasSummary *card = &summary->tlases[t];
        bool counts = rl_capture_is_live(capture, target) || summary->usage->tlases[t].rays;
        known &= tlas->tally.known && (!tlas->tally.missing || tlas->instances);
        if (!find_missing(capture, card, deaths ? last_traces[t] : 0, counts ? &found : NULL,
                          error))
            return false;
        uint64_t *most = &worst[rl_capture_object(capture, target)->current];
        if (counts && card->missing_blases > *most) {
            summary->missing_blases += card->missing_blases - *most;
            *most = card->missing_blases;
        }
    }
    if (known)
        summary->missing_blas_addresses = (RlFigure){found.count, RL_MEASURED};
    return true;
}
