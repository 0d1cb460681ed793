/* Names for dispatches, by which they are known from one run to the next. */
#pragma once

#include "model/capture.h"

/* One for each dispatch: "Shadows", "Shadows #2" for the next with that marker, and "Dispatch 3"
 * without one. Free them with g_strfreev. */
char **rl_dispatch_titles(const RlCapture *capture);
