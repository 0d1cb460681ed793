#include "import/confine.h"

#include <sys/resource.h>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED 1
#elif defined(__has_feature)
#define SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define SANITIZED 0
#endif

static const uint64_t FREE_MEMORY = UINT64_C(160) << 20;
static const uint64_t MEMORY_PER_BYTE = 1024;
static const uint64_t FREE_SECONDS = 10;
static const uint64_t BYTES_PER_SECOND = 100000;

static struct rlimit given_memory, given_time;
static uint64_t input;

static struct rlimit lowered(struct rlimit given, uint64_t wanted) {
    if (wanted < given.rlim_cur)
        given.rlim_cur = wanted;
    return given;
}

void rl_confine_allow(uint64_t input_bytes) {
    if (given_time.rlim_max == 0) {
        getrlimit(RLIMIT_DATA, &given_memory);
        getrlimit(RLIMIT_CPU, &given_time);
    }
    input += input_bytes;
    struct rlimit memory = lowered(given_memory, FREE_MEMORY + MEMORY_PER_BYTE * input);
    struct rlimit time = lowered(given_time, FREE_SECONDS + input / BYTES_PER_SECOND);
    if (!SANITIZED) /* Its shadow memory counts as data. */
        setrlimit(RLIMIT_DATA, &memory);
    setrlimit(RLIMIT_CPU, &time);
}

void rl_confine_release(void) {
    if (given_time.rlim_max == 0)
        return;
    setrlimit(RLIMIT_DATA, &given_memory);
    setrlimit(RLIMIT_CPU, &given_time);
}
