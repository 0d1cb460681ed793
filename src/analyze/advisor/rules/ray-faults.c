/* Rules about rays whose arguments are forbidden, or can hit nothing. */
#include "analyze/advisor/rules/rules.h"
#include "analyze/frame/pass.h"
#include "base/text.h"

/* What can be wrong with a ray. The first that applies counts. */
typedef enum {
    ORIGIN_NOT_FINITE,
    DIRECTION_NOT_FINITE,
    DISTANCE_NAN,
    NEGATIVE_MINIMUM,
    REVERSED_DISTANCES,
    CLASHING_FLAGS,
    /* No specification forbids these. */
    ZERO_DIRECTION,
    INFINITE_IN_DIRECTX,
    FAULT_COUNT,
    FIRST_LEGAL = ZERO_DIRECTION,
} Fault;

static const struct {
    const char *of_one, *of_many, *fix;
} faults[FAULT_COUNT] = {
    {"its origin is not finite", "an origin that is not finite",
     "Test the origin before tracing; one that comes from the depth of a sky pixel is often not "
     "finite."},
    {"its direction is not finite", "a direction that is not finite",
     "Test the direction before tracing; normalising a zero vector gives NaN."},
    {"its minimum or maximum distance is not a number", "a distance that is not a number",
     "Test tmin and tmax for NaN before tracing."},
    {"its minimum distance is negative", "a negative minimum distance",
     "Keep tmin at 0 or above, and move the origin back instead."},
    {"its minimum distance is above its maximum", "a minimum distance above the maximum",
     "Skip the trace when tmax is below tmin, or raise tmax to tmin. Taking a bias from a short "
     "distance is the usual cause."},
    {"it has flags that exclude each other", "flags that exclude each other",
     "Give a ray at most one flag about opacity, at most one of the two face culls and skipping "
     "triangles, and not both skips."},
    {"its direction is zero", "a zero direction",
     "Skip the trace when the direction is zero. To switch a ray off, give it a cull mask of 0."},
    {"its origin or direction is infinite", "an infinite origin or direction",
     "Skip the trace when the origin or the direction is infinite."},
};

static bool has_several(uint32_t flags, uint32_t exclusive) {
    return __builtin_popcount(flags & exclusive) > 1;
}

static bool flags_clash(uint32_t flags) {
    return has_several(flags, RL_RAY_OPAQUE | RL_RAY_NO_OPAQUE | RL_RAY_CULL_OPAQUE |
                                  RL_RAY_CULL_NO_OPAQUE) ||
           has_several(flags, RL_RAY_SKIP_TRIANGLES | RL_RAY_CULL_BACK_FACING |
                                  RL_RAY_CULL_FRONT_FACING) ||
           has_several(flags, RL_RAY_SKIP_TRIANGLES | RL_RAY_SKIP_BOXES);
}

/* Vulkan asks for finite components, and DXR only that none is NaN. */
static bool is_forbidden(const float v[3], bool directx) {
    return directx ? isnan(v[0]) || isnan(v[1]) || isnan(v[2]) : !rl_is_finite(v);
}

/* FAULT_COUNT if it has none. */
static Fault fault_of(const RlRay *ray, bool directx) {
    if (is_forbidden(ray->origin, directx))
        return ORIGIN_NOT_FINITE;
    if (is_forbidden(ray->direction, directx))
        return DIRECTION_NOT_FINITE;
    if (isnan(ray->t_min) || isnan(ray->t_max))
        return DISTANCE_NAN;
    if (ray->t_min < 0)
        return NEGATIVE_MINIMUM;
    if (ray->t_min > ray->t_max)
        return REVERSED_DISTANCES;
    if (flags_clash(ray->flags))
        return CLASHING_FLAGS;
    if (ray->mask == 0 || ray->t_min == ray->t_max) /* The program has switched it off. */
        return FAULT_COUNT;
    if (ray->direction[0] == 0 && ray->direction[1] == 0 && ray->direction[2] == 0)
        return ZERO_DIRECTION;
    return rl_is_finite(ray->origin) && rl_is_finite(ray->direction) ? FAULT_COUNT
                                                                     : INFINITE_IN_DIRECTX;
}

/* The rays of a dispatch that have a forbidden fault, or those that have a legal one. */
typedef struct {
    uint64_t total, counts[FAULT_COUNT];
    uint32_t launch, position; /* Of the first. */
    RlRay ray;
    Fault fault;
} Tally;

typedef struct {
    Tally by_legality[2];
} Tallies;

typedef struct {
    bool directx;
    Tallies *workers;
} Search;

static void add_tally(Tally *into, const Tally *from) {
    Tally sum = from->total && (!into->total || from->launch < into->launch) ? *from : *into;
    sum.total = into->total + from->total;
    for (size_t i = 0; i < FAULT_COUNT; i++)
        sum.counts[i] = into->counts[i] + from->counts[i];
    *into = sum;
}

static bool tally_block(const RlVisit *visit, void *data, GError **error) {
    const Search *search = data;
    const RlRayBlock *block = visit->block;
    for (uint32_t i = 0, start = 0; i < block->ray_count; i++) {
        const RlRayRecord *record = &block->rays[i];
        start = record->launch == block->rays[start].launch ? start : i;
        Fault fault = fault_of(&record->ray, search->directx);
        if (fault == FAULT_COUNT)
            continue;
        Tally one = {1, {0}, record->launch, i - start, record->ray, fault};
        one.counts[fault] = 1;
        add_tally(&search->workers[visit->worker].by_legality[fault >= FIRST_LEGAL], &one);
    }
    return true;
}

/* Tallies for each dispatch. */
static void *tally_dispatches(RlAnalysis *analysis, RlJob *job, GError **error) {
    const RlCapture *capture = rl_analysis_capture(analysis);
    g_autofree Tallies *all = rl_try_new(Tallies, capture->dispatch_count, "dispatches", error);
    for (uint32_t d = 0; all && d < capture->dispatch_count; d++) {
        g_autofree Tallies *workers = g_new0(Tallies, rl_job_threads(job));
        Search search = {rl_capture_is_directx(capture), workers};
        RlPass pass = {&capture->dispatches[d], NULL, {{tally_block, &search}}};
        if (!rl_pass_run(&pass, "Checking rays", job, error))
            return NULL;
        for (unsigned i = 0; i < rl_job_threads(job); i++)
            for (size_t legal = 0; legal < 2; legal++)
                add_tally(&all[d].by_legality[legal], &workers[i].by_legality[legal]);
    }
    return g_steal_pointer(&all);
}

static void report(const RlCapture *capture, RlFinding *finding, uint32_t dispatch,
                   const Tally *tally, bool legal) {
    uint32_t xyz[3];
    rl_dispatch_coordinates(&capture->dispatches[dispatch], tally->launch, xyz);
    g_autofree char *rays = legal ? rl_text_counted(tally->total, "ray", "rays")
                                  : rl_text_counted(tally->total, "invalid ray", "invalid rays");
    g_autoptr(GString) text = g_string_new(rays);
    g_string_append_printf(text, ". The first is at (%u, %u, %u): %s", xyz[0], xyz[1], xyz[2],
                           faults[tally->fault].of_one);
    if (tally->fault == REVERSED_DISTANCES)
        g_string_append_printf(text, " (%s > %s)", rl_text_real(tally->ray.t_min).text,
                               rl_text_real(tally->ray.t_max).text);
    g_string_append_c(text, '.');
    for (Fault fault = 0; tally->counts[tally->fault] < tally->total && fault < FAULT_COUNT;
         fault++)
        if (tally->counts[fault])
            g_string_append_printf(text, " %s %s %s.", rl_text_count(tally->counts[fault]).text,
                                   tally->counts[fault] == 1 ? "has" : "have",
                                   faults[fault].of_many);
    finding->affected += tally->total;
    rl_finding_add(finding, capture, rl_location_ray(dispatch, tally->launch, tally->position),
                   (double)tally->total, "%s", text->str);
}

static bool find_faults(RlRuleContext *context, RlFinding *finding, bool legal, GError **error) {
    const RlCapture *capture = rl_analysis_capture(context->analysis);
    static const RlQuestion question = {tally_dispatches, g_free};
    const Tallies *tallies = rl_analysis_ask(context->analysis, &question, context->job, error);
    if (!tallies)
        return false;
    Tally all = {0};
    for (uint32_t d = 0; d < capture->dispatch_count; d++) {
        const Tally *tally = &tallies[d].by_legality[legal];
        if (tally->total > 0)
            report(capture, finding, d, tally, legal);
        add_tally(&all, tally);
    }
    GString *fix = g_string_new(NULL);
    for (Fault fault = 0; fault < FAULT_COUNT; fault++)
        if (all.counts[fault])
            g_string_append_printf(fix, "%s%s", fix->len ? " " : "", faults[fault].fix);
    finding->fix = g_string_free(fix, FALSE);
    return true;
}

bool rl_rule_invalid_rays(RlRuleContext *context, RlFinding *finding, GError **error) {
    return find_faults(context, finding, false, error);
}

bool rl_rule_degenerate_rays(RlRuleContext *context, RlFinding *finding, GError **error) {
    return find_faults(context, finding, true, error);
}
