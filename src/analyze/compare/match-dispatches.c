/* Pairs dispatches in rounds that take ever less of a marker. Among those that share one, steps
 * take ever less of what a dispatch is, and order decides last. */
#include "analyze/compare/markers.h"
#include "analyze/compare/match.h"

#include <string.h>

typedef enum {
    BUT_FRAME_NUMBERS,
    BUT_UNSHARED_NUMBERS, /* Keeps "Cascade 1" from "Cascade 2" where the frame is just "F120". */
    BUT_NUMBERS,
    INNERMOST_PART, /* From here on, they are guesses at a dispatch that was renamed. */
    NO_MARKER,
} Round;

/* What a step compares: of each dispatch, and from SAME_AREA on of all that have one key. */
enum { KIND = 1, SIZE = 2, CONTENT = 4, NEAR = 8, SAME_AREA = 16, SAME_RAYS = 32 };
/* Of grids over four figures, so that one has no wall between any two dispatches that are near. */
enum { SHIFTS = 5 };
static const double cell = 0.15;
static const unsigned steps[] = {
    KIND | SIZE | CONTENT, /* The same rays. */
    KIND | SIZE | NEAR,    /* The same but for noise. */
    KIND | SAME_RAYS,      /* A pass that was split or joined. */
    SAME_RAYS,             /* The same, into passes of other kinds. */
    KIND | SIZE,           /* From here on, something about it changed. */
    KIND | SAME_AREA,
    SIZE,
    SAME_AREA,
    KIND,
    0,
};

/* The single dispatches that have one key. */
typedef struct {
    uint64_t key, counts[RL_SIDES], launches[RL_SIDES], rays[RL_SIDES];
} Class;

static uint64_t key_of_marker(const char *marker, Round round, GHashTable *other_numbers) {
    if (round == INNERMOST_PART && strrchr(marker, '/'))
        marker = strrchr(marker, '/') + 1;
    GHashTable *only = round == BUT_UNSHARED_NUMBERS ? other_numbers : NULL;
    g_autofree char *text =
        round == BUT_NUMBERS ? rl_without_numbers(marker) : rl_without_frame_numbers(marker, only);
    return round == NO_MARKER ? 1 : rl_key_of_text(text);
}

static uint64_t key_in_step(const RlDispatchTraits *traits, unsigned step, int shift) {
    const RlRayProfile *profile = &traits->profile;
    uint64_t key = rl_key_join(traits->marker, step & KIND ? profile->kind : 0);
    key = rl_key_join(key, step & SIZE ? traits->launches : 0);
    key = rl_key_join(key, step & CONTENT ? profile->content : 0);
    for (int i = 0; step & NEAR && i < 4; i++) {
        double figure = i < 3 ? profile->direction[i] : log1p((double)profile->rays);
        key = rl_key_join(key, (uint64_t)((figure + 2) / cell + (double)shift / SHIFTS));
    }
    return key;
}

static uint64_t chosen_key(RlSide side, uint32_t index, const void *data) {
    return ((const RlDispatchMatch *)data)->traits[side][index].key;
}

/* Whether a class is one pass, or the same passes, on both sides. */
static bool is_alike(const Class *class, unsigned step, bool strict, bool guessing) {
    const uint64_t *counts = class->counts;
    bool even = counts[RL_BEFORE] == counts[RL_AFTER];
    double growth = (1 + (double)class->rays[RL_AFTER]) / (1 + (double)class->rays[RL_BEFORE]);
    if (step & CONTENT || !counts[RL_BEFORE] || !counts[RL_AFTER])
        return step & CONTENT;
    /* Where each dispatch covers what needs updating, sizes are equal by chance. */
    if (step & SIZE)
        return (even || !strict) && (guessing || fabs(log2(growth)) < 2);
    if (step & SAME_RAYS)
        return !even && fabs(growth - 1) < 0.01;
    if (strict && guessing)
        return !step && even && counts[RL_AFTER] == 1;
    return !(step & SAME_AREA) || class->launches[RL_BEFORE] == class->launches[RL_AFTER];
}

/* If `strict`, no dispatch is paired with what may be a part of it: such a class is a group. */
static void take_step(RlDispatchMatch *match, unsigned step, int shift, bool strict,
                      bool guessing) {
    g_autoptr(GHashTable) classes =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (RlSide side = 0; side < RL_SIDES; side++)
        for (uint32_t i = 0; i < match->pairing.counts[side]; i++) {
            RlDispatchTraits *traits = &match->traits[side][i];
            bool single = match->pairing.partners[side][i] == RL_NONE && !traits->group;
            traits->key = single ? key_in_step(traits, step, shift) : 0;
            Class *class = g_hash_table_lookup(classes, &traits->key);
            if (!class)
                g_hash_table_add(classes, class = g_memdup2(&(Class){traits->key}, sizeof *class));
            class->counts[side]++;
            class->launches[side] += traits->launches;
            class->rays[side] += traits->profile.rays;
        }
    for (RlSide side = 0; side < RL_SIDES; side++)
        for (uint32_t i = 0; i < match->pairing.counts[side]; i++) {
            RlDispatchTraits *traits = &match->traits[side][i];
            const Class *class = g_hash_table_lookup(classes, &traits->key);
            if (!traits->key || !is_alike(class, step, strict, guessing)) {
                traits->key = 0;
            } else if (strict && !(step & SIZE) && class->counts[0] + class->counts[1] > 2) {
                traits->group = rl_key_join(traits->key, step);
                traits->key = 0;
            }
        }
    rl_pairing_round(&match->pairing, chosen_key, match, false);
}

bool rl_match_dispatches(RlDispatchMatch *match, const RlCapture *const captures[RL_SIDES],
                         const RlMatching *structures, bool for_gate, RlJob *job, GError **error) {
    const uint32_t *counts = match->pairing.counts;
    if (!rl_pairing_init(&match->pairing, captures[RL_BEFORE]->dispatch_count,
                         captures[RL_AFTER]->dispatch_count, error))
        return false;
    char **markers[RL_SIDES];
    GHashTable *numbers[RL_SIDES];
    for (RlSide side = 0; side < RL_SIDES; side++) {
        markers[side] = rl_dispatch_markers(captures[side]);
        numbers[side] = rl_numbers_in(markers[side]);
        match->traits[side] = g_new(RlDispatchTraits, counts[side]);
        const uint32_t *tlases = side == RL_BEFORE ? structures->tlas_counterparts[side] : NULL;
        for (uint32_t i = 0; i < counts[side]; i++)
            match->traits[side][i] =
                (RlDispatchTraits){rl_ray_profile(captures[side], i, tlases, job),
                                   rl_dispatch_launches(&captures[side]->dispatches[i])};
    }
    for (Round round = 0; round <= (for_gate ? NO_MARKER : BUT_NUMBERS); round++) {
        for (RlSide side = 0; side < RL_SIDES; side++)
            for (uint32_t i = 0; i < counts[side]; i++)
                match->traits[side][i].marker =
                    key_of_marker(markers[side][i], round, numbers[rl_other_side(side)]);
        /* With as many on both sides, what is left was renamed, and not split or joined. */
        bool strict = for_gate && (round < NO_MARKER || counts[RL_BEFORE] != counts[RL_AFTER]);
        for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
            for (int shift = 0; shift < (steps[i] & NEAR ? SHIFTS : 1); shift++)
                if (strict || steps[i] < SAME_AREA)
                    take_step(match, steps[i], shift, strict, round == NO_MARKER);
    }
    for (RlSide side = 0; side < RL_SIDES; side++) {
        g_strfreev(markers[side]);
        g_hash_table_unref(numbers[side]);
    }
    return true;
}

void rl_dispatch_match_clear(RlDispatchMatch *match) {
    rl_pairing_clear(&match->pairing);
    g_free(match->traits[RL_BEFORE]);
    g_free(match->traits[RL_AFTER]);
}
