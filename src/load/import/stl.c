#include "load/import/stl.h"

#include "base/text-file.h"
#include "load/import/words.h"

enum { HEADER_SIZE = 84, RECORD_SIZE = 50, NORMAL_SIZE = 12, SHORTEST_VERTEX = 13 };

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
           size - HEADER_SIZE == (uint64_t)RECORD_SIZE * rl_load_u32(file.at + HEADER_SIZE - 4);
}

static bool read_binary(RlWords file, RlGeometry *geometry, GError **error) {
    size_t size = rl_words_length(file);
    uint32_t count = size < HEADER_SIZE ? 0 : rl_load_u32(file.at + HEADER_SIZE - 4);
    if (size < HEADER_SIZE || count > (size - HEADER_SIZE) / RECORD_SIZE)
        return rl_fail(
            error, RL_ERROR_FORMAT,
            "it is cut short, or is not STL: %zu bytes cannot hold a header and the %u "
            "triangles that it counts. Text must be UTF-8, or UTF-16 with a byte-order mark",
            size, count);
    geometry->vertices = rl_try_alloc(count, sizeof(float[9]), "a mesh", error);
    if (!geometry->vertices)
        return false;
    for (size_t i = 0; i < count; i++)
        rl_load_floats(file.at + HEADER_SIZE + i * RECORD_SIZE + NORMAL_SIZE,
                       geometry->vertices + 9 * i, 9);
    geometry->primitive_count = count;
    return true;
}

static bool read_vertex(GBytes *bytes, RlWords *text, float *vertex, GError **error) {
    for (int axis = 0; axis < 3; axis++) {
        RlWords word;
        double number;
        if (!rl_words_take(text, &word) || !rl_word_to_number(word, &number))
            return rl_word_fail(bytes, word, "a coordinate", error);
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
            if (corners != (size_t)3 * ++geometry->primitive_count)
                return rl_word_fail(bytes, word, "a facet of three vertices", error);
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
