#include "core/bvh/hardware.h"

#include "base/text.h"

static const RlHardware models[] = {
    {.name = "rdna2",
     .title = "AMD RDNA 2 and 3",
     .box_width = 4,
     .leaf_triangles = 2,
     .precision = RL_BOUNDS_FLOAT32,
     .header_size = 256,
     .box_node_size = 128,
     .leaf_size = 64,
     .instance_node_size = 128},
    {.name = "rdna4",
     .title = "AMD RDNA 4",
     .box_width = 8,
     .leaf_triangles = 8,
     .precision = RL_BOUNDS_QUANTIZED12,
     .header_size = 256,
     .box_node_size = 128,
     .leaf_size = 128,
     .instance_node_size = 192},
};

const RlHardware *rl_hardware_all(size_t *count) {
    *count = G_N_ELEMENTS(models);
    return models;
}

const RlHardware *rl_hardware_default(void) {
    return &models[0];
}

const RlHardware *rl_hardware_find(const char *name) {
    for (size_t i = 0; name && i < G_N_ELEMENTS(models); i++)
        if (g_ascii_strcasecmp(name, models[i].name) == 0)
            return &models[i];
    return NULL;
}

bool rl_hardware_check(const char *name, GError **error) {
    if (!name || rl_hardware_find(name))
        return true;
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++)
        g_string_append_printf(known, "%s%s", i ? ", " : "", models[i].name);
    g_autofree char *shown = rl_text_printable(name);
    return rl_fail(error, RL_ERROR_USAGE, "there is no hardware model \"%s\". Models: %s", shown,
                   known->str);
}
