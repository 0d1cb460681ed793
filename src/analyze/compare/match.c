#include "analyze/compare/match.h"

#include "core/model/objects.h"

enum {
    NAME = 1 << RL_TRAIT_NAME,
    CONTENT = 1 << RL_TRAIT_CONTENT,
    PLACEMENT = 1 << RL_TRAIT_PLACEMENT,
    SHAPE = 1 << RL_TRAIT_SHAPE,
    BOUNDS = 1 << RL_TRAIT_BOUNDS,
    DYNAMIC = 1 << RL_TRAIT_DYNAMIC,
};

/* How to choose among structures that share the traits. */
typedef enum { IN_ORDER, ONLY_UNIQUE, NEAREST } Choice;

typedef struct {
    unsigned traits;
    Choice choice;
    bool only_unnamed; /* A guess must not join two objects whose names tell them apart. */
    bool only_rigid;   /* Copies of an animated model pass through the same poses. */
} Round;

/* Within one name, the other traits choose among the BLASes that share it. */
static const Round blas_rounds[] = {
    {NAME | CONTENT | PLACEMENT},
    {NAME | CONTENT, NEAREST, .only_rigid = true},
    {NAME | PLACEMENT | SHAPE, NEAREST},
    {NAME | PLACEMENT, NEAREST},
    {NAME | SHAPE, NEAREST},
    {NAME, NEAREST},
    {CONTENT | PLACEMENT},
    {CONTENT, NEAREST, .only_rigid = true},
    {PLACEMENT | BOUNDS, .only_unnamed = true},
    {PLACEMENT | SHAPE, NEAREST, .only_unnamed = true},
    {PLACEMENT, ONLY_UNIQUE, .only_unnamed = true},
    {SHAPE | BOUNDS, NEAREST, .only_unnamed = true, .only_rigid = true},
    {SHAPE, NEAREST, .only_unnamed = true},
    {CONTENT, NEAREST},
    {PLACEMENT | DYNAMIC, NEAREST, .only_unnamed = true},
};

/* What is left goes by size, since the old rays need a new TLAS to be replayed on. */
static const Round tlas_rounds[] = {{NAME | CONTENT}, {NAME}, {CONTENT}, {SHAPE}, {0, NEAREST}};

typedef struct {
    const RlStructureMatch *match;
    Round round;
    bool names_tell; /* Both captures have names. */
    bool by_role;
} Keying;

static uint64_t key_of_structure(RlSide side, uint32_t index, const void *data) {
    const Keying *keying = data;
    const RlTraits *traits = &keying->match->traits[side][index];
    bool named = keying->names_tell && traits->keys[RL_TRAIT_NAME] && !traits->name_is_swapped;
    if (!traits->role || (keying->round.only_unnamed && named) ||
        (keying->round.only_rigid && traits->keys[RL_TRAIT_DYNAMIC]))
        return 0;
    uint64_t key = keying->by_role ? traits->role : 1;
    for (unsigned trait = 0; trait < RL_TRAIT_COUNT; trait++) {
        if (!(keying->round.traits >> trait & 1))
            continue;
        if (!traits->keys[trait])
            return 0;
        key = rl_key_join(key, traits->keys[trait]);
    }
    return key;
}

static const double *place_of_structure(RlSide side, uint32_t index, const void *data) {
    return ((const Keying *)data)->match->traits[side][index].place;
}

/* Gives the roles that each name has on that side, as bits. */
static GHashTable *roles_by_name(const RlStructureMatch *match, RlSide side) {
    GHashTable *roles = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (uint32_t i = 0; i < match->pairing.counts[side]; i++) {
        RlTraits *traits = &match->traits[side][i];
        uint64_t *name = &traits->keys[RL_TRAIT_NAME];
        if (!*name || !traits->role)
            continue;
        guint others = GPOINTER_TO_UINT(g_hash_table_lookup(roles, name));
        g_hash_table_insert(roles, name, GUINT_TO_POINTER(others | 1U << traits->role));
    }
    return roles;
}

/* Returns whether both sides have names. */
static bool find_swapped_names(RlStructureMatch *match) {
    bool both = true;
    for (RlSide side = 0; side < RL_SIDES; side++) {
        g_autoptr(GHashTable) others = roles_by_name(match, rl_other_side(side));
        both &= g_hash_table_size(others) > 0;
        for (uint32_t i = 0; i < match->pairing.counts[side]; i++) {
            RlTraits *traits = &match->traits[side][i];
            guint roles =
                GPOINTER_TO_UINT(g_hash_table_lookup(others, &traits->keys[RL_TRAIT_NAME]));
            traits->name_is_swapped = roles && !(roles >> traits->role & 1);
        }
    }
    return both;
}

/* First this frame's meet this frame's, whichever of a program's buffers they are in. */
static void play_rounds(RlStructureMatch *match, const Round *rounds, size_t count) {
    Keying keying = {match, .names_tell = find_swapped_names(match)};
    for (size_t i = 0; i < 2 * count; i++) {
        keying.by_role = i < count;
        keying.round = rounds[i % count];
        if (keying.round.choice == NEAREST)
            rl_pairing_round_nearest(&match->pairing, key_of_structure, place_of_structure,
                                     &keying);
        else
            rl_pairing_round(&match->pairing, key_of_structure, &keying,
                             keying.round.choice == ONLY_UNIQUE);
    }
}

typedef struct {
    const RlCapture *captures[RL_SIDES];
    const RlTlasUsage *usages[RL_SIDES]; /* NULL unless rays traced a TLAS on both sides. */
    RlMatching *match;
} Sides;

static uint32_t current_tlas(const Sides *sides, RlSide side, uint32_t tlas) {
    return rl_capture_object(sides->captures[side], (RlTarget){.index = tlas})->current;
}

static uint64_t key_of_traced_version(RlSide side, uint32_t index, const void *data) {
    const Sides *sides = data;
    uint32_t object = current_tlas(sides, side, index);
    uint32_t partner = sides->match->tlases.pairing.partners[side][object];
    if (!sides->usages[side] || !sides->usages[side]->tlases[index].rays || partner == RL_NONE)
        return 0;
    return (uint64_t)(side == RL_BEFORE ? object : partner) + 1;
}

/* Of a TLAS that is built anew between dispatches, the second version meets the second. */
static bool find_counterparts(const Sides *sides, GError **error) {
    const RlPairing *objects = &sides->match->tlases.pairing;
    g_auto(RlPairing) versions = {0};
    if (!rl_pairing_init(&versions, objects->counts[RL_BEFORE], objects->counts[RL_AFTER], error))
        return false;
    rl_pairing_round(&versions, key_of_traced_version, sides, false);
    for (RlSide side = 0; side < RL_SIDES; side++) {
        uint32_t *found = sides->match->tlas_counterparts[side] =
            g_steal_pointer(&versions.partners[side]);
        for (uint32_t i = 0; i < objects->counts[side]; i++)
            if (found[i] == RL_NONE)
                found[i] = objects->partners[side][current_tlas(sides, side, i)];
    }
    return true;
}

static bool match_structures(const Sides *sides, RlJob *job, GError **error) {
    RlStructureMatch *blases = &sides->match->blases, *tlases = &sides->match->tlases;
    for (RlSide side = 0; side < RL_SIDES; side++) {
        const RlCapture *capture = sides->captures[side];
        tlases->traits[side] = rl_tlas_traits(capture, sides->usages[side], error);
        if (tlases->traits[side])
            blases->traits[side] =
                rl_blas_traits(capture, sides->usages[side], tlases->traits[side], job, error);
        if (!blases->traits[side])
            return false;
    }
    play_rounds(blases, blas_rounds, G_N_ELEMENTS(blas_rounds));
    for (RlSide side = 0; side < RL_SIDES; side++)
        rl_tlas_traits_add_contents(tlases->traits[side], sides->captures[side], &blases->pairing,
                                    side);
    play_rounds(tlases, tlas_rounds, G_N_ELEMENTS(tlas_rounds));
    return find_counterparts(sides, error);
}

bool rl_match_structures(RlMatching *match, RlAnalysis *const analyses[RL_SIDES], RlJob *job,
                         GError **error) {
    Sides sides = {.match = match};
    for (RlSide side = 0; side < RL_SIDES; side++) {
        sides.captures[side] = rl_analysis_capture(analyses[side]);
        sides.usages[side] = rl_tlas_usage(analyses[side], job, error);
        if (!sides.usages[side])
            return false;
    }
    if (!sides.usages[RL_BEFORE]->traced || !sides.usages[RL_AFTER]->traced)
        sides.usages[RL_BEFORE] = sides.usages[RL_AFTER] = NULL;

    const RlCapture *before = sides.captures[RL_BEFORE], *after = sides.captures[RL_AFTER];
    rl_job_begin(job, "Matching structures", 0);
    return rl_pairing_init(&match->blases.pairing, before->blas_count, after->blas_count, error) &&
           rl_pairing_init(&match->tlases.pairing, before->tlas_count, after->tlas_count, error) &&
           match_structures(&sides, job, error);
}

void rl_matching_clear(RlMatching *match) {
    for (RlSide side = 0; side < RL_SIDES; side++) {
        g_free(match->blases.traits[side]);
        g_free(match->tlases.traits[side]);
        g_free(match->tlas_counterparts[side]);
    }
    rl_pairing_clear(&match->blases.pairing);
    rl_pairing_clear(&match->tlases.pairing);
}
