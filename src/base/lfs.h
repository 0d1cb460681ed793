/* A checkout made without Git LFS has a short text in place of each large file. */
#pragma once

#include "base/error.h"

/* Fails if `start`, which is at least the first 32 bytes of a file that has them, is that text. */
bool rl_check_not_lfs_pointer(const void *start, size_t size, GError **error);
