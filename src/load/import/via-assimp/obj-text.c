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

/* Takes the one to three numbers of an option, and keeps the first two. */
static void take_uv(RlWords *line, float uv[2]) {
    RlWords rest = *line, word;
    double number;
    for (int i = 0; i < 3 && rl_words_take(&rest, &word) && rl_word_to_number(word, &number); i++) {
        if (i < 2)
            uv[i] = (float)number;
        *line = rest;
    }
}

static RlMapPlacement append_map(GString *plain, RlWords line) {
    RlMapPlacement placement = {.scale = {1, 1}};
    RlWords word;
    for (const char *from = line.at; rl_words_take(&line, &word); from = line.at) {
        if (rl_word_is(word, "-o") || rl_word_is(word, "-s"))
            take_uv(&line, rl_word_is(word, "-o") ? placement.offset : placement.scale);
        else if (rl_word_is(word, "-t"))
            take_uv(&line, (float[2]){0});
        else
            g_string_append_len(plain, from, word.end - from);
    }
    return placement;
}

GBytes *rl_mtl_make_plain(GBytes *bytes, GHashTable *placements) {
    GString *plain = g_string_sized_new(g_bytes_get_size(bytes) + 2);
    g_autofree char *material = g_strdup("");
    RlWords text = rl_words_of(bytes), line, keyword;
    while (rl_words_take_line(&text, &line)) {
        if (!rl_words_take(&line, &keyword))
            continue;
        if (rl_word_is(keyword, "newmtl")) {
            g_free(material);
            material = g_strstrip(g_strndup(line.at, rl_words_length(line)));
            g_string_append_len(plain, keyword.at, line.end - keyword.at);
        } else {
            g_string_append_len(plain, keyword.at, keyword.end - keyword.at);
            RlMapPlacement placement = append_map(plain, line);
            if (rl_word_is(keyword, "map_d"))
                g_hash_table_insert(placements, g_strdup(material),
                                    g_memdup2(&placement, sizeof placement));
        }
        g_string_append_c(plain, '\n');
    }
    return g_string_free_to_bytes(plain);
}
