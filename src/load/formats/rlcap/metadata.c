/* The metadata chunk: system information, experiments and warnings, as JSON. */
#include "load/formats/rlcap/parts.h"

#include "load/formats/json.h"

/* Text points into `object`. A value of the wrong type counts as absent. */
static void read_fields(const cJSON *object, const RlMetadataField *fields, void *record) {
    for (const RlMetadataField *field = fields; field->key; field++) {
        const cJSON *value = cJSON_GetObjectItemCaseSensitive(object, field->key);
        const char *text = cJSON_GetStringValue(value);
        void *member = (char *)record + field->offset;
        if (field->type == RL_FIELD_TEXT)
            *(const char **)member = text;
        else if (field->type == RL_FIELD_BOOL)
            *(bool *)member = cJSON_IsTrue(value);
        else if (text)
            g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, member, NULL);
    }
}

static const cJSON *first_of(const cJSON *root, const char *key) {
    const cJSON *list = cJSON_GetObjectItemCaseSensitive(root, key);
    return cJSON_IsArray(list) ? list->child : NULL;
}

static void read_root(const cJSON *root, RlCapture *capture) {
    RlSystemInfo system = {0};
    read_fields(cJSON_GetObjectItemCaseSensitive(root, "system"), rl_system_fields, &system);
    rl_capture_set_system(capture, &system);

    const cJSON *item = first_of(root, "experiments");
    for (uint32_t count = 0; item && count < RL_MAX_NOTES; item = item->next, count++) {
        RlExperiment experiment = {0};
        read_fields(item, rl_experiment_fields, &experiment);
        rl_capture_add_experiment(capture, &experiment);
    }
    item = first_of(root, "warnings");
    for (uint32_t count = 0; item && count < RL_MAX_NOTES; item = item->next, count++)
        if (cJSON_IsString(item))
            rl_capture_warn(capture, "%s", item->valuestring);
    if (cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(root, "damaged")))
        capture->damaged = true;
}

bool rl_rlcap_parse_metadata(GBytes *bytes, RlCapture *capture, GError **error) {
    g_autoptr(cJSON) root = rl_json_parse_object(bytes, error);
    if (root)
        read_root(root, capture);
    return root != NULL;
}
