#include "capture/layer/queue/fetch.h"

#include "capture/layer/util/clock.h"

static const double patience_seconds = 10;

typedef struct {
    uint32_t device_id;
    RlBlock *block;
    RlBlock *references; /* Where they go, if it is only wanted for a TLAS's references. */
    RlGatherJob job;     /* With a count, it picks them out. */
} Wanted;

static RL_ARRAY(Wanted) wanted;
static size_t whole_blocks; /* Among the wanted. */
static uint64_t last_submission;
static double last_wish;

static void want_block(uint32_t device_id, RlBlock *block) {
    if (!block || block->kind != RL_MEMORY_DEVICE || block->wanted || !block->chunk ||
        !rl_array_add(&wanted, (Wanted){device_id, rl_ref(block)}))
        return;
    block->wanted = true;
    whole_blocks++;
    last_wish = rl_seconds();
}

void rl_fetch_want(const RlBuild *build) {
    want_block(build->structure->device_id, build->contents.block);
    want_block(build->structure->device_id, build->origin.block);
}

/* Returns the block that will get them, or NULL. Without our shader it gets the whole of theirs. */
static RlBlock *want_references(RlDevice *device, RlReferences *references) {
    RlBlock *source = references->block;
    bool gather = references->count && rl_gather_prepare(device, references->count);
    VkDeviceSize size = gather ? references->count * sizeof(VkDeviceAddress) : source->size;
    RlBlock *target = rl_array_reserve(&wanted, wanted.count + 1)
                          ? rl_block_new(device, RL_MEMORY_READBACK, size)
                          : NULL;
    if (!target)
        return NULL;
    Wanted *entry = &wanted.items[wanted.count++];
    *entry = (Wanted){device->id, rl_ref(source), rl_ref(target)};
    if (gather) {
        entry->job = (RlGatherJob){.base = source->address + references->offset,
                                   .output = target->address,
                                   .count = references->count,
                                   .stride = references->stride,
                                   .words = sizeof(VkDeviceAddress) / 4,
                                   .highest_key = references->count - 1};
        references->offset = 0;
        references->stride = sizeof(VkDeviceAddress);
    }
    return target;
}

void rl_fetch_references(RlBuild *tlas) {
    typedef VkAccelerationStructureInstanceKHR Instance;
    const RlInputs *inputs = tlas->contents.inputs;
    RlBlock *block = tlas->contents.block;
    if (!inputs || inputs->unknown || !block)
        return;
    RlPart part = inputs->geometry_count ? inputs->geometries[0].data : (RlPart){0};
    tlas->blases =
        (RlReferences){block, part.offset + offsetof(Instance, accelerationStructureReference),
                       (uint32_t)(part.size / sizeof(Instance)), sizeof(Instance)};
    tlas->blases.block = block->kind == RL_MEMORY_DEVICE
                             ? want_references(tlas->structure->device, &tlas->blases)
                             : rl_ref(block);
}

static void release(const Wanted *entry) {
    whole_blocks -= !entry->references;
    rl_block_unref(entry->block);
    rl_block_unref(entry->references);
}

bool rl_fetch_waits(const RlDevice *device) {
    RL_EACH (entry, &wanted)
        if (entry->device_id == device->id)
            return true;
    return false;
}

void rl_fetch_record(RlSubmission *submission, VkCommandBuffer commands) {
    const RlQueue *queue = submission->queue;
    bool computes = queue->family < RL_MAX_FAMILIES &&
                    queue->device->families[queue->family].queueFlags & VK_QUEUE_COMPUTE_BIT;
    RlGatherJobs jobs = {0};
    size_t kept = 0;
    rl_full_barrier(queue->device, commands);
    RL_EACH (entry, &wanted) {
        RlBlock *block = entry->block;
        if (entry->device_id != queue->device->id ||
            !(block->filled || block->queue_id == queue->id) ||
            (entry->job.count && !(computes && rl_array_add(&jobs, entry->job)))) {
            wanted.items[kept++] = *entry;
            continue;
        }
        RlBlock *target = entry->references;
        if (!target)
            block->on_host = target = rl_block_new(queue->device, RL_MEMORY_READBACK, block->size);
        if (!entry->job.count)
            rl_block_copy(queue->device, commands, block, target);
        if (block->wanted)
            last_submission = submission->serial;
        rl_submission_fills(submission, target);
        rl_submission_fills(submission, block); /* So that it lasts until it has been read. */
        release(entry);
    }
    wanted.count = kept;
    if (jobs.count)
        rl_gather_record(queue->device, commands, jobs.items, jobs.count);
    else
        rl_full_barrier(queue->device, commands);
    rl_array_free(&jobs);
}

bool rl_fetch_settled(void) {
    return (!whole_blocks || rl_seconds() - last_wish > patience_seconds) &&
           !rl_queues_busy(NULL, last_submission);
}

void rl_fetch_close(const RlDevice *device) {
    size_t kept = 0;
    RL_EACH (entry, &wanted) {
        if (entry->device_id == device->id)
            release(entry);
        else
            wanted.items[kept++] = *entry;
    }
    wanted.count = kept;
}
