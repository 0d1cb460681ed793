#include "core/trace/kernels.h"

static const RlTunedKernel kernels[] = {
    {"portable", rl_trace_batch_portable},
#ifdef __x86_64__
    {"avx2", rl_trace_batch_avx2},
    {"avx512", rl_trace_batch_avx512},
#endif
};

/* The features are those that meson.build enables for each. */
const RlTunedKernel *rl_tuned_kernels(size_t *count) {
    *count = 1;
#ifdef __x86_64__
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
    bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                  __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
    *count += (size_t)avx2 + avx512;
#endif
    return kernels;
}
