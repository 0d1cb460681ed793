#include "cli/ray-csv.h"

#include "base/text.h"

#include <csv.h>
#include <math.h>
#include <string.h>

enum { OX, OY, OZ, DX, DY, DZ, T_MIN, T_MAX, MASK, FLAGS, COLUMN_COUNT, REQUIRED = T_MIN };
enum { MAX_TITLE_LINES = 1000, MAX_ROW_BYTES = 1 << 20 };

static const char *const column_names[COLUMN_COUNT] = {"ox", "oy",   "oz",   "dx",   "dy",
                                                       "dz", "tmin", "tmax", "mask", "flags"};

typedef struct {
    const char *at;
    size_t line, row_line; /* Where `at` is, and where the last row began. */
    struct csv_parser *csv;
    bool row_ended;
    GString *text;  /* The last row's fields, each ending in a zero byte. */
    GArray *starts; /* Where each begins. */
    size_t header_fields;
    int positions[COLUMN_COUNT];
    char decimal_mark; /* The first one that was seen. */
} Parser;

typedef struct csv_parser CsvParser;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CsvParser, csv_free)

static void on_field(void *text, size_t length, void *data) {
    Parser *parser = data;
    if (!text && csv_get_delim(parser->csv) == ' ')
        return; /* A run of spaces is one separator. */
    g_array_append_val(parser->starts, parser->text->len);
    g_string_append_len(parser->text, text, (gssize)length);
    g_string_append_c(parser->text, '\0');
}

static void on_row(int ending, void *data) {
    ((Parser *)data)->row_ended = true;
}

/* Moves past a line, and gives its length without the ending. */
static size_t take_line(Parser *parser) {
    size_t length = strcspn(parser->at, "\n");
    parser->at += length + (parser->at[length] == '\n');
    parser->line++;
    return length;
}

/* In a title, a quotation mark that is not closed ends with its line. */
static bool read_row(Parser *parser, bool maybe_title, GError **error) {
    const char *start = parser->at;
    g_string_truncate(parser->text, 0);
    g_array_set_size(parser->starts, 0);
    parser->row_line = parser->line;
    parser->row_ended = false;
    /* A stray mark, as in 5" wide, is let pass, but must not swallow the rows below. */
    for (unsigned char strict = 0; !parser->row_ended; strict = CSV_STRICT) {
        const char *line = parser->at;
        size_t length = take_line(parser);
        if (line + length - start > MAX_ROW_BYTES)
            return rl_fail(error, RL_ERROR_LIMIT, "line %zu %s the limit of %s", parser->row_line,
                           strict ? "has a quotation mark that is not closed within"
                                  : "is longer than",
                           rl_text_bytes(MAX_ROW_BYTES).text);
        csv_set_opts(parser->csv, CSV_REPALL_NL | CSV_EMPTY_IS_NULL | strict);
        if (!*line || csv_parse(parser->csv, line, length, on_field, on_row, parser) != length ||
            csv_parse(parser->csv, "\n", 1, on_field, on_row, parser) != 1)
            return rl_fail(error, RL_ERROR_FORMAT,
                           "line %zu has a quotation mark that is not closed", parser->row_line);
        if (maybe_title)
            csv_fini(parser->csv, on_field, on_row, parser);
    }
    return true;
}

/* Without the spaces around it, no-break ones included; empty past the end of the row. */
static char *field(const Parser *parser, size_t index) {
    if (index >= parser->starts->len)
        return parser->text->str + parser->text->len;
    char *text = parser->text->str + g_array_index(parser->starts, gsize, index);
    for (char *space = text; (space = strstr(space, "\xC2\xA0"));)
        space[0] = space[1] = ' ';
    return g_strstrip(text);
}

static size_t filled_fields(const Parser *parser) {
    size_t count = parser->starts->len;
    while (count > 0 && !*field(parser, count - 1))
        count--;
    return count;
}

/* "T Min", "t_min" and NumPy's "# tmin" are all "tmin". */
static int column_of(const char *heading) {
    char name[8];
    size_t length = 0;
    for (; *heading && length + 1 < sizeof name; heading++)
        if (!strchr(" _-#'", *heading))
            name[length++] = g_ascii_tolower(*heading);
    name[length] = '\0';
    for (int column = 0; column < COLUMN_COUNT; column++)
        if (strcmp(name, column_names[column]) == 0)
            return column;
    return -1;
}

/* Returns how many of the required columns the last row names. */
static int match_header(Parser *parser, int *repeated) {
    int required = 0;
    *repeated = -1;
    memset(parser->positions, -1, sizeof parser->positions);
    bool lone_hash = strcmp(field(parser, 0), "#") == 0 && csv_get_delim(parser->csv) == ' ';
    parser->header_fields = parser->starts->len - lone_hash;
    for (guint i = lone_hash; i < parser->starts->len; i++) {
        int column = column_of(field(parser, i));
        if (column >= 0 && parser->positions[column] >= 0) {
            *repeated = column;
        } else if (column >= 0) {
            parser->positions[column] = (int)(i - lone_hash);
            required += column < REQUIRED;
        }
    }
    return required;
}

static bool fail_without_header(const Parser *nearest, int found, GError **error) {
    for (int column = 0; found > 1 && column < REQUIRED; column++)
        if (nearest->positions[column] < 0)
            return rl_fail(error, RL_ERROR_FORMAT, "line %zu: the header has no column \"%s\"",
                           nearest->row_line, column_names[column]);
    return rl_fail(error, RL_ERROR_FORMAT, "no header line with the columns ox,oy,oz,dx,dy,dz");
}

/* The header is the first line that names the required columns, with whichever separator. */
static bool find_header(Parser *parser, GError **error) {
    Parser nearest = *parser;
    int most = 0;
    while (*parser->at && parser->line <= MAX_TITLE_LINES) {
        const char *line = parser->at;
        size_t number = parser->line;
        for (const char *separator = ",;\t| "; *separator; separator++) {
            parser->at = line;
            parser->line = number;
            csv_set_delim(parser->csv, (unsigned char)*separator);
            if (!read_row(parser, true, error))
                return false;
            int repeated, found = match_header(parser, &repeated);
            if (found == REQUIRED)
                return repeated < 0 ||
                       rl_fail(error, RL_ERROR_FORMAT, "line %zu: the header has \"%s\" twice",
                               number, column_names[repeated]);
            if (found > most) {
                most = found;
                nearest = *parser;
            }
        }
    }
    return fail_without_header(&nearest, most, error);
}

static bool fail_value(const Parser *parser, int column, const char *value, const char *problem,
                       GError **error) {
    g_autofree char *shortened = g_strndup(value, 40);
    g_autofree char *shown = rl_text_printable(shortened);
    return rl_fail(error, RL_ERROR_FORMAT, "line %zu, column %s: \"%s\" %s", parser->row_line,
                   column_names[column], shown, problem);
}

static bool parse_number(Parser *parser, int column, const char *value, double *out,
                         GError **error) {
    char digits[128];
    bool typeset_minus = g_str_has_prefix(value, "\xE2\x88\x92");
    const char *rest = value + (typeset_minus ? 3 : *value == '-');
    bool negative = rest != value;
    if (g_strlcpy(digits, strcmp(rest, "\xE2\x88\x9E") == 0 ? "inf" : rest, sizeof digits) >=
        sizeof digits)
        return fail_value(parser, column, value, "is too long for a number", error);

    /* With both marks in one file, either could be a thousands separator. */
    char *mark = strpbrk(digits, ".,");
    if (mark && !parser->decimal_mark)
        parser->decimal_mark = *mark;
    if (mark && (*mark != parser->decimal_mark || strpbrk(mark + 1, ".,")))
        return fail_value(parser, column, value,
                          "is ambiguous: use one decimal mark, and no thousands separators", error);
    if (mark)
        *mark = '.';
    char *end;
    *out = g_ascii_strtod(digits, &end) * (negative ? -1 : 1);
    return (end != digits && !*end && digits[0] != '-') ||
           fail_value(parser, column, value, "is not a number", error);
}

static bool parse_ray(Parser *parser, RlRay *ray, GError **error) {
    if (filled_fields(parser) > parser->header_fields)
        return rl_fail(error, RL_ERROR_FORMAT,
                       "line %zu has %zu values but the header has %zu; with decimal commas, "
                       "separate the values with semicolons",
                       parser->row_line, filled_fields(parser), parser->header_fields);
    double values[COLUMN_COUNT] = {[T_MAX] = INFINITY, [MASK] = 0xFF};
    for (int column = 0; column < COLUMN_COUNT; column++) {
        int position = parser->positions[column];
        const char *value = position < 0 ? "" : field(parser, (size_t)position);
        if (!*value && column < REQUIRED)
            return rl_fail(error, RL_ERROR_FORMAT, "line %zu has no value for %s", parser->row_line,
                           column_names[column]);
        double *number = &values[column];
        if (*value && !parse_number(parser, column, value, number, error))
            return false;
        if (column >= MASK && !(*number >= 0 && *number <= UINT32_MAX && *number == floor(*number)))
            return fail_value(parser, column, value, "is not a whole number of 32 bits", error);
    }
    *ray = (RlRay){.origin = {(float)values[OX], (float)values[OY], (float)values[OZ]},
                   .direction = {(float)values[DX], (float)values[DY], (float)values[DZ]},
                   .t_min = (float)values[T_MIN],
                   .t_max = (float)values[T_MAX],
                   .mask = (uint32_t)values[MASK] & 0xFF, /* As in the APIs. */
                   .flags = (uint32_t)values[FLAGS]};
    return true;
}

/* "Total", "Sum:", or "Shadow rays total" as a spreadsheet labels a subtotal. */
static bool is_labelled_as_totals(const Parser *parser) {
    static const char *const labels[] = {"total", "totals",  "subtotal", "sum",
                                         "sums",  "average", "mean",     NULL};
    for (guint i = 0; i < parser->starts->len; i++) {
        const char *text = field(parser, i);
        if (!g_ascii_isalpha(*text))
            continue;
        g_autofree char *label = g_strchomp(g_strdelimit(g_ascii_strdown(text, -1), ":", ' '));
        if (g_strv_contains(labels, label) || g_str_has_suffix(label, " total"))
            return true;
    }
    return false;
}

/* Whether the last ray is the sum of the others, whatever its label. Rays from the origin along
 * x, along y and between them are not, so both vectors must be more than zero. */
static bool ends_in_sums(const RlRay *rays, size_t count) {
    bool sized[2] = {false, false};
    for (int column = 0; count > 2 && column < REQUIRED; column++) {
        double sum = 0, value = 0;
        for (size_t i = 0; i < count; i++) {
            sum += value;
            value = (column < DX ? rays[i].origin : rays[i].direction)[column % 3];
        }
        double rounding = 0.005 + 1e-5 * fabs(value);
        if (!(fabs(sum - value) <= rounding))
            return false;
        sized[column / 3] |= fabs(value) > 10 * rounding;
    }
    return sized[0] && sized[1];
}

RlRay *rl_ray_csv_parse(const char *text, size_t *count, size_t *totals_line, GError **error) {
    g_autoptr(GString) fields = g_string_new(NULL);
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(gsize));
    g_auto(CsvParser) csv;
    csv_init(&csv, 0);
    Parser parser = {.at = text, .line = 1, .csv = &csv, .text = fields, .starts = starts};
    if (!find_header(&parser, error))
        return NULL;
    /* A ray takes at least two characters for each required column. */
    size_t lines = 1, length = strlen(parser.at);
    for (size_t i = 0; i < length; i++)
        lines += parser.at[i] == '\n';
    size_t capacity = MIN(lines, length / (2 * REQUIRED - 1) + 1);
    g_autofree RlRay *rays = rl_try_new(RlRay, capacity, "rays", error);
    size_t totals = 0, last_ray_line = 0;
    for (*count = 0; rays && *parser.at;) {
        if (parser.at[0] == '#' && parser.at[1] == ' ') {
            take_line(&parser);
            continue;
        }
        if (!read_row(&parser, false, error))
            return NULL;
        if (is_labelled_as_totals(&parser)) {
            totals = totals ? totals : parser.row_line;
        } else if (filled_fields(&parser) > 0) {
            last_ray_line = parser.row_line;
            if (!parse_ray(&parser, &rays[(*count)++], error))
                return NULL;
        }
    }
    if (rays && !totals && ends_in_sums(rays, *count)) {
        totals = last_ray_line;
        --*count;
    }
    if (totals_line)
        *totals_line = totals;
    return g_steal_pointer(&rays);
}
