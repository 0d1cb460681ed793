/* Rules about the memory of BLASes. */
#include "advisor/rules/rules.h"
#include "analysis/content.h"
#include "analysis/names.h"
#include "base/order.h"
#include "base/text.h"
#include "base/vector.h"

static RlFigure memory_of(const RlInquiry *inquiry, RlTarget target) {
    return rl_structure_memory(inquiry->capture, rl_analysis_scene(inquiry->analysis), target);
}

static void add_with_size(const RlInquiry *inquiry, RlFinding *finding, uint32_t blas,
                          const char *evidence) {
    RlFigure size = memory_of(inquiry, (RlTarget){true, blas});
    rl_finding_add(finding, inquiry->capture, rl_location_blas(blas), (double)size.value,
                   "%s It takes %s, %s.", evidence, rl_text_bytes(size.value).text,
                   rl_provenance_name(size.source));
}

static int by_hash(const void *left, const void *right, void *data) {
    const uint64_t *hashes = data;
    uint64_t a = hashes[*(const uint32_t *)left], b = hashes[*(const uint32_t *)right];
    return a != b ? RL_ORDER(a, b) : rl_order_u32(left, right);
}

/* For each static BLAS, the first such one with its hash. */
static uint32_t *find_first_alike(const RlInquiry *inquiry, GError **error) {
    uint32_t blases = inquiry->capture->blas_count, count = 0;
    g_autofree uint64_t *hashes = rl_content_hashes(inquiry->capture, inquiry->job, error);
    g_autofree uint32_t *order = hashes ? rl_try_new(uint32_t, blases, "BLASes", error) : NULL;
    uint32_t *firsts = order ? rl_try_new(uint32_t, blases, "BLASes", error) : NULL;
    if (!firsts)
        return NULL;
    for (uint32_t i = 0; i < blases; i++)
        if (rl_is_static(&inquiry->uses[i]))
            order[count++] = i;
    qsort_r(order, count, sizeof *order, by_hash, hashes);
    for (uint32_t i = 0; i < count; i++) {
        bool repeats = i > 0 && hashes[order[i]] == hashes[order[i - 1]];
        firsts[order[i]] = repeats ? firsts[order[i - 1]] : order[i];
    }
    return firsts;
}

bool rl_rule_duplicates(RlInquiry *inquiry, RlFinding *finding, GError **error) {
    const RlCapture *capture = inquiry->capture;
    g_autofree uint32_t *firsts = find_first_alike(inquiry, error);
    for (uint32_t i = 0; firsts && i < capture->blas_count; i++) {
        if (!rl_is_static(&inquiry->uses[i]) || firsts[i] == i ||
            !rl_same_content(capture->blases[firsts[i]], capture->blases[i]))
            continue;
        RlEdit *edit = rl_edit_new(RL_EDIT_SHARE, i);
        edit->other = firsts[i];
        g_ptr_array_add(finding->edits, edit);
        g_autofree char *evidence = g_strdup_printf("It equals BLAS %u.", edit->other);
        add_with_size(inquiry, finding, i, evidence);
    }
    return firsts != NULL;
}

/* A driver drops an instance with mask 0 from its tree, and only the address tells what it used. */
static bool list_dropped_addresses(const RlCapture *capture, RlVector *addresses, GError **error) {
    for (uint32_t t = 0; t < capture->tlas_count; t++)
        for (uint32_t i = 0; i < capture->tlases[t]->instance_count; i++) {
            const RlInstance *instance = &capture->tlases[t]->instances[i];
            if (instance->slot == RL_SLOT_DROPPED &&
                !rl_vector_append(addresses, &instance->blas_address, 1, error))
                return false;
        }
    if (addresses->items)
        qsort(addresses->items, addresses->count, sizeof(uint64_t), rl_order_u64);
    return true;
}

static bool is_listed(const RlVector *addresses, uint64_t address) {
    return addresses->items &&
           bsearch(&address, addresses->items, addresses->count, sizeof address, rl_order_u64);
}

bool rl_rule_unused(RlInquiry *inquiry, RlFinding *finding, GError **error) {
    const RlCapture *capture = inquiry->capture;
    for (uint32_t t = 0; t < capture->tlas_count; t++)
        if (!rl_structure_contents_known(&capture->tlases[t]->base))
            return true; /* That TLAS may use any of them. */
    g_auto(RlVector) dropped = RL_VECTOR(uint64_t, "addresses");
    if (!list_dropped_addresses(capture, &dropped, error))
        return false;
    for (uint32_t i = 0; i < capture->blas_count; i++) {
        const RlBlasUse *use = &inquiry->uses[i];
        const RlBuildInfo *build = &capture->blases[i]->base.build;
        /* Builds of one object share its memory. */
        if (use->instances > 0 || !use->traceable || use->successor != RL_NONE ||
            build->has_predecessor || is_listed(&dropped, build->address))
            continue;
        g_ptr_array_add(finding->edits, rl_edit_new(RL_EDIT_REMOVE, i));
        add_with_size(inquiry, finding, i, "It has no instance.");
    }
    return true;
}

static bool should_be_compacted(const RlBlasUse *use, const RlBuildInfo *build) {
    /* An engine may make a new object for each frame, which it then builds for speed. */
    bool transient = build->flags & RL_BUILD_FAST_BUILD && (build->in_frame || build->frames == 0);
    bool nothing_to_gain = build->size_is_modelled || build->compacted_size >= build->size;
    return use->traceable && use->successor == RL_NONE && rl_compaction_is_known(build) &&
           !build->compacted && !transient && !nothing_to_gain &&
           !rl_is_rebuilt_every_frame(build) && !(use->rebuilt && build->full_builds <= 1);
}

/* Only a driver knows what compaction leaves, so this is the one saving that is not replayed. */
bool rl_rule_compaction(RlInquiry *inquiry, RlFinding *finding, GError **error) {
    const RlCapture *capture = inquiry->capture;
    RlFigure saved = {0, RL_MEASURED};
    uint64_t total = 0;
    for (uint32_t t = 0; t < capture->tlas_count; t++)
        total += capture->tlases[t]->base.build.size;
    for (uint32_t i = 0; i < capture->blas_count; i++) {
        const RlBuildInfo *build = &capture->blases[i]->base.build;
        total += build->size;
        if (!should_be_compacted(&inquiry->uses[i], build))
            continue;
        if (build->compacted_size)
            saved.value += build->size - build->compacted_size;
        rl_finding_add(
            finding, capture, rl_location_blas(i), (double)(build->size - build->compacted_size),
            "It takes %s, measured. Its compacted size is %s.", rl_text_bytes(build->size).text,
            build->compacted_size ? rl_text_bytes(build->compacted_size).text : "unknown");
    }
    if (saved.value) {
        finding->bytes_saved = saved;
        finding->memory_saving = (double)saved.value / (double)total;
    }
    return true;
}

bool rl_rule_degenerate(RlInquiry *inquiry, RlFinding *finding, GError **error) {
    for (uint32_t i = 0; i < inquiry->capture->blas_count; i++) {
        const RlBlas *blas = inquiry->capture->blases[i];
        uint64_t count = 0;
        for (uint32_t g = 0; rl_is_static(&inquiry->uses[i]) && g < blas->geometry_count; g++)
            for (uint32_t p = 0; p < blas->geometries[g].primitive_count; p++)
                count += rl_is_degenerate(&blas->geometries[g], p);
        if (count == 0)
            continue;
        g_ptr_array_add(finding->edits, rl_edit_new(RL_EDIT_TRIM, i));
        rl_finding_add(finding, inquiry->capture, rl_location_blas(i), (double)count,
                       "%s of its %s triangles %s no area.", rl_text_count(count).text,
                       rl_text_count(blas->primitive_count).text, count == 1 ? "has" : "have");
    }
    return rl_job_check(inquiry->job, error);
}

bool rl_rule_build_flags(RlInquiry *inquiry, RlFinding *finding, GError **error) {
    for (uint32_t i = 0; i < inquiry->capture->blas_count; i++) {
        const RlBlas *blas = inquiry->capture->blases[i];
        const RlBuildInfo *build = &blas->base.build;
        const RlBlasUse *use = &inquiry->uses[i];
        uint32_t unsuited = 0;
        if (rl_is_rebuilt_every_frame(build) && rl_is_long_lived(build))
            unsuited = RL_BUILD_FAST_TRACE | RL_BUILD_ALLOW_COMPACTION;
        else if (rl_is_long_lived(build) && !use->updated && !use->rebuilt)
            unsuited = RL_BUILD_FAST_BUILD | RL_BUILD_ALLOW_UPDATE;
        if (!(build->flags & unsuited) || use->successor != RL_NONE)
            continue;
        g_autofree char *builds = rl_text_counted(MAX(build->full_builds, 1), "build", "builds");
        g_autofree char *updates = rl_text_counted(build->updates, "update", "updates");
        rl_finding_add(
            finding, inquiry->capture, rl_location_blas(i), (double)blas->primitive_count,
            "It has %s, after %s and %s in %s frames.",
            rl_flags_text(inquiry->capture, RL_FLAGS_BUILD, build->flags & unsuited).text, builds,
            updates, rl_text_count(build->frames).text);
    }
    return true;
}
