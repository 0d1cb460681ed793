#include "report/report.h"

#include "base/output-file.h"
#include "report/documents.h"

#include <errno.h>

static const char page_name[] = "index.html", junit_name[] = "junit.xml";

bool rl_report_prepare(const char *folder, const char *const *inputs, size_t count,
                       GError **error) {
    if (g_mkdir_with_parents(folder, 0777) != 0) {
        const char *cause = g_strerror(errno);
        g_autofree char *name = rl_text_from_path(folder);
        return rl_fail(error, RL_ERROR_IO, "%s: cannot make the report's folder: %s", name, cause);
    }
    g_autofree char *page = g_build_filename(folder, page_name, NULL);
    g_autofree char *junit = g_build_filename(folder, junit_name, NULL);
    for (size_t i = 0; i < count; i++)
        if (inputs[i] && (!rl_check_not_input(page, inputs[i], error) ||
                          !rl_check_not_input(junit, inputs[i], error)))
            return false;
    return true;
}

/* Of `check`, or without one of `message`. */
static bool write_files(const RlCheck *check, const char *message, const char *folder, RlJob *job,
                        GError **error) {
    g_autofree char *page_path = g_build_filename(folder, page_name, NULL);
    g_autofree char *junit_path = g_build_filename(folder, junit_name, NULL);
    g_autoptr(RlOutputFile) page = rl_output_file_open(page_path, error);
    g_autoptr(RlOutputFile) junit = page ? rl_output_file_open(junit_path, error) : NULL;
    if (!junit)
        return false;
    if (check) {
        rl_report_junit(check, rl_output_file_stream(junit));
        if (!rl_report_page(check, rl_output_file_stream(page), job, error))
            return false;
    } else {
        rl_report_error_junit(message, rl_output_file_stream(junit));
        rl_report_error_page(message, rl_output_file_stream(page));
    }
    return rl_output_file_commit(junit, error) && rl_output_file_commit(page, error);
}

bool rl_report_write(const RlCheck *check, const char *folder, RlJob *job, GError **error) {
    return write_files(check, NULL, folder, job, error);
}

bool rl_report_write_error(const char *message, const char *folder, GError **error) {
    return write_files(NULL, message, folder, NULL, error);
}
