/* How dispatches are known from one run to the next. Free returned strings with g_free, and lists
 * with g_strfreev. */
#pragma once

#include "core/model/capture.h"

/* One for each dispatch. */
char **rl_dispatch_markers(const RlCapture *capture);
/* One for each dispatch: "Shadows", "Shadows #2" for the next with that marker, and "Dispatch 3"
 * without one. */
char **rl_dispatch_titles(const RlCapture *capture);

bool rl_has_frame_number(const char *marker);
/* A form for matching, in which "Frame 120/Bounce 2" and "Frame 7/Bounce 2" are equal. Of the
 * other numbers it keeps those in `only`, or with NULL all. */
char *rl_without_frame_numbers(const char *marker, GHashTable *only);
/* The same for every number. */
char *rl_without_numbers(const char *text);

/* The numbers in the markers, as a set of strings. */
GHashTable *rl_numbers_in(char **markers);
