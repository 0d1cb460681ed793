/* Rays stay on disk, so damage to them shows only when they are read. */
#pragma once

#include "model/dispatch.h"

/* Whether any block of the dispatch has turned out to be unreadable so far. Thread-safe. */
bool rl_dispatch_has_lost_rays(const RlDispatch *dispatch);
