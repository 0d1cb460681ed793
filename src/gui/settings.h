/* What survives a restart. Writes are cheap: they reach the disk together, a moment later. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

#define RL_APP_ID "org.raylens.Raylens"
#define RL_RESOURCE_PREFIX "/org/raylens/Raylens"

/* Finds the schema. It must have succeeded before anything below is called. */
bool rl_settings_open(GError **error);
/* Writes what is pending. */
void rl_settings_close(void);

/* Borrowed. The keys are in data/org.raylens.Raylens.gschema.xml. */
GSettings *rl_settings(void);

/* A pane's own state, under a name of its choice. Loading gives a new reference, or NULL if nothing
 * of that type was saved; check the values, since people edit the file. Saving takes a floating
 * `value`, or NULL to forget. */
GVariant *rl_state_load(const char *name, const GVariantType *type);
void rl_state_save(const char *name, GVariant *value);
