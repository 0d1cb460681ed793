#include "load/import/words.h"

#include <string.h>

enum { MAX_NUMBER_LENGTH = 400, MAX_QUOTED_LENGTH = 40 }; /* "%f" can print over 300 digits. */

RlWords rl_words_of(GBytes *bytes) {
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);
    return size ? (RlWords){data, data + size} : (RlWords){0};
}

bool rl_words_take_line(RlWords *text, RlWords *line) {
    if (text->at == text->end)
        return false;
    *line = (RlWords){text->at, text->at};
    while (line->end < text->end && *line->end != '\n' && *line->end != '\r')
        line->end++;
    text->at = line->end;
    if (text->at < text->end && *text->at == '\r')
        text->at++;
    if (text->at < text->end && *text->at == '\n')
        text->at++;
    return true;
}

bool rl_words_take(RlWords *text, RlWords *word) {
    while (text->at < text->end && g_ascii_isspace(*text->at))
        text->at++;
    word->at = text->at;
    while (text->at < text->end && !g_ascii_isspace(*text->at))
        text->at++;
    word->end = text->at;
    return word->at < word->end;
}

bool rl_word_is(RlWords word, const char *expected) {
    size_t length = strlen(expected);
    return rl_words_length(word) == length && g_ascii_strncasecmp(word.at, expected, length) == 0;
}

bool rl_word_to_number(RlWords word, double *number) {
    char text[MAX_NUMBER_LENGTH + 1], *end;
    size_t length = rl_words_length(word);
    if (length == 0 || length > MAX_NUMBER_LENGTH)
        return false;
    memcpy(text, word.at, length);
    text[length] = '\0';
    char *comma = memchr(text, ',', length - 1);
    if (comma)
        *comma = '.';
    *number = g_ascii_strtod(text, &end);
    return end == text + length;
}

void rl_word_report(GBytes *whole, RlWords word, const char *expected, GError **error) {
    RlWords text = rl_words_of(whole), line;
    size_t number = 0;
    while (rl_words_take_line(&text, &line) && line.end < word.at)
        number++;
    if (word.at < word.end)
        g_set_error(error, RL_ERROR, RL_ERROR_FORMAT, "line %zu has \"%.*s\" where %s should be",
                    number + 1, (int)MIN(word.end - word.at, MAX_QUOTED_LENGTH), word.at, expected);
    else if (word.at == text.end)
        g_set_error(error, RL_ERROR, RL_ERROR_FORMAT, "it is cut short where %s should be",
                    expected);
    else
        g_set_error(error, RL_ERROR, RL_ERROR_FORMAT, "line %zu ends where %s should be",
                    number + 1, expected);
}
