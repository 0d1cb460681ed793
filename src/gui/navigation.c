#include "gui/navigation.h"

G_STATIC_ASSERT(sizeof(RlLocation) % sizeof(uint32_t) == 0);
#define FIELD_COUNT (sizeof(RlLocation) / sizeof(uint32_t))

GVariant *rl_location_to_variant(RlLocation location) {
    return g_variant_new_fixed_array(G_VARIANT_TYPE_UINT32, &location, FIELD_COUNT,
                                     sizeof(uint32_t));
}

bool rl_location_from_variant(GVariant *variant, RlLocation *location) {
    gsize count = 0;
    const void *fields = g_variant_get_fixed_array(variant, &count, sizeof(uint32_t));
    if (count != FIELD_COUNT)
        return false;
    memcpy(location, fields, sizeof *location);
    return (unsigned)location->pane < RL_PANE_COUNT;
}

void rl_navigate(GtkWidget *widget, RlLocation link) {
    g_autoptr(GVariant) target = g_variant_ref_sink(rl_location_to_variant(link));
    gtk_widget_activate_action_variant(widget, "capture.go", target);
}
