/* Assimp drops, without a word, an OBJ vertex that is indented, or that has a number such as .5 or
 * a colour with alpha. Every later face then has the wrong corners. */
#pragma once

#include "base/error.h"

/* The same model in the plain form that Assimp reads correctly. Fails on a bad vertex. */
GBytes *rl_obj_make_plain(GBytes *bytes, GError **error);

/* Where an MTL's options -o and -s put a texture. */
typedef struct {
    float offset[2], scale[2];
} RlMapPlacement;

/* The same materials without the options -o, -s and -t of their maps, which Assimp ignores or takes
 * for a part of the file's name. Each map_d's goes into `placements`, by its material's name. */
GBytes *rl_mtl_make_plain(GBytes *bytes, GHashTable *placements);
