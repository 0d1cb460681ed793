#include "cli/command.h"

#include "load/formats/rlcap/save.h"
#include "load/simulate/demo/demo.h"

static char *output;

static bool run(RlInvocation *invocation, GError **error) {
    if (!rl_cli_require(output, "-o OUT", error))
        return false;
    RlTracing tracing = {invocation->analysis.hardware, invocation->analysis.kernel};
    g_autoptr(RlCapture) capture = rl_demo_make(&tracing, invocation->job, error);
    if (!capture || !rl_rlcap_save(capture, output, invocation->job, error))
        return false;
    rl_cli_warn_if_misnamed(output);
    return true;
}

const RlCommand rl_command_demo = {
    .name = "demo",
    .usage = "-o OUT",
    .summary = "Write the demo capture",
    .options = (const GOptionEntry[]){{"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
                                       "The capture to write", "OUT"},
                                      {NULL}},
    .traces = true,
    .run = run,
};
