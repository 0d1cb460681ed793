/* The lanes doing useful work, for each way of forming a dispatch's rays into waves. */
#include "analyze/frame/divergence.h"
#include "present/tables/tables.h"

enum { ORDER, LANES, SHARE, SOURCE, WAVES, STEPS, SHADERS, SHADER_SAVING, SHADERS_FROM };

static void get(const void *data, uint32_t row, unsigned part, RlCell *cell) {
    static const char *const orders[RL_WAVE_ORDER_COUNT] = {
        "Recorded waves",      "2D tiles",        "1D order", "Sorted by direction",
        "Sorted by hit group", "Sorted by shader"};
    const RlWaveUse *use = &((const RlDivergence *)data)->rows[row];
    if (part == ORDER)
        rl_cell_set_text(cell, orders[use->order]);
    else if (part == SOURCE)
        rl_cell_set_text(cell, rl_provenance_name(use->source));
    else if (part == SHARE)
        rl_cell_set_real(cell, rl_wave_use_share(use));
    else
        rl_cell_set_integer(cell, part == LANES   ? use->lanes
                                  : part == WAVES ? use->waves
                                                  : use->steps);
}

static void get_shaders(const void *data, uint32_t row, unsigned part, RlCell *cell) {
    const RlDivergence *divergence = data;
    const RlWaveUse *use = &divergence->rows[row];
    rl_cell_set_absent(cell, "");
    if (use->shader_runs == 0)
        return;
    if (part == SHADERS)
        rl_cell_set_real(cell, (double)use->shader_runs / (double)use->waves);
    else if (part == SHADERS_FROM)
        rl_cell_set_text(cell, divergence->shaders_known ? "shaders" : "records");
    else if (use->order >= RL_WAVES_BY_DIRECTION)
        rl_cell_set_real(
            cell, 1 - (double)use->shader_runs /
                          (double)rl_divergence_unsorted(divergence, use->lanes)->shader_runs);
}

static const RlColumn columns[] = {
    {"order", "Order", RL_CELL_TEXT, get, ORDER, "How rays are formed into waves"},
    {"lanes", "Lanes", RL_CELL_COUNT, get, LANES, "In each wave"},
    {"useful_share", "Useful", RL_CELL_SHARE, get, SHARE,
     "The rays' loops, as a share of the steps that all lanes take"},
    {"source", "Source", RL_CELL_TEXT, get, SOURCE,
     "Measured only where both the waves and the loop counts are"},
    {"waves", "Waves", RL_CELL_COUNT, get, WAVES},
    {"wave_steps", "Steps", RL_CELL_COUNT, get, STEPS, "The sum of each wave's largest loop count"},
    {"shaders_per_wave", "Shaders per wave", RL_CELL_RATIO, get_shaders, SHADERS,
     "The different closest-hit and miss shaders that a wave runs, one after another"},
    {"shader_saving", "Shader runs saved", RL_CELL_SHARE, get_shaders, SHADER_SAVING,
     "Against unsorted waves of the same size, by fewer shaders in a wave and by fewer waves"},
    {"shaders_from", "Counted by", RL_CELL_TEXT, get_shaders, SHADERS_FROM,
     "Without a recorded shader table, each record counts as a shader of its own"},
};

RlTable *rl_table_divergence(RlAnalysis *analysis, const RlTableScope *scope, RlJob *job,
                             GError **error) {
    static const RlTableClass class = {columns, G_N_ELEMENTS(columns)};
    RlDivergence divergence;
    if (!rl_divergence(analysis, scope->dispatch, scope->counters, &scope->selection, &divergence,
                       job, error))
        return NULL;
    return rl_table_new(&class, NULL, g_memdup2(&divergence, sizeof divergence), NULL,
                        divergence.count, "This dispatch has no rays with a loop count.");
}
