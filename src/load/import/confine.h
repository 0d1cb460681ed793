/* Assimp, Draco and the image decoder trust the counts in a file. So while they run, the process
 * may use memory and processor time only in proportion to the bytes that it has read. */
#pragma once

#include <stdint.h>

/* A sanitizer's shadow memory counts as data, so with one, memory is not limited. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define RL_SANITIZED 1
#elif defined(__has_feature)
#define RL_SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define RL_SANITIZED 0
#endif

/* Sets the limits to what that many bytes of input deserve. */
void rl_confine_to(uint64_t input_bytes);

void rl_confine_release(void);
