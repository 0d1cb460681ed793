#include "capture/layer/util/chain.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* More than any structure that extends what we change; the largest has about 250 bytes. */
enum { STRUCTURE_BYTES = 1024, PAGE_BYTES = 4096 };

void *rl_scratch_keep(RlScratch *scratch, void *memory) {
    if (memory && rl_array_add(scratch, memory))
        return memory;
    free(memory);
    return NULL;
}

void *rl_scratch_copy(RlScratch *scratch, const void *data, size_t count, size_t size) {
    return rl_scratch_keep(scratch, rl_duplicate(data, count, size));
}

void rl_scratch_free(RlScratch *scratch) {
    RL_EACH (memory, scratch)
        free(*memory);
    rl_array_free(scratch);
}

const void *rl_chain_find(const void *chain, VkStructureType type) {
    const VkBaseInStructure *link = chain;
    while (link && link->sType != type)
        link = link->pNext;
    return link;
}

__attribute__((no_sanitize("address", "thread"))) static void
copy_within_page(char *to, const volatile char *from, size_t size) {
    for (size_t i = 0; i < size; i++)
        to[i] = from[i];
}

/* A structure newer than our headers has a size that we cannot know, so this copies more than
 * any has. The rest of its page can be read. The next page may not be there, in which case the
 * structure ends before it; the kernel reads that part, as it fails where we would crash. */
static VkBaseOutStructure *copy_structure(RlScratch *scratch, const void *structure) {
    char *copy = rl_scratch_keep(scratch, rl_allocate(1, STRUCTURE_BYTES));
    if (!copy)
        return NULL;
    size_t near = RL_MIN(PAGE_BYTES - (uintptr_t)structure % PAGE_BYTES, STRUCTURE_BYTES);
    copy_within_page(copy, structure, near);
    int ends[2];
    if (near < STRUCTURE_BYTES) {
        if (pipe2(ends, O_CLOEXEC) != 0)
            return NULL;
        long far =
            syscall(SYS_write, ends[1], (const char *)structure + near, STRUCTURE_BYTES - near);
        bool copied = far <= 0 || read(ends[0], copy + near, (size_t)far) == far;
        close(ends[0]);
        close(ends[1]);
        if (!copied)
            return NULL;
    }
    return (VkBaseOutStructure *)copy;
}

void *rl_chain_edit(RlScratch *scratch, const void **chain, VkStructureType type) {
    if (!rl_chain_find(*chain, type))
        return NULL;
    VkBaseOutStructure *first = copy_structure(scratch, *chain), *last = first;
    while (last && last->sType != type) {
        last->pNext = copy_structure(scratch, last->pNext);
        last = last->pNext;
    }
    if (last)
        *chain = first;
    return last;
}
