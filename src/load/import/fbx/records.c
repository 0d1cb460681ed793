#include "load/import/fbx/records.h"

#include <limits.h>
#include <stb_image.h>
#include <string.h>

enum { OLDEST_VERSION = 7100, FIRST_WIDE_VERSION = 7500, VERSION_OFFSET = 23, HEADER_SIZE = 27 };
enum { MAX_DEPTH = 64, ARRAY_HEAD = 12, MAX_DEFLATE_RATIO = 1032 };

/* The records that are still open, and where the next child of each goes. */
typedef struct {
    GPtrArray *records;
    RlFbxRecord **places[MAX_DEPTH];
    size_t depth;
} Tree;

static RlFbxRecord *add_record(Tree *tree, RlWords name, RlWords values, bool binary) {
    RlFbxRecord *record = g_new(RlFbxRecord, 1);
    *record = (RlFbxRecord){name, values, binary};
    g_ptr_array_add(tree->records, record);
    *tree->places[tree->depth] = record;
    tree->places[tree->depth] = &record->next;
    return record;
}

static bool descend(Tree *tree, RlFbxRecord *record) {
    if (!record || tree->depth + 1 == MAX_DEPTH)
        return false;
    tree->places[++tree->depth] = &record->first_child;
    return true;
}

/* A record is where it ends, the number and size of its values, its name, values and children. */
static bool read_binary(Tree *tree, RlWords file, uint64_t version) {
    size_t word = version >= FIRST_WIDE_VERSION ? 8 : 4, head = 3 * word + 1;
    uint64_t ends[MAX_DEPTH] = {rl_words_length(file)};
    for (uint64_t at = HEADER_SIZE;;) {
        uint64_t room = ends[tree->depth] - at;
        uint64_t end = room >= head ? rl_load_unsigned(file.at + at, word) : 0;
        if (end == 0 && tree->depth == 0)
            return true;
        if (end == 0) {
            at = ends[tree->depth--];
            continue;
        }
        uint64_t size = rl_load_unsigned(file.at + at + 2 * word, word);
        uint64_t values = at + head + rl_load_unsigned(file.at + at + 3 * word, 1);
        if (end > ends[tree->depth] || values > end || size > end - values)
            return false;
        RlWords name = {file.at + at + head, file.at + values};
        if (!descend(tree, add_record(tree, name, (RlWords){name.end, name.end + size}, true)))
            return false;
        ends[tree->depth] = end;
        at = values + size;
    }
}

static bool separates(char letter) {
    return letter == ',' || g_ascii_isspace(letter);
}

/* A brace, a text with its quotation marks, a name with its colon, or a bare value. */
static bool take_token(RlWords *text, RlWords *token) {
    while (text->at < text->end && (separates(*text->at) || *text->at == ';'))
        if (*text->at++ == ';')
            rl_words_take_line(text, token);
    if (text->at == text->end)
        return false;
    token->at = text->at++;
    if (*token->at == '"') {
        const char *close = memchr(text->at, '"', rl_words_length(*text));
        text->at = close ? close + 1 : text->end;
    } else if (*token->at != '{' && *token->at != '}') {
        while (text->at < text->end && text->at[-1] != ':' && !separates(*text->at) &&
               *text->at != '{' && *text->at != '}' && *text->at != ';')
            text->at++;
    }
    token->end = text->at;
    return true;
}

static bool read_text(Tree *tree, RlWords text) {
    RlFbxRecord *record = NULL;
    for (RlWords token; take_token(&text, &token);) {
        if (*token.at == '{') {
            if (!descend(tree, g_steal_pointer(&record)))
                return false;
        } else if (*token.at == '}') {
            if (tree->depth-- == 0)
                return false;
            record = NULL;
        } else if (token.end[-1] == ':') {
            record = add_record(tree, (RlWords){token.at, token.end - 1},
                                (RlWords){token.end, token.end}, false);
        } else if (record) {
            record->values.end = token.end;
        }
    }
    return tree->depth == 0;
}

GPtrArray *rl_fbx_records_read(GBytes *bytes, GError **error) {
    static const char magic[] = "Kaydara FBX Binary";
    RlWords file = rl_words_of(bytes);
    RlFbxRecord *root = g_new0(RlFbxRecord, 1);
    g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(records, root);
    Tree tree = {records, {&root->first_child}};
    bool binary =
        rl_words_length(file) >= HEADER_SIZE && memcmp(file.at, magic, strlen(magic)) == 0;
    uint64_t version = binary ? rl_load_u32(file.at + VERSION_OFFSET) : 0;
    bool whole = binary ? read_binary(&tree, file, version) : read_text(&tree, file);
    if (!binary)
        version = (uint64_t)rl_fbx_id(
            rl_fbx_child(rl_fbx_child(root, "FBXHeaderExtension"), "FBXVersion"), 0);
    if (version > 0 && version < OLDEST_VERSION)
        g_set_error(error, RL_ERROR, RL_ERROR_VERSION,
                    "it is FBX %u.%u, which is too old; export it as FBX 7.1 or later (FBX 2011 "
                    "to 2020), binary or text",
                    (unsigned)version / 1000, (unsigned)version % 1000 / 100);
    else if (!whole || version == 0)
        g_set_error(error, RL_ERROR, RL_ERROR_FORMAT, "cannot read it as FBX: %s",
                    whole ? "it has no FBX header" : "it is cut short or damaged");
    else
        return g_steal_pointer(&records);
    return NULL;
}

const RlFbxRecord *rl_fbx_child(const RlFbxRecord *parent, const char *name) {
    const RlFbxRecord *child = parent ? parent->first_child : NULL;
    while (child && !rl_word_is(child->name, name))
        child = child->next;
    return child;
}

/* Of a binary number, or of each element of an array, whose type is in lower case. */
static size_t number_size(char type) {
    switch (g_ascii_toupper(type)) {
    case 'B':
    case 'C':
        return 1;
    case 'Y':
        return 2;
    case 'I':
    case 'F':
        return 4;
    case 'L':
    case 'D':
        return 8;
    default:
        return 0;
    }
}

static int64_t load_integer(const char *bytes, char type) {
    uint64_t bits = rl_load_unsigned(bytes, number_size(type));
    return number_size(type) == 4 ? (int32_t)bits : (int64_t)bits;
}

static double load_number(const char *bytes, char type) {
    type = g_ascii_toupper(type);
    return type == 'D'   ? rl_double_from_bits(rl_load_u64(bytes))
           : type == 'F' ? rl_load_f32(bytes)
                         : (double)load_integer(bytes, type);
}

/* Gives a binary value with the letter of its type in front. */
static bool take_binary(RlWords *values, RlWords *value) {
    if (values->at == values->end)
        return false;
    char type = *values->at;
    size_t head = g_ascii_islower(type) ? ARRAY_HEAD : number_size(type) ? 0 : 4;
    if (rl_words_length(*values) <= head)
        return false;
    uint64_t size = head ? head + rl_load_u32(values->at + 1 + head - 4) : number_size(type);
    if (rl_words_length(*values) <= size)
        return false;
    *value = (RlWords){values->at, values->at + 1 + size};
    values->at = value->end;
    return true;
}

static bool find_value(const RlFbxRecord *record, size_t position, RlWords *value) {
    if (!record)
        return false;
    RlWords values = record->values;
    for (size_t i = 0; i <= position; i++)
        if (!(record->binary ? take_binary : take_token)(&values, value))
            return false;
    return true;
}

static bool is_number(RlWords binary_value) {
    return g_ascii_isupper(*binary_value.at) && number_size(*binary_value.at) > 0;
}

RlWords rl_fbx_text(const RlFbxRecord *record, size_t position) {
    RlWords value;
    if (find_value(record, position, &value) && *value.at == (record->binary ? 'S' : '"') &&
        rl_words_length(value) >= 2)
        return record->binary ? (RlWords){value.at + 5, value.end}
                              : (RlWords){value.at + 1, value.end - 1};
    static const char none[] = "";
    return (RlWords){none, none};
}

int64_t rl_fbx_id(const RlFbxRecord *record, size_t position) {
    RlWords value;
    if (!find_value(record, position, &value))
        return 0;
    if (record->binary)
        return is_number(value) ? load_integer(value.at + 1, *value.at) : 0;
    g_autofree char *digits = g_strndup(value.at, rl_words_length(value));
    return (int64_t)g_ascii_strtoull(digits, NULL, 10);
}

double rl_fbx_number(const RlFbxRecord *record, size_t position, double absent) {
    RlWords value;
    double number;
    if (!find_value(record, position, &value))
        return absent;
    if (record->binary)
        return is_number(value) ? load_number(value.at + 1, *value.at) : absent;
    return rl_word_to_number(value, &number) ? number : absent;
}

/* After its type come its length, whether it is deflated, and the size of its data. */
static void read_binary_array(RlWords value, GArray *numbers) {
    size_t stride = number_size(*value.at), stored = rl_words_length(value) - 1 - ARRAY_HEAD;
    uint64_t size = (uint64_t)rl_load_u32(value.at + 1) * stride;
    const char *data = value.at + 1 + ARRAY_HEAD;
    g_autofree char *inflated = NULL;
    if (size == 0 || MAX(size, stored) > INT_MAX || size > stored * MAX_DEFLATE_RATIO)
        return;
    if (rl_load_u32(value.at + 5) != 0) {
        inflated = g_malloc(size);
        stored = (size_t)stbi_zlib_decode_buffer(inflated, (int)size, data, (int)stored);
        data = inflated;
    }
    for (size_t at = 0; stored == size && at < size; at += stride) {
        double number = load_number(data + at, *value.at);
        g_array_append_val(numbers, number);
    }
}

GArray *rl_fbx_array(const RlFbxRecord *parent, const char *name) {
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(double));
    const RlFbxRecord *record = rl_fbx_child(parent, name), *list = rl_fbx_child(record, "a");
    RlWords value, values = list && !list->binary ? list->values : (RlWords){0};
    if (find_value(record, 0, &value) && record->binary && g_ascii_islower(*value.at))
        read_binary_array(value, numbers);
    for (double number; take_token(&values, &value); g_array_append_val(numbers, number))
        if (!rl_word_to_number(value, &number))
            return g_array_set_size(numbers, 0);
    return numbers;
}
