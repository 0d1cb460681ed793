#include "compare/match.h"

#include "analysis/content.h"

#include <string.h>

enum {
    NAME = 1 << RL_TRAIT_NAME,
    CONTENT = 1 << RL_TRAIT_CONTENT,
    PLACEMENT = 1 << RL_TRAIT_PLACEMENT,
    SHAPE = 1 << RL_TRAIT_SHAPE,
    BOUNDS = 1 << RL_TRAIT_BOUNDS,
};

typedef struct {
    unsigned traits;
    bool only_unnamed; /* A guess must not join two objects whose names tell them apart. */
    bool only_unique;
} Round;

/* Within one name, the other traits choose among the BLASes that share it. */
static const Round blas_rounds[] = {
    {NAME | CONTENT | PLACEMENT},
    {NAME | CONTENT},
    {NAME | PLACEMENT | SHAPE},
    {NAME | PLACEMENT},
    {NAME | SHAPE},
    {NAME},
    {CONTENT | PLACEMENT},
    {CONTENT},
    {PLACEMENT | BOUNDS, .only_unnamed = true},
    {PLACEMENT | SHAPE, .only_unnamed = true},
    {PLACEMENT, .only_unnamed = true, .only_unique = true},
    {SHAPE | BOUNDS, .only_unnamed = true},
    {SHAPE, .only_unnamed = true, .only_unique = true},
};

/* What is left goes by order, since the old rays need a new TLAS to be replayed on. */
static const Round tlas_rounds[] = {{NAME | CONTENT}, {NAME}, {CONTENT}, {SHAPE}, {0}};

typedef struct {
    const RlStructureMatch *match;
    Round round;
    bool names_tell; /* Both captures have names. */
} Keying;

static uint64_t key_of_structure(RlSide side, uint32_t index, const void *data) {
    const Keying *keying = data;
    const uint64_t *keys = keying->match->traits[side][index].keys;
    if (keying->round.only_unnamed && keying->names_tell && keys[RL_TRAIT_NAME])
        return 0;
    uint64_t key = 1;
    for (unsigned trait = 0; trait < RL_TRAIT_COUNT; trait++) {
        if (!(keying->round.traits >> trait & 1))
            continue;
        if (!keys[trait])
            return 0;
        key = rl_key_join(key, keys[trait]);
    }
    return key;
}

static bool has_names(const RlStructureMatch *match, RlSide side) {
    for (uint32_t i = 0; i < match->pairing.counts[side]; i++)
        if (match->traits[side][i].keys[RL_TRAIT_NAME])
            return true;
    return false;
}

static void play_rounds(RlStructureMatch *match, const Round *rounds, size_t count) {
    Keying keying = {match,
                     .names_tell = has_names(match, RL_BEFORE) && has_names(match, RL_AFTER)};
    for (size_t i = 0; i < count; i++) {
        keying.round = rounds[i];
        rl_pairing_round(&match->pairing, key_of_structure, &keying, rounds[i].only_unique);
    }
}

static uint64_t join_floats(uint64_t key, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float value = values[i] + 0.0F; /* Minus zero becomes zero. */
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        key = rl_key_join(key, bits);
    }
    return key;
}

/* Custom indices and hit groups are left out: they change with the order, and cost nothing. */
static uint64_t key_of_instance(const RlInstance *instance) {
    return join_floats((uint64_t)instance->mask << 8 | instance->flags, instance->transform, 12);
}

static RlTraits *blas_traits(const RlCapture *capture, RlJob *job, GError **error) {
    g_autofree uint64_t *contents = rl_content_hashes(capture, job, error);
    RlTraits *all = contents ? rl_try_new(RlTraits, capture->blas_count, "BLASes", error) : NULL;
    for (uint32_t i = 0; all && i < capture->blas_count; i++) {
        const RlBlas *blas = capture->blases[i];
        uint64_t *keys = all[i].keys;
        keys[RL_TRAIT_NAME] = rl_key_of_text(blas->base.name);
        keys[RL_TRAIT_CONTENT] = contents[i];
        keys[RL_TRAIT_PLACEMENT] = 1;
        keys[RL_TRAIT_BOUNDS] =
            join_floats(join_floats(0, blas->base.bounds.min, 3), blas->base.bounds.max, 3);
        keys[RL_TRAIT_SHAPE] = rl_key_join(blas->kind, blas->primitive_count);
        for (uint32_t g = 0; blas->geometries && g < blas->geometry_count; g++)
            keys[RL_TRAIT_SHAPE] =
                rl_key_join(keys[RL_TRAIT_SHAPE], blas->geometries[g].primitive_count);
    }
    for (uint32_t t = 0; all && t < capture->tlas_count; t++)
        for (uint32_t i = 0; i < capture->tlases[t]->instance_count; i++) {
            const RlInstance *instance = &capture->tlases[t]->instances[i];
            if (!rl_instance_in_tree(instance) || instance->blas >= capture->blas_count)
                continue;
            all[instance->blas].keys[RL_TRAIT_PLACEMENT] += key_of_instance(instance);
            all[instance->blas].instances++;
        }
    return all;
}

/* The same on both sides for a pair of BLASes, and else different. */
static uint64_t identity_of_blas(const RlPairing *blases, RlSide side, uint32_t blas) {
    if (blas >= blases->counts[side])
        return RL_NONE;
    if (side == RL_BEFORE)
        return blas;
    uint32_t partner = blases->partners[side][blas];
    return partner != RL_NONE ? partner : UINT64_C(1) << 32 | blas;
}

static RlTraits *tlas_traits(const RlCapture *capture, const RlPairing *blases, RlSide side,
                             GError **error) {
    RlTraits *all = rl_try_new(RlTraits, capture->tlas_count, "TLASes", error);
    for (uint32_t t = 0; all && t < capture->tlas_count; t++) {
        const RlTlas *tlas = capture->tlases[t];
        uint64_t *keys = all[t].keys;
        all[t].instances = tlas->tally.instances;
        keys[RL_TRAIT_NAME] = rl_key_of_text(tlas->base.name);
        if (!rl_structure_contents_known(&tlas->base))
            continue;
        keys[RL_TRAIT_CONTENT] = keys[RL_TRAIT_SHAPE] = 1;
        for (uint32_t i = 0; i < tlas->instance_count; i++) {
            const RlInstance *instance = &tlas->instances[i];
            if (!rl_instance_in_tree(instance))
                continue;
            uint64_t blas = identity_of_blas(blases, side, instance->blas);
            keys[RL_TRAIT_CONTENT] += rl_key_join(blas, key_of_instance(instance));
            keys[RL_TRAIT_SHAPE] += rl_key_join(blas, 0);
        }
    }
    return all;
}

static uint64_t key_of_dispatch(RlSide side, uint32_t index, const void *data) {
    const RlCapture *const *captures = data;
    g_autofree char *marker = rl_dispatch_marker(&captures[side]->dispatches[index]);
    return rl_key_of_text(marker);
}

RlMatching *rl_matching_new(const RlCapture *const captures[RL_SIDES], RlJob *job, GError **error) {
    const RlCapture *before = captures[RL_BEFORE], *after = captures[RL_AFTER];
    g_autoptr(RlMatching) match = g_new0(RlMatching, 1);
    rl_job_begin(job, "Matching structures", 0);
    if (!rl_pairing_init(&match->blases.pairing, before->blas_count, after->blas_count, error) ||
        !rl_pairing_init(&match->tlases.pairing, before->tlas_count, after->tlas_count, error) ||
        !rl_pairing_init(&match->dispatches, before->dispatch_count, after->dispatch_count, error))
        return NULL;
    for (RlSide side = 0; side < RL_SIDES; side++) {
        match->blases.traits[side] = blas_traits(captures[side], job, error);
        if (!match->blases.traits[side])
            return NULL;
    }
    play_rounds(&match->blases, blas_rounds, G_N_ELEMENTS(blas_rounds));
    for (RlSide side = 0; side < RL_SIDES; side++) {
        match->tlases.traits[side] =
            tlas_traits(captures[side], &match->blases.pairing, side, error);
        if (!match->tlases.traits[side])
            return NULL;
    }
    play_rounds(&match->tlases, tlas_rounds, G_N_ELEMENTS(tlas_rounds));
    rl_pairing_round(&match->dispatches, key_of_dispatch, captures, false);
    return g_steal_pointer(&match);
}

void rl_matching_free(RlMatching *match) {
    if (!match)
        return;
    for (RlSide side = 0; side < RL_SIDES; side++) {
        g_free(match->blases.traits[side]);
        g_free(match->tlases.traits[side]);
    }
    rl_pairing_clear(&match->blases.pairing);
    rl_pairing_clear(&match->tlases.pairing);
    rl_pairing_clear(&match->dispatches);
    g_free(match);
}
