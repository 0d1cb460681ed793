/* A .rra, which has no checksums. Its seeds are not compressed. */
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    rl_fuzz_use_file(rl_fuzz_file(data, size));
    return 0;
}
