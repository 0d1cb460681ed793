#include "analyze/compare/nearest.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

enum { LONGEST = 128 };

/* The longest subsequence that both have, as a share of their lengths. Unlike an edit distance, it
 * sees "max_memory_bytes" as near "memory". */
static double likeness(const char *a, const char *b) {
    size_t a_length = strnlen(a, LONGEST), b_length = strnlen(b, LONGEST);
    unsigned row[LONGEST + 1] = {0};
    for (size_t i = 0; i < a_length; i++) {
        unsigned diagonal = 0;
        for (size_t j = 0; j < b_length; j++) {
            unsigned above = row[j + 1];
            bool same = g_ascii_tolower(a[i]) == g_ascii_tolower(b[j]);
            row[j + 1] = same ? diagonal + 1 : MAX(above, row[j]);
            diagonal = above;
        }
    }
    return row[b_length] / (double)(a_length + b_length + 1);
}

const char *rl_nearest_word(const char *word, const char *const *list) {
    const char *nearest = NULL;
    for (double best = -1; *list; list++) {
        double score = likeness(word, *list);
        if (score > best) {
            best = score;
            nearest = *list;
        }
    }
    return nearest;
}
