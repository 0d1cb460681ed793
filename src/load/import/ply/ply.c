#include "load/import/ply/ply.h"

#include "load/import/ply/file.h"
#include "load/import/polygon.h"

typedef struct {
    RlPlyFile *file;
    RlGeometry *geometry;
    /* Faces may come before vertices, so they wait here: each polygon's corners, then RL_NONE. */
    GArray *outlines;
    size_t triangles;
} Reader;

static void add_outline(Reader *reader, const uint32_t *corners, guint count) {
    g_array_append_vals(reader->outlines, corners, count);
    g_array_append_vals(reader->outlines, &(uint32_t){RL_NONE}, 1);
    reader->triangles += count - 2;
}

/* In a list of strips, -1 starts the next. */
static bool read_corners(Reader *reader, const RlPlyType *type, size_t length, bool strips,
                         GError **error) {
    uint32_t last[3] = {0};
    for (size_t i = 0, run = 0; i < length; i++) {
        double index;
        if (!rl_ply_file_read(reader->file, type, &index, error))
            return false;
        if (strips && index == -1) {
            run = 0;
            continue;
        }
        if (!(index >= 0 && index < reader->geometry->vertex_count))
            return rl_fail(error, RL_ERROR_FORMAT, "a face uses vertex %.0f, but there are only %u",
                           index, reader->geometry->vertex_count);
        last[0] = last[1];
        last[1] = last[2];
        last[2] = (uint32_t)index;
        if (!strips)
            g_array_append_val(reader->outlines, last[2]);
        else if (++run >= 3)
            add_outline(reader, (uint32_t[]){last[1 - run % 2], last[run % 2], last[2]}, 3);
    }
    if (!strips) {
        g_array_append_vals(reader->outlines, &(uint32_t){RL_NONE}, 1);
        reader->triangles += MAX(length, 2) - 2;
    }
    return true;
}

static int find_axis(const RlPlyProperty *property) {
    RlWords name = property->name;
    int axis = name.end - name.at == 1 ? g_ascii_tolower(*name.at) - 'x' : -1;
    return axis < 3 && !property->length_type ? axis : -1;
}

static bool lists_corners(const RlPlyProperty *property) {
    return rl_word_is(property->name, "vertex_indices") ||
           rl_word_is(property->name, "vertex_index");
}

static bool check_faces(const RlPlyFile *file, const RlPlyElement *element, GError **error) {
    for (guint p = element->first; p < element->end; p++)
        if (lists_corners(&g_array_index(file->properties, RlPlyProperty, p)))
            return true;
    return element->count == 0 ||
           rl_fail(error, RL_ERROR_FORMAT, "its faces have no \"vertex_indices\" property");
}

static bool read_items(Reader *reader, const RlPlyElement *element, GError **error) {
    bool vertices = rl_word_is(element->name, "vertex");
    bool strips = rl_word_is(element->name, "tristrips");
    bool faces = strips || rl_word_is(element->name, "face");
    if (faces && !check_faces(reader->file, element, error))
        return false;
    for (size_t item = 0; item < element->count; item++)
        for (guint p = element->first; p < element->end; p++) {
            const RlPlyProperty *property =
                &g_array_index(reader->file->properties, RlPlyProperty, p);
            size_t length;
            if (!rl_ply_file_read_length(reader->file, property, &length, error))
                return false;
            if (faces && lists_corners(property)) {
                if (!read_corners(reader, property->type, length, strips, error))
                    return false;
                continue;
            }
            double value = 0;
            while (length-- > 0)
                if (!rl_ply_file_read(reader->file, property->type, &value, error))
                    return false;
            int axis = vertices ? find_axis(property) : -1;
            if (axis >= 0)
                reader->geometry->vertices[3 * item + (size_t)axis] = (float)value;
        }
    return true;
}

static bool allocate_vertices(Reader *reader, GError **error) {
    const RlPlyFile *file = reader->file;
    unsigned found = 0, axes = 0;
    for (guint i = 0; i < file->elements->len; i++) {
        const RlPlyElement *element = &g_array_index(file->elements, RlPlyElement, i);
        if (!rl_word_is(element->name, "vertex"))
            continue;
        found++;
        reader->geometry->vertex_count = element->count;
        for (guint p = element->first; p < element->end; p++)
            axes += find_axis(&g_array_index(file->properties, RlPlyProperty, p)) >= 0;
    }
    if (found != 1 || axes != 3)
        return rl_fail(error, RL_ERROR_FORMAT, "it needs one \"vertex\" element, with x, y and z");
    reader->geometry->vertices =
        rl_try_alloc(reader->geometry->vertex_count, sizeof(float[3]), "a mesh", error);
    return reader->geometry->vertices != NULL;
}

static bool split_outlines(Reader *reader, RlImportedScene *scene, GError **error) {
    RlGeometry *geometry = reader->geometry;
    geometry->indices = rl_try_alloc(reader->triangles, sizeof(uint32_t[3]), "a mesh", error);
    if (!geometry->indices)
        return false;
    uint32_t *corners = (uint32_t *)(void *)reader->outlines->data;
    for (size_t start = 0, end = 0; end < reader->outlines->len; end++) {
        if (corners[end] != RL_NONE)
            continue;
        if (end - start < 3) {
            rl_imported_scene_skip_points(scene);
        } else {
            rl_polygon_split(geometry->vertices, corners + start, end - start,
                             geometry->indices + (size_t)3 * geometry->primitive_count);
            geometry->primitive_count += (uint32_t)(end - start - 2);
        }
        start = end + 1;
    }
    if (geometry->primitive_count == 0 && geometry->vertex_count > 0)
        rl_imported_scene_skip_points(scene);
    return true;
}

bool rl_ply_is_binary(GBytes *stored) {
    g_auto(RlPlyFile) file = {0};
    rl_ply_file_open(&file, stored, NULL); /* A damaged header may still give its format. */
    return file.binary;
}

bool rl_ply_read(const RlModelSource *source, RlImportedScene *scene, GError **error) {
    g_auto(RlPlyFile) file = {0};
    if (!rl_ply_file_open(&file, source->bytes, error))
        return false;
    for (guint i = 0; i < file.textures->len; i++) {
        RlWords words = g_array_index(file.textures, RlWords, i);
        g_autofree char *name = g_strndup(words.at, rl_words_length(words));
        rl_imported_scene_refer_to(scene, g_strstrip(name));
    }
    g_autoptr(GArray) outlines = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    Reader reader = {&file, rl_imported_scene_add_lone_mesh(scene, source->name, error), outlines};
    if (!reader.geometry || !allocate_vertices(&reader, error))
        return false;
    for (guint i = 0; i < file.elements->len; i++)
        if (!read_items(&reader, &g_array_index(file.elements, RlPlyElement, i), error))
            return false;
    return split_outlines(&reader, scene, error);
}
