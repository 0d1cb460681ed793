/* The application: its styles, its keys, and what it does at its start and end. */
#pragma once

#include <adwaita.h>
#include <stdbool.h>

/* The settings must be open. Whoever handles "activate" makes the window. */
GtkApplication *rl_application_new(void);

/* Gives cancelled work a moment to remove its temporary files, and writes the settings. */
void rl_application_finish(void);
