#include "load/import/ply/file.h"

struct RlPlyType {
    const char *name, *sized_name;
    unsigned size;
    enum { SIGNED, UNSIGNED, REAL } kind;
};

static const RlPlyType *take_type(RlWords *line, RlWords *word) {
    static const RlPlyType types[] = {
        {"char", "int8", 1, SIGNED},   {"uchar", "uint8", 1, UNSIGNED},
        {"short", "int16", 2, SIGNED}, {"ushort", "uint16", 2, UNSIGNED},
        {"int", "int32", 4, SIGNED},   {"uint", "uint32", 4, UNSIGNED},
        {"float", "float32", 4, REAL}, {"double", "float64", 8, REAL},
    };
    rl_words_take(line, word);
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (rl_word_is(*word, types[i].name) || rl_word_is(*word, types[i].sized_name))
            return &types[i];
    return NULL;
}

static bool cut_short(GError **error) {
    return rl_fail(error, RL_ERROR_FORMAT, "it is cut short: its header counts more than it holds");
}

static bool read_format(RlPlyFile *file, RlWords line, GError **error) {
    RlWords word;
    rl_words_take(&line, &word);
    file->big_endian = rl_word_is(word, "binary_big_endian");
    file->binary = file->big_endian || rl_word_is(word, "binary_little_endian");
    return file->binary || rl_word_is(word, "ascii") ||
           rl_word_fail(file->bytes, word, "a format", error);
}

static bool read_element(RlPlyFile *file, RlWords line, GError **error) {
    RlPlyElement element = {.first = file->properties->len, .end = file->properties->len};
    RlWords word;
    double count;
    rl_words_take(&line, &element.name);
    if (!rl_words_take(&line, &word) || !rl_word_to_number(word, &count) ||
        !(count >= 0 && count < UINT32_MAX))
        return rl_word_fail(file->bytes, word, "a count", error);
    element.count = (uint32_t)count;
    g_array_append_val(file->elements, element);
    return true;
}

static bool read_property(RlPlyFile *file, RlWords line, GError **error) {
    RlPlyProperty property = {0};
    RlWords word;
    property.type = take_type(&line, &word);
    if (rl_word_is(word, "list") && (property.length_type = take_type(&line, &word)))
        property.type = take_type(&line, &word);
    if (!property.type || file->elements->len == 0)
        return rl_word_fail(file->bytes, word, property.type ? "an element" : "a type", error);
    rl_words_take(&line, &property.name);
    g_array_append_val(file->properties, property);
    g_array_index(file->elements, RlPlyElement, file->elements->len - 1).end++;
    return true;
}

static bool check_counts(RlPlyFile *file, GError **error) {
    uint64_t least = 0;
    for (guint i = 0; i < file->elements->len; i++) {
        RlPlyElement *element = &g_array_index(file->elements, RlPlyElement, i);
        if (element->first == element->end)
            element->count = 0;
        least += element->count;
    }
    return least <= rl_words_length(file->rest) || cut_short(error);
}

/* Exporters leave remarks in the header that are not marked as comments, and those are skipped.
 * But a word with a stray byte in it may be a keyword, and skipping that would misread the rest. */
static bool has_stray_byte(RlWords word) {
    for (const char *at = word.at; at < word.end; at++)
        if (!g_ascii_isgraph(*at))
            return true;
    return false;
}

bool rl_ply_file_open(RlPlyFile *file, GBytes *bytes, GError **error) {
    *file = (RlPlyFile){.bytes = bytes,
                        .rest = rl_words_of(bytes),
                        .elements = g_array_new(FALSE, FALSE, sizeof(RlPlyElement)),
                        .properties = g_array_new(FALSE, FALSE, sizeof(RlPlyProperty)),
                        .textures = g_array_new(FALSE, FALSE, sizeof(RlWords))};
    RlWords line, word;
    if (!rl_words_take(&file->rest, &word) || !rl_word_is(word, "ply"))
        return rl_fail(error, RL_ERROR_FORMAT, "it is not PLY: it does not start with \"ply\"");
    while (rl_words_take_line(&file->rest, &line)) {
        rl_words_take(&line, &word);
        if (has_stray_byte(word))
            return rl_word_fail(file->bytes, word, "a keyword", error);
        if (rl_word_is(word, "end_header"))
            return check_counts(file, error);
        if ((rl_word_is(word, "format") && !read_format(file, line, error)) ||
            (rl_word_is(word, "element") && !read_element(file, line, error)) ||
            (rl_word_is(word, "property") && !read_property(file, line, error)))
            return false;
        if (rl_word_is(word, "comment") && rl_words_take(&line, &word) &&
            rl_word_is(word, "TextureFile"))
            g_array_append_val(file->textures, line);
    }
    return rl_fail(error, RL_ERROR_FORMAT, "it is cut short: it has no \"end_header\"");
}

void rl_ply_file_clear(RlPlyFile *file) {
    g_clear_pointer(&file->elements, g_array_unref);
    g_clear_pointer(&file->properties, g_array_unref);
    g_clear_pointer(&file->textures, g_array_unref);
}

static double decode(const RlPlyType *type, uint64_t bits) {
    if (type->kind == UNSIGNED)
        return (double)bits;
    if (type->kind == SIGNED)
        return type->size == 1 ? (int8_t)bits : type->size == 2 ? (int16_t)bits : (int32_t)bits;
    return type->size == 4 ? rl_float_from_bits((uint32_t)bits) : rl_double_from_bits(bits);
}

bool rl_ply_file_read(RlPlyFile *file, const RlPlyType *type, double *value, GError **error) {
    RlWords word;
    if (!file->binary)
        return (rl_words_take(&file->rest, &word) && rl_word_to_number(word, value)) ||
               rl_word_fail(file->bytes, word, "a number", error);
    if (rl_words_length(file->rest) < type->size)
        return cut_short(error);
    uint64_t bits = 0;
    for (unsigned i = 0; i < type->size; i++)
        bits = bits << 8 | (guchar)file->rest.at[file->big_endian ? i : type->size - 1 - i];
    file->rest.at += type->size;
    *value = decode(type, bits);
    return true;
}

bool rl_ply_file_read_length(RlPlyFile *file, const RlPlyProperty *property, size_t *length,
                             GError **error) {
    double value = 1;
    if (property->length_type && !rl_ply_file_read(file, property->length_type, &value, error))
        return false;
    if (!(value >= 0 && value <= (double)rl_words_length(file->rest)))
        return cut_short(error);
    *length = (size_t)value;
    return true;
}
