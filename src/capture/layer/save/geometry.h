/* Turns the copied inputs of a BLAS into what the writer takes. */
#pragma once

#include "capture/layer/objects/structures.h"
#include "capture/layer/util/chain.h"

#include <raylens/writer.h>

/* Describes geometry `index` of a build whose contents can be read. What `desc` points at is in
 * `scratch`. Sets `cut_short` if some of it was outside what was copied. False without memory. */
bool rl_describe_geometry(const RlBuild *build, uint32_t index, RlGeometryDesc *desc,
                          RlScratch *scratch, bool *cut_short);
