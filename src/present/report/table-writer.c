#include "present/report/table-writer.h"

#include "base/output-file.h"
#include "base/text.h"
#include "present/report/json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Columns of text are as wide as the first rows need, so a long table is read only once. */
enum { ROWS_MEASURED = 2000, ROWS_PER_CHECK = 4096 };

typedef struct {
    const RlTable *table;
    const RlColumn *columns;
    unsigned column_count;
    RlTableFormat format;
    FILE *stream;
    RlJson json;
    long *widths;
    bool has_figures[RL_FIGURE_KIND_COUNT]; /* Each kind adds a column for its source. */
} Writer;

static void write_json_cell(RlJson *json, const RlColumn *column, const RlCell *cell) {
    if (!cell->known)
        rl_json_null(json, column->name);
    else if (column->type == RL_CELL_TEXT)
        rl_json_string(json, column->name, cell->text);
    else if (column->type == RL_CELL_ADDRESS)
        rl_json_address(json, column->name, cell->integer);
    else if (column->type == RL_CELL_BOOL)
        rl_json_bool(json, column->name, cell->integer);
    else if (column->type == RL_CELL_FLOATS)
        rl_json_floats(json, column->name, cell->floats, cell->float_count);
    else if (column->type >= RL_CELL_FLOAT)
        rl_json_float(json, column->name, (float)cell->real);
    else
        rl_json_integer(json, column->name, cell->integer);
}

/* A leading apostrophe keeps a spreadsheet from running a name as a formula. */
static void write_separated_text(FILE *stream, const char *text) {
    g_autofree char *printable = rl_text_printable(text);
    bool quoted = strpbrk(printable, ",;\"") != NULL;
    if (quoted)
        putc('"', stream);
    char first = printable[strspn(printable, " ")];
    if (first && strchr("=+-@", first))
        putc('\'', stream);
    for (const char *at = printable; *at; at++) {
        if (*at == '"')
            putc('"', stream);
        putc(*at, stream);
    }
    if (quoted)
        putc('"', stream);
}

static void write_separated_cell(FILE *stream, RlCellType type, const RlCell *cell) {
    if (!cell->known)
        return;
    if (type == RL_CELL_TEXT)
        write_separated_text(stream, cell->text);
    else if (type == RL_CELL_ADDRESS)
        fputs(rl_text_address(cell->integer).text, stream);
    else if (type == RL_CELL_FLOATS)
        for (unsigned i = 0; i < cell->float_count; i++)
            fprintf(stream, "%s%s", i ? " " : "", rl_text_float(cell->floats[i]).text);
    else if (type >= RL_CELL_FLOAT)
        fputs(rl_text_float((float)cell->real).text, stream);
    else
        fprintf(stream, "%" PRIu64, cell->integer);
}

static void write_aligned(const Writer *writer, unsigned column, const char *text) {
    g_autofree char *printable = rl_text_printable(text);
    RlCellType type = writer->columns[column].type;
    bool left = type == RL_CELL_TEXT || type == RL_CELL_FLAGS || type == RL_CELL_FLOATS;
    int padding = (int)MAX(writer->widths[column] - g_utf8_strlen(printable, -1), 0);
    bool last = column + 1 == writer->column_count;
    fprintf(writer->stream, "%*s%s%*s", left ? 0 : padding, "", printable,
            last ? 0 : (left ? padding : 0) + 2, "");
}

static const char *source_word(const Writer *writer, unsigned column) {
    RlProvenance source = rl_table_column_source(writer->table, column);
    return source == RL_UNKNOWN ? "" : rl_provenance_name(source);
}

static void measure_columns(const Writer *writer, const uint32_t *rows, uint32_t count) {
    for (unsigned column = 0; column < writer->column_count; column++)
        writer->widths[column] =
            (long)MAX(strlen(writer->columns[column].name), strlen(source_word(writer, column)));
    for (uint32_t i = 0; i < MIN(count, ROWS_MEASURED); i++)
        for (unsigned column = 0; column < writer->column_count; column++) {
            RlCell cell;
            rl_table_cell(writer->table, rows ? rows[i] : i, column, &cell);
            long length = g_utf8_strlen(rl_cell_display(&cell, writer->columns[column].type), -1);
            writer->widths[column] = MAX(writer->widths[column], length);
        }
}

/* The names, and under them the sources. */
static void write_aligned_header(const Writer *writer) {
    bool has_sources = false;
    for (unsigned column = 0; column < writer->column_count; column++) {
        has_sources |= *source_word(writer, column) != '\0';
        write_aligned(writer, column, writer->columns[column].name);
    }
    putc('\n', writer->stream);
    for (unsigned column = 0; has_sources && column < writer->column_count; column++)
        write_aligned(writer, column, source_word(writer, column));
    if (has_sources)
        putc('\n', writer->stream);
}

static void separate(const Writer *writer) {
    putc(writer->format == RL_TABLE_TSV ? '\t' : ',', writer->stream);
}

static void write_names(const Writer *writer, bool after_sources) {
    for (unsigned column = 0; column < writer->column_count; column++) {
        if (writer->columns[column].after_sources != after_sources)
            continue;
        if (column > 0)
            separate(writer);
        fputs(writer->columns[column].name, writer->stream);
    }
}

static void write_separated_header(const Writer *writer) {
    write_names(writer, false);
    for (RlFigureKind kind = RL_GIVEN + 1; kind < RL_FIGURE_KIND_COUNT; kind++)
        if (writer->has_figures[kind]) {
            separate(writer);
            fputs(rl_source_column_name(kind), writer->stream);
        }
    write_names(writer, true);
    putc('\n', writer->stream);
}

static void write_sources(Writer *writer, uint32_t row) {
    for (RlFigureKind kind = RL_GIVEN + 1; kind < RL_FIGURE_KIND_COUNT; kind++) {
        if (!writer->has_figures[kind])
            continue;
        RlProvenance source = rl_table_source(writer->table, row, kind);
        if (writer->format == RL_TABLE_JSON) {
            rl_json_source(&writer->json, rl_source_column_name(kind), source);
        } else {
            separate(writer);
            fputs(source == RL_UNKNOWN ? "" : rl_provenance_name(source), writer->stream);
        }
    }
}

static void write_cells(Writer *writer, uint32_t row, bool after_sources) {
    for (unsigned column = 0; column < writer->column_count; column++) {
        const RlColumn *described = &writer->columns[column];
        if (writer->format != RL_TABLE_TEXT && described->after_sources != after_sources)
            continue;
        RlCell cell;
        rl_table_cell(writer->table, row, column, &cell);
        if (writer->format == RL_TABLE_JSON) {
            write_json_cell(&writer->json, described, &cell);
        } else if (writer->format == RL_TABLE_TEXT) {
            write_aligned(writer, column, rl_cell_display(&cell, described->type));
        } else {
            if (column > 0)
                separate(writer);
            write_separated_cell(writer->stream, described->type, &cell);
        }
    }
}

static void write_row(Writer *writer, uint32_t row) {
    if (writer->format == RL_TABLE_JSON)
        rl_json_begin_line_object(&writer->json, NULL);
    write_cells(writer, row, false);
    if (writer->format != RL_TABLE_TEXT) {
        write_sources(writer, row);
        write_cells(writer, row, true);
    }
    if (writer->format == RL_TABLE_JSON)
        rl_json_end_object(&writer->json);
    else
        putc('\n', writer->stream);
}

bool rl_table_write(const RlTable *table, const uint32_t *rows, uint32_t count,
                    RlTableFormat format, FILE *stream, RlJob *job, GError **error) {
    Writer writer = {.table = table, .format = format, .stream = stream, .json = {stream}};
    writer.columns = rl_table_columns(table, &writer.column_count);
    g_autofree long *widths = g_new0(long, writer.column_count);
    writer.widths = widths;
    for (unsigned column = 0; column < writer.column_count; column++)
        writer.has_figures[writer.columns[column].kind] = true;
    if (!rows)
        count = rl_table_rows(table);

    if (format == RL_TABLE_JSON) {
        rl_json_begin_array(&writer.json, NULL);
    } else if (format == RL_TABLE_TEXT) {
        measure_columns(&writer, rows, count);
        write_aligned_header(&writer);
    } else {
        write_separated_header(&writer);
    }

    rl_job_begin(job, "Writing the table", count);
    for (uint32_t i = 0; i < count; i++) {
        write_row(&writer, rows ? rows[i] : i);
        if (i % ROWS_PER_CHECK != ROWS_PER_CHECK - 1)
            continue;
        rl_job_advance(job, ROWS_PER_CHECK);
        if (!rl_job_check(job, error))
            return false;
        if (ferror(stream)) /* Whoever owns the stream reports it. */
            break;
    }
    if (format == RL_TABLE_JSON)
        rl_json_end_array(&writer.json);
    return rl_table_check_reads(table, error);
}

bool rl_table_save(const RlTable *table, const uint32_t *rows, uint32_t count, RlTableFormat format,
                   const char *path, RlJob *job, GError **error) {
    g_autoptr(RlOutputFile) file = rl_output_file_open(path, error);
    return file &&
           rl_table_write(table, rows, count, format, rl_output_file_stream(file), job, error) &&
           rl_output_file_commit(file, error);
}

char *rl_table_to_string(const RlTable *table, const uint32_t *rows, uint32_t count,
                         RlTableFormat format, RlJob *job, GError **error) {
    char *text = NULL; /* GLib allocates with malloc, so g_free can release this. */
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    bool written = !stream || rl_table_write(table, rows, count, format, stream, job, error);
    bool whole = stream && !ferror(stream);
    if (stream && fclose(stream) != 0)
        whole = false;
    if (written && whole)
        return text;
    if (written)
        g_set_error(error, RL_ERROR, RL_ERROR_MEMORY, "not enough memory for the table's text");
    free(text);
    return NULL;
}
