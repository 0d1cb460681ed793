/* The distinct texts of a column, so that a sort compares each only a few times. For this folder
 * only. */
#pragma once

#include "base/number-map.h"
#include "base/vector.h"

typedef struct {
    RlVector letters, words;
    RlNumberMap numbers; /* By the hash of their text. */
} RlTextRanks;

RlTextRanks rl_text_ranks(void);
void rl_text_ranks_clear(RlTextRanks *texts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlTextRanks, rl_text_ranks_clear)

/* Texts are numbered from 0 as they are first met. */
bool rl_text_ranks_add(RlTextRanks *texts, const char *text, uint64_t *number, GError **error);

/* Gives each number its text's rank. Letter case is ignored, and a run of digits compares as a
 * number: "Rock 2" comes before "rock 10". Nothing can be added afterwards. */
void rl_text_ranks_rank(RlTextRanks *texts, uint64_t *ranks);
