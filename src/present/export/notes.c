#include "present/export/notes.h"

#include "base/text.h"

void rl_notes_add_count(GPtrArray *notes, const char *statement, uint64_t count,
                        const char *singular, const char *plural) {
    if (count == 0)
        return;
    g_autofree char *counted = rl_text_counted(count, singular, plural);
    g_ptr_array_add(notes, g_strdup_printf("%s: %s.", statement, counted));
}
