/* A chunk of rays, from columns of byte planes back to records. */
#include "load/formats/rlcap/parts.h"

enum { TILE = 128 }; /* Rays that are put together at once, so that they stay in the cache. */

bool rl_ray_columns_parse(GBytes *bytes, uint32_t ray_count, RlRayColumns *columns,
                          GError **error) {
    RlReader reader = rl_reader_for_bytes(bytes, "the ray data");
    RlReader padded = reader;
    rl_reader_take(&padded, ray_count, RL_RLCAP_MIN_RAY_SIZE);

    *columns = (RlRayColumns){
        .bytes = g_bytes_ref(bytes), .ray_count = ray_count, .verdict_count = rl_read_u32(&reader)};
    uint8_t stored[RL_RLCAP_COLUMNS];
    for (size_t column = 0; column < RL_RLCAP_COLUMNS; column++) {
        columns->constants[column] = rl_read_u32(&reader);
        stored[column] = rl_read_u8(&reader);
    }
    for (size_t column = 0; column < RL_RLCAP_COLUMNS; column++)
        for (unsigned byte = 0; byte < 4; byte++)
            if (stored[column] >> byte & 1)
                columns->planes[column][byte] = rl_reader_take(&reader, ray_count, 1);
    columns->verdicts = rl_reader_take(&reader, columns->verdict_count, RL_RLCAP_VERDICT_SIZE);
    return rl_reader_check(&padded, error) && rl_reader_check(&reader, error);
}

static void decode_column(const RlRayColumns *columns, size_t column, size_t start, size_t size,
                          RlRayRecord *rays) {
    const uint8_t *const *planes = columns->planes[column];
    if (!planes[0] && !planes[1] && !planes[2] && !planes[3])
        return;
    uint8_t bytes[4][TILE] = {0};
    for (size_t byte = 0; byte < 4; byte++)
        if (planes[byte])
            memcpy(bytes[byte], planes[byte] + start, size);
    uint32_t values[TILE], constant = columns->constants[column];
    for (size_t i = 0; i < TILE; i++) /* A fixed length lets the compiler vectorise it. */
        values[i] = constant | bytes[0][i] | (uint32_t)bytes[1][i] << 8 |
                    (uint32_t)bytes[2][i] << 16 | (uint32_t)bytes[3][i] << 24;
    for (size_t i = 0; i < size; i++)
        memcpy((uint8_t *)&rays[i] + column * sizeof *values, &values[i], sizeof *values);
}

static void decode_verdicts(const RlRayColumns *columns, RlVerdict *verdicts) {
    const uint8_t *row = columns->verdicts;
    for (uint32_t i = 0; i < columns->verdict_count; i++, row += RL_RLCAP_VERDICT_SIZE)
        verdicts[i] = (RlVerdict){rl_load_u32(row), rl_load_u32(row + 4), rl_load_u32(row + 8),
                                  rl_load_u32(row + 12) != 0};
}

bool rl_ray_columns_decode(const RlRayColumns *columns, uint32_t first_launch, RlRayRecord *rays,
                           RlVerdict *verdicts, GError **error) {
    uint32_t launch = first_launch, verdicts_used = 0;
    for (size_t start = 0; start < columns->ray_count; start += TILE) {
        size_t size = MIN(columns->ray_count - start, TILE);
        RlRayRecord *tile = rays + start;
        for (size_t i = 0; i < size; i++)
            memcpy(&tile[i], columns->constants, sizeof columns->constants);
        for (size_t column = 0; column < RL_RLCAP_COLUMNS; column++)
            decode_column(columns, column, start, size, tile);
        for (RlRayRecord *ray = tile; ray < tile + size; ray++) {
            if (ray->verdict_count > columns->verdict_count - verdicts_used)
                return rl_fail(error, RL_ERROR_FORMAT, "a ray's verdicts are not in the file");
            ray->verdicts = verdicts + verdicts_used;
            verdicts_used += ray->verdict_count;
            launch += ray->launch;
            ray->launch = launch;
            ray->has &= RL_RLCAP_KNOWN_HAS;
        }
    }
    decode_verdicts(columns, verdicts);
    return true;
}
