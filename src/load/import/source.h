/* What a reader is given: a model's bytes, and a way to the files that it names. */
#pragma once

#include "base/error.h"

typedef struct {
    const char *name; /* For a mesh that the model does not name; may be NULL. */
    GBytes *bytes;
    /* Reads a file, by a name relative to the model. One file always gives the same GBytes. */
    GBytes *(*read_sibling)(const char *name, void *data, GError **error);
    void *data;
} RlModelSource;
