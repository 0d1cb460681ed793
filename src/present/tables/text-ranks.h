/* The distinct texts of a column, so that a sort compares each only a few times. For this folder
 * only. */
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef struct RlTextRanks RlTextRanks;

RlTextRanks *rl_text_ranks_new(void);
void rl_text_ranks_free(RlTextRanks *texts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlTextRanks, rl_text_ranks_free)

/* Texts are numbered from 0 as they are first met. */
bool rl_text_ranks_add(RlTextRanks *texts, const char *text, uint64_t *number, GError **error);

/* Gives each number its text's rank. Letter case is ignored, and a run of digits compares as a
 * number: "Rock 2" comes before "rock 10". Nothing can be added afterwards. */
void rl_text_ranks_rank(RlTextRanks *texts, uint64_t *ranks);
