#include "load/simulate/import.h"

#include "base/output-file.h"
#include "base/text.h"
#include "load/formats/rlcap/save.h"
#include "load/simulate/importer.h"

#include <cglm/vec3.h>
#include <raylens/writer.h>
#include <string.h>

RlImportOptions rl_import_defaults(void) {
    return (RlImportOptions){.width = 960, .height = 540, .passes = (1U << RL_PASS_COUNT) - 1};
}

bool rl_import_parse_passes(const char *list, unsigned *passes, GError **error) {
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    *passes = 0;
    if (g_strv_length(names) == 1 && g_ascii_strcasecmp(g_strstrip(names[0]), "none") == 0)
        return true;
    bool known = names[0] != NULL;
    for (char **name = names; known && *name; name++) {
        RlSimulatedPass pass = 0;
        while (pass < RL_PASS_COUNT && g_ascii_strcasecmp(g_strstrip(*name), rl_pass_name(pass)))
            pass++;
        known = pass < RL_PASS_COUNT;
        *passes |= 1U << pass;
    }
    return known ||
           rl_fail(error, RL_ERROR_USAGE,
                   "\"%s\" is not a list of passes: give some of primary,shadow,ao,bounce, or none",
                   list);
}

/* The file's camera, aimed at a point as deep as the middle of the scene, for a viewer to orbit. */
static RlCamera aim_file_camera(const RlModel *model, const RlBox *bounds, unsigned up_axis) {
    RlCamera camera = model->camera;
    vec3 right, up, forward, center;
    glm_vec3_zero(camera.eye);
    rl_camera_axes(&camera, right, up, forward);
    camera = model->camera;
    rl_box_center(bounds, center);
    glm_vec3_sub(center, camera.eye, center);
    float least = fmaxf((float)rl_box_diagonal(bounds) / 10, glm_vec3_norm(camera.eye) / 1000);
    glm_vec3_copy(camera.eye, camera.target);
    glm_vec3_muladds(forward, fmaxf(glm_vec3_dot(center, forward), least), camera.target);
    glm_vec3_copy(up, camera.up);
    if (fabsf(right[up_axis]) < 1e-3F && up[up_axis] > 1e-2F) { /* It does not roll. */
        glm_vec3_zero(camera.up);
        camera.up[up_axis] = 1;
    }
    return camera;
}

static RlFrameSetup choose_view(const RlModel *model, const RlImportOptions *options) {
    const RlBox *bounds = &model->capture->tlases[0]->base.bounds;
    unsigned up = options->has_up ? options->up : model->up;
    float aspect = (float)options->width / (float)options->height;
    RlCamera camera = rl_camera_framing(bounds, up, aspect);
    if (options->has_camera) {
        memcpy(camera.eye, options->eye, sizeof camera.eye);
        memcpy(camera.target, options->target, sizeof camera.target);
    } else if (model->camera.vertical_fov > 0 && !rl_box_is_empty(bounds)) {
        camera = aim_file_camera(model, bounds, up);
        if (model->aspect > aspect) /* Show all that the file's camera does. */
            camera.vertical_fov =
                2 * atanf(tanf(camera.vertical_fov / 2) * (float)model->aspect / aspect);
    }
    return rl_frame_setup_new(&camera, bounds, options->width, options->height);
}

/* A failed writer stops the pass, and has the message. */
static bool write_block(RlRayBlock *block, void *writer, GError **error) {
    rl_writer_add_rays(writer, block->rays, block->ray_count);
    return !rl_writer_failed(writer) || rl_fail(error, RL_ERROR_IO, "cannot write");
}

static bool write_pass(RlWriter *writer, RlSimulation *simulation, RlSimulatedPass pass,
                       uint64_t sequence, RlJob *job, GError **error) {
    RlDispatch dispatch = rl_simulation_describe(simulation, pass);
    dispatch.sequence = sequence;
    rl_rlcap_begin_dispatch(writer, &dispatch);
    rl_dispatch_clear(&dispatch);
    RlDispatchOutcome outcome = {0};
    if (!rl_simulation_run(simulation, pass, write_block, writer, &outcome.invocations, job, error))
        return false;
    rl_writer_end_dispatch(writer, &outcome);
    return true;
}

static void warn_about_precision(RlWriter *writer, const RlSimulation *simulation,
                                 GPtrArray *warnings) {
    static const char warning[] =
        "The model is so far from the origin that floats are too coarse there: shadow, ambient "
        "occlusion and bounce rays start well off their surfaces, and their results are not "
        "reliable. Move it near the origin.";
    if (!rl_simulation_lacks_precision(simulation))
        return;
    rl_writer_add_warning(writer, warning);
    if (warnings)
        g_ptr_array_add(warnings, g_strdup(warning));
}

static bool write_passes(RlWriter *writer, const RlModel *model, const RlImportOptions *options,
                         GPtrArray *warnings, RlJob *job, GError **error) {
    if (options->passes == 0)
        return true;
    RlFrameSetup view = choose_view(model, options);
    g_autoptr(RlSimulation) simulation =
        rl_simulation_new(model->capture, &options->tracing, model->alpha, &view, 0, job, error);
    uint64_t sequence = model->capture->blas_count + model->capture->tlas_count;
    bool done = simulation != NULL;
    for (RlSimulatedPass pass = 0; done && pass < RL_PASS_COUNT; pass++)
        if (options->passes >> pass & 1)
            done = write_pass(writer, simulation, pass, ++sequence, job, error);
    if (done && options->passes != 1U << RL_PASS_PRIMARY)
        warn_about_precision(writer, simulation, warnings);
    return done;
}

bool rl_import_model(const char *path, const char *output, const RlImportOptions *options,
                     GPtrArray *warnings, RlJob *job, GError **error) {
    uint64_t launches = (uint64_t)options->width * options->height;
    if (launches == 0 || launches > RL_MAX_LAUNCHES)
        return rl_fail(error, RL_ERROR_USAGE, "a dispatch must have from 1 to %u launches",
                       RL_MAX_LAUNCHES);
    g_auto(RlModel) model = {0};
    if (!rl_check_not_input(output, path, error) || !rl_importer_run(path, &model, job, error) ||
        !rl_capture_check_output(model.capture, output, error))
        return false;
    if (options->files)
        *options->files = g_strdupv(model.capture->files);
    for (guint i = 0; warnings && i < model.capture->warnings->len; i++)
        g_ptr_array_add(warnings, g_strdup(model.capture->warnings->pdata[i]));

    RlError failure;
    RlWriter *writer = rl_writer_open(output, &failure);
    if (!writer)
        return rl_fail(error, RL_ERROR_IO, "%s", failure.message);
    g_autoptr(GError) cause = NULL;
    if ((rl_rlcap_write(writer, model.capture, job, &cause) &&
         write_passes(writer, &model, options, warnings, job, &cause)) ||
        rl_writer_failed(writer))
        return rl_writer_finish(writer, &failure) ||
               rl_fail(error, RL_ERROR_IO, "%s", failure.message);
    rl_writer_discard(writer);
    g_autofree char *name = rl_text_from_path(path);
    if (!rl_job_cancelled(job))
        g_prefix_error(&cause, "%s: ", name);
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}
