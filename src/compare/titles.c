#include "compare/titles.h"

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
