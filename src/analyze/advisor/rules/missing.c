/* The rule about instances whose BLAS never existed, or has ended. */
#include "analyze/advisor/rules/instances.h"
#include "analyze/advisor/rules/rules.h"
#include "base/text.h"
#include "base/vector.h"
#include "capture/writer/order.h"
#include "core/model/objects.h"

typedef struct {
    uint64_t address, end_sequence;
    uint32_t blas;
} EndedBlas;

typedef struct {
    RlVector ended;          /* EndedBlas, by address and then by end. */
    bool absent, ended_late; /* What was found. */
} Search;

static int by_address_then_end(const void *left, const void *right) {
    const EndedBlas *a = left, *b = right;
    return a->address != b->address ? RL_ORDER(a->address, b->address)
                                    : RL_ORDER(a->end_sequence, b->end_sequence);
}

static bool list_ended(const RlCapture *capture, RlVector *ended, GError **error) {
    for (uint32_t i = 0; i < capture->blas_count; i++) {
        RlTarget target = {true, i};
        EndedBlas entry = {capture->blases[i]->base.build.address,
                           rl_capture_object(capture, target)->end_sequence, i};
        if (rl_capture_is_dead_at(capture, target, 0) && !rl_vector_append(ended, &entry, 1, error))
            return false;
    }
    if (ended->items)
        qsort(ended->items, ended->count, sizeof(EndedBlas), by_address_then_end);
    return true;
}

/* The last BLAS to end at that address by `sequence`, or RL_NONE. */
static uint32_t find_ended(const RlVector *ended, uint64_t address, uint64_t sequence) {
    const EndedBlas *entries = ended->items, key = {address, sequence ? sequence : UINT64_MAX};
    size_t after = RL_BINARY_SEARCH(i, ended->count, by_address_then_end(&entries[i], &key) > 0);
    return after > 0 && entries[after - 1].address == address ? entries[after - 1].blas : RL_NONE;
}

static bool lacks_blas(const RlRuleContext *context, uint32_t tlas, const RlInstance *instance) {
    RlInstanceState state = rl_instance_state(instance);
    uint32_t dispatch = context->scope[tlas].last_dispatch;
    if (state != RL_STATE_ACTIVE || dispatch == RL_NONE)
        return state == RL_STATE_MISSING_BLAS;
    uint64_t traced = context->capture->dispatches[dispatch].sequence;
    return traced &&
           rl_capture_is_dead_at(context->capture, (RlTarget){true, instance->blas}, traced);
}

static bool is_hidden_without_blas(const RlRuleContext *context, uint32_t tlas,
                                   const RlInstance *instance) {
    return rl_instance_state(instance) == RL_STATE_MASK_ZERO && instance->blas == RL_NONE;
}

static const char *cause_of_end(const RlCapture *capture, uint32_t blas) {
    RlBuildEnd end = rl_capture_object(capture, (RlTarget){true, blas})->end;
    if (end == RL_END_OVERWRITTEN)
        return "which was overwritten by another structure";
    if (rl_capture_is_directx(capture))
        return "whose memory was released";
    return end == RL_END_BUFFER_DESTROYED ? "whose buffer was destroyed"
           : end == RL_END_MEMORY_FREED   ? "whose memory was freed"
                                          : "which was destroyed";
}

static char *frame_of_end(const RlLifetime *lifetime) {
    if (!lifetime->known)
        return g_strdup("");
    g_autofree char *frames = rl_text_counted(lifetime->frames_since_end, "frame", "frames");
    return lifetime->frames_since_end ? g_strdup_printf(" %s ago,", frames)
                                      : g_strdup(" in this frame,");
}

static void report(const RlRuleContext *context, RlFinding *finding, RlLocation location,
                   const RlInstance *instance, void *data) {
    const RlCapture *capture = context->capture;
    Search *search = data;
    bool late = instance->blas != RL_NONE;
    *(late ? &search->ended_late : &search->absent) = true;
    uint32_t blas = late ? instance->blas
                         : find_ended(&search->ended, instance->blas_address,
                                      capture->tlases[location.tlas]->base.build.sequence);
    if (blas == RL_NONE) {
        rl_finding_add(finding, capture, location, 0, "There is no BLAS at %s.",
                       rl_address_is_real(instance->blas_address)
                           ? rl_text_address(instance->blas_address).text
                           : "its address");
        return;
    }
    location.blas = blas;
    const RlStructure *structure = &capture->blases[blas]->base;
    g_autofree char *title = rl_finding_title("BLAS", blas, structure->name);
    g_autofree char *frame = frame_of_end(&structure->lifetime);
    g_autofree char *order =
        late ? g_strdup_printf("after the TLAS was built and before dispatch %u traced it",
                               context->scope[location.tlas].last_dispatch)
             : g_strdup("before the TLAS was built");
    rl_finding_add(finding, capture, location, 0, "It names %s, %s%s %s.", title,
                   cause_of_end(capture, blas), frame, order);
}

bool rl_rule_missing(RlRuleContext *context, RlFinding *finding, GError **error) {
    Search search = {RL_VECTOR(EndedBlas, "BLASes")};
    bool listed = list_ended(context->capture, &search.ended, error);
    if (listed)
        rl_check_instances(context, finding, &(RlInstanceCheck){lacks_blas, report, &search});
    if (listed && finding->object_count == 0) {
        rl_check_instances(context, finding,
                           &(RlInstanceCheck){is_hidden_without_blas, report, &search});
        context->reporting = (RlReporting){
            RL_SEVERITY_NOTE, .caveat = "No ray can enter them, but the TLAS's build may still "
                                        "read what is at that address."};
    }
    rl_vector_clear(&search.ended);
    if (search.ended_late && !search.absent)
        finding->fix = g_strdup("Keep each BLAS and its memory until the last dispatch that traces "
                                "a TLAS over it has finished, or first build the TLAS without it.");
    return listed;
}
