/* Finds the files that come with Raylens from where the running program is, so that a build tree
 * and an installed prefix both work after they are moved. */
#pragma once

/* Returns the first that exists of BUILD_ROOT/`in_build_tree`, when the program runs from a build
 * tree, and PREFIX/`installed`; else NULL. Either may be NULL. Free it with g_free.
 * In libraylens, the library's own place counts instead of the program's. */
char *rl_locate(const char *in_build_tree, const char *installed);
