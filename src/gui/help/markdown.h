/* A page of the manual as widgets. */
#pragma once

#include "gui/settings.h"

#include <gtk/gtk.h>

#define RL_MANUAL_RESOURCES RL_RESOURCE_PREFIX "/help/"

/* Takes a link as the page spells it, and returns TRUE. */
typedef gboolean RlFollowLink(void *data, const char *link);

/* Appends a widget for each block. A heading's widget name is its anchor. A link that leads out of
 * the manual is plain text. */
void rl_markdown_append(GtkBox *page, const char *markdown, RlFollowLink *follow, void *data);
