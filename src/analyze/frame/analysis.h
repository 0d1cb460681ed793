/* A capture with its trees, ready for questions. It remembers costly answers. Thread-safe; any
 * function in this folder that takes an RlJob may take long, and any other returns at once. */
#pragma once

#include "core/trace/trace.h"

typedef struct {
    const RlHardware *hardware; /* NULL keeps drivers' trees and measured counters. */
    RlKernel kernel;
} RlAnalysisOptions;

typedef struct RlAnalysis RlAnalysis;

/* `capture` is not an outline. `options` may be NULL. */
RlAnalysis *rl_analysis_new(RlCapture *capture, const RlAnalysisOptions *options, RlJob *job,
                            GError **error);
RlAnalysis *rl_analysis_new_for_tracer(RlTracer *tracer);
RlAnalysis *rl_analysis_ref(RlAnalysis *analysis);
void rl_analysis_unref(RlAnalysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlAnalysis, rl_analysis_unref)

RlCapture *rl_analysis_capture(const RlAnalysis *analysis);
RlScene *rl_analysis_scene(const RlAnalysis *analysis);
RlTracer *rl_analysis_tracer(const RlAnalysis *analysis);

/* A costly answer about a whole capture. Define it as a static constant. The answer must not hold
 * a reference to the analysis. */
typedef struct {
    void *(*compute)(RlAnalysis *analysis, RlJob *job, GError **error);
    GDestroyNotify free;
} RlQuestion;

/* Computes the answer once; it lives as long as the analysis. */
void *rl_analysis_ask(RlAnalysis *analysis, const RlQuestion *question, RlJob *job, GError **error);

/* A figure that may be unknown, in which case `source` is RL_UNKNOWN. A sum of measured and
 * modelled figures is modelled. */
typedef struct {
    uint64_t value;
    RlProvenance source;
} RlFigure;

/* "measured", "modelled" or "unknown". */
const char *rl_provenance_name(RlProvenance source);

/* The source of figures that are shown together: one modelled figure makes them modelled, and an
 * unknown one plays no part. */
RlProvenance rl_provenance_join(RlProvenance a, RlProvenance b);

/* The driver's size if the capture has it and no hardware model was asked for; else our tree's.
 * `scene` may be NULL, which leaves the latter unknown. */
RlFigure rl_structure_memory(const RlCapture *capture, const RlScene *scene, RlTarget target);

/* Unknown if either is. */
RlFigure rl_figure_add(RlFigure a, RlFigure b);

/* Where figures about a structure's tree come from: measured if it is the driver's own. */
RlProvenance rl_tree_source(const RlScene *scene, RlTarget target);
