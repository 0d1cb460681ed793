#include "load/formats/json.h"

#include "base/lock.h"
#include "capture/writer/limits.h"

#include <errno.h>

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

cJSON *rl_json_parse_object(GBytes *bytes, GError **error) {
    size_t size = 0;
    const char *text = g_bytes_get_data(bytes, &size);
    if (count_values(text, size) > RL_MAX_JSON_VALUES) {
        g_set_error(error, RL_ERROR, RL_ERROR_LIMIT, "its JSON is past the limit of %u values",
                    RL_MAX_JSON_VALUES);
        return NULL;
    }
    /* cJSON notes the place of an error in a global, even when there is none. */
    static pthread_mutex_t parsing = PTHREAD_MUTEX_INITIALIZER;
    RL_LOCKED(&parsing);
    errno = 0;
    g_autoptr(cJSON) root = cJSON_ParseWithLength(text, size);
    if (cJSON_IsObject(root))
        return g_steal_pointer(&root);
    if (!root && errno == ENOMEM)
        g_set_error(error, RL_ERROR, RL_ERROR_MEMORY, "not enough memory for its JSON");
    else
        g_set_error(error, RL_ERROR, RL_ERROR_FORMAT, "it is not a JSON object");
    return NULL;
}

const cJSON *rl_json_at(const cJSON *object, const char *path) {
    if (!cJSON_IsObject(object))
        return NULL;
    g_auto(GStrv) keys = g_strsplit(path, ".", -1);
    for (char **key = keys; *key; key++)
        object = cJSON_GetObjectItemCaseSensitive(object, *key);
    return object;
}

const char *rl_json_text_at(const cJSON *object, const char *path) {
    const char *text = cJSON_GetStringValue(rl_json_at(object, path));
    return text && *text ? text : NULL;
}

uint64_t rl_json_count_at(const cJSON *object, const char *path) {
    const cJSON *value = rl_json_at(object, path);
    if (cJSON_IsString(value))
        return g_ascii_strtoull(value->valuestring, NULL, 10);
    double number = cJSON_GetNumberValue(value);
    return number >= 0 && number < 0x1p64 ? (uint64_t)number : 0;
}
