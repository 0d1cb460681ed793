/* The application's text: labels of structures, and the markers around dispatches. */
#pragma once

#include "load/formats/rra/structures.h"

typedef struct RlRraNames RlRraNames;

/* Also names the capture's structures. A chunk that cannot be read costs its names, with a warning.
 */
RlRraNames *rl_rra_names_read(RlContainer *container, const RlRraHeaders *headers,
                              RlCapture *capture, GError **error);
void rl_rra_names_free(RlRraNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlRraNames, rl_rra_names_free)

/* The markers that are open after so many operations of a command buffer, outermost first; NULL if
 * there are none. Free them with g_strfreev. */
char **rl_rra_names_markers(RlRraNames *names, uint32_t command_buffer, uint32_t operations);
