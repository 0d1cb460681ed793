#include "capture/layer/queue/queue.h"

#include "capture/layer/queue/fetch.h"
#include "capture/layer/queue/order.h"
#include "capture/layer/util/clock.h"

static RlQueues queues;
static uint64_t last_serial;

const RlQueues *rl_queues(void) {
    return &queues;
}

uint64_t rl_queues_last_submission(void) {
    return last_serial;
}

RlQueue *rl_queue_of(VkQueue handle) {
    return rl_hash_map_get(&rl_device_of(handle)->queues, RL_KEY(handle));
}

static RlQueue *open_queue(RlDevice *device, const VkDeviceQueueCreateInfo *info, uint32_t index) {
    static uint64_t last_id;
    const VkDeviceQueueInfo2 which = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_INFO_2, NULL, info->flags,
                                      info->queueFamilyIndex, index};
    VkQueue handle = VK_NULL_HANDLE;
    if (info->flags)
        device->vk.GetDeviceQueue2(device->handle, &which, &handle);
    else
        device->vk.GetDeviceQueue(device->handle, info->queueFamilyIndex, index, &handle);
    RlQueue *queue = handle && rl_array_reserve(&queues, queues.count + 1) ? rl_new(RlQueue) : NULL;
    if (!queue || !rl_hash_map_add(&device->queues, RL_KEY(handle), queue)) {
        free(queue);
        return NULL;
    }
    device->set_loader_data(device->handle, handle);
    *queue =
        (RlQueue){device, handle, info->queueFamilyIndex, ++last_id, PTHREAD_MUTEX_INITIALIZER};
    return queues.items[queues.count++] = queue;
}

void rl_queues_open(RlDevice *device, const VkDeviceCreateInfo *info) {
    const VkQueueFlags copying = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    rl_layer_lock();
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++) {
        for (uint32_t index = 0; index < info->pQueueCreateInfos[i].queueCount; index++) {
            RlQueue *queue = open_queue(device, &info->pQueueCreateInfos[i], index);
            if (!device->own_queue && queue && queue->family < RL_MAX_FAMILIES &&
                device->families[queue->family].queueFlags & copying)
                device->own_queue = queue;
        }
    }
    rl_layer_unlock();
}

RlSubmission *rl_submission_new(RlQueue *queue) {
    const RlDevice *device = queue->device;
    const VkFenceCreateInfo info = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    RlSubmission *submission = rl_new(RlSubmission);
    if (!submission)
        return NULL;
    if (queue->spare_fences.count) {
        submission->fence = queue->spare_fences.items[--queue->spare_fences.count];
    } else if (device->vk.CreateFence(device->handle, &info, NULL, &submission->fence)) {
        free(submission);
        return NULL;
    }
    submission->queue = queue;
    submission->serial = ++last_serial;
    *(queue->first_running ? &queue->last_running->next : &queue->first_running) = submission;
    return queue->last_running = submission;
}

static VkCommandBuffer obtain_commands(RlQueue *queue) {
    if (queue->spare_commands.count)
        return queue->spare_commands.items[--queue->spare_commands.count];
    const RlDevice *device = queue->device;
    const VkCommandPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                               VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                               queue->family};
    VkCommandPool pool = queue->pool;
    if (!pool &&
        device->vk.CreateCommandPool(device->handle, &pool_info, NULL, &pool) != VK_SUCCESS)
        return VK_NULL_HANDLE;
    queue->pool = pool;
    const VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                              pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    VkCommandBuffer commands;
    if (device->vk.AllocateCommandBuffers(device->handle, &info, &commands) != VK_SUCCESS)
        return VK_NULL_HANDLE;
    device->set_loader_data(device->handle, commands);
    return commands;
}

VkCommandBuffer rl_submission_begin_commands(RlSubmission *submission) {
    const VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
                                           VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    VkCommandBuffer commands = obtain_commands(submission->queue);
    bool begun = commands && rl_array_add(&submission->commands, commands) &&
                 submission->queue->device->vk.BeginCommandBuffer(commands, &info) == VK_SUCCESS;
    return begun ? commands : VK_NULL_HANDLE;
}

void rl_submission_fills(RlSubmission *submission, RlBlock *block) {
    if (!block)
        return;
    block->queue_id = submission->queue->id;
    /* If it cannot be listed it is never released, since the GPU may be writing it. */
    rl_ref(block);
    (void)rl_array_add(&submission->blocks, block);
}

bool rl_queue_run(RlQueue *queue, void (*record)(RlSubmission *, VkCommandBuffer)) {
    const RlDevice *device = queue->device;
    rl_layer_lock();
    RlSubmission *submission = rl_submission_new(queue);
    VkCommandBuffer commands = submission ? rl_submission_begin_commands(submission) : NULL;
    if (commands)
        record(submission, commands);
    rl_layer_unlock();
    if (!submission)
        return false;
    const VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                               .pCommandBuffers = &commands};
    bool ran = commands && !device->vk.EndCommandBuffer(commands) &&
               !device->vk.QueueSubmit(queue->handle, 1, &info, submission->fence) &&
               !device->vk.WaitForFences(device->handle, 1, &submission->fence, true, UINT64_MAX);
    rl_layer_lock();
    submission->submitted = true;
    submission->failed = !ran;
    rl_queues_poll();
    rl_layer_unlock();
    return ran;
}

static void retire_first(RlQueue *queue, bool ran) {
    const RlDevice *device = queue->device;
    RlSubmission *submission = queue->first_running;
    queue->first_running = submission->next;
    RL_EACH (block, &submission->blocks) {
        if (ran && !submission->spoiled) {
            (*block)->filled = true;
            rl_block_unref(*block);
        } else {
            (void)rl_array_add(&queue->stranded, *block);
        }
    }
    for (size_t i = 0; ran && i < submission->commands.count; i++)
        (void)rl_array_add(&queue->spare_commands, submission->commands.items[i]);
    if (!ran || device->vk.ResetFences(device->handle, 1, &submission->fence) != VK_SUCCESS ||
        !rl_array_add(&queue->spare_fences, submission->fence))
        device->vk.DestroyFence(device->handle, submission->fence, NULL);
    rl_array_free(&submission->blocks);
    rl_array_free(&submission->commands);
    free(submission);
}

void rl_queues_poll(void) {
    RL_EACH (entry, &queues) {
        RlQueue *queue = *entry;
        const RlDevice *device = queue->device;
        while (queue->first_running && queue->first_running->submitted) {
            VkResult status =
                queue->first_running->failed
                    ? VK_ERROR_UNKNOWN
                    : device->vk.GetFenceStatus(device->handle, queue->first_running->fence);
            if (status == VK_NOT_READY)
                break;
            retire_first(queue, status == VK_SUCCESS);
        }
    }
    rl_order_advance();
}

bool rl_queues_busy(const RlDevice *device, uint64_t last_submission) {
    RL_EACH (entry, &queues) {
        const RlQueue *queue = *entry;
        const RlSubmission *first = queue->first_running;
        if ((!device || queue->device == device) && first && first->serial <= last_submission &&
            (!queue->first_blocked || queue->first_blocked->submission > first->serial))
            return true;
    }
    return false;
}

bool rl_queues_wait(const RlDevice *device, uint64_t last_submission, double seconds) {
    double deadline = rl_seconds() + seconds;
    for (rl_queues_poll(); rl_queues_busy(device, last_submission); rl_queues_poll()) {
        if (rl_seconds() > deadline)
            return false;
        rl_layer_unlock();
        rl_sleep_ms(1);
        rl_layer_lock();
    }
    return true;
}

static void close_queue(RlQueue *queue) {
    const RlDevice *device = queue->device;
    while (queue->first_running)
        retire_first(queue, false);
    RL_EACH (fence, &queue->spare_fences)
        device->vk.DestroyFence(device->handle, *fence, NULL);
    device->vk.DestroyCommandPool(device->handle, queue->pool, NULL);
    RL_EACH (block, &queue->stranded)
        rl_block_unref(*block);
    rl_array_free(&queue->stranded);
    rl_array_free(&queue->spare_fences);
    rl_array_free(&queue->spare_commands);
    rl_label_unref(queue->own_labels.opened);
    rl_label_unref(queue->command_labels.opened);
    free(queue);
}

void rl_queues_close(RlDevice *device) {
    rl_order_close(device);
    rl_fetch_close(device);
    size_t kept = 0;
    RL_EACH (queue, &queues) {
        if ((*queue)->device == device)
            close_queue(*queue);
        else
            queues.items[kept++] = *queue;
    }
    queues.count = kept;
    rl_hash_map_clear(&device->queues, NULL);
}
