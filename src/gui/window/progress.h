/* Shows the task that is taking long, with Cancel; hidden while there is none. */
#pragma once

#include <adwaita.h>

#define RL_TYPE_PROGRESS_VIEW (rl_progress_view_get_type())
G_DECLARE_FINAL_TYPE(RlProgressView, rl_progress_view, RL, PROGRESS_VIEW, AdwBin)
