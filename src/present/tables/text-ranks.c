#include "present/tables/text-ranks.h"

#include "base/random.h"
#include "capture/writer/order.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t start; /* In `letters`. */
    uint32_t number;
} Word;

RlTextRanks rl_text_ranks(void) {
    return (RlTextRanks){RL_VECTOR(char, "sorting"), RL_VECTOR(Word, "sorting")};
}

void rl_text_ranks_clear(RlTextRanks *texts) {
    rl_vector_clear(&texts->letters);
    rl_vector_clear(&texts->words);
    rl_number_map_clear(&texts->numbers);
}

static const char *text_of(const RlTextRanks *texts, const Word *word) {
    return (const char *)texts->letters.items + word->start;
}

bool rl_text_ranks_add(RlTextRanks *texts, const char *text, uint64_t *number, GError **error) {
    const Word *words = texts->words.items;
    uint64_t key = rl_mix64(g_str_hash(text));
    uint32_t *entry;
    while ((entry = rl_number_map_entry(&texts->numbers, key++, error)) && *entry != RL_NONE) {
        *number = *entry;
        if (strcmp(text_of(texts, &words[*entry]), text) == 0)
            return true;
    }
    Word word = {texts->letters.count, (uint32_t)texts->words.count};
    if (!entry || !rl_vector_append(&texts->letters, text, strlen(text) + 1, error) ||
        !rl_vector_append(&texts->words, &word, 1, error))
        return false;
    *number = *entry = word.number;
    return true;
}

static int compare_naturally(const char *a, const char *b) {
    while (*a && *b) {
        if (g_ascii_isdigit(*a) && g_ascii_isdigit(*b)) {
            a += strspn(a, "0");
            b += strspn(b, "0");
            size_t length = strspn(a, "0123456789"), other = strspn(b, "0123456789");
            int order = length != other ? (length < other ? -1 : 1) : strncmp(a, b, length);
            if (order)
                return order;
            a += length;
            b += length;
        } else if (g_ascii_tolower(*a) == g_ascii_tolower(*b)) {
            a++;
            b++;
        } else {
            break;
        }
    }
    return (guchar)g_ascii_tolower(*a) - (guchar)g_ascii_tolower(*b);
}

static int compare_words(const void *left, const void *right, void *texts) {
    const Word *a = left, *b = right;
    int order = compare_naturally(text_of(texts, a), text_of(texts, b));
    return order ? order : RL_ORDER(a->number, b->number);
}

void rl_text_ranks_rank(RlTextRanks *texts, uint64_t *ranks) {
    Word *words = texts->words.items;
    if (!words)
        return;
    qsort_r(words, texts->words.count, sizeof *words, compare_words, texts);
    for (size_t i = 0; i < texts->words.count; i++)
        ranks[words[i].number] = i;
}
