/* Pairs dispatches by their markers, in rounds that take ever less of a marker. */
#include "analyze/compare/markers.h"
#include "analyze/compare/match.h"

#include <string.h>

typedef enum {
    BUT_FRAME_NUMBERS,
    BUT_UNSHARED_NUMBERS, /* Keeps "Cascade 1" from "Cascade 2" where the frame is just "F120". */
    BUT_NUMBERS,
    INNERMOST_PART, /* From here on, they are guesses at a dispatch that was renamed. */
    SIZE,
    ANY,
} Round;

typedef struct {
    const RlCapture *const *captures;
    char **markers[RL_SIDES];
    GHashTable *numbers[RL_SIDES];
    Round round;
} Keying;

static uint64_t key_of_dispatch(RlSide side, uint32_t index, const void *data) {
    const Keying *keying = data;
    if (keying->round >= SIZE)
        return keying->round == ANY
                   ? 1
                   : rl_key_join(0,
                                 rl_dispatch_launches(&keying->captures[side]->dispatches[index]));
    const char *marker = keying->markers[side][index];
    if (keying->round == INNERMOST_PART && strrchr(marker, '/'))
        marker = strrchr(marker, '/') + 1;
    g_autofree char *text = keying->round == BUT_NUMBERS ? rl_without_numbers(marker)
                            : keying->round == BUT_UNSHARED_NUMBERS
                                ? rl_with_only_numbers(marker, keying->numbers[rl_other_side(side)])
                                : rl_without_frame_numbers(marker);
    return rl_key_of_text(text);
}

void rl_match_dispatches(RlPairing *pairing, const RlCapture *const captures[RL_SIDES],
                         bool with_renamed) {
    Keying keying = {captures};
    for (RlSide side = 0; side < RL_SIDES; side++) {
        keying.markers[side] = rl_dispatch_markers(captures[side]);
        keying.numbers[side] = rl_numbers_in(keying.markers[side]);
    }
    /* With more left on one side, a pass may have been split, or several merged. */
    bool as_many = pairing->counts[RL_BEFORE] == pairing->counts[RL_AFTER];
    Round last = !with_renamed ? BUT_NUMBERS : as_many ? ANY : SIZE;
    for (; keying.round <= last; keying.round++)
        rl_pairing_round(pairing, key_of_dispatch, &keying, keying.round == SIZE && !as_many);
    for (RlSide side = 0; side < RL_SIDES; side++) {
        g_strfreev(keying.markers[side]);
        g_hash_table_unref(keying.numbers[side]);
    }
}
