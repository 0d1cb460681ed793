/* A .rlcap whose chunks are not compressed. Its checksums are put right before it is read. */
#include "capture/writer/rlcap.h"
#include "capture/writer/buffer.h"
#include "fuzz/fuzz.h"
#include "load/formats/container.h"

enum { HEADER_SIZE = 32, DATA_CHECKSUM = 16, HEADER_CHECKSUM = 24 };

static bool lies_within(uint64_t offset, uint64_t length, size_t size) {
    return offset <= size && length <= size - offset;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(RlContainer) container = rl_container_open(rl_fuzz_file(data, size), NULL);
    if (!container)
        return 0;
    g_autofree uint8_t *file = g_memdup2(data, size);
    size_t count;
    const RlChunk *chunks = rl_container_chunks(container, &count);
    for (const RlChunk *chunk = chunks; count && chunk < chunks + count; chunk++) {
        if (chunk->compressed || !lies_within(chunk->header_offset, HEADER_SIZE, size) ||
            !lies_within(chunk->data_offset, chunk->stored_size, size))
            continue;
        uint8_t *header = file + chunk->header_offset;
        rl_store_u64(header + DATA_CHECKSUM,
                     rl_rlcap_checksum(file + chunk->data_offset, chunk->stored_size));
        rl_store_u64(header + HEADER_CHECKSUM,
                     rl_rlcap_header_checksum(chunk->id, chunk->version, header));
    }
    rl_fuzz_use_file(rl_fuzz_file(file, size));
    return 0;
}
