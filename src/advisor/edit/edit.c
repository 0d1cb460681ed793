#include "advisor/edit/edit.h"

RlEdit *rl_edit_new(RlEditKind kind, uint32_t target) {
    RlEdit *edit = g_new0(RlEdit, 1);
    edit->kind = kind;
    edit->target = target;
    return edit;
}

void rl_edit_free(RlEdit *edit) {
    if (!edit)
        return;
    g_free(edit->partition.part_of);
    if (edit->instances)
        g_array_unref(edit->instances);
    g_free(edit);
}

GPtrArray *rl_edit_array_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)rl_edit_free);
}

bool rl_is_degenerate(const RlGeometry *geometry, uint32_t primitive) {
    const float *corners[3];
    return !geometry->boxes && rl_geometry_triangle(geometry, primitive, corners) &&
           rl_triangle_area(corners) == 0;
}
