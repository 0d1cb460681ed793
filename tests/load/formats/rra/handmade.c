#include "load/formats/rra/handmade.h"

#include "support/scenes.h"

RlHandmade rl_handmade_structure(bool is_blas, uint32_t level, uint32_t primitives) {
    RlHandmade structure = {.version = 16 << 16 | 3,
                            .address = is_blas ? RL_BLAS_ADDRESS : RL_TLAS_ADDRESS};
    /* Up to the leaf count. */
    rl_put(&structure, 0, uint32_t, is_blas, RL_METADATA_SIZE, is_blas ? 2000 : 1000, primitives,
           primitives, 0, is_blas ? 1 : primitives, 0, 128, RL_LEAVES, RL_TABLE, RL_TABLE + 256, 1,
           0, primitives, 8 << 16);
    structure.words[RL_WORD_LEVEL] = level;
    if (is_blas)
        rl_put(&structure, RL_TABLE, uint32_t, primitives | 1U << 29);
    for (uint32_t node = 128; node < RL_LEAVES && level < 6; node += 128)
        rl_put(&structure, node, int32_t, -1, -1, -1, -1);
    return structure;
}

void rl_put_child(RlHandmade *structure, uint32_t node, uint32_t slot, uint32_t pointer,
                  RlBox box) {
    structure->words[node / 4 + slot] = pointer;
    memcpy(&structure->words[node / 4 + 4 + slot * 6], &box, sizeof box);
}

void rl_put_triangle(RlHandmade *blas, uint32_t node, uint32_t slot, uint32_t primitive, float x) {
    uint32_t offset = RL_LEAVES + 64 * primitive;
    rl_put(blas, offset, float, x, 0, 0, x + 1, 0, 0, x, 1, 0);
    rl_put(blas, offset + 52, uint32_t, primitive);
    rl_put_child(blas, node, slot, rl_pointer(offset, 0), (RlBox){{x, 0, 0}, {x + 1, 1, 0}});
}

void rl_put_instance(RlHandmade *tlas, uint32_t offset, uint32_t index, float x) {
    rl_put(tlas, offset, float, 1, 0, 0, -x, 0, 1, 0, 0, 0, 0, 1, 0);
    rl_put(tlas, offset + 48, uint32_t, 0xFF000000, 0, RL_BLAS_ADDRESS / 8, 0, index, 0x15,
           RL_METADATA_SIZE);
    rl_put(tlas, offset + 80, float, 1, 0, 0, x, 0, 1, 0, 0, 0, 0, 1, 0);
}

void rl_put_wide_box(RlHandmade *structure, uint32_t node, uint32_t first_box, uint32_t first_leaf,
                     float origin) {
    rl_put(structure, node, uint32_t, first_box / 8, first_leaf / 8, UINT32_MAX);
    rl_put(structure, node + 12, float, origin, origin, origin);
    rl_put(structure, node + 24, uint32_t, (127 + 12) * 0x010101, 127);
}

void rl_put_wide_child(RlHandmade *structure, uint32_t node, uint32_t slot, uint32_t type,
                       uint32_t step, const uint32_t steps[6]) {
    uint32_t *counted = &structure->words[node / 4 + 6];
    *counted = (*counted & 0xFFFFFF) | slot << 28;
    rl_put(structure, node + 32 + slot * 12, uint32_t, steps[0] | steps[1] << 12,
           steps[2] | steps[3] << 12 | 0xFF000000,
           steps[4] | steps[5] << 12 | type << 24 | step << 28);
}

RlHandmade rl_handmade_blas(void) {
    RlHandmade blas = rl_handmade_structure(true, 3, 1);
    rl_put_triangle(&blas, 128, 0, 0, 0);
    return blas;
}

RlHandmade rl_handmade_tlas(void) {
    RlHandmade tlas = rl_handmade_structure(false, 3, 1);
    rl_put_instance(&tlas, RL_LEAVES, 0, 0);
    rl_put_child(&tlas, 128, 0, rl_pointer(RL_LEAVES, 6), (RlBox){{0, 0, -1}, {20, 1, 1}});
    return tlas;
}

void rl_handmade_add(RlRdfWriter *writer, const RlHandmade *structure) {
    static const uint8_t metadata[RL_METADATA_SIZE];
    uint64_t base = structure->address - RL_METADATA_SIZE;
    uint32_t header_size = structure->radv ? 120 : 128;
    const uint32_t header[] = {(uint32_t)base, (uint32_t)(base >> 32), 0, 12, RL_METADATA_SIZE,
                               header_size,    structure->words[0] & 1};
    rl_rdf_writer_begin(writer, &(RlRdfChunk){"RawAccelStruct", structure->version, RL_RDF_STORED,
                                              header, sizeof header});
    rl_rdf_writer_write(writer, metadata, sizeof metadata);
    rl_rdf_writer_write(writer, structure->words, header_size);
    rl_rdf_writer_write(writer, structure->words + 32, sizeof structure->words - 128);
    rl_rdf_writer_end(writer);
}

RlRdfWriter *rl_handmade_begin(const RlHandmade *tlas, const RlHandmade *blas) {
    g_autofree char *path = rl_test_path("handmade.rra");
    RlRdfWriter *writer = rl_rdf_writer_open(path, NULL);
    if (tlas)
        rl_handmade_add(writer, tlas);
    if (blas)
        rl_handmade_add(writer, blas);
    return writer;
}

char *rl_handmade_finish(RlRdfWriter *writer) {
    g_assert_true(rl_rdf_writer_finish(writer, NULL));
    return rl_test_path("handmade.rra");
}

RlTracer *rl_handmade_open(const RlHandmade *tlas, const RlHandmade *blas) {
    g_autofree char *path = rl_handmade_finish(rl_handmade_begin(tlas, blas));
    RlTracer *tracer = rl_open_tracer(path, NULL);
    const GPtrArray *warnings = rl_capture_of(tracer)->warnings;
    g_assert_cmpstr(warnings->len ? warnings->pdata[0] : "", ==, "");
    return tracer;
}

RlTraceResult rl_trace_down(const RlTracer *tracer, float x, float y) {
    RlRay ray = rl_test_ray_down(x, y);
    RlTraceResult result;
    rl_trace_rays(tracer, (RlTarget){.is_blas = rl_capture_of(tracer)->tlas_count == 0}, &ray, 1,
                  NULL, &result);
    return result;
}

void rl_token(GArray *tokens, uint32_t id, uint32_t type, uint32_t data, const uint32_t *payload,
              uint32_t words) {
    const uint32_t head[] = {id | 1U << 31, type | words << 16 | data << 24};
    g_array_append_vals(tokens, head, 2);
    g_array_append_vals(tokens, payload, words);
}

void rl_token_begin(GArray *tokens, uint32_t id, uint32_t x, uint32_t y, uint32_t call,
                    uint32_t parent) {
    uint32_t words[19] = {77,         x,           y,     0, RL_TLAS_ADDRESS, 0, RL_RAY_OPAQUE,
                          0x000321FF, [17] = call, parent};
    memcpy(words + 8, (float[]){0.25F, 0.25F, 10, 0.5F, 0, 0, -1, 100}, 8 * sizeof(float));
    rl_token(tokens, id, 10, 0, words, 19);
}

void rl_token_end(GArray *tokens, uint32_t id, bool hit, uint32_t loops) {
    const uint32_t ten = 0x41200000, number = hit ? 0 : UINT32_MAX;
    rl_token(tokens, id, 9, 0, (uint32_t[]){number, number, 254U << 24, loops, 1, ten}, 6);
}

void rl_handmade_add_dispatch(RlRdfWriter *writer, RlHandmadeDispatch dispatch,
                              const GArray *tokens) {
    uint32_t size = tokens->len * 4, version = dispatch.version ? dispatch.version : 1 << 16;
    const uint32_t records[] = {
        /* One of an unknown kind, the counter information, and the marker. */
        99,
        0,
        4,
        0,
        0,
        1,
        0,
        64,
        0,
        dispatch.width,
        dispatch.height,
        1,
        [20] = size,
        dispatch.lost_bytes,
        [24] = dispatch.pipeline,
        4,
        0,
        8,
        0,
        dispatch.marker_operations,
        dispatch.command_buffer};
    rl_rdf_writer_add(writer, &(RlRdfChunk){"HistoryMetadata", version}, records, sizeof records);
    rl_rdf_writer_add(writer,
                      &(RlRdfChunk){"HistoryTokensRaw", version,
                                    dispatch.compressed ? RL_RDF_ZSTD : RL_RDF_STORED},
                      tokens->data, size);
}
