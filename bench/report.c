#include "report.h"

#include "base/text.h"
#include "present/report/json.h"

enum { COLUMN_WIDTH = 9, FIRST_COLUMN_WIDTH = 18, MAX_MEANS = 8 };

static struct {
    bool as_json, in_row, has_header, failed;
    RlJson json;
    GString *header, *row;
    struct {
        const char *name;
        double logarithms;
        unsigned count;
    } means[MAX_MEANS];
} report;

void rl_report_begin(bool json, const char *kernel) {
    report.as_json = json;
    report.json.stream = stdout;
    report.header = g_string_new("");
    report.row = g_string_new("");
    if (!json) {
        printf("Kernel: %s\n", kernel);
        return;
    }
    rl_json_begin_object(&report.json, NULL);
    rl_json_string(&report.json, "kernel", kernel);
    rl_json_begin_array(&report.json, "results");
}

/* Adds the cell to a table of text. Returns whether the caller must write it as JSON instead. */
static bool add_cell(const char *name, const char *text) {
    bool first = !report.in_row;
    report.in_row = true;
    if (report.as_json) {
        if (first)
            rl_json_begin_line_object(&report.json, NULL);
        return true;
    }
    int width = first ? -FIRST_COLUMN_WIDTH : MAX((int)strlen(name), COLUMN_WIDTH);
    g_string_append_printf(report.header, first ? "%*s" : " %*s", width, name);
    g_string_append_printf(report.row, first ? "%*s" : " %*s", width, text);
    return false;
}

void rl_report_text(const char *name, const char *text) {
    g_autofree char *printable = rl_text_printable(text);
    if (add_cell(name, printable))
        rl_json_string(&report.json, name, text);
}

void rl_report_count(const char *name, uint64_t count) {
    if (add_cell(name, rl_text_count(count).text))
        rl_json_integer(&report.json, name, count);
}

void rl_report_number(const char *name, double value) {
    if (add_cell(name, isnan(value) ? "-" : rl_text_fixed(value, 2).text))
        rl_json_real(&report.json, name, value);
}

void rl_report_end_row(void) {
    if (report.as_json)
        rl_json_end_object(&report.json);
    else if (report.has_header)
        puts(report.row->str);
    else
        printf("%s\n%s\n", report.header->str, report.row->str);
    fflush(stdout);
    g_string_truncate(report.header, 0);
    g_string_truncate(report.row, 0);
    report.in_row = false;
    report.has_header = true;
}

void rl_report_add_to_mean(const char *name, double ratio) {
    size_t i = 0;
    while (i < MAX_MEANS - 1 && report.means[i].name && strcmp(report.means[i].name, name) != 0)
        i++;
    report.means[i].name = name;
    report.means[i].logarithms += log(ratio);
    report.means[i].count++;
}

void rl_report_failed_check(const char *message) {
    g_printerr("raylens-bench: %s\n", message);
    report.failed = true;
}

bool rl_report_end(void) {
    if (report.as_json) {
        rl_json_end_array(&report.json);
        rl_json_begin_object(&report.json, "geometric_means");
    }
    for (size_t i = 0; i < MAX_MEANS && report.means[i].name; i++) {
        double mean = exp(report.means[i].logarithms / report.means[i].count);
        if (report.as_json)
            rl_json_real(&report.json, report.means[i].name, mean);
        else
            printf("Geometric mean of %s: %s\n", report.means[i].name, rl_text_fixed(mean, 2).text);
    }
    if (report.as_json) {
        rl_json_end_object(&report.json);
        rl_json_end_object(&report.json);
    }
    g_string_free(report.header, TRUE);
    g_string_free(report.row, TRUE);
    return !report.failed;
}
