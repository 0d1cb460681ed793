#include "synth/importer.h"

#include "base/locate.h"
#include "base/text.h"
#include "formats/load.h"
#include "import/sidecar.h"
#include "synth/scratch.h"

#include <gio/gio.h>
#include <string.h>

enum { CANCEL_POLL_MS = 30 };

typedef struct {
    GSubprocess *process;
    const RlJob *job;
    bool ended;
    GBytes *messages;
} Child;

static void on_ended(GObject *process, GAsyncResult *result, void *data) {
    Child *child = data;
    g_subprocess_communicate_finish(child->process, result, NULL, &child->messages, NULL);
    child->ended = true;
}

static gboolean end_if_cancelled(void *data) {
    const Child *child = data;
    if (rl_job_cancelled(child->job))
        g_subprocess_force_exit(child->process);
    return G_SOURCE_CONTINUE;
}

/* Returns the last line that it printed. */
static char *wait_for(GSubprocess *process, const RlJob *job) {
    Child child = {process, job};
    g_autoptr(GMainContext) context = g_main_context_new();
    g_main_context_push_thread_default(context);
    g_autoptr(GSource) timer = g_timeout_source_new(CANCEL_POLL_MS);
    g_source_set_callback(timer, end_if_cancelled, &child, NULL);
    g_source_attach(timer, context);
    g_subprocess_communicate_async(process, NULL, NULL, on_ended, &child);
    while (!child.ended)
        g_main_context_iteration(context, TRUE);
    g_source_destroy(timer);
    g_subprocess_wait(process, NULL, NULL);
    while (g_main_context_iteration(context, FALSE))
        continue;
    g_main_context_pop_thread_default(context);

    g_autoptr(GBytes) messages = child.messages;
    gsize size = messages ? g_bytes_get_size(messages) : 0;
    g_autofree char *text = g_strndup(size ? g_bytes_get_data(messages, NULL) : "", size);
    const char *line = strrchr(g_strchomp(text), '\n');
    return g_utf8_make_valid(line ? line + 1 : text, -1);
}

static bool run_program(const char *path, const char *capture, const char *sidecar, RlJob *job,
                        GError **error) {
    g_autofree char *program =
        rl_locate("src/import/raylens-import", "libexec/raylens/raylens-import");
    if (!program)
        return rl_fail(error, RL_ERROR_IO,
                       "not a capture, and raylens-import, which reads models, is not installed");
    g_autoptr(GSubprocess) process =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_PIPE, error,
                         program, path, capture, sidecar, NULL);
    if (!process)
        return false;
    g_autofree char *cause = wait_for(process, job);
    if (!rl_job_check(job, error))
        return false;
    if (g_subprocess_get_if_signaled(process))
        return rl_fail(error, RL_ERROR_FORMAT,
                       "the importer crashed (%s): the model may be damaged",
                       g_strsignal(g_subprocess_get_term_sig(process)));
    int status = g_subprocess_get_exit_status(process);
    if (status == RL_IMPORT_REFUSED)
        return rl_fail(error, RL_ERROR_FORMAT, "%s", cause);
    return status == 0 ||
           rl_fail(error, RL_ERROR_IO, "the importer failed with status %d: %s", status, cause);
}

static bool add_surface(RlAlphaSet *set, GVariant *entry, GVariant *textures) {
    RlAlphaSurface surface = {0};
    uint32_t blas, geometry, texture, wrap_u, wrap_v;
    double factor, cutoff;
    g_autoptr(GVariant) coordinates = NULL;
    g_autoptr(GVariant) texels = NULL;
    g_variant_get(entry, RL_SIDECAR_SURFACE, &blas, &geometry, &factor, &cutoff, &texture, &wrap_u,
                  &wrap_v, &coordinates);
    if (texture < g_variant_n_children(textures))
        g_variant_get_child(textures, texture, RL_SIDECAR_TEXTURE, &surface.width, &surface.height,
                            &texels);
    g_autoptr(GBytes) texel_bytes = texels ? g_variant_get_data_as_bytes(texels) : NULL;
    /* A copy, so that the floats are aligned. */
    g_autoptr(GBytes) coordinate_bytes =
        g_bytes_new(g_variant_get_data(coordinates), g_variant_get_size(coordinates));
    surface.factor = (float)factor;
    surface.cutoff = (float)cutoff;
    surface.wrap[0] = wrap_u;
    surface.wrap[1] = wrap_v;
    surface.texels = texel_bytes;
    surface.coordinates = coordinate_bytes;
    return rl_alpha_set_add(set, blas, geometry, &surface);
}

static bool read_sidecar(const char *path, RlModel *model, GError **error) {
    char *contents;
    gsize size;
    if (!g_file_get_contents(path, &contents, &size, error))
        return false;
    g_autoptr(GBytes) bytes = g_bytes_new_take(contents, size);
    g_autoptr(GVariant) sidecar =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(RL_SIDECAR_TYPE), bytes, FALSE));
    g_autoptr(GVariant) camera = NULL;
    g_autoptr(GVariant) textures = NULL;
    g_autoptr(GVariant) surfaces = NULL;
    g_variant_get(sidecar, "(u***)", &model->up, &camera, &textures, &surfaces);
    bool valid = model->up < 3 && g_variant_get_size(camera) == sizeof model->camera &&
                 model->capture->tlas_count == 1 && !model->capture->damaged;
    if (valid)
        g_variant_store(camera, &model->camera);
    model->alpha = rl_alpha_set_new(model->capture);
    for (gsize i = 0; valid && i < g_variant_n_children(surfaces); i++) {
        g_autoptr(GVariant) entry = g_variant_get_child_value(surfaces, i);
        valid = add_surface(model->alpha, entry, textures);
    }
    return valid || rl_fail(error, RL_ERROR_FORMAT, "the importer's output is not valid");
}

static bool import_into(const char *folder, const char *path, RlModel *model, RlJob *job,
                        GError **error) {
    g_autofree char *capture = g_build_filename(folder, "structures.rlcap", NULL);
    g_autofree char *sidecar = g_build_filename(folder, "sidecar", NULL);
    rl_job_begin(job, "Reading the model", 0);
    return run_program(path, capture, sidecar, job, error) &&
           (model->capture = rl_capture_load(capture, RL_LOAD_FULL, job, error)) &&
           read_sidecar(sidecar, model, error);
}

bool rl_importer_run(const char *path, RlModel *model, RlJob *job, GError **error) {
    g_autoptr(RlScratchFolder) folder = rl_scratch_folder_new(error);
    if (folder && import_into(folder, path, model, job, error))
        return true;
    g_autofree char *name = rl_text_from_path(path);
    if (!rl_job_cancelled(job))
        g_prefix_error(error, "%s: ", name);
    return false;
}

void rl_model_clear(RlModel *model) {
    g_clear_pointer(&model->alpha, rl_alpha_set_free);
    g_clear_pointer(&model->capture, rl_capture_unref);
}
