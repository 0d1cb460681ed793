#include "load/import/via-assimp/obj-text.h"

#include "load/import/words.h"

/* The next word of a statement, which a backslash continues on the next line. */
static bool take_argument(RlWords *text, RlWords *line, RlWords *word) {
    while (rl_words_take(line, word) && *word->at != '#') {
        bool continued = word->end[-1] == '\\';
        word->end -= continued;
        if (continued)
            rl_words_take_line(text, line);
        if (word->at < word->end)
            return true;
    }
    word->end = word->at;
    return false;
}

static void append_argument(GString *plain, RlWords word) {
    g_string_append_c(plain, ' ');
    if (*word.at == '-' || *word.at == '+')
        g_string_append_c(plain, *word.at++);
    if (word.at < word.end && (*word.at == '.' || *word.at == ','))
        g_string_append_c(plain, '0');
    g_string_append_len(plain, word.at, word.end - word.at);
}

GBytes *rl_obj_make_plain(GBytes *bytes, GError **error) {
    g_autoptr(GString) plain = g_string_sized_new(g_bytes_get_size(bytes) + 2);
    RlWords text = rl_words_of(bytes), line, keyword, word;
    while (rl_words_take_line(&text, &line)) {
        if (!rl_words_take(&line, &keyword) || *keyword.at == '#')
            continue;
        bool position = rl_word_is(keyword, "v");
        bool numeric = position || rl_word_is(keyword, "vt") || rl_word_is(keyword, "vn") ||
                       rl_word_is(keyword, "f") || rl_word_is(keyword, "l");
        /* An object becomes a group: Assimp would compare its name with every earlier one. */
        if (rl_word_is(keyword, "o")) {
            g_string_append_c(plain, 'g');
            keyword.at++;
        }
        g_string_append_len(plain, keyword.at, (numeric ? keyword.end : line.end) - keyword.at);
        for (int axis = 0; position && axis < 3; axis++) {
            if (!take_argument(&text, &line, &word) || !rl_word_to_number(word, &(double){0})) {
                rl_word_report(bytes, word, "a coordinate", error);
                return NULL;
            }
            append_argument(plain, word);
        }
        while (numeric && take_argument(&text, &line, &word))
            if (!position)
                append_argument(plain, word);
        g_string_append_c(plain, '\n');
    }
    return g_string_free_to_bytes(g_steal_pointer(&plain));
}
