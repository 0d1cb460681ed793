#include "load/formats/rra/names.h"

#include "base/vector.h"
#include "load/formats/damage.h"
#include "load/formats/reader.h"
#include "load/formats/rra/chunks.h"

enum { MAX_CHUNKS = 1 << 20 };
/* A name is stored once and can be used many times, so the copies need a bound of their own. */
#define MAX_MARKER_BYTES ((size_t)64 << 20)
enum { MARKER_OVERHEAD = 32 }; /* What a copy costs beyond its text. */

/* A string table, or a command buffer's marker operations. */
typedef struct {
    GBytes *data;
    uint32_t count;
    uint32_t table;
    uint32_t *open; /* After each operation, the innermost push that is open, plus 1. */
} Part;

typedef struct {
    RlVector parts;    /* Part */
    RlNumberMap by_id; /* Places in `parts`. */
} Parts;

struct RlRraNames {
    Parts tables, command_buffers;
    size_t marker_bytes;
};

static void part_clear(Part *part) {
    g_bytes_unref(part->data);
    g_free(part->open);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Part, part_clear)

static const Part *find_part(const Parts *parts, uint32_t id) {
    uint32_t place = rl_number_map_get(&parts->by_id, id);
    return place == RL_NONE ? NULL : (const Part *)parts->parts.items + place;
}

static void parts_clear(Parts *parts) {
    for (size_t i = 0; i < parts->parts.count; i++)
        part_clear((Part *)parts->parts.items + i);
    rl_vector_clear(&parts->parts);
    rl_number_map_clear(&parts->by_id);
}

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
    return g_utf8_make_valid(text, (gssize)strnlen(text, RL_MAX_TEXT_BYTES));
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

static bool read_part(Parts *parts, RlContainer *container, const RlChunk *chunk, bool is_table,
                      GError **error) {
    if (chunk->version != 1)
        return rl_fail(error, RL_ERROR_VERSION, "it has version %u; the version supported is 1",
                       chunk->version);
    g_autoptr(GBytes) header = rl_container_read_header(container, chunk, error);
    if (!header)
        return false;
    RlReader reader = rl_reader_for_bytes(header, "its header");
    uint32_t id = rl_read_u32(&reader);
    g_auto(Part) part = {0};
    part.table = is_table ? 0 : rl_read_u32(&reader);
    part.count = rl_read_u32(&reader);
    if (!rl_reader_check(&reader, error))
        return false;
    if (find_part(parts, id))
        return true;

    part.data = rl_container_read_data(container, chunk, error);
    if (!part.data)
        return false;
    reader = rl_reader_for_bytes(part.data, "its data");
    rl_reader_take(&reader, part.count, 4);
    if (!rl_reader_check(&reader, error) ||
        !(is_table ? check_strings(&part, error) : replay_markers(&part, error)) ||
        !rl_vector_append(&parts->parts, &part, 1, error))
        return false;
    part = (Part){0};
    return rl_number_map_set(&parts->by_id, id, (uint32_t)parts->parts.count - 1, error);
}

static bool read_parts(Parts *parts, RlContainer *container, bool are_tables, RlCapture *capture,
                       GError **error) {
    parts->parts = RL_VECTOR(Part, "names");
    const char *id = are_tables ? RL_RRA_STRING_CHUNK : RL_RRA_MARKER_CHUNK;
    g_auto(RlRraChunks) chunks = {0};
    if (!rl_rra_chunks_find(container, id, MAX_CHUNKS, 0, UINT16_MAX, &chunks, error))
        return false;
    g_autoptr(GError) first_damage = NULL;
    uint32_t lost = 0;
    for (uint32_t i = 0; i < chunks.count; i++) {
        g_autoptr(GError) damage = NULL;
        if (read_part(parts, container, chunks.items[i], are_tables, &damage))
            continue;
        if (!rl_can_go_on_after(&damage, error))
            return false;
        if (lost++ == 0)
            first_damage = g_steal_pointer(&damage);
    }
    if (first_damage)
        rl_capture_report_damage(capture, "The names in %u of %u %s chunks are lost: %s", lost,
                                 chunks.count, id, first_damage->message);
    return true;
}

/* The name in a text such as "RRA_AS:0x1ff00:Rock"; NULL if it is no label. */
static const char *parse_label(const char *text, uint64_t *address) {
    const size_t prefix = strlen(RL_RRA_LABEL_PREFIX);
    if (strncmp(text, RL_RRA_LABEL_PREFIX, prefix) != 0)
        return NULL;
    char number[32] = {0}, *end;
    memcpy(number, text + prefix, strnlen(text + prefix, sizeof number - 1));
    bool hexadecimal = g_ascii_strncasecmp(number, "0x", 2) == 0;
    *address = g_ascii_strtoull(number, &end, hexadecimal ? 16 : 10);
    const char *colon = text + prefix + (end - number);
    return end > number && colon[0] == ':' && colon[1] != '\0' ? colon + 1 : NULL;
}

/* Notes the first label of each address: its place in `texts`, which point into the tables. */
static bool collect_labels(const Part *table, RlNumberMap *places, RlVector *texts,
                           GError **error) {
    for (uint32_t i = 0; i < table->count; i++) {
        uint64_t address = 0;
        const char *label = parse_label(string_at(table, i), &address);
        if (label && rl_rra_addresses_find(places, address) == RL_NONE &&
            !(rl_rra_addresses_add(places, address, (uint32_t)texts->count, error) &&
              rl_vector_append(texts, &label, 1, error)))
            return false;
    }
    return true;
}

/* Which of its two addresses a driver labels a structure by is not known. */
static char *label_of(const RlNumberMap *places, const RlVector *texts, const RlRraHeader *header) {
    uint32_t place = rl_rra_addresses_find(places, header->base_address);
    if (place == RL_NONE)
        place = rl_rra_addresses_find(places, rl_rra_header_address(header));
    return place == RL_NONE ? NULL : copy_name(((const char **)texts->items)[place]);
}

static bool label_structures(const RlVector *tables, const RlRraHeaders *headers,
                             RlCapture *capture, GError **error) {
    g_auto(RlNumberMap) places = {0};
    g_auto(RlVector) texts = RL_VECTOR(const char *, "names");
    bool ok = true;
    for (size_t i = 0; ok && i < tables->count; i++)
        ok = collect_labels((const Part *)tables->items + i, &places, &texts, error);
    for (uint32_t i = 0; ok && i < capture->blas_count; i++)
        capture->blases[i]->base.name = label_of(&places, &texts, &headers->blases[i]);
    for (uint32_t i = 0; ok && i < capture->tlas_count; i++)
        capture->tlases[i]->base.name = label_of(&places, &texts, &headers->tlases[i]);
    return ok;
}

RlRraNames *rl_rra_names_read(RlContainer *container, const RlRraHeaders *headers,
                              RlCapture *capture, GError **error) {
    g_autoptr(RlRraNames) names = g_new0(RlRraNames, 1);
    if (!read_parts(&names->tables, container, true, capture, error) ||
        !read_parts(&names->command_buffers, container, false, capture, error) ||
        !label_structures(&names->tables.parts, headers, capture, error))
        return NULL;
    return g_steal_pointer(&names);
}

void rl_rra_names_free(RlRraNames *names) {
    parts_clear(&names->tables);
    parts_clear(&names->command_buffers);
    g_free(names);
}

char **rl_rra_names_markers(RlRraNames *names, uint32_t command_buffer, uint32_t operations) {
    const Part *history = find_part(&names->command_buffers, command_buffer);
    if (!history || command_buffer == 0 || history->table == 0)
        return NULL;
    const Part *table = find_part(&names->tables, history->table);
    char *stack[RL_MAX_MARKER_DEPTH];
    size_t depth = 0;
    for (uint32_t push = history->open[MIN(operations, history->count)], seen = 0;
         push > 0 && seen < RL_MAX_MARKER_DEPTH && names->marker_bytes < MAX_MARKER_BYTES;
         push = history->open[push - 1], seen++) {
        const char *text = string_at(table, (word_at(history, push - 1) >> 2) - 1);
        if (!text)
            continue;
        stack[depth] = copy_name(text);
        names->marker_bytes += strlen(stack[depth++]) + MARKER_OVERHEAD;
    }
    char **markers = depth ? g_new0(char *, depth + 1) : NULL;
    for (size_t i = 0; i < depth; i++)
        markers[i] = stack[depth - 1 - i];
    return markers;
}
