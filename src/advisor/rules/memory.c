/* Rules about the memory of BLASes. */
#include "advisor/rules/rules.h"
#include "analysis/content.h"
#include "analysis/names.h"
#include "base/text.h"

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

bool rl_check_duplicates(RlInquiry *inquiry, RlFinding *finding, GError **error) {
    const RlCapture *capture = inquiry->capture;
    g_autofree uint64_t *hashes = rl_content_hashes(capture, inquiry->job, error);
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (uint32_t i = 0; hashes && i < capture->blas_count; i++) {
        if (!rl_is_static(&inquiry->uses[i]))
            continue;
        const uint64_t *first = g_hash_table_lookup(firsts, &hashes[i]);
        if (!first)
            g_hash_table_add(firsts, &hashes[i]);
        if (!first || !rl_same_content(capture->blases[first - hashes], capture->blases[i]))
            continue;
        RlEdit *edit = rl_edit_new(RL_EDIT_SHARE, i);
        edit->other = (uint32_t)(first - hashes);
        g_ptr_array_add(finding->edits, edit);
        g_autofree char *evidence = g_strdup_printf("It equals BLAS %u.", edit->other);
        add_with_size(inquiry, finding, i, evidence);
    }
    return hashes != NULL;
}

/* A driver drops an instance with mask 0 from its tree, and only the address tells what it used. */
static GHashTable *addresses_of_dropped(const RlCapture *capture) {
    GHashTable *addresses = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (uint32_t t = 0; t < capture->tlas_count; t++)
        for (uint32_t i = 0; i < capture->tlases[t]->instance_count; i++)
            if (capture->tlases[t]->instances[i].slot == RL_SLOT_DROPPED)
                g_hash_table_add(addresses, &capture->tlases[t]->instances[i].blas_address);
    return addresses;
}

bool rl_check_unused(RlInquiry *inquiry, RlFinding *finding, GError **error) {
    const RlCapture *capture = inquiry->capture;
    for (uint32_t t = 0; t < capture->tlas_count; t++)
        if (!rl_structure_contents_known(&capture->tlases[t]->base))
            return true; /* That TLAS may use any of them. */
    g_autoptr(GHashTable) dropped = addresses_of_dropped(capture);
    for (uint32_t i = 0; i < capture->blas_count; i++) {
        const RlBlasUse *use = &inquiry->uses[i];
        const RlBuildInfo *build = &capture->blases[i]->base.build;
        /* Builds of one object share its memory. */
        if (use->instances > 0 || !use->traceable || use->successor != RL_NONE ||
            build->has_predecessor || g_hash_table_contains(dropped, &build->address))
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
bool rl_check_compaction(RlInquiry *inquiry, RlFinding *finding, GError **error) {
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

bool rl_check_degenerate(RlInquiry *inquiry, RlFinding *finding, GError **error) {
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

bool rl_check_build_flags(RlInquiry *inquiry, RlFinding *finding, GError **error) {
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
