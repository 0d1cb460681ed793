/* A model file to a capture, with a simulated frame of rays. */
#pragma once

#include "load/simulate/passes.h"

typedef struct {
    uint32_t width, height;
    unsigned passes; /* Bit N selects RlSimulatedPass N. */
    bool has_camera, has_up;
    float eye[3], target[3];
    unsigned up; /* The axis. */
    RlTracing tracing;
    char ***files; /* If not NULL, it gets the paths of the files that the model refers to. */
} RlImportOptions;

/* Every pass, at a size that keeps opening a model quick, from the file's own camera. */
RlImportOptions rl_import_defaults(void);

/* From a list such as "primary,ao", or "none". */
bool rl_import_parse_passes(const char *list, unsigned *passes, GError **error);

/* Writes the capture to `output`. That may not be a file that the model refers to. Its
 * warnings are also added to `warnings`, as strings that the array must free, unless that is NULL.
 */
bool rl_import_model(const char *path, const char *output, const RlImportOptions *options,
                     GPtrArray *warnings, RlJob *job, GError **error);
