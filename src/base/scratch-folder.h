/* A private temporary folder, which is removed with all that is in it. */
#pragma once

#include "base/error.h"

typedef char RlScratchFolder; /* Its absolute path. */

RlScratchFolder *rl_scratch_folder_new(GError **error);
void rl_scratch_folder_free(RlScratchFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlScratchFolder, rl_scratch_folder_free)
