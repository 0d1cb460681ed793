/* Preloaded into a program, it fails every allocation from number RL_FAIL_FROM on. Only those of
 * RL_FAIL_SIZE bytes or more count. */
#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

#define EXPORTED __attribute__((visibility("default")))

void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *memory, size_t size) __asm__("__libc_realloc");

static long allowed = LONG_MAX;
static size_t least_size;
static atomic_long allocations;

/* This runs after the other libraries have started up. */
__attribute__((constructor)) static void start_counting(void) {
    const char *from = getenv("RL_FAIL_FROM"), *size = getenv("RL_FAIL_SIZE");
    least_size = size ? strtoul(size, NULL, 10) : 0;
    allowed = from ? strtol(from, NULL, 10) : LONG_MAX;
    atomic_store(&allocations, 0);
}

static bool fails(size_t size) {
    if (size < least_size || atomic_fetch_add(&allocations, 1) < allowed)
        return false;
    errno = ENOMEM;
    return true;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved. */
EXPORTED void *malloc(size_t size) {
    return fails(size) ? NULL : real_malloc(size);
}

EXPORTED void *calloc(size_t count, size_t size) {
    return fails(count * size) ? NULL : real_calloc(count, size);
}

EXPORTED void *realloc(void *memory, size_t size) {
    return fails(size) ? NULL : real_realloc(memory, size);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
