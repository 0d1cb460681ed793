#include "load/formats/load.h"

#include "base/text.h"
#include "load/formats/rlcap/rlcap.h"
#include "load/formats/rra/rra.h"

static RlCapture *load_by_content(const char *path, RlLoadDepth depth, RlJob *job, GError **error) {
    g_autoptr(RlContainer) container = rl_container_open(path, error);
    if (!container)
        return NULL;
    if (rl_rlcap_recognise(container))
        return rl_rlcap_load(container, depth, job, error);
    if (rl_rra_recognise(container))
        return rl_rra_load(container, depth, job, error);
    g_set_error(error, RL_ERROR, RL_ERROR_FORMAT,
                "not a ray-tracing capture: it is an RDF file with no acceleration structures, "
                "such as a GPU profile");
    return NULL;
}

RlCapture *rl_capture_load(const char *path, RlLoadDepth depth, RlJob *job, GError **error) {
    RlCapture *capture = load_by_content(path, depth, job, error);
    if (capture) {
        capture->path = g_strdup(path);
    } else {
        g_autofree char *name = rl_text_from_path(path);
        g_prefix_error(error, "%s: ", name);
    }
    return capture;
}
