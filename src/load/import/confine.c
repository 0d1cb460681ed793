#include "load/import/confine.h"

#include <sys/resource.h>

static const uint64_t FREE_MEMORY = UINT64_C(112) << 20;
static const uint64_t MEMORY_PER_BYTE = 1024;
static const uint64_t FREE_SECONDS = 10;
static const uint64_t BYTES_PER_SECOND = 100000;

static struct rlimit given_memory, given_time;

static struct rlimit lowered(struct rlimit given, uint64_t wanted) {
    if (wanted < given.rlim_cur)
        given.rlim_cur = wanted;
    return given;
}

void rl_confine_to(uint64_t input_bytes) {
    if (given_time.rlim_max == 0) {
        getrlimit(RLIMIT_DATA, &given_memory);
        getrlimit(RLIMIT_CPU, &given_time);
    }

    struct rlimit memory = lowered(given_memory, FREE_MEMORY + MEMORY_PER_BYTE * input_bytes);
    struct rlimit time = lowered(given_time, FREE_SECONDS + input_bytes / BYTES_PER_SECOND);
    if (!RL_SANITIZED)
        setrlimit(RLIMIT_DATA, &memory);
    setrlimit(RLIMIT_CPU, &time);
}

void rl_confine_release(void) {
    if (given_time.rlim_max == 0)
        return;
    setrlimit(RLIMIT_DATA, &given_memory);
    setrlimit(RLIMIT_CPU, &given_time);
}
