/* Assimp drops, without a word, an OBJ vertex that is indented, or that has a number such as .5 or
 * a colour with alpha. Every later face then has the wrong corners. */
#pragma once

#include "base/error.h"

/* The same model in the plain form that Assimp reads correctly. Fails on a bad vertex. */
GBytes *rl_obj_make_plain(GBytes *bytes, GError **error);
