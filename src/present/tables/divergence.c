/* The lanes doing useful work, for each way of forming a dispatch's rays into waves. */
#include "analyze/frame/divergence.h"
#include "present/tables/tables.h"

enum { ORDER, LANES, SHARE, SOURCE, WAVES, STEPS };

static void get(const void *data, uint32_t row, unsigned part, RlCell *cell) {
    static const char *const orders[RL_WAVE_ORDER_COUNT] = {
        "Recorded waves", "2D tiles", "1D order", "Sorted by direction", "Sorted by hit group"};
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

static const RlColumn columns[] = {
    {"order", "Order", RL_CELL_TEXT, get, ORDER, "How rays are formed into waves"},
    {"lanes", "Lanes", RL_CELL_COUNT, get, LANES, "In each wave"},
    {"useful_share", "Useful", RL_CELL_SHARE, get, SHARE,
     "The rays' loops, as a share of the steps that all lanes take"},
    {"source", "Source", RL_CELL_TEXT, get, SOURCE,
     "Measured only where both the waves and the loop counts are"},
    {"waves", "Waves", RL_CELL_COUNT, get, WAVES},
    {"wave_steps", "Steps", RL_CELL_COUNT, get, STEPS, "The sum of each wave's largest loop count"},
};

RlTable *rl_table_divergence(RlAnalysis *analysis, const RlTableScope *scope, RlJob *job,
                             GError **error) {
    static const RlTableClass class = {columns, G_N_ELEMENTS(columns)};
    RlDivergence divergence;
    if (!rl_divergence(analysis, scope->dispatch, scope->counters, &divergence, job, error))
        return NULL;
    return rl_table_new(&class, NULL, g_memdup2(&divergence, sizeof divergence), NULL,
                        divergence.count, "This dispatch has no rays with a loop count.");
}
