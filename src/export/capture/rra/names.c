/* The string table, with the labels of structures, and the markers of dispatches. */
#include "export/capture/rra/parts.h"

#include "base/text.h"

enum { TABLE_ID = 1 };

static void write_markers(const RlRraExport *rra, uint32_t dispatch, GPtrArray *strings) {
    char **markers = rra->capture->dispatches[dispatch].markers;
    if (!markers || !*markers)
        return;
    RlBuffer operations = {0};
    for (char **marker = markers; *marker; marker++) {
        g_ptr_array_add(strings, g_strdup(*marker));
        rl_buffer_put_u32(&operations, strings->len << 2 | RL_RRA_MARKER_PUSH);
    }
    const uint32_t header[] = {dispatch + 1, TABLE_ID, g_strv_length(markers)};
    rl_rra_write_chunk(rra, RL_RRA_MARKER_CHUNK, 1, header, G_N_ELEMENTS(header), &operations);
}

void rl_rra_write_names(const RlRraExport *rra) {
    const RlCapture *capture = rra->capture;
    g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t i = 0; i < capture->dispatch_count; i++)
        write_markers(rra, i, strings);
    for (uint32_t i = 0; i < capture->blas_count + capture->tlas_count; i++) {
        const char *name = rl_capture_structure(capture, rl_capture_target(capture, i))->name;
        if (name && *name)
            g_ptr_array_add(
                strings, g_strdup_printf(RL_RRA_LABEL_PREFIX "%s:%s",
                                         rl_text_address(rra->places[i].base_address).text, name));
    }
    if (strings->len == 0)
        return;
    RlBuffer table = {0};
    uint64_t offset = (uint64_t)strings->len * sizeof(uint32_t);
    for (guint i = 0; i < strings->len; i++) {
        rl_buffer_put_u32(&table, (uint32_t)offset);
        offset += strlen(strings->pdata[i]) + 1;
    }
    if (offset > UINT32_MAX)
        rl_rdf_writer_fail(rra->writer, "a .rra holds at most 4 GiB of names");
    for (guint i = 0; i < strings->len; i++)
        rl_buffer_append(&table, strings->pdata[i], strlen(strings->pdata[i]) + 1);
    const uint32_t header[] = {TABLE_ID, strings->len};
    rl_rra_write_chunk(rra, RL_RRA_STRING_CHUNK, 1, header, G_N_ELEMENTS(header), &table);
}
