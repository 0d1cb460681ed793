#include "load/import/gltf/document.h"

#include "base/little-endian.h"
#include "load/import/gltf/meshopt.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum { GLB_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8 };

static const uint64_t FREE_ALLOWANCE = UINT64_C(16) << 20;
static const uint64_t ALLOWANCE_PER_BYTE = 512; /* Draco packs a regular grid nearly this well. */

static const char *const LIST_NAMES[RL_GLTF_LIST_COUNT] = {
    "accessors", "buffers", "bufferViews", "cameras", "images", "materials",
    "meshes",    "nodes",   "samplers",    "scenes",  "skins",  "textures",
};

void rl_gltf_report(RlGltf *gltf, RlErrorCode code, const char *format, ...) {
    if (gltf->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    gltf->error = g_error_new_valist(RL_ERROR, (int)code, format, arguments);
    va_end(arguments);
}

bool rl_gltf_spend(RlGltf *gltf, uint64_t count, size_t size) {
    if (count > gltf->allowance / size)
        rl_gltf_report(gltf, RL_ERROR_LIMIT,
                       "it describes far more geometry than a file of its size can hold");
    if (gltf->error)
        return false;
    gltf->allowance -= count * size;
    return true;
}

void *rl_gltf_alloc(RlGltf *gltf, uint64_t count, size_t size) {
    return rl_gltf_spend(gltf, count, size) ? rl_try_alloc(count, size, "a mesh", &gltf->error)
                                            : NULL;
}

/* Finds the JSON of a GLB, and keeps its binary chunk. */
static bool split_glb(RlGltf *gltf, const char **json, size_t *json_size) {
    const char *data = *json;
    size_t size = *json_size;
    if (size < GLB_HEADER_SIZE + CHUNK_HEADER_SIZE)
        return rl_gltf_fail(gltf, "the GLB file is cut short within its header");
    if (rl_load_u32(data + 4) != 2) {
        rl_gltf_report(gltf, RL_ERROR_VERSION, "it is GLB version %u, and only 2 is supported",
                       rl_load_u32(data + 4));
        return false;
    }
    if (rl_load_u32(data + 8) > size)
        return rl_gltf_fail(gltf, "the GLB file is cut short: it has %zu of its %u bytes", size,
                            rl_load_u32(data + 8));
    size = rl_load_u32(data + 8);
    *json = NULL;
    for (size_t at = GLB_HEADER_SIZE; at + CHUNK_HEADER_SIZE <= size;) {
        size_t length = rl_load_u32(data + at), start = at + CHUNK_HEADER_SIZE;
        if (length > size - start)
            return rl_gltf_fail(gltf, "the GLB chunk at byte %zu runs past the end", at);
        if (!*json && memcmp(data + at + 4, "JSON", 4) == 0) {
            *json = data + start;
            *json_size = length;
        } else if (!gltf->binary && memcmp(data + at + 4, "BIN", 4) == 0) {
            gltf->binary = g_bytes_new_from_bytes(gltf->source->bytes, start, length);
        }
        at = start + length;
    }
    return *json || rl_gltf_fail(gltf, "the GLB file has no JSON chunk");
}

static bool parse_json(RlGltf *gltf, const char *json, size_t size) {
    const char *end = json;
    errno = 0;
    gltf->root = cJSON_ParseWithLengthOpts(json, size, &end, false);
    if (!gltf->root && errno == ENOMEM) {
        rl_gltf_report(gltf, RL_ERROR_MEMORY, "not enough memory for its JSON");
        return false;
    }
    if (!gltf->root) {
        size_t line = 1;
        for (const char *at = json; at < end; at++)
            line += *at == '\n';
        return rl_gltf_fail(gltf, "its JSON is not valid or is cut short, at line %zu", line);
    }
    const cJSON *asset = rl_gltf_member(gltf->root, "asset");
    const char *version = rl_gltf_string(asset, "version");
    const char *needed = rl_gltf_string(asset, "minVersion");
    if (!version)
        return rl_gltf_fail(gltf, "it is not glTF: it has no asset version");
    if (!g_str_has_prefix(version, "2.") || (needed && strcmp(needed, "2.0") != 0))
        rl_gltf_report(gltf, RL_ERROR_VERSION, "it is glTF %.20s, and only 2.0 is supported",
                       needed ? needed : version);
    return !gltf->error;
}

static bool is_data_uri(const char *uri) {
    return g_ascii_strncasecmp(uri, "data:", 5) == 0;
}

static void list_files(const RlGltf *gltf, RlGltfList list) {
    for (guint i = 0; i < gltf->lists[list]->len; i++) {
        const char *uri = rl_gltf_string(gltf->lists[list]->pdata[i], "uri");
        if (!uri || is_data_uri(uri))
            continue;
        g_autofree char *decoded = g_uri_unescape_string(uri, NULL);
        rl_imported_scene_refer_to(gltf->scene, uri);
        rl_imported_scene_refer_to(gltf->scene, decoded);
    }
}

bool rl_gltf_open(RlGltf *gltf, const RlModelSource *source, RlImportedScene *scene) {
    gsize size;
    const char *json = g_bytes_get_data(source->bytes, &size);
    *gltf = (RlGltf){
        .source = source,
        .scene = scene,
        .files = g_hash_table_new_full(NULL, NULL, (GDestroyNotify)g_bytes_unref, NULL),
        .images = g_hash_table_new(NULL, NULL),
        .views = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref),
        .allowance = FREE_ALLOWANCE + ALLOWANCE_PER_BYTE * size,
    };
    if ((size >= 4 && memcmp(json, "glTF", 4) == 0 && !split_glb(gltf, &json, &size)) ||
        !parse_json(gltf, json, size))
        return false;
    /* cJSON's arrays are linked lists. */
    for (int list = 0; list < RL_GLTF_LIST_COUNT; list++) {
        gltf->lists[list] = g_ptr_array_new();
        for (const cJSON *item = rl_gltf_first(gltf->root, LIST_NAMES[list]); item;
             item = item->next)
            g_ptr_array_add(gltf->lists[list], (cJSON *)item);
    }
    list_files(gltf, RL_GLTF_BUFFER);
    list_files(gltf, RL_GLTF_IMAGE);
    gltf->buffers = g_new0(GBytes *, gltf->lists[RL_GLTF_BUFFER]->len);
    return true;
}

void rl_gltf_clear(RlGltf *gltf) {
    for (guint i = 0; gltf->buffers && i < gltf->lists[RL_GLTF_BUFFER]->len; i++)
        g_bytes_unref(gltf->buffers[i]);
    g_free(gltf->buffers);
    for (int list = 0; list < RL_GLTF_LIST_COUNT; list++)
        g_clear_pointer(&gltf->lists[list], g_ptr_array_unref);
    g_hash_table_unref(gltf->files);
    g_hash_table_unref(gltf->images);
    g_hash_table_unref(gltf->views);
    g_bytes_unref(gltf->binary);
    cJSON_Delete(gltf->root);
    g_clear_error(&gltf->error);
}

const cJSON *rl_gltf_member(const cJSON *object, const char *key) {
    const cJSON *found = NULL;
    for (const cJSON *item = object && cJSON_IsObject(object) ? object->child : NULL; item;
         item = item->next)
        if (strcmp(item->string, key) == 0)
            found = item;
    return found;
}

static bool is_whole_below(const cJSON *value, double limit) {
    double number = cJSON_GetNumberValue(value);
    return number >= 0 && number < limit && number == floor(number);
}

uint64_t rl_gltf_integer(RlGltf *gltf, const cJSON *object, const char *key, uint64_t absent) {
    const cJSON *value = rl_gltf_member(object, key);
    if (value && is_whole_below(value, 0x1p53))
        return (uint64_t)value->valuedouble;
    if (value)
        rl_gltf_report(gltf, RL_ERROR_FORMAT, "a \"%s\" is not a whole number from 0 up", key);
    return absent;
}

float rl_gltf_float(const cJSON *object, const char *key, float absent) {
    const cJSON *value = rl_gltf_member(object, key);
    return cJSON_IsNumber(value) ? (float)cJSON_GetNumberValue(value) : absent;
}

bool rl_gltf_floats(const cJSON *object, const char *key, float *out, size_t count) {
    const cJSON *item = rl_gltf_first(object, key);
    size_t found = 0;
    for (; item && found < count && cJSON_IsNumber(item); item = item->next)
        found++;
    if (item || found != count)
        return false;
    for (item = rl_gltf_first(object, key); item; item = item->next)
        *out++ = (float)item->valuedouble;
    return true;
}

uint32_t rl_gltf_index(RlGltf *gltf, RlGltfList list, const cJSON *value) {
    if (value && is_whole_below(value, gltf->lists[list]->len))
        return (uint32_t)value->valuedouble;
    if (value && !cJSON_IsNumber(value))
        rl_gltf_report(gltf, RL_ERROR_FORMAT, "an index into its %s is not a number",
                       LIST_NAMES[list]);
    else if (value)
        rl_gltf_report(gltf, RL_ERROR_FORMAT, "it refers to %s[%g], but has %u of them",
                       LIST_NAMES[list], cJSON_GetNumberValue(value), gltf->lists[list]->len);
    return RL_NONE;
}

const cJSON *rl_gltf_follow(RlGltf *gltf, RlGltfList list, const cJSON *object, const char *key) {
    uint32_t index = rl_gltf_index(gltf, list, rl_gltf_member(object, key));
    return index == RL_NONE ? NULL : gltf->lists[list]->pdata[index];
}

const char *rl_gltf_uri_title(const char *uri) {
    return is_data_uri(uri) ? "in a data URI" : uri;
}

static GBytes *decode_data_uri(const char *uri, GError **error) {
    const char *comma = strchr(uri, ',');
    g_autoptr(GBytes) payload = comma ? g_uri_unescape_bytes(comma + 1, -1, NULL, NULL) : NULL;
    if (!payload) {
        g_set_error(error, RL_ERROR, RL_ERROR_FORMAT, "the URI is not valid");
        return NULL;
    }
    gsize size = g_bytes_get_size(payload);
    const int mark = strlen(";base64");
    if (size == 0 || comma - uri < mark ||
        g_ascii_strncasecmp(comma - mark, ";base64", (gsize)mark) != 0)
        return g_steal_pointer(&payload);
    /* The padding is for text that comes without. */
    g_autoptr(GString) text = g_string_new_len(g_bytes_get_data(payload, NULL), (gssize)size);
    g_string_append_len(text, "==", (gssize)MIN((4 - size % 4) % 4, 2));
    guchar *decoded = g_base64_decode(text->str, &size);
    return g_bytes_new_take(decoded, size);
}

/* Some exporters write a name as it is, even with a percent sign in it or spaces around it. */
static GBytes *read_file(const RlModelSource *source, const char *uri, GError **error) {
    g_autofree char *decoded = g_uri_unescape_string(uri, NULL);
    g_autofree char *trimmed = g_strstrip(g_strdup(decoded ? decoded : uri));
    const char *first = decoded ? decoded : uri, *const others[] = {uri, trimmed};
    g_autoptr(GError) cause = NULL;
    GBytes *bytes = source->read_sibling(first, source->data, &cause);
    for (size_t i = 0; !bytes && i < G_N_ELEMENTS(others); i++)
        if (strcmp(others[i], first) != 0)
            bytes = source->read_sibling(others[i], source->data, NULL);
    if (!bytes)
        g_propagate_error(error, g_steal_pointer(&cause));
    return bytes;
}

GBytes *rl_gltf_read_uri(RlGltf *gltf, const char *uri, GError **error) {
    if (is_data_uri(uri))
        return decode_data_uri(uri, error);
    GBytes *bytes = read_file(gltf->source, uri, error);
    if (bytes && !g_hash_table_contains(gltf->files, bytes)) {
        g_hash_table_add(gltf->files, g_bytes_ref(bytes));
        gltf->allowance += ALLOWANCE_PER_BYTE * g_bytes_get_size(bytes);
    }
    return bytes;
}

static GBytes *find_buffer(RlGltf *gltf, uint32_t index) {
    if (gltf->buffers[index])
        return gltf->buffers[index];
    const char *uri = rl_gltf_string(gltf->lists[RL_GLTF_BUFFER]->pdata[index], "uri");
    g_autoptr(GError) cause = NULL;
    if (uri && !(gltf->buffers[index] = rl_gltf_read_uri(gltf, uri, &cause)))
        rl_gltf_report(gltf, RL_ERROR_IO, "cannot read its buffer %.300s: %s",
                       rl_imported_file_name(rl_gltf_uri_title(uri)),
                       cause ? cause->message : "it is missing");
    else if (!uri && index == 0 && gltf->binary)
        gltf->buffers[index] = g_bytes_ref(gltf->binary);
    else if (!uri)
        rl_gltf_report(gltf, RL_ERROR_FORMAT, "buffer %u has no data", index);
    return gltf->buffers[index];
}

static const uint8_t *find_stored(RlGltf *gltf, const cJSON *view, size_t *size) {
    uint32_t index = rl_gltf_index(gltf, RL_GLTF_BUFFER, rl_gltf_member(view, "buffer"));
    uint64_t offset = rl_gltf_integer(gltf, view, "byteOffset", 0);
    uint64_t length = rl_gltf_integer(gltf, view, "byteLength", 0);
    if (index == RL_NONE || length == 0)
        rl_gltf_report(gltf, RL_ERROR_FORMAT, "a buffer view is missing or empty");
    GBytes *buffer = gltf->error ? NULL : find_buffer(gltf, index);
    if (!buffer)
        return NULL;
    const uint8_t *data = g_bytes_get_region(buffer, 1, offset, length);
    if (!data)
        rl_gltf_report(gltf, RL_ERROR_FORMAT,
                       "buffer %u is cut short: it has %zu bytes, and a view needs %" PRIu64, index,
                       g_bytes_get_size(buffer), offset + length);
    *size = length;
    return data;
}

const uint8_t *rl_gltf_view(RlGltf *gltf, const cJSON *object, size_t *size, size_t *stride) {
    const cJSON *view = rl_gltf_follow(gltf, RL_GLTF_VIEW, object, "bufferView");
    const cJSON *compressed = rl_gltf_extension(view, "EXT_meshopt_compression");
    if (stride)
        *stride = rl_gltf_integer(gltf, view, "byteStride", 0);
    if (!compressed)
        return find_stored(gltf, view, size);
    GBytes *decoded = g_hash_table_lookup(gltf->views, view);
    if (!decoded) {
        const uint8_t *stored = find_stored(gltf, compressed, size);
        if (!stored || !(decoded = rl_gltf_meshopt_decode(gltf, compressed, stored, *size)))
            return NULL;
        g_hash_table_insert(gltf->views, (cJSON *)view, decoded);
    }
    return g_bytes_get_data(decoded, size);
}
