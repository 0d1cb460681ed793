/* What the window shows without a capture, and the list of recent files. */
#pragma once

#include <adwaita.h>

#define RL_TYPE_WELCOME (rl_welcome_get_type())
G_DECLARE_FINAL_TYPE(RlWelcome, rl_welcome, RL, WELCOME, AdwBin)

void rl_recent_files_add(const char *path);
