/* A button that chooses a TLAS, BLAS or dispatch from a list that can be searched, of any length.
 * Emits "chosen" (guint index) for the user's choice only. */
#pragma once

#include "gui/registry.h"

#include <adwaita.h>

#define RL_TYPE_CHOOSER (rl_chooser_get_type())
G_DECLARE_FINAL_TYPE(RlChooser, rl_chooser, RL, CHOOSER, AdwBin)

/* Adds a reference to `capture`, or with NULL lets go of it. `index` is in range. */
void rl_chooser_set(RlChooser *chooser, RlCapture *capture, RlSubject subject, uint32_t index);
/* Shows a word such as "main" after the title that rl_chooser_set gave it. Accepts NULL. */
void rl_chooser_add_remark(RlChooser *chooser, const char *remark);
/* Gives BLASes their pictures, and TLASes their order. The analysis is that of the capture; NULL
 * lets go of it. */
void rl_chooser_set_analysis(RlChooser *chooser, RlAnalysis *analysis);
