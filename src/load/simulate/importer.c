#include "load/simulate/importer.h"

#include "base/locate.h"
#include "base/scratch-folder.h"
#include "base/text.h"
#include "load/formats/load.h"
#include "load/import/sidecar.h"
#include "load/simulate/helper.h"

enum { PATIENCE_MS = 30000 };

static bool run_program(const char *path, const char *capture, const char *sidecar, RlJob *job,
                        GError **error) {
    g_autofree char *program =
        rl_locate("src/load/import/raylens-import", "libexec/raylens/raylens-import");
    if (!program)
        return rl_fail(error, RL_ERROR_IO,
                       "not a capture, and raylens-import, which reads models, is not installed");
    return rl_helper_run((const char *[]){program, path, capture, sidecar, NULL}, PATIENCE_MS, job,
                         error);
}

/* Takes `array`. NULL if there is none, or it is empty. */
static GBytes *take_bytes(GVariant *array) {
    g_autoptr(GVariant) taken = array;
    return taken && g_variant_get_size(taken) > 0 ? g_variant_get_data_as_bytes(taken) : NULL;
}

static bool add_surface(RlAlphaSet *set, GVariant *entry, GVariant *textures, GError **error) {
    uint32_t blas, geometry, texture, wrap_u, wrap_v, width = 0, height = 0;
    double factor, cutoff;
    gboolean uncertain;
    GVariant *coordinates, *colors, *texels = NULL;
    g_variant_get(entry, RL_SIDECAR_SURFACE, &blas, &geometry, &factor, &cutoff, &texture, &wrap_u,
                  &wrap_v, &uncertain, &coordinates, &colors);
    if (texture < g_variant_n_children(textures))
        g_variant_get_child(textures, texture, RL_SIDECAR_TEXTURE, &width, &height, &texels);
    RlAlphaSurface surface = {.factor = (float)factor,
                              .cutoff = (float)cutoff,
                              .texels = take_bytes(texels),
                              .width = width,
                              .height = height,
                              .wrap = {wrap_u, wrap_v},
                              .coordinates = take_bytes(coordinates),
                              .colors = take_bytes(colors),
                              .uncertain = uncertain};
    bool added = rl_alpha_set_add(set, blas, geometry, &surface, error);
    g_bytes_unref(surface.texels);
    g_bytes_unref(surface.coordinates);
    g_bytes_unref(surface.colors);
    return added;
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
    g_variant_get(sidecar, "(ud***^aay)", &model->up, &model->aspect, &camera, &textures, &surfaces,
                  &model->capture->files);
    if (model->up > 2 || g_variant_get_size(camera) != sizeof model->camera ||
        model->capture->tlas_count != 1 || model->capture->damaged)
        return rl_fail(error, RL_ERROR_FORMAT, "the importer's output is not valid");
    g_variant_store(camera, &model->camera);
    model->alpha = rl_alpha_set_new(model->capture, error);
    bool done = model->alpha != NULL;
    for (gsize i = 0; done && i < g_variant_n_children(surfaces); i++) {
        g_autoptr(GVariant) entry = g_variant_get_child_value(surfaces, i);
        done = add_surface(model->alpha, entry, textures, error);
    }
    return done;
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
    if (folder && import_into(folder, path, model, job, error)) {
        g_free(model->capture->path);
        model->capture->path = g_strdup(path);
        return true;
    }
    g_autofree char *name = rl_text_from_path(path);
    if (!rl_job_cancelled(job))
        g_prefix_error(error, "%s: ", name);
    return false;
}

void rl_model_clear(RlModel *model) {
    g_clear_pointer(&model->alpha, rl_alpha_set_free);
    g_clear_pointer(&model->capture, rl_capture_unref);
}
