/* Makes a seed from a .rlcap or a .rra: the same chunks, not compressed. */
#include "capture/writer/rdf-writer.h"
#include "load/formats/container.h"

int main(int argc, char **argv) {
    g_autoptr(RlContainer) container = argc == 3 ? rl_container_open(argv[1], NULL) : NULL;
    RlRdfWriter *writer = container ? rl_rdf_writer_open(argv[2], NULL) : NULL;
    if (!writer) {
        g_printerr("usage: fuzz-unpack CAPTURE SEED\n");
        return 2;
    }
    size_t count;
    const RlChunk *chunks = rl_container_chunks(container, &count);
    for (size_t i = 0; i < count; i++) {
        g_autoptr(GBytes) header = rl_container_read_header(container, &chunks[i], NULL);
        g_autoptr(GBytes) data = rl_container_read_data(container, &chunks[i], NULL);
        if (!header || !data)
            continue;
        RlRdfChunk chunk = {chunks[i].id, chunks[i].version,
                            .header = g_bytes_get_data(header, NULL),
                            .header_size = g_bytes_get_size(header)};
        rl_rdf_writer_add(writer, &chunk, g_bytes_get_data(data, NULL), g_bytes_get_size(data));
    }
    return rl_rdf_writer_finish(writer, NULL) ? 0 : 1;
}
