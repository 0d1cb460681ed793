#include "base/lfs.h"

#include <string.h>

bool rl_check_not_lfs_pointer(const void *start, size_t size, GError **error) {
    static const char mark[] = "version https://git-lfs.";
    return size < strlen(mark) || memcmp(start, mark, strlen(mark)) != 0 ||
           rl_fail(error, RL_ERROR_FORMAT,
                   "it is a Git LFS pointer, not the file itself; run `git lfs pull` to fetch it");
}
