/* raylens-agreement CAPTURE: replays each recorded ray, and counts those that get the driver's own
 * result. It is stricter than the analyzer, which also accepts a tie between coincident faces. */
#include "core/trace/replay.h"
#include "load/formats/load.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    uint64_t rays, unknown, shaded, compared, same, ties;
} Counts;

static bool is_same(const RlRayRecord *ray, const RlTraceResult *result) {
    if (result->found != (ray->result != RL_RESULT_MISS))
        return false;
    if (ray->result != RL_RESULT_HIT || ray->ray.flags & RL_RAY_TERMINATE_ON_FIRST_HIT)
        return true;
    const RlHit *hit = &result->hit;
    return hit->instance == ray->instance && hit->geometry == ray->geometry &&
           hit->primitive == ray->primitive &&
           fabsf(hit->t - ray->t) <= RL_DISTANCE_TOLERANCE * fmaxf(ray->t, 1);
}

static void count_ray(const RlRayRecord *ray, const RlTraceResult *result, Counts *counts) {
    counts->rays++;
    if (ray->result == RL_RESULT_UNKNOWN) {
        counts->unknown++;
        return;
    }
    /* Replay takes these rays' shader decisions from the record, so they prove less. */
    counts->shaded += result->counters.any_hit_calls + result->counters.intersection_calls > 0;
    counts->compared++;
    counts->same += is_same(ray, result);
    counts->ties += !is_same(ray, result) && rl_replay_agrees(ray, result);
}

static bool count_dispatch(const RlTracer *tracer, const RlDispatch *dispatch, Counts *counts,
                           GError **error) {
    for (uint32_t i = 0; i < rl_dispatch_blocks(dispatch); i++) {
        g_autoptr(RlRayBlock) block = rl_dispatch_read_block(dispatch, i, NULL, error);
        g_autofree RlTraceResult *results =
            block ? rl_try_new(RlTraceResult, block->ray_count, "the results", error) : NULL;
        if (!results)
            return false;
        if (!rl_replay_rays(tracer, block->rays, block->ray_count, NULL, results, error))
            return false;
        for (uint32_t k = 0; k < block->ray_count; k++)
            count_ray(&block->rays[k], &results[k], counts);
    }
    return true;
}

static bool report(const char *path, GError **error) {
    g_autoptr(RlCapture) capture = rl_capture_load(path, RL_LOAD_FULL, NULL, error);
    g_autoptr(RlScene) scene = capture ? rl_scene_build(capture, NULL, NULL, error) : NULL;
    g_autoptr(RlTracer) tracer = scene ? rl_tracer_new(scene, RL_KERNEL_AUTO, NULL, error) : NULL;
    if (!tracer)
        return false;
    puts("dispatch,rays,unknown,not_opaque,same,ties,different,percent_same");
    for (uint32_t i = 0; i < capture->dispatch_count; i++) {
        Counts n = {0};
        if (!count_dispatch(tracer, &capture->dispatches[i], &n, error))
            return false;
        printf("%u,%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",", i,
               n.rays, n.unknown, n.shaded, n.same, n.ties, n.compared - n.same - n.ties);
        if (n.compared > 0)
            printf("%.4f", 100.0 * (double)n.same / (double)n.compared);
        putchar('\n');
    }
    return true;
}

int main(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    if (argc == 2 && report(argv[1], &error))
        return 0;
    fprintf(stderr, "%s\n", error ? error->message : "usage: raylens-agreement CAPTURE");
    return 2;
}
