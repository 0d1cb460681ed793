#include "layer/queue/fetch.h"

#include "layer/util/clock.h"

static const double patience_seconds = 10;

typedef struct {
    uint32_t device_id;
    RlBlock *block;
} Wanted;

static RL_ARRAY(Wanted) wanted;
static uint64_t last_submission;
static double last_wish;

static void want_block(uint32_t device_id, RlBlock *block) {
    if (!block || block->kind != RL_MEMORY_DEVICE || block->wanted || !block->chunk ||
        !rl_array_add(&wanted, (Wanted){device_id, rl_block_ref(block)}))
        return;
    block->wanted = true;
    last_wish = rl_seconds();
}

void rl_fetch_want(const RlBuild *build) {
    want_block(build->structure->device_id, build->contents.block);
    want_block(build->structure->device_id, build->origin.block);
}

bool rl_fetch_waits(const RlDevice *device) {
    RL_EACH (entry, &wanted)
        if (entry->device_id == device->id)
            return true;
    return false;
}

void rl_fetch_record(RlSubmission *submission, VkCommandBuffer commands) {
    const RlQueue *queue = submission->queue;
    size_t kept = 0;
    rl_full_barrier(queue->device, commands);
    RL_EACH (entry, &wanted) {
        RlBlock *block = entry->block;
        if (entry->device_id != queue->device->id ||
            !(block->filled || block->queue_id == queue->id)) {
            wanted.items[kept++] = *entry;
            continue;
        }
        block->on_host = rl_block_new(queue->device, RL_MEMORY_READBACK, block->size);
        rl_block_copy(queue->device, commands, block, block->on_host);
        rl_submission_fills(submission, block->on_host);
        rl_submission_fills(submission, block); /* So that it lasts until it has been read. */
        rl_block_unref(block);
        last_submission = submission->serial;
    }
    wanted.count = kept;
    rl_full_barrier(queue->device, commands);
}

bool rl_fetch_settled(void) {
    return (!wanted.count || rl_seconds() - last_wish > patience_seconds) &&
           !rl_queues_busy(NULL, last_submission);
}

void rl_fetch_close(const RlDevice *device) {
    size_t kept = 0;
    RL_EACH (entry, &wanted) {
        if (entry->device_id == device->id)
            rl_block_unref(entry->block);
        else
            wanted.items[kept++] = *entry;
    }
    wanted.count = kept;
}
