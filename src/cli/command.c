#include "cli/command.h"

#include "analyze/frame/camera/camera.h"
#include "analyze/frame/summary.h"
#include "base/text.h"
#include "load/open.h"
#include "present/export/export.h"

RlAnalysis *rl_cli_open(RlInvocation *invocation, const char *path, GError **error) {
    g_autoptr(RlCapture) capture = rl_capture_open(path, RL_LOAD_FULL, invocation->job, error);
    if (!capture ||
        (invocation->output && !rl_capture_check_output(capture, invocation->output, error)))
        return NULL;
    invocation->opened++;
    g_autofree char *name = rl_text_from_path(path);
    rl_cli_print_remarks(path, "warning", capture->warnings);
    if (rl_no_rays_warning(capture))
        rl_cli_warn("%s: warning: %s", name, rl_no_rays_warning(capture));
    RlAnalysis *analysis = rl_analysis_new(capture, &invocation->analysis, invocation->job, error);
    if (!analysis)
        g_prefix_error(error, "%s: ", name);
    return analysis;
}

void rl_cli_warn_about_lost_rays(const RlAnalysis *analysis, const char *path) {
    const RlCapture *capture = rl_analysis_capture(analysis);
    g_autofree char *name = rl_text_from_path(path);
    for (uint32_t i = 0; i < capture->dispatch_count; i++) {
        const RlRayTotals *ray_totals = rl_dispatch_peek_ray_totals(&capture->dispatches[i]);
        if (ray_totals && ray_totals->damage)
            rl_cli_warn("%s: warning: %s", name, ray_totals->damage);
        if (rl_dispatch_has_lost_rays(&capture->dispatches[i]))
            rl_cli_warn("%s: warning: Dispatch %u: some of its rays are damaged or could not be "
                        "read, and are left out.",
                        name, i);
    }
}

void rl_cli_print_remarks(const char *path, const char *kind, const GPtrArray *texts) {
    g_autofree char *name = rl_text_from_path(path);
    for (guint i = 0; i < texts->len; i++)
        rl_cli_warn("%s: %s: %s", name, kind, (const char *)texts->pdata[i]);
}

void rl_cli_warn_if_misnamed(const char *path) {
    RlExportFormat format;
    g_autofree char *name = rl_text_from_path(path);
    if (rl_export_format_of(path, &format, NULL) && format != RL_EXPORT_RLCAP)
        rl_cli_warn("%s: warning: it is a .rlcap, whatever its name; `export` converts it", name);
}

bool rl_cli_require(const void *value, const char *name, GError **error) {
    return value || rl_fail(error, RL_ERROR_USAGE, "%s is required", name);
}

bool rl_cli_parse_number(const char *text, const char *option, uint32_t lowest, uint32_t highest,
                         uint32_t *number, GError **error) {
    guint64 value = *number;
    if (text && !g_ascii_string_to_unsigned(text, 10, lowest, highest, &value, NULL))
        return rl_fail(error, RL_ERROR_USAGE, "%s \"%s\": expected a number from %u to %u", option,
                       text, lowest, highest);
    *number = (uint32_t)value;
    return true;
}

bool rl_cli_parse_index(const char *text, uint32_t count, const char *what, uint32_t *index,
                        GError **error) {
    *index = 0;
    if (count == 0)
        return rl_fail(error, RL_ERROR_USAGE, "the capture has no %s", what);
    return rl_cli_parse_number(text, what, 0, count - 1, index, NULL) ||
           rl_fail(error, RL_ERROR_USAGE, "there is no %s %s: the capture has 0 to %u", what, text,
                   count - 1);
}

bool rl_cli_choose_tlas(const char *text, RlAnalysis *analysis, uint32_t *tlas, RlJob *job,
                        GError **error) {
    return rl_cli_parse_index(text, rl_analysis_capture(analysis)->tlas_count, "TLAS", tlas,
                              error) &&
           (text || rl_main_tlas(analysis, tlas, job, error));
}

bool rl_cli_parse_size(const char *text, uint32_t *width, uint32_t *height, GError **error) {
    enum { MAX_SIDE = 16384 };
    g_auto(GStrv) parts = g_strsplit_set(text, "xX", -1);
    guint64 sides[2];
    for (int i = 0; i < 2; i++)
        if (g_strv_length(parts) != 2 ||
            !g_ascii_string_to_unsigned(g_strstrip(parts[i]), 10, 1, MAX_SIDE, &sides[i], NULL))
            return rl_fail(error, RL_ERROR_USAGE,
                           "--size \"%s\": expected WxH, such as 1280x720, each from 1 to %d", text,
                           MAX_SIDE);
    if (sides[0] * sides[1] > RL_MAX_LAUNCHES)
        return rl_fail(error, RL_ERROR_USAGE, "--size \"%s\": more than the limit of %s pixels",
                       text, rl_text_count(RL_MAX_LAUNCHES).text);
    *width = (uint32_t)sides[0];
    *height = (uint32_t)sides[1];
    return true;
}

bool rl_cli_parse_camera(const char *text, float eye[3], float target[3], GError **error) {
    if (rl_camera_parse_points(text, NULL, eye, target, error))
        return true;
    g_prefix_error(error, "--camera \"%s\": ", text);
    return false;
}
