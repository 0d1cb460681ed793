#include "present/report/check-writer.h"
#include "present/report/documents.h"
#include "present/report/markup.h"

#include <string.h>

static void begin(FILE *stream, guint tests, guint failures, guint errors, guint skipped) {
    g_autofree char *counts =
        g_strdup_printf("tests=\"%u\" failures=\"%u\" errors=\"%u\"", tests, failures, errors);
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n"
            "<testsuite name=\"raylens\" %s skipped=\"%u\">\n",
            counts, counts, skipped);
}

static void end(FILE *stream) {
    fputs("</testsuite>\n</testsuites>\n", stream);
}

static void write_case(const RlCheckResult *result, FILE *stream) {
    static const char *const elements[RL_OUTCOME_COUNT] = {"system-out", "skipped", "failure",
                                                           "error"};
    const char *element = elements[result->outcome];
    g_autofree char *name = rl_check_result_name(result);
    rl_markup_write(stream, "<testcase classname=\"raylens.%s\" name=\"%s\"><%s", result->kind,
                    name, element);
    if (result->outcome >= RL_OUTCOME_FAILED)
        rl_markup_write(stream, " type=\"%s\"", result->metric);
    if (result->outcome != RL_OUTCOME_PASSED)
        rl_markup_write(stream, " message=\"%s\"", result->message);
    putc('>', stream);
    g_autofree char *details = rl_check_result_details(result);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(details), "\n", -1);
    for (char **line = lines; *line; line++)
        rl_markup_write(stream, line[1] ? "%s\n" : "%s", *line);
    fprintf(stream, "</%s></testcase>\n", element);
}

void rl_report_junit(const RlCheck *check, FILE *stream) {
    begin(stream, check->results->len, check->counts[RL_OUTCOME_FAILED],
          check->counts[RL_OUTCOME_ERROR], check->counts[RL_OUTCOME_SKIPPED]);
    for (guint i = 0; i < check->results->len; i++)
        write_case(check->results->pdata[i], stream);
    end(stream);
}

void rl_report_error_junit(const char *message, FILE *stream) {
    begin(stream, 1, 0, 1, 0);
    rl_markup_write(stream,
                    "<testcase classname=\"raylens.capture\" name=\"input\">"
                    "<error type=\"input\" message=\"%s\"/></testcase>\n",
                    message);
    end(stream);
}

bool rl_report_is_own_junit(const char *start) {
    return strstr(start, ">\n<testsuite name=\"raylens\" tests=") != NULL;
}
