#include "load/import/via-assimp/io.h"

#include "base/text-file.h"
#include "load/import/scene.h"
#include "load/import/via-assimp/obj-text.h"

#include <string.h>

typedef struct {
    struct aiFile file;
    GBytes *bytes;
    size_t position;
} OpenFile;

static size_t file_size(struct aiFile *file) {
    return g_bytes_get_size(((OpenFile *)file)->bytes);
}

static size_t file_tell(struct aiFile *file) {
    return ((OpenFile *)file)->position;
}

static size_t file_read(struct aiFile *file, char *buffer, size_t size, size_t count) {
    OpenFile *open = (OpenFile *)file;
    count = size ? MIN(count, (file_size(file) - open->position) / size) : 0;
    if (count > 0)
        memcpy(buffer, (const char *)g_bytes_get_data(open->bytes, NULL) + open->position,
               size * count);
    open->position += size * count;
    return count;
}

static enum aiReturn file_seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    /* A step backwards arrives as a large number, and wraps around. */
    size_t position = offset + (origin == aiOrigin_CUR   ? file_tell(file)
                                : origin == aiOrigin_END ? file_size(file)
                                                         : 0);
    if (position > file_size(file))
        return aiReturn_FAILURE;
    ((OpenFile *)file)->position = position;
    return aiReturn_SUCCESS;
}

static GBytes *find_bytes(RlAssimpFiles *files, const char *name) {
    const RlModelSource *source = files->source;
    if (strcmp(name, files->name) == 0)
        return g_bytes_ref(source->bytes);
    /* In place of a missing material file, Assimp tries one that is named after the model. */
    g_autofree char *namesake =
        source->name && g_str_has_prefix(name, RL_ASSIMP_STEM)
            ? g_strconcat(source->name, ".", name + strlen(RL_ASSIMP_STEM), NULL)
            : NULL;
    g_autoptr(GError) cause = NULL;
    g_autoptr(GBytes) stored =
        source->read_sibling(namesake ? namesake : name, source->data, &cause);
    g_autoptr(GBytes) text = stored ? rl_text_to_utf8(stored, &cause) : NULL;
    if (text) {
        g_clear_pointer(&files->missing, g_free);
        g_free(files->folder);
        files->folder = g_strndup(name, (gsize)(rl_imported_file_name(name) - name));
    } else if (!files->missing && cause)
        files->missing =
            g_strdup_printf("%.300s is left out: %s", rl_imported_file_name(name), cause->message);
    return text && files->placements ? rl_mtl_make_plain(text, files->placements)
                                     : g_steal_pointer(&text);
}

static struct aiFile *open_file(struct aiFileIO *io, const char *name, const char *mode) {
    GBytes *bytes = mode[0] == 'r' ? find_bytes((RlAssimpFiles *)io, name) : NULL;
    if (!bytes)
        return NULL;
    OpenFile *open = g_new(OpenFile, 1);
    *open = (OpenFile){.file = {.ReadProc = file_read,
                                .TellProc = file_tell,
                                .FileSizeProc = file_size,
                                .SeekProc = file_seek},
                       .bytes = bytes};
    return &open->file;
}

static void close_file(struct aiFileIO *io, struct aiFile *file) {
    if (file)
        g_bytes_unref(((OpenFile *)file)->bytes);
    g_free(file);
}

RlAssimpFiles rl_assimp_files(const RlModelSource *source, const char *name) {
    return (RlAssimpFiles){{.OpenProc = open_file, .CloseProc = close_file}, source, name};
}
