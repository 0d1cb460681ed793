/* Lines, words and numbers of a text model, which need not end in a NUL. */
#pragma once

#include "base/error.h"
#include "base/little-endian.h"

typedef struct {
    const char *at, *end;
} RlWords;

RlWords rl_words_of(GBytes *bytes);

static inline size_t rl_words_length(RlWords words) {
    return (size_t)(words.end - words.at);
}

/* Takes the next line without its ending, which is LF, CRLF or CR. False at the end. */
bool rl_words_take_line(RlWords *text, RlWords *line);
/* Takes the next word, from whatever line. False at the end. */
bool rl_words_take(RlWords *text, RlWords *word);

/* Whether it is that word, in any letter case. */
bool rl_word_is(RlWords word, const char *expected);
/* Also reads a decimal comma, which exporters write when they follow their locale. */
bool rl_word_to_number(RlWords word, double *number);

/* Fails with the line of `word` in `whole`, and says that `expected` should stand there. */
void rl_word_report(GBytes *whole, RlWords word, const char *expected, GError **error);
#define rl_word_fail(...) (rl_word_report(__VA_ARGS__), false)
