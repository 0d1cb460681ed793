#include "load/import/stl.h"

#include "base/text-file.h"
#include "load/import/words.h"

#include <string.h>

enum { HEADER_SIZE = 84, RECORD_SIZE = 50, NORMAL_SIZE = 12, SHORTEST_VERTEX = 13 };

static uint32_t load_bits(const char *bytes) {
    uint32_t bits;
    memcpy(&bits, bytes, sizeof bits);
    return GUINT32_FROM_LE(bits);
}

/* A binary file may start with "solid" too. But its triangle count has a byte that text lacks,
 * for any count that a BLAS can hold. */
static bool is_text(RlWords file) {
    bool counted = file.end - file.at >= HEADER_SIZE && (guchar)file.at[HEADER_SIZE - 1] < '\t';
    RlWords first;
    return !counted && rl_words_take(&file, &first) && rl_word_is(first, "solid");
}

bool rl_stl_is_binary(GBytes *stored) {
    RlWords file = rl_words_of(stored);
    size_t size = g_bytes_get_size(stored);
    if (!rl_text_has_mark(stored))
        return !is_text(file);
    /* A header may hold any bytes, those of a byte-order mark too. */
    return size >= HEADER_SIZE &&
           size - HEADER_SIZE == (uint64_t)RECORD_SIZE * load_bits(file.at + HEADER_SIZE - 4);
}

static bool read_binary(RlWords file, RlGeometry *geometry, GError **error) {
    size_t size = (size_t)(file.end - file.at);
    uint32_t count = size < HEADER_SIZE ? 0 : load_bits(file.at + HEADER_SIZE - 4);
    if (size < HEADER_SIZE || count > (size - HEADER_SIZE) / RECORD_SIZE)
        return rl_fail(
            error, RL_ERROR_FORMAT,
            "it is cut short, or is not STL: %zu bytes cannot hold a header and the %u "
            "triangles that it counts. Text must be UTF-8, or UTF-16 with a byte-order mark",
            size, count);
    geometry->vertices = rl_try_alloc(count, sizeof(float[9]), "a mesh", error);
    if (!geometry->vertices)
        return false;
    for (size_t i = 0; i < (size_t)9 * count; i++) {
        uint32_t bits =
            load_bits(file.at + HEADER_SIZE + i / 9 * RECORD_SIZE + NORMAL_SIZE + i % 9 * 4);
        memcpy(&geometry->vertices[i], &bits, sizeof bits);
    }
    geometry->primitive_count = count;
    return true;
}

static bool read_vertex(GBytes *bytes, RlWords *text, float *vertex, GError **error) {
    for (int axis = 0; axis < 3; axis++) {
        RlWords word;
        double number;
        if (!rl_words_take(text, &word) || !rl_word_to_number(word, &number)) {
            rl_word_report(bytes, word, "a coordinate", error);
            return false;
        }
        vertex[axis] = (float)number;
    }
    return true;
}

static bool read_text(GBytes *bytes, RlGeometry *geometry, GError **error) {
    size_t room = g_bytes_get_size(bytes) / SHORTEST_VERTEX + 1, corners = 0;
    geometry->vertices = rl_try_alloc(room, sizeof(float[3]), "a mesh", error);
    if (!geometry->vertices)
        return false;
    RlWords text = rl_words_of(bytes), word;
    bool in_solid = false;
    while (rl_words_take(&text, &word)) {
        if (rl_word_is(word, "vertex")) {
            if (!read_vertex(bytes, &text, geometry->vertices + 3 * corners++, error))
                return false;
        } else if (rl_word_is(word, "endloop")) {
            if (corners != (size_t)3 * ++geometry->primitive_count) {
                rl_word_report(bytes, word, "a facet of three vertices", error);
                return false;
            }
        } else if (rl_word_is(word, "solid") || rl_word_is(word, "endsolid")) {
            in_solid = rl_word_is(word, "solid");
            rl_words_take_line(&text, &word); /* Its name. */
        }
    }
    return !in_solid || rl_fail(error, RL_ERROR_FORMAT, "it is cut short: it has no \"endsolid\"");
}

bool rl_stl_read(const RlModelSource *source, RlImportedScene *scene, GError **error) {
    scene->up = 2;
    RlGeometry *geometry = rl_imported_scene_add_lone_mesh(scene, source->name, error);
    RlWords file = rl_words_of(source->bytes);
    if (!geometry || !(is_text(file) ? read_text(source->bytes, geometry, error)
                                     : read_binary(file, geometry, error)))
        return false;
    geometry->vertex_count = 3 * geometry->primitive_count;
    return true;
}
