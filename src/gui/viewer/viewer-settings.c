#include "gui/viewer/viewer-settings.h"

#include "gui/settings.h"

#define FASTEST 4.0

static const struct {
    const char *name, *initial;
    const char *choices[4]; /* In the order of their enumeration. */
} definitions[] = {
    {"mode", "'lit'"},
    {"colormap", "'viridis'"},
    {"range", "(false, 0.0, 100.0)"},
    {"order", "'closest'", {"closest", "midpoint", "largest"}},
    {"first-hit", "false"},
    {"culling", "'none'", {"none", "back", "front"}},
    {"mask-0", "true"},
    {"mask-1", "true"},
    {"mask-2", "true"},
    {"mask-3", "true"},
    {"mask-4", "true"},
    {"mask-5", "true"},
    {"mask-6", "true"},
    {"mask-7", "true"},
    {"wireframe", "false"},
    {"axes", "false"},
    {"geometry", "true"},
    {"instance-boxes", "false"},
    {"boxes", "false"},
    {"box-color", "'type'", {"type", "depth"}},
    {"depths", "(uint32 1, uint32 4)"},
    {"control", "'orbit'", {"orbit", "first-person", "free"}},
    {"speed", "0.0"},
    {"panel", "true"},
    {"panel-width", "300"},
};

void rl_viewer_setting_get(GActionGroup *settings, const char *name, const char *format, ...) {
    g_autoptr(GVariant) state = g_action_group_get_action_state(settings, name);
    va_list arguments;
    va_start(arguments, format);
    g_variant_get_va(state, format, NULL, &arguments);
    va_end(arguments);
}

void rl_viewer_setting_set(GActionGroup *settings, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_action_group_change_action_state(settings, name, g_variant_new_va(format, NULL, &arguments));
    va_end(arguments);
}

static bool flag(GActionGroup *settings, const char *name) {
    gboolean value;
    rl_viewer_setting_get(settings, name, "b", &value);
    return value;
}

/* The first choice, if the state is none of them. */
static unsigned choice(GActionGroup *settings, const char *name) {
    g_autofree char *state = NULL;
    rl_viewer_setting_get(settings, name, "s", &state);
    for (size_t i = 0; i < G_N_ELEMENTS(definitions); i++)
        for (unsigned k = 0; strcmp(definitions[i].name, name) == 0 && definitions[i].choices[k];
             k++)
            if (strcmp(definitions[i].choices[k], state) == 0)
                return k;
    return 0;
}

static RlValueRange range_of(GActionGroup *settings) {
    gboolean fixed;
    double low, high;
    rl_viewer_setting_get(settings, "range", "(bdd)", &fixed, &low, &high);
    return fixed && low >= 0 && low < high && high <= G_MAXUINT32 ? (RlValueRange){true, low, high}
                                                                  : (RlValueRange){0};
}

RlViewStyle rl_viewer_settings_style(GActionGroup *settings, const RlViewedStructure *viewed) {
    g_autofree char *mode = NULL, *colormap = NULL;
    rl_viewer_setting_get(settings, "mode", "s", &mode);
    rl_viewer_setting_get(settings, "colormap", "s", &colormap);
    RlViewStyle style = {
        .mode = rl_view_mode_find(mode),
        .range = range_of(settings),
        .order = (RlChildOrder)choice(settings, "order"),
        .first_hit = flag(settings, "first-hit"),
        .culling = (RlCulling)choice(settings, "culling"),
        .wireframe = flag(settings, "wireframe"),
        .boxes = flag(settings, "boxes"),
        .boxes_by_depth = choice(settings, "box-color") == 1,
        .instance_boxes = flag(settings, "boxes") && flag(settings, "instance-boxes"),
        .lines_only = !flag(settings, "geometry"),
        .instance_axes = flag(settings, "axes"),
    };
    rl_colormap_from_name(colormap, &style.colormap);
    for (unsigned bit = 0; bit < 8; bit++) {
        char name[8];
        g_snprintf(name, sizeof name, "mask-%u", bit);
        style.masked_out |= (uint8_t)(flag(settings, name) ? 0 : 1U << bit);
    }
    uint32_t first, last, deepest = viewed ? MAX(viewed->tree->max_depth, 1) : RL_MAX_TREE_DEPTH;
    rl_viewer_setting_get(settings, "depths", "(uu)", &first, &last);
    style.first_depth = CLAMP(first, 1, deepest);
    style.last_depth = CLAMP(last, style.first_depth, deepest);
    return style;
}

RlCameraControl rl_viewer_settings_control(GActionGroup *settings) {
    return (RlCameraControl)choice(settings, "control");
}

double rl_viewer_settings_speed(GActionGroup *settings) {
    double exponent;
    rl_viewer_setting_get(settings, "speed", "d", &exponent);
    return fabs(exponent) <= FASTEST ? exp2(exponent) : 1;
}

static void on_changed(GActionGroup *settings, const char *name, GVariant *state, void *saved_as) {
    if (strcmp(name, "mode") == 0) /* One counter's range says nothing about another's. */
        rl_viewer_setting_set(settings, "range", "(bdd)", FALSE, 0.0, 100.0);
    GVariantDict all;
    g_variant_dict_init(&all, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(definitions); i++) {
        g_autoptr(GVariant) value = g_action_group_get_action_state(settings, definitions[i].name);
        g_variant_dict_insert_value(&all, definitions[i].name, value);
    }
    rl_state_save(saved_as, g_variant_dict_end(&all));
}

GActionGroup *rl_viewer_settings_new(bool is_blas) {
    const char *saved_as = is_blas ? "blas-viewer" : "tlas-viewer";
    g_autoptr(GVariant) saved = rl_state_load(saved_as, G_VARIANT_TYPE_VARDICT);
    GSimpleActionGroup *settings = g_simple_action_group_new();
    for (size_t i = 0; i < G_N_ELEMENTS(definitions); i++) {
        g_autoptr(GVariant) initial =
            g_variant_parse(NULL, definitions[i].initial, NULL, NULL, NULL);
        const GVariantType *type = g_variant_get_type(initial);
        g_autoptr(GVariant) state =
            saved ? g_variant_lookup_value(saved, definitions[i].name, type) : NULL;
        g_autoptr(GSimpleAction) action = g_simple_action_new_stateful(
            definitions[i].name, g_variant_type_equal(type, G_VARIANT_TYPE_BOOLEAN) ? NULL : type,
            state ? state : initial);
        g_action_map_add_action(G_ACTION_MAP(settings), G_ACTION(action));
    }
    g_signal_connect(settings, "action-state-changed", G_CALLBACK(on_changed), (void *)saved_as);
    return G_ACTION_GROUP(settings);
}

void rl_viewer_settings_reset(GActionGroup *settings) {
    for (size_t i = 0; i < G_N_ELEMENTS(definitions); i++) {
        g_autoptr(GVariant) initial =
            g_variant_parse(NULL, definitions[i].initial, NULL, NULL, NULL);
        g_action_group_change_action_state(settings, definitions[i].name, initial);
    }
}
