#include "capture/writer/utf8.h"

#include "capture/writer/buffer.h"

/* The length of the character at `text`, or 0 if it is not valid. */
static size_t character_length(const char *text) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t lead = (uint8_t)text[0];
    if (lead < 0x80)
        return 1;
    if (lead < 0xC0 || lead > 0xF7)
        return 0;
    size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    uint32_t code = lead & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if (((uint8_t)text[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | ((uint8_t)text[i] & 0x3FU);
    }
    bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= smallest[length] && code <= 0x10FFFF && !is_surrogate ? length : 0;
}

void rl_utf8_make_printable(char *text) {
    while (*text) {
        size_t length = character_length(text);
        uint8_t lead = (uint8_t)text[0];
        if (length == 0 || lead < 0x20 || lead == 0x7F || (lead == 0xC2 && (uint8_t)text[1] < 0xA0))
            *text++ = '?';
        else
            text += length;
    }
}

char *rl_utf8_repair(const char *text) {
    RlBuffer copy = {0};
    while (*text) {
        size_t length = character_length(text);
        rl_buffer_append(&copy, length ? text : "\xEF\xBF\xBD", length ? length : 3);
        text += length ? length : 1;
    }
    rl_buffer_append(&copy, "", 1);
    if (copy.failed)
        rl_buffer_clear(&copy);
    return (char *)copy.items;
}
