/* The distinct texts of a column, so that a sort compares each only a few times. For this folder
 * only. */
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef struct RlVocabulary RlVocabulary;

/* With room for `most` distinct texts. */
RlVocabulary *rl_vocabulary_new(uint32_t most, GError **error);
void rl_vocabulary_free(RlVocabulary *vocabulary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlVocabulary, rl_vocabulary_free)

/* Texts are numbered from 0 as they are first met. */
bool rl_vocabulary_add(RlVocabulary *vocabulary, const char *text, uint64_t *number,
                       GError **error);

/* Gives each number its text's rank. Letter case is ignored, and a run of digits compares as a
 * number: "Rock 2" comes before "rock 10". Nothing can be added afterwards. */
void rl_vocabulary_rank(RlVocabulary *vocabulary, uint64_t *ranks);
