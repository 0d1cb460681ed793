#include "gui/settings.h"

#include "base/error.h"
#include "base/locate.h"

#define G_SETTINGS_ENABLE_BACKEND
#include <gio/gsettingsbackend.h>

#define WRITE_DELAY_SECONDS 2

static GSettings *settings;
static guint pending_write;

/* The schema that came with this program, not one that another version installed. */
static GSettingsSchema *find_schema(void) {
    g_autofree char *folder = rl_locate("data", "share/raylens");
    g_autoptr(GSettingsSchemaSource) own =
        folder ? g_settings_schema_source_new_from_directory(folder, NULL, FALSE, NULL) : NULL;
    GSettingsSchemaSource *source = own ? own : g_settings_schema_source_get_default();
    return source ? g_settings_schema_source_lookup(source, RL_APP_ID, TRUE) : NULL;
}

/* A file, since dconf keeps nothing without a session bus, as over SSH or in a container. */
static GSettingsBackend *open_backend(void) {
    if (g_getenv("GSETTINGS_BACKEND"))
        return g_settings_backend_get_default();
    g_autofree char *folder = g_build_filename(g_get_user_config_dir(), "raylens", NULL);
    if (g_mkdir_with_parents(folder, 0700) != 0)
        return g_memory_settings_backend_new();
    g_autofree char *path = g_build_filename(folder, "settings.ini", NULL);
    return g_keyfile_settings_backend_new(path, RL_RESOURCE_PREFIX "/", "Raylens");
}

static void write_now(void *unused) {
    pending_write = 0;
    g_settings_apply(settings);
}

static void schedule_write(void) {
    if (!pending_write && g_settings_get_has_unapplied(settings))
        pending_write = g_timeout_add_once(WRITE_DELAY_SECONDS * 1000, write_now, NULL);
}

bool rl_settings_open(GError **error) {
    if (settings)
        return true;
    g_autoptr(GSettingsSchema) schema = find_schema();
    if (!schema)
        return rl_fail(error, RL_ERROR_IO, "the settings schema " RL_APP_ID " is not installed");
    g_autoptr(GSettingsBackend) backend = open_backend();
    settings = g_settings_new_full(schema, backend, NULL);
    g_settings_delay(settings);
    g_signal_connect(settings, "notify::has-unapplied", G_CALLBACK(schedule_write), NULL);
    return true;
}

void rl_settings_close(void) {
    g_clear_handle_id(&pending_write, g_source_remove);
    g_settings_apply(settings);
    g_settings_sync();
    g_clear_object(&settings);
}

GSettings *rl_settings(void) {
    return settings;
}

GVariant *rl_state_load(const char *name, const GVariantType *type) {
    g_autoptr(GVariant) state = g_settings_get_value(settings, "pane-state");
    return g_variant_lookup_value(state, name, type);
}

void rl_state_save(const char *name, GVariant *value) {
    g_autoptr(GVariant) state = g_settings_get_value(settings, "pane-state");
    g_autoptr(GVariantDict) changed = g_variant_dict_new(state);
    if (value)
        g_variant_dict_insert_value(changed, name, value);
    else
        g_variant_dict_remove(changed, name);
    g_settings_set_value(settings, "pane-state", g_variant_dict_end(changed));
}
