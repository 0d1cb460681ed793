#include "capture/layer/objects/backing.h"

#include "capture/layer/objects/buffers.h"
#include "capture/layer/queue/history.h"
#include "capture/layer/queue/order.h"

#include <string.h>

void rl_backing_unref(RlBacking *backing) {
    if (!backing || !rl_ref_release(&backing->references))
        return;
    rl_text_unref(backing->name);
    free(backing);
}

void rl_backing_add(RlBacking *backing, RlStructureObject *structure) {
    if (!backing)
        return;
    rl_ref_acquire(&backing->references);
    rl_backing_remove(structure);
    rl_backing_unref(structure->backing);
    structure->backing = backing;
    structure->link = &backing->first;
    structure->next = backing->first;
    if (structure->next)
        structure->next->link = &structure->next;
    backing->first = structure;
    backing->was_used = true;
}

void rl_backing_remove(RlStructureObject *structure) {
    if (structure->link)
        *structure->link = structure->next;
    if (structure->next)
        structure->next->link = structure->link;
    structure->link = NULL;
    structure->next = NULL;
}

/* vkd3d-proton numbers its buffers, differently in each run, and they hold many of the game's. */
static bool is_serial_number(const char *name) {
    return strstr(name, " (cookie ") != NULL;
}

void rl_backing_set_name(RlBacking *backing, const char *name) {
    rl_text_unref(backing->name);
    backing->name = name && *name && !is_serial_number(name) ? rl_text_new(name) : NULL;
}

void rl_backing_end(RlBacking *backing, RlBuildEnd end) {
    if (backing->first)
        rl_order_advance(); /* Whatever used them has run, so that comes first. */
    for (RlStructureObject *structure; (structure = backing->first);) {
        /* One that was created at an address names no buffer, so any that is there will do. */
        RlBacking *other = structure->is_placed_by_address && end == RL_END_BUFFER_DESTROYED
                               ? rl_buffer_backing_at(structure->device, structure->address)
                               : NULL;
        if (other)
            rl_backing_add(other, structure);
        else
            rl_history_end(structure, end);
    }
}
