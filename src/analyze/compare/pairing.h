/* Pairs the items of two lists in rounds, each on a weaker key than the last. */
#pragma once

#include "analyze/compare/change.h"

typedef struct RlKeyedItem RlKeyedItem;

typedef struct {
    uint32_t counts[RL_SIDES];
    uint32_t *partners[RL_SIDES]; /* For each item: its index on the other side, or RL_NONE. */
    RlKeyedItem *items;           /* Room for the work of a round. */
} RlPairing;

bool rl_pairing_init(RlPairing *pairing, uint32_t before_count, uint32_t after_count,
                     GError **error);
void rl_pairing_clear(RlPairing *pairing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlPairing, rl_pairing_clear)

/* 0 keeps the item out of the round. */
typedef uint64_t (*RlKeyFunc)(RlSide side, uint32_t index, const void *data);

/* Pairs the items that are still single and have equal keys: in their order, or with `only_unique`
 * only where the key leaves no choice. */
void rl_pairing_round(RlPairing *pairing, RlKeyFunc key, const void *data, bool only_unique);

/* An item's three coordinates. */
typedef const double *(*RlPlaceFunc)(RlSide side, uint32_t index, const void *data);

/* The same, but where the key leaves a choice, items that lie near each other are paired first. */
void rl_pairing_round_nearest(RlPairing *pairing, RlKeyFunc key, RlPlaceFunc place,
                              const void *data);

/* 0 for NULL. */
uint64_t rl_key_of_text(const char *text);
/* A key of both, in that order; never 0. */
uint64_t rl_key_join(uint64_t first, uint64_t second);
uint64_t rl_key_join_floats(uint64_t key, const float *values, size_t count);
