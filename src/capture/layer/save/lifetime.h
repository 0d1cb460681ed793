/* What a capture says of the past and the end of each build. */
#pragma once

#include "capture/layer/save/snapshot.h"

/* Takes in the TLASes up to the snapshot's end. It comes after the choice of the wanted builds. */
void rl_lifetimes_prepare(const RlSnapshot *snapshot);
RlLifetime rl_describe_lifetime(const RlSnapshot *snapshot, const RlSavedBuild *saved);
