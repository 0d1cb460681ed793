/* The metadata chunk: system information, experiments and warnings, as JSON. */
#include "formats/rlcap/parts.h"

#include "base/lock.h"

#include <cJSON.h>

/* At least the number of values, each of which costs cJSON far more memory than its text. */
static size_t count_values(const char *text, size_t size) {
    size_t count = 1;
    bool in_string = false;
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '"')
            in_string = !in_string;
        else if (in_string)
            i += text[i] == '\\';
        else
            count += text[i] == ',' || text[i] == '[' || text[i] == '{';
    }
    return count;
}

static cJSON *parse(const char *text, size_t size) {
    /* cJSON notes the place of an error in a global, even when there is none. */
    static pthread_mutex_t parsing = PTHREAD_MUTEX_INITIALIZER;
    RL_LOCKED(&parsing);
    return cJSON_ParseWithLength(text, size);
}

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
    size_t size = 0;
    const char *text = g_bytes_get_data(bytes, &size);
    if (count_values(text, size) > RL_MAX_JSON_VALUES)
        return rl_fail(error, RL_ERROR_LIMIT, "its JSON is past the limit of %u values",
                       RL_MAX_JSON_VALUES);
    cJSON *root = parse(text, size);
    bool ok = cJSON_IsObject(root) || rl_fail(error, RL_ERROR_FORMAT, "it is not a JSON object");
    if (ok)
        read_root(root, capture);
    cJSON_Delete(root);
    return ok;
}
