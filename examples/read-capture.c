/* Opens a capture or a model, prints its totals, and traces one ray down the z axis. */
#include <raylens/analyzer.h>
#include <stdio.h>

int main(int argc, char **argv) {
    RlError error;
    RlAnalyzer *analyzer = rl_analyzer_open(argc > 1 ? argv[1] : "example.rlcap", NULL, &error);
    RlRay ray = {.origin = {1, 1, 5}, .direction = {0, 0, -1}, .t_max = 100, .mask = 0xFF};
    RlTracedRay result;
    if (!analyzer || !rl_analyzer_trace(analyzer, 0, &ray, 1, &result, &error)) {
        fprintf(stderr, "%s\n", error.message);
        rl_analyzer_close(analyzer);
        return 1;
    }

    const RlCaptureTotals *totals = rl_analyzer_totals(analyzer);
    printf("TLASes: %u, BLASes: %u\n", totals->tlases, totals->blases);
    if (result.hit)
        printf("Hit instance %u at distance %g\n", result.instance, (double)result.t);
    printf("Modelled loop count: %u\n", result.loop_count);
    rl_analyzer_close(analyzer);
    return 0;
}
