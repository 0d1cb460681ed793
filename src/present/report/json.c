#include "present/report/json.h"

#include "base/text.h"

#include <inttypes.h>

/* Control characters, those above 0x7F too, and the ones that turn the direction of text. */
static bool acts_on_terminal(gunichar c) {
    return g_unichar_iscntrl(c) || (c <= 0xFFFF && g_unichar_type(c) == G_UNICODE_FORMAT);
}

static void write_string(FILE *stream, const char *text) {
    g_autofree char *repaired =
        g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    putc('"', stream);
    for (const char *at = repaired ? repaired : text; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (c == '"' || c == '\\')
            fprintf(stream, "\\%c", *at);
        else if (acts_on_terminal(c))
            fprintf(stream, "\\u%04x", c);
        else
            fwrite(at, 1, (size_t)(g_utf8_next_char(at) - at), stream);
    }
    putc('"', stream);
}

static void break_line(const RlJson *json) {
    fprintf(json->stream, "\n%*s", (int)json->depth * 2, "");
}

static void begin_value(RlJson *json, const char *key) {
    if (json->has_items)
        fputs(json->one_line_from ? ", " : ",", json->stream);
    if (json->depth && !json->one_line_from)
        break_line(json);
    if (key) {
        write_string(json->stream, key);
        fputs(": ", json->stream);
    }
    json->has_items = true;
}

static void open_container(RlJson *json, const char *key, char bracket, bool one_line) {
    begin_value(json, key);
    putc(bracket, json->stream);
    json->depth++;
    json->has_items = false;
    if (one_line && !json->one_line_from)
        json->one_line_from = json->depth;
}

static void close_container(RlJson *json, char bracket) {
    json->depth--;
    if (json->has_items && !json->one_line_from)
        break_line(json);
    if (json->one_line_from > json->depth)
        json->one_line_from = 0;
    putc(bracket, json->stream);
    json->has_items = true;
    if (json->depth == 0)
        putc('\n', json->stream);
}

void rl_json_begin_object(RlJson *json, const char *key) {
    open_container(json, key, '{', false);
}

void rl_json_begin_line_object(RlJson *json, const char *key) {
    open_container(json, key, '{', true);
}

void rl_json_end_object(RlJson *json) {
    close_container(json, '}');
}

void rl_json_begin_array(RlJson *json, const char *key) {
    open_container(json, key, '[', false);
}

void rl_json_begin_line_array(RlJson *json, const char *key) {
    open_container(json, key, '[', true);
}

void rl_json_end_array(RlJson *json) {
    close_container(json, ']');
}

static void write_literal(RlJson *json, const char *key, const char *literal) {
    begin_value(json, key);
    fputs(literal, json->stream);
}

void rl_json_null(RlJson *json, const char *key) {
    write_literal(json, key, "null");
}

void rl_json_bool(RlJson *json, const char *key, bool value) {
    write_literal(json, key, value ? "true" : "false");
}

void rl_json_integer(RlJson *json, const char *key, uint64_t value) {
    begin_value(json, key);
    fprintf(json->stream, "%" PRIu64, value);
}

void rl_json_address(RlJson *json, const char *key, uint64_t address) {
    rl_json_string(json, key, rl_text_address(address).text);
}

void rl_json_floats(RlJson *json, const char *key, const float *values, size_t count) {
    rl_json_begin_line_array(json, key);
    for (size_t i = 0; i < count; i++)
        rl_json_float(json, NULL, values[i]);
    rl_json_end_array(json);
}

void rl_json_strings(RlJson *json, const char *key, const GPtrArray *texts, guint count) {
    rl_json_begin_array(json, key);
    for (guint i = 0; i < count; i++)
        rl_json_string(json, NULL, texts->pdata[i]);
    rl_json_end_array(json);
}

void rl_json_string(RlJson *json, const char *key, const char *text) {
    write_literal(json, key, text ? "" : "null");
    if (text)
        write_string(json->stream, text);
}

void rl_json_index(RlJson *json, const char *key, uint32_t index) {
    rl_json_figure(json, key, (RlFigure){index, index == RL_NONE ? RL_UNKNOWN : RL_MEASURED});
}

void rl_json_figure(RlJson *json, const char *key, RlFigure figure) {
    if (figure.source == RL_UNKNOWN)
        rl_json_null(json, key);
    else
        rl_json_integer(json, key, figure.value);
}

void rl_json_source(RlJson *json, const char *key, RlProvenance source) {
    rl_json_string(json, key, source == RL_UNKNOWN ? NULL : rl_provenance_name(source));
}

void rl_json_real(RlJson *json, const char *key, double value) {
    write_literal(json, key, isfinite(value) ? rl_text_double(value).text : "null");
}

void rl_json_float(RlJson *json, const char *key, float value) {
    write_literal(json, key, isfinite(value) ? rl_text_float(value).text : "null");
}
