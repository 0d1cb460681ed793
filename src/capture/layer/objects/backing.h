/* The structures in one buffer, which end with it or with its memory. Under the layer's lock. */
#pragma once

#include "capture/layer/device.h"

#include <raylens/types.h>

typedef struct RlStructureObject RlStructureObject;

/* The buffer has one share and each structure another, so that the name outlasts the buffer. */
typedef struct {
    RlRefCount references;
    RlText *name;
    RlStructureObject *first; /* Of those that have not ended. */
    atomic_bool was_used;     /* May be read without the lock. */
} RlBacking;

/* Accepts NULL. Needs no lock. */
void rl_backing_unref(RlBacking *backing);
/* Accepts a NULL `backing`. */
void rl_backing_add(RlBacking *backing, RlStructureObject *structure);
/* Takes it off the list, if it is on one. */
void rl_backing_remove(RlStructureObject *structure);
void rl_backing_set_name(RlBacking *backing, const char *name);
/* `end` says whether the buffer or its memory went. */
void rl_backing_end(RlBacking *backing, RlBuildEnd end);
