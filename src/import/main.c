/* raylens-import: turns a model file into a capture. It is a program of its own because the
 * libraries that it uses can crash on a bad file. sidecar.h says how it is called. */
#include "base/text.h"
#include "import/assimp-reader.h"
#include "import/confine.h"
#include "import/files.h"
#include "import/gltf/gltf.h"
#include "import/sidecar.h"
#include "import/write.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>

/* The usual extension of the file's format, by its content or else its name; NULL if unknown. */
static const char *find_format(const char *path, GBytes *bytes) {
    static const char *const signatures[][2] = {
        {"glTF", "glb"},  {"Kaydara FBX Binary", "fbx"}, {"; FBX ", "fbx"}, {"ply\n", "ply"},
        {"ply\r", "ply"},
    };
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);
    for (size_t i = 0; i < G_N_ELEMENTS(signatures); i++) {
        size_t length = strlen(signatures[i][0]);
        if (size >= length && memcmp(data, signatures[i][0], length) == 0)
            return signatures[i][1];
    }
    static const char *const extensions[] = {"gltf", "glb", "fbx", "obj", "ply", "stl"};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < G_N_ELEMENTS(extensions); i++)
        if (g_ascii_strcasecmp(dot + 1, extensions[i]) == 0)
            return extensions[i];
    return data[0] == '{' && g_strstr_len(data, (gssize)size, "\"asset\"") ? "gltf" : NULL;
}

static GBytes *read_sibling(const char *name, void *folder, GError **error) {
    rl_confine_release();
    GBytes *bytes = rl_import_read_sibling(folder, name, error);
    rl_confine_allow(bytes ? g_bytes_get_size(bytes) : 0);
    return bytes;
}

static bool has_triangles(const RlImportedScene *scene) {
    for (guint i = 0; i < scene->blases->len; i++)
        if (((RlBlas *)scene->blases->pdata[i])->geometry_count > 0)
            return true;
    return false;
}

static bool read_model(const char *path, RlImportedScene *scene, GError **error) {
    g_autoptr(GBytes) stored = rl_import_read_file(path, error);
    if (!stored)
        return false;
    g_autoptr(GBytes) bytes = rl_import_decode_text(stored);
    if (g_bytes_get_size(bytes) == 0)
        return rl_fail(error, RL_ERROR_FORMAT, "the file is empty");
    const char *format = find_format(path, bytes);
    if (!format)
        return rl_fail(error, RL_ERROR_FORMAT,
                       "not a capture (.rlcap, .rra) or a model (glTF, GLB, FBX, OBJ, PLY, STL)");
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    char *extension = strrchr(name, '.');
    if (extension)
        *extension = '\0';
    RlModelSource source = {name, bytes, read_sibling, folder};
    rl_confine_allow(g_bytes_get_size(bytes));
    bool done = g_str_has_prefix(format, "gl") ? rl_gltf_read(&source, scene, error)
                                               : rl_assimp_read(&source, format, scene, error);
    rl_confine_release();
    return done && (has_triangles(scene) ||
                    rl_fail(error, RL_ERROR_FORMAT, "the model's scene has no triangles"));
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fputs("Raylens starts this program itself. Use: raylens-cli import MODEL -o OUT\n", stderr);
        return RL_IMPORT_REFUSED;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    g_autoptr(GError) error = NULL;
    g_autoptr(RlImportedScene) scene = rl_imported_scene_new();
    if (read_model(argv[1], scene, &error) && rl_import_write_sidecar(scene, argv[3], &error) &&
        rl_import_write_capture(scene, argv[2], &error))
        return 0;
    g_autofree char *cause = rl_text_printable(error->message);
    fprintf(stderr, "\n%s\n", cause);
    return RL_IMPORT_REFUSED;
}
