#include "present/tables/vocabulary.h"

#include "base/order.h"
#include "base/random.h"
#include "base/vector.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t start; /* In `letters`. */
    uint32_t number;
} Word;

struct RlVocabulary {
    RlVector letters, words;
    size_t slot_count;
    uint32_t *slots; /* A hash table that is at most half full: a word's number plus 1, or 0. */
};

RlVocabulary *rl_vocabulary_new(uint32_t most, GError **error) {
    size_t slot_count = (size_t)most * 2 + 1;
    uint32_t *slots = rl_try_new(uint32_t, slot_count, "sorting", error);
    if (!slots)
        return NULL;
    RlVocabulary *vocabulary = g_new(RlVocabulary, 1);
    *vocabulary =
        (RlVocabulary){RL_VECTOR(char, "sorting"), RL_VECTOR(Word, "sorting"), slot_count, slots};
    return vocabulary;
}

void rl_vocabulary_free(RlVocabulary *vocabulary) {
    if (!vocabulary)
        return;
    rl_vector_clear(&vocabulary->letters);
    rl_vector_clear(&vocabulary->words);
    g_free(vocabulary->slots);
    g_free(vocabulary);
}

static const char *text_of(const RlVocabulary *vocabulary, const Word *word) {
    return (const char *)vocabulary->letters.items + word->start;
}

bool rl_vocabulary_add(RlVocabulary *vocabulary, const char *text, uint64_t *number,
                       GError **error) {
    const Word *words = vocabulary->words.items;
    size_t slot = rl_mix64(g_str_hash(text)) % vocabulary->slot_count;
    for (; vocabulary->slots[slot]; slot = (slot + 1) % vocabulary->slot_count) {
        *number = vocabulary->slots[slot] - 1;
        if (strcmp(text_of(vocabulary, &words[*number]), text) == 0)
            return true;
    }
    Word word = {vocabulary->letters.count, (uint32_t)vocabulary->words.count};
    if (!rl_vector_append(&vocabulary->letters, text, strlen(text) + 1, error) ||
        !rl_vector_append(&vocabulary->words, &word, 1, error))
        return false;
    vocabulary->slots[slot] = word.number + 1;
    *number = word.number;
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

static int compare_words(const void *left, const void *right, void *vocabulary) {
    const Word *a = left, *b = right;
    int order = compare_naturally(text_of(vocabulary, a), text_of(vocabulary, b));
    return order ? order : RL_ORDER(a->number, b->number);
}

void rl_vocabulary_rank(RlVocabulary *vocabulary, uint64_t *ranks) {
    Word *words = vocabulary->words.items;
    if (!words)
        return;
    qsort_r(words, vocabulary->words.count, sizeof *words, compare_words, vocabulary);
    for (size_t i = 0; i < vocabulary->words.count; i++)
        ranks[words[i].number] = i;
}
