#include "analyze/compare/markers.h"

#include <string.h>

char **rl_dispatch_titles(const RlCapture *capture) {
    char **titles = g_new0(char *, (size_t)capture->dispatch_count + 1);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t i = 0; i < capture->dispatch_count; i++) {
        char *marker = rl_dispatch_marker(&capture->dispatches[i]);
        guint occurrence = GPOINTER_TO_UINT(g_hash_table_lookup(seen, marker)) + 1;
        if (!*marker)
            titles[i] = g_strdup_printf("Dispatch %u", i);
        else
            titles[i] =
                occurrence > 1 ? g_strdup_printf("%s #%u", marker, occurrence) : g_strdup(marker);
        g_hash_table_insert(seen, marker, GUINT_TO_POINTER(occurrence));
    }
    return titles;
}

char **rl_dispatch_markers(const RlCapture *capture) {
    char **markers = g_new0(char *, (size_t)capture->dispatch_count + 1);
    for (uint32_t i = 0; i < capture->dispatch_count; i++)
        markers[i] = rl_dispatch_marker(&capture->dispatches[i]);
    return markers;
}

/* Of "1,024", "16.67" or "0x1f" at the start of the text; 0 if there is no number. */
static size_t number_length(const char *text) {
    if (g_str_has_prefix(text, "0x"))
        return 2 + strspn(text + 2, "0123456789abcdefABCDEF");
    size_t length = 0;
    while (g_ascii_isdigit(text[length]) ||
           (length > 0 && text[length] && strchr(",.", text[length]) &&
            g_ascii_isdigit(text[length + 1])))
        length++;
    return length;
}

static bool follows_frame(const char *text, size_t end) {
    static const char word[] = "frame";
    while (end > 0 && strchr(" #:=_-[(", text[end - 1]))
        end--;
    return end >= strlen(word) &&
           g_ascii_strncasecmp(text + end - strlen(word), word, strlen(word)) == 0;
}

/* With `keep`, spares the numbers that are no frame's: all, or with `only` those in that set. */
static char *mask_numbers(const char *text, bool keep, GHashTable *only) {
    GString *out = g_string_new(NULL);
    while (*text) {
        size_t length = number_length(text);
        if (length == 0) {
            g_string_append_c(out, *text++);
            continue;
        }
        g_autofree char *number = g_strndup(text, length);
        bool kept = keep && !follows_frame(out->str, out->len) &&
                    (!only || g_hash_table_contains(only, number));
        g_string_append(out, kept ? number : "\1");
        text += length;
    }
    return g_string_free(out, FALSE);
}

bool rl_has_frame_number(const char *marker) {
    for (size_t i = 0; marker[i]; i++)
        if (g_ascii_isdigit(marker[i]) && follows_frame(marker, i))
            return true;
    return false;
}

char *rl_without_frame_numbers(const char *marker, GHashTable *only) {
    return mask_numbers(marker, true, only);
}

char *rl_without_numbers(const char *text) {
    return mask_numbers(text, false, NULL);
}

GHashTable *rl_numbers_in(char **markers) {
    GHashTable *numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; *markers; markers++)
        for (const char *at = *markers; *at;) {
            size_t length = number_length(at);
            if (length)
                g_hash_table_add(numbers, g_strndup(at, length));
            at += MAX(length, 1);
        }
    return numbers;
}
