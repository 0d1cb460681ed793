/* Pairs the kinds of a dispatch. No one fact survives every edit of a shader: lines shift, calls
 * are added, flags change. So each pair is scored by all that it shares, and the best go first. */
#include "analyze/frame/kinds.h"

#include "analyze/compare/parts.h"
#include "analyze/compare/ray-loops.h"

typedef struct {
    const RlKinds *kinds;
    const RlShaderSet *shaders;
    uint32_t partners[RL_MAX_KINDS];
} Side;

static bool same_text(const char *a, const char *b) {
    return a && b && g_str_equal(a, b);
}

/* From 0 to 1. */
static double likeness(uint64_t a, uint64_t b) {
    return a == b ? 1 : (double)MIN(a, b) / (double)MAX(a, b);
}

/* A file and a function outweigh all arguments, and the same code outweighs everything. */
static double score_sites(const Side sides[RL_SIDES], uint32_t before, uint32_t after) {
    const RlShaderSet *olds = sides[RL_BEFORE].shaders, *news = sides[RL_AFTER].shaders;
    const RlCallSiteDesc *a = &olds->call_sites[before], *b = &news->call_sites[after];
    const RlShaderDesc *x = &olds->shaders[a->shader], *y = &news->shaders[b->shader];
    bool same_ordinal = a->ordinal == b->ordinal;
    bool same_shader = same_text(olds->shader_names[a->shader], news->shader_names[b->shader]);
    if (x->hash && x->hash == y->hash && x->stage == y->stage)
        return same_ordinal ? 100.0 + same_shader : NAN;
    return 16 * same_shader + 8 * same_text(a->file, b->file) +
           8 * same_text(a->function, b->function) + 2 * (x->stage == y->stage) +
           0.5 * same_ordinal + 0.5 * (a->line && a->line == b->line) +
           same_text(a->callers, b->callers);
}

/* NaN if they cannot be the same kind. */
static double score(const Side sides[RL_SIDES], uint32_t before, uint32_t after) {
    enum { SAME_SHADER = 16 };
    const RlKind *a = &sides[RL_BEFORE].kinds->kinds[before],
                 *b = &sides[RL_AFTER].kinds->kinds[after];
    if (a->key.depth != b->key.depth || a->key.later != b->key.later)
        return NAN;
    bool by_site = a->key.site != RL_NONE && b->key.site != RL_NONE;
    double place = by_site ? score_sites(sides, a->key.site, b->key.site)
                           : 100 * rl_kind_key_equal(&a->key, &b->key);
    bool same_end = !((a->common_flags ^ b->common_flags) & RL_RAY_TERMINATE_ON_FIRST_HIT);
    bool same_masks = a->masks == b->masks, same_table = a->table_arguments == b->table_arguments;
    if (!same_end && !(by_site ? place >= SAME_SHADER : same_masks && same_table))
        return NAN;
    return place + 4 * same_end + 2 * (a->common_flags == b->common_flags) + 2 * same_masks +
           2 * same_table + 2 * likeness(a->totals.rays, b->totals.rays) +
           likeness(a->totals.hits, b->totals.hits) + likeness(a->totals.loops, b->totals.loops);
}

static void pair(Side sides[RL_SIDES]) {
    uint32_t olds = sides[RL_BEFORE].kinds->count, news = sides[RL_AFTER].kinds->count;
    g_autofree double *scores = g_new(double, (size_t)olds *news);
    for (uint32_t i = 0; i < olds * news; i++)
        scores[i] = score(sides, i / news, i % news);
    for (RlSide side = 0; side < RL_SIDES; side++)
        memset(sides[side].partners, 0xFF, sizeof sides[side].partners);
    for (;;) {
        uint32_t best = RL_NONE;
        for (uint32_t i = 0; i < olds * news; i++)
            if (sides[RL_BEFORE].partners[i / news] == RL_NONE &&
                sides[RL_AFTER].partners[i % news] == RL_NONE &&
                scores[i] > (best == RL_NONE ? 0 : scores[best]))
                best = i;
        if (best == RL_NONE)
            return;
        sides[RL_BEFORE].partners[best / news] = best % news;
        sides[RL_AFTER].partners[best % news] = best / news;
    }
}

/* A kind's figures have the sources of its dispatch's, so that they compare whenever those do. */
static void add_kind(RlDispatchChange *row, const Side sides[RL_SIDES], uint32_t before,
                     uint32_t after, bool replayed_any_hits) {
    RlKindChange *change = &row->kinds[row->kind_count++];
    *change = (RlKindChange){{before, after}};
    for (RlSide side = 0; side < RL_SIDES; side++) {
        static const RlKind absent = {.site = RL_NONE};
        uint32_t index = change->indices[side];
        const RlKind *kind = index == RL_NONE ? &absent : &sides[side].kinds->kinds[index];
        const RlDispatchTotals *totals = &kind->totals;
        uint64_t any_hits =
            replayed_any_hits ? totals->replayed_any_hit_calls : totals->any_hit_calls;
        bool counted = totals->rays == 0 || totals->counters_source != RL_UNKNOWN;
        change->names[side] = g_strdup(kind->name);
        change->has_site[side] = kind->site != RL_NONE;
        if (index != RL_NONE && kind->key.site == RL_NONE)
            change->family = (kind->key.depth + UINT64_C(1)) << 8 |
                             (kind->common_flags & RL_RAY_TERMINATE_ON_FIRST_HIT);
        rl_change_set(&change->rays, side, (double)totals->rays, row->rays.sources[side]);
        rl_change_set(&change->loops, side, counted ? (double)totals->loops : NAN,
                      row->loops.sources[side]);
        rl_change_set(&change->loops_per_ray, side, rl_loops_per_ray(totals),
                      row->loops.sources[side]);
        rl_change_set(&change->any_hit_calls, side, (double)any_hits,
                      row->any_hit_calls.sources[side]);
        rl_change_set(&change->hit_share, side, rl_hit_rate(totals), row->hit_share.sources[side]);
    }
}

bool rl_compare_kinds(const RlComparison *comparison, RlDispatchChange *row, bool replayed_any_hits,
                      RlJob *job, GError **error) {
    if (row->rays.sources[RL_BEFORE] == RL_UNKNOWN || row->rays.sources[RL_AFTER] == RL_UNKNOWN)
        return true;
    Side sides[RL_SIDES];
    for (RlSide side = 0; side < RL_SIDES; side++) {
        sides[side].shaders = rl_comparison_capture(comparison, side)->shaders;
        sides[side].kinds = rl_dispatch_kinds(comparison->sides[side], row->indices[side],
                                              comparison->counters, job, error);
        if (!sides[side].kinds)
            return false;
    }
    g_autoptr(RlKinds) by_arguments = NULL;
    for (RlSide side = 0; !by_arguments && side < RL_SIDES; side++) {
        const RlKinds *other = sides[rl_other_side(side)].kinds;
        if (!sides[side].kinds->site_sum_count || other->site_sum_count || !other->count)
            continue;
        row->ignores_sites[side] = true;
        sides[side].kinds = by_arguments = rl_dispatch_kinds_without_sites(
            comparison->sides[side], row->indices[side], comparison->counters, job, error);
        if (!by_arguments)
            return false;
    }
    pair(sides);
    uint32_t olds = sides[RL_BEFORE].kinds->count, news = sides[RL_AFTER].kinds->count;
    row->kinds = g_new(RlKindChange, olds + news);
    for (uint32_t i = 0; i < news; i++)
        add_kind(row, sides, sides[RL_AFTER].partners[i], i, replayed_any_hits);
    for (uint32_t i = 0; i < olds; i++)
        if (sides[RL_BEFORE].partners[i] == RL_NONE)
            add_kind(row, sides, i, RL_NONE, replayed_any_hits);
    return true;
}

const char *rl_kind_change_name(const RlKindChange *kind) {
    bool older = kind->has_site[RL_BEFORE] && !kind->has_site[RL_AFTER];
    return kind->names[older ? RL_BEFORE : rl_newest_side(kind->indices)];
}

bool rl_dispatch_change_has_kinds(const RlDispatchChange *dispatch) {
    return dispatch->kind_count > 1 ||
           (dispatch->kind_count == 1 &&
            (dispatch->kinds->has_site[RL_BEFORE] || dispatch->kinds->has_site[RL_AFTER]));
}
