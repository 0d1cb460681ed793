/* The string table, with the labels of structures, and the markers of dispatches. */
#include "present/export/rra/parts.h"

#include "base/text.h"

enum { TABLE_ID = 1 };

typedef struct {
    RlBuffer texts; /* One after the other, each with its terminator. */
    uint32_t count;
} Strings;

/* Ends the string of which `strings` may have the start, and returns its number, counted from 1. */
static uint32_t end_string(Strings *strings, const char *rest) {
    rl_buffer_append(&strings->texts, rest, strlen(rest) + 1);
    return ++strings->count;
}

static void write_markers(const RlRraExport *rra, uint32_t dispatch, Strings *strings) {
    char **markers = rra->capture->dispatches[dispatch].markers;
    if (!markers || !*markers)
        return;
    RlBuffer operations = {0};
    for (char **marker = markers; *marker; marker++)
        rl_buffer_put_u32(&operations, end_string(strings, *marker) << 2 | RL_RRA_MARKER_PUSH);
    const uint32_t header[] = {dispatch + 1, TABLE_ID, g_strv_length(markers)};
    rl_rra_write_chunk(rra, RL_RRA_MARKER_CHUNK, 1, header, G_N_ELEMENTS(header), &operations);
}

static void write_table(const RlRraExport *rra, const Strings *strings) {
    const RlBuffer *texts = &strings->texts;
    uint64_t first = (uint64_t)strings->count * sizeof(uint32_t);
    if (first + texts->count > UINT32_MAX)
        rl_rdf_writer_fail(rra->writer, "a .rra holds at most 4 GiB of names");
    RlBuffer table = {.failed = texts->failed};
    for (size_t at = 0; !table.failed && at < texts->count;
         at += strlen((const char *)texts->items + at) + 1)
        rl_buffer_put_u32(&table, (uint32_t)(first + at));
    rl_buffer_append(&table, texts->items, texts->count);
    const uint32_t header[] = {TABLE_ID, strings->count};
    rl_rra_write_chunk(rra, RL_RRA_STRING_CHUNK, 1, header, G_N_ELEMENTS(header), &table);
}

void rl_rra_write_names(const RlRraExport *rra) {
    const RlCapture *capture = rra->capture;
    Strings strings = {0};
    for (uint32_t i = 0; i < capture->dispatch_count; i++)
        write_markers(rra, i, &strings);
    for (uint32_t i = 0; i < capture->blas_count + capture->tlas_count; i++) {
        const char *name = rl_capture_structure(capture, rl_capture_target(capture, i))->name;
        if (!name || !*name)
            continue;
        g_autofree char *prefix = g_strconcat(
            RL_RRA_LABEL_PREFIX, rl_text_address(rra->places[i].base_address).text, ":", NULL);
        rl_buffer_append(&strings.texts, prefix, strlen(prefix));
        end_string(&strings, name);
    }
    if (strings.count > 0)
        write_table(rra, &strings);
    rl_buffer_clear(&strings.texts);
}
