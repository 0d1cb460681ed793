#include "capture/writer/ray-queue.h"

#include "capture/writer/limits.h"

enum {
    /* About 64 MiB. Scattered launches make fewer and larger chunks the more of them can wait. */
    MAX_RAYS = 1 << 19,
    MAX_VERDICT_BYTES = 16 << 20,
    TILE = 128, /* Rays that are turned into columns together, so that they stay in the cache. */
    VERDICT_COUNT_COLUMN = RL_RLCAP_COLUMNS - 1,
};

/* Whatever the application left in a field that has no meaning is not worth storing. */
static void zero_absent_fields(RlRayRecord *ray) {
    if (ray->result != RL_RESULT_HIT) {
        ray->t = 0;
        ray->instance = ray->geometry = ray->primitive = ray->hit_kind = 0;
    }
    if (!(ray->has & RL_HAS_PARENT))
        ray->parent = 0;
    if (!(ray->has & RL_HAS_SHADER_TABLE))
        ray->table_offset = ray->table_stride = ray->miss_index = 0;
    if (!(ray->has & RL_HAS_WAVE))
        ray->wave = 0;
    if (!(ray->has & RL_HAS_COUNTERS))
        ray->loop_count = ray->instance_intersections = 0;
    if (!(ray->has & RL_HAS_SHADER_CALLS))
        ray->any_hit_calls = ray->any_hit_rejections = ray->intersection_calls = 0;
}

bool rl_ray_queue_push(RlRayQueue *queue, const RlRayRecord *ray) {
    RlQueuedRay *queued = (RlQueuedRay *)rl_buffer_extend(&queue->rays, 1, sizeof *queued);
    if (!queued)
        return false;
    RlRayRecord clean = *ray;
    zero_absent_fields(&clean);
    memcpy(queued->words, &clean, sizeof queued->words);
    queued->first_verdict = (uint32_t)(queue->verdicts.count / RL_RLCAP_VERDICT_SIZE);
    for (uint32_t i = 0; i < ray->verdict_count; i++) {
        const RlVerdict *verdict = &ray->verdicts[i];
        const uint32_t words[] = {verdict->instance, verdict->geometry, verdict->primitive,
                                  verdict->accepted != 0};
        uint8_t *room = rl_buffer_extend(&queue->verdicts, 1, RL_RLCAP_VERDICT_SIZE);
        if (!room)
            return false;
        rl_store_words(room, words, 4);
    }
    queue->out_of_order |= ray->launch < queue->last_launch;
    queue->last_launch = ray->launch;
    queue->count++;
    return true;
}

bool rl_ray_queue_is_due(const RlRayQueue *queue, uint32_t launch) {
    /* Rays that come in order gain nothing by waiting once their block is over. */
    bool block_is_over = !queue->out_of_order && queue->count >= RL_BLOCK_LAUNCHES &&
                         launch / RL_BLOCK_LAUNCHES != queue->last_launch / RL_BLOCK_LAUNCHES;
    return block_is_over || queue->count >= MAX_RAYS || queue->verdicts.count >= MAX_VERDICT_BYTES;
}

const RlLaunchEntry *rl_ray_queue_sort(RlRayQueue *queue) {
    uint32_t count = queue->count;
    const RlQueuedRay *rays = (const RlQueuedRay *)queue->rays.items;
    queue->order.count = 0;
    RlLaunchEntry *order =
        (RlLaunchEntry *)rl_buffer_extend(&queue->order, count, 2 * sizeof *order);
    for (uint32_t i = 0; order && i < count; i++)
        order[i] = (RlLaunchEntry){rays[i].words[RL_RLCAP_LAUNCH_COLUMN], i};
    return order && queue->out_of_order ? rl_sort_by_launch(order, order + count, count) : order;
}

/* Turns launches into steps from the ray before, and finds the bits of each column that vary. */
static void survey(RlQueuedRay *rays, const RlLaunchEntry *order, uint32_t count,
                   uint32_t varying[RL_RLCAP_COLUMNS], uint32_t *verdict_count) {
    uint32_t first[RL_RLCAP_COLUMNS], previous = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *words = rays[order[i].position].words;
        uint32_t launch = words[RL_RLCAP_LAUNCH_COLUMN] % RL_BLOCK_LAUNCHES;
        words[RL_RLCAP_LAUNCH_COLUMN] = launch - previous;
        previous = launch;
        if (i == 0)
            memcpy(first, words, sizeof first);
        for (size_t column = 0; column < RL_RLCAP_COLUMNS; column++)
            varying[column] |= words[column] ^ first[column];
        *verdict_count += words[VERDICT_COUNT_COLUMN];
    }
}

typedef struct {
    uint8_t column, shift;
} Plane;

/* Writes the table of columns, and returns the number of byte planes that must follow it. */
static size_t put_columns(RlBuffer *out, const uint32_t *first, const uint32_t *varying,
                          Plane *planes) {
    size_t count = 0;
    for (size_t column = 0; column < RL_RLCAP_COLUMNS; column++) {
        uint32_t constant = first[column];
        uint8_t stored = 0;
        for (unsigned byte = 0; byte < 4; byte++)
            if (varying[column] >> byte * 8 & 0xFF) {
                stored |= (uint8_t)(1U << byte);
                constant &= ~(0xFFU << byte * 8);
                planes[count++] = (Plane){(uint8_t)column, (uint8_t)(byte * 8)};
            }
        rl_buffer_put_u32(out, constant);
        rl_buffer_append(out, &stored, 1);
    }
    return count;
}

static void put_planes(RlBuffer *out, const RlQueuedRay *rays, const RlLaunchEntry *order,
                       size_t count, const Plane *planes, size_t plane_count) {
    uint8_t *room = rl_buffer_extend(out, plane_count, count);
    for (size_t start = 0; room && start < count; start += TILE) {
        size_t size = count - start < TILE ? count - start : TILE;
        uint32_t values[TILE] = {0};
        for (size_t p = 0; p < plane_count; p++) {
            Plane plane = planes[p];
            if (p == 0 || plane.column != planes[p - 1].column)
                for (size_t i = 0; i < size; i++)
                    values[i] = rays[order[start + i].position].words[plane.column];
            uint8_t bytes[TILE];
            for (size_t i = 0; i < TILE; i++) /* A fixed length lets the compiler vectorise it. */
                bytes[i] = (uint8_t)(values[i] >> plane.shift);
            memcpy(room + p * count + start, bytes, size);
        }
    }
}

void rl_ray_queue_encode(RlRayQueue *queue, const RlLaunchEntry *order, uint32_t count,
                         RlBuffer *out) {
    RlQueuedRay *rays = (RlQueuedRay *)queue->rays.items;
    uint32_t varying[RL_RLCAP_COLUMNS] = {0}, verdict_count = 0;
    survey(rays, order, count, varying, &verdict_count);

    Plane planes[RL_RLCAP_COLUMNS * 4];
    rl_buffer_put_u32(out, verdict_count);
    size_t plane_count = put_columns(out, rays[order[0].position].words, varying, planes);
    put_planes(out, rays, order, count, planes, plane_count);
    for (uint32_t i = 0; verdict_count > 0 && i < count; i++) {
        const RlQueuedRay *ray = &rays[order[i].position];
        rl_buffer_append(out,
                         queue->verdicts.items + (size_t)ray->first_verdict * RL_RLCAP_VERDICT_SIZE,
                         (size_t)ray->words[VERDICT_COUNT_COLUMN] * RL_RLCAP_VERDICT_SIZE);
    }

    size_t least = (size_t)count * RL_RLCAP_MIN_RAY_SIZE;
    size_t missing = out->count < least ? least - out->count : 0;
    uint8_t *padding = rl_buffer_extend(out, missing, 1);
    if (padding)
        memset(padding, 0, missing);
}

void rl_ray_queue_empty(RlRayQueue *queue) {
    queue->rays.count = queue->verdicts.count = 0;
    queue->count = queue->last_launch = 0;
    queue->out_of_order = false;
}

void rl_ray_queue_clear(RlRayQueue *queue) {
    rl_buffer_clear(&queue->rays);
    rl_buffer_clear(&queue->verdicts);
    rl_buffer_clear(&queue->order);
}
