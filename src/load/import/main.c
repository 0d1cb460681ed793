/* raylens-import: turns a model file into a capture. It is a program of its own because the
 * libraries that it uses can crash on a bad file. sidecar.h says how it is called. */
#include "base/text-file.h"
#include "base/text.h"
#include "load/import/confine.h"
#include "load/import/files.h"
#include "load/import/gltf/gltf.h"
#include "load/import/ply/ply.h"
#include "load/import/sidecar.h"
#include "load/import/stl.h"
#include "load/import/via-assimp/reader.h"
#include "load/import/write.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>

typedef bool (*ReadFunc)(const RlModelSource *source, RlImportedScene *scene, GError **error);

typedef struct {
    const char *extension, *start;
    bool start_is_proof; /* Else it only counts when the extension says nothing. */
    ReadFunc read;
    bool (*is_binary)(GBytes *stored); /* NULL if it is always text. */
} Format;

static bool always(GBytes *stored) {
    return true;
}

/* A row with no extension is known by its start alone. */
static const Format formats[] = {
    {NULL, "glTF", true, rl_gltf_read, always},
    {".glb", NULL, false, rl_gltf_read},
    {".gltf", "{", false, rl_gltf_read},
    {NULL, "Kaydara FBX Binary", true, rl_fbx_read, always},
    {".fbx", "; FBX ", true, rl_fbx_read},
    {".obj", NULL, false, rl_obj_read},
    {".ply", "ply", false, rl_ply_read, rl_ply_is_binary},
    {".stl", "solid ", false, rl_stl_read, rl_stl_is_binary},
};

static const Format *find_format(const char *path, GBytes *bytes) {
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size), *dot = strrchr(path, '.');
    const Format *by_name = NULL, *by_start = NULL;
    for (const Format *format = formats; format < formats + G_N_ELEMENTS(formats); format++) {
        const char *start = format->start;
        if (start && size >= strlen(start) && memcmp(data, start, strlen(start)) == 0)
            by_start = format;
        if (by_start == format && format->start_is_proof)
            return by_start;
        if (dot && format->extension && g_ascii_strcasecmp(dot, format->extension) == 0)
            by_name = format;
    }
    return by_name ? by_name : by_start;
}

typedef struct {
    RlImportFiles *files;
    const char *folder;
    RlImportedScene *scene;
} Siblings;

static GBytes *read_sibling(const char *name, void *data, GError **error) {
    const Siblings *siblings = data;
    rl_confine_release();
    rl_imported_scene_refer_to(siblings->scene, name);
    g_autofree char *path = rl_import_find_sibling(siblings->folder, name, error);
    GBytes *bytes = path ? rl_import_read_file(siblings->files, path, error) : NULL;
    rl_confine_to(siblings->files->bytes_read);
    return bytes;
}

static bool check_triangles(const RlImportedScene *scene, GError **error) {
    for (guint i = 0; i < scene->blases->len; i++) {
        const RlBlas *blas = scene->blases->pdata[i];
        if (blas->geometry_count > 0 && blas->geometries[0].primitive_count > 0)
            return true;
    }
    if (scene->has_hidden_meshes)
        return rl_fail(error, RL_ERROR_FORMAT, "the model has no triangles that are not hidden");
    if (!scene->has_points && scene->warnings->len > 0)
        return rl_fail(error, RL_ERROR_FORMAT, "the model has no triangles. %s",
                       (const char *)scene->warnings->pdata[0]);
    return rl_fail(error, RL_ERROR_FORMAT, "the model has no triangles%s",
                   scene->has_points ? ", only points or lines, which rays cannot hit" : "");
}

/* Leaves the process confined. */
static bool read_model(RlImportFiles *files, const char *path, const char *folder,
                       RlImportedScene *scene, GError **error) {
    g_autoptr(GBytes) stored = rl_import_read_file(files, path, error);
    if (!stored)
        return false;
    const Format *format = find_format(path, stored);
    bool binary = format && format->is_binary && format->is_binary(stored);
    g_autoptr(GBytes) bytes =
        binary ? g_bytes_ref(stored) : rl_text_to_utf8(stored, format ? error : NULL);
    if (format && !bytes)
        return false;
    if (bytes && g_bytes_get_size(bytes) == 0)
        return rl_fail(error, RL_ERROR_FORMAT, "the file is empty");
    if (!bytes || !(format = find_format(path, bytes)))
        return rl_fail(error, RL_ERROR_FORMAT,
                       "not a capture (.rlcap, .rra) or a model (glTF, GLB, FBX, OBJ, PLY, STL)");
    g_autofree char *name = g_path_get_basename(path);
    char *extension = strrchr(name, '.');
    if (extension)
        *extension = '\0';
    RlModelSource source = {name, bytes, read_sibling, &(Siblings){files, folder, scene}};
    rl_confine_to(files->bytes_read);
    return format->read(&source, scene, error) && check_triangles(scene, error);
}

static bool read_and_write_sidecar(const char *path, const char *sidecar, RlImportedScene *scene,
                                   GError **error) {
    g_auto(RlImportFiles) files = {0};
    g_autofree char *folder = g_path_get_dirname(path);
    bool done = read_model(&files, path, folder, scene, error) &&
                rl_import_write_sidecar(scene, folder, files.bytes_read, sidecar, error);
    rl_confine_release();
    return done;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fputs("Raylens starts this program itself. Use: raylens-cli import MODEL -o OUT\n", stderr);
        return RL_IMPORT_REFUSED;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0}); /* A bad model is no reason for a core dump. */
    g_autoptr(GError) error = NULL;
    g_autoptr(RlImportedScene) scene = rl_imported_scene_new();
    if (read_and_write_sidecar(argv[1], argv[3], scene, &error) &&
        rl_import_write_capture(scene, argv[2], &error))
        return 0;
    if (g_error_matches(error, RL_ERROR, RL_ERROR_MEMORY))
        return RL_IMPORT_OUT_OF_MEMORY;
    g_autofree char *cause = rl_text_printable(error->message);
    fprintf(stderr, "\n%s\n", cause);
    return RL_IMPORT_REFUSED;
}
