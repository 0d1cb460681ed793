#include "formats/rra/names.h"

#include "formats/reader.h"
#include "formats/rra/addresses.h"
#include "formats/rra/chunks.h"

enum { MAX_NAME_BYTES = 4096, MAX_CHUNKS = 1 << 20 };
/* A name is stored once and can be used many times, so the copies need a bound of their own. */
#define MAX_MARKER_BYTES ((size_t)64 << 20)

/* A string table, or a command buffer's marker operations. */
typedef struct {
    GBytes *data;
    uint32_t count;
    uint32_t table;
    uint32_t *open; /* After each operation, the innermost push that is open, plus 1. */
} Part;

struct RlRraNames {
    GHashTable *tables, *command_buffers;
    GPtrArray *labels; /* Texts within the tables. */
    GArray *label_addresses;
    size_t marker_bytes;
};

static void part_free(void *data) {
    Part *part = data;
    if (part->data)
        g_bytes_unref(part->data);
    g_free(part->open);
    g_free(part);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Part, part_free)

static uint32_t word_at(const Part *part, size_t index) {
    return rl_load_u32((const uint8_t *)g_bytes_get_data(part->data, NULL) + index * 4);
}

/* A table's data ends with a zero byte, so any offset inside it starts a string. */
static const char *string_at(const Part *table, uint32_t index) {
    return table && index < table->count
               ? (const char *)g_bytes_get_data(table->data, NULL) + word_at(table, index)
               : NULL;
}

static char *copy_name(const char *text) {
    return g_utf8_make_valid(text, (gssize)strnlen(text, MAX_NAME_BYTES));
}

static bool check_strings(const Part *table, GError **error) {
    size_t end;
    const char *bytes = g_bytes_get_data(table->data, &end);
    while (end > 0 && bytes[end - 1] != '\0')
        end--;
    for (uint32_t i = 0; i < table->count; i++)
        if (word_at(table, i) >= end)
            return rl_fail(error, RL_ERROR_FORMAT, "string %u is out of range or has no end", i);
    return true;
}

static void collect_labels(RlRraNames *names, const Part *table) {
    const size_t prefix = strlen(RL_RRA_LABEL_PREFIX);
    for (uint32_t i = 0; i < table->count; i++) {
        const char *text = string_at(table, i);
        if (strncmp(text, RL_RRA_LABEL_PREFIX, prefix) != 0)
            continue;
        char number[32] = {0}, *end;
        memcpy(number, text + prefix, strnlen(text + prefix, sizeof number - 1));
        bool hexadecimal = g_ascii_strncasecmp(number, "0x", 2) == 0;
        uint64_t address = g_ascii_strtoull(number, &end, hexadecimal ? 16 : 10);
        const char *label = text + prefix + (end - number);
        if (end == number || label[0] != ':' || label[1] == '\0')
            continue;
        rl_rra_addresses_add(names->label_addresses, address, names->labels->len);
        g_ptr_array_add(names->labels, (gpointer)(label + 1));
    }
}

/* Replays the stack once, for every dispatch that will ask. What was open before push N is
 * open[N], so the stack is a chain through the array. */
static bool replay_markers(Part *history, GError **error) {
    uint32_t *open = history->open =
        rl_try_new(uint32_t, (size_t)history->count + 1, "markers", error);
    for (uint32_t i = 0; open && i < history->count; i++) {
        uint32_t operation = word_at(history, i) & 3;
        open[i + 1] = operation == RL_RRA_MARKER_PUSH                 ? i + 1
                      : operation == RL_RRA_MARKER_POP && open[i] > 0 ? open[open[i] - 1]
                                                                      : open[i];
    }
    return open != NULL;
}

static bool read_part(RlRraNames *names, RlContainer *container, const RlChunk *chunk,
                      bool is_table, GError **error) {
    if (chunk->version != 1)
        return rl_fail(error, RL_ERROR_VERSION, "it has version %u; the version supported is 1",
                       chunk->version);
    g_autoptr(GBytes) header = rl_container_read_header(container, chunk, error);
    g_autoptr(Part) part = header ? rl_try_new(Part, 1, "names", error) : NULL;
    if (!part)
        return false;
    RlReader reader = rl_reader_for_bytes(header, "its header");
    gpointer id = GUINT_TO_POINTER(rl_read_u32(&reader));
    part->table = is_table ? 0 : rl_read_u32(&reader);
    part->count = rl_read_u32(&reader);
    GHashTable *parts = is_table ? names->tables : names->command_buffers;
    if (!rl_reader_check(&reader, error))
        return false;
    if (g_hash_table_contains(parts, id))
        return true;
    part->data = rl_container_read_data(container, chunk, error);
    if (!part->data)
        return false;
    reader = rl_reader_for_bytes(part->data, "its data");
    rl_reader_take(&reader, part->count, 4);
    if (!rl_reader_check(&reader, error) ||
        !(is_table ? check_strings(part, error) : replay_markers(part, error)))
        return false;
    if (is_table)
        collect_labels(names, part);
    g_hash_table_insert(parts, id, g_steal_pointer(&part));
    return true;
}

static bool read_parts(RlRraNames *names, RlContainer *container, bool are_tables,
                       RlCapture *capture, GError **error) {
    const char *id = are_tables ? RL_RRA_STRING_CHUNK : RL_RRA_MARKER_CHUNK;
    g_autoptr(GPtrArray) chunks = rl_rra_chunks(container, id, MAX_CHUNKS, 0, UINT16_MAX, error);
    g_autoptr(GError) first_damage = NULL;
    guint lost = 0;
    for (guint i = 0; chunks && i < chunks->len; i++)
        lost += !read_part(names, container, chunks->pdata[i], are_tables,
                           first_damage ? NULL : &first_damage);
    if (first_damage)
        rl_capture_report_damage(capture, "The names in %u of %u %s chunks are lost: %s", lost,
                                 chunks->len, id, first_damage->message);
    return chunks != NULL;
}

RlRraNames *rl_rra_names_read(RlContainer *container, RlCapture *capture, GError **error) {
    g_autoptr(RlRraNames) names = rl_try_new(RlRraNames, 1, "names", error);
    if (!names)
        return NULL;
    names->tables = g_hash_table_new_full(NULL, NULL, NULL, part_free);
    names->command_buffers = g_hash_table_new_full(NULL, NULL, NULL, part_free);
    names->labels = g_ptr_array_new();
    names->label_addresses = rl_rra_addresses_new();
    if (!read_parts(names, container, true, capture, error) ||
        !read_parts(names, container, false, capture, error))
        return NULL;
    rl_rra_addresses_sort(names->label_addresses);
    return g_steal_pointer(&names);
}

void rl_rra_names_free(RlRraNames *names) {
    g_hash_table_unref(names->tables);
    g_hash_table_unref(names->command_buffers);
    g_ptr_array_unref(names->labels);
    g_array_unref(names->label_addresses);
    g_free(names);
}

/* Which of its two addresses a driver labels a structure by is not known. */
static char *label_of(const RlRraNames *names, const RlRraHeader *header) {
    uint32_t label = rl_rra_addresses_find(names->label_addresses, header->base_address);
    if (label == RL_NONE)
        label = rl_rra_addresses_find(names->label_addresses, rl_rra_header_address(header));
    return label == RL_NONE ? NULL : copy_name(names->labels->pdata[label]);
}

void rl_rra_names_label_structures(const RlRraNames *names, const RlRraHeaders *headers,
                                   RlCapture *capture) {
    for (uint32_t i = 0; i < capture->blas_count; i++)
        capture->blases[i]->base.name = label_of(names, &headers->blases[i]);
    for (uint32_t i = 0; i < capture->tlas_count; i++)
        capture->tlases[i]->base.name = label_of(names, &headers->tlases[i]);
}

char **rl_rra_names_markers(RlRraNames *names, uint32_t command_buffer, uint32_t operations) {
    const Part *history =
        g_hash_table_lookup(names->command_buffers, GUINT_TO_POINTER(command_buffer));
    if (!history || command_buffer == 0 || history->table == 0)
        return NULL;
    const Part *table = g_hash_table_lookup(names->tables, GUINT_TO_POINTER(history->table));
    char *stack[RL_MAX_MARKER_DEPTH];
    size_t depth = 0;
    for (uint32_t push = history->open[MIN(operations, history->count)], seen = 0;
         push > 0 && seen < RL_MAX_MARKER_DEPTH && names->marker_bytes < MAX_MARKER_BYTES;
         push = history->open[push - 1], seen++) {
        const char *text = string_at(table, (word_at(history, push - 1) >> 2) - 1);
        if (!text)
            continue;
        stack[depth] = copy_name(text);
        names->marker_bytes += strlen(stack[depth++]) + 32;
    }
    char **markers = depth ? g_new0(char *, depth + 1) : NULL;
    for (size_t i = 0; i < depth; i++)
        markers[i] = stack[depth - 1 - i];
    return markers;
}
