/* The words of the TLAS and BLAS Properties panes. */
#include "analyze/frame/content.h"
#include "analyze/frame/fit.h"
#include "analyze/frame/instance-counts.h"
#include "analyze/frame/names.h"
#include "analyze/frame/object-state.h"
#include "base/text.h"
#include "core/model/objects.h"
#include "present/describe/properties.h"

static const char *yes_or_no(bool value) {
    return value ? "yes" : "no";
}

static void describe_tlas_contents(RlProperties *out, const RlTlas *tlas) {
    const RlTally *tally = &tlas->tally;
    rl_properties_add_count(out, "Instances", tally->instances)->tooltip =
        "Those in the tree; a rebraided one counts once.";
    rl_properties_add_count(out, "Instances of missing BLASes", tally->missing);
    rl_properties_add_count(out, "Inactive instances",
                            tally->null + tally->mask_zero + tally->dropped);
    rl_properties_add_count(out, "BLASes", tally->blases);
    rl_describe_tally(out, tlas);
}

static void describe_blas_contents(RlProperties *out, const RlBlas *blas, uint32_t index,
                                   uint64_t instances) {
    rl_properties_add_count(out, "Geometries", blas->geometry_count);
    rl_properties_add_count(out, blas->kind == RL_BOXES ? "Procedural primitives" : "Triangles",
                            blas->primitive_count);
    RlLocation link = rl_location_pane(RL_PANE_BLAS_INSTANCES);
    link.blas = index;
    rl_properties_add_link(out, "Instances", rl_text_count(instances).text, link);
}

static void describe_build(RlProperties *out, const RlCapture *capture, RlTarget target) {
    const RlBuildInfo *build = &rl_capture_structure(capture, target)->build;
    rl_properties_section(out, "Build");
    rl_properties_add(out, "Build flags",
                      rl_flags_text(capture, RL_FLAGS_BUILD, build->flags).text);
    rl_properties_add(out, "Mode", build->is_update ? "update" : "full build");
    rl_properties_add(out, "Compacted",
                      rl_compaction_is_known(build) ? yes_or_no(build->compacted) : NULL);
    if (build->has_predecessor)
        rl_properties_add_structure(out, "Replaces", capture,
                                    (RlTarget){target.is_blas, build->predecessor});
    if (build->updates)
        rl_properties_add_count(out, "Updates since the last full build", build->updates);
    if (build->full_builds)
        rl_properties_add_count(out, "Full builds", build->full_builds);
    if (build->frames)
        rl_properties_add_count(out, "Age in frames", build->frames);
    if (build->gpu_time_ns)
        rl_describe_time(out, "GPU time", capture, build->gpu_time_ns);
}

static void add_frames_ago(RlProperties *out, const char *label, uint32_t frames) {
    g_autofree char *counted = rl_text_counted(frames, "frame ago", "frames ago");
    rl_properties_add(out, label, frames ? counted : "in this frame");
}

static void describe_lifetime(RlProperties *out, const RlLifetime *lifetime) {
    add_frames_ago(out, "Built", lifetime->frames_since_build);
    if (lifetime->use_known && lifetime->was_in_tlas)
        add_frames_ago(out, "Last in a TLAS", lifetime->frames_unused);
    else if (lifetime->use_known)
        rl_properties_add(out, "Last in a TLAS", "never");
    if (lifetime->compacted_from)
        rl_properties_add(out, "Source of a compacted copy", "yes");
    if (lifetime->end > RL_END_REPLACED) {
        add_frames_ago(out, "Ended", lifetime->frames_since_end);
        rl_properties_add(out, "Cause", rl_build_end_name(lifetime->end));
    }
}

static void describe_object(RlProperties *out, const RlCapture *capture, RlTarget target) {
    const RlObjectBuild *build = rl_capture_object(capture, target);
    const RlLifetime *lifetime = &rl_capture_structure(capture, target)->lifetime;
    rl_properties_section(out, "Lifetime");
    rl_properties_add(out, "State", rl_object_state_name(capture, target))->tooltip =
        "The Summary counts the objects that are live while rays are traced, each once.";
    if (build->current != target.index)
        rl_properties_add_structure(out, "Same object as", capture,
                                    (RlTarget){target.is_blas, build->current});
    if (build->versions > 1)
        rl_properties_add_count(out, "Versions in the capture", build->versions);
    if (lifetime->known)
        describe_lifetime(out, lifetime);
}

static void describe_memory(RlProperties *out, const RlScene *scene, RlTarget target) {
    const RlCapture *capture = scene->capture;
    rl_properties_section(out, "Memory");
    RlFigure memory = rl_structure_memory(capture, scene, target);
    rl_properties_add_from(out, "Size", rl_text_bytes(memory.value).text, memory.source);
    uint64_t compacted = rl_capture_structure(capture, target)->build.compacted_size;
    if (compacted)
        rl_properties_add_from(out, "Size after compaction", rl_text_bytes(compacted).text,
                               RL_MEASURED);
    if (!target.is_blas) {
        RlFigure total = rl_summarise_tlas(capture, scene, target.index).total_memory;
        rl_properties_add_from(out, "With its BLASes", rl_text_bytes(total.value).text,
                               total.source);
    }
}

static void describe_tree(RlProperties *out, const RlTree *tree, RlProvenance source,
                          bool is_blas) {
    rl_properties_section(out, "Tree");
    if (source == RL_MEASURED)
        rl_properties_add(out, "Built by", "the driver");
    else
        rl_properties_addf(out, "Built by", "Raylens, for %s",
                           (tree->hardware ? tree->hardware : rl_hardware_default())->title);
    rl_properties_add_from(out, "Nodes", rl_text_count(tree->node_count).text, source);
    rl_properties_add_from(out, "Box nodes", rl_text_count(tree->box_nodes).text, source);
    uint64_t half_precision = 0, oriented = 0;
    for (uint32_t i = 0; tree->stored_types && i < tree->node_count; i++) {
        half_precision += tree->stored_types[i] == RL_STORED_BOX16;
        oriented += tree->nodes[i].rotation != 0;
    }
    if (half_precision)
        rl_properties_add_from(out, "Box16 nodes", rl_text_count(half_precision).text, source);
    if (oriented)
        rl_properties_add_from(out, "Oriented boxes", rl_text_count(oriented).text, source);
    rl_properties_add_from(out, is_blas ? "Leaves" : "Instance nodes",
                           rl_text_count(tree->leaves).text, source);
    rl_properties_add_from(out, "Maximum depth", rl_text_count(tree->max_depth).text, source);
    rl_properties_add_from(out, "Mean depth", rl_text_fixed(tree->mean_leaf_depth, 2).text, source);
    if (is_blas) {
        rl_properties_add_from(out, "Triangle splitting", yes_or_no(tree->split_triangles), source);
    } else {
        rl_properties_add_from(out, "Rebraided", yes_or_no(tree->rebraided), source);
        rl_properties_add_from(out, "Fused instances", yes_or_no(tree->fused), source);
    }
}

static void describe_fit(RlProperties *out, const RlStructureStatistics *statistics,
                         RlProvenance source) {
    const struct {
        const char *label;
        float score;
    } rows[] = {
        {"Root", statistics->root},
        {"Minimum", statistics->all.minimum},
        {"Mean", statistics->all.mean},
        {"Minimum of box nodes", statistics->boxes.minimum},
        {"Mean of box nodes", statistics->boxes.mean},
        {"Minimum of leaves", statistics->leaves.minimum},
        {"Mean of leaves", statistics->leaves.mean},
    };
    rl_properties_section(out, "Fit score (SAH)");
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        if (!isnan(rows[i].score))
            rl_properties_add_from(out, rows[i].label, rl_text_fixed(rows[i].score, 3).text, source)
                ->tooltip = RL_FIT_TOOLTIP;
}

RlProperties *rl_describe_structure(RlAnalysis *analysis, RlTarget target, RlJob *job,
                                    GError **error) {
    const RlStatistics *all = rl_statistics_get(analysis, job, error);
    const RlInstanceCounts *counts =
        all && target.is_blas ? rl_instance_counts(analysis, job, error) : NULL;
    if (!all || (target.is_blas && !counts))
        return NULL;
    const RlStructureStatistics *statistics =
        &(target.is_blas ? all->blases : all->tlases)[target.index];
    const RlScene *scene = rl_analysis_scene(analysis);
    const RlCapture *capture = scene->capture;
    const RlStructure *structure = rl_capture_structure(capture, target);
    RlProvenance source = rl_tree_source(scene, target);

    RlProperties *out = rl_properties_new();
    rl_properties_section(out, "Contents");
    rl_properties_add_structure(out, "Name", capture, target);
    rl_properties_add(out, "Address", rl_address_text(structure->build.address).text);
    if (source == RL_UNKNOWN)
        rl_properties_add(out, "Contents",
                          structure->damaged ? "unknown: damaged in the file"
                                             : "unknown: its build was not recorded");
    else if (target.is_blas)
        describe_blas_contents(out, capture->blases[target.index], target.index,
                               counts->instances[target.index]);
    else
        describe_tlas_contents(out, capture->tlases[target.index]);
    describe_memory(out, scene, target);
    describe_build(out, capture, target);
    describe_object(out, capture, target);
    if (source == RL_UNKNOWN)
        return out;
    rl_properties_section(out, "Bounds");
    rl_properties_add_box(out, &structure->bounds);
    describe_tree(out, rl_scene_tree(scene, target), source, target.is_blas);
    describe_fit(out, statistics, source);
    return out;
}
