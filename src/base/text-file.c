#include "base/text-file.h"

#include "base/lfs.h"
#include "base/text.h"
#include "base/vector.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define UTF8_MARK "\xEF\xBB\xBF"

static bool starts_with(GBytes *bytes, const char *mark) {
    const void *start = g_bytes_get_region(bytes, 1, 0, strlen(mark));
    return start && memcmp(start, mark, strlen(mark)) == 0;
}

static bool is_utf16(GBytes *stored) {
    return starts_with(stored, "\xFF\xFE") || starts_with(stored, "\xFE\xFF");
}

static GBytes *from_utf16(GBytes *stored, GError **error) {
    gsize size, capacity = g_bytes_get_size(stored) / 2 * 3, room = capacity;
    char *in = (char *)g_bytes_get_data(stored, &size);
    g_autofree char *text = rl_try_new(char, capacity, "a text file", error);
    if (!text)
        return NULL;
    /* Not g_convert, which aborts if there is no room. The mark gives the byte order. */
    char *out = text;
    GIConv converter = g_iconv_open("UTF-8", "UTF-16");
    g_iconv(converter, &in, &size, &out, &room);
    g_iconv_close(converter);
    if (size == 0)
        return g_bytes_new_take(g_steal_pointer(&text), capacity - room);
    g_set_error(error, RL_ERROR, RL_ERROR_FORMAT, "its UTF-16 is damaged or cut short at byte %zu",
                g_bytes_get_size(stored) - size);
    return NULL;
}

bool rl_text_has_mark(GBytes *stored) {
    return starts_with(stored, UTF8_MARK) || is_utf16(stored);
}

GBytes *rl_text_to_utf8(GBytes *stored, GError **error) {
    g_autoptr(GBytes) all = is_utf16(stored) ? from_utf16(stored, error) : g_bytes_ref(stored);
    if (!all)
        return NULL;
    gsize end, start = starts_with(all, UTF8_MARK) ? strlen(UTF8_MARK) : 0;
    const char *text = g_bytes_get_data(all, &end);
    if (end > start && text[end - 1] == '\0')
        end--; /* Some exporters write out the end of their string. */
    if (end == 0 || !memchr(text, 0, end))
        return g_bytes_new_from_bytes(all, start, end - start);
    g_set_error(error, RL_ERROR, RL_ERROR_FORMAT,
                "not a text file in UTF-8, or in UTF-16 with a byte-order mark: it has zero bytes. "
                "If it is text, save it as UTF-8");
    return NULL;
}

char *rl_text_decode(const void *data, size_t size, GError **error) {
    g_autoptr(GBytes) stored = g_bytes_new_static(data, size);
    g_autoptr(GBytes) decoded = rl_text_to_utf8(stored, error);
    if (!decoded)
        return NULL;
    const char *text = g_bytes_get_data(decoded, &size);
    char *out = rl_try_new(char, size + 1, "a text file", error), *end = out;
    for (size_t i = 0; out && i < size; i++) {
        if (text[i] != '\r')
            *end++ = text[i];
        else if (i + 1 == size || text[i + 1] != '\n')
            *end++ = '\n';
    }
    return out;
}

static char *read_stream(FILE *stream, size_t size_limit, GError **error) {
    g_auto(RlVector) bytes = RL_VECTOR(char, "a text file");
    char piece[16384];
    for (size_t got = sizeof piece; got == sizeof piece && bytes.count <= size_limit;) {
        got = fread(piece, 1, sizeof piece, stream);
        if (!rl_vector_append(&bytes, piece, got, error))
            return NULL;
        if (bytes.count >= 4 && memcmp(bytes.items, "\0\0\0\0", 4) == 0)
            break; /* Plainly binary, and perhaps endless. */
    }
    if (ferror(stream))
        g_set_error(error, RL_ERROR, RL_ERROR_IO, "cannot read: %s", g_strerror(errno));
    else if (bytes.count > size_limit)
        g_set_error(error, RL_ERROR, RL_ERROR_LIMIT, "larger than the limit of %s",
                    rl_text_bytes(size_limit).text);
    else if (rl_check_not_lfs_pointer(bytes.items, bytes.count, error))
        return rl_text_decode(bytes.items, bytes.count, error);
    return NULL;
}

char *rl_text_file_read(const char *path, size_t size_limit, GError **error) {
    bool standard_input = strcmp(path, "-") == 0;
    FILE *stream = standard_input ? stdin : fopen(path, "rbe");
    char *text = NULL;
    if (stream)
        text = read_stream(stream, size_limit, error);
    else
        g_set_error(error, RL_ERROR, RL_ERROR_IO, "cannot open: %s", g_strerror(errno));
    if (stream && !standard_input)
        fclose(stream);
    if (!text) {
        g_autofree char *name = rl_text_from_path(path);
        g_prefix_error(error, "%s: ", name);
    }
    return text;
}
