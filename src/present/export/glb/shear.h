/* A glTF node may scale, rotate and move, but not shear. Two nested nodes can. */
#pragma once

#include <stdbool.h>

/* False if `transform` has no shear. Otherwise it equals the rotation `inner` followed by `outer`,
 * which has none. */
bool rl_glb_split_shear(const float transform[12], float outer[12], float inner[12]);
