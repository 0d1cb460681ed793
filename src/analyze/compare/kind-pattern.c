#include "analyze/compare/kind-pattern.h"

#include "base/text.h"

/* A number stays with the word before it, so that "depth 1" is not found in "miss index 1". */
static GPtrArray *words_of(const char *text) {
    g_autofree char *folded = rl_text_fold(text);
    g_auto(GStrv) parts = g_strsplit_set(folded, " \t,()`", -1);
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    for (char **part = parts; *part; part++) {
        if (!**part)
            continue;
        g_ptr_array_add(words, g_strdup(*part));
        if (words->len > 1 && g_ascii_isdigit(**part))
            g_ptr_array_add(words, g_strconcat(words->pdata[words->len - 2], " ", *part, NULL));
    }
    return words;
}

/* "sun.rchit:88" has the stem "sun.rchit". The line is -1 if the word gives none. */
static size_t stem_of(const char *word, gint64 *line) {
    const char *colon = strrchr(word, ':');
    if (colon && g_ascii_string_to_signed(colon + 1, 10, 0, G_MAXUINT32, line, NULL))
        return (size_t)(colon - word);
    *line = -1;
    return strlen(word);
}

/* How many lines lie between a word and the nearest like it; infinite if there is none. */
static double distance_to(const char *wanted, const GPtrArray *words) {
    gint64 wanted_line, line;
    size_t stem = stem_of(wanted, &wanted_line);
    double least = INFINITY;
    for (guint i = 0; i < words->len; i++)
        if (stem_of(words->pdata[i], &line) == stem &&
            strncmp(words->pdata[i], wanted, stem) == 0 && (wanted_line < 0 || line >= 0))
            least = fmin(least, wanted_line < 0 ? 0 : fabs((double)(line - wanted_line)));
    return least;
}

/* A kind also goes by its plain name, so that a budget made from an old file fits a new one. */
static double distance_of(const GPtrArray *wanted, const RlCapture *capture, const RlKind *kind) {
    g_autofree char *plain = rl_kind_plain_name(kind);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s, %s", kind->name, plain);
    if (kind->site != RL_NONE) {
        const RlShaderSet *set = capture->shaders;
        uint32_t shader = set->call_sites[kind->site].shader;
        const char *file = set->shaders[shader].file;
        g_string_append_printf(text, ", %s, %s, %s", set->call_site_names[kind->site],
                               set->shader_names[shader], file ? file : "");
    }
    g_autoptr(GPtrArray) words = words_of(text->str);
    double distance = wanted->len ? 0 : INFINITY;
    for (guint i = 0; i < wanted->len; i++)
        distance += distance_to(wanted->pdata[i], words);
    return distance;
}

GArray *rl_kinds_matching(const RlCapture *capture, const GArray *kinds, const char *pattern,
                          bool *moved) {
    g_autoptr(GPtrArray) wanted = words_of(pattern);
    GArray *matches = g_array_new(FALSE, FALSE, sizeof(RlFrameKind));
    double least = G_MAXDOUBLE;
    for (guint i = 0; i < kinds->len; i++) {
        const RlFrameKind *kind = &g_array_index(kinds, RlFrameKind, i);
        double distance = distance_of(wanted, capture, kind->kind);
        if (distance < least)
            g_array_set_size(matches, 0);
        if (distance <= least)
            g_array_append_vals(matches, kind, 1);
        least = fmin(least, distance);
    }
    *moved = matches->len > 0 && least > 0;
    return matches;
}
