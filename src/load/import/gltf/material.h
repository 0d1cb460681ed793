/* Colour and transparency from glTF's materials. A fault in one is only a warning. */
#pragma once

#include "load/import/gltf/primitive.h"

/* For the newest geometry of the newest BLAS, which holds that primitive. Returns whether its
 * material is double-sided. */
bool rl_gltf_apply_material(RlGltf *gltf, const RlGltfPrimitive *primitive);
