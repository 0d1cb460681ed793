#include "cli/command.h"

#include "analyze/frame/camera/camera.h"
#include "base/text.h"
#include "load/formats/load.h"
#include "load/simulate/import.h"

static char *output, *size, *passes, *camera, *up;

static const GOptionEntry options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The capture to write", "OUT"},
    {"size", 0, 0, G_OPTION_ARG_STRING, &size, "Launches in each pass (default 960x540)", "WxH"},
    {"passes", 0, 0, G_OPTION_ARG_STRING, &passes,
     "Some of primary,shadow,ao,bounce (the default), or none", "LIST"},
    {"camera", 0, 0, G_OPTION_ARG_STRING, &camera,
     "Two points, each x,y,z (default: the model's camera, or one that frames it)", "EYE:TARGET"},
    {"up", 0, 0, G_OPTION_ARG_STRING, &up, "The axis that is up for the camera and the sun",
     "x|y|z"},
    {NULL},
};

static bool parse_options(RlImportOptions *chosen, GError **error) {
    chosen->has_camera = camera != NULL;
    chosen->has_up = up != NULL;
    RlUpAxis axis = RL_UP_Y;
    if (up && !(rl_up_axis_from_name(up, &axis) && axis <= RL_UP_Z))
        return rl_fail(error, RL_ERROR_USAGE, "--up \"%s\": expected x, y or z", up);
    chosen->up = axis;
    return rl_cli_require(output, "-o OUT", error) &&
           (!size || rl_cli_parse_size(size, &chosen->width, &chosen->height, error)) &&
           (!passes || rl_import_parse_passes(passes, &chosen->passes, error)) &&
           (!camera || rl_cli_parse_camera(camera, chosen->eye, chosen->target, error));
}

static bool run(RlInvocation *invocation, GError **error) {
    const char *model = invocation->arguments[0];
    g_autofree char *name = rl_text_from_path(model);
    RlImportOptions chosen = rl_import_defaults();
    chosen.tracing = (RlTracing){invocation->analysis.hardware, invocation->analysis.kernel};
    if (!parse_options(&chosen, error))
        return false;
    if (rl_is_capture_file(model))
        return rl_fail(error, RL_ERROR_USAGE, "%s: it is a capture already; `export` converts it",
                       name);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    if (!rl_import_model(model, output, &chosen, warnings, invocation->job, error))
        return false;
    rl_cli_print_remarks(model, "warning", warnings);
    rl_cli_warn_if_misnamed(output);
    return true;
}

const RlCommand rl_command_import = {
    .name = "import",
    .usage = "MODEL -o OUT",
    .summary = "Make a capture from a glTF, FBX, OBJ, PLY or STL model",
    .options = options,
    .arguments = 1,
    .traces = true,
    .run = run,
};
