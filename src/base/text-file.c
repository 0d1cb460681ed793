#include "base/text-file.h"

#include "base/lfs.h"
#include "base/text.h"
#include "base/vector.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const char *wide_encoding(const guchar *bytes, size_t size) {
    if (size < 2)
        return NULL;
    if ((bytes[0] == 0xFF && bytes[1] == 0xFE) || (bytes[0] && !bytes[1]))
        return "UTF-16LE";
    return (bytes[0] == 0xFE && bytes[1] == 0xFF) || (!bytes[0] && bytes[1]) ? "UTF-16BE" : NULL;
}

char *rl_text_decode(const void *data, size_t size, GError **error) {
    const char *encoding = wide_encoding(data, size);
    g_autofree char *converted =
        encoding ? g_convert(data, (gssize)size, "UTF-8", encoding, NULL, &size, NULL) : NULL;
    const char *text = encoding ? converted : data;
    if ((encoding && !converted) || (size && memchr(text, 0, size))) {
        g_set_error(error, RL_ERROR, RL_ERROR_FORMAT, "not a text file in UTF-8 or UTF-16");
        return NULL;
    }
    char *out = rl_try_new(char, size + 1, "a text file", error), *end = out;
    size_t start = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    for (size_t i = start; out && i < size; i++) {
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
