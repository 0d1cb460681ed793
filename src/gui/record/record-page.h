/* Starts a program under the capture layer, and opens each capture that it saves. */
#pragma once

#include <adwaita.h>

#define RL_TYPE_RECORD_PAGE (rl_record_page_get_type())
G_DECLARE_FINAL_TYPE(RlRecordPage, rl_record_page, RL, RECORD_PAGE, AdwBin)
